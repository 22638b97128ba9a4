//! One question about one case.

use puz_model::{Algorithm, Ask, Instance, Item, Model};
use search_core::Budget;

use crate::Shortcuts;

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub instance: &'a Instance,
    pub ask: &'a Ask,
    /// One of [`Ask::algorithms`], which must then really run.
    pub algorithm: Option<Algorithm>,
    pub wants: Wants,
    pub shortcuts: &'a Shortcuts,
    pub budget: &'a Budget<'a>,
    /// Takes each item of a `find all`, in an order that is the same on every run. It returns
    /// `false` to refuse the item and stop the search.
    pub list: &'a (dyn Fn(Item) -> bool + Sync),
}

impl<'a> Job<'a> {
    pub fn model(&self) -> &'a Model {
        &self.instance.model
    }
}

/// What will be shown besides the answer, and so is worth finding.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wants {
    /// The path, the best solution, the depths or the regions' sizes.
    pub evidence: bool,
    /// Each cell's region.
    pub regions: bool,
    /// The cells that the search visits.
    pub visited: bool,
}
