//! What is learnt about one board, and kept for the next case on it.

use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use puz_model::{Cell, Code, GroundChange, Instance, Interpreter, Picture, State, Thing};
use search_core::Budget;
use search_core::grid::corners::Corners;
use search_core::grid::{Offset, Shape};

use super::crossing::Crossing;
use super::gait::Footing;
use super::rules::Rule;
use super::strides::Strides;
use crate::Job;
use crate::ground::{Census, Field, FieldId, MachineCode, Palette, Style, System, Term, View};
use crate::method::Refusal;

/// With more, the variables are the puzzle, and a layer of cells for each of their values is waste.
const MOST_SLOTS: usize = 64;

/// A result that is worked out once. A limit or a fault is not kept.
struct Kept<T>(Mutex<Option<Result<Arc<T>, Refusal>>>);

impl<T> Default for Kept<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Kept<T> {
    fn get(&self, work_out: impl FnOnce() -> Result<T, Refusal>) -> Result<Arc<T>, Refusal> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let result = kept.clone().unwrap_or_else(|| work_out().map(Arc::new));
        *kept = Some(result.clone()).filter(|result| !matches!(result, Err(Refusal::Halt(_))));
        result
    }
}

/// What two cases of a model must share to share a chart.
#[derive(PartialEq)]
struct Key {
    /// Compared by address first.
    picture: Arc<Picture>,
    added: Vec<Thing>,
    has_strides: bool,
}

#[derive(Default)]
struct Latest(Mutex<Option<(Key, Arc<Kept<Chart>>)>>);

/// A start state. The walker's own row and column among the fields mean nothing.
pub struct Start {
    pub cell: Cell,
    pub fields: Rc<[i64]>,
}

pub enum Moves {
    Strides(Strides),
    /// With the reason why they are not strides.
    Machine(Box<MachineCode>, Refusal),
}

pub struct Chart {
    pub system: System,
    pub moves: Moves,
    pub shape: Shape,
    pub picture: Arc<Picture>,
    /// The code of what lies off the board.
    pub off_board: Code,
    /// The fields of the walker's row and column.
    pub place: [FieldId; 2],
    walker: Thing,
    /// The picture's pieces: all of them, and those that are part of the terrain.
    pictured: State,
    still: State,
    queries: AtomicU64,
    rules: Kept<Vec<Rule>>,
    crossing: Kept<Crossing>,
    footing: Kept<Footing>,
    corners: Kept<Corners>,
}

impl Chart {
    pub fn of(job: Job) -> Result<Arc<Self>, Refusal> {
        let (instance, model) = (job.instance, job.model());
        if model.board.grid().is_err() || model.ground_change == GroundChange::Written {
            return Err(Refusal::unfit("there is no grid whose floors and walls stay as they are"));
        } else if model.slot_count() > MOST_SLOTS {
            return Err(Refusal::unfit("there are many variables"));
        }
        let added = instance.added.iter().map(|added| added.1);
        let key = Key {
            picture: Arc::clone(&instance.picture),
            added: added.chain(instance.several.as_ref().map(|several| several.piece)).collect(),
            has_strides: job.shortcuts.allow(super::STRIDES),
        };
        let has_strides = key.has_strides;
        let kept = {
            let latest = model.attached::<Latest>();
            let mut latest = latest.0.lock().unwrap_or_else(PoisonError::into_inner);
            latest.take_if(|(other, _)| *other != key);
            Arc::clone(&latest.get_or_insert_with(|| (key, Arc::default())).1)
        };
        kept.get(|| Self::new(instance, has_strides, job.budget))
    }

