//! Results that cases share.

use std::sync::{Arc, Mutex, PoisonError};

use crate::method::Refusal;

/// A result that is worked out once. A limit or a fault is not kept.
pub struct Kept<T>(Mutex<Option<Result<Arc<T>, Refusal>>>);

impl<T> Default for Kept<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Kept<T> {
    pub fn get(&self, work_out: impl FnOnce() -> Result<T, Refusal>) -> Result<Arc<T>, Refusal> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let result = kept.clone().unwrap_or_else(|| work_out().map(Arc::new));
        *kept = Some(result.clone()).filter(|result| !matches!(result, Err(Refusal::Halt(_))));
        result
    }
}

/// The results that were used last, for the next cases that they suit.
pub struct Recent<T>(Mutex<Vec<Arc<T>>>);

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Recent<T> {
    pub fn find(&self, suits: impl Fn(&T) -> bool) -> Option<Arc<T>> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let place = known.iter().position(|result| suits(result))?;
        known[..=place].rotate_right(1);
        Some(Arc::clone(&known[0]))
    }

    /// Gives the result, or its like if another thread has kept one meanwhile.
    pub fn keep(&self, result: T, most: usize, are_alike: impl Fn(&T, &T) -> bool) -> Arc<T> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(other) = known.iter().find(|other| are_alike(other, &result)) {
            return Arc::clone(other);
        }
        let (result, kept) = (Arc::new(result), known.len().min(most - 1));
        let _dropped_once_unlocked = known.split_off(kept);
        known.insert(0, Arc::clone(&result));
        drop(known);
        result
    }
}
