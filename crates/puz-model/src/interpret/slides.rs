//! The ways that a `slide` matches.

use super::{Desk, Site};
use crate::{
    Along, Block, Board, Cell, Content, Distance, Evaluator, Grid, Halt, LocalId, Pair, Slide,
    Span, State, Thing,
};

/// A piece or a block that may slide.
struct Slider<'s> {
    cells: &'s [Cell],
    thing: Thing,
    block: Option<usize>,
}

impl Slider<'_> {
    fn move_to(&self, mut cells: Vec<Cell>, next: &mut State) {
        if let Some(block) = self.block {
            cells.sort_unstable();
            next.blocks[block] = Block { cells, kind: self.thing.kind };
            next.blocks.sort();
        } else {
            next.set_piece(self.cells[0], None);
            next.set_piece(cells[0], Some(self.thing));
        }
    }
}

impl Grid {
    /// The directions along cells that make one row or one column.
    pub fn lengthwise(self, cells: &[Cell]) -> Vec<Pair> {
        let first = self.pair(cells[0]);
        let one_row = cells.iter().all(|&cell| self.pair(cell).row == first.row);
        let one_column = cells.iter().all(|&cell| self.pair(cell).col == first.col);
        Pair::ORTHOGONAL
            .into_iter()
            .filter(|way| if way.row == 0 { one_row } else { one_column })
            .collect()
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn slide(
        &mut self,
        slide: &Slide,
        state: &State,
        desk: &mut Desk<'_, 'a>,
    ) -> Result<bool, Halt> {
        let listed = if let Along::Directions(list) = slide.along {
            self.directions(list, state)?
        } else {
            vec![]
        };
        let pieces = state.pieces.iter().map(|(cell, thing)| Slider {
            cells: std::slice::from_ref(cell),
            thing: *thing,
            block: None,
        });
        let blocks = state.blocks.iter().enumerate();
        let blocks = blocks.map(|(at, block)| Slider {
            cells: &block.cells,
            thing: Thing::plain(block.kind),
            block: Some(at),
        });
        let mut sliders: Vec<_> = pieces
            .chain(blocks)
            .filter(|slider| slide.what.kinds.contains(slider.thing.kind))
            .collect();
        sliders.sort_by_key(|slider| slider.cells[0]);

        for slider in &sliders {
            if !self.passes(
                &slide.what,
                Content { piece: Some(slider.thing), ..Content::FLOOR },
                state,
            )? {
                continue;
            }
            let go_on = match (&self.model.board, slide.along) {
                (Board::Grid(grid), Along::Lengthwise) => self.slide_on_grid(
                    *grid,
                    slider,
                    &grid.lengthwise(slider.cells),
                    slide.distance,
                    state,
                    desk,
                )?,
                (Board::Grid(grid), _) => {
                    self.slide_on_grid(*grid, slider, &listed, slide.distance, state, desk)?
                }
                _ => self.slide_on_graph(slider, state, desk)?,
            };
            if !go_on {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn slide_on_graph(
        &mut self,
        slider: &Slider,
        state: &State,
        desk: &mut Desk<'_, 'a>,
    ) -> Result<bool, Halt> {
        let model = self.model;
        let leaving = model
            .board
            .graph()
            .into_iter()
            .flat_map(|graph| graph.adjacency().leaving(slider.cells[0]));
        for (to, weight) in leaving.filter(|&(to, _)| state.is_open(model, to)) {
            let site = self.site(slider, &[to], None)?;
            desk.begin(self, Some(site), state)?;
            slider.move_to(vec![to], &mut desk.draft.next);
            desk.draft.cost = weight.unwrap_or(desk.draft.cost);
            if !desk.submit(self)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn slide_on_grid(
        &mut self,
        grid: Grid,
        slider: &Slider,
        directions: &[Pair],
        distance: Distance,
        state: &State,
        desk: &mut Desk<'_, 'a>,
    ) -> Result<bool, Halt> {
        let model = self.model;
        let from = grid.pair(slider.cells[0]);
        for &direction in directions {
            let covered = |steps: usize| {
                slider.cells.iter().map(move |&cell| {
                    grid.cell(grid.shifted(grid.pair(cell), direction, steps as i64))
                })
            };
            let is_free = |cell: Cell| {
                state.is_open(model, cell) || slider.cells.binary_search(&cell).is_ok()
            };
            let fits = |steps| covered(steps).all(|cell| cell.is_some_and(is_free));
            let line = grid.line(from, direction).take(if distance == Distance::One {
                1
            } else {
                usize::MAX
            });
            let passed: Vec<_> =
                line.zip(1..).take_while(|&(_, steps)| fits(steps)).map(|(cell, _)| cell).collect();
            let fewest = match distance {
                // What still fits a step further on has come full circle.
                Distance::UntilBlocked if fits(passed.len() + 1) => continue,
                Distance::UntilBlocked => passed.len().max(1),
                Distance::One | Distance::Any => 1,
            };
            for steps in fewest..=passed.len() {
                let site = self.site(slider, &passed[..steps], Some(direction))?;
                desk.begin(self, Some(site), state)?;
                slider.move_to(covered(steps).flatten().collect(), &mut desk.draft.next);
                if !desk.submit(self)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Also binds `passed`.
    fn site(
        &mut self,
        slider: &Slider,
        passed: &[Cell],
        direction: Option<Pair>,
    ) -> Result<Site, Halt> {
        let board = &self.model.board;
        if self.model.rules.exprs.reads_passed() {
            self.bind(LocalId::PASSED, self.named(passed, Span::default())?);
        }
        let (from, to) = (board.name(slider.cells[0]), board.name(passed[passed.len() - 1]));
        Ok(Site { from, to, direction, length: passed.len() as u32 })
    }
}