    fn new(instance: &Instance, has_strides: bool, budget: &Budget) -> Result<Self, Refusal> {
        let model = &*instance.model;
        let (pictured, census) =
            (State::pictured(model, &instance.picture), Census::new(&model.rules));
        let setting = setting(&pictured, instance);
        let pieces = setting
            .pieces
            .iter()
            .map(|entry| entry.1)
            .chain(instance.several.as_ref().map(|several| several.piece));
        let moving: Vec<Thing> =
            pieces.filter(|piece| !census.is_still(piece.kind)).take(2).collect();
        let [walker] = moving[..] else { return Err(Refusal::unfit("not just one piece moves")) };

        let mut view = View::with_palette(
            instance,
            &setting,
            Style::Tokens,
            Palette::new(instance, &setting, budget),
        )?;
        view.shown = Some(instance.picture.codes_shown());
        let token =
            view.tokens.iter().position(|&code| view.palette.piece_code(walker) == Some(code));
        let place = [Field::Row, Field::Col].map(|field| view.id(field(token.unwrap_or(0))));
        let (system, moves) = lower(instance, view, place, has_strides, budget)?;
        let mut still = pictured.clone();
        still.pieces.retain(|&(_, piece)| piece != walker);
        Ok(Self {
            shape: system.view.frame.into(),
            picture: Arc::clone(&instance.picture),
            off_board: model.legend.entries().len() as Code,
            system,
            moves,
            place,
            walker,
            pictured,
            still,
            queries: 0.into(),
            rules: Kept::default(),
            crossing: Kept::default(),
            footing: Kept::default(),
            corners: Kept::default(),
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

    /// The picture's codes, if they are bytes.
    pub fn bytes(&self) -> Result<&[u8], Refusal> {
        match &*self.picture {
            Picture::Bytes(codes) => Ok(codes),
            Picture::Wide(_) => Err(Refusal::unfit("the legend has more than 256 symbols")),
        }
    }

    fn rules(&self, job: Job) -> Result<Arc<Vec<Rule>>, Refusal> {
        self.rules.get(|| Rule::all(self, job.instance))
    }

    pub fn crossing(&self, job: Job) -> Result<Arc<Crossing>, Refusal> {
        self.crossing.get(|| Crossing::new(self, &self.rules(job)?, job.budget))
    }

    pub fn gait(&self, job: Job) -> Result<Arc<Footing>, Refusal> {
        self.footing.get(|| Footing::new(self, &self.rules(job)?))
    }

    pub fn corners(&self, footing: &Footing, budget: &Budget) -> Result<Arc<Corners>, Refusal> {
        self.corners.get(|| footing.corners(self, budget))
    }

    /// How many queries came before this one.
    pub fn count_query(&self) -> u64 {
        self.queries.fetch_add(1, Relaxed)
    }

    pub fn starts(&self, job: Job) -> Result<Vec<Start>, Refusal> {
        let (instance, system) = (job.instance, &self.system);
        let start = |state: &State| {
            let mut fields = system
                .view
                .encode(instance, state)
                .ok_or(Refusal::unfit("the autos change the pieces"))?;
            let cell = self.shape.cell(self.take_place(&mut fields)).unwrap_or(0);
            Ok(Start { cell, fields: fields.into() })
        };
        let is_plain = system.autos.is_empty()
            && system.require.value == Term::TRUE
            && system.require.fails == Term::FALSE;
        let mut setting = setting(&self.pictured, instance);
        let mut interpreter = Interpreter::new(instance, job.budget);
        match &instance.several {
            None => Ok(vec![start(&interpreter.begin(setting)?)?]),
            Some(several) if is_plain && several.piece == self.walker => {
                setting.set_piece(several.cells[0], Some(several.piece));
                let first = start(&setting)?;
                job.budget.admit::<Start>(several.cells.len())?;
                Ok(several
                    .cells
                    .iter()
                    .map(|&cell| Start { cell, fields: Rc::clone(&first.fields) })
                    .collect())
            }
            Some(_) => interpreter.starts()?.iter().map(start).collect(),
        }
    }

    /// Reads the walker's place from the fields, and leaves zeros.
    #[inline]
    pub fn take_place(&self, fields: &mut [i64]) -> Offset {
        self.place.map(|field| std::mem::take(&mut fields[field]) - 1).into()
    }

    #[inline]
    pub fn put_place(&self, (row, column): Offset, fields: &mut [i64]) {
        (fields[self.place[0]], fields[self.place[1]]) = (row + 1, column + 1);
    }

    pub fn state(&self, cell: Cell, fields: &[i64]) -> State {
        let (view, mut state) = (&self.system.view, self.still.clone());
        for (token, &code) in view.tokens.iter().enumerate() {
            let is_walker = view.id(Field::Row(token)) == self.place[0];
            let cell = if is_walker { cell } else { view.token_cell(fields, token) };
            state.set_piece(cell, view.palette.part(code).map(|part| part.thing));
        }
        state.values = fields[..view.id(Field::Row(0))].iter().map(|&value| value as u64).collect();
        state
    }
}

/// [`Instance::setting`], without searching the picture again.
fn setting(pictured: &State, instance: &Instance) -> State {
    let mut state = State { values: instance.values.clone(), ..pictured.clone() };
    instance.added.iter().for_each(|&(cell, piece)| state.set_piece(cell, Some(piece)));
    state
}

/// Spells out as few steps of a long slide as will do, since there may be thousands.
fn lower(
    instance: &Instance,
    view: View,
    place: [FieldId; 2],
    has_strides: bool,
    budget: &Budget,
) -> Result<(System, Moves), Refusal> {
    let lower = |spelt_steps| {
        let mut view = view.clone();
        view.spelt_steps = spelt_steps;
        System::new(instance, view, budget)
    };
    let has_long_slides = |system: &System| {
        system.moves.iter().chain(&system.autos).any(|action| action.longest.is_some())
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
    let reason = match has_strides.then(|| Strides::new(&mut system, place, &instance.model)) {
        Some(Ok(strides)) => return Ok((system, Moves::Strides(strides))),
        Some(Err(reason)) => reason,
        None => Refusal::unfit("stride tables are switched off"),
    };
    let system = if has_long_slides(&system) { lower(i64::MAX)? } else { system };
    let code = Box::new(MachineCode::new(&system));
    Ok((system, Moves::Machine(code, reason)))
}
