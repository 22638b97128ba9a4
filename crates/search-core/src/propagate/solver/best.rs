//! Searches for the best solution. Several take turns, and the first to finish answers.

use super::Solver;
use crate::propagate::ordered::Ordered;
use crate::propagate::propagator::Propagator;
use crate::propagate::search::{Coverer, Knapsack, Learner, Order, Packer, Pause, Walk};
use crate::propagate::{Event, Solution};
use crate::{Budget, Limit};

impl<'a> Solver<'a> {
    /// A solution with the greatest objective.
    pub fn best(self) -> Result<Option<Solution>, Limit> {
        if self.network.problem.has_bottleneck() {
            return self.widen_bottleneck();
        }
        let Some(mut root) = self.root() else { return Ok(None) };
        if !self.tactics.learning {
            let walk = Some(Walk::new(&mut root, self.order()));
            let mut rivals = Rivals { walk, ..Rivals::default() };
            rivals.advance(u64::MAX, self.budget)?;
            return Ok(rivals.into_best());
        }
        let (mut packer, mut coverer) = (self.packer(&root), self.coverer(&root));
        let mut sweep = self.tactics.remembering.then(|| self.sweep(&root, true)).transpose()?;
        let (mut until, mut effort) = (root.work, self.tactics.patience.max(1));
        let (learner, budget) = (Some(Learner::new(self.copy(&root)?)), self.budget);
        let walk = self.tactics.turns.then(|| Walk::new(&mut root, Order::Fixed));
        let mut rivals = Rivals { learner, walk, ..Rivals::default() };
        for turn in 0.. {
            until += effort;
            if turn == usize::from(self.tactics.patience > 0)
                && let Some(root) = &self.root()
            {
                rivals.ordered = self.ordered(root)?;
                if !rivals.demand_better() {
                    break;
                }
            }
            rivals.ordered.iter_mut().try_for_each(|ordered| ordered.give_turn(effort, budget))?;
            if let Some(packer) = &mut packer
                && let found @ Some(_) = packer.advance(until, &mut budget.meter())?
            {
                return Ok(found);
            }
            if let Some(coverer) = &mut coverer
                && coverer.advance(until, &mut budget.meter())?
            {
                return Ok(coverer.best());
            }
            match self.by_totals(rivals.best.as_ref().map(|best| best.0), until) {
                Ok(Some(better)) => return Ok(better.or(rivals.into_best())),
                Ok(None) | Err(Limit::Memory) => {}
                Err(limit) => return Err(limit),
            }
            let mut improve = || rivals.advance(until, budget);
            let mut remember =
                || sweep.as_mut().map_or(Ok(false), |sweep| sweep.advance(until, budget));
            let (is_proved, is_swept) =
                if budget.threads() > 1 && effort > 8 * self.tactics.patience {
                    rayon::join(improve, remember)
                } else {
                    match improve()? {
                        true => break,
                        false => (Ok(false), remember()),
                    }
                };
            match (is_proved?, is_swept) {
                (true, _) => break,
                (_, Ok(true)) => return sweep.map_or(Ok(None), |sweep| sweep.best(budget)),
                (_, Err(Limit::Memory)) => sweep = None,
                (_, is_swept) => _ = is_swept?,
            }
            effort += effort.div_ceil(4);
        }
        Ok(rivals.into_best())
    }

    /// Whether the best solution is the heaviest set of literals that do not rule each other out.
    pub fn is_packing(&self) -> bool {
        self.root().is_some_and(|root| self.packer(&root).is_some())
    }

    /// Whether the best solution is the cheapest set of literals that meets some clauses.
    pub fn is_covering(&self) -> bool {
        self.root().is_some_and(|root| self.coverer(&root).is_some())
    }

    /// Whether one sum is the only constraint.
    pub fn is_knapsack(&self) -> bool {
        self.tactics.totals && Knapsack::fits(self.network)
    }

    /// The best solution if it beats the known value, unless a table of totals would take more than
    /// so much work to tell. A high demand settles most variables, so it makes the least that it can
    /// afford: a solution that meets it is the best of all.
    fn by_totals(&self, known: Option<i64>, work: u64) -> Result<Option<Option<Solution>>, Limit> {
        let Some(root) = self.is_knapsack().then(|| self.root()).flatten() else { return Ok(None) };
        let beating = |value: i64| {
            let mut root = root.clone();
            let is_possible = root.demand_more_than(value) && root.propagate().is_ok();
            is_possible.then(|| Knapsack::new(&root)).flatten()
        };
        let (objective, known) =
            (&self.network.sums[self.network.objective()], known.unwrap_or(-1));
        let (mut low, mut high) = (known, objective.total());
        let mut demand = known;
        while low < high {
            self.budget.poll()?;
            match beating(demand).is_none_or(|knapsack| knapsack.work() <= work) {
                true => high = demand,
                false => low = demand + 1,
            }
            demand = low + (high - low) / 2;
        }
        let best = beating(high).map_or(Ok(None), |knapsack| knapsack.best(self.budget))?;
        let best = best.filter(|found| objective.weight_in(found) > high);
        Ok((best.is_some() || high == known).then_some(best))
    }

