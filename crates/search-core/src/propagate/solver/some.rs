//! Searches for a few solutions. The cheapest goes first, and then the others take turns.

use super::Solver;
use crate::Limit;
use crate::propagate::ordered::Ordered;
use crate::propagate::propagator::Propagator;
use crate::propagate::search::{Learner, Pause, Walk, break_symmetries};
use crate::propagate::{Quest, Solution};

impl<'a> Solver<'a> {
    /// That many solutions, or all that there are.
    pub fn some(self, wanted: usize) -> Result<Vec<Solution>, Limit> {
        const STEPS_FOR_A_UNIT_OF_PATIENCE: u64 = 20;
        if let Some(harvest) = self.in_houses(wanted)? {
            return Ok(harvest.solutions);
        }
        let Some(mut root) = self.root() else { return Ok(vec![]) };
        let patience = if self.tactics.learning { self.tactics.patience } else { u64::MAX };
        let most_steps = patience.saturating_mul(STEPS_FOR_A_UNIT_OF_PATIENCE);
        if let Some(covers) = self.cover(&root, Quest { wanted, most_steps })? {
            return Ok(covers.solutions);
        }
        let (until, mut found) = (root.work.saturating_add(patience), vec![]);
        if self.walk_on(&mut Walk::new(&mut root, self.order()), until, wanted, &mut found)? {
            return Ok(found);
        }
        self.take_turns(root, wanted, wanted == 1)
    }

    /// The learner has most of the work. Where its nogoods say little, as of a tight sum or of
    /// many unknowns that must differ, a search that learns nothing finishes far sooner.
    fn take_turns(
        &self,
        mut root: Propagator<'a>,
        wanted: usize,
        mut may_break_symmetries: bool,
    ) -> Result<Vec<Solution>, Limit> {
        const PATIENCE_BEFORE_SYMMETRY: u64 = 32;
        let (start, mut effort) = (root.work, 4 * self.tactics.patience + 1);
        let (mut learner, mut learnt) = (Learner::new(self.copy(&root)?), vec![]);
        let mut spare = self.copy(&root)?;
        let (mut walk, mut walked) = (Walk::new(&mut spare, self.order()), vec![]);
        let (mut ordered, mut looked_up) = (self.ordered(&root)?, vec![]);
        loop {
            if may_break_symmetries && effort > PATIENCE_BEFORE_SYMMETRY * self.tactics.patience {
                let (symmetries, known) = (self.symmetries()?, root.trail.len());
                if break_symmetries(&mut root, &symmetries, &mut self.budget.meter())?.is_err() {
                    return Ok(vec![]);
                } else if root.trail.len() > known {
                    return self.take_turns(root, wanted, false);
                }
                may_break_symmetries = false;
            }
            if let Some(ordered) = &mut ordered {
                ordered.give_turn(effort, self.budget)?;
                if self.look_on(ordered, wanted, &mut looked_up)? {
                    return Ok(looked_up);
                }
            }
            if self.learn_on(&mut learner, start + effort, wanted, &mut learnt)? {
                return Ok(learnt);
            }
            if self.tactics.turns && self.is_vectorised() {
                let quest = Quest { wanted, most_steps: effort / 8 };
                if let Some(covers) = self.cover(&root, quest)? {
                    return Ok(covers.solutions);
                }
            } else if self.tactics.turns
                && self.walk_on(&mut walk, start + effort / 2, wanted, &mut walked)?
            {
                return Ok(walked);
            }
            effort *= 2;
        }
    }

    /// Says whether it has found all that are wanted, or all that there are.
    fn walk_on(
        &self,
        walk: &mut Walk,
        until: u64,
        wanted: usize,
        found: &mut Vec<Solution>,
    ) -> Result<bool, Limit> {
        gather(wanted, found, |found| {
            let pause = walk.advance(until, &mut self.budget.meter())?;
            found.extend((pause == Pause::Found).then(|| walk.propagator.solution()));
            Ok(pause)
        })
    }

    /// As [`Self::walk_on`].
    fn learn_on(
        &self,
        learner: &mut Learner,
        until: u64,
        wanted: usize,
        found: &mut Vec<Solution>,
    ) -> Result<bool, Limit> {
        gather(wanted, found, |found| {
            let pause = learner.advance(until, &mut self.budget.meter())?;
            if pause == Pause::Found {
                found.push(learner.propagator.solution());
                learner.exclude_solution();
            }
            Ok(pause)
        })
    }

    /// As [`Self::walk_on`].
    fn look_on(
        &self,
        ordered: &mut Ordered,
        wanted: usize,
        found: &mut Vec<Solution>,
    ) -> Result<bool, Limit> {
        gather(wanted, found, |found| {
            let pause = ordered.advance(self.budget)?;
            found.extend((pause == Pause::Found).then(|| ordered.judge.solution()));
            Ok(pause)
        })
    }
}

fn gather(
    wanted: usize,
    found: &mut Vec<Solution>,
    mut advance: impl FnMut(&mut Vec<Solution>) -> Result<Pause, Limit>,
) -> Result<bool, Limit> {
    while found.len() < wanted {
        if let pause @ (Pause::Tired | Pause::Finished) = advance(found)? {
            return Ok(pause == Pause::Finished);
        }
    }
    Ok(true)
}
