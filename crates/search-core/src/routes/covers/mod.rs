//! The best route, by way of the best cover: a route together with loops through other nodes.
//!
//! The best cover is a flow problem, and bounds the route. Most of its loops join up for nothing,
//! and branching gets rid of the others. The bound is tight where steps are few or costs are
//! unlike both ways. The search starts afresh now and then, at the places that gave most trouble.

mod cover;
mod flow;

use self::cover::{Branch, Cover, Role};
use super::Objective;
use super::links::{Link, Links, route_along};
use super::network::{Network, SINK, SOURCE};
use crate::search::priced;
use crate::space::{Halt, Node, Path};
use crate::{Budget, Cost, Limit};

pub(super) const BY_COVERS: &str = "cycle covers";

/// About how many looks at an arc a step of an allowance pays for.
const ARCS_A_STEP: u64 = 8;

/// A search that can be left and taken up again.
pub(super) struct Covers<'a> {
    network: &'a Network,
    budget: &'a Budget<'a>,
    /// Between them they hold every better route. Each has its own colours at the two ends.
    open: Vec<Cover>,
    best: Option<Vec<Node>>,
    /// No dearer cover is of use.
    ceiling: i64,
    /// The costs of two routes differ by a multiple of this.
    grain: i64,
    visit_all: bool,
    is_tight: bool,
    failures_before_restart: u64,
    random: fastrand::Rng,
}

impl<'a> Covers<'a> {
    /// With [`Objective::Count`] any route will do. `None` if the costs could overflow.
    pub(super) fn new(
        network: &'a Network,
        objective: Objective,
        visit_all: bool,
        budget: &'a Budget,
    ) -> Result<Option<Self>, Limit> {
        let links = Links::new(network, objective, visit_all, budget)?;
        let total = |links: &Links| links.all.iter().map(|link| link.weight).sum::<Cost>();
        let Some(links) = links.filter(|links| total(links) < 1 << 56) else { return Ok(None) };
        let sign = if objective == Objective::Longest { -1 } else { 1 };
        let cover = |links, roles: &[Role]| {
            Cover::new(links, roles, |link| sign * link.weight as i64, visit_all, budget)
        };
        budget.admit::<[Link; 2]>(links.all.len())?;
        let mut open = Vec::new();
        let mut grain = links.all.iter().fold(0, |all, link| num_integer::gcd(all, link.weight));
        let colours = two_colours(&links, budget)?;
        let is_tight = links.directed || colours.is_some();
        if let Some(mut roles) = colours {
            let both = [Role::Gives, Role::Takes];
            for ends in both.into_iter().flat_map(|first| both.map(|last| [first, last])) {
                roles[..=SINK as usize].copy_from_slice(&ends);
                let links = directed_by(&links.all, &roles);
                if [SOURCE, SINK].iter().all(|end| links.iter().any(|it| it.ends.contains(end))) {
                    open.extend(cover(links, &roles)?);
                }
            }
            // The colours of the ends fix whether the number of links is odd or even.
            if open.len() == 1 && links.all.iter().all(|link| link.weight == grain) {
                grain *= 2;
            }
        } else {
            let mut roles = budget.filled(Role::Passes, network.len())?;
            (roles[SOURCE as usize], roles[SINK as usize]) = (Role::Gives, Role::Takes);
            open.extend(cover(one_way(&links), &roles)?);
        }
        Ok(Some(Self {
            network,
            budget,
            open,
            best: None,
            ceiling: i64::MAX,
            grain: grain.max(1) as i64,
            visit_all,
            is_tight,
            failures_before_restart: 8,
            random: fastrand::Rng::with_seed(0),
        }))
    }

    /// False if a cover can go along any link and back at the same cost, which makes a weak bound.
    pub(super) fn is_tight(&self) -> bool {
        self.is_tight
    }

    /// The best route, or `None` if `allowance` more steps are not enough to be sure.
    pub(super) fn search(&mut self, allowance: u64) -> Result<Option<Option<Path>>, Halt> {
        let mut left = allowance.saturating_mul(ARCS_A_STEP);
        while let Some(mut cover) = self.open.pop() {
            cover.flow.work = 0;
            let finished = self.descend(&mut cover, left)?;
            left = left.saturating_sub(cover.flow.work);
            self.open.splice(..0, (!finished).then_some(cover));
            if left == 0 && !self.open.is_empty() {
                return Ok(None);
            }
        }
        Ok(Some(self.best_so_far()?))
    }

    pub(super) fn best_so_far(&self) -> Result<Option<Path>, Halt> {
        self.best.clone().map(|nodes| priced(&mut &*self.network, nodes, self.budget)).transpose()
    }

