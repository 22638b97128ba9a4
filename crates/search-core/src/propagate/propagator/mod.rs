//! The domains during a search: what follows from each decision, why, and how to take it back.

mod nogoods;
mod reasons;
mod sums;
mod tables;

use std::collections::VecDeque;

use nogoods::Nogoods;
pub use reasons::Reason;
use sums::SumRanges;

use super::bits::Bits;
use super::network::Watcher;
use super::{Event, Literal, Network, Solution, Variable};
use crate::{Budget, Limit};

/// A dead end: this literal is both taken and removed.
#[derive(Clone, Copy, Debug)]
pub struct Clash(pub Literal);

#[derive(Clone, Copy)]
pub struct Entry {
    pub event: Event,
    pub reason: Reason,
    pub level: u32,
}

/// A group's live literals: their number in the low half, and their sum in the high half. So one
/// subtraction removes a literal, and the last one left is known without looking.
type Remainder = u64;

#[derive(Clone)]
pub struct Propagator<'a> {
    pub network: &'a Network,
    pub alive: Bits,
    pub taken: Bits,
    remainders: Vec<Remainder>,
    pub trail: Vec<Entry>,
    /// For each event that holds, its place on the trail.
    places: Vec<u32>,
    /// How much of the trail has had its consequences drawn.
    drawn: usize,
    /// For each decision, the length that the trail and the sums' own trail had before it.
    levels: Vec<(usize, usize)>,
    changed: Agenda,
    /// Sums, then tables, then checks.
    pending: Agenda,
    ranges: SumRanges,
    nogoods: Nogoods,
    scratch: tables::Scratch,
    /// A count of elementary steps, by which searches measure their effort.
    pub work: u64,
    budget: &'a Budget<'a>,
    /// What cut a propagation short. Dead ends are still real after that, but solutions are not.
    limit: Option<Limit>,
}

/// A queue of numbers in which none stands twice.
#[derive(Clone)]
struct Agenda {
    queue: VecDeque<usize>,
    is_queued: Vec<bool>,
}

impl Agenda {
    fn new(count: usize) -> Self {
        Self { queue: VecDeque::new(), is_queued: vec![false; count] }
    }

    #[inline]
    fn push(&mut self, item: usize) {
        if !std::mem::replace(&mut self.is_queued[item], true) {
            self.queue.push_back(item);
        }
    }

    #[inline]
    fn pop(&mut self) -> Option<usize> {
        self.queue.pop_front().inspect(|&item| self.is_queued[item] = false)
    }

    fn clear(&mut self) {
        while self.pop().is_some() {}
    }
}

#[inline]
fn share(literal: Literal) -> Remainder {
    (literal as u64) << 32 | 1
}

impl<'a> Propagator<'a> {
    /// With all that follows from the constraints alone, or `None` if that is a dead end.
    pub fn new(network: &'a Network, budget: &'a Budget<'a>) -> Option<Self> {
        let problem = &network.problem;
        let literals = problem.literal_count();
        let constraints = network.sums.len() + problem.tables.len() + problem.checks.len();
        let remainder =
            |group: &[Literal]| group.iter().map(|&of| share(of)).fold(0, u64::wrapping_add);
        let mut this = Self {
            network,
            alive: network.possible.clone(),
            taken: Bits::empty(literals),
            remainders: network.groups.iter().map(remainder).collect(),
            trail: Vec::with_capacity(literals + 1),
            places: vec![0; 2 * literals],
            drawn: 0,
            levels: vec![],
            changed: Agenda::new(problem.variable_count()),
            pending: Agenda::new(constraints),
            ranges: SumRanges::new(network),
            nogoods: Nogoods::default(),
            scratch: tables::Scratch::default(),
            work: 0,
            budget,
            limit: None,
        };
        for group in network.groups.iter().filter(|group| group.len() < 2) {
            this.assert(Event::taken(*group.first()?), Reason::Decision).ok()?;
        }
        for nogood in problem.nogoods.iter().chain(problem.implied_nogoods.iter()) {
            this.add_nogood(nogood, 0).then_some(())?;
        }
        (0..problem.variable_count()).for_each(|variable| this.wake(variable));
        (0..constraints).for_each(|constraint| this.pending.push(constraint));
        this.propagate().ok().map(|()| this)
    }

    /// To be called before what it holds is taken for a solution.
    #[inline]
    pub fn check(&self) -> Result<(), Limit> {
        self.limit.map_or(Ok(()), Err)
    }

    /// How many decisions stand.
    #[inline]
    pub fn level(&self) -> usize {
        self.levels.len()
    }

    /// How many literals a group, or a variable, has left.
    #[inline]
    pub fn size(&self, group: usize) -> usize {
        self.remainders[group] as u32 as usize
    }

    /// The literal of a group, or a variable, that has one left.
    #[inline]
    pub fn only(&self, group: usize) -> Literal {
        (self.remainders[group] >> 32) as Literal
    }

    #[inline]
    pub fn members(&self, group: usize) -> impl Iterator<Item = Literal> {
        self.network.groups[group].iter().copied().filter(|&literal| self.alive.contains(literal))
    }

    #[inline]
    pub fn holds(&self, event: Event) -> bool {
        let literal = event.literal();
        if event.is_removal() {
            !self.alive.contains(literal)
        } else {
            self.taken.contains(literal)
        }
    }

    #[inline]
    pub fn is_open(&self, literal: Literal) -> bool {
        self.alive.contains(literal) && !self.taken.contains(literal)
    }

