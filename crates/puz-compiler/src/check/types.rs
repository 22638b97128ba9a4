//! The types of values.

use std::fmt;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Type {
    Whole,
    Decimal,
    Truth,
    /// A grid's cell, or a direction.
    Pair,
    /// A graph's cell. It may be a number, so it mixes with them.
    Node,
    /// Known by its name.
    Enum(Rc<str>),
    List(Rc<Type>),
    Table(Rc<(Type, Type)>),
    /// The items of `[]`, which suit any use.
    Nothing,
}

impl Type {
    pub fn list(self) -> Self {
        Self::List(Rc::new(self))
    }

    /// Whether it has more layers of lists and tables.
    pub fn is_deeper_than(&self, layers: usize) -> bool {
        let inner = std::iter::successors(Some(self), |outer| match outer {
            Self::Table(table) => Some(&table.1),
            _ => outer.item(),
        });
        inner.skip(layers).nth(1).is_some()
    }

    pub fn item(&self) -> Option<&Self> {
        if let Self::List(item) = self { Some(item) } else { None }
    }

    pub fn is_list(&self) -> bool {
        self.item().is_some()
    }

    pub fn is_number(&self) -> bool {
        self.fits(&Self::Decimal)
    }

    /// Whether a value of this type may stand where `wanted` is.
    pub fn fits(&self, wanted: &Self) -> bool {
        match (self, wanted) {
            (Self::Nothing, _)
            | (Self::Whole | Self::Node, Self::Whole | Self::Node | Self::Decimal) => true,
            (Self::List(item), Self::List(wanted)) => item.fits(wanted),
            (Self::Table(own), Self::Table(wanted)) => {
                own.0.fits(&wanted.0) && own.1.fits(&wanted.1)
            }
            _ => self == wanted,
        }
    }

    /// The type that holds the values of both.
    pub fn join(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::Whole, Self::Node) => Some(Self::Node),
            _ if other.fits(self) => Some(self.clone()),
            _ => self.fits(other).then(|| other.clone()),
        }
    }

    /// How many layers of list lie around values that fit `inner`.
    pub fn layers_around(&self, inner: &Self) -> Option<usize> {
        std::iter::successors(Some(self), |layer| layer.item()).position(|layer| layer.fits(inner))
    }

    pub fn plural(&self) -> String {
        match self {
            Self::Whole => "whole numbers".into(),
            Self::Decimal => "decimals".into(),
            Self::Truth => "conditions".into(),
            Self::Pair => "pairs".into(),
            Self::Node => "nodes".into(),
            Self::Enum(name) => format!("values of `{name}`"),
            Self::List(item) if item.is_list() => "lists of lists".into(),
            Self::List(item) => format!("lists of {}", item.plural()),
            Self::Table(_) => "tables".into(),
            Self::Nothing => "nothing".into(),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Whole => out.write_str("a whole number"),
            Self::Decimal => out.write_str("a decimal"),
            Self::Truth => out.write_str("a condition"),
            Self::Pair => out.write_str("a pair"),
            Self::Node => out.write_str("a node"),
            Self::Enum(name) => write!(out, "a value of `{name}`"),
            Self::List(item) if **item == Self::Nothing => out.write_str("an empty list"),
            Self::List(item) => write!(out, "a list of {}", item.plural()),
            Self::Table(_) => out.write_str("a table"),
            Self::Nothing => out.write_str("nothing"),
        }
    }
}
