//! How a question ends.

use num_bigint::BigUint;
use search_core::Limit;

use crate::{Cell, Cost, State, Step};

#[derive(Clone, Debug)]
pub struct Outcome {
    pub verdict: Verdict,
    pub evidence: Evidence,
    pub stats: Stats,
}

impl Outcome {
    pub fn new(verdict: Verdict, evidence: Evidence, algorithm: &'static str) -> Self {
        Self { verdict, evidence, stats: Stats { algorithm, ..Stats::default() } }
    }

    pub fn count(count: impl Into<BigUint>, evidence: Evidence, algorithm: &'static str) -> Self {
        Self::new(Verdict::Solved(Answer::Count(count.into())), evidence, algorithm)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Solved(Answer),
    /// Proved, with the reason where there is a short one.
    None {
        reason: Option<String>,
    },
    /// Two solutions where one was wanted.
    Ambiguous(Box<[State; 2]>),
    /// Unfinished. [`Stats`] holds what is known.
    Stopped(Stop),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Limit(Limit),
    /// A `find all` had more items than were wanted.
    Enough,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// In the model's unit.
    Cost(Cost),
    /// How many, or a region's size.
    Count(BigUint),
    /// The best value of an objective.
    Best(i64),
    Order(Vec<Cell>),
    Solution(State),
}

/// What shows an answer to be right. The dear parts are there only if they were asked for.
#[derive(Clone, Debug, Default)]
pub enum Evidence {
    #[default]
    Nothing,
    /// A path, a tour, or the way to the farthest state.
    Path(Path),
    /// A best solution.
    Solution(State),
    /// How many states need each number of moves, from 0.
    Depths(Vec<u64>),
    Regions(Regions),
    /// The nodes of one cycle, in order.
    Cycle(Vec<Cell>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path {
    /// Once the autos are done. [`crate::Interpreter::apply`] gives the states that follow.
    pub start: State,
    pub steps: Vec<Step>,
}

impl Path {
    pub fn cost(&self) -> Cost {
        self.steps.iter().map(|step| step.cost).sum()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Regions {
    /// Largest first.
    pub sizes: Vec<u32>,
    /// For each cell, 0 or its region's place in `sizes`, counted from 1. Only for drawings.
    pub by_cell: Option<Vec<u32>>,
}

/// One of the things that a `find all` lists.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Path(Path),
    Order(Vec<Cell>),
    Solution(State),
}

#[derive(Clone, Debug, Default)]
pub struct Stats {
    pub algorithm: &'static str,
    pub expanded: u64,
    /// No answer costs less than this.
    pub lower_bound: Cost,
    /// For each cell, whether the search had a moving piece there. Only for drawings.
    pub visited: Option<Vec<bool>>,
}
