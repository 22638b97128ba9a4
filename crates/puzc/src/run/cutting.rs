//! Cuts the input into the cases that were asked for. One thread does this at a time.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};
use std::time::{Duration, Instant};

use puz_compiler::{Case, Diagnostic, Failure, Reader};
use search_core::{Budget, Host, Limit, Progress};

use crate::{Error, Options, limits};

/// The host of the cutting. A limit here loses the rest of the file, so it is slow to declare one.
pub struct Cutter<'a> {
    options: &'a Options,
    /// When the cutting of this case first polled.
    began: Mutex<Option<Instant>>,
    /// The milliseconds after that, when the memory was last gauged.
    gauged: AtomicU64,
    /// Held by the searches whose memory is worth waiting for.
    searches: Option<&'a RwLock<()>>,
}

impl<'a> Cutter<'a> {
    pub fn new(options: &'a Options, searches: Option<&'a RwLock<()>>) -> Self {
        Self { options, began: Mutex::new(None), gauged: 0.into(), searches }
    }

    fn began(&self) -> MutexGuard<'_, Option<Instant>> {
        self.began.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The budget must be on this host. All the cases asked for must be there.
    pub fn cases(
        &'a self,
        reader: &'a Reader,
        budget: &'a Budget<'a>,
    ) -> Result<impl Iterator<Item = Case<'a>> + Send + use<'a>, Error> {
        let chosen = &self.options.cases;
        let (first, last) = self.options.chosen_cases().into_inner();
        let restart_clock = |_: &Case| *self.began() = None;
        let cut = || reader.cases(budget).inspect(restart_clock).take(last);
        if let Some(case) =
            chosen.as_ref().and_then(|_| cut().last()).filter(|case| case.number < last)
        {
            // A mistake may be what ended the file.
            let mut errors = match reader.build(&case, budget) {
                Err(Failure::Limit(limit)) => return Err(limit.into()),
                Err(Failure::Errors(errors)) => errors,
                Ok(_) => vec![],
            };
            let message = format!("there is no case {last}: the last is case {}", case.number);
            errors.push(Diagnostic::error(message));
            return Err(Error::Invalid(errors));
        }
        Ok(cut().skip(first.saturating_sub(1)))
    }
}

impl Host for Cutter<'_> {
    fn poll(&self, _: Progress) -> Result<(), Limit> {
        /// A busy machine may pause any thread for this long.
        const LEAST_TIME: Duration = Duration::from_millis(100);
        if self.options.interrupt.load(Relaxed) {
            return Err(Limit::Interrupt);
        }
        let now = Instant::now();
        let taken = now - *self.began().get_or_insert(now);
        if self.options.time_limit.is_some_and(|limit| taken > limit.max(LEAST_TIME)) {
            return Err(Limit::Time);
        }
        // A small case is not to blame for what the searches beside it hold.
        let milliseconds = taken.as_millis() as u64;
        let is_due = milliseconds > 0 && self.gauged.swap(milliseconds, Relaxed) != milliseconds;
        if is_due { self.admit(0) } else { Ok(()) }
    }

    fn admit(&self, bytes: usize) -> Result<(), Limit> {
        let admit = || limits::admit(bytes as u64, self.options.memory_limit).map(drop);
        admit().or_else(|limit| {
            let _alone = self.searches.ok_or(limit)?.write();
            limits::release();
            *self.began() = None;
            admit()
        })
    }
}
