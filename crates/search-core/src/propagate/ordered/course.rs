//! What to read and what to mark as each variable is set.
//!
//! Each at-most-one group has a *slot*: a bit that is set while one of its literals is taken.
//! Along a row of a lookup the slots often run up or down by one, as those of a difference do.
//! Then one shift of the slots in use rules out a whole word of values.

use std::ops::{Range, RangeInclusive};

use super::lookups::{Lookup, Lookups};
use crate::lists::Lists;
use crate::propagate::propagator::Propagator;
use crate::propagate::{Literal, Problem, Variable, Weighted};
use crate::{Budget, Limit};

/// The slots before this one are never set, so that a run may start among them.
const FIRST_SLOT: usize = 64;

pub struct Course {
    pub stages: Vec<Stage>,
    /// How many words the slots take.
    pub words: usize,
    pub probe_count: usize,
    /// The first total is always 0.
    pub total_count: usize,
    pub lookups: Lookups,
}

#[derive(Default)]
pub struct Stage {
    pub variable: Variable,
    pub size: usize,
    /// The words of its values that have a live one.
    pub pages: Range<usize>,
    /// Those with slots come first.
    pub probes: Vec<Probe>,
    pub marking: usize,
    /// How many probes the earlier stages have.
    pub first_probe: usize,
    pub addends: Vec<Addend>,
}

/// A lookup, with one group for each of its entries.
pub struct Probe {
    lookup: usize,
    /// The row is the position of this variable's value, plus the weights of the key's.
    pub lead: Variable,
    pub key: Vec<Weighted>,
    /// Row by row.
    pub pages: Vec<Page>,
    /// For each entry; 0 where it is in no group.
    pub slots: Vec<u32>,
}

/// A word of the values in one row.
#[derive(Clone, Copy)]
pub struct Page {
    pub allowed: u64,
    pub rising: Run,
    pub falling: Run,
}

/// Values that have their slots in the word that begins at one slot; reversed, if they fall.
#[derive(Clone, Copy)]
pub struct Run {
    pub values: u64,
    pub first_slot: usize,
}

/// One term of a sum, which is added to the total of the terms before it.
pub struct Addend {
    sum: usize,
    pub probe: usize,
    /// For each entry.
    pub weights: Vec<i64>,
    pub before: usize,
    pub total: usize,
    /// The totals from which the later terms can still reach the sum's bounds.
    pub wanted: RangeInclusive<i64>,
}

impl Course {
    pub fn new(lookups: Lookups, root: &Propagator, budget: &Budget) -> Result<Self, Limit> {
        let problem = &root.network.problem;
        let groups = [&problem.cliques, &problem.covers, &problem.implied_covers];
        let groups = groups.into_iter().flat_map(Lists::iter).zip(FIRST_SLOT as u32..);
        let members = groups.clone().flat_map(|(all, slot)| all.iter().map(move |&of| (of, slot)));
        let slots_of = Lists::grouped(problem.literal_count(), members);

        let stage = |&variable: &Variable| Stage {
            variable,
            size: problem.literals(variable).len(),
            ..Stage::default()
        };
        let mut stages: Vec<_> = lookups.order.iter().map(stage).collect();
        for (at, lookup) in lookups.all.iter().enumerate() {
            let stage = &mut stages[lookups.depth_of(at)];
            let outputs = lookup.output.into_iter().flat_map(|output| problem.literals(output));
            let layers = outputs.map(|literal| slots_of[literal].len()).max().unwrap_or(0);
            budget.poll()?;
            budget.admit::<u64>(layers * lookup.entries.len())?;
            for layer in 0..layers.max(1) {
                let slot = |of: Literal| slots_of[of].get(layer).copied().filter(|_| layers > 0);
                stage.probes.push(Probe::new(
                    at,
                    lookup,
                    stage.size,
                    problem.variable_count(),
                    slot,
                ));
            }
        }
        let mut probe_count = 0;
        for stage in &mut stages {
            stage.probes.sort_by_key(|probe| probe.slots.is_empty());
            stage.marking = stage.probes.partition_point(|probe| !probe.slots.is_empty());
            stage.first_probe = probe_count;
            probe_count += stage.probes.len();
        }
        let words = (FIRST_SLOT + groups.count()) / 64 + 2;
        let mut course = Self { stages, words, probe_count, total_count: 1, lookups };
        for sum in course.lookups.sums.clone() {
            course.add_addends(sum, &root.network.sums[sum].terms, problem, budget)?;
        }
        course.narrow(root);
        Ok(course)
    }

