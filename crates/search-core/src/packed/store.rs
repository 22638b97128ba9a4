//! Numbers packed states of any width, for the searches that work on nodes.

use super::hash;
use crate::space::{Node, Step};
use crate::{Budget, Cost, Limit, Zeroed, prefetch};

/// The bits of a slot that hold the top of a hash. The rest is the node plus one, and 0 is free.
const TAG: u64 = !(Node::MAX as u64);

/// Numbers states in the order in which they are first seen.
pub struct Store {
    words: usize,
    count: usize,
    states: Vec<u64>,
    /// Filled in the order of the nodes, so the last node can always be taken out.
    slots: Zeroed<u64>,
}

impl Store {
    pub fn new(words: usize) -> Self {
        Self { words, count: 0, states: vec![], slots: vec![0; 64].into() }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn state(&self, node: Node) -> &[u64] {
        &self.states[node as usize * self.words..][..self.words]
    }

    /// Adds a step to each state in turn, at its cost.
    #[inline]
    pub fn add_steps(
        &mut self,
        states: &[u64],
        costs: &[Cost],
        steps: &mut Vec<Step>,
        budget: &Budget,
    ) -> Result<(), Limit> {
        let mut costs = costs.iter();
        self.number(states, budget, |to| steps.extend(costs.next().map(|&cost| Step { to, cost })))
    }

    /// Visits the node of each state in turn.
    #[inline]
    pub fn number(
        &mut self,
        states: &[u64],
        budget: &Budget,
        mut visit: impl FnMut(Node),
    ) -> Result<(), Limit> {
        while 3 * (self.count + states.len()) > 2 * self.slots.len() {
            self.grow(budget)?;
        }
        budget.reserve(&mut self.states, states.len())?;
        let states = states.chunks_exact(self.words);
        states.clone().for_each(|state| prefetch(&self.slots, self.home(hash(state))));
        for state in states {
            let hash = hash(state);
            let at = self.find(hash, |node| self.state(node).iter().eq(state));
            if self.slots[at] == 0 {
                self.count += 1;
                self.slots[at] = hash & TAG | self.count as u64;
                self.states.extend(state.iter().copied());
            }
            visit(self.slots[at] as Node - 1);
        }
        Ok(())
    }

    /// Drops the nodes from `bound` up.
    pub fn truncate(&mut self, bound: usize) {
        while self.count > bound {
            self.count -= 1;
            let last = self.count as Node;
            let at = self.find(hash(self.state(last)), |node| node == last);
            self.slots[at] = 0;
        }
        self.states.truncate(self.count * self.words);
    }

    #[inline]
    fn home(&self, hash: u64) -> usize {
        (hash >> (64 - self.slots.len().trailing_zeros())) as usize
    }

    /// The slot of the node that passes, or else a free one.
    #[inline]
    fn find(&self, hash: u64, is_it: impl Fn(Node) -> bool) -> usize {
        let mut at = self.home(hash);
        loop {
            let slot = self.slots[at];
            if slot == 0 || (slot ^ hash) & TAG == 0 && is_it(slot as Node - 1) {
                return at;
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    #[cold]
    fn grow(&mut self, budget: &Budget) -> Result<(), Limit> {
        const AHEAD: usize = 16;
        let size = 2 * self.slots.len();
        if size as u64 > 1 << Node::BITS {
            return Err(Limit::Memory);
        }
        self.slots = Zeroed::default();
        self.slots = Zeroed::new(size, budget)?;
        let mut meter = budget.meter();
        for node in 0..self.count {
            meter.work(1)?;
            let later = (node + AHEAD).min(self.count - 1) as Node;
            prefetch(&self.slots, self.home(hash(self.state(later))));
            let hash = hash(self.state(node as Node));
            let at = self.find(hash, |_| false);
            self.slots[at] = hash & TAG | (node as u64 + 1);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_states_as_a_list_would() {
        let (mut random, budget) = (fastrand::Rng::with_seed(1), Budget::unlimited(1));
        let (mut store, mut list) = (Store::new(3), Vec::<[u64; 3]>::new());
        for _ in 0..5000 {
            if random.u8(..) == 0 {
                list.truncate(random.usize(list.len() / 2..=list.len()));
                store.truncate(list.len());
            }
            let state = [(); 3].map(|()| random.u64(..9) << 60);
            list.extend((!list.contains(&state)).then_some(state));
            store.number(&state, &budget, |node| assert_eq!(list[node as usize], state)).unwrap();
            assert_eq!(store.count(), list.len());
        }
    }
}
