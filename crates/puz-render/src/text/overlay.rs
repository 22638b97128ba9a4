//! Trails and regions, drawn over a board.

use std::collections::HashMap;

use puz_model::{Cell, Content, Instance, Pair, Path};

use super::canvas::{Canvas, Panel, Tile, patch};
use super::look::{FOUND, Look};
use crate::Scene;
use crate::trail::Trail;

impl Canvas {
    /// As a line where all steps are to a side, as arrows where some are to a corner, and else as
    /// numbers. The ends and other rare symbols stay in view.
    pub(super) fn draw_trail(&mut self, start: &Scene, trail: &Trail) {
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
        let landmarks = landmarks(start);
        let marks = if is_within(1) { self.lines(trail) } else { arrows(trail) };
        for (cell, mark) in marks {
            let tile = self.tile(cell);
            tile.style = FOUND;
            if !landmarks.contains(&cell) {
                tile.text = mark.into();
            }
        }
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
    pub(super) fn draw_regions(&mut self, by_cell: &[u32]) {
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

/// The cells that hold something rare, such as the piece, an exit or a key.
fn landmarks(scene: &Scene) -> Vec<Cell> {
    const RARE: usize = 2;
    let mut by_content = HashMap::<Content, Vec<Cell>>::new();
    for cell in 0..scene.model.board.cell_count() {
        by_content.entry(scene.content(cell)).or_default().push(cell);
    }
    let mut kind_counts = HashMap::new();
    for (content, cells) in &by_content {
        *kind_counts.entry(content.ground.kind).or_insert(0) += cells.len();
    }
    // A kind that covers the board is a landscape, however rare one of its labels is.
    let is_landscape = |content: &Content| {
        content.ground == Content::FLOOR.ground
            || kind_counts[&content.ground.kind] > scene.model.board.cell_count() as usize / 2
    };
    by_content.retain(|content, cells| {
        content.piece.is_some() || (cells.len() <= RARE && !is_landscape(content))
    });
    by_content.into_values().flatten().collect()
}

fn arrows(trail: &Trail) -> Vec<(Cell, char)> {
    const ARROWS: [[char; 3]; 3] = [['↖', '↑', '↗'], ['←', '•', '→'], ['↙', '↓', '↘']];
    let arrow = |Pair { row, col }| ARROWS[(row + 1) as usize][(col + 1) as usize];
    let leaving = trail.hops.iter().map(|&(_, direction)| arrow(direction.unwrap_or_default()));
    trail.cells().zip(leaving.chain(['●'])).collect()
}

/// The trail alone in braille dots, for a grid that is too big to draw.
pub fn sketch(instance: &Instance, path: &Path, look: Look) -> Option<Panel> {
    const MOST_LINES: u32 = 16;
    const DOTS: [[u32; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
    let grid = instance.model.board.grid().ok()?;
    let most_columns = look.width.saturating_sub(4).clamp(1, 76) as u32;
    let scale = grid.height.div_ceil(MOST_LINES * 4).max(grid.width.div_ceil(most_columns * 2));
    let width = grid.width.div_ceil(scale * 2) as usize;
    let mut dots = vec![0; width * grid.height.div_ceil(scale * 4) as usize];
    Trail::for_each_cell(instance, path, |cell| {
        let (row, column) =
            ((cell / grid.width / scale) as usize, (cell % grid.width / scale) as usize);
        dots[row / 4 * width + column / 2] |= DOTS[row % 4][column % 2];
    })?;
    let line = |dots: &[u32]| {
        let braille =
            |&dots: &u32| char::from_u32(0x2800 + dots).filter(|_| dots != 0).unwrap_or(' ');
        format!("│{}│", look.paint(FOUND, dots.iter().map(braille).collect::<String>()))
    };
    let edge = "─".repeat(width);
    let lines = [format!("╭{edge}╮")].into_iter().chain(dots.chunks(width).map(line));
    let panel = Panel { lines: lines.chain([format!("╰{edge}╯")]).collect(), width: width + 2 };
    let note = format!("The path across {} by {} cells", grid.height, grid.width);
    Some(panel.captioned("", &[note], look))
}
