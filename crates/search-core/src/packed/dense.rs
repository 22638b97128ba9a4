//! Breadth-first search over states that are numbers below a bound, at a few bits for each number.

use std::sync::{Mutex, PoisonError};

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::census::{Layers, Selection};
use super::stage::{Tasks, share};
use super::{BATCH, Flips, Stage, Trouble, Worker};
use crate::{Budget, Limit, Zeroed};

/// The words of a bitmap that make one task.
const STRETCH: usize = 1 << 9;
/// Each has a bitmap of its own, so that no cache line passes between them.
const MOST_THREADS: usize = 8;

pub struct Dense<'a> {
    /// The same moves, if they can be made on whole words of a bitmap.
    pub flips: Option<&'a Flips>,
    moves: &'a dyn Stage,
    worker: Worker<'a>,
    budget: &'a Budget<'a>,
    seen: Zeroed<u64>,
    count: u64,
    /// The layer, while it is so thin that a list is cheaper than a pass over the bitmaps.
    list: Vec<u64>,
    /// The layer, when the list is empty.
    layer: Zeroed<u64>,
    /// What each thread has reached.
    marks: Vec<Mutex<Zeroed<u64>>>,
}

impl<'a> Dense<'a> {
    pub fn new(
        starts: &[u64],
        bound: u64,
        moves: &'a dyn Stage,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Trouble> {
        let words = bound.div_ceil(64) as usize;
        let most = if words < 8 * STRETCH { 1 } else { budget.threads().min(MOST_THREADS) };
        let fits = |threads: &usize| budget.admit::<u64>((2 + threads) * words).is_ok();
        let threads = (2..=most).rfind(fits).unwrap_or(1);
        budget.admit::<u64>((2 + threads) * words)?;
        let bitmap = || Zeroed::new(words, budget);
        let marks = (0..threads).map(|_| bitmap().map(Mutex::new)).collect::<Result<_, _>>()?;
        let (mut seen, mut list) = (bitmap()?, starts.to_vec());
        keep_new(&mut seen, &mut list, 0);
        let (count, worker) = (list.len() as u64, moves.worker());
        Ok(Self { flips: None, moves, worker, budget, seen, count, list, layer: bitmap()?, marks })
    }

    fn is_thin(&self, count: u64) -> bool {
        count <= self.seen.len() as u64 / 32
    }

    /// Visits the states of the bitmap in batches.
    fn each_batch(
        layer: &[u64],
        tasks: Tasks,
        visit: &mut dyn FnMut(&[u64]) -> Result<(), Trouble>,
    ) -> Result<(), Trouble> {
        let (mut batch, mut length) = ([0; BATCH], 0);
        for first in tasks.map(|task| task * STRETCH) {
            for (index, &word) in (first as u64..).zip(layer[first..].iter().take(STRETCH)) {
                let mut rest = word;
                while rest != 0 {
                    batch[length % BATCH] = index * 64 + u64::from(rest.trailing_zeros());
                    (rest, length) = (rest & (rest - 1), length + 1);
                }
                if length > BATCH - 64 {
                    visit(&batch[..std::mem::take(&mut length)])?;
                }
            }
        }
        visit(&batch[..length])
    }

    fn tasks(&self) -> usize {
        self.seen.len().div_ceil(STRETCH)
    }

    fn advance_list(&mut self) -> Result<u64, Trouble> {
        let (mut next, mut meter) = (vec![], self.budget.meter());
        for batch in self.list.chunks(BATCH) {
            meter.expand(batch.len() as u64)?;
            self.budget.keep_ahead(&mut next)?;
            let first = next.len();
            (self.worker)(batch, &mut next)?;
            keep_new(&mut self.seen, &mut next, first);
        }
        let count = next.len() as u64;
        if !self.is_thin(count) {
            self.layer.fill(0);
            mark(&mut self.layer, &std::mem::take(&mut next));
        }
        if count > 0 {
            self.list = next;
        }
        Ok(count)
    }

