//! Search that learns a nogood from each dead end, and restarts.

use fastrand::Rng;

use super::activity::Activity;
use super::{Chooser, Order, Pause, tick};
use crate::propagate::Event;
use crate::propagate::bits::Bits;
use crate::propagate::propagator::{Propagator, Reason};
use crate::{Limit, Meter};

pub struct Learner<'a> {
    pub propagator: Propagator<'a>,
    activity: Activity,
    /// Every other run branches as a plain search would, with ties broken afresh.
    chooser: Chooser,
    settled: usize,
    random: Rng,
    /// The literals to take when there is a choice: those that were last taken.
    favoured: Bits,
    /// Those of the best solution so far.
    incumbent: Option<Bits>,
    is_seen: Vec<bool>,
    runs: u64,
    dead_ends: u64,
    next_restart: u64,
    next_forgetting: u64,
    is_finished: bool,
}

impl<'a> Learner<'a> {
    const DEAD_ENDS_IN_A_SHORT_RUN: u64 = 64;
    const FIRST_FORGETTING: u64 = 2000;

    /// No decision may stand.
    pub fn new(propagator: Propagator<'a>) -> Self {
        let network = propagator.network;
        let literals = network.problem.literal_count();
        let mut favoured = Bits::empty(literals);
        for term in network.sums[network.objective()..].last().iter().flat_map(|gain| &gain.terms) {
            let heaviest = network.problem.weighed(term).max_by_key(|&(_, weight)| weight);
            heaviest.into_iter().for_each(|(literal, _)| favoured.insert(literal));
        }
        let mut chooser = Chooser::new(network, Order::FewestOptions);
        chooser.random = Some(Rng::with_seed(1));
        Self {
            activity: Activity::new(literals),
            is_seen: vec![false; 2 * literals],
            propagator,
            chooser,
            settled: 0,
            random: Rng::with_seed(2),
            favoured,
            incumbent: None,
            runs: 0,
            dead_ends: 0,
            next_restart: Self::DEAD_ENDS_IN_A_SHORT_RUN,
            next_forgetting: Self::FIRST_FORGETTING,
            is_finished: false,
        }
    }

    /// Goes on to a solution, unless the propagator's work passes `until`.
    pub fn advance(&mut self, until: u64, meter: &mut Meter) -> Result<Pause, Limit> {
        let mut polled = self.propagator.work;
        while !self.is_finished {
            if self.propagator.work > until {
                return Ok(Pause::Tired);
            } else if self.dead_ends >= self.next_restart {
                self.restart();
                continue;
            }
            let Some(event) = self.choose() else {
                return self.propagator.check().map(|()| Pause::Found);
            };
            tick(meter, &self.propagator, &mut polled)?;
            let mut result = self.propagator.decide(event);
            while let Err(clash) = result {
                let causes = self.propagator.explain_clash(clash);
                let decided = causes.iter().filter(|&&cause| !self.propagator.is_fact(cause));
                let Some(level) = decided.map(|&cause| self.level_of(cause)).max() else {
                    self.is_finished = true;
                    break;
                };
                self.dead_ends += 1;
                self.chooser.blame(&self.propagator, clash);
                self.retreat(level);
                let (nogood, glue) = self.analyse(causes);
                self.retreat(nogood.get(1).map_or(0, |&event| self.level_of(event)));
                result = self.propagator.learn(&nogood, glue);
            }
        }
        Ok(Pause::Finished)
    }

    /// Rules out the solution that was just found.
    pub fn exclude_solution(&mut self) {
        let entries = self.propagator.since(0).iter();
        let decisions = entries.filter(|entry| entry.reason == Reason::Decision);
        let nogood: Vec<_> = decisions.map(|entry| entry.event).collect();
        self.retreat(0);
        self.is_finished =
            !self.propagator.add_nogood(&nogood, 0) || self.propagator.propagate().is_err();
    }

    /// Rules out every solution that is no better than one with these literals and this value.
    pub fn demand_better(&mut self, taken: Bits, value: i64) {
        self.incumbent = Some(taken);
        self.retreat(0);
        self.is_finished =
            !self.propagator.demand_more_than(value) || self.propagator.propagate().is_err();
    }

