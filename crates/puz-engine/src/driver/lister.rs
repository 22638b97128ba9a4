//! Counts the things that a search comes upon, and hands them on for a `find all`.

use std::ops::ControlFlow;

use puz_model::{Answer, Item, Stop, Tally, Verdict};

use crate::Job;
use crate::method::Refusal;

pub struct Lister<'a> {
    job: Job<'a>,
    tally: Tally,
    count: u64,
    stopped: Option<Result<Verdict, Refusal>>,
}

impl<'a> Lister<'a> {
    pub fn new(job: Job<'a>, tally: Tally) -> Self {
        Self { job, tally, count: 0, stopped: None }
    }

    /// Counts one more. The item is made only if it is to be listed.
    pub fn offer(&mut self, item: impl FnOnce() -> Result<Item, Refusal>) -> ControlFlow<()> {
        self.count += 1;
        if self.tally == Tally::List {
            self.stopped = match item().map(self.job.list) {
                Ok(true) => None,
                Ok(false) => Some(Ok(Verdict::Stopped(Stop::Enough))),
                Err(refusal) => Some(Err(refusal)),
            };
        }
        if self.stopped.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    pub fn verdict(self) -> Result<Verdict, Refusal> {
        self.stopped.unwrap_or(Ok(Verdict::Solved(Answer::Count(self.count.into()))))
    }
}
