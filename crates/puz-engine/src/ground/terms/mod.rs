//! Whole-number expressions over fields. Each is simplified as it is built, stored once, and
//! knows its bounds. A truth is 0 or 1. Operands come before the terms that use them.

mod arithmetic;
mod logic;

use std::ops::{Index, RangeInclusive};
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

pub use arithmetic::{Arithmetic, wrapped};

use super::FieldId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(u32);

impl Term {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1);
    pub const FALSE: Self = Self::ZERO;
    pub const TRUE: Self = Self::ONE;

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Const(i64),
    Field(FieldId),
    /// The code in the case's picture at a pair, which wraps as the board does. Off the board it
    /// is the number of the legend's entries.
    Terrain {
        row: Term,
        col: Term,
    },
    /// `term * scale + offset`, of a term that is not itself one.
    Affine {
        term: Term,
        scale: i64,
        offset: i64,
    },
    /// Two or more terms with their factors, of which the first is positive.
    Sum(Arc<[(Term, i64)]>),
    /// An entry for each value within the term's bounds, from the lowest.
    Table(Term, Arc<[i64]>),
    /// Every comparison is this, or its `Not`, on a difference.
    Within(Term, Bounds),
    Not(Term),
    All(Arc<[Term]>),
    Any(Arc<[Term]>),
    If {
        condition: Term,
        then: Term,
        otherwise: Term,
    },
    /// An option for each value within the index's bounds, from the lowest.
    Select {
        index: Term,
        options: Arc<[Term]>,
    },
    Binary(Arithmetic, Term, Term),
    /// A row or column brought into `1..=size`.
    Wrap {
        term: Term,
        size: i64,
    },
    Distinct(Arc<[Term]>),
}

impl Op {
    pub fn operands(&self) -> Vec<Term> {
        match self {
            Self::Const(_) | Self::Field(_) => vec![],
            Self::Affine { term, .. } | Self::Wrap { term, .. } => vec![*term],
            Self::Table(term, _) | Self::Within(term, _) | Self::Not(term) => vec![*term],
            Self::Terrain { row: a, col: b } | Self::Binary(_, a, b) => vec![*a, *b],
            Self::If { condition, then, otherwise } => vec![*condition, *then, *otherwise],
            Self::Sum(parts) => parts.iter().map(|part| part.0).collect(),
            Self::All(terms) | Self::Any(terms) | Self::Distinct(terms) => terms.to_vec(),
            Self::Select { index, options } => [&[*index], &options[..]].concat(),
        }
    }

    fn weight(&self) -> usize {
        match self {
            Self::Sum(parts) => parts.len(),
            Self::All(terms)
            | Self::Any(terms)
            | Self::Distinct(terms)
            | Self::Select { options: terms, .. } => terms.len(),
            _ => 1,
        }
    }
}

/// Both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bounds {
    pub low: i64,
    pub high: i64,
}

impl Bounds {
    pub const TRUTH: Self = Self::new(0, 1);
    /// Numbers stay this near to 0, so that adding two never overflows.
    pub const GREATEST: i64 = (1 << 62) - 1;

    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub fn size(self) -> u64 {
        self.high.abs_diff(self.low).saturating_add(1)
    }

    #[inline]
    pub fn contains(self, value: i64) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn values(self) -> RangeInclusive<i64> {
        self.low..=self.high
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }
}

#[derive(Clone, Debug)]
pub struct Terms {
    nodes: Vec<(Op, Bounds)>,
    known: HashMap<Op, Term>,
    work: u64,
    out_of_range: bool,
}

impl Default for Terms {
    fn default() -> Self {
        let mut terms = Self { nodes: vec![], known: HashMap::new(), work: 0, out_of_range: false };
        terms.constant(0);
        terms.constant(1);
        terms
    }
}

impl Index<Term> for Terms {
    type Output = Op;

    fn index(&self, term: Term) -> &Op {
        &self.nodes[term.index()].0
    }
}

impl Terms {
    /// Whatever depends only on one term with at most this many values is folded into a table.
    pub const SMALL: u64 = 512;
    const LARGEST_TABLE: u64 = 1 << 20;

    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    /// How much building has been done.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// Whether a number or a table grew too large. If so, the terms mean nothing.
    pub fn out_of_range(&self) -> bool {
        self.out_of_range
    }

    pub fn bounds(&self, term: Term) -> Bounds {
        self.nodes[term.index()].1
    }

    pub fn as_constant(&self, term: Term) -> Option<i64> {
        if let Op::Const(value) = self[term] { Some(value) } else { None }
    }

    pub fn as_field(&self, term: Term) -> Option<FieldId> {
        if let Op::Field(field) = self[term] { Some(field) } else { None }
    }

    /// The truths that must all hold for this one to.
    pub fn conjuncts(&self, truth: Term) -> Vec<Term> {
        match &self[truth] {
            Op::All(parts) => parts.to_vec(),
            _ if truth == Term::TRUE => vec![],
            _ => vec![truth],
        }
    }

    /// The innermost term of which this one is a plain function.
    pub fn base(&self, mut term: Term) -> Term {
        while let Op::Affine { term: inner, .. }
        | Op::Table(inner, _)
        | Op::Within(inner, _)
        | Op::Not(inner) = self[term]
        {
            term = inner;
        }
        term
    }

    /// Its value when its [`base`](Self::base) has that one.
    pub fn value_at(&self, term: Term, base: i64) -> i64 {
        match &self[term] {
            Op::Const(value) => *value,
            Op::Affine { term, scale, offset } => {
                self.value_at(*term, base).wrapping_mul(*scale).wrapping_add(*offset)
            }
            Op::Table(index, entries) => {
                let entry = self.value_at(*index, base).wrapping_sub(self.bounds(*index).low);
                entries.get(entry as usize).copied().unwrap_or_default()
            }
            Op::Within(term, bounds) => bounds.contains(self.value_at(*term, base)).into(),
            Op::Not(truth) => 1 - self.value_at(*truth, base),
            _ => base,
        }
    }

