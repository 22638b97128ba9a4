//! Square brackets after a variable, a kind, a list or a table. An index that is a list gives a list.

use puz_model::{Expr, ExprId, Selector, VarId};
use puz_syntax::Span;
use puz_syntax::ast::{self, ExprKind};

use crate::check::Checker;
use crate::check::names::Meaning;
use crate::check::operand::Operand;
use crate::check::types::Type;
use crate::problem::{Checked, all, both, problem};

/// A variable as it is written, perhaps with indices.
pub(in crate::check) struct Picked<'a> {
    pub var: VarId,
    pub declaration: &'a ast::Declaration,
    pub indices: Vec<&'a ast::Expr>,
}

impl<'a> Checker<'a> {
    /// The variable that `expr` is, if it is one. `v[a][b]` is `v[a, b]`.
    pub(in crate::check) fn picked(&mut self, expr: &'a ast::Expr) -> Option<Picked<'a>> {
        match &expr.kind {
            ExprKind::Name(name) => match self.global(name)? {
                Meaning::Variable(var, declaration) => {
                    Some(Picked { var, declaration, indices: vec![] })
                }
                _ => None,
            },
            ExprKind::Index(whole, indices) => {
                let mut picked = self.picked(whole)?;
                let has_room = picked.indices.is_empty()
                    || picked.indices.len() < picked.declaration.indices.len();
                picked.indices.extend(indices);
                has_room.then_some(picked)
            }
            _ => None,
        }
    }

    pub(super) fn index(
        &mut self,
        whole: &'a ast::Expr,
        indices: &'a [ast::Expr],
        expr: &'a ast::Expr,
    ) -> Checked<Operand> {
        let span = expr.span;
        if let Some(Picked { var, declaration, indices }) = self.picked(expr) {
            return self.read_variable(var, declaration, indices, span);
        }
        let (mut whole, indices) =
            both(self.expression(whole), all(indices.iter().map(|index| self.expression(index))))?;
        if let Some(kind) = &whole.kind {
            return self.label(kind, whole.span, indices, span);
        }
        let count = indices.len();
        for (at, index) in indices.into_iter().enumerate() {
            let (key, item) = match &whole.ty {
                Type::List(item) => (Type::Whole, Type::clone(item)),
                Type::Table(table) => (table.0.clone(), table.1.clone()),
                Type::Pair => {
                    return Err(self
                        .mismatch(&whole, "a list or a table")
                        .help("a pair's numbers are its `.row` and `.col`"));
                }
                _ if at > 0 => return Err(problem(index.span, "this is one index too many")),
                _ => return Err(self.mismatch(&whole, "a list or a table")),
            };
            if at + 1 < count && index.is_only_a_list() {
                return Err(problem(
                    index.span,
                    "only the last index of a list may itself be a list",
                )
                .help("write `[list[i, j] for i in …]`"));
            }
            let index = if at + 1 < count { index.one() } else { index };
            whole = self.look_up(index, &key, item, span, |index| Expr::Index(whole.id, index))?;
        }
        Ok(whole)
    }

    fn label(
        &mut self,
        kind: &Selector,
        kind_span: Span,
        mut indices: Vec<Operand>,
        span: Span,
    ) -> Checked<Operand> {
        let name = self.text(kind_span);
        if kind.label.is_some() || !self.has_labels(&kind.kinds) {
            return Err(problem(span, format!("{} has no labels to read", self.quote(kind_span)))
                .help(format!(
                    "`KIND[cell]` is a label, which a range in the legend gives; \
                     to test a cell, write `cell is {name}`"
                )));
        }
        let wrong = || {
            problem(span, "a label is read at one cell, or a list of cells").help(format!(
                "write `{name}[(row, col)]`; to go through its cells, write `for c in {name}`"
            ))
        };
        let cell = self.cell_type();
        let index = indices
            .pop()
            .filter(|index| indices.is_empty() && index.ty.layers_around(&cell).is_some())
            .ok_or_else(wrong)?;
        self.look_up(index, &cell, Type::Whole, span, |index| {
            Expr::Label(kind.kinds.clone(), index)
        })
    }

    fn look_up(
        &mut self,
        index: Operand,
        key: &Type,
        item: Type,
        span: Span,
        read: impl Fn(ExprId) -> Expr,
    ) -> Checked<Operand> {
        let layers = self.layers(&index, key)?;
        let ty = (0..layers).fold(item, |ty, _| ty.list());
        let single =
            index.single.filter(|_| layers > 0).map(|single| self.arena.push(read(single), span));
        Ok(Operand { single, ..self.operand(read(index.id), ty, span) })
    }

    /// How many layers of list an index has around its keys.
    fn layers(&mut self, index: &Operand, key: &Type) -> Checked<usize> {
        index.ty.layers_around(key).map_or_else(|| self.coerce(index.clone(), key).map(|_| 0), Ok)
    }

    pub(in crate::check) fn read_variable(
        &mut self,
        var: VarId,
        declaration: &'a ast::Declaration,
        indices: Vec<&'a ast::Expr>,
        span: Span,
    ) -> Checked<Operand> {
        let checked = all(indices.iter().map(|index| self.expression(index)));
        let (variable, indices) = both(self.variable_type(declaration, span), checked)?;
        let (name, declared) = (&declaration.name, variable.indices.len());
        if let Some(extra) = indices.get(declared) {
            let takes = match declared {
                0 => "no index".into(),
                1 => "only 1 index".into(),
                _ => format!("only {declared} indices"),
            };
            let error = problem(extra.span, format!("`{}` takes {takes}", name.text))
                .also(name.span, "declared here");
            return Err(if declared == 1 && variable.indices[0].1 == Type::Pair {
                error.help("a cell goes in parentheses: `[(row, col)]`")
            } else {
                error
            });
        }
        let layers = all(indices
            .iter()
            .zip(&variable.indices)
            .map(|(index, (_, key))| self.layers(index, key)))?;
        let is_whole = indices.len() == declared;
        let lists = match layers[..] {
            [layers] if is_whole => layers,
            _ => usize::from(!is_whole || layers.iter().any(|&layers| layers > 0)),
        };
        let singles: Option<Vec<_>> = indices
            .iter()
            .zip(&layers)
            .map(|(index, &layers)| if layers == 0 { Some(index.id) } else { index.single })
            .collect();
        let single = singles
            .filter(|_| is_whole && lists > 0)
            .map(|indices| self.arena.push(Expr::Var { var, indices }, span));
        let ty = (0..lists).fold(variable.range.1, |ty, _| ty.list());
        let indices = indices.iter().map(|index| index.id).collect();
        Ok(Operand { single, ..self.operand(Expr::Var { var, indices }, ty, span) })
    }
}
