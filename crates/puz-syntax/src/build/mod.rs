//! Turns what the grammar matched into the tree.

mod clause;
mod expression;
mod question;
mod statement;

use std::cell::Cell;

use crate::ast::{Expr, Word};
use crate::parser::Rule;
use crate::{Span, SyntaxError};

type Pair<'a> = pest::iterators::Pair<'a, Rule>;
type Built<T> = Result<T, SyntaxError>;

/// Finds the parts of a match by their rules, passing over keywords and punctuation.
pub(crate) trait Children<'a> {
    fn all(&self, rule: Rule) -> impl Iterator<Item = Pair<'a>>;

    fn optional(&self, rule: Rule) -> Option<Pair<'a>> {
        self.all(rule).next()
    }

    fn one(&self, rule: Rule) -> Pair<'a> {
        self.optional(rule).expect("the grammar demands this part")
    }

    fn has(&self, rule: Rule) -> bool {
        self.optional(rule).is_some()
    }
}

impl<'a> Children<'a> for Pair<'a> {
    fn all(&self, rule: Rule) -> impl Iterator<Item = Pair<'a>> {
        self.clone().into_inner().filter(move |child| child.as_rule() == rule)
    }
}

pub(crate) struct Builder {
    base: u32,
    /// How deep the expression being built is nested.
    depth: Cell<usize>,
}

impl Builder {
    pub fn new(base: u32) -> Builder {
        Builder { base, depth: Cell::new(0) }
    }

    /// A match may end in spaces that it skipped while looking for more.
    fn span(&self, pair: &Pair) -> Span {
        let start = pair.as_span().start();
        Span::within(self.base, start..start + pair.as_str().trim_end_matches(' ').len())
    }

    /// A name, or quoted text without its quotes.
    fn word(&self, pair: &Pair) -> Word {
        let text = pair.as_str();
        let text = if text.starts_with(['\'', '"']) { &text[1..text.len() - 1] } else { text };
        Word { text: text.to_owned(), span: self.span(pair) }
    }

    /// A name that is being declared.
    fn new_name(&self, pair: &Pair) -> Built<Word> {
        match pair.as_str() {
            word @ ("from" | "to" | "dir" | "steps" | "passed") => {
                Err(SyntaxError::reserved(self.span(pair), word))
            }
            _ => Ok(self.word(pair)),
        }
    }

    fn new_names(&self, parent: &Pair) -> Built<Vec<Word>> {
        parent.all(Rule::name).map(|name| self.new_name(&name)).collect()
    }

    /// The first expression among the parts of `parent`.
    fn value(&self, parent: &Pair) -> Built<Expr> {
        self.expression(parent.one(Rule::expression))
    }

    fn values(&self, parent: &Pair) -> Built<Vec<Expr>> {
        parent.all(Rule::expression).map(|pair| self.expression(pair)).collect()
    }

    fn two_values(&self, parent: &Pair) -> Built<(Expr, Expr)> {
        let [first, second] =
            self.values(parent)?.try_into().expect("the grammar demands two expressions");
        Ok((first, second))
    }

    fn optional_value(&self, parent: &Pair) -> Built<Option<Expr>> {
        parent.optional(Rule::expression).map(|pair| self.expression(pair)).transpose()
    }

    /// The expression in the optional part `rule` of `parent`.
    fn value_in(&self, parent: &Pair, rule: Rule) -> Built<Option<Expr>> {
        parent.optional(rule).map(|part| self.value(&part)).transpose()
    }

    /// The expressions in all the square brackets after a name.
    fn indices(&self, parent: &Pair) -> Built<Vec<Expr>> {
        Ok(parent
            .all(Rule::index)
            .map(|index| self.values(&index))
            .collect::<Built<Vec<_>>>()?
            .concat())
    }
}
