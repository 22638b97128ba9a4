//! What a goal that speaks of many places at once, such as a count, means for each of them.

use super::Task;
use crate::ground::{Knowledge, Symbol, Symbols};

/// In terms looked into.
const MOST_WORK: usize = 1 << 21;

impl Task<'_> {
    /// Whether the goal holds, if [`Self::wanted`] settles that.
    pub fn goal_given_wanted(&self) -> Option<bool> {
        self.knowing(self.wanted.clone()).constant(self.goal.truth.value).map(|truth| truth == 1)
    }

    fn knowing(&self, held: Vec<Symbols>) -> Knowledge<'_> {
        Knowledge::new(&self.goal.terms, &self.rewrites.bases, held)
    }

    /// How much work it is to try each symbol in each place.
    fn trial_work(&self) -> usize {
        let options = self.places.iter().map(|&place| self.wanted[place].count());
        options.filter(|&count| count > 1).sum::<usize>() * self.goal.terms.count()
    }

    /// Without the symbols that alone would make the goal false.
    pub(super) fn sifted(&self, wanted: Vec<Symbols>) -> Vec<Symbols> {
        let mut knowledge = self.knowing(wanted);
        if self.trial_work() > MOST_WORK || knowledge.constant(self.goal.truth.value).is_some() {
            return knowledge.held;
        }
        for &place in &self.places {
            let options = knowledge.held[place];
            if options.count() > 1 {
                let possible = options.iter().filter(|&symbol| {
                    knowledge.renew_patience();
                    knowledge.held[place] = Symbols::of(symbol);
                    knowledge.constant(self.goal.truth.value) != Some(0)
                });
                // If none is possible, one is left, with which the goal is plainly false.
                let possible: Symbols = possible.collect();
                if !possible.is_empty() {
                    knowledge.held[place] = possible;
                }
            }
        }
        knowledge.held
    }

    /// Narrower versions of [`Self::wanted`], one of which every goal state fits. A goal that needs
    /// some symbol somewhere has one for each place.
    pub fn goal_cases(&self) -> Vec<Vec<Symbols>> {
        let is_needed = |&symbol: &Symbol| {
            let mut wanted = self.wanted.clone();
            self.homes_of(symbol)
                .for_each(|place| wanted[place] = wanted[place] - Symbols::of(symbol));
            self.targets_of(symbol).next().is_none()
                && self.knowing(wanted).constant(self.goal.truth.value) == Some(0)
        };
        let case = |symbol, place| {
            let mut wanted = self.wanted.clone();
            wanted[place] = Symbols::of(symbol);
            self.sifted(wanted)
        };
        let openness = |cases: &Vec<Vec<Symbols>>| {
            cases.iter().map(|case| case.iter().map(|it| it.count()).sum::<usize>()).max()
        };
        let present: Symbols = self.places.iter().map(|&it| self.wanted[it]).collect();
        let is_cheap = self.trial_work() * self.places.len() * present.count() <= MOST_WORK;
        let needed = present.iter().filter(|_| is_cheap && self.goal_given_wanted().is_none());
        let splits = needed
            .filter(is_needed)
            .map(|it| self.homes_of(it).map(|place| case(it, place)).collect());
        splits.min_by_key(openness).unwrap_or_else(|| vec![self.wanted.clone()])
    }
}
