//! Turns terms into constraints, each into the strongest kind that its shape and size allow.

mod chains;
mod derived;
mod differences;
mod formula;

use std::collections::BTreeMap;

use formula::Formula;
use hashbrown::{HashMap, HashSet};
use search_core::propagate::{Event, Problem, Variable, Weighted};
use search_core::{Budget, Limit, Meter};

use crate::ground::{Bounds, Op, Term, Terms};

pub struct Encoder<'a> {
    pub problem: Problem,
    terms: &'a Terms,
    budget: &'a Budget<'a>,
    meter: Meter<'a>,
    /// The variables that stand for compound terms; `None` for one with too many values.
    derived: HashMap<derived::Key, Option<Leaf>>,
    /// The variable with one value, which stands for every constant.
    constant: Variable,
    /// How many more combinations of values may be tried in making tables.
    allowance: u64,
}

/// A term that a variable stands for.
#[derive(Clone)]
struct Leaf {
    term: Term,
    variable: Variable,
    /// The term's value for each of the variable's; empty where they are the same.
    values: std::sync::Arc<[i64]>,
}

impl Leaf {
    #[inline]
    fn value(&self, position: usize) -> i64 {
        self.values.get(position).copied().unwrap_or(position as i64)
    }
}

impl<'a> Encoder<'a> {
    /// The most combinations of values in a table, in a relation of two variables, and in a
    /// relation that a sum would serve for.
    const LARGEST_TABLE: u64 = 1 << 12;
    const LARGEST_RELATION: u64 = 1 << 14;
    const LARGEST_LINEAR_RELATION: u64 = 1 << 10;

    /// A field's id is its variable, and `sizes` has one entry for each.
    pub fn new(
        terms: &'a Terms,
        sizes: &[usize],
        with_tables: bool,
        budget: &'a Budget<'a>,
    ) -> Self {
        let mut problem = Problem::default();
        for &size in sizes {
            problem.add_variable(size, &[]);
        }
        let constant = problem.add_variable(1, &[]);
        let allowance = if with_tables { 1 << 23 } else { 0 };
        Self {
            problem,
            terms,
            budget,
            meter: budget.meter(),
            derived: HashMap::new(),
            constant,
            allowance,
        }
    }

    pub fn require(&mut self, truths: &[Term]) -> Result<(), Limit> {
        let mut seen = HashSet::new();
        let conjuncts = truths.iter().flat_map(|&truth| self.terms.conjuncts(truth));
        let mut conjuncts: Vec<_> = conjuncts.filter(|&truth| seen.insert(truth)).collect();
        self.gather_differences(&mut conjuncts)?;
        for truth in conjuncts {
            self.meter.work(1)?;
            self.problem.keep_ahead(self.budget)?;
            self.keep_divisors(truth)?;
            if !self.add(truth)? {
                let leaves = self.fields(truth, u64::MAX, usize::MAX).unwrap_or_default();
                self.add_check(truth, leaves);
            }
        }
        Ok(())
    }

    /// Says whether the objective could be put as a sum.
    pub fn maximize(&mut self, objective: Term) -> Result<bool, Limit> {
        let summands = self.summands(&self.terms.linear(objective).0)?;
        Ok(summands.map(|summands| self.problem.maximize(summands)).is_some())
    }

    /// Says whether it found something better than a check.
    fn add(&mut self, truth: Term) -> Result<bool, Limit> {
        let terms = self.terms;
        let is_simple =
            |&term: &Term| terms.only_field(term).is_some() || terms.as_constant(term).is_some();
        let (shape, is_negated) = match &terms[truth] {
            Op::Not(inner) => (&terms[*inner], true),
            shape => (shape, false),
        };
        match (shape, is_negated) {
            _ if is_simple(&truth) => self.add_clause(&[truth], false),
            (Op::Distinct(all), false) => self.add_distinct(all),
            (Op::Any(all), false) | (Op::All(all), true) => {
                Ok(all.iter().any(|part| !is_simple(part)) && self.tabulate(truth)?
                    || self.add_clause(all, is_negated)?)
            }
            (Op::Within(sum, bounds), false) if let Op::Sum(parts) = &terms[*sum] => {
                let is_plain = parts.iter().all(|part| is_simple(&part.0));
                let is_pair = self.fields(truth, Self::LARGEST_LINEAR_RELATION, 2).is_some();
                Ok((is_pair || !is_plain) && self.tabulate(truth)?
                    || self.add_sum(parts, *bounds)?)
            }
            _ if self.tabulate(truth)? || self.bound_each(truth)? => Ok(true),
            // A check on two variables misses little, and costs no memory.
            _ if self.fields(truth, u64::MAX, 2).is_some() => Ok(false),
            _ => self.add_clause(&[truth], false),
        }
    }

