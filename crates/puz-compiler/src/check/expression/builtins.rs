//! The names and functions that every puzzle has.

use puz_model::{Aggregate, Binary, Expr, ExprId, Layout, Pair, Unary, Value};
use puz_syntax::Span;
use puz_syntax::ast::{self, Word};

use crate::check::operand::Operand;
use crate::check::types::Type;
use crate::check::{Checker, Shape};
use crate::problem::{Checked, Problems, both, problem};

#[rustfmt::skip]
pub const VALUES: [&str; 16] = [
    "up", "down", "left", "right", "orthogonal", "diagonal", "compass", "horizontal", "vertical",
    "height", "width", "cells", "rows", "columns", "long_diagonals", "bool",
];

#[rustfmt::skip]
pub const FUNCTIONS: [&str; 17] = [
    "all", "any", "count", "size", "sum", "min", "max", "distinct", "abs", "sqrt",
    "clockwise", "leaps", "boxes", "neighbours", "ray", "never_adjacent", "never_in_line",
];

pub fn is_built_in(name: &str) -> bool {
    VALUES.contains(&name) || FUNCTIONS.contains(&name)
}

/// What this language says for a word that people bring from elsewhere.
pub fn usual_word(foreign: &str) -> Option<&'static str> {
    Some(match foreign {
        "north" => "up",
        "south" => "down",
        "west" => "left",
        "east" => "right",
        "cols" => "columns",
        "diagonals" => "long_diagonals",
        "empty" => "_",
        "boolean" => "bool",
        "int" | "integer" => "0..9",
        "knight" => "leaps(1, 2)",
        "len" | "length" => "size",
        "unique" | "different" | "alldifferent" | "alldiff" | "all_different" => "distinct",
        "forall" | "every" => "all",
        "exists" | "some" => "any",
        "range" => "1..n",
        "adjacent" => "neighbours",
        _ => return None,
    })
}

pub(super) fn wrong_arguments(
    name: &str,
    parameters: &[&str],
    given: usize,
    span: Span,
) -> Problems {
    let plural = if parameters.len() == 1 { "" } else { "s" };
    problem(
        span,
        format!("`{name}` takes {} argument{plural}, but is given {given}", parameters.len()),
    )
    .help(format!("write `{name}({})`", parameters.join(", ")))
}

fn arguments<'a, const COUNT: usize>(
    name: &Word,
    parameters: [&str; COUNT],
    given: &'a [ast::Expr],
    span: Span,
) -> Checked<&'a [ast::Expr; COUNT]> {
    given.try_into().map_err(|_| wrong_arguments(&name.text, &parameters, given.len(), span))
}

/// The steps to the eight cells around that pass a test, in reading order.
fn directions(is_wanted: fn(i64, i64) -> bool) -> (Expr, Type) {
    let around = (-1..=1).flat_map(|row| (-1..=1).map(move |col| Pair::new(row, col)));
    let wanted = around.filter(|&step| step != Pair::ZERO && is_wanted(step.row, step.col));
    (Expr::Const(wanted.map(Value::Pair).collect()), Type::Pair.list())
}

impl<'a> Checker<'a> {
    pub(super) fn built_in_value(&mut self, name: &str, span: Span) -> Checked<Operand> {
        let direction = |step| (Expr::Const(Value::Pair(step)), Type::Pair);
        let of_grid = |layout, ty| {
            self.need_shape(Shape::Grid, span, &format!("`{name}`"))
                .map(|()| (Expr::Layout(layout), ty))
        };
        let (expr, ty) = match name {
            "up" => direction(Pair::UP),
            "down" => direction(Pair::DOWN),
            "left" => direction(Pair::LEFT),
            "right" => direction(Pair::RIGHT),
            "orthogonal" => directions(|row, col| row == 0 || col == 0),
            "diagonal" => directions(|row, col| row != 0 && col != 0),
            "compass" => directions(|_, _| true),
            "horizontal" => directions(|row, _| row == 0),
            "vertical" => directions(|_, col| col == 0),
            "height" => of_grid(Layout::Height, Type::Whole)?,
            "width" => of_grid(Layout::Width, Type::Whole)?,
            "rows" => of_grid(Layout::Rows, Type::Pair.list().list())?,
            "columns" => of_grid(Layout::Columns, Type::Pair.list().list())?,
            "long_diagonals" => of_grid(Layout::LongDiagonals, Type::Pair.list().list())?,
            "cells" => self
                .need_board(span, "`cells`")
                .map(|()| (Expr::Layout(Layout::Cells), self.cell_type().list()))?,
            "bool" => (
                Expr::Const([false, true].map(Value::Bool).into_iter().collect()),
                Type::Truth.list(),
            ),
            _ => return Err(self.unknown_name(name, span)),
        };
        Ok(self.operand(expr, ty, span))
    }

