//! The clauses of a move, and the things and kinds that they name.

use super::{Builder, Built, Children, Pair};
use crate::ast::{Binder, Clause, ClauseKind, Expr, ExprKind, Reach, Thing};
use crate::parser::Rule;

impl Builder {
    /// The clauses in the block of `parent`; none if it has no block.
    pub(super) fn block(&self, parent: &Pair) -> Built<Vec<Clause>> {
        let mut clauses = Vec::new();
        for part in parent.all(Rule::block).flat_map(Pair::into_inner) {
            let kind = match part.as_rule() {
                Rule::open_brace | Rule::close_brace | Rule::line_end => continue,
                Rule::for_clause => {
                    ClauseKind::For { binders: self.binders(&part)?, body: self.block(&part)? }
                }
                Rule::if_clause => {
                    let branches = part
                        .all(Rule::branch)
                        .map(|branch| Ok((self.value(&branch)?, self.block(&branch)?)));
                    ClauseKind::If {
                        branches: branches.collect::<Built<_>>()?,
                        otherwise: self.block(&part)?,
                    }
                }
                Rule::then => ClauseKind::Then(self.block(&part)?),
                _ => self.simple_clause(&part)?,
            };
            clauses.push(Clause { kind, span: self.span(&part) });
        }
        Ok(clauses)
    }

    fn simple_clause(&self, pair: &Pair) -> Built<ClauseKind> {
        let value = || self.value(pair);
        Ok(match pair.as_rule() {
            Rule::slide => {
                let reach = match (pair.has(Rule::kw_any), pair.has(Rule::kw_until)) {
                    (true, _) => Reach::AnyDistance,
                    (_, true) => Reach::UntilBlocked,
                    _ => Reach::OneStep,
                };
                ClauseKind::Slide {
                    kind: self.kind(&pair.one(Rule::kind))?,
                    along: value()?,
                    reach,
                }
            }
            Rule::pattern => {
                let mut sides = pair
                    .all(Rule::side)
                    .map(|side| side.all(Rule::thing).map(|thing| self.thing(&thing)).collect());
                let (left, right): (Built<_>, Built<_>) =
                    sides.next().zip(sides.next()).expect("the grammar demands two sides");
                ClauseKind::Pattern {
                    left: left?,
                    right: right?,
                    along: self.optional_value(pair)?,
                }
            }
            Rule::when => ClauseKind::When(value()?),
            Rule::local => {
                ClauseKind::Let { name: self.new_name(&pair.one(Rule::name))?, value: value()? }
            }
            Rule::set => ClauseKind::Set {
                name: self.word(&pair.one(Rule::name)),
                indices: self.indices(pair)?,
                value: value()?,
            },
            Rule::put => {
                ClauseKind::Put { thing: self.thing(&pair.one(Rule::thing))?, cell: value()? }
            }
            Rule::cycle => ClauseKind::Cycle {
                places: self.values(pair)?,
                by: self.value_in(pair, Rule::turns)?,
            },
            Rule::cost => ClauseKind::Cost(value()?),
            other => unreachable!("{other:?} is no clause"),
        })
    }

    /// The binders after the `for` of `parent`; none if it has no `for`.
    pub(super) fn binders(&self, parent: &Pair) -> Built<Vec<Binder>> {
        let binder = |pair: Pair| {
            Ok(Binder { name: self.new_name(&pair.one(Rule::name))?, list: self.value(&pair)? })
        };
        parent
            .optional(Rule::binders)
            .map_or(Ok(Vec::new()), |list| list.all(Rule::binder).map(binder).collect())
    }

    pub(super) fn thing(&self, pair: &Pair) -> Built<Thing> {
        Ok(Thing {
            kind: self.optional_kind(pair)?,
            run: pair.has(Rule::run),
            floor: pair
                .optional(Rule::floor)
                .map_or(Ok(None), |floor| self.optional_kind(&floor))?,
            span: self.span(pair),
        })
    }

    pub(super) fn optional_kind(&self, parent: &Pair) -> Built<Option<Expr>> {
        parent.optional(Rule::kind).map(|kind| self.kind(&kind)).transpose()
    }

    pub(super) fn kind(&self, pair: &Pair) -> Built<Expr> {
        let named = |named: Pair| {
            let name = self.word(&named.one(Rule::name));
            let kind = match self.value_in(&named, Rule::label)? {
                Some(label) => ExprKind::Call(Box::new(name), vec![label]),
                None => ExprKind::Name(name.text),
            };
            Ok(Expr { kind, span: self.span(&named) })
        };
        let mut choices = pair.all(Rule::named_kind).map(named).collect::<Built<Vec<_>>>()?;
        Ok(match choices.len() {
            1 => choices.remove(0),
            _ => Expr { kind: ExprKind::Union(choices), span: self.span(pair) },
        })
    }
}
