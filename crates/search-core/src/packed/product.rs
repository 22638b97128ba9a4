//! States that are a few coordinates, each of which every move changes by a table of its own.

use super::Window;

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
        /// A row is read in pieces of a fixed length, which are quick to combine.
        const PIECE: usize = 4;
        let (first, moves) = (out.len(), self.moves);
        let padded = moves.next_multiple_of(PIECE);
        out.resize(first + states.len() * moves + PIECE, 0);
        for (index, &state) in states.iter().enumerate() {
            let next = out[first + index * moves..][..padded].as_chunks_mut::<PIECE>().0;
            for (at, next) in next.iter_mut().enumerate() {
                let mut sum = [0; PIECE];
                for (window, table) in &self.coordinates {
                    let row = &table
                        [(state >> window.shift & window.mask) as usize * moves + at * PIECE..];
                    match row.first_chunk::<PIECE>() {
                        Some(piece) => (0..PIECE).for_each(|at| sum[at] |= piece[at]),
                        None => sum.iter_mut().zip(row).for_each(|(sum, value)| *sum |= value),
                    }
                }
                *next = sum.map(u64::from);
            }
        }
        out.truncate(first + states.len() * moves);
    }
}
