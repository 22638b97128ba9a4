//! Finds permutations of the literals that keep every constraint.

use hashbrown::HashSet;

use super::bits::Bits;
use super::propagator::Propagator;
use super::{Event, Literal, Network, Variable};
use crate::{Limit, Meter};

/// Literals laid out in a box, such as rows by columns by values. It suggests where to look for
/// symmetries, and is never trusted.
#[derive(Clone, Debug)]
pub struct Lattice {
    /// The last axis is that of the values.
    pub sizes: Vec<usize>,
    /// For each point, the last axis running fastest.
    pub literals: Vec<Option<Literal>>,
}

pub struct Symmetry {
    images: Vec<u32>,
    moved: Vec<Literal>,
}

impl Symmetry {
    #[inline]
    pub fn image(&self, literal: Literal) -> Literal {
        self.images[literal] as Literal
    }

    /// Whether it keeps the present domains, and moves some literal that is still open.
    pub fn stirs(&self, propagator: &Propagator) -> bool {
        let alive = &propagator.alive;
        self.moved.iter().all(|&of| alive.contains(of) == alive.contains(self.image(of)))
            && self.moved.iter().any(|&literal| propagator.is_open(literal))
    }
}

/// A rearrangement of a lattice's points, by their coordinates.
type Motion = Box<dyn Fn(&mut [usize])>;

impl Lattice {
    /// Swaps of two places on an axis, and the rigid motions that one or two axes allow.
    fn motions(&self) -> Vec<Motion> {
        const LONGEST_SWAPPED_AXIS: usize = 32;
        let mut motions: Vec<Motion> = vec![];
        for (first, &size) in self.sizes.iter().enumerate().filter(|&(_, &size)| size > 1) {
            let swappable = if size <= LONGEST_SWAPPED_AXIS { size } else { 0 };
            for (a, b) in (0..swappable).flat_map(|a| (0..a).map(move |b| (a, b))) {
                motions.push(Box::new(move |point| {
                    point[first] = if point[first] == a || point[first] == b {
                        a + b - point[first]
                    } else {
                        point[first]
                    };
                }));
            }
            motions.push(Box::new(move |point| point[first] = size - 1 - point[first]));
            for (second, &other) in
                self.sizes[..first].iter().enumerate().filter(|&(_, &of)| of > 1)
            {
                let turns = [(true, false), (false, true), (true, true), (false, false)];
                let exchanges =
                    turns.map(|flips| (true, flips)).into_iter().filter(|_| size == other);
                for (exchange, flips) in exchanges.chain([(false, (true, true))]) {
                    motions.push(Box::new(move |point| {
                        if exchange {
                            point.swap(first, second);
                        }
                        point[first] = if flips.0 { size - 1 - point[first] } else { point[first] };
                        point[second] =
                            if flips.1 { other - 1 - point[second] } else { point[second] };
                    }));
                }
            }
        }
        motions
    }

    /// What a motion does to the literals, if it takes each of them to a literal.
    fn permutation(&self, motion: &Motion, literal_count: usize) -> Option<Symmetry> {
        let mut symmetry = Symmetry { images: (0..literal_count as u32).collect(), moved: vec![] };
        let (mut point, mut image) = (vec![0; self.sizes.len()], vec![0; self.sizes.len()]);
        for &literal in &self.literals {
            image.copy_from_slice(&point);
            motion(&mut image);
            if let Some(literal) = literal.filter(|_| image != point) {
                let place =
                    image.iter().zip(&self.sizes).fold(0, |outer, (at, size)| outer * size + at);
                symmetry.images[literal] = self.literals[place]? as u32;
                symmetry.moved.push(literal);
            }
            for (coordinate, &size) in point.iter_mut().zip(&self.sizes).rev() {
                *coordinate = if *coordinate + 1 == size { 0 } else { *coordinate + 1 };
                if *coordinate > 0 {
                    break;
                }
            }
        }
        Some(symmetry)
    }

    /// The variables, with the first two axes exchanged.
    pub(super) fn by_columns(&self, owners: &[Variable]) -> Vec<Variable> {
        let row_length = self.literals.len() / self.sizes[0].max(1);
        let values = self.sizes[self.sizes.len() - 1].max(1);
        let points = (0..row_length)
            .step_by(values)
            .flat_map(|column| (0..self.sizes[0]).map(move |row| row * row_length + column));
        let literals =
            points.filter_map(|at| self.literals[at..].iter().take(values).find_map(|&of| of));
        literals.map(|literal| owners[literal]).collect()
    }
}

