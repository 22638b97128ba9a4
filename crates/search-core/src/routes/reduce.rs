//! Shrinks a network without changing its paths.

use super::network::{Network, SINK};
use super::passable::Passable;
use crate::lists::Lists;
use crate::space::{Halt, Node, Step, add_costs};
use crate::{Budget, Cost};

/// A network without its useless nodes, and with each corridor shortened to one node. That node
/// stays so that two corridors between the same junctions are still two ways.
pub(super) struct Reduced {
    /// Its origins are nodes of the full network.
    pub(super) network: Network,
    /// The useful neighbours of each node of the full network.
    neighbours: Lists<Node>,
    shortens: bool,
}

impl Reduced {
    pub(super) fn new(full: &Network, budget: &Budget) -> Result<Self, Halt> {
        Self::build(full, true, budget)
    }

    /// With the corridors left as they are.
    pub(super) fn trimmed(full: &Network, budget: &Budget) -> Result<Self, Halt> {
        Self::build(full, false, budget)
    }

    fn build(full: &Network, shortens: bool, budget: &Budget) -> Result<Self, Halt> {
        let mut passable = Passable::new(full, budget)?;
        let useful = passable.on_any_route(budget)?;
        let neighbours = passable.neighbours.filtered(|node| useful[node as usize], budget)?;
        let mut reduced = Self { network: Network::default(), neighbours, shortens };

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
        network.steps = Lists::try_grouped(network.len(), renumbered, budget)?;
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
        self.shortens && node > SINK && self.neighbours[node].len() == 2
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
