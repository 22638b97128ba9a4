//! A* among the corners, on memory that needs no clearing between queries.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Corners;
use crate::{Budget, Cost, Limit};

/// A corner, and the cost between it and one end of the way.
pub(super) type Approach = (u32, Cost);

const NO_PARENT: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct Note {
    cost: Cost,
    estimate: Cost,
    parent: u32,
    /// The rest holds only if this is the present query.
    query: u32,
}

pub(super) struct Scratch {
    notes: Vec<Note>,
    query: u32,
    /// By total, then by the high bits of the estimate, which hurries through ties; then the corner.
    queue: BinaryHeap<Reverse<u128>>,
    pub expanded: usize,
}

impl Scratch {
    pub fn new(corners: usize, budget: &Budget) -> Result<Self, Limit> {
        let notes = budget.filled(Note::default(), corners)?;
        Ok(Self { notes, query: 0, queue: BinaryHeap::new(), expanded: 0 })
    }

    /// The least cost of a corner that the last search expanded.
    pub fn cost(&self, corner: u32) -> Cost {
        self.notes[corner as usize].cost
    }

    /// The corners from `last` back to the first of the way.
    pub fn trail(&self, last: u32) -> impl Iterator<Item = u32> {
        let parent = |&corner: &u32| Some(self.notes[corner as usize].parent);
        std::iter::successors(Some(last), move |corner| {
            parent(corner).filter(|&parent| parent != NO_PARENT)
        })
    }

    /// The least cost from an entry to an exit, and that exit. Exits are sorted, and `estimate`
    /// is consistent.
    #[inline(always)]
    pub fn search(
        &mut self,
        corners: &Corners,
        entries: &[Approach],
        exits: &[Approach],
        estimate: impl Fn(u32) -> Cost,
        budget: &Budget,
    ) -> Result<Option<(Cost, u32)>, Limit> {
        self.query = self.query.checked_add(1).unwrap_or_else(|| {
            self.notes.fill(Note::default());
            1
        });
        self.queue.clear();
        self.expanded = 0;
        for &(corner, cost) in entries {
            self.offer(corner, cost, NO_PARENT, &estimate);
        }
        let mut meter = budget.meter();
        let mut best: Option<(Cost, u32)> = None;
        while let Some(Reverse(key)) = self.queue.pop() {
            let (total, corner) = ((key >> 64) as Cost, key as u32);
            let Note { cost, estimate: onward, .. } = self.notes[corner as usize];
            if best.is_some_and(|(least, _)| least <= total) {
                break;
            }
            if cost + onward < total {
                continue;
            }
            meter.tick()?;
            self.expanded += 1;
            if let Ok(exit) = exits.binary_search_by_key(&corner, |exit| exit.0) {
                best = best.into_iter().chain([(cost + exits[exit].1, corner)]).min();
            }
            for (next, length) in corners.links_from(corner) {
                self.offer(next, cost + length, corner, &estimate);
            }
        }
        Ok(best)
    }

    #[inline(always)]
    fn offer(&mut self, corner: u32, cost: Cost, parent: u32, estimate: &impl Fn(u32) -> Cost) {
        let note = &mut self.notes[corner as usize];
        let known = note.query == self.query;
        if known && note.cost <= cost {
            return;
        }
        let estimate = if known { note.estimate } else { estimate(corner) };
        *note = Note { cost, estimate, parent, query: self.query };
        let tie = (estimate as i64 as f32).to_bits();
        self.queue.push(Reverse(
            u128::from(cost + estimate) << 64 | u128::from(tie) << 32 | u128::from(corner),
        ));
    }
}
