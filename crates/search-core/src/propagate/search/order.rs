//! Picks the group to branch on.

use fastrand::Rng;

use crate::propagate::propagator::{Clash, Propagator, Reason};
use crate::propagate::{Event, Network, Variable};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// The variables as they were added.
    Fixed,
    /// The group with the fewest literals for the dead ends that it has had a part in.
    FewestOptions,
}

pub struct Chooser {
    order: Order,
    blame: Vec<u32>,
    /// Until then no group is better than one of two.
    has_blamed: bool,
    /// Breaks ties.
    pub random: Option<Rng>,
}

impl Chooser {
    /// On a large problem only so many open groups are compared.
    const COMPARED: usize = 1024;

    pub fn new(network: &Network, order: Order) -> Self {
        Self { order, blame: vec![1; network.groups.len()], has_blamed: false, random: None }
    }

    /// An open group, or `None` at a solution. `settled` counts the leading candidates that are
    /// known to be settled, and is brought up to date.
    pub fn choose(&mut self, propagator: &mut Propagator, settled: &mut usize) -> Option<usize> {
        let network = propagator.network;
        if self.order == Order::Fixed {
            let variables = *settled..network.problem.variable_count();
            *settled = variables.into_iter().find(|&variable| propagator.size(variable) > 1)?;
            return Some(*settled);
        }
        *settled += network.branches[*settled..].iter().position(|&of| propagator.size(of) > 1)?;
        let candidates = &network.branches[*settled..];
        let (mut best, mut best_size, mut best_blame) = (0, 1, 0);
        let (mut ties, mut compared, mut scanned) = (0, 0, 0);
        for &group in candidates {
            let (size, blame) = (propagator.size(group) as u64, u64::from(self.blame[group]));
            let (own, rival) = (size * best_blame, best_size * blame);
            if size > 1 && own <= rival {
                ties = if own < rival { 1 } else { ties + 1 };
                if ties == 1 || self.random.as_mut().is_some_and(|random| random.u32(..ties) == 0) {
                    (best, best_size, best_blame) = (group, size, blame);
                }
            }
            (compared, scanned) = (compared + usize::from(size > 1), scanned + 1);
            if compared == Self::COMPARED || size == 2 && !self.has_blamed {
                break;
            }
        }
        propagator.work += scanned / 8;
        Some(best)
    }

    /// Marks the groups and variables of the two constraints that met at a dead end.
    pub fn blame(&mut self, propagator: &Propagator, Clash(literal): Clash) {
        const LONGEST_TELLING_SUM: usize = 32;
        let network = propagator.network;
        if !network.possible.contains(literal) {
            return;
        }
        self.has_blamed = true;
        let mut mark = |group: Variable| self.blame[group] = self.blame[group].saturating_add(1);
        for event in [Event::taken(literal), Event::removed(literal)] {
            match propagator.entry(event).reason {
                Reason::LastOf(group) => mark(group as usize),
                Reason::TooHigh(sum) | Reason::TooLow(sum)
                    if let terms = &network.sums[sum as usize].terms
                        && terms.len() <= LONGEST_TELLING_SUM =>
                {
                    terms.iter().for_each(|term| mark(term.variable));
                }
                Reason::Table(at) => {
                    network.problem.tables[at as usize].scope.iter().for_each(|&of| mark(of));
                }
                Reason::Check(at) => {
                    network.problem.checks[at as usize].scope.iter().for_each(|&of| mark(of));
                }
                Reason::ExcludedBy(other) => mark(network.problem.owners[other as usize]),
                _ => mark(network.problem.owners[literal]),
            }
        }
    }
}
