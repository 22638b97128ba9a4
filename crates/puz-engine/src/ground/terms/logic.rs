//! Building truths.

use super::{Bounds, Op, Term, Terms};

impl Terms {
    pub fn is(&mut self, term: Term, value: i64) -> Term {
        self.within(term, Bounds::new(value, value))
    }

    pub fn at_least(&mut self, term: Term, low: i64) -> Term {
        self.within(term, Bounds::new(low, i64::MAX))
    }

    pub fn equal(&mut self, left: Term, right: Term) -> Term {
        let difference = self.subtract(left, right);
        self.is(difference, 0)
    }

    pub fn within(&mut self, term: Term, wanted: Bounds) -> Term {
        let own = self.bounds(term);
        let Bounds { low, high } = Bounds::new(wanted.low.max(own.low), wanted.high.min(own.high));
        if low > high || own == Bounds::new(low, high) || self.out_of_range {
            return if low > high { Term::FALSE } else { Term::TRUE };
        }
        match self[term].clone() {
            Op::Affine { term, scale, offset } => {
                let (low, high) = if scale > 0 {
                    (low - offset, high - offset)
                } else {
                    (offset - high, offset - low)
                };
                self.within(
                    term,
                    Bounds::new(-(-low).div_euclid(scale.abs()), high.div_euclid(scale.abs())),
                )
            }
            Op::Table(..)
                if let Some(folded) = self.fold(&[term], |at| wanted.contains(at[0]).into()) =>
            {
                folded
            }
            // A sum is at one of its ends only if each part is.
            Op::Sum(parts) if high == own.low || low == own.high => {
                let at_end = |&(part, factor): &(Term, i64)| {
                    let bounds = self.bounds(part);
                    self.is(
                        part,
                        if (factor > 0) == (high == own.low) { bounds.low } else { bounds.high },
                    )
                };
                let ends: Vec<_> = parts.iter().map(at_end).collect();
                self.all(ends)
            }
            _ => self.interval(term, Bounds::new(low, high)),
        }
    }

    /// `wanted` is some of the term's values, but not all.
    pub(super) fn interval(&mut self, term: Term, wanted: Bounds) -> Term {
        match self.bounds(term) {
            Bounds::TRUTH if wanted.low == 1 => term,
            Bounds::TRUTH => self.not(term),
            _ => self.intern(Op::Within(term, wanted), Bounds::TRUTH),
        }
    }

    pub fn not(&mut self, truth: Term) -> Term {
        match self[truth].clone() {
            Op::Const(value) => self.constant(1 - value),
            Op::Not(inner) => inner,
            Op::Table(..) if let Some(folded) = self.fold(&[truth], |at| 1 - at[0]) => folded,
            Op::Within(term, inside) if inside.low == self.bounds(term).low => {
                self.at_least(term, inside.high + 1)
            }
            Op::Within(term, inside) if inside.high == self.bounds(term).high => {
                self.within(term, Bounds::new(i64::MIN, inside.low - 1))
            }
            Op::Any(options) => {
                let none: Vec<_> = options.iter().map(|&option| self.not(option)).collect();
                self.all(none)
            }
            _ => self.intern(Op::Not(truth), Bounds::TRUTH),
        }
    }

    pub fn all(&mut self, truths: impl IntoIterator<Item = Term>) -> Term {
        self.join(truths.into_iter().collect(), Term::FALSE)
    }

    pub fn any(&mut self, truths: impl IntoIterator<Item = Term>) -> Term {
        self.join(truths.into_iter().collect(), Term::TRUE)
    }

    pub fn implies(&mut self, condition: Term, consequence: Term) -> Term {
        let otherwise = self.not(condition);
        self.any([otherwise, consequence])
    }

