//! Moves and autos: the order of their parts, their slide, their cost and their `then`.

use hashbrown::HashSet;
use puz_model::{
    Along, Clause, Distance, Expr, ExprId, LocalId, Matcher, Mistake, Operator, Slide, Sort, Value,
};
use puz_syntax::Span;
use puz_syntax::ast::{self, ClauseKind, Reach};

use super::clauses::Within;
use crate::check::names::Binding;
use crate::check::types::Type;
use crate::check::{Checker, Shape};
use crate::problem::{Checked, all, both, place, problem};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Move,
    Auto,
}

/// The `cost` clause of the move being checked.
struct Costs<'c> {
    role: Role,
    first: Option<Span>,
    any_decimal: &'c mut bool,
}

impl<'a> Checker<'a> {
    pub(super) fn operator(
        &mut self,
        named: &'a ast::Move,
        role: Role,
        decimal_costs: &mut bool,
    ) -> Checked<Operator> {
        let (matcher, clauses) = match &named.clauses[..] {
            [
                first @ ast::Clause {
                    kind: ClauseKind::Slide { .. } | ClauseKind::Pattern { .. },
                    ..
                },
                rest @ ..,
            ] => (Some(first), rest),
            clauses => (None, clauses),
        };
        let (clauses, then) = match clauses {
            [rest @ .., ast::Clause { kind: ClauseKind::Then(then), .. }] => (rest, &then[..]),
            clauses => (clauses, &[][..]),
        };
        let mut costs = Costs { role, first: None, any_decimal: decimal_costs };
        self.in_block(|this| {
            let binders =
                this.binders(&named.binders).and_then(|binders| this.exact_binders(binders));
            let matcher = matcher.map(|matcher| this.matcher(matcher)).transpose();
            let clauses = this.phase(clauses, &mut costs);
            let kept = if then.is_empty() { vec![] } else { this.keep_aliases() };
            let then = this.in_block(|this| this.phase(then, &mut costs));
            let ((binders, matcher), (clauses, then)) =
                both(both(binders, matcher), both(clauses, then))?;
            let (name, span) = (named.name.text.clone(), place(named.name.span));
            let mut operator = Operator { name, span, binders, matcher, clauses, then };
            let mut read = HashSet::<LocalId>::new();
            operator.visit_exprs(&mut |id| read.extend(this.arena.exprs.free_locals(id)));
            let kept = kept.into_iter().filter(|(local, _)| read.contains(local));
            operator.clauses.extend(kept.map(|(local, value)| Clause::Let(local, value)));
            Ok(operator)
        })
    }

    /// After `let old = player`, `then` must still see the old cell. So each alias is given locals, to be bound
    /// before the `then` if it reads them.
    fn keep_aliases(&mut self) -> Vec<(LocalId, ExprId)> {
        let mut kept = vec![];
        for (_, span, binding) in &mut self.scope.bindings {
            if let Binding::Alias(operand) = binding {
                *operand = operand.clone().map(|value| {
                    let local = self.arena.exprs.new_local();
                    kept.push((local, value));
                    self.arena.local(local, Some(value), *span)
                });
                operand.is_earlier = true;
            }
        }
        kept
    }

    fn phase(&mut self, clauses: &'a [ast::Clause], costs: &mut Costs) -> Checked<Vec<Clause>> {
        let clauses = all(clauses.iter().map(|clause| match &clause.kind {
            ClauseKind::Cost(cost) => self.cost(cost, clause.span, costs).map(Some),
            _ => self.clause(clause, Within::Move),
        }))?;
        Ok(clauses.into_iter().flatten().collect())
    }

