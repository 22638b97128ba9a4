//! Answers a question by the flood.

use puz_model::{Algorithm, Ask, Cell, Evidence, ExprId, Outcome};
use search_core::grid::flood::{self, Course};
use search_core::grid::{Gauge, Plane};

use super::crossing::Crossing;
use super::goals::Test;
use super::{FLOOD, Walk, Way};
use crate::Job;
use crate::ground::Condition;
use crate::method::Refusal;

impl Walk<'_> {
    pub(super) fn flood_way(&self, seeks_goal: bool) -> Result<Way, Refusal> {
        let crossing = self.chart.book.crossing(self.job)?;
        if self.starts.iter().any(|start| start.fields != self.starts[0].fields) {
            return Err(Refusal::unfit("the starts differ in more than the piece's place"));
        }
        // With equal tolls a wave is a breadth-first search, and with any it is Dijkstra's.
        let runs_as_named = match self.job.ask {
            Ask::CountStates { .. } => matches!(self.job.algorithm, None | Some(Algorithm::Bfs)),
            _ => match (crossing.tolls()?, self.job.algorithm) {
                (tolls, Some(Algorithm::Bfs)) => tolls.are_equal(),
                (_, named) => matches!(named, None | Some(Algorithm::Dijkstra)),
            },
        };
        if !runs_as_named {
            return Err(Refusal::unfit("another algorithm is named"));
        }
        let goals = if seeks_goal { self.goal_cells()? } else { Vec::new() };
        if self.job.algorithm.is_some() && self.is_near(&crossing, &goals) {
            return Err(Refusal::unfit("the goal may be too near to pay for a copy of the board"));
        }
        Ok(Way::Flood { crossing, goals })
    }

    fn is_near(&self, crossing: &Crossing, goals: &[Cell]) -> bool {
        /// Laying out so many cells takes as long as one expansion of a generic search.
        const CELLS_TO_AN_EXPANSION: u64 = 1024;
        let shape = self.chart.shape;
        let steps: Vec<_> = crossing.steps.iter().map(|&step| (step, 1)).collect();
        let gauge = Gauge::new(shape, &steps, goals);
        let affordable = shape.cells() as u64 / CELLS_TO_AN_EXPANSION / self.starts.len() as u64;
        let mut distances = self.starts.iter().map(|start| gauge.estimate(shape.place(start.cell)));
        !goals.is_empty() && distances.any(|distance| distance.saturating_pow(2) < affordable)
    }

    pub(super) fn flood(&self, crossing: &Crossing, goals: &[Cell]) -> Result<Outcome, Refusal> {
        let Job { ask, algorithm, budget, wants, .. } = self.job;
        let starts: Vec<Cell> = self.starts.iter().map(|start| start.cell).collect();
        let gates = self.chart.gates(crossing, budget)?;
        let gates: Vec<_> = gates.iter().map(|plane| Plane::of(plane)).collect();
        let name = algorithm.map_or(FLOOD, Algorithm::name);
        if let Ask::CountStates { filter } = *ask {
            let course = &crossing.course(&self.chart, &crossing.open, &gates);
            let depths = self.depths(course, &starts, filter)?;
            return Ok(Outcome::count(depths.iter().sum::<u64>(), Evidence::Depths(depths), name));
        }
        let tolls = crossing.tolls()?;
        let course = &crossing.course(&self.chart, &tolls.table, &gates);
        let found = if let Ask::FarthestState = ask {
            flood::sweep(course, &starts, wants.evidence, budget, |_, _| {})?
        } else if algorithm.is_some() {
            flood::nearest(course, &starts, goals, wants.evidence, budget)?
        } else if let Some(found) = flood::probe(course, &starts, goals, budget)? {
            return self.path_outcome(found, tolls.unit, "astar");
        } else {
            flood::shortest(course, &starts, goals, wants.evidence, budget)?
        };
        self.path_outcome(found, tolls.unit, name)
    }

    /// How many states pass the filter, by their fewest moves.
    fn depths(
        &self,
        course: &Course,
        starts: &[Cell],
        filter: Option<ExprId>,
    ) -> Result<Vec<u64>, Refusal> {
        let Job { instance, budget, .. } = self.job;
        let mut depths = Vec::new();
        let mut tally = |depth: u64, counts: bool| match depths.get_mut(depth as usize) {
            Some(count) => *count += u64::from(counts),
            None => depths.push(counts.into()),
        };
        let Some(filter) = filter else {
            flood::sweep(course, starts, false, budget, |_, depth| tally(depth, true))?;
            return Ok(depths);
        };
        let condition = Condition::all(&[filter], instance, &self.chart.book.system.view, budget)?;
        let mut test = Test::new(&condition, &self.chart, self.job).blaming(filter);
        let (mut fields, mut tested) = (self.starts[0].fields.to_vec(), Ok(()));
        flood::sweep(course, starts, false, budget, |place, depth| {
            if tested.is_ok() {
                tested = test.holds(place, &mut fields).map(|counts| tally(depth, counts));
            }
        })?;
        tested.map(|()| depths)
    }
}