    /// Searches depth first until it is time to start afresh. True if nothing is left to search.
    fn descend(&mut self, cover: &mut Cover, most_work: u64) -> Result<bool, Limit> {
        let mut meter = self.budget.meter();
        let mut untried: Vec<(usize, u32, u8)> = Vec::new();
        let (mut failures, mut is_alive) = (0, true);
        loop {
            meter.tick()?;
            if let Some(branch) = if is_alive { self.examine(cover)? } else { None } {
                let mark = cover.flow.mark();
                let Branch { arc, first, second } = self.better_first(cover, branch)?;
                untried.extend(second.map(|amount| (mark, arc, amount)));
                is_alive = self.try_fixing(cover, arc, first)?;
            } else {
                let Some((mark, arc, amount)) = untried.pop() else { return Ok(true) };
                failures += 1;
                cover.flow.undo(mark);
                is_alive = self.try_fixing(cover, arc, amount)?;
            }
            // What was fixed before the first choice is proved, and stays.
            let is_stale = failures > self.failures_before_restart;
            if let Some(&(mark, ..)) =
                untried.first().filter(|_| is_stale || cover.flow.work > most_work)
            {
                cover.flow.undo(mark);
                self.failures_before_restart += if is_stale { failures / 8 } else { 0 };
                return Ok(false);
            }
        }
    }

    /// Takes note of the cover's route. Gives a choice to make, if a better one may be left.
    fn examine(&mut self, cover: &mut Cover) -> Result<Option<Branch>, Limit> {
        if cover.flow.cost > self.ceiling {
            return Ok(None);
        }
        cover.flow.work += self.network.len() as u64;
        if let Some(branch) = cover.loose_end(&mut self.random) {
            return Ok(Some(branch));
        }
        let pieces = cover.patch(self.budget)?;
        let branch = cover.against_a_loop(&pieces, &mut self.random);
        let cost: i64 = cover.route(&pieces).map(|(_, cost)| cost).sum();
        if (branch.is_none() || !self.visit_all) && cost <= self.ceiling {
            let links = cover.route(&pieces).map(|(link, _)| link);
            self.best = Some(route_along(links, self.network.len()));
            self.ceiling = cost - self.grain;
        }
        Ok(branch.filter(|_| cover.flow.cost <= self.ceiling))
    }

    /// Turns a branch round if its other side leaves a cheaper cover.
    fn better_first(&self, cover: &mut Cover, branch: Branch) -> Result<Branch, Limit> {
        let (mark, before) = (cover.flow.mark(), cover.flow.cost);
        let mut cost = |amount| {
            let fits = cover.flow.fix(branch.arc, amount, self.budget)?;
            let cost = if fits { cover.flow.cost } else { i64::MAX };
            cover.flow.undo(mark);
            Ok::<_, Limit>(cost)
        };
        let Some(second) = branch.second else { return Ok(branch) };
        let usual = cost(branch.first)?;
        let turn = usual > before && usual < i64::MAX && cost(second)? < usual;
        Ok(if turn {
            Branch { first: second, second: Some(branch.first), ..branch }
        } else {
            branch
        })
    }

    fn try_fixing(&self, cover: &mut Cover, arc: u32, amount: u8) -> Result<bool, Limit> {
        let is_alive = cover.flow.fix(arc, amount, self.budget)? && cover.flow.cost <= self.ceiling;
        if !is_alive {
            cover.blame(arc);
        }
        Ok(is_alive)
    }
}

/// Roles for the inner nodes that differ across every link between them, if links go both ways.
fn two_colours(links: &Links, budget: &Budget) -> Result<Option<Vec<Role>>, Limit> {
    if links.directed {
        return Ok(None);
    }
    let mut meter = budget.meter();
    let mut roles = budget.filled(Role::Passes, links.at.len())?;
    for root in SINK + 1..roles.len() as Node {
        let mut stack =
            Vec::from_iter((roles[root as usize] == Role::Passes).then_some((root, Role::Gives)));
        while let Some((node, role)) = stack.pop() {
            meter.work(1)?;
            let other = if role == Role::Gives { Role::Takes } else { Role::Gives };
            let inner = links.at[node].iter().filter(|&&(next, _)| next > SINK);
            match std::mem::replace(&mut roles[node as usize], role) {
                Role::Passes => stack.extend(inner.map(|&(next, _)| (next, other))),
                known if known != role => return Ok(None),
                _ => {}
            }
        }
    }
    Ok(Some(roles))
}

/// The links that join a node that gives to one that takes, turned that way.
fn directed_by(links: &[Link], roles: &[Role]) -> Vec<Link> {
    let directed = |link: &Link| match link.ends.map(|end| roles[end as usize]) {
        [Role::Gives, Role::Takes] => Some(*link),
        [Role::Takes, Role::Gives] => Some(link.reversed()),
        _ => None,
    };
    links.iter().filter_map(directed).collect()
}

/// A link for each way that each link can be taken.
fn one_way(links: &Links) -> Vec<Link> {
    let two_way = links.all.iter().filter(|link| !links.directed && link.is_inner());
    links.all.iter().copied().chain(two_way.map(Link::reversed)).collect()
}
