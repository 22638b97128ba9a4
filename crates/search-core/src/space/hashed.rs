//! A store for any states that can be hashed.

use std::hash::{BuildHasher, Hash};

use hashbrown::{DefaultHashBuilder, HashTable};

use super::{Node, Space, StateGraph, Step};
use crate::{Budget, Cost, Limit};

/// Numbers the states of a [`Space`] in the order in which they are first seen.
pub struct Hashed<'a, S: Space> {
    space: S,
    budget: &'a Budget<'a>,
    states: Vec<S::State>,
    /// Each node beside its hash, so that growing the table reads no state.
    index: HashTable<(Node, u32)>,
    hasher: DefaultHashBuilder,
    found: Vec<(S::State, Cost)>,
    unadmitted_bytes: usize,
}

/// Fills both ends of a word, since the table reads the top bits as well as the bottom ones.
pub(crate) fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

impl<'a, S: Space<State: Hash + Eq>> Hashed<'a, S> {
    const BYTES_BETWEEN_REQUESTS: usize = 1 << 20;

    pub fn new(space: S, budget: &'a Budget<'a>) -> Self {
        Self {
            space,
            budget,
            states: Vec::new(),
            index: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
            found: Vec::new(),
            unadmitted_bytes: 0,
        }
    }

    pub fn state(&self, node: Node) -> &S::State {
        &self.states[node as usize]
    }

    #[inline]
    fn number(&mut self, state: S::State) -> Result<Node, Limit> {
        let hash = self.hasher.hash_one(&state) as u32;
        let same = |&(node, other): &(Node, u32)| other == hash && *self.state(node) == state;
        if let Some(&(node, _)) = self.index.find(spread(hash), same) {
            return Ok(node);
        }
        let node = self.states.len() as Node;
        if node == Node::MAX - 1 {
            return Err(Limit::Memory);
        }
        self.budget.admit_entry(&self.index)?;
        self.unadmitted_bytes += self.space.heap_bytes(&state);
        if self.unadmitted_bytes >= Self::BYTES_BETWEEN_REQUESTS {
            self.budget.admit::<u8>(std::mem::take(&mut self.unadmitted_bytes))?;
        }
        self.budget.push(&mut self.states, state)?;
        self.index.insert_unique(spread(hash), (node, hash), |&(_, hash)| spread(hash));
        Ok(node)
    }
}

impl<S: Space<State: Hash + Eq>> StateGraph for Hashed<'_, S> {
    type Error = S::Error;

    fn node_bound(&self) -> usize {
        self.states.len()
    }

    fn starts(&mut self) -> Result<Vec<Node>, S::Error> {
        let starts = self.space.starts()?.into_iter().map(|state| self.number(state));
        let mut nodes = starts.collect::<Result<Vec<_>, _>>()?;
        nodes.sort_unstable();
        nodes.dedup();
        Ok(nodes)
    }

    fn expand(&mut self, node: Node, steps: &mut Vec<Step>) -> Result<(), S::Error> {
        let mut found = std::mem::take(&mut self.found);
        self.space.successors(&self.states[node as usize], &mut found)?;
        for (state, cost) in found.drain(..) {
            steps.push(Step { to: self.number(state)?, cost });
        }
        self.found = found;
        Ok(())
    }

    fn is_goal(&mut self, node: Node) -> Result<bool, S::Error> {
        self.space.is_goal(&self.states[node as usize])
    }

    fn estimate(&mut self, node: Node) -> Result<Option<Cost>, S::Error> {
        self.space.estimate(&self.states[node as usize])
    }

    fn forget_from(&mut self, bound: usize) {
        for (node, state) in (bound as Node..).zip(self.states.drain(bound..)) {
            let hash = spread(self.hasher.hash_one(&state) as u32);
            if let Ok(entry) = self.index.find_entry(hash, |&(other, _)| other == node) {
                entry.remove();
            }
        }
    }
}
