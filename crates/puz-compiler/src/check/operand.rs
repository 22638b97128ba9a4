//! Checked expressions, and how they are made to suit the places where they stand.

use puz_model::{Expr, ExprId, LabelTest, Reads, Selector, Value};
use puz_syntax::{Span, ast};

use super::types::Type;
use super::{Checker, Shape};
use crate::problem::{Checked, Problems, problem};

#[derive(Clone, Debug)]
pub(super) struct Operand {
    pub id: ExprId,
    pub ty: Type,
    pub span: Span,
    /// A kind is the list of its cells, but where one value is needed it is its only cell; and so `hill[player]`
    /// is a list of labels or one label. This is the second reading.
    pub single: Option<ExprId>,
    /// The test that it stands for, if it is a kind.
    pub kind: Option<Selector>,
    /// Whether its cells are those from before a `then`, which that test no longer finds.
    pub is_earlier: bool,
}

impl Operand {
    pub fn new(id: ExprId, ty: Type, span: Span) -> Self {
        Self { id, ty, span, single: None, kind: None, is_earlier: false }
    }

    /// Its reading where one value is needed.
    pub fn one(self) -> Self {
        match (self.single, self.ty.item()) {
            (Some(id), Some(item)) => Self::new(id, item.clone(), self.span),
            _ => self,
        }
    }

    pub fn is_only_a_list(&self) -> bool {
        self.ty.is_list() && self.single.is_none()
    }

    /// Passes each expression that it may stand for through `change`.
    pub fn map(self, mut change: impl FnMut(ExprId) -> ExprId) -> Self {
        let kind = self.kind.map(|kind| Selector {
            label: kind.label_expr().map(&mut change).map(LabelTest::Equal),
            ..kind
        });
        Self { id: change(self.id), single: self.single.map(change), kind, ..self }
    }
}

/// How early a value is needed, which bounds what it may read.
#[derive(Clone, Copy)]
pub(super) enum NeededBefore {
    Board,
    Pieces,
    Variables,
}

impl<'a> Checker<'a> {
    pub(super) fn operand(&mut self, expr: Expr, ty: Type, span: Span) -> Operand {
        Operand::new(self.arena.push(expr, span), ty, span)
    }

    pub(super) fn cell_type(&self) -> Type {
        if self.shape == Shape::Graph { Type::Node } else { Type::Pair }
    }

    pub(super) fn describe(&self, operand: &Operand) -> String {
        if operand.kind.is_some() { "a kind".into() } else { operand.clone().one().ty.to_string() }
    }

    /// The error for an operand that is not what `wanted` says.
    pub(super) fn mismatch(&self, operand: &Operand, wanted: &str) -> Problems {
        problem(
            operand.span,
            format!(
                "expected {wanted}, but {} is {}",
                self.quote(operand.span),
                self.describe(operand)
            ),
        )
    }

    pub(super) fn coerce(&mut self, operand: Operand, wanted: &Type) -> Checked<ExprId> {
        let reading = if wanted.is_list() { operand.clone() } else { operand.clone().one() };
        if reading.ty.fits(wanted) {
            return Ok(reading.id);
        } else if reading.ty == Type::Decimal {
            self.arena.exact(reading.id)?;
        }
        let error = match wanted {
            Type::Truth => self.mismatch(&operand, "a condition"),
            Type::Decimal => self.mismatch(&operand, "a number"),
            Type::Pair => self.mismatch(&operand, "a pair `(row, col)`"),
            _ => self.mismatch(&operand, &wanted.to_string()),
        };
        let it = self.short_text(operand.span).unwrap_or("…");
        Err(match (&reading.ty, wanted) {
            (_, Type::Truth) if operand.kind.as_ref().is_some_and(|kind| !kind.needs_piece()) => {
                error.help(format!("say what is there, as in `player on {it}` or `CELL is {it}`"))
            }
            (_, Type::Truth) if operand.kind.is_some() => {
                error.help(format!("write `{it} at CELL`, `{it} on KIND` or `count({it}) > 0`"))
            }
            (_, Type::Whole | Type::Decimal) if operand.kind.is_some() => error.help(format!(
                "write `count({it})` for how many there are, or `{it}[cell]` for a label"
            )),
            (Type::Whole, Type::Truth) if it.parse::<i64>().is_ok() => {
                error.help("write `true` or `false`")
            }
            (Type::Whole, Type::Truth) => {
                error.help(format!("compare it with something, as in `{it} != 0`"))
            }
            (Type::Truth, Type::Whole | Type::Decimal) => {
                error.help(format!("write `if {it} then 1 else 0`"))
            }
            (Type::Pair, Type::Truth) => {
                error.help(format!("say what is there, as in `player at {it}` or `{it} is _`"))
            }
            (Type::Pair, Type::Whole) => error.help("a pair's numbers are its `.row` and `.col`"),
            (Type::List(item), Type::Truth) if **item == Type::Truth => {
                error.help(format!("write `all({it})` or `any({it})`"))
            }
            (Type::List(item), Type::Pair) if **item == Type::Whole => {
                error.help("a pair has round brackets: `(1, 2)`")
            }
            (Type::List(item), _) if item.fits(wanted) => {
                error.help("pick one item with `[i]`, or take each in turn with `for`")
            }
            _ => error,
        })
    }

