//! Diagnostics in the making, while their places are still spans.

use puz_model as model;
use puz_syntax::ast::Word;
use puz_syntax::{Span, SyntaxError, closest};

use crate::{Diagnostic, Severity, Sources};

/// What is wrong with something. It is empty if the cause has been reported already.
#[derive(Debug, Default)]
pub(crate) struct Problems(Vec<Problem>);

#[derive(Debug)]
struct Problem {
    message: String,
    /// The place of the mistake comes first.
    places: Vec<(Span, Option<String>)>,
    help: Option<String>,
}

pub(crate) type Checked<T> = Result<T, Problems>;

pub(crate) fn problem(span: Span, message: impl Into<String>) -> Problems {
    Problems(vec![Problem { message: message.into(), places: vec![(span, None)], help: None }])
}

pub(crate) fn declared_twice(name: &Word, other: Span) -> Problems {
    problem(name.span.max(other), format!("`{}` is declared twice", name.text))
        .also(name.span.min(other), "also declared here")
        .help("rename one of them")
}

/// The model keeps its own type of span, so as not to depend on the syntax.
pub(crate) fn place(span: Span) -> model::Span {
    model::Span { start: span.start, end: span.end }
}

pub(crate) fn span_of(place: model::Span) -> Span {
    Span { start: place.start, end: place.end }
}

/// Like `collect`, but it goes on after a failure, so that independent mistakes are all found.
pub(crate) fn all<T>(results: impl IntoIterator<Item = Checked<T>>) -> Checked<Vec<T>> {
    let (mut values, mut failure) = (vec![], None::<Problems>);
    for result in results {
        match result {
            Ok(value) => values.push(value),
            Err(problems) => failure.get_or_insert_default().add(problems),
        }
        if failure.as_ref().is_some_and(Problems::is_full) {
            break;
        }
    }
    failure.map_or(Ok(values), Err)
}

pub(crate) fn both<A, B>(first: Checked<A>, second: Checked<B>) -> Checked<(A, B)> {
    match (first, second) {
        (Ok(first), Ok(second)) => Ok((first, second)),
        (Err(mut problems), Err(more)) => {
            problems.add(more);
            Err(problems)
        }
        (Err(problems), _) | (_, Err(problems)) => Err(problems),
    }
}

impl Problems {
    /// More than this many bury the first, which matter most.
    const MOST: usize = 20;

    pub fn help(mut self, help: impl Into<String>) -> Self {
        if let Some(last) = self.0.last_mut() {
            last.help = Some(help.into());
        }
        self
    }

    /// Replaces the help with the nearest candidate, if one is near.
    pub fn suggest<'a>(self, word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match closest(word, candidates) {
            Some(meant) => self.help(format!("did you mean `{meant}`?")),
            None => self,
        }
    }

    /// Puts a few words under the place of the mistake.
    pub fn saying(mut self, text: impl Into<String>) -> Self {
        if let Some(last) = self.0.last_mut() {
            last.places[0].1 = Some(text.into());
        }
        self
    }

    /// Points at a second place that bears on the mistake.
    pub fn also(mut self, span: Span, text: impl Into<String>) -> Self {
        if let Some(last) = self.0.last_mut().filter(|last| last.places[0].0 != span) {
            last.places.push((span, Some(text.into())));
        }
        self
    }

    /// Keeps one problem for each place: a `let` is checked again for each new type of argument.
    pub fn add(&mut self, more: Self) {
        for problem in more.0 {
            if !self.is_full()
                && self.0.iter().all(|known| known.places[0].0 != problem.places[0].0)
            {
                self.0.push(problem);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.0.len() >= Self::MOST
    }

    /// In the order of the text.
    pub fn into_diagnostics(mut self, severity: Severity, sources: &Sources) -> Vec<Diagnostic> {
        self.0.sort_by_key(|problem| problem.places[0].0);
        let label = |(span, text)| crate::Label { text, ..sources.label(place(span)) };
        let diagnostic = |Problem { message, places, help }| Diagnostic {
            severity,
            message,
            labels: places.into_iter().map(label).collect(),
            help,
        };
        self.0.into_iter().map(diagnostic).collect()
    }
}

impl From<Vec<SyntaxError>> for Problems {
    fn from(errors: Vec<SyntaxError>) -> Self {
        let problem = |SyntaxError { span, message, label, help }| Problem {
            message,
            places: vec![(span, label)],
            help,
        };
        Self(errors.into_iter().map(problem).collect())
    }
}
