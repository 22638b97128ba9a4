//! Sets of what a place may hold.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub};

pub type Symbol = u8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbols(u128);

impl Symbols {
    pub const CAPACITY: usize = 128;
    pub const NONE: Self = Self(0);

    pub fn of(symbol: Symbol) -> Self {
        Self(1 << symbol)
    }

    pub fn contains(self, symbol: Symbol) -> bool {
        self.0 >> symbol & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn count(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn is_within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    /// Its member, if it has just one.
    pub fn only(self) -> Option<Symbol> {
        self.0.is_power_of_two().then_some(self.0.trailing_zeros() as Symbol)
    }

    /// In order.
    pub fn iter(self) -> impl Iterator<Item = Symbol> + Clone {
        let rests = std::iter::successors(Some(self.0), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as Symbol)
    }
}

impl FromIterator<Symbol> for Symbols {
    fn from_iter<I: IntoIterator<Item = Symbol>>(symbols: I) -> Self {
        symbols.into_iter().fold(Self::NONE, |set, symbol| set | Self::of(symbol))
    }
}

impl BitOr for Symbols {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Symbols {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Symbols {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl BitOrAssign for Symbols {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAndAssign for Symbols {
    fn bitand_assign(&mut self, other: Self) {
        self.0 &= other.0;
    }
}

/// Their union.
impl FromIterator<Self> for Symbols {
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        sets.into_iter().fold(Self::NONE, |all, set| all | set)
    }
}
