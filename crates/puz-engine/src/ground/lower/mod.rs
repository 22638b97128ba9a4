//! Evaluates rules on a state whose fields are unknown, and leaves terms.

mod actions;
mod aggregates;
mod anchors;
mod board;
mod clauses;
mod edits;
mod expr;
mod lines;
mod operations;
mod patterns;
mod requirements;
mod scene;
mod slides;
mod symbolic;
mod thrift;
mod variables;

use puz_model::{Evaluator, ExprId, Halt, Instance, LocalId, Model, Reads, Value};
use search_core::{Budget, Meter};

pub use anchors::named_kinds;
pub use scene::Scene;
use symbolic::Symbolic;
use thrift::Thrift;

use super::{Term, Terms, View};
use crate::method::Refusal;

/// A value that means something only where `fails` is false.
#[derive(Clone, Copy, Debug)]
pub struct Checked {
    pub value: Term,
    pub fails: Term,
}

/// Why lowering has no value to give.
enum Stop {
    /// Nothing past this point runs: it has failed, or a condition on the way is false.
    Dead,
    Refused(Refusal),
}

impl<T: Into<Refusal>> From<T> for Stop {
    fn from(refusal: T) -> Self {
        Self::Refused(refusal.into())
    }
}

type Lowered<T> = Result<T, Stop>;

pub struct Lowering<'a> {
    pub terms: Terms,
    /// How much work is done before it gives up.
    pub allowance: u64,
    /// Whether a term rests on more of the case than its view and the model's params.
    pub read_case: bool,
    /// Whether a term rests on the model's terrain, other than through its view.
    pub read_terrain: bool,
    view: &'a View,
    model: &'a Model,
    evaluator: Evaluator<'a>,
    budget: &'a Budget<'a>,
    meter: Meter<'a>,
    steps: u64,
    /// How much of the work the meter has heard of.
    metered: u64,
    thrift: Thrift<'a>,
    /// Each local whose value is not known. The evaluator holds the others.
    unknown_locals: Vec<Option<Symbolic>>,
    /// What holds wherever evaluation gets this far.
    path: Vec<Term>,
    failures: Vec<Term>,
}

impl<'a> Lowering<'a> {
    pub fn new(instance: &'a Instance, view: &'a View, budget: &'a Budget<'a>) -> Self {
        Self {
            terms: Terms::default(),
            allowance: 20_000_000,
            read_case: false,
            read_terrain: false,
            view,
            model: &instance.model,
            evaluator: Evaluator::new(instance, budget),
            budget,
            meter: budget.meter(),
            steps: 0,
            metered: 0,
            thrift: Thrift::new(instance, budget),
            unknown_locals: vec![None; instance.model.rules.exprs.local_count()],
            path: vec![],
            failures: vec![],
        }
    }

    /// Whether all hold, tried in order.
    pub fn condition(&mut self, all: &[ExprId], scene: &Scene) -> Result<Checked, Refusal> {
        self.checked(|this| this.join(all, true, scene))
    }

    /// A whole number.
    pub fn number(&mut self, expr: ExprId, scene: &Scene) -> Result<Checked, Refusal> {
        self.checked(|this| this.int(expr, scene))
    }

    /// Whether the case's goal pictures and goals all hold.
    pub fn goal(&mut self, scene: &Scene) -> Result<Checked, Refusal> {
        let instance = self.evaluator.instance;
        self.checked(|this| {
            let mut parts = vec![if instance.has_goal() { Term::TRUE } else { Term::FALSE }];
            for picture in &instance.goal_pictures {
                parts.push(this.looks_like(picture, scene)?);
            }
            let pictured = this.terms.all(parts);
            this.assume(pictured)?;
            let stated = this.join(&this.model.rules.moves().goals, true, scene)?;
            Ok(this.terms.all([pictured, stated]))
        })
    }

    fn checked(
        &mut self,
        lower: impl FnOnce(&mut Self) -> Lowered<Term>,
    ) -> Result<Checked, Refusal> {
        let value = self.under(Term::TRUE, lower)?.unwrap_or(Term::ZERO);
        let fails = self.terms.any(std::mem::take(&mut self.failures));
        self.tick()?;
        Ok(Checked { value, fails })
    }