    fn add_addends(
        &mut self,
        sum: usize,
        terms: &[Weighted],
        problem: &Problem,
        budget: &Budget,
    ) -> Result<(), Limit> {
        let lookups = &self.lookups;
        let decided =
            terms.iter().filter_map(|term| Some((lookups.deciders[term.variable]?, term)));
        let mut decided: Vec<_> = decided.collect();
        decided.sort_by_key(|&(lookup, _)| lookups.depth_of(lookup));
        let mut before = 0;
        for (lookup, term) in decided {
            let (stage, entries) =
                (&mut self.stages[lookups.depth_of(lookup)], &lookups.all[lookup].entries);
            let mut weights = budget.filled(0, entries.len())?;
            for (weight, entry) in weights.iter_mut().zip(entries) {
                *weight = entry.map_or(0, |of| term.weights[problem.position(of as Literal)]);
            }
            let probe = stage.probes.iter().position(|probe| probe.lookup == lookup);
            let (probe, total) = (probe.expect("a probe for each lookup"), self.total_count);
            stage.addends.push(Addend { sum, probe, weights, before, total, wanted: 0..=0 });
            (before, self.total_count) = (total, total + 1);
        }
        Ok(())
    }

    /// Keeps to the values and bounds that the propagator has now.
    pub fn narrow(&mut self, root: &Propagator) {
        let (network, problem) = (root.network, &root.network.problem);
        let mut rests: Vec<_> = (0..network.sums.len()).map(|sum| root.total(sum)).collect();
        for stage in &mut self.stages {
            let literals = problem.literals(stage.variable);
            let pages = || root.members(stage.variable).map(|of| problem.position(of) / 64);
            stage.pages = pages().next().unwrap_or(0)..pages().last().map_or(0, |last| last + 1);
            for probe in &mut stage.probes {
                let rows = self.lookups.all[probe.lookup].entries.chunks(stage.size);
                let words = rows.flat_map(|row| row.chunks(64).zip(literals.clone().step_by(64)));
                for (page, (entries, first)) in probe.pages.iter_mut().zip(words) {
                    page.allowed = word(entries.iter().zip(first..).map(|(entry, own)| {
                        let is_alive = |literal| root.alive.contains(literal);
                        entry.is_some_and(|of| is_alive(of as Literal) && is_alive(own))
                    }));
                }
            }
            for addend in &mut stage.addends {
                let output = self.lookups.all[stage.probes[addend.probe].lookup].output;
                let terms = &network.sums[addend.sum].terms;
                let term = terms.iter().position(|term| Some(term.variable) == output);
                let own = root.term_range(addend.sum, term.expect("the addend's own term"));
                let (rest, bounds) = (&mut rests[addend.sum], root.bounds(addend.sum));
                (rest.low, rest.high) = (rest.low - own.low, rest.high - own.high);
                addend.wanted = bounds.low - rest.high..=bounds.high - rest.low;
            }
        }
    }
}

impl Probe {
    /// `unset` is a variable whose position stays 0.
    fn new(
        at: usize,
        lookup: &Lookup,
        size: usize,
        unset: Variable,
        slot: impl Fn(Literal) -> Option<u32>,
    ) -> Self {
        let slot = |entry: &Option<u32>| entry.and_then(|of| slot(of as Literal)).unwrap_or(0);
        let mut slots: Vec<_> = lookup.entries.iter().map(slot).collect();
        let page = |slots: &[u32]| {
            let rising = Run::longest(slots, |value| value, 0);
            let falling = Run::longest(slots, |value| 63 - value, rising.values);
            Page { allowed: 0, rising, falling }
        };
        let pages = slots.chunks(size).flat_map(|row| row.chunks(64)).map(page).collect();
        if slots.iter().all(|&slot| slot == 0) {
            slots.clear();
        }
        let mut key = lookup.key.clone();
        let lead = key
            .iter()
            .position(|term| term.weights.iter().copied().eq(0..term.weights.len() as i64));
        let lead = lead.map_or(unset, |lead| key.remove(lead).variable);
        Self { lookup: at, lead, key, pages, slots }
    }
}

impl Run {
    /// A run only spares work, so it may leave values out; it does those that are `taken`.
    fn longest(slots: &[u32], bit: impl Fn(usize) -> usize, taken: u64) -> Self {
        let start = |(value, &slot): (usize, &u32)| {
            (slot != 0 && taken >> value & 1 == 0).then(|| slot as usize - bit(value))
        };
        let starts: Vec<_> = slots.iter().enumerate().map(start).collect();
        let runs = starts.chunk_by(|a, b| a == b).filter(|run| run[0].is_some());
        let first_slot = runs.max_by_key(|run| run.len()).and_then(|run| run[0]).unwrap_or(0);
        Self { values: word(starts.iter().map(|&start| start == Some(first_slot))), first_slot }
    }
}

fn word(bits: impl Iterator<Item = bool>) -> u64 {
    bits.enumerate().fold(0, |word, (at, bit)| word | u64::from(bit) << at)
}
