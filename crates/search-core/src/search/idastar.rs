//! Iterative deepening A*, with a memory of costs.
//!
//! It starts as in a textbook, raising the threshold to the least value that passed it. That takes
//! a round for every value, which is too many in a big maze. So once the search has proved hard,
//! the threshold rises in strides that aim to double the work, and branch and bound in the last
//! round keeps the path shortest.

use super::{Merger, Table, Until};
use crate::space::{Node, Path, StateGraph, Step, add_costs};
use crate::{Budget, Cost};

// Unit tests use tiny values, so that small graphs get past both.
/// How many expansions go by the textbook.
const TEXTBOOK_WORK: u64 = if cfg!(test) { 4 } else { 1 << 18 };
/// Past this many states, a store is asked to keep only those beside the current path.
const MOST_REMEMBERED: usize = if cfg!(test) { 3 } else { 1 << 23 };

pub(super) fn idastar<G: StateGraph + ?Sized>(
    graph: &mut G,
    until: Until,
    budget: &Budget,
) -> Result<Option<Path>, G::Error> {
    let starts = graph.starts()?;
    let mut search = Deepener {
        remembered: graph.node_bound().max(MOST_REMEMBERED),
        graph,
        budget,
        starts,
        merger: Merger::default(),
        costs: Table::default(),
        rounds: Table::default(),
        round: 0,
        best: None,
    };
    // No path lies below the floor.
    let (mut floor, mut stride): (Cost, Cost) = (0, 0);
    let (mut total_work, mut last_work) = (0, 0);
    loop {
        let textbook = total_work < TEXTBOOK_WORK;
        let stop_at = if until == Until::FirstGoal && textbook { Cost::MAX } else { floor };
        let most_repeats = if stride == 0 { u64::MAX } else { 2 * last_work + 1024 };
        let round = search.round(floor.saturating_add(stride), stop_at, textbook, most_repeats)?;
        total_work += round.work;
        if round.repeats > most_repeats {
            stride /= 4;
            continue;
        }
        let best_cost = search.best.as_ref().map(|path| path.cost);
        let Some(next) = round.least_cut_off.filter(|&next| best_cost.is_none_or(|c| next < c))
        else {
            return Ok(search.best);
        };
        let work = round.work - round.repeats;
        if !textbook && work < 2 * last_work && round.repeats < work {
            stride = stride.saturating_mul(2).max(next - floor);
        }
        (floor, last_work) = (next, work);
        if until == Until::BestGoal {
            budget.raise_bound(floor);
        }
    }
}

struct Deepener<'a, G: ?Sized> {
    graph: &'a mut G,
    budget: &'a Budget<'a>,
    starts: Vec<Node>,
    merger: Merger,
    /// The least cost at which each node was entered, inverted so that zero means never.
    costs: Table<Cost>,
    /// The last round in which each node was entered.
    rounds: Table<u32>,
    round: u32,
    /// The nodes below this keep their numbers.
    remembered: usize,
    best: Option<Path>,
}

#[derive(Default)]
struct Round {
    work: u64,
    /// Expansions of nodes that this round had expanded before, at a higher cost.
    repeats: u64,
    /// `None` if nothing is left to search.
    least_cut_off: Option<Cost>,
}

/// A node on the current path.
struct Frame {
    cost: Cost,
    /// The sizes of the stack of moves, and of the store, when the node was entered.
    untried: usize,
    node_bound: usize,
}

impl<G: StateGraph + ?Sized> Deepener<'_, G> {
    /// Searches within `threshold`, until a path costs `stop_at` or less.
    ///
    /// A `textbook` round ignores what earlier rounds learnt, since that changes which path a
    /// misleading estimate finds first.
    fn round(
        &mut self,
        threshold: Cost,
        stop_at: Cost,
        textbook: bool,
        most_repeats: u64,
    ) -> Result<Round, G::Error> {
        self.round += 1;
        let mut round = Round::default();
        let mut meter = self.budget.meter();
        let mut untried: Vec<_> =
            self.starts.iter().rev().map(|&to| Step { to, cost: 0 }).collect();
        let (mut path, mut frames) = (Vec::new(), Vec::<Frame>::new());
        while round.repeats <= most_repeats {
            while let Some(done) = frames.pop_if(|frame| frame.untried == untried.len()) {
                path.pop();
                self.forget_from(done.node_bound);
            }
            let Some(Step { to: node, cost }) = untried.pop() else { break };
            let cost = add_costs(frames.last().map_or(0, |frame| frame.cost), cost)?;
            let node_bound = self.graph.node_bound();
            self.costs.fit(node_bound, self.budget)?;
            self.rounds.fit(node_bound, self.budget)?;
            let (known, repeat) = (!self.costs[node], self.rounds[node] == self.round);
            if if repeat { cost >= known } else { cost > known && !textbook } {
                continue;
            }
            let Some(rest) = self.graph.estimate(node)? else { continue };
            let value = cost.saturating_add(rest);
            if self.best.as_ref().is_some_and(|best| value >= best.cost) {
                continue;
            }
            if value > threshold {
                round.least_cut_off = Some(round.least_cut_off.unwrap_or(value).min(value));
                continue;
            }
            (self.costs[node], self.rounds[node]) = (!cost, self.round);
            if self.graph.is_goal(node)? {
                meter.work(path.len() as u64)?;
                self.best = Some(Path { nodes: [&path[..], &[node]].concat(), cost });
                self.remembered = self.remembered.max(node_bound);
                if cost <= stop_at {
                    return Ok(Round { least_cut_off: None, ..round });
                }
                continue;
            }
            meter.tick()?;
            round.work += 1;
            round.repeats += u64::from(repeat);
            let first = untried.len();
            self.budget.push(&mut path, node)?;
            self.budget.push(&mut frames, Frame { cost, untried: first, node_bound })?;
            self.merger.expand(self.graph, node, &mut untried, self.budget)?;
            untried[first..].reverse();
        }
        Ok(round)
    }

    fn forget_from(&mut self, bound: usize) {
        let (bound, before) = (bound.max(self.remembered), self.graph.node_bound());
        if bound < before {
            self.graph.forget_from(bound);
            for node in self.graph.node_bound()..before.min(self.costs.len()) {
                (self.costs[node as Node], self.rounds[node as Node]) = (0, 0);
            }
        }
    }
}
