//! Puzzles of many pieces or variables, with each state packed into a few words.

mod graph;
mod layout;
mod packing;

use puz_model::Outcome;

pub use packing::Packing;

use crate::driver::Driver;
use crate::method::{Method, Plan, Refusal};
use crate::{Explanation, Job};

/// Takes every question about paths, states or tours whose rules can be lowered.
pub struct PackedStates;

struct PackedPlan<'a> {
    driver: Driver<'a>,
    packing: Packing<'a>,
}

impl Method for PackedStates {
    fn name(&self) -> &'static str {
        "packed states"
    }

    fn plan<'a>(&self, job: Job<'a>) -> Result<Box<dyn Plan + 'a>, Refusal> {
        let (driver, packing) = (Driver::new(job)?, Packing::new(job)?);
        Ok(Box::new(PackedPlan { driver, packing }))
    }
}

impl Plan for PackedPlan<'_> {
    fn explain(&self) -> Explanation {
        self.packing.explain(&self.driver)
    }

    fn run(self: Box<Self>) -> Result<Outcome, Refusal> {
        self.driver.run(&mut self.packing.graph())
    }
}
