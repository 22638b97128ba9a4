//! The quick way through edge lists that hold only whole numbers, as the large ones do.

use puz_model::{Cost, limits};
use rayon::prelude::*;
use search_core::{Limit, Zeroed};

use super::edges::{Edges, NAMED};
use crate::read::params::Constants;
use crate::read::text::{Cursor, Separators, first_line};
use crate::read::{Read, Text};

/// The bytes that one thread reads at a time.
const PIECE: usize = 1 << 18;

/// What the first line is like, and so all must be.
#[derive(Clone, Copy)]
struct Form {
    separator: u8,
    is_weighted: bool,
    /// How many edges a line makes: two in an undirected graph.
    copies: usize,
    /// A weight of 1, in the graph's unit.
    one: Cost,
}

/// Reads that many lines; or gives `None` and stays where it is, if any needs a closer look.
pub fn next_edges<'a>(
    file: Text<'a>,
    cursor: &mut Cursor<'a>,
    count: usize,
    constants: &Constants,
) -> Read<Option<Edges<'a>>> {
    let (text, budget, unit) = (cursor.rest(), constants.budget, constants.unit());
    let first = first_line(text).trim();
    let separator = first.bytes().find(|byte| !byte.is_ascii_digit()).unwrap_or(0);
    if !Separators::ALL.has(separator) || count == 0 || count as u64 > limits::NODES_OR_EDGES {
        return Ok(None);
    }
    let form = Form {
        separator,
        is_weighted: first.split(char::from(separator)).filter(|word| !word.is_empty()).count() > 2,
        copies: 1 + usize::from(constants.program.setup.undirected),
        one: unit.one(),
    };
    let Some(pieces) = cut(text.as_bytes(), count) else { return Ok(None) };
    let length: usize = pieces.iter().map(|(bytes, _)| bytes.len()).sum();
    let mut ends = Zeroed::new(count * form.copies, budget)?;
    let mut weights = budget.filled(0, if form.is_weighted { ends.len() } else { 0 })?;

    let (mut ends_left, mut weights_left) = (&mut ends[..], &mut weights[..]);
    let share = |(bytes, lines): (_, usize)| {
        let ends = ends_left.split_off_mut(..lines * form.copies).unwrap_or_default();
        let weights = weights_left.split_off_mut(..ends.len()).unwrap_or_default();
        (bytes, ends, weights)
    };
    let jobs: Vec<_> = pieces.into_iter().map(share).collect();
    let run = |(bytes, ends, weights)| -> Result<(), Option<Limit>> {
        budget.poll()?;
        parse(bytes, form, ends, weights).ok_or(None)
    };
    let parsed = match jobs.len() > 4 && budget.threads() > 1 {
        true => jobs.into_par_iter().try_for_each(run),
        false => jobs.into_iter().try_for_each(run),
    };
    if let Err(limit) = parsed {
        return limit.map_or(Ok(None), |limit| Err(limit.into()));
    }
    let text = file.with(text[..length].trim_end_matches('\n'));
    cursor.pass(&text);
    let weights = Some(weights).filter(|all| all.iter().any(|&weight| weight != form.one));
    Ok(Some(Edges { ends, names: vec![], weights, unit, text: Some(text) }))
}

/// The first `count` lines, in pieces, each with its number of lines.
fn cut(mut rest: &[u8], mut count: usize) -> Option<Vec<(&[u8], usize)>> {
    let mut pieces = vec![];
    while count > 0 {
        // A line is at least four bytes, so this seldom reaches past the last.
        let reach = (count * 4 - 1).min(PIECE).min(rest.len().checked_sub(1)?);
        let end = memchr::memchr(b'\n', &rest[reach..]).map_or(rest.len(), |at| reach + at + 1);
        let piece = rest.split_off(..end)?;
        let lines = memchr::memchr_iter(b'\n', &piece[..end - 1]).count() + 1;
        count = count.checked_sub(lines)?;
        pieces.push((piece, lines));
    }
    Some(pieces)
}

fn parse(bytes: &[u8], form: Form, ends: &mut [[u32; 2]], weights: &mut [Cost]) -> Option<()> {
    let mut scanner = Scanner { bytes, at: 0 };
    let mut weights = weights.chunks_exact_mut(form.copies);
    for copies in ends.chunks_exact_mut(form.copies) {
        let from = scanner.field(form.separator)?;
        let to = scanner.field(if form.is_weighted { form.separator } else { b'\n' })?;
        if let Some(weights) = weights.next() {
            let weight = scanner.field(b'\n')?.checked_mul(form.one)?;
            i64::try_from(weight).ok()?;
            (weights[0], weights[form.copies - 1]) = (weight, weight);
        }
        if from | to >= NAMED.into() {
            return None;
        }
        copies[form.copies - 1] = [to as u32, from as u32];
        copies[0] = [from as u32, to as u32];
    }
    Some(())
}

struct Scanner<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl Scanner<'_> {
    /// A whole number, and the byte that ends it.
    #[inline(always)]
    fn field(&mut self, end: u8) -> Option<u64> {
        const ONES: u64 = u64::MAX / 255;
        let Some(&eight) = self.bytes[self.at..].first_chunk::<8>() else {
            return self.any_field(end);
        };
        // Up to seven digits at once: find the first byte that is none, then add up in pairs.
        let digits = u64::from_le_bytes(eight) ^ (ONES * 0x30);
        let others = (digits | digits.wrapping_add(ONES * 0x76)) & (ONES * 0x80);
        let length = others.trailing_zeros() as usize / 8;
        if !(1..8).contains(&length) || self.bytes[self.at + length] != end {
            return self.any_field(end);
        }
        self.at += length + 1;
        let digits = digits << (64 - 8 * length);
        let pairs = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00FF_00FF_00FF_00FF;
        let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_FFFF_0000_FFFF;
        Some(fours.wrapping_mul(10_000 << 32 | 1) >> 32)
    }

    /// The same for any length, with spaces around it, and at the end of the text.
    #[inline(never)]
    fn any_field(&mut self, end: u8) -> Option<u64> {
        self.skip_spaces();
        let (start, mut number) = (self.at, 0u64);
        while let Some(digit @ b'0'..=b'9') = self.bytes.get(self.at) {
            number = number.checked_mul(10)?.checked_add((digit - b'0').into())?;
            self.at += 1;
        }
        let has_digits = self.at > start;
        if end != b' ' {
            self.skip_spaces();
        }
        let found = *self.bytes.get(self.at).unwrap_or(&b'\n');
        self.at = self.bytes.len().min(self.at + 1);
        (has_digits && found == end).then_some(number)
    }

    fn skip_spaces(&mut self) {
        self.at += self.bytes[self.at..].iter().take_while(|&&byte| byte == b' ').count();
    }
}
