//! Shortest paths in a graph that is given as plain arrays.

mod both_ends;

pub use both_ends::BothEnds;

use crate::space::Node;
use crate::{Budget, Cost, Limit, Zeroed};

/// The edges that leave each node.
#[derive(Clone, Copy)]
pub struct Edges<'a> {
    /// A node's edges are `starts[node]..starts[node + 1]`.
    pub starts: &'a [u32],
    pub targets: &'a [Node],
    /// `None` if all weigh 1.
    pub weights: Option<&'a [Cost]>,
}

impl Edges<'_> {
    fn node_count(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    fn leaving(&self, node: Node) -> impl Iterator<Item = (Node, Cost)> {
        let edges = self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize;
        edges.map(|edge| (self.targets[edge], self.weights.map_or(1, |weights| weights[edge])))
    }
}

/// A graph with every edge turned round.
pub struct Reversed {
    starts: Zeroed<u32>,
    targets: Zeroed<Node>,
    weights: Option<Zeroed<Cost>>,
}

impl Reversed {
    pub fn new(edges: Edges, budget: &Budget) -> Result<Self, Limit> {
        let mut meter = budget.meter();
        let mut starts = Zeroed::<u32>::new(edges.starts.len(), budget)?;
        let mut targets = Zeroed::new(edges.targets.len(), budget)?;
        let mut weights = edges.weights.map(|it| Zeroed::new(it.len(), budget)).transpose()?;
        let (ends, sources, mut costs) =
            (&mut starts[..], &mut targets[..], weights.as_deref_mut());
        for &to in edges.targets {
            meter.work(1)?;
            ends[to as usize] += 1;
        }
        (1..ends.len()).for_each(|node| ends[node] += ends[node - 1]);
        for from in 0..edges.node_count() as Node {
            meter.work(1)?;
            for (to, weight) in edges.leaving(from) {
                ends[to as usize] -= 1;
                let place = ends[to as usize] as usize;
                sources[place] = from;
                costs.iter_mut().for_each(|costs| costs[place] = weight);
            }
        }
        Ok(Self { starts, targets, weights })
    }

    pub fn edges(&self) -> Edges<'_> {
        Edges { starts: &self.starts, targets: &self.targets, weights: self.weights.as_deref() }
    }
}
