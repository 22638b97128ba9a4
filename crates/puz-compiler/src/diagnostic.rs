//! Errors and warnings, as data.

use std::ops::Range;
use std::sync::Arc;

use crate::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    /// The first is the place of the mistake. Others may be in other files.
    pub labels: Vec<Label>,
    pub help: Option<String>,
}

/// An underlined place.
#[derive(Clone, Debug)]
pub struct Label {
    pub source: Arc<Source>,
    /// Byte offsets into the source's text.
    pub range: Range<usize>,
    pub text: Option<String>,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), labels: vec![], help: None }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    pub fn at(mut self, label: Label) -> Self {
        self.labels.push(label);
        self
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

impl Label {
    pub fn new(source: &Arc<Source>, range: Range<usize>) -> Self {
        Self { source: Arc::clone(source), range, text: None }
    }

    pub fn saying(self, text: impl Into<String>) -> Self {
        Self { text: Some(text.into()), ..self }
    }
}
