//! Words for a failure of the grammar: what was expected, and what the writer probably meant.

mod expectation;
mod habits;

use crate::layout::Layout;
use crate::parser::Rule;
use crate::token::{Class, PICTURE_QUOTES, Token, tokens};
use crate::{Span, SyntaxError};

/// Where the grammar stopped, and what stands around that place.
struct Failure<'a> {
    source: &'a str,
    base: u32,
    expected: &'a [Rule],
    /// The tokens of the statement, clause or entry, up to the failure.
    before: Vec<Token<'a>>,
    /// At the end of the text this is an empty line end.
    found: Token<'a>,
    /// The rest of the item's tokens.
    after: Vec<Token<'a>>,
}

/// Explains why the grammar, which wanted one of `expected`, stopped at `offset`.
pub(crate) fn explain(
    source: &str,
    layout: &Layout,
    base: u32,
    offset: usize,
    expected: &[Rule],
) -> SyntaxError {
    let item = layout.item_at(offset).unwrap_or(offset..offset);
    let mut before: Vec<Token> = tokens(&layout.text[..item.end], item.start)
        .filter(|token| token.class != Class::Space)
        .collect();
    let mut rest =
        before.split_off(before.partition_point(|token| token.range().end <= offset)).into_iter();
    let found = rest.next().or_else(|| tokens(&layout.text, offset).next());
    let found = found.unwrap_or(Token { class: Class::LineEnd, text: "", start: offset });
    let failure = Failure { source, base, expected, before, found, after: rest.collect() };
    habits::recognise(&failure).unwrap_or_else(|| expectation::describe(&failure))
}

/// Explains a quote or a picture that has no end.
pub(crate) fn unclosed_quote(token: Token, base: u32) -> SyntaxError {
    let opener = match token.text.starts_with(PICTURE_QUOTES) {
        true => PICTURE_QUOTES,
        false => &token.text[..token.text.chars().next().map_or(0, char::len_utf8)],
    };
    let span = Span::within(base, token.start..token.start + opener.len());
    let (what, help) = match opener {
        PICTURE_QUOTES => ("picture", "end it with `\"\"\"` on a line of its own"),
        "\"" => (
            "quote",
            "add a `\"` before the line ends; a picture starts and ends with three: `\"\"\"`",
        ),
        "'" => ("quote", "add a `'` before the line ends; the apostrophe itself is written `'''`"),
        _ => return habits::curly_quote(span, opener),
    };
    SyntaxError::new(span, format!("this {what} is never closed")).label("opened here").help(help)
}

/// Explains a picture that lacks its plain triple quotes, after `keyword` or all alone.
pub(crate) fn bare_picture(span: Span, keyword: Option<&str>) -> SyntaxError {
    match keyword {
        Some(keyword) => SyntaxError::new(span, "a picture needs `\"\"\"` before and after it")
            .help(format!(
                "write `{keyword} \"\"\"`, then the rows, then `\"\"\"`, \
                 all with plain double quotes"
            )),
        None => {
            SyntaxError::new(span, "`#` does not start a comment, and a picture cannot stand alone")
                .help(
                    "comments start with `//`; a picture goes in `grid \"\"\" … \"\"\"`, \
                     and a file of levels comes after the rules: `puzc solve sokoban levels.txt`",
                )
        }
    }
}

impl Failure<'_> {
    fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    fn is_in_edge(&self) -> bool {
        self.before.get(1).is_some_and(|second| matches!(second.text, "->" | "--"))
    }

    fn expects_value(&self) -> bool {
        self.expects(Rule::expression) || self.expects(Rule::number)
    }

    fn expects_statement(&self) -> bool {
        self.expects(Rule::kw_legend)
    }

    fn expects_clause(&self) -> bool {
        self.expects(Rule::kw_when)
    }

    fn at_end(&self) -> bool {
        self.found.class == Class::LineEnd || matches!(self.found.text, ";" | "}")
    }

    /// The first word of the statement or clause.
    fn head(&self) -> &str {
        self.before.first().map_or("", |token| token.text)
    }

    fn previous(&self) -> &str {
        self.before.last().map_or("", |token| token.text)
    }

    fn next(&self) -> &str {
        self.after.first().map_or("", |token| token.text)
    }

    fn error_at(&self, token: Token, message: impl Into<String>) -> SyntaxError {
        SyntaxError::new(Span::within(self.base, token.range()), message)
    }

    /// An error at the token found; where something is missing at the end, at the last token before that.
    fn error(&self, message: impl Into<String>) -> SyntaxError {
        match self.before.last() {
            Some(&last) if self.at_end() => self.error_at(last, message).label("after this"),
            _ => self.error_at(self.found, message),
        }
    }
}
