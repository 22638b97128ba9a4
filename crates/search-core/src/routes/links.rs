//! A network as a list of links, each of which a route takes or not.

use super::Objective;
use super::network::{Network, SINK, SOURCE};
use crate::lists::Lists;
use crate::space::Node;
use crate::{Budget, Cost, Limit};

#[derive(Clone, Copy)]
pub(super) struct Link {
    /// From and to, unless the links go both ways.
    pub(super) ends: [Node; 2],
    /// The ends in the network, before any was merged into the source or the sink.
    pub(super) real_ends: [Node; 2],
    /// Ranks whole routes as their costs do.
    pub(super) weight: Cost,
}

impl Link {
    /// Whether it touches neither the source nor the sink.
    pub(super) fn is_inner(&self) -> bool {
        self.ends.iter().all(|&end| end > SINK)
    }

    pub(super) fn reversed(&self) -> Self {
        let swapped = |[first, second]: [Node; 2]| [second, first];
        Self { ends: swapped(self.ends), real_ends: swapped(self.real_ends), ..*self }
    }
}

pub(super) struct Links {
    pub(super) all: Vec<Link>,
    /// Without directions to keep apart, there are far fewer states.
    pub(super) directed: bool,
    /// For each node, the other end and the index of each of its links.
    pub(super) at: Lists<(Node, u32)>,
}

impl Links {
    /// `None` if the weights together overflow.
    pub(super) fn new(
        network: &Network,
        objective: Objective,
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

        let mut all = Vec::new();
        for (from, step) in network.arcs() {
            let ((tail, before), (head, after)) = (merged[from as usize], merged[step.to as usize]);
            let cost = step.cost.saturating_add(before).saturating_add(after);
            let weight = if objective == Objective::Count { 0 } else { cost };
            if tail != head {
                budget.push(
                    &mut all,
                    Link { ends: [tail, head], real_ends: [from, step.to], weight },
                )?;
            }
        }
        let two_way = without_directions(&all, network.len(), budget)?;
        let (directed, all) = (two_way.is_none(), two_way.unwrap_or(all));
        if all.iter().fold(0, |total: Cost, link| total.saturating_add(link.weight)) == Cost::MAX {
            return Ok(None);
        }

        let ends = all.iter().zip(0..).flat_map(|(&Link { ends: [from, to], .. }, index)| {
            [(from, (to, index)), (to, (from, index))]
        });
        let at = Lists::try_grouped(network.len(), ends, budget)?;
        Ok(Some(Self { all, directed, at }))
    }
}

/// The same routes on links that go both ways, if every inner link has a reverse.
///
/// The two may differ in weight, as long as the differences are those of heights given to the nodes.
/// That is so when a move costs what the cell entered does, or its climb. Along a route such
/// differences add up to one between its ends, which the links at the source and the sink can carry.
fn without_directions(
    links: &[Link],
    node_count: usize,
    budget: &Budget,
) -> Result<Option<Vec<Link>>, Limit> {
    let mut meter = budget.meter();
    let by_lesser_end = links.iter().zip(0u32..).filter(|(link, _)| link.is_inner());
    let by_lesser_end = by_lesser_end.map(|(link, index)| (link.ends[0].min(link.ends[1]), index));
    let (mut pairs, mut own) = (Vec::new(), Vec::new());
    for indices in Lists::try_grouped(node_count, by_lesser_end, budget)?.iter() {
        meter.work(indices.len() as u64)?;
        own.extend(indices.iter().map(|&index| links[index as usize]));
        own.sort_unstable_by_key(|&Link { ends: [from, to], .. }| (from.max(to), from));
        let (both_ways, unpaired) = own.as_chunks::<2>();
        let opposite = |[there, back]: &[Link; 2]| there.ends == back.reversed().ends;
        if !unpaired.is_empty() || !both_ways.iter().all(opposite) {
            return Ok(None);
        }
        budget.reserve(&mut pairs, both_ways.len())?;
        pairs.extend_from_slice(both_ways);
        own.clear();
    }

    let rises = pairs.iter().flat_map(|[there, back]| {
        let rise = i128::from(there.weight) - i128::from(back.weight);
        [(there.ends[0], (there.ends[1], rise)), (back.ends[0], (back.ends[1], -rise))]
    });
    let rises = Lists::try_grouped(node_count, rises, budget)?;
    let mut heights = budget.filled(None, node_count)?;
    for root in 0..node_count {
        let mut stack = vec![(root as Node, heights[root].unwrap_or(0))];
        while let Some((node, height)) = stack.pop() {
            meter.work(1)?;
            match heights[node as usize].replace(height) {
                None => stack.extend(rises[node].iter().map(|&(next, rise)| (next, height + rise))),
                Some(known) if known != height => return Ok(None),
                Some(_) => {}
            }
        }
    }

    // Every weight is doubled, and each end of a route gains `lift`, so that none is negative.
    let lift = heights.iter().flatten().map(|height| height.abs()).max().unwrap_or(0);
    let height = |node: Node| heights[node as usize].unwrap_or(0);
    let outer = links.iter().filter(|link| !link.is_inner()).map(|&link| {
        let terminals = link.ends.iter().filter(|&&end| end <= SINK).count() as i128;
        let climb = height(link.ends[0]) - height(link.ends[1]);
        (link, 2 * i128::from(link.weight) + climb + terminals * lift)
    });
    let inner = pairs
        .iter()
        .map(|&[there, back]| (there, i128::from(there.weight) + i128::from(back.weight)));
    let weighed = |(link, weight): (Link, i128)| Link {
        weight: weight.try_into().unwrap_or(Cost::MAX),
        ..link
    };
    budget.admit::<Link>(links.len() - pairs.len())?;
    Ok(Some(outer.chain(inner).map(weighed).collect()))
}

/// The route that some links make up, in a network of `node_count` nodes.
pub(super) fn route_along<'a>(
    links: impl Iterator<Item = &'a Link>,
    node_count: usize,
) -> Vec<Node> {
    let pairs = links.flat_map(|link| {
        let detours = link.ends.into_iter().zip(link.real_ends).filter(|(end, real)| end != real);
        detours.map(<[Node; 2]>::from).chain([link.real_ends])
    });
    follow(pairs, node_count, 0, SOURCE).take_while(|&node| node != SINK).chain([SINK]).collect()
}

/// The nodes along a chain of pairs, from the `first` away from the one `behind` it. Each has two
/// neighbours at most, so one of them and their XOR give the other.
pub(super) fn follow(
    pairs: impl Iterator<Item = [Node; 2]>,
    node_count: usize,
    behind: Node,
    first: Node,
) -> impl Iterator<Item = Node> {
    let mut around = vec![0; node_count];
    for [one, other] in pairs {
        around[one as usize] ^= other;
        around[other as usize] ^= one;
    }
    let next =
        move |&(behind, node): &(Node, Node)| Some((node, around.get(node as usize)? ^ behind));
    std::iter::successors(Some((behind, first)), next).map(|(_, node)| node)
}
