//! Finds permutations of the literals that keep every constraint.

use hashbrown::HashSet;

use super::bits::Bits;
use super::propagator::Propagator;
use super::{Event, Lattice, Literal, Network};
use crate::{Limit, Meter};

pub struct Symmetry {
    pub images: Vec<u32>,
    pub moved: Vec<Literal>,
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
    let tables = problem.tables.iter().map(|table| Statement::Table(table.rows(problem)));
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
