//! Finds a tour of a big two-way network without backtracking.
//!
//! The route grows towards the most constrained node. When it is stuck, it steps to a node that it
//! has passed and reverses the part after that node (a Pósa rotation), which gives it a new end.
//! Rotations steer the end towards what is left. This proves nothing when it fails.

use std::cmp::Reverse;

use super::shape::Shape;
use crate::routes::network::{SINK, SOURCE};
use crate::space::Node;
use crate::{Budget, Limit};

const UNVISITED: u32 = u32::MAX;

struct Route<'a> {
    shape: &'a Shape<'a>,
    nodes: Vec<Node>,
    places: Vec<u32>,
    open_neighbours: Vec<u32>,
    random: fastrand::Rng,
}

pub(in crate::routes) fn find_tour(
    shape: &Shape,
    budget: &Budget,
) -> Result<Option<Vec<Node>>, Limit> {
    const ATTEMPTS: u64 = 4;
    if shape.is_two_way() {
        for seed in 0..ATTEMPTS {
            let mut route = Route {
                shape,
                nodes: vec![SOURCE],
                places: budget.filled(UNVISITED, shape.network.len())?,
                open_neighbours: shape.around.iter().map(|list| list.len() as u32).collect(),
                random: fastrand::Rng::with_seed(seed),
            };
            if route.complete(budget)? {
                route.nodes.push(SINK);
                return Ok(Some(route.nodes));
            }
        }
    }
    Ok(None)
}

impl Route<'_> {
    fn end(&self) -> Node {
        self.nodes[self.nodes.len() - 1]
    }

    fn complete(&mut self, budget: &Budget) -> Result<bool, Limit> {
        let shape = self.shape;
        let mut meter = budget.meter();
        loop {
            while self.extend() {
                meter.tick()?;
            }
            let whole = self.nodes.len() + 1 == shape.network.len();
            let wanted = |node: Node| match whole {
                true => shape.exits[node as usize].is_some(),
                false => self.open_neighbours[node as usize] > 0,
            };
            let targets = shape.inner().filter(|&node| self.places[node as usize] != UNVISITED);
            let mut distances = shape.around.distances(targets.filter(|&it| wanted(it)), budget)?;
            if whole && wanted(self.end()) {
                return Ok(true);
            }

            // Each end that is tried seems farther off from then on, so that the end cannot circle.
            let mut patience = 20 * self.nodes.len().min(2000) + 8 * self.nodes.len().isqrt();
            while distances[self.end() as usize] > 0 {
                let tried = &mut distances[self.end() as usize];
                *tried = tried.saturating_add(1);
                patience -= 1;
                let Some(pivot) = self.pivot(&distances).filter(|_| patience > 0) else {
                    return Ok(false);
                };
                meter.work((self.nodes.len() - pivot) as u64 / 16 + 1)?;
                self.nodes[pivot + 1..].reverse();
                for (place, &node) in self.nodes.iter().enumerate().skip(pivot + 1) {
                    self.places[node as usize] = place as u32;
                }
            }
            if whole {
                return Ok(true);
            }
        }
    }

    fn extend(&mut self) -> bool {
        let shape = self.shape;
        let open =
            shape.around[self.end()].iter().filter(|&&it| self.places[it as usize] == UNVISITED);
        let next = open.min_by_key(|&&node| {
            let node = node as usize;
            let ways = self.open_neighbours[node] + u32::from(shape.exits[node].is_some());
            (ways, Reverse(shape.remoteness[node]), self.random.u8(..))
        });
        let Some(&next) = next else { return false };
        self.places[next as usize] = self.nodes.len() as u32;
        self.nodes.push(next);
        shape.around[next].iter().for_each(|&other| self.open_neighbours[other as usize] -= 1);
        true
    }

    /// The place of the node to step to, whose successor becomes the end.
    fn pivot(&mut self, distances: &[u32]) -> Option<usize> {
        let end = self.end();
        let places = self.shape.around[end].iter().map(|&node| self.places[node as usize] as usize);
        let source = self.shape.around[SOURCE].contains(&end).then_some(0);
        let pivots = places.chain(source).filter(|&place| place + 2 < self.nodes.len());
        pivots.min_by_key(|&place| {
            distances[self.nodes[place + 1] as usize].saturating_add(self.random.u32(..3))
        })
    }
}
