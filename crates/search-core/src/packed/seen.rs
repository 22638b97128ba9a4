//! A set of packed states: open addressing, probed in batches, in shards that threads take in turn.

use std::sync::{Mutex, MutexGuard, PoisonError};

use fearless_simd::{Level, dispatch};

use super::operators::Arrival;
use super::{BATCH, by_width, hash};
use crate::{Budget, Limit, Zeroed, prefetch};

/// How many probes ahead a slot is fetched.
const AHEAD: usize = 24;
/// Up to this many slots a table is kept sparse, since it is in the cache anyway.
const SMALL: usize = 1 << 15;

/// A slot holds a state's difference from the origin, so that zeros are free slots. The origin is
/// thus always a member.
struct Shard {
    origin: Box<[u64]>,
    /// How many bits of a hash pick the shard.
    skipped: u32,
    slots: Zeroed<u64>,
    /// Narrow, so that vector instructions can scale a hash by it.
    capacity: u32,
    count: usize,
    /// The members that came since they were last taken.
    fresh: Vec<u64>,
}

impl Shard {
    fn new(origin: &[u64], skipped: u32) -> Self {
        let slots = vec![0; origin.len()].into();
        Self { origin: origin.into(), skipped, slots, capacity: 1, count: 0, fresh: vec![] }
    }

    #[inline(always)]
    fn home(&self, state: &[u64]) -> usize {
        (((hash(state) << self.skipped >> 32) * u64::from(self.capacity)) >> 32) as usize
    }

    fn make_room(&mut self, more: usize, budget: &Budget) -> Result<(), Limit> {
        let (needed, words) = (self.count + more, self.origin.len());
        let is_small = (self.capacity as usize) << self.skipped < SMALL;
        if needed * if is_small { 12 } else { 4 } < 3 * self.capacity as usize {
            return Ok(());
        }
        let capacity = match self.skipped {
            _ if is_small => 14 * needed,
            0 => 9 * needed / 4,
            // With the layers beside it, a big search then keeps within three times its states.
            _ => 7 * needed / 4,
        };
        // Other threads may yet use a shard that could not grow, so it must stay whole.
        let narrow = capacity.try_into().map_err(|_| Limit::Memory)?;
        let old = std::mem::replace(&mut self.slots, Zeroed::new(capacity * words, budget)?);
        (self.capacity, self.count) = (narrow, 0);
        let (kept, mut states) = (self.fresh.len(), vec![]);
        for slots in old.chunks(BATCH * words) {
            by_width!(words, words => {
                members(slots, &self.origin[..words], &mut states);
                self.insert_batch(&states, words, |_, _| {})
            });
            self.fresh.truncate(kept);
        }
        budget.poll()
    }

    /// `offer` is told each state's index, and the index that it has among the fresh ones if it is new.
    fn insert(
        &mut self,
        states: &[u64],
        budget: &Budget,
        mut offer: impl FnMut(usize, usize),
    ) -> Result<(), Limit> {
        let width = self.origin.len();
        for (first, batch) in (0..).step_by(BATCH).zip(states.chunks(BATCH * width)) {
            self.make_room(batch.len() / width, budget)?;
            budget.reserve(&mut self.fresh, batch.len())?;
            let offer = |index, place| offer(first + index, place);
            dispatch!(Level::new(), _ => by_width!(width, words => self.insert_batch(batch, words, offer)));
        }
        Ok(())
    }

