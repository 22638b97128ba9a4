//! The cells and variables that a solution sets, numbered as the solver's variables.

use std::collections::BTreeMap;
use std::sync::Arc;

use puz_model::{Cell, Content, Filling, Judge, Model, State};
use search_core::Budget;
use search_core::propagate::{Event, Lattice, Problem, Solution, Variable};

use crate::Job;
use crate::ground::{Bounds, Field, Lowering, Scene, Term, View};
use crate::method::Refusal;

/// First the cells in order, then the slots.
pub struct Unknowns {
    /// What stands on the board in every solution.
    pub fixtures: State,
    cells: Vec<Cell>,
    /// What each of the cells may hold. Those with the same floor share a list.
    options: Vec<Arc<[Content]>>,
    pub sizes: Vec<usize>,
}

/// The setting without the given pieces that could have been placed. So cases that differ only in
/// those have the same constraints. On a large board it is cheaper to leave the givens out of them.
pub fn fixtures(judge: &Judge, shares_constraints: bool) -> State {
    const MOST_SHARED_OPTIONS: usize = 1 << 15;
    let options = judge.evaluator.model.board.cell_count() as usize * judge.fillings.len();
    let is_shared = shares_constraints && options <= MOST_SHARED_OPTIONS;
    let is_option = |piece| judge.fillings.binary_search(&Filling::Piece(piece)).is_ok();
    let pieces = judge.setting.pieces.iter().filter(|entry| !(is_shared && is_option(entry.1)));
    State {
        pieces: pieces.copied().collect(),
        blocks: judge.setting.blocks.clone(),
        ..State::default()
    }
}

impl Unknowns {
    const MOST_OPTIONS: u64 = 1 << 23;

    pub fn new(judge: &Judge, fixtures: State, budget: &Budget) -> Result<Self, Refusal> {
        let model = judge.evaluator.model;
        let of_cells = u64::from(model.board.cell_count()) * judge.fillings.len() as u64;
        let of_slots = model
            .variables
            .iter()
            .map(|of| of.range.size().saturating_mul(of.slots().len() as u64));
        if of_slots.fold(of_cells, u64::saturating_add) > Self::MOST_OPTIONS {
            return Err(Refusal::unfit("the unknowns have too many options for a bit each"));
        } else if judge.fills_cells() && judge.fillings.is_empty() {
            return Err(Refusal::unfit("there is nothing to place"));
        }
        budget.admit::<[usize; 4]>(of_cells as usize + model.slot_count())?;
        let is_unknown = |&cell: &Cell| judge.fills_cells() && fixtures.is_open(model, cell);
        let cells: Vec<_> = (0..model.board.cell_count()).filter(is_unknown).collect();
        let mut by_floor = BTreeMap::new();
        let options_on = |floor| {
            Arc::clone(by_floor.entry(floor).or_insert_with(|| judge.options(floor).collect()))
        };
        let options: Vec<Arc<[Content]>> =
            cells.iter().map(|&cell| model.ground(cell)).map(options_on).collect();
        let slots =
            model.variables.iter().flat_map(|of| of.slots().map(|_| of.range.size() as usize));
        let sizes = options.iter().map(|of| of.len()).chain(slots).collect();
        Ok(Self { fixtures, cells, options, sizes })
    }