    fn advance_bitmap(&mut self) -> Result<u64, Trouble> {
        let (moves, flips, layer, marks, budget) =
            (self.moves, self.flips, &self.layer, &self.marks, self.budget);
        share(self.tasks(), marks.len(), &|thread, tasks: Tasks| {
            let mut marks = marks[thread].lock().unwrap_or_else(PoisonError::into_inner);
            if let Some(flips) = flips {
                return Ok(spread(flips, layer, tasks, &mut marks, budget)?);
            }
            let (mut worker, mut found, mut meter) = (moves.worker(), vec![], budget.meter());
            Self::each_batch(layer, tasks, &mut |batch| {
                found.clear();
                worker(batch, &mut found)?;
                mark(&mut marks, &found);
                meter.work(found.len() as u64 / 16)?;
                Ok(meter.expand(batch.len() as u64)?)
            })
        })?;
        // Old marks need no clearing, since their states have been seen.
        let mut marks = self.marks.iter_mut().filter_map(|marks| marks.get_mut().ok());
        let Some(next) = marks.next() else { return Ok(0) };
        let others: Vec<_> = marks.map(|marks| &marks[..]).collect();
        let sift = |(task, (marks, seen))| dispatch!(Level::new(), _ => sift(task * STRETCH, marks, &others, seen));
        let count = match others.is_empty() {
            true => sift((0, (&mut next[..], &mut self.seen[..]))),
            false => next
                .par_chunks_mut(STRETCH)
                .zip(self.seen.par_chunks_mut(STRETCH))
                .enumerate()
                .map(sift)
                .sum(),
        };
        if count > 0 {
            std::mem::swap(&mut self.layer, next);
        }
        if count > 0 && self.is_thin(count) {
            Self::each_batch(&self.layer, &mut (0..self.tasks()), &mut |batch| {
                self.list.extend_from_slice(batch);
                Ok(())
            })?;
        }
        Ok(count)
    }
}

fn spread(
    flips: &Flips,
    layer: &[u64],
    tasks: Tasks,
    marks: &mut [u64],
    budget: &Budget,
) -> Result<(), Limit> {
    let mut meter = budget.meter();
    for first in tasks.map(|task| task * STRETCH) {
        let (mut filled, mut count, mut states) = ([0; STRETCH], 0, 0);
        for (index, &word) in (first..).zip(layer[first..].iter().take(STRETCH)) {
            filled[count % STRETCH] = index;
            count += usize::from(word != 0);
        }
        for &index in &filled[..count] {
            flips.spread(index, layer[index], marks);
            states += u64::from(layer[index].count_ones());
        }
        meter.expand(states)?;
    }
    Ok(())
}

/// Leaves in a stretch of one thread's marks what any thread has newly reached, and counts that.
#[inline(always)]
fn sift(first: usize, marks: &mut [u64], others: &[&[u64]], seen: &mut [u64]) -> u64 {
    for other in others {
        marks.iter_mut().zip(&other[first..]).for_each(|(word, other)| *word |= other);
    }
    let mut count = 0;
    for (word, seen) in marks.iter_mut().zip(seen) {
        (*word, *seen) = (*word & !*seen, *word | *seen);
        count += u64::from(word.count_ones());
    }
    count
}

#[inline]
fn mark(bitmap: &mut [u64], states: &[u64]) {
    states.iter().for_each(|&state| bitmap[state as usize / 64] |= 1 << (state % 64));
}

/// From `first` on, drops the states that have been seen, and notes the others.
fn keep_new(seen: &mut [u64], states: &mut Vec<u64>, first: usize) {
    let mut end = first;
    for at in first..states.len() {
        let state = states[at];
        let (word, bit) = (&mut seen[state as usize / 64], 1 << (state % 64));
        states[end] = state;
        end += usize::from(*word & bit == 0);
        *word |= bit;
    }
    states.truncate(end);
}

impl Layers for Dense<'_> {
    fn count(&self) -> u64 {
        self.count
    }

    fn select(&self, stage: &dyn Stage) -> Result<Selection, Trouble> {
        let (layer, budget) = (&self.layer, self.budget);
        if !self.list.is_empty() {
            return Selection::of(&mut self.list.chunks(BATCH), &mut stage.worker(), 1, budget);
        }
        let parts = share(self.tasks(), self.marks.len(), &|_, tasks: Tasks| {
            let (mut worker, mut found, mut meter) = (stage.worker(), vec![], budget.meter());
            let mut selection = Selection::default();
            Self::each_batch(layer, tasks, &mut |batch| {
                found.clear();
                worker(batch, &mut found)?;
                selection.add(&found, 1);
                Ok(meter.work(batch.len() as u64)?)
            })?;
            Ok(selection)
        })?;
        Ok(Selection::merged(parts))
    }

    fn advance(&mut self) -> Result<bool, Trouble> {
        self.budget.poll()?;
        let count =
            if self.list.is_empty() { self.advance_bitmap()? } else { self.advance_list()? };
        if count > 0 {
            self.count = count;
        }
        Ok(count > 0)
    }
}
