//! What the operators do to values.

use std::cmp::Ordering;

use crate::{Binary, List, Mistake, Pair, Rules, Unary, Value};

impl Unary {
    pub fn apply(self, operand: &Value) -> Result<Value, Mistake> {
        let negated = |number: i64| number.checked_neg().ok_or(Mistake::Overflow);
        Ok(match (self, operand) {
            (Self::Not, _) => Value::Bool(!operand.as_bool()?),
            (Self::Negate, _) => Binary::Multiply.apply(operand, &Value::Int(-1))?,
            (Self::Row, _) => Value::Int(operand.as_pair()?.row),
            (Self::Col, _) => Value::Int(operand.as_pair()?.col),
            (Self::Abs, Value::Decimal(number)) => Value::Decimal(number.abs()),
            (Self::Abs, _) => Value::Int(operand.as_int()?.checked_abs().ok_or(Mistake::Overflow)?),
            (Self::Sqrt, _) if operand.as_decimal()? < 0.0 => return Err(Mistake::NegativeRoot),
            (Self::Sqrt, _) => Value::Decimal(operand.as_decimal()?.sqrt()),
            (Self::Clockwise, _) => {
                let Pair { row, col } = operand.as_pair()?;
                Value::Pair(Pair::new(col, negated(row)?))
            }
        })
    }
}

impl Binary {
    pub fn apply(self, left: &Value, right: &Value) -> Result<Value, Mistake> {
        Ok(Value::Bool(match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::Less => left.compare(right)?.is_lt(),
            Self::LessOrEqual => left.compare(right)?.is_le(),
            Self::Greater => left.compare(right)?.is_gt(),
            Self::GreaterOrEqual => left.compare(right)?.is_ge(),
            Self::In => match right {
                Value::Table(table) => table.contains_key(left),
                list => list.as_list()?.position(left).is_some(),
            },
            Self::Leaps => return leaps(left.as_int()?, right.as_int()?),
            _ => return self.calculate(left, right),
        }))
    }

    fn calculate(self, left: &Value, right: &Value) -> Result<Value, Mistake> {
        let pairwise = |a: Pair, b: Pair| {
            Ok(Value::Pair(Pair::new(self.whole(a.row, b.row)?, self.whole(a.col, b.col)?)))
        };
        match (left, right) {
            (Value::Int(a), Value::Int(b)) if self.keeps_whole() => {
                self.whole(*a, *b).map(Value::Int)
            }
            (Value::Pair(a), Value::Pair(b)) => pairwise(*a, *b),
            (Value::Pair(a), Value::Int(b)) => pairwise(*a, Pair::new(*b, *b)),
            (Value::Int(a), Value::Pair(b)) => pairwise(Pair::new(*a, *a), *b),
            (Value::List(a), Value::List(b)) => {
                List::admit(a.len().saturating_add(b.len()))?;
                Ok(a.items()?.chain(b.items()?).collect())
            }
            _ => self.decimal(left.as_decimal()?, right.as_decimal()?).map(Value::Decimal),
        }
    }

    /// Whether it makes a whole number of two.
    #[inline]
    pub(super) fn keeps_whole(self) -> bool {
        use Binary::*;
        matches!(self, Add | Subtract | Multiply | Quotient | Remainder)
    }

    /// Such an operator, on whole numbers.
    #[inline]
    pub fn whole(self, left: i64, right: i64) -> Result<i64, Mistake> {
        let rounds_away = || left.wrapping_rem(right) != 0 && (left < 0) != (right < 0);
        let result = match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            _ if right == 0 => return Err(Mistake::DivisionByZero),
            Self::Remainder => {
                Some(left.wrapping_rem(right) + if rounds_away() { right } else { 0 })
            }
            _ => left.checked_div(right).map(|quotient| quotient - i64::from(rounds_away())),
        };
        result.ok_or(Mistake::Overflow)
    }

    fn decimal(self, left: f64, right: f64) -> Result<f64, Mistake> {
        let result = match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            _ if right == 0.0 => return Err(Mistake::DivisionByZero),
            Self::Quotient => (left / right).floor(),
            Self::Remainder => left - right * (left / right).floor(),
            _ => left / right,
        };
        if result.is_finite() { Ok(result) } else { Err(Mistake::Overflow) }
    }
}

impl Value {
    pub fn compare(&self, other: &Self) -> Result<Ordering, Mistake> {
        Ok(match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::Pair(a), Self::Pair(b)) => a.cmp(b),
            (Self::Enum(a), Self::Enum(b)) => a.cmp(b),
            (Self::Name(a), Self::Name(b)) => a.cmp(b),
            (Self::Int(_), Self::Name(_)) => Ordering::Less,
            (Self::Name(_), Self::Int(_)) => Ordering::Greater,
            _ => self.as_decimal()?.partial_cmp(&other.as_decimal()?).unwrap_or(Ordering::Equal),
        })
    }
}

impl Rules {
    /// `whole[index]`
    pub fn index(&self, whole: &Value, index: &Value) -> Result<Value, Mistake> {
        if let Value::Table(table) = whole
            && let Some(value) = table.get(index)
        {
            return Ok(value.clone());
        }
        match (whole, index) {
            (_, Value::List(indices)) => {
                indices.items()?.map(|index| self.index(whole, &index)).collect()
            }
            (Value::Table(_), _) => Err(Mistake::MissingKey(self.show(index))),
            _ => {
                let (list, place) = (whole.as_list()?, index.as_int()?);
                let item =
                    u64::try_from(place).ok().and_then(|place| list.get(place.checked_sub(1)?));
                item.ok_or_else(|| Mistake::IndexOutOfRange {
                    index: place.to_string(),
                    range: format!("1..{}", list.len()),
                })
            }
        }
    }
}

fn leaps(a: i64, b: i64) -> Result<Value, Mistake> {
    let both_signs = |number: i64| Ok([number, number.checked_neg().ok_or(Mistake::Overflow)?]);
    let (long, short) = (both_signs(a)?, both_signs(b)?);
    let turned = |a| short.into_iter().flat_map(move |b| [Pair::new(a, b), Pair::new(b, a)]);
    let mut leaps: Vec<_> = long.into_iter().flat_map(turned).collect();
    leaps.sort();
    leaps.dedup();
    Ok(leaps.into_iter().map(Value::Pair).collect())
}
