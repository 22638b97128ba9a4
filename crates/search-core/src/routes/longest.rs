//! The longest route of a wide network, by branch and bound.
//!
//! The bound is what the nodes that can still be passed could add, so it sees when a route has cut
//! off a part. The first round wants no less than that, and each later round settles for less.

use std::cmp::Reverse;

use super::network::{Network, SINK, SOURCE};
use super::passable::Passable;
use crate::space::{Halt, Node, Path, Step, add_costs};
use crate::{Budget, Cost, Limit};

struct Search<'a> {
    network: &'a Network,
    budget: &'a Budget<'a>,
    passable: Passable,
    dearest_entry: Vec<Cost>,
    on_route: Vec<bool>,
    /// How many more nodes may be looked at.
    allowance: u64,
    best: Option<Path>,
}

/// The longest route, or `None` if that takes more than `allowance` steps.
pub(super) fn longest_route(
    network: &Network,
    allowance: u64,
    budget: &Budget,
) -> Result<Option<Option<Path>>, Halt> {
    let mut dearest_entry = budget.filled(0, network.len())?;
    for (_, Step { to, cost }) in network.arcs() {
        dearest_entry[to as usize] = dearest_entry[to as usize].max(cost);
    }
    let mut search = Search {
        network,
        budget,
        passable: Passable::new(network, budget)?,
        dearest_entry,
        on_route: vec![false; network.len()],
        allowance,
        best: None,
    };
    let least_step = network.arcs().map(|(_, step)| step.cost).filter(|&cost| cost > 0).min();
    let (mut wanted, mut concession) = (Cost::MAX, 0 as Cost);
    loop {
        let Some(best_cut_off) = search.round(wanted)? else { return Ok(None) };
        if best_cut_off <= search.best.as_ref().map(|route| route.cost) {
            return Ok(Some(search.best));
        }
        wanted = best_cut_off.unwrap_or(0).saturating_sub(concession);
        concession = concession.saturating_mul(2).saturating_add(least_step.unwrap_or(1));
    }
}

impl Search<'_> {
    /// Searches the routes that could cost `wanted` or more. Returns the highest bound of those that
    /// it left out, or `None` if the allowance ran out.
    fn round(&mut self, wanted: Cost) -> Result<Option<Option<Cost>>, Halt> {
        let mut meter = self.budget.meter();
        let mut best_cut_off = None;
        let mut route = Vec::new();
        // For each node of the route, its cost, its bound, and the height of `untried` beneath it.
        let mut frames: Vec<(Cost, Cost, usize)> = Vec::new();
        let mut untried = vec![Step { to: SOURCE, cost: 0 }];
        loop {
            while frames.pop_if(|&mut (.., beneath)| beneath == untried.len()).is_some() {
                route.pop().into_iter().for_each(|node: Node| self.on_route[node as usize] = false);
            }
            let Some(Step { to: node, cost }) = untried.pop() else {
                return Ok(Some(best_cut_off));
            };
            let (before, mut bound, _) = frames.last().copied().unwrap_or((0, Cost::MAX, 0));
            let (cost, best) = (add_costs(before, cost)?, self.best.as_ref().map(|it| it.cost));
            if node == SINK && Some(cost) > best {
                self.best = Some(Path { nodes: [&route[..], &[SINK]].concat(), cost });
            }
            if node == SINK || Some(bound) <= best {
                continue;
            }
            let Some(left) = self.allowance.checked_sub(1) else { return Ok(None) };
            self.allowance = left;
            meter.tick()?;

            let first = untried.len();
            let steps = self.network.steps[node].iter();
            untried.extend(steps.filter(|step| !self.on_route[step.to as usize]));
            if untried.len() > first + 1 && node != SOURCE {
                let rest = self.most_to_come(node)?;
                bound = bound.min(cost.saturating_add(rest.unwrap_or(0)));
                if rest.is_none() || Some(bound) <= best || bound < wanted {
                    best_cut_off = best_cut_off.max(rest.map(|_| bound));
                    untried.truncate(first);
                }
            }
            self.on_route[node as usize] = true;
            route.push(node);
            frames.push((cost, bound, first));
            untried[first..].sort_by_key(|step| {
                let around = self.passable.neighbours[step.to].iter();
                let open = around.filter(|&&other| !self.on_route[other as usize]).count();
                (step.cost, Reverse(open), self.passable.to_sink[step.to as usize])
            });
        }
    }

    /// No way from `head` to the sink adds more. `None` if there is no way.
    fn most_to_come(&mut self, head: Node) -> Result<Option<Cost>, Limit> {
        let Some(nodes) = self.passable.between(head, &self.on_route, self.budget)? else {
            return Ok(None);
        };
        self.allowance = self.allowance.saturating_sub(nodes.len() as u64);
        let entries = nodes.iter().chain(&[SINK]).map(|&node| self.dearest_entry[node as usize]);
        Ok(Some(entries.fold(0, Cost::saturating_add)))
    }
}
