//! Counts the states that the starts reach.

use super::{Strategy, Table, Until, sweep};
use crate::Budget;
use crate::space::{Node, StateGraph};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Census {
    pub states: u64,
    /// The same states by their fewest moves. Only breadth-first search knows these.
    pub depths: Vec<u64>,
}

/// Counts the reachable states that `counts` accepts. Goals play no part.
pub fn count_states<G: StateGraph + ?Sized>(
    graph: &mut G,
    strategy: Strategy,
    budget: &Budget,
    mut counts: impl FnMut(&mut G, Node) -> Result<bool, G::Error>,
) -> Result<Census, G::Error> {
    let mut census = Census::default();
    let mut meter = budget.meter();
    if strategy != Strategy::Bfs {
        for node in sweep(graph, strategy, Until::Exhausted, budget)?.reached() {
            meter.work(1)?;
            census.states += u64::from(counts(graph, node)?);
        }
        return Ok(census);
    }

    let mut layer = graph.starts()?;
    let mut seen = Bits::default();
    seen.0.fit(graph.node_bound().div_ceil(64), budget)?;
    layer.retain(|&start| seen.insert(start));
    let (mut next_layer, mut steps) = (Vec::new(), Vec::new());
    while !layer.is_empty() {
        let mut counted = 0;
        for node in layer.drain(..) {
            meter.tick()?;
            counted += u64::from(counts(graph, node)?);
            steps.clear();
            graph.expand(node, &mut steps)?;
            seen.0.fit(graph.node_bound().div_ceil(64), budget)?;
            budget.reserve(&mut next_layer, steps.len())?;
            next_layer.extend(steps.iter().map(|step| step.to).filter(|&to| seen.insert(to)));
        }
        census.states += counted;
        budget.push(&mut census.depths, counted)?;
        std::mem::swap(&mut layer, &mut next_layer);
    }
    Ok(census)
}

#[derive(Default)]
struct Bits(Table<u64>);

impl Bits {
    /// Whether the node is new.
    #[inline]
    fn insert(&mut self, node: Node) -> bool {
        let (word, bit) = (&mut self.0[node / 64], 1 << (node % 64));
        let new = *word & bit == 0;
        *word |= bit;
        new
    }
}
