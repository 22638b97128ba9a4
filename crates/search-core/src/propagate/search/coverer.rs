//! Branch and bound for the cheapest set of literals that meets every clause.
//!
//! No literal meets clauses more cheaply than the thriftiest one does. That bounds what the rest
//! must cost beside each candidate, and most candidates are dropped by it.

use fearless_simd::{Level, dispatch};

use crate::propagate::bits::Bits;
use crate::propagate::propagator::Propagator;
use crate::propagate::{Event, Literal, Network, Solution};
use crate::{Limit, Meter};

pub struct Coverer<'a> {
    network: &'a Network,
    /// For each variable, its best value.
    fallback: Vec<Literal>,
    candidates: Vec<Candidate>,
    /// For each clause, the candidates that meet it.
    clauses: Vec<Bits>,
    path: Vec<Frame>,
    best: Option<(i64, Vec<Literal>)>,
    work: u64,
}

struct Candidate {
    literal: Literal,
    /// Under its variable's fallback.
    cost: i64,
    meets: Bits,
    /// Itself and the candidates that it rules out.
    rivals: Bits,
}

#[derive(Default)]
struct Frame {
    /// The literal that led here; the first frame has none.
    literal: Option<Literal>,
    cost: i64,
    unmet: Bits,
    open: Bits,
    /// The candidates that meet one unmet clause, the last first.
    untried: Vec<usize>,
}

impl<'a> Coverer<'a> {
    /// `None` unless the best values rule nothing out, and break every clause that is still open.
    pub fn new(root: &Propagator<'a>) -> Option<Self> {
        const MOST: usize = 2048;
        let (network, problem) = (root.network, &root.network.problem);
        let (census, variables) = (network.census(), 0..problem.variable_count());
        let mut covers = variables.end..network.groups.len();
        if census.sums + census.tables + census.checks > 0 || covers.any(|of| root.size(of) > 1) {
            return None;
        }
        let weights = problem.objective_weights()?;
        let best_value = |variable| root.members(variable).max_by_key(|&of| weights[of]);
        let fallback: Vec<_> = variables.map(best_value).collect::<Option<_>>()?;
        let fallback_of = |literal: Literal| fallback[problem.owners[literal]];
        let is_fallback = |of: Literal| root.is_open(of) && fallback_of(of) == of;
        let literals: Vec<_> = root.alive.iter().filter(|&of| fallback_of(of) != of).collect();
        if literals.len() > MOST || problem.cliques.items().iter().any(|&of| is_fallback(of)) {
            return None;
        }

        let pairs = problem.conflicts.iter().filter(|pair| pair.iter().any(|&of| is_fallback(of)));
        let pairs: Vec<_> = pairs.map(|pair| pair.map(Event::taken)).collect();
        let happens =
            |event: Event, value: Literal| (event.literal() == value) != event.is_removal();
        let mut clauses = vec![];
        for events in problem.nogoods.iter().chain(pairs.iter().map(|pair| &pair[..])) {
            if events.iter().any(|event| root.holds(event.opposite())) {
                continue;
            } else if clauses.len() == MOST
                || !events.iter().all(|&event| happens(event, fallback_of(event.literal())))
            {
                return None;
            }
            let breakers = events.iter().flat_map(|&event| {
                root.members(problem.owners[event.literal()]).filter(move |&of| !happens(event, of))
            });
            clauses.push(Bits::of(
                literals.len(),
                breakers.flat_map(|of| literals.binary_search(&of)),
            ));
        }

        let mut reach = Bits::empty(problem.literal_count());
        let candidate = |(at, &literal): (usize, &Literal)| {
            network.exclusions.mark(literal, &mut reach);
            let rivals = (0..literals.len()).filter(|&other| reach.contains(literals[other]));
            let meets = (0..clauses.len()).filter(|&clause| clauses[clause].contains(at));
            Candidate {
                literal,
                cost: weights[fallback_of(literal)] - weights[literal],
                meets: Bits::of(clauses.len(), meets),
                rivals: Bits::of(literals.len(), rivals),
            }
        };
        let candidates = literals.iter().enumerate().map(candidate).collect();
        let [unmet, open] = [clauses.len(), literals.len()].map(|count| Bits::of(count, 0..count));
        let mut coverer =
            Self { network, fallback, candidates, clauses, path: vec![], best: None, work: 0 };
        coverer.enter(Frame { unmet, open, ..Frame::default() });
        (!coverer.clauses.is_empty()).then_some(coverer)
    }

