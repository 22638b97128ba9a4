//! Arithmetic and comparisons.

use puz_model::{Binary, Expr, ExprId, LocalId, Sort, Unary, Value};
use puz_syntax::Span;
use puz_syntax::ast::{self, Arithmetic, Comparison, ExprKind};

use crate::check::Checker;
use crate::check::operand::Operand;
use crate::check::types::Type;
use crate::problem::{Checked, Problems, all, both, problem};

fn lowered(operator: Arithmetic) -> (Binary, &'static str) {
    match operator {
        Arithmetic::Add => (Binary::Add, "+"),
        Arithmetic::Subtract => (Binary::Subtract, "-"),
        Arithmetic::Multiply => (Binary::Multiply, "*"),
        Arithmetic::Divide => (Binary::Divide, "/"),
        Arithmetic::FloorDivide => (Binary::Quotient, "div"),
        Arithmetic::Remainder => (Binary::Remainder, "%"),
    }
}

fn result_type(left: &Type, operator: Arithmetic, right: &Type) -> Option<Type> {
    let (whole, pair) = (|ty: &Type| ty.fits(&Type::Whole), |ty: &Type| ty.fits(&Type::Pair));
    match operator {
        Arithmetic::Divide => (left.is_number() && right.is_number()).then_some(Type::Decimal),
        _ if whole(left) && whole(right) => Some(Type::Whole),
        _ if left.is_number() && right.is_number() => Some(Type::Decimal),
        Arithmetic::Add | Arithmetic::Subtract if pair(left) && pair(right) => Some(Type::Pair),
        Arithmetic::Multiply if (pair(left) && whole(right)) || (whole(left) && pair(right)) => {
            Some(Type::Pair)
        }
        Arithmetic::Add if left.is_list() && right.is_list() => left.join(right),
        _ => None,
    }
}

impl<'a> Checker<'a> {
    pub(super) fn negate(&mut self, operand: &'a ast::Expr, span: Span) -> Checked<Operand> {
        if let ExprKind::Whole(number) = operand.kind {
            return Ok(self.operand(Expr::Const(Value::Int(-number)), Type::Whole, span));
        }
        let operand = self.expression(operand)?.one();
        match result_type(&operand.ty, Arithmetic::Multiply, &Type::Whole) {
            Some(ty) => Ok(self.operand(Expr::Unary(Unary::Negate, operand.id), ty, span)),
            None if operand.ty == Type::Truth => Err(self
                .mismatch(&operand, "a number or a pair")
                .help("the opposite of a condition is written with `not`")),
            None => Err(self.mismatch(&operand, "a number or a pair")),
        }
    }

    pub(super) fn arithmetic(
        &mut self,
        first: &'a ast::Expr,
        rest: &'a [(Arithmetic, ast::Expr)],
        span: Span,
    ) -> Checked<Operand> {
        let operands = all([first]
            .into_iter()
            .chain(rest.iter().map(|link| &link.1))
            .map(|operand| self.expression(operand)))?;
        let only_adds = rest.iter().all(|link| link.0 == Arithmetic::Add);
        if only_adds && operands[..2].iter().any(Operand::is_only_a_list) {
            let lists = all(operands.into_iter().map(|operand| self.joined(operand)))?;
            return self.chain(&lists, rest, span);
        }
        let singles: Vec<_> = operands.iter().cloned().map(Operand::one).collect();
        let single = self.chain(&singles, rest, span)?;
        // `box + keg` may join their lists, or add their two cells.
        if only_adds && operands.iter().all(|operand| operand.single.is_some()) {
            return Ok(Operand { single: Some(single.id), ..self.chain(&operands, rest, span)? });
        }
        Ok(single)
    }

    /// What is added to a list. One direction serves as a list, but what is plainly a cell does not.
    fn joined(&mut self, operand: Operand) -> Checked<Operand> {
        let is_cell = matches!(
            self.arena.exprs[operand.id],
            Expr::Symbol(_) | Expr::Local(LocalId::FROM | LocalId::TO)
        );
        if operand.ty != Type::Pair || is_cell {
            return Ok(operand);
        }
        let span = operand.span;
        Ok(Operand::new(self.coerce_list(operand)?.0, Type::Pair.list(), span))
    }

    fn chain(
        &mut self,
        operands: &[Operand],
        rest: &[(Arithmetic, ast::Expr)],
        span: Span,
    ) -> Checked<Operand> {
        let (mut ty, mut links) = (operands[0].ty.clone(), Vec::with_capacity(rest.len()));
        for (&(operator, _), [previous, operand]) in rest.iter().zip(operands.array_windows()) {
            let so_far = operands[0].span.to(previous.span);
            ty = result_type(&ty, operator, &operand.ty)
                .ok_or_else(|| bad_arithmetic((&ty, so_far), operator, operand))?;
            links.push((lowered(operator).0, operand.id));
        }
        Ok(self.operand(Expr::Chain { first: operands[0].id, rest: links }, ty, span))
    }

