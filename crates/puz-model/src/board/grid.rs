//! The geometry of a rectangle.

use crate::{Cell, Pair};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    pub height: u32,
    pub width: u32,
    /// Whether opposite edges join.
    pub wrap: bool,
}

impl Grid {
    pub fn cell_count(self) -> u32 {
        self.height * self.width
    }

    #[inline]
    pub fn pair(self, cell: Cell) -> Pair {
        Pair::new(i64::from(cell / self.width) + 1, i64::from(cell % self.width) + 1)
    }

    /// `None` off the board.
    #[inline]
    pub fn cell(self, pair: Pair) -> Option<Cell> {
        let along = |place: i64, size: u32| match i64::from(size) {
            size if (1..=size).contains(&place) => Some(place as u32 - 1),
            size if self.wrap => Some(((place.rem_euclid(size) + size - 1) % size) as u32),
            _ => None,
        };
        Some(along(pair.row, self.height)? * self.width + along(pair.col, self.width)?)
    }

    /// `times` steps on from `from`. With `wrap` that is on the board.
    #[inline]
    pub fn shifted(self, from: Pair, direction: Pair, times: i64) -> Pair {
        let along = |place: i64, step: i64, size: u32| {
            let exact = i128::from(place) + i128::from(step) * i128::from(times);
            let kept = if self.wrap { (exact - 1).rem_euclid(size.into()) + 1 } else { exact };
            kept.clamp(i64::MIN.into(), i64::MAX.into()) as i64
        };
        Pair::new(
            along(from.row, direction.row, self.height),
            along(from.col, direction.col, self.width),
        )
    }

    #[inline]
    pub fn step(self, from: Cell, direction: Pair) -> Option<Cell> {
        self.cell(self.shifted(self.pair(from), direction, 1))
    }

    /// The cells in line from `from`, without it, up to the edge or until they would come full circle.
    pub fn line(self, from: Pair, direction: Pair) -> impl Iterator<Item = Cell> {
        let origin = self.cell(from);
        let cells = (1..).map_while(move |times| self.cell(self.shifted(from, direction, times)));
        cells.take_while(move |&cell| Some(cell) != origin)
    }
}

impl From<Grid> for search_core::grid::Shape {
    fn from(grid: Grid) -> Self {
        Self { height: grid.height as usize, width: grid.width as usize, wrap: grid.wrap }
    }
}
