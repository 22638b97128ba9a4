//! Proofs that no goal can be reached, from things that no move changes.

mod counts;
mod linear;
mod parity;

pub use linear::PRIMES;
use search_core::Limit;

use super::Task;

/// Why the task has no solution, if an invariant shows that. Narrows what its goal wants.
pub fn refute(task: &mut Task) -> Result<Option<String>, Limit> {
    if let Err(reason) = counts::tighten(task) {
        return Ok(Some(reason));
    }
    task.wanted = task.sifted(task.wanted.clone());
    if task.goal_given_wanted() == Some(false) {
        return Ok(Some("no moves can bring about what the goal asks for".into()));
    }
    match task.rules().all(|rule| rule.is_permutation()) {
        true => Ok(parity::refute(task)),
        false => linear::refute(task),
    }
}
