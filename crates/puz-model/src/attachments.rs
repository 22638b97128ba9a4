//! Where a solver keeps what it learns for the next case.

use std::any::{Any, TypeId};
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use hashbrown::HashMap;

/// One value of each type, made when it is first asked for.
#[derive(Default)]
pub struct Attachments(Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>);

impl Attachments {
    pub fn get<T: Any + Default + Send + Sync>(&self) -> Arc<T> {
        let mut attachments = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let attachment =
            attachments.entry(TypeId::of::<T>()).or_insert_with(|| Arc::new(T::default()));
        Arc::clone(attachment).downcast().expect("attachments are filed under their types")
    }
}

/// A copy may be changed, so nothing that was learnt of the original holds for it.
impl Clone for Attachments {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl fmt::Debug for Attachments {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Attachments").finish_non_exhaustive()
    }
}
