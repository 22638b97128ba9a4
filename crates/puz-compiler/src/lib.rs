//! From source text to a model, in two halves.
//!
//! The first runs once: it loads and checks the files, and gives a [`Program`]. The second runs
//! for each case: it evaluates the program's [`Setup`], reads pictures and edges, and gives an
//! [`Instance`](puz_model::Instance).

mod check;
mod diagnostic;
mod load;
mod problem;
mod read;
mod setup;
mod source;
mod sources;

use std::sync::Arc;

pub use check::advise;
pub use diagnostic::{Diagnostic, Label, Severity};
use puz_model::{Clause, Fault, Operator, Rules, Span};
pub use read::{Case, Failure, Inputs, Reader};
pub use setup::*;
pub use source::Source;
pub use sources::{Loader, Sources, Use};

/// A puzzle that has been checked, and needs only a case.
#[derive(Debug)]
pub struct Program {
    pub rules: Arc<Rules>,
    pub setup: Setup,
    pub sources: Sources,
    pub warnings: Vec<Diagnostic>,
}

impl Program {
    /// The error for a mistake that the rules made as they ran.
    pub fn explain(&self, fault: &Fault) -> Diagnostic {
        // A sum of costs has no place of its own.
        let first_cost = || {
            let costs = self.rules.operators().flat_map(Operator::all_clauses).find_map(|clause| {
                if let Clause::Cost(cost) = *clause {
                    Some(self.rules.exprs.span(cost))
                } else {
                    None
                }
            });
            costs.or(self.rules.operators().next().map(|first| first.span))
        };
        let span = Some(fault.span).filter(|&span| span != Span::default()).or_else(first_cost);
        Diagnostic {
            labels: Vec::from_iter(span.map(|span| self.sources.label(span))),
            help: fault.mistake.help().map(Into::into),
            ..Diagnostic::error(fault.to_string())
        }
    }
}

/// Text from outside the file that stands in for a part of it.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// A question, in place of the file's own.
    pub ask: Option<String>,
    /// The items of an `input` statement, or `pictures` for none.
    pub input: Option<String>,
}

/// Loads a puzzle with all that it uses, and checks it.
pub fn compile(
    source: Source,
    loader: &dyn Loader,
    overrides: &Overrides,
) -> Result<Program, Vec<Diagnostic>> {
    let mut sources = Sources::default();
    let merged = load::load(source, loader, overrides, &mut sources);
    let lowered = merged.and_then(|merged| check::check(&merged, &sources));
    let lowered = lowered.map_err(|errors| errors.into_diagnostics(Severity::Error, &sources))?;
    let warnings = lowered.warnings.into_diagnostics(Severity::Warning, &sources);
    Ok(Program { rules: Arc::new(lowered.rules), setup: lowered.setup, sources, warnings })
}
