//! A lower bound on the cost of getting somewhere, from the steps alone.
//!
//! Scale each step by its cost, and take the convex hull. No way can cross one of the hull's sides
//! faster than the steps on that side do. For the usual steps this gives the taxicab, king's and
//! octile distances.

use super::{Offset, Shape};
use crate::Cost;

/// No step costs less than `(down * rows + right * columns) / divisor`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Side {
    down: i64,
    right: i64,
    divisor: i64,
}

impl Side {
    #[inline]
    fn level(self, (row, column): Offset) -> i64 {
        self.down * row + self.right * column
    }
}

pub struct Gauge {
    sides: Vec<Side>,
    /// For each cluster of goals in turn, its lowest level on each side.
    clusters: Vec<i64>,
}

impl Gauge {
    const MOST_CLUSTERS: usize = 18;
    const MOST_STEPS_PAIRED: usize = 48;

    /// `steps` come with the least that each can cost.
    pub fn new(shape: Shape, steps: &[(Offset, Cost)], goals: &[u32]) -> Self {
        // Round a torus the nearest image of a goal is the cheapest, if the steps are symmetric.
        let turns: &[Offset] =
            if shape.wrap { &[(1, 1), (1, -1), (-1, 1), (-1, -1)] } else { &[(1, 1)] };
        let steps = steps.iter().filter_map(|&(step, cost)| Some((shape.shortest(step)?, cost)));
        let steps = steps.flat_map(|((down, right), cost)| {
            turns.iter().map(move |turn| ((down * turn.0, right * turn.1), cost))
        });
        let mut steps: Vec<_> = steps.collect();
        steps.sort_unstable();
        steps.dedup_by_key(|step| step.0);
        let sides = sides(&steps, 4 * (shape.height + shape.width) as i128);

        let laps = if shape.wrap { -1..=1 } else { 0..=0 };
        let images: Vec<Offset> = laps
            .clone()
            .flat_map(|down| {
                laps.clone()
                    .map(move |right| (down * shape.height as i64, right * shape.width as i64))
            })
            .collect();
        let mut clusters = Vec::new();
        for cluster in
            goals.chunks((goals.len() * images.len()).div_ceil(Self::MOST_CLUSTERS).max(1))
        {
            for &image in &images {
                let lowest =
                    |side: &Side| cluster.iter().map(|&goal| side.level(shape.place(goal))).min();
                clusters
                    .extend(sides.iter().map(|side| lowest(side).unwrap_or(0) + side.level(image)));
            }
        }
        Self { sides, clusters }
    }

    /// It is never too high, and falls by no more than a step costs.
    #[inline]
    pub fn estimate(&self, place: Offset) -> Cost {
        let to_cluster = |levels: &[i64]| {
            self.sides.iter().zip(levels).fold(0, |most: Cost, (side, level)| {
                let rise = (level - side.level(place)).max(0) as Cost;
                most.max(if side.divisor == 1 { rise } else { rise.div_ceil(side.divisor as Cost) })
            })
        };
        self.clusters.chunks_exact(self.sides.len().max(1)).map(to_cluster).min().unwrap_or(0)
    }
}

/// Those whose levels fit a word for any place within `span` of the corner.
fn sides(steps: &[(Offset, Cost)], span: i128) -> Vec<Side> {
    let steps: Vec<[i128; 3]> = steps
        .iter()
        .map(|&((down, right), cost)| [down.into(), right.into(), cost.into()])
        .collect();
    let paired = if steps.len() <= Gauge::MOST_STEPS_PAIRED { &steps[..] } else { &[] };
    let pairs = paired.iter().flat_map(|first| paired.iter().map(move |second| (first, second)));
    let through_two = pairs.map(|(a, b)| {
        [a[2] * b[1] - b[2] * a[1], b[2] * a[0] - a[2] * b[0], a[0] * b[1] - a[1] * b[0]]
    });
    let holds = |side: &[i128; 3]| {
        side[2] > 0
            && (1..i128::from(i64::MAX) / span).contains(&(side[0].abs() + side[1].abs()))
            && steps.iter().all(|step| side[0] * step[0] + side[1] * step[1] <= side[2] * step[2])
    };
    let mut sides: Vec<_> = through_two.filter(holds).collect();
    // Steps that lie in one line, or are too many to pair, still bound each axis.
    if sides.is_empty() {
        let along_axes = |&[down, right, cost]: &[i128; 3]| {
            [[down.signum() * cost, 0, down.abs()], [0, right.signum() * cost, right.abs()]]
        };
        sides.extend(steps.iter().flat_map(along_axes).filter(holds));
    }
    let in_lowest_terms = |side: [i128; 3]| {
        let common = side.into_iter().fold(0, num_integer::gcd);
        let [down, right, divisor] = side.map(|number| (number / common) as i64);
        Side { down, right, divisor }
    };
    let mut sides: Vec<Side> = sides.into_iter().map(in_lowest_terms).collect();
    sides.sort_unstable();
    sides.dedup();
    sides
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_the_octile_distance() {
        let shape = Shape { height: 9, width: 9, wrap: false };
        let cost = |step: Offset| if step.0 * step.1 == 0 { 10 } else { 14 };
        let steps: Vec<_> =
            (0..9).map(|at| (at / 3 - 1, at % 3 - 1)).map(|step| (step, cost(step))).collect();
        assert_eq!(Gauge::new(shape, &steps, &[0]).estimate((3, 8)), 3 * 14 + 5 * 10);
    }

    #[test]
    fn is_consistent_for_any_steps() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..1000 {
            let shape = Shape {
                height: random.usize(1..9),
                width: random.usize(1..9),
                wrap: random.bool(),
            };
            let steps: Vec<(Offset, Cost)> = (0..random.usize(..7))
                .map(|_| ((random.i64(-3..4), random.i64(-3..4)), random.u64(..9)))
                .collect();
            let goals: Vec<u32> = (0..[1, 2, 30][random.usize(..3)])
                .map(|_| random.u32(..shape.cells() as u32))
                .collect();
            let gauge = Gauge::new(shape, &steps, &goals);
            let estimate = |cell| gauge.estimate(shape.place(cell));
            assert!(goals.iter().all(|&goal| estimate(goal) == 0));
            for (cell, &(step, cost)) in (0..shape.cells() as u32)
                .flat_map(|cell| steps.iter().map(move |step| (cell, step)))
            {
                let falls_slowly = |next| estimate(cell) <= estimate(next) + cost;
                assert!(shape.beside(cell, step).is_none_or(falls_slowly), "{shape:?} {steps:?}");
            }
        }
    }
}
