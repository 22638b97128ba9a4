//! Finds the corners of a board, and which of them can be seen from a cell.

use super::{Gait, Slant};
use crate::grid::{Offset, Plane, Shape};
use crate::{Budget, Limit, Zeroed};

const WALL: u8 = 0;
const OPEN: u8 = 1;
const CORNER: u8 = 2;

/// The board inside a wall, by rows and again by columns, so that any line of sight is a slice.
pub(super) struct Sight {
    slant: Slant,
    row_length: usize,
    column_length: usize,
    by_rows: Zeroed<u8>,
    by_columns: Zeroed<u8>,
}

impl Sight {
    /// Also returns the corners, in reading order.
    pub fn new(
        shape: Shape,
        open: Plane,
        gait: Gait,
        budget: &Budget,
    ) -> Result<(Self, Vec<Offset>), Limit> {
        let (row_length, column_length) = (shape.width + 2, shape.height + 2);
        let length = row_length * column_length;
        let (by_rows, by_columns) = (Zeroed::new(length, budget)?, Zeroed::new(length, budget)?);
        let mut sight = Self { slant: gait.slant, row_length, column_length, by_rows, by_columns };
        let table = &open.table.map(|entry| if entry > 0 { OPEN } else { WALL });
        let mut meter = budget.meter();
        for row in 0..shape.height {
            meter.work(shape.width as u64)?;
            let cells = &mut sight.by_rows[(row + 1) * row_length + 1..][..shape.width];
            Plane { table, ..open }.read_row(row, cells);
        }
        let mut corners = Vec::new();
        let mut marks = vec![0; shape.width];
        for row in 0..shape.height {
            meter.work(shape.width as u64)?;
            sight.mark_row(row, &mut marks);
            sight.by_rows[(row + 1) * row_length + 1..][..shape.width].copy_from_slice(&marks);
            let transposed = sight.by_columns[column_length + row + 1..].iter_mut();
            transposed.step_by(column_length).zip(&marks).for_each(|(cell, &mark)| *cell = mark);
            for column in memchr::memchr_iter(CORNER, &marks) {
                budget.push(&mut corners, (row as i64, column as i64))?;
            }
        }
        Ok((sight, corners))
    }

    /// A corner is an open cell at which a shortest way may have to turn round a wall.
    fn mark_row(&self, row: usize, marks: &mut [u8]) {
        let width = marks.len();
        let line = |down: usize, right: usize| {
            &self.by_rows[(row + down) * self.row_length + right..][..width]
        };
        let cuts_corners = matches!(self.slant, Slant::PastOneWall | Slant::Always);
        marks.fill(OPEN);
        for (down, right) in [(0, 0), (0, 2), (2, 0), (2, 2)] {
            let around = line(down, right).iter().zip(line(down, 1).iter().zip(line(1, right)));
            for (mark, (&across, (&upright, &level))) in marks.iter_mut().zip(around) {
                let (across, sides) = (across != WALL, (upright != WALL) & (level != WALL));
                let turns = if cuts_corners { across & !sides } else { !across & sides };
                *mark = if turns { CORNER } else { *mark };
            }
        }
        for (mark, &cell) in marks.iter_mut().zip(line(1, 1)) {
            *mark = if cell == WALL { WALL } else { *mark };
        }
    }

    #[inline]
    fn at(&self, (row, column): Offset) -> u8 {
        self.by_rows[(row + 1) as usize * self.row_length + (column + 1) as usize]
    }

    pub fn is_open(&self, place: Offset) -> bool {
        self.at(place) != WALL
    }

    /// Whether a step may be taken, or for a gait with no slanting steps, both pairs that make it.
    #[inline]
    fn permits(&self, (row, column): Offset, (down, right): Offset) -> bool {
        let sides = [(row + down, column), (row, column + right)].map(|side| self.is_open(side));
        self.is_open((row + down, column + right))
            && match self.slant {
                Slant::Never | Slant::PastNoWall => sides[0] & sides[1],
                Slant::PastOneWall => sides[0] | sides[1],
                Slant::Always => true,
            }
    }

    /// How many plain cells follow a place in a straight line, up to `most`. Reports a corner that
    /// ends them.
    #[inline]
    fn look(
        &self,
        (row, column): Offset,
        (down, right): Offset,
        most: usize,
        report: &mut impl FnMut(Offset),
    ) -> usize {
        let (cells, here) = match down {
            0 => (&self.by_rows, (row + 1) as usize * self.row_length + (column + 1) as usize),
            _ => {
                (&self.by_columns, (column + 1) as usize * self.column_length + (row + 1) as usize)
            }
        };
        let clear = if down + right > 0 {
            memchr::memchr2(WALL, CORNER, &cells[here + 1..cells.len().min(here + 1 + most)])
        } else {
            let line = &cells[here.saturating_sub(most)..here];
            memchr::memrchr2(WALL, CORNER, line).map(|stop| line.len() - 1 - stop)
        };
        let Some(clear) = clear else { return most };
        let stop = (row + down * (clear as i64 + 1), column + right * (clear as i64 + 1));
        if self.at(stop) == CORNER {
            report(stop);
        }
        clear
    }

    /// Reports each corner that a slanting run and then a straight one lead to, unless a way as
    /// short leads there through another corner.
    pub fn corners_from(&self, from: Offset, mut report: impl FnMut(Offset)) {
        let far = self.row_length.max(self.column_length);
        let upright = [-1, 1].map(|down| (down, self.look(from, (down, 0), far, &mut report)));
        let level = [-1, 1].map(|right| (right, self.look(from, (0, right), far, &mut report)));
        for (down, clear_upright) in upright {
            for (right, mut clear_level) in level {
                let (mut place, mut clear_upright) = (from, clear_upright);
                while self.permits(place, (down, right)) {
                    place = (place.0 + down, place.1 + right);
                    if self.at(place) == CORNER {
                        report(place);
                        break;
                    }
                    clear_upright = self.look(place, (down, 0), clear_upright, &mut report);
                    clear_level = self.look(place, (0, right), clear_level, &mut report);
                }
            }
        }
    }

    /// Whether the way that slants first and then goes straight is free.
    pub fn sees(&self, from: Offset, to: Offset) -> bool {
        line(from, to).all(|(place, step)| self.permits(place, step))
    }
}

/// Each place and step of the way that slants first and then goes straight.
pub(super) fn line(mut place: Offset, to: Offset) -> impl Iterator<Item = (Offset, Offset)> {
    std::iter::from_fn(move || {
        let (from, step) = (place, ((to.0 - place.0).signum(), (to.1 - place.1).signum()));
        place = (from.0 + step.0, from.1 + step.1);
        (from != to).then_some((from, step))
    })
}