    fn choose(&mut self) -> Option<Event> {
        if self.runs % 2 == 1 {
            let literal = self.activity.most_active(&self.propagator)?;
            let is_favoured = self.favoured.contains(literal);
            return Some(if is_favoured { Event::taken(literal) } else { Event::removed(literal) });
        }
        let group = self.chooser.choose(&mut self.propagator, &mut self.settled)?;
        let propagator = &self.propagator;
        let is_optimising = propagator.network.problem.objective.is_some();
        let favourite =
            propagator.members(group).find(|&of| is_optimising && self.favoured.contains(of));
        let chance = self.random.usize(..propagator.size(group));
        favourite.or(propagator.members(group).nth(chance)).map(Event::taken)
    }

    fn restart(&mut self) {
        self.retreat(0);
        self.runs += 1;
        self.next_restart =
            self.dead_ends + Self::DEAD_ENDS_IN_A_SHORT_RUN * luby(self.runs / 2 + 1);
        if let Some(incumbent) = &self.incumbent {
            self.favoured.clone_from(incumbent);
        }
        if self.dead_ends >= self.next_forgetting {
            self.next_forgetting =
                self.dead_ends + Self::FIRST_FORGETTING + 10 * self.dead_ends.isqrt();
            self.is_finished = !self.propagator.forget();
        }
    }

    fn retreat(&mut self, level: usize) {
        for entry in self.propagator.since(level) {
            let literal = entry.event.literal();
            if entry.event.is_removal() {
                self.favoured.remove(literal);
            } else {
                self.favoured.insert(literal);
            }
            self.activity.offer(literal);
        }
        self.propagator.backtrack(level);
        self.settled = 0;
    }

    fn level_of(&self, event: Event) -> usize {
        self.propagator.entry(event).level as usize
    }

    /// Traces a dead end back until one event of the present level is left. That event comes first
    /// in the nogood, and the others follow, latest first. Also counts the levels that they span.
    fn analyse(&mut self, mut causes: Vec<Event>) -> (Vec<Event>, u32) {
        let (mut nogood, mut seen, mut untraced) = (vec![], vec![], 0);
        let mut place = self.propagator.trail.len();
        let last = loop {
            self.propagator.work += causes.len() as u64;
            for cause in causes.drain(..).filter(|&cause| !self.propagator.is_fact(cause)) {
                if !std::mem::replace(&mut self.is_seen[cause.index()], true) {
                    seen.push(cause);
                    if self.level_of(cause) == self.propagator.level() {
                        untraced += 1;
                    } else {
                        nogood.push(cause);
                    }
                }
            }
            let mut earlier = self.propagator.trail[..place].iter();
            place = earlier.rposition(|entry| self.is_seen[entry.event.index()]).expect("a cause");
            untraced -= 1;
            if untraced == 0 {
                break self.propagator.trail[place].event;
            }
            self.propagator.explain(self.propagator.trail[place], &mut causes);
        };
        nogood.retain(|&event| !self.is_redundant(event, &mut causes));
        nogood.sort_unstable_by_key(|&event| std::cmp::Reverse(self.level_of(event)));
        nogood.insert(0, last);
        for event in seen {
            self.is_seen[event.index()] = false;
            self.activity.bump(event.literal());
        }
        self.activity.decay();
        let glue = nogood.chunk_by(|&a, &b| self.level_of(a) == self.level_of(b)).count();
        (nogood, glue as u32)
    }

    /// Whether the rest of the nogood forces an event, by a reason that is cheap to look at.
    fn is_redundant(&self, event: Event, causes: &mut Vec<Event>) -> bool {
        let entry = self.propagator.entry(event);
        let (Reason::ExcludedBy(_) | Reason::LastOf(_) | Reason::Nogood(_)) = entry.reason else {
            return false;
        };
        self.propagator.explain(entry, causes);
        causes.drain(..).all(|cause| self.is_seen[cause.index()] || self.propagator.is_fact(cause))
    }
}

/// 1, 1, 2, 1, 1, 2, 4, 1, …
fn luby(mut index: u64) -> u64 {
    while !(index + 1).is_power_of_two() {
        index -= (1 << index.ilog2()) - 1;
    }
    index.div_ceil(2)
}
