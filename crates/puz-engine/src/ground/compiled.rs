//! A system and its bytecode, kept for the next case.

use std::any::Any;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use puz_model::Attachments;
use search_core::{Budget, Limit};

use super::{MachineCode, Rewrites, Style, System, View};
use crate::Job;
use crate::method::Refusal;

const KEPT: usize = 8;

pub struct Compiled {
    pub system: System,
    code: OnceLock<MachineCode>,
    rewrites: OnceLock<Option<Arc<Rewrites>>>,
    attachments: Attachments,
}

/// A model's latest systems, each under the view that was asked for.
#[derive(Default)]
struct Recent(Mutex<Vec<(View, Arc<Compiled>)>>);

impl Compiled {
    pub fn of(job: Job, style: Style) -> Result<Arc<Self>, Refusal> {
        Self::of_view(job, View::new(job.instance, style, job.budget)?)
    }

    pub fn of_view(job: Job, view: View) -> Result<Arc<Self>, Refusal> {
        let recent = job.model().attached::<Recent>();
        let lock = || recent.0.lock().unwrap_or_else(PoisonError::into_inner);
        let find = |known: &[(View, Arc<Self>)]| {
            known.iter().find(|entry| entry.0 == view).map(|entry| Arc::clone(&entry.1))
        };
        if let Some(compiled) = find(&lock()) {
            return Ok(compiled);
        }
        let system = System::new(job.instance, view.clone(), job.budget)?;
        let compiled = Arc::new(Self {
            system,
            code: OnceLock::new(),
            rewrites: OnceLock::new(),
            attachments: Attachments::default(),
        });
        let mut known = lock();
        // Another thread may have made it meanwhile, and cases should share what they attach.
        if let Some(compiled) = find(&known) {
            return Ok(compiled);
        } else if compiled.system.shareable {
            known.insert(0, (view, Arc::clone(&compiled)));
            known.truncate(KEPT);
        }
        Ok(compiled)
    }

    pub fn code(&self) -> &MachineCode {
        self.code.get_or_init(|| MachineCode::new(&self.system))
    }

    /// `None` if the fields have too many values, or are places of tokens.
    pub fn rewrites(&self, budget: &Budget) -> Result<Option<&Arc<Rewrites>>, Limit> {
        if self.rewrites.get().is_none() {
            let _ = self.rewrites.set(Rewrites::new(&self.system, budget)?.map(Arc::new));
        }
        Ok(self.rewrites.get().and_then(Option::as_ref))
    }

    /// This system's one `T`, where a method keeps the tables that it derives.
    pub fn attached<T: Any + Default + Send + Sync>(&self) -> Arc<T> {
        self.attachments.get()
    }
}
