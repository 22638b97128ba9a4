//! States that are a few coordinates, each of which every move changes by a table of its own.

use fearless_simd::{Level, dispatch};

use super::Window;

/// A row is read in pieces of a fixed length, which are quick to combine.
const PIECE: usize = 12;

pub struct Product {
    moves: usize,
    /// Each with a row of results for each of its values, shifted into its window.
    coordinates: Vec<(Window, Vec<u32>)>,
    bound: u64,
}

impl Product {
    /// Takes each coordinate's rows. `None` unless a state fits in 32 bits.
    pub fn new(moves: usize, tables: Vec<Vec<u32>>) -> Option<Self> {
        let (mut coordinates, mut shift, mut bound) = (vec![], 0, 1);
        for mut table in tables {
            let size = (table.len() / moves) as u64;
            let window = Window { word: 0, shift, mask: size.next_power_of_two() - 1 };
            bound = size << shift;
            shift = Some(shift + window.bits()).filter(|&bits| bits <= u32::BITS)?;
            table.iter_mut().for_each(|value| *value = value.wrapping_shl(window.shift));
            table.extend([0; PIECE]);
            coordinates.push((window, table));
        }
        Some(Self { moves, coordinates, bound })
    }

    /// Every state is less than this.
    pub fn bound(&self) -> u64 {
        self.bound
    }

    pub fn coordinates(&self, state: u64) -> impl Iterator<Item = u32> {
        self.coordinates.iter().map(move |(window, _)| window.read(&[state]) as u32)
    }

    /// Appends the successors of all the states.
    pub fn expand(&self, states: &[u64], out: &mut Vec<u64>) {
        let first = out.len();
        out.resize(first + states.len() * self.moves + PIECE, 0);
        let live: Vec<_> = self.coordinates.iter().filter(|(window, _)| window.mask > 0).collect();
        let found = &mut out[first..];
        dispatch!(Level::new(), _ => match live[..] {
            [a, b] => self.combine(&[a, b], states, found),
            _ => self.combine(&live, states, found),
        });
        out.truncate(first + states.len() * self.moves);
    }

    /// The rows' last pieces spill over, so they are written before the first.
    #[inline(always)]
    fn combine(&self, coordinates: &[&(Window, Vec<u32>)], states: &[u64], found: &mut [u64]) {
        for at in (0..self.moves).step_by(PIECE).rev() {
            for (index, &state) in states.iter().enumerate() {
                let mut sum = [0; PIECE];
                for (window, table) in coordinates {
                    let row = (state >> window.shift & window.mask) as usize * self.moves;
                    let piece = &table[row + at..][..PIECE];
                    (0..PIECE).for_each(|at| sum[at] |= piece[at]);
                }
                found[index * self.moves + at..][..PIECE].copy_from_slice(&sum.map(u64::from));
            }
        }
    }
}
