//! A search from one end.

use super::field::{FRESH, Field, PORTAL};
use crate::{Budget, Cost, Limit, Zeroed, prefetch};

/// In place of a step's number, for a slot where the wave began.
const SOURCE: u8 = 127;
/// Steps are taken so many at a time. The last group is filled up with steps that stay put.
const GROUP: usize = 4;
/// Slots expanded between two checks of the log's room and of the budget.
const BATCH: usize = 1024;

/// A slot, the number from 1 of the step that first touched it, and the low bits of the least sum
/// of tolls up to and including it. They share a word so that taking a step is one addition.
#[derive(Clone, Copy, Default)]
pub(super) struct Touch(u64);

impl Touch {
    const STEP_SHIFT: u32 = 32;
    const COST_SHIFT: u32 = 39;

    fn new(slot: i64, step: u8, cost: Cost) -> Self {
        let rest = u64::from(step) << Self::STEP_SHIFT | cost << Self::COST_SHIFT;
        Self(rest.wrapping_add_signed(slot))
    }

    #[inline]
    pub fn slot(self) -> u32 {
        self.0 as u32
    }

    #[inline]
    fn step(self) -> u8 {
        (self.0 >> Self::STEP_SHIFT) as u8 & SOURCE
    }

    #[inline]
    fn low_cost(self) -> Cost {
        self.0 >> Self::COST_SHIFT
    }

    #[inline]
    fn plus(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }

    #[inline]
    fn without_step(self) -> Self {
        Self(self.0 & !(u64::from(SOURCE) << Self::STEP_SHIFT))
    }
}

/// So much work cannot raise the cost by more than the bits of a [`Touch`] hold.
const MOST_WORK: usize = 1 << 18;

// Aligned, so that the two waves of a search share no cache line.
#[repr(align(128))]
pub(super) struct Wave<'a> {
    field: &'a Field<'a>,
    backward: bool,
    /// What each step adds to a touch.
    steps: Vec<Touch>,
    /// 0 for a wall, else a fresh toll, then the toll alone, then the step that touched it.
    slots: Zeroed<u8>,
    /// The frontier as this round began, then each touch since. The rest is spare room.
    log: Vec<Touch>,
    first_fresh: usize,
    logged: usize,
    /// With equal tolls the log is the queue too, and this is its head.
    head: usize,
    /// With unequal tolls, the frontier by cost, as a ring.
    buckets: Vec<Vec<Touch>>,
    /// Every slot that costs less has been expanded, and no other. Endless once all have been.
    radius: Cost,
    radius_before: Cost,
}

impl<'a> Wave<'a> {
    pub fn forward(field: &'a Field<'a>, starts: &[u32], budget: &Budget) -> Result<Self, Limit> {
        Self::new(field, false, starts.iter().map(|&start| (start, 0)), budget)
    }

    pub fn backward(field: &'a Field<'a>, goals: &[u32], budget: &Budget) -> Result<Self, Limit> {
        let open = goals.iter().filter(|&&goal| field.course.tolls.at(goal) > 0);
        Self::new(field, true, open.map(|&goal| (goal, field.course.cost(goal))), budget)
    }

    fn new(
        field: &'a Field<'a>,
        backward: bool,
        sources: impl Iterator<Item = (u32, Cost)>,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let mut slots = field.tolls(budget)?;
        let mut log = Vec::new();
        for (cell, cost) in sources {
            let slot = field.slot(cell);
            if std::mem::replace(&mut slots[slot as usize], SOURCE) != SOURCE {
                budget.push(&mut log, Touch::new(slot.into(), SOURCE, cost))?;
            }
        }
        let tolls = || field.course.tolls.table.iter().copied().filter(|&toll| toll > 0);
        let highest = usize::from(tolls().max().unwrap_or(0));
        let even = tolls().min() == tolls().max() && !field.course.has_free_cells();
        let ring = if even { 0 } else { highest.next_power_of_two() };
        let sign = if backward { -1 } else { 1 };
        let cost = if even { highest.saturating_sub(1) as Cost } else { 0 };
        let steps = field.course.steps.iter().zip(1..);
        let mut steps: Vec<Touch> = steps
            .map(|(&step, number)| Touch::new(sign * field.stride(step), number, cost))
            .collect();
        steps.resize(steps.len().next_multiple_of(GROUP), Touch::default());
        let mut wave = Self {
            field,
            backward,
            steps,
            slots,
            first_fresh: 0,
            logged: log.len(),
            log,
            head: 0,
            buckets: vec![Vec::new(); ring],
            radius: 0,
            radius_before: 0,
        };
        if ring > 0 {
            for &touch in &wave.log {
                budget.push(&mut wave.buckets[touch.low_cost() as usize], touch)?;
            }
        }
        Ok(wave)
    }

