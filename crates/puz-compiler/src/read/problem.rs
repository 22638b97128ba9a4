//! Why a case could not be read.

use puz_model::Halt;
use search_core::Limit;

use super::Text;
use crate::{Diagnostic, Label, Program};

/// Why there is no instance.
#[derive(Clone, Debug)]
pub enum Failure {
    Errors(Vec<Diagnostic>),
    Limit(Limit),
}

/// A failure on its way out, which may still need its place looked up.
#[derive(Clone, Debug)]
pub enum Problem {
    Errors(Vec<Diagnostic>),
    Halt(Halt),
}

pub type Read<T> = Result<T, Problem>;

impl Problem {
    /// Also points at what may be the cause.
    pub fn noting(mut self, cause: Option<Label>) -> Self {
        if let Self::Errors(errors) = &mut self {
            errors.iter_mut().for_each(|error| error.labels.extend(cause.clone()));
        }
        self
    }

    /// An error that points only at the rules also gets a pointer to the case.
    pub fn explain(self, program: &Program, case: Option<Text>) -> Failure {
        let mut errors = match self {
            Self::Errors(errors) => errors,
            Self::Halt(Halt::Fault(fault)) => vec![program.explain(&fault)],
            Self::Halt(Halt::Limit(limit)) => return Failure::Limit(limit),
        };
        for error in &mut errors {
            if let Some(case) = case.filter(|case| !case.is_shown_in(error)) {
                error.labels.push(case.first_line().saying("in the case that starts here"));
            }
        }
        Failure::Errors(errors)
    }
}

impl From<Limit> for Problem {
    fn from(limit: Limit) -> Self {
        Self::Halt(limit.into())
    }
}

impl From<Halt> for Problem {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

impl From<Diagnostic> for Problem {
    fn from(error: Diagnostic) -> Self {
        Self::Errors(vec![error])
    }
}

impl From<Vec<Diagnostic>> for Problem {
    fn from(errors: Vec<Diagnostic>) -> Self {
        Self::Errors(errors)
    }
}
