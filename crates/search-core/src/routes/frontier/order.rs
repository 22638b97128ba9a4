//! Looks for an order of the nodes that keeps the frontier narrow.

use super::state::SLOTS;
use crate::routes::links::Links;
use crate::routes::network::{Place, SINK, SOURCE};
use crate::space::Node;
use crate::{Budget, Limit};

pub(super) struct Order {
    /// Every node that has a link, but for the source and the sink.
    pub(super) nodes: Vec<Node>,
    /// A guess at how many states will be made in all.
    pub(super) work: f64,
}

/// The best of the sweeps across the places and of some greedy orders, if any is narrow enough.
pub(super) fn narrowest(
    links: &Links,
    places: &[Place],
    budget: &Budget,
) -> Result<Option<Order>, Limit> {
    const MOST_GREEDY_TRIES: usize = 200;
    let inner = (SINK + 1..links.at.len() as Node).filter(|&node| !links.at[node].is_empty());
    let mut nodes: Vec<_> = inner.collect();
    let mut best: Option<Order> = None;
    let offer = |best: &mut Option<Order>, order: Option<Order>| {
        if order.as_ref().is_some_and(|new| best.as_ref().is_none_or(|old| new.work < old.work)) {
            *best = order;
        }
    };

    for (major, flips) in [0, 1].into_iter().flat_map(|major| (0..4).map(move |it| (major, it))) {
        if places.is_empty() {
            break;
        }
        budget.poll()?;
        let along = |place: u32, flipped: u8| if flipped != 0 { !place } else { place };
        nodes.sort_by_key(|&node| {
            let place = places[node as usize];
            (along(place[major], flips & 1), along(place[1 - major], flips & 2))
        });
        let mut front = Front::new(links);
        offer(&mut best, nodes.iter().all(|&node| front.add(node)).then_some(front.order));
    }

    // Looking for an order may take a small part of the time that the order will.
    nodes.sort_unstable();
    let work_of_a_try = 400.0 * links.all.len() as f64;
    for attempt in 0..MOST_GREEDY_TRIES.min(nodes.len().max(1)) {
        let affordable = best.as_ref().map_or(2e7, |best| best.work);
        if attempt > 1 && attempt as f64 * work_of_a_try > affordable {
            break;
        }
        // The nodes are numbered outwards from the source, so the first and last are outliers.
        let seed = match attempt {
            0 => 0,
            _ => nodes.len() - 1 - (attempt - 1) * 7919 % nodes.len(),
        };
        offer(&mut best, greedy(links, &nodes, seed, budget)?);
    }
    Ok(best)
}

/// Starts at `nodes[seed]`, and always adds the neighbour that leaves the lightest frontier.
fn greedy(
    links: &Links,
    nodes: &[Node],
    seed: usize,
    budget: &Budget,
) -> Result<Option<Order>, Limit> {
    let mut meter = budget.meter();
    let mut front = Front::new(links);
    let mut fresh_starts = nodes[seed..].iter().chain(nodes).copied();
    loop {
        let inner = front.live.iter().filter(|&&node| node > SINK);
        let beside = inner.flat_map(|&node| &links.at[node]).map(|&(other, _)| other);
        let waiting = |&node: &Node| !front.added[node as usize];
        let next = beside.filter(waiting).min_by_key(|&node| front.growth(node));
        let Some(next) = next.or_else(|| fresh_starts.find(waiting)) else {
            return Ok(Some(front.order));
        };
        meter.work(16)?;
        if !front.add(next) {
            return Ok(None);
        }
    }
}

/// The frontier, part of the way through an order.
struct Front<'a> {
    links: &'a Links,
    added: Vec<bool>,
    /// How many of each node's links are undecided.
    undecided: Vec<usize>,
    /// The added nodes that have undecided links, oldest first.
    live: Vec<Node>,
    order: Order,
}

/// By how much a node on the frontier multiplies the states, in tenths of a bit.
fn weight(undecided_links: usize) -> i32 {
    match undecided_links {
        0 => 0,
        1 => 14,
        _ => 18,
    }
}

impl<'a> Front<'a> {
    fn new(links: &'a Links) -> Self {
        let mut added = vec![false; links.at.len()];
        added[..=SINK as usize].fill(true);
        let undecided = links.at.iter().map(<[_]>::len).collect();
        let order = Order { nodes: Vec::new(), work: 0.0 };
        Self { links, added, undecided, live: vec![SOURCE, SINK], order }
    }

    /// About how much heavier `node` would make the frontier; then how many links it would leave.
    fn growth(&self, node: Node) -> (i32, usize) {
        let (mut growth, mut left) = (0, self.undecided[node as usize]);
        let both_ways = usize::from(self.links.directed);
        for &(other, _) in self.links.at[node].iter().filter(|it| self.added[it.0 as usize]) {
            let undecided = self.undecided[other as usize];
            growth +=
                weight((undecided - 1) >> both_ways) - weight(undecided.div_ceil(1 + both_ways));
            left -= 1;
        }
        (growth + weight(left), left)
    }

    /// False if the frontier has grown too wide.
    fn add(&mut self, node: Node) -> bool {
        if self.live.len() == SLOTS {
            return false;
        }
        for &(other, _) in self.links.at[node].iter().filter(|it| self.added[it.0 as usize]) {
            self.undecided[other as usize] -= 1;
            self.undecided[node as usize] -= 1;
        }
        self.added[node as usize] = true;
        self.order.nodes.push(node);
        self.live.push(node);
        self.live.retain(|&node| self.undecided[node as usize] > 0);

        let inner = self.live.iter().filter(|&&node| node > SINK);
        let touched = |&end: &Node| self.undecided[end as usize] < self.links.at[end].len();
        let bits = inner.map(|&node| weight(self.undecided[node as usize])).sum::<i32>()
            + 10 * [SOURCE, SINK].into_iter().filter(touched).count() as i32;
        self.order.work += (f64::from(bits) / 10.0 - 2.0).exp2().max(4.0);
        true
    }
}
