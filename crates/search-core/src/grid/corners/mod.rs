//! Many shortest ways on one board whose open cells are all alike.
//!
//! Such a way need turn only at the corners of walls, its jump points. They are linked once, each
//! to those that it sees (a subgoal graph), and a query searches that much smaller graph.

mod landmarks;
mod search;
mod sight;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use fearless_simd::{Level, dispatch};

use self::landmarks::{Bearings, Landmarks};
use self::search::{Approach, Scratch};
use self::sight::Sight;
use super::{Offset, Plane, Shape};
use crate::lists::Lists;
use crate::space::Path;
use crate::{Budget, Cost, DisjointSets, Limit};

/// When a slanting step is legal, by the walls among the two cells that it brushes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slant {
    Never,
    PastNoWall,
    PastOneWall,
    Always,
}

/// The four straight steps, and perhaps the four slanting ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gait {
    straight: Cost,
    slanting: Cost,
    slant: Slant,
}

impl Gait {
    /// `None` unless a slanting step costs between one and two straight ones.
    pub fn new(shape: Shape, straight: Cost, slant: Slant, slanting: Cost) -> Option<Self> {
        // No sum of a way's cost and an estimate can then overflow.
        straight.checked_mul(8 * shape.cells() as Cost + 8)?;
        let slanting = if slant == Slant::Never { 2 * straight } else { slanting };
        (!shape.wrap && straight > 0 && (straight..=2 * straight).contains(&slanting))
            .then_some(Self { straight, slanting, slant })
    }

    /// The cost between two places with no wall in the way.
    #[inline(always)]
    fn cost(self, from: Offset, to: Offset) -> Cost {
        let (rows, columns) = (from.0.abs_diff(to.0), from.1.abs_diff(to.1));
        rows.min(columns) * self.slanting + rows.abs_diff(columns) * self.straight
    }
}

/// What has been learnt about a board. Threads may share it.
pub struct Corners {
    shape: Shape,
    gait: Gait,
    sight: Sight,
    places: Vec<Offset>,
    first_in_row: Vec<u32>,
    links: Lists<u32>,
    /// Two corners have the same part if a way joins them.
    parts: Vec<u32>,
    expanded: AtomicUsize,
    landmarks: OnceLock<Option<Landmarks>>,
    spare: Mutex<Vec<Scratch>>,
}

impl Corners {
    /// `open` is 0 for a wall.
    pub fn new(shape: Shape, open: Plane, gait: Gait, budget: &Budget) -> Result<Self, Limit> {
        let (sight, places) = Sight::new(shape, open, gait, budget)?;
        let first_in_row = (0..=shape.height as i64)
            .map(|row| places.partition_point(|place| place.0 < row) as u32)
            .collect();
        budget.admit::<[usize; 2]>(places.len())?;
        let mut corners = Self {
            shape,
            gait,
            sight,
            places,
            first_in_row,
            links: Lists::default(),
            parts: Vec::new(),
            expanded: 0.into(),
            landmarks: OnceLock::new(),
            spare: Mutex::default(),
        };
        let count = corners.places.len();
        let (mut meter, mut parts) = (budget.meter(), DisjointSets::new(count));
        for corner in 0..count {
            let seen = corners.seen_from(corners.places[corner]);
            meter.work(seen.len() as u64)?;
            corners.links.try_push(seen.iter().map(|&(other, _)| other), budget)?;
            seen.iter().for_each(|&(other, _)| _ = parts.join(corner as u32, other));
        }
        corners.parts = parts.roots();
        Ok(corners)
    }

    fn corner_at(&self, place: Offset) -> Option<u32> {
        let [first, end] = [0, 1].map(|next| self.first_in_row[place.0 as usize + next]);
        let row = &self.places[first as usize..end as usize];
        Some(first + row.binary_search_by_key(&place.1, |corner| corner.1).ok()? as u32)
    }

    fn seen_from(&self, from: Offset) -> Vec<Approach> {
        let mut seen = Vec::with_capacity(16);
        self.sight.corners_from(from, |place| {
            seen.extend(self.corner_at(place).map(|corner| (corner, self.gait.cost(from, place))));
        });
        seen
    }

