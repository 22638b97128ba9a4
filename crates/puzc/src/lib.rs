//! Describe a puzzle, and get a solver faster than the one you would write by hand.
//!
//! A [`Puzzle`] is a compiled `.puz` text. [`Puzzle::solve`] answers its questions:
//!
//! ```
//! use puzc::{Inputs, Options, Puzzle};
//!
//! let puzzle = Puzzle::from_text(
//!     "var number in 1..100 = 1
//!      move add { when number < 100; set number = number + 1 }
//!      move double { when number <= 50; set number = number * 2 }
//!      goal number == 100",
//! )?;
//! let answers = puzzle.solve(Inputs::default(), &Options::default())?;
//! assert_eq!(answers[0].text, "8");
//! # Ok::<(), puzc::Error>(())
//! ```
//!
//! [`Inputs`] give cases in place of the puzzle's own board, and [`Options`] set limits:
//!
//! ```
//! use puzc::{Inputs, Options, Puzzle, Source, Status};
//!
//! let puzzle = Puzzle::from_text("use maze")?;
//! let levels = Source::new("levels", "S..\n#.E\n\nS#.\n#.E\n");
//! let inputs = Inputs { cases: vec![levels], ..Inputs::default() };
//! let options = Options { time_limit: Some(std::time::Duration::from_secs(5)), ..Options::default() };
//! let statuses: Vec<_> = puzzle.solve(inputs, &options)?.iter().map(|answer| answer.status).collect();
//! assert_eq!(statuses, [Status::Solved, Status::None]);
//! # Ok::<(), puzc::Error>(())
//! ```
//!
//! Each [`Answer`] keeps its case and its path. To take results as they come, in constant memory,
//! give [`Puzzle::run`] an [`Observer`].

mod aim;
mod answers;
pub mod diagnostics;
mod error;
pub mod files;
mod limits;
mod options;
pub mod play;
mod puzzle;
mod run;
pub mod verify;

pub use answers::Answer;
pub use error::Error;
pub use limits::{address_space, memory_in_use};
pub use options::Options;
pub use puz_compiler::{Case, Diagnostic, Inputs, Overrides, Reader, Severity, Source};
pub use puz_engine::{Explanation, Shortcuts, Wants};
pub use puz_model as model;
pub use puz_render as render;
pub use puz_render::Status;
pub use puzzle::Puzzle;
pub use run::{Observer, Recorder, STACK_SIZE, Visit};
pub use search_core::{Budget, Limit, Progress};
