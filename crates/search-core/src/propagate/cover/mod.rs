//! Exact cover with vector instructions, for problems that groups and exclusions describe in full.
//!
//! A node of the search is an array with one lane for each open group. A lane has a bit for each
//! member that is still alive, and its top bit is set until a member is taken. To take a literal
//! is one AND with that literal's row of a table, which is built for what is open at the start.

mod kernel;
mod table;

use fearless_simd::{Level, dispatch};
use kernel::{Covers, Lane};
use table::Table;

use super::propagator::Propagator;
use super::{Harvest, Literal, Quest, Solution};
use crate::{Limit, Meter};

/// Memory that one search can leave to the next.
#[derive(Default)]
pub struct Scratch {
    table: Vec<u64>,
    nodes: Vec<u64>,
}

/// Searches below the propagator's present state. Returns `None` if that is too large for the
/// lanes, or takes too many steps.
pub fn search(
    propagator: &Propagator,
    quest: Quest,
    scratch: &mut Scratch,
    meter: &mut Meter,
) -> Result<Option<Harvest>, Limit> {
    let network = propagator.network;
    let has_spare = |group: usize| {
        network
            .spares
            .get(group)
            .copied()
            .flatten()
            .is_some_and(|spare| propagator.alive.contains(spare))
    };
    let mut groups: Vec<_> =
        (0..network.groups.len()).filter(|&of| propagator.size(of) > 1 && !has_spare(of)).collect();
    let Some(lane_bits) = [8, 16, 32].into_iter().find(|&bits| fits(propagator, &groups, bits))
    else {
        return Ok(None);
    };
    groups.retain(|&group| propagator.size(group) < lane_bits);
    let found = match lane_bits {
        8 => search_in::<u8>(propagator, &groups, quest, scratch, meter),
        16 => search_in::<u16>(propagator, &groups, quest, scratch, meter),
        _ => search_in::<u32>(propagator, &groups, quest, scratch, meter),
    }?;
    Ok(found.map(|(count, covers)| Harvest {
        count,
        solutions: covers.iter().map(|taken| solution(propagator, taken)).collect(),
    }))
}

/// A few implied groups may be left out, if that allows narrower lanes.
fn fits(propagator: &Propagator, groups: &[usize], lane_bits: usize) -> bool {
    const MOST_BYTES: usize = 2048;
    let too_large = groups.iter().filter(|&&group| propagator.size(group) >= lane_bits);
    too_large.clone().all(|&group| group >= propagator.network.first_implied_group)
        && 8 * too_large.count() <= groups.len()
        && groups.len() * lane_bits / 8 <= MOST_BYTES.min(kernel::most_bytes(lane_bits))
}

fn search_in<L: Lane>(
    propagator: &Propagator,
    groups: &[usize],
    quest: Quest,
    scratch: &mut Scratch,
    meter: &mut Meter,
) -> Result<Option<Covers>, Limit> {
    let table = Table::<L>::new(propagator, groups, &mut scratch.table);
    dispatch!(Level::new(), simd => kernel::search(simd, &table, quest, &mut scratch.nodes, meter))
}

fn solution(propagator: &Propagator, taken: &[Literal]) -> Solution {
    let network = propagator.network;
    let untaken = |(variable, spare): (usize, &Option<Literal>)| match *spare {
        Some(spare) if propagator.size(variable) > 1 => spare,
        _ => propagator.only(variable),
    };
    let mut literals: Vec<_> = network.spares.iter().enumerate().map(untaken).collect();
    taken.iter().for_each(|&literal| literals[network.problem.owners[literal]] = literal);
    literals
        .iter()
        .zip(&network.problem.ranges)
        .map(|(literal, range)| literal - range.start)
        .collect()
}
