//! One case, lowered and laid out.

use std::sync::{Arc, Mutex, PoisonError};

use puz_model::{Ask, Interpreter, State};

use super::graph::PackedGraph;
use super::layout::Layout;
use crate::driver::Driver;
use crate::ground::{Compiled, Field, Style, System, ValueSet, View, reachable};
use crate::method::Refusal;
use crate::{Explanation, Job};

/// A variable with more values than this is taken to reach them all.
const MOST_VALUES_TRACED: u64 = 64;
/// A board with no more floors than this is stored by its cells, however few its pieces.
const FEW_FLOORS: usize = 128;

/// How the states that some starts reach are packed. It serves any case that starts among them.
pub struct Format {
    pub values: Vec<ValueSet>,
    pub layout: Layout,
}

#[derive(Default)]
struct LatestFormat(Mutex<Option<Arc<Format>>>);

pub struct Packing<'a> {
    pub job: Job<'a>,
    pub compiled: Arc<Compiled>,
    pub format: Arc<Format>,
    /// Packed, once the autos are done.
    pub starts: Vec<u64>,
}

impl<'a> Packing<'a> {
    pub fn new(job: Job<'a>) -> Result<Self, Refusal> {
        let is_small = job.model().floors().nth(FEW_FLOORS).is_none();
        let [first, second] =
            if is_small { [Style::Cells, Style::Tokens] } else { [Style::Tokens, Style::Cells] };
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
        }
        let states = Interpreter::new(job.instance, job.budget).starts()?;
        job.budget.admit::<i64>(states.len() * system.view.fields.len())?;
        let fields = states.iter().map(|start| system.view.encode(job.instance, start));
        let fields: Vec<_> = fields
            .collect::<Option<_>>()
            .ok_or(Refusal::unfit("a start does not fit the fields"))?;
        let format = Format::shared(&compiled, &fields);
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

    /// A packed state as the interpreter knows it.
    pub fn state(&self, state: &[u64]) -> State {
        let layout = &self.format.layout;
        let mut fields = layout.constants.clone();
        layout.unpack(state, &mut fields);
        self.view().decode(self.job.instance, &fields)
    }

    pub fn explain(&self, driver: &Driver) -> Explanation {
        let layout = &self.format.layout;
        let what = match self.view().style {
            _ if self.view().frame.cell_count() == 0 => "each variable",
            Style::Tokens => "the place of each piece, and each variable,",
            _ => "each cell and variable",
        };
        let words = if layout.words == 1 { "one word" } else { &format!("{} words", layout.words) };
        Explanation {
            layout: format!("{what} that can change, packed into {words}"),
            bits_per_state: Some(layout.bits()),
            ..driver.explain()
        }
    }
}

/// Several tokens move in an order of their own, which a textbook search or a list would show.
fn keeps_order(job: Job, view: &View) -> bool {
    let shows = job.ask.lists() || (matches!(job.ask, Ask::AnyPath) && job.algorithm.is_some());
    !shows || view.tokens.len() < 2
}

impl Format {
    fn shared(compiled: &Compiled, starts: &[Vec<i64>]) -> Arc<Self> {
        let latest = compiled.attached::<LatestFormat>();
        let mut latest = latest.0.lock().unwrap_or_else(PoisonError::into_inner);
        let holds = |format: &Self, start: &Vec<i64>| {
            format.values.iter().zip(start).all(|(values, &value)| values.contains(value))
        };
        latest.take_if(|format| !starts.iter().all(|start| holds(format, start)));
        Arc::clone(latest.get_or_insert_with(|| Arc::new(Self::new(&compiled.system, starts))))
    }

    fn new(system: &System, starts: &[Vec<i64>]) -> Self {
        let fields = system.view.fields.iter().enumerate();
        let first = fields.map(|(id, &(field, bounds))| match field {
            // Equal tokens trade fields as they are kept in order.
            Field::Row(_) | Field::Col(_) => ValueSet::every(bounds),
            Field::Var(_) if bounds.size() > MOST_VALUES_TRACED => ValueSet::every(bounds),
            _ => ValueSet::of(bounds, starts.iter().map(|start| start[id])),
        });
        let values = reachable(system, first.collect());
        Self { layout: Layout::new(&values), values }
    }
}
