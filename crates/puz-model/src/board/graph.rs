//! Nodes and edges.

use std::sync::OnceLock;

use search_core::Zeroed;

use crate::{Cell, Cost, Domain, List, Value};

/// The nodes' names, in order.
#[derive(Debug)]
pub struct Nodes(Domain);

impl Nodes {
    /// A range of numbers takes no memory. No name may stand twice.
    pub fn new(names: List) -> Self {
        Self(Domain::new(names))
    }

    pub fn names(&self) -> &List {
        self.0.list()
    }

    pub fn count(&self) -> u32 {
        self.0.size() as u32
    }

    #[inline]
    pub fn name(&self, node: Cell) -> Value {
        self.0.value(node.into())
    }

    #[inline]
    pub fn cell(&self, name: &Value) -> Option<Cell> {
        self.0.position(name).map(|position| position as Cell)
    }
}

#[derive(Debug)]
pub struct Graph {
    pub nodes: Nodes,
    /// As they were written, repeats too. An edge that goes both ways stands twice.
    pub edges: Zeroed<[Cell; 2]>,
    /// One for each edge, in the model's unit; or `None` if all weigh 1.
    pub weights: Option<Vec<Cost>>,
    adjacency: OnceLock<Adjacency>,
}

impl Graph {
    pub fn new(nodes: Nodes, edges: Zeroed<[Cell; 2]>, weights: Option<Vec<Cost>>) -> Self {
        Self { nodes, edges, weights, adjacency: OnceLock::new() }
    }

    /// Built on first use.
    pub fn adjacency(&self) -> &Adjacency {
        self.adjacency.get_or_init(|| Adjacency::new(self))
    }
}

/// The edges that leave each node, in node order. Of repeated edges the lightest stands.
#[derive(Debug)]
pub struct Adjacency {
    /// A node's edges are `starts[node]..starts[node + 1]`.
    pub starts: Vec<u32>,
    pub targets: Vec<Cell>,
    pub weights: Option<Vec<Cost>>,
}

impl Adjacency {
    fn new(graph: &Graph) -> Self {
        let mut ends = vec![0u32; graph.nodes.count() as usize + 1];
        graph.edges.iter().for_each(|[from, _]| ends[*from as usize + 1] += 1);
        (1..ends.len()).for_each(|node| ends[node] += ends[node - 1]);
        let mut leaving = vec![(0, 0); graph.edges.len()];
        for (edge, &[from, to]) in graph.edges.iter().enumerate() {
            leaving[ends[from as usize] as usize] = (to, edge as u32);
            ends[from as usize] += 1;
        }
        ends.pop();

        let weight = |edge: u32| graph.weights.as_ref().map(|weights| weights[edge as usize]);
        let (mut starts, mut targets, mut weights) =
            (vec![0], Vec::with_capacity(leaving.len()), vec![]);
        let mut start = 0;
        for end in ends {
            let own = &mut leaving[start..end as usize];
            own.sort_unstable();
            for repeats in own.chunk_by(|a, b| a.0 == b.0) {
                targets.push(repeats[0].0);
                weights.extend(repeats.iter().filter_map(|&(_, edge)| weight(edge)).min());
            }
            starts.push(targets.len() as u32);
            start = end as usize;
        }
        Self { starts, targets, weights: graph.weights.is_some().then_some(weights) }
    }

    /// Each target, with the edge's weight if the graph has weights.
    #[inline]
    pub fn leaving(&self, node: Cell) -> impl Iterator<Item = (Cell, Option<Cost>)> {
        let edges = self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize;
        edges.map(|edge| (self.targets[edge], self.weights.as_ref().map(|weights| weights[edge])))
    }
}