    fn tick(&mut self) -> Result<(), Refusal> {
        self.steps += 1;
        let work = self.steps + self.terms.work();
        self.meter.work(work.saturating_sub(std::mem::replace(&mut self.metered, work)))?;
        if self.terms.out_of_range() {
            Err(Refusal::unfit("a number in the rules may grow very large"))
        } else if work > self.allowance {
            Err(Refusal::unfit("the rules are too large to spell out"))
        } else {
            self.thrift.review(work)
        }
    }

    /// Lowers something that runs only if the condition holds. `None` if it never gets to its end.
    fn under<T>(
        &mut self,
        condition: Term,
        lower: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Result<Option<T>, Refusal> {
        let depth = self.path.len();
        let result = self.assume(condition).and_then(|()| lower(self));
        self.path.truncate(depth);
        match result {
            Ok(value) => Ok(Some(value)),
            Err(Stop::Dead) => Ok(None),
            Err(Stop::Refused(refusal)) => Err(refusal),
        }
    }

    /// What follows runs only if this holds.
    fn assume(&mut self, condition: Term) -> Lowered<()> {
        self.path.extend((condition != Term::TRUE).then_some(condition));
        if condition == Term::FALSE { Err(Stop::Dead) } else { Ok(()) }
    }

    fn fail_if(&mut self, condition: Term) -> Lowered<()> {
        // Leaving out the middle of a long path only makes failure look likelier.
        const KEPT: usize = 32;
        if condition != Term::FALSE {
            let (first, rest) = self.path.split_at(self.path.len().min(KEPT));
            let path = first.iter().chain(rest.iter().rev().take(KEPT)).copied();
            let failure = self.terms.all(path.chain([condition]));
            self.failures.push(failure);
        }
        if condition == Term::TRUE { Err(Stop::Dead) } else { Ok(()) }
    }

    fn fail_unless(&mut self, condition: Term) -> Lowered<()> {
        let broken = self.terms.not(condition);
        self.fail_if(broken)
    }

    /// The value, or else a failure wherever evaluation gets this far.
    fn or_fail<T, E>(&mut self, result: Result<T, E>) -> Lowered<T> {
        result.or_else(|_| self.fail_if(Term::TRUE).and(Err(Stop::Dead)))
    }

    fn bind(&mut self, local: LocalId, value: Symbolic) {
        self.unknown_locals[local.0 as usize] = match value {
            Symbolic::Known(value) => {
                self.evaluator.bind(local, value);
                None
            }
            unknown => Some(unknown),
        };
    }

    /// Whether the evaluator can find its value alone.
    fn is_known(&self, id: ExprId) -> bool {
        let exprs = &self.model.rules.exprs;
        let terrain_is_unknown = self.view.style == super::Style::CellsOfAnyTerrain
            && exprs.reads(id).any_of(Reads::GROUND);
        // With tokens, a move that would change the ground is left to the interpreter.
        let reads_fixed_ground = self.view.style == super::Style::Tokens
            && !exprs.reads(id).any_of(Reads::PIECES | Reads::VARS);
        (reads_fixed_ground || !self.evaluator.reads_state(id))
            && !terrain_is_unknown
            && exprs
                .free_locals(id)
                .iter()
                .all(|local| self.unknown_locals[local.0 as usize].is_none())
    }

    fn known(&mut self, id: ExprId) -> Lowered<Value> {
        let own = if self.view.style == super::Style::CellsOfAnyTerrain {
            Reads::BOARD
        } else {
            Reads::NOTHING
        };
        self.read_case |= self.model.rules.exprs.reads(id).any_of(Reads::SYMBOLS | own);
        self.read_terrain |= self.model.rules.exprs.reads(id).any_of(Reads::BOARD | Reads::GROUND);
        match self.evaluator.value(id, &Default::default()) {
            Err(Halt::Limit(limit)) => Err(limit.into()),
            result => self.or_fail(result),
        }
    }
}

fn unfit<T>(reason: &'static str) -> Lowered<T> {
    Err(Refusal::unfit(reason).into())
}
