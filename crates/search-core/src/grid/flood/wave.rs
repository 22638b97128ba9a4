//! A search from one end.

use std::hint::select_unpredictable;

use super::field::{Field, PORTAL};
use crate::{Budget, Cost, Limit, Zeroed};

/// A slot's toll gives way to this, plus the number of the step that first touched it.
const TOUCHED: u8 = 128;
const SOURCE: u8 = 255;
/// Slots expanded between two checks of the log's room and of the budget.
const BATCH: usize = 1024;

/// A slot, and the least sum of tolls from a source up to and including it.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub(super) struct Touch {
    pub slot: u32,
    pub cost: u32,
}

// Aligned, so that the two waves of a search share no cache line.
#[repr(align(128))]
pub(super) struct Wave<'a> {
    field: &'a Field<'a>,
    backward: bool,
    strides: Vec<u32>,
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
        sources: impl Iterator<Item = (u32, u32)>,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let mut slots = field.tolls(budget)?;
        let mut log = Vec::new();
        for (cell, cost) in sources {
            let slot = field.slot(cell);
            if std::mem::replace(&mut slots[slot as usize], SOURCE) != SOURCE {
                budget.push(&mut log, Touch { slot, cost })?;
            }
        }
        let tolls = || field.course.tolls.table.iter().copied().filter(|&toll| toll > 0);
        let highest = usize::from(tolls().max().unwrap_or(0));
        let even = tolls().min() == tolls().max() && !field.course.has_free_cells();
        let ring = if even { 0 } else { highest.next_power_of_two() };
        let mut wave = Self {
            field,
            backward,
            strides: field.strides(if backward { -1 } else { 1 }),
            slots,
            first_fresh: 0,
            logged: log.len(),
            log,
            head: 0,
            buckets: vec![Vec::new(); ring],
            radius: 0,
        };
        if ring > 0 {
            wave.sort_into_buckets(0, budget)?;
        }
        Ok(wave)
    }

    pub fn radius(&self) -> Cost {
        self.radius
    }

    pub fn has_touched(&self, slot: u32) -> bool {
        self.slots[slot as usize] >= TOUCHED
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

    /// What was first touched in the last round.
    pub fn fresh(&self) -> &[Touch] {
        &self.log[self.first_fresh..self.logged]
    }

    /// One round: expands `work` slots, and then the rest that cost as much as the last.
    pub fn spread(&mut self, work: usize, budget: &Budget) -> Result<(), Limit> {
        let frontier: Vec<Touch> = self.frontier().copied().collect();
        self.log[..frontier.len()].copy_from_slice(&frontier);
        (self.head, self.first_fresh, self.logged) = (0, frontier.len(), frontier.len());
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
                let cost = self.log[work - 1].cost;
                end += self.log[work..self.logged].partition_point(|touch| touch.cost == cost);
            }
        }
        let next = self.frontier().next().map(|touch| touch.cost);
        self.radius = next.map_or(Cost::MAX, Cost::from);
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

    fn sort_into_buckets(&mut self, first: usize, budget: &Budget) -> Result<(), Limit> {
        let buckets = &mut self.buckets[..];
        let mask = buckets.len() - 1;
        let touches = self.log[first..self.logged].iter();
        touches
            .copied()
            .try_for_each(|touch| budget.push(&mut buckets[touch.cost as usize & mask], touch))
    }

    /// Expands a batch, or else the queue up to `end`.
    fn expand(
        &mut self,
        batch: Option<&[Touch]>,
        end: usize,
        budget: &Budget,
    ) -> Result<(), Limit> {
        let count = batch.map_or_else(|| end - self.head, <[Touch]>::len);
        let room = self.logged + count * self.strides.len();
        if let Some(more) = room.checked_sub(self.log.len()) {
            budget.reserve(&mut self.log, more)?;
            self.log.resize(room, Touch::default());
        }
        let plain = self.field.gates.is_empty() && !self.field.course.shape.wrap;
        match self.strides.len() {
            4 if plain => self.expand_with::<4, true>(batch, end),
            8 if plain => self.expand_with::<8, true>(batch, end),
            4 => self.expand_with::<4, false>(batch, end),
            _ => self.expand_with::<0, false>(batch, end),
        }
        Ok(())
    }

    /// The hot loop, unrolled for `STEPS` steps unless that is 0.
    #[inline(never)]
    fn expand_with<const STEPS: usize, const PLAIN: bool>(
        &mut self,
        batch: Option<&[Touch]>,
        end: usize,
    ) {
        let unrolled: [u32; STEPS] = std::array::from_fn(|step| self.strides[step]);
        let strides = if STEPS == 0 { &self.strides[..] } else { &unrolled };
        let (field, backward, gates) = (self.field, self.backward, &self.field.gates[..]);
        let (slots, log) = (&mut self.slots[..], &mut self.log[..]);
        let mut expand = |from: Touch, log: &mut [Touch], mut logged: usize| {
            for (step, &stride) in strides.iter().enumerate() {
                let mut slot = from.slot.wrapping_add(stride);
                let mut open = true;
                if !PLAIN {
                    if slots[slot as usize] == PORTAL {
                        slot = field.through(slot);
                    }
                    let gate =
                        step / 8 * field.length + if backward { slot } else { from.slot } as usize;
                    open = gates.get(gate).is_none_or(|gate| gate >> (step % 8) & 1 == 1);
                }
                // SAFETY: only slots on the board are touched, and the margins are a step wide.
                let byte = unsafe { slots.get_unchecked_mut(slot as usize) };
                let fresh = open & (*byte as i8 > 0);
                let cost = (from.cost + u32::from(*byte)).wrapping_sub(1);
                *byte = select_unpredictable(fresh, TOUCHED + step as u8, *byte);
                // SAFETY: `expand` has made room for every step from every slot of the batch.
                *unsafe { log.get_unchecked_mut(logged) } = Touch { slot, cost };
                logged += usize::from(fresh);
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
    pub fn trail(&self, mut slot: u32, budget: &Budget) -> Result<Vec<u32>, Limit> {
        let mut cells = Vec::new();
        loop {
            budget.push(&mut cells, self.field.cell(slot))?;
            if self.began_at(slot) {
                return Ok(cells);
            }
            slot =
                slot.wrapping_sub(self.strides[usize::from(self.slots[slot as usize] - TOUCHED)]);
            if self.slots[slot as usize] == PORTAL {
                slot = self.field.through(slot);
            }
        }
    }
}
