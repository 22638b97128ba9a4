//! What is learnt about one board, and kept for the next case on it.

use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use puz_model::{Cell, GroundChange, Instance, Interpreter, Picture, State, Thing};
use search_core::grid::corners::Corners;
use search_core::grid::{Offset, Shape};
use search_core::{Budget, Zeroed};

use super::crossing::Crossing;
use super::gait::Footing;
use super::rulebook::Rulebook;
use crate::Job;
use crate::ground::{Census, Field, Style, Term, View};
use crate::kept::Kept;
use crate::method::Refusal;

/// With more, the variables are the puzzle, and a layer of cells for each of their values is waste.
const MOST_SLOTS: usize = 64;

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

pub struct Chart {
    pub book: Arc<Rulebook>,
    pub shape: Shape,
    pub picture: Arc<Picture>,
    walker: Thing,
    /// The picture's pieces: all of them, and those that are part of the terrain.
    pictured: State,
    still: State,
    queries: AtomicU64,
    gates: Kept<Vec<Zeroed<u8>>>,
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
        let kept = {
            let latest = model.attached::<Latest>();
            let mut latest = latest.0.lock().unwrap_or_else(PoisonError::into_inner);
            latest.take_if(|(other, _)| *other != key);
            Arc::clone(&latest.get_or_insert_with(|| (key, Arc::default())).1)
        };
        kept.get(|| Self::new(job))
    }

    fn new(job: Job) -> Result<Self, Refusal> {
        let (instance, model, budget) = (job.instance, job.model(), job.budget);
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

        let mut view = View::of_setting(instance, &setting, Style::Tokens, budget)?;
        view.shown = Some(instance.picture.codes_shown());
        let token =
            view.tokens.iter().position(|&code| view.palette.piece_code(walker) == Some(code));
        let place = [Field::Row, Field::Col].map(|field| view.id(field(token.unwrap_or(0))));
        let book = Rulebook::of(job, view, place)?;
        let mut still = pictured.clone();
        still.pieces.retain(|&(_, piece)| piece != walker);
        Ok(Self {
            shape: book.shape,
            book,
            picture: Arc::clone(&instance.picture),
            walker,
            pictured,
            still,
            queries: 0.into(),
            gates: Kept::default(),
            corners: Kept::default(),
        })
    }

    /// The picture's codes, or none if they are wider than bytes.
    pub fn bytes(&self) -> &[u8] {
        if let Picture::Bytes(codes) = &*self.picture { codes } else { &[] }
    }

    pub fn gates(
        &self,
        crossing: &Crossing,
        budget: &Budget,
    ) -> Result<Arc<Vec<Zeroed<u8>>>, Refusal> {
        self.gates.get(|| crossing.gates(self, budget))
    }

    pub fn corners(&self, footing: &Footing, budget: &Budget) -> Result<Arc<Corners>, Refusal> {
        self.corners.get(|| footing.corners(self, budget))
    }

    /// How many queries came before this one.
    pub fn count_query(&self) -> u64 {
        self.queries.fetch_add(1, Relaxed)
    }

    pub fn starts(&self, job: Job) -> Result<Vec<Start>, Refusal> {
        let (instance, system) = (job.instance, &self.book.system);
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
        self.book.place.map(|field| std::mem::take(&mut fields[field]) - 1).into()
    }

    #[inline]
    pub fn put_place(&self, (row, column): Offset, fields: &mut [i64]) {
        (fields[self.book.place[0]], fields[self.book.place[1]]) = (row + 1, column + 1);
    }

    pub fn state(&self, cell: Cell, fields: &[i64]) -> State {
        let (view, mut state) = (&self.book.system.view, self.still.clone());
        for (token, &code) in view.tokens.iter().enumerate() {
            let is_walker = view.id(Field::Row(token)) == self.book.place[0];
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
