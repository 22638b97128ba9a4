//! Why a puzzle or a case could not be taken up.

use std::fmt;

use puz_compiler::{Diagnostic, Failure};
use search_core::Limit;

use crate::diagnostics::Printer;

#[derive(Clone, Debug)]
pub enum Error {
    /// At least one error, and perhaps warnings.
    Invalid(Vec<Diagnostic>),
    Limit(Limit),
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Invalid(vec![diagnostic])
    }
}

impl From<Limit> for Error {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Errors(errors) => Self::Invalid(errors),
            Failure::Limit(limit) => Self::Limit(limit),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Invalid(diagnostics) => {
                let mut printer = Printer::new(false);
                diagnostics.iter().try_for_each(|each| out.write_str(&printer.full(each)))
            }
            Self::Limit(limit) => out.write_str(puz_render::limit_in_words(*limit)),
        }
    }
}

impl std::error::Error for Error {}
