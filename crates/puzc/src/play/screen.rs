//! A game as lines of text.

use std::collections::HashSet;

use anstyle::Style;
use puz_model::{Cell, Grid, Halt};
use puz_render::text::look::{BAD, DOUBTFUL, FAINT, FOUND, GOOD, STRONG, clip, counted};
use puz_render::text::{Canvas, Look, describe_state};
use puz_render::{limit_in_words, moves};

use super::advice::Outlook;
use super::{Choice, Game};

const MOST_LISTED: usize = 9;

impl Game<'_> {
    /// At most `height` lines, none wider than the look's width. A big board scrolls.
    pub fn screen(
        &self,
        heading: &str,
        has_levels: bool,
        look: Look,
        height: usize,
    ) -> Vec<String> {
        let line = |style: Style, text: &str| look.paint(style, clip(text, look.width)).to_string();
        let wrapped = |style, text: &str| {
            Vec::from_iter(look.wrap(text).iter().map(|part| line(style, part)))
        };
        let mut below = vec![String::new()];
        let (style, notice) = self.notice();
        below.extend(wrapped(style, &notice));
        below.extend(wrapped(FAINT, &self.keys(has_levels)));

        let mut lines = vec![line(STRONG, heading), line(FAINT, &self.score()), String::new()];
        let room = height.saturating_sub(lines.len() + below.len());
        let has_grid = self.instance.model.board.grid().is_ok();
        let mut state = describe_state(self.scene(), !has_grid);
        state.truncate(room / 2);
        let list = self.list((room / 3).clamp(1, MOST_LISTED));
        let rows = room.saturating_sub(state.len() + list.len() + usize::from(!list.is_empty()));
        lines.extend(self.board(look, rows).unwrap_or_default());
        lines.extend(state.iter().map(|text| line(Style::new(), &format!("  {text}"))));
        lines.extend((!list.is_empty()).then(String::new));
        lines.extend(list.iter().map(|(style, text)| line(*style, text)));
        lines.extend(below);
        lines.truncate(height);
        lines
    }

    /// `4 moves · cost 6`
    pub fn score(&self) -> String {
        let (count, unit) = (self.steps().count() as u64, self.instance.model.unit);
        match unit.show(self.cost()) {
            cost if cost == count.to_string() => counted(count, "move"),
            cost => format!("{} · cost {cost}", counted(count, "move")),
        }
    }

    /// The part of the grid around the action, with the picked piece and move marked.
    fn board(&self, look: Look, rows: usize) -> Option<Vec<String>> {
        let scene = self.scene();
        let grid = scene.model.board.grid().ok()?;
        let hinted = self.hinted();
        let piece = self.controls.piece;
        let target = hinted.or(self.controls.picked().filter(|_| !self.controls.is_steered));
        let target = target.and_then(|choice| choice.target);
        let block = piece.and_then(|cell| scene.state.block_at(cell));
        let marked = block.map_or_else(|| Vec::from_iter(piece), |block| block.cells.clone());
        let stood = self.stops().filter(|&stop| *stop != *scene.state);
        let stood: HashSet<Cell> = stood.flat_map(|stop| &stop.pieces).map(|each| each.0).collect();

        let first_mover = self.controls.choices().iter().find_map(|choice| choice.mover);
        let first_piece = scene.state.pieces.first().map(|&(cell, _)| cell);
        let focus = grid.pair(piece.or(first_mover).or(target).or(first_piece).unwrap_or(0));
        let mut size = Grid { height: grid.height.min(rows.max(1) as u32), ..grid };
        size.width = grid.width.min(look.width.saturating_sub(2) as u32 / 2);
        // How wide the symbols are is known only once they are drawn.
        while size.width > 0 {
            let start = |middle: i64, shown: u32, whole: u32| {
                (middle as u32 - 1).saturating_sub(shown / 2).min(whole - shown)
            };
            let top = start(focus.row, size.height, grid.height);
            let left = start(focus.col, size.width, grid.width);
            let rows = (top..top + size.height).map(|row| row * grid.width + left);
            let cells: Vec<Cell> = rows.flat_map(|first| first..first + size.width).collect();
            let mut canvas = Canvas::of_cells(scene, size, &cells, look);
            for (cell, tile) in cells.iter().zip(&mut canvas.tiles) {
                if marked.contains(cell) {
                    tile.style = STRONG.invert();
                } else if target == Some(*cell) && block.is_none() {
                    tile.style = FOUND.invert();
                } else if stood.contains(cell) {
                    (tile.text, tile.style) = ("•".into(), FOUND);
                }
            }
            match canvas.panel(look) {
                Some(panel) => {
                    return Some(panel.lines.iter().map(|row| format!("  {row}")).collect());
                }
                None => size.width = size.width * 3 / 4,
            }
        }
        None
    }

    /// The picked piece, and the page of the list that the cursor is on.
    fn list(&self, rows: usize) -> Vec<(Style, String)> {
        let (model, controls) = (self.scene().model, &self.controls);
        let piece = controls.piece.map(|cell| {
            let place = model.cell_name(cell);
            (Style::new(), format!("  Picked: {} at {place}", self.scene().symbol(cell)))
        });
        let first = controls.cursor / rows * rows;
        let page = controls.listed().enumerate().skip(first).take(rows).map(|(at, choice)| {
            let (style, pointer) =
                if at == controls.cursor { (FOUND, '▸') } else { (Style::new(), ' ') };
            (style, format!("{pointer} {}. {}", at + 1, self.words(choice)))
        });
        let more = controls.listed().len().saturating_sub(first + rows);
        let more = (more > 0).then(|| (FAINT, format!("  … and {more} more")));
        piece.into_iter().chain(page).chain(more).collect()
    }

    fn words(&self, choice: &Choice) -> String {
        let model = self.scene().model;
        match (&choice.step, choice.target) {
            (Some(step), _) => moves::words(self.scene(), step).join(" "),
            (None, cell) => {
                format!("start at {}", model.cell_name(cell.unwrap_or(0)))
            }
        }
    }

    fn notice(&self) -> (Style, String) {
        let unit = self.instance.model.unit;
        let plain = |text: &str| (DOUBTFUL, text.to_owned());
        match (self.outlook(), self.hinted()) {
            _ if self.is_solved => (GOOD, self.praise()),
            (Some(Outlook::Lost), _) => (BAD, self.regret()),
            _ if self.controls.choices().is_empty() => plain("No move is legal here."),
            (Some(Outlook::Solvable { cost, is_least, .. }), Some(choice)) => {
                let (words, cost) = (self.words(choice), unit.show(*cost));
                let about = if *is_least { "" } else { "at most " };
                (FOUND, format!("Hint: {words}, with {about}{cost} to go. Enter makes the move."))
            }
            _ if !self.wants_hint => plain(""),
            (Some(Outlook::Unknown(Halt::Limit(limit))), _) => {
                (DOUBTFUL, format!("No hint: the solver ran {}.", limit_in_words(*limit)))
            }
            (Some(Outlook::Unknown(Halt::Fault(_))), _) => {
                plain("No hint: the rules have an error, which `puzc solve` shows.")
            }
            _ if self.has_hints() => plain("Thinking…"),
            _ if self.is_tour() => plain("No hint: `puzc solve` shows a whole tour."),
            _ => plain("No hint: this puzzle has no goal."),
        }
    }

    fn praise(&self) -> String {
        match self.outlooks.of(&self.history[0].scene.state) {
            Some(&Outlook::Solvable { cost, is_least: true, .. }) if cost == self.cost() => {
                "Solved, and there is no better way.".into()
            }
            Some(&Outlook::Solvable { cost, .. }) if cost < self.cost() => {
                format!("Solved. It can be done in {}.", self.instance.model.unit.show(cost))
            }
            _ => "Solved.".into(),
        }
    }

    fn regret(&self) -> String {
        let mut outlooks =
            self.history.iter().rev().map(|each| self.outlooks.of(&each.scene.state));
        if outlooks.clone().all(|outlook| matches!(outlook, Some(Outlook::Lost))) {
            return "This puzzle has no solution.".into();
        }
        let way_back =
            outlooks.position(|outlook| matches!(outlook, Some(Outlook::Solvable { .. })));
        let way_back =
            way_back.map(|moves| format!(" It could {} ago.", counted(moves as u64, "move")));
        format!("This can no longer be solved.{}", way_back.unwrap_or_default())
    }

    fn keys(&self, has_levels: bool) -> String {
        let (controls, is_on) = (&self.controls, !self.controls.choices().is_empty());
        let has_list = controls.listed().len() > 0;
        let keys = [
            (is_on && controls.is_steered, "arrows move"),
            (has_list && !controls.is_steered, "arrows pick"),
            (is_on && controls.picks_pieces, "tab next piece"),
            (controls.listed().len() > 1, "space next move"),
            (has_list, "enter/1-9 play"),
            (is_on && self.has_hints(), "h hint"),
            (true, "u undo"),
            (true, "r restart"),
            (has_levels, "n/p level"),
            (true, "q quit"),
        ];
        // A key and its meaning stay on one line.
        let shown = keys.iter().filter(|(applies, _)| *applies);
        Vec::from_iter(shown.map(|(_, key)| key.replace(' ', "\u{a0}"))).join("  ")
    }
}
