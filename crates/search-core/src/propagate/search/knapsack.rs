//! The best solution where one sum is the only constraint, from a table of the best gain for each
//! total. Halving the variables finds the values again, so no table of choices is kept.

use fearless_simd::{Level, dispatch};

use crate::propagate::propagator::Propagator;
use crate::propagate::{Network, Solution, Variable};
use crate::{Budget, Limit};

/// Stays negative whatever gains are added to it.
const UNREACHED: i64 = i64::MIN / 2;

pub struct Knapsack {
    /// The variables that add to the total. The others have their best value in `solution`.
    items: Vec<Item>,
    solution: Solution,
    least: i64,
    most: i64,
}

struct Item {
    variable: Variable,
    choices: Vec<Choice>,
}

#[derive(Clone, Copy)]
struct Choice {
    position: usize,
    /// Over the lightest that its variable has left.
    weight: usize,
    gain: i64,
}

impl Knapsack {
    pub fn fits(network: &Network) -> bool {
        let census = network.census();
        let groups = census.at_most_one + census.exactly_one + census.conflicts;
        (census.sums, groups + census.clauses + census.tables + census.checks) == (1, 0)
    }

    /// For the values that the propagator has left, on a network that [fits](Self::fits).
    pub fn new(root: &Propagator) -> Option<Self> {
        let (problem, sum) = (&root.network.problem, &root.network.sums[0]);
        let gains = problem.objective_weights()?;
        let best = |variable| root.members(variable).max_by_key(|&literal| gains[literal]);
        let solution = (0..problem.variable_count()).map(|of| Some(problem.position(best(of)?)));
        let open = sum.terms.iter().enumerate().filter(|(_, term)| root.size(term.variable) > 1);
        let items = open.map(|(at, term)| {
            let choice = |literal| {
                let position = problem.position(literal);
                let weight = (term.weights[position] - root.term_range(0, at).low) as usize;
                Choice { position, weight, gain: gains[literal] }
            };
            Item {
                variable: term.variable,
                choices: root.members(term.variable).map(choice).collect(),
            }
        });
        let total = root.total(0);
        let (least, most) = (sum.least - total.low, sum.most.min(total.high) - total.low);
        Some(Self {
            items: items.collect(),
            solution: solution.collect::<Option<_>>()?,
            least,
            most,
        })
    }

    /// In a propagator's units.
    pub fn work(&self) -> u64 {
        const ENTRIES_FOR_A_UNIT: u64 = 16;
        let choices: usize = self.items.iter().map(|item| item.choices.len()).sum();
        (choices as u64).saturating_mul(self.most as u64) / ENTRIES_FOR_A_UNIT
    }

    pub fn best(mut self, budget: &Budget) -> Result<Option<Solution>, Limit> {
        let gains = best_gains(&self.items, self.most as usize, budget)?;
        let totals = (self.least.max(0) as usize..gains.len()).filter(|&total| gains[total] >= 0);
        let Some(total) = totals.max_by_key(|&total| gains[total]) else { return Ok(None) };
        drop(gains);
        let mut waiting = vec![(&self.items[..], total)];
        while let Some((items, total)) = waiting.pop() {
            if let [item] = items {
                let fitting = item.choices.iter().filter(|choice| choice.weight == total);
                let choice = fitting.max_by_key(|choice| choice.gain).expect("a reached total");
                self.solution[item.variable] = choice.position;
            } else if !items.is_empty() {
                let (early, late) = items.split_at(items.len() / 2);
                let (first, second) =
                    (best_gains(early, total, budget)?, best_gains(late, total, budget)?);
                let shares = total + 1 - second.len()..first.len();
                let share = shares.max_by_key(|&share| first[share] + second[total - share]);
                let share = share.expect("a reached total");
                waiting.extend([(early, share), (late, total - share)]);
            }
        }
        Ok(Some(self.solution))
    }
}

/// For each total that the items may make, up to `most`.
fn best_gains(items: &[Item], most: usize, budget: &Budget) -> Result<Vec<i64>, Limit> {
    budget.admit::<[i64; 2]>(most)?;
    let (mut gains, mut next, mut meter) = (vec![0], vec![], budget.meter());
    for Item { choices, .. } in items {
        let heaviest = choices.iter().map(|choice| choice.weight).max().unwrap_or(0);
        next.clear();
        next.resize((gains.len() + heaviest).min(most + 1), UNREACHED);
        for &Choice { weight, gain, .. } in choices.iter().filter(|choice| choice.weight <= most) {
            meter.work(1 + gains.len() as u64 / 16)?;
            let pairs = next[weight..].iter_mut().zip(&gains);
            dispatch!(Level::new(), _ => pairs.for_each(|(best, before)| *best = (before + gain).max(*best)));
        }
        std::mem::swap(&mut gains, &mut next);
    }
    Ok(gains)
}
