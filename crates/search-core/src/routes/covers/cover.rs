//! A route together with any number of loops, as a circulation.
//!
//! Each node is two vertices, one that links enter and one that they leave. With one-way links a
//! unit passes from the first to the second. Two-way links would make loops of two nodes, unless
//! they join two colours: then one colour gives two units and the other takes them.

use super::flow::{Arc, Flow};
use crate::routes::links::Link;
use crate::routes::network::{SINK, SOURCE};
use crate::space::Node;
use crate::{Budget, DisjointSets, Limit};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Passes,
    Gives,
    Takes,
}

/// What all that give are fed from, and all that take feed.
const HUB: u32 = 0;

fn way_in(node: Node) -> u32 {
    2 * node + 1
}

fn way_out(node: Node) -> u32 {
    2 * node + 2
}

/// An arc, and the amounts to try for it.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub(super) arc: u32,
    pub(super) first: u8,
    pub(super) second: Option<u8>,
}

pub(super) struct Cover {
    /// An arc for each link, and then one for each node.
    pub(super) flow: Flow,
    pub(super) links: Vec<Link>,
    /// Whether every loop must be both entered and left by an arc.
    is_balanced: bool,
    /// How often a choice at each node has gone wrong. Such places are decided first.
    trouble: Vec<f32>,
}

/// The free links of a loop, by the part that they could play in getting rid of it.
const WITHIN: usize = 0;
const LEAVING: usize = 1;
const ENTERING: usize = 2;

impl Cover {
    /// `links` lead from nodes that give to nodes that take. `None` if there is no cover.
    pub(super) fn new(
        links: Vec<Link>,
        roles: &[Role],
        cost: impl Fn(&Link) -> i64,
        visit_all: bool,
        budget: &Budget,
    ) -> Result<Option<Self>, Limit> {
        let mut potentials = budget.filled(0, 2 * roles.len() + 1)?;
        let mut arcs = Vec::new();
        budget.reserve(&mut arcs, links.len() + roles.len())?;
        for link in &links {
            let (ends, cost) = ([way_out(link.ends[0]), way_in(link.ends[1])], cost(link));
            potentials[ends[0] as usize] = potentials[ends[0] as usize].max(-cost);
            arcs.push(Arc { ends, cost, flow: 0, least: 0, most: 1 });
        }
        for (&role, node) in roles.iter().zip(0..) {
            let ends = match role {
                Role::Passes => [way_in(node), way_out(node)],
                Role::Gives => [HUB, way_out(node)],
                Role::Takes => [way_in(node), HUB],
            };
            let most = if role == Role::Passes || node <= SINK { 1 } else { 2 };
            let least = if visit_all || node <= SINK { most } else { 0 };
            arcs.push(Arc { ends, cost: 0, flow: most, least, most });
        }
        Ok(Flow::cheapest(arcs, potentials, budget)?.map(|flow| Self {
            flow,
            links,
            is_balanced: visit_all || roles.contains(&Role::Passes),
            trouble: vec![1.0; roles.len()],
        }))
    }

    fn node_arc(&self, node: Node) -> u32 {
        self.links.len() as u32 + node
    }

    fn nodes_of(&self, arc: u32) -> [Node; 2] {
        let node = || [arc - self.links.len() as u32; 2];
        self.links.get(arc as usize).map_or_else(node, |link| link.ends)
    }

    fn trouble_at(&self, arc: u32) -> f32 {
        self.nodes_of(arc).iter().map(|&node| self.trouble[node as usize]).sum()
    }

    pub(super) fn blame(&mut self, arc: u32) {
        self.nodes_of(arc).into_iter().for_each(|node| self.trouble[node as usize] += 1.0);
    }

    /// A node that has one link where it needs none or two.
    pub(super) fn loose_end(&self, random: &mut fastrand::Rng) -> Option<Branch> {
        let is_loose = |&arc: &u32| {
            let Arc { flow, most, .. } = self.flow.arcs[arc as usize];
            flow == 1 && most == 2
        };
        let loose = (self.node_arc(0)..self.flow.arcs.len() as u32).filter(is_loose);
        let arc = loose.max_by_key(|&arc| (self.trouble_at(arc) + random.f32()).to_bits())?;
        Some(Branch { arc, first: 0, second: Some(2) })
    }