    fn add_distinct(&mut self, all: &[Term]) -> Result<bool, Limit> {
        let all = self.all_weighted(all)?;
        Ok(all.map(|all| self.problem.add_distinct(&all)).is_some())
    }

    /// Some one of the truths holds; or with `is_negated`, fails to.
    fn add_clause(&mut self, truths: &[Term], is_negated: bool) -> Result<bool, Limit> {
        let Some(truths) = self.all_weighted(truths)? else { return Ok(false) };
        let unwanted = i64::from(is_negated);
        if let [truth] = &truths[..] {
            let literals = self.problem.literals(truth.variable).zip(&truth.weights);
            literals
                .filter(|entry| *entry.1 == unwanted)
                .for_each(|(of, _)| self.problem.forbid(of));
        } else {
            let events: Vec<_> =
                truths.iter().flat_map(|truth| self.events(truth, unwanted)).collect();
            self.problem.forbid_together(events);
        }
        Ok(true)
    }

    fn add_sum(&mut self, parts: &[(Term, i64)], bounds: Bounds) -> Result<bool, Limit> {
        let summands = self.summands(parts)?;
        Ok(summands.map(|summands| self.problem.add_sum(summands, bounds.values())).is_some())
    }

    /// Tries every combination of values, if they are few enough.
    fn tabulate(&mut self, truth: Term) -> Result<bool, Limit> {
        let pair = self.fields(truth, Self::LARGEST_RELATION, 2);
        let leaves = pair.or_else(|| self.fields(truth, Self::LARGEST_TABLE, usize::MAX));
        let Some(leaves) = leaves else { return Ok(false) };
        let Some(results) = self.evaluate(truth, &leaves)? else { return Ok(false) };
        let scope: Vec<_> = leaves.iter().map(|leaf| leaf.variable).collect();
        if let [first, second] = scope[..] {
            self.problem.relate(
                first,
                second,
                &results.iter().map(|&of| of == 1).collect::<Vec<_>>(),
            );
        } else {
            let mut rows = vec![];
            self.for_each_combination(&leaves, |at, row| {
                rows.extend(row.iter().filter(|_| results[at] == 1))
            });
            self.problem.add_table(scope, &rows);
        }
        Ok(true)
    }

    fn add_check(&mut self, truth: Term, leaves: Vec<Leaf>) {
        let scope = leaves.iter().map(|leaf| leaf.variable).collect();
        let formula = Formula::new(self.terms, truth, leaves);
        self.problem
            .add_check(scope, Box::new(move |positions| formula.value_once(positions) == 1));
    }

    /// A term's value for each combination of its leaves' values, if the allowance covers them.
    fn evaluate(&mut self, term: Term, leaves: &[Leaf]) -> Result<Option<Vec<i64>>, Limit> {
        let count = self.combinations(leaves);
        let Some(allowance) = self.allowance.checked_sub(count) else { return Ok(None) };
        self.allowance = allowance;
        self.meter.work(count)?;
        let formula = Formula::new(self.terms, term, leaves.to_vec());
        let (mut registers, mut results) = (formula.registers(), vec![]);
        self.for_each_combination(leaves, |_, row| {
            results.push(formula.value(row, &mut registers))
        });
        Ok(Some(results))
    }

