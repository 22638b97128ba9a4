//! A grid as coloured characters.

use std::fmt::{self, Write};

use anstyle::{Ansi256Color, AnsiColor, Style};
use puz_model::{Cell, Grid, Model, Sort, Thing};
use unicode_width::UnicodeWidthStr;

use super::look::{FAINT, Look, STRONG, clip, pad};
use crate::Scene;

const INDENT: &str = "  ";

/// One cell of a drawing.
#[derive(Clone, Debug, Default)]
pub struct Tile {
    pub text: String,
    pub style: Style,
    /// What stands between it and the next cell to the right, in its style.
    pub link: Option<char>,
}

/// A scene's tiles, which can be drawn over before they are laid out.
#[derive(Clone, Debug)]
pub struct Canvas {
    pub grid: Grid,
    pub tiles: Vec<Tile>,
}

/// Lines of text that are equally wide on a screen.
#[derive(Clone, Debug, Default)]
pub struct Panel {
    pub lines: Vec<String>,
    pub width: usize,
}

impl Canvas {
    /// Whether the board is a grid that is small enough to be worth drawing.
    pub fn fits(model: &Model, look: Look) -> bool {
        const MOST_ROWS: u32 = 101;
        model.board.grid().is_ok_and(|grid| {
            grid.height <= MOST_ROWS && grid.width as usize + INDENT.len() <= look.width
        })
    }

    /// `None` unless the board fits.
    pub fn new(scene: &Scene, look: Look) -> Option<Self> {
        let grid = scene.model.board.grid().ok().filter(|_| Self::fits(scene.model, look))?;
        Some(Self::of_cells(scene, grid, &Vec::from_iter(0..grid.cell_count()), look))
    }

    /// A part of the board: its `cells` in reading order, which make up `grid`.
    pub fn of_cells(scene: &Scene, grid: Grid, cells: &[Cell], look: Look) -> Self {
        let mut tiles: Vec<_> = cells.iter().map(|&cell| tile(scene, cell, look)).collect();
        for ((count, &cell), tile) in (1..).zip(cells).zip(&mut tiles) {
            let block = scene.block_code(cell);
            let goes_on = count % grid.width != 0 && scene.block_code(cell + 1) == block;
            tile.link = (tile.style.get_bg_color().is_some() && (block.is_none() || goes_on))
                .then_some(' ');
        }
        Self { grid, tiles }
    }

    pub fn tile(&mut self, cell: Cell) -> &mut Tile {
        &mut self.tiles[cell as usize]
    }

    /// With a column between cells where there is room, which makes them about square.
    /// `None` if it is too wide even without.
    pub fn panel(&self, look: Look) -> Option<Panel> {
        let cell_width = self.tiles.iter().map(|tile| tile.text.width()).max().unwrap_or(1).max(1);
        let columns = self.grid.width as usize;
        let fits = |gap: usize| INDENT.len() + columns * (cell_width + gap) <= look.width;
        let could_run_together =
            self.tiles.iter().any(|tile| tile.text.is_ascii() && tile.text.len() > 1);
        let gap = usize::from(could_run_together || (cell_width == 1 && fits(1)));
        let row = |tiles: &[Tile]| {
            let mut line = String::new();
            for (at, tile) in tiles.iter().enumerate() {
                let before = at.checked_sub(1).and_then(|left| tiles[left].link).unwrap_or(' ');
                let padding = String::from(before).repeat(cell_width - tile.text.width());
                let link = String::from(tile.link.unwrap_or(' ')).repeat(gap);
                let (styled, bare) = if tile.link.is_some() { (&*link, "") } else { ("", &*link) };
                line += &format!(
                    "{}{bare}",
                    look.paint(tile.style, format_args!("{padding}{}{styled}", tile.text))
                );
            }
            line
        };
        let lines = || self.tiles.chunks(columns.max(1)).map(row).collect();
        fits(gap).then(|| Panel { lines: lines(), width: columns * (cell_width + gap) })
    }
}

