//! Notes which states a search visits, for drawings.

use hashbrown::HashSet;

use super::{Node, StateGraph, Step};
use crate::Cost;

/// A graph that remembers the nodes that were expanded, in the order of their first expansion.
pub struct Recorded<'a, G: ?Sized> {
    graph: &'a mut G,
    seen: HashSet<Node>,
    visited: Vec<Node>,
    most: usize,
}

impl<'a, G: StateGraph + ?Sized> Recorded<'a, G> {
    /// Records the first `most` nodes.
    pub fn new(graph: &'a mut G, most: usize) -> Self {
        Self { graph, seen: HashSet::new(), visited: Vec::new(), most }
    }

    pub fn into_visited(self) -> Vec<Node> {
        self.visited
    }
}

// `forget_from` is not passed on, so that the recorded numbers keep their meaning.
impl<G: StateGraph + ?Sized> StateGraph for Recorded<'_, G> {
    type Error = G::Error;

    fn node_bound(&self) -> usize {
        self.graph.node_bound()
    }

    fn starts(&mut self) -> Result<Vec<Node>, G::Error> {
        self.graph.starts()
    }

    fn expand(&mut self, node: Node, steps: &mut Vec<Step>) -> Result<(), G::Error> {
        if self.visited.len() < self.most && self.seen.insert(node) {
            self.visited.push(node);
        }
        self.graph.expand(node, steps)
    }

    fn is_goal(&mut self, node: Node) -> Result<bool, G::Error> {
        self.graph.is_goal(node)
    }

    fn estimate(&mut self, node: Node) -> Result<Option<Cost>, G::Error> {
        self.graph.estimate(node)
    }
}
