//! A short A* before the flood, for goals that are near or that nothing much stands in the way of.

use super::Course;
use crate::grid::{Gauge, Offset};
use crate::search::{Strategy, shortest_path};
use crate::space::{Hashed, Overflow, Path, Space};
use crate::{Budget, Cost, Limit};

/// Laying out so many cells for a flood takes as long as one expansion here.
const CELLS_TO_AN_EXPANSION: usize = 512;
/// Costs are scaled by this, and the distance as the crow flies fills the low bits. Among equally
/// good cells the search then aims for the goal, and does not run along one wall of the board.
const TIE_BREAKS: Cost = 1 << 24;
const MOST_ENDS: usize = 16;

/// A cheapest way, or the proof that there is none, if either comes cheaply.
pub fn probe(
    course: &Course,
    starts: &[u32],
    goals: &[u32],
    budget: &Budget,
) -> Result<Option<Option<Path>>, Limit> {
    probe_within(course, starts, goals, course.shape.cells() / CELLS_TO_AN_EXPANSION, budget)
}

pub(super) fn probe_within(
    course: &Course,
    starts: &[u32],
    goals: &[u32],
    allowance: usize,
    budget: &Budget,
) -> Result<Option<Option<Path>>, Limit> {
    if starts.len().max(goals.len()) > MOST_ENDS.min(allowance) {
        return Ok(None);
    }
    let cheapest =
        course.tolls.table.iter().filter_map(|toll| toll.checked_sub(1)).min().unwrap_or(0);
    let steps: Vec<_> = course.steps.iter().map(|&step| (step, cheapest.into())).collect();
    let gauge = Gauge::new(course.shape, &steps, goals);
    let aims: Vec<Offset> = goals.iter().map(|&goal| course.shape.place(goal)).collect();
    let mut space =
        Probe { course, starts, goals, gauge, aims, allowance, expanded: 0, first: 0, nearest: 0 };
    space.first =
        starts.iter().map(|&start| space.distance(course.shape.place(start))).min().unwrap_or(0);
    space.nearest = space.first;

    let aside = budget.aside();
    let mut graph = Hashed::new(space, &aside);
    let found = shortest_path(&mut graph, Strategy::Astar, &aside);
    budget.meter().expand(aside.progress().expanded)?;
    match found {
        Ok(found) => Ok(Some(found.map(|Path { nodes, cost }| Path {
            nodes: nodes.iter().map(|&node| *graph.state(node)).collect(),
            cost: cost / TIE_BREAKS,
        }))),
        Err(Stop::GaveUp) => Ok(None),
        Err(Stop::Limit(limit)) => Err(limit),
    }
}

enum Stop {
    GaveUp,
    Limit(Limit),
}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl From<Overflow> for Stop {
    fn from(_: Overflow) -> Self {
        Self::GaveUp
    }
}

struct Probe<'a> {
    course: &'a Course<'a>,
    starts: &'a [u32],
    goals: &'a [u32],
    aims: Vec<Offset>,
    gauge: Gauge,
    allowance: usize,
    expanded: usize,
    /// Distances to a goal: from a start, and the least so far.
    first: usize,
    nearest: usize,
}

impl Probe<'_> {
    /// In parts of a cell.
    fn fine_distance(&self, (row, column): Offset, parts: f64) -> usize {
        let squares = self.aims.iter().map(|aim| (aim.0 - row).pow(2) + (aim.1 - column).pow(2));
        ((squares.min().unwrap_or(0) as f64).sqrt() * parts) as usize
    }

    fn distance(&self, place: Offset) -> usize {
        self.fine_distance(place, 1.0)
    }

    /// Far from the goal, only a search that makes straight for it can end within the allowance.
    fn is_hopeless(&self) -> bool {
        let is_far = self.first * self.first > self.allowance;
        let has_stalled = self.expanded > 512 + 32 * (self.first - self.nearest);
        self.expanded > self.allowance || is_far && has_stalled
    }
}

impl Space for Probe<'_> {
    type State = u32;
    type Error = Stop;

    fn starts(&mut self) -> Result<Vec<u32>, Stop> {
        Ok(self.starts.to_vec())
    }

    fn successors(&mut self, &cell: &u32, found: &mut Vec<(u32, Cost)>) -> Result<(), Stop> {
        self.expanded += 1;
        self.nearest = self.nearest.min(self.distance(self.course.shape.place(cell)));
        if self.is_hopeless() {
            return Err(Stop::GaveUp);
        }
        found.extend(self.course.moves(cell).map(|to| (to, self.course.cost(to) * TIE_BREAKS)));
        Ok(())
    }

    fn is_goal(&mut self, cell: &u32) -> Result<bool, Stop> {
        Ok(self.goals.contains(cell))
    }

    fn estimate(&mut self, &cell: &u32) -> Result<Option<Cost>, Stop> {
        let place = self.course.shape.place(cell);
        let tie = (self.fine_distance(place, 256.0) as Cost).min(TIE_BREAKS - 1);
        Ok(Some(self.gauge.estimate(place) * TIE_BREAKS + tie))
    }
}
