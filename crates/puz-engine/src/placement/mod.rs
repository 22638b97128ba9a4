//! Puzzles with unknowns.

mod findings;
mod plain;

pub use plain::EveryAssignment;

use crate::Job;
use crate::method::Refusal;

fn has_unknowns(job: Job) -> Result<(), Refusal> {
    use puz_model::Ask::*;
    match job.ask {
        AnySolution | UniqueSolution | BestSolution | Solutions(_) => Ok(()),
        _ => Err(Refusal::unfit("the question is not about solutions")),
    }
}
