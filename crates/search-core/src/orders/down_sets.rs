//! Counts orders by the sets of nodes that can come first.

use std::sync::LazyLock;

use hashbrown::HashMap;
use num_bigint::BigUint;

use super::layers::by_layers;
use crate::{Budget, Limit, Meter};

type Set = u128;

/// The graph must be connected.
pub(super) fn count(successors: &[Vec<usize>], budget: &Budget) -> Result<BigUint, Limit> {
    let size = successors.len();
    if size > Set::BITS as usize {
        return by_layers(successors, budget);
    }
    let (mut before, mut after) = (vec![0; size], vec![0; size]);
    for (from, successors) in successors.iter().enumerate() {
        for &to in successors {
            before[to] |= 1 << from;
            after[from] |= 1 << to;
        }
    }
    let neighbours = before.iter().zip(&after).map(|(before, after)| before | after).collect();
    // The orders of the reverse are as many, and the end with fewer choices makes fewer sets.
    let choices = |awaited: &Vec<Set>| awaited.iter().filter(|&&set| set == 0).count();
    let awaited = std::cmp::min_by_key(before, after, choices);
    let mut counter =
        Splitter { awaited, neighbours, known: HashMap::new(), meter: budget.meter(), budget };
    counter.learn(Set::MAX >> (Set::BITS as usize - size)).cloned()
}

#[inline]
fn members(mut set: Set) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let least = set.lowest_one().map(|bit| bit as usize);
        set &= set.wrapping_sub(1);
        least
    })
}

/// Splits what is left whenever it falls apart, which spares most down-sets of a sparse graph. It
/// recurses no deeper than twice the bits of a set.
struct Splitter<'a> {
    awaited: Vec<Set>,
    neighbours: Vec<Set>,
    /// The orders of connected sets.
    known: HashMap<Set, BigUint>,
    meter: Meter<'a>,
    budget: &'a Budget<'a>,
}

impl Splitter<'_> {
    /// The orders of a connected set.
    fn learn(&mut self, piece: Set) -> Result<&BigUint, Limit> {
        if self.known.contains_key(&piece) {
            return Ok(&self.known[&piece]);
        }
        self.meter.tick()?;
        let mut orders = BigUint::ZERO;
        for first in members(piece) {
            if self.awaited[first] & piece == 0 {
                self.add_orders(piece ^ 1 << first, self.neighbours[first], &mut orders)?;
            }
        }
        if self.known.len() == self.known.capacity() {
            self.budget.admit::<u8>(2 * self.known.allocation_size())?;
        }
        Ok(self.known.entry(piece).or_insert(orders))
    }

    /// Adds the orders of `rest` to `sum`. Each of its pieces holds one of `seeds`.
    fn add_orders(&mut self, mut rest: Set, seeds: Set, sum: &mut BigUint) -> Result<(), Limit> {
        if let Some(orders) = self.known.get(&rest) {
            *sum += orders;
            return Ok(());
        }
        let (mut small, mut large, mut placed) = (1u128, None::<BigUint>, 0);
        while rest != 0 {
            let piece = self.piece(rest, seeds & rest);
            rest ^= piece;
            let ways = interleavings(placed, piece.count_ones());
            placed += piece.count_ones();
            small = small.checked_mul(ways).unwrap_or_else(|| {
                large = Some(large.take().unwrap_or(1u8.into()) * small);
                ways
            });
            if piece.count_ones() > 2 {
                let orders = self.learn(piece)?;
                large = Some(large.map_or_else(|| orders.clone(), |large| large * orders));
            }
        }
        *sum += large.map_or_else(|| small.into(), |large| large * small);
        Ok(())
    }

    /// The piece of `rest` with the last of the seeds. One that reaches them all is the whole.
    #[inline]
    fn piece(&self, rest: Set, seeds: Set) -> Set {
        let mut fresh = 1 << seeds.ilog2();
        let mut piece = fresh;
        while fresh != 0 && seeds & !piece != 0 {
            fresh = members(fresh).fold(0, |set, node| set | self.neighbours[node]) & rest & !piece;
            piece |= fresh;
        }
        if seeds & !piece == 0 { rest } else { piece }
    }
}

/// In how many ways two sequences of these lengths can be merged. Together they fit in a set.
#[inline]
fn interleavings(first: u32, second: u32) -> u128 {
    static PASCAL: LazyLock<Vec<Vec<u128>>> = LazyLock::new(|| {
        let next = |row: &Vec<u128>| {
            let inner = row.windows(2).map(|pair| pair[0] + pair[1]);
            (row.len() <= Set::BITS as usize)
                .then(|| [1].into_iter().chain(inner).chain([1]).collect())
        };
        std::iter::successors(Some(vec![1]), next).collect()
    });
    PASCAL[(first + second) as usize][first as usize]
}
