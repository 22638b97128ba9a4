//! The search loop. Several nodes are worked on in turn, so that their instructions overlap.

use fearless_simd::prelude::*;
use fearless_simd::u16x32;

use super::{Houses, LANES, Node, Shuffle, VECTORS};
use crate::ones::ones;
use crate::propagate::{Harvest, Quest};
use crate::{Limit, Meter};

const BATCH: usize = 8;

pub(super) type Vectors<S> = [u16x32<S>; VECTORS];

#[derive(Clone, Copy)]
struct Wiring<'a, S> {
    simd: S,
    gathers: &'a [Shuffle],
    scatters: &'a [Shuffle],
}

#[inline(always)]
pub fn search<S: Simd>(
    simd: S,
    houses: &Houses,
    start: &Node,
    quest: Quest,
    meter: &mut Meter,
) -> Result<Option<Harvest>, Limit> {
    let (gathers, scatters) = (&houses.gathers[..], &houses.scatters[..]);
    // Three of each is usual. With that known, the loops go and the shuffles stay in registers.
    if let (&[a, b, c], &[d, e, f]) = (gathers, scatters) {
        explore(
            Wiring { simd, gathers: &[a, b, c], scatters: &[d, e, f] },
            houses,
            start,
            quest,
            meter,
        )
    } else {
        explore(Wiring { simd, gathers, scatters }, houses, start, quest, meter)
    }
}

#[inline(always)]
fn explore<S: Simd>(
    wiring: Wiring<S>,
    houses: &Houses,
    start: &Node,
    quest: Quest,
    meter: &mut Meter,
) -> Result<Option<Harvest>, Limit> {
    let mut pruned =
        [([u16x32::splat(wiring.simd, 0); VECTORS], u16x32::splat(wiring.simd, 0)); BATCH];
    let (mut batch, mut waiting) = ([*start; BATCH], vec![]);
    let (mut busy, mut steps, mut harvest) = (1u64, 0, Harvest::default());
    while busy != 0 {
        steps += u64::from(busy.count_ones());
        if steps > quest.most_steps {
            return Ok(None);
        }
        for slot in ones(busy) {
            pruned[slot % BATCH] = prune(wiring, &batch[slot % BATCH]);
        }
        let (mut dead, mut settled) = (0, 0);
        for slot in ones(busy) {
            let (is_dead, has_news) =
                force(wiring, houses, pruned[slot % BATCH], &mut batch[slot % BATCH]);
            dead |= u64::from(is_dead) << slot;
            settled |= u64::from(!is_dead & !has_news) << slot;
        }
        busy ^= dead;
        meter.expand(settled.count_ones().into())?;
        for slot in ones(settled) {
            let node = &mut batch[slot % BATCH];
            if let Some(seat) = choose(wiring, node) {
                waiting.push(divide(wiring.simd, node, seat));
                continue;
            }
            busy ^= 1 << slot;
            harvest.count += 1;
            if quest.wanted > 0 {
                let value = |&seat: &usize| node.lane(seat).trailing_zeros() as usize;
                harvest.solutions.push(houses.seats.iter().map(value).collect());
                if harvest.solutions.len() == quest.wanted {
                    return Ok(Some(harvest));
                }
            }
        }
        for slot in ones(!busy & ((1 << BATCH) - 1)) {
            let Some(node) = waiting.pop() else { break };
            batch[slot % BATCH] = node;
            busy |= 1 << slot;
        }
    }
    Ok(Some(harvest))
}

#[inline(always)]
fn load<S: Simd>(simd: S, Node([a, b, c]): &Node) -> Vectors<S> {
    [u16x32::from_slice(simd, a), u16x32::from_slice(simd, b), u16x32::from_slice(simd, c)]
}

/// For each house, the values that at least one member has, and that at least two have.
#[inline(always)]
fn gather<S: Simd>(wiring: Wiring<S>, lanes: Vectors<S>) -> [u16x32<S>; 2] {
    let [mut once, mut twice] = [u16x32::splat(wiring.simd, 0); 2];
    for shuffle in wiring.gathers {
        let [a, b, c] = shuffle.apply(wiring.simd, lanes);
        let any = a | b | c;
        twice |= (once & any) | (a & b) | (c & (a | b));
        once |= any;
    }
    [once, twice]
}

/// For each variable, the union of some values of its houses.
#[inline(always)]
fn scatter<S: Simd>(wiring: Wiring<S>, values: u16x32<S>) -> Vectors<S> {
    let mut unions = [u16x32::splat(wiring.simd, 0); VECTORS];
    for shuffle in wiring.scatters {
        let [a, b, c] = shuffle.apply(wiring.simd, [values; VECTORS]);
        unions = [unions[0] | a, unions[1] | b, unions[2] | c];
    }
    unions
}

