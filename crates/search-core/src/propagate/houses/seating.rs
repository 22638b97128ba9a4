//! Spreads each house evenly over the vectors, so that few shuffles gather it.

use fastrand::Rng;

use super::{LANES, VECTORS};
use crate::lists::Lists;
use crate::propagate::Variable;

/// For each variable, its lane. It moves variables at random, rarely for the worse.
pub fn seats(variables: usize, houses: &[&[Variable]]) -> Vec<usize> {
    const MOST_MOVES: usize = 20_000;
    const WORSE_ONCE_IN: u32 = 200;
    let memberships = houses.iter().enumerate();
    let memberships = memberships.flat_map(|(at, house)| house.iter().map(move |&of| (of, at)));
    let houses_of = Lists::grouped(variables, memberships);
    let share = houses.iter().map(|house| house.len().div_ceil(VECTORS)).max().unwrap_or(0);
    let mut vector_of: Vec<_> = (0..variables).map(|variable| variable % VECTORS).collect();
    let (mut loads, mut filled) = (vec![[0usize; VECTORS]; houses.len()], [0; VECTORS]);
    for (variable, &vector) in vector_of.iter().enumerate() {
        houses_of[variable].iter().for_each(|&house| loads[house][vector] += 1);
        filled[vector] += 1;
    }
    let mut excess: usize = loads.iter().flatten().map(|load| load.saturating_sub(share)).sum();
    let mut random = Rng::with_seed(1);
    for _ in 0..MOST_MOVES {
        if excess == 0 {
            break;
        }
        let variable = random.usize(..variables);
        let (from, own) = (vector_of[variable], &houses_of[variable]);
        let to = (from + random.usize(1..VECTORS)) % VECTORS;
        let eased = own.iter().filter(|&&house| loads[house][from] > share).count();
        let crowded = own.iter().filter(|&&house| loads[house][to] >= share).count();
        let is_wanted =
            crowded <= eased || crowded == eased + 1 && random.u32(..WORSE_ONCE_IN) == 0;
        if is_wanted && filled[to] < LANES - 1 {
            for load in own.iter() {
                loads[*load][from] -= 1;
                loads[*load][to] += 1;
            }
            (filled[from], filled[to]) = (filled[from] - 1, filled[to] + 1);
            (vector_of[variable], excess) = (to, excess + crowded - eased);
        }
    }
    let seat = |vector: usize| {
        filled[vector] -= 1;
        vector * LANES + filled[vector]
    };
    vector_of.into_iter().map(seat).collect()
}
