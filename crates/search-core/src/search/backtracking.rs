//! Lists the paths that hold no state twice.

use std::ops::ControlFlow;

use super::{Merger, Table};
use crate::space::{Node, StateGraph, Step, add_costs};
use crate::{Budget, Cost};

/// Takes a path and its cost, and says whether to go on.
type Visit<'a, G> =
    dyn FnMut(&mut G, &[Node], Cost) -> Result<ControlFlow<()>, <G as StateGraph>::Error> + 'a;

/// A node on the current path.
struct Frame {
    cost: Cost,
    /// The heights of the stacks when the node was entered.
    untried: usize,
    dead_ends: usize,
    reached_goal: bool,
}

/// Visits every path, depth first, in the order of the moves.
///
/// A node from which no goal was found stays blocked until the path that hemmed it in gives way.
/// So the time from one path to the next is polynomial, and a maze with no way out takes one pass.
pub fn each_path<G: StateGraph + ?Sized>(
    graph: &mut G,
    budget: &Budget,
    visit: &mut Visit<G>,
) -> Result<(), G::Error> {
    let mut meter = budget.meter();
    let mut merger = Merger::default();
    let mut untried: Vec<_> =
        graph.starts()?.iter().rev().map(|&to| Step { to, cost: 0 }).collect();
    let mut blocked = Table::<bool>::default();
    let (mut path, mut dead_ends) = (Vec::new(), Vec::new());
    let mut frames = Vec::new();
    let mut top = Frame { cost: 0, untried: 0, dead_ends: 0, reached_goal: false };
    loop {
        if untried.len() == top.untried {
            let (Some(node), Some(below)) = (path.pop(), frames.pop()) else { return Ok(()) };
            let done = std::mem::replace(&mut top, below);
            budget.push(&mut dead_ends, node)?;
            if done.reached_goal {
                top.reached_goal = true;
                dead_ends.drain(done.dead_ends..).for_each(|node| blocked[node] = false);
            }
            continue;
        }
        let Some(step) = untried.pop() else { return Ok(()) };
        blocked.fit(graph.node_bound(), budget)?;
        if blocked[step.to] {
            continue;
        }
        let cost = add_costs(top.cost, step.cost)?;
        budget.push(&mut path, step.to)?;
        if graph.is_goal(step.to)? {
            meter.work(1)?;
            if visit(graph, &path, cost)?.is_break() {
                return Ok(());
            }
            top.reached_goal = true;
            path.pop();
            continue;
        }
        meter.tick()?;
        blocked[step.to] = true;
        let entered =
            Frame { cost, untried: untried.len(), dead_ends: dead_ends.len(), reached_goal: false };
        budget.push(&mut frames, std::mem::replace(&mut top, entered))?;
        merger.expand(graph, step.to, &mut untried, budget)?;
        untried[top.untried..].reverse();
    }
}
