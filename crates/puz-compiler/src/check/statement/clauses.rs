//! The clauses that test and change the state.

use puz_model::{Binder, Clause, Expr, ExprId, Places, Target};
use puz_syntax::Span;
use puz_syntax::ast::{self, ClauseKind, ExprKind, Word};

use crate::check::expression::Picked;
use crate::check::names::{Binding, Meaning};
use crate::check::types::Type;
use crate::check::{Checker, Shape};
use crate::problem::{Checked, Problems, all, both, place, problem};

/// What a clause stands in.
#[derive(Clone, Copy)]
pub(super) enum Within {
    Move,
    /// The outermost `for` clause, whose names begin at this place in the scope.
    For(usize),
}

impl<'a> Checker<'a> {
    /// A `let` for something with two readings leaves no clause.
    pub(super) fn clause(
        &mut self,
        clause: &'a ast::Clause,
        within: Within,
    ) -> Checked<Option<Clause>> {
        let span = clause.span;
        Ok(Some(match &clause.kind {
            ClauseKind::When(condition) => Clause::When(self.exact(condition, &Type::Truth)?),
            ClauseKind::Let { name, value } => return self.local(name, value),
            ClauseKind::Set { name, indices, value } => self.set(name, indices, value, within)?,
            ClauseKind::Put { thing, cell } => {
                self.need_board(span, "`put`")?;
                let (write, cell) = both(self.put(thing), self.cell(cell))?;
                Clause::Put { write, cell: self.arena.exact(cell)? }
            }
            ClauseKind::Cycle { places, by } => {
                let by = by.as_ref().map(|by| self.exact(by, &Type::Whole)).transpose();
                let (places, by) = both(self.places(places), by)?;
                Clause::Cycle { places, by }
            }
            ClauseKind::For { binders, body } => self.in_block(|this| {
                let within = if let Within::Move = within {
                    Within::For(this.scope.bindings.len())
                } else {
                    within
                };
                let binders = this.binders(binders).and_then(|binders| this.exact_binders(binders));
                both(binders, this.block(body, within))
                    .map(|(binders, body)| Clause::For { binders, body })
            })?,
            ClauseKind::If { branches, otherwise } => {
                let branches = all(branches.iter().map(|(condition, body)| {
                    both(self.exact(condition, &Type::Truth), self.block(body, within))
                }));
                let (branches, otherwise) = both(branches, self.block(otherwise, within))?;
                Clause::If { branches, otherwise }
            }
            ClauseKind::Cost(_) => {
                return Err(problem(span, "`cost` cannot stand inside `if` or `for`").help(
                    "write `cost if condition then 2 else 1`, or `cost sum(… for x in list)`",
                ));
            }
            ClauseKind::Then(_) => {
                let keyword = Span { end: span.start + "then".len() as u32, ..span };
                return Err(problem(keyword, "`then` must be the last clause of a move")
                    .help("a move has at most one, outside any `if` or `for`"));
            }
            ClauseKind::Slide { .. } | ClauseKind::Pattern { .. } => {
                return Err(problem(
                    span,
                    "a `slide` or pattern must be the first clause of a move",
                )
                .help(
                    "a move has at most one; write another move for another, \
                     and put conditions after it with `when`",
                ));
            }
        }))
    }

    fn block(&mut self, clauses: &'a [ast::Clause], within: Within) -> Checked<Vec<Clause>> {
        let clauses =
            self.in_block(|this| all(clauses.iter().map(|clause| this.clause(clause, within))))?;
        Ok(clauses.into_iter().flatten().collect())
    }

    pub(super) fn exact_binders(&self, binders: Vec<Binder>) -> Checked<Vec<Binder>> {
        all(binders.iter().map(|binder| self.arena.exact(binder.list))).map(|_| binders)
    }

    fn local(&mut self, name: &'a Word, value: &'a ast::Expr) -> Checked<Option<Clause>> {
        let (binding, clause) = match self.expression(value) {
            Ok(value) if value.single.is_some() => (Binding::Alias(value), Ok(None)),
            Ok(value) => {
                let local = self.arena.exprs.new_local();
                (
                    Binding::Local(local, value.ty, Some(value.id)),
                    Ok(Some(Clause::Let(local, value.id))),
                )
            }
            Err(problems) => (Binding::Unknown, Err(problems)),
        };
        both(clause, self.scope.bind(name, binding)).map(|(clause, ())| clause)
    }

