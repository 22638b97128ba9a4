//! Gathers conditions of the form `a != b` into sets whose members are all distinct.

use std::collections::BTreeSet;

use hashbrown::HashMap;
use search_core::Limit;
use search_core::propagate::Weighted;

use super::Encoder;
use crate::ground::{Op, Term};

/// `term * factor + offset`, for a function of one field.
type Side = (Term, i64, i64);

impl Encoder<'_> {
    /// Takes the plain differences out of the conditions, and covers them with greedy cliques.
    pub(super) fn gather_differences(&mut self, truths: &mut Vec<Term>) -> Result<(), Limit> {
        let (mut sides, mut numbers) = (vec![], HashMap::new());
        let mut neighbours: Vec<BTreeSet<usize>> = vec![];
        truths.retain(|&truth| {
            let Some(both) = self.difference(truth) else { return true };
            let [a, b] = both.map(|side| {
                *numbers.entry(side).or_insert_with(|| {
                    sides.push(side);
                    neighbours.push(BTreeSet::new());
                    sides.len() - 1
                })
            });
            neighbours[a].insert(b);
            neighbours[b].insert(a);
            false
        });
        let mut uncovered = neighbours.clone();
        for first in 0..sides.len() {
            while let Some(&second) = uncovered[first].first() {
                let mut clique = vec![first, second];
                let mut candidates: Vec<_> =
                    neighbours[first].intersection(&neighbours[second]).copied().collect();
                while let Some(&next) = candidates.first() {
                    self.meter.work(candidates.len() as u64)?;
                    clique.push(next);
                    candidates.retain(|other| neighbours[next].contains(other));
                }
                let mut members = vec![];
                for &member in &clique {
                    clique.iter().for_each(|other| _ = uncovered[member].remove(other));
                    members.extend(self.side(sides[member])?);
                }
                self.problem.add_distinct(&members);
            }
        }
        Ok(())
    }

    fn difference(&self, truth: Term) -> Option<[Side; 2]> {
        let terms = self.terms;
        let Op::Not(equal) = terms[truth] else { return None };
        let Op::Within(sum, bounds) = terms[equal] else { return None };
        let Op::Sum(parts) = &terms[sum] else { return None };
        let [(left, left_factor), (right, right_factor)] = parts[..] else { return None };
        let is_plain = terms.only_field(left).is_some() && terms.only_field(right).is_some();
        (is_plain && bounds.size() == 1)
            .then_some([(left, left_factor, 0), (right, -right_factor, bounds.low)])
    }

    fn side(&mut self, (term, factor, offset): Side) -> Result<Option<Weighted>, Limit> {
        let mut side = self.weighted(term)?;
        let weights = side.iter_mut().flat_map(|side| &mut side.weights);
        weights.for_each(|weight| *weight = weight.wrapping_mul(factor).wrapping_add(offset));
        Ok(side)
    }
}
