//! What names stand for: the puzzle's own, and the local ones in scope.

use std::rc::Rc;

use hashbrown::HashMap;
use puz_model::{ExprId, KindId, LocalId, VarId};
use puz_syntax::Span;
use puz_syntax::ast::{self, StatementKind, Word};

use super::expression::builtins;
use super::operand::Operand;
use super::types::Type;
use super::{Checker, Shape};
use crate::problem::{Checked, Problems, declared_twice, problem};

/// A name that a statement declares.
#[derive(Clone)]
pub(super) struct Global<'a> {
    pub span: Span,
    pub meaning: Meaning<'a>,
    pub is_used: bool,
}

impl<'a> Global<'a> {
    pub fn new(span: Span, meaning: Meaning<'a>) -> Self {
        Self { span, meaning, is_used: false }
    }
}

#[derive(Clone)]
pub(super) enum Meaning<'a> {
    Param(&'a Word, &'a ast::Expr),
    Let(&'a ast::Definition),
    Variable(VarId, &'a ast::Declaration),
    /// Its values, as indices into the values of all enums.
    Enum(std::ops::Range<u32>),
    EnumValue(Rc<str>, u32),
    Kind(KindId),
}

impl Meaning<'_> {
    pub fn describe(&self) -> &'static str {
        match self {
            Self::Param(..) => "a param",
            Self::Let(_) => "a `let`",
            Self::Variable(..) => "a variable",
            Self::Enum(_) => "an enum",
            Self::EnumValue(..) => "an enum value",
            Self::Kind(_) => "a kind",
        }
    }
}

#[derive(Clone)]
pub(super) enum Binding {
    /// With the expression that gives it its value, if that is a `let`.
    Local(LocalId, Type, Option<ExprId>),
    /// Something with two readings is not evaluated ahead, since only each use says which is meant.
    Alias(Operand),
    /// Its declaration failed, or it is the parameter of a `let` that nothing calls. Uses fail in silence.
    Unknown,
}

/// The local names.
#[derive(Default)]
pub(super) struct Scope<'a> {
    /// Innermost last.
    pub bindings: Vec<(&'a str, Span, Binding)>,
    /// Where each name stands among the bindings.
    places: HashMap<&'a str, Vec<usize>>,
    /// Where the innermost block's names begin.
    block: usize,
}

impl<'a> Scope<'a> {
    fn place_of(&self, name: &str) -> Option<usize> {
        self.places.get(name)?.last().copied()
    }

    pub fn find(&self, name: &str) -> Option<&Binding> {
        self.place_of(name).map(|place| &self.bindings[place].2)
    }

    pub fn push(&mut self, name: &'a str, span: Span, binding: Binding) {
        self.places.entry(name).or_default().push(self.bindings.len());
        self.bindings.push((name, span, binding));
    }

    /// Like `push`, but refuses a name that this block has already.
    pub fn bind(&mut self, name: &'a Word, binding: Binding) -> Checked<()> {
        let rival =
            self.place_of(&name.text).filter(|&place| place >= self.block && name.text != "_");
        self.push(&name.text, name.span, binding);
        rival.map_or(Ok(()), |first| Err(declared_twice(name, self.bindings[first].1)))
    }
}

