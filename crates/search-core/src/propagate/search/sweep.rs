//! Sets the variables in one order, and remembers the answer for each remainder of the problem.
//! Where constraints are local, few remainders differ, however many solutions there are.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::{DefaultHashBuilder, HashTable};
use num_bigint::BigUint;

use super::tick;
use crate::lists::Lists;
use crate::propagate::bits::Bits;
use crate::propagate::propagator::Propagator;
use crate::propagate::{Event, Literal, Network, Problem, Solution, Variable};
use crate::{Budget, Limit};

pub struct Sweep<'a> {
    propagator: Propagator<'a>,
    is_optimising: bool,
    /// The variables that are not derived.
    order: Vec<Variable>,
    /// For each variable, the place in the order by which it is set.
    stages: Vec<usize>,
    /// The first and the last stage of each sum, then of each nogood.
    spans: Vec<(usize, usize)>,
    cuts: Vec<Option<Cut>>,
    later: Later,
    at_start: Bits,
    keys: Vec<u64>,
    remainders: Vec<Remainder>,
    known: HashTable<usize>,
    hasher: DefaultHashBuilder,
    path: Vec<Frame>,
    /// The work that remembering has spared.
    pub spared: f64,
}

/// What the variables before some stage can pass on to the rest.
struct Cut {
    sums: Vec<usize>,
    nogoods: Vec<usize>,
    /// Earlier variables that share a table or a check with a later one.
    remembered: Vec<Variable>,
}

/// The literals of the variables from some stage on.
struct Later {
    by_stage: Lists<Variable>,
    stage: usize,
    literals: Bits,
}

#[derive(Default)]
struct Remainder {
    key: Range<usize>,
    count: BigUint,
    /// The most that the objective can gain over its least value, and the literal that leads there.
    best: Option<(i64, Literal)>,
    /// The work of searching it with nothing remembered.
    work: f64,
}

struct Frame {
    remainder: usize,
    stage: usize,
    /// The literal that is being tried.
    literal: Option<Literal>,
    /// The least value of the objective here.
    floor: i64,
}

/// The remainder in which every variable is set.
const SOLVED: usize = 0;

impl<'a> Sweep<'a> {
    pub fn new(propagator: Propagator<'a>, order: Vec<Variable>, is_optimising: bool) -> Self {
        let problem = &propagator.network.problem;
        let mut stages = vec![0; problem.variable_count()];
        order.iter().enumerate().for_each(|(stage, &variable)| stages[variable] = stage);
        for (variable, inputs) in problem.inputs.iter().enumerate() {
            stages[variable] =
                inputs.iter().map(|&of| stages[of]).max().unwrap_or(stages[variable]);
        }
        let widen = |(first, last): (usize, usize), of: Variable| {
            (first.min(stages[of]), last.max(stages[of]))
        };
        let sums = propagator.network.bounded_sums().iter();
        let sums =
            sums.map(|sum| sum.terms.iter().map(|of| of.variable).fold((usize::MAX, 0), widen));
        let nogoods = problem.nogoods.iter().map(|events| {
            events.iter().map(|event| problem.owners[event.literal()]).fold((usize::MAX, 0), widen)
        });
        let solved = Remainder { count: 1u8.into(), best: Some((0, 0)), ..Remainder::default() };
        Self {
            spans: sums.chain(nogoods).collect(),
            cuts: order.iter().map(|_| None).collect(),
            later: Later {
                by_stage: Lists::grouped(order.len(), stages.iter().copied().zip(0..)),
                stage: order.len(),
                literals: Bits::empty(problem.literal_count()),
            },
            at_start: propagator.alive.clone(),
            keys: vec![],
            remainders: vec![solved],
            known: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
            path: vec![],
            spared: 0.0,
            propagator,
            is_optimising,
            order,
            stages,
        }
    }

    pub fn work(&self) -> u64 {
        self.propagator.work
    }

    /// Says whether it finished before the propagator's work passed `until`.
    pub fn advance(&mut self, until: u64, budget: &Budget) -> Result<bool, Limit> {
        let (mut meter, mut polled) = (budget.meter(), self.work());
        if self.remainders.len() == 1 {
            self.enter(0, budget)?;
        }
        while let Some(frame) = self.path.last_mut() {
            let before = self.propagator.work;
            if before > until {
                return Ok(false);
            }
            let (stage, remainder) = (frame.stage, frame.remainder);
            let literals = self.propagator.network.problem.literals(self.order[stage]);
            let untried = frame.literal.map_or(literals.start, |tried| tried + 1)..literals.end;
            frame.literal = self.propagator.alive.within(untried).next();
            let Some(literal) = frame.literal else {
                self.path.pop();
                self.leave(Some(remainder));
                continue;
            };
            tick(&mut meter, &self.propagator, &mut polled)?;
            if self.propagator.decide(Event::taken(literal)).is_err() {
                self.leave(None);
            } else if let Some(known) = self.enter(stage + 1, budget)? {
                self.spared += self.remainders[known].work;
                self.leave(Some(known));
            }
            self.remainders[remainder].work += (self.work() - before) as f64;
        }
        Ok(true)
    }

    /// Once it has finished.
    pub fn count(mut self) -> BigUint {
        self.remainders.swap_remove(1.min(self.remainders.len() - 1)).count
    }

    /// Once it has finished.
    pub fn best(mut self, budget: &Budget) -> Result<Option<Solution>, Limit> {
        while let Some(remainder) = self.enter(0, budget)?.filter(|&found| found != SOLVED) {
            let Some((_, literal)) = self.remainders[remainder].best else { return Ok(None) };
            self.propagator.decide(Event::taken(literal)).expect("a step that was made before");
        }
        Ok(Some(self.propagator.solution()))
    }