    pub(super) fn comparison(
        &mut self,
        comparison: Comparison,
        left: &'a ast::Expr,
        right: &'a ast::Expr,
        span: Span,
    ) -> Checked<Operand> {
        let test = match comparison {
            Comparison::Is | Comparison::IsNot => self.holds(left, right, span)?.0,
            Comparison::At if self.is_from_before_then(left) => {
                self.membership(right, left, span)?
            }
            Comparison::At => {
                let (test, cell) = self.holds(right, left, span)?;
                self.cells_after_at.push((test, cell));
                test
            }
            Comparison::On => self.stands_on(left, right, span)?,
            Comparison::In | Comparison::NotIn => self.membership(left, right, span)?,
            Comparison::Equal => self.compare(left, Binary::Equal, right, span)?,
            Comparison::NotEqual => self.compare(left, Binary::NotEqual, right, span)?,
            Comparison::Less => self.compare(left, Binary::Less, right, span)?,
            Comparison::LessOrEqual => self.compare(left, Binary::LessOrEqual, right, span)?,
            Comparison::Greater => self.compare(left, Binary::Greater, right, span)?,
            Comparison::GreaterOrEqual => {
                self.compare(left, Binary::GreaterOrEqual, right, span)?
            }
        };
        Ok(match comparison {
            Comparison::IsNot | Comparison::NotIn => {
                self.operand(Expr::Unary(Unary::Not, test), Type::Truth, span)
            }
            _ => Operand::new(test, Type::Truth, span),
        })
    }

    fn compare(
        &mut self,
        left: &'a ast::Expr,
        operator: Binary,
        right: &'a ast::Expr,
        span: Span,
    ) -> Checked<ExprId> {
        let (left, right) = both(self.expression(left), self.expression(right))?;
        let help = match (&left, &right) {
            (one, many) | (many, one)
                if many.is_only_a_list()
                    && many.ty.item().is_some_and(|item| one.ty.fits(item)) =>
            {
                Some(
                    "to test every item, write `all(x == … for x in list)`; to test for one, \
                     `… in list`",
                )
            }
            _ if left.kind.is_some() || right.kind.is_some() => {
                Some("write `count(KIND)` for how many there are, or `KIND[cell]` for a label")
            }
            _ => None,
        };
        let (sides, ty) =
            self.unify(vec![left, right], "the two sides of a comparison").map_err(|error| {
                match help {
                    Some(help) => error.help(help),
                    None => error,
                }
            })?;
        if !matches!(operator, Binary::Equal | Binary::NotEqual) {
            self.need_order(&ty, span)?;
        }
        Ok(self.arena.push(Expr::binary(sides[0], operator, sides[1]), span))
    }

    pub(super) fn need_order(&self, ty: &Type, span: Span) -> Checked<()> {
        let what = match ty {
            Type::Truth => "`true` and `false`",
            Type::List(_) => "lists",
            Type::Table(_) => "tables",
            _ => return Ok(()),
        };
        Err(problem(span, format!("{what} have no order")).help("only `==` and `!=` compare them"))
    }

    fn membership(
        &mut self,
        item: &'a ast::Expr,
        list: &'a ast::Expr,
        span: Span,
    ) -> Checked<ExprId> {
        let (item, list) = both(self.expression(item), self.expression(list))?;
        // Off the board is a wall, but is not in the list of walls.
        if let Some(kind) = list.kind.clone().filter(|kind| !kind.kinds.has(Sort::Wall))
            && !list.is_earlier
        {
            let cell = self.coerce_cell(item)?;
            return Ok(self.arena.push(Expr::Is(cell, kind), span));
        }
        let (list, wanted) = match &list.ty {
            Type::Table(table) => (list.id, table.0.clone()),
            _ => self.coerce_list(list)?,
        };
        let item =
            if wanted == Type::Nothing { item.one().id } else { self.coerce(item, &wanted)? };
        Ok(self.arena.push(Expr::binary(item, Binary::In, list), span))
    }
}

fn bad_arithmetic(
    (left, left_span): (&Type, Span),
    operator: Arithmetic,
    right: &Operand,
) -> Problems {
    let operands = match *left == right.ty {
        true => format!("two {}", left.plural()),
        false => format!("{left} and {}", right.ty),
    };
    let message = format!("`{}` does not work on {operands}", lowered(operator).1);
    let error = problem(right.span, message)
        .saying(format!("this is {}", right.ty))
        .also(left_span, format!("this is {left}"));
    match (left, &right.ty) {
        (Type::Truth, _) | (_, Type::Truth) => {
            error.help("to count conditions, write `count([a, b])` or `if a then 1 else 0`")
        }
        (Type::Pair, Type::Whole) | (Type::Whole, Type::Pair) => error.help(
            "add a direction, such as `right` or `(0, 1)`, \
             or take the pair's `.row` or `.col`",
        ),
        (Type::List(_), _) | (_, Type::List(_)) => error.help(
            "`+` joins two lists, as in `list + [x]`; to work on each item, \
             write `[… for x in list]`",
        ),
        _ => error,
    }
}
