//! A model's moves, autos and `require`s, lowered.

use puz_model::{ExprId, GroundChange, Instance, Pair};
use search_core::{Budget, Limit};

use super::{
    Bounds, Checked, Field, FieldId, Lowering, Scene, Style, Term, Terms, ValueSet, View, reachable,
};
use crate::method::Refusal;

/// One binding of an operator, at one place.
#[derive(Clone, Debug)]
pub struct Action {
    /// An index into the rules' moves, or their autos.
    pub operator: usize,
    /// The same for the actions of one binding.
    pub binding: usize,
    /// The row and column that `from` names.
    pub from: [Term; 2],
    /// Zero where there is none.
    pub direction: Pair,
    /// The steps of a slide, or the cells of a run.
    pub length: u32,
    /// If set, it stands for each length up to this, through [`View::long_steps`]. Whoever runs it
    /// must check the cells on the way, and that `until blocked` is blocked.
    pub longest: Option<u32>,
    /// The token for whose every edge it is tried, through [`View::edge_target`] and [`View::edge_weight`].
    pub along_edges: Option<usize>,
    /// Where this is false, it is not legal and does not fail.
    pub matched: Term,
    /// Whether it is legal, autos and `require` aside.
    pub guard: Term,
    pub fails: Term,
    /// In order of field. All read the state before it, and are in bounds where it is legal.
    pub effects: Vec<(FieldId, Term)>,
    /// In the model's unit.
    pub cost: Term,
}

impl Action {
    pub(super) fn blank(operator: usize, binding: usize) -> Self {
        Self {
            operator,
            binding,
            from: [Term::ZERO; 2],
            direction: Pair::ZERO,
            length: 1,
            longest: None,
            along_edges: None,
            matched: Term::TRUE,
            guard: Term::FALSE,
            fails: Term::FALSE,
            effects: vec![],
            cost: Term::ZERO,
        }
    }
}

#[derive(Debug)]
pub struct System {
    pub view: View,
    pub terms: Terms,
    pub moves: Vec<Action>,
    pub autos: Vec<Action>,
    pub require: Checked,
    /// Whether it holds for every case of the model that has an equal view.
    pub shareable: bool,
    /// Whether it rests on the model's terrain, other than through its view.
    pub read_terrain: bool,
}

impl System {
    pub fn new(instance: &Instance, mut view: View, budget: &Budget) -> Result<Self, Refusal> {
        if !view.anchors.is_empty() {
            match Self::settled(instance, view.clone(), budget) {
                Err(Refusal::Unfit(_)) => view.anchors.clear(),
                anchored => return anchored,
            }
        }
        Self::settled(instance, view, budget)
    }

    fn settled(instance: &Instance, view: View, budget: &Budget) -> Result<Self, Refusal> {
        let system = Self::lower(instance, view, budget)?;
        if system.view.style != Style::Cells || instance.model.ground_change == GroundChange::Never
        {
            return Ok(system);
        }
        // Most floors and walls cannot change after all, and the rules are simpler once that is known.
        Self::lower(instance, system.settled_view(instance, budget)?, budget)
    }

    fn lower(instance: &Instance, view: View, budget: &Budget) -> Result<Self, Refusal> {
        let rules = &instance.model.rules;
        let mut lowering = Lowering::new(instance, &view, budget);
        let scene = lowering.scene()?;
        let moves = lowering.actions(&rules.moves().moves, false, &scene)?;
        let autos = lowering.actions(&rules.moves().autos, true, &scene)?;
        let require = lowering.condition(&rules.require, &scene)?;
        let (shareable, terms) = (!lowering.read_case, std::mem::take(&mut lowering.terms));
        let read_terrain = lowering.read_terrain;
        drop(lowering);
        Ok(Self { view, terms, moves, autos, require, shareable, read_terrain })
    }

    /// The view with each field's bounds drawn in to what any case of the model can reach.
    fn settled_view(&self, instance: &Instance, budget: &Budget) -> Result<View, Limit> {
        let (model, mut view) = (&instance.model, self.view.clone());
        let start = |&(field, bounds): &(Field, Bounds)| match field {
            Field::Ground(cell) => {
                ValueSet::of(bounds, view.palette.ground_code(model.ground(cell)))
            }
            Field::Piece(cell) if model.is_wall(model.ground(cell)) => ValueSet::of(bounds, [0]),
            _ => ValueSet::every(bounds),
        };
        let reached = reachable(self, view.fields.iter().map(start).collect(), budget)?;
        view.fields.iter_mut().zip(reached).for_each(|(field, values)| field.1 = values.hull());
        Ok(view)
    }

    /// The moves, and then the autos.
    pub fn actions(&self) -> impl Iterator<Item = &Action> + Clone {
        self.moves.iter().chain(&self.autos)
    }

    /// Whether no move, auto or `require` can fail in any state.
    pub fn never_fails(&self) -> bool {
        self.require.fails == Term::FALSE
            && self.actions().all(|action| action.fails == Term::FALSE)
    }
}

/// A truth about one case's states, in terms of its own.
#[derive(Debug)]
pub struct Condition {
    pub terms: Terms,
    pub truth: Checked,
}

impl Condition {
    pub fn goal(instance: &Instance, view: &View, budget: &Budget) -> Result<Self, Refusal> {
        Self::new(instance, view, budget, |lowering, scene| lowering.goal(scene))
    }

    /// Whether all of them hold.
    pub fn all(
        exprs: &[ExprId],
        instance: &Instance,
        view: &View,
        budget: &Budget,
    ) -> Result<Self, Refusal> {
        Self::new(instance, view, budget, |lowering, scene| lowering.condition(exprs, scene))
    }

    fn new(
        instance: &Instance,
        view: &View,
        budget: &Budget,
        lower: impl FnOnce(&mut Lowering, &Scene) -> Result<Checked, Refusal>,
    ) -> Result<Self, Refusal> {
        let mut lowering = Lowering::new(instance, view, budget);
        let scene = lowering.scene()?;
        let truth = lower(&mut lowering, &scene)?;
        Ok(Self { terms: lowering.terms, truth })
    }
}
