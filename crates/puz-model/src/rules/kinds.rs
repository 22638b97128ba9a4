//! The kinds of wall, floor and piece, and the ways to speak of them.

use std::ops::{Index, IndexMut};

use crate::{ExprId, LocalId, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Wall,
    Floor,
    Piece,
    Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct KindId(pub u32);

impl KindId {
    /// The nameless wall, which is also what lies off the board.
    pub const WALL: Self = Self(0);
    /// Plain floor.
    pub const FLOOR: Self = Self(1);
}

#[derive(Clone, Debug)]
pub struct Kind {
    pub name: String,
    pub sort: Sort,
    pub labelled: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Kinds(Vec<Kind>);

impl Default for Kinds {
    fn default() -> Self {
        let nameless = |name: &str, sort| Kind {
            name: name.into(),
            sort,
            labelled: false,
            span: Span::default(),
        };
        Self(vec![nameless("wall", Sort::Wall), nameless("floor", Sort::Floor)])
    }
}

impl Kinds {
    pub fn push(&mut self, kind: Kind) -> KindId {
        self.0.push(kind);
        KindId(self.0.len() as u32 - 1)
    }

    pub fn ids(&self) -> impl Iterator<Item = KindId> + use<> {
        (0..self.0.len() as u32).map(KindId)
    }

    pub fn set(&self, ids: impl IntoIterator<Item = KindId>) -> KindSet {
        let mut ids: Vec<_> = ids.into_iter().collect();
        ids.sort();
        ids.dedup();
        let sorts = ids.iter().fold(0, |sorts, &id| sorts | 1 << self[id].sort as u8);
        KindSet { ids, sorts }
    }

    /// As it would be typed: `box|keg`.
    pub fn show(&self, set: &KindSet) -> String {
        set.ids.iter().map(|&id| self[id].name.as_str()).collect::<Vec<_>>().join("|")
    }
}

impl Index<KindId> for Kinds {
    type Output = Kind;

    #[inline]
    fn index(&self, id: KindId) -> &Kind {
        &self.0[id.0 as usize]
    }
}

impl IndexMut<KindId> for Kinds {
    fn index_mut(&mut self, id: KindId) -> &mut Kind {
        &mut self.0[id.0 as usize]
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct KindSet {
    ids: Vec<KindId>,
    sorts: u8,
}

impl KindSet {
    pub fn ids(&self) -> &[KindId] {
        &self.ids
    }

    #[inline]
    pub fn contains(&self, kind: KindId) -> bool {
        self.ids.binary_search(&kind).is_ok()
    }

    pub fn has(&self, sort: Sort) -> bool {
        self.sorts & 1 << sort as u8 != 0
    }

    pub fn has_ground(&self) -> bool {
        self.has(Sort::Wall) || self.has(Sort::Floor)
    }

    pub fn has_pieces(&self) -> bool {
        self.has(Sort::Piece) || self.has(Sort::Block)
    }
}

/// A wall, floor or piece. Equal things are interchangeable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Thing {
    pub kind: KindId,
    pub label: Option<i64>,
}

impl Thing {
    pub const WALL: Self = Self::plain(KindId::WALL);
    pub const FLOOR: Self = Self::plain(KindId::FLOOR);

    pub const fn plain(kind: KindId) -> Self {
        Self { kind, label: None }
    }
}

/// A thing whose label is still to be evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NewThing {
    pub kind: KindId,
    pub label: Option<ExprId>,
}

/// A test of a cell, such as `box|keg`, `tile(3)` or `_`. It holds if the cell's piece or its
/// ground is of one of the kinds and has the label, or if the cell is open and `open` is set.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selector {
    pub kinds: KindSet,
    pub open: bool,
    pub label: Option<LabelTest>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LabelTest {
    Equal(ExprId),
    /// Any label, which is given this name. Only in patterns.
    Bind(LocalId),
}

impl Selector {
    pub fn of(kinds: KindSet) -> Self {
        Self { kinds, open: false, label: None }
    }

    /// `_`
    pub fn open() -> Self {
        Self { open: true, ..Self::default() }
    }

    pub fn label_expr(&self) -> Option<ExprId> {
        if let Some(LabelTest::Equal(label)) = self.label { Some(label) } else { None }
    }

    /// Whether only a cell with a piece can pass.
    pub fn needs_piece(&self) -> bool {
        !self.open && !self.kinds.has_ground()
    }
}
