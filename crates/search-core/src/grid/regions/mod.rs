//! Connected regions, by runs and union-find.
//!
//! The board is cut into strips that fit the cache. Each strip is labelled alone, on any thread,
//! and hands on only the rows that touch another strip, so memory does not grow with the area.

mod fill;
mod row;
mod strip;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

pub use self::fill::{Order, fill};
use self::row::Links;
use self::strip::{Scratch, Strip};
use super::{Offset, Plane, Shape};
use crate::{Budget, DisjointSets, Limit};

/// How much to find out. Each includes the ones before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    Count,
    Largest,
    Sizes,
}

/// What is known of a board's regions. What was not asked for is zero or empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Regions {
    pub count: u64,
    pub largest: u32,
    /// Largest first.
    pub sizes: Vec<u32>,
}

impl Regions {
    /// Sums up a list of sizes, in which a zero is no region.
    pub fn of_sizes(sizes: &[u32], detail: Detail) -> Self {
        let mut regions = Self::default();
        regions.add_sizes(sizes, detail);
        regions.sorted()
    }

    #[inline(always)]
    fn add_sizes(&mut self, sizes: &[u32], detail: Detail) {
        self.count += sizes.iter().filter(|&&size| size > 0).count() as u64;
        if detail >= Detail::Largest {
            self.largest = sizes.iter().fold(self.largest, |largest, &size| largest.max(size));
        }
        if detail == Detail::Sizes {
            self.sizes.extend(sizes.iter().filter(|&&size| size > 0));
        }
    }

    fn sorted(mut self) -> Self {
        self.sizes.sort_unstable_by(|first, second| second.cmp(first));
        self
    }
}

/// Finds the regions of a board. `classes` gives 0 for a cell that is in no region; other cells
/// join if they are of one class and a step apart, either way.
pub fn find(
    shape: Shape,
    steps: &[Offset],
    classes: Plane,
    detail: Detail,
    budget: &Budget,
) -> Result<Regions, Limit> {
    Job::new(shape, steps, classes, detail, budget).run()
}

struct Job<'a> {
    /// Its rows may be pairs.
    shape: Shape,
    cells_in_a_row: usize,
    links: Links,
    classes: Plane<'a>,
    detail: Detail,
    strip_height: usize,
    budget: &'a Budget<'a>,
}

impl<'a> Job<'a> {
    fn new(
        shape: Shape,
        steps: &[Offset],
        classes: Plane<'a>,
        detail: Detail,
        budget: &'a Budget<'a>,
    ) -> Self {
        const CELLS_IN_A_STRIP: usize = 1 << 19;
        let greatest = classes.table.iter().copied().max();
        let has_one_class =
            classes.table.iter().all(|&class| class == 0 || Some(class) == greatest);
        let links = Links::new(shape, steps, has_one_class);
        let rows = 1 + usize::from(links.paired.is_some());
        let (shape, cells_in_a_row) =
            (Shape { height: shape.height.div_ceil(rows), ..shape }, rows * shape.width);
        let strip_height = (CELLS_IN_A_STRIP / cells_in_a_row.max(1)).clamp(16, 1 << 12);
        let strip_height = strip_height.max(8 * links.reach);
        Self { shape, cells_in_a_row, links, classes, detail, strip_height, budget }
    }

    fn run(&self) -> Result<Regions, Limit> {
        let count = self.shape.height.div_ceil(self.strip_height);
        let label = |scratch: &mut Scratch, index| scratch.label(self, index * self.strip_height);
        let strips: Result<Vec<Strip>, Limit> = if self.budget.threads() > 1 && count > 1 {
            (0..count).into_par_iter().map_init(Scratch::default, label).collect()
        } else {
            let mut scratch = Scratch::default();
            (0..count).map(|index| label(&mut scratch, index)).collect()
        };
        self.sew(&strips?)
    }

