//! The lightest 1-tree: a spanning tree of all cities but the first, with two edges to the first.
//!
//! Every tour is one, so it is a bound. A penalty on a city's edges adds the same to every tour,
//! but steers the tree.

use crate::routes::links::follow;
use crate::space::Node;
use std::cmp::Reverse;

use super::spanning::{Candidate, Spanning};
use super::subproblem::{Edge, Road, Subproblem};
use crate::DisjointSets;

pub(super) struct OneTree<'a> {
    roads: &'a [Road],
    /// The roads of the last tree: the required ones first, and the first city's free ones last.
    pub(super) taken: Vec<u32>,
    pub(super) degrees: Vec<i64>,
    required: usize,
    /// The free roads of the first city, and how many of them it needs.
    firsts: (Vec<u32>, usize),
    /// The other free roads, between the parts that the required ones leave.
    others: Vec<Candidate>,
    parts: usize,
    spanning: Spanning,
}

impl<'a> OneTree<'a> {
    /// The subproblem must be tight.
    pub(super) fn new(Subproblem { roads, penalties }: &'a Subproblem) -> Self {
        let size = penalties.len();
        let (mut taken, mut firsts) = (Vec::new(), (Vec::new(), 2));
        let mut chains = DisjointSets::new(size);
        for (&Road { ends: [from, to], state, .. }, road) in roads.iter().zip(0..) {
            taken.extend((state == Edge::Required).then_some(road));
            match (from, state) {
                (0, Edge::Required) => firsts.1 -= 1,
                (0, _) => firsts.0.push(road),
                (_, Edge::Required) => _ = chains.join(from, to),
                _ => {}
            }
        }
        let (mut part_of, mut parts) = (vec![0; size], 0);
        for city in 1..size {
            let least = chains.find(city as u32) as usize;
            part_of[city] = if least == city { parts as u32 } else { part_of[least] };
            parts += usize::from(least == city);
        }
        let other = |(road, edge): (&Road, u32)| {
            let parts = road.cities().map(|city| part_of[city]);
            (road.ends[0] > 0 && parts[0] != parts[1]).then_some(Candidate { parts, edge, key: 0 })
        };
        Self {
            roads,
            required: taken.len(),
            taken,
            degrees: vec![0; size],
            firsts,
            others: roads.iter().zip(0..).filter_map(other).collect(),
            parts,
            spanning: Spanning::default(),
        }
    }

    /// Builds the lightest tree, if there is any, and returns the bound that it gives.
    pub(super) fn build(&mut self, penalties: &[i64]) -> Option<i128> {
        let key = |road: u32| self.roads[road as usize].key(penalties);
        self.taken.truncate(self.required);
        self.spanning.candidates.clear();
        let keyed = self.others.iter().map(|other| Candidate { key: key(other.edge), ..*other });
        self.spanning.candidates.extend(keyed);
        if !self.spanning.join(self.parts, &mut self.taken) {
            return None;
        }
        for _ in 0..self.firsts.1 {
            let unused = self.firsts.0.iter().filter(|&road| Some(road) != self.taken.last());
            self.taken.push(*unused.min_by_key(|&&road| key(road))?);
        }

        self.degrees.fill(0);
        let mut weight = 0;
        for &road in &self.taken {
            let [from, to] = self.roads[road as usize].cities();
            weight += i128::from(key(road));
            self.degrees[from] += 1;
            self.degrees[to] += 1;
        }
        Some(weight - 2 * penalties.iter().map(|&penalty| i128::from(penalty)).sum::<i128>())
    }

    /// The roads that would make the last tree heavier by more than `slack`, by taking the place
    /// of the heaviest free road on the loop that they close.
    pub(super) fn dear_roads(&self, penalties: &[i64], slack: i128) -> Vec<u32> {
        let key = |road: u32| i128::from(self.roads[road as usize].key(penalties));
        let (inner, firsts) = self.taken.split_at(self.taken.len() - self.firsts.1);
        let mut dear = self.firsts.0.clone();
        dear.retain(|&road| firsts.last().is_some_and(|&last| key(road) - key(last) > slack));

        // Such a road's ends are joined by those of the tree that are that much lighter.
        let mut light: Vec<_> = inner[self.required..].iter().map(|&it| (key(it), it)).collect();
        light.sort_unstable_by_key(|&(key, _)| Reverse(key));
        let mut by_key: Vec<_> = self.others.iter().map(|it| (key(it.edge), it)).collect();
        by_key.sort_unstable_by_key(|&(key, _)| key);
        let mut joined = DisjointSets::new(self.parts);
        for (key, &Candidate { parts: [first, second], edge, .. }) in by_key {
            while let Some((_, road)) = light.pop_if(|&mut (light, _)| key - light > slack) {
                let [one, other] =
                    self.others[self.others.partition_point(|it| it.edge < road)].parts;
                joined.join(one, other);
            }
            dear.extend((joined.find(first) == joined.find(second)).then_some(edge));
        }
        dear
    }

    /// The last tree as a tour from the first city, if every city has two roads.
    pub(super) fn tour(&self) -> Option<Vec<usize>> {
        if self.degrees.iter().any(|&degree| degree != 2) {
            return None;
        }
        let roads = self.taken.iter().map(|&road| self.roads[road as usize].cities());
        let (pairs, count) = (roads.map(|ends| ends.map(|city| city as Node)), self.degrees.len());
        let [_, last] = pairs.clone().rfind(|&[from, _]| from == 0)?;
        Some(follow(pairs, count, last, 0).take(count).map(|city| city as usize).collect())
    }
}
