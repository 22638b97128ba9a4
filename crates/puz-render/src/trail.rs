//! The way that a lone piece takes.

use puz_model::{Cell, Grid, Instance, Pair, Path, Step};

use crate::{Replay, moves};

/// Where the piece starts, if there is just one.
pub(crate) fn lone_piece(path: &Path) -> Option<Cell> {
    let [(start, _)] = path.start.pieces[..] else { return None };
    path.start.blocks.is_empty().then_some(start)
}

/// Visits each step with the cell where it leaves the piece. `None` once there is not just one.
pub(crate) fn follow_lone_piece(
    instance: &Instance,
    path: &Path,
    mut visit: impl FnMut(&Step, Cell),
) -> Option<()> {
    let model = &*instance.model;
    if moves::is_lone_slider(model, path) {
        for step in &path.steps {
            visit(step, model.board.cell(&step.site.as_ref()?.to)?);
        }
    } else {
        let mut replay = Replay::new(instance, path);
        while let Some(step) = replay.advance() {
            let [(cell, _)] = replay.scene().state.pieces[..] else { return None };
            visit(step, cell);
        }
    }
    Some(())
}

/// Each cell of a grid that the piece stands on or passes, in order.
#[derive(Clone, Debug)]
pub struct Trail {
    pub grid: Grid,
    pub start: Cell,
    /// Each later cell, with the step that enters it; `None` where the piece was put there.
    pub hops: Vec<(Cell, Option<Pair>)>,
}

impl Trail {
    /// `None` unless the board is a grid with exactly one piece all along the path, and it moves.
    pub fn of(instance: &Instance, path: &Path) -> Option<Self> {
        Self::follow(instance, path, |_| {}).filter(|trail| !trail.hops.is_empty())
    }

    /// Visits its cells, some twice, without holding them all. `None` where there is no trail.
    pub fn for_each_cell(
        instance: &Instance,
        path: &Path,
        mut visit: impl FnMut(Cell),
    ) -> Option<()> {
        let mut has_moved = false;
        Self::follow(instance, path, |trail| {
            trail.cells().for_each(&mut visit);
            has_moved |= !trail.hops.is_empty();
            trail.start = trail.end();
            trail.hops.clear();
        })?;
        has_moved.then_some(())
    }

    fn follow(
        instance: &Instance,
        path: &Path,
        mut after_step: impl FnMut(&mut Self),
    ) -> Option<Self> {
        let (grid, start) = (instance.model.board.grid().ok()?, lone_piece(path)?);
        let mut trail = Self { grid, start, hops: vec![] };
        follow_lone_piece(instance, path, |step, cell| {
            trail.extend(cell, step);
            after_step(&mut trail);
        })?;
        Some(trail)
    }

    pub fn end(&self) -> Cell {
        self.hops.last().map_or(self.start, |&(cell, _)| cell)
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        [self.start].into_iter().chain(self.hops.iter().map(|&(cell, _)| cell))
    }

    /// Goes on to `cell`: along the step's direction if that leads there, else by its own end.
    pub(crate) fn extend(&mut self, cell: Cell, step: &Step) {
        let site = step.site.as_ref();
        let direction = site.and_then(|site| site.direction);
        let halfway = site.and_then(|site| self.grid.cell(site.to.as_pair().ok()?));
        if self.walk(cell, direction) {
            return;
        }
        halfway.map(|halfway| self.walk(halfway, direction));
        self.hops.push((cell, None));
    }

    fn walk(&mut self, target: Cell, direction: Option<Pair>) -> bool {
        let (before, from) = (self.hops.len(), self.end());
        if from == target {
            return true;
        }
        let grid = self.grid;
        for cell in
            direction.into_iter().flat_map(|direction| grid.line(grid.pair(from), direction))
        {
            self.hops.push((cell, direction));
            if cell == target {
                return true;
            }
        }
        self.hops.truncate(before);
        false
    }
}
