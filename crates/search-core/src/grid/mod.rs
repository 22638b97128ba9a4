//! Kernels for rectangular boards held in plain arrays.

pub mod corners;
pub mod flood;
mod gauge;
pub mod regions;

pub use gauge::Gauge;

/// Rows down and columns right.
pub type Offset = (i64, i64);

/// A byte for each cell: its code, read through a table.
#[derive(Clone, Copy)]
pub struct Plane<'a> {
    pub codes: &'a [u8],
    pub table: &'a [u8; 256],
}

impl<'a> Plane<'a> {
    /// The bytes as they are.
    pub fn of(codes: &'a [u8]) -> Self {
        const SAME: [u8; 256] = {
            let (mut table, mut code) = ([0; 256], 0);
            while code < 256 {
                table[code] = code as u8;
                code += 1;
            }
            table
        };
        Self { codes, table: &SAME }
    }

    #[inline]
    pub fn at(self, cell: u32) -> u8 {
        self.table[usize::from(self.codes[cell as usize])]
    }

    /// Copies out, for each cell of a row, the byte of the cell that lies a step away.
    pub fn read_beside(
        self,
        shape: Shape,
        number: usize,
        step: Offset,
        off_board: u8,
        row: &mut [u8],
    ) {
        let step = shape.shortest(step);
        let source = step.and_then(|(down, _)| shape.cell((number as i64 + down, 0)));
        let Some((first, (_, right))) = source.zip(step) else { return row.fill(off_board) };
        let codes = &self.codes[first as usize..][..shape.width];
        let shift = right.rem_euclid(shape.width as i64) as usize;
        let (front, back) = row.split_at_mut(shape.width - shift);
        crate::translate(self.table, &codes[shift..], front);
        crate::translate(self.table, &codes[..shift], back);
        if !shape.wrap {
            if right < 0 { front } else { back }.fill(off_board);
        }
    }

    /// Copies out the row with that number.
    pub fn read_row(self, number: usize, row: &mut [u8]) {
        crate::translate(self.table, &self.codes[number * row.len()..][..row.len()], row);
    }
}

/// A board's size, and whether its edges join. Cells are numbered from 0 in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub height: usize,
    pub width: usize,
    pub wrap: bool,
}

impl Shape {
    pub fn cells(self) -> usize {
        self.height * self.width
    }

    /// A cell's row and column, from 0.
    #[inline]
    pub fn place(self, cell: u32) -> Offset {
        let width = self.width as u32;
        ((cell / width).into(), (cell % width).into())
    }

    /// The cell at a place, unless that is off the board.
    #[inline]
    pub fn cell(self, (row, column): Offset) -> Option<u32> {
        let (height, width) = (self.height as i64, self.width as i64);
        if (0..height).contains(&row) && (0..width).contains(&column) {
            Some((row * width + column) as u32)
        } else if self.wrap {
            Some((row.rem_euclid(height) * width + column.rem_euclid(width)) as u32)
        } else {
            None
        }
    }

    /// The cell that lies a step away.
    #[inline]
    pub fn beside(self, cell: u32, step: Offset) -> Option<u32> {
        let ((row, column), (down, right)) = (self.place(cell), self.shortest(step)?);
        self.cell((row + down, column + right))
    }

    /// The shortest step with the same effect, or `None` if it always leaves the board.
    #[inline]
    pub fn shortest(self, (down, right): Offset) -> Option<Offset> {
        let along = |distance: i64, size: usize| {
            if !self.wrap {
                return (distance.unsigned_abs() < size as u64).then_some(distance);
            }
            let (size, forward) = (size as i64, distance.rem_euclid(size as i64));
            Some(if 2 * forward > size { forward - size } else { forward })
        };
        along(down, self.height).zip(along(right, self.width))
    }
}
