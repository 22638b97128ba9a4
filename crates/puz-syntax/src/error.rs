//! Places in the text, and what is wrong there.

use std::ops::Range;

use crate::MAX_NESTING;

/// A range of bytes, in one space of offsets that all loaded files share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The span of `range` in a text that begins at the offset `base`.
    pub(crate) fn within(base: u32, range: Range<usize>) -> Span {
        Span { start: base + range.start as u32, end: base + range.end as u32 }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }
}

/// A mistake in the form of a text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
    /// A few words to show under the span.
    pub label: Option<String>,
    /// How to mend it.
    pub help: Option<String>,
}

impl SyntaxError {
    pub(crate) fn new(span: Span, message: impl Into<String>) -> SyntaxError {
        SyntaxError { span, message: message.into(), label: None, help: None }
    }

    pub(crate) fn label(self, label: impl Into<String>) -> SyntaxError {
        SyntaxError { label: Some(label.into()), ..self }
    }

    pub(crate) fn help(self, help: impl Into<String>) -> SyntaxError {
        SyntaxError { help: Some(help.into()), ..self }
    }

    pub(crate) fn too_deep(span: Span) -> SyntaxError {
        SyntaxError::new(span, format!("this is past the limit of {MAX_NESTING} levels of nesting"))
            .help("give the inner parts names with `let`")
    }

    pub(crate) fn reserved(span: Span, word: &str) -> SyntaxError {
        SyntaxError::new(span, format!("`{word}` is a reserved word, so it cannot be a name"))
            .help(format!("choose another name, such as `my_{word}`"))
    }
}
