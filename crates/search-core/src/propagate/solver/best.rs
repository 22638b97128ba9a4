//! Searches for the best solution. Several take turns, and the first to finish answers.

use super::Solver;
use crate::Limit;
use crate::propagate::propagator::Propagator;
use crate::propagate::search::{Learner, Packer, Pause, Walk};
use crate::propagate::{Event, Solution, Weighted};

impl<'a> Solver<'a> {
    /// A solution with the greatest objective.
    pub fn best(self) -> Result<Option<Solution>, Limit> {
        if !self.network.problem.bottleneck.is_empty() {
            return self.widen_bottleneck(&self.network.problem.bottleneck);
        }
        let Some(root) = self.root() else { return Ok(None) };
        if !self.tactics.learning {
            return self.branch_and_bound(root);
        }
        let mut packer = self.packer(&root);
        let mut sweep = self.tactics.remembering.then(|| self.sweep(&root, true));
        let (mut until, mut effort) = (root.work, self.tactics.patience.max(1));
        let (mut learner, mut best, budget) = (Learner::new(root), None, self.budget);
        loop {
            until += effort;
            if let Some(packer) = &mut packer
                && let found @ Some(_) = packer.advance(until, &mut budget.meter())?
            {
                return Ok(found);
            }
            let mut improve = || loop {
                match learner.advance(until, &mut budget.meter())? {
                    Pause::Found => best = Some(learner.propagator.solution()),
                    pause => return Ok(pause == Pause::Finished),
                }
                learner.demand_better();
            };
            let mut remember =
                || sweep.as_mut().map_or(Ok(false), |sweep| sweep.advance(until, budget));
            let (is_proved, is_swept) =
                if budget.threads() > 1 && effort > 8 * self.tactics.patience {
                    rayon::join(improve, remember)
                } else {
                    match improve()? {
                        true => return Ok(best),
                        false => (Ok(false), remember()),
                    }
                };
            match (is_proved?, is_swept) {
                (true, _) => return Ok(best),
                (_, Ok(true)) => return sweep.map_or(Ok(None), |sweep| sweep.best(budget)),
                (_, Err(Limit::Memory)) => sweep = None,
                (_, is_swept) => _ = is_swept?,
            }
            effort += effort.div_ceil(4);
        }
    }

    /// Whether the best solution is the heaviest set of literals that do not rule each other out.
    pub fn is_packing(&self) -> bool {
        self.root().is_some_and(|root| self.packer(&root).is_some())
    }

    fn packer(&self, root: &Propagator<'a>) -> Option<Packer<'a>> {
        self.tactics.packing.then(|| Packer::new(root)).flatten()
    }

    /// Starts again after each better solution.
    fn branch_and_bound(&self, mut root: Propagator) -> Result<Option<Solution>, Limit> {
        let (objective, mut best) = (root.network.objective(), None);
        loop {
            let mut walk = Walk::new(&mut root, self.order());
            if walk.advance(u64::MAX, &mut self.budget.meter())? != Pause::Found {
                return Ok(best);
            }
            best = Some(walk.propagator.solution());
            let value = walk.propagator.total(objective).low;
            drop(walk);
            if !root.demand_more_than(value) {
                return Ok(best);
            }
        }
    }

    /// Asks for any solution, with ever more values ruled out. Each such question keeps the
    /// symmetries of the values that remain.
    fn widen_bottleneck(&self, terms: &[Weighted]) -> Result<Option<Solution>, Limit> {
        let problem = &self.network.problem;
        let at_least = |floor: i64| {
            let literals = terms.iter().flat_map(|term| problem.weighed(term));
            let too_light = literals.filter(|&(_, weight)| weight < floor);
            let removals = too_light.map(|(literal, _)| Event::removed(literal));
            let givens = self.givens.iter().copied().chain(removals).collect();
            Solver { givens, ..*self }.some(1).map(|mut found| found.pop())
        };
        let Some(mut best) = at_least(i64::MIN)? else { return Ok(None) };
        let mut stride = 1i64;
        loop {
            let weights = terms.iter().map(|term| term.weights[best[term.variable]]);
            match at_least(weights.min().unwrap_or(0).saturating_add(stride))? {
                Some(better) => (best, stride) = (better, stride.saturating_mul(2)),
                None if stride == 1 => return Ok(Some(best)),
                None => stride = 1,
            }
        }
    }
}