    pub fn radius(&self) -> Cost {
        self.radius
    }

    pub fn has_touched(&self, slot: u32) -> bool {
        self.slots[slot as usize] as i8 > 0
    }

    /// The whole cost of a recent touch.
    #[inline]
    pub fn cost(&self, touch: Touch) -> Cost {
        let rise = touch.low_cost().wrapping_sub(self.radius_before);
        self.radius_before + (rise & u64::MAX >> Touch::COST_SHIFT)
    }

    pub fn began_at(&self, slot: u32) -> bool {
        self.slots[slot as usize] == SOURCE
    }

    /// What is touched and not yet expanded.
    pub fn frontier(&self) -> impl Iterator<Item = &Touch> {
        let head = if self.buckets.is_empty() { self.head } else { self.logged };
        self.log[head..self.logged].iter().chain(self.buckets.iter().flatten())
    }

    /// What was on the frontier at any time in the last round.
    pub fn recent(&self) -> &[Touch] {
        &self.log[..self.logged]
    }

    /// The frontier as the last round began.
    pub fn last_frontier(&self) -> &[Touch] {
        &self.log[..self.first_fresh]
    }

    /// What was first touched in the last round.
    pub fn fresh(&self) -> &[Touch] {
        &self.log[self.first_fresh..self.logged]
    }

    /// One round: expands `work` slots, and then the rest that cost as much as the last.
    pub fn spread(&mut self, work: usize, budget: &Budget) -> Result<(), Limit> {
        let frontier: Vec<Touch> = self.frontier().copied().collect();
        self.log[..frontier.len()].copy_from_slice(&frontier);
        (self.head, self.first_fresh, self.logged) = (0, frontier.len(), frontier.len());
        self.radius_before = self.radius;
        let work = work.min(MOST_WORK);
        match self.buckets.len() {
            0 => self.spread_by_queue(work, budget),
            _ => self.spread_by_buckets(work, budget),
        }
    }

    fn spread_by_queue(&mut self, work: usize, budget: &Budget) -> Result<(), Limit> {
        let mut meter = budget.meter();
        let mut end = work;
        while self.head < end.min(self.logged) {
            let before = self.head;
            self.expand(None, end.min(before + BATCH), budget)?;
            meter.expand((self.head - before) as u64)?;
            if self.head == work {
                let cost = self.log[work - 1].low_cost();
                end +=
                    self.log[work..self.logged].partition_point(|touch| touch.low_cost() == cost);
            }
        }
        let next = self.frontier().next().map(|&touch| self.cost(touch));
        self.radius = next.unwrap_or(Cost::MAX);
        Ok(())
    }

    fn spread_by_buckets(&mut self, work: usize, budget: &Budget) -> Result<(), Limit> {
        let mut meter = budget.meter();
        let (mut done, mut idle) = (0, 0);
        let mut taken = Vec::new();
        while done < work && idle < self.buckets.len() && self.radius < Cost::MAX {
            let bucket = self.radius as usize & (self.buckets.len() - 1);
            idle += 1;
            // Free cells refill the bucket.
            while !self.buckets[bucket].is_empty() {
                std::mem::swap(&mut taken, &mut self.buckets[bucket]);
                for batch in taken.chunks(BATCH) {
                    let first = self.logged;
                    self.expand(Some(batch), 0, budget)?;
                    self.sort_into_buckets(first, budget)?;
                    meter.expand(batch.len() as u64)?;
                }
                (done, idle) = (done + taken.len(), 0);
                taken.clear();
            }
            self.radius += 1;
        }
        if self.frontier().next().is_none() {
            self.radius = Cost::MAX;
        }
        Ok(())
    }

    /// Adds its toll to each touch from `first` on, and queues it.
    fn sort_into_buckets(&mut self, first: usize, budget: &Budget) -> Result<(), Limit> {
        let (buckets, slots) = (&mut self.buckets[..], &self.slots[..]);
        let mask = buckets.len() - 1;
        for touch in &mut self.log[first..self.logged] {
            *touch = touch.plus(Touch::new(0, 0, Cost::from(slots[touch.slot() as usize] - 1)));
            budget.push(&mut buckets[touch.low_cost() as usize & mask], *touch)?;
        }
        Ok(())
    }