fn tile(scene: &Scene, cell: Cell, look: Look) -> Tile {
    const WIDEST_SYMBOL: usize = 8;
    let mut text = clip(&scene.symbol(cell).to_string(), WIDEST_SYMBOL);
    let content = scene.content(cell);
    let colour_of = |thing: Thing| {
        use AnsiColor::*;
        [Yellow, Magenta, Green, Blue, Red][thing.kind.0 as usize % 5].on_default()
    };
    let style = match (scene.block_code(cell), content.piece, content.ground) {
        (Some(code), ..) => patch((code - scene.model.legend.first_piece()) as usize),
        (_, Some(piece), Thing::FLOOR) => colour_of(piece).bold(),
        (_, Some(piece), ground) if ground.label.is_some() => colour_of(piece).bold(),
        (_, Some(piece), _) => colour_of(piece).bold().underline(),
        (.., Thing::WALL) if look.colour && text.is_ascii() => {
            text = " ".into();
            Style::new().bg_color(Some(AnsiColor::BrightBlack.into()))
        }
        (.., ground)
            if ground == Thing::FLOOR
                || (ground.label.is_some() && scene.sort(ground) == Sort::Floor) =>
        {
            FAINT
        }
        (.., ground) => colour_of(ground),
    };
    Tile { text, style, link: None }
}

/// Dark text on one of a dozen backgrounds that are easy to tell apart.
pub fn patch(index: usize) -> Style {
    const BACKGROUNDS: [u8; 12] = [203, 75, 114, 221, 176, 80, 215, 147, 149, 218, 180, 109];
    Ansi256Color(16).on(Ansi256Color(BACKGROUNDS[index % BACKGROUNDS.len()]))
}

impl Panel {
    /// With a heading above, and more lines below.
    pub fn captioned(self, above: &str, below: &[String], look: Look) -> Self {
        let most = look.width.saturating_sub(INDENT.len());
        let widths = below.iter().map(|line| line.width()).chain([above.width()]);
        let width = widths.max().unwrap_or(0).min(most).max(self.width);
        let fitted = |text: &str| pad(&clip(text, width), width);
        let heading = (!above.is_empty()).then(|| look.paint(STRONG, fitted(above)).to_string());
        let widened = self.lines.into_iter().map(|line| line + &" ".repeat(width - self.width));
        let lines = heading.into_iter().chain(widened).chain(below.iter().map(|line| fitted(line)));
        Self { lines: lines.collect(), width }
    }
}

/// Sets panels side by side, in as many rows as the width needs. A blank line follows each row.
pub struct Shelf<'a> {
    out: &'a mut dyn Write,
    look: Look,
    row: Vec<Panel>,
}

impl<'a> Shelf<'a> {
    const GAP: &'static str = "   ";

    pub fn new(out: &'a mut dyn Write, look: Look) -> Self {
        Self { out, look, row: vec![] }
    }

    pub fn add(&mut self, panel: Panel) -> fmt::Result {
        let used: usize = self.row.iter().map(|panel| panel.width + Self::GAP.len()).sum();
        if INDENT.len() + used + panel.width > self.look.width {
            self.finish()?;
        }
        self.row.push(panel);
        Ok(())
    }

    pub fn finish(&mut self) -> fmt::Result {
        let height = self.row.iter().map(|panel| panel.lines.len()).max().unwrap_or(0);
        for at in 0..height {
            let line_of = |panel: &Panel| {
                panel.lines.get(at).cloned().unwrap_or_else(|| pad("", panel.width))
            };
            let line = self.row.iter().map(line_of).collect::<Vec<_>>().join(Self::GAP);
            writeln!(self.out, "{}", format!("{INDENT}{line}").trim_end())?;
        }
        self.row.clear();
        if height > 0 { self.out.write_char('\n') } else { Ok(()) }
    }
}
