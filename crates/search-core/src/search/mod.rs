//! The textbook searches, each written once over a [`StateGraph`].
//!
//! A path runs from a start to the first goal that it meets, so no search expands a goal.

mod backtracking;
mod census;
mod frontier;
mod idastar;
mod merger;
mod radix_heap;
mod sweep;
mod table;
#[cfg(test)]
mod tests;

pub use backtracking::each_path;
pub use census::{Census, count_states};
pub(crate) use merger::Merger;
pub(crate) use radix_heap::RadixHeap;
pub(crate) use sweep::{Until, sweep};
pub(crate) use table::Table;

use std::ops::ControlFlow;

use crate::space::{Node, Path, StateGraph, add_costs};
use crate::{Budget, Cost};

/// The order in which a search takes up states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// Oldest first. Its costs are least only if all moves cost the same.
    Bfs,
    /// Newest first. For least costs: branch and bound, deepened from where it was cut off.
    Dfs,
    Dijkstra,
    Astar,
    Idastar,
    /// Lowest estimate first. Its costs are not least.
    Greedy,
}

/// A path of least cost. The graph's estimate must never be too high.
pub fn shortest_path<G: StateGraph + ?Sized>(
    graph: &mut G,
    strategy: Strategy,
    budget: &Budget,
) -> Result<Option<Path>, G::Error> {
    if strategy == Strategy::Idastar {
        return idastar::idastar(graph, Until::BestGoal, budget);
    }
    let tree = sweep(graph, strategy, Until::BestGoal, budget)?;
    Ok(tree.goal.map(|goal| tree.path_to(goal)))
}

/// The first path that the strategy comes upon. The graph's estimate may be any guess: the goal is
/// tested on leaving the queue, the oldest goes first on a tie, and A* reopens states.
pub fn any_path<G: StateGraph + ?Sized>(
    graph: &mut G,
    strategy: Strategy,
    budget: &Budget,
) -> Result<Option<Path>, G::Error> {
    let mut found = None;
    match strategy {
        Strategy::Idastar => found = idastar::idastar(graph, Until::FirstGoal, budget)?,
        Strategy::Dfs => each_path(graph, budget, &mut |_, nodes, cost| {
            found = Some(Path { nodes: nodes.to_vec(), cost });
            Ok(ControlFlow::Break(()))
        })?,
        _ => {
            let tree = sweep(graph, strategy, Until::FirstGoal, budget)?;
            if let Some(goal) = tree.goal {
                found = Some(priced(graph, tree.path_to(goal).nodes, budget)?);
            }
        }
    }
    Ok(found)
}

/// A shortest path to a state whose least cost is greatest. Goals play no part.
pub fn farthest_state<G: StateGraph + ?Sized>(
    graph: &mut G,
    strategy: Strategy,
    budget: &Budget,
) -> Result<Option<Path>, G::Error> {
    let tree = sweep(graph, strategy, Until::Exhausted, budget)?;
    let farthest = tree.reached().min_by_key(|&node| std::cmp::Reverse(tree.cost(node)));
    Ok(farthest.map(|node| tree.path_to(node)))
}

/// The path through `nodes` by the cheapest moves between them.
pub(crate) fn priced<G: StateGraph + ?Sized>(
    graph: &mut G,
    nodes: Vec<Node>,
    budget: &Budget,
) -> Result<Path, G::Error> {
    let mut meter = budget.meter();
    let mut steps = Vec::new();
    let mut cost = 0;
    for pair in nodes.windows(2) {
        meter.work(1)?;
        steps.clear();
        graph.expand(pair[0], &mut steps)?;
        let costs = steps.iter().filter(|step| step.to == pair[1]).map(|step| step.cost);
        cost = add_costs(cost, costs.min().unwrap_or(Cost::MAX))?;
    }
    Ok(Path { nodes, cost })
}