    /// Only a collision takes a branch: the slot and the list are written whether or not a state is new.
    #[inline(always)]
    fn insert_batch(&mut self, states: &[u64], words: usize, mut offer: impl FnMut(usize, usize)) {
        let (states, mut homes) = (states.chunks_exact(words), [0; BATCH + AHEAD]);
        homes
            .iter_mut()
            .zip(states.clone())
            .for_each(|(home, state)| *home = self.home(state) * words);
        let first = self.fresh.len();
        self.fresh.resize(first + states.len() * words, 0);
        let (slots, origin) = (&mut self.slots[..], &self.origin[..words]);
        let (fresh, mut end) = (&mut self.fresh[first..], 0);
        homes[..AHEAD].iter().for_each(|&home| prefetch(slots, home));
        for (index, state) in (0..BATCH).zip(states) {
            prefetch(slots, homes[index + AHEAD]);
            let (at, is_new) = probe(slots, homes[index], state, origin);
            for word in 0..words {
                (slots[at + word], fresh[end + word]) = (state[word] ^ origin[word], state[word]);
            }
            offer(index, (first + end) / words);
            end += usize::from(is_new) * words;
        }
        self.count += end / words;
        self.fresh.truncate(first + end);
    }
}

/// Lists the states that some slots hold.
#[inline(always)]
fn members(slots: &[u64], origin: &[u64], states: &mut Vec<u64>) {
    states.resize(slots.len(), 0);
    let (words, mut end) = (origin.len(), 0);
    for slot in slots.chunks_exact(words) {
        (0..words).for_each(|word| states[end + word] = slot[word] ^ origin[word]);
        end += usize::from(slot.iter().fold(0, |bits, word| bits | word) != 0) * words;
    }
    states.truncate(end);
}

/// Where a state is or belongs, and whether it is missing.
#[inline(always)]
fn probe(slots: &[u64], mut at: usize, state: &[u64], origin: &[u64]) -> (usize, bool) {
    let words = origin.len();
    loop {
        let (mut held, mut difference) = (0, 0);
        for word in 0..words {
            held |= slots[at + word];
            difference |= slots[at + word] ^ state[word] ^ origin[word];
        }
        // One comparison, so that only a collision is a surprise.
        if std::hint::select_unpredictable(held == 0, 0, difference) == 0 {
            return (at, difference != 0);
        }
        at = if at + words == slots.len() { 0 } else { at + words };
    }
}

pub(super) struct Seen {
    words: usize,
    shards: Vec<Mutex<Shard>>,
}

fn lock(shard: &Mutex<Shard>) -> MutexGuard<'_, Shard> {
    shard.lock().unwrap_or_else(PoisonError::into_inner)
}

#[inline(always)]
fn shard_of(state: &[u64], shards: usize) -> usize {
    (((hash(state) >> 32) * shards as u64) >> 32) as usize
}

impl Seen {
    /// The origin is its one member, and is not fresh.
    pub(super) fn new(origin: &[u64]) -> Self {
        Self { words: origin.len(), shards: vec![Mutex::new(Shard::new(origin, 0))] }
    }

    fn shards(&mut self) -> impl Iterator<Item = &mut Shard> {
        self.shards.iter_mut().map(|shard| shard.get_mut().unwrap_or_else(PoisonError::into_inner))
    }

    /// How many members it has beside the origin, and how many slots.
    pub(super) fn load(&mut self) -> (usize, usize) {
        self.shards()
            .fold((0, 0), |sum, shard| (sum.0 + shard.count, sum.1 + shard.capacity as usize))
    }

    /// Lets threads work side by side, and the table grow a part at a time. Nothing may be fresh.
    pub(super) fn split(&mut self, budget: &Budget) -> Result<(), Limit> {
        if self.is_split() {
            return Ok(());
        }
        let (mut states, count) = (vec![], (4 * budget.threads()).clamp(8, 64).next_power_of_two());
        let whole = lock(&self.shards[0]);
        members(&whole.slots, &whole.origin, &mut states);
        let shards =
            (0..count).map(|_| Mutex::new(Shard::new(&whole.origin, count.ilog2()))).collect();
        drop(whole);
        self.shards = shards;
        // They come in the order of their hashes, and would pile up at one end of a growing table.
        let share = states.len() / self.words / count;
        self.shards().try_for_each(|shard| shard.make_room(share, budget))?;
        self.insert(&states, &mut vec![], 0, budget)?;
        self.take_fresh();
        Ok(())
    }

