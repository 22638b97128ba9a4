//! A system and its bytecode, kept for the next case.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use puz_model::{Attachments, Legend, Unit};
use search_core::{Budget, Limit};

use super::{MachineCode, Rewrites, Style, System, View};
use crate::Job;
use crate::kept::Recent;
use crate::method::Refusal;

const KEPT: usize = 32;

pub struct Compiled {
    pub system: System,
    /// What was asked for.
    key: Key,
    code: OnceLock<MachineCode>,
    rewrites: OnceLock<Option<Arc<Rewrites>>>,
    attachments: Attachments,
}

/// All that a shareable system rests on, beside its model or else its rules.
#[derive(PartialEq)]
struct Key {
    /// For a system that serves several models.
    setting: Option<(Vec<i64>, Unit, SameLegend)>,
    view: View,
}

struct SameLegend(Arc<Legend>);

impl PartialEq for SameLegend {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Compiled {
    pub fn of(job: Job, style: Style) -> Result<Arc<Self>, Refusal> {
        Self::of_view(job, View::new(job.instance, style, job.budget)?)
    }

    pub fn of_view(job: Job, view: View) -> Result<Arc<Self>, Refusal> {
        let model = job.model();
        // A variable's range may follow the terrain.
        let is_common = view.style == Style::CellsOfAnyTerrain && model.variables.is_empty();
        let recent: Arc<Recent<Self>> =
            if is_common { model.rules.attachments.get() } else { model.attached() };
        let setting =
            || (job.instance.params.clone(), model.unit, SameLegend(Arc::clone(&model.legend)));
        let key = Key { setting: is_common.then(setting), view };
        if let Some(compiled) = recent.find(|known| known.key == key) {
            return Ok(compiled);
        }
        let compiled = Self {
            system: System::new(job.instance, key.view.clone(), job.budget)?,
            key,
            code: OnceLock::new(),
            rewrites: OnceLock::new(),
            attachments: Attachments::default(),
        };
        Ok(match compiled.system.shareable {
            true => recent.keep(compiled, KEPT, |one, other| one.key == other.key),
            false => Arc::new(compiled),
        })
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
