//! Kinds in expressions: `box`, `tile(3)`, `box|keg` and `_`, and the tests that take them.

use puz_model::{Aggregate, Binder, Expr, ExprId, KindId, KindSet, LabelTest, Selector, Sort};
use puz_syntax::Span;
use puz_syntax::ast::{self, ExprKind};

use crate::check::Checker;
use crate::check::names::{Binding, Meaning};
use crate::check::operand::Operand;
use crate::check::types::Type;
use crate::problem::{Checked, Problems, all, both, problem};

const SORTS: [(&str, &[Sort]); 4] = [
    ("wall", &[Sort::Wall]),
    ("floor", &[Sort::Floor]),
    ("piece", &[Sort::Piece, Sort::Block]),
    ("block", &[Sort::Block]),
];

/// The kinds between the bars of `a|b`, or else the one kind.
pub(in crate::check) fn alternatives(kind: &ast::Expr) -> &[ast::Expr] {
    if let ExprKind::Union(alternatives) = &kind.kind {
        alternatives
    } else {
        std::slice::from_ref(kind)
    }
}

/// The name in `box` or `tile(3)`, and what stands in the parentheses.
pub(in crate::check) fn name_and_label(kind: &ast::Expr) -> Option<(&str, &[ast::Expr])> {
    match &kind.kind {
        ExprKind::Name(name) => Some((name, &[])),
        ExprKind::Call(name, label) => Some((&name.text, label)),
        _ => None,
    }
}

impl<'a> Checker<'a> {
    /// Whether it is the name of a kind or a sort, or `_`, perhaps with a label.
    pub(in crate::check) fn spells_a_kind(&self, expr: &ast::Expr) -> bool {
        let Some((name, _)) = name_and_label(expr) else { return false };
        match self.globals.get(name).map(|global| &global.meaning) {
            _ if name == "_" => true,
            _ if self.scope.find(name).is_some() => false,
            // A kind without labels cannot be called, so `count(…)` is still the function.
            Some(&Meaning::Kind(kind)) => {
                matches!(expr.kind, ExprKind::Name(_))
                    || self.rules.kinds[kind].labelled
                    || !super::builtins::FUNCTIONS.contains(&name)
            }
            Some(_) => false,
            None => SORTS.iter().any(|&(word, _)| word == name),
        }
    }

    pub(super) fn kind_operand(&mut self, expr: &'a ast::Expr) -> Checked<Operand> {
        let (kind, span) = (self.selector(expr)?, expr.span);
        let single = Some(self.arena.push(Expr::OnlyCell(kind.clone()), span));
        let cells = self.operand(Expr::CellsOf(kind.clone()), self.cell_type().list(), span);
        Ok(Operand { single, kind: Some(kind), ..cells })
    }

    pub(in crate::check) fn selector(&mut self, expr: &'a ast::Expr) -> Checked<Selector> {
        let mut selectors = self.selectors(expr)?;
        if selectors.len() == 1 {
            return Ok(selectors.remove(0));
        }
        Err(problem(expr.span, "here a kind with a label cannot be joined to another with `|`")
            .help("name the kind alone and test its label apart, as in `tile[c] in [1, 2]`"))
    }

    /// A selector has room for one label, so each kind with a label gets its own, and the others share one.
    pub(in crate::check) fn selectors(&mut self, expr: &'a ast::Expr) -> Checked<Vec<Selector>> {
        let each =
            all(alternatives(expr).iter().map(|alternative| self.one_selector(alternative)))?;
        let (mut selectors, plain): (Vec<_>, Vec<_>) =
            each.into_iter().partition(|selector| selector.label.is_some());
        if !plain.is_empty() {
            let kinds = self
                .rules
                .kinds
                .set(plain.iter().flat_map(|selector| selector.kinds.ids()).copied());
            selectors.insert(
                0,
                Selector { kinds, open: plain.iter().any(|selector| selector.open), label: None },
            );
        }
        Ok(selectors)
    }

    fn one_selector(&mut self, expr: &'a ast::Expr) -> Checked<Selector> {
        match name_and_label(expr) {
            Some((name, label)) if self.spells_a_kind(expr) => {
                let kind = self.named_selector(name, expr.span)?;
                let label = self
                    .label_of(&kind, label, expr)?
                    .map(|label| self.exact(label, &Type::Whole))
                    .transpose()?;
                Ok(Selector { label: label.map(LabelTest::Equal), ..kind })
            }
            Some((name, _)) if !self.is_own(name) && !super::builtins::is_built_in(name) => {
                Err(self.unknown_kind(name, expr.span))
            }
            _ => {
                let operand = self.expression(expr)?;
                let help = match expr.kind {
                    ExprKind::Quoted(_) => {
                        "a symbol stands for one cell; name its kind instead, as the legend does"
                    }
                    _ if operand.ty == Type::Truth => "join conditions with `or`",
                    _ => "kinds are the names in the legend; other values are compared with `==`",
                };
                operand.kind.clone().ok_or_else(|| self.mismatch(&operand, "a kind").help(help))
            }
        }
    }

    /// The selector for a name that spells a kind.
    pub(in crate::check) fn named_selector(&mut self, name: &str, span: Span) -> Checked<Selector> {
        self.need_board(span, &format!("`{name}`"))?;
        if name == "_" {
            return Ok(Selector::open());
        } else if let Some(Meaning::Kind(kind)) = self.global(name) {
            return Ok(Selector::of(self.rules.kinds.set([kind])));
        }
        let sorts =
            SORTS.iter().find(|&&(word, _)| word == name).map_or(&[][..], |&(_, sorts)| sorts);
        let kinds = &self.rules.kinds;
        let members: Vec<KindId> =
            kinds.ids().filter(|&kind| sorts.contains(&kinds[kind].sort)).collect();
        if members.is_empty() {
            return Err(problem(span, format!("this puzzle has no {name}s"))
                .help(format!("declare one in the legend: `'A' = {name} NAME`")));
        }
        for &member in &members {
            if let Some(global) = self.globals.get_mut(kinds[member].name.as_str()) {
                global.is_used = true;
            }
        }
        Ok(Selector::of(kinds.set(members)))
    }

