//! The syntax tree. It records what was written, and leaves names and types to the compiler.

use crate::Span;

/// A name, or the text between quotes, with its place.
#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    pub text: String,
    pub span: Span,
}

/// A picture. Its text stays in the source, since it may be huge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Picture {
    /// With the quotes.
    pub span: Span,
    /// Everything between the quotes.
    pub body: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

impl Statement {
    /// The span to point at: of a statement with a long body, only its first word or its name.
    pub fn head(&self) -> Span {
        let keyword = |word: &str| Span { end: self.span.start + word.len() as u32, ..self.span };
        match &self.kind {
            StatementKind::GridPicture(_) => keyword("grid"),
            StatementKind::GoalPicture(_) => keyword("goal"),
            StatementKind::Graph(_) => keyword("graph"),
            StatementKind::Legend(_) => keyword("legend"),
            StatementKind::Move(named) | StatementKind::Auto(named) => {
                self.span.to(named.name.span)
            }
            _ => self.span,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum StatementKind {
    Title(Word),
    UseBundled(Word),
    UseFile(Word),
    Param { name: Word, value: Expr },
    Let(Definition),
    Enum { name: Word, values: Vec<Word> },
    Legend(Vec<LegendEntry>),
    GridPicture(Picture),
    GridSize(Size),
    Wrap,
    Graph(Graph),
    Undirected,
    Start { thing: Thing, any: bool, place: Expr },
    Input(Vec<InputItem>),
    Var { declaration: Declaration, initial: Expr },
    Move(Move),
    Auto(Move),
    Require(Expr),
    Goal(Expr),
    GoalPicture(Picture),
    Estimate(Expr),
    Choose(Declaration),
    Fill(Expr),
    Place { count: Expr, kind: Expr },
    Maximize(Expr),
    Minimize(Expr),
    Question(Question),
}

/// `let name(parameters) = value`
#[derive(Clone, Debug, PartialEq)]
pub struct Definition {
    pub name: Word,
    pub parameters: Vec<Word>,
    pub value: Expr,
}

/// `rows by columns`
#[derive(Clone, Debug, PartialEq)]
pub struct Size {
    pub rows: Expr,
    pub columns: Expr,
}

/// `symbols = sort name(label) on floor(label)`
#[derive(Clone, Debug, PartialEq)]
pub struct LegendEntry {
    /// Each is a quoted symbol, a number or a range.
    pub symbols: Vec<Expr>,
    pub sort: Sort,
    pub name: Option<Word>,
    pub label: Option<Expr>,
    pub floor: Option<(Word, Option<Expr>)>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Wall,
    Floor,
    Piece,
    Block,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Graph {
    /// The items of all `nodes` lines.
    pub nodes: Vec<Nodes>,
    pub edges: Vec<Edge>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Nodes {
    One(Word),
    /// Should be a range.
    Many(Expr),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    pub from: Word,
    pub to: Word,
    pub both_ways: bool,
    pub weight: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct InputItem {
    pub kind: InputKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum InputKind {
    Param(Word),
    Grid(Size),
    Goal(Size),
    Edges(Expr),
    Matrix(Expr),
    Distances(Expr),
    Skip,
    Rest,
}

/// `name[indices] in range`, after `var` or `choose`.
#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    pub name: Word,
    pub indices: Vec<Expr>,
    pub range: Expr,
}

/// A `move` or an `auto`.
#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    pub name: Word,
    pub binders: Vec<Binder>,
    pub clauses: Vec<Clause>,
}

/// `name in list`
#[derive(Clone, Debug, PartialEq)]
pub struct Binder {
    pub name: Word,
    pub list: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    pub kind: ClauseKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ClauseKind {
    Slide { kind: Expr, along: Expr, reach: Reach },
    Pattern { left: Vec<Thing>, right: Vec<Thing>, along: Option<Expr> },
    When(Expr),
    Let { name: Word, value: Expr },
    Set { name: Word, indices: Vec<Expr>, value: Expr },
    Put { thing: Thing, cell: Expr },
    Cycle { places: Vec<Expr>, by: Option<Expr> },
    For { binders: Vec<Binder>, body: Vec<Clause> },
    If { branches: Vec<(Expr, Vec<Clause>)>, otherwise: Vec<Clause> },
    Cost(Expr),
    Then(Vec<Clause>),
}

/// How far a slide goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    OneStep,
    AnyDistance,
    UntilBlocked,
}

/// An element of a pattern, or what `put` or `start` places.
///
/// Kinds are expressions made of [`ExprKind::Name`] (`_` too), [`ExprKind::Call`] for a label, and [`ExprKind::Union`].
#[derive(Clone, Debug, PartialEq)]
pub struct Thing {
    /// `None` for `?`.
    pub kind: Option<Expr>,
    /// Whether a `+` follows.
    pub run: bool,
    /// The kind after `on`.
    pub floor: Option<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub want: Want,
    pub subject: Subject,
    pub using: Option<Word>,
    pub expect: Option<Expected>,
    /// Without `using` and `expect`.
    pub span: Span,
}

/// What a question wants to know of its subject. The grammar allows only the pairs that have a meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Want {
    /// `shortest`, `farthest`, `largest`, `first` or `best`.
    Best,
    Longest,
    Any,
    Unique,
    Count,
    All,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Paths,
    /// After `count` or `find all`.
    ShortestPaths,
    Tours {
        open: bool,
    },
    States {
        filter: Option<Expr>,
    },
    Regions {
        kind: Option<Expr>,
        along: Option<Expr>,
        by_label: bool,
    },
    Orders,
    Solutions,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expected {
    /// As written, since a count may be of any size.
    Number(String),
    Text(String),
    None,
    Some,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

/// Chains of operators are flat, so that their length adds nothing to the depth of the tree.
#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    Whole(i64),
    Decimal(f64),
    Truth(bool),
    /// A symbol or a node, without its quotes.
    Quoted(String),
    Name(String),
    Call(Box<Word>, Vec<Expr>),
    Pair(Box<Expr>, Box<Expr>),
    List(Vec<Expr>),
    Comprehension(Box<Comprehension>),
    Table(Vec<(Expr, Expr)>),
    Index(Box<Expr>, Vec<Expr>),
    Field(Box<Expr>, Box<Word>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    /// `a|b`
    Union(Vec<Expr>),
    /// Operators of one precedence, applied from the left.
    Arithmetic(Box<Expr>, Vec<(Arithmetic, Expr)>),
    Range(Box<Expr>, Box<Expr>),
    Compare(Comparison, Box<Expr>, Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    /// Each condition with its value, and the value after the last `else`.
    If(Vec<(Expr, Expr)>, Box<Expr>),
}

/// `[item for binders if filter]`
#[derive(Clone, Debug, PartialEq)]
pub struct Comprehension {
    pub item: Expr,
    pub binders: Vec<Binder>,
    pub filter: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    /// `/`
    Divide,
    /// `div`
    FloorDivide,
    Remainder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    NotIn,
    Is,
    IsNot,
    On,
    At,
}
