//! The items of an `input` statement.

use puz_syntax::{Span, ast};

use crate::check::names::Meaning;
use crate::check::{Checker, Shape};
use crate::problem::{Checked, place, problem};
use crate::{InputItem, InputKind};

impl<'a> Checker<'a> {
    pub(super) fn input_item(&mut self, item: &'a ast::InputItem) -> Checked<InputItem> {
        let span = item.span;
        let word =
            self.text(span).split(|next: char| !next.is_alphabetic()).next().unwrap_or_default();
        let needs = |this: &Self, shape| this.need_shape(shape, span, &format!("reading `{word}`"));
        let count = |this: &mut Self, count| {
            needs(this, Shape::Graph).and_then(|()| this.constant(count, "the number to read"))
        };
        let kind = match &item.kind {
            ast::InputKind::Param(name) => self.input_param(&name.text, span)?,
            ast::InputKind::Skip | ast::InputKind::Rest
                if self.own_names(is_param).contains(&word) =>
            {
                self.input_param(word, span)?
            }
            ast::InputKind::Skip => InputKind::Skip,
            ast::InputKind::Rest => InputKind::Rest,
            ast::InputKind::Grid(size) => {
                InputKind::Grid(needs(self, Shape::Grid).and_then(|()| self.size(size))?)
            }
            ast::InputKind::Goal(size) => {
                InputKind::Goal(needs(self, Shape::Grid).and_then(|()| self.size(size))?)
            }
            ast::InputKind::Edges(edges) => InputKind::Edges(count(self, edges)?),
            ast::InputKind::Matrix(nodes) => InputKind::Matrix(count(self, nodes)?),
            ast::InputKind::Distances(nodes) => InputKind::Distances(count(self, nodes)?),
        };
        Ok(InputItem { kind, span: place(span) })
    }

    fn input_param(&mut self, name: &str, span: Span) -> Checked<InputKind> {
        let declare =
            format!("declare it with a value for the file's own board, as in `param {name} = 5`");
        match (self.global(name), name) {
            (Some(Meaning::Param(declared, default)), _) => {
                Ok(InputKind::Param(self.param(declared, default, span)?))
            }
            (Some(other), _) => Err(problem(
                span,
                format!("`input` reads only into params, and `{name}` is {}", other.describe()),
            )
            .help(declare)),
            (None, "grid" | "goal") => Err(problem(span, format!("`{name}` needs a size here"))
                .help(format!(
                    "write `{name} 3 by 3`, or `{name} n by m` after reading `n` and `m`"
                ))),
            (None, "edges" | "matrix" | "distances") => {
                Err(problem(span, format!("`{name}` needs a count here"))
                    .help(format!("write `{name} n` after reading `n`")))
            }
            (None, _) => {
                let known = self.own_names(is_param).into_iter().chain(["skip", "rest"]);
                Err(problem(span, format!("there is no param `{name}` to read into"))
                    .help(declare)
                    .suggest(name, known))
            }
        }
    }
}

fn is_param(meaning: &Meaning) -> bool {
    matches!(meaning, Meaning::Param(..))
}
