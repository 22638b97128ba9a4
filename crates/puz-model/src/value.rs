//! What expressions evaluate to.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use hashbrown::HashMap;

use crate::Mistake;

/// A grid cell, counted from 1, or a direction. Pairs are ordered as a page is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pair {
    pub row: i64,
    pub col: i64,
}

impl Pair {
    pub const ZERO: Self = Self::new(0, 0);
    pub const UP: Self = Self::new(-1, 0);
    pub const LEFT: Self = Self::new(0, -1);
    pub const RIGHT: Self = Self::new(0, 1);
    pub const DOWN: Self = Self::new(1, 0);
    pub const ORTHOGONAL: [Self; 4] = [Self::UP, Self::LEFT, Self::RIGHT, Self::DOWN];

    pub const fn new(row: i64, col: i64) -> Self {
        Self { row, col }
    }
}

/// A graph's node is its name: an `Int` if that is a number, else a `Name`.
#[derive(Clone, Debug)]
pub enum Value {
    Int(i64),
    Bool(bool),
    /// Always finite.
    Decimal(f64),
    Pair(Pair),
    Name(Arc<str>),
    /// An index into [`crate::Rules::enum_values`].
    Enum(u32),
    List(List),
    Table(Arc<HashMap<Value, Value>>),
}

impl Value {
    pub fn as_int(&self) -> Result<i64, Mistake> {
        if let Self::Int(number) = self { Ok(*number) } else { Err(self.is_not("a whole number")) }
    }

    pub fn as_decimal(&self) -> Result<f64, Mistake> {
        if let Self::Decimal(number) = self { Ok(*number) } else { Ok(self.as_int()? as f64) }
    }

    pub(crate) fn as_bool(&self) -> Result<bool, Mistake> {
        if let Self::Bool(truth) = self { Ok(*truth) } else { Err(self.is_not("true or false")) }
    }

    pub fn as_pair(&self) -> Result<Pair, Mistake> {
        if let Self::Pair(pair) = self { Ok(*pair) } else { Err(self.is_not("a pair")) }
    }

    pub fn as_list(&self) -> Result<&List, Mistake> {
        if let Self::List(list) = self { Ok(list) } else { Err(self.is_not("a list")) }
    }

    /// One direction, or a list of them.
    pub(crate) fn as_directions(&self) -> Result<Vec<Pair>, Mistake> {
        let direction = |value: &Self| match value.as_pair()? {
            Pair::ZERO => Err(Mistake::NoDirection),
            pair => Ok(pair),
        };
        match self {
            Self::List(list) => list.items()?.map(|item| direction(&item)).collect(),
            one => Ok(vec![direction(one)?]),
        }
    }

    fn is_not(&self, expected: &'static str) -> Mistake {
        Mistake::WrongType { value: self.show(&[]), expected }
    }

    /// As it would be typed in a file. A long list is cut short.
    pub fn show(&self, enum_values: &[String]) -> String {
        const SHOWN_ITEMS: u64 = 12;
        match self {
            Self::Int(number) => number.to_string(),
            Self::Bool(truth) => truth.to_string(),
            Self::Decimal(number) => number.to_string(),
            Self::Pair(Pair { row, col }) => format!("({row}, {col})"),
            Self::Name(name) => name.to_string(),
            Self::Enum(id) => {
                enum_values.get(*id as usize).map_or("an enum value", |name| name).into()
            }
            Self::List(List::Range { first, last }) => format!("{first}..{last}"),
            Self::List(list) => {
                let shown = (0..SHOWN_ITEMS).map_while(|at| list.get(at));
                let shown: Vec<_> = shown.map(|item| item.show(enum_values)).collect();
                let rest = if list.len() > SHOWN_ITEMS { ", …" } else { "" };
                format!("[{}{rest}]", shown.join(", "))
            }
            Self::Table(_) => "a table".into(),
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Decimal(a), Self::Decimal(b)) => a == b,
            (Self::Int(a), Self::Decimal(b)) | (Self::Decimal(b), Self::Int(a)) => *a as f64 == *b,
            (Self::Pair(a), Self::Pair(b)) => a == b,
            (Self::Name(a), Self::Name(b)) => a == b,
            (Self::Enum(a), Self::Enum(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            (Self::Table(a), Self::Table(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match self {
            Self::Int(number) => number.hash(hasher),
            Self::Bool(truth) => truth.hash(hasher),
            // A whole decimal equals its `Int`.
            Self::Decimal(number) => (*number as i64).hash(hasher),
            Self::Pair(pair) => pair.hash(hasher),
            Self::Name(name) => name.hash(hasher),
            Self::Enum(id) => id.hash(hasher),
            Self::List(list) => {
                list.items().into_iter().flatten().for_each(|item| item.hash(hasher))
            }
            Self::Table(table) => table.len().hash(hasher),
        }
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        Self::List(List::Items(items.into_iter().collect()))
    }
}

/// A range takes no memory, so it may be longer than the limit until something walks it.
#[derive(Clone, Debug)]
pub enum List {
    Range { first: i64, last: i64 },
    Items(Arc<[Value]>),
}

impl List {
    #[inline]
    pub fn len(&self) -> u64 {
        match self {
            Self::Range { first, last } if first > last => 0,
            Self::Range { first, last } => last.abs_diff(*first).saturating_add(1),
            Self::Items(items) => items.len() as u64,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The item at `position`, counted from 0.
    #[inline(always)]
    pub fn get(&self, position: u64) -> Option<Value> {
        match self {
            _ if position >= self.len() => None,
            Self::Range { first, .. } => Some(Value::Int(first.wrapping_add_unsigned(position))),
            Self::Items(items) => Some(items[position as usize].clone()),
        }
    }

    /// Where `value` first stands, counted from 0.
    pub fn position(&self, value: &Value) -> Option<u64> {
        match (self, value) {
            (Self::Range { first, last }, Value::Int(number)) => {
                (first <= number && number <= last).then(|| number.abs_diff(*first))
            }
            (Self::Range { .. }, _) => None,
            (Self::Items(items), _) => Some(items.iter().position(|item| item == value)? as u64),
        }
    }

    pub fn items(&self) -> Result<impl Iterator<Item = Value> + '_, Mistake> {
        Self::admit(self.len())?;
        // With an exact length, a list is collected without a copy.
        Ok((0..self.len()).map(|position| self.get(position).expect("a position within the list")))
    }

    /// Refuses a list that is longer than the language's limit.
    pub fn admit(length: u64) -> Result<(), Mistake> {
        if length > crate::limits::ITEMS { Err(Mistake::ListTooLong) } else { Ok(()) }
    }
}

impl PartialEq for List {
    fn eq(&self, other: &Self) -> bool {
        let both_ranges = matches!((self, other), (Self::Range { .. }, Self::Range { .. }));
        let compared = if both_ranges { 1 } else { self.len() };
        self.len() == other.len() && (0..compared).all(|at| self.get(at) == other.get(at))
    }
}
