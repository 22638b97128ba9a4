//! Places a graph's nodes, so that distances on the page are near those along the edges.

use std::collections::HashSet;
use std::f64::consts::TAU;

use crate::drawing::mark::{Point, point};

type Spot = [f64; 2];

/// The centres of boxes of these sizes, which fit in `room` unless they need more to stay apart.
/// A link is two nodes and a length.
pub fn place(sizes: &[Point], links: &[(usize, usize, f64)], room: Point) -> Vec<Point> {
    const USUAL_LINK: f64 = 90.0;
    let spots = ring(sizes.len(), links).unwrap_or_else(|| spread(sizes.len(), links));
    let span = |axis: usize| {
        let places = || spots.iter().map(|spot| spot[axis]);
        places().fold(f64::MIN, f64::max) - places().fold(f64::MAX, f64::min)
    };
    let widest = sizes.iter().map(|size| size.x).max().unwrap_or(0);
    let fitting =
        (f64::from(room.x - widest).max(100.0) / span(0)).min(f64::from(room.y) / span(1));
    let scale = fitting.min(USUAL_LINK + f64::from(widest) / 2.0);
    let mut centres =
        Vec::from_iter(spots.iter().map(|[x, y]| point((x * scale) as i32, (y * scale) as i32)));
    part(&mut centres, sizes);
    centres
}

/// For a few nodes that are nearly all joined, where one in the middle would hide edges and weights.
fn ring(count: usize, links: &[(usize, usize, f64)]) -> Option<Vec<Spot>> {
    const RADIUS: f64 = 2.0;
    let pairs: HashSet<_> =
        links.iter().map(|&(from, to, _)| (from.min(to), from.max(to))).collect();
    let spot = |at| {
        let (sin, cos) = (TAU * at as f64 / count as f64).sin_cos();
        [-RADIUS * cos, -RADIUS * sin]
    };
    let is_dense = (5..=8).contains(&count) && 8 * pairs.len() >= 3 * count * (count - 1);
    is_dense.then(|| (0..count).map(spot).collect())
}

fn spread(count: usize, links: &[(usize, usize, f64)]) -> Vec<Spot> {
    let distances = distances(count, links);
    let tries = (0..4).map(|seed| relax(&distances, seed));
    let best = tries.min_by(|one, other| one.0.total_cmp(&other.0));
    let mut spots = best.map_or(vec![], |(_, spots)| spots);
    lay_flat(&mut spots);
    spots
}

/// The boxes in order, along rows that run to and fro.
pub fn snake(sizes: &[Point], room: Point) -> Vec<Point> {
    let pitch = sizes.iter().fold(point(0, 0), |most, &size| most.max(size)) + point(48, 44);
    let columns = (room.x / pitch.x).clamp(2, 10);
    let centre = |at: i32| {
        let (row, along) = (at / columns, at % columns);
        point(pitch.x * if row % 2 == 0 { along } else { columns - 1 - along }, pitch.y * row)
    };
    (0..sizes.len() as i32).map(centre).collect()
}

/// In units of the shortest link, but with the longest kept within a few times that.
fn distances(count: usize, links: &[(usize, usize, f64)]) -> Vec<Vec<f64>> {
    const SPREAD: f64 = 3.0;
    let longest = links.iter().map(|link| link.2).fold(f64::MIN_POSITIVE, f64::max);
    let shortest = links.iter().map(|link| link.2).fold(longest, f64::min);
    let mut distances = vec![vec![f64::INFINITY; count]; count];
    for &(from, to, length) in links {
        let stretched = 1.0 + (length - shortest) / shortest.max(longest / SPREAD);
        let known = distances[from][to].min(stretched);
        (distances[from][to], distances[to][from]) = (known, known);
    }
    for via in 0..count {
        distances[via][via] = 0.0;
        let onward = distances[via].clone();
        for row in &mut distances {
            let there = row[via];
            row.iter_mut().zip(&onward).for_each(|(known, rest)| *known = known.min(there + rest));
        }
    }
    let farthest = distances.iter().flatten().copied().filter(|each| each.is_finite());
    let apart = farthest.fold(1.0, f64::max) * 0.7 + 1.0;
    distances.iter_mut().flatten().filter(|each| each.is_infinite()).for_each(|each| *each = apart);
    distances
}

/// Moves pairs of nodes towards their distance in ever smaller steps. Gives the stress that is left.
fn relax(distances: &[Vec<f64>], seed: u64) -> (f64, Vec<Spot>) {
    const ROUNDS: i32 = 40;
    let mut random = fastrand::Rng::with_seed(seed);
    let mut spots = Vec::from_iter(distances.iter().map(|_| [random.f64(), random.f64()]));
    let mut pairs = Vec::from_iter((0..spots.len()).flat_map(|a| (0..a).map(move |b| (a, b))));
    let mut step = distances.iter().flatten().fold(1.0, |most, each| f64::max(most, each * each));
    let mut stress = 0.0;
    for _ in 0..ROUNDS {
        random.shuffle(&mut pairs);
        stress = 0.0;
        for &(a, b) in &pairs {
            let (wanted, [x, y]) = (distances[a][b], [0, 1].map(|at| spots[a][at] - spots[b][at]));
            let actual = (x * x + y * y).sqrt().max(1e-9);
            let pull = (step / (wanted * wanted)).min(1.0) * (actual - wanted) / (2.0 * actual);
            spots[a] = [spots[a][0] - pull * x, spots[a][1] - pull * y];
            spots[b] = [spots[b][0] + pull * x, spots[b][1] + pull * y];
            stress += (actual / wanted - 1.0).powi(2);
        }
        step *= 0.75;
    }
    (stress, spots)
}

/// Turns the nodes so that they spread most across the page, with the first on the left.
fn lay_flat(spots: &mut [Spot]) {
    let mean = [0, 1].map(|at| spots.iter().map(|spot| spot[at]).sum::<f64>() / spots.len() as f64);
    spots.iter_mut().for_each(|spot| *spot = [spot[0] - mean[0], spot[1] - mean[1]]);
    let moment = |a: usize, b: usize| spots.iter().map(|spot| spot[a] * spot[b]).sum::<f64>();
    let (sin, cos) = ((2.0 * moment(0, 1)).atan2(moment(0, 0) - moment(1, 1)) / 2.0).sin_cos();
    let flip = spots.first().map_or(1.0, |[x, y]| -(x * cos + y * sin).signum());
    for [x, y] in spots {
        (*x, *y) = (flip * (*x * cos + *y * sin), *y * cos - *x * sin);
    }
}

/// Pushes boxes that overlap apart, the shorter way.
fn part(centres: &mut [Point], sizes: &[Point]) {
    const GAP: Point = point(12, 12);
    for _ in 0..60 {
        for (a, b) in (0..sizes.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let apart = centres[a] - centres[b];
            let overlap =
                (sizes[a] + sizes[b]).scaled(1, 2) + GAP - point(apart.x.abs(), apart.y.abs());
            let push =
                |overlap: i32, apart: i32| (overlap + 1) / 2 * if apart < 0 { -1 } else { 1 };
            let push = match overlap {
                Point { x, y } if x <= 0 || y <= 0 => continue,
                Point { x, y } if x < y => point(push(x, apart.x), 0),
                Point { y, .. } => point(0, push(y, apart.y)),
            };
            (centres[a], centres[b]) = (centres[a] + push, centres[b] - push);
        }
    }
}
