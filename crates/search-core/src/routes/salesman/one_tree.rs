//! The Held-Karp bound.
//!
//! A 1-tree is a spanning tree of all cities but the first, with two edges to the first. Every tour
//! is one, so the lightest is a bound. A penalty on a city's edges adds the same to every tour, but
//! steers the tree; subgradient ascent looks for the penalties that make the bound highest.

use super::Symmetric;
use super::subproblem::{Edge, Subproblem};
use crate::{Budget, Limit};

/// With these, every required edge sorts before the free ones and every banned edge after them.
const REQUIRED: i64 = -(1 << 62);
const BANNED: i64 = 1 << 62;
const GREATEST_PENALTY: i64 = 1 << 58;

pub(super) enum Bound {
    /// No tour is within the ceiling.
    Hopeless,
    /// The subproblem's best tour, from city 0.
    Tour(Vec<usize>),
    /// No tour weighs less than `weight`; `branch` is a free edge to decide on.
    Open { weight: i128, branch: (usize, usize) },
}

pub(super) struct Ascent<'a> {
    problem: &'a Symmetric,
    /// The weights, shifted for required and banned edges.
    keys: Vec<i64>,
    /// The edges of the last tree, as a new city and the city that it hangs from. City 0's are last.
    edges: Vec<(usize, usize)>,
    degrees: Vec<i64>,
    /// How many trees have been built.
    pub(super) trees: u64,
}

impl<'a> Ascent<'a> {
    pub(super) fn new(problem: &'a Symmetric, budget: &Budget) -> Result<Self, Limit> {
        let keys = budget.filled(0, problem.weights.len())?;
        Ok(Self { problem, keys, edges: Vec::new(), degrees: vec![0; problem.size], trees: 0 })
    }

    /// Raises the bound, and bans the edges that would lift it over `ceiling`.
    pub(super) fn run(
        &mut self,
        subproblem: &mut Subproblem,
        ceiling: i128,
        thorough: bool,
        budget: &Budget,
    ) -> Result<Bound, Limit> {
        let size = self.problem.size;
        let edges = (0..size).flat_map(|city| subproblem.edges_at(city));
        for ((key, &weight), edge) in self.keys.iter_mut().zip(&self.problem.weights).zip(edges) {
            *key = match edge {
                Edge::Free => weight,
                Edge::Required => REQUIRED,
                Edge::Banned => BANNED,
            };
        }

        let mut meter = budget.meter();
        let (patience, mut halvings) = if thorough { (size / 4 + 5, 9) } else { (4, 4) };
        let mut pace = if thorough { 1.0 } else { 1.5 };
        let mut penalties = subproblem.penalties.clone();
        let mut direction = vec![0.0; size];
        let (mut best, mut stalled) = (i128::MIN, 0);
        meter.tick()?;
        for _ in 0..if thorough { 40 * size } else { size + 20 } {
            meter.work((size * size / 64) as u64)?;
            let Some(weight) = self.build(&penalties).filter(|&weight| weight <= ceiling) else {
                return Ok(Bound::Hopeless);
            };
            if self.degrees.iter().all(|&degree| degree == 2) {
                return Ok(Bound::Tour(self.tour()));
            }
            stalled += 1;
            if weight > best {
                (best, stalled) = (weight, 0);
                subproblem.penalties.copy_from_slice(&penalties);
            } else if stalled == patience {
                (pace, stalled, halvings) = (pace / 2.0, 0, halvings - 1);
                if halvings == 0 {
                    break;
                }
            }
            for (direction, &degree) in direction.iter_mut().zip(&self.degrees) {
                *direction = 0.7 * (degree - 2) as f64 + 0.3 * *direction;
            }
            let norm: i64 = self.degrees.iter().map(|degree| (degree - 2).pow(2)).sum();
            let gap = (ceiling - weight + i128::from(self.problem.scale)) as f64;
            for (penalty, direction) in penalties.iter_mut().zip(&direction) {
                let moved = penalty.saturating_add((pace * gap / norm as f64 * direction) as i64);
                *penalty = moved.clamp(-GREATEST_PENALTY, GREATEST_PENALTY);
            }
        }

        let penalties = subproblem.penalties.clone();
        self.build(&penalties);
        self.ban_dear_edges(subproblem, &penalties, ceiling - best, budget)?;
        Ok(match self.branch(subproblem) {
            Some(branch) => Bound::Open { weight: best, branch },
            None => Bound::Hopeless,
        })
    }

