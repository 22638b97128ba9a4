//! Trails and regions, drawn over a board.

use std::collections::HashMap;

use puz_model::{Cell, Pair};

use super::canvas::{Canvas, Panel, Tile, patch};
use super::look::{FOUND, Look};
use crate::Trail;

impl Canvas {
    /// As a line where all steps are to a side, as arrows where some are to a corner, and else as
    /// numbers. The ends and other rare symbols stay in view.
    pub fn draw_trail(&mut self, trail: &Trail) {
        let is_within = |most_steps: i64| {
            let mut directions = trail.hops.iter().filter_map(|&(_, direction)| direction);
            directions.all(|Pair { row, col }| {
                matches!((row, col), (-1..=1, -1..=1)) && row.abs() + col.abs() <= most_steps
            })
        };
        if !is_within(2) {
            let numbered: Vec<_> = trail.cells().enumerate().collect();
            for (number, cell) in numbered.into_iter().rev() {
                *self.tile(cell) = Tile { text: number.to_string(), style: FOUND, link: None };
            }
            return;
        }
        let landmarks = self.landmarks(trail);
        let marks = if is_within(1) { self.lines(trail) } else { arrows(trail) };
        for (cell, mark) in marks {
            let tile = self.tile(cell);
            tile.style = FOUND;
            if !landmarks.contains(&cell) {
                tile.text = mark.into();
            }
        }
    }

    fn landmarks(&self, trail: &Trail) -> Vec<Cell> {
        const RARE: usize = 2;
        let mut cells_by_text = HashMap::<&str, Vec<Cell>>::new();
        for (cell, tile) in (0..).zip(&self.tiles) {
            cells_by_text.entry(&tile.text).or_default().push(cell);
        }
        let is_rare = |text: &str, cells: &[Cell]| {
            cells.len() <= RARE
                && !text.starts_with(|first: char| first.is_numeric() || ". ".contains(first))
        };
        let rare = cells_by_text.into_iter().filter(|(text, cells)| is_rare(text, cells));
        rare.flat_map(|(_, cells)| cells).chain([trail.start]).collect()
    }

    /// Also links the tiles that the line joins sideways.
    fn lines(&mut self, trail: &Trail) -> Vec<(Cell, char)> {
        /// By the sides that the line leaves through: a bit each, in the order of `ORTHOGONAL`.
        const JOINTS: [char; 16] =
            ['•', '╵', '╴', '╯', '╶', '╰', '─', '┴', '╷', '│', '╮', '┤', '╭', '├', '┬', '┼'];
        let mut sides = HashMap::<Cell, usize>::new();
        for (from, &(to, direction)) in trail.cells().zip(&trail.hops) {
            let side = Pair::ORTHOGONAL.iter().position(|&side| Some(side) == direction);
            *sides.entry(from).or_default() |= side.map_or(0, |side| 1 << side);
            *sides.entry(to).or_default() |= side.map_or(0, |side| 8 >> side);
        }
        for (&cell, sides) in &sides {
            self.tile(cell).link = (sides & 0b100 != 0).then_some('─');
        }
        let end = trail.end();
        let joint =
            |(cell, sides): (Cell, usize)| (cell, if cell == end { '●' } else { JOINTS[sides] });
        sides.into_iter().map(joint).collect()
    }

    /// `by_cell` holds 0 outside any region. Each region gets a colour and a letter, largest first.
    pub fn draw_regions(&mut self, by_cell: &[u32]) {
        for (tile, &region) in self.tiles.iter_mut().zip(by_cell) {
            *tile = match (region as usize).checked_sub(1) {
                Some(index) => {
                    let letter = ('A'..='Z').chain('a'..='z').nth(index % 52).unwrap_or('?');
                    Tile { text: letter.into(), style: patch(index + 1), link: Some(' ') }
                }
                None => Tile { text: "·".into(), style: super::look::FAINT, link: None },
            };
        }
    }
}

fn arrows(trail: &Trail) -> Vec<(Cell, char)> {
    const ARROWS: [[char; 3]; 3] = [['↖', '↑', '↗'], ['←', '•', '→'], ['↙', '↓', '↘']];
    let arrow = |Pair { row, col }| ARROWS[(row + 1) as usize][(col + 1) as usize];
    let leaving = trail.hops.iter().map(|&(_, direction)| arrow(direction.unwrap_or_default()));
    trail.cells().zip(leaving.chain(['●'])).collect()
}

/// The trail alone in braille dots, for a grid that is too big to draw.
pub fn sketch(trail: &Trail, look: Look) -> Panel {
    const MOST_LINES: u32 = 16;
    const DOTS: [[u32; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
    let grid = trail.grid;
    let most_columns = look.width.saturating_sub(4).clamp(1, 76) as u32;
    let scale = grid.height.div_ceil(MOST_LINES * 4).max(grid.width.div_ceil(most_columns * 2));
    let width = grid.width.div_ceil(scale * 2) as usize;
    let mut dots = vec![0; width * grid.height.div_ceil(scale * 4) as usize];
    for cell in trail.cells() {
        let (row, column) =
            ((cell / grid.width / scale) as usize, (cell % grid.width / scale) as usize);
        dots[row / 4 * width + column / 2] |= DOTS[row % 4][column % 2];
    }
    let line = |dots: &[u32]| {
        let braille =
            |&dots: &u32| char::from_u32(0x2800 + dots).filter(|_| dots != 0).unwrap_or(' ');
        format!("│{}│", look.paint(FOUND, dots.iter().map(braille).collect::<String>()))
    };
    let edge = "─".repeat(width);
    let lines = [format!("╭{edge}╮")].into_iter().chain(dots.chunks(width).map(line));
    Panel { lines: lines.chain([format!("╰{edge}╯")]).collect(), width: width + 2 }
}
