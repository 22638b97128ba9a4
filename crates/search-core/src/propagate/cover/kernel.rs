//! The search loop. Every step takes a member of the group with the fewest, so forced moves need
//! no code of their own. Steps are made in batches and without branches, so that they overlap.

use std::ops::{BitAnd, BitOr, Not};

use bytemuck::Pod;
use fearless_simd::prelude::*;
use fearless_simd::{SimdIntElement, u8x64, u16x32, u32x16};

use super::table::Table;
use crate::propagate::{Literal, Quest};
use crate::{Limit, Meter};

pub const VECTOR_BYTES: usize = 64;
const BATCH: usize = 16;

pub trait Lane:
    SimdIntElement + Pod + Into<u32> + Not<Output = Self> + BitAnd<Output = Self> + BitOr<Output = Self>
{
    type Vector<S: Simd>: SimdInt<S, Element = Self>;
    const OPEN: Self;

    fn narrow(number: u32) -> Self;

    #[inline(always)]
    fn bit(place: usize) -> Self {
        Self::narrow(1 << place)
    }
}

macro_rules! lane {
    ($lane:ty, $vector:ident) => {
        impl Lane for $lane {
            type Vector<S: Simd> = $vector<S>;
            const OPEN: Self = 1 << (<$lane>::BITS - 1);

            #[inline(always)]
            fn narrow(number: u32) -> Self {
                number as Self
            }
        }
    };
}

lane!(u8, u8x64);
lane!(u16, u16x32);
lane!(u32, u32x16);

/// A lane's rank has the count of its bits in the upper half and its vector's number in the lower.
pub fn most_bytes(lane_bits: usize) -> usize {
    VECTOR_BYTES << (lane_bits / 2)
}

/// Lanes that start on a vector's boundary. They keep what they held in the last call.
#[inline]
pub fn aligned<L: Lane>(memory: &mut Vec<u64>, lanes: usize) -> &mut [L] {
    const SPARE_WORDS: usize = VECTOR_BYTES / 8;
    let skipped = |memory: &[u64]| memory.as_ptr().addr().wrapping_neg() % VECTOR_BYTES / 8;
    let (words, start) = (lanes * size_of::<L>() / 8 + SPARE_WORDS, skipped(memory));
    if memory.len() < words {
        let kept = start..start + memory.len().saturating_sub(SPARE_WORDS);
        memory.resize(words, 0);
        let new_start = skipped(memory);
        memory.copy_within(kept, new_start);
    }
    let start = skipped(memory);
    &mut bytemuck::cast_slice_mut(&mut memory[start..])[..lanes]
}

/// A node, and the lane to take a member of.
#[derive(Clone, Copy, Default)]
struct Pending {
    node: u32,
    lane: u32,
}

/// Writes `parent & row` to `child`. Returns its open lane with the fewest members, and the count
/// of that lane's bits: 1 at a dead end, and more than a lane has at a solution.
#[inline(always)]
fn step<S: Simd, L: Lane>(simd: S, parent: &[L], row: &[L], child: &mut [L]) -> (u32, u32) {
    let (lanes, half) = (L::Vector::<S>::LEN, L::BITS as u32 / 2);
    let splat = |number: u32| L::Vector::<S>::splat(simd, L::narrow(number));
    let (mut least, mut number) = (splat(u32::MAX), splat(0));
    for vector in 0..parent.len() / lanes {
        let at = vector * lanes;
        let kept = L::Vector::<S>::from_slice(simd, &parent[at..][..lanes])
            & L::Vector::<S>::from_slice(simd, &row[at..][..lanes]);
        kept.store_slice(&mut child[at..][..lanes]);
        let rank = kept.count_ones() << half | number;
        least = kept.simd_ge(splat(L::OPEN.into())).select(least.min(rank), least);
        number += splat(1);
    }
    let rank = least.reduce_min();
    let within = least.simd_eq(L::Vector::<S>::splat(simd, rank)).to_bitmask().trailing_zeros();
    let rank: u32 = rank.into();
    ((rank & ((1 << half) - 1)) * lanes as u32 + within, rank >> half)
}

/// How many solutions there are, and the literals of those that are wanted.
pub type Covers = (u64, Vec<Vec<Literal>>);