    /// `All` if a false operand decides it, and `Any` if a true one does.
    fn join(&mut self, truths: Vec<Term>, decisive: Term) -> Term {
        let is_all = decisive == Term::FALSE;
        let neutral = if is_all { Term::TRUE } else { Term::FALSE };
        let mut flat = Vec::with_capacity(truths.len());
        for truth in truths {
            match &self[truth] {
                Op::All(inner) if is_all => {
                    flat.extend(inner.iter().map(|&part| (self.base(part), part)))
                }
                Op::Any(inner) if !is_all => {
                    flat.extend(inner.iter().map(|&part| (self.base(part), part)))
                }
                _ if truth == decisive => return decisive,
                _ if truth == neutral => {}
                _ => flat.push((self.base(truth), truth)),
            }
        }
        flat.sort_unstable();
        flat.dedup();
        let mut joined = Vec::with_capacity(flat.len());
        for group in flat.chunk_by(|a, b| a.0 == b.0) {
            match group {
                [(_, alone)] => joined.push(*alone),
                _ => {
                    joined.extend(self.join_kin(group.iter().map(|part| part.1).collect(), is_all))
                }
            }
        }
        joined.retain(|&truth| truth != neutral);
        match joined[..] {
            _ if joined.contains(&decisive) => decisive,
            [] => neutral,
            [only] => only,
            _ => self.intern(
                if is_all { Op::All(joined.into()) } else { Op::Any(joined.into()) },
                Bounds::TRUTH,
            ),
        }
    }

    /// Joins truths about one base into as few as it can.
    fn join_kin(&mut self, mut truths: Vec<Term>, is_all: bool) -> Vec<Term> {
        let joined = |values: &[i64]| {
            i64::from(if is_all { !values.contains(&0) } else { values.contains(&1) })
        };
        if let Some(folded) = self.fold(&truths, joined) {
            return vec![folded];
        }
        if truths.iter().any(
            |&truth| matches!(self[truth], Op::Not(inner) if truths.binary_search(&inner).is_ok()),
        ) {
            return vec![if is_all { Term::FALSE } else { Term::TRUE }];
        }
        if is_all {
            let base = self.base(truths[0]);
            let mut common = self.bounds(base);
            truths.retain(|&truth| match self[truth] {
                Op::Within(term, inside) if term == base => {
                    common = Bounds::new(common.low.max(inside.low), common.high.min(inside.high));
                    false
                }
                _ => true,
            });
            truths.push(self.within(base, common));
        }
        truths
    }

    pub fn if_else(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        if condition == Term::TRUE || then == otherwise {
            return then;
        } else if condition == Term::FALSE {
            return otherwise;
        }
        if let Some(folded) = self.fold(&[condition, then, otherwise], |values| {
            values[if values[0] == 1 { 1 } else { 2 }]
        }) {
            return folded;
        }
        let bounds = self.bounds(then).hull(self.bounds(otherwise));
        match (bounds, then, otherwise) {
            (Bounds::TRUTH, Term::TRUE, _) => self.any([condition, otherwise]),
            (Bounds::TRUTH, _, Term::FALSE) => self.all([condition, then]),
            (Bounds::TRUTH, _, Term::TRUE) => self.implies(condition, then),
            (Bounds::TRUTH, Term::FALSE, _) => {
                let unless = self.not(condition);
                self.all([unless, otherwise])
            }
            _ => self.intern(Op::If { condition, then, otherwise }, bounds),
        }
    }

    pub fn distinct(&mut self, mut terms: Vec<Term>) -> Term {
        terms.sort_unstable();
        match terms[..] {
            _ if terms.windows(2).any(|pair| pair[0] == pair[1]) => Term::FALSE,
            [left, right] => {
                let equal = self.equal(left, right);
                self.not(equal)
            }
            _ if terms.len() < 2 || terms.iter().all(|&term| self.as_constant(term).is_some()) => {
                Term::TRUE
            }
            _ => self.intern(Op::Distinct(terms.into()), Bounds::TRUTH),
        }
    }
}
