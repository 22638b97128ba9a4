//! Counts the states at each depth.

use super::{Stage, Trouble, Worker};
use crate::Budget;

/// A breadth-first search, standing at one of its layers.
pub trait Layers {
    /// How many states the layer has.
    fn count(&self) -> u64;

    /// What a stage gives for them.
    fn select(&self, stage: &dyn Stage) -> Result<Selection, Trouble>;

    /// Goes on to the next layer, or stays and says that there is none.
    fn advance(&mut self) -> Result<bool, Trouble>;
}

/// What can be said of some states whose order is a matter of chance.
#[derive(Default)]
pub struct Selection {
    pub count: u64,
    pub least: Option<Vec<u64>>,
}

impl Selection {
    pub(super) fn of(
        batches: &mut dyn Iterator<Item = &[u64]>,
        worker: &mut Worker,
        words: usize,
        budget: &Budget,
    ) -> Result<Self, Trouble> {
        let (mut selection, mut found, mut meter) = (Self::default(), vec![], budget.meter());
        for batch in batches {
            meter.work(batch.len() as u64)?;
            found.clear();
            worker(batch, &mut found)?;
            selection.add(&found, words);
        }
        Ok(selection)
    }

    pub(super) fn add(&mut self, states: &[u64], words: usize) {
        self.count += (states.len() / words) as u64;
        for state in states.chunks_exact(words) {
            if self.least.as_ref().is_none_or(|least| state[0] <= least[0] && *state < **least) {
                self.least = Some(state.to_vec());
            }
        }
    }

    pub(super) fn merged(parts: Vec<Self>) -> Self {
        let count = parts.iter().map(|part| part.count).sum();
        Self { count, least: parts.into_iter().filter_map(|part| part.least).min() }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Survey {
    /// How many states count at each depth.
    pub depths: Vec<u64>,
    /// One of the states of the last layer.
    pub farthest: Vec<u64>,
}

/// Goes through every layer, and counts its states or else what `counted` gives for them. It gives up
/// once it has met more than `most` states.
pub fn survey(
    layers: &mut dyn Layers,
    counted: Option<&dyn Stage>,
    most: u64,
    budget: &Budget,
) -> Result<Option<Survey>, Trouble> {
    let (mut depths, mut met) = (vec![], 0);
    loop {
        met += layers.count();
        if met > most {
            return Ok(None);
        }
        let count =
            counted.map_or(Ok(layers.count()), |it| layers.select(it).map(|it| it.count))?;
        budget.push(&mut depths, count)?;
        if !layers.advance()? {
            let farthest = layers.select(&None::<&dyn Stage>)?.least.unwrap_or_default();
            return Ok(Some(Survey { depths, farthest }));
        }
    }
}
