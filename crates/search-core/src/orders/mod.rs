//! The topological orders of a graph: the first, all of them, how many, or the cycle that bars any.

mod count;
mod down_sets;
mod layers;
mod node_set;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

pub use count::count_orders;

use self::node_set::NodeSet;
use crate::space::Node;
use crate::{Budget, Limit, Zeroed, prefetch};

/// An order in the making.
pub struct Sorter<'a> {
    edges: &'a [[Node; 2]],
    /// For each node, where its targets start and how many edges into it wait to be passed. They
    /// share a cache line, since a node is often placed just after its last wait ends.
    nodes: Zeroed<[u32; 2]>,
    targets: Zeroed<Node>,
    ready: NodeSet,
    order: Vec<Node>,
}

const START: usize = 0;
const WAITS: usize = 1;

impl<'a> Sorter<'a> {
    /// Edges may repeat.
    pub fn new(node_count: usize, edges: &'a [[Node; 2]], budget: &Budget) -> Result<Self, Limit> {
        const EDGES_BETWEEN_POLLS: usize = 1 << 18;
        let mut nodes = Zeroed::<[u32; 2]>::new(node_count + 1, budget)?;
        let mut targets = Zeroed::new(edges.len(), budget)?;
        let (table, places) = (&mut nodes[..], &mut targets[..]);
        for edges in edges.chunks(EDGES_BETWEEN_POLLS) {
            budget.poll()?;
            for &[from, to] in edges {
                table[from as usize][START] += 1;
                table[to as usize][WAITS] += 1;
            }
        }
        let (mut ready, mut end) = (NodeSet::new(node_count), 0);
        for (node, entry) in table.iter_mut().enumerate() {
            end += entry[START];
            entry[START] = end;
            if entry[WAITS] == 0 && node < node_count {
                ready.insert(node as Node);
            }
        }
        for edges in edges.chunks(EDGES_BETWEEN_POLLS) {
            budget.poll()?;
            for (index, &[from, to]) in edges.iter().enumerate() {
                if let Some(&[near, _]) = edges.get(index + 16) {
                    prefetch(places, table[near as usize][START] as usize);
                }
                if let Some(&[far, _]) = edges.get(index + 32) {
                    prefetch(table, far as usize);
                }
                let start = &mut table[from as usize][START];
                *start -= 1;
                places[*start as usize] = to;
            }
        }
        let mut order = Vec::new();
        budget.reserve(&mut order, node_count)?;
        Ok(Self { edges, nodes, targets, ready, order })
    }

    /// The smallest order, or else the nodes of one cycle, from the least.
    pub fn first(mut self, budget: &Budget) -> Result<Result<Vec<Node>, Vec<Node>>, Limit> {
        Ok(if self.complete(budget)? { Ok(self.order) } else { Err(self.cycle(budget)?) })
    }

    /// Visits the orders from the smallest up.
    pub fn each(
        mut self,
        budget: &Budget,
        visit: &mut dyn FnMut(&[Node]) -> ControlFlow<()>,
    ) -> Result<(), Limit> {
        let mut meter = budget.meter();
        let mut more = self.complete(budget)?;
        while more && visit(&self.order).is_continue() {
            more = false;
            while let Some(last) = self.take_back() {
                meter.work(1)?;
                if let Some(next) = self.ready.after(last) {
                    self.place(next);
                    more = self.complete(budget)?;
                    break;
                }
            }
        }
        Ok(())
    }

    /// Places the least ready node while there is one. False if a cycle holds some back.
    fn complete(&mut self, budget: &Budget) -> Result<bool, Limit> {
        let mut meter = budget.meter();
        while let Some(node) = self.ready.first() {
            meter.tick()?;
            self.place(node);
        }
        Ok(self.order.len() + 1 == self.nodes.len())
    }

    #[inline]
    fn leaving(&self, node: Node) -> std::ops::Range<usize> {
        self.nodes[node as usize][START] as usize..self.nodes[node as usize + 1][START] as usize
    }

    #[inline]
    fn place(&mut self, node: Node) {
        self.ready.remove(node);
        self.order.push(node);
        let leaving = self.leaving(node);
        let nodes = &mut self.nodes[..];
        let targets = &self.targets[..];
        for &target in &targets[leaving] {
            prefetch(targets, nodes[target as usize][START] as usize);
            nodes[target as usize][WAITS] -= 1;
            if nodes[target as usize][WAITS] == 0 {
                self.ready.insert(target);
            }
        }
    }

    fn take_back(&mut self) -> Option<Node> {
        let node = self.order.pop()?;
        for &target in &self.targets[self.leaving(node)] {
            self.ready.remove(target);
            self.nodes[target as usize][WAITS] += 1;
        }
        self.ready.insert(node);
        Some(node)
    }

    /// Every node that is left waits for another that is left, so going back must come round.
    fn cycle(&self, budget: &Budget) -> Result<Vec<Node>, Limit> {
        let mut awaited = budget.filled(Node::MAX, self.nodes.len())?;
        let mut node = Node::MAX;
        for &[from, to] in self.edges.iter().filter(|edge| self.nodes[edge[0] as usize][WAITS] > 0)
        {
            awaited[to as usize] = awaited[to as usize].min(from);
            node = node.min(to);
        }
        let mut seen = budget.filled(false, self.nodes.len())?;
        while !std::mem::replace(&mut seen[node as usize], true) {
            node = awaited[node as usize];
        }
        let back = |&at: &Node| Some(awaited[at as usize]).filter(|&before| before != node);
        let mut cycle: Vec<_> = std::iter::successors(Some(node), back).collect();
        cycle.reverse();
        let least = (0..cycle.len()).min_by_key(|&place| cycle[place]).unwrap_or(0);
        cycle.rotate_left(least);
        Ok(cycle)
    }
}
