//! The board laid out with margins, so that a step is an addition.

use super::Course;
use crate::grid::{Offset, Plane};
use crate::{Budget, Limit, Zeroed};

/// The byte of a margin slot on a board that wraps: it stands for a cell on the far side.
pub(super) const PORTAL: u8 = 255;
/// Set beside the toll of a slot that has not been touched.
pub(super) const FRESH: u8 = 128;

/// A *slot* is a place in the layout; a *cell* is a place on the board.
pub(super) struct Field<'a> {
    pub course: &'a Course<'a>,
    margin: (usize, usize),
    stride: usize,
    pub length: usize,
    /// The planes of gates, one after another.
    pub gates: Zeroed<u8>,
}

fn margin(course: &Course) -> (usize, usize) {
    let reach = |part: fn(&Offset) -> i64| course.steps.iter().map(|step| part(step).abs()).max();
    (reach(|step| step.0).unwrap_or(0) as usize, reach(|step| step.1).unwrap_or(0) as usize)
}

fn stride(course: &Course) -> usize {
    const LINE: usize = 64;
    let least = course.shape.width + 2 * margin(course).1;
    // With an odd number of cache lines to a row, a column does not crowd into a few cache sets.
    if least < 4 * LINE { least } else { (least.div_ceil(LINE) | 1) * LINE }
}

impl<'a> Field<'a> {
    pub fn length(course: &Course) -> usize {
        (course.shape.height + 2 * margin(course).0) * stride(course)
    }

    pub fn new(course: &'a Course<'a>, budget: &Budget) -> Result<Self, Limit> {
        assert!(course.fits());
        let (margin, stride, length) = (margin(course), stride(course), Self::length(course));
        let mut field = Self { course, margin, stride, length, gates: Zeroed::default() };
        let mut gates = Zeroed::new(length * course.gates.len(), budget)?;
        for (index, &plane) in course.gates.iter().enumerate() {
            field.lay_out(plane, &mut gates[index * length..], budget)?;
        }
        field.gates = gates;
        Ok(field)
    }

    fn lay_out(&self, plane: Plane, slots: &mut [u8], budget: &Budget) -> Result<(), Limit> {
        let (shape, mut meter) = (self.course.shape, budget.meter());
        for row in 0..shape.height {
            meter.work(shape.width as u64 / 256 + 1)?;
            let first = (row + self.margin.0) * self.stride + self.margin.1;
            plane.read_row(row, &mut slots[first..][..shape.width]);
        }
        Ok(())
    }

    /// A fresh copy of the tolls.
    pub fn tolls(&self, budget: &Budget) -> Result<Zeroed<u8>, Limit> {
        let mut slots = Zeroed::new(self.length, budget)?;
        if self.course.shape.wrap {
            for chunk in slots.chunks_mut(1 << 20) {
                budget.poll()?;
                chunk.fill(PORTAL);
            }
        }
        let table = &self.course.tolls.table.map(|toll| if toll > 0 { FRESH | toll } else { 0 });
        self.lay_out(Plane { table, ..self.course.tolls }, &mut slots, budget)?;
        Ok(slots)
    }

    /// What a step adds to a slot.
    pub fn stride(&self, (down, right): Offset) -> i64 {
        down * self.stride as i64 + right
    }

    pub fn slot(&self, cell: u32) -> u32 {
        assert!((cell as usize) < self.course.shape.cells());
        let (row, column) = self.course.shape.place(cell);
        ((row as usize + self.margin.0) * self.stride + column as usize + self.margin.1) as u32
    }

    /// A slot's row and column on the board.
    #[inline]
    pub fn place(&self, slot: u32) -> Offset {
        let stride = self.stride as u32;
        let row = i64::from(slot / stride) - self.margin.0 as i64;
        (row, i64::from(slot % stride) - self.margin.1 as i64)
    }

    /// The cell of a slot that is on the board or is a portal.
    #[inline]
    pub fn cell(&self, slot: u32) -> u32 {
        self.course.shape.cell(self.place(slot)).expect("no step ends in a margin that is a wall")
    }

    /// The slot on the board that a portal stands for.
    #[cold]
    pub fn through(&self, portal: u32) -> u32 {
        self.slot(self.cell(portal))
    }
}
