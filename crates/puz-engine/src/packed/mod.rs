//! Puzzles of many pieces or variables, with each state packed into a few words.

mod coordinates;
mod explain;
mod flood;
mod format;
mod graph;
mod layout;
mod mirrors;
mod moves;
mod numbering;
mod packing;
mod pieces;
mod sieve;
mod tables;
mod totals;

use puz_model::Outcome;

pub use mirrors::image;
pub use packing::Packing;

use self::flood::Flood;
use crate::driver::Driver;
use crate::ground::Condition;
use crate::method::{Method, Plan, Refusal};
use crate::{Explanation, Job};

// The names of the shortcuts.
const MASK_TABLES: &str = "mask tables";
const PIECE_DIGITS: &str = "pieces for cells";
const LAYERS: &str = "whole layers";
const FORGETTING: &str = "forgetting";
const COMMUTING: &str = "commuting moves";
const BOTH_ENDS: &str = "reversed moves";
const RANKING: &str = "ranking";
const BITMAP_MOVES: &str = "bitmap moves";
const MOVE_TABLES: &str = "move tables";
const SYMMETRY: &str = "board symmetry";

/// Takes every question about paths, states or tours whose rules can be lowered.
pub struct PackedStates;

struct PackedPlan<'a> {
    driver: Driver<'a>,
    packing: Packing<'a>,
    /// For a question that a flood answers, what it must find or count.
    target: Option<Option<Condition>>,
}

impl Method for PackedStates {
    fn name(&self) -> &'static str {
        "packed states"
    }

    fn plan<'a>(&self, job: Job<'a>) -> Result<Box<dyn Plan + 'a>, Refusal> {
        let (driver, packing) = (Driver::new(job)?, Packing::new(job)?);
        Ok(Box::new(PackedPlan { target: flood::target(&packing)?, driver, packing }))
    }
}

impl PackedPlan<'_> {
    fn flood(&self) -> Option<Flood<'_>> {
        self.target.as_ref().map(|target| Flood::new(&self.packing, target.as_ref()))
    }
}

impl Plan for PackedPlan<'_> {
    fn explain(&self) -> Explanation {
        let mut explanation = self.packing.explain(&self.driver);
        self.flood().inspect(|flood| flood.explain(&mut explanation));
        explanation
    }

    fn run(self: Box<Self>) -> Result<Outcome, Refusal> {
        // Where the rules fail, a search that takes states one by one finds the first fault.
        match self.flood().map(|flood| flood.run()).transpose()?.flatten() {
            Some(outcome) => Ok(outcome),
            None => self.driver.run(&mut self.packing.graph()),
        }
    }
}