    pub(super) fn built_in_call(
        &mut self,
        name: &Word,
        given: &'a [ast::Expr],
        span: Span,
    ) -> Checked<Operand> {
        let (expr, ty) = match name.text.as_str() {
            "all" => self.aggregate(Aggregate::All, name, given, span)?,
            "any" => self.aggregate(Aggregate::Any, name, given, span)?,
            "count" => self.aggregate(Aggregate::Count, name, given, span)?,
            "size" => self.aggregate(Aggregate::Size, name, given, span)?,
            "sum" => self.aggregate(Aggregate::Sum, name, given, span)?,
            "min" => self.aggregate(Aggregate::Min, name, given, span)?,
            "max" => self.aggregate(Aggregate::Max, name, given, span)?,
            "distinct" => self.aggregate(Aggregate::Distinct, name, given, span)?,
            "abs" | "sqrt" => {
                let [number] = arguments(name, ["number"], given, span)?;
                let number = self.expression(number)?.one();
                let (operator, is_whole) = if name.text == "abs" {
                    (Unary::Abs, number.ty != Type::Decimal)
                } else {
                    (Unary::Sqrt, false)
                };
                (
                    Expr::Unary(operator, self.coerce(number, &Type::Decimal)?),
                    if is_whole { Type::Whole } else { Type::Decimal },
                )
            }
            "clockwise" => {
                let [direction] = arguments(name, ["direction"], given, span)?;
                (Expr::Unary(Unary::Clockwise, self.typed(direction, &Type::Pair)?), Type::Pair)
            }
            "leaps" => {
                let [long, short] = arguments(name, ["a", "b"], given, span)?;
                let (long, short) =
                    both(self.typed(long, &Type::Whole), self.typed(short, &Type::Whole))?;
                (Expr::binary(long, Binary::Leaps, short), Type::Pair.list())
            }
            _ => self.board_function(name, given, span)?,
        };
        Ok(self.operand(expr, ty, span))
    }

    fn aggregate(
        &mut self,
        aggregate: Aggregate,
        name: &Word,
        given: &'a [ast::Expr],
        span: Span,
    ) -> Checked<(Expr, Type)> {
        let operand = match given {
            [list] => self.expression(list)?,
            [_, _, ..] if matches!(aggregate, Aggregate::Min | Aggregate::Max) => {
                self.list_of(given, &format!("the arguments of `{}`", name.text), span)?
            }
            _ => {
                let help = format!("put the values in a list: `{}([a, b, c])`", name.text);
                return Err(wrong_arguments(&name.text, &["list"], given.len(), span).help(help));
            }
        };
        let (list, item) = self.coerce_list(operand.clone()).map_err(|error| match operand.ty {
            Type::Truth => {
                error.help(format!("say what it ranges over: `{}(… for x in list)`", name.text))
            }
            _ => error,
        })?;
        let ty = match aggregate {
            Aggregate::All | Aggregate::Any if item.fits(&Type::Truth) => Type::Truth,
            Aggregate::All | Aggregate::Any => {
                return Err(self
                    .mismatch(&operand, "a list of conditions")
                    .help(format!("write `{}(… for x in list)`", name.text)));
            }
            Aggregate::Count if item.fits(&Type::Truth) || item.fits(&self.cell_type()) => {
                Type::Whole
            }
            Aggregate::Count => {
                return Err(self
                    .mismatch(&operand, "a list of conditions or cells")
                    .help("for the length of any list, write `size(…)`"));
            }
            Aggregate::Sum if item.fits(&Type::Whole) => Type::Whole,
            Aggregate::Sum if item == Type::Decimal => Type::Decimal,
            Aggregate::Sum => {
                let help = if operand.kind.is_some() {
                    format!("to add their labels, write `sum({0}[{0}])`", self.text(operand.span))
                } else {
                    "to count conditions or cells, write `count(…)`".into()
                };
                return Err(self.mismatch(&operand, "a list of numbers").help(help));
            }
            Aggregate::Min | Aggregate::Max => {
                self.need_order(&item, operand.span).map(|()| item)?
            }
            Aggregate::Size => Type::Whole,
            Aggregate::Distinct => Type::Truth,
        };
        Ok((Expr::Aggregate(aggregate, list), ty))
    }

    fn board_function(
        &mut self,
        name: &Word,
        given: &'a [ast::Expr],
        span: Span,
    ) -> Checked<(Expr, Type)> {
        let (function, quoted) = (name.text.as_str(), format!("`{}`", name.text));
        match function {
            "neighbours" | "never_adjacent" => self.need_board(name.span, &quoted)?,
            _ => self.need_shape(Shape::Grid, name.span, &quoted)?,
        }
        Ok(match function {
            "boxes" => {
                let [rows, columns] = arguments(name, ["height", "width"], given, span)?;
                let (rows, columns) =
                    both(self.typed(rows, &Type::Whole), self.typed(columns, &Type::Whole))?;
                (Expr::Boxes(rows, columns), Type::Pair.list().list())
            }
            "ray" => {
                let [cell, direction] = arguments(name, ["cell", "direction"], given, span)?;
                let (cell, direction) = both(self.cell(cell), self.directions(direction))?;
                (Expr::Ray { cell, direction }, Type::Pair.list())
            }
            "neighbours" => {
                let (cell, directions) = self.with_directions(name, "cell", given, span)?;
                (Expr::Neighbours { cell: self.cell(cell)?, directions }, self.cell_type().list())
            }
            _ => {
                let (kind, directions) = self.with_directions(name, "kind", given, span)?;
                (
                    Expr::Never {
                        in_line: function == "never_in_line",
                        what: self.selector(kind)?,
                        directions,
                    },
                    Type::Truth,
                )
            }
        })
    }

    /// One argument, followed on a grid by directions.
    fn with_directions(
        &mut self,
        name: &Word,
        first: &str,
        given: &'a [ast::Expr],
        span: Span,
    ) -> Checked<(&'a ast::Expr, Option<ExprId>)> {
        if self.shape == Shape::Graph {
            let given = match given {
                [only, edges] if self.is_keyword(edges, "edges") => std::slice::from_ref(only),
                _ => given,
            };
            return Ok((&arguments(name, [first], given, span)?[0], None));
        }
        let [first, directions] = arguments(name, [first, "directions"], given, span)?;
        Ok((first, Some(self.directions(directions)?)))
    }

    /// Whether `expr` is that word, and the puzzle has not given it another meaning.
    pub(in crate::check) fn is_keyword(&self, expr: &ast::Expr, word: &str) -> bool {
        matches!(&expr.kind, ast::ExprKind::Name(name) if name == word) && !self.is_own(word)
    }
}