    fn cost(&mut self, cost: &'a ast::Expr, span: Span, costs: &mut Costs) -> Checked<Clause> {
        if costs.role == Role::Auto {
            return Err(problem(span, "autos are free, so they take no `cost`")
                .help("put the cost on the move that sets this off"));
        } else if let Some(first) = costs.first.replace(span) {
            return Err(problem(span, "a move has only one `cost`")
                .also(first, "the first is here")
                .help("add them up in one clause"));
        }
        let cost = self.expression(cost)?.one();
        *costs.any_decimal |= cost.ty == Type::Decimal;
        if let Expr::Const(Value::Int(number @ ..0)) = self.arena.exprs[cost.id] {
            return Err(problem(cost.span, Mistake::NegativeCost(number.to_string()).to_string())
                .help("to collect as much as possible, ask `find longest path`"));
        }
        Ok(Clause::Cost(self.coerce(cost, &Type::Decimal)?))
    }

    /// Brings into scope the names that a match gives.
    pub(super) fn provide(&mut self, locals: &[LocalId], span: Span) {
        let cell = self.cell_type();
        for &local in locals {
            let (name, ty) = match local {
                LocalId::FROM => ("from", cell.clone()),
                LocalId::TO => ("to", cell.clone()),
                LocalId::DIR => ("dir", Type::Pair),
                LocalId::STEPS => ("steps", Type::Whole),
                _ => ("passed", cell.clone().list()),
            };
            self.scope.push(name, span, Binding::Local(local, ty, None));
        }
    }

    fn matcher(&mut self, clause: &'a ast::Clause) -> Checked<Matcher> {
        match &clause.kind {
            ClauseKind::Slide { kind, along, reach } => {
                let slide = self.slide(kind, along, *reach, clause.span);
                self.provide(
                    &[LocalId::FROM, LocalId::TO, LocalId::STEPS, LocalId::PASSED],
                    clause.span,
                );
                if self.shape != Shape::Graph {
                    self.provide(&[LocalId::DIR], clause.span);
                }
                slide.map(Matcher::Slide)
            }
            ClauseKind::Pattern { left, right, along } => {
                let pattern = self.pattern(left, right, along.as_ref(), clause.span)?;
                Ok(Matcher::from_pattern(pattern, &self.rules.kinds))
            }
            _ => unreachable!("only slides and patterns match"),
        }
    }

    fn slide(
        &mut self,
        kind: &'a ast::Expr,
        along: &'a ast::Expr,
        reach: Reach,
        span: Span,
    ) -> Checked<Slide> {
        self.need_board(span, "`slide`")?;
        let (what, way) = both(self.selector(kind), self.along(along))?;
        if !what.needs_piece() {
            let help = if what.open {
                "slide the pieces into the open cell instead"
            } else {
                "only what the legend calls a `piece` or a `block` moves"
            };
            return Err(problem(
                kind.span,
                format!("{} is not a piece, so it cannot slide", self.quote(kind.span)),
            )
            .help(help));
        } else if way == Along::Lengthwise && !what.kinds.has(Sort::Block) {
            return Err(problem(along.span, "`lengthwise` is for blocks")
                .help("write `along orthogonal`, or declare the kind as a `block`"));
        }
        let distance = match reach {
            Reach::OneStep => Distance::One,
            Reach::AnyDistance => {
                self.need_shape(Shape::Grid, span, "`any distance`").map(|()| Distance::Any)?
            }
            Reach::UntilBlocked => self
                .need_shape(Shape::Grid, span, "`until blocked`")
                .map(|()| Distance::UntilBlocked)?,
        };
        Ok(Slide { what, along: way, distance })
    }

    fn along(&mut self, along: &'a ast::Expr) -> Checked<Along> {
        match (self.shape, self.text(along.span)) {
            (Shape::Graph, "edges") => Ok(Along::Edges),
            (Shape::Graph, _) => {
                Err(problem(along.span, "a graph has no directions").help("write `along edges`"))
            }
            _ if self.is_keyword(along, "edges") => {
                Err(problem(along.span, "a grid has no edges to slide along")
                    .help("write directions, such as `along orthogonal`"))
            }
            _ if self.is_keyword(along, "lengthwise") => Ok(Along::Lengthwise),
            _ => {
                let directions = self.directions(along)?;
                self.arena.exact(directions).map(Along::Directions)
            }
        }
    }
}
