//! The statements that describe a case, checked but not evaluated. Expressions are in the rules' arena.

use puz_model::{ExprId, NewThing, ParamId, Span, Symbol};

#[derive(Debug, Default)]
pub struct Setup {
    /// In order, a used file's first.
    pub legend: Vec<LegendLine>,
    pub board: Option<BoardSetup>,
    /// These two are known even where the board is left to an input file.
    pub needs_board: bool,
    pub is_graph: bool,
    pub wrap: bool,
    pub undirected: bool,
    pub starts: Vec<Start>,
    pub input: Option<Vec<InputItem>>,
    pub goal_pictures: Vec<PictureText>,
    /// Cells after `at` in a goal, which must be on the board if they are constant.
    pub goal_cells: Vec<ExprId>,
    /// The first `fill` or `place`.
    pub first_fill: Option<Span>,
}

#[derive(Debug)]
pub struct LegendLine {
    pub symbols: Vec<(Symbols, Span)>,
    /// The wall or floor.
    pub ground: NewThing,
    /// A piece or a block. A range gives its labels to this if there is one, else to the ground,
    /// unless that has a label outright or is a block.
    pub piece: Option<NewThing>,
    /// Lines with a higher number come from a later file, and override.
    pub file: usize,
}

#[derive(Debug)]
pub enum Symbols {
    One(Symbol),
    /// A number that is a constant expression, or a range of numbers or digits.
    Numbers {
        first: ExprId,
        last: Option<ExprId>,
    },
    Characters {
        first: char,
        last: char,
    },
}

#[derive(Debug)]
pub enum BoardSetup {
    Picture(PictureText),
    Blank { size: Size, span: Span },
    Graph(GraphSetup),
}

#[derive(Clone, Copy, Debug)]
pub struct PictureText {
    /// With the quotes.
    pub span: Span,
    pub body: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub rows: ExprId,
    pub columns: ExprId,
}

#[derive(Debug)]
pub struct GraphSetup {
    /// Empty without a `nodes` line.
    pub nodes: Vec<NodesItem>,
    pub edges: Vec<Edge>,
    pub span: Span,
}

#[derive(Debug)]
pub enum NodesItem {
    One(NodeName),
    /// A constant list of numbers.
    Many(ExprId),
}

#[derive(Debug)]
pub struct NodeName {
    pub name: Symbol,
    pub span: Span,
}

#[derive(Debug)]
pub struct Edge {
    pub from: NodeName,
    pub to: NodeName,
    pub both_ways: bool,
    pub weight: Option<ExprId>,
}

#[derive(Debug)]
pub struct Start {
    pub piece: NewThing,
    /// A cell; or with `any`, a list of them.
    pub place: ExprId,
    pub any: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct InputItem {
    pub kind: InputKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum InputKind {
    Param(ParamId),
    Grid(Size),
    Goal(Size),
    Edges(ExprId),
    Matrix(ExprId),
    Distances(ExprId),
    Skip,
    Rest,
}
