//! Keeps a `find all` from repeating items when one method hands over to another midway.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use hashbrown::HashSet;
use puz_model::Item;

use crate::Job;
use crate::method::{Method, Refusal};

pub struct Listing<'a> {
    job: Job<'a>,
    count: AtomicUsize,
    /// What the methods that gave up had listed. It stays empty in any other search.
    earlier: Mutex<HashSet<Item>>,
}

impl<'a> Listing<'a> {
    pub fn new(job: Job<'a>) -> Self {
        Self { job, count: 0.into(), earlier: Mutex::default() }
    }

    /// Takes the place of [`Job::list`].
    pub fn offer(&self, item: Item) -> bool {
        if self.earlier().contains(&item) {
            return true;
        }
        self.count.fetch_add(1, Relaxed);
        (self.job.list)(item)
    }

    /// Runs a method that gave up once more, to learn what it had listed.
    pub fn recall(&self, method: &dyn Method) -> Result<(), Refusal> {
        let count = self.count.load(Relaxed);
        if self.earlier().len() == count {
            return Ok(());
        }
        let list = &|item| {
            let mut earlier = self.earlier();
            earlier.insert(item);
            earlier.len() < count
        };
        method.plan(Job { list, ..self.job })?.run().map(drop)
    }

    fn earlier(&self) -> MutexGuard<'_, HashSet<Item>> {
        self.earlier.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
