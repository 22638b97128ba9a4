//! Breadth-first search over packed states, a whole layer at a time.
//!
//! Which states a layer holds is the same for any number of threads. Their order is not.

use super::census::{Layers, Selection};
use super::operators::{Arrival, Commuting, UNKNOWN};
use super::seen::Seen;
use super::stage::{Tasks, share};
use super::{BATCH, Operators, Stage, Trouble, Worker};
use crate::Budget;

/// A smaller layer is not worth waking other threads for.
const WIDE: u64 = 1 << 12;
/// A set of fewer states is not worth emptying.
const CROWDED: usize = 1 << 15;

/// Where a move out of the latest layer may lead, beside new states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recall {
    AnyLayer,
    /// Every move can be undone by a move.
    LastTwoLayers,
    /// All ways to a state are equally long.
    NoLayer,
}

/// The states at one depth, in several lists.
pub(super) struct Layer {
    words: usize,
    lists: Vec<Vec<u64>>,
}

impl Layer {
    pub(super) fn count(&self) -> u64 {
        (self.lists.iter().map(Vec::len).sum::<usize>() / self.words) as u64
    }

    fn batches(&self) -> impl Iterator<Item = &[u64]> {
        self.lists.iter().flat_map(|list| list.chunks(BATCH * self.words))
    }

    fn threads(&self, budget: &Budget) -> usize {
        if self.count() < WIDE { 1 } else { budget.threads() }
    }

    /// What a stage gives for these states.
    pub(super) fn select(&self, stage: &dyn Stage, budget: &Budget) -> Result<Selection, Trouble> {
        let batches: Vec<_> = self.batches().collect();
        let parts = share(batches.len(), self.threads(budget), &|_, tasks: Tasks| {
            let batches = &mut tasks.map(|task| batches[task]);
            Selection::of(batches, &mut stage.worker(), self.words, budget)
        })?;
        Ok(Selection::merged(parts))
    }
}

pub struct Wave<'a> {
    pub(super) moves: &'a dyn Stage,
    pub(super) seen: Seen,
    /// The latest two, or all if it is traced.
    pub(super) layers: Vec<Layer>,
    pub(super) is_traced: bool,
    pub(super) depth: u64,
    pub(super) budget: &'a Budget<'a>,
    /// Asked only once many states have been seen.
    recall: &'a dyn Fn() -> Recall,
    worker: Worker<'a>,
    found: Vec<u64>,
    /// One for each state of the latest layer, where they are known.
    arrivals: Vec<Arrival>,
}

impl<'a> Wave<'a> {
    /// There must be a start.
    pub fn new(
        starts: &[u64],
        words: usize,
        moves: &'a dyn Stage,
        recall: &'a dyn Fn() -> Recall,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Trouble> {
        let mut seen = Seen::new(&starts[..words]);
        seen.insert(&starts[words..], &mut vec![], 0, budget)?;
        let mut lists = seen.take_fresh();
        lists.push(starts[..words].to_vec());
        Ok(Self {
            layers: vec![Layer { words, lists }],
            is_traced: false,
            depth: 0,
            recall,
            worker: moves.worker(),
            found: vec![],
            arrivals: vec![],
            moves,
            seen,
            budget,
        })
    }

    pub(super) fn layer(&self) -> &Layer {
        &self.layers[self.layers.len() - 1]
    }

    pub(super) fn words(&self) -> usize {
        self.layer().words
    }

    /// Expands the latest layer on one thread, with commuting rules in one order.
    fn expand_in_order(
        &mut self,
        operators: &Operators,
        commuting: &Commuting,
    ) -> Result<(), Trouble> {
        let layer = &self.layers[self.layers.len() - 1];
        let (mut meter, mut rules) = (self.budget.meter(), Vec::with_capacity(4 * BATCH));
        let mut before = std::mem::take(&mut self.arrivals);
        before.resize(layer.count() as usize, UNKNOWN);
        let mut before = &before[..];
        for batch in layer.batches() {
            let arrivals;
            (arrivals, before) = before.split_at(batch.len() / layer.words);
            meter.expand(arrivals.len() as u64)?;
            self.found.clear();
            rules.clear();
            operators.expand_after(commuting, (batch, arrivals), (&mut self.found, &mut rules));
            meter.work(self.found.len() as u64 / 16)?;
            self.seen.insert_noting((&self.found, &rules), &mut self.arrivals, self.budget)?;
        }
        Ok(())
    }

