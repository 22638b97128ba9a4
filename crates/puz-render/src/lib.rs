//! Shows boards and outcomes: as [`plain`] lines for judges, as [`json`] for programs, and as
//! [`text`] or a [`drawing`] for people.
//!
//! A [`Scene`] is a state as it is drawn, and a [`Replay`] gives the scenes along a path.

pub mod drawing;
mod escape;
pub mod json;
pub mod moves;
pub mod plain;
mod report;
mod scene;
pub mod text;
mod trail;

pub use escape::printable;
pub use report::{Finding, Heading, Report, Status, limit_in_words};
pub use scene::{Replay, Scene};
