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
