//! What each state carries: how many ways lead to it, or the best of them.

use super::state::{Decision, Item};
use crate::routes::Objective;
use crate::{Budget, Cost, Limit};

/// A few words for each state. A count is a number with its lowest word first. A best way is its
/// score, which is zero for no way, and then a bit for each link that it took.
#[derive(Clone)]
pub(super) struct Tallies {
    words: Vec<u64>,
    stride: usize,
}

/// The links that items have passed since their states were last merged.
#[derive(Clone, Copy, Default)]
pub(super) struct Batch<'a> {
    /// The place of the first in the whole order.
    pub(super) first: usize,
    pub(super) decisions: &'a [Decision],
}

impl Default for Tallies {
    fn default() -> Self {
        Self { words: Vec::new(), stride: 1 }
    }
}

impl Tallies {
    /// One state that no way leads to.
    pub(super) fn nothing() -> Self {
        Self { words: vec![0], stride: 1 }
    }

    /// One state, reached by taking no link.
    pub(super) fn empty_way(objective: Objective) -> Self {
        let word = if objective == Objective::Shortest { Cost::MAX } else { 1 };
        Self { words: vec![word], stride: 1 }
    }

    pub(super) fn stride(&self) -> usize {
        self.stride
    }

    #[inline]
    pub(super) fn of(&self, state: usize) -> &[u64] {
        &self.words[state * self.stride..][..self.stride]
    }

    /// Makes this `count` states that no way leads to.
    pub(super) fn reset(
        &mut self,
        count: usize,
        stride: usize,
        budget: &Budget,
    ) -> Result<(), Limit> {
        self.words.clear();
        budget.reserve(&mut self.words, count * stride)?;
        self.words.resize(count * stride, 0);
        self.stride = stride;
        Ok(())
    }

    /// Copies some states of `other`, which is no wider, to the places from `first` on.
    #[inline]
    pub(super) fn copy(&mut self, first: usize, other: &Self, states: impl Iterator<Item = usize>) {
        let places = self.words[first * self.stride..].chunks_exact_mut(self.stride);
        for (place, state) in places.zip(states) {
            place.iter_mut().zip(other.of(state)).for_each(|(word, &other)| *word = other);
        }
    }

    fn widen(&mut self, stride: usize, budget: &Budget) -> Result<(), Limit> {
        if stride > self.stride {
            let narrow = std::mem::take(self);
            let count = narrow.words.len() / narrow.stride;
            self.reset(count, stride, budget)?;
            self.copy(0, &narrow, 0..count);
        }
        Ok(())
    }

    /// Adds the ways of each item, whose source is in `sources`, to the state that is its target.
    pub(super) fn absorb(
        &mut self,
        sources: &mut Self,
        (items, targets): (&[Item], &[u32]),
        batch: Batch,
        objective: Objective,
        budget: &Budget,
    ) -> Result<(), Limit> {
        let mut stride = self.stride.max(sources.stride);
        if objective != Objective::Count {
            stride = stride.max(1 + (batch.first + batch.decisions.len()).div_ceil(64));
        }
        let mut done = 0;
        loop {
            self.widen(stride, budget)?;
            sources.widen(stride, budget)?;
            if objective != Objective::Count {
                self.keep_best(sources, items, targets, batch, objective);
                return Ok(());
            }
            let (items, targets) = (&items[done..], &targets[done..]);
            // Spelling out the common widths lets the additions be unrolled.
            let overflowed = match stride {
                1 => self.add(sources, items, targets, 1),
                2 => self.add(sources, items, targets, 2),
                3 => self.add(sources, items, targets, 3),
                4 => self.add(sources, items, targets, 4),
                _ => self.add(sources, items, targets, stride),
            };
            let Some(index) = overflowed else { return Ok(()) };
            stride += 1;
            self.widen(stride, budget)?;
            self.words[targets[index] as usize * stride + stride - 1] = 1;
            done += index + 1;
        }
    }

    /// Stops after the first item whose sum carries out of the top word, and returns its index.
    #[inline(always)]
    fn add(
        &mut self,
        sources: &Self,
        items: &[Item],
        targets: &[u32],
        stride: usize,
    ) -> Option<usize> {
        let (sums, terms) = (&mut self.words[..], &sources.words[..]);
        for (index, (item, &target)) in items.iter().zip(targets).enumerate() {
            let sum = &mut sums[target as usize * stride..][..stride];
            let term = &terms[item.source as usize * stride..][..stride];
            let mut carry = false;
            for word in 0..stride {
                (sum[word], carry) = sum[word].carrying_add(term[word], carry);
            }
            if carry {
                return Some(index);
            }
        }
        None
    }

    fn keep_best(
        &mut self,
        sources: &Self,
        items: &[Item],
        targets: &[u32],
        batch: Batch,
        objective: Objective,
    ) {
        for (item, &target) in items.iter().zip(targets) {
            let way = sources.of(item.source as usize);
            let taken = (0..batch.decisions.len()).filter(|link| item.taken >> link & 1 != 0);
            let cost: Cost = taken.clone().map(|link| batch.decisions[link].link.weight).sum();
            let score =
                if objective == Objective::Shortest { way[0] - cost } else { way[0] + cost };
            let best = &mut self.words[target as usize * self.stride..][..self.stride];
            if score > best[0] {
                best.copy_from_slice(way);
                best[0] = score;
                for link in taken.map(|link| batch.first + link) {
                    best[1 + link / 64] |= 1 << (link % 64);
                }
            }
        }
    }
}
