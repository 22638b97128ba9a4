//! Costs are whole numbers of a unit, so that they add and compare exactly.

use crate::{Cost, Mistake, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Whole,
    /// For models with a decimal cost or weight.
    Billionth,
}

impl Unit {
    /// A cost of 1.
    pub const fn one(self) -> Cost {
        match self {
            Self::Whole => 1,
            Self::Billionth => 1_000_000_000,
        }
    }

    /// Rounds a number to this unit. The result also fits an `i64`.
    pub fn measure(self, number: &Value) -> Result<Cost, Mistake> {
        let units = match number {
            Value::Decimal(decimal) => (decimal * self.one() as f64).round() as i128,
            whole => i128::from(whole.as_int()?) * i128::from(self.one()),
        };
        if units < 0 {
            return Err(Mistake::NegativeCost(number.show(&[])));
        }
        i64::try_from(units).map(i64::unsigned_abs).map_err(|_| Mistake::CostTooLarge)
    }

    /// With up to 6 decimal places.
    pub fn show(self, cost: Cost) -> String {
        if self == Self::Whole {
            return cost.to_string();
        }
        let millionths = cost / 1000 + u64::from(cost % 1000 >= 500);
        let text = format!("{}.{:06}", millionths / 1_000_000, millionths % 1_000_000);
        text.trim_end_matches('0').trim_end_matches('.').into()
    }
}
