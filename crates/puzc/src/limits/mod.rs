//! The clock, the memory gauge and the interrupt, which every search polls through its budget.

mod memory;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

pub use memory::{address_space, admit, memory_in_use, most_threads, release};
use search_core::{Host, Limit, Progress};

use crate::Options;

/// Waits for work that polls no budget, such as reading or compiling, for as long as the limits
/// allow. After that the work is left running on its thread.
pub fn within_limits<T: Send + 'static>(
    options: &Options,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Limit> {
    let (sender, result) = mpsc::channel();
    let builder = thread::Builder::new().stack_size(crate::STACK_SIZE);
    let worker = builder.spawn(move || _ = sender.send(work())).map_err(|_| Limit::Memory)?;
    let watch = Watch::after(options.spent(), options);
    loop {
        match result.recv_timeout(Duration::from_millis(1)) {
            Ok(done) => return Ok(done),
            Err(RecvTimeoutError::Timeout) => watch.poll(Progress::default())?,
            Err(RecvTimeoutError::Disconnected) => {
                std::panic::resume_unwind(worker.join().expect_err("only a panic sends nothing"))
            }
        }
    }
}

/// Holds one piece of work to the limits in the options. It needs no thread of its own.
pub struct Watch<'a> {
    options: &'a Options,
    started: Instant,
    time_left: Option<Duration>,
    /// Hears of the progress each time that the memory is gauged.
    listener: Option<&'a (dyn Fn(Progress) + Sync)>,
    /// Microseconds from the start.
    next_gauging: AtomicU64,
    peak_memory: AtomicU64,
    /// Once one thread has met a limit, all must stop, even if the first has freed memory.
    reached: OnceLock<Limit>,
}

impl<'a> Watch<'a> {
    /// Reading the gauge takes some microseconds, and memory fills at some megabytes in this time.
    const MICROSECONDS_BETWEEN_GAUGINGS: u64 = 2000;

    /// With the whole time limit ahead of it.
    pub fn new(options: &'a Options) -> Self {
        Self::after(Duration::ZERO, options)
    }

    /// For extra work, which may not add much to a case that has used up its time.
    pub fn brief(options: &'a Options) -> Self {
        Self { time_left: options.time_limit.map(|limit| limit / 16), ..Self::new(options) }
    }

    /// For work whose case has already taken some time.
    pub fn after(spent: Duration, options: &'a Options) -> Self {
        Self {
            options,
            started: Instant::now(),
            time_left: options.time_limit.map(|limit| limit.saturating_sub(spent)),
            listener: None,
            next_gauging: Self::MICROSECONDS_BETWEEN_GAUGINGS.into(),
            peak_memory: 0.into(),
            reached: OnceLock::new(),
        }
    }

    pub fn telling(self, listener: &'a (dyn Fn(Progress) + Sync)) -> Self {
        Self { listener: Some(listener), ..self }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// The most that the process was seen to hold or ask for; 0 if the work was too short to tell.
    pub fn peak_memory(&self) -> u64 {
        self.peak_memory.load(Relaxed)
    }

    fn look(&self, progress: Progress) -> Result<(), Limit> {
        if self.options.interrupt.load(Relaxed) {
            return Err(Limit::Interrupt);
        }
        let elapsed = self.elapsed();
        if self.time_left.is_some_and(|left| elapsed >= left) {
            return Err(Limit::Time);
        }
        let now = elapsed.as_micros() as u64;
        if now < self.next_gauging.load(Relaxed) {
            return Ok(());
        }
        self.next_gauging.store(now + Self::MICROSECONDS_BETWEEN_GAUGINGS, Relaxed);
        self.listener.inspect(|listener| listener(progress));
        self.admit(0)
    }
}

impl Host for Watch<'_> {
    fn poll(&self, progress: Progress) -> Result<(), Limit> {
        match self.reached.get() {
            Some(&limit) => Err(limit),
            None => self.look(progress).map_err(|limit| *self.reached.get_or_init(|| limit)),
        }
    }

    fn admit(&self, bytes: usize) -> Result<(), Limit> {
        let total = memory::admit(bytes as u64, self.options.memory_limit)?;
        self.peak_memory.fetch_max(total, Relaxed);
        Ok(())
    }
}