    /// Joins the regions that cross from strip to strip.
    fn sew(&self, strips: &[Strip]) -> Result<Regions, Limit> {
        let mut regions = Regions::default();
        let (mut firsts, mut open_sizes) = (Vec::new(), Vec::new());
        for Strip { closed, open_sizes: sizes, .. } in strips {
            regions.count += closed.count;
            regions.largest = regions.largest.max(closed.largest);
            self.budget.reserve(&mut regions.sizes, closed.sizes.len())?;
            regions.sizes.extend(&closed.sizes);
            firsts.push(open_sizes.len() as u32);
            self.budget.reserve(&mut open_sizes, sizes.len())?;
            open_sizes.extend(sizes);
        }
        self.budget.admit::<u32>(open_sizes.len())?;
        let mut sets = DisjointSets::new(open_sizes.len());
        let height = self.shape.height;
        for (strip, first) in strips.iter().zip(&firsts) {
            for (edge, link) in strip.edges.iter().flat_map(|edge| self.links.with(edge)) {
                let within_strip = edge.number % self.strip_height >= link.up;
                if within_strip || (edge.number < link.up && !self.shape.wrap) {
                    continue;
                }
                self.budget.poll()?;
                let number = (edge.number + height - link.up) % height;
                let index = number / self.strip_height;
                let upper = strips[index].edge(number);
                dispatch!(Level::new(), simd => edge.row.contacts(simd, &upper.row, link, |run, above| {
                    sets.join(first + edge.region(run), firsts[index] + upper.region(above));
                }));
            }
        }
        sets.pool(&mut open_sizes);
        regions.add_sizes(&open_sizes, self.detail);
        Ok(regions.sorted())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain_sizes(shape: Shape, steps: &[Offset], classes: &[u8]) -> Vec<u32> {
        let mut left = classes.to_vec();
        let mut sizes = Vec::new();
        for seed in (0..left.len()).filter(|&seed| classes[seed] > 0) {
            let (mut stack, mut size) = (vec![seed as u32], 0);
            while let Some(cell) = stack.pop() {
                if left[cell as usize] == classes[seed] {
                    left[cell as usize] = 0;
                    size += 1;
                    let both_ways = steps.iter().flat_map(|&(r, c)| [(r, c), (-r, -c)]);
                    stack.extend(both_ways.filter_map(|step| shape.beside(cell, step)));
                }
            }
            sizes.extend((size > 0).then_some(size));
        }
        sizes
    }

    #[test]
    fn agrees_with_a_flood_fill() {
        let mut random = fastrand::Rng::with_seed(2);
        for round in 0..2000 {
            let width = [1, 2, 5, 63, 64, 65, 128, 150][random.usize(..8)];
            let shape = Shape { height: random.usize(1..14), width, wrap: random.bool() };
            let (kinds, empty) = (random.u8(1..4), random.f32());
            let classes: Vec<u8> = (0..shape.cells())
                .map(|_| if random.f32() < empty { 0 } else { random.u8(1..=kinds) })
                .collect();
            let far = [1, 1, 2, 3, 70][round % 5];
            let mut steps: Vec<Offset> = (0..random.usize(..9))
                .map(|_| (random.i64(-far..=far) % 5, random.i64(-far..=far)))
                .collect();
            if random.bool() {
                steps.extend([(0, 1), (1, 0)]);
            }
            let table = &std::array::from_fn(|code| code.min(kinds.into()) as u8);
            let plane = Plane { codes: &classes, table };
            let budget = &Budget::unlimited(1 + usize::from(round % 50 == 0));
            let sizes = plain_sizes(shape, &steps, &classes);
            let order = [Order::OldestFirst, Order::NewestFirst][round % 2];
            assert_eq!(fill(shape, &steps, plane, order, budget, |_, _| {}).unwrap(), sizes);
            for detail in [Detail::Count, Detail::Largest, Detail::Sizes] {
                let strip_height = random.usize(1..16);
                let job = Job { strip_height, ..Job::new(shape, &steps, plane, detail, budget) };
                let expected = Regions::of_sizes(&sizes, detail);
                assert_eq!(job.run().unwrap(), expected, "{shape:?} {steps:?}");
            }
        }
    }
}