#[inline(always)]
pub fn search<S: Simd, L: Lane>(
    simd: S,
    table: &Table<L>,
    quest: Quest,
    memory: &mut Vec<u64>,
    meter: &mut Meter,
) -> Result<Option<Covers>, Limit> {
    // With a constant width the loop over a node's vectors goes.
    if table.width == L::Vector::<S>::LEN {
        search_of_width(simd, table, L::Vector::<S>::LEN, quest, memory, meter)
    } else {
        search_of_width(simd, table, table.width, quest, memory, meter)
    }
}

#[inline(always)]
fn search_of_width<S: Simd, L: Lane>(
    simd: S,
    table: &Table<L>,
    width: usize,
    quest: Quest,
    memory: &mut Vec<u64>,
    meter: &mut Meter,
) -> Result<Option<Covers>, Limit> {
    let mut nodes = aligned::<L>(memory, width);
    // Each node is in one of these, and both have room for all.
    let (mut stack, mut stack_count) = (vec![Pending::default()], 1);
    let (mut unused, mut unused_count) = (vec![0], 0);
    let (mut count, mut steps, mut solutions) = (0, 0, vec![]);

    let (lane, bits) = step(simd, &table.root, &table.root, &mut nodes[..width]);
    if bits as usize > L::BITS {
        return Ok(Some((1, vec![vec![]; quest.wanted.min(1)])));
    }
    stack[0] = Pending { node: 0, lane };
    let mut made = [(Pending::default(), false, Pending::default(), 0); BATCH];
    while stack_count > 0 {
        if unused_count < BATCH {
            let (old, new) = (stack.len(), 2 * stack.len() + 8 * BATCH);
            nodes = aligned::<L>(memory, new * width);
            stack.resize(new, Pending::default());
            unused.splice(..0, (old as u32..new as u32).rev());
            unused_count += new - old;
        }
        let size = stack_count.min(BATCH);
        steps += size as u64;
        meter.expand(size as u64)?;
        if steps > quest.most_steps {
            return Ok(None);
        }
        (stack_count, unused_count) = (stack_count - size, unused_count - size);
        let (parents, children) = (&stack[stack_count..][..size], &unused[unused_count..][..size]);
        for at in 0..size {
            let (parent, node) = (parents[at], children[at]);
            let (from, to, lane) =
                (parent.node as usize * width, node as usize * width, parent.lane as usize);
            let [source, target] =
                nodes.get_disjoint_mut([from..from + width, to..to + width]).expect("two nodes");
            let members: u32 = source[lane].into();
            let row = table.row_at[lane * L::BITS + members.trailing_zeros() as usize] as usize;
            let (next, bits) = step(simd, source, &table.rows[row * width..][..width], target);
            // The literal is cleared in this lane alone: each sibling will exclude it anyway.
            let rest = members & (members - 1);
            source[lane] = L::narrow(rest);
            made[at] =
                (parent, rest != L::OPEN.into(), Pending { node, lane: next }, bits as usize);
        }
        let mut file = |pending: Pending, is_live: bool| {
            (stack[stack_count], unused[unused_count]) = (pending, pending.node);
            stack_count += usize::from(is_live);
            unused_count += usize::from(!is_live);
        };
        let before = count;
        for &(parent, has_more, child, bits) in &made[..size] {
            file(parent, has_more);
            file(child, (2..=L::BITS).contains(&bits));
            count += u64::from(bits > L::BITS);
        }
        if quest.wanted > 0 && count > before {
            for &(.., child, _) in made[..size].iter().filter(|made| made.3 > L::BITS) {
                solutions.push(taken(table, &nodes[child.node as usize * width..][..width]));
            }
            if solutions.len() >= quest.wanted {
                solutions.truncate(quest.wanted);
                break;
            }
        }
    }
    Ok(Some((count, solutions)))
}

/// In a solution each lane has one bit left.
fn taken<L: Lane>(table: &Table<L>, node: &[L]) -> Vec<Literal> {
    let lanes = node.iter().map(|&members| members.into()).enumerate();
    let literal = |(lane, members): (usize, u32)| {
        table.literals[table.row_at[lane * L::BITS + members.trailing_zeros() as usize] as usize]
    };
    lanes.filter(|&(_, members)| members != 0).map(literal).collect()
}
