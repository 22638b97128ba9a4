//! For each open literal, the bits of a node that survive taking it.

use super::kernel::{Lane, VECTOR_BYTES, aligned};
use crate::lists::Lists;
use crate::propagate::Literal;
use crate::propagate::propagator::Propagator;

pub struct Table<'t, L> {
    /// The lanes in a node, which fill whole vectors.
    pub width: usize,
    pub root: Vec<L>,
    /// A row as wide as a node for each open literal.
    pub rows: &'t [L],
    /// For each bit of each lane, the row of the literal that it stands for.
    pub row_at: Vec<u32>,
    /// The literal of each row.
    pub literals: Vec<Literal>,
}

impl<'t, L: Lane> Table<'t, L> {
    pub fn new(propagator: &Propagator, groups: &[usize], memory: &'t mut Vec<u64>) -> Self {
        const NONE: u32 = u32::MAX;
        let (network, exclusions) = (propagator.network, &propagator.network.exclusions);
        let width = groups.len().max(1).next_multiple_of(VECTOR_BYTES / size_of::<L>());
        let mut lane_of = vec![NONE; network.groups.len()];
        groups.iter().zip(0..).for_each(|(&group, lane)| lane_of[group] = lane);

        let mut root = vec![L::default(); width];
        root[..groups.len()].fill(L::OPEN);
        let (mut literals, mut row_at) = (vec![], vec![0; width * L::BITS]);
        // For each row, the lanes and bits that stand for its literal.
        let mut places: Lists<(usize, L)> = Lists::default();
        let mut filled = vec![0; groups.len()];
        for literal in propagator.alive.iter().filter(|&of| !propagator.taken.contains(of)) {
            let lanes = network.groups_of[literal].iter().map(|&group| lane_of[group]);
            places.push(lanes.filter(|&lane| lane != NONE).map(|lane| {
                let (lane, bit) = (lane as usize, filled[lane as usize]);
                filled[lane] += 1;
                row_at[lane * L::BITS + bit] = literals.len() as u32;
                root[lane] |= L::bit(bit);
                (lane, L::bit(bit))
            }));
            literals.push(literal);
        }

        let rows = aligned::<L>(memory, literals.len() * width);
        rows.fill(!L::default());
        let mut row_of = vec![NONE; network.problem.literal_count()];
        literals.iter().zip(0..).for_each(|(&literal, row)| row_of[literal] = row);
        let holders = literals.iter().enumerate();
        let holders = holders
            .flat_map(|(row, &of)| exclusions.sets_of[of].iter().map(move |&set| (set, row)));
        let holders = Lists::grouped(exclusions.sets.len(), holders);
        let mut outside = vec![L::default(); width];
        for (set, holders) in holders.iter().enumerate().filter(|(_, rows)| !rows.is_empty()) {
            outside.fill(!L::default());
            let members =
                exclusions.sets[set].iter().flat_map(|&mask| propagator.alive.among(mask));
            members.for_each(|member| {
                for &(lane, bit) in &places[row_of[member] as usize] {
                    outside[lane] &= !bit;
                }
            });
            for &row in holders {
                let row = &mut rows[row * width..][..width];
                row.iter_mut().zip(&outside).for_each(|(kept, &outside)| *kept &= outside);
            }
        }
        for (row, places) in places.iter().enumerate() {
            places.iter().for_each(|&(lane, bit)| rows[row * width + lane] = bit);
        }
        Self { width, root, rows, row_at, literals }
    }
}
