//! Unknowns with finite domains, and constraints on them.
//!
//! A [`Problem`] collects the constraints, a [`Network`] indexes them once, and a [`Solver`] answers
//! questions about one case of it. All of them speak of *literals*: a variable with one of its
//! values. A solution takes one literal of each variable.

mod bits;
mod cover;
mod houses;
mod lattice;
mod network;
mod ordered;
mod problem;
mod propagator;
mod search;
mod solver;
mod symmetry;
#[cfg(test)]
mod tests;

pub use lattice::Lattice;
pub use network::{Census, Inferences, Network};
pub use problem::{Problem, Weighted};
pub use solver::{Solver, Tactics};

pub type Variable = usize;

/// The literals of a variable are consecutive, in the order of its values.
pub type Literal = usize;

/// For each variable, the position of its value.
pub type Solution = Vec<usize>;

/// What a vector search is to find.
#[derive(Clone, Copy)]
struct Quest {
    /// How many solutions to record and stop at. With 0 it counts them all.
    wanted: usize,
    most_steps: u64,
}

/// What a vector search found.
#[derive(Default)]
struct Harvest {
    count: u64,
    solutions: Vec<Solution>,
}

/// That a literal is taken, or that it is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Event(u32);

impl Event {
    #[inline]
    pub fn taken(literal: Literal) -> Self {
        Self(2 * literal as u32)
    }

    #[inline]
    pub fn removed(literal: Literal) -> Self {
        Self(2 * literal as u32 + 1)
    }

    #[inline]
    pub fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }

    #[inline]
    fn literal(self) -> Literal {
        self.index() / 2
    }

    #[inline]
    fn is_removal(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }
}
