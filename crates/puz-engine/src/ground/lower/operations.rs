//! The operators, on values that depend on fields. What has no rule here is tabulated.

use puz_model::{Binary, List, Unary, Value};

use super::symbolic::{Items, Scalar, Symbolic};
use super::{Lowered, Lowering};
use crate::ground::{Arithmetic, Bounds, Term};

impl Lowering<'_> {
    pub(super) fn unary(&mut self, operator: Unary, operand: &Symbolic) -> Lowered<Symbolic> {
        let (sort, term) = match (operator, operand) {
            (Unary::Negate, _) => {
                return self.binary(Binary::Multiply, operand, &Symbolic::Known(Value::Int(-1)));
            }
            (Unary::Not, Symbolic::Scalar(Scalar::Bool, truth)) => {
                (Scalar::Bool, self.terms.not(*truth))
            }
            (Unary::Abs, Symbolic::Scalar(Scalar::Int, number)) => {
                (Scalar::Int, self.terms.absolute(*number))
            }
            (Unary::Row, Symbolic::Pair(place, _)) | (Unary::Col, Symbolic::Pair(_, place)) => {
                (Scalar::Int, *place)
            }
            (Unary::Clockwise, Symbolic::Pair(row, col)) => {
                return Ok(Symbolic::Pair(*col, self.terms.sum([(*row, -1)], 0)));
            }
            _ => return self.tabulate(&[operand], |values| operator.apply(&values[0])),
        };
        Ok(self.scalar(sort, term))
    }

    pub(super) fn binary(
        &mut self,
        operator: Binary,
        left: &Symbolic,
        right: &Symbolic,
    ) -> Lowered<Symbolic> {
        if let (Symbolic::Known(left), Symbolic::Known(right)) = (left, right) {
            return self.or_fail(operator.apply(left, right)).map(Symbolic::Known);
        }
        let result = match operator {
            Binary::Equal | Binary::NotEqual => {
                let equal = self.equal(left, right)?;
                Some(if operator == Binary::Equal { equal } else { self.terms.not(equal) })
            }
            Binary::Less => self.less(left, right, false),
            Binary::LessOrEqual => self.less(left, right, true),
            Binary::Greater => self.less(right, left, false),
            Binary::GreaterOrEqual => self.less(right, left, true),
            Binary::In if right.is_list() => Some(self.is_in(left, right)?),
            Binary::In | Binary::Divide | Binary::Leaps => None,
            _ => match self.calculate(operator, left, right)? {
                Some(result) => return Ok(result),
                None => None,
            },
        };
        match result {
            Some(truth) => Ok(self.scalar(Scalar::Bool, truth)),
            None => self.tabulate(&[left, right], |values| operator.apply(&values[0], &values[1])),
        }
    }

    fn calculate(
        &mut self,
        operator: Binary,
        left: &Symbolic,
        right: &Symbolic,
    ) -> Lowered<Option<Symbolic>> {
        if left.is_list() && right.is_list() {
            let (left, right) = (self.as_items(left)?, self.as_items(right)?);
            let items = [&left.items[..], &right.items].concat();
            return Ok(Some(Symbolic::list(Items {
                items,
                ordered: left.ordered && right.ordered,
            })));
        }
        let mut widened = |value: &Symbolic| match self.as_scalar(value) {
            Some((Scalar::Int, number)) => Some((false, (number, number))),
            _ => self.as_pair(value).map(|pair| (true, pair)),
        };
        let (Some((left_is_pair, left)), Some((right_is_pair, right))) =
            (widened(left), widened(right))
        else {
            return Ok(None);
        };
        let row = self.whole(operator, left.0, right.0)?;
        if !left_is_pair && !right_is_pair {
            return Ok(Some(self.scalar(Scalar::Int, row)));
        }
        let col = self.whole(operator, left.1, right.1)?;
        Ok(Some(self.pair(row, col)))
    }

    fn whole(&mut self, operator: Binary, left: Term, right: Term) -> Lowered<Term> {
        let division = match operator {
            Binary::Add => return Ok(self.terms.add(left, right)),
            Binary::Subtract => return Ok(self.terms.subtract(left, right)),
            Binary::Multiply => return Ok(self.terms.binary(Arithmetic::Multiply, left, right)),
            Binary::Remainder => Arithmetic::Remainder,
            _ => Arithmetic::Quotient,
        };
        let by_zero = self.terms.is(right, 0);
        self.fail_if(by_zero)?;
        Ok(self.terms.binary(division, left, right))
    }

    pub(super) fn equal(&mut self, left: &Symbolic, right: &Symbolic) -> Lowered<Term> {
        self.tick()?;
        if let (Some((sort, left)), Some((other, right))) =
            (self.as_scalar(left), self.as_scalar(right))
            && sort == other
        {
            return Ok(self.terms.equal(left, right));
        }
        if let (Some(left), Some(right)) = (self.as_pair(left), self.as_pair(right)) {
            let parts = [self.terms.equal(left.0, right.0), self.terms.equal(left.1, right.1)];
            return Ok(self.terms.all(parts));
        }
        if left.is_list()
            && right.is_list()
            && let (Some(left), Some(right)) =
                (self.as_items(left)?.fixed(), self.as_items(right)?.fixed())
        {
            let parts = left
                .iter()
                .zip(&right)
                .map(|(left, right)| self.equal(left, right))
                .collect::<Lowered<Vec<_>>>()?;
            return Ok(if left.len() == right.len() { self.terms.all(parts) } else { Term::FALSE });
        }
        let equal =
            self.tabulate(&[left, right], |values| Ok(Value::Bool(values[0] == values[1])))?;
        self.as_truth(&equal)
    }

    pub(super) fn less(
        &mut self,
        left: &Symbolic,
        right: &Symbolic,
        or_equal: bool,
    ) -> Option<Term> {
        let gap = i64::from(!or_equal);
        if let (Some(left), Some(right)) = (self.as_pair(left), self.as_pair(right)) {
            let (rows, cols) =
                (self.terms.subtract(right.0, left.0), self.terms.subtract(right.1, left.1));
            let in_row = [self.terms.is(rows, 0), self.terms.at_least(cols, gap)];
            let ways = [self.terms.at_least(rows, 1), self.terms.all(in_row)];
            return Some(self.terms.any(ways));
        }
        let ((sort, left), (other, right)) = (self.as_scalar(left)?, self.as_scalar(right)?);
        let difference = self.terms.subtract(right, left);
        (sort == other && sort != Scalar::Node).then(|| self.terms.at_least(difference, gap))
    }

    fn is_in(&mut self, wanted: &Symbolic, list: &Symbolic) -> Lowered<Term> {
        if let (
            Symbolic::Scalar(Scalar::Int, number),
            Symbolic::Known(Value::List(List::Range { first, last })),
        ) = (wanted, list)
        {
            return Ok(self.terms.within(*number, Bounds::new(*first, *last)));
        }
        let mut hits = vec![];
        for (present, item) in &self.as_items(list)?.items {
            let equal = self.equal(wanted, item)?;
            hits.push(self.terms.all([*present, equal]));
        }
        Ok(self.terms.any(hits))
    }

    /// `whole[index]`
    pub(super) fn index(&mut self, whole: &Symbolic, index: &Symbolic) -> Lowered<Symbolic> {
        let rules = &self.model.rules;
        let Symbolic::List(list) = whole else {
            return match index {
                Symbolic::List(_) if whole.is_list() => {
                    self.map_items(index, &mut |this, index| this.index(whole, index))
                }
                _ => self.tabulate(&[whole, index], |values| rules.index(&values[0], &values[1])),
            };
        };
        if index.is_list() {
            return self.map_items(index, &mut |this, index| this.index(whole, index));
        } else if !list.ordered {
            return super::unfit("a list of moving pieces is indexed");
        }
        let place = self.as_int(index)?;
        let mut position = self.terms.offset(place, -1);
        let length = self.terms.sum(list.items.iter().map(|item| (item.0, 1)), 0);
        let beyond = self.terms.subtract(length, place);
        let inside = [self.terms.at_least(place, 1), self.terms.at_least(beyond, 0)];
        let inside = self.terms.all(inside);
        self.fail_unless(inside)?;
        if list.fixed().is_none() {
            // It is as far in as there are places where fewer than `place` items have come.
            let (mut missing, mut passed) = (place, vec![]);
            for (present, _) in &list.items {
                missing = self.terms.subtract(missing, *present);
                passed.push((self.terms.at_least(missing, 1), 1));
                self.tick()?;
            }
            position = self.terms.sum(passed, 0);
        }
        self.select(position, &list.items.iter().map(|item| item.1.clone()).collect::<Vec<_>>())
    }

    /// Applies a function to each item that is there.
    pub(super) fn map_items(
        &mut self,
        list: &Symbolic,
        function: &mut dyn FnMut(&mut Self, &Symbolic) -> Lowered<Symbolic>,
    ) -> Lowered<Symbolic> {
        let list = self.as_items(list)?;
        let mut mapped = Items { items: vec![], ordered: list.ordered };
        for (present, item) in &list.items {
            mapped.items.extend(
                self.under(*present, |this| function(this, item))?.map(|item| (*present, item)),
            );
        }
        Ok(Symbolic::list(mapped))
    }
}
