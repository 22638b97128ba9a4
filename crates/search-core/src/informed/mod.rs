//! Estimates of the cost that remains, and a search that follows them without storing states.

mod deepening;
mod echelon;
mod matching;
mod pattern;

pub use deepening::{Deepening, Edge, Lookup, Round, Shuffle, Shuffles};
pub use echelon::{Echelon, add_modulo};
pub use matching::Matching;
pub use pattern::{Abstraction, CostTable, Numbering, Shift, Token, Touch};

/// The number of a place where a piece may stand.
pub type Spot = u8;
