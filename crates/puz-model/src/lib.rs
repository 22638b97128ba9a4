//! The state-space model of a puzzle, and the plain interpreter that gives it meaning.
//!
//! [`Rules`] are what a file says, checked once. A [`Model`] is those rules on one board, and an
//! [`Instance`] is one case of it. The [`Interpreter`] steps from [`State`] to state, and a
//! question ends in an [`Outcome`].

mod attachments;
mod board;
mod cost;
mod evaluate;
mod fault;
mod interpret;
mod model;
mod outcome;
mod rules;
mod state;
mod value;
mod variables;

pub use attachments::Attachments;
pub use board::*;
pub use cost::Unit;
pub use evaluate::Evaluator;
pub use fault::{At, Fault, Halt, Mistake};
pub use interpret::{Filling, Interpreter, Judge, Quota, Site, Step};
pub use model::{GoalPicture, Instance, Model, SeveralStarts};
pub use outcome::*;
pub use rules::*;
pub use search_core::Cost;
pub use state::{Block, State};
pub use value::{List, Pair, Value};
pub use variables::{Domain, Slot, Variable};

/// The limits that the language reference states.
pub mod limits {
    pub const CELLS: u64 = 250_000_000;
    pub const NODES_OR_EDGES: u64 = 100_000_000;
    /// Variables, list items, legend symbols, or moves after `for` is expanded.
    pub const ITEMS: u64 = 20_000_000;
    pub const AUTOS: u64 = 10_000_000;
}