    /// Joins loops to each other and to the route wherever swapping two links costs nothing.
    /// Returns a name for the piece that each node is in.
    pub(super) fn patch(&mut self, budget: &Budget) -> Result<Vec<Node>, Limit> {
        let mut meter = budget.meter();
        let mut pieces = DisjointSets::new(self.trouble.len());
        for (link, _) in self.links.iter().zip(&self.flow.arcs).filter(|(_, arc)| arc.flow > 0) {
            pieces.join(link.ends[0], link.ends[1]);
        }
        self.flow.work += 4 * self.flow.arcs.len() as u64;
        for index in 0..self.links.len() as u32 {
            meter.work(u64::from(index % 16 == 0))?;
            let [from, to] = self.links[index as usize].ends;
            if self.may_swap(index, 0)
                && pieces.find(from) != pieces.find(to)
                && let Some(square) = self.square(index)
            {
                square
                    .into_iter()
                    .zip([1, 0, 1, 0])
                    .try_for_each(|(arc, amount)| self.flow.set(arc, amount, budget))?;
                pieces.join(from, to);
            }
        }
        Ok((0..self.trouble.len() as Node).map(|node| pieces.find(node)).collect())
    }

    #[inline]
    fn may_swap(&self, link: u32, flow: u8) -> bool {
        let arc = &self.flow.arcs[link as usize];
        arc.flow == flow && arc.is_free() && self.flow.reduced_cost(arc) == 0
    }

    /// Four links round a square from this unused one, which are unused and used by turns.
    fn square(&self, first: u32) -> Option<[u32; 4]> {
        let end = |link: u32, side: usize| self.flow.arcs[link as usize].ends[side];
        let beside = |link: u32, side: usize, flow: u8| {
            let arcs = self.flow.at[end(link, side)].iter().map(|&(arc, _)| arc);
            arcs.filter(move |&arc| arc < self.node_arc(0) && self.may_swap(arc, flow))
        };
        beside(first, 1, 1).find_map(|second| {
            beside(first, 0, 1).find_map(|fourth| {
                let third = beside(second, 0, 0).find(|&it| end(it, 1) == end(fourth, 1))?;
                Some([first, second, third, fourth])
            })
        })
    }

    /// The links in the source's piece.
    pub(super) fn route<'a>(&'a self, pieces: &'a [Node]) -> impl Iterator<Item = (&'a Link, i64)> {
        let on_route = move |link: &Link| pieces[link.ends[0] as usize] == pieces[SOURCE as usize];
        let used = self.links.iter().zip(&self.flow.arcs).filter(|(_, arc)| arc.flow > 0);
        used.filter(move |(link, _)| on_route(link)).map(|(link, arc)| (link, arc.cost))
    }

    /// A choice that works against the loop with the fewest ways out. A loop must lose one of its
    /// links, and must gain a link to the outside unless it is left out.
    pub(super) fn against_a_loop(
        &self,
        pieces: &[Node],
        random: &mut fastrand::Rng,
    ) -> Option<Branch> {
        let outward = if self.is_balanced { ENTERING } else { LEAVING };
        let parts = |link: usize| {
            let [from, to] = self.links[link].ends.map(|end| pieces[end as usize]);
            match &self.flow.arcs[link] {
                arc if !arc.is_free() => [None, None],
                arc if from == to => [(arc.flow > 0).then_some((from, WITHIN)), None],
                _ => [Some((from, LEAVING)), Some((to, outward))],
            }
        };
        let mut counts = vec![[0u32, 0, if self.is_balanced { 0 } else { u32::MAX }]; pieces.len()];
        for (piece, part) in (0..self.links.len()).flat_map(parts).flatten() {
            counts[piece as usize][part] += 1;
        }

        let is_used = |&node: &Node| self.flow.arcs[self.node_arc(node) as usize].flow > 0;
        let in_loops = (0..pieces.len() as Node)
            .filter(|&node| pieces[node as usize] != pieces[SOURCE as usize])
            .filter(is_used);
        let fewest = |node: Node| {
            let counts = counts[pieces[node as usize] as usize];
            (0..3).map(|part| (counts[part], part)).min().unwrap_or_default()
        };
        let node = in_loops.min_by_key(|&node| {
            (fewest(node).0 as f32 / (self.trouble[node as usize] + random.f32())).to_bits()
        })?;
        let wanted = Some((pieces[node as usize], fewest(node).1));
        let first = u8::from(fewest(node).1 != WITHIN);
        let candidates = (0..self.links.len()).filter(|&link| parts(link).contains(&wanted));
        let link = candidates.max_by_key(|&link| {
            let change = self.flow.reduced_cost(&self.flow.arcs[link]).abs();
            (-change, (self.trouble_at(link as u32) + random.f32()).to_bits())
        });
        Some(match link {
            Some(link) => Branch { arc: link as u32, first, second: Some(1 - first) },
            None => Branch { arc: self.node_arc(node), first: 0, second: None },
        })
    }
}
