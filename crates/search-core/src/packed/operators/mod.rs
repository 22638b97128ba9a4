//! Rules that test fields one by one, and set, copy or map them.
//!
//! A table for each byte or so of a state says which of 64 rules it allows, so a few look-ups find
//! all the legal ones. No branch in the making of successors depends on a state.

mod builder;
mod commuting;

use std::sync::OnceLock;

use fearless_simd::{Level, dispatch};

pub use builder::{Edit, OperatorsBuilder};
pub(super) use commuting::{Arrival, Commuting, UNKNOWN};

use super::{BATCH, Fold, Window, by_width};

pub(super) const BLOCK: usize = u64::BITS as usize;

/// Moves some bits of one word to another place.
#[derive(Clone, Copy, Debug, Default)]
struct Carry {
    mask: u64,
    turn: u32,
    from: u16,
    to: u16,
}

#[derive(Clone, Copy, Debug, Default)]
struct Lookup {
    from: Window,
    to: u32,
    /// Where its entries begin. The first of all is 0, for look-ups that only fill a row.
    first: u32,
}

/// Rows of equal length, one for each rule of a block.
#[derive(Debug)]
struct Rows<T> {
    length: usize,
    items: Vec<T>,
}

impl<T: Copy + Default> Rows<T> {
    fn new(rows: &[Vec<T>]) -> Self {
        let length = rows.iter().map(Vec::len).max().unwrap_or(0);
        let mut items = vec![T::default(); length * rows.len()];
        for (rule, row) in rows.iter().enumerate() {
            items[rule * length..][..row.len()].copy_from_slice(row);
        }
        Self { length, items }
    }

    #[inline(always)]
    fn row(&self, rule: usize) -> &[T] {
        &self.items[rule * self.length..][..self.length]
    }
}

#[derive(Debug)]
struct Block {
    rules: u64,
    /// For each code of each field, the rules that allow it.
    allowed: Vec<u64>,
    guards: Fold<u64>,
    /// For each of 64 rules and each word: the bits to keep, and then those to flip.
    masks: Vec<[u64; 2]>,
    carries: Rows<Carry>,
    lookups: Rows<Lookup>,
}

#[derive(Debug)]
pub struct Operators {
    words: usize,
    fields: Vec<Window>,
    /// Where each field's codes begin in a block's `allowed`.
    firsts: Vec<usize>,
    blocks: Vec<Block>,
    entries: Vec<u64>,
    /// Each rule with each field that it edits.
    edits: Vec<(u32, u32)>,
    commuting: OnceLock<Option<Commuting>>,
}

/// A rule that flips the same bits in any state.
#[derive(Clone)]
pub(super) struct Flip {
    /// For each field, a bit for each code.
    pub allowed: Vec<u64>,
    pub bits: u64,
}

impl Operators {
    /// Appends the successors of one state in the order of the rules, and tells each one's rule.
    #[inline]
    pub fn successors(&self, state: &[u64], out: &mut Vec<u64>, mut visit: impl FnMut(usize)) {
        for (index, block) in self.blocks.iter().enumerate() {
            let mut legal = block.guards.of(state, block.rules, |a, b| a & b);
            while legal != 0 {
                let (rule, first) = (legal.trailing_zeros() as usize, out.len());
                out.extend(state.iter().copied());
                block.mask(rule, state, &mut out[first..], self.words);
                block.shuffle(rule, state, &mut out[first..], self.words, &self.entries);
                visit(index * BLOCK + rule);
                legal &= legal - 1;
            }
        }
    }

    /// Applies the first rule that changes the state, again and again until none would. Says whether
    /// that took no more than so many turns. `next` is scratch space.
    pub fn settle(&self, state: &mut [u64], next: &mut Vec<u64>, most: usize) -> bool {
        next.resize(self.words, 0);
        let mut step = |block: &Block| {
            let mut legal = block.guards.of(state, block.rules, |a, b| a & b);
            while legal != 0 {
                let rule = legal.trailing_zeros() as usize;
                block.mask(rule, state, next, self.words);
                block.shuffle(rule, state, next, self.words, &self.entries);
                if next.iter().zip(&mut *state).fold(false, |changed, (&new, old)| {
                    changed | (std::mem::replace(old, new) != new)
                }) {
                    return true;
                }
                legal &= legal - 1;
            }
            false
        };
        (0..most).any(|_| !self.blocks.iter().any(&mut step))
    }