    /// The label in the parentheses after a kind, if it may have one.
    pub(in crate::check) fn label_of(
        &self,
        kind: &Selector,
        arguments: &'a [ast::Expr],
        expr: &ast::Expr,
    ) -> Checked<Option<&'a ast::Expr>> {
        let ExprKind::Call(name, _) = &expr.kind else { return Ok(None) };
        match arguments {
            _ if !self.has_labels(&kind.kinds) => {
                Err(problem(expr.span, format!("`{}` has no labels", name.text))
                    .help("a range in the legend gives labels, as in `1..9 = piece tile`"))
            }
            [label] => Ok(Some(label)),
            _ => Err(problem(expr.span, "a kind takes one label")
                .help(format!("to read the label at a cell, write `{}[(row, col)]`", name.text))),
        }
    }

    pub(in crate::check) fn has_labels(&self, kinds: &KindSet) -> bool {
        kinds.ids().iter().any(|&kind| self.rules.kinds[kind].labelled)
    }

    pub(in crate::check) fn unknown_kind(&self, name: &str, span: Span) -> Problems {
        let unknown = problem(span, format!("unknown kind `{name}`"));
        let unknown = match name {
            "empty" | "open" | "free" | "blank" => unknown.help("an open cell is written `_`"),
            _ => unknown.help(format!(
                "declare it in the legend, as in `'x' = piece {name}`, or with `start {name} at …`"
            )),
        };
        let known = self.own_names(|meaning| matches!(meaning, Meaning::Kind(_)));
        unknown.suggest(name, known.into_iter().chain(SORTS.map(|(word, _)| word)))
    }

    /// Whether it is a name that was given to a kind before a `then`.
    pub(super) fn is_from_before_then(&self, name: &ast::Expr) -> bool {
        let ExprKind::Name(name) = &name.kind else { return false };
        matches!(self.scope.find(name), Some(Binding::Alias(it)) if it.is_earlier && it.kind.is_some())
    }

    /// `cell is kind`, or `kind at cell`. Gives the test and the cell.
    pub(super) fn holds(
        &mut self,
        cell: &'a ast::Expr,
        kind: &'a ast::Expr,
        span: Span,
    ) -> Checked<(ExprId, ExprId)> {
        let (operand, kinds) = both(self.expression(cell), self.selectors(kind))?;
        if operand.is_only_a_list() && operand.ty.item() == Some(&self.cell_type()) {
            return Err(self.mismatch(&operand, "one cell").help(format!(
                "write `all(c is {0} for c in …)` or `any(c is {0} for c in …)`",
                self.text(kind.span)
            )));
        }
        let cell = self.coerce_cell(operand)?;
        let tests: Vec<_> =
            kinds.into_iter().map(|kind| self.arena.push(Expr::Is(cell, kind), span)).collect();
        Ok((
            if let [test] = tests[..] { test } else { self.arena.push(Expr::Or(tests), span) },
            cell,
        ))
    }

    /// `box on target`. One cell may stand on the left too.
    pub(super) fn stands_on(
        &mut self,
        what: &'a ast::Expr,
        ground: &'a ast::Expr,
        span: Span,
    ) -> Checked<ExprId> {
        let is_cell =
            matches!(ground.kind, ExprKind::Pair(..) | ExprKind::Quoted(_) | ExprKind::Whole(_));
        let below = self.selector(ground).map_err(|error| {
            if is_cell { error.help("for one cell, write `at` in place of `on`") } else { error }
        });
        let (what, below) = both(self.expression(what), below)?;
        let test = match what.kind {
            Some(kind) if cannot_share_a_cell(&kind, &below) => {
                let message = format!(
                    "{} can never be on {}",
                    self.quote(what.span),
                    self.quote(ground.span)
                );
                return Err(problem(span, message).help(
                    "a cell is one wall, or one floor with at most one piece; \
                     declare what is stood on as a `floor`",
                ));
            }
            Some(_) if what.is_earlier => self.listed_on(what.id, below, span),
            Some(kind) => Expr::On(kind, below),
            None => Expr::Is(self.coerce_cell(what)?, below),
        };
        Ok(self.arena.push(test, span))
    }

    /// The list has a cell, and all its cells pass the test.
    fn listed_on(&mut self, list: ExprId, below: Selector, span: Span) -> Expr {
        let local = self.arena.exprs.new_local();
        let cell = self.arena.local(local, None, span);
        let item = self.arena.push(Expr::Is(cell, below), span);
        let binders = vec![Binder { local, list, filter: None }];
        let tests = self.arena.push(Expr::Comprehension { item, binders }, span);
        let holds = |aggregate| self.arena.push(Expr::Aggregate(aggregate, tests), span);
        Expr::And([Aggregate::Any, Aggregate::All].map(holds).into())
    }
}

fn cannot_share_a_cell(one: &Selector, other: &Selector) -> bool {
    let stands_on = |upper: &Selector, lower: &Selector| {
        (upper.open || upper.kinds.has_pieces()) && lower.kinds.has(Sort::Floor)
    };
    let overlap =
        (one.open && other.open) || one.kinds.ids().iter().any(|&kind| other.kinds.contains(kind));
    !overlap && !stands_on(one, other) && !stands_on(other, one)
}
