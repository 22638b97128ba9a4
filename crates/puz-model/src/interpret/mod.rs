//! The plain interpreter. It is the meaning of the language: every faster way is held against it.

mod clauses;
mod patterns;
mod placement;
mod slides;

use std::mem::{swap, take};

pub use placement::{Filling, Judge, Quota};
use search_core::Budget;

use crate::{
    At, Cost, Evaluator, GoalPicture, GroundChange, Halt, Instance, LocalId, Matcher, Mistake,
    Model, Operator, Pair, State, Value, limits,
};

/// One move, as it is shown and replayed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    /// An index into [`crate::Moves::moves`].
    pub operator: usize,
    /// The values of its `for` names.
    pub arguments: Vec<Value>,
    pub site: Option<Site>,
    pub cost: Cost,
}

/// Where a slide or a pattern matched.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub from: Value,
    pub to: Value,
    /// `None` on a graph, and for a pattern of one cell.
    pub direction: Option<Pair>,
    /// How many steps a slide takes, or how many cells a run covers; else 1.
    pub length: u32,
}

/// A match, and the state that it makes so far. One serves for many, so that its memory does too.
#[derive(Default)]
struct Draft {
    site: Option<Site>,
    next: State,
    cost: Cost,
}

/// Says whether to go on.
type Visit<'v, 'a> = &'v mut dyn FnMut(&mut Evaluator<'a>, &mut Draft) -> Result<bool, Halt>;

/// Where a slide or a pattern drafts each of its matches, and what it then hands the draft to.
struct Desk<'v, 'a> {
    draft: &'v mut Draft,
    visit: Visit<'v, 'a>,
}

impl<'a> Desk<'_, 'a> {
    #[inline]
    fn begin(
        &mut self,
        evaluator: &mut Evaluator,
        site: Option<Site>,
        state: &State,
    ) -> Result<(), Halt> {
        evaluator.meter.work((1 + state.pieces.len() + state.values.len()) as u64)?;
        site.iter().for_each(|site| evaluator.enter(site));
        let Draft { next, .. } = self.draft;
        next.pieces.clone_from(&state.pieces);
        next.blocks.clone_from(&state.blocks);
        next.ground.clone_from(&state.ground);
        next.values.clone_from(&state.values);
        (self.draft.site, self.draft.cost) = (site, evaluator.model.unit.one());
        Ok(())
    }

    /// Says whether to go on.
    #[inline]
    fn submit(&mut self, evaluator: &mut Evaluator<'a>) -> Result<bool, Halt> {
        (self.visit)(evaluator, self.draft)
    }
}

pub struct Interpreter<'a> {
    pub evaluator: Evaluator<'a>,
    model: &'a Model,
    /// Each goal picture, with the pieces and blocks that it shows.
    goal_pictures: Vec<(&'a GoalPicture, State)>,
}

impl<'a> Interpreter<'a> {
    pub fn new(instance: &'a Instance, budget: &'a Budget<'a>) -> Self {
        let model = &*instance.model;
        let pictured = |goal: &'a GoalPicture| (goal, State::pictured(model, &goal.picture));
        let goal_pictures = instance.goal_pictures.iter().map(pictured).collect();
        Self { evaluator: Evaluator::new(instance, budget), model, goal_pictures }
    }

    /// One for each cell of `start … at any`, once the autos are done. Two may be equal.
    pub fn starts(&mut self) -> Result<Vec<State>, Halt> {
        let instance = self.evaluator.instance;
        let setting = instance.setting();
        let Some(several) = &instance.several else { return Ok(vec![self.begin(setting)?]) };
        let start = |&cell| {
            let mut state = setting.clone();
            state.set_piece(cell, Some(several.piece));
            self.begin(state)
        };
        several.cells.iter().map(start).collect()
    }

    /// Runs the autos on a start, which must then meet every `require`.
    pub fn begin(&mut self, start: State) -> Result<State, Halt> {
        let start = self.settle(start)?;
        for &require in &self.model.rules.require {
            if !self.evaluator.truth(require, &start)? {
                return Err(Mistake::StartBreaksRequire).at(self.evaluator.span(require));
            }
        }
        Ok(start)
    }

    /// Every legal move, in the language's order. Several may lead to one state, or change nothing.
    pub fn successors(&mut self, state: &State) -> Result<Vec<(Step, State)>, Halt> {
        let mut successors = vec![];
        for operator in 0..self.model.rules.moves().moves.len() {
            for (step, next) in self.attempts(operator, state)? {
                successors.extend(self.complete(next)?.map(|next| (step, next)));
            }
        }
        Ok(successors)
    }

    /// The state after a step, or `None` if the step is illegal. Its cost plays no part.
    pub fn apply(&mut self, state: &State, step: &Step) -> Result<Option<State>, Halt> {
        let mut attempts = self.attempts(step.operator, state)?.into_iter();
        let attempt = attempts
            .find(|(other, _)| other.site == step.site && other.arguments == step.arguments);
        attempt.map_or(Ok(None), |(_, next)| self.complete(next))
    }

