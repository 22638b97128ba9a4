//! Operators that only flip bits, applied to a word of a bitmap at once.
//!
//! The low six bits of a state pick a bit of the word, so a rule is a mask on the word, a shuffle of its
//! bits, and a change to its index.

use std::collections::BTreeMap;

use super::operators::{BLOCK, Flip};
use super::{Fold, Operators, Window};

const LOW_BITS: u32 = u64::BITS.ilog2();
/// For each of the low bits, the places in a word at which it is clear.
const HALVES: [u64; LOW_BITS as usize] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0F0F_0F0F_0F0F_0F0F,
    0x00FF_00FF_00FF_00FF,
    0x0000_FFFF_0000_FFFF,
    0x0000_0000_FFFF_FFFF,
];

struct Block {
    rules: u64,
    /// On the fields that pick the word.
    guards: Fold<u64>,
    /// For each rule: the places in a word that it allows, and the bits that it flips.
    effects: [[u64; 2]; BLOCK],
}

pub struct Flips(Vec<Block>);

impl Flips {
    /// `None` unless each rule has few cases that flip fixed bits, and no field straddles the low bits.
    pub fn new(operators: &Operators) -> Option<Self> {
        let fields = operators.fields();
        let (low, high) = fields.split_at(fields.partition_point(|field| field.shift < LOW_BITS));
        if high.first()?.shift != LOW_BITS {
            return None;
        }
        // Rules that differ only in what they ask of the low bits become one.
        let mut merged = BTreeMap::<_, u64>::new();
        for Flip { allowed, bits } in operators.flips()? {
            let is_allowed = |place: &u64| {
                low.iter()
                    .zip(&allowed)
                    .all(|(field, codes)| codes >> field.read(&[*place]) & 1 == 1)
            };
            let places = (0..64).filter(is_allowed).fold(0, |places, place| places | 1 << place);
            *merged.entry((allowed[low.len()..].to_vec(), bits)).or_default() |= places;
        }
        let rules: Vec<_> = merged.into_iter().collect();
        let block = |rules: &[((Vec<u64>, u64), u64)]| {
            let table = |(index, field): (usize, &Window)| {
                let allowing =
                    |code| rules.iter().rfold(0, |set, it| set << 1 | it.0.0[index] >> code & 1);
                (0..=field.mask).map(allowing).collect::<Vec<_>>()
            };
            let tables: Vec<_> = high.iter().enumerate().map(table).collect();
            let tables = high.iter().zip(&tables).map(|(&field, table)| (field, &table[..]));
            Block {
                rules: !0 >> (BLOCK - rules.len()),
                guards: Fold::new(tables, |a, b| a & b),
                effects: std::array::from_fn(|at| {
                    rules.get(at).map_or([0; 2], |it| [it.1, it.0.1])
                }),
            }
        };
        Some(Self(rules.chunks(BLOCK).map(block).collect()))
    }

    /// Marks the successors of the states in the word at that index.
    #[inline]
    pub(super) fn spread(&self, index: usize, word: u64, marks: &mut [u64]) {
        // Gathered here, so that rules need not wait for each other's stores.
        let mut own = 0;
        for block in &self.0 {
            let mut legal =
                block.guards.of(&[(index as u64) << LOW_BITS], block.rules, |a, b| a & b);
            while legal != 0 {
                let [places, bits] = block.effects[legal.trailing_zeros() as usize % BLOCK];
                let (mut moved, mut low) = (word & places, bits % 64);
                while low != 0 {
                    let (half, width) =
                        (HALVES[low.trailing_zeros() as usize], low.isolate_lowest_one());
                    moved = (moved & half) << width | moved >> width & half;
                    low -= width;
                }
                match (bits >> LOW_BITS) as usize {
                    0 => own |= moved,
                    high => marks[index ^ high] |= moved,
                }
                legal &= legal - 1;
            }
        }
        marks[index] |= own;
    }
}
