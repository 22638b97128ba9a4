//! Searches that drive a propagator. Each can be paused, so that they can take turns.

mod activity;
mod coverer;
mod knapsack;
mod learner;
mod order;
mod packer;
mod split;
mod sweep;
mod walk;

pub use coverer::Coverer;
pub use knapsack::Knapsack;
pub use learner::Learner;
pub use order::{Chooser, Order};
pub use packer::Packer;
pub use split::{Task, break_symmetries, split};
pub use sweep::Sweep;
pub use walk::{Walk, estimate_work};

use super::propagator::Propagator;
use crate::{Limit, Meter};

/// Why a search handed control back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    /// The propagator holds a solution.
    Found,
    Finished,
    /// It has done the work that it was allowed.
    Tired,
}

/// Counts one node, and polls the budget as often as the propagator's work calls for.
#[inline]
fn tick(meter: &mut Meter, propagator: &Propagator, polled: &mut u64) -> Result<(), Limit> {
    propagator.check()?;
    meter.tick()?;
    meter.work((propagator.work - std::mem::replace(polled, propagator.work)) / 8)
}
