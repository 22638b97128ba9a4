//! Moves that each add fixed amounts to some places, modulo a prime. Their order does not matter,
//! so how often to make each one is a system of linear equations.

use puz_model::Outcome;
use search_core::informed::{Echelon, add_modulo};
use search_core::{Cost, Limit};

use super::Task;
use super::invariants::PRIMES;
use crate::ground::{Place, Rule, Symbol, Write};
use crate::method::{Plan, Refusal};
use crate::{Explanation, Note};

pub const ELIMINATION: &str = "elimination";
/// In entries of the solutions that are compared.
const MOST_WORK: f64 = (1u64 << 33) as f64;
const MOST_RULES: usize = 1 << 11;

pub struct Toggles {
    prime: u8,
    /// How often to make each move, in one solution.
    counts: Vec<u8>,
    /// Counts that change nothing. Every solution is the first plus some of each.
    idle: Vec<Vec<u8>>,
}

impl Toggles {
    /// `None` unless the moves are of that kind, and there is a solution among few enough.
    pub fn new(task: &Task) -> Result<Option<Self>, Limit> {
        let (rules, size) =
            (task.live_rules.len(), task.places.first().map(|&it| task.held[it].count()));
        let Some(&prime) = PRIMES.iter().find(|&&prime| Some(prime.into()) == size) else {
            return Ok(None);
        };
        let is_fit = |&place: &Place| {
            Some(task.held[place].count()) == size
                && [Some(1), size].contains(&Some(task.wanted[place].count()))
        };
        if rules > MOST_RULES || !task.places.iter().all(is_fit) {
            return Ok(None);
        }
        let watched: Vec<_> =
            task.places.iter().filter_map(|&it| Some((it, task.wanted[it].only()?))).collect();
        let (mut span, mut idle) = (Echelon::new(prime, watched.len()), vec![]);
        for (index, rule) in task.rules().enumerate() {
            task.job.budget.poll()?;
            let Some(amounts) = amounts(task, rule, prime) else { return Ok(None) };
            let mut vector: Vec<_> = watched.iter().map(|it| amounts[it.0]).collect();
            vector.extend((0..rules).map(|other| u8::from(other == index)));
            idle.extend(span.insert(vector));
        }
        let excess = |&(place, wanted): &(Place, Symbol)| {
            (prime + task.rank(place, task.start[place]) - task.rank(place, wanted)) % prime
        };
        let counts = span.insert(watched.iter().map(excess).chain(vec![0; rules]).collect());
        let work = f64::from(prime).powi(idle.len() as i32) * rules as f64;
        let fits = work <= MOST_WORK && task.goal_given_wanted() == Some(true);
        Ok(counts.filter(|_| fits).map(|counts| Self { prime, counts, idle }))
    }

    /// The counts that cost least.
    fn cheapest(&self, task: &Task) -> Result<(Cost, Vec<u8>), Limit> {
        let costs: Vec<_> = task.rules().map(|rule| rule.cost).collect();
        let (mut counts, mut digits) = (self.counts.clone(), vec![0; self.idle.len()]);
        let (mut best, mut meter) = ((Cost::MAX, vec![]), task.job.budget.meter());
        loop {
            meter.tick()?;
            let cost =
                counts.iter().zip(&costs).map(|(&count, cost)| Cost::from(count) * cost).sum();
            if cost < best.0 {
                best = (cost, counts.clone());
            }
            // A Gray code: each step of this odometer adds one vector.
            let Some(digit) = digits.iter().position(|&digit| digit + 1 < self.prime) else {
                return Ok(best);
            };
            digits[..digit].fill(0);
            digits[digit] += 1;
            add_modulo(&mut counts, &self.idle[digit], self.prime);
        }
    }
}

/// What a rule adds to each place, if it always applies, has a cost, and does nothing else.
fn amounts(task: &Task, rule: &Rule, prime: u8) -> Option<Vec<u8>> {
    let mut amounts = vec![0; task.held.len()];
    for (place, write) in &rule.writes {
        let (Write::Mapped(source, entries), place) = (write, *place) else { return None };
        let step = |held: Symbol| {
            (prime + task.rank(place, entries[usize::from(held)]) - task.rank(place, held)) % prime
        };
        amounts[place] = step(task.start[place]);
        if *source != place || task.held[place].iter().any(|held| step(held) != amounts[place]) {
            return None;
        }
    }
    let always_applies = rule.tests.iter().all(|&(place, test)| task.held[place].is_within(test));
    (always_applies && rule.cost > 0).then_some(amounts)
}

impl Plan for (Task<'_>, Toggles) {
    fn explain(&self) -> Explanation {
        let Toggles { prime, idle, .. } = &self.1;
        let reason = format!(
            "each move adds fixed amounts modulo {prime}, so the order of moves does not matter; \
             the equations have {} solutions to compare",
            u64::from(*prime).pow(idle.len() as u32)
        );
        Explanation {
            layout: "no state is stored".into(),
            algorithm: "Gaussian elimination, for how often to make each move".into(),
            notes: vec![Note { name: ELIMINATION, taken: true, reason }],
            ..Explanation::default()
        }
    }

    fn run(self: Box<Self>) -> Result<Outcome, Refusal> {
        let (task, toggles) = &*self;
        let ((cost, counts), mut states) = (toggles.cheapest(task)?, vec![task.start.clone()]);
        for (rule, count) in task.rules().zip(counts) {
            for _ in 0..count {
                states.push(task.after(rule, &states[states.len() - 1]));
            }
        }
        task.outcome(Some((states, cost)), ELIMINATION)
    }
}
