//! Grids and graphs, and the pictures that fill them.

mod graph;
mod grid;
mod legend;
mod picture;

use std::sync::Arc;

pub use graph::{Adjacency, Graph, Nodes};
pub use grid::Grid;
pub use legend::{Code, Content, Entry, Legend, Symbol};
pub use picture::Picture;

use crate::{Mistake, Value};

/// A grid's cell in reading order, or a graph's node in order, counted from 0.
pub type Cell = u32;

#[derive(Clone, Debug, Default)]
pub enum Board {
    #[default]
    None,
    Grid(Grid),
    Graph(Arc<Graph>),
}

impl Board {
    pub fn cell_count(&self) -> u32 {
        match self {
            Self::None => 0,
            Self::Grid(grid) => grid.cell_count(),
            Self::Graph(graph) => graph.nodes.count(),
        }
    }

    pub fn grid(&self) -> Result<Grid, Mistake> {
        if let Self::Grid(grid) = self { Ok(*grid) } else { Err(Mistake::NoGrid) }
    }

    pub fn graph(&self) -> Option<&Graph> {
        if let Self::Graph(graph) = self { Some(graph) } else { None }
    }

    /// The cell that a pair or a node's name stands for, or `None` off the board.
    #[inline]
    pub fn cell(&self, name: &Value) -> Option<Cell> {
        match (self, name) {
            (Self::Grid(grid), Value::Pair(pair)) => grid.cell(*pair),
            (Self::Graph(graph), _) => graph.nodes.cell(name),
            _ => None,
        }
    }

    /// What expressions call a cell.
    #[inline]
    pub fn name(&self, cell: Cell) -> Value {
        match self {
            Self::Grid(grid) => Value::Pair(grid.pair(cell)),
            Self::Graph(graph) => graph.nodes.name(cell),
            Self::None => unreachable!("without a board there are no cells"),
        }
    }
}
