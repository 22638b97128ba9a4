//! Least costs on a grid where a step costs the toll of the cell that it enters.
//!
//! Then the first touch of a cell is final, so a search needs one byte for it and no branch: a
//! breadth-first search if all tolls are equal, and Dijkstra's algorithm on buckets if not.

mod both_ends;
mod field;
mod one_end;
mod probe;
mod wave;

pub use self::both_ends::shortest;
use self::field::Field;
pub use self::one_end::{nearest, sweep};
pub use self::probe::probe;
use super::{Offset, Plane, Shape};
use crate::Cost;

/// A board, and the steps that may be taken on it.
#[derive(Clone, Copy)]
pub struct Course<'a> {
    pub shape: Shape,
    pub steps: &'a [Offset],
    /// 0 for a cell that cannot be entered, else one more than the cost of entering it.
    pub tolls: Plane<'a>,
    /// Bit `k % 8` of plane `k / 8` says whether step `k` may leave a cell. With no planes, all may.
    pub gates: &'a [Plane<'a>],
}

impl Course<'_> {
    /// The highest cost of entering a cell that a flood can hold.
    pub const HIGHEST_COST: u8 = 125;
    pub const MOST_STEPS: usize = 124;

    /// Whether the steps and the costs fit the flood's narrow numbers.
    pub fn fits(&self) -> bool {
        let highest = self.tolls.table.iter().max().map_or(0, |toll| toll.saturating_sub(1));
        self.steps.len() <= Self::MOST_STEPS
            && highest <= Self::HIGHEST_COST
            && self.steps.iter().all(|&step| self.shape.shortest(step) == Some(step))
            && Field::length(self) <= (3 * self.shape.cells() + (1 << 16)).min(u32::MAX as usize)
    }

    fn cost(&self, cell: u32) -> Cost {
        Cost::from(self.tolls.at(cell)).saturating_sub(1)
    }

    /// The cells that one step leads to.
    fn moves(&self, from: u32) -> impl Iterator<Item = u32> {
        let (row, column) = self.shape.place(from);
        let is_permitted = move |step: usize| {
            self.gates.get(step / 8).is_none_or(|gates| gates.at(from) >> (step % 8) & 1 == 1)
        };
        let steps = self.steps.iter().enumerate().filter(move |&(step, _)| is_permitted(step));
        let targets =
            steps.filter_map(move |(_, step)| self.shape.cell((row + step.0, column + step.1)));
        targets.filter(|&to| self.tolls.at(to) > 0)
    }

    fn has_free_cells(&self) -> bool {
        self.tolls.table.contains(&1)
    }
}

#[cfg(test)]
mod tests;
