//! Fills a pattern database by searching back from the goals.

use std::collections::BTreeMap;

use bytemuck::Pod;
use fearless_simd::{Level, dispatch};
use num_traits::PrimInt;

use super::{Abstraction, CostTable, Numbering, Placing, Shift, Spot, Touch};
use crate::{Budget, Cost, Limit, Zeroed, prefetch};

const MARKER: usize = Abstraction::MOST_TOKENS;
const NO_TOKEN: u8 = u8::MAX;
/// How many placings are settled together, and how far ahead their entries are fetched.
const PART: usize = 256;
const AHEAD: usize = 4;

/// A shift, as a way to have arrived.
#[derive(Clone, Copy)]
struct Arrival<'a> {
    touches: &'a [Touch],
    marker_from: u8,
    /// Its cost's place in [`Builder::prices`].
    price: usize,
}

/// Dijkstra's search backwards from the goals. `M` is a set of the marker's places.
pub struct Builder<'a, M> {
    abstraction: &'a Abstraction,
    budget: &'a Budget<'a>,
    table: CostTable,
    reached: Zeroed<M>,
    /// Each cost that a move may have, from 0 up.
    prices: Vec<Cost>,
    /// For each of the marker's places, those that are a free move before it.
    before: Vec<M>,
    /// For each spot, the marker's place that a token there fills.
    fills: [M; 256],
    /// For each spot, where the marker may be after a token has arrived there.
    pushers: [M; 256],
    /// By that spot, and then that place.
    arrivals: Vec<Vec<Arrival<'a>>>,
    token_at: [u8; 256],
}

impl<'a, M: PrimInt + Pod> Builder<'a, M> {
    pub fn new(abstraction: &'a Abstraction, budget: &'a Budget<'a>) -> Result<Self, Limit> {
        let numbering = Numbering::new(&abstraction.tokens, abstraction.are_alike);
        let (count, markers) = (numbering.count, abstraction.marker_count());
        let mut prices: Vec<_> = abstraction.shifts.iter().map(|it| it.cost).chain([0]).collect();
        prices.sort_unstable();
        prices.dedup();
        let mut builder = Self {
            abstraction,
            budget,
            reached: Zeroed::new(count, budget)?,
            table: CostTable { numbering, entries: Zeroed::new(count, budget)?, scale: 0 },
            prices,
            before: vec![M::zero(); markers],
            fills: [M::zero(); 256],
            pushers: [M::zero(); 256],
            arrivals: vec![vec![]; abstraction.marker_places.len() * markers],
            token_at: [NO_TOKEN; 256],
        };
        for (fills, place) in builder.fills.iter_mut().zip(&abstraction.marker_places) {
            *fills = place.map_or(M::zero(), bit);
        }
        for Shift { marker: [from, to], touches, cost } in &abstraction.shifts {
            let (after, price) = (usize::from(*to), builder.prices.partition_point(|it| it < cost));
            builder.before[after] = builder.before[after] | bit(*from);
            for touch in touches.iter().filter(|touch| touch.from != touch.to && touch.tokens != 0)
            {
                let spot = usize::from(touch.to);
                builder.pushers[spot] = builder.pushers[spot] | bit(*to);
                let arrival = Arrival { touches, marker_from: *from, price };
                builder.arrivals[spot * markers + after].push(arrival);
            }
        }
        Ok(builder)
    }

    pub fn run(mut self) -> Result<(CostTable, Zeroed<M>), Limit> {
        let (mut goals, mut meter) = (vec![], self.budget.meter());
        self.list_goals([0; 8], 0, &mut goals)?;
        let mut waiting = BTreeMap::from([(0, vec![goals])]);
        let mut found = vec![vec![]; self.prices.len()];
        while let Some((cost, batches)) = waiting.pop_first() {
            let entry = self.table.entry_for(cost);
            for batch in batches {
                for part in batch.chunks(PART) {
                    meter.work(part.len() as u64)?;
                    dispatch!(Level::new(), _ => self.settle(part, entry, &mut found))?;
                }
            }
            for (price, found) in self.prices.iter().zip(&mut found) {
                if !found.is_empty() {
                    waiting.entry(cost + price).or_default().push(std::mem::take(found));
                }
            }
        }
        Ok((self.table, self.reached))
    }

