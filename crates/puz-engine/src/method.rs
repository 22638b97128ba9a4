//! What a way of answering questions offers the planner.

use std::borrow::Cow;

use puz_model::{Halt, Outcome};
use search_core::Limit;
use search_core::space::{self, Overflow};

use crate::Job;

pub trait Method: Sync {
    fn name(&self) -> &'static str;

    /// Analyses the model without searching. It runs for every case, so it must step aside
    /// cheaply, and keep what is dear in [`puz_model::Model::attached`].
    fn plan<'a>(&self, job: Job<'a>) -> Result<Box<dyn Plan + 'a>, Refusal>;
}

pub trait Plan {
    fn explain(&self) -> Explanation;

    /// The planner fills in the counts of [`puz_model::Stats`] from the budget.
    /// A plan may still step aside here. What it has listed is not listed again.
    fn run(self: Box<Self>) -> Result<Outcome, Refusal>;
}

/// Why a method gave no outcome.
#[derive(Clone, Debug)]
pub enum Refusal {
    /// It does not fit, for this reason, and the next method is tried.
    Unfit(Cow<'static, str>),
    Halt(Halt),
}

impl Refusal {
    pub fn unfit(reason: impl Into<Cow<'static, str>>) -> Self {
        Self::Unfit(reason.into())
    }
}

impl From<Halt> for Refusal {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

impl From<Limit> for Refusal {
    fn from(limit: Limit) -> Self {
        Self::Halt(limit.into())
    }
}

impl From<Overflow> for Refusal {
    fn from(overflow: Overflow) -> Self {
        Self::Halt(overflow.into())
    }
}

impl From<space::Halt> for Refusal {
    fn from(halt: space::Halt) -> Self {
        Self::Halt(halt.into())
    }
}

/// How a question would be answered, in words for users.
#[derive(Clone, Debug, Default)]
pub struct Explanation {
    pub method: &'static str,
    /// How a state is stored.
    pub layout: String,
    pub bits_per_state: Option<u32>,
    /// The algorithm, and why it was picked.
    pub algorithm: String,
    /// Methods that stepped aside, and shortcuts.
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug)]
pub struct Note {
    /// The name by which [`crate::Shortcuts`] switches it off.
    pub name: &'static str,
    pub taken: bool,
    /// What it does here, or why it was not taken.
    pub reason: String,
}