    /// With no goal, no state is one.
    pub fn is_goal(&mut self, state: &State) -> Result<bool, Halt> {
        Ok(self.evaluator.instance.has_goal()
            && self.goal_pictures.iter().all(|(goal, shown)| self.looks_like(state, goal, shown))
            && !self.evaluator.any_is(false, &self.model.rules.moves().goals, state)?)
    }

    /// The user's own guess, where there is one. A negative guess counts as 0.
    pub fn estimate(&mut self, state: &State) -> Result<Option<f64>, Halt> {
        let Some(estimate) = self.model.rules.moves().estimate else { return Ok(None) };
        let guess = self
            .evaluator
            .value(estimate, state)?
            .as_decimal()
            .at(self.evaluator.span(estimate))?;
        Ok(Some(guess.max(0.0)))
    }

    fn looks_like(&self, state: &State, goal: &GoalPicture, shown: &State) -> bool {
        let model = self.model;
        let is_wild = |&cell: &_| goal.wanted(model, cell).is_none();
        let ground_agrees = |cell| {
            goal.wanted(model, cell)
                .is_none_or(|wanted| wanted.ground == state.ground_at(model, cell))
        };
        state.pieces.iter().filter(|(cell, _)| !is_wild(cell)).eq(&shown.pieces)
            && state
                .blocks
                .iter()
                .filter(|block| !block.cells.iter().all(is_wild))
                .eq(&shown.blocks)
            && (model.ground_change != GroundChange::Written
                || (0..model.board.cell_count()).all(ground_agrees))
    }

    /// The ways that one move's clauses pass, before the autos and `require`.
    fn attempts(&mut self, operator: usize, state: &State) -> Result<Vec<(Step, State)>, Halt> {
        let rule = &self.model.rules.moves().moves[operator];
        let mut attempts = vec![];
        self.evaluator.run(
            rule,
            state,
            &mut Draft::default(),
            &mut |evaluator, Draft { site, next, cost }| {
                let arguments = rule
                    .binders
                    .iter()
                    .map(|binder| evaluator.local(binder.local).clone())
                    .collect();
                attempts.push((
                    Step { operator, arguments, site: site.take(), cost: *cost },
                    take(next),
                ));
                Ok(true)
            },
        )?;
        Ok(attempts)
    }

    fn complete(&mut self, next: State) -> Result<Option<State>, Halt> {
        let next = self.settle(next)?;
        Ok((!self.evaluator.any_is(false, &self.model.rules.require, &next)?).then_some(next))
    }

    /// Makes autos until none would change the state.
    pub fn settle(&mut self, mut state: State) -> Result<State, Halt> {
        // Brent's way of finding a loop: compare with the state at the last power of two.
        let (mut landmark, mut draft, mut made) = (None, Draft::default(), 0u64);
        while let Some(auto) = self.first_auto(&state, &mut draft)? {
            made += 1;
            if landmark.as_ref() == Some(&draft.next) {
                return Err(Mistake::AutoLoop(auto.name.clone())).at(auto.span);
            } else if made > limits::AUTOS {
                return Err(Mistake::TooManyAutos).at(auto.span);
            }
            swap(&mut state, &mut draft.next);
            if made.is_power_of_two() {
                landmark = Some(take(&mut draft.next));
            }
        }
        Ok(state)
    }

    /// The first auto that would change the state. What it makes is left in the draft.
    fn first_auto(
        &mut self,
        state: &State,
        draft: &mut Draft,
    ) -> Result<Option<&'a Operator>, Halt> {
        for auto in &self.model.rules.moves().autos {
            if !self.evaluator.run(auto, state, draft, &mut |_, draft| Ok(draft.next == *state))? {
                return Ok(Some(auto));
            }
        }
        Ok(None)
    }
}

impl<'a> Evaluator<'a> {
    /// Visits each binding and match of an operator whose clauses pass.
    fn run(
        &mut self,
        operator: &Operator,
        state: &State,
        draft: &mut Draft,
        visit: Visit<'_, 'a>,
    ) -> Result<bool, Halt> {
        let mut finish = |this: &mut Self, draft: &mut Draft| {
            if this.run_phase(&operator.clauses, state, draft)?
                && (operator.then.is_empty()
                    || this.run_phase(&operator.then, &draft.next.clone(), draft)?)
            {
                return visit(this, draft);
            }
            Ok(true)
        };
        let desk = &mut Desk { draft, visit: &mut finish };
        self.for_each_binding(&operator.binders, state, &mut |this, ()| match &operator.matcher {
            Some(Matcher::Slide(slide)) => this.slide(slide, state, desk),
            Some(Matcher::Pattern(pattern)) => this.rewrite(pattern, state, desk),
            None => {
                desk.begin(this, None, state)?;
                desk.submit(this)
            }
        })
    }

    /// Binds the names that a match gives.
    fn enter(&mut self, site: &Site) {
        self.bind(LocalId::FROM, site.from.clone());
        self.bind(LocalId::TO, site.to.clone());
        self.bind(LocalId::DIR, Value::Pair(site.direction.unwrap_or_default()));
        self.bind(LocalId::STEPS, Value::Int(site.length.into()));
    }
}
