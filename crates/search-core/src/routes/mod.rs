//! Questions about all the paths or tours of a state graph: how many, the longest, the shortest.
//!
//! The graph is first written out as a [`Network`]. Its shape then decides the method: a pass over
//! its components if it has few cycles, a frontier if it is narrow, a table of subsets if it is
//! small, and else a search with bounds.

mod components;
mod covers;
mod frontier;
mod links;
mod longest;
mod network;
mod passable;
mod paths;
mod reduce;
mod salesman;
mod subsets;
mod tables;
#[cfg(test)]
mod tests;
mod tours;

use std::ops::ControlFlow;

pub use network::{Ending, Network, Place};
pub use tours::Tours;

use crate::Cost;
use crate::space::Node;

/// An answer, and the name of the method that gave it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found<T> {
    pub answer: T,
    pub method: &'static str,
}

impl<T> Found<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Found<U> {
        Found { answer: change(self.answer), method: self.method }
    }
}

/// Takes a route and its cost, and says whether to go on.
pub type Visit<'a> = dyn FnMut(&[Node], Cost) -> ControlFlow<()> + 'a;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Objective {
    Count,
    Longest,
    Shortest,
}