    /// The last leaf runs fastest.
    fn for_each_combination(&self, leaves: &[Leaf], mut visit: impl FnMut(usize, &[usize])) {
        let sizes: Vec<_> = leaves.iter().map(|leaf| self.size(leaf.variable) as usize).collect();
        let mut positions = vec![0; leaves.len()];
        for combination in 0.. {
            visit(combination, &positions);
            let Some(turned) = (0..sizes.len()).rfind(|&at| positions[at] + 1 < sizes[at]) else {
                return;
            };
            positions[turned] += 1;
            positions[turned + 1..].fill(0);
        }
    }

    /// The fields that a term reads, unless they have more combinations of values, or are more.
    fn fields(&self, term: Term, most_combinations: u64, most: usize) -> Option<Vec<Leaf>> {
        let (mut waiting, mut seen) = (vec![term], HashSet::new());
        let (mut leaves, mut combinations) = (vec![], 1u64);
        while let Some(term) = waiting.pop() {
            let term = self.terms.base(term);
            if !seen.insert(term) {
                continue;
            } else if let Some(variable) = self.terms.as_field(term) {
                combinations = combinations.saturating_mul(self.size(variable));
                leaves.push(Leaf { term, variable, values: Default::default() });
                if combinations > most_combinations || leaves.len() > most {
                    return None;
                }
            }
            waiting.extend(self.terms[term].operands());
        }
        leaves.sort_unstable_by_key(|leaf| leaf.variable);
        Some(leaves)
    }

    fn size(&self, variable: Variable) -> u64 {
        self.problem.literals(variable).len() as u64
    }

    fn combinations(&self, leaves: &[Leaf]) -> u64 {
        leaves.iter().map(|leaf| self.size(leaf.variable)).fold(1, u64::saturating_mul)
    }

    /// A term as a function of one variable, which is derived for it if need be.
    fn weighted(&mut self, term: Term) -> Result<Option<Weighted>, Limit> {
        let Some(leaf) = self.leaf(term)? else { return Ok(None) };
        let size = self.size(leaf.variable) as usize;
        self.meter.work(size as u64)?;
        let mut weights = self.budget.filled(0, size)?;
        for (position, weight) in weights.iter_mut().enumerate() {
            *weight = self.terms.value_at(term, leaf.value(position));
        }
        Ok(Some(Weighted { variable: leaf.variable, weights }))
    }

    fn all_weighted(&mut self, terms: &[Term]) -> Result<Option<Vec<Weighted>>, Limit> {
        terms.iter().map(|&term| self.weighted(term)).collect()
    }

    /// The parts of a sum, one for each variable, unless they could overflow.
    fn summands(&mut self, parts: &[(Term, i64)]) -> Result<Option<Vec<Weighted>>, Limit> {
        let magnitude = |&(part, factor): &(Term, i64)| {
            let Bounds { low, high } = self.terms.bounds(part);
            low.abs().max(high.abs()).saturating_mul(factor.saturating_abs())
        };
        if parts.iter().map(magnitude).fold(0, i64::saturating_add) >= Problem::WEIGHT_LIMIT / 2 {
            return Ok(None);
        }
        let mut totals: BTreeMap<Variable, Vec<i64>> = BTreeMap::new();
        for &(part, factor) in parts {
            let Some(Weighted { variable, weights }) = self.weighted(part)? else {
                return Ok(None);
            };
            let total = totals.entry(variable).or_insert_with(|| vec![0; weights.len()]);
            total.iter_mut().zip(weights).for_each(|(total, weight)| *total += weight * factor);
        }
        Ok(Some(
            totals.into_iter().map(|(variable, weights)| Weighted { variable, weights }).collect(),
        ))
    }

    /// Events that all happen just when a function has this value.
    fn events(&self, function: &Weighted, value: i64) -> Vec<Event> {
        let literals = self.problem.literals(function.variable).zip(&function.weights);
        let (with, without): (Vec<_>, Vec<_>) = literals.partition(|entry| *entry.1 == value);
        match with[..] {
            [(only, _)] => vec![Event::taken(only)],
            _ => without.into_iter().map(|(literal, _)| Event::removed(literal)).collect(),
        }
    }
}
