//! A group of at most eight symmetries of one-word states, all applied at once.

use fearless_simd::{Level, dispatch};

use super::{Fold, Window};

type Row = [u64; Images::MOST];

pub struct Images {
    order: usize,
    fold: Fold<Row>,
}

#[inline(always)]
fn union(first: Row, second: Row) -> Row {
    std::array::from_fn(|at| first[at] | second[at])
}

impl Images {
    const MOST: usize = 8;

    /// Takes each field with its number of codes. `image` gives the bits that one of the symmetries
    /// makes of a field's code. The first symmetry is the identity.
    pub fn new(
        order: usize,
        fields: &[(Window, usize)],
        image: impl Fn(usize, usize, usize) -> u64,
    ) -> Self {
        let row =
            |field, code| std::array::from_fn(|symmetry| image(symmetry % order, field, code));
        let rows =
            |(field, &(_, codes)): (usize, &_)| (0..codes).map(|code| row(field, code)).collect();
        let rows: Vec<Vec<Row>> = fields.iter().enumerate().map(rows).collect();
        let fields = fields.iter().zip(&rows).map(|(field, rows)| (field.0, &rows[..]));
        Self { order, fold: Fold::new(fields, union) }
    }

    pub fn order(&self) -> usize {
        self.order
    }

    /// Appends the least image of each state, which stands for them all.
    pub fn least(&self, states: &[u64], out: &mut Vec<u64>) {
        let first = out.len();
        out.extend_from_slice(states);
        dispatch!(Level::new(), _ => self.replace_by_least(&mut out[first..]))
    }

    #[inline(always)]
    fn replace_by_least(&self, states: &mut [u64]) {
        const AT_ONCE: usize = 64;
        for states in states.chunks_mut(AT_ONCE) {
            let mut rows = [[0; Self::MOST]; AT_ONCE];
            self.fold.gather(states, 1, &mut rows, union);
            for (state, row) in states.iter_mut().zip(&rows) {
                *state = row.iter().fold(u64::MAX, |least, &image| least.min(image));
            }
        }
    }

    /// Appends each state's different images.
    pub fn all(&self, states: &[u64], out: &mut Vec<u64>) {
        for &state in states {
            let images = &self.fold.of(&[state], [0; Self::MOST], union)[..self.order];
            if images[1..].contains(&state) {
                let firsts = (0..self.order).filter(|&at| !images[..at].contains(&images[at]));
                out.extend(firsts.map(|at| images[at]));
            } else {
                out.extend_from_slice(images);
            }
        }
    }
}
