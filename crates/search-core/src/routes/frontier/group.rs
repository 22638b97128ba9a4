//! A set of states small enough for the cache, and its way past a stretch of links.

use super::state::{Classes, Item, State, Transition};
use super::tally::{Batch, Tallies};
use crate::routes::Objective;
use crate::{Budget, Limit};

#[derive(Default)]
pub(super) struct Group {
    pub(super) states: Vec<State>,
    pub(super) tallies: Tallies,
}

/// A hash of `bits` bits, which may be none.
#[inline]
fn hash(state: State, bits: u32) -> usize {
    let product = u128::from(state as u64 ^ 0x243F_6A88_85A3_08D3)
        * u128::from((state >> 64) as u64 ^ 0x9E37_79B9_7F4A_7C15);
    let folded = (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93);
    (folded >> 1 >> (63 - bits)) as usize
}

/// A group's states, sorted by the group that each goes to next.
pub(super) struct Dealt {
    group: Group,
    starts: Vec<usize>,
}

impl Group {
    /// Deals the states into `1 << bits` hands, keeping each class together.
    pub(super) fn deal(
        self,
        classes: &Classes,
        bits: u32,
        budget: &Budget,
    ) -> Result<Dealt, Limit> {
        budget.admit::<[State; 2]>(self.states.len())?;
        let hands: Vec<_> =
            self.states.iter().map(|&it| hash(classes.of(it), bits) as u32).collect();
        let mut starts = vec![0; (1 << bits) + 2];
        hands.iter().for_each(|&hand| starts[hand as usize + 2] += 1);
        (2..starts.len()).for_each(|hand| starts[hand] += starts[hand - 1]);
        let mut order = vec![0u32; hands.len()];
        for (&hand, index) in hands.iter().zip(0..) {
            order[starts[hand as usize + 1]] = index;
            starts[hand as usize + 1] += 1;
        }
        let order = order.iter().map(|&index| index as usize);
        let states = order.clone().map(|index| self.states[index]).collect();
        let mut tallies = Tallies::default();
        tallies.reset(hands.len(), self.tallies.stride(), budget)?;
        tallies.copy(0, &self.tallies, order);
        Ok(Dealt { group: Self { states, tallies }, starts })
    }

    /// One hand from each deal, put together.
    pub(super) fn gather(deals: &[Dealt], hand: usize, budget: &Budget) -> Result<Self, Limit> {
        let share = |dealt: &Dealt| dealt.starts[hand]..dealt.starts[hand + 1];
        let count = deals.iter().map(|dealt| share(dealt).len()).sum();
        let stride = deals.iter().map(|dealt| dealt.group.tallies.stride()).max().unwrap_or(1);
        let mut group = Self::default();
        budget.reserve(&mut group.states, count)?;
        group.tallies.reset(count, stride, budget)?;
        for dealt in deals {
            group.tallies.copy(group.states.len(), &dealt.group.tallies, share(dealt));
            group.states.extend_from_slice(&dealt.group.states[share(dealt)]);
        }
        Ok(group)
    }
}

/// One thread's scratch memory.
#[derive(Default)]
pub(super) struct Worker {
    /// These are longer than their contents, to save clearing them.
    items: Vec<Item>,
    next_items: Vec<Item>,
    targets: Vec<u32>,
    routes: Vec<Item>,
    index: Vec<u32>,
    spare_tallies: Tallies,
}

fn lengthen<T: Clone + Default>(
    items: &mut Vec<T>,
    len: usize,
    budget: &Budget,
) -> Result<(), Limit> {
    if len >= u32::MAX as usize {
        return Err(Limit::Memory);
    }
    if len > items.len() {
        budget.reserve(items, len - items.len())?;
        items.resize(len, T::default());
    }
    Ok(())
}

impl Worker {
    /// Takes a group past some links, and adds the routes that they complete to `total`.
    pub(super) fn advance(
        &mut self,
        group: &mut Group,
        (stretch, transitions): (Batch, &[Transition]),
        objective: Objective,
        total: &mut Tallies,
        budget: &Budget,
    ) -> Result<(), Limit> {
        let mut meter = budget.meter();
        let (mut first, mut count) = (0, group.states.len());
        for (link, transition) in transitions.iter().enumerate() {
            lengthen(&mut self.next_items, 2 * count, budget)?;
            let (mark, after, routes) =
                (1 << (link - first), &mut self.next_items, &mut self.routes);
            count = if link == first {
                let items =
                    group.states.iter().zip(0..).map(|(&it, index)| Item::new(it, index, 0));
                transition.apply(items, mark, after, routes)
            } else {
                transition.apply(self.items[..count].iter().copied(), mark, after, routes)
            };
            std::mem::swap(&mut self.items, &mut self.next_items);

            let crowded = count > 3 * group.states.len() || link - first + 1 == u32::BITS as usize;
            if !stretch.decisions[link].ends_node && !crowded {
                continue;
            }
            let decisions = &stretch.decisions[first..=link];
            let batch = Batch { first: stretch.first + first, decisions };
            if !self.routes.is_empty() {
                let routes = (&self.routes[..], &vec![0; self.routes.len()][..]);
                total.absorb(&mut group.tallies, routes, batch, objective, budget)?;
                self.routes.clear();
            }
            self.merge(count, &mut group.states, budget)?;
            let tallies = &mut self.spare_tallies;
            tallies.reset(group.states.len(), group.tallies.stride(), budget)?;
            let moves = (&self.items[..count], &self.targets[..count]);
            tallies.absorb(&mut group.tallies, moves, batch, objective, budget)?;
            std::mem::swap(tallies, &mut group.tallies);
            (first, count) = (link + 1, group.states.len());
            meter.expand(count as u64)?;
        }
        Ok(())
    }

    /// Lists the distinct states of the first `count` items, and notes where each item's is.
    fn merge(
        &mut self,
        count: usize,
        states: &mut Vec<State>,
        budget: &Budget,
    ) -> Result<(), Limit> {
        let sparseness = if count < 1 << 16 { 4 } else { 2 };
        let size = (sparseness * count).next_power_of_two();
        lengthen(&mut self.index, size, budget)?;
        lengthen(&mut self.targets, count, budget)?;
        lengthen(states, count, budget)?;
        let index = &mut self.index[..size];
        index.fill(u32::MAX);
        let (found, mut distinct) = (&mut states[..], 0);
        for (item, target) in self.items[..count].iter().zip(&mut self.targets) {
            // With the state written down beforehand, a new one is found just as an old one is.
            let state = item.state();
            found[distinct as usize] = state;
            let mut place = hash(state, size.ilog2());
            while found[index[place].min(distinct) as usize] != state {
                place = (place + 1) & (size - 1);
            }
            *target = index[place].min(distinct);
            index[place] = *target;
            distinct += u32::from(*target == distinct);
        }
        states.truncate(distinct as usize);
        Ok(())
    }
}
