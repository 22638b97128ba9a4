//! Why an event happened. The earlier events that forced it are worked out only when asked for.

use super::tables::intersect;
use super::{Clash, Entry, Propagator};
use crate::propagate::{Event, Literal, Variable, Weighted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Decision,
    ExcludedBy(u32),
    /// It is all that is left of this group.
    LastOf(u32),
    Nogood(u32),
    /// It would make this sum too high.
    TooHigh(u32),
    TooLow(u32),
    Table(u32),
    Check(u32),
}

impl Propagator<'_> {
    /// Whether an event that holds is known to hold whatever is decided.
    #[inline]
    pub fn is_fact(&self, event: Event) -> bool {
        !self.network.possible.contains(event.literal()) || self.entry(event).level == 0
    }

    /// Events that hold, and cannot all hold in a solution. None are needed if no decision stands.
    pub fn explain_clash(&self, Clash(literal): Clash) -> Vec<Event> {
        let mut causes = vec![];
        if self.level() > 0 {
            causes.extend([Event::taken(literal), Event::removed(literal)]);
            causes.sort_unstable_by_key(|event| self.places[event.index()]);
            self.explain(self.entry(causes.remove(1)), &mut causes);
        }
        causes
    }

    /// Adds earlier events that together force this one, which is no decision.
    pub fn explain(&self, Entry { event, reason, .. }: Entry, causes: &mut Vec<Event>) {
        let (network, literal) = (self.network, event.literal());
        let place = self.places[event.index()];
        match reason {
            Reason::Decision => unreachable!("a decision has no causes"),
            Reason::ExcludedBy(other) => causes.push(Event::taken(other as Literal)),
            Reason::LastOf(group) => {
                let others = network.groups[group as usize].iter().filter(|&&of| of != literal);
                causes.extend(others.map(|&other| Event::removed(other)));
            }
            Reason::Nogood(nogood) => {
                let events = self.nogoods.events[nogood as usize].iter();
                causes.extend(events.filter(|&&other| other != event.opposite()));
            }
            Reason::TooHigh(sum) => self.explain_sum(sum as usize, false, literal, place, causes),
            Reason::TooLow(sum) => self.explain_sum(sum as usize, true, literal, place, causes),
            Reason::Table(table) => self.explain_table(table as usize, literal, place, causes),
            Reason::Check(check) => {
                let scope = network.problem.checks[check as usize].scope.iter();
                let others = scope.filter(|&&other| other != network.problem.owners[literal]);
                causes.extend(others.map(|&other| Event::taken(self.only_before(other, place))));
            }
        }
    }

    #[inline]
    fn held_before(&self, event: Event, place: u32) -> bool {
        self.holds(event) && self.places[event.index()] < place
            || event.is_removal() && !self.network.possible.contains(event.literal())
    }

    /// The one value that a variable had left at some place on the trail.
    fn only_before(&self, variable: Variable, place: u32) -> Literal {
        let mut literals = self.network.problem.literals(variable);
        let only = literals.find(|&literal| !self.held_before(Event::removed(literal), place));
        only.expect("a variable has a value until a clash")
    }

    /// Each term uses up some of the room between the sum's extreme and its bound. The causes are
    /// the removals that made the other terms use so much, less any that the excess can spare.
    fn explain_sum(
        &self,
        at: usize,
        too_low: bool,
        literal: Literal,
        place: u32,
        causes: &mut Vec<Event>,
    ) {
        let (problem, sum) = (&self.network.problem, &self.network.sums[at]);
        let used = |term: &'_ Weighted, span: i64, of: Literal| {
            let weight = term.weights[of - problem.literals(term.variable).start];
            if too_low { span - weight } else { weight }
        };
        let room = if too_low { sum.total() - self.bounds(at).low } else { self.bounds(at).high };
        let mut excess = -room - 1;
        let mut others = vec![];
        for (term, &span) in sum.terms.iter().zip(&sum.spans) {
            if term.variable == problem.owners[literal] {
                excess += used(term, span, literal);
                continue;
            }
            let literals = problem.literals(term.variable);
            let live = literals.filter(|&of| !self.held_before(Event::removed(of), place));
            let least = live.map(|of| used(term, span, of)).min().unwrap_or(0);
            excess += least;
            others.extend((least > 0).then_some((term, span, least)));
        }
        for (term, span, least) in others.into_iter().rev() {
            let lighter =
                || problem.literals(term.variable).filter(|&of| used(term, span, of) < least);
            if lighter().all(|of| self.is_fact(Event::removed(of))) {
                continue;
            } else if least <= excess {
                excess -= least;
                continue;
            }
            causes.extend(lighter().map(Event::removed));
        }
    }

    /// The causes are removals that between them killed every row with the literal.
    fn explain_table(&self, at: usize, literal: Literal, place: u32, causes: &mut Vec<Event>) {
        let problem = &self.network.problem;
        let (table, owner) = (&problem.tables[at], problem.owners[literal]);
        let own = table.columns(problem).find(|column| column.0 == owner);
        let mut rows = own.map_or(vec![], |(_, rows_with)| rows_with(literal).to_vec());
        let mut removals = vec![];
        for (variable, rows_with) in table.columns(problem).filter(|column| column.0 != owner) {
            let events = problem.literals(variable).map(Event::removed);
            let earlier = events.filter(|&event| self.held_before(event, place));
            removals.extend(earlier.map(|event| (event, rows_with(event.literal()))));
        }
        removals
            .sort_unstable_by_key(|&(event, _)| (!self.is_fact(event), self.places[event.index()]));
        for (event, killed) in removals {
            if intersect(&rows, killed) {
                rows.iter_mut().zip(killed).for_each(|(left, killed)| *left &= !killed);
                causes.push(event);
            }
        }
    }
}