    fn coverer(&self, root: &Propagator<'a>) -> Option<Coverer<'a>> {
        self.tactics.covering.then(|| Coverer::new(root)).flatten()
    }

    fn packer(&self, root: &Propagator<'a>) -> Option<Packer<'a>> {
        self.tactics.packing.then(|| Packer::new(root)).flatten()
    }

    /// Asks for any solution, with an ever higher floor. Each such question keeps the symmetries of
    /// the values that remain.
    fn widen_bottleneck(&self) -> Result<Option<Solution>, Limit> {
        let Some(mut best) = self.with_floor(i64::MIN)? else { return Ok(None) };
        let (mut stride, mut too_high) = (1i64, i64::MAX);
        loop {
            let values = self.network.problem.bottleneck.iter().map(|sum| sum.value_in(&best));
            let value = values.min().unwrap_or(0);
            if value + 1 == too_high {
                return Ok(Some(best));
            }
            let floor = value.saturating_add(stride).min(value.midpoint(too_high));
            match self.with_floor(floor)? {
                Some(better) => (best, stride) = (better, stride.saturating_mul(2)),
                None => (too_high, stride) = (floor, 1),
            }
        }
    }

    /// A solution in which every sum of the bottleneck reaches `floor`.
    fn with_floor(&self, floor: i64) -> Result<Option<Solution>, Limit> {
        let (problem, mut givens) = (&self.network.problem, self.givens.clone());
        for sum in &problem.bottleneck {
            let least = sum.least_for(floor);
            if least > sum.most {
                return Ok(None);
            } else if let [term] = &sum.terms[..] {
                let too_light = problem.weighed(term).filter(|&(_, weight)| weight < least);
                givens.extend(too_light.map(|(literal, _)| Event::removed(literal)));
            }
        }
        Ok(Solver { givens, floor, ..*self }.some(1)?.pop())
    }
}

/// Searches by branch and bound, each of which hears of what the others find.
#[derive(Default)]
struct Rivals<'w, 'a> {
    ordered: Option<Ordered<'a>>,
    learner: Option<Learner<'a>>,
    walk: Option<Walk<'w, 'a>>,
    best: Option<(i64, Solution)>,
}

impl Rivals<'_, '_> {
    /// Says whether one of them proved the best before its work passed `until`.
    fn advance(&mut self, until: u64, budget: &Budget) -> Result<bool, Limit> {
        let mut meter = budget.meter();
        loop {
            let mut turn = None;
            if let Some(ordered) = &mut self.ordered {
                turn = Some((ordered.advance(budget)?, &ordered.judge));
            }
            if let (None | Some((Pause::Tired, _)), Some(learner)) = (turn, &mut self.learner) {
                turn = Some((learner.advance(until, &mut meter)?, &learner.propagator));
            }
            if let (None | Some((Pause::Tired, _)), Some(walk)) = (turn, &mut self.walk) {
                turn = Some((walk.advance(until, &mut meter)?, walk.propagator));
            }
            let Some((Pause::Found, found)) = turn else {
                return Ok(matches!(turn, Some((Pause::Finished, _))));
            };
            let value = found.total(found.network.objective()).low;
            // The walk may have been paused at a solution before the bound rose.
            if self.best.as_ref().is_some_and(|&(best, _)| value <= best) {
                continue;
            }
            let taken = found.taken.clone();
            self.best = Some((value, found.solution()));
            if let Some(learner) = &mut self.learner {
                learner.demand_better(taken, value);
            }
            if !self.demand_better() {
                return Ok(true);
            }
        }
    }

    /// Tells the searches that do not learn of the best value. Returns `false` if none is better.
    fn demand_better(&mut self) -> bool {
        self.best.as_ref().is_none_or(|&(value, _)| {
            self.walk.as_mut().is_none_or(|walk| walk.propagator.demand_more_than(value))
                && self.ordered.as_mut().is_none_or(|ordered| ordered.demand_more_than(value))
        })
    }

    fn into_best(self) -> Option<Solution> {
        self.best.map(|(_, solution)| solution)
    }
}
