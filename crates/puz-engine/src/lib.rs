//! Finds the structure in a model, and answers a question by the fastest method that fits it.
//!
//! Each [`Method`](method::Method) checks its preconditions on the model, and steps aside if they
//! do not hold. The last in line is the plain interpreter.

mod driver;
mod graph_walk;
pub mod ground;
mod inference;
mod job;
mod kept;
mod listing;
mod method;
mod orders;
mod packed;
mod placement;
mod plain;
mod planner;
mod regions;
mod replay;
mod shortcuts;
mod walker;

pub use job::{Job, Wants};
pub use method::{Explanation, Note};
pub use planner::{explain, solve};
pub use shortcuts::Shortcuts;
