//! The lowered expressions, with what the checker must know of each.

use hashbrown::HashSet;
use puz_model::{
    Binary, Expr, ExprId, Exprs, LocalId, Mistake, Reads, Unary, Value, VarId, limits,
};
use puz_syntax::{MAX_NESTING, Span};

use crate::problem::{Checked, Problems, place, problem, span_of};

/// Evaluation recurses this deep at most. One level of brackets or `let` may hold several operators.
pub(super) const DEEPEST: u32 = 4 * MAX_NESTING as u32 + 16;

#[derive(Default)]
pub(super) struct Arena {
    pub exprs: Exprs,
    facts: Vec<Facts>,
}

#[derive(Clone, Copy, Default)]
struct Facts {
    /// The operations in one evaluation, where each use of a `let` counts again.
    work: u64,
    /// The items of a list that is spelt out or joined from such lists, inner ones too.
    items: u64,
    /// The first part that makes a decimal.
    decimal: Option<ExprId>,
}

impl Arena {
    pub fn push(&mut self, expr: Expr, span: Span) -> ExprId {
        let mut facts = Facts { work: 1, ..Facts::default() };
        for child in expr.children() {
            let inner = self.facts[child.0 as usize];
            // The evaluator remembers constants.
            facts.work =
                facts.work.saturating_add(if self.is_constant(child) { 1 } else { inner.work });
            facts.decimal = facts.decimal.or(inner.decimal);
            facts.items += match &expr {
                Expr::List(_) | Expr::Table(_) => inner.items.max(1),
                Expr::Chain { rest, .. } if rest[0].0 == Binary::Add => inner.items,
                _ => 0,
            };
        }
        let makes_decimal = match &expr {
            Expr::Const(Value::Decimal(_)) | Expr::Unary(Unary::Sqrt, _) => true,
            Expr::Chain { rest, .. } => rest.iter().any(|link| link.0 == Binary::Divide),
            _ => false,
        };
        let id = self.exprs.push(expr, place(span));
        self.facts.push(Facts { decimal: facts.decimal.or(makes_decimal.then_some(id)), ..facts });
        id
    }

    /// Reads a local, which stands for `value` if that is known.
    pub fn local(&mut self, local: LocalId, value: Option<ExprId>, span: Span) -> ExprId {
        let id = self.push(Expr::Local(local), span);
        self.facts[id.0 as usize].decimal =
            value.and_then(|value| self.facts[value.0 as usize].decimal);
        id
    }

    pub fn reads_state(&self, id: ExprId) -> bool {
        self.exprs.reads(id).any_of(Reads::GROUND | Reads::PIECES | Reads::VARS)
    }

    fn is_constant(&self, id: ExprId) -> bool {
        !self.reads_state(id) && self.exprs.free_locals(id).is_empty()
    }

    pub fn within_limits(&self, id: ExprId, span: Span) -> Checked<()> {
        if self.exprs.depth(id) > DEEPEST {
            Err(too_deep(span))
        } else if self.facts[id.0 as usize].work > limits::ITEMS {
            Err(too_large(span))
        } else if self.facts[id.0 as usize].items > limits::ITEMS {
            Err(problem(span, Mistake::ListTooLong.to_string()))
        } else {
            Ok(())
        }
    }

    /// Refuses an expression that works with decimals anywhere inside.
    pub fn exact(&self, id: ExprId) -> Checked<ExprId> {
        let Some(origin) = self.facts[id.0 as usize].decimal else { return Ok(id) };
        let (what, help) = match self.exprs[origin] {
            Expr::Chain { .. } => {
                ("`/` gives a decimal", "write `div` to divide whole numbers, rounding down")
            }
            Expr::Unary(..) => ("`sqrt` gives a decimal", "compare the squares instead"),
            _ => ("this is a decimal", "scale the numbers so that they are whole"),
        };
        let (made, used) = (span_of(self.exprs.span(origin)), span_of(self.exprs.span(id)));
        let error =
            problem(made, format!("{what}, and those are only for costs, weights and estimates"))
                .help(help);
        Err(if used.start <= made.start && made.end <= used.end {
            error
        } else {
            error.also(used, "it is used here")
        })
    }

    /// Whether evaluating `id` reads that variable, directly or through a local that `value_of` knows.
    pub fn reads_variable(
        &self,
        id: ExprId,
        wanted: VarId,
        value_of: impl Fn(LocalId) -> Option<ExprId>,
    ) -> bool {
        let (mut pending, mut seen) = (vec![id], HashSet::new());
        while let Some(id) = pending.pop() {
            match &self.exprs[id] {
                _ if !seen.insert(id) => {}
                Expr::Var { var, .. } if *var == wanted => return true,
                Expr::Local(local) => pending.extend(value_of(*local)),
                other => pending.extend(other.children()),
            }
        }
        false
    }
}

pub(super) fn too_deep(span: Span) -> Problems {
    problem(
        span,
        format!(
            "with its `let`s written out, this is past the limit of {MAX_NESTING} levels of nesting"
        ),
    )
}

pub(super) fn too_large(span: Span) -> Problems {
    problem(span, "with its `let`s written out, this is past the limit of 20 million operations")
        .help(
            "a `let` is worked out afresh at each use, \
             so a chain of them that each use the last twice keeps doubling",
        )
}
