//! The Held-Karp table for a small network: an entry for each set of nodes and each last node.

use num_bigint::BigUint;

use super::Objective;
use super::network::{Network, SINK, SOURCE};
use crate::space::{Node, Path};
use crate::{Budget, Cost, Limit, ones};

/// Up to here an entry, which counts at most the orders of all nodes but one, fits a word.
const MOST_NODES: usize = 21;

/// The nodes between source and sink are numbered from 0 here.
pub(super) struct Subsets {
    size: usize,
    objective: Objective,
    visit_all: bool,
    /// For each node and then the sink, the set of nodes with a step to it.
    predecessors: Vec<u32>,
    /// `costs[to][from]`. The last place stands for the sink as `to`, and the source as `from`.
    costs: Vec<Vec<Cost>>,
    /// How long the table takes, in the time that the frontier takes for a state.
    pub(super) work: f64,
}

impl Subsets {
    /// `None` if there are too many nodes, or costs that could overflow.
    pub(super) fn plan(network: &Network, objective: Objective, visit_all: bool) -> Option<Self> {
        let size = Some(network.len() - 2).filter(|&size| size <= MOST_NODES)?;
        let mut predecessors = vec![0; size + 1];
        let mut costs = vec![vec![0; size + 1]; size + 1];
        let place = |node: Node| if node > SINK { node as usize - 2 } else { size };
        for (from, step) in network.arcs() {
            predecessors[place(step.to)] |= 1 << place(from);
            costs[place(step.to)][place(from)] =
                Some(step.cost).filter(|&it| it < Cost::MAX / 32)?;
        }
        let work = (network.steps.items().len() << size) as f64 / 32.0;
        Some(Self { size, objective, visit_all, predecessors, costs, work })
    }

    pub(super) fn count(&self, budget: &Budget) -> Result<BigUint, Limit> {
        let table = self.fill(1, |sum, ways, _| sum + ways, budget)?;
        let ways =
            self.last_steps().map(|(set, last)| u128::from(self.entry(&table, 1, set, last)));
        Ok(ways.sum::<u128>().into())
    }

    /// Entries are scores: higher is better, and zero is no way.
    pub(super) fn best(&self, budget: &Budget) -> Result<Option<Path>, Limit> {
        let shortest = self.objective == Objective::Shortest;
        let empty = if shortest { Cost::MAX } else { 1 };
        let extend = |score: u64, cost: Cost| match score {
            0 => 0,
            _ => score.wrapping_add(if shortest { cost.wrapping_neg() } else { cost }),
        };
        let table = self.fill(empty, |best, score, cost| best.max(extend(score, cost)), budget)?;
        let score_by = |to: usize, (set, last): (u32, usize)| {
            extend(self.entry(&table, empty, set, last), self.costs[to][last])
        };

        let Some(mut way) = self.last_steps().max_by_key(|&way| score_by(self.size, way)) else {
            return Ok(None);
        };
        let score = score_by(self.size, way);
        let mut nodes = vec![SINK];
        while score != 0 && way.0 != 0 {
            let (set, last) = way;
            nodes.push(last as Node + 2);
            let before = self.steps_into(last, set ^ 1 << last);
            way = before.max_by_key(|&way| score_by(last, way)).unwrap_or_default();
        }
        nodes.push(SOURCE);
        nodes.reverse();
        Ok((score != 0).then(|| Path { nodes, cost: score.abs_diff(empty) }))
    }

    /// The ways that cover `set` and have a step to `to`, as the set and its last node.
    fn steps_into(&self, to: usize, set: u32) -> impl Iterator<Item = (u32, usize)> {
        let lasts = if set == 0 { 1 << self.size } else { set };
        ones((lasts & self.predecessors[to]).into()).map(move |last| (set, last))
    }

    fn last_steps(&self) -> impl Iterator<Item = (u32, usize)> {
        let all = (1 << self.size) - 1;
        (if self.visit_all { all } else { 0 }..=all).flat_map(|set| self.steps_into(self.size, set))
    }

    fn entry(&self, table: &[u64], empty: u64, set: u32, last: usize) -> u64 {
        if set == 0 { empty } else { table[set as usize * self.size + last] }
    }

    /// `add` takes an entry so far, an entry one step before it, and that step's cost.
    fn fill(
        &self,
        empty: u64,
        add: impl Fn(u64, u64, Cost) -> u64,
        budget: &Budget,
    ) -> Result<Vec<u64>, Limit> {
        let mut meter = budget.meter();
        let mut table = budget.filled(0, self.size << self.size)?;
        for set in 1..1u32 << self.size {
            meter.expand(set.count_ones().into())?;
            for to in ones(set.into()) {
                let costs = &self.costs[to];
                let entry = self.steps_into(to, set ^ 1 << to).fold(0, |entry, (before, last)| {
                    add(entry, self.entry(&table, empty, before, last), costs[last])
                });
                table[set as usize * self.size + to] = entry;
            }
        }
        Ok(table)
    }
}
