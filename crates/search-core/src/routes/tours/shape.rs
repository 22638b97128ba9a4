//! What the searches for tours need to know of a network, and quick proofs that it has none.

use crate::lists::Lists;
use crate::routes::network::{Network, SINK, SOURCE};
use crate::routes::passable::Passable;
use crate::space::Node;
use crate::{Budget, Cost, Limit};

pub(in crate::routes) struct Shape<'a> {
    pub(super) network: &'a Network,
    /// The nodes a step away either way, without the sink, and with no list holding the source.
    pub(super) around: Lists<Node>,
    /// The cost of each node's step to the sink.
    pub(super) exits: Vec<Option<Cost>>,
    /// The fewest steps from the source, either way.
    pub(super) remoteness: Vec<u32>,
}

impl<'a> Shape<'a> {
    pub(in crate::routes) fn new(network: &'a Network, budget: &Budget) -> Result<Self, Limit> {
        let around = network.neighbours(budget)?.filtered(|node| node > SINK, budget)?;
        let exits = network.nodes().map(|node| network.cost(node, SINK)).collect();
        let remoteness = around.distances([SOURCE], budget)?;
        Ok(Self { network, around, exits, remoteness })
    }

    /// The nodes between the source and the sink.
    fn inner(&self) -> std::ops::Range<Node> {
        SINK + 1..self.network.len() as Node
    }

    /// False only if there is no tour.
    pub(in crate::routes) fn may_have_tour(&self, budget: &Budget) -> Result<bool, Limit> {
        let Some(first) = self.inner().next() else { return Ok(true) };
        let distances = self.around.distances([first], budget)?;
        let dead_ends = self.inner().filter(|&node| self.around[node].len() < 2);
        if self.inner().any(|node| distances[node as usize] == u32::MAX)
            || dead_ends.clone().count() > 2
            || dead_ends.filter(|node| !self.around[SOURCE].contains(node)).count() > 1
            || Passable::new(self.network, budget)?.on_any_route(budget)?.contains(&false)
        {
            return Ok(false);
        }

        // Where two colours alternate, their numbers fix the colours of a tour's ends.
        let colour =
            |node: Node| if distances[node as usize].is_multiple_of(2) { 1i64 } else { -1 };
        let clashes = |node: Node| self.around[node].iter().any(|&to| colour(to) == colour(node));
        if self.inner().any(clashes) {
            return Ok(true);
        }
        let surplus: i64 = self.inner().map(colour).sum();
        let exits = self.inner().filter(|&node| self.exits[node as usize].is_some());
        Ok([1, -1].into_iter().any(|first| {
            self.around[SOURCE].iter().any(|&node| colour(node) == first)
                && exits.clone().any(|last| first + colour(last) == 2 * surplus)
        }))
    }
}