    fn floor(&self) -> i64 {
        let objective = self.propagator.network.objective();
        if self.is_optimising { self.propagator.total(objective).low } else { 0 }
    }

    /// Returns the present remainder if it is known, and else starts on it.
    fn enter(&mut self, from: usize, budget: &Budget) -> Result<Option<usize>, Limit> {
        const WORK_OF_A_LOOK: u64 = 12;
        self.propagator.check()?;
        let is_open = |&stage: &usize| self.propagator.size(self.order[stage]) > 1;
        let Some(stage) = (from..self.order.len()).find(is_open) else { return Ok(Some(SOLVED)) };
        let start = self.keys.len();
        self.write_key(stage, budget)?;
        let (keys, remainders, hasher) = (&self.keys, &self.remainders, &self.hasher);
        self.propagator.work +=
            WORK_OF_A_LOOK + (keys.len() - start + self.at_start.words.len()) as u64 / 4;
        let key_of = |&known: &usize| &keys[remainders[known].key.clone()];
        let hash = hasher.hash_one(&keys[start..]);
        if let Some(&known) = self.known.find(hash, |known| key_of(known) == &keys[start..]) {
            self.keys.truncate(start);
            return Ok(Some(known));
        }
        budget.admit_entry(&self.known)?;
        let remainder = remainders.len();
        self.known.insert_unique(hash, remainder, |known| hasher.hash_one(key_of(known)));
        budget.push(
            &mut self.remainders,
            Remainder { key: start..keys.len(), ..Remainder::default() },
        )?;
        self.path.push(Frame { remainder, stage, literal: None, floor: self.floor() });
        Ok(None)
    }

    /// Credits the last decision with what lies beyond it, and takes it back.
    fn leave(&mut self, beyond: Option<usize>) {
        let Some(&Frame { remainder, literal: Some(literal), floor, .. }) = self.path.last() else {
            return;
        };
        if let Some(beyond) = beyond {
            let gained = self.floor() - floor;
            let [own, beyond] =
                self.remainders.get_disjoint_mut([remainder, beyond]).expect("different stages");
            own.work += beyond.work;
            if !self.is_optimising {
                own.count += &beyond.count;
            } else if let Some((gain, _)) = beyond.best
                && own.best.is_none_or(|(best, _)| gained + gain > best)
            {
                own.best = Some((gained + gain, literal));
            }
        }
        self.propagator.backtrack(self.propagator.level() - 1);
    }

    fn write_key(&mut self, stage: usize, budget: &Budget) -> Result<(), Limit> {
        let (propagator, network) = (&self.propagator, self.propagator.network);
        let is_new = self.cuts[stage].is_none();
        let cut = self.cuts[stage]
            .get_or_insert_with(|| Cut::new(network, &self.stages, &self.spans, stage));
        self.later.move_to(stage, &network.problem);
        let later = &self.later.literals.words;
        let longest = 2 * (later.len() + cut.sums.len()) + cut.nogoods.len() + cut.remembered.len();
        budget.reserve(&mut self.keys, 1 + longest)?;
        self.keys.push(stage as u64);
        for &sum in &cut.sums {
            let (total, bounds) = (propagator.total(sum), propagator.bounds(sum));
            let ends = [bounds.low.max(total.low), bounds.high.min(total.high)];
            self.keys.extend(ends.map(|end| (end - total.low) as u64));
        }
        let is_averted = |&nogood: &usize| {
            network.problem.nogoods[nogood].iter().any(|event| propagator.holds(event.opposite()))
        };
        for nogoods in cut.nogoods.chunks(64) {
            self.keys
                .push(nogoods.iter().fold(0, |bits, of| bits << 1 | u64::from(is_averted(of))));
        }
        for variables in cut.remembered.chunks(2) {
            self.keys.push(
                variables.iter().fold(0, |both, &of| both << 32 | propagator.only(of) as u64),
            );
        }
        for (word, later) in later.iter().enumerate() {
            let removed = later & self.at_start.words[word] & !propagator.alive.words[word];
            if removed != 0 {
                self.keys.extend([word as u64, removed]);
            }
        }
        if is_new {
            self.propagator.work += (network.problem.tables.len() + self.spans.len()) as u64 / 2;
        }
        Ok(())
    }
}

impl Later {
    fn move_to(&mut self, stage: usize, problem: &Problem) {
        let literals = |stages: Range<usize>| {
            stages.flat_map(|stage| &self.by_stage[stage]).flat_map(|&of| problem.literals(of))
        };
        literals(self.stage..stage).for_each(|literal| self.literals.remove(literal));
        literals(stage..self.stage).for_each(|literal| self.literals.insert(literal));
        self.stage = stage;
    }
}

impl Cut {
    fn new(network: &Network, stages: &[usize], spans: &[(usize, usize)], stage: usize) -> Self {
        let problem = &network.problem;
        let is_later = |&variable: &Variable| stages[variable] >= stage;

        let crossing = |spans: &[(usize, usize)]| {
            (0..spans.len()).filter(|&at| spans[at].0 < stage && stage <= spans[at].1).collect()
        };
        let (sums, nogoods) = spans.split_at(network.bounded_sums().len());
        let tables = problem.tables.iter().map(|table| &table.scope);
        let scopes = tables.chain(problem.checks.iter().map(|check| &check.scope));
        let shared = scopes.filter(|scope| scope.iter().any(is_later)).flatten().copied();
        let mut remembered: Vec<_> = shared.filter(|variable| !is_later(variable)).collect();
        remembered.sort_unstable();
        remembered.dedup();
        Self { sums: crossing(sums), nogoods: crossing(nogoods), remembered }
    }
}
