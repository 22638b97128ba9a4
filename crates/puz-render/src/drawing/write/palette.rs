//! The 255 colours that a GIF has to make do with.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::drawing::colour::Colour;

/// The index that no colour takes.
pub const CLEAR: u8 = 255;

/// Keeps the commonest colours exactly, since drawings are flat but for their edges.
pub struct Palette {
    colours: Vec<Colour>,
    nearest: HashMap<Colour, u8>,
}

impl Palette {
    pub fn of(pixels: &[Colour]) -> Self {
        /// Near a colour that is kept, a rare one is not worth a place.
        const NEAR: i32 = 48;
        const RARE: usize = 100;
        let mut counts = HashMap::new();
        for run in pixels.chunk_by(PartialEq::eq) {
            *counts.entry(run[0]).or_insert(0) += run.len();
        }
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|&(colour, count)| (Reverse(count), colour));
        let mut colours = vec![];
        for (colour, count) in counts {
            let is_new = || colours.iter().all(|&kept| distance(kept, colour) > NEAR);
            if colours.len() < CLEAR.into() && (count > RARE || is_new()) {
                colours.push(colour);
            }
        }
        Self { colours, nearest: HashMap::new() }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes: Vec<_> = self.colours.iter().flat_map(|colour| colour.0).collect();
        bytes.resize(3 * 256, 0);
        bytes
    }

    pub fn indices(&mut self, pixels: &[Colour]) -> Vec<u8> {
        let mut indices = Vec::with_capacity(pixels.len());
        for run in pixels.chunk_by(PartialEq::eq) {
            let index = self.nearest.entry(run[0]).or_insert_with(|| {
                let indexed = self.colours.iter().zip(0..);
                indexed.min_by_key(|&(&kept, _)| distance(kept, run[0])).map_or(0, |(_, at)| at)
            });
            indices.resize(indices.len() + run.len(), *index);
        }
        indices
    }
}

fn distance(one: Colour, other: Colour) -> i32 {
    one.0.iter().zip(other.0).map(|(&one, other)| i32::from(one.abs_diff(other)).pow(2)).sum()
}
