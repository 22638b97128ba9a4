//! The Held-Karp bound: subgradient ascent to the penalties that make the lightest 1-tree heaviest.

use super::one_tree::OneTree;
use super::subproblem::{Edge, Road, Subproblem};
use crate::{Budget, Limit};

const GREATEST_PENALTY: i64 = 1 << 58;
/// After this many trees with no gain, the pace is halved.
const PATIENCE: u32 = 10;
const FIRST_PACE: f64 = 0.5;
const LAST_PACE: f64 = FIRST_PACE / 8.0;
/// How far each tree turns the direction of ascent.
const TURN: f64 = 0.3;

pub(super) enum Bound {
    /// No tour is within the ceiling.
    Hopeless,
    /// The subproblem's best tour, from city 0.
    Tour(Vec<usize>),
    /// No tour weighs less than `weight`; `branch` is a road to decide on.
    Open { weight: i128, branch: usize },
}

pub(super) struct Ascent {
    /// The weight of one unit of cost.
    pub(super) scale: i64,
    /// How many roads have been looked at.
    pub(super) work: u64,
}

impl Ascent {
    /// Raises the bound of a tight subproblem, and bans the roads that would lift it over `ceiling`.
    pub(super) fn run(
        &mut self,
        subproblem: &mut Subproblem,
        ceiling: i128,
        budget: &Budget,
    ) -> Result<Bound, Limit> {
        let roads = &subproblem.roads;
        budget.admit::<[Road; 4]>(roads.len())?;
        let mut tree = OneTree::new(subproblem);
        let mut meter = budget.meter();
        let mut penalties = subproblem.penalties.clone();
        let mut best_penalties = penalties.clone();
        let mut direction = vec![0.0; subproblem.penalties.len()];
        // How often each road was in the tree, with the later trees counting for more.
        let (mut uses, mut all_uses) = (budget.filled(0.0, roads.len())?, 0.0);
        let (mut best, mut stalled, mut pace) = (i128::MIN, 0, FIRST_PACE);
        meter.tick()?;
        for round in 1..2 * penalties.len() + 40 {
            self.work += roads.len() as u64;
            meter.work(roads.len() as u64 / 8)?;
            let Some(weight) = tree.build(&penalties).filter(|&weight| weight <= ceiling) else {
                return Ok(Bound::Hopeless);
            };
            if let Some(tour) = tree.tour() {
                return Ok(Bound::Tour(tour));
            }
            tree.taken.iter().for_each(|&road| uses[road as usize] += round as f32);
            all_uses += round as f32;
            stalled += 1;
            if weight > best {
                (best, stalled) = (weight, 0);
                best_penalties.copy_from_slice(&penalties);
            } else if stalled == PATIENCE {
                (pace, stalled) = (pace / 2.0, 0);
                if pace < LAST_PACE {
                    break;
                }
            }
            let (share, mut norm) = (if round == 1 { 1.0 } else { TURN }, 1e-3);
            for (direction, &degree) in direction.iter_mut().zip(&tree.degrees) {
                *direction += share * ((degree - 2) as f64 - *direction);
                norm += *direction * *direction;
            }
            // A poor ceiling must not make the strides wild.
            let gap = (ceiling - weight).min(ceiling / 20) + i128::from(self.scale);
            let stride = pace * gap as f64 / norm;
            for (penalty, direction) in penalties.iter_mut().zip(&direction) {
                let moved = penalty.saturating_add((stride * direction) as i64);
                *penalty = moved.clamp(-GREATEST_PENALTY, GREATEST_PENALTY);
            }
        }

        tree.build(&best_penalties);
        for road in tree.dear_roads(&best_penalties, ceiling - best) {
            subproblem.roads[road as usize].state = Edge::Banned;
        }
        subproblem.penalties = best_penalties;
        // Deciding a heavy road that half of the trees took moves the bound most.
        let promise = |&road: &usize| {
            let doubt = (uses[road] * (all_uses - uses[road])).max(0.0);
            (doubt * ((subproblem.roads[road].weight + self.scale) as f32).sqrt()).to_bits()
        };
        let free = (0..uses.len()).filter(|&road| subproblem.roads[road].state == Edge::Free);
        Ok(free
            .max_by_key(promise)
            .map_or(Bound::Hopeless, |branch| Bound::Open { weight: best, branch }))
    }
}
