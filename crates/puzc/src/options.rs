//! How to go about solving.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use puz_engine::Shortcuts;
use puz_model::Algorithm;

use crate::limits;

/// The default solves every case, on all cores, for as long as it takes.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Each question is answered once by each of these, in place of its own `using`.
    pub using: Vec<Algorithm>,
    /// Only these cases, counted from 1.
    pub cases: Option<RangeInclusive<usize>>,
    /// Leaves out the questions that have no `expect`.
    pub only_expected: bool,
    /// The most items that a `find all` lists.
    pub item_limit: Option<u64>,
    /// Within one search, the work goes to rayon's global pool.
    pub threads: Option<NonZeroUsize>,
    /// For each case; and where algorithms are compared, for each of them.
    pub time_limit: Option<Duration>,
    /// When the first case's time began, if that was before the call.
    pub started: Option<Instant>,
    /// Bytes, for the whole process. The default is most of what is free.
    pub memory_limit: Option<u64>,
    /// Once this is set, searches stop with what they know, and no more cases start.
    pub interrupt: Arc<AtomicBool>,
    pub shortcuts: Shortcuts,
}

impl Options {
    /// The numbers of the cases that will be solved, of those that there are.
    pub fn chosen_cases(&self) -> RangeInclusive<usize> {
        self.cases.clone().unwrap_or(1..=usize::MAX)
    }

    /// How much of the first case's time has gone.
    pub(crate) fn spent(&self) -> Duration {
        self.started.map_or(Duration::ZERO, |at| at.elapsed())
    }

    /// How many threads will be used.
    pub fn thread_count(&self) -> usize {
        let wanted = self.threads.or_else(|| std::thread::available_parallelism().ok());
        wanted.map_or(1, NonZeroUsize::get).min(limits::most_threads())
    }
}
