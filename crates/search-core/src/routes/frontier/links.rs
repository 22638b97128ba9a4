//! A network as the list of links on which the frontier decides, one by one.

use crate::lists::Lists;
use crate::routes::network::{Network, SINK, SOURCE};
use crate::space::Node;
use crate::{Budget, Cost, Limit};

#[derive(Clone, Copy)]
pub(super) struct Link {
    /// From and to, unless the links go both ways.
    pub(super) ends: [Node; 2],
    /// The ends in the network, before any was merged into the source or the sink.
    pub(super) real_ends: [Node; 2],
    pub(super) cost: Cost,
}

pub(super) struct Links {
    pub(super) all: Vec<Link>,
    /// Without directions to keep apart, there are far fewer states.
    pub(super) directed: bool,
    /// For each node, the other end and the index of each of its links.
    pub(super) at: Lists<(Node, u32)>,
}

impl Links {
    /// `None` if the costs together overflow.
    pub(super) fn new(
        network: &Network,
        visit_all: bool,
        budget: &Budget,
    ) -> Result<Option<Self>, Limit> {
        // A goal can only be entered, which would make all links one-way. So a node that leads only
        // to the sink is merged into it, and likewise at the source.
        let predecessors = network.predecessors(budget)?;
        let mut merged: Vec<(Node, Cost)> = network.nodes().map(|node| (node, 0)).collect();
        for (from, step) in network.arcs().filter(|_| !visit_all) {
            if from == SOURCE && step.to != SINK && predecessors[step.to].len() == 1 {
                merged[step.to as usize] = (SOURCE, step.cost);
            } else if from != SOURCE && step.to == SINK && network.steps[from].len() == 1 {
                merged[from as usize] = (SINK, step.cost);
            }
        }

        let (mut all, mut total) = (Vec::new(), 0 as Cost);
        for (from, step) in network.arcs() {
            let ((tail, before), (head, after)) = (merged[from as usize], merged[step.to as usize]);
            if tail != head {
                let cost = step.cost.saturating_add(before).saturating_add(after);
                total = total.saturating_add(cost);
                budget.push(
                    &mut all,
                    Link { ends: [tail, head], real_ends: [from, step.to], cost },
                )?;
            }
        }
        if total == Cost::MAX {
            return Ok(None);
        }

        let inner = |link: &Link| link.ends.iter().all(|&end| end > SINK);
        let sorted = |flip: usize| {
            let key = |link: &Link| (link.ends[flip], link.ends[1 - flip], link.cost);
            let mut keys: Vec<_> = all.iter().filter(|link| inner(link)).map(key).collect();
            keys.sort_unstable();
            keys
        };
        let directed = sorted(0) != sorted(1);
        all.retain(|link| directed || !inner(link) || link.ends[0] < link.ends[1]);

        let ends = all.iter().zip(0..).flat_map(|(&Link { ends: [from, to], .. }, index)| {
            [(from, (to, index)), (to, (from, index))]
        });
        let at = Lists::grouped(network.len(), ends, budget)?;
        Ok(Some(Self { all, directed, at }))
    }
}

/// The route that some links make up, in a network of `node_count` nodes.
pub(super) fn route_along<'a>(
    links: impl Iterator<Item = &'a Link>,
    node_count: usize,
) -> Vec<Node> {
    // Each node has two neighbours at most, so knowing one of them and their XOR gives the other.
    let mut around = vec![0; node_count];
    let mut join = |first: Node, second: Node| {
        around[first as usize] ^= second;
        around[second as usize] ^= first;
    };
    for link in links {
        join(link.real_ends[0], link.real_ends[1]);
        for (&end, &real) in link.ends.iter().zip(&link.real_ends).filter(|(end, real)| end != real)
        {
            join(end, real);
        }
    }
    let next = |&(behind, node): &(Node, Node)| {
        (node != SINK).then(|| (node, around[node as usize] ^ behind))
    };
    std::iter::successors(Some((0, SOURCE)), next).map(|(_, node)| node).collect()
}
