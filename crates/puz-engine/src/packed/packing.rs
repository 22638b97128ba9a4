//! One case, lowered and laid out.

use std::sync::Arc;

use puz_model::{Ask, GroundChange, Interpreter, Pair, State};

use super::format::{Format, Tables};
use super::graph::PackedGraph;
use super::sieve::Sieve;
use crate::Job;
use crate::ground::{Compiled, Style, Term, View};
use crate::method::Refusal;

/// A board with no more floors than this is stored by its cells, however few its pieces.
const FEW_FLOORS: usize = 128;
const MOST_VARIABLES: usize = 1 << 18;

pub struct Packing<'a> {
    pub job: Job<'a>,
    pub compiled: Arc<Compiled>,
    pub format: Arc<Format>,
    /// Packed, once the autos are done.
    pub starts: Vec<u64>,
}

impl<'a> Packing<'a> {
    pub fn new(job: Job<'a>) -> Result<Self, Refusal> {
        let model = job.model();
        if model.slot_count() > MOST_VARIABLES {
            return Err(Refusal::unfit("there are very many variables"));
        }
        let is_small = model.floors().nth(FEW_FLOORS).is_none();
        let [first, second] = if !is_small {
            [Style::Tokens, Style::Cells]
        } else if has_dear_rules(job) {
            [Style::CellsOfAnyTerrain, Style::Cells]
        } else {
            [Style::Cells, Style::Tokens]
        };
        match Self::with_style(job, first) {
            Err(Refusal::Unfit(_)) => Self::with_style(job, second),
            result => result,
        }
    }

    pub fn with_style(job: Job<'a>, style: Style) -> Result<Self, Refusal> {
        let compiled = Compiled::of(job, style)?;
        let system = &compiled.system;
        if job.ask.lists() && !system.never_fails() {
            return Err(Refusal::unfit("a rule might fail after some paths have been listed"));
        } else if !keeps_order(job, &system.view) {
            return Err(Refusal::unfit("the question shows the order of the moves"));
        } else if girdles_the_board(&system.view) {
            return Err(Refusal::unfit("a block reaches from edge to edge of a board that wraps"));
        }
        let states = Interpreter::new(job.instance, job.budget).starts()?;
        job.budget.admit::<i64>(states.len() * system.view.fields.len())?;
        let fields = states.iter().map(|start| system.view.encode(job.instance, start));
        let fields = fields.collect::<Option<Vec<_>>>().filter(|fields| !fields.is_empty());
        let fields = fields.ok_or(Refusal::unfit("a start does not fit the fields"))?;
        let format = Format::new(job, &compiled, &fields)?;
        let mut starts = vec![];
        fields.iter().for_each(|start| format.layout.pack(start, &mut starts));
        Ok(Self { job, compiled, format, starts })
    }

    pub fn view(&self) -> &View {
        &self.compiled.system.view
    }

    pub fn graph(&self) -> PackedGraph<'_> {
        PackedGraph::new(self)
    }

    pub(super) fn fields(&self, state: &[u64]) -> Vec<i64> {
        let mut fields = self.format.layout.constants.clone();
        self.format.layout.unpack(state, &mut fields);
        fields
    }

    /// A packed state as the interpreter knows it.
    pub(super) fn state(&self, state: &[u64]) -> State {
        self.view().decode(self.job.instance, &self.fields(state))
    }

    /// The tables, if each move is one of their rules, and nothing is made or checked after it.
    pub(super) fn bare_tables(&self) -> Option<&Tables> {
        self.format.simple_tables().filter(|_| self.require().is_none())
    }

    /// What the results of the tables must still meet.
    pub(super) fn require(&self) -> Option<Sieve<'_>> {
        let (system, tables) = (&self.compiled.system, self.format.tables.as_ref()?);
        let is_met = system.require.fails == Term::FALSE
            && (system.require.value == Term::TRUE || tables.rewrites.is_exact);
        (!is_met).then(|| Sieve::new(&system.terms, system.require, self))
    }
}

/// Slides of blocks take long to lower, so cases that differ in their walls should share the work.
fn has_dear_rules(job: Job) -> bool {
    let model = job.model();
    model.board.cell_count() as usize <= FEW_FLOORS
        && model.ground_change == GroundChange::Never
        && model.variables.is_empty()
        && !job.instance.setting().blocks.is_empty()
}

/// Such a block could stand on the same cells in two ways.
fn girdles_the_board(view: &View) -> bool {
    let spans = |shape: &[Pair], along: fn(&Pair) -> i64, size: u32| {
        let places = shape.iter().map(along);
        places
            .clone()
            .max()
            .zip(places.min())
            .is_some_and(|(last, first)| last - first + 1 >= size.into())
    };
    let frame = view.frame;
    frame.wrap
        && view.palette.parts().any(|(_, part)| {
            spans(&part.shape, |it| it.row, frame.height)
                || spans(&part.shape, |it| it.col, frame.width)
        })
}

/// Several tokens move in an order of their own, which a textbook search or a list would show.
fn keeps_order(job: Job, view: &View) -> bool {
    let shows = job.ask.lists() || (matches!(job.ask, Ask::AnyPath) && job.algorithm.is_some());
    !shows || view.tokens.len() < 2
}
