//! One wave, from the starts.

use std::cmp::Reverse;

use super::Course;
use super::field::Field;
use super::wave::{Touch, Wave};
use crate::grid::Offset;
use crate::space::Path;
use crate::{Budget, Cost, Limit};

/// So little work that what a round touches is still in the cache when it is read.
const ROUND: usize = 1 << 14;

/// Reports every place that the starts reach, with its least cost. Returns the way to the first in
/// reading order of the dearest cells; its cells are listed only if `traced`.
pub fn sweep(
    course: &Course,
    starts: &[u32],
    traced: bool,
    budget: &Budget,
    mut report: impl FnMut(Offset, Cost),
) -> Result<Option<Path>, Limit> {
    let field = Field::new(course, budget)?;
    let mut wave = Wave::forward(&field, starts, budget)?;
    let mut farthest = None;
    loop {
        for &touch in wave.fresh() {
            report(field.place(touch.slot()), wave.cost(touch));
        }
        let dearest = wave.fresh().iter().map(|&touch| wave.cost(touch)).max();
        let equals = wave.fresh().iter().filter(|&&touch| Some(wave.cost(touch)) == dearest);
        farthest = farthest.max(dearest.zip(equals.map(|touch| Reverse(touch.slot())).max()));
        if wave.radius() == Cost::MAX {
            break;
        }
        wave.spread(ROUND.max(4 * wave.frontier().count()), budget)?;
    }
    farthest.map(|(cost, Reverse(slot))| way(&mut wave, slot, cost, traced, budget)).transpose()
}

/// The way to the first of the sorted `goals` to leave the queue, as a breadth-first search or
/// Dijkstra's finds it. Only the cells that left the queue before that goal count as expanded.
pub fn nearest(
    course: &Course,
    starts: &[u32],
    goals: &[u32],
    traced: bool,
    budget: &Budget,
) -> Result<Option<Path>, Limit> {
    let field = Field::new(course, budget)?;
    let mut wave = Wave::forward(&field, starts, budget)?;
    let (spreading, mut meter) = (budget.aside(), budget.meter());
    let is_goal = |touch: &Touch| goals.binary_search(&field.cell(touch.slot())).is_ok();
    while wave.radius() < Cost::MAX {
        budget.raise_bound(wave.radius());
        let before = spreading.progress().expanded;
        wave.spread(ROUND.max(goals.len()).max(4 * wave.frontier().count()), &spreading)?;
        if goals.iter().any(|&goal| wave.has_touched(field.slot(goal))) {
            let turns = wave.recent().iter().enumerate();
            let turns = turns.map(|(index, touch)| ((wave.cost(*touch), index), touch));
            let expanded = turns.filter(|&((cost, _), _)| cost < wave.radius());
            let first = expanded.clone().filter(|(_, touch)| is_goal(touch)).min_by_key(|it| it.0);
            if let Some((turn, &goal)) = first {
                meter.expand(expanded.filter(|(other, _)| *other < turn).count() as u64)?;
                return way(&mut wave, goal.slot(), turn.0, traced, budget).map(Some);
            }
        }
        meter.expand(spreading.progress().expanded - before)?;
    }
    Ok(None)
}

fn way(
    wave: &mut Wave,
    slot: u32,
    cost: Cost,
    traced: bool,
    budget: &Budget,
) -> Result<Path, Limit> {
    let mut nodes = if traced { wave.trail(slot, budget)? } else { Vec::new() };
    nodes.reverse();
    Ok(Path { nodes, cost })
}
