//! Lower bounds from the triangle inequality, with costs measured from a few far-flung corners.

use super::Corners;
use super::search::Scratch;
use crate::{Budget, Cost, Limit};

const COUNT: usize = 16;

/// A place's least cost from each landmark.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Bearings([i64; COUNT]);

impl Bearings {
    /// No way between the two places costs less.
    #[inline(always)]
    pub fn gap(&self, other: &Self) -> Cost {
        self.0.iter().zip(&other.0).fold(0, |gap, (here, there)| gap.max((here - there).abs()))
            as Cost
    }

    /// The bearings of a place, from the corners that it sees and the cost to each.
    pub fn through<'a>(corners: impl Iterator<Item = (&'a Self, Cost)>) -> Self {
        let mut least = [i64::MAX; COUNT];
        for (corner, cost) in corners {
            for (least, there) in least.iter_mut().zip(corner.0) {
                *least = (*least).min(there + cost as i64);
            }
        }
        Self(least)
    }
}

pub(super) struct Landmarks {
    /// The one part of the board that they lie in: the one with the most corners.
    pub part: u32,
    pub bearings: Vec<Bearings>,
}

impl Landmarks {
    /// About how many times building them expands each corner.
    pub const PASSES: usize = COUNT;

    /// Each landmark is the corner farthest from those before it.
    pub fn new(corners: &Corners, budget: &Budget) -> Result<Self, Limit> {
        let count = corners.places.len();
        let mut sizes = budget.filled(0_u32, count)?;
        corners.parts.iter().for_each(|&part| sizes[part as usize] += 1);
        let part = (0..count).max_by_key(|&part| sizes[part]).unwrap_or(0) as u32;
        let members = || (0..count).filter(|&corner| corners.parts[corner] == part);
        let mut bearings = budget.filled(Bearings::default(), count)?;
        let mut scratch = Scratch::new(count, budget)?;
        let mut landmark = part;
        for index in 0..COUNT {
            scratch.search(corners, &[(landmark, 0)], &[], |_| 0, budget)?;
            for corner in members() {
                bearings[corner].0[index] = scratch.cost(corner as u32) as i64;
            }
            let farthest =
                members().max_by_key(|&corner| bearings[corner].0[..=index].iter().min());
            landmark = farthest.unwrap_or(0) as u32;
        }
        Ok(Self { part, bearings })
    }
}
