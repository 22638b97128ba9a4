//! The shortest tour, by branch and bound on the Held-Karp bound.

mod local_search;
mod one_tree;
mod subproblem;

use self::local_search::LocalSearch;
use self::one_tree::{Ascent, Bound};
use self::subproblem::{Edge, Subproblem};
use super::network::{Network, SINK, SOURCE};
use crate::space::{Halt, Node, Path};
use crate::{Budget, Cost, Limit};

/// The cost between each two cities. City 0 is both the source and the sink.
struct Distances {
    size: usize,
    costs: Vec<Option<Cost>>,
    greatest: Cost,
}

impl Distances {
    fn new(network: &Network, budget: &Budget) -> Result<Self, Limit> {
        let size = network.len() - 1;
        let mut costs = budget.filled(None, size * size)?;
        let city = |node: Node| node.saturating_sub(1) as usize;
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
    size: usize,
    weights: Vec<i64>,
    unit: Cost,
    scale: i64,
}

impl Symmetric {
    /// Weights are scaled up to this, so that whole penalties are fine enough.
    const GREATEST_WEIGHT: i64 = 1 << 44;

    /// A split city is left from its twin, which is `distances.size` further on.
    fn new(distances: &Distances, budget: &Budget) -> Result<(Self, Subproblem), Limit> {
        let (cities, split) = (distances.size, distances.cities_to_split());
        let size = cities + split;
        let unit = distances.costs.iter().flatten().fold(0, |unit, &cost| gcd(unit, cost)).max(1);
        let scale = (Self::GREATEST_WEIGHT / (distances.greatest / unit).max(1) as i64).max(1);
        let mut weights = budget.filled(0, size * size)?;
        let mut whole = Subproblem::all_banned(size);
        for (from, to) in (0..cities).flat_map(|from| (0..cities).map(move |to| (from, to))) {
            if let Some(cost) = distances.get(from, to).filter(|_| from != to) {
                let from = if from < split { from + cities } else { from };
                let weight = (cost / unit) as i64 * scale;
                (weights[from * size + to], weights[to * size + from]) = (weight, weight);
                whole.set(from, to, Edge::Free);
            }
        }
        (0..split).for_each(|city| whole.set(city, city + cities, Edge::Required));
        Ok((Self { size, weights, unit, scale }, whole))
    }

    /// The greatest weight of a tour that costs less than `cost`.
    fn ceiling(&self, cost: Cost) -> i128 {
        (i128::from(cost.div_ceil(self.unit)) - 1) * i128::from(self.scale)
    }

    fn least_cost(&self, weight: i128) -> Cost {
        (weight.max(0) as u128).div_ceil(self.scale as u128) as Cost * self.unit
    }
}

fn gcd(first: Cost, second: Cost) -> Cost {
    if second == 0 { first } else { gcd(second, first % second) }
}

/// The shortest tour, or `None` if the network doesn't suit or `allowance` runs out. A step of the
/// allowance pays for a thousand looks at an edge.
pub(super) fn shortest_tour(
    network: &Network,
    allowance: u64,
    budget: &Budget,
) -> Result<Option<Option<Path>>, Halt> {
    let most_trees = allowance.saturating_mul(1000) / network.len().pow(2) as u64;
    if network.len() < 5 || most_trees < 50 {
        return Ok(None);
    }
    let distances = Distances::new(network, budget)?;
    // Dearer than any tour.
    let beyond = distances.greatest.saturating_mul(distances.size as u64).saturating_add(1);
    if distances.greatest >= 1 << 56 || beyond == Cost::MAX {
        return Ok(None);
    }
    let (problem, whole) = Symmetric::new(&distances, budget)?;
    let mut best = Best { distances: &distances, cost: beyond, cities: None };
    let mut local_search = LocalSearch::new(&distances, budget)?;
    for _ in 0..distances.size.min(100) / 4 {
        local_search.kick(budget)?;
    }

    let mut ascent = Ascent::new(&problem, budget)?;
    let mut stack = vec![whole];
    let mut is_root = true;
    while let Some(mut subproblem) = stack.pop() {
        if ascent.trees > most_trees {
            return Ok(None);
        }
        // The harder the proof turns out, the more is spent on a good tour to bound it.
        local_search.kick(budget)?;
        best.offer(local_search.tour());
        let was_root = std::mem::take(&mut is_root);
        if !subproblem.tighten() {
            continue;
        }
        match ascent.run(&mut subproblem, problem.ceiling(best.cost), was_root, budget)? {
            Bound::Hopeless => {}
            Bound::Tour(mut cities) => {
                if cities[cities.len() - 1] == distances.size {
                    cities[1..].reverse();
                }
                cities.retain(|&city| city < distances.size);
                best.offer(&cities);
            }
            Bound::Open { weight, branch: (from, to) } => {
                if was_root {
                    budget.raise_bound(problem.least_cost(weight));
                }
                budget.admit::<Edge>(problem.size.pow(2))?;
                let mut without = subproblem.clone();
                without.set(from, to, Edge::Banned);
                subproblem.set(from, to, Edge::Required);
                stack.extend([without, subproblem]);
            }
        }
    }
    Ok(Some(best.cities.map(|cities| {
        let inner = cities[1..].iter().map(|&city| city as Node + 1);
        Path { nodes: [SOURCE].into_iter().chain(inner).chain([SINK]).collect(), cost: best.cost }
    })))
}

struct Best<'a> {
    distances: &'a Distances,
    cost: Cost,
    cities: Option<Vec<usize>>,
}

impl Best<'_> {
    /// `cities` starts with city 0, and may take steps that don't exist.
    fn offer(&mut self, cities: &[usize]) {
        if let Some(cost) = self.distances.of_tour(cities).filter(|&cost| cost < self.cost) {
            (self.cost, self.cities) = (cost, Some(cities.to_vec()));
        }
    }
}