    /// Each unknown as a field of its own, whose id is its variable.
    pub fn scene(&self, job: Job, view: &View, lowering: &mut Lowering) -> Result<Scene, Refusal> {
        let (instance, terms, mut meter) = (job.instance, &mut lowering.terms, job.budget.meter());
        let fixtures =
            State { values: vec![0; instance.model.slot_count()], ..self.fixtures.clone() };
        let misfit = || Refusal::unfit("the board holds something that has no code");
        let codes = view.encode(instance, &fixtures).ok_or_else(misfit)?;
        let mut fields: Vec<_> = codes.into_iter().map(|code| terms.constant(code)).collect();
        for (variable, &size) in self.sizes.iter().enumerate() {
            meter.work(size as u64)?;
            let choice = terms.field(variable, Bounds::new(0, size as i64 - 1));
            let Some((&cell, options)) = self.cells.get(variable).zip(self.options.get(variable))
            else {
                fields[view.id(Field::Var(variable - self.cells.len()))] = choice;
                continue;
            };
            let piece =
                |option: &Content| option.piece.map_or(Some(0), |of| view.palette.piece_code(of));
            let ground = |option: &Content| view.palette.ground_code(option.ground);
            let mut coded = |code: &dyn Fn(&Content) -> Option<i64>| -> Result<Term, Refusal> {
                let codes: Vec<_> =
                    options.iter().map(code).collect::<Option<_>>().ok_or_else(misfit)?;
                Ok(terms.map(choice, |option| codes[option as usize]))
            };
            fields[view.id(Field::Piece(cell))] = coded(&piece)?;
            fields[view.id(Field::Ground(cell))] = coded(&ground)?;
        }
        Ok(Scene::of(fields))
    }

    /// Each cell that is an unknown, with its options.
    pub fn cells(&self) -> impl Iterator<Item = (Variable, Cell, &[Content])> {
        let cells = self.cells.iter().zip(&self.options).enumerate();
        cells.map(|(variable, (&cell, options))| (variable, cell, &options[..]))
    }

    /// That the unknown cells hold the pieces that a case has on them.
    pub fn givens(&self, setting: &State, problem: &Problem) -> Vec<Event> {
        let literal = |&(cell, piece): &(Cell, _)| {
            let variable = self.cells.binary_search(&cell).ok()?;
            let option = self.options[variable].iter().position(|of| of.piece == Some(piece))?;
            Some(Event::taken(problem.literals(variable).start + option))
        };
        setting.pieces.iter().filter_map(literal).collect()
    }

    pub fn state(&self, model: &Model, solution: &Solution) -> State {
        let mut state = self.fixtures.clone();
        state.pieces.reserve(self.cells.len());
        for (variable, cell, options) in self.cells() {
            let Content { ground, piece } = options[solution[variable]];
            match piece {
                Some(piece) => state.pieces.push((cell, piece)),
                None if ground != model.ground(cell) => state.ground.push((cell, ground)),
                None => {}
            }
        }
        if !self.fixtures.pieces.is_empty() {
            state.pieces.sort_by_key(|entry| entry.0);
        }
        let slots = &solution[self.cells.len()..self.sizes.len()];
        state.values = slots.iter().map(|&position| position as u64).collect();
        state
    }

    /// The board by rows, columns and options, and each `choose` by its indices and values.
    pub fn lattices(&self, model: &Model, view: &View, problem: &Problem) -> Vec<Lattice> {
        let board = [view.frame.height as usize, view.frame.width as usize];
        let mut lattices = vec![];
        if let Some(depth) = self.options.iter().map(|of| of.len()).max() {
            let mut literals = vec![None; board[0] * board[1] * depth];
            for (variable, cell, _) in self.cells() {
                let own = literals[cell as usize * depth..].iter_mut();
                own.zip(problem.literals(variable))
                    .for_each(|(point, literal)| *point = Some(literal));
            }
            lattices.push(Lattice { sizes: vec![board[0], board[1], depth], literals });
        }
        for variable in model.variables.iter().filter(|variable| !variable.slots().is_empty()) {
            let mut sizes: Vec<_> =
                variable.indices.iter().map(|index| index.size() as usize).collect();
            if sizes == [board[0] * board[1]] {
                sizes = board.into();
            }
            sizes.push(variable.range.size() as usize);
            let literals =
                variable.slots().flat_map(|slot| problem.literals(self.cells.len() + slot));
            lattices.push(Lattice { sizes, literals: literals.map(Some).collect() });
        }
        lattices
    }
}