    fn set(
        &mut self,
        name: &'a Word,
        indices: &'a [ast::Expr],
        value: &'a ast::Expr,
        within: Within,
    ) -> Checked<Clause> {
        let span = indices.last().map_or(name.span, |last| name.span.to(last.span));
        let target = match self.global(&name.text) {
            Some(Meaning::Variable(var, declaration)) => self.target(
                Picked { var, declaration, indices: indices.iter().collect() },
                span,
                value.span,
            ),
            other => Err(self.not_a_variable(name, other)),
        };
        let ((target, item, is_several), value) = both(target, self.expression(value))?;
        let value = self.assigned(value, &item, is_several)?;
        if let (Within::For(start), []) = (within, indices) {
            let value_of = |wanted| {
                self.scope.bindings[start..].iter().find_map(|(.., binding)| match binding {
                    Binding::Local(local, _, value) if *local == wanted => *value,
                    _ => None,
                })
            };
            if self.arena.reads_variable(value, target.var, value_of) {
                let name = &name.text;
                return Err(problem(
                    span,
                    format!("inside a `for`, setting `{name}` from its own value does not add up"),
                )
                .help(format!(
                    "each turn reads `{name}` from before the move, and the last one wins; \
                     write `set {name} = {name} + sum(… for x in list)`"
                )));
            }
        }
        Ok(Clause::Set { target, value })
    }

    fn not_a_variable(&self, name: &Word, meaning: Option<Meaning>) -> Problems {
        let text = &name.text;
        let declare = format!("declare a variable with `var {text} in 0..9 = 0`");
        let cannot = |what: &str| {
            problem(name.span, format!("`{text}` is {what}, and only variables can be set"))
        };
        match meaning {
            Some(Meaning::Kind(_)) => cannot("a kind")
                .help(format!("change the board with `slide`, a pattern, or `put {text} at CELL`")),
            Some(other) => cannot(other.describe()).help(declare),
            None if self.is_own(text) => {
                cannot("a local name").help("give the new value a name of its own with `let`")
            }
            None => problem(name.span, format!("unknown variable `{text}`"))
                .help(declare)
                .suggest(text, self.own_names(|meaning| matches!(meaning, Meaning::Variable(..)))),
        }
    }

    /// The variables to write, the type of one, and whether there are several. Faults point at `span` up to `end`.
    fn target(
        &mut self,
        picked: Picked<'a>,
        span: Span,
        end: Span,
    ) -> Checked<(Target, Type, bool)> {
        let Picked { var, declaration, indices } = picked;
        let read = self.read_variable(var, declaration, indices, span)?;
        let item = self.variable_type(declaration, span)?.range.1;
        // A kind picks a variable for each of its cells, be that one or many.
        let id = self.arena.exact(read.id)?;
        let Expr::Var { indices, .. } = self.arena.exprs[id].clone() else {
            unreachable!("a variable was just read")
        };
        Ok((Target { var, indices, span: place(span.to(end)) }, item.clone(), read.ty != item))
    }

    fn places(&mut self, places: &'a [ast::Expr]) -> Checked<Places> {
        let picked: Option<Vec<_>> = places.iter().map(|place| self.picked(place)).collect();
        let Some(picked) = picked else {
            return all(places.iter().map(|place| self.cycled_cells(place))).map(Places::Cells);
        };
        let targets = all(picked
            .into_iter()
            .zip(places)
            .map(|(picked, place)| self.target(picked, place.span, place.span)))?;
        let first = &targets[0].1;
        if let Some(((_, other, _), place)) =
            targets.iter().zip(places).find(|((_, item, _), _)| !item.fits(first))
        {
            return Err(problem(
                place.span,
                format!("the variables in a `cycle` must be of one type, but this holds {other}"),
            )
            .also(places[0].span, format!("this holds {first}")));
        }
        Ok(Places::Variables(targets.into_iter().map(|(target, ..)| target).collect()))
    }

    fn cycled_cells(&mut self, place: &'a ast::Expr) -> Checked<ExprId> {
        let cells = self.expression(place)?;
        let is_cells = cells.ty.layers_around(&self.cell_type()).is_some_and(|layers| layers <= 1);
        if is_cells && self.shape != Shape::Boardless {
            return self.arena.exact(cells.id);
        }
        Err(match self.picked(place) {
            Some(_) => problem(place.span, "a `cycle` takes only variables, or only cells"),
            None if matches!(place.kind, ExprKind::List(_) | ExprKind::Comprehension(_)) => self
                .mismatch(&cells, "variables or cells")
                .help("pick several variables with a list as the index: `cycle v[[1, 3, 5]]`"),
            None => self.mismatch(&cells, "variables or cells"),
        })
    }
}