    /// The field of which it is a plain function, if there is one.
    pub fn only_field(&self, term: Term) -> Option<FieldId> {
        self.as_field(self.base(term))
    }

    /// The field to which a test leaves one value, and that value.
    pub fn pinned(&self, test: Term) -> Option<(FieldId, i64)> {
        match self[test] {
            Op::Field(field) => Some((field, 1)),
            Op::Not(truth) => Some((self.as_field(truth)?, 0)),
            Op::Within(term, Bounds { low, high }) if low == high => {
                Some((self.as_field(term)?, low))
            }
            _ => None,
        }
    }

    /// The roots and all that they are made of, operands first.
    pub fn within_terms(&self, roots: impl IntoIterator<Item = Term>) -> Vec<Term> {
        let (mut waiting, mut seen): (Vec<_>, _) = (roots.into_iter().collect(), HashSet::new());
        while let Some(term) = waiting.pop() {
            if seen.insert(term) {
                waiting.extend(self[term].operands());
            }
        }
        let mut terms: Vec<_> = seen.into_iter().collect();
        terms.sort_unstable();
        terms
    }

    /// The fields that the roots read, in order.
    pub fn fields(&self, roots: impl IntoIterator<Item = Term>) -> Vec<FieldId> {
        let mut fields: Vec<_> =
            self.within_terms(roots).into_iter().filter_map(|term| self.as_field(term)).collect();
        fields.sort_unstable();
        fields
    }

    pub fn constant(&mut self, value: i64) -> Term {
        let bounds = self.fit(value.into(), value.into());
        self.store(Op::Const(bounds.low), bounds)
    }

    pub fn field(&mut self, field: FieldId, bounds: Bounds) -> Term {
        self.intern(Op::Field(field), bounds)
    }

    pub(super) fn terrain(&mut self, row: Term, col: Term, codes: Bounds) -> Term {
        self.intern(Op::Terrain { row, col }, codes)
    }

    /// Any function of a term, which is called with values within the term's bounds.
    pub fn map(&mut self, term: Term, function: impl Fn(i64) -> i64) -> Term {
        if let Some(folded) = self.fold(&[term], |values| function(values[0])) {
            return folded;
        }
        if self.bounds(term).size() > Self::LARGEST_TABLE {
            self.out_of_range = true;
            return Term::ZERO;
        }
        self.table(term, self.bounds(term).values().map(function).collect())
    }

    /// Tabulates a function of terms, if they are constants or share one small base.
    fn fold(&mut self, operands: &[Term], function: impl Fn(&[i64]) -> i64) -> Option<Term> {
        let mut bases = operands
            .iter()
            .filter(|&&term| self.as_constant(term).is_none())
            .map(|&term| self.base(term));
        let base = bases.next().unwrap_or(Term::ZERO);
        if self.out_of_range
            || self.bounds(base).size() > Self::SMALL
            || bases.any(|other| other != base)
        {
            return None;
        }
        let mut values = vec![0; operands.len()];
        let entries = self.bounds(base).values().map(|at| {
            values
                .iter_mut()
                .zip(operands)
                .for_each(|(value, &term)| *value = self.value_at(term, at));
            function(&values)
        });
        let entries = entries.collect();
        Some(self.table(base, entries))
    }

    /// The simplest term that has these entries.
    fn table(&mut self, index: Term, entries: Vec<i64>) -> Term {
        self.work += entries.len() as u64 / 8;
        let first = self.bounds(index).low;
        let (low, high) = entries
            .iter()
            .fold((i64::MAX, i64::MIN), |(low, high), &entry| (low.min(entry), high.max(entry)));
        let bounds = self.fit(low.into(), high.into());
        if low == high || self.out_of_range {
            return self.constant(low);
        }
        let runs = entries.chunk_by(|a, b| a == b).count();
        if bounds == Bounds::TRUTH && runs <= 3 {
            let start = entries.iter().position(|&entry| entry != entries[0]).unwrap_or_default();
            let length = entries[start..].iter().take_while(|&&entry| entry != entries[0]).count();
            let changed = self.interval(
                index,
                Bounds::new(first + start as i64, first + (start + length) as i64 - 1),
            );
            return if entries[0] == 0 { changed } else { self.not(changed) };
        }
        let slope = entries[1] - entries[0];
        if entries.windows(2).all(|pair| pair[1] - pair[0] == slope) {
            return self.scaled(
                index,
                slope.into(),
                i128::from(entries[0]) - i128::from(slope) * i128::from(first),
            );
        }
        self.intern(Op::Table(index, entries.into()), bounds)
    }

    fn fit(&mut self, low: i128, high: i128) -> Bounds {
        let greatest = i128::from(Bounds::GREATEST);
        self.out_of_range |= low < -greatest || high > greatest;
        Bounds::new(low.clamp(-greatest, greatest) as i64, high.clamp(-greatest, greatest) as i64)
    }

    fn intern(&mut self, op: Op, bounds: Bounds) -> Term {
        if bounds.low == bounds.high { self.constant(bounds.low) } else { self.store(op, bounds) }
    }

    fn store(&mut self, op: Op, bounds: Bounds) -> Term {
        self.work += op.weight() as u64;
        *self.known.entry(op).or_insert_with_key(|op| {
            self.nodes.push((op.clone(), bounds));
            Term(self.nodes.len() as u32 - 1)
        })
    }
}