    pub(super) fn fields(&self) -> &[Window] {
        &self.fields
    }

    fn only_masks(&self) -> bool {
        self.blocks.iter().all(Block::only_masks)
    }

    pub fn has_commuting_rules(&self) -> bool {
        self.commuting().is_some()
    }

    pub(super) fn commuting(&self) -> Option<&Commuting> {
        self.commuting.get_or_init(|| Commuting::new(self)).as_ref()
    }

    /// The rules, with a case for each code that they may overwrite. `None` if some copy or map fields.
    pub(super) fn flips(&self) -> Option<Vec<Flip>> {
        const MOST_CASES: usize = 1 << 14;
        if self.words > 1 || self.fields.iter().any(|it| it.mask >= 64) || !self.only_masks() {
            return None;
        }
        let mut flips = vec![];
        for (block, rule) in
            self.blocks.iter().flat_map(|it| (0..it.rules.count_ones()).map(move |rule| (it, rule)))
        {
            let ([keep, bits], mut rules) = (block.masks[rule as usize], block.allowed.iter());
            let codes = |field: &Window| {
                (0..=field.mask).zip(&mut rules).map(|(code, it)| (it >> rule & 1) << code).sum()
            };
            let mut cases = vec![Flip { allowed: self.fields.iter().map(codes).collect(), bits }];
            for (index, field) in
                self.fields.iter().enumerate().filter(|it| it.1.read(&[keep]) == 0)
            {
                for case in std::mem::take(&mut cases) {
                    for code in (0..=field.mask).filter(|code| case.allowed[index] >> code & 1 == 1)
                    {
                        let mut case = case.clone();
                        (case.allowed[index], case.bits) =
                            (1 << code, case.bits ^ code << field.shift);
                        cases.push(case);
                    }
                }
                if flips.len() + cases.len() > MOST_CASES {
                    return None;
                }
            }
            flips.extend(cases.into_iter().filter(|case| case.bits != 0));
        }
        Some(flips)
    }

    /// Appends the successors of all the states.
    pub fn expand(&self, states: &[u64], out: &mut Vec<u64>) {
        let mut rounds = [Round::EMPTY; 2];
        for batch in states.chunks(BATCH * self.words) {
            for block in &self.blocks {
                if self.words == 1 && block.guards.is_empty() && block.lookups.length == 0 {
                    dispatch!(Level::new(), _ => block.expand_unguarded(batch, out));
                    continue;
                }
                dispatch!(Level::new(), _ => by_width!(self.words, words => {
                    let [waiting, later] = rounds.each_mut();
                    later.legal[..batch.len() / words].fill(block.rules);
                    match block.only_masks() {
                        true => block.expand(batch, words, out, [waiting, later], |_, _, _| {}),
                        false => block.expand(batch, words, out, [waiting, later], |rule, state, next| {
                            block.shuffle(rule, state, next, words, &self.entries)
                        }),
                    }
                }))
            }
        }
    }

    /// Appends the successors that commuting rules leave to one batch, and how each arrived.
    pub(super) fn expand_after(
        &self,
        commuting: &Commuting,
        (batch, arrivals): (&[u64], &[Arrival]),
        (out, rules): (&mut Vec<u64>, &mut Vec<Arrival>),
    ) {
        let mut rounds = [Round::EMPTY; 2];
        for (index, block) in self.blocks.iter().enumerate() {
            let ([waiting, later], tried) = (rounds.each_mut(), &commuting.tried[index]);
            for (legal, &arrival) in later.legal.iter_mut().zip(arrivals) {
                *legal = block.rules & tried.get(usize::from(arrival)).unwrap_or(&!0);
            }
            dispatch!(Level::new(), _ => by_width!(self.words, words => {
                block.expand(batch, words, out, [waiting, later], |rule, _, _| {
                    rules.push((index * BLOCK + rule) as Arrival)
                })
            }))
        }
    }
}

