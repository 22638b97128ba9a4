//! Replaces a sum of variables that all differ by a choice among the sets of values that make it.
//! Each value is then either taken by one of the variables or missing from the chosen set.

use super::Exclusions;
use crate::propagate::bits::Bits;
use crate::propagate::problem::Sum;
use crate::propagate::{Literal, Problem};
use crate::{Limit, Meter};

const MOST_VALUES: usize = 12;
const MOST_SETS: usize = 40;

/// Says how many sums it replaced. The exclusions do not cover what it adds.
pub fn list_combinations(
    problem: &mut Problem,
    exclusions: &Exclusions,
    meter: &mut Meter,
) -> Result<usize, Limit> {
    let (sums, mut reach) =
        (std::mem::take(&mut problem.sums), Bits::empty(problem.literal_count()));
    let count = sums.len();
    for sum in sums {
        let Some(weights) = shared_weights(&sum) else {
            problem.sums.push(sum);
            continue;
        };
        meter.work((1 << weights.len()) + reach.words.len() as u64)?;
        let takers = |value: usize| {
            let literals = sum.terms.iter().map(|of| problem.literals(of.variable).start + value);
            let mut literals: Vec<Literal> = literals.collect();
            literals.sort_unstable();
            literals
        };
        let takers: Vec<_> = (0..weights.len()).map(takers).collect();
        let all_differ = takers.iter().all(|rivals| {
            rivals.iter().all(|&literal| {
                exclusions.mark(literal, &mut reach);
                rivals.iter().all(|&rival| reach.contains(rival))
            })
        });
        match all_differ
            .then(|| sets_that_make(&sum, weights))
            .filter(|sets| sets.len() <= MOST_SETS)
        {
            None => problem.sums.push(sum),
            Some(sets) if sets.is_empty() => problem.forbid_together([]),
            Some(sets) => {
                let inputs: Vec<_> = sum.terms.iter().map(|term| term.variable).collect();
                let choice = problem.add_variable(sets.len(), &inputs);
                for (value, takers) in takers.into_iter().enumerate() {
                    let choices = problem.literals(choice).zip(&sets);
                    let without = choices.filter(|&(_, set)| set >> value & 1 == 0);
                    problem.covers.push(takers.into_iter().chain(without.map(|(of, _)| of)));
                }
            }
        }
    }
    Ok(count - problem.sums.len())
}

/// The weights of a few values, if they are the same for every term.
fn shared_weights(sum: &Sum) -> Option<&[i64]> {
    let weights = &sum.terms.first()?.weights;
    let is_small = sum.terms.len() <= weights.len() && weights.len() <= MOST_VALUES;
    let is_shared = sum.terms.iter().all(|term| term.weights == *weights);
    (is_small && is_shared && !sum.is_bottleneck).then_some(weights)
}

fn sets_that_make(sum: &Sum, weights: &[i64]) -> Vec<usize> {
    let total = |set: usize| -> i64 {
        (0..weights.len()).filter(|value| set >> value & 1 == 1).map(|value| weights[value]).sum()
    };
    let sized =
        (0..1usize << weights.len()).filter(|set| set.count_ones() as usize == sum.terms.len());
    sized.filter(|&set| (sum.least..=sum.most).contains(&total(set))).collect()
}