impl<'a> Checker<'a> {
    /// Runs `check` in a block whose names end with it.
    pub(super) fn in_block<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope.block, self.scope.bindings.len());
        let checked = check(self);
        let Scope { bindings, places, block } = &mut self.scope;
        for (name, ..) in bindings.drain(std::mem::replace(block, outer)..) {
            places.get_mut(name).and_then(Vec::pop);
        }
        checked
    }

    pub(super) fn declare_names(&mut self) {
        self.declare_kinds();
        let mut variables = 0;
        for statement in self.merged.kinds() {
            match statement {
                StatementKind::Param { name, value } => {
                    self.declare(name, Meaning::Param(name, value))
                }
                StatementKind::Let(definition) => {
                    self.declare(&definition.name, Meaning::Let(definition))
                }
                StatementKind::Var { declaration, .. } | StatementKind::Choose(declaration) => {
                    self.declare(&declaration.name, Meaning::Variable(variables, declaration));
                    variables += 1;
                }
                StatementKind::Enum { name, values } => {
                    let first = self.rules.enum_values.len() as u32;
                    self.declare(name, Meaning::Enum(first..first + values.len() as u32));
                    for (value, index) in values.iter().zip(first..) {
                        self.declare(value, Meaning::EnumValue(name.text.as_str().into(), index));
                        self.rules.enum_values.push(value.text.clone());
                    }
                }
                _ => {}
            }
        }
    }

    pub(super) fn declare(&mut self, name: &'a Word, meaning: Meaning<'a>) {
        if name.text == "_" {
            self.errors
                .add(problem(name.span, "`_` stands for an open cell, so it cannot be a name"));
        } else if let Some(first) = self.globals.get(name.text.as_str()) {
            self.errors.add(declared_twice(name, first.span));
        } else {
            self.globals.insert(&name.text, Global::new(name.span, meaning));
        }
    }

    /// What a name means, unless a local hides it. This counts as a use.
    pub(super) fn global(&mut self, name: &str) -> Option<Meaning<'a>> {
        let global = self.globals.get_mut(name).filter(|_| self.scope.find(name).is_none())?;
        global.is_used = true;
        Some(global.meaning.clone())
    }

    /// Whether the puzzle has a meaning of its own for a name, which hides any built-in one.
    pub(super) fn is_own(&self, name: &str) -> bool {
        self.scope.find(name).is_some() || self.globals.contains_key(name)
    }

    /// The puzzle's own names of some sort, in the order of the text.
    pub(super) fn own_names(&self, is_wanted: impl Fn(&Meaning) -> bool) -> Vec<&'a str> {
        let mut wanted: Vec<_> =
            self.globals.iter().filter(|(_, global)| is_wanted(&global.meaning)).collect();
        wanted.sort_by_key(|(_, global)| global.span);
        wanted.into_iter().map(|(&name, _)| name).collect()
    }

    pub(super) fn unknown_name(&self, name: &str, span: Span) -> Problems {
        if self.errors.is_full() {
            return Problems::default();
        }
        let unbound = |help: &str| problem(span, format!("`{name}` has no value here")).help(help);
        let unknown = problem(span, format!("unknown name `{name}`"));
        match name {
            "from" | "to" => unbound(
                "it is given only in a move, after a `slide` or a pattern; \
                 `to` needs a direction too",
            ),
            "dir" => {
                unbound("it is given only on a grid, after a `slide` or a pattern with `along`")
            }
            "steps" | "passed" => unbound("it is given only in a move, after a `slide`"),
            "edges" | "lengthwise" => {
                unbound(&format!("it stands only in `slide KIND along {name}`"))
            }
            "weight" if self.shape == Shape::Graph => unknown.help(
                "an edge's weight is the move's cost; other numbers go in a table, \
                 as in `fuel[to]`",
            ),
            "nodes" if self.shape == Shape::Graph => {
                unknown.help("a graph's nodes are its `cells`")
            }
            _ if builtins::FUNCTIONS.contains(&name) => {
                problem(span, format!("`{name}` is a function")).help(format!("write `{name}(…)`"))
            }
            _ if self.is_symbol_or_node(name) => {
                unknown.help(format!("symbols and nodes go in quotes: `'{name}'`"))
            }
            _ if self.is_a_move(name) => {
                problem(span, format!("`{name}` is a move, and moves are not values"))
            }
            _ => {
                let locals = self.scope.bindings.iter().rev().map(|&(local, ..)| local);
                let built_in =
                    builtins::VALUES.into_iter().chain(["true", "false", "edges", "lengthwise"]);
                let unknown = match builtins::usual_word(name) {
                    Some(usual) => unknown.help(format!("write `{usual}`")),
                    None => unknown
                        .help("declare it with `let`, `param`, `var` or `enum`, or in the legend"),
                };
                unknown.suggest(name, locals.chain(self.own_names(|_| true)).chain(built_in))
            }
        }
    }

    fn is_symbol_or_node(&self, name: &str) -> bool {
        self.merged.kinds().any(|statement| match statement {
            StatementKind::Graph(graph) => {
                graph.edges.iter().any(|edge| edge.from.text == name || edge.to.text == name)
            }
            StatementKind::Legend(entries) if self.shape == Shape::Grid => {
                let symbols = entries.iter().flat_map(|entry| &entry.symbols);
                symbols.into_iter().any(
                    |symbol| matches!(&symbol.kind, ast::ExprKind::Quoted(text) if text == name),
                )
            }
            _ => false,
        })
    }

    fn is_a_move(&self, name: &str) -> bool {
        self.merged.kinds().any(
            |statement| matches!(statement, StatementKind::Move(named) if named.name.text == name),
        )
    }
}