    /// Drops the states that no move can reach again, if they are many.
    fn forget(&mut self) -> Result<(), Trouble> {
        let (count, capacity) = self.seen.load();
        if count < CROWDED.max(capacity / 8) {
            return Ok(());
        }
        let recent = match (self.recall)() {
            Recall::AnyLayer => return Ok(()),
            Recall::LastTwoLayers => &self.layers[self.layers.len().saturating_sub(2)..],
            Recall::NoLayer => &[],
        };
        if 2 * recent.iter().map(Layer::count).sum::<u64>() < count as u64 {
            self.seen.clear();
            for layer in recent {
                insert_all(&self.seen, layer, &None::<&dyn Stage>, &self.budget.aside())?;
            }
            self.seen.take_fresh();
        }
        Ok(())
    }
}

/// Adds to the set what a stage gives for a layer.
fn insert_all(
    seen: &Seen,
    layer: &Layer,
    stage: &dyn Stage,
    budget: &Budget,
) -> Result<(), Trouble> {
    let batches: Vec<_> = layer.batches().collect();
    let done = share(batches.len(), layer.threads(budget), &|thread, tasks: Tasks| {
        let batches = &mut tasks.map(|task| batches[task]);
        insert(seen, batches, layer.words, (thread, &mut stage.worker(), &mut vec![]), budget)
    });
    done.map(drop)
}

fn insert(
    seen: &Seen,
    batches: &mut dyn Iterator<Item = &[u64]>,
    words: usize,
    (thread, worker, found): (usize, &mut Worker, &mut Vec<u64>),
    budget: &Budget,
) -> Result<(), Trouble> {
    /// Enough that each shard gets a long batch.
    const GATHERED: usize = 8 * BATCH;
    let (mut meter, mut bins) = (budget.meter(), vec![]);
    found.clear();
    for batch in batches {
        meter.expand((batch.len() / words) as u64)?;
        worker(batch, found)?;
        if found.len() >= GATHERED * words {
            meter.work(found.len() as u64 / 16)?;
            seen.insert(found, &mut bins, thread, budget)?;
            found.clear();
        }
    }
    Ok(seen.insert(found, &mut bins, thread, budget)?)
}

impl Layers for Wave<'_> {
    fn count(&self) -> u64 {
        self.layer().count()
    }

    fn select(&self, stage: &dyn Stage) -> Result<Selection, Trouble> {
        self.layer().select(stage, self.budget)
    }

    fn advance(&mut self) -> Result<bool, Trouble> {
        self.budget.poll()?;
        self.forget()?;
        if !self.is_traced {
            self.layers.drain(..self.layers.len() - 1);
        }
        let (layer, budget) = (&self.layers[self.layers.len() - 1], self.budget);
        if layer.threads(budget) > 1 || self.seen.load().0 > 8 * CROWDED {
            self.seen.split(budget)?;
        }
        if layer.threads(budget) > 1 {
            insert_all(&self.seen, layer, self.moves, budget)?;
        } else if !self.seen.is_split()
            && let Some(operators) = self.moves.operators()
            && let Some(commuting) = operators.commuting()
        {
            self.expand_in_order(operators, commuting)?;
        } else {
            let own = (0, &mut self.worker, &mut self.found);
            insert(&self.seen, &mut layer.batches(), layer.words, own, budget)?;
        }
        let next = Layer { words: self.words(), lists: self.seen.take_fresh() };
        if next.lists.is_empty() {
            return Ok(false);
        }
        budget.push(&mut self.layers, next)?;
        self.depth += 1;
        Ok(true)
    }
}
