//! Counts routes, or finds the best, by sweeping a frontier across the network.
//!
//! The links are decided one by one. Two sets of choices that look alike from the frontier have the
//! same future, so they are merged. The work grows with the width of the network, and only
//! linearly with its length.

mod group;
mod order;
mod state;
mod tally;

use num_bigint::BigUint;
use rayon::prelude::*;

use self::group::{Group, Worker};
use self::state::{Classes, Decision, Transition};
use self::tally::{Batch, Tallies};
use super::Objective;
use super::links::{self, Links};
use super::network::Network;
use crate::search::priced;
use crate::space::{Halt, Path};
use crate::{Budget, Limit};

pub(super) struct Frontier<'a> {
    network: &'a Network,
    objective: Objective,
    decisions: Vec<Decision>,
    directed: bool,
    visit_all: bool,
    /// How many states a group should hold, to stay in the cache.
    pub(super) group_size: usize,
    /// A guess at how many states will be made in all.
    pub(super) work: f64,
}

impl<'a> Frontier<'a> {
    /// `None` if the network is too wide.
    pub(super) fn plan(
        network: &'a Network,
        objective: Objective,
        visit_all: bool,
        budget: &Budget,
    ) -> Result<Option<Self>, Limit> {
        if network.steps.items().len() > state::SLOTS * network.len() {
            return Ok(None);
        }
        let Some(links) = Links::new(network, objective, visit_all, budget)? else {
            return Ok(None);
        };
        let Some(order) = order::narrowest(&links, &network.places, budget)? else {
            return Ok(None);
        };
        budget.admit::<Decision>(links.all.len())?;
        // A best way carries a bit for each link.
        let burden =
            if objective == Objective::Count { 0.0 } else { links.all.len() as f64 / 2048.0 };
        Ok(Some(Self {
            decisions: Decision::in_order(&links, &order.nodes),
            directed: links.directed,
            visit_all,
            network,
            objective,
            group_size: 1024,
            work: order.work * (1.0 + burden),
        }))
    }

    pub(super) fn count(&self, budget: &Budget) -> Result<BigUint, Limit> {
        let total = self.sweep(budget)?;
        let bytes: Vec<_> = total.of(0).iter().flat_map(|word| word.to_le_bytes()).collect();
        Ok(BigUint::from_bytes_le(&bytes))
    }

    pub(super) fn best(&self, budget: &Budget) -> Result<Option<Path>, Halt> {
        let total = self.sweep(budget)?;
        let &[1..=u64::MAX, ref bits @ ..] = total.of(0) else { return Ok(None) };
        let took =
            |link: usize| bits.get(link / 64).is_some_and(|word| word >> (link % 64) & 1 != 0);
        let taken = (0..self.decisions.len()).filter(|&link| took(link));
        let nodes =
            links::route_along(taken.map(|link| &self.decisions[link].link), self.network.len());
        priced(&mut &*self.network, nodes, budget).map(Some)
    }

    /// The tally of all complete routes.
    fn sweep(&self, budget: &Budget) -> Result<Tallies, Limit> {
        let objective = self.objective;
        let states = vec![state::initial(self.directed)];
        let mut groups = vec![Group { states, tallies: Tallies::empty_way(objective) }];
        let mut total = Tallies::nothing();
        let mut worker = Worker::default();
        let mut first = 0;
        while first < self.decisions.len() {
            let states: usize = groups.iter().map(|group| group.states.len()).sum();
            let bits = (states / self.group_size).checked_ilog2().unwrap_or(0).min(11);
            let (stretch, untouched) = self.stretch(first, bits);
            first += stretch.decisions.len();
            let transition = |decision| Transition::new(decision, self.directed, self.visit_all);
            let transitions: Vec<_> = stretch.decisions.iter().map(transition).collect();
            let links = (stretch, &transitions[..]);
            if let ([group], 0) = (&mut groups[..], bits) {
                worker.advance(group, links, objective, &mut total, budget)?;
                continue;
            }

            let classes = Classes::by_slots(untouched);
            let deals = map_all(groups, budget, |_, group| group.deal(&classes, bits, budget))?;
            let advanced = map_all((0..1 << bits).collect(), budget, |worker, hand| {
                let (mut group, mut found) =
                    (Group::gather(&deals, hand, budget)?, Tallies::nothing());
                worker.advance(&mut group, links, objective, &mut found, budget)?;
                Ok((group, found))
            })?;
            groups = Vec::new();
            for (group, mut found) in advanced {
                groups.push(group);
                if found.of(0).iter().any(|&word| word != 0) {
                    let whole = (&[Default::default()][..], &[0][..]);
                    total.absorb(&mut found, whole, Batch::default(), objective, budget)?;
                }
            }
        }
        Ok(total)
    }

    /// The links from `first` on that leave enough slots untouched to tell `1 << bits` groups apart,
    /// and those slots. It has one node's links at least.
    fn stretch(&self, first: usize, bits: u32) -> (Batch<'_>, u32) {
        let most_nodes = if bits == 0 { 1 } else { 12 };
        let (mut end, mut untouched) = (first, self.decisions[first].live);
        let nodes = self.decisions[first..].split_inclusive(|decision| decision.ends_node);
        for node in nodes.take(most_nodes) {
            let left = node.iter().fold(untouched, |left, decision| left & !decision.touched());
            if end > first && left.count_ones() < bits + 2 {
                break;
            }
            (end, untouched) = (end + node.len(), left);
        }
        (Batch { first, decisions: &self.decisions[first..end] }, untouched)
    }
}

/// Maps the jobs in order, on as many threads as the budget allows.
fn map_all<T: Send, U: Send>(
    jobs: Vec<T>,
    budget: &Budget,
    run: impl Fn(&mut Worker, T) -> Result<U, Limit> + Sync + Send,
) -> Result<Vec<U>, Limit> {
    if budget.threads() > 1 && jobs.len() > 4 {
        return jobs.into_par_iter().map_init(Worker::default, run).collect();
    }
    let mut worker = Worker::default();
    jobs.into_iter().map(|job| run(&mut worker, job)).collect()
}
