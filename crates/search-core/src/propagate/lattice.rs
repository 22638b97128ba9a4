//! The shape in which the literals are laid out, and the ways to rearrange it.

use super::symmetry::Symmetry;
use super::{Literal, Variable};

/// Literals laid out in a box, such as rows by columns by values. It suggests where to look for
/// symmetries, and is never trusted.
#[derive(Clone, Debug)]
pub struct Lattice {
    /// The last axis is that of the values.
    pub sizes: Vec<usize>,
    /// For each point, the last axis running fastest.
    pub literals: Vec<Option<Literal>>,
}

/// A rearrangement of a lattice's points, by their coordinates.
type Motion = Box<dyn Fn(&mut [usize])>;

impl Lattice {
    /// Swaps of two places on an axis, and the rigid motions that one or two axes allow.
    pub(super) fn motions(&self) -> Vec<Motion> {
        const LONGEST_SWAPPED_AXIS: usize = 32;
        let mut motions: Vec<Motion> = vec![];
        for (first, &size) in self.sizes.iter().enumerate().filter(|&(_, &size)| size > 1) {
            let swappable = if size <= LONGEST_SWAPPED_AXIS { size } else { 0 };
            for (a, b) in (0..swappable).flat_map(|a| (0..a).map(move |b| (a, b))) {
                motions.push(Box::new(move |point| {
                    point[first] = if point[first] == a || point[first] == b {
                        a + b - point[first]
                    } else {
                        point[first]
                    };
                }));
            }
            motions.push(Box::new(move |point| point[first] = size - 1 - point[first]));
            for (second, &other) in
                self.sizes[..first].iter().enumerate().filter(|&(_, &of)| of > 1)
            {
                let turns = [(true, false), (false, true), (true, true), (false, false)];
                let exchanges =
                    turns.map(|flips| (true, flips)).into_iter().filter(|_| size == other);
                for (exchange, flips) in exchanges.chain([(false, (true, true))]) {
                    motions.push(Box::new(move |point| {
                        if exchange {
                            point.swap(first, second);
                        }
                        point[first] = if flips.0 { size - 1 - point[first] } else { point[first] };
                        point[second] =
                            if flips.1 { other - 1 - point[second] } else { point[second] };
                    }));
                }
            }
        }
        motions
    }

    /// What a motion does to the literals, if it takes each of them to a literal.
    pub(super) fn permutation(&self, motion: &Motion, literal_count: usize) -> Option<Symmetry> {
        let mut symmetry = Symmetry { images: (0..literal_count as u32).collect(), moved: vec![] };
        let (mut point, mut image) = (vec![0; self.sizes.len()], vec![0; self.sizes.len()]);
        for &literal in &self.literals {
            image.copy_from_slice(&point);
            motion(&mut image);
            if let Some(literal) = literal.filter(|_| image != point) {
                let place =
                    image.iter().zip(&self.sizes).fold(0, |outer, (at, size)| outer * size + at);
                symmetry.images[literal] = self.literals[place]? as u32;
                symmetry.moved.push(literal);
            }
            for (coordinate, &size) in point.iter_mut().zip(&self.sizes).rev() {
                *coordinate = if *coordinate + 1 == size { 0 } else { *coordinate + 1 };
                if *coordinate > 0 {
                    break;
                }
            }
        }
        Some(symmetry)
    }

    /// The variables, with the first two axes exchanged.
    pub(super) fn by_columns(&self, owners: &[Variable]) -> Vec<Variable> {
        let row_length = self.literals.len() / self.sizes[0].max(1);
        let values = self.sizes[self.sizes.len() - 1].max(1);
        let points = (0..row_length)
            .step_by(values)
            .flat_map(|column| (0..self.sizes[0]).map(move |row| row * row_length + column));
        let literals =
            points.filter_map(|at| self.literals[at..].iter().take(values).find_map(|&of| of));
        literals.map(|literal| owners[literal]).collect()
    }
}
