//! A legend code for each cell.

use std::ops::RangeInclusive;

use search_core::Zeroed;

use crate::{Cell, Code};

#[derive(Debug, PartialEq, Eq)]
pub enum Picture {
    Bytes(Zeroed<u8>),
    /// For legends with more than 256 entries.
    Wide(Vec<Code>),
}

impl Picture {
    #[inline]
    pub fn code(&self, cell: Cell) -> Code {
        match self {
            Self::Bytes(codes) => codes[cell as usize].into(),
            Self::Wide(codes) => codes[cell as usize],
        }
    }

    /// The codes that some cell has, in order.
    pub fn codes_shown(&self) -> Vec<Code> {
        match self {
            Self::Wide(codes) => {
                let mut seen = vec![false; codes.iter().max().map_or(0, |&last| last as usize + 1)];
                codes.iter().for_each(|&code| seen[code as usize] = true);
                (0..seen.len() as Code).filter(|&code| seen[code as usize]).collect()
            }
            Self::Bytes(codes) => {
                let (mut unseen, mut scratch) = ([1; 256], [0; 4096]);
                for chunk in codes.chunks(scratch.len()) {
                    if search_core::translate(&unseen, chunk, &mut scratch[..chunk.len()]) > 0 {
                        chunk.iter().for_each(|&code| unseen[usize::from(code)] = 0);
                    }
                }
                (0..256).filter(|&code| unseen[code as usize] == 0).collect()
            }
        }
    }

    /// The cells whose code is in that range, in order. Quick where they are few.
    pub fn find(&self, wanted: RangeInclusive<Code>) -> Vec<Cell> {
        let (low, high) = wanted.into_inner();
        match (self, u8::try_from(low)) {
            (Self::Wide(codes), _) => scan(codes, low, high),
            (Self::Bytes(codes), Ok(low)) => scan(codes, low, high.min(u8::MAX.into()) as u8),
            (Self::Bytes(_), Err(_)) => vec![],
        }
    }
}

fn scan<T: Copy + Ord>(codes: &[T], low: T, high: T) -> Vec<Cell> {
    const CHUNK: usize = 256;
    let wanted = |&code: &T| (low <= code) & (code <= high);
    let mut found = vec![];
    for (chunk, first) in codes.chunks(CHUNK).zip((0..).step_by(CHUNK)) {
        // With no early exit, this test runs on vectors.
        if chunk.iter().fold(false, |any, code| any | wanted(code)) {
            found.extend(
                chunk
                    .iter()
                    .zip(first..)
                    .filter(|(code, _)| wanted(code))
                    .map(|(_, cell): (_, Cell)| cell),
            );
        }
    }
    found
}
