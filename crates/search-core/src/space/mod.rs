//! What the algorithms ask of a problem.
//!
//! Every algorithm runs on a [`StateGraph`]: a state space joined with its store of seen states,
//! which gives each state a number. A space whose states are array indices already implements it
//! directly and stores nothing. Any other implements [`Space`], and [`Hashed`] numbers its states.

mod hashed;
mod recorded;
#[cfg(test)]
pub(crate) mod sample;

pub use hashed::Hashed;
pub(crate) use hashed::spread;
pub use recorded::Recorded;

use crate::{Cost, Limit};

/// The number of a state.
pub type Node = u32;

/// One move out of a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub to: Node,
    pub cost: Cost,
}

/// A sequence of states, and the sum of the cheapest moves between them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path {
    pub nodes: Vec<Node>,
    pub cost: Cost,
}

/// A sum of costs outgrew [`Cost`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overflow;

/// Adds costs. The greatest value is kept free, to stand for "unreached".
#[inline]
pub fn add_costs(first: Cost, second: Cost) -> Result<Cost, Overflow> {
    Some(first.saturating_add(second)).filter(|&sum| sum < Cost::MAX).ok_or(Overflow)
}

/// Why a search whose rules cannot fail gave no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Limit(Limit),
    Overflow,
}

impl From<Limit> for Halt {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl From<Overflow> for Halt {
    fn from(_: Overflow) -> Self {
        Self::Overflow
    }
}

/// States as values, and the moves between them.
pub trait Space {
    type State;
    type Error: From<Limit> + From<Overflow>;

    fn starts(&mut self) -> Result<Vec<Self::State>, Self::Error>;

    /// Appends each move's result and cost. A state may repeat, or be `state` itself.
    fn successors(
        &mut self,
        state: &Self::State,
        found: &mut Vec<(Self::State, Cost)>,
    ) -> Result<(), Self::Error>;

    fn is_goal(&mut self, state: &Self::State) -> Result<bool, Self::Error>;

    /// See [`StateGraph::estimate`].
    fn estimate(&mut self, _state: &Self::State) -> Result<Option<Cost>, Self::Error> {
        Ok(Some(0))
    }

    /// The bytes that a state owns beyond its own size, so that the store can ask for room.
    fn heap_bytes(&self, _state: &Self::State) -> usize {
        0
    }
}

/// Numbered states, and the moves between them. It can be a trait object, so that many spaces
/// share one compiled copy of each algorithm for the price of a call for each expansion.
pub trait StateGraph {
    type Error: From<Limit> + From<Overflow>;

    /// Every node handed out so far is less than this.
    fn node_bound(&self) -> usize;

    /// The start states, each once.
    fn starts(&mut self) -> Result<Vec<Node>, Self::Error>;

    /// Appends the moves out of `node`. A target may repeat, or be `node` itself.
    fn expand(&mut self, node: Node, steps: &mut Vec<Step>) -> Result<(), Self::Error>;

    fn is_goal(&mut self, node: Node) -> Result<bool, Self::Error>;

    /// The cost that remains, or `None` if no goal can be reached. Searches for a least cost need
    /// it never to be too high.
    fn estimate(&mut self, _node: Node) -> Result<Option<Cost>, Self::Error> {
        Ok(Some(0))
    }

    /// Lets the store drop the nodes from `bound` up, and hand out their numbers again.
    fn forget_from(&mut self, _bound: usize) {}
}
