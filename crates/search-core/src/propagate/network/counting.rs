//! Derives exactly-one groups by counting. If at least k of some literals are taken, and they fall
//! into k sets whose members exclude each other, then exactly one of each set is taken.

use super::Exclusions;
use crate::lists::Lists;
use crate::propagate::bits::Bits;
use crate::propagate::{Literal, Problem};
use crate::{Limit, Meter};

const MOST_PARTITIONS: usize = 4;

/// Replaces each count that it can with covers.
pub fn derive_covers(
    problem: &mut Problem,
    exclusions: &Exclusions,
    possible: &Bits,
    meter: &mut Meter,
) -> Result<(), Limit> {
    for sum in std::mem::take(&mut problem.sums) {
        let mut literals = problem.counted(&sum).unwrap_or_default();
        literals.retain(|&literal| possible.contains(literal));
        // For each partition so far, the set that each of the literals is in.
        let mut partitions = vec![];
        while !literals.is_empty() && partitions.len() < MOST_PARTITIONS {
            let wanted = sum.least as usize;
            let Some(sets) = partition(&literals, wanted, &partitions, exclusions, meter)? else {
                break;
            };
            if sets.len() < wanted {
                problem.forbid_together([]);
            }
            let mut set_of = vec![0; literals.len()];
            for (set, members) in sets.iter().enumerate() {
                problem.covers.push(members.iter().map(|&member| literals[member]));
                members.iter().for_each(|&member| set_of[member] = set);
            }
            partitions.push(set_of);
        }
        if partitions.is_empty() {
            problem.sums.push(sum);
        }
    }
    Ok(())
}

/// Greedily splits the literals, by their places, into at most `most` sets whose members exclude
/// each other and were apart in every earlier partition.
fn partition(
    literals: &[Literal],
    most: usize,
    earlier: &[Vec<usize>],
    exclusions: &Exclusions,
    meter: &mut Meter,
) -> Result<Option<Lists<usize>>, Limit> {
    let mut sets = Lists::default();
    let mut is_placed = vec![false; literals.len()];
    let mut reach = Bits::empty(exclusions.sets_of.len());
    for first in 0..literals.len() {
        if is_placed[first] {
            continue;
        } else if sets.len() == most {
            return Ok(None);
        }
        let mut candidates: Vec<_> = (first..literals.len()).filter(|&at| !is_placed[at]).collect();
        let mut members = vec![];
        while let Some(&member) = candidates.first() {
            meter.work(1 + candidates.len() as u64 / 16)?;
            members.push(member);
            is_placed[member] = true;
            exclusions.mark(literals[member], &mut reach);
            let was_apart = |other: usize| earlier.iter().all(|sets| sets[other] != sets[member]);
            candidates.retain(|&at| at != member && reach.contains(literals[at]) && was_apart(at));
        }
        sets.push(members);
    }
    // Sets of one would be found again and again.
    Ok((earlier.is_empty() || sets.len() < literals.len()).then_some(sets))
}
