//! Turns scenes into film.

mod graph;
mod grid;
mod layout;
mod troupe;
mod variables;
mod wardrobe;

use puz_model::{Cell, Instance, Pair};

use self::graph::GraphStage;
use self::grid::GridStage;
use self::troupe::Troupe;
use self::variables::Dashboard;
pub use self::wardrobe::Wardrobe;
use super::colour::{Colour, PAPER, VISITED};
use super::film::{Camera, Film, Layer};
use super::mark::{Mark, Point};
use crate::Scene;

/// What is marked on the cells, besides what stands on them.
#[derive(Clone, Copy, Debug)]
pub enum Overlay<'a> {
    Nothing,
    Visited(&'a [bool]),
    /// For each cell, 0 or its region.
    Regions(&'a [u32]),
    /// Cells to draw attention to, in order of cell.
    Doubtful(&'a [Cell]),
    Order(&'a [Cell]),
    Cycle(&'a [Cell]),
}

impl Overlay<'_> {
    /// The colour of a cell that would otherwise be `plain`.
    fn tint(self, cell: Cell, plain: Colour) -> Colour {
        match self {
            Self::Visited(visited) if visited[cell as usize] => plain.towards(VISITED, 80),
            Self::Regions(regions) => match regions[cell as usize] {
                0 => plain.towards(PAPER, 50),
                region => Colour::nth(region as usize - 1).towards(PAPER, 25),
            },
            Self::Doubtful(cells) if cells.binary_search(&cell).is_ok() => {
                super::colour::RED.pale()
            }
            _ => plain,
        }
    }
}

/// A cell that a lone piece enters, and by which step if it took one.
pub type Hop = (Cell, Option<Pair>);

trait Board {
    fn size(&self) -> Point;

    /// How many actors' worth of work each frame may be.
    fn effort(&self) -> usize;

    fn shoot(&mut self, scene: &Scene, troupe: &Troupe, camera: &mut Camera);

    fn trail(&mut self, from: Cell, hops: &[Hop]) -> Vec<Mark>;

    fn trailhead(&self, cell: Cell) -> Vec<Mark>;
}

pub struct Stage<'a> {
    board: Option<(Box<dyn Board + 'a>, Camera)>,
    dashboard: Dashboard<'a>,
    troupe: Troupe,
}

impl<'a> Stage<'a> {
    /// A big graph is shown only around the nodes in `focus`. The board fits in `room`.
    pub fn new(
        instance: &'a Instance,
        wardrobe: &'a Wardrobe<'a>,
        overlay: Overlay<'a>,
        focus: &[Cell],
        room: Point,
    ) -> Self {
        let board: Option<Box<dyn Board>> = match &instance.model.board {
            puz_model::Board::None => None,
            puz_model::Board::Grid(grid) => {
                Some(Box::new(GridStage::new(instance, *grid, wardrobe, overlay, room)))
            }
            puz_model::Board::Graph(graph) => {
                Some(Box::new(GraphStage::new(graph, wardrobe, overlay, focus, room)))
            }
        };
        let width = board.as_ref().map_or(0, |board| board.size().x).max(room.x.min(480));
        let dashboard = Dashboard::new(&instance.model, width);
        let board = board.map(|board| (board, Camera::default()));
        Self { board, dashboard, troupe: Troupe::default() }
    }

    /// The most frames that keep the film small.
    pub fn most_frames(&self) -> usize {
        const MOST_EFFORT: usize = 400_000;
        let effort = self.board.as_ref().map_or(0, |(board, _)| board.effort());
        (MOST_EFFORT / (1 + effort + self.dashboard.effort())).max(2)
    }

    /// Marks where a trail starts.
    pub fn trailhead(&mut self, cell: Cell) {
        if let Some((board, camera)) = &mut self.board {
            camera.leave(Layer::Trailhead, board.trailhead(cell));
        }
    }

    /// Leaves a line from the next frame on.
    pub fn trail(&mut self, from: Cell, hops: &[Hop]) {
        if let Some((board, camera)) = self.board.as_mut().filter(|_| !hops.is_empty()) {
            camera.leave(Layer::Trail, board.trail(from, hops));
        }
    }

    /// Adds a frame. `mover` is the cell that the move to it started from.
    pub fn shoot(&mut self, scene: &Scene, mover: Option<Cell>) {
        if let Some((board, camera)) = &mut self.board {
            self.troupe.follow(scene, mover);
            board.shoot(scene, &self.troupe, camera);
            camera.end_frame();
        }
        self.dashboard.shoot(scene);
    }

    pub fn finish(self) -> Film {
        let board = self.board.map(|(board, camera)| camera.finish(board.size()));
        Film::stack(board.into_iter().chain([self.dashboard.finish()]), 14)
    }
}
