//! Rules that commute are tried in one order only.
//!
//! A state that rule `r` led to skips the later rules that commute with `r`. No state of the next
//! layer is lost, whichever way into each state was noted. Take the earliest rule that leads to it
//! from this layer: were that skipped, `r` would lead to it as well, and `r` is earlier.

use super::{BLOCK, Operators};
use crate::ones;

/// The index of the rule that led to a state.
pub type Arrival = u16;
/// After this, every rule is tried.
pub const UNKNOWN: Arrival = Arrival::MAX;

/// The table grows as the square of this.
const MOST_BLOCKS: usize = 8;

#[derive(Debug)]
pub struct Commuting {
    /// For each block of rules and each arrival, the rules to try.
    pub(super) tried: Vec<Vec<u64>>,
}

impl Commuting {
    /// `None` unless some rules commute, and all of them only set or flip fields.
    pub(super) fn new(operators: &Operators) -> Option<Self> {
        let blocks = &operators.blocks;
        if blocks.len() > MOST_BLOCKS || !operators.only_masks() {
            return None;
        }
        let affected = Vec::from_iter((0..blocks.len()).map(|block| affected(operators, block)));
        let (mut tried, mut skips) = (affected.clone(), false);
        for (index, block) in blocks.iter().enumerate() {
            for (rule, &others) in affected[index].iter().enumerate() {
                for other in ones(others & block.rules) {
                    tried[rule / BLOCK][index * BLOCK + other] |= 1 << (rule % BLOCK);
                }
            }
        }
        for (index, block) in blocks.iter().enumerate() {
            for (rule, tried) in tried[index].iter_mut().enumerate() {
                let earlier = (rule + 1).saturating_sub(index * BLOCK);
                *tried |= !u64::MAX.unbounded_shl(earlier as u32);
                skips |= block.rules & !*tried != 0;
            }
        }
        skips.then_some(Self { tried })
    }
}

/// For each rule, those of one block that it may allow or forbid, or that edit a field with it.
fn affected(operators: &Operators, block: usize) -> Vec<u64> {
    let Operators { words, fields, firsts, blocks, edits, .. } = operators;
    let edits = edits.iter().map(|&(rule, field)| (rule as usize, field as usize));
    let mut editors = vec![0; fields.len()];
    for (rule, field) in edits.clone() {
        editors[field] |= u64::from(rule / BLOCK == block) << (rule % BLOCK);
    }
    let mut affected = vec![0; blocks.iter().map(|it| it.rules.count_ones() as usize).sum()];
    for (rule, field) in edits {
        let (own, window) = (&blocks[rule / BLOCK], fields[field]);
        let masks = own.masks[rule % BLOCK * words + window.word as usize];
        let [keep, flip] = masks.map(|bits| (bits >> window.shift & window.mask) as usize);
        let codes = firsts[field]..firsts[field + 1];
        let allowed = &blocks[block].allowed[codes.clone()];
        affected[rule] |= editors[field];
        for (code, rules) in own.allowed[codes].iter().enumerate() {
            let swayed = allowed[code] ^ allowed[code & keep ^ flip];
            affected[rule] |= swayed * (rules >> (rule % BLOCK) & 1);
        }
    }
    affected
}
