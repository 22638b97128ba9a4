//! Sets of literals, a bit each.

use std::ops::Range;

use super::Literal;
use crate::ones::{has, members};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bits {
    pub words: Vec<u64>,
}

/// One word of a sparse set.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mask {
    pub word: usize,
    pub bits: u64,
}

impl Bits {
    pub fn empty(count: usize) -> Self {
        Self { words: vec![0; count.div_ceil(64)] }
    }

    pub fn of(count: usize, members: impl IntoIterator<Item = Literal>) -> Self {
        let mut set = Self::empty(count);
        members.into_iter().for_each(|member| set.insert(member));
        set
    }

    #[inline]
    pub fn contains(&self, literal: Literal) -> bool {
        has(&self.words, literal)
    }

    #[inline]
    pub fn insert(&mut self, literal: Literal) {
        self.words[literal / 64] |= 1 << (literal % 64);
    }

    #[inline]
    pub fn remove(&mut self, literal: Literal) {
        self.words[literal / 64] &= !(1 << (literal % 64));
    }

    /// The members that are also in a sparse set, as they are now.
    #[inline]
    pub fn among(&self, mask: Mask) -> Mask {
        Mask { word: mask.word, bits: self.words[mask.word] & mask.bits }
    }

    #[inline]
    pub fn within(&self, range: Range<Literal>) -> impl DoubleEndedIterator<Item = Literal> {
        Mask::spanning(range).flat_map(|mask| self.among(mask))
    }

    #[inline]
    pub fn first(&self) -> Option<Literal> {
        let word = self.words.iter().position(|&bits| bits != 0)?;
        Some(64 * word + self.words[word].trailing_zeros() as usize)
    }

    /// How many members the two share.
    #[inline(always)]
    pub fn common(&self, other: &Self) -> usize {
        self.words.iter().zip(&other.words).map(|(a, b)| (a & b).count_ones() as usize).sum()
    }

    #[inline]
    pub fn without(&self, other: &Self) -> Self {
        Self { words: self.words.iter().zip(&other.words).map(|(a, b)| a & !b).collect() }
    }

    pub fn iter(&self) -> impl Iterator<Item = Literal> {
        members(&self.words)
    }
}

impl Mask {
    #[inline]
    pub fn spanning(Range { start, end }: Range<Literal>) -> impl DoubleEndedIterator<Item = Self> {
        (start / 64..end.div_ceil(64)).map(move |word| {
            let from_start = u64::MAX << start.saturating_sub(64 * word);
            let before_end = u64::MAX >> (64 * word + 64).saturating_sub(end);
            Self { word, bits: from_start & before_end }
        })
    }

    /// The set of some literals, which are in order.
    pub fn gather(literals: &[Literal]) -> impl Iterator<Item = Self> {
        literals.chunk_by(|a, b| a / 64 == b / 64).map(|run| Self {
            word: run[0] / 64,
            bits: run.iter().fold(0, |bits, literal| bits | 1 << (literal % 64)),
        })
    }
}

impl Iterator for Mask {
    type Item = Literal;

    #[inline]
    fn next(&mut self) -> Option<Literal> {
        let lowest = self.bits.lowest_one()?;
        self.bits &= self.bits - 1;
        Some(64 * self.word + lowest as usize)
    }
}

impl DoubleEndedIterator for Mask {
    #[inline]
    fn next_back(&mut self) -> Option<Literal> {
        let highest = self.bits.highest_one()?;
        self.bits ^= 1 << highest;
        Some(64 * self.word + highest as usize)
    }
}
