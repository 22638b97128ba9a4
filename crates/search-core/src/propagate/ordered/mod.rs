//! Sets the variables in a fixed order, and looks the derived ones up instead of propagating them.
//!
//! It meets more nodes than a propagator does, at a small part of the cost of each. It may leave
//! constraints out, and then a propagator judges each whole assignment.

mod course;
mod lane;
mod lookups;

use course::Course;
use fastrand::Rng;
use lane::{Lane, Share};
use lookups::Lookups;
use rayon::prelude::*;

use super::propagator::Propagator;
use super::search::{Pause, estimate_work};
use super::{Event, Solution};
use crate::{Budget, Limit};

pub struct Ordered<'a> {
    /// It holds the solution that was found last.
    pub judge: Propagator<'a>,
    course: Course,
    /// They run side by side and are heard in order, so the threads change nothing.
    lanes: Vec<(Lane, Pause)>,
    is_narrowed: bool,
    /// Known for as long as the objective's bound stays.
    advantage: Option<f64>,
    /// How much it may still do, in a propagator's units.
    allowance: f64,
    /// How many times as long as the others' its last turn was.
    share: f64,
}

impl<'a> Ordered<'a> {
    /// How many probes are read in the time that a propagator takes for a unit of its work.
    const PROBES_FOR_A_UNIT: f64 = 4.0;

    /// `None` unless there is a derived variable to look up.
    pub fn new(root: &Propagator<'a>, budget: &Budget) -> Result<Option<Self>, Limit> {
        const NODES_TO_DEAL: usize = 512;
        let Some(lookups) = Lookups::of(root, budget)? else { return Ok(None) };
        let course = Course::new(lookups, root, budget)?;
        let (order, mut nodes) = (&course.lookups.order, 1);
        let depth = order.iter().position(|&variable| {
            nodes *= root.size(variable);
            nodes >= NODES_TO_DEAL
        });
        let depth = depth.unwrap_or(order.len() - 1);
        budget.admit::<u64>(Lane::COUNT as usize * order.len() * course.words)?;
        let lane = |lane| (Lane::new(&course, Share { depth, lane }), Pause::Tired);
        let lanes = (0..Lane::COUNT).map(lane).collect();
        budget.admit::<u8>(root.network.problem.search_bytes())?;
        let judge = root.clone();
        Ok(Some(Self {
            judge,
            course,
            lanes,
            is_narrowed: true,
            advantage: None,
            allowance: 0.0,
            share: 1.0,
        }))
    }

    /// An estimate of how many times as long a propagator would take to meet every solution.
    pub fn advantage(&mut self, budget: &Budget) -> Result<f64, Limit> {
        const DESCENTS: u32 = 256;
        if let Some(known) = self.advantage {
            return Ok(known);
        }
        self.narrow();
        let mut lane = Lane::new(&self.course, Share { depth: 0, lane: 0 });
        let (mut random, mut total) = (Rng::with_seed(1), 0.0);
        let judging = self.judge.network.problem.literal_count() as f64;
        for _ in 0..DESCENTS {
            budget.poll()?;
            let (work, assignments) = lane.descend(&self.course, &mut random);
            total += work / Self::PROBES_FOR_A_UNIT;
            total += if self.course.lookups.is_exact { 0.0 } else { assignments * judging };
        }
        let rival = estimate_work(&mut self.judge, &mut budget.meter())?;
        // Both may be past what a float holds.
        let ratio = Some(rival * f64::from(DESCENTS) / total).filter(|ratio| !ratio.is_nan());
        Ok(*self.advantage.insert(ratio.unwrap_or(1.0)))
    }

    /// Lets it go on for a turn in which each other search has this much work. The more it
    /// promises, the longer its turns grow; but slowly, since another may be about to finish.
    pub fn give_turn(&mut self, effort: u64, budget: &Budget) -> Result<(), Limit> {
        self.share = self.advantage(budget)?.min(1.5 * self.share).clamp(1.0 / 8.0, 32.0);
        self.allowance += effort as f64 * self.share;
        Ok(())
    }

    /// Goes on to the next solution, unless its turn ends.
    pub fn advance(&mut self, budget: &Budget) -> Result<Pause, Limit> {
        self.run(false, budget)
    }

    /// Goes on to the next solution, however long that takes.
    pub fn next(&mut self, budget: &Budget) -> Result<Option<Solution>, Limit> {
        self.allowance = f64::MAX;
        Ok((self.advance(budget)? == Pause::Found).then(|| self.judge.solution()))
    }

    pub fn count(mut self, budget: &Budget) -> Result<u64, Limit> {
        let mut judged = 0;
        self.allowance = f64::MAX;
        while self.run(self.course.lookups.is_exact, budget)? == Pause::Found {
            judged += 1;
        }
        Ok(judged + self.lanes.iter().map(|(lane, _)| lane.count).sum::<u64>())
    }

    /// From now on the objective must exceed this. Returns `false` if it never can.
    pub fn demand_more_than(&mut self, value: i64) -> bool {
        self.judge.backtrack(0);
        (self.is_narrowed, self.advantage) = (false, None);
        self.judge.demand_more_than(value) && self.judge.propagate().is_ok()
    }

    fn run(&mut self, only_counts: bool, budget: &Budget) -> Result<Pause, Limit> {
        const LONGEST_BATCH: f64 = 1e5;
        loop {
            self.judge.backtrack(0);
            if let Some(at) = self.lanes.iter().position(|&(_, pause)| pause == Pause::Found) {
                self.lanes[at].1 = Pause::Tired;
                if self.accepts(at)? {
                    return Ok(Pause::Found);
                }
                continue;
            } else if self.lanes.iter().all(|&(_, pause)| pause == Pause::Finished) {
                return Ok(Pause::Finished);
            } else if self.allowance <= 0.0 {
                return Ok(Pause::Tired);
            }
            self.narrow();
            budget.poll()?;
            let effort = self.allowance / Lane::COUNT as f64 * Self::PROBES_FOR_A_UNIT;
            let (course, effort) = (&self.course, effort.min(LONGEST_BATCH) as u64);
            let advance = |(lane, pause): &mut (Lane, Pause)| {
                let before = lane.work;
                if *pause == Pause::Tired {
                    *pause = lane.advance(course, effort, only_counts, &mut budget.meter())?;
                }
                Ok(lane.work - before)
            };
            let probes: Result<u64, Limit> = match budget.threads() {
                1 => self.lanes.iter_mut().map(advance).sum(),
                _ => self.lanes.par_iter_mut().with_max_len(1).map(advance).sum(),
            };
            self.allowance -= probes? as f64 / Self::PROBES_FOR_A_UNIT;
        }
    }

    /// Whether a lane's assignment is a solution. If so, the judge holds it.
    fn accepts(&mut self, lane: usize) -> Result<bool, Limit> {
        let (judge, values) = (&mut self.judge, &self.lanes[lane].0.values);
        let (network, before) = (judge.network, judge.work);
        let taken = |&of: &usize| Event::taken(network.problem.literals(of).start + values[of]);
        judge.open_level();
        let is_solution = judge.impose(self.course.lookups.order.iter().map(taken)).is_ok();
        self.allowance -= (judge.work - before) as f64;
        judge.check()?;
        Ok(is_solution)
    }

    fn narrow(&mut self) {
        self.judge.backtrack(0);
        if !std::mem::replace(&mut self.is_narrowed, true) {
            self.course.narrow(&self.judge);
            let entries = self.course.lookups.all.iter().map(|lookup| lookup.entries.len());
            self.allowance -= entries.sum::<usize>() as f64 / Self::PROBES_FOR_A_UNIT;
        }
    }
}
