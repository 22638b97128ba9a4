//! Small problems that only say which variables differ, searched in vector registers.
//!
//! A *house* is a set of variables that all take different values. A variable is a lane with a bit
//! for each value, and shuffles carry the lanes to their houses and back. The shuffles serve every
//! case, so a case costs no more to set up than its givens.

mod kernel;
mod seating;
mod shuffle;

use std::collections::BTreeMap;

use fearless_simd::{Level, dispatch};

use self::shuffle::Shuffle;
use super::{Event, Harvest, Network, Quest, Variable};
use crate::{Limit, Meter};

/// The last lane of each vector stays 0, for shuffles that have nothing to fetch.
const LANES: usize = 32;
const VECTORS: usize = 3;

type Lanes = [u16; LANES];

/// The values that each variable has left.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Node([Lanes; VECTORS]);

pub struct Houses {
    root: Node,
    /// Each brings every house one more of its members from each vector.
    gathers: Vec<Shuffle>,
    /// Each brings every variable one more of its houses.
    scatters: Vec<Shuffle>,
    /// For each house, the values that it must hold.
    required: Lanes,
    /// For each variable, its lane, counted through the node.
    seats: Vec<usize>,
}

impl Houses {
    /// `None` unless a few small houses say everything.
    pub fn of(network: &Network) -> Option<Self> {
        let problem = &network.problem;
        let values = problem.ranges.iter().map(|range| range.len()).max()?;
        let is_small = problem.variable_count() <= VECTORS * (LANES - 1) && values <= 16;
        if !is_small || !network.is_exact_cover() || !problem.conflicts.is_empty() {
            return None;
        }
        let houses = find_houses(network)?;
        let has_all = |(members, values): (&Vec<Variable>, &Values)| {
            members
                .iter()
                .all(|&of| values.unique.trailing_ones() as usize >= problem.literals(of).len())
        };
        if houses.len() >= LANES || !houses.iter().all(has_all) {
            return None;
        }
        let members: Vec<&[Variable]> = houses.keys().map(Vec::as_slice).collect();
        let seats = seating::seats(problem.variable_count(), &members);
        let mut root = Node::default();
        for literal in network.possible.iter() {
            *root.lane(seats[problem.owners[literal]]) |= 1 << problem.position(literal);
        }
        let (mut gathers, mut scatters, mut required) = (vec![], vec![], Lanes::default());
        for (house, (members, values)) in houses.iter().enumerate() {
            required[house] = values.required;
            for (vector, lane) in members.iter().map(|&of| (seats[of] / LANES, seats[of] % LANES)) {
                Shuffle::connect(&mut gathers, vector, lane, house);
                Shuffle::connect(&mut scatters, vector, house, lane);
            }
        }
        let is_empty = |&seat: &usize| *root.lane(seat) == 0;
        (!seats.iter().any(is_empty)).then_some(Self { root, gathers, scatters, required, seats })
    }

    /// Returns `None` if it takes too many steps.
    pub fn search(
        &self,
        network: &Network,
        givens: &[Event],
        quest: Quest,
        meter: &mut Meter,
    ) -> Result<Option<Harvest>, Limit> {
        let (problem, mut start) = (&network.problem, self.root);
        for &given in givens {
            let (literal, is_removal) = (given.literal(), given.is_removal());
            let bit = 1 << problem.position(literal);
            *start.lane(self.seats[problem.owners[literal]]) &= if is_removal { !bit } else { bit };
        }
        dispatch!(Level::new(), simd => kernel::search(simd, self, &start, quest, meter))
    }
}

/// The values that no two members of a house share, and those that one of them must take.
#[derive(Default)]
struct Values {
    unique: u16,
    required: u16,
}

/// `None` if some group is not one value of several variables.
fn find_houses(network: &Network) -> Option<BTreeMap<Vec<Variable>, Values>> {
    let problem = &network.problem;
    let covers = problem.covers.iter().chain(problem.implied_covers.iter()).map(|of| (of, true));
    let mut houses: BTreeMap<_, Values> = BTreeMap::new();
    for (literals, is_required) in covers.chain(problem.cliques.iter().map(|of| (of, false))) {
        let value = problem.position(*literals.first()?);
        if literals.iter().any(|&literal| problem.position(literal) != value) {
            return None;
        }
        let values =
            houses.entry(literals.iter().map(|&of| problem.owners[of]).collect()).or_default();
        values.unique |= 1 << value;
        values.required |= u16::from(is_required) << value;
    }
    Some(houses)
}

impl Node {
    #[inline(always)]
    fn lane(&mut self, seat: usize) -> &mut u16 {
        &mut self.0.as_flattened_mut()[seat]
    }
}