    #[inline(always)]
    fn links_from(&self, corner: u32) -> impl Iterator<Item = Approach> {
        let (links, here) = (&self.links[corner], self.places[corner as usize]);
        links.iter().map(move |&next| (next, self.gait.cost(here, self.places[next as usize])))
    }

    fn approaches(&self, end: Offset) -> Vec<Approach> {
        let mut seen =
            self.corner_at(end).map_or_else(|| self.seen_from(end), |own| vec![(own, 0)]);
        seen.sort_unstable();
        seen
    }

    /// Landmarks are built once queries have cost a fair part of what they will.
    fn landmarks(&self, budget: &Budget) -> Option<&Landmarks> {
        let due = self.expanded.load(Relaxed) > self.places.len() * Landmarks::PASSES / 4;
        let build = || Landmarks::new(self, &budget.aside()).ok();
        due.then(|| self.landmarks.get_or_init(build).as_ref()).flatten()
    }

    /// A cheapest way from an open cell. Its cells are listed only if `traced`.
    pub fn shortest(
        &self,
        start: u32,
        goal: u32,
        traced: bool,
        budget: &Budget,
    ) -> Result<Option<Path>, Limit> {
        let (from, to) = (self.shape.place(start), self.shape.place(goal));
        let way = |cost, turns: &[Offset]| {
            Ok(Some(Path {
                nodes: if traced { self.cells_along(turns) } else { Vec::new() },
                cost,
            }))
        };
        if self.sight.sees(from, to) {
            return way(self.gait.cost(from, to), &[from, to]);
        }
        if !self.sight.is_open(to) {
            return Ok(None);
        }
        let (entries, exits) = (self.approaches(from), self.approaches(to));
        let part = |end: &[Approach]| end.first().map(|&(corner, _)| self.parts[corner as usize]);
        let Some(part) = part(&entries).filter(|&first| Some(first) == part(&exits)) else {
            return Ok(None);
        };
        // Landmarks change which of equal ways is found, and other queries decide when they come.
        let landmarks = if traced { None } else { self.landmarks(budget) };
        let bearings =
            landmarks.filter(|marks| marks.part == part).map(|marks| &marks.bearings[..]);
        let goal_bearings = bearings.map(|all| {
            Bearings::through(exits.iter().map(|&(exit, cost)| (&all[exit as usize], cost)))
        });
        let spare = self.spare.lock().ok().and_then(|mut spare| spare.pop());
        let mut scratch = spare.map_or_else(|| Scratch::new(self.places.len(), budget), Ok)?;
        let found = dispatch!(Level::new(), _ => {
            let estimate = |corner: u32| {
                let known = bearings.zip(goal_bearings.as_ref());
                let gap = known.map_or(0, |(all, goal)| all[corner as usize].gap(goal));
                gap.max(self.gait.cost(self.places[corner as usize], to))
            };
            scratch.search(self, &entries, &exits, estimate, budget)
        })?;
        let found = found.map_or(Ok(None), |(cost, last)| {
            let corners = scratch.trail(last).map(|corner| self.places[corner as usize]);
            let mut turns: Vec<Offset> = [to].into_iter().chain(corners).chain([from]).collect();
            turns.reverse();
            way(cost, &turns)
        });
        self.expanded.fetch_add(scratch.expanded, Relaxed);
        if let Ok(mut spare) = self.spare.lock() {
            spare.push(scratch);
        }
        found
    }

    /// Every cell of a way whose turns each see the next, or are seen by it.
    fn cells_along(&self, turns: &[Offset]) -> Vec<u32> {
        let mut places = vec![turns[0]];
        for (&from, &to) in turns.iter().zip(&turns[1..]) {
            let mut steps: Vec<Offset> = sight::line(from, to).map(|(_, step)| step).collect();
            if !self.sight.sees(from, to) {
                steps.reverse();
            }
            for (down, right) in steps {
                let (row, column) = places[places.len() - 1];
                if self.gait.slant == Slant::Never && down != 0 && right != 0 {
                    places.push((row + down, column));
                }
                places.push((row + down, column + right));
            }
        }
        places.into_iter().filter_map(|place| self.shape.cell(place)).collect()
    }
}

#[cfg(test)]
mod tests;
