//! The shortest tour, by branch and bound on the Held-Karp bound.

mod ascent;
mod local_search;
mod one_tree;
mod spanning;
mod subproblem;

use num_integer::gcd;

use self::ascent::{Ascent, Bound};
use self::local_search::LocalSearch;
use self::subproblem::{Edge, Road, Subproblem};
use super::network::{Network, SINK, SOURCE};
use crate::space::{Halt, Node, Path};
use crate::{Budget, Cost, Limit};

/// The cost between each two cities. City 0 is both the source and the sink.
struct Distances {
    size: usize,
    costs: Vec<Option<Cost>>,
    greatest: Cost,
}

fn city(node: Node) -> usize {
    node.saturating_sub(1) as usize
}

impl Distances {
    fn new(network: &Network, budget: &Budget) -> Result<Self, Limit> {
        let size = network.len() - 1;
        let mut costs = budget.filled(None, size * size)?;
        network
            .arcs()
            .for_each(|(from, step)| costs[city(from) * size + city(step.to)] = Some(step.cost));
        let greatest = costs.iter().flatten().copied().max().unwrap_or(0);
        Ok(Self { size, costs, greatest })
    }

    fn get(&self, from: usize, to: usize) -> Option<Cost> {
        self.costs[from * self.size + to]
    }

    fn of_tour(&self, cities: &[usize]) -> Option<Cost> {
        let nexts = cities.iter().cycle().skip(1);
        cities.iter().zip(nexts).map(|(&from, &to)| self.get(from, to)).sum()
    }

    /// How many of the first cities must be split in two, one to arrive at and one to leave from,
    /// to make the costs the same both ways.
    fn cities_to_split(&self) -> usize {
        let alike = |from| (from..self.size).all(|to| self.get(from, to) == self.get(to, from));
        if (1..self.size).all(alike) { usize::from(!alike(0)) } else { self.size }
    }
}

/// The same problem with costs that are alike both ways, as whole multiples of `unit / scale`.
struct Symmetric {
    unit: Cost,
    scale: i64,
}

impl Symmetric {
    /// Weights are scaled up to this, so that whole penalties are fine enough.
    const GREATEST_WEIGHT: i64 = 1 << 44;

    /// A split city is left from its twin, which is `distances.size` further on.
    fn new(distances: &Distances, budget: &Budget) -> Result<(Self, Subproblem), Limit> {
        let (cities, split) = (distances.size, distances.cities_to_split());
        let unit = distances.costs.iter().flatten().fold(0, |unit, &cost| gcd(unit, cost)).max(1);
        let scale = (Self::GREATEST_WEIGHT / (distances.greatest / unit).max(1) as i64).max(1);
        let road = |first: usize, second: usize, weight, state| Road {
            ends: [first.min(second) as u32, first.max(second) as u32],
            weight,
            state,
        };
        let mut roads: Vec<_> =
            (0..split).map(|it| road(it, it + cities, 0, Edge::Required)).collect();
        for (from, to) in (0..cities).flat_map(|from| (0..cities).map(move |to| (from, to))) {
            let is_new = if from.min(to) < split { from != to } else { from < to };
            if let Some(cost) = distances.get(from, to).filter(|_| is_new) {
                let from = if from < split { from + cities } else { from };
                budget
                    .push(&mut roads, road(from, to, (cost / unit) as i64 * scale, Edge::Free))?;
            }
        }
        Ok((Self { unit, scale }, Subproblem { roads, penalties: vec![0; cities + split] }))
    }

    /// The greatest weight of a tour that costs less than `cost`.
    fn ceiling(&self, cost: Cost) -> i128 {
        (i128::from(cost.div_ceil(self.unit)) - 1) * i128::from(self.scale)
    }

    fn least_cost(&self, weight: i128) -> Cost {
        (weight.max(0) as u128).div_ceil(self.scale as u128) as Cost * self.unit
    }
}

/// The shortest tour, given one to beat; or `None` if the network doesn't suit or `allowance` runs
/// out.
pub(super) fn shortest_tour(
    network: &Network,
    known: &Path,
    allowance: u64,
    budget: &Budget,
) -> Result<Option<Path>, Halt> {
    const ROADS_A_STEP: u64 = 256;
    /// The first ascents have far to go, and drop most roads. Each leads on to the next.
    const ASCENTS_BEFORE_BRANCHING: u32 = 3;
    let most_work = allowance.saturating_mul(ROADS_A_STEP);
    if network.len() < 5 || most_work / 50 < (network.len() as u64).pow(2) {
        return Ok(None);
    }
    let distances = Distances::new(network, budget)?;
    if distances.greatest >= 1 << 56
        || distances.greatest.checked_mul(network.len() as u64).is_none()
    {
        return Ok(None);
    }
    let (problem, whole) = Symmetric::new(&distances, budget)?;
    let cities = known.nodes[..distances.size].iter().map(|&node| city(node)).collect();
    let mut best = Best { distances: &distances, cost: known.cost, cities };
    let mut local_search = LocalSearch::new(&distances, best.cities.clone(), budget)?;
    for _ in 0..distances.size.min(100) / 4 {
        local_search.kick(budget)?;
    }

    let mut ascent = Ascent { scale: problem.scale, work: 0 };
    let mut stack = vec![(whole, 1)];
    let mut next_kick = 0;
    while let Some((mut subproblem, ascents)) = stack.pop() {
        if ascent.work > most_work {
            return Ok(None);
        }
        // The harder the proof turns out, the more is spent on a good tour to bound it.
        while next_kick <= ascent.work {
            local_search.kick(budget)?;
            next_kick += 30 * distances.size.pow(2) as u64;
        }
        best.offer(local_search.tour());
        if !subproblem.tighten() {
            continue;
        }
        match ascent.run(&mut subproblem, problem.ceiling(best.cost), budget)? {
            Bound::Hopeless => {}
            Bound::Tour(mut cities) => {
                if cities[cities.len() - 1] == distances.size {
                    cities[1..].reverse();
                }
                cities.retain(|&city| city < distances.size);
                best.offer(&cities);
            }
            Bound::Open { weight, .. } if ascents < ASCENTS_BEFORE_BRANCHING => {
                budget.raise_bound(problem.least_cost(weight));
                stack.push((subproblem, ascents + 1));
            }
            Bound::Open { branch, .. } => {
                let mut without = subproblem.clone();
                without.roads[branch].state = Edge::Banned;
                subproblem.roads[branch].state = Edge::Required;
                stack.extend([(without, ascents), (subproblem, ascents)]);
            }
        }
    }
    let inner = best.cities[1..].iter().map(|&city| city as Node + 1);
    let nodes = [SOURCE].into_iter().chain(inner).chain([SINK]).collect();
    Ok(Some(Path { nodes, cost: best.cost }))
}

struct Best<'a> {
    distances: &'a Distances,
    cost: Cost,
    cities: Vec<usize>,
}

impl Best<'_> {
    /// `cities` starts with city 0, and may take steps that don't exist.
    fn offer(&mut self, cities: &[usize]) {
        if let Some(cost) = self.distances.of_tour(cities).filter(|&cost| cost < self.cost) {
            (self.cost, self.cities) = (cost, cities.to_vec());
        }
    }
}
