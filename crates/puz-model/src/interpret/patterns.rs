//! The ways that a pattern matches, and what it leaves.

use super::{Desk, Site};
use crate::{
    Cell, Content, Evaluator, Grid, Halt, Pair, Pattern, PieceWrite, Selector, State, Test, Thing,
    Value, Write,
};

impl Pattern {
    /// Where it may start, in some direction: each cell or piece, seen from an element that must lie on it.
    pub fn origins(&self, grid: Grid, direction: Pair, pieces: Option<&[Cell]>) -> Vec<Pair> {
        // Only elements up to the run are at a known distance from the first.
        let fixed = &self.left[..self.run.map_or(self.left.len(), |run| run.left + 1)];
        let on_piece =
            fixed.iter().position(|test| test.what.as_ref().is_some_and(Selector::needs_piece));
        let on_board = fixed.iter().position(|test| !test.matches_off_board());
        let back = |element: usize, cell: Cell| {
            grid.shifted(grid.pair(cell), direction, -(element as i64))
        };
        if let (Some(element), Some(pieces)) = (on_piece, pieces) {
            return pieces.iter().map(|&cell| back(element, cell)).collect();
        }
        let elements = on_board.map_or(0..fixed.len(), |element| element..element + 1);
        let mut origins: Vec<_> = elements
            .flat_map(|element| (0..grid.cell_count()).map(move |cell| back(element, cell)))
            .collect();
        origins.sort_unstable();
        origins.dedup();
        origins
    }

    /// The cells that it covers, or `None` if it would overlap itself or its run leave the board.
    pub fn cover(
        &self,
        grid: Grid,
        from: Pair,
        direction: Pair,
        length: usize,
    ) -> Option<Vec<Option<Cell>>> {
        let offsets = 0..(self.left.len() + length - 1) as i64;
        let cells: Vec<_> =
            offsets.map(|offset| grid.cell(grid.shifted(from, direction, offset))).collect();
        let overlaps = grid.wrap && cells[1..].contains(&cells[0]);
        let run_is_on_board = self
            .run
            .is_none_or(|run| cells[run.left..run.left + length].iter().all(Option::is_some));
        (!overlaps && run_is_on_board).then_some(cells)
    }

    /// Which covered cell a `Copy` of an element takes its piece from, at one place in the right side's run.
    pub fn source(&self, element: usize, repeat: usize, length: usize) -> usize {
        match self.run {
            Some(run) if element == run.left => element + repeat,
            Some(run) if element > run.left => element + length - 1,
            _ => element,
        }
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn rewrite(
        &mut self,
        pattern: &Pattern,
        state: &State,
        desk: &mut Desk<'_, 'a>,
    ) -> Result<bool, Halt> {
        let Ok(grid) = self.model.board.grid() else { return Ok(true) };
        let directions =
            pattern.directions.map_or(Ok(vec![Pair::ZERO]), |list| self.directions(list, state))?;
        let pieces: Vec<_> = state.pieces.iter().map(|entry| entry.0).collect();
        let mut places = vec![];
        for &direction in &directions {
            let origins = pattern.origins(grid, direction, Some(&pieces));
            self.meter.work(origins.len() as u64)?;
            self.budget.reserve(&mut places, origins.len())?;
            places.extend(origins.into_iter().map(|from| (from, direction)));
        }
        self.budget.admit::<(Pair, Pair)>(places.len() / 2)?;
        places.sort_by_key(|place| place.0);

        for (from, direction) in places {
            for length in 1..=pattern.run.map_or(1, |_| usize::MAX) {
                let Some(cells) = pattern.cover(grid, from, direction, length) else { break };
                let site = Site {
                    from: Value::Pair(from),
                    to: Value::Pair(grid.shifted(from, direction, 1)),
                    direction: pattern.directions.map(|_| direction),
                    length: length as u32,
                };
                self.enter(&site);
                let matched = self.matched(pattern, &cells, length, state)?;
                if matched == cells.len() {
                    desk.begin(self, Some(site), state)?;
                    if self.leave(pattern, &cells, length, state, &mut desk.draft.next)?
                        && !desk.submit(self)?
                    {
                        return Ok(false);
                    }
                } else if pattern.run.is_some_and(|run| matched < run.left + length) {
                    break;
                }
            }
        }
        Ok(true)
    }

    /// How many cells pass their tests before one fails.
    fn matched(
        &mut self,
        pattern: &Pattern,
        cells: &[Option<Cell>],
        length: usize,
        state: &State,
    ) -> Result<usize, Halt> {
        self.meter.work(cells.len() as u64)?;
        for (at, (element, _)) in
            pattern.spread(pattern.run.map(|run| run.left), length).enumerate()
        {
            if !self.test(&pattern.left[element], cells[at], state)? {
                return Ok(at);
            }
        }
        Ok(cells.len())
    }

    fn test(&mut self, test: &Test, cell: Option<Cell>, state: &State) -> Result<bool, Halt> {
        let content = match cell {
            Some(cell) if test.what.is_some() && state.block_at(cell).is_some() => {
                return Ok(false);
            }
            Some(cell) => state.content(self.model, cell),
            None if test.matches_off_board() => Content::OFF_BOARD,
            None => return Ok(false),
        };
        for selector in test.selectors() {
            if !self.passes(selector, content, state)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Writes the right side, and says whether that is legal.
    fn leave(
        &mut self,
        pattern: &Pattern,
        cells: &[Option<Cell>],
        length: usize,
        state: &State,
        next: &mut State,
    ) -> Result<bool, Halt> {
        let model = self.model;
        for (&cell, (element, repeat)) in
            cells.iter().zip(pattern.spread(pattern.run.map(|run| run.right), length))
        {
            let write = pattern.right[element];
            let copied = match write.piece {
                PieceWrite::Copy(source) => cells[pattern.source(source, repeat, length)]
                    .and_then(|cell| state.content(model, cell).piece),
                _ => None,
            };
            if write != Write::KEEP && !self.write(write, copied, cell, state, next)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Rewrites one cell, and says whether that is legal.
    pub(super) fn write(
        &mut self,
        write: Write,
        copied: Option<Thing>,
        cell: Option<Cell>,
        state: &State,
        next: &mut State,
    ) -> Result<bool, Halt> {
        let Some(cell) = cell.filter(|&cell| next.block_at(cell).is_none()) else {
            return Ok(false);
        };
        match write.piece {
            PieceWrite::Keep => {}
            PieceWrite::Clear | PieceWrite::Copy(_) => next.set_piece(cell, copied),
            PieceWrite::New(piece) => next.set_piece(cell, Some(self.thing(piece, state)?)),
        }
        match write.ground {
            Some(ground) => next.set_ground(self.model, cell, self.thing(ground, state)?),
            None if write.piece != PieceWrite::Keep && next.is_wall(self.model, cell) => {
                next.set_ground(self.model, cell, Thing::FLOOR)
            }
            None => {}
        }
        Ok(true)
    }
}