    /// The record of an event that holds and was not true from the outset.
    #[inline]
    pub fn entry(&self, event: Event) -> Entry {
        self.trail[self.places[event.index()] as usize]
    }

    /// Every variable must have one value left.
    pub fn solution(&self) -> Solution {
        let ranges = self.network.problem.ranges.iter().enumerate();
        ranges.map(|(variable, range)| self.only(variable) - range.start).collect()
    }

    pub fn open_level(&mut self) {
        self.levels.push((self.trail.len(), self.ranges.trail_length()));
    }

    /// Opens a level with one event and its consequences.
    pub fn decide(&mut self, event: Event) -> Result<(), Clash> {
        self.open_level();
        self.impose([event])
    }

    /// Adds events and their consequences to the present level.
    pub fn impose(&mut self, events: impl IntoIterator<Item = Event>) -> Result<(), Clash> {
        events.into_iter().try_for_each(|event| self.assert(event, Reason::Decision))?;
        self.propagate()
    }

    /// The events that going back to a level would undo.
    pub fn since(&self, level: usize) -> &[Entry] {
        &self.trail[self.levels.get(level).map_or(self.trail.len(), |lengths| lengths.0)..]
    }

    /// Keeps only the first `level` decisions.
    pub fn backtrack(&mut self, level: usize) {
        let Some(&(trail_length, ranges_length)) = self.levels.get(level) else { return };
        self.levels.truncate(level);
        for Entry { event, .. } in self.trail.drain(trail_length..) {
            let literal = event.literal();
            if event.is_removal() {
                self.alive.insert(literal);
                for &group in &self.network.groups_of[literal] {
                    self.remainders[group] = self.remainders[group].wrapping_add(share(literal));
                }
            } else {
                self.taken.remove(literal);
            }
        }
        self.drawn = trail_length;
        self.ranges.restore(ranges_length);
        self.changed.clear();
        self.pending.clear();
    }

    #[inline]
    fn assert(&mut self, event: Event, reason: Reason) -> Result<(), Clash> {
        match event.is_removal() {
            _ if self.holds(event) => Ok(()),
            true => self.remove(event.literal(), reason),
            false => self.take(event.literal(), reason),
        }
    }

    #[inline]
    fn record(&mut self, event: Event, reason: Reason) {
        self.places[event.index()] = self.trail.len() as u32;
        self.trail.push(Entry { event, reason, level: self.levels.len() as u32 });
    }

    #[inline]
    fn take(&mut self, literal: Literal, reason: Reason) -> Result<(), Clash> {
        self.taken.insert(literal);
        self.record(Event::taken(literal), reason);
        if self.alive.contains(literal) { Ok(()) } else { Err(Clash(literal)) }
    }

    /// The literal must be alive.
    #[inline]
    fn remove(&mut self, literal: Literal, reason: Reason) -> Result<(), Clash> {
        self.alive.remove(literal);
        self.record(Event::removed(literal), reason);
        for &group in &self.network.groups_of[literal] {
            self.remainders[group] = self.remainders[group].wrapping_sub(share(literal));
            let last = self.only(group);
            if self.size(group) == 1 && !self.taken.contains(last) {
                self.taken.insert(last);
                self.record(Event::taken(last), Reason::LastOf(group as u32));
            }
        }
        if self.taken.contains(literal) { Err(Clash(literal)) } else { Ok(()) }
    }

    /// Draws every consequence, the cheap ones first.
    pub fn propagate(&mut self) -> Result<(), Clash> {
        const WORK_BETWEEN_POLLS: u64 = 1 << 14;
        let (network, mut polled) = (self.network, self.work);
        loop {
            while let Some(&Entry { event, .. }) = self.trail.get(self.drawn) {
                self.drawn += 1;
                self.work += 1;
                if !event.is_removal() {
                    self.exclude(event.literal())?;
                } else if !network.watchers.items().is_empty() {
                    self.changed.push(network.problem.owners[event.literal()]);
                }
                self.visit_nogoods(event)?;
            }
            while let Some(variable) = self.changed.pop() {
                self.wake(variable);
            }
            let Some(constraint) = self.pending.pop() else { return Ok(()) };
            if self.work - polled > WORK_BETWEEN_POLLS {
                (polled, self.limit) = (self.work, self.limit.or(self.budget.poll().err()));
                if self.limit.is_some() {
                    return Ok(());
                }
            }
            match constraint.checked_sub(network.sums.len()) {
                None => self.filter_sum(constraint)?,
                Some(table) if table < network.problem.tables.len() => self.filter_table(table)?,
                Some(check) => self.filter_check(check - network.problem.tables.len())?,
            }
        }
    }

    #[inline]
    fn exclude(&mut self, taken: Literal) -> Result<(), Clash> {
        let exclusions = &self.network.exclusions;
        for &set in &exclusions.sets_of[taken] {
            for &mask in &exclusions.sets[set] {
                for other in self.alive.among(mask).filter(|&other| other != taken) {
                    self.remove(other, Reason::ExcludedBy(taken as u32))?;
                }
            }
        }
        Ok(())
    }

    fn wake(&mut self, variable: Variable) {
        let network = self.network;
        let first_check = network.sums.len() + network.problem.tables.len();
        self.work += network.watchers[variable].len() as u64;
        for &watcher in &network.watchers[variable] {
            match watcher {
                Watcher::Term { sum, term } => self.update_term(sum, term),
                Watcher::Table(table) => self.pending.push(network.sums.len() + table),
                Watcher::Check(check) if self.size(variable) == 1 => {
                    self.pending.push(first_check + check);
                }
                Watcher::Check(_) => {}
            }
        }
    }
}
