//! The longest route of a wide network, by branch and bound.
//!
//! The bound is what the nodes that can still be passed could add. Open boards have a route that
//! meets it or nearly, so the first round wants no less, and each later round settles for less.

mod prices;

use std::cmp::Reverse;

use self::prices::Prices;
use super::network::{Network, SINK, SOURCE};
use super::passable::Passable;
use crate::space::{Halt, Node, Path, Step, add_costs};
use crate::{Budget, Cost, Limit};

struct Search<'a> {
    network: &'a Network,
    budget: &'a Budget<'a>,
    passable: Passable,
    prices: Prices,
    colours: Option<Colours>,
    on_route: Vec<bool>,
    /// How many more nodes may be looked at.
    allowance: u64,
    best: Option<Path>,
}

/// Two colours that alternate along every route.
struct Colours {
    of: Vec<bool>,
    /// The colour of every node with a step to the sink, if they are alike.
    last: Option<bool>,
}

/// The longest route, or `None` if that takes more than `allowance` steps.
pub(super) fn longest_route(
    network: &Network,
    allowance: u64,
    budget: &Budget,
) -> Result<Option<Option<Path>>, Halt> {
    let (prices, colours) = match Prices::by_assignment(network, budget)? {
        Some(prices) => (prices, None),
        None => (Prices::by_entry(network, budget)?, Colours::new(network, budget)?),
    };
    let mut search = Search {
        network,
        budget,
        passable: Passable::new(network, budget)?,
        prices,
        colours,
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
            let Some(step) = untried.pop() else { return Ok(Some(best_cut_off)) };
            let (before, mut bound, _) = frames.last().copied().unwrap_or((0, Cost::MAX, 0));
            let (node, cost) = (step.to, add_costs(before, step.cost)?);
            let best = self.best.as_ref().map(|route| route.cost);
            if node == SINK && Some(cost) > best {
                self.best = Some(Path { nodes: [&route[..], &[SINK]].concat(), cost });
            }
            // A bound that allowed for colours may have left this step's prices out already.
            if let Some(&from) =
                route.last().filter(|_| self.colours.is_none() && bound < Cost::MAX)
            {
                bound = bound.saturating_sub(self.prices.shortfall(from as usize, step));
            }
            if node == SINK || Some(bound) <= best {
                continue;
            }
            if bound < wanted {
                best_cut_off = best_cut_off.max(Some(bound));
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
                (
                    Reverse(self.prices.shortfall(node as usize, *step)),
                    Reverse(open),
                    self.passable.to_sink[step.to as usize],
                )
            });
        }
    }

    /// No way from `head` to the sink adds more. `None` if there is no way.
    fn most_to_come(&mut self, head: Node) -> Result<Option<Cost>, Limit> {
        let Some(nodes) = self.passable.between(head, &self.on_route, self.budget)? else {
            return Ok(None);
        };
        self.allowance = self.allowance.saturating_sub(nodes.len() as u64);
        let Prices { leaving, entering } = &self.prices;
        let price = |left: Node, entered: Node| {
            u128::from(leaving[left as usize]) + u128::from(entering[entered as usize])
        };
        let prices = nodes.iter().map(|&node| price(node, node));
        let skipped = self.colours.as_ref().map_or(0, |colours| colours.must_skip(head, nodes));
        let lost = prices.clone().min().unwrap_or(0) * skipped.min(nodes.len()) as u128;
        let all = prices.sum::<u128>() + price(head, SINK);
        Ok(Some((all - lost).try_into().unwrap_or(Cost::MAX)))
    }
}

impl Colours {
    fn new(network: &Network, budget: &Budget) -> Result<Option<Self>, Limit> {
        let shape = super::tours::shape::Shape::new(network, budget)?;
        Ok(shape.colours(budget)?.map(|of| {
            let exits = network.arcs().filter(|&(from, step)| from != SOURCE && step.to == SINK);
            let mut lasts = exits.map(|(from, _)| of[from as usize]);
            let last = lasts.next().filter(|&first| lasts.all(|other| other == first));
            Self { of, last }
        }))
    }

    /// How many of `nodes` a route on from `head` has to leave out.
    fn must_skip(&self, head: Node, nodes: &[Node]) -> usize {
        let own = self.of[head as usize];
        let same = nodes.iter().filter(|&&node| self.of[node as usize] == own).count();
        // A route that ends on the other colour has one more of those.
        let skipped =
            |ends_on_other: bool| (nodes.len() - same).abs_diff(same + usize::from(ends_on_other));
        self.last.map_or(skipped(false).min(skipped(true)), |last| skipped(last != own))
    }
}
