//! How much each literal has had to do with recent dead ends.

use std::collections::BinaryHeap;

use crate::propagate::Literal;
use crate::propagate::propagator::Propagator;

pub struct Activity {
    scores: Vec<f64>,
    increment: f64,
    /// Every open literal is here with its score, perhaps among stale entries. Scores are never
    /// negative, so their bits order them.
    heap: BinaryHeap<(u64, Literal)>,
    is_listed: Vec<bool>,
}

impl Activity {
    pub fn new(literals: usize) -> Self {
        let (scores, is_listed) = (vec![0.0; literals], vec![true; literals]);
        let mut activity = Self { scores, increment: 1.0, heap: BinaryHeap::new(), is_listed };
        activity.rebuild();
        activity
    }

    /// The literal must not be open.
    pub fn bump(&mut self, literal: Literal) {
        self.scores[literal] += self.increment;
        self.is_listed[literal] = false;
    }

    pub fn decay(&mut self) {
        const TOO_LARGE: f64 = 1e100;
        self.increment /= 0.95;
        if self.increment > TOO_LARGE {
            self.scores.iter_mut().for_each(|score| *score /= TOO_LARGE);
            self.increment /= TOO_LARGE;
            self.rebuild();
        } else if self.heap.len() > 4 * self.scores.len() {
            self.rebuild();
        }
    }

    pub fn rebuild(&mut self) {
        self.heap = self.scores.iter().map(|score| score.to_bits()).zip(0..).collect();
        self.is_listed.fill(true);
    }

    #[inline]
    pub fn offer(&mut self, literal: Literal) {
        if !std::mem::replace(&mut self.is_listed[literal], true) {
            self.heap.push((self.scores[literal].to_bits(), literal));
        }
    }

    pub fn most_active(&mut self, propagator: &Propagator) -> Option<Literal> {
        loop {
            let (_, literal) = self.heap.pop()?;
            self.is_listed[literal] = false;
            if propagator.is_open(literal) {
                return Some(literal);
            }
        }
    }
}
