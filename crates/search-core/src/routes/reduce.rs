//! Shrinks a network without changing its paths.

use super::network::{Network, SINK, SOURCE};
use crate::lists::Lists;
use crate::space::{Halt, Node, Step, add_costs};
use crate::{Budget, Cost, Limit};

/// Which nodes a route could pass: those that reach the sink, and are in no side branch that has
/// to be left by the way in.
pub(super) fn useful_nodes(network: &Network, budget: &Budget) -> Result<Vec<bool>, Limit> {
    let to_sink = network.predecessors(budget)?.distances([SINK], budget)?;
    let neighbours = network.neighbours(budget)?;
    let mut meter = budget.meter();

    // A depth-first tree that hangs from the source by an imagined link to the sink.
    let mut rank = budget.filled(0, network.len())?;
    (rank[SOURCE as usize], rank[SINK as usize]) = (1, 2);
    let mut highest_reach = rank.clone();
    let mut descents: Vec<(Node, Node)> = Vec::new();
    let mut stack = vec![(SINK, 0)];
    while let Some(&mut (node, ref mut tried)) = stack.last_mut() {
        meter.work(1)?;
        let Some(&next) = neighbours[node].get(*tried) else {
            stack.pop();
            if let Some(&(parent, _)) = stack.last() {
                let reach = highest_reach[node as usize].min(highest_reach[parent as usize]);
                highest_reach[parent as usize] = reach;
            }
            continue;
        };
        *tried += 1;
        if rank[next as usize] != 0 {
            highest_reach[node as usize] = highest_reach[node as usize].min(rank[next as usize]);
        } else if to_sink[next as usize] != u32::MAX {
            budget.push(&mut descents, (node, next))?;
            budget.push(&mut stack, (next, 0))?;
            rank[next as usize] = descents.len() as u32 + 2;
            highest_reach[next as usize] = rank[next as usize];
        }
    }

    let mut useful = vec![false; network.len()];
    (useful[SOURCE as usize], useful[SINK as usize]) = (true, true);
    for (parent, child) in descents {
        let bypasses_parent = highest_reach[child as usize] < rank[parent as usize];
        useful[child as usize] = useful[parent as usize] && bypasses_parent;
    }
    Ok(useful)
}

/// A network without its useless nodes, and with each corridor shortened to one node. That node
/// stays so that two corridors between the same junctions are still two ways.
pub(super) struct Reduced {
    /// Its origins are nodes of the full network.
    pub(super) network: Network,
    /// The useful neighbours of each node of the full network.
    neighbours: Lists<Node>,
}

impl Reduced {
    pub(super) fn new(full: &Network, budget: &Budget) -> Result<Self, Halt> {
        let useful = useful_nodes(full, budget)?;
        let mut neighbours = Lists::default();
        for list in full.neighbours(budget)?.iter() {
            neighbours.push(list.iter().copied().filter(|&node| useful[node as usize]), budget)?;
        }
        let mut reduced = Self { network: Network::default(), neighbours };

        let mut meter = budget.meter();
        let mut kept: Vec<_> =
            full.nodes().map(|node| useful[node as usize] && !reduced.in_corridor(node)).collect();
        let mut arcs = Vec::new();
        for (from, step) in full.arcs() {
            if !useful[from as usize] || !useful[step.to as usize] || reduced.in_corridor(from) {
                continue;
            }
            let way: Vec<_> = reduced.onward(from, step.to).collect();
            meter.work(way.len() as u64)?;
            let &[.., last_inside, end] = &way[..] else {
                budget.push(&mut arcs, (from, step))?;
                continue;
            };
            let costs = way.windows(2).map(|pair| full.cost(pair[0], pair[1]));
            let Some(costs) = costs.collect::<Option<Vec<_>>>() else { continue };
            // The same node stands for the corridor whichever way it is walked.
            let middle = step.to.min(last_inside);
            let (before, after) =
                costs.split_at(if middle == step.to { 0 } else { costs.len() - 1 });
            let sum = |first, costs: &[Cost]| costs.iter().copied().try_fold(first, add_costs);
            budget.push(&mut arcs, (from, Step { to: middle, cost: sum(step.cost, before)? }))?;
            budget.push(&mut arcs, (middle, Step { to: end, cost: sum(0, after)? }))?;
            kept[middle as usize] = true;
        }

        let mut numbers = budget.filled(0, full.len())?;
        let network = &mut reduced.network;
        for node in full.nodes().filter(|&node| kept[node as usize]) {
            numbers[node as usize] = network.len() as Node;
            network.origins.push(Some(node));
            network.places.extend(full.places.get(node as usize));
        }
        let renumbered = arcs.iter().map(|&(from, Step { to, cost })| {
            (numbers[from as usize], Step { to: numbers[to as usize], cost })
        });
        network.steps = Lists::grouped(network.len(), renumbered, budget)?;
        Ok(reduced)
    }

    /// The nodes of the full network along a route of the reduced one.
    pub(super) fn expand(&self, route: &[Node]) -> Vec<Node> {
        let mut nodes = Vec::new();
        for node in self.network.states(route) {
            if !self.in_corridor(node) {
                nodes.push(node);
                continue;
            }
            let half = |side: usize| self.onward(node, self.neighbours[node][side]).collect();
            let [mut behind, mut ahead]: [Vec<_>; 2] = [half(0), half(1)];
            if behind.last() != nodes.last() {
                std::mem::swap(&mut behind, &mut ahead);
            }
            nodes.extend(behind.iter().rev().skip(1));
            nodes.push(node);
            nodes.extend(&ahead[..ahead.len() - 1]);
        }
        nodes
    }

    fn in_corridor(&self, node: Node) -> bool {
        node > SINK && self.neighbours[node].len() == 2
    }

    /// The nodes from `first` up to the next junction, with `behind` at one's back.
    fn onward(&self, behind: Node, first: Node) -> impl Iterator<Item = Node> {
        let next = |&(behind, node): &(Node, Node)| {
            let around = &self.neighbours[node];
            self.in_corridor(node).then(|| (node, around[usize::from(around[0] == behind)]))
        };
        std::iter::successors(Some((behind, first)), next).map(|(_, node)| node)
    }
}
