//! What follows for a term from the symbols that each place may hold.

use std::cell::Cell;

use super::{Place, Symbol, Symbols};
use crate::ground::terms::wrapped;
use crate::ground::{Arithmetic, Bounds, Op, Term, Terms};

pub struct Knowledge<'a> {
    terms: &'a Terms,
    bases: &'a [Symbol],
    pub held: Vec<Symbols>,
    /// How many more terms may be looked into. After that, each is taken at its own bounds.
    patience: Cell<usize>,
}

impl<'a> Knowledge<'a> {
    const DEEPEST: usize = 48;

    pub fn new(terms: &'a Terms, bases: &'a [Symbol], held: Vec<Symbols>) -> Self {
        let knowledge = Self { terms, bases, held, patience: Cell::new(0) };
        knowledge.renew_patience();
        knowledge
    }

    /// Lets it look into as many terms again as it could at first.
    pub fn renew_patience(&self) {
        self.patience.set((1 << 16) + 64 * self.terms.count());
    }

    /// The value of a term that reads one place, when that holds this symbol.
    pub fn value_at(&self, term: Term, place: Place, symbol: Symbol) -> i64 {
        self.terms.value_at(term, (symbol - self.bases[place]).into())
    }

    /// The symbols with which a term that reads one place has this value.
    pub fn giving(&self, term: Term, place: Place, value: i64) -> Symbols {
        self.held[place].iter().filter(|&it| self.value_at(term, place, it) == value).collect()
    }

    /// The conjuncts that read one place each, as what they allow there.
    pub fn tests(&self, truth: Term) -> Vec<(Place, Symbols)> {
        let test = |test| self.terms.only_field(test).map(|it| (it, self.giving(test, it, 1)));
        self.terms.conjuncts(truth).into_iter().filter_map(test).collect()
    }

    pub fn bounds(&self, term: Term) -> Bounds {
        self.bounds_within(term, Self::DEEPEST)
    }

    pub fn constant(&self, term: Term) -> Option<i64> {
        single(self.bounds(term))
    }

    fn bounds_within(&self, term: Term, depth: usize) -> Bounds {
        let own = self.terms.bounds(term);
        if own.low == own.high || depth == 0 || self.patience.get() == 0 {
            return own;
        }
        self.patience.set(self.patience.get() - 1);
        if let Some(place) = self.terms.only_field(term) {
            let values = self.held[place].iter().map(|it| self.value_at(term, place, it));
            return hull(values).unwrap_or(own);
        }
        let inner = |term: Term| self.bounds_within(term, depth - 1);
        let scaled = |term: Term, scale: i64| {
            let Bounds { low, high } = inner(term);
            let (low, high) =
                (i128::from(low) * i128::from(scale), i128::from(high) * i128::from(scale));
            (low.min(high), low.max(high))
        };
        let exactly = |value: Option<i64>| value.map_or(own, |value| Bounds::new(value, value));
        let joined = |truths: &[Term], decisive: i64| {
            let mut result = Some(1 - decisive);
            for &truth in truths {
                match single(inner(truth)) {
                    Some(value) if value == decisive => return exactly(Some(value)),
                    Some(_) => {}
                    None => result = None,
                }
            }
            exactly(result)
        };
        match &self.terms[term] {
            &Op::Affine { term, scale, offset } => {
                let (low, high) = scaled(term, scale);
                Bounds::new((low + i128::from(offset)) as i64, (high + i128::from(offset)) as i64)
            }
            Op::Sum(parts) => {
                let ends = parts.iter().map(|&(part, factor)| scaled(part, factor));
                let (low, high) = ends.fold((0, 0), |sum, ends| (sum.0 + ends.0, sum.1 + ends.1));
                Bounds::new(low as i64, high as i64)
            }
            Op::Table(index, entries) => {
                let low = self.terms.bounds(*index).low;
                exactly(
                    single(inner(*index)).and_then(|at| entries.get((at - low) as usize).copied()),
                )
            }
            &Op::Within(term, wanted) => {
                let Bounds { low, high } = inner(term);
                let may_hold = low <= wanted.high && wanted.low <= high;
                Bounds::new((wanted.contains(low) && wanted.contains(high)).into(), may_hold.into())
            }
            &Op::Not(truth) => exactly(single(inner(truth)).map(|value| 1 - value)),
            Op::All(truths) => joined(truths, 0),
            Op::Any(truths) => joined(truths, 1),
            &Op::If { condition, then, otherwise } => match single(inner(condition)) {
                Some(truth) => inner(if truth == 1 { then } else { otherwise }),
                None => inner(then).hull(inner(otherwise)),
            },
            Op::Select { .. } => self.chosen(term, inner).map_or(own, inner),
            &Op::Binary(operator @ (Arithmetic::Min | Arithmetic::Max), left, right) => {
                let (left, right) = (inner(left), inner(right));
                Bounds::new(
                    operator.apply(left.low, right.low),
                    operator.apply(left.high, right.high),
                )
            }
            &Op::Binary(operator, left, right) => {
                let both = single(inner(left)).zip(single(inner(right)));
                exactly(both.map(|(left, right)| operator.apply(left, right)))
            }
            &Op::Wrap { term, size } => exactly(single(inner(term)).map(|it| wrapped(it, size))),
            _ => own,
        }
    }

    /// The option that a choice must take.
    fn chosen(&self, choice: Term, bounds: impl Fn(Term) -> Bounds) -> Option<Term> {
        match &self.terms[choice] {
            &Op::If { condition, then, otherwise } => {
                Some(if single(bounds(condition))? == 1 { then } else { otherwise })
            }
            Op::Select { index, options } => {
                let option = single(bounds(*index))? - self.terms.bounds(*index).low;
                options.get(option as usize).copied()
            }
            _ => None,
        }
    }

    /// The term, without the choices at its root that are settled.
    pub fn resolved(&self, mut term: Term) -> Term {
        while let Some(option) = self.chosen(term, |term| self.bounds(term)) {
            term = option;
        }
        term
    }

    /// A part of the term that reads one place, and on which its value still hangs.
    pub fn open_question(&self, mut term: Term) -> Option<(Term, Place)> {
        while self.patience.get() > 0 {
            term = self.resolved(term);
            if let Some(place) = self.terms.only_field(term) {
                return self.constant(term).is_none().then_some((term, place));
            }
            term =
                self.terms[term].operands().into_iter().find(|&it| self.constant(it).is_none())?;
        }
        None
    }
}

fn single(bounds: Bounds) -> Option<i64> {
    (bounds.low == bounds.high).then_some(bounds.low)
}

fn hull(values: impl Iterator<Item = i64>) -> Option<Bounds> {
    let points = values.map(|value| Bounds::new(value, value));
    points.reduce(Bounds::hull)
}
