//! Results that are kept, for callers who want them all at once.

use std::sync::{Mutex, PoisonError};

use puz_compiler::Diagnostic;
use puz_engine::Wants;
use puz_model::{Expected, Instance, Item, Outcome, Question};
use puz_render::{Finding, Heading, Report, Status};

use crate::{Observer, Recorder};

/// How one question on one case ended.
#[derive(Clone, Debug)]
pub struct Answer {
    /// Counted from 1.
    pub case: usize,
    pub name: Option<String>,
    pub question: Question,
    pub status: Status,
    /// As `--format plain` prints it.
    pub text: String,
    /// The case, with the path or other evidence; `None` if it was never searched.
    pub search: Option<(Instance, Outcome)>,
    /// What a `find all` listed.
    pub items: Vec<Item>,
    /// Errors and warnings. Those about a case come with its first question.
    pub diagnostics: Vec<Diagnostic>,
}

impl Answer {
    /// Whether it is what the question's `expect` says, if there is one.
    pub fn is_as_expected(&self) -> Option<bool> {
        let is_known = self.status < Status::Limit;
        Some(match self.question.expect.as_ref()? {
            Expected::Some => self.status == Status::Solved,
            Expected::None => self.status == Status::None,
            Expected::Answer(text) => is_known && *text == self.text,
        })
    }
}

#[derive(Default)]
pub struct Collector(Mutex<Vec<Answer>>);

impl Collector {
    pub fn into_answers(self) -> Vec<Answer> {
        let mut answers = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        answers.sort_by_key(|answer| answer.case);
        answers
    }
}

impl Observer for Collector {
    fn wants(&self, _: &Heading, _: &Instance) -> Wants {
        Wants { evidence: true, ..Wants::default() }
    }

    fn begin(&self, _: usize) -> Box<dyn Recorder + '_> {
        Box::new(Collecting { collector: self, items: vec![], diagnostics: vec![] })
    }
}

struct Collecting<'a> {
    collector: &'a Collector,
    items: Vec<Item>,
    diagnostics: Vec<Diagnostic>,
}

impl Recorder for Collecting<'_> {
    fn item(&mut self, _: &Heading, _: &Instance, _: u64, item: Item) {
        self.items.push(item);
    }

    fn diagnose(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    fn report(&mut self, report: &Report) {
        let answer = Answer {
            case: report.heading.case,
            name: report.heading.name.map(Into::into),
            question: report.heading.question.clone(),
            status: report.status(),
            text: report.answer(),
            search: match report.finding {
                Finding::Searched(instance, outcome) => Some((instance.clone(), outcome.clone())),
                _ => None,
            },
            items: std::mem::take(&mut self.items),
            diagnostics: std::mem::take(&mut self.diagnostics),
        };
        self.collector.0.lock().unwrap_or_else(PoisonError::into_inner).push(answer);
    }
}
