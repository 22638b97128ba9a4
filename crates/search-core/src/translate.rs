//! Maps bytes through a table, a vector at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

const LANES: usize = 64;

/// Sets each byte of `target` to the table's entry for that byte of `source`, which is as long.
/// Returns the greatest entry written, so a table can flag bad bytes with 255.
pub fn translate(table: &[u8; 256], source: &[u8], target: &mut [u8]) -> u8 {
    assert_eq!(source.len(), target.len());
    if source.len() < LANES {
        return one_by_one(table, source, target);
    }
    dispatch!(Level::new(), simd => by_vectors(simd, table, source, target))
}

#[inline(always)]
fn one_by_one(table: &[u8; 256], source: &[u8], target: &mut [u8]) -> u8 {
    source.iter().zip(target).fold(0, |greatest, (&byte, entry)| {
        *entry = table[usize::from(byte)];
        greatest.max(*entry)
    })
}

#[inline(always)]
fn by_vectors<S: Simd>(simd: S, table: &[u8; 256], source: &[u8], target: &mut [u8]) -> u8 {
    let mut greatest = u8x64::splat(simd, 0);
    let mut scalar_greatest = 0;
    // The last vector overlaps the one before it.
    let last = source.len() - LANES;
    for at in (0..last).step_by(LANES).chain([last]) {
        let (source, target) = (&source[at..at + LANES], &mut target[at..at + LANES]);
        let bytes = u8x64::from_slice(simd, source);
        // Text and legend codes are nearly always in the lower half of the table.
        if bytes.simd_ge(128).any_true() {
            scalar_greatest = scalar_greatest.max(one_by_one(table, source, target));
            continue;
        }
        let low = u8x64::from_slice(simd, &table[..LANES]);
        let high = u8x64::from_slice(simd, &table[LANES..2 * LANES]);
        let entries = low.concat_swizzle_dyn(high, bytes);
        entries.store_slice(target);
        greatest = greatest.max(entries);
    }
    greatest.as_slice().iter().fold(scalar_greatest, |greatest, &entry| greatest.max(entry))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_indexing() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..300 {
            let table = std::array::from_fn(|_| random.u8(..));
            let top = [3, 127, 129, 255][length % 4];
            let source: Vec<u8> = (0..length).map(|_| random.u8(..=top)).collect();
            let expected: Vec<u8> = source.iter().map(|&byte| table[usize::from(byte)]).collect();
            let mut target = vec![0; length];
            let greatest = translate(&table, &source, &mut target);
            assert_eq!(greatest, expected.iter().copied().max().unwrap_or(0));
            assert_eq!(target, expected);
        }
    }
}
