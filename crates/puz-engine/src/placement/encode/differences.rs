//! Gathers conditions of the form `a != b + k` into sets whose members are all distinct.

use std::collections::BTreeSet;

use hashbrown::HashMap;
use search_core::Limit;
use search_core::propagate::Weighted;

use super::Encoder;
use crate::ground::{Op, Term, Terms};

/// A function of one field, and a factor.
type Side = (Term, i64);

/// A side, by its number, plus an offset.
type Shifted = (usize, i64);

/// For each side, what it must differ from.
#[derive(Default)]
struct Differences {
    sides: Vec<Side>,
    numbers: HashMap<Side, usize>,
    unlike: Vec<BTreeSet<Shifted>>,
}

impl Encoder<'_> {
    /// Takes the plain differences out of the conditions, and covers them with greedy cliques.
    pub(super) fn gather_differences(&mut self, truths: &mut Vec<Term>) -> Result<(), Limit> {
        let mut differences = Differences::default();
        for truth in std::mem::take(truths) {
            self.meter.work(1)?;
            truths.extend((!differences.add(self.terms, truth)).then_some(truth));
        }
        self.budget.admit::<[Shifted; 2]>(differences.unlike.iter().map(BTreeSet::len).sum())?;
        let mut uncovered = differences.unlike.clone();
        for first in 0..differences.sides.len() {
            while let Some(&second) = uncovered[first].first() {
                let clique = differences.clique(first, second);
                self.meter.work((clique.len() * differences.unlike[first].len()) as u64)?;
                let mut members = vec![];
                for &(side, offset) in &clique {
                    for &(other, shift) in &clique {
                        uncovered[side].remove(&(other, shift.wrapping_sub(offset)));
                    }
                    members.extend(self.shifted(differences.sides[side], offset)?);
                }
                self.problem.keep_ahead(self.budget)?;
                self.problem.add_distinct(&members);
            }
        }
        Ok(())
    }

    fn shifted(&mut self, (term, factor): Side, offset: i64) -> Result<Option<Weighted>, Limit> {
        let mut side = self.weighted(term)?;
        let weights = side.iter_mut().flat_map(|side| &mut side.weights);
        weights.for_each(|weight| *weight = weight.wrapping_mul(factor).wrapping_add(offset));
        Ok(side)
    }
}

impl Differences {
    /// Says whether the truth only bars a value or two of a sum of two sides.
    fn add(&mut self, terms: &Terms, truth: Term) -> bool {
        let sum = terms.base(truth);
        let Op::Sum(parts) = &terms[sum] else { return false };
        let [(left, left_factor), (right, right_factor)] = parts[..] else { return false };
        let fields = terms.only_field(left).zip(terms.only_field(right));
        if fields.is_none_or(|(one, other)| one == other) {
            return false;
        }
        let Some(barred) = barred_values(terms, truth, sum) else { return false };
        let [a, b] = [(left, left_factor), (right, -right_factor)].map(|side| self.number(side));
        for value in barred {
            self.unlike[a].insert((b, value));
            self.unlike[b].insert((a, -value));
        }
        true
    }

    fn number(&mut self, side: Side) -> usize {
        *self.numbers.entry(side).or_insert_with(|| {
            self.sides.push(side);
            self.unlike.push(BTreeSet::new());
            self.sides.len() - 1
        })
    }

    fn differ(&self, (side, offset): Shifted, (other, shift): Shifted) -> bool {
        shift.checked_sub(offset).is_some_and(|gap| self.unlike[side].contains(&(other, gap)))
    }

    /// Of the offsets with which the next side could join, it takes the one that keeps most others.
    fn clique(&self, first: usize, second: Shifted) -> Vec<Shifted> {
        let mut clique = vec![(first, 0), second];
        let mut candidates: Vec<_> = self.unlike[first].iter().copied().collect();
        loop {
            candidates.retain(|&other| self.differ(clique[clique.len() - 1], other));
            let Some(rivals) = candidates.chunk_by(|a, b| a.0 == b.0).next() else { return clique };
            let kept = |&&next: &&Shifted| {
                candidates.iter().filter(|&&other| self.differ(next, other)).count()
            };
            clique.extend(rivals.iter().max_by_key(kept));
        }
    }
}

fn barred_values(terms: &Terms, truth: Term, sum: Term) -> Option<Vec<i64>> {
    const MOST_BARRED: usize = 2;
    if let Op::Not(equal) = terms[truth]
        && let Op::Within(inner, bounds) = terms[equal]
        && inner == sum
        && bounds.size() == 1
    {
        return Some(vec![bounds.low]);
    }
    let range = Some(terms.bounds(sum)).filter(|range| range.size() <= Terms::SMALL)?;
    let barred = range.values().filter(|&value| terms.value_at(truth, value) == 0);
    let barred: Vec<_> = barred.take(MOST_BARRED + 1).collect();
    (barred.len() <= MOST_BARRED && 2 * barred.len() < range.size() as usize).then_some(barred)
}
