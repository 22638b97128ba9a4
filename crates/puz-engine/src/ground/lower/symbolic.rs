//! Values that depend on fields.

use std::rc::Rc;

use puz_model::{List, Mistake, Pair, Value};

use super::{Lowered, Lowering, unfit};
use crate::ground::{Bounds, Term, Terms};

#[derive(Clone)]
pub(super) enum Symbolic {
    Known(Value),
    Scalar(Scalar, Term),
    Pair(Term, Term),
    /// Any values at all, of which the term picks one, counted from 0.
    Choice(Term, Rc<[Value]>),
    List(Rc<Items>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scalar {
    Int,
    Bool,
    Enum,
    /// A graph's cell, where its names are not a range of numbers.
    Node,
}

#[derive(Clone)]
pub(super) struct Items {
    /// Each with whether it is there.
    pub items: Vec<(Term, Symbolic)>,
    /// Whether they are known to be in the list's own order.
    pub ordered: bool,
}

impl Items {
    pub fn new(items: Vec<(Term, Symbolic)>) -> Self {
        Self { items, ordered: true }
    }

    /// The items, if it is known which are there and in what order.
    pub fn fixed(&self) -> Option<Vec<Symbolic>> {
        let is_fixed = (self.ordered || self.items.len() < 2)
            && self.items.iter().all(|item| item.0 == Term::TRUE);
        is_fixed.then(|| self.items.iter().map(|item| item.1.clone()).collect())
    }
}

impl Symbolic {
    pub fn known(&self) -> Option<Value> {
        if let Self::Known(value) = self { Some(value.clone()) } else { None }
    }

    pub fn list(mut items: Items) -> Self {
        items.items.retain(|item| item.0 != Term::FALSE);
        let known = items
            .fixed()
            .and_then(|fixed| fixed.iter().map(Self::known).collect::<Option<Value>>());
        known.map_or_else(|| Self::List(Rc::new(items)), Self::Known)
    }

    pub fn is_list(&self) -> bool {
        match self {
            Self::Choice(_, values) => matches!(values[0], Value::List(_)),
            other => matches!(other, Self::List(_) | Self::Known(Value::List(_))),
        }
    }
}

impl Lowering<'_> {
    const MOST_CASES: u64 = 1 << 18;

    pub(super) fn scalar(&self, sort: Scalar, term: Term) -> Symbolic {
        self.terms.as_constant(term).map_or(Symbolic::Scalar(sort, term), |number| {
            Symbolic::Known(self.value_of(sort, number))
        })
    }

    pub(super) fn pair(&self, row: Term, col: Term) -> Symbolic {
        match (self.terms.as_constant(row), self.terms.as_constant(col)) {
            (Some(row), Some(col)) => Symbolic::Known(Value::Pair(Pair::new(row, col))),
            _ => Symbolic::Pair(row, col),
        }
    }

    fn value_of(&self, sort: Scalar, number: i64) -> Value {
        match sort {
            Scalar::Int => Value::Int(number),
            Scalar::Bool => Value::Bool(number != 0),
            Scalar::Enum => Value::Enum(number as u32),
            Scalar::Node => self.model.board.name(number as u32),
        }
    }

    fn number_of(&self, value: &Value) -> Option<(Scalar, i64)> {
        match value {
            Value::Int(number) => Some((Scalar::Int, *number)),
            Value::Bool(truth) => Some((Scalar::Bool, (*truth).into())),
            Value::Enum(id) => Some((Scalar::Enum, (*id).into())),
            Value::Name(_) => self.model.board.cell(value).map(|node| (Scalar::Node, node.into())),
            _ => None,
        }
    }

    pub(super) fn as_scalar(&mut self, value: &Symbolic) -> Option<(Scalar, Term)> {
        match value {
            Symbolic::Scalar(sort, term) => Some((*sort, *term)),
            Symbolic::Known(value) => {
                self.number_of(value).map(|(sort, number)| (sort, self.terms.constant(number)))
            }
            _ => None,
        }
    }

    pub(super) fn as_pair(&mut self, value: &Symbolic) -> Option<(Term, Term)> {
        match value {
            Symbolic::Pair(row, col) => Some((*row, *col)),
            Symbolic::Known(Value::Pair(pair)) => {
                Some((self.terms.constant(pair.row), self.terms.constant(pair.col)))
            }
            _ => None,
        }
    }

    pub(super) fn as_int(&mut self, value: &Symbolic) -> Lowered<Term> {
        if let Some((Scalar::Int, term)) = self.as_scalar(value) {
            return Ok(term);
        }
        let number = self.tabulate(&[value], |values| values[0].as_int().map(Value::Int))?;
        self.as_int(&number)
    }

    pub(super) fn as_truth(&mut self, value: &Symbolic) -> Lowered<Term> {
        let truth = self.as_scalar(value).filter(|scalar| scalar.0 == Scalar::Bool);
        Ok(self.or_fail(truth.ok_or(()))?.1)
    }

    pub(super) fn as_items(&mut self, value: &Symbolic) -> Lowered<Rc<Items>> {
        if let Symbolic::List(items) = value {
            return Ok(Rc::clone(items));
        }
        let (index, values) = self.cases(value)?;
        let lists =
            self.or_fail(values.iter().map(Value::as_list).collect::<Result<Vec<&List>, _>>())?;
        let longest = lists.iter().map(|list| list.len()).max().unwrap_or(0);
        self.steps = self
            .steps
            .saturating_add(longest.saturating_mul(lists.len() as u64))
            .min(self.allowance);
        self.tick()?;
        let mut items = vec![];
        for position in 0..longest {
            let spare = lists.iter().find_map(|list| list.get(position)).unwrap_or(Value::Int(0));
            items.push(match lists[..] {
                [_] => (Term::TRUE, Symbolic::Known(spare)),
                _ => (
                    self.terms.map(index, |case| (position < lists[case as usize].len()).into()),
                    self.choice(
                        index,
                        lists
                            .iter()
                            .map(|list| list.get(position).unwrap_or(spare.clone()))
                            .collect(),
                    ),
                ),
            });
        }
        Ok(Rc::new(Items::new(items)))
    }

    /// `values[index]`, in its simplest form. The index must lie among them.
    pub(super) fn choice(&mut self, index: Term, values: Vec<Value>) -> Symbolic {
        if let Some(index) = self.terms.as_constant(index) {
            return Symbolic::Known(values[index as usize].clone());
        }
        let numbers = values.iter().map(|value| self.number_of(value)).collect::<Option<Vec<_>>>();
        if let Some(numbers) =
            numbers.filter(|numbers| numbers.iter().all(|number| number.0 == numbers[0].0))
        {
            let term = self.terms.map(index, |case| numbers[case as usize].1);
            return self.scalar(numbers[0].0, term);
        }
        if let Ok(pairs) = values.iter().map(Value::as_pair).collect::<Result<Vec<_>, _>>() {
            let (row, col) = (
                self.terms.map(index, |case| pairs[case as usize].row),
                self.terms.map(index, |case| pairs[case as usize].col),
            );
            return self.pair(row, col);
        }
        Symbolic::Choice(index, values.into())
    }

    /// All that a value may be, and the term that picks among them.
    pub(super) fn cases(&mut self, value: &Symbolic) -> Lowered<(Term, Rc<[Value]>)> {
        Ok(match value {
            Symbolic::Known(value) => (Term::ZERO, [value.clone()].into()),
            Symbolic::Choice(index, values) => (*index, Rc::clone(values)),
            Symbolic::Scalar(sort, term) => {
                let base = self.terms.base(*term);
                let by_base = self.terms.bounds(base).size()
                    <= Terms::SMALL.max(self.terms.bounds(*term).size());
                let varying = if by_base { base } else { *term };
                let bounds = self.terms.bounds(varying);
                self.admit_cases(bounds.size())?;
                let values = bounds
                    .values()
                    .map(|at| {
                        self.value_of(
                            *sort,
                            if by_base { self.terms.value_at(*term, at) } else { at },
                        )
                    })
                    .collect();
                (self.terms.offset(varying, -bounds.low), values)
            }
            Symbolic::Pair(row, col) => {
                let (index, cases) = self.joint_cases(&[
                    &self.scalar(Scalar::Int, *row),
                    &self.scalar(Scalar::Int, *col),
                ])?;
                let pair = |case: &Vec<Value>| {
                    Value::Pair(Pair::new(
                        case[0].as_int().unwrap_or(0),
                        case[1].as_int().unwrap_or(0),
                    ))
                };
                (index, cases.iter().map(pair).collect())
            }
            Symbolic::List(items) => {
                let Some(items) = items.fixed() else {
                    return unfit("a list whose length varies is used as a whole");
                };
                let (index, cases) = self.joint_cases(&items.iter().collect::<Vec<_>>())?;
                (index, cases.into_iter().map(Value::from_iter).collect())
            }
        })
    }

    fn joint_cases(&mut self, operands: &[&Symbolic]) -> Lowered<(Term, Vec<Vec<Value>>)> {
        let (mut index, mut cases) = (Term::ZERO, vec![vec![]]);
        for operand in operands {
            let (own, values) = self.cases(operand)?;
            if own == index && values.len() == cases.len() {
                cases
                    .iter_mut()
                    .zip(values.iter())
                    .for_each(|(case, value)| case.push(value.clone()));
            } else {
                self.admit_cases(cases.len() as u64 * values.len() as u64)?;
                index = self.terms.sum([(index, values.len() as i64), (own, 1)], 0);
                cases = cases
                    .iter()
                    .flat_map(|case| {
                        values.iter().map(|value| [&case[..], std::slice::from_ref(value)].concat())
                    })
                    .collect();
            }
        }
        Ok((index, cases))
    }

    fn admit_cases(&mut self, count: u64) -> Lowered<()> {
        if count > Self::MOST_CASES {
            return unfit("an expression has too many cases to tabulate");
        }
        self.steps += count;
        Ok(self.tick()?)
    }

    /// Applies any function, by trying it on all that its operands may be.
    pub(super) fn tabulate(
        &mut self,
        operands: &[&Symbolic],
        function: impl Fn(&[Value]) -> Result<Value, Mistake>,
    ) -> Lowered<Symbolic> {
        let (index, cases) = self.joint_cases(operands)?;
        let results: Vec<_> = cases.iter().map(|case| function(case).ok()).collect();
        let fails = self.terms.map(index, |case| results[case as usize].is_none().into());
        self.fail_if(fails)?;
        let spare = self.or_fail(results.iter().flatten().next().cloned().ok_or(()))?;
        Ok(self.choice(
            index,
            results.into_iter().map(|result| result.unwrap_or_else(|| spare.clone())).collect(),
        ))
    }

    /// `options[index]`. An index that strays is brought back among them.
    pub(super) fn select(&mut self, index: Term, options: &[Symbolic]) -> Lowered<Symbolic> {
        let index = self.terms.clamp(index, Bounds::new(0, options.len() as i64 - 1));
        self.tick()?;
        if let Some(index) = self.terms.as_constant(index) {
            return Ok(options[index as usize].clone());
        }
        self.steps += options.len() as u64;
        if let Some(values) = options.iter().map(Symbolic::known).collect() {
            return Ok(self.choice(index, values));
        }
        if let Some((sorts, terms)) = options
            .iter()
            .map(|option| self.as_scalar(option))
            .collect::<Option<(Vec<_>, Vec<_>)>>()
            && sorts.iter().all(|&sort| sort == sorts[0])
        {
            let term = self.terms.select(index, &terms);
            return Ok(self.scalar(sorts[0], term));
        }
        if let Some((rows, cols)) =
            options.iter().map(|option| self.as_pair(option)).collect::<Option<(Vec<_>, Vec<_>)>>()
        {
            let (row, col) = (self.terms.select(index, &rows), self.terms.select(index, &cols));
            return Ok(self.pair(row, col));
        }
        if options.iter().all(Symbolic::is_list) {
            return self.select_list(index, options);
        }
        let (mut indices, mut values) = (vec![], vec![]);
        for option in options {
            let (own, cases) = self.cases(option)?;
            indices.push(self.terms.offset(own, values.len() as i64));
            values.extend(cases.iter().cloned());
        }
        let index = self.terms.select(index, &indices);
        Ok(self.choice(index, values))
    }

    fn select_list(&mut self, index: Term, options: &[Symbolic]) -> Lowered<Symbolic> {
        let lists =
            options.iter().map(|option| self.as_items(option)).collect::<Lowered<Vec<_>>>()?;
        let mut merged = Items { items: vec![], ordered: lists.iter().all(|list| list.ordered) };
        for position in 0..lists.iter().map(|list| list.items.len()).max().unwrap_or(0) {
            let Some(spare) = lists.iter().find_map(|list| list.items.get(position)) else { break };
            let item = |list: &Rc<Items>| {
                list.items.get(position).cloned().unwrap_or((Term::FALSE, spare.1.clone()))
            };
            let (present, values): (Vec<_>, Vec<_>) = lists.iter().map(item).unzip();
            merged.items.push((self.terms.select(index, &present), self.select(index, &values)?));
        }
        Ok(Symbolic::list(merged))
    }
}