    fn list_goals(
        &self,
        mut goal: Placing,
        placed: usize,
        goals: &mut Vec<Placing>,
    ) -> Result<(), Limit> {
        let Abstraction { tokens, are_alike, marker_homes, .. } = self.abstraction;
        let Some(token) = tokens.get(placed) else {
            let filled = self.filled(&goal[..placed]);
            for place in (0..self.before.len() as u8).filter(|place| marker_homes >> place & 1 == 1)
            {
                goal[MARKER] = place;
                if (filled & bit(place)).is_zero() {
                    self.budget.push(goals, goal)?;
                }
            }
            return Ok(());
        };
        for &home in &token.homes {
            if goal[..placed].iter().all(|&other| other < home || other > home && !are_alike) {
                goal[placed] = home;
                self.list_goals(goal, placed + 1, goals)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn filled(&self, spots: &[Spot]) -> M {
        let mut filled = M::zero();
        for &spot in spots {
            filled = filled | self.fills[usize::from(spot)];
        }
        filled
    }

    /// Gives this entry to those placings that are new, and lists by price the ones before them.
    #[inline(always)]
    fn settle(
        &mut self,
        part: &[Placing],
        entry: u8,
        found: &mut [Vec<Placing>],
    ) -> Result<(), Limit> {
        let count = self.abstraction.tokens.len();
        // Where a store's address waits on a load, some processors hold back all later loads. So
        // the cache misses get a pass of their own, in which they overlap.
        let (mut fresh, mut kept) = ([([0; 8], 0); PART], 0);
        for (fresh, placing) in fresh.iter_mut().zip(part) {
            *fresh = (*placing, self.table.numbering.number(placing));
            prefetch(&self.reached, fresh.1);
        }
        for index in 0..part.len() {
            let (placing, number) = fresh[index];
            fresh[kept] = (placing, number);
            kept += usize::from((self.reached[number] & bit(placing[MARKER])).is_zero());
        }
        for (index, &(placing, number)) in fresh[..kept].iter().enumerate() {
            prefetch(&self.table.entries, fresh[(index + AHEAD) % PART].1);
            let (known, spots) = (self.reached[number], &placing[..count]);
            if !(known & bit(placing[MARKER])).is_zero() {
                continue;
            }
            let region = self.flood(placing[MARKER], known | self.filled(spots));
            self.reached[number] = known | region;
            self.table.entries[number] = self.table.entries[number].max(entry);
            for (token, &spot) in (0..).zip(&spots[..count]) {
                self.token_at[usize::from(spot)] = token;
            }
            for (token, &spot) in (0..).zip(&spots[..count]) {
                let mut places = region & self.pushers[usize::from(spot)];
                while !places.is_zero() {
                    let key = usize::from(spot) * self.before.len() + take_lowest(&mut places);
                    for arrival in &self.arrivals[key] {
                        if let Some((earlier, price)) = self.undo(placing, token, arrival) {
                            self.budget.push(&mut found[price], earlier)?;
                        }
                    }
                }
            }
            for &spot in spots {
                self.token_at[usize::from(spot)] = NO_TOKEN;
            }
        }
        Ok(())
    }

    /// The places from which the marker gets to this one for nothing.
    #[inline]
    fn flood(&self, place: u8, barred: M) -> M {
        let (mut waiting, mut open) = (bit::<M>(place), !(barred | bit(place)));
        while !waiting.is_zero() {
            let news = self.before[take_lowest(&mut waiting)] & open;
            (waiting, open) = (waiting | news, open ^ news);
        }
        !(open | barred)
    }

    /// The placing before an arrival, and its price, if `first` is the first token that it moved.
    #[inline]
    fn undo(&self, placing: Placing, first: u8, arrival: &Arrival) -> Option<(Placing, usize)> {
        let (mut word, mut price) = (u64::from_le_bytes(placing), 0);
        for touch in arrival.touches {
            let token = self.token_at[usize::from(touch.to)];
            if token == NO_TOKEN {
                continue;
            } else if touch.tokens >> token & 1 == 0 || token < first && touch.from != touch.to {
                return None;
            }
            word ^= u64::from(touch.from ^ touch.to) << (8 * token);
            price = if touch.pays { arrival.price } else { price };
        }
        word ^= u64::from(placing[MARKER] ^ arrival.marker_from) << (8 * MARKER);
        let mut earlier = word.to_le_bytes();
        if self.abstraction.are_alike {
            earlier[..self.abstraction.tokens.len()].sort_unstable();
        }
        Some((earlier, price))
    }
}

#[inline]
fn bit<M: PrimInt>(place: u8) -> M {
    M::one() << place.into()
}

#[inline]
fn take_lowest<M: PrimInt>(set: &mut M) -> usize {
    let lowest = set.trailing_zeros() as usize;
    *set = *set & (*set - M::one());
    lowest
}
