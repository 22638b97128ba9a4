//! The one budget that every loop polls, and through which it reports progress.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use hashbrown::HashTable;

use crate::Cost;

/// Why a search had to stop before it had an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Time,
    Memory,
    Interrupt,
}

/// What a search knows so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    pub expanded: u64,
    /// No answer costs less than this.
    pub lower_bound: Cost,
}

/// The program around a search. It owns the clock, the memory gauge and the keyboard.
pub trait Host: Sync {
    /// Called often, so it must be cheap.
    fn poll(&self, progress: Progress) -> Result<(), Limit>;

    /// Whether the process may take this many more bytes.
    fn admit(&self, bytes: usize) -> Result<(), Limit>;
}

struct Unlimited;

impl Host for Unlimited {
    fn poll(&self, _: Progress) -> Result<(), Limit> {
        Ok(())
    }

    fn admit(&self, _: usize) -> Result<(), Limit> {
        Ok(())
    }
}

/// The allowance of one search, shared by its threads.
pub struct Budget<'a> {
    host: &'a dyn Host,
    threads: usize,
    expanded: AtomicU64,
    lower_bound: AtomicU64,
}

impl<'a> Budget<'a> {
    /// Smaller allocations are left to the host's polling.
    const LARGE: usize = 1 << 20;

    pub fn new(host: &'a dyn Host, threads: usize) -> Self {
        Self { host, threads: threads.max(1), expanded: 0.into(), lower_bound: 0.into() }
    }

    pub fn unlimited(threads: usize) -> Self {
        Self::new(&Unlimited, threads)
    }

    /// The same limits with fresh figures, for a side search whose bounds say nothing of the answer.
    pub fn aside(&self) -> Self {
        Self::new(self.host, self.threads)
    }

    /// How many threads this search may keep busy.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// A counter for one thread's loop.
    pub fn meter(&self) -> Meter<'_> {
        Meter { budget: self, expanded: 0, work: 0 }
    }

    pub fn progress(&self) -> Progress {
        Progress {
            expanded: self.expanded.load(Relaxed),
            lower_bound: self.lower_bound.load(Relaxed),
        }
    }

    pub fn poll(&self) -> Result<(), Limit> {
        self.host.poll(self.progress())
    }

    /// Records a proof that no answer costs less than `bound`.
    #[inline]
    pub fn raise_bound(&self, bound: Cost) {
        if bound > self.lower_bound.load(Relaxed) {
            self.lower_bound.fetch_max(bound, Relaxed);
        }
    }

    /// Asks for leave to allocate `count` values of `T`.
    #[inline]
    pub fn admit<T>(&self, count: usize) -> Result<(), Limit> {
        match count.checked_mul(size_of::<T>()) {
            Some(bytes) if bytes < Self::LARGE => Ok(()),
            // A pass over that much memory is about to start, or has just ended.
            Some(bytes) => self.poll().and_then(|()| self.host.admit(bytes)),
            None => Err(Limit::Memory),
        }
    }

    /// To be called before an insertion, which may double the table.
    #[inline]
    pub(crate) fn admit_entry<T>(&self, table: &HashTable<T>) -> Result<(), Limit> {
        let is_full = table.len() == table.capacity();
        if is_full { self.admit::<u8>(2 * table.allocation_size()) } else { Ok(()) }
    }

    /// `vec![value; count]`, if there is room.
    pub fn filled<T: Clone>(&self, value: T, count: usize) -> Result<Vec<T>, Limit> {
        self.admit::<T>(count)?;
        Ok(vec![value; count])
    }

    /// `Vec::reserve`, if there is room.
    #[inline]
    pub fn reserve<T>(&self, items: &mut Vec<T>, more: usize) -> Result<(), Limit> {
        if items.capacity() - items.len() >= more { Ok(()) } else { self.grow(items, more) }
    }

    /// `Vec::push`, if there is room.
    #[inline]
    pub fn push<T>(&self, items: &mut Vec<T>, item: T) -> Result<(), Limit> {
        self.reserve(items, 1)?;
        items.push(item);
        Ok(())
    }

    /// Keeps an eighth to spare, so that a large vector does not double between two calls.
    #[inline]
    pub fn keep_ahead<T>(&self, items: &mut Vec<T>) -> Result<(), Limit> {
        self.reserve(items, items.len() / 8)
    }

    #[cold]
    fn grow<T>(&self, items: &mut Vec<T>, more: usize) -> Result<(), Limit> {
        let more = more.max(items.len() / 2).max(8);
        self.admit::<T>(more)?;
        items.try_reserve_exact(more).map_err(|_| Limit::Memory)
    }
}

/// Counts one thread's work, and polls the budget now and then.
pub struct Meter<'a> {
    budget: &'a Budget<'a>,
    expanded: u64,
    work: u64,
}

impl Meter<'_> {
    const WORK_BETWEEN_POLLS: u64 = 1024;

    /// Counts one expanded state.
    #[inline]
    pub fn tick(&mut self) -> Result<(), Limit> {
        self.expand(1)
    }

    /// Counts a batch of expanded states.
    #[inline]
    pub fn expand(&mut self, states: u64) -> Result<(), Limit> {
        self.expanded += states;
        self.work(states)
    }

    /// Counts work that expands no state.
    #[inline]
    pub fn work(&mut self, amount: u64) -> Result<(), Limit> {
        self.work += amount;
        if self.work < Self::WORK_BETWEEN_POLLS { Ok(()) } else { self.poll() }
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Limit> {
        self.flush();
        self.budget.poll()
    }

    fn flush(&mut self) {
        self.budget.expanded.fetch_add(std::mem::take(&mut self.expanded), Relaxed);
        self.work = 0;
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.flush();
    }
}
