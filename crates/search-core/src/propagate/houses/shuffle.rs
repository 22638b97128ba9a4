//! Carries lanes to any others within each vector of a node.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32};

use super::kernel::Vectors;
use super::{LANES, VECTORS};

const BYTES: usize = 2 * LANES;
/// AVX2 shuffles only within blocks of this many bytes.
const BLOCK: usize = 16;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Shuffle {
    /// For each vector, the byte that each byte of a result comes from.
    sources: [[u8; BYTES]; VECTORS],
    /// The same, for each block that bytes come from.
    by_block: [[[u8; BYTES]; BYTES / BLOCK]; VECTORS],
}

impl Shuffle {
    const LAST_LANE: u8 = BYTES as u8 - 2;
    /// AVX2 makes a zero of this.
    const ELSEWHERE: u8 = 0x80;
    const NOTHING: Self = Self {
        sources: [[Self::LAST_LANE; BYTES]; VECTORS],
        by_block: [[[Self::ELSEWHERE; BYTES]; BYTES / BLOCK]; VECTORS],
    };

    /// Has the first shuffle that is free at lane `to` fill it from lane `from`.
    pub fn connect(shuffles: &mut Vec<Self>, vector: usize, from: usize, to: usize) {
        let used = shuffles.partition_point(|it| it.sources[vector][2 * to] != Self::LAST_LANE);
        if used == shuffles.len() {
            shuffles.push(Self::NOTHING);
        }
        for (from, to) in [(2 * from, 2 * to), (2 * from + 1, 2 * to + 1)] {
            shuffles[used].sources[vector][to] = from as u8;
            shuffles[used].by_block[vector][from / BLOCK][to] = (from % BLOCK) as u8;
        }
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, [a, b, c]: Vectors<S>) -> Vectors<S> {
        [self.one(simd, 0, a), self.one(simd, 1, b), self.one(simd, 2, c)]
    }

    #[inline(always)]
    fn one<S: Simd>(&self, simd: S, vector: usize, lanes: u16x32<S>) -> u16x32<S> {
        let is_avx2 = cfg!(target_arch = "x86_64") && S::u8s::LEN == 2 * BLOCK;
        if !is_avx2 {
            return lanes.swizzle_dyn(u8x64::from_slice(simd, &self.sources[vector]));
        }
        let (low, high) = lanes.split();
        let ((a, b), (c, d)) = (low.split(), high.split());
        let mut result = u16x32::splat(simd, 0);
        for (block, sources) in [a, b, c, d].into_iter().zip(&self.by_block[vector]) {
            let sources = u8x64::from_slice(simd, sources);
            result |= u16x32::block_splat(block).swizzle_dyn_within_blocks(sources);
        }
        result
    }
}
