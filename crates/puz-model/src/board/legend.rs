//! What each symbol of a picture stands for.

use std::fmt;
use std::ops::Index;
use std::sync::OnceLock;

use hashbrown::HashMap;

use crate::{Thing, Value};

/// An index into a legend.
pub type Code = u32;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Number(i64),
    Text(Box<str>),
}

impl Symbol {
    /// `0`, `'0'` and `00` are one symbol.
    pub fn new(text: &str) -> Self {
        Self::number(text).map_or_else(|| Self::Text(text.into()), Self::Number)
    }

    /// The number that a word spells, if it does.
    #[inline]
    pub fn number(text: &str) -> Option<i64> {
        text.parse().ok().filter(|_| !text.starts_with('+'))
    }

    /// What expressions call the node that it names.
    pub fn as_node(&self) -> Value {
        match self {
            Self::Number(number) => Value::Int(*number),
            Self::Text(text) => Value::Name((**text).into()),
        }
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(out),
            Self::Text(text) => text.fmt(out),
        }
    }
}

/// All that is in one cell. A block's cell has the block's kind as its piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Content {
    /// A wall or a floor.
    pub ground: Thing,
    pub piece: Option<Thing>,
}

impl Content {
    pub const FLOOR: Self = Self { ground: Thing::FLOOR, piece: None };
    pub const OFF_BOARD: Self = Self { ground: Thing::WALL, piece: None };
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// `None` only for [`Legend::BLANK`].
    pub symbol: Option<Symbol>,
    pub content: Content,
}

/// One entry for each symbol. Those with a piece come last, so that a scan can find pieces by code.
#[derive(Debug)]
pub struct Legend {
    entries: Vec<Entry>,
    first_piece: Code,
    by_symbol: OnceLock<HashMap<Symbol, Code>>,
    by_content: OnceLock<HashMap<Content, Code>>,
}

impl Default for Legend {
    fn default() -> Self {
        Self::new([])
    }
}

impl Legend {
    /// The plain floor of a board that no picture fills.
    pub const BLANK: Code = 0;

    /// No symbol may stand twice. Of several spellings, the first is printed.
    pub fn new(symbols: impl IntoIterator<Item = (Symbol, Content)>) -> Self {
        let mut entries = vec![Entry { symbol: None, content: Content::FLOOR }];
        entries.extend(
            symbols.into_iter().map(|(symbol, content)| Entry { symbol: Some(symbol), content }),
        );
        entries.sort_by_key(|entry| entry.content.piece.is_some());
        let first_piece = entries.partition_point(|entry| entry.content.piece.is_none()) as Code;
        Self { entries, first_piece, by_symbol: OnceLock::new(), by_content: OnceLock::new() }
    }

    /// Indexed by code.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// This code and all above it hold a piece.
    pub fn first_piece(&self) -> Code {
        self.first_piece
    }

    pub fn code(&self, symbol: &Symbol) -> Option<Code> {
        let index = || self.symbols().map(|(code, symbol)| (symbol.clone(), code)).collect();
        self.by_symbol.get_or_init(index).get(symbol).copied()
    }

    /// The first symbol that stands for exactly this.
    pub fn symbol(&self, content: Content) -> Option<&Symbol> {
        let index = || self.symbols().rev().map(|(code, _)| (self[code].content, code)).collect();
        self[*self.by_content.get_or_init(index).get(&content)?].symbol.as_ref()
    }

    pub fn symbols(&self) -> impl DoubleEndedIterator<Item = (Code, &Symbol)> {
        let coded = self.entries.iter().enumerate();
        coded.filter_map(|(code, entry)| Some((code as Code, entry.symbol.as_ref()?)))
    }
}

impl Index<Code> for Legend {
    type Output = Entry;

    #[inline]
    fn index(&self, code: Code) -> &Entry {
        &self.entries[code as usize]
    }
}
