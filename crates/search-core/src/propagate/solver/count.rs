//! Counts the solutions, by whichever search promises to take least.

use num_bigint::BigUint;
use rayon::prelude::*;

use super::Solver;
use crate::Limit;
use crate::propagate::Quest;
use crate::propagate::propagator::Propagator;
use crate::propagate::search::{Task, Walk, estimate_work, split};

impl Solver<'_> {
    pub fn count(self) -> Result<BigUint, Limit> {
        const TASKS: usize = 512;
        if let Some(harvest) = self.in_houses(0)? {
            return Ok(harvest.count.into());
        }
        let Some(mut root) = self.root() else { return Ok(0u8.into()) };
        if let Some(count) = self.count_within(&mut root, self.tactics.patience)? {
            return Ok(count.into());
        }
        let mut ordered = self.ordered_if_faster(&root)?;
        let handicap = match &mut ordered {
            Some(ordered) => ordered.advantage(self.budget)?.max(1.0),
            None if self.is_vectorised() => 100.0,
            None => 1.0,
        };
        if let Some(count) = self.count_by_sweep(&mut root, handicap)? {
            return Ok(count);
        } else if let Some(ordered) = ordered {
            return Ok(ordered.count(self.budget)?.into());
        }
        let symmetries = self.symmetries()?;
        let tasks = split(&mut root, &symmetries, TASKS, &mut self.budget.meter())?;
        let count = |root: &mut Propagator, task: &Task| {
            self.budget.poll()?;
            root.open_level();
            let count = match root.impose(task.events.iter().copied()) {
                Ok(()) => self.count_within(root, u64::MAX)?.unwrap_or(0),
                Err(_) => 0,
            };
            root.backtrack(0);
            Ok(&task.weight * count)
        };
        if self.budget.threads() > 1 {
            self.budget.admit::<u8>(self.budget.threads() * self.network.problem.search_bytes())?;
            tasks.par_iter().with_max_len(1).map_init(|| root.clone(), count).sum()
        } else {
            tasks.iter().map(|task| count(&mut root, task)).sum()
        }
    }

    pub(super) fn count_within(
        &self,
        root: &mut Propagator,
        effort: u64,
    ) -> Result<Option<u64>, Limit> {
        if let Some(covers) = self.cover(root, Quest { wanted: 0, most_steps: effort })? {
            return Ok(Some(covers.count));
        }
        let until = root.work.saturating_add(effort);
        Walk::new(root, self.order()).count(until, &mut self.budget.meter())
    }

    /// Goes on while it has cost little beside meeting every solution, or is sparing far more work
    /// than it does. The search that would meet them is `handicap` times as fast as a propagator.
    fn count_by_sweep(
        &self,
        root: &mut Propagator,
        handicap: f64,
    ) -> Result<Option<BigUint>, Limit> {
        const MOST_WORK_ON_TRUST: f64 = 3e8;
        if !self.tactics.remembering {
            return Ok(None);
        }
        let rival = estimate_work(root, &mut self.budget.meter())? / handicap;
        let on_trust = if self.tactics.patience == 0 {
            f64::MAX
        } else {
            MOST_WORK_ON_TRUST.min(rival / 50.0)
        };
        let (mut sweep, mut effort) = (self.sweep(root, false)?, self.tactics.patience / 4 + 1);
        loop {
            match sweep.advance(root.work + effort, self.budget) {
                Ok(true) => return Ok(Some(sweep.count())),
                Err(Limit::Memory) => return Ok(None),
                unfinished => unfinished?,
            };
            if effort as f64 > on_trust && sweep.spared < 8.0 * handicap * effort as f64 {
                return Ok(None);
            }
            effort += effort.div_ceil(2);
        }
    }
}
