//! Building numbers.

use puz_model::Binary;

use super::{Bounds, Op, Term, Terms};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Multiply,
    Quotient,
    Remainder,
    Min,
    Max,
}

impl Arithmetic {
    /// Dividing by zero gives 0.
    #[inline]
    pub fn apply(self, left: i64, right: i64) -> i64 {
        match self {
            Self::Multiply => left.saturating_mul(right),
            Self::Quotient => Binary::Quotient.whole(left, right).unwrap_or(0),
            Self::Remainder => Binary::Remainder.whole(left, right).unwrap_or(0),
            Self::Min => left.min(right),
            Self::Max => left.max(right),
        }
    }
}

impl Terms {
    pub fn add(&mut self, left: Term, right: Term) -> Term {
        self.sum([(left, 1), (right, 1)], 0)
    }

    pub fn subtract(&mut self, left: Term, right: Term) -> Term {
        self.sum([(left, 1), (right, -1)], 0)
    }

    pub fn offset(&mut self, term: Term, offset: i64) -> Term {
        self.sum([(term, 1)], offset)
    }

    /// A term as a constant plus other terms with factors.
    pub fn linear(&self, term: Term) -> (Vec<(Term, i64)>, i64) {
        let (inner, scale, offset) = match self[term] {
            Op::Const(value) => return (vec![], value),
            Op::Affine { term, scale, offset } => (term, scale, offset),
            _ => (term, 1, 0),
        };
        match &self[inner] {
            Op::Sum(parts) => (
                parts.iter().map(|&(part, factor)| (part, factor.saturating_mul(scale))).collect(),
                offset,
            ),
            _ => (vec![(inner, scale)], offset),
        }
    }

    pub fn sum(&mut self, parts: impl IntoIterator<Item = (Term, i64)>, offset: i64) -> Term {
        let (mut flat, mut offset) = (vec![], i128::from(offset));
        for (part, factor) in parts {
            self.add_linear(part, factor, &mut flat, &mut offset);
        }
        flat.sort_unstable_by_key(|&(part, _)| (self.base(part), part));
        let bases: Vec<_> =
            flat.iter().map(|&(part, factor)| (self.base(part), part, factor)).collect();
        let mut merged = vec![];
        for group in bases.chunk_by(|a, b| a.0 == b.0) {
            let terms: Vec<_> = group.iter().map(|part| part.1).collect();
            let total = |values: &[i64]| {
                let products = values
                    .iter()
                    .zip(group)
                    .map(|(&value, part)| i128::from(value) * i128::from(part.2));
                products.fold(0i128, i128::saturating_add).clamp(i64::MIN.into(), i64::MAX.into())
                    as i64
            };
            match (terms[0] != terms[terms.len() - 1]).then(|| self.fold(&terms, total)).flatten() {
                Some(folded) => self.add_linear(folded, 1, &mut merged, &mut offset),
                None => merged.extend(group.chunk_by(|a, b| a.1 == b.1).map(|same| {
                    (
                        same[0].1,
                        same.iter().fold(0i64, |factor, part| factor.saturating_add(part.2)),
                    )
                })),
            }
        }
        merged.retain(|part| part.1 != 0);
        match merged[..] {
            [] => self.scaled(Term::ZERO, 1, offset),
            [(term, factor)] => self.scaled(term, factor.into(), offset),
            [(_, first), ..] => {
                let sign = first.signum();
                merged.iter_mut().for_each(|part| part.1 = part.1.saturating_mul(sign));
                let ends =
                    merged.iter().map(|&(part, factor)| self.scaled_ends(part, factor.into()));
                let (low, high) = ends.fold((0i128, 0i128), |(low, high), ends| {
                    (low.saturating_add(ends.0), high.saturating_add(ends.1))
                });
                let bounds = self.fit(low, high);
                let sum = self.intern(Op::Sum(merged.into()), bounds);
                self.scaled(sum, sign.into(), offset)
            }
        }
    }

    fn add_linear(
        &mut self,
        term: Term,
        factor: i64,
        parts: &mut Vec<(Term, i64)>,
        offset: &mut i128,
    ) {
        let (inner, constant) = self.linear(term);
        self.work += inner.len() as u64;
        *offset = offset.saturating_add(i128::from(constant) * i128::from(factor));
        for (part, inner_factor) in inner {
            let product = i128::from(inner_factor) * i128::from(factor);
            parts.push((part, self.fit(product, product).low));
        }
    }

    fn scaled_ends(&self, term: Term, scale: i128) -> (i128, i128) {
        let Bounds { low, high } = self.bounds(term);
        let (a, b) = (scale.saturating_mul(low.into()), scale.saturating_mul(high.into()));
        (a.min(b), a.max(b))
    }

