//! What `fill`, `place` and `choose` mean: the options, and which assignments are solutions.

use search_core::Budget;

use crate::{
    Aggregate, Cell, Content, Evaluator, Expr, ExprId, Halt, Instance, Model, Placement, Selector,
    Sort, State, Thing,
};

/// One of the things that an open cell may get.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Filling {
    Piece(Thing),
    Ground(Thing),
    Nothing,
}

impl Filling {
    /// What it makes of an open cell with that floor.
    #[inline]
    pub fn on(self, floor: Thing) -> Content {
        match self {
            Self::Piece(piece) => Content { ground: floor, piece: Some(piece) },
            Self::Ground(ground) => Content { ground, piece: None },
            Self::Nothing => Content { ground: floor, piece: None },
        }
    }
}

/// A `place` statement, evaluated.
#[derive(Clone, Copy, Debug)]
pub struct Quota<'a> {
    what: &'a Selector,
    pub label: Option<i64>,
    /// How many cells of the whole board must count towards it.
    pub wanted: i64,
}

impl Quota<'_> {
    #[inline]
    pub fn counts(&self, model: &Model, content: Content) -> bool {
        self.what.pick(model, content, self.label).is_some()
    }
}

/// The plain interpreter of a puzzle with unknowns.
pub struct Judge<'a> {
    pub evaluator: Evaluator<'a>,
    /// The case before anything is placed.
    pub setting: State,
    /// The pooled options of every open cell, in order. Empty if nothing is filled or placed.
    pub fillings: Vec<Filling>,
    pub quotas: Vec<Quota<'a>>,
    placement: &'a Placement,
}

impl<'a> Judge<'a> {
    /// The instance's rules must have unknowns.
    pub fn new(instance: &'a Instance, budget: &'a Budget<'a>) -> Result<Self, Halt> {
        let model = &*instance.model;
        let placement = model.rules.placement().expect("rules with unknowns");
        let (mut evaluator, setting) = (Evaluator::new(instance, budget), instance.setting());
        let (mut fillings, mut quotas) = (vec![], vec![]);
        for what in &placement.fills {
            pool(model, what, evaluator.wanted_label(what, &setting)?, &mut fillings);
        }
        for place in &placement.places {
            let label = evaluator.wanted_label(&place.what, &setting)?;
            pool(model, &place.what, label, &mut fillings);
            let wanted = evaluator.int(place.count, &setting)?;
            quotas.push(Quota { what: &place.what, label, wanted });
        }
        if placement.fills.is_empty() && !placement.places.is_empty() {
            fillings.push(Filling::Nothing);
        }
        fillings.sort_unstable();
        fillings.dedup();
        Ok(Self { evaluator, setting, fillings, quotas, placement })
    }

    /// Whether a cell is one of the unknowns.
    pub fn is_unknown(&self, cell: Cell) -> bool {
        self.fills_cells() && self.setting.is_open(self.evaluator.model, cell)
    }

    pub fn fills_cells(&self) -> bool {
        self.evaluator.model.rules.fills_cells()
    }

    /// What an open cell with that floor may become, each once.
    pub fn options(&self, floor: Thing) -> impl Iterator<Item = Content> {
        let may_stay = self.fillings.last() == Some(&Filling::Nothing);
        let is_new = move |filling: &&Filling| !may_stay || **filling != Filling::Ground(floor);
        self.fillings.iter().filter(is_new).map(move |filling| filling.on(floor))
    }

    /// Whether a state keeps the givens, gives each unknown one of its options, and meets every
    /// `place` and `require`. An error counts only if nothing else rules the state out.
    pub fn is_solution(&mut self, state: &State) -> Result<bool, Halt> {
        self.evaluator.meter.work((1 + state.pieces.len() + state.values.len()) as u64)?;
        if !self.is_assignment(state) {
            return Ok(false);
        }
        let mut first_fault = None;
        for &require in &self.evaluator.model.rules.require {
            if self.evaluator.refutes(require, state, &mut first_fault)? {
                return Ok(false);
            }
        }
        first_fault.map_or(Ok(true), Err)
    }

    /// The value of a solution, where there is something to maximise or minimise.
    pub fn objective(&mut self, solution: &State) -> Result<Option<i64>, Halt> {
        let objective = self.placement.objective;
        objective.map(|objective| self.evaluator.int(objective.value, solution)).transpose()
    }

    fn is_assignment(&self, state: &State) -> bool {
        let model = self.evaluator.model;
        let cells = 0..model.board.cell_count();
        let is_allowed = |cell| {
            let (given, content) = (self.setting.content(model, cell), state.content(model, cell));
            if !self.fills_cells() || !model.is_open(given) {
                return content == given;
            }
            let filling = content.piece.map_or(Filling::Ground(content.ground), Filling::Piece);
            let is_option = |filling: Filling| {
                filling.on(given.ground) == content && self.fillings.binary_search(&filling).is_ok()
            };
            is_option(filling) || is_option(Filling::Nothing)
        };
        let is_met = |quota: &Quota| {
            let counted = |&cell: &Cell| quota.counts(model, state.content(model, cell));
            cells.clone().filter(counted).count() as i64 == quota.wanted
        };
        let in_range = |variable: &crate::Variable| {
            state.values[variable.slots()].iter().all(|&value| value < variable.range.size())
        };
        state.values.len() == model.slot_count()
            && model.variables.iter().all(in_range)
            && cells.clone().all(is_allowed)
            && self.quotas.iter().all(is_met)
    }
}

/// Adds what a selector offers: each kind with that label, or with any that the legend has for it.
fn pool(model: &Model, what: &Selector, label: Option<i64>, fillings: &mut Vec<Filling>) {
    fillings.extend(what.open.then_some(Filling::Nothing));
    for &kind in what.kinds.ids() {
        let declared = &model.rules.kinds[kind];
        let filling = match declared.sort {
            Sort::Piece => Filling::Piece,
            Sort::Wall | Sort::Floor => Filling::Ground,
            Sort::Block => continue,
        };
        if label.is_some() || !declared.labelled {
            fillings.push(filling(Thing { kind, label }));
            continue;
        }
        let contents = model.legend.entries().iter().map(|entry| entry.content);
        let things = contents.flat_map(|content| content.piece.into_iter().chain([content.ground]));
        fillings.extend(things.filter(|thing| thing.kind == kind).map(filling));
    }
}

impl Evaluator<'_> {
    /// Whether a condition is false. The parts of an `and` or an `all` are conditions of their
    /// own, so one that fails does not hide a later one that is false.
    fn refutes(
        &mut self,
        condition: ExprId,
        state: &State,
        first_fault: &mut Option<Halt>,
    ) -> Result<bool, Halt> {
        let exprs = &self.model.rules.exprs;
        let refuted = match &exprs[condition] {
            Expr::And(parts) => parts.iter().try_fold(false, |refuted, &part| {
                Ok(refuted || self.refutes(part, state, first_fault)?)
            }),
            Expr::Aggregate(Aggregate::All, list)
                if let Expr::Comprehension { item, binders } = &exprs[*list] =>
            {
                let mut goes_on =
                    |this: &mut Self, ()| Ok(!this.refutes(*item, state, first_fault)?);
                self.for_each_binding(binders, state, &mut goes_on).map(|finished| !finished)
            }
            _ => self.truth(condition, state).map(|holds| !holds),
        };
        match refuted {
            Err(fault @ Halt::Fault(_)) => {
                first_fault.get_or_insert(fault);
                Ok(false)
            }
            other => other,
        }
    }
}