/// What is left once the values of settled variables are removed from their houses, and the values
/// on which two members of a house have settled.
#[inline(always)]
fn prune<S: Simd>(wiring: Wiring<S>, node: &Node) -> (Vectors<S>, u16x32<S>) {
    let (zero, one) = (u16x32::splat(wiring.simd, 0), u16x32::splat(wiring.simd, 1));
    let before = load(wiring.simd, node);
    let mut settled = before;
    for lanes in &mut settled {
        *lanes = (*lanes & (*lanes - one)).simd_eq(zero).select(*lanes, zero);
    }
    let [taken, repeated] = gather(wiring, settled);
    let mut left = scatter(wiring, taken);
    for at in 0..VECTORS {
        left[at] = (before[at] & !left[at]) | settled[at];
    }
    (left, repeated)
}

/// Gives each value that has one place left in a house to that place, and writes the node. Says
/// whether that is a dead end, and whether another variable has settled.
#[inline(always)]
fn force<S: Simd>(
    wiring: Wiring<S>,
    houses: &Houses,
    (left, repeated): (Vectors<S>, u16x32<S>),
    node: &mut Node,
) -> (bool, bool) {
    let simd = wiring.simd;
    let (zero, one) = (u16x32::splat(simd, 0), u16x32::splat(simd, 1));
    let (before, root) = (load(simd, node), load(simd, &houses.root));
    let [once, twice] = gather(wiring, left);
    let required = u16x32::from_slice(simd, &houses.required);
    let lone = scatter(wiring, required & !twice);
    let (mut faults, mut news) = (repeated | (required & !once), zero);
    for at in 0..VECTORS {
        let forced = left[at] & lone[at];
        let after = forced.simd_eq(zero).select(left[at], forced);
        after.store_slice(&mut node.0[at]);
        faults |= after.simd_eq(zero).select(root[at], forced & (forced - one));
        news |= (after & (after - one)).simd_eq(zero).select(after ^ before[at], zero);
    }
    (!faults.simd_eq(zero).all_true(), !news.simd_eq(zero).all_true())
}

/// Of the open variables with the fewest values, the one whose houses have the most.
#[inline(always)]
fn choose<S: Simd>(wiring: Wiring<S>, node: &Node) -> Option<usize> {
    let simd = wiring.simd;
    const CROWD_BITS: u32 = 12;
    const MOST_CROWD: u16 = (1 << CROWD_BITS) - 1;
    let [a, b, c] = load(simd, node);
    let sizes = [a.count_ones(), b.count_ones(), c.count_ones()];
    let mut totals = u16x32::splat(simd, 0);
    for shuffle in wiring.gathers {
        let [a, b, c] = shuffle.apply(simd, sizes);
        totals += a + b + c;
    }
    let mut ranks = [u16x32::splat(simd, 0); VECTORS];
    for shuffle in wiring.scatters {
        let [a, b, c] = shuffle.apply(simd, [totals; VECTORS]);
        ranks = [ranks[0] + a, ranks[1] + b, ranks[2] + c];
    }
    let (two, closed) = (u16x32::splat(simd, 2), u16x32::splat(simd, u16::MAX));
    let most_crowd = u16x32::splat(simd, MOST_CROWD);
    for at in 0..VECTORS {
        let (rank, size) = (&mut ranks[at], sizes[at]);
        let open = (size - two) << CROWD_BITS | (most_crowd - (*rank).min(most_crowd));
        *rank = size.simd_lt(two).select(closed, open);
    }
    let least = ranks[0].min(ranks[1]).min(ranks[2]).reduce_min();
    let mut seats = 0u128;
    for (at, rank) in ranks.iter().enumerate() {
        seats |= u128::from(rank.simd_eq(u16x32::splat(simd, least)).to_bitmask()) << (at * LANES);
    }
    (least != u16::MAX).then_some(seats.trailing_zeros() as usize)
}

/// Leaves a variable its first value, and returns the node in which it has the others. It writes
/// whole vectors, since the next load would stall on a narrower store.
#[inline(always)]
fn divide<S: Simd>(simd: S, node: &mut Node, seat: usize) -> Node {
    let (mut sibling, numbers) = (Node::default(), u16x32::from_fn(simd, |lane| lane as u16));
    for (at, lanes) in load(simd, node).iter().copied().enumerate() {
        let is_chosen = numbers.simd_eq(u16x32::splat(simd, seat.wrapping_sub(at * LANES) as u16));
        let others = lanes & (lanes - u16x32::splat(simd, 1));
        is_chosen.select(lanes ^ others, lanes).store_slice(&mut node.0[at]);
        is_chosen.select(others, lanes).store_slice(&mut sibling.0[at]);
    }
    sibling
}
