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

/// The result that was made last, for the next case that it suits.
pub struct Latest<T>(Mutex<Option<Arc<T>>>);

impl<T> Default for Latest<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Latest<T> {
    pub fn get(&self) -> Option<Arc<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn keep(&self, result: T) -> Arc<T> {
        let result = Arc::new(result);
        let kept = Arc::clone(&result);
        let _dropped_once_unlocked =
            self.0.lock().unwrap_or_else(PoisonError::into_inner).replace(kept);
        result
    }
}