impl Block {
    fn only_masks(&self) -> bool {
        self.carries.length + self.lookups.length == 0
    }

    #[inline(always)]
    fn mask(&self, rule: usize, state: &[u64], next: &mut [u64], words: usize) {
        let masks = &self.masks[..BLOCK * words][rule % BLOCK * words..][..words];
        (0..words).for_each(|word| next[word] = state[word] & masks[word][0] ^ masks[word][1]);
    }

    #[inline(always)]
    fn shuffle(&self, rule: usize, state: &[u64], next: &mut [u64], words: usize, entries: &[u64]) {
        let word = |word: usize| if words == 1 { 0 } else { word };
        for carry in self.carries.row(rule) {
            let bits = state[word(carry.from.into())] & carry.mask;
            next[word(carry.to.into())] |= bits.rotate_left(carry.turn);
        }
        for Lookup { from, to, first } in self.lookups.row(rule) {
            let code = state[word(from.word as usize)] >> from.shift & from.mask;
            next[word(*to as usize)] |= entries[*first as usize + code as usize];
        }
    }

    /// One rule at a time on all the states, which is work for vector instructions.
    #[inline(always)]
    fn expand_unguarded(&self, states: &[u64], out: &mut Vec<u64>) {
        for rule in 0..self.rules.count_ones() as usize {
            let ([keep, flip], first) = (self.masks[rule], out.len());
            out.extend_from_slice(states);
            out[first..].iter_mut().for_each(|next| *next = *next & keep ^ flip);
            for &Carry { mask, turn, .. } in self.carries.row(rule).iter().filter(|it| it.mask != 0)
            {
                for (next, state) in out[first..].iter_mut().zip(states) {
                    *next |= (state & mask).rotate_left(turn);
                }
            }
        }
    }

    /// Each round makes one successor of every state that still has a legal rule.
    /// `later` comes with the rules to try on each state.
    #[inline(always)]
    fn expand(
        &self,
        states: &[u64],
        words: usize,
        out: &mut Vec<u64>,
        [mut waiting, mut later]: [&mut Round; 2],
        mut finish: impl FnMut(usize, &[u64], &mut [u64]),
    ) {
        let count = states.len() / words;
        self.guards.gather(states, words, &mut later.legal, |a, b| a & b);
        let mut active = 0;
        for (parent, &legal) in later.legal[..count].iter().enumerate() {
            waiting.offer(&mut active, legal, parent as u8);
        }
        while active > 0 {
            let first = out.len();
            out.resize(first + active * words, 0);
            let (count, found) = (std::mem::take(&mut active), &mut out[first..]);
            for at in 0..count.min(BATCH) {
                let (rules, parent) = (waiting.legal[at], waiting.parents[at]);
                let rule = rules.trailing_zeros() as usize;
                let state = &states[usize::from(parent) * words..][..words];
                let next = &mut found[at * words..][..words];
                self.mask(rule, state, next, words);
                finish(rule, state, next);
                later.offer(&mut active, rules & rules.wrapping_sub(1), parent);
            }
            std::mem::swap(&mut waiting, &mut later);
        }
    }
}

/// The states of a batch that have rules left, and those rules.
struct Round {
    legal: [u64; BATCH],
    parents: [u8; BATCH],
}

impl Round {
    const EMPTY: Self = Self { legal: [0; BATCH], parents: [0; BATCH] };

    #[inline(always)]
    fn offer(&mut self, length: &mut usize, rules: u64, parent: u8) {
        (self.legal[*length % BATCH], self.parents[*length % BATCH]) = (rules, parent);
        *length += usize::from(rules != 0);
    }
}
