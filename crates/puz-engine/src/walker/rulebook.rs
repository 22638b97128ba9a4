//! The moves, lowered for one size of board and one set of symbols, wherever those lie.

use std::sync::Arc;

use puz_model::{Code, Instance, Legend, Reads, Unit};
use search_core::Budget;
use search_core::grid::Shape;

use super::crossing::Crossing;
use super::gait::Footing;
use super::rules::Rule;
use super::slides::longest_legal;
use super::strides::Strides;
use crate::Job;
use crate::ground::{FieldId, MachineCode, System, View};
use crate::kept::{Kept, Recent};
use crate::method::Refusal;

pub enum Moves {
    Strides(Box<Strides>),
    /// With the reason why they are not strides.
    Machine(Box<MachineCode>, Refusal),
}

pub struct Rulebook {
    pub system: System,
    pub moves: Moves,
    pub shape: Shape,
    /// The code of what lies off the board.
    pub off_board: Code,
    /// The fields of the walker's row and column.
    pub place: [FieldId; 2],
    edition: Edition,
    rules: Kept<Vec<Rule>>,
    crossing: Kept<Crossing>,
    footing: Kept<Footing>,
}

/// All that lowering reads, unless it says that it read more.
struct Edition {
    view: View,
    legend: Arc<Legend>,
    params: Vec<i64>,
    unit: Unit,
    has_strides: bool,
}

impl Rulebook {
    pub fn of(job: Job, view: View, place: [FieldId; 2]) -> Result<Arc<Self>, Refusal> {
        const MOST_SHELVED: usize = 256;
        let (instance, model) = (job.instance, job.model());
        let has_strides = job.shortcuts.allow(super::STRIDES);
        // So that a file of small boards is not lowered for each.
        let shelf = model.rules.attachments.get::<Recent<Self>>();
        let suits = |book: &Self| {
            let edition = &book.edition;
            (edition.view.frame, edition.unit, edition.has_strides)
                == (view.frame, model.unit, has_strides)
                && Arc::ptr_eq(&edition.legend, &model.legend)
                && edition.params == instance.params
                && edition.view == view
        };
        if let Some(book) = shelf.find(suits) {
            return Ok(book);
        }

        let (system, moves) = lower(instance, &view, place, has_strides, job.budget)?;
        let (legend, params) = (Arc::clone(&model.legend), instance.params.clone());
        let book = Self {
            shape: system.view.frame.into(),
            off_board: legend.entries().len() as Code,
            system,
            moves,
            place,
            edition: Edition { view, legend, params, unit: model.unit, has_strides },
            rules: Kept::default(),
            crossing: Kept::default(),
            footing: Kept::default(),
        };
        let mut declared =
            model.rules.vars.iter().flat_map(|var| var.indices.iter().chain([&var.range]));
        let board = Reads::BOARD | Reads::GROUND | Reads::SYMBOLS | Reads::PIECES;
        let variables_read_board = declared.any(|&id| model.rules.exprs.reads(id).any_of(board));
        Ok(match book.system.shareable && !book.system.read_terrain && !variables_read_board {
            true => shelf.keep(book, MOST_SHELVED, |_, _| false),
            false => Arc::new(book),
        })
    }

    pub fn strides(&self) -> Result<&Strides, Refusal> {
        match &self.moves {
            Moves::Strides(strides) => Ok(strides),
            Moves::Machine(_, reason) => Err(reason.clone()),
        }
    }

    /// The codes that the picture shows.
    pub fn shown(&self) -> &[Code] {
        self.system.view.shown.as_deref().unwrap_or_default()
    }

    fn rules(&self, job: Job) -> Result<Arc<Vec<Rule>>, Refusal> {
        self.rules.get(|| Rule::all(self, job.instance))
    }

    pub fn crossing(&self, job: Job) -> Result<Arc<Crossing>, Refusal> {
        self.crossing.get(|| Crossing::new(self, &self.rules(job)?))
    }

    pub fn footing(&self, job: Job) -> Result<Arc<Footing>, Refusal> {
        self.footing.get(|| Footing::new(self, &self.rules(job)?))
    }
}

/// Spells out as few steps of a long slide as will do, since there may be thousands.
fn lower(
    instance: &Instance,
    view: &View,
    place: [FieldId; 2],
    has_strides: bool,
    budget: &Budget,
) -> Result<(System, Moves), Refusal> {
    /// A slide that is never longer is as good as so many fixed steps.
    const SHORT: i64 = 12;
    let lower = |spelt_steps| {
        let mut view = view.clone();
        view.spelt_steps = spelt_steps;
        System::new(instance, view, budget)
    };
    let longest = |system: &System| {
        let actions = system.actions();
        actions.filter_map(|action| longest_legal(system, action)).max()
    };
    let mut system = lower(0);
    if instance.model.rules.exprs.reads_passed() {
        for spelt_steps in [4, 16, 64, i64::MAX] {
            if let Err(Refusal::Unfit(_)) = system {
                system = lower(spelt_steps);
            }
        }
    }
    let mut system = system?;
    let side = i64::from(view.frame.height.max(view.frame.width));
    if let Some(steps) = longest(&system).filter(|&steps| steps <= SHORT.min(side / 2)) {
        system = lower(steps.max(system.view.spelt_steps))?;
    }
    let reason = match has_strides.then(|| Strides::new(&mut system, place, &instance.model)) {
        Some(Ok(strides)) => return Ok((system, Moves::Strides(Box::new(strides)))),
        Some(Err(reason)) => reason,
        None => Refusal::unfit("stride tables are switched off"),
    };
    let system = if longest(&system).is_some() { lower(i64::MAX)? } else { system };
    let code = Box::new(MachineCode::new(&system));
    Ok((system, Moves::Machine(code, reason)))
}
