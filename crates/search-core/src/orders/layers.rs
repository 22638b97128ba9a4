//! Counts the orders of a graph of any size, keeping the down-sets of one size at a time.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};
use num_bigint::BigUint;

use crate::ones::{has, members};
use crate::space::spread;
use crate::{Budget, Limit};

#[derive(Default)]
struct Layer {
    /// For each down-set, a bit for each node in it, and then one for each that could come next.
    sets: Vec<u64>,
    ways: Vec<BigUint>,
}

fn flip(set: &mut [u64], node: usize) {
    set[node / 64] ^= 1 << (node % 64);
}

pub(super) fn by_layers(successors: &[Vec<usize>], budget: &Budget) -> Result<BigUint, Limit> {
    let (size, words) = (successors.len(), successors.len().div_ceil(64));
    let mut predecessors = vec![Vec::new(); size];
    for (from, successors) in successors.iter().enumerate() {
        successors.iter().for_each(|&to| predecessors[to].push(from));
    }
    let mut layer = Layer { sets: vec![0; 2 * words], ways: vec![1u8.into()] };
    let sources = (0..size).filter(|&node| predecessors[node].is_empty());
    sources.for_each(|node| flip(&mut layer.sets[words..], node));

    let (mut index, hasher) = (HashTable::<(u32, u32)>::new(), DefaultHashBuilder::default());

    let mut meter = budget.meter();
    for _ in 0..size {
        let mut next = Layer::default();
        index.clear();
        for (sets, ways) in layer.sets.chunks_exact_mut(2 * words).zip(layer.ways) {
            meter.tick()?;
            let (placed, ready) = sets.split_at_mut(words);
            for node in members(ready) {
                meter.work(words as u64)?;
                flip(placed, node);
                let hash = hasher.hash_one(&*placed) as u32;
                let same = |&(at, other): &(u32, u32)| {
                    other == hash && next.sets[at as usize * 2 * words..][..words] == *placed
                };
                if let Some(&(at, _)) = index.find(spread(hash), same) {
                    next.ways[at as usize] += &ways;
                } else {
                    budget.admit_entry(&index)?;
                    let at = u32::try_from(next.ways.len()).map_err(|_| Limit::Memory)?;
                    index.insert_unique(spread(hash), (at, hash), |&(_, hash)| spread(hash));
                    budget.push(&mut next.ways, ways.clone())?;
                    budget.reserve(&mut next.sets, 2 * words)?;
                    next.sets.extend_from_slice(placed);
                    next.sets.extend_from_slice(ready);
                    let ready = &mut next.sets[(2 * at as usize + 1) * words..];
                    flip(ready, node);
                    for &freed in &successors[node] {
                        if !has(ready, freed)
                            && predecessors[freed].iter().all(|&it| has(placed, it))
                        {
                            flip(ready, freed);
                        }
                    }
                }
                flip(placed, node);
            }
        }
        layer = next;
    }
    Ok(layer.ways.into_iter().sum())
}