    /// The list and the type of its items. One direction serves as a list.
    pub(super) fn coerce_list(&mut self, operand: Operand) -> Checked<(ExprId, Type)> {
        match &operand.ty {
            Type::List(item) => Ok((operand.id, Type::clone(item))),
            Type::Pair => {
                Ok((self.arena.push(Expr::List(vec![operand.id]), operand.span), Type::Pair))
            }
            Type::Whole => {
                let last = self.short_text(operand.span).unwrap_or("…");
                Err(self
                    .mismatch(&operand, "a list")
                    .help(format!("for the numbers up to it, write `1..{last}`")))
            }
            _ => Err(self.mismatch(&operand, "a list")),
        }
    }

    pub(super) fn coerce_cell(&mut self, operand: Operand) -> Checked<ExprId> {
        let span = operand.span;
        self.need_board(span, "a cell")?;
        let id = self.coerce(operand, &self.cell_type())?;
        Ok(match &self.arena.exprs[id] {
            Expr::Const(number @ Value::Int(_)) => {
                self.arena.push(Expr::Node(number.clone()), span)
            }
            _ => id,
        })
    }

    /// Gives operands one type. Kinds are lists only if something beside them can be nothing else.
    pub(super) fn unify(
        &mut self,
        operands: Vec<Operand>,
        what: &str,
    ) -> Checked<(Vec<ExprId>, Type)> {
        let as_lists = operands.iter().any(Operand::is_only_a_list);
        let (mut ids, mut ty) = (Vec::with_capacity(operands.len()), Type::Nothing);
        for operand in &operands {
            let reading = if as_lists { operand.clone() } else { operand.clone().one() };
            ty = ty.join(&reading.ty).ok_or_else(|| {
                let (first, this) = (self.describe(&operands[0]), self.describe(operand));
                problem(operand.span, format!("{what} must be of one type, not {first} and {this}"))
                    .saying(format!("this is {this}"))
                    .also(operands[0].span, format!("this is {first}"))
            })?;
            ids.push(reading.id);
        }
        Ok((ids, ty))
    }

    pub(super) fn typed(&mut self, expr: &'a ast::Expr, wanted: &Type) -> Checked<ExprId> {
        let operand = self.expression(expr)?;
        self.coerce(operand, wanted)
    }

    /// A whole expression of a statement or clause that is not a cost, weight or estimate.
    pub(super) fn exact(&mut self, expr: &'a ast::Expr, wanted: &Type) -> Checked<ExprId> {
        let id = self.typed(expr, wanted)?;
        self.arena.exact(id)
    }

    pub(super) fn list(&mut self, expr: &'a ast::Expr) -> Checked<(ExprId, Type)> {
        let operand = self.expression(expr)?;
        self.coerce_list(operand)
    }

    pub(super) fn cell(&mut self, expr: &'a ast::Expr) -> Checked<ExprId> {
        let operand = self.expression(expr)?;
        self.coerce_cell(operand)
    }

    /// One direction, or a list of them.
    pub(super) fn directions(&mut self, expr: &'a ast::Expr) -> Checked<ExprId> {
        let operand = self.expression(expr)?;
        if operand.kind.is_none()
            && operand.ty.layers_around(&Type::Pair).is_some_and(|layers| layers <= 1)
        {
            return Ok(operand.id);
        }
        Err(self
            .mismatch(&operand, "a direction or a list of them")
            .help("write `orthogonal`, `compass`, `[up, right]` or `(0, 1)`"))
    }

    /// Refuses a value that reads what is not there yet when it is needed.
    pub(super) fn fixed(
        &self,
        id: ExprId,
        needed: NeededBefore,
        span: Span,
        what: &str,
    ) -> Checked<ExprId> {
        let reads = self.arena.exprs.reads(id);
        let (culprit, help) = match needed {
            _ if reads.any_of(Reads::VARS) => {
                ("a variable", "use a `param` or a `let` for a value that does not change")
            }
            NeededBefore::Board
                if reads.any_of(Reads::BOARD | Reads::SYMBOLS | Reads::GROUND | Reads::PIECES) =>
            {
                ("the board", "it is needed before the board is made, so use numbers and params")
            }
            NeededBefore::Pieces if reads.any_of(Reads::PIECES) => {
                ("where pieces stand", "use `cells`, a kind of floor, or a range of numbers")
            }
            _ => return Ok(id),
        };
        Err(problem(span, format!("{what} must be constant, but this reads {culprit}")).help(help))
    }

    /// A whole number that only params may change.
    pub(super) fn constant(&mut self, expr: &'a ast::Expr, what: &str) -> Checked<ExprId> {
        let id = self.exact(expr, &Type::Whole)?;
        self.fixed(id, NeededBefore::Board, expr.span, what)
    }
}