    pub(super) fn scaled(&mut self, term: Term, scale: i128, offset: i128) -> Term {
        if let Op::Affine { term, scale: inner, offset: shift } = self[term] {
            return self.scaled(
                term,
                scale.saturating_mul(inner.into()),
                offset.saturating_add(scale.saturating_mul(shift.into())),
            );
        }
        if (scale, offset) == (1, 0) {
            return term;
        }
        let (low, high) = self.scaled_ends(term, scale);
        let bounds = self.fit(low.saturating_add(offset), high.saturating_add(offset));
        let (scale, offset) = (self.fit(scale, scale).low, self.fit(offset, offset).low);
        self.intern(Op::Affine { term, scale, offset }, bounds)
    }

    pub fn binary(&mut self, operator: Arithmetic, left: Term, right: Term) -> Term {
        let (a, b) = (self.bounds(left), self.bounds(right));
        match (operator, self.as_constant(left), self.as_constant(right)) {
            (Arithmetic::Multiply, Some(factor), _) => return self.sum([(right, factor)], 0),
            (Arithmetic::Multiply, _, Some(factor)) => return self.sum([(left, factor)], 0),
            (Arithmetic::Min, ..) if a.high <= b.low => return left,
            (Arithmetic::Min, ..) if b.high <= a.low => return right,
            (Arithmetic::Max, ..) if a.high <= b.low => return right,
            (Arithmetic::Max, ..) if b.high <= a.low => return left,
            _ => {}
        }
        if let Some(folded) =
            self.fold(&[left, right], |values| operator.apply(values[0], values[1]))
        {
            return folded;
        }
        let widest = a.low.abs().max(a.high.abs());
        let bounds = match operator {
            Arithmetic::Quotient if b.low <= 0 && b.high >= 0 => Bounds::new(-widest, widest),
            Arithmetic::Remainder => Bounds::new((b.low + 1).min(0), (b.high - 1).max(0)),
            _ => {
                let corners = [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)];
                let corners = corners.map(|(a, b)| i128::from(operator.apply(a, b)));
                self.fit(
                    corners.into_iter().fold(i128::MAX, i128::min),
                    corners.into_iter().fold(i128::MIN, i128::max),
                )
            }
        };
        self.intern(Op::Binary(operator, left, right), bounds)
    }

    pub fn absolute(&mut self, term: Term) -> Term {
        let negated = self.sum([(term, -1)], 0);
        let greater = self.binary(Arithmetic::Max, term, negated);
        self.binary(Arithmetic::Max, greater, Term::ZERO)
    }

    pub fn clamp(&mut self, term: Term, bounds: Bounds) -> Term {
        let (low, high) = (self.constant(bounds.low), self.constant(bounds.high));
        let raised = self.binary(Arithmetic::Max, term, low);
        self.binary(Arithmetic::Min, raised, high)
    }

    /// Clamps a term, and makes the result the base of whatever is built on it.
    pub fn narrow(&mut self, term: Term, bounds: Bounds) -> Term {
        let (raised, high) = (
            self.clamp(term, Bounds::new(bounds.low, Bounds::GREATEST)),
            self.constant(bounds.high),
        );
        let own = self.bounds(raised);
        self.intern(
            Op::Binary(Arithmetic::Min, raised, high),
            Bounds::new(own.low.min(bounds.high), own.high.min(bounds.high)),
        )
    }

    /// Brings a row or a column into `1..=size`.
    pub fn wrap(&mut self, term: Term, size: i64) -> Term {
        let term = self.unwrapped(term, size);
        let Bounds { low, high } = self.bounds(term);
        match self.as_constant(term) {
            Some(place) => self.constant(wrapped(place, size)),
            None if low >= 1 && high <= size => term,
            None => self.intern(Op::Wrap { term, size }, Bounds::new(1, size)),
        }
    }

    /// A simpler term that wraps to the same place.
    pub fn unwrapped(&mut self, term: Term, size: i64) -> Term {
        let (mut parts, offset) = self.linear(term);
        for part in &mut parts {
            if let Op::Wrap { term, size: own } = self[part.0]
                && own == size
            {
                part.0 = term;
            }
        }
        self.sum(parts, offset)
    }

    /// `options[index]`. The index must lie among them.
    pub fn select(&mut self, index: Term, options: &[Term]) -> Term {
        let Bounds { low, high } = self.bounds(index);
        if self.out_of_range {
            return Term::ZERO;
        }
        let reached = &options[low as usize..=high as usize];
        self.work += reached.len() as u64 / 8;
        if reached.iter().all(|&option| option == reached[0]) {
            return reached[0];
        }
        if let [otherwise, then] = *reached {
            let condition = self.is(index, high);
            return self.if_else(condition, then, otherwise);
        }
        if let Some(entries) =
            reached.iter().map(|&option| self.as_constant(option)).collect::<Option<Vec<_>>>()
        {
            return self.map(index, |at| entries[(at - low) as usize]);
        }
        let bounds = reached
            .iter()
            .map(|&option| self.bounds(option))
            .fold(self.bounds(reached[0]), Bounds::hull);
        self.intern(Op::Select { index, options: reached.into() }, bounds)
    }
}

/// A row or column, counted from 1, on a board whose edges are joined.
#[inline]
pub fn wrapped(place: i64, size: i64) -> i64 {
    (place - 1).rem_euclid(size) + 1
}
