//! The forms of expression. Types are checked, and every coercion is spelt out.

use crate::{ExprId, KindSet, LocalId, ParamId, Selector, Symbol, Value, VarId};

#[derive(Clone, Debug)]
pub enum Expr {
    Const(Value),
    Param(ParamId),
    Local(LocalId),
    /// Evaluates every value, then binds them all. The calls of one `let` share its body.
    Let {
        bindings: Vec<(LocalId, ExprId)>,
        body: ExprId,
    },
    /// An index that is a list, or is left out, gives a list. That list is flat, except that a
    /// variable's only index may be a list of lists.
    Var {
        var: VarId,
        indices: Vec<ExprId>,
    },

    List(Vec<ExprId>),
    Table(Vec<(ExprId, ExprId)>),
    Pair(ExprId, ExprId),
    Range(ExprId, ExprId),
    Comprehension {
        item: ExprId,
        binders: Vec<Binder>,
    },
    /// Of a list or a table. An index that is a list gives a list.
    Index(ExprId, ExprId),
    Aggregate(Aggregate, ExprId),

    /// The value of the first branch whose condition holds.
    If {
        branches: Vec<(ExprId, ExprId)>,
        otherwise: ExprId,
    },
    And(Vec<ExprId>),
    Or(Vec<ExprId>),
    Unary(Unary, ExprId),
    /// Applied from left to right.
    Chain {
        first: ExprId,
        rest: Vec<(Binary, ExprId)>,
    },

    /// `cell is SELECTOR`
    Is(ExprId, Selector),
    /// `KIND[cell]`. A list of cells gives a list.
    Label(KindSet, ExprId),
    /// A kind as the list of its cells.
    CellsOf(Selector),
    /// A kind where one value is needed.
    OnlyCell(Selector),
    /// `box on target`
    On(Selector, Selector),
    /// The one cell where a symbol stands in the starting picture.
    Symbol(Symbol),
    /// A node's name, which the graph must have.
    Node(Value),
    Layout(Layout),
    /// `boxes(height, width)`
    Boxes(ExprId, ExprId),
    /// On a graph there are no directions.
    Neighbours {
        cell: ExprId,
        directions: Option<ExprId>,
    },
    Ray {
        cell: ExprId,
        direction: ExprId,
    },
    /// `never_in_line`, or else `never_adjacent`.
    Never {
        in_line: bool,
        what: Selector,
        directions: Option<ExprId>,
    },
}

/// `x in LIST [if FILTER]`
#[derive(Clone, Copy, Debug)]
pub struct Binder {
    pub local: LocalId,
    pub list: ExprId,
    pub filter: Option<ExprId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aggregate {
    All,
    Any,
    /// How many items are not `false`.
    Count,
    Size,
    Sum,
    Min,
    Max,
    Distinct,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Not,
    Negate,
    Row,
    Col,
    Abs,
    Sqrt,
    Clockwise,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    /// `/`, which gives a decimal.
    Divide,
    /// `div`
    Quotient,
    Remainder,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    /// `leaps(a, b)`
    Leaps,
}

/// What the starting board alone decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layout {
    Height,
    Width,
    Cells,
    Rows,
    Columns,
    LongDiagonals,
}

impl Expr {
    pub fn binary(left: ExprId, operator: Binary, right: ExprId) -> Self {
        Self::Chain { first: left, rest: vec![(operator, right)] }
    }

    /// The selectors that this expression itself tests cells with.
    pub fn selectors(&self) -> impl Iterator<Item = &Selector> {
        let (first, second) = match self {
            Self::Is(_, what) | Self::CellsOf(what) | Self::OnlyCell(what) => (Some(what), None),
            Self::Never { what, .. } => (Some(what), None),
            Self::On(what, ground) => (Some(what), Some(ground)),
            _ => (None, None),
        };
        first.into_iter().chain(second)
    }

    pub fn children(&self) -> Vec<ExprId> {
        let flat = |pairs: &[(ExprId, ExprId)]| -> Vec<_> {
            pairs.iter().flat_map(|&(a, b)| [a, b]).collect()
        };
        let mut children = match self {
            Self::Const(_) | Self::Param(_) | Self::Local(_) | Self::Symbol(_) | Self::Node(_) => {
                vec![]
            }
            Self::Layout(_) | Self::CellsOf(_) | Self::OnlyCell(_) | Self::On(..) => vec![],
            Self::Aggregate(_, one)
            | Self::Unary(_, one)
            | Self::Is(one, _)
            | Self::Label(_, one) => vec![*one],
            Self::Pair(a, b) | Self::Range(a, b) | Self::Index(a, b) | Self::Boxes(a, b) => {
                vec![*a, *b]
            }
            Self::Ray { cell, direction } => vec![*cell, *direction],
            Self::Var { indices: all, .. } | Self::List(all) | Self::And(all) | Self::Or(all) => {
                all.clone()
            }
            Self::Table(entries) => flat(entries),
            Self::If { branches, otherwise } => [flat(branches), vec![*otherwise]].concat(),
            Self::Let { bindings, body } => {
                bindings.iter().map(|binding| binding.1).chain([*body]).collect()
            }
            Self::Comprehension { item, binders } => {
                binders.iter().flat_map(Binder::exprs).chain([*item]).collect()
            }
            Self::Chain { first, rest } => {
                [*first].into_iter().chain(rest.iter().map(|link| link.1)).collect()
            }
            Self::Neighbours { cell, directions } => {
                [*cell].into_iter().chain(*directions).collect()
            }
            Self::Never { directions, .. } => directions.iter().copied().collect(),
        };
        children.extend(self.selectors().filter_map(Selector::label_expr));
        children
    }
}

impl Binder {
    pub fn exprs(&self) -> impl Iterator<Item = ExprId> + use<> {
        [self.list].into_iter().chain(self.filter)
    }
}
