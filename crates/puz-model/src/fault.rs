//! Mistakes in a puzzle that show only when its rules run.

use search_core::Limit;
use search_core::space::{self, Overflow};
use thiserror::Error;

use crate::Span;

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum Mistake {
    #[error("this number does not fit in 64 bits")]
    Overflow,
    #[error("division by zero")]
    DivisionByZero,
    #[error("square root of a negative number")]
    NegativeRoot,
    #[error("`{value}` is not {expected}")]
    WrongType { value: String, expected: &'static str },
    #[error("index {index} is out of range: it must be in {range}")]
    IndexOutOfRange { index: String, range: String },
    #[error("the table has no entry for `{0}`")]
    MissingKey(String),
    #[error("the table has two entries for `{0}`")]
    RepeatedKey(String),
    #[error("there is no `{kind}` at {cell}, so there is no label to read")]
    MissingLabel { kind: String, cell: String },
    #[error("`{kind}` stands for one cell here, but there are {count}")]
    NotOneCell { kind: String, count: usize },
    #[error("the symbol '{symbol}' must stand in exactly one cell, but it stands in {count}")]
    NotOneSymbol { symbol: String, count: usize },
    #[error("the graph has no node `{0}`")]
    NoSuchNode(String),
    #[error("an empty list has no smallest or largest item")]
    EmptyList,
    #[error("this list is over the limit of 20 million items")]
    ListTooLong,
    #[error("this is over the limit of 20 million moves after `for` is expanded")]
    TooManyMoves,
    #[error("(0, 0) is no direction")]
    NoDirection,
    #[error("this needs a grid")]
    NoGrid,
    #[error("`long_diagonals` needs a square grid, but this one is {height} by {width}")]
    NotSquare { height: u32, width: u32 },
    #[error("boxes of {rows} by {columns} do not tile a grid of {height} by {width}")]
    BoxesDoNotTile { rows: i64, columns: i64, height: u32, width: u32 },
    #[error("`{variable}` would become {value}, which is outside its range {range}")]
    OutOfRange { variable: String, value: String, range: String },
    #[error("this sets {places} variables, but gives {values} values")]
    WrongCount { places: usize, values: usize },
    #[error("a cost is never negative, but this one is {0}")]
    NegativeCost(String),
    #[error("the cost is too large to add exactly")]
    CostTooLarge,
    #[error("the autos loop for ever: `{0}` brings back an earlier state")]
    AutoLoop(String),
    #[error("this is over the limit of 10 million autos after one move")]
    TooManyAutos,
    #[error("the start breaks this `require`")]
    StartBreaksRequire,
}

impl Mistake {
    /// How to mend it, where there is a usual way.
    pub fn help(&self) -> Option<&'static str> {
        Some(match self {
            Self::DivisionByZero => "guard it with `when` or `if`",
            Self::IndexOutOfRange { .. } => {
                "lists count from 1; guard the index with `when` or `if`"
            }
            Self::MissingLabel { .. } => "test the cell with `is` first",
            Self::NotOneCell { count: 0, .. } => "add one to the picture, or with `start … at …`",
            Self::NotOneCell { .. } => {
                "to speak of each of them, write `all(… for c in KIND)` or `any(…)`"
            }
            Self::NotOneSymbol { count: 0, .. } => "draw it in the picture",
            Self::NotOneSymbol { .. } => {
                "to speak of all such cells, name their kind in the legend"
            }
            Self::MissingKey(_) => "add one, or test for it first with `in`",
            Self::EmptyList => "test its `size` first, or join a value to it with `+`",
            Self::WrongCount { .. } => "give one value for each, or a single value for all",
            Self::NoDirection => "leave it out of the list",
            Self::OutOfRange { .. } => "guard the move with `when`, or widen the range",
            Self::CostTooLarge => "a path may cost up to 9e18, or 9e9 where costs have decimals",
            Self::AutoLoop(_) => {
                "an auto is made again and again, so give it a `when` that ends it"
            }
            Self::StartBreaksRequire => "a `require` must hold in every state, the first one too",
            _ => return None,
        })
    }
}

/// A mistake, with the place in the rules that made it.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("{mistake}")]
pub struct Fault {
    pub mistake: Mistake,
    pub span: Span,
}

/// Why work on a puzzle stopped early.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Halt {
    Limit(Limit),
    Fault(Box<Fault>),
}

impl Halt {
    #[cold]
    pub fn fault(mistake: Mistake, span: Span) -> Self {
        Self::Fault(Box::new(Fault { mistake, span }))
    }
}

impl From<Limit> for Halt {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

/// A sum of costs has no place in the rules, so its span is empty.
impl From<Overflow> for Halt {
    fn from(_: Overflow) -> Self {
        Self::fault(Mistake::CostTooLarge, Span::default())
    }
}

impl From<space::Halt> for Halt {
    fn from(halt: space::Halt) -> Self {
        match halt {
            space::Halt::Limit(limit) => limit.into(),
            space::Halt::Overflow => Overflow.into(),
        }
    }
}

/// Gives a mistake its place.
pub trait At<T> {
    fn at(self, span: Span) -> Result<T, Halt>;
}

impl<T> At<T> for Result<T, Mistake> {
    #[inline]
    fn at(self, span: Span) -> Result<T, Halt> {
        self.map_err(|mistake| Halt::fault(mistake, span))
    }
}
