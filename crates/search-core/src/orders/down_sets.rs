//! Counts orders by the sets of nodes that can come first.

use hashbrown::HashMap;
use num_bigint::BigUint;

use crate::{Budget, Limit, Meter};

type Set = u128;

pub(super) fn count(successors: &[Vec<usize>], budget: &Budget) -> Result<BigUint, Limit> {
    if successors.len() > Set::BITS as usize {
        return by_layers(successors, budget);
    }
    let mut counter = Splitter {
        predecessors: vec![0; successors.len()],
        neighbours: vec![0; successors.len()],
        known: HashMap::new(),
        meter: budget.meter(),
        budget,
    };
    for (from, &to) in
        successors.iter().enumerate().flat_map(|(from, to)| to.iter().map(move |to| (from, to)))
    {
        counter.predecessors[to] |= 1 << from;
        counter.neighbours[to] |= 1 << from;
        counter.neighbours[from] |= 1 << to;
    }
    counter.orders(Set::MAX >> (Set::BITS as usize - successors.len()))
}

fn members(set: Set) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

/// Splits what is left whenever it falls apart, which spares most down-sets of a sparse graph. It
/// recurses no deeper than twice the bits of a set.
struct Splitter<'a> {
    predecessors: Vec<Set>,
    neighbours: Vec<Set>,
    known: HashMap<Set, BigUint>,
    meter: Meter<'a>,
    budget: &'a Budget<'a>,
}

impl Splitter<'_> {
    fn orders(&mut self, mut rest: Set) -> Result<BigUint, Limit> {
        let (mut orders, mut placed) = (BigUint::from(1u8), 0);
        while rest != 0 {
            let (mut piece, mut fresh) = (0, rest & rest.wrapping_neg());
            while fresh != 0 {
                piece |= fresh;
                fresh =
                    members(fresh).fold(0, |set, node| set | self.neighbours[node]) & rest & !piece;
            }
            rest ^= piece;
            orders *= interleavings(placed, piece.count_ones());
            placed += piece.count_ones();
            if piece.count_ones() > 2 {
                if !self.known.contains_key(&piece) {
                    self.learn(piece)?;
                }
                orders *= &self.known[&piece];
            }
        }
        Ok(orders)
    }

    fn learn(&mut self, piece: Set) -> Result<(), Limit> {
        self.meter.tick()?;
        let mut orders = BigUint::ZERO;
        for first in members(piece) {
            if self.predecessors[first] & piece == 0 {
                orders += self.orders(piece ^ 1 << first)?;
            }
        }
        if self.known.len() == self.known.capacity() {
            self.budget.admit::<u8>(2 * self.known.allocation_size())?;
        }
        self.known.insert(piece, orders);
        Ok(())
    }
}

/// In how many ways two sequences of these lengths can be merged. Together they fit in a set.
fn interleavings(first: u32, second: u32) -> u128 {
    (1..=u128::from(first.min(second))).fold(1, |ways, taken| {
        let top = u128::from(first.max(second)) + taken;
        ways / taken * top + ways % taken * top / taken
    })
}

/// Keeps only the down-sets of one size at a time. Each is known by the nodes that could come next.
pub(super) fn by_layers(successors: &[Vec<usize>], budget: &Budget) -> Result<BigUint, Limit> {
    let size = successors.len();
    let mut predecessors = vec![Vec::new(); size];
    for (from, successors) in successors.iter().enumerate() {
        successors.iter().for_each(|&to| predecessors[to].push(from));
    }
    let mut meter = budget.meter();
    let sources: Vec<_> = (0..size).filter(|&node| predecessors[node].is_empty()).collect();
    let mut layer = HashMap::from([(sources, (vec![0u64; size.div_ceil(64)], BigUint::from(1u8)))]);
    for _ in 0..size {
        let mut next_layer = HashMap::new();
        for (ready, (mut placed, ways)) in layer {
            meter.tick()?;
            for &node in &ready {
                placed[node / 64] ^= 1 << (node % 64);
                let is_placed = |&other: &usize| placed[other / 64] >> (other % 64) & 1 != 0;
                let freed =
                    successors[node].iter().filter(|&&it| predecessors[it].iter().all(is_placed));
                let mut next: Vec<_> =
                    ready.iter().filter(|&&it| it != node).chain(freed).copied().collect();
                next.sort_unstable();
                next.dedup();
                meter.work(next.len() as u64)?;
                if next_layer.len() == next_layer.capacity() {
                    budget.admit::<u8>(2 * next_layer.allocation_size())?;
                }
                next_layer.entry(next).or_insert_with(|| (placed.clone(), BigUint::ZERO)).1 +=
                    &ways;
                placed[node / 64] ^= 1 << (node % 64);
            }
        }
        layer = next_layer;
    }
    Ok(layer.into_values().map(|(_, ways)| ways).sum())
}
