//! Puzzles with unknowns.
//!
//! [`Propagation`] lowers the rules to terms, encodes those as constraints, and hands them to
//! [`search_core::propagate`]. [`EveryAssignment`] is the plain method that it is held against.

mod constraints;
mod encode;
mod explanation;
mod findings;
mod plain;
mod propagation;
mod unknowns;

pub use plain::EveryAssignment;
pub use propagation::Propagation;

use crate::Job;
use crate::method::Refusal;

const BOTTLENECK: &str = "bottleneck";
const COMBINATIONS: &str = "sum-combinations";
const COUNTED_GROUPS: &str = "counted-groups";
const COVERING: &str = "covering-bound";
const FEWEST_OPTIONS: &str = "fewest-options";
const LEARNING: &str = "learning";
const LOOKUPS: &str = "ordered-lookups";
const PACKING: &str = "packing-bound";
const PRICES: &str = "prices";
const REMEMBERING: &str = "remembering";
const SHARED_CONSTRAINTS: &str = "shared-constraints";
const SYMMETRY: &str = "placement-symmetry";
const TABLES: &str = "constraint-tables";
const TOTALS: &str = "table-of-totals";
const TURNS: &str = "taking-turns";
const VECTOR_COVER: &str = "vector-cover";
const VECTOR_HOUSES: &str = "vector-houses";

fn has_unknowns(job: Job) -> Result<(), Refusal> {
    use puz_model::Ask::*;
    match job.ask {
        AnySolution | UniqueSolution | BestSolution | Solutions(_) => Ok(()),
        _ => Err(Refusal::unfit("the question is not about solutions")),
    }
}
