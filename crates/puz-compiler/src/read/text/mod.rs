//! Lines, fields and places in text.

mod cursor;
mod fields;

use std::ops::Deref;
use std::sync::Arc;

pub use cursor::Cursor;
pub use fields::{Separators, unquoted};

use crate::{Diagnostic, Label, Source};

pub const BLANKS: [char; 2] = [' ', '\t'];

/// A stretch of a source. Any slice of that source can be pointed at, so readers keep no offsets.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    source: &'a Arc<Source>,
    pub content: &'a str,
}

impl<'a> Text<'a> {
    pub fn whole(source: &'a Arc<Source>) -> Self {
        // Files from old judges end in a Ctrl-Z.
        Self { source, content: source.text().trim_end_matches('\x1a') }
    }

    /// Another stretch of the same source.
    pub fn with(self, content: &'a str) -> Self {
        Self { content, ..self }
    }

    /// From the start of one slice of the source to the end of another.
    pub fn spanning(self, first: &str, last: &str) -> Self {
        let all = self.source.text();
        self.with(&all[offset(all, first)..offset(all, last) + last.len()])
    }

    pub fn label(self, part: &str) -> Label {
        let start = offset(self.source.text(), part);
        Label::new(self.source, start..start + part.len())
    }

    pub fn first_line(self) -> Label {
        self.label(first_line(self.content).trim_matches(BLANKS))
    }

    /// The place just after its last word.
    pub fn end(self) -> Label {
        let content = self.content.trim_end();
        self.label(&content[content.len()..])
    }

    pub fn is_shown_in(self, error: &Diagnostic) -> bool {
        error.labels.iter().any(|label| Arc::ptr_eq(&label.source, self.source))
    }

    pub fn lines(self) -> impl Iterator<Item = &'a str> + Clone {
        let mut cursor = Cursor::new(self.content);
        std::iter::from_fn(move || cursor.take_line())
    }
}

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        self.content
    }
}

/// Where a slice of `whole` begins.
pub fn offset(whole: &str, part: &str) -> usize {
    whole.substr_range(part).expect("a slice of the text").start
}

pub fn first_line(text: &str) -> &str {
    &text[..memchr::memchr(b'\n', text.as_bytes()).unwrap_or(text.len())]
}

/// Joiners are left out: emoji and several scripts need them.
pub fn is_invisible(c: char) -> bool {
    let sets_direction = matches!(c, '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}');
    c.is_control() && c != '\t' || sets_direction || matches!(c, '\u{AD}' | '\u{200B}' | '\u{2060}')
}

/// A user's word for a message: in backticks, cut short, and with what is invisible spelt out.
pub fn quoted(word: &str) -> String {
    const SHOWN: usize = 40;
    let mut shown = String::new();
    for c in word.chars().take(SHOWN) {
        let is_joiner = matches!(c, '\u{200C}' | '\u{200D}');
        if is_invisible(c) || is_joiner || c.is_whitespace() && c != ' ' {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    format!("`{shown}{}`", if word.chars().nth(SHOWN).is_some() { "…" } else { "" })
}

/// `1 cell`, `2 cells`
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
