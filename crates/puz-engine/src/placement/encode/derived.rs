//! Gives a compound term a variable of its own, tied to its operands by constraints. The operands
//! decide it, so the number of solutions stays the same.

use search_core::Limit;
use search_core::propagate::{Event, Variable, Weighted};

use super::{Encoder, Formula, Leaf};
use crate::ground::{Arithmetic, Bounds, Op, Term};

/// A term. For a sum of which only that is asked, also the interval that it may lie in.
pub type Key = (Term, Option<Bounds>);

impl Encoder<'_> {
    const MOST_VALUES: u64 = 1 << 14;

    /// The variable of which a term is a function.
    pub(super) fn leaf(&mut self, term: Term) -> Result<Option<Leaf>, Limit> {
        let mut waiting = vec![(self.key(term), false)];
        while let Some((key, has_operands)) = waiting.pop() {
            self.meter.work(1)?;
            self.problem.keep_ahead(self.budget)?;
            if self.known(key).is_some() {
                continue;
            }
            let leaf = if has_operands { self.derive(key)? } else { self.derive_from_fields(key)? };
            if has_operands || leaf.is_some() {
                self.derived.insert(key, leaf);
            } else {
                waiting.push((key, true));
                waiting.extend(
                    self.terms[key.0].operands().into_iter().map(|of| (self.key(of), false)),
                );
            }
        }
        Ok(self.known(self.key(term)).flatten())
    }

    fn key(&self, mut term: Term) -> Key {
        const FEW_VALUES: u64 = 16;
        let base = self.terms.base(term);
        if !matches!(self.terms[base], Op::Sum(_)) || self.terms.bounds(base).size() <= FEW_VALUES {
            return (base, None);
        }
        while term != base {
            match self.terms[term] {
                Op::Within(inner, bounds) if inner == base => return (base, Some(bounds)),
                ref function => term = function.operands()[0],
            }
        }
        (base, None)
    }

    fn known(&self, key @ (term, _): Key) -> Option<Option<Leaf>> {
        let variable = match self.terms[term] {
            Op::Const(_) => self.constant,
            Op::Field(variable) => variable,
            _ => return self.derived.get(&key).cloned(),
        };
        Some(Some(Leaf { term, variable, values: Default::default() }))
    }

    /// One table over its fields, unless a simpler constraint would say as much.
    fn derive_from_fields(&mut self, (term, interval): Key) -> Result<Option<Leaf>, Limit> {
        let shape = &self.terms[term];
        let is_plain =
            shape.operands().iter().all(|&operand| self.terms.only_field(operand).is_some());
        let most = match shape {
            Op::All(_) | Op::Any(_) if is_plain => 0,
            Op::Sum(_) if interval.is_some() => 0,
            Op::Sum(_) if is_plain => 2,
            _ => usize::MAX,
        };
        let leaves = self.fields(term, Self::LARGEST_TABLE, most);
        leaves.map_or(Ok(None), |leaves| self.derive_by_table(term, &leaves))
    }

    /// Its operands have had their turn.
    fn derive(&mut self, (term, interval): Key) -> Result<Option<Leaf>, Limit> {
        let terms = self.terms;
        if let Op::Sum(parts) = &terms[term] {
            return self.derive_sum(term, parts, interval);
        }
        let Some(operands) = self.all_weighted(&terms[term].operands())? else { return Ok(None) };
        match terms[term] {
            Op::All(_) => Ok(Some(self.derive_junction(term, &operands, 1))),
            Op::Any(_) => Ok(Some(self.derive_junction(term, &operands, 0))),
            Op::If { .. } => {
                self.derive_selection(term, &operands[0], &operands[1..], &|truth| 1 - truth)
            }
            Op::Select { index, .. } => {
                let first = terms.bounds(index).low;
                self.derive_selection(term, &operands[0], &operands[1..], &|index| index - first)
            }
            _ => self.derive_by_trial(term, &operands),
        }
    }

    fn add_derived(&mut self, term: Term, values: Vec<i64>, operands: &[Weighted]) -> Leaf {
        let variables = operands.iter().map(|operand| operand.variable);
        let inputs: Vec<Variable> = variables.filter(|&of| of != self.constant).collect();
        Leaf {
            term,
            variable: self.problem.add_variable(values.len(), &inputs),
            values: values.into(),
        }
    }

    fn derive_by_table(&mut self, term: Term, leaves: &[Leaf]) -> Result<Option<Leaf>, Limit> {
        let Some(results) = self.evaluate(term, leaves)? else { return Ok(None) };
        let values = sorted(results.clone());
        let mut rows = vec![];
        self.for_each_combination(leaves, |at, row| {
            rows.extend(row.iter().copied().chain(values.binary_search(&results[at])));
        });
        let mut scope: Vec<_> = leaves.iter().map(|leaf| leaf.variable).collect();
        let variable = self.problem.add_variable(values.len(), &scope);
        scope.push(variable);
        self.problem.add_table(scope, &rows);
        Ok(Some(Leaf { term, variable, values: values.into() }))
    }

    /// Each value of the variable stands for a stretch of the sum's: one number, or what lies below,
    /// in or above the interval.
    fn derive_sum(
        &mut self,
        term: Term,
        parts: &[(Term, i64)],
        interval: Option<Bounds>,
    ) -> Result<Option<Leaf>, Limit> {
        let range = self.terms.bounds(term);
        let starts = match interval {
            Some(Bounds { low, high }) => sorted(
                [range.low, low, high + 1].into_iter().filter(|&of| range.contains(of)).collect(),
            ),
            None if range.size() <= Self::MOST_VALUES => range.values().collect(),
            None => return Ok(None),
        };
        let Some(summands) = self.summands(parts)? else { return Ok(None) };
        let ends: Vec<_> = starts[1..].iter().map(|next| next - 1).chain([range.high]).collect();
        let leaf = self.add_derived(term, starts.clone(), &summands);
        let less = |limits: &[i64]| [&summands[..], &[negated(leaf.variable, limits)]].concat();
        if starts == ends {
            self.problem.add_sum(less(&starts), 0..=0);
        } else {
            self.problem.add_sum(less(&starts), 0..=i64::MAX);
            self.problem.add_sum(less(&ends), i64::MIN..=0);
        }
        Ok(Some(leaf))
    }

    /// A truth that has the `usual` value just when all its operands have.
    fn derive_junction(&mut self, term: Term, operands: &[Weighted], usual: i64) -> Leaf {
        let leaf = self.add_derived(term, vec![usual, 1 - usual], operands);
        let is_usual = Event::taken(self.problem.literals(leaf.variable).start);
        let mut all_usual = vec![is_usual.opposite()];
        for operand in operands {
            all_usual.extend(self.events(operand, usual));
            for (literal, &weight) in self.problem.literals(operand.variable).zip(&operand.weights)
            {
                if weight != usual {
                    self.problem.forbid_together([is_usual, Event::taken(literal)]);
                }
            }
        }
        self.problem.forbid_together(all_usual);
        leaf
    }

    /// It equals the option at the place that the index gives.
    fn derive_selection(
        &mut self,
        term: Term,
        index: &Weighted,
        options: &[Weighted],
        place: &dyn Fn(i64) -> i64,
    ) -> Result<Option<Leaf>, Limit> {
        const MOST_NOGOODS: usize = 1 << 20;
        let values = sorted(options.iter().flat_map(|option| &option.weights).copied().collect());
        if index.weights.len().saturating_mul(values.len()) > MOST_NOGOODS {
            return Ok(None);
        }
        let leaf = self.add_derived(term, values, &[options, std::slice::from_ref(index)].concat());
        let first = self.problem.literals(leaf.variable).start;
        for (picker, &picked) in self.problem.literals(index.variable).zip(&index.weights) {
            let option = &options[place(picked) as usize];
            self.meter.work((option.weights.len() + leaf.values.len()) as u64)?;
            let mut sources = vec![vec![]; leaf.values.len()];
            for (source, weight) in self.problem.literals(option.variable).zip(&option.weights) {
                let position = leaf.values.partition_point(|value| value < weight);
                sources[position].push(Event::removed(source));
                let events =
                    [Event::taken(picker), Event::taken(source), Event::removed(first + position)];
                self.problem.forbid_together(events);
            }
            for (own, sources) in (first..).zip(sources) {
                self.problem
                    .forbid_together(sources.into_iter().chain([picker, own].map(Event::taken)));
            }
        }
        Ok(Some(leaf))
    }

    /// A table over its operands' variables, or failing that a check.
    fn derive_by_trial(
        &mut self,
        term: Term,
        operands: &[Weighted],
    ) -> Result<Option<Leaf>, Limit> {
        let terms = self.terms;
        let mut leaves: Vec<Leaf> = vec![];
        for operand in terms[term].operands() {
            let Some(leaf) = self.leaf(operand)? else { return Ok(None) };
            // One value for a whole stretch of a sum would not serve another use of that sum.
            if leaves.iter().any(|other| other.term == leaf.term && other.variable != leaf.variable)
            {
                return Ok(None);
            }
            leaves.extend(Some(leaf).filter(|leaf| leaf.variable != self.constant));
        }
        leaves.sort_unstable_by_key(|leaf| leaf.variable);
        leaves.dedup_by_key(|leaf| leaf.variable);
        if self.combinations(&leaves) <= Self::LARGEST_TABLE
            && let Some(leaf) = self.derive_by_table(term, &leaves)?
        {
            return Ok(Some(leaf));
        } else if terms.bounds(term).size() > Self::MOST_VALUES {
            return Ok(None);
        }
        let leaf = self.add_derived(term, terms.bounds(term).values().collect(), operands);
        if let Op::Binary(extreme @ (Arithmetic::Min | Arithmetic::Max), ..) = terms[term] {
            let own = negated(leaf.variable, &leaf.values);
            let side = if extreme == Arithmetic::Min { 0..=i64::MAX } else { i64::MIN..=0 };
            for operand in operands {
                self.problem.add_sum(vec![operand.clone(), own.clone()], side.clone());
            }
        }
        let scope = leaves.iter().chain([&leaf]).map(|leaf| leaf.variable).collect();
        let (formula, own) = (Formula::new(terms, term, leaves), leaf.clone());
        let agrees = move |positions: &[usize]| {
            formula.value_once(positions) == own.value(positions[positions.len() - 1])
        };
        self.problem.add_check(scope, Box::new(agrees));
        Ok(Some(leaf))
    }
}

fn negated(variable: Variable, values: &[i64]) -> Weighted {
    Weighted { variable, weights: values.iter().map(|value| -value).collect() }
}

fn sorted(mut values: Vec<i64>) -> Vec<i64> {
    values.sort_unstable();
    values.dedup();
    values
}
