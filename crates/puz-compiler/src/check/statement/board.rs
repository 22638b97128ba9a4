//! The statements that describe a case: the board, starts and goal pictures.

use puz_model::{Expr, ExprId, PieceWrite, Symbol, Write};
use puz_syntax::Span;
use puz_syntax::ast::{self, Statement, StatementKind, Word};

use crate::check::operand::NeededBefore;
use crate::check::types::Type;
use crate::check::{Checker, Shape};
use crate::problem::{Checked, all, both, place, problem, span_of};
use crate::{BoardSetup, Edge, GraphSetup, NodeName, NodesItem, PictureText, Size, Start};

fn node(name: &Word) -> NodeName {
    NodeName { name: Symbol::new(&name.text), span: place(name.span) }
}

impl<'a> Checker<'a> {
    pub(super) fn board_statement(&mut self, statement: &'a Statement) -> Checked<()> {
        let span = statement.head();
        match &statement.kind {
            StatementKind::GridPicture(picture) => {
                self.setup.board = Some(BoardSetup::Picture(self.picture(picture, span)?))
            }
            StatementKind::GridSize(size) => {
                self.setup.board =
                    Some(BoardSetup::Blank { size: self.size(size)?, span: place(span) })
            }
            StatementKind::Graph(graph) => {
                self.setup.board = Some(BoardSetup::Graph(self.graph(graph, span)?))
            }
            StatementKind::Wrap => {
                self.setup.wrap = self.need_shape(Shape::Grid, span, "`wrap`").map(|()| true)?
            }
            StatementKind::Undirected => {
                self.setup.undirected =
                    self.need_shape(Shape::Graph, span, "`undirected`").map(|()| true)?
            }
            StatementKind::GoalPicture(picture) => {
                self.need_shape(Shape::Grid, span, "a goal picture")?;
                let picture = self.picture(picture, span)?;
                self.setup.goal_pictures.push(picture);
            }
            StatementKind::Start { thing, any, place } => {
                let start = self.start(thing, *any, place, span)?;
                self.setup.starts.push(start);
            }
            StatementKind::Input(items) => {
                self.setup.input = Some(all(items.iter().map(|item| self.input_item(item)))?)
            }
            _ => {}
        }
        Ok(())
    }

    fn picture(&self, picture: &ast::Picture, head: Span) -> Checked<PictureText> {
        if !self.merged.kinds().any(|statement| matches!(statement, StatementKind::Legend(_))) {
            return Err(problem(head, "a picture needs a legend to say what its symbols are")
                .help("add one, such as `legend { '#' = wall; '.' = floor }`"));
        }
        Ok(PictureText { span: place(picture.span), body: place(picture.body) })
    }

    pub(super) fn size(&mut self, size: &'a ast::Size) -> Checked<Size> {
        let (rows, columns) = both(
            self.constant(&size.rows, "a grid's size"),
            self.constant(&size.columns, "a grid's size"),
        )?;
        Ok(Size { rows, columns })
    }

    fn graph(&mut self, graph: &'a ast::Graph, span: Span) -> Checked<GraphSetup> {
        let nodes = all(graph.nodes.iter().map(|item| match item {
            ast::Nodes::One(name) => Ok(NodesItem::One(node(name))),
            ast::Nodes::Many(list) => {
                let id = self.exact(list, &Type::Whole.list())?;
                self.fixed(id, NeededBefore::Board, list.span, "the nodes").map(NodesItem::Many)
            }
        }));
        let edges = all(graph.edges.iter().map(|edge| {
            let weight = edge.weight.as_ref().map(|weight| {
                let id = self.typed(weight, &Type::Decimal)?;
                self.fixed(id, NeededBefore::Board, weight.span, "a weight")
            });
            Ok(Edge {
                from: node(&edge.from),
                to: node(&edge.to),
                both_ways: edge.both_ways,
                weight: weight.transpose()?,
            })
        }));
        let (nodes, edges) = both(nodes, edges)?;
        Ok(GraphSetup { nodes, edges, span: place(span) })
    }

    fn start(
        &mut self,
        thing: &'a ast::Thing,
        any: bool,
        at: &'a ast::Expr,
        span: Span,
    ) -> Checked<Start> {
        self.need_board(span, "`start`")?;
        let (write, cells) = both(self.put(thing), self.start_place(at, any))?;
        let Write { piece: PieceWrite::New(piece), ground: None } = write else {
            return Err(problem(thing.span, "`start` adds a piece, and nothing else")
                .help("draw walls and floors in the picture"));
        };
        if let Some(first) = self.setup.starts.iter().find(|start| any && start.any) {
            return Err(problem(span, "only one `start` may say `at any`")
                .also(span_of(first.span), "the first is here")
                .help("give the other piece one cell, or let a move with `cost 0` put it down"));
        }
        piece
            .label
            .map(|label| self.fixed(label, NeededBefore::Variables, thing.span, "a start's label"))
            .transpose()?;
        Ok(Start {
            piece,
            place: self.fixed(cells, NeededBefore::Variables, at.span, "a start")?,
            any,
            span: place(span),
        })
    }

    fn start_place(&mut self, at: &'a ast::Expr, any: bool) -> Checked<ExprId> {
        let operand = self.expression(at)?;
        let cells = self.cell_type().list();
        let id = match (any, operand.ty.is_list()) {
            (true, true) => self.coerce(operand, &cells)?,
            (true, false) => {
                let cell = self.coerce_cell(operand)?;
                self.arena.push(Expr::List(vec![cell]), at.span)
            }
            (false, _) if operand.is_only_a_list() && operand.ty.fits(&cells) => {
                return Err(self
                    .mismatch(&operand, "one cell")
                    .help("write `at any` to try each of them, or one `start` for each piece"));
            }
            (false, _) => self.coerce_cell(operand)?,
        };
        self.arena.exact(id)
    }
}