/// A constraint as a statement about literals alone, in a form that equal ones share.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Statement {
    ExactlyOne(Vec<Literal>),
    Nogood(Vec<Event>),
    Sum(Vec<(Literal, i64)>, Demand),
    /// The literals of some row are all taken.
    Table(Vec<Vec<Literal>>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Demand {
    Between(i64, i64),
    Bottleneck { base: i64, unit: i64 },
}

impl Statement {
    fn mapped(&self, image: &dyn Fn(Literal) -> Literal) -> Self {
        fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
            let mut items: Vec<_> = items.collect();
            items.sort_unstable();
            items
        }
        let all = |literals: &Vec<Literal>| sorted(literals.iter().map(|&of| image(of)));
        let event = |event: &Event| {
            let taken = Event::taken(image(event.literal()));
            if event.is_removal() { taken.opposite() } else { taken }
        };
        match self {
            Self::ExactlyOne(literals) => Self::ExactlyOne(all(literals)),
            Self::Nogood(events) => Self::Nogood(sorted(events.iter().map(event))),
            Self::Sum(weights, demand) => {
                Self::Sum(sorted(weights.iter().map(|&(of, weight)| (image(of), weight))), *demand)
            }
            Self::Table(rows) => Self::Table(sorted(rows.iter().map(all))),
        }
    }
}

fn statements(network: &Network) -> Vec<Statement> {
    let problem = &network.problem;
    let groups = network.groups.iter().map(|group| Statement::ExactlyOne(group.to_vec()));
    let nogoods = problem.nogoods.iter().map(|events| Statement::Nogood(events.to_vec()));
    let sums = network.bounded_sums().iter();
    let sums = sums.map(|sum| {
        let demand = match sum.is_bottleneck {
            true => Demand::Bottleneck { base: sum.base, unit: sum.unit },
            false => Demand::Between(sum.least, sum.most),
        };
        Statement::Sum(problem.weights(sum).collect(), demand)
    });
    let tables = problem.tables.iter().map(|table| {
        let mut rows = vec![vec![]; 64 * table.words];
        for (variable, rows_with) in table.columns(problem) {
            for literal in problem.literals(variable) {
                let having = Bits { words: rows_with(literal).to_vec() };
                having.iter().for_each(|row| rows[row].push(literal));
            }
        }
        rows.retain(|row| !row.is_empty());
        Statement::Table(rows)
    });
    let all = groups.chain(nogoods).chain(sums).chain(tables);
    all.map(|statement| statement.mapped(&|literal| literal)).collect()
}

/// The symmetries of the network among those that the lattices suggest. The objective plays no part.
pub fn symmetries(
    network: &Network,
    lattices: &[Lattice],
    meter: &mut Meter,
) -> Result<Vec<Symmetry>, Limit> {
    const MOST_LITERALS: usize = 1 << 14;
    let (problem, possible) = (&network.problem, &network.possible);
    let count = problem.literal_count();
    if count > MOST_LITERALS {
        return Ok(vec![]);
    }
    let statements = statements(network);
    let known: HashSet<_> = statements.iter().collect();
    // A check cannot be looked into, so its variables must stay as they are.
    let checked = problem.checks.iter().flat_map(|check| &check.scope);
    let pinned = Bits::of(count, checked.flat_map(|&variable| problem.literals(variable)));
    let mut reach = Bits::empty(count);
    let mut keeps_exclusions = |symmetry: &Symmetry, literal: Literal| {
        network.exclusions.mark(symmetry.image(literal), &mut reach);
        let mut excluded = network.exclusions.masks(literal).flat_map(|mask| possible.among(mask));
        excluded.all(|other| reach.contains(symmetry.image(other)))
    };
    let mut found: Vec<Symmetry> = vec![];
    for lattice in lattices {
        for motion in lattice.motions() {
            meter.work(count as u64)?;
            let Some(symmetry) = lattice.permutation(&motion, count) else { continue };
            let image = |literal| symmetry.image(literal);
            let may_move = |&of: &Literal| {
                !pinned.contains(of) && possible.contains(of) == possible.contains(image(of))
            };
            if symmetry.moved.iter().all(may_move)
                && found.iter().all(|other| other.images != symmetry.images)
                && symmetry
                    .moved
                    .iter()
                    .all(|&of| !possible.contains(of) || keeps_exclusions(&symmetry, of))
                && statements
                    .iter()
                    .rev()
                    .all(|statement| known.contains(&statement.mapped(&image)))
            {
                found.push(symmetry);
            }
        }
    }
    Ok(found)
}