    /// Expands a batch, or else the queue up to `end`.
    fn expand(
        &mut self,
        batch: Option<&[Touch]>,
        end: usize,
        budget: &Budget,
    ) -> Result<(), Limit> {
        let count = batch.map_or_else(|| end - self.head, <[Touch]>::len);
        let room = self.logged + count * self.steps.len();
        if let Some(more) = room.checked_sub(self.log.len()) {
            budget.reserve(&mut self.log, more)?;
            self.log.resize(room, Touch::default());
        }
        let plain = self.field.gates.is_empty() && !self.field.course.shape.wrap;
        match (plain, self.steps.len() == GROUP) {
            (true, true) => self.expand_with::<true, true>(batch, end),
            (true, false) => self.expand_with::<true, false>(batch, end),
            (false, _) => self.expand_with::<false, false>(batch, end),
        }
        Ok(())
    }

    /// The hot loop. `PLAIN` is for a board with no gates or portals. With bounds checks a search
    /// of ten million cells takes a seventh longer, and a quarter longer if tolls differ.
    #[inline(never)]
    fn expand_with<const PLAIN: bool, const ONE_GROUP: bool>(
        &mut self,
        batch: Option<&[Touch]>,
        end: usize,
    ) {
        let groups = self.steps.as_chunks::<GROUP>().0;
        let in_registers = [groups.first().copied().unwrap_or_default()];
        let groups = if ONE_GROUP { &in_registers } else { groups };
        let (field, backward, gates) = (self.field, self.backward, &self.field.gates[..]);
        let (slots, log) = (&mut self.slots[..], &mut self.log[..]);
        let ahead = field.stride((3, 0)) as usize;
        let mut expand = |from: Touch, log: &mut [Touch], mut logged: usize| {
            // Each row is in a cache line of its own, which a step soon after this may want.
            prefetch(slots, (from.slot() as usize).wrapping_sub(ahead));
            prefetch(slots, from.slot() as usize + ahead);
            // SAFETY: a touched slot is on the board.
            *unsafe { slots.get_unchecked_mut(from.slot() as usize) } = from.step();
            for (group, steps) in groups.iter().enumerate() {
                for (index, &step) in steps.iter().enumerate() {
                    let mut to = from.without_step().plus(step);
                    let mut open = FRESH;
                    if !PLAIN {
                        if slots[to.slot() as usize] == PORTAL {
                            let shift = i64::from(field.through(to.slot())) - i64::from(to.slot());
                            to = to.plus(Touch::new(shift, 0, 0));
                        }
                        let (step, left) =
                            (group * GROUP + index, if backward { to } else { from });
                        let gate = gates.get(step / 8 * field.length + left.slot() as usize);
                        open &= gate.map_or(FRESH, |gate| gate << (7 - step % 8));
                    }
                    // SAFETY: only slots on the board are touched, and the margins are a step wide.
                    let byte = unsafe { slots.get_unchecked_mut(to.slot() as usize) };
                    let fresh = usize::from(*byte & open) >> 7;
                    *byte &= !open;
                    // SAFETY: `expand` has made room for every step from every slot of the batch.
                    *unsafe { log.get_unchecked_mut(logged) } = to;
                    logged += fresh;
                }
            }
            logged
        };
        let (mut head, mut logged) = (self.head, self.logged);
        match batch {
            Some(batch) => batch.iter().for_each(|&from| logged = expand(from, log, logged)),
            None => {
                while head < logged && head < end {
                    logged = expand(log[head], log, logged);
                    head += 1;
                }
            }
        }
        (self.head, self.logged) = (head, logged);
    }

    /// The cells from a touched slot back to its source.
    pub fn trail(&mut self, mut slot: u32, budget: &Budget) -> Result<Vec<u32>, Limit> {
        for touch in self.frontier().copied().collect::<Vec<_>>() {
            self.slots[touch.slot() as usize] = touch.step();
        }
        let mut cells = Vec::new();
        loop {
            budget.push(&mut cells, self.field.cell(slot))?;
            if self.began_at(slot) {
                return Ok(cells);
            }
            let step = self.steps[usize::from(self.slots[slot as usize] - 1)];
            slot = slot.wrapping_sub(step.slot());
            if self.slots[slot as usize] == PORTAL {
                slot = self.field.through(slot);
            }
        }
    }
}
