//! Nodes and edges.

use std::sync::{Mutex, OnceLock};

use search_core::{Budget, Limit, Zeroed};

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
    building: Mutex<()>,
}

impl Graph {
    pub fn new(nodes: Nodes, edges: Zeroed<[Cell; 2]>, weights: Option<Vec<Cost>>) -> Self {
        Self { nodes, edges, weights, adjacency: OnceLock::new(), building: Mutex::new(()) }
    }

    /// Built on first use, which for a graph that may be large should be [`Self::try_adjacency`].
    pub fn adjacency(&self) -> &Adjacency {
        let build = || self.try_adjacency(&Budget::unlimited(1)).expect("no limit");
        self.adjacency.get().unwrap_or_else(build)
    }

    pub fn try_adjacency(&self, budget: &Budget) -> Result<&Adjacency, Limit> {
        let _one_thread_builds = self.building.lock();
        if let Some(known) = self.adjacency.get() {
            return Ok(known);
        }
        let built = Adjacency::new(self, budget)?;
        Ok(self.adjacency.get_or_init(|| built))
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
    fn new(graph: &Graph, budget: &Budget) -> Result<Self, Limit> {
        let (mut starts, mut meter) =
            (budget.filled(0u32, graph.nodes.count() as usize + 1)?, budget.meter());
        for [from, _] in graph.edges.iter() {
            meter.work(1)?;
            starts[*from as usize] += 1;
        }
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        let count = graph.edges.len();
        budget.admit::<u8>(
            count * (size_of::<Cell>() + graph.weights.as_ref().map_or(0, |_| size_of::<Cost>())),
        )?;
        let (mut targets, mut weights) =
            (vec![0; count], graph.weights.as_ref().map(|_| vec![0; count]));
        for (edge, &[from, to]) in graph.edges.iter().enumerate().rev() {
            meter.work(1)?;
            starts[from as usize] -= 1;
            let place = starts[from as usize] as usize;
            targets[place] = to;
            if let (Some(sorted), Some(given)) = (&mut weights, &graph.weights) {
                sorted[place] = given[edge];
            }
        }

        // Each node's edges are sorted, and moved up over the repeats that were dropped.
        let (mut own, mut kept) = (vec![], 0);
        for node in 0..starts.len() - 1 {
            let places = starts[node] as usize..starts[node + 1] as usize;
            meter.work(1 + places.len() as u64)?;
            own.extend(
                places.map(|place| (targets[place], weights.as_ref().map_or(0, |it| it[place]))),
            );
            own.sort_unstable();
            own.dedup_by_key(|&mut (to, _)| to);
            starts[node] = kept as u32;
            for (to, weight) in own.drain(..) {
                targets[kept] = to;
                weights.iter_mut().for_each(|weights| weights[kept] = weight);
                kept += 1;
            }
        }
        starts[graph.nodes.count() as usize] = kept as u32;
        targets.truncate(kept);
        weights.iter_mut().for_each(|weights| weights.truncate(kept));
        Ok(Self { starts, targets, weights })
    }

    /// Each target, with the edge's weight if the graph has weights.
    #[inline]
    pub fn leaving(&self, node: Cell) -> impl Iterator<Item = (Cell, Option<Cost>)> {
        let edges = self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize;
        edges.map(|edge| (self.targets[edge], self.weights.as_ref().map(|weights| weights[edge])))
    }
}
