//! Takes a `min`, a `max` or a product apart, so that each operand is bound by itself.

use hashbrown::HashSet;
use search_core::Limit;

use super::Encoder;
use crate::ground::{Arithmetic, Bounds, Op, Term};

impl Encoder<'_> {
    /// Takes the objective if it is the least of several sums.
    pub fn maximize_least(&mut self, objective: Term) -> Result<bool, Limit> {
        let [(extreme, factor)] = self.terms.linear(objective).0[..] else { return Ok(false) };
        let operation = if factor > 0 { Arithmetic::Min } else { Arithmetic::Max };
        let Some(operands) = self.operands(extreme, operation) else { return Ok(false) };
        let mut sums = vec![];
        for operand in operands {
            let (mut parts, offset) = self.terms.linear(operand);
            parts.iter_mut().for_each(|part| part.1 = part.1.saturating_mul(factor.signum()));
            let Some(summands) = self.summands(&parts)? else { return Ok(false) };
            sums.push((summands, offset * factor.signum()));
        }
        sums.into_iter().for_each(|(terms, offset)| self.problem.add_to_bottleneck(terms, offset));
        Ok(true)
    }

    /// Takes a truth that only puts a ceiling on a `max`, or a floor under a `min`.
    pub(super) fn bound_each(&mut self, truth: Term) -> Result<bool, Limit> {
        let Op::Within(extreme, wanted) = self.terms[truth] else { return Ok(false) };
        let (operation, Bounds { low, high }) = match self.terms.bounds(extreme) {
            own if own.low == wanted.low => (Arithmetic::Max, Bounds::new(i64::MIN, wanted.high)),
            own if own.high == wanted.high => (Arithmetic::Min, Bounds::new(wanted.low, i64::MAX)),
            _ => return Ok(false),
        };
        let Some(operands) = self.operands(extreme, operation) else { return Ok(false) };
        for operand in operands {
            let (parts, offset) = self.terms.linear(operand);
            let bounds = Bounds::new(low.saturating_sub(offset), high.saturating_sub(offset));
            if !self.add_sum(&parts, bounds)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// If the truth gives a product its value, leaves each plain factor only the divisors of that.
    pub(super) fn keep_divisors(&mut self, truth: Term) -> Result<(), Limit> {
        let Op::Within(product, Bounds { low, high }) = self.terms[truth] else { return Ok(()) };
        if low != high || low == 0 {
            return Ok(());
        }
        let mut factors = self.operands(product, Arithmetic::Multiply).unwrap_or_default();
        factors.retain(|&factor| self.terms.only_field(factor).is_some());
        for factor in self.all_weighted(&factors)?.unwrap_or_default() {
            let literals = self.problem.literals(factor.variable).zip(factor.weights);
            let barred = literals.filter(|&(_, value)| low.checked_rem(value) != Some(0));
            barred.for_each(|(literal, _)| self.problem.forbid(literal));
        }
        Ok(())
    }

    /// The terms that a chain of one operation joins, each once. `None` if the term is no such chain.
    fn operands(&self, chain: Term, operation: Arithmetic) -> Option<Vec<Term>> {
        let (mut waiting, mut seen, mut operands) = (vec![chain], HashSet::new(), vec![]);
        while let Some(term) = waiting.pop() {
            match self.terms[term] {
                _ if !seen.insert(term) => {}
                Op::Binary(own, left, right) if own == operation => waiting.extend([left, right]),
                _ if term == chain => return None,
                _ => operands.push(term),
            }
        }
        Some(operands)
    }
}
