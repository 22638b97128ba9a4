//! What each literal rules out, as masks.

use crate::lists::Lists;
use crate::propagate::bits::{Bits, Mask};
use crate::propagate::{Literal, Problem};

/// To take a literal is to remove every other member of its sets.
pub struct Exclusions {
    pub sets: Lists<Mask>,
    pub sets_of: Lists<usize>,
}

impl Exclusions {
    pub fn new(problem: &Problem, possible: &Bits) -> Self {
        let mut sets = Lists::default();
        let mut memberships = vec![];
        for range in &problem.ranges {
            let set = sets.push(Mask::spanning(range.clone()));
            memberships.extend(range.clone().map(|literal| (literal, set)));
        }
        let cliques = [&problem.cliques, &problem.covers, &problem.implied_covers];
        for clique in cliques.into_iter().flat_map(Lists::iter) {
            let set = sets.push(Mask::gather(clique));
            memberships.extend(clique.iter().map(|&literal| (literal, set)));
        }

        let conflicts = problem.conflicts.iter();
        let live = conflicts.filter(|pair| pair.iter().all(|&literal| possible.contains(literal)));
        let both_ways = live.flat_map(|&[a, b]| [(a, b), (b, a)]);
        let mut opponents = Lists::grouped(problem.literal_count(), both_ways);
        for literal in 0..problem.literal_count() {
            if !opponents[literal].is_empty() {
                opponents[literal].sort_unstable();
                memberships.push((literal, sets.push(Mask::gather(&opponents[literal]))));
            }
        }
        Self { sets, sets_of: Lists::grouped(problem.literal_count(), memberships.into_iter()) }
    }

    /// Masks that together hold a literal and all that it rules out.
    #[inline]
    pub fn masks(&self, literal: Literal) -> impl Iterator<Item = Mask> {
        self.sets_of[literal].iter().flat_map(|&set| &self.sets[set]).copied()
    }

    /// Makes `reach` the set of a literal and all that it rules out.
    pub fn mark(&self, literal: Literal, reach: &mut Bits) {
        reach.words.fill(0);
        self.masks(literal).for_each(|mask| reach.words[mask.word] |= mask.bits);
    }
}