    fn key(&self, from: usize, to: usize, penalties: &[i64]) -> i64 {
        self.keys[from * self.problem.size + to] + penalties[from] + penalties[to]
    }

    /// Builds the lightest 1-tree by Prim's algorithm, and returns the bound that it gives.
    fn build(&mut self, penalties: &[i64]) -> Option<i128> {
        let size = self.problem.size;
        self.trees += 1;
        self.edges.clear();
        // Each city outside the tree, with its lightest key into the tree and where that leads.
        let mut outside: Vec<_> = (2..size).map(|city| (city, i64::MAX, 1)).collect();
        let mut newest = 1;
        while !outside.is_empty() {
            let (keys, penalty) = (&self.keys[newest * size..][..size], penalties[newest]);
            let mut nearest = (i64::MAX, 0);
            for (place, (city, lightest, anchor)) in outside.iter_mut().enumerate() {
                let key = keys[*city] + penalties[*city] + penalty;
                *anchor = std::hint::select_unpredictable(key < *lightest, newest, *anchor);
                *lightest = key.min(*lightest);
                nearest = std::hint::select_unpredictable(
                    *lightest < nearest.0,
                    (*lightest, place),
                    nearest,
                );
            }
            let (city, _, anchor) = outside.swap_remove(nearest.1);
            self.edges.push((city, anchor));
            newest = city;
        }
        let lightest_but = |taken| {
            (1..size).filter(|&city| city != taken).min_by_key(|&city| self.key(0, city, penalties))
        };
        let first = lightest_but(0)?;
        let second = lightest_but(first)?;
        self.edges.extend([(0, first), (0, second)]);

        self.degrees.fill(0);
        let mut weight = 0;
        for &(from, to) in &self.edges {
            if self.keys[from * size + to] == BANNED {
                return None;
            }
            weight += i128::from(
                self.problem.weights[from * size + to] + penalties[from] + penalties[to],
            );
            self.degrees[from] += 1;
            self.degrees[to] += 1;
        }
        Some(weight - 2 * penalties.iter().map(|&penalty| i128::from(penalty)).sum::<i128>())
    }

    /// Bans each edge that would make the tree heavier by more than `slack`, by taking the place of
    /// the heaviest edge on the loop that it closes.
    fn ban_dear_edges(
        &self,
        subproblem: &mut Subproblem,
        penalties: &[i64],
        slack: i128,
        budget: &Budget,
    ) -> Result<(), Limit> {
        let size = self.problem.size;
        let mut judge = |from: usize, to: usize, replaced: i64| {
            let extra = i128::from(self.key(from, to, penalties)) - i128::from(replaced);
            if subproblem.edges_at(from)[to] == Edge::Free && extra > slack {
                subproblem.set(from, to, Edge::Banned);
            }
        };
        let mut heaviest = budget.filled(i64::MIN, size * size)?;
        let mut inside = vec![1];
        for &(city, anchor) in &self.edges[..size - 2] {
            for &other in &inside {
                let key = heaviest[anchor * size + other].max(self.key(city, anchor, penalties));
                (heaviest[city * size + other], heaviest[other * size + city]) = (key, key);
                judge(city, other, key);
            }
            inside.push(city);
        }
        let replaced = self.key(0, self.edges[size - 1].1, penalties);
        (1..size).for_each(|city| judge(0, city, replaced));
        Ok(())
    }

    /// The heaviest free edge of the tree at a city that has the most.
    fn branch(&self, subproblem: &Subproblem) -> Option<(usize, usize)> {
        let free =
            self.edges.iter().filter(|&&(from, to)| subproblem.edges_at(from)[to] == Edge::Free);
        free.copied().max_by_key(|&(from, to)| {
            let weight = self.problem.weights[from * self.problem.size + to];
            (self.degrees[from].max(self.degrees[to]), weight)
        })
    }

    /// The last tree, in which every city has two edges, as a tour.
    fn tour(&self) -> Vec<usize> {
        // Knowing one neighbour and the XOR of both gives the other.
        let mut around = vec![0; self.problem.size];
        for &(from, to) in &self.edges {
            around[from] ^= to;
            around[to] ^= from;
        }
        let start = (self.edges[self.edges.len() - 1].1, 0);
        let steps =
            std::iter::successors(Some(start), |&(last, city)| Some((city, around[city] ^ last)));
        steps.map(|(_, city)| city).take(self.problem.size).collect()
    }
}
