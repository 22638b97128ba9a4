//! A cheapest circulation that stays cheapest as arcs are fixed, and can take that back.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use crate::lists::Lists;
use crate::{Budget, Limit};

#[derive(Clone, Copy)]
pub(super) struct Arc {
    pub(super) ends: [u32; 2],
    pub(super) cost: i64,
    pub(super) flow: u8,
    pub(super) least: u8,
    pub(super) most: u8,
}

impl Arc {
    pub(super) fn is_free(&self) -> bool {
        self.least < self.most
    }
}

enum Change {
    Arc { index: u32, flow: u8, least: u8, most: u8 },
    Potential { vertex: u32, was: i64 },
}

pub(super) struct Flow {
    pub(super) arcs: Vec<Arc>,
    /// For each vertex, its arcs, and which end of each it is.
    pub(super) at: Lists<(u32, u8)>,
    pub(super) cost: i64,
    /// How many arcs have been looked at.
    pub(super) work: u64,
    /// With these added, no change of flow that an arc allows has a negative cost.
    potentials: Vec<i64>,
    excess: Vec<i32>,
    trail: Vec<Change>,
    /// For each vertex, its distance in the last search, and the arc and end that led to it.
    reached: Vec<(i64, (u32, u8))>,
    touched: Vec<u32>,
}

impl Flow {
    /// The cheapest circulation, if there is any. The arcs' flows must suit the potentials, and
    /// need not balance.
    pub(super) fn cheapest(
        arcs: Vec<Arc>,
        potentials: Vec<i64>,
        budget: &Budget,
    ) -> Result<Option<Self>, Limit> {
        let vertices = potentials.len();
        let ends = arcs
            .iter()
            .zip(0..)
            .flat_map(|(arc, index)| [(arc.ends[0], (index, 0)), (arc.ends[1], (index, 1))]);
        let mut flow = Self {
            at: Lists::try_grouped(vertices, ends, budget)?,
            arcs,
            cost: 0,
            work: 0,
            potentials,
            excess: budget.filled(0, vertices)?,
            trail: Vec::new(),
            reached: budget.filled((i64::MAX, (0, 0)), vertices)?,
            touched: Vec::new(),
        };
        for index in 0..flow.arcs.len() {
            let amount = std::mem::take(&mut flow.arcs[index].flow);
            flow.carry(index as u32, amount);
        }
        for vertex in 0..vertices as u32 {
            if !flow.drain(vertex, budget)? {
                return Ok(None);
            }
            flow.trail.clear();
        }
        Ok(Some(flow))
    }

    /// The least that one more unit on the arc would add to the cost.
    #[inline]
    pub(super) fn reduced_cost(&self, arc: &Arc) -> i64 {
        arc.cost + self.potentials[arc.ends[0] as usize] - self.potentials[arc.ends[1] as usize]
    }

    /// Holds an arc to one amount. If that leaves no circulation, it must be undone.
    pub(super) fn fix(&mut self, index: u32, amount: u8, budget: &Budget) -> Result<bool, Limit> {
        let Arc { ends, least, most, .. } = self.arcs[index as usize];
        if !(least..=most).contains(&amount) {
            return Ok(false);
        }
        self.set(index, amount, budget)?;
        let arc = &mut self.arcs[index as usize];
        (arc.least, arc.most) = (amount, amount);
        Ok(self.drain(ends[0], budget)? && self.drain(ends[1], budget)?)
    }

    /// Changes one arc's flow. The caller keeps the balance and the cost.
    pub(super) fn set(&mut self, index: u32, amount: u8, budget: &Budget) -> Result<(), Limit> {
        let Arc { flow, least, most, .. } = self.arcs[index as usize];
        budget.push(&mut self.trail, Change::Arc { index, flow, least, most })?;
        self.carry(index, amount);
        Ok(())
    }

    /// A point for `undo` to go back to.
    pub(super) fn mark(&self) -> usize {
        self.trail.len()
    }

    pub(super) fn undo(&mut self, mark: usize) {
        while self.trail.len() > mark
            && let Some(change) = self.trail.pop()
        {
            match change {
                Change::Potential { vertex, was } => self.potentials[vertex as usize] = was,
                Change::Arc { index, flow, least, most } => {
                    self.carry(index, flow);
                    let arc = &mut self.arcs[index as usize];
                    (arc.least, arc.most) = (least, most);
                }
            }
        }
    }

    #[inline]
    fn carry(&mut self, index: u32, amount: u8) {
        let arc = &mut self.arcs[index as usize];
        let more = i32::from(amount) - i32::from(std::mem::replace(&mut arc.flow, amount));
        self.cost += arc.cost * i64::from(more);
        self.excess[arc.ends[0] as usize] -= more;
        self.excess[arc.ends[1] as usize] += more;
    }

    /// Sends a vertex's excess, a unit at a time, to the nearest vertices that are short.
    fn drain(&mut self, root: u32, budget: &Budget) -> Result<bool, Limit> {
        while self.excess[root as usize] > 0 {
            let Some(mut vertex) = self.nearest_shortage(root, budget)? else { return Ok(false) };
            let length = self.reached[vertex as usize].0;
            for &vertex in &self.touched {
                let (lead, was) =
                    (length - self.reached[vertex as usize].0, self.potentials[vertex as usize]);
                if lead > 0 {
                    budget.push(&mut self.trail, Change::Potential { vertex, was })?;
                    self.potentials[vertex as usize] -= lead;
                }
            }
            while vertex != root {
                let (index, end) = self.reached[vertex as usize].1;
                let arc = self.arcs[index as usize];
                self.set(index, if end == 0 { arc.flow + 1 } else { arc.flow - 1 }, budget)?;
                vertex = arc.ends[usize::from(end)];
            }
        }
        Ok(true)
    }

    /// Dijkstra's search. It is breadth first among equals, which keeps the changes local.
    fn nearest_shortage(&mut self, root: u32, budget: &Budget) -> Result<Option<u32>, Limit> {
        self.touched.drain(..).for_each(|vertex| self.reached[vertex as usize].0 = i64::MAX);
        self.touched.push(root);
        self.reached[root as usize].0 = 0;
        let mut meter = budget.meter();
        let (mut level, mut farther) = (VecDeque::from([(0, root)]), BinaryHeap::new());
        while let Some((distance, vertex)) =
            level.pop_front().or_else(|| farther.pop().map(|Reverse(entry)| entry))
        {
            if self.excess[vertex as usize] < 0 {
                return Ok(Some(vertex));
            }
            if distance > self.reached[vertex as usize].0 {
                continue;
            }
            self.work += self.at[vertex].len() as u64;
            meter.work(1 + self.at[vertex].len() as u64 / 8)?;
            for &(index, end) in &self.at[vertex] {
                let arc = &self.arcs[index as usize];
                let (has_room, cost) = match end {
                    0 => (arc.flow < arc.most, self.reduced_cost(arc)),
                    _ => (arc.flow > arc.least, -self.reduced_cost(arc)),
                };
                let next = arc.ends[usize::from(1 - end)];
                let known = &mut self.reached[next as usize];
                if !has_room || distance + cost >= known.0 {
                    continue;
                }
                if std::mem::replace(known, (distance + cost, (index, end))).0 == i64::MAX {
                    budget.push(&mut self.touched, next)?;
                }
                match cost {
                    0 if self.excess[next as usize] < 0 => return Ok(Some(next)),
                    0 => level.push_back((distance, next)),
                    _ => farther.push(Reverse((distance + cost, next))),
                }
            }
        }
        Ok(None)
    }
}
