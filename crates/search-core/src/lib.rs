//! Search algorithms over small traits, and kernels over plain arrays. Knows no puzzle.

mod budget;
mod disjoint_sets;
pub mod graph;
pub mod grid;
pub mod informed;
mod lists;
mod ones;
pub mod orders;
pub mod packed;
mod prefetch;
pub mod propagate;
pub mod routes;
pub mod search;
pub mod space;
mod translate;
mod zeroed;

pub use budget::{Budget, Host, Limit, Meter, Progress};
pub use disjoint_sets::DisjointSets;
pub use lists::Lists;
pub use ones::{members, ones};
pub use prefetch::prefetch;
pub use translate::translate;
pub use zeroed::Zeroed;

/// A cost in whole units, so that sums and comparisons are exact.
pub type Cost = u64;