    /// Says whether it finished before its work passed `until`.
    pub fn advance(&mut self, until: u64, meter: &mut Meter) -> Result<bool, Limit> {
        while self.work <= until {
            let Some(frame) = self.path.last_mut() else { return Ok(true) };
            let Some(next) = frame.untried.pop() else {
                self.path.pop();
                continue;
            };
            let Candidate { literal, cost, ref meets, ref rivals } = self.candidates[next];
            frame.open.remove(next);
            let (unmet, open) = (frame.unmet.without(meets), frame.open.without(rivals));
            let (cost, before) = (frame.cost + cost, self.work);
            let frame = Frame { literal: Some(literal), cost, unmet, open, untried: vec![] };
            dispatch!(Level::new(), _ => self.enter(frame));
            meter.tick()?;
            meter.work(self.work - before)?;
        }
        Ok(false)
    }

    /// Once it has finished.
    pub fn best(&self) -> Option<Solution> {
        let (problem, mut values) = (&self.network.problem, self.fallback.clone());
        self.best.as_ref()?.1.iter().for_each(|&of| values[problem.owners[of]] = of);
        Some(values.into_iter().map(|literal| problem.position(literal)).collect())
    }

    #[inline(always)]
    fn enter(&mut self, mut frame: Frame) {
        let slack = self.best.as_ref().map_or(i64::MAX, |&(best, _)| best - 1) - frame.cost;
        let unmet = frame.unmet.common(&frame.unmet);
        self.work += 1;
        if slack < 0 {
            return;
        } else if unmet == 0 {
            let taken = self.path.iter().chain([&frame]).filter_map(|frame| frame.literal);
            self.best = Some((frame.cost, taken.collect()));
            return;
        }
        // Each open candidate, with its cost and how many unmet clauses it meets.
        let worth = |at: usize| {
            let Candidate { cost, meets, .. } = &self.candidates[at];
            (at, i128::from(*cost), meets.common(&frame.unmet) as i128)
        };
        let mut worths: Vec<_> = frame.open.iter().map(worth).collect();
        self.work += (worths.len() * (1 + frame.unmet.words.len()) / 32) as u64;
        let by_thrift = |a: &(_, i128, i128), b: &(_, i128, i128)| (a.1 * b.2).cmp(&(b.1 * a.2));
        let useful = worths.iter().copied().filter(|worth| worth.2 > 0);
        let Some((_, least_cost, for_so_many)) = useful.min_by(by_thrift) else { return };
        worths.retain(|&(at, cost, met)| {
            let rest = (unmet as i128 - met) * least_cost;
            let is_kept = met > 0 && rest <= (i128::from(slack) - cost) * for_so_many;
            if !is_kept {
                frame.open.remove(at);
            }
            is_kept
        });
        let options = |&clause: &usize| self.clauses[clause].common(&frame.open);
        let Some(clause) = frame.unmet.iter().filter(|_| !worths.is_empty()).min_by_key(options)
        else {
            return;
        };
        self.work += (unmet * (1 + frame.open.words.len()) / 32) as u64;
        worths.retain(|worth| self.clauses[clause].contains(worth.0));
        worths.sort_by(|a, b| by_thrift(b, a));
        frame.untried = worths.into_iter().map(|worth| worth.0).collect();
        self.path.push(frame);
    }
}
