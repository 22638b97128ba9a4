//! Expressions.

pub(super) mod builtins;
mod indexing;
pub(super) mod kinds;
mod operators;

use std::rc::Rc;

pub(super) use indexing::Picked;
use puz_model::{Binder, Expr, Symbol, Unary, Value};
use puz_syntax::Span;
use puz_syntax::ast::{self, ExprKind, Word};

use super::arena::{DEEPEST, too_deep};
use super::names::{Binding, Meaning};
use super::operand::{NeededBefore, Operand};
use super::types::Type;
use super::{Checker, Shape};
use crate::problem::{Checked, Problems, all, both, problem};

impl<'a> Checker<'a> {
    pub(super) fn expression(&mut self, expr: &'a ast::Expr) -> Checked<Operand> {
        if self.definitions.depth == DEEPEST {
            return Err(too_deep(expr.span));
        }
        self.definitions.depth += 1;
        let operand = stacker::maybe_grow(64 << 10, 1 << 20, || self.lower(expr));
        self.definitions.depth -= 1;
        let operand = operand?;
        self.arena.within_limits(operand.id, expr.span)?;
        if operand.ty.is_deeper_than(DEEPEST as usize) {
            return Err(too_deep(expr.span));
        }
        Ok(operand)
    }

    fn lower(&mut self, expr: &'a ast::Expr) -> Checked<Operand> {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Whole(number) => {
                Ok(self.operand(Expr::Const(Value::Int(*number)), Type::Whole, span))
            }
            ExprKind::Decimal(number) => {
                Ok(self.operand(Expr::Const(Value::Decimal(*number)), Type::Decimal, span))
            }
            ExprKind::Truth(truth) => {
                Ok(self.operand(Expr::Const(Value::Bool(*truth)), Type::Truth, span))
            }
            ExprKind::Quoted(text) => Ok(self.quoted(text, Expr::Node, span)),
            _ if self.spells_a_kind(expr) => self.kind_operand(expr),
            ExprKind::Union(_) => self.kind_operand(expr),
            ExprKind::Name(name) => self.name(name, span),
            ExprKind::Call(name, arguments) => self.call(name, arguments, span),
            ExprKind::Pair(row, col) => {
                let (row, col) =
                    both(self.typed(row, &Type::Whole), self.typed(col, &Type::Whole))?;
                Ok(self.operand(Expr::Pair(row, col), Type::Pair, span))
            }
            ExprKind::Range(first, last) => {
                let (first, last) =
                    both(self.typed(first, &Type::Whole), self.typed(last, &Type::Whole))?;
                Ok(self.operand(Expr::Range(first, last), Type::Whole.list(), span))
            }
            ExprKind::List(items) => self.list_of(items, "the items of a list", span),
            ExprKind::Comprehension(comprehension) => self.comprehension(comprehension, span),
            ExprKind::Table(entries) => self.table(entries, span),
            ExprKind::Index(whole, indices) => self.index(whole, indices, expr),
            ExprKind::Field(pair, field) => self.field(pair, field, span),
            ExprKind::Negate(operand) => self.negate(operand, span),
            ExprKind::Not(operand) => {
                let operand = self.typed(operand, &Type::Truth)?;
                Ok(self.operand(Expr::Unary(Unary::Not, operand), Type::Truth, span))
            }
            ExprKind::And(operands) | ExprKind::Or(operands) => {
                let ids = all(operands.iter().map(|operand| self.typed(operand, &Type::Truth)))?;
                let joined = if matches!(expr.kind, ExprKind::And(_)) {
                    Expr::And(ids)
                } else {
                    Expr::Or(ids)
                };
                Ok(self.operand(joined, Type::Truth, span))
            }
            ExprKind::Arithmetic(first, rest) => self.arithmetic(first, rest, span),
            ExprKind::Compare(comparison, left, right) => {
                self.comparison(*comparison, left, right, span)
            }
            ExprKind::If(arms, otherwise) => self.conditional(arms, otherwise, span),
        }
    }

    /// A symbol's cell on a grid, and elsewhere a name, which `named` makes into an expression.
    fn quoted(&mut self, text: &str, named: fn(Value) -> Expr, span: Span) -> Operand {
        let symbol = Symbol::new(text);
        match self.shape {
            Shape::Grid => self.operand(Expr::Symbol(symbol), Type::Pair, span),
            Shape::Graph => self.operand(named(symbol.as_node()), Type::Node, span),
            Shape::Boardless => self.operand(Expr::Const(symbol.as_node()), Type::Node, span),
        }
    }

    fn name(&mut self, name: &str, span: Span) -> Checked<Operand> {
        match self.scope.find(name).cloned() {
            Some(Binding::Local(local, ty, value)) => {
                return Ok(Operand::new(self.arena.local(local, value, span), ty, span));
            }
            Some(Binding::Alias(operand)) => return Ok(Operand { span, ..operand }),
            Some(Binding::Unknown) => return Err(Problems::default()),
            None => {}
        }
        let Some(meaning) = self.global(name) else { return self.built_in_value(name, span) };
        match meaning {
            Meaning::Param(declared, default) => {
                let param = self.param(declared, default, span)?;
                Ok(self.operand(Expr::Param(param), Type::Whole, span))
            }
            Meaning::Let(definition) => self.call_let(definition, &[], span),
            Meaning::Variable(var, declaration) => {
                self.read_variable(var, declaration, vec![], span)
            }
            Meaning::Enum(values) => Ok(self.operand(
                Expr::Const(values.map(Value::Enum).collect()),
                Type::Enum(name.into()).list(),
                span,
            )),
            Meaning::EnumValue(owner, index) => {
                Ok(self.operand(Expr::Const(Value::Enum(index)), Type::Enum(owner), span))
            }
            Meaning::Kind(_) => unreachable!("kinds are lowered as selectors"),
        }
    }

    fn call(&mut self, name: &'a Word, arguments: &'a [ast::Expr], span: Span) -> Checked<Operand> {
        let text = name.text.as_str();
        match self.global(text) {
            Some(Meaning::Let(definition)) if !definition.parameters.is_empty() => {
                self.call_let(definition, arguments, span)
            }
            // A name that cannot be called leaves no doubt that the built-in function is meant.
            _ if builtins::FUNCTIONS.contains(&text) => self.built_in_call(name, arguments, span),
            _ if self.is_own(text) || builtins::VALUES.contains(&text) => {
                Err(problem(name.span, format!("`{text}` is not a function")).help(format!(
                    "an index goes in square brackets, `{text}[…]`, and a product needs `*`"
                )))
            }
            _ => {
                let own =
                    self.own_names(|meaning| matches!(meaning, Meaning::Let(_) | Meaning::Kind(_)));
                let unknown = problem(name.span, format!("unknown function `{text}`"));
                let unknown = match builtins::usual_word(text) {
                    Some(usual) => unknown.help(format!("write `{usual}`")),
                    None => unknown.help(format!("define it with `let {text}(x) = …`")),
                };
                Err(unknown.suggest(text, own.into_iter().chain(builtins::FUNCTIONS)))
            }
        }
    }

    fn call_let(
        &mut self,
        definition: &'a ast::Definition,
        arguments: &'a [ast::Expr],
        span: Span,
    ) -> Checked<Operand> {
        if arguments.len() == definition.parameters.len() {
            return self.apply(definition, arguments, span);
        }
        let parameters: Vec<_> =
            definition.parameters.iter().map(|parameter| parameter.text.as_str()).collect();
        Err(builtins::wrong_arguments(&definition.name.text, &parameters, arguments.len(), span))
    }

    fn list_of(&mut self, items: &'a [ast::Expr], what: &str, span: Span) -> Checked<Operand> {
        let items = all(items.iter().map(|item| self.expression(item)))?;
        let (items, ty) = self.unify(items, what)?;
        Ok(self.operand(Expr::List(items), ty.list(), span))
    }

    /// Brings the names of a `for` into the current block.
    pub(super) fn binders(&mut self, binders: &'a [ast::Binder]) -> Checked<Vec<Binder>> {
        all(binders.iter().map(|binder| {
            let (local, list) = (self.arena.exprs.new_local(), self.list(&binder.list));
            let binding = list
                .as_ref()
                .map_or(Binding::Unknown, |(_, item)| Binding::Local(local, item.clone(), None));
            let ((list, _), ()) = both(list, self.scope.bind(&binder.name, binding))?;
            Ok(Binder { local, list, filter: None })
        }))
    }

    fn comprehension(
        &mut self,
        comprehension: &'a ast::Comprehension,
        span: Span,
    ) -> Checked<Operand> {
        self.in_block(|this| {
            let binders = this.binders(&comprehension.binders);
            let filter = comprehension
                .filter
                .as_ref()
                .map(|filter| this.typed(filter, &Type::Truth))
                .transpose();
            let ((mut binders, filter), item) =
                both(both(binders, filter), this.expression(&comprehension.item))?;
            if let Some(last) = binders.last_mut() {
                last.filter = filter;
            }
            let item = item.one();
            Ok(this.operand(Expr::Comprehension { item: item.id, binders }, item.ty.list(), span))
        })
    }

    fn table(&mut self, entries: &'a [(ast::Expr, ast::Expr)], span: Span) -> Checked<Operand> {
        // A key may name a node that this case's graph lacks.
        let keys = all(entries.iter().map(|(key, _)| match &key.kind {
            ExprKind::Quoted(text) => Ok(self.quoted(text, Expr::Const, key.span)),
            _ => self.expression(key),
        }));
        let (keys, values) =
            both(keys, all(entries.iter().map(|(_, value)| self.expression(value))))?;
        let ((keys, key), (values, value)) = both(
            self.unify(keys, "the keys of a table"),
            self.unify(values, "the values of a table"),
        )?;
        if std::iter::successors(Some(&key), |layer| layer.item())
            .any(|layer| matches!(layer, Type::Table(_)))
        {
            return Err(problem(entries[0].0.span, "a table cannot be a key"));
        }
        let table = self.operand(
            Expr::Table(keys.into_iter().zip(values).collect()),
            Type::Table(Rc::new((key, value))),
            span,
        );
        self.fixed(table.id, NeededBefore::Pieces, span, "a table")?;
        Ok(table)
    }

    fn field(&mut self, pair: &'a ast::Expr, field: &Word, span: Span) -> Checked<Operand> {
        let operator = match field.text.as_str() {
            "row" => Ok(Unary::Row),
            "col" => Ok(Unary::Col),
            "size" | "length" | "len" | "count" => {
                Err(problem(field.span, format!("there is no `.{}`", field.text))
                    .help("write `size(list)`"))
            }
            "label" | "value" => Err(problem(field.span, format!("there is no `.{}`", field.text))
                .help("a label is read with `KIND[cell]`")),
            other => Err(problem(field.span, format!("there is no `.{other}`"))
                .help("a pair has `.row` and `.col`")),
        }?;
        let pair = self.typed(pair, &Type::Pair)?;
        Ok(self.operand(Expr::Unary(operator, pair), Type::Whole, span))
    }

    fn conditional(
        &mut self,
        arms: &'a [(ast::Expr, ast::Expr)],
        otherwise: &'a ast::Expr,
        span: Span,
    ) -> Checked<Operand> {
        let conditions = all(arms.iter().map(|(condition, _)| self.typed(condition, &Type::Truth)));
        let values = all(arms
            .iter()
            .map(|(_, value)| value)
            .chain([otherwise])
            .map(|value| self.expression(value)));
        let (conditions, mut values) = both(conditions, values)?;
        let lists: Option<Vec<_>> =
            values.iter().map(|value| value.single.map(|_| value.id)).collect();
        if values.iter().any(|value| value.ty == Type::Pair.list() && value.single.is_none()) {
            for value in values.iter_mut().filter(|value| value.ty == Type::Pair) {
                *value =
                    Operand::new(self.coerce_list(value.clone())?.0, Type::Pair.list(), value.span);
            }
        }
        let (values, ty) = self.unify(values, "the sides of an `if`")?;
        let mut choose = |values: Vec<_>| {
            let branches = conditions.iter().copied().zip(values.iter().copied()).collect();
            self.arena.push(Expr::If { branches, otherwise: values[arms.len()] }, span)
        };
        let chosen = choose(values);
        Ok(match lists {
            Some(lists) => {
                Operand { single: Some(chosen), ..Operand::new(choose(lists), ty.list(), span) }
            }
            None => Operand::new(chosen, ty, span),
        })
    }
}
