//! The rules on one board, and one case of them.

use std::any::Any;
use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::{
    Attachments, Board, Cell, Content, GroundChange, Legend, Picture, Rules, Slot, Sort, State,
    Thing, Unit, Value, VarId, Variable,
};

/// What all cases with one board, terrain and [`Rules::structure`] have in common.
pub struct Model {
    pub rules: Arc<Rules>,
    pub legend: Arc<Legend>,
    pub board: Board,
    /// Only its floors and walls count: the pieces in it are those of some one case.
    pub terrain: Arc<Picture>,
    /// One for each of the rules' `vars`.
    pub variables: Vec<Variable>,
    pub unit: Unit,
    pub ground_change: GroundChange,
    /// The values of the expressions that no case, state or local changes.
    pub(crate) constants: Box<[OnceLock<Value>]>,
    attachments: Attachments,
}

impl Model {
    /// It has no variables yet, since their ranges may read the board.
    pub fn new(
        rules: Arc<Rules>,
        legend: Arc<Legend>,
        board: Board,
        terrain: Arc<Picture>,
        unit: Unit,
    ) -> Self {
        Self {
            ground_change: rules.ground_change(),
            constants: rules.exprs.ids().map(|_| OnceLock::new()).collect(),
            attachments: Attachments::default(),
            variables: vec![],
            rules,
            legend,
            board,
            terrain,
            unit,
        }
    }

    /// The floor or wall that a cell starts as.
    #[inline]
    pub fn ground(&self, cell: Cell) -> Thing {
        self.legend[self.terrain.code(cell)].content.ground
    }

    #[inline]
    pub fn is_wall(&self, ground: Thing) -> bool {
        self.rules.kinds[ground.kind].sort == Sort::Wall
    }

    #[inline]
    pub fn is_open(&self, content: Content) -> bool {
        content.piece.is_none() && !self.is_wall(content.ground)
    }

    /// The floor cells of the starting board.
    pub fn floors(&self) -> impl Iterator<Item = Cell> {
        (0..self.board.cell_count()).filter(|&cell| !self.is_wall(self.ground(cell)))
    }

    pub fn slot_count(&self) -> usize {
        self.variables.last().map_or(0, |last| last.slots().end)
    }

    pub fn var_of(&self, slot: Slot) -> VarId {
        self.variables.partition_point(|variable| variable.slots().end <= slot)
    }

    /// As it would be typed: `(2, 3)`, or a node's name.
    pub fn cell_name(&self, cell: Cell) -> String {
        self.rules.show(&self.board.name(cell))
    }

    /// As it would be typed: `peg[2]`.
    pub fn slot_name(&self, slot: Slot) -> String {
        let var = self.var_of(slot);
        let name = &self.rules.vars[var].name;
        let indices: Vec<_> = self.variables[var]
            .indices_of(slot)
            .iter()
            .map(|index| self.rules.show(index))
            .collect();
        if indices.is_empty() { name.clone() } else { format!("{name}[{}]", indices.join(", ")) }
    }

    pub fn value(&self, state: &State, slot: Slot) -> Value {
        self.variables[self.var_of(slot)].range.value(state.values[slot])
    }

    /// This model's one `T`, where a solver keeps what it learns for the next case.
    pub fn attached<T: Any + Default + Send + Sync>(&self) -> Arc<T> {
        self.attachments.get()
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Model").field("title", &self.rules.title).finish_non_exhaustive()
    }
}

/// One case.
#[derive(Clone, Debug)]
pub struct Instance {
    pub model: Arc<Model>,
    pub params: Vec<i64>,
    /// The starting picture. Its floors and walls are the model's terrain.
    pub picture: Arc<Picture>,
    /// The pieces that `start … at` adds.
    pub added: Vec<(Cell, Thing)>,
    pub several: Option<SeveralStarts>,
    /// As in [`State::values`]. Unknowns are 0.
    pub values: Vec<u64>,
    pub goal_pictures: Vec<GoalPicture>,
    /// A position in mid-game, in place of the start. Only the plain interpreter is given these.
    pub resumed: Option<State>,
}

/// `start THING at any LIST`
#[derive(Clone, Debug)]
pub struct SeveralStarts {
    pub piece: Thing,
    /// Open, distinct and at least one.
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GoalPicture {
    /// The size of the board, with [`Legend::BLANK`] for `?`.
    pub picture: Arc<Picture>,
}

impl GoalPicture {
    /// `None` where anything may stand.
    #[inline]
    pub fn wanted(&self, model: &Model, cell: Cell) -> Option<Content> {
        let code = self.picture.code(cell);
        (code != Legend::BLANK).then(|| model.legend[code].content)
    }
}

impl Instance {
    /// With nothing added to the picture, and no goal picture.
    pub fn new(model: Arc<Model>, params: Vec<i64>, picture: Arc<Picture>) -> Self {
        Self {
            model,
            params,
            picture,
            added: vec![],
            several: None,
            values: vec![],
            goal_pictures: vec![],
            resumed: None,
        }
    }

    /// What all starts have in common: without the piece of `several`, and before any auto.
    pub fn setting(&self) -> State {
        if let Some(state) = &self.resumed {
            return state.clone();
        }
        let mut state = State::pictured(&self.model, &self.picture);
        self.added.iter().for_each(|&(cell, piece)| state.set_piece(cell, Some(piece)));
        state.values.clone_from(&self.values);
        state
    }

    pub fn has_goal(&self) -> bool {
        !self.goal_pictures.is_empty() || !self.model.rules.moves().goals.is_empty()
    }
}