    /// `bins` is scratch space. Threads begin at different shards.
    pub(super) fn insert(
        &self,
        states: &[u64],
        bins: &mut Vec<Vec<u64>>,
        thread: usize,
        budget: &Budget,
    ) -> Result<(), Limit> {
        let count = self.shards.len();
        if count == 1 {
            return lock(&self.shards[0]).insert(states, budget, |_, _| {});
        }
        bins.resize(count, vec![]);
        by_width!(self.words, words => for state in states.chunks_exact(words) {
            bins[shard_of(state, count)].extend(state.iter().copied());
        });
        // A shard that is busy is left until the others are done.
        for waits in [false, true] {
            for index in (0..count).map(|index| (index + 4 * thread) % count) {
                let (bin, shard) = (&mut bins[index], &self.shards[index]);
                if !bin.is_empty()
                    && let Some(mut shard) =
                        if waits { Some(lock(shard)) } else { shard.try_lock().ok() }
                {
                    shard.insert(bin, budget, |_, _| {})?;
                    bin.clear();
                }
            }
        }
        Ok(())
    }

    pub(super) fn is_split(&self) -> bool {
        self.shards.len() > 1
    }

    /// Before it is split, `noted` can keep an arrival for each fresh member.
    pub(super) fn insert_noting(
        &mut self,
        (states, arrivals): (&[u64], &[Arrival]),
        noted: &mut Vec<Arrival>,
        budget: &Budget,
    ) -> Result<(), Limit> {
        let mut whole = lock(&self.shards[0]);
        noted.resize(noted.len() + arrivals.len(), 0);
        let places = &mut noted[..];
        whole.insert(states, budget, |index, place| places[place] = arrivals[index])?;
        noted.truncate(whole.fresh.len() / self.words);
        Ok(())
    }

    /// The members that came since it was last asked, in several lists.
    pub(super) fn take_fresh(&mut self) -> Vec<Vec<u64>> {
        let lists = self.shards().map(|shard| {
            // The next list is likely to be as long, and a short one is dear to grow.
            let next = Vec::with_capacity(shard.fresh.capacity().min(4 * BATCH));
            std::mem::replace(&mut shard.fresh, next)
        });
        lists.filter(|list| !list.is_empty()).collect()
    }

    pub(super) fn clear(&mut self) {
        for shard in self.shards() {
            shard.slots.fill(0);
            shard.count = 0;
        }
    }

    /// A function that appends those of some states that are members.
    pub(super) fn selector(&mut self) -> impl Fn(&[u64], &mut Vec<u64>) + Sync {
        let width = self.words;
        let shards: Vec<_> = self.shards().map(|shard| &*shard).collect();
        move |states, out| {
            by_width!(width, words => {
                let place = |state: &[u64]| {
                    let shard = shards[shard_of(state, shards.len())];
                    (shard, shard.home(state) * words)
                };
                let states = states.chunks_exact(words);
                states.clone().map(place).for_each(|(shard, home)| prefetch(&shard.slots, home));
                for state in states {
                    let (shard, home) = place(state);
                    if !probe(&shard.slots, home, state, &shard.origin[..words]).1 {
                        out.extend_from_slice(state);
                    }
                }
            })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Host, Progress};

    struct Full;

    impl Host for Full {
        fn poll(&self, _: Progress) -> Result<(), Limit> {
            Ok(())
        }

        fn admit(&self, _: usize) -> Result<(), Limit> {
            Err(Limit::Memory)
        }
    }

    #[test]
    fn a_set_that_could_not_grow_is_still_whole() {
        let (mut seen, budget) = (Seen::new(&[0]), Budget::new(&Full, 1));
        let insert = |state| seen.insert(&[state], &mut vec![], 0, &budget);
        let refused = (1..).find(|&state| insert(state).is_err()).unwrap();
        let (states, mut members) = (Vec::from_iter(1..=refused), vec![]);
        seen.selector()(&states, &mut members);
        assert_eq!(members, states[..states.len() - 1]);
    }
}
