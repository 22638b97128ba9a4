//! A compiled puzzle.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use puz_compiler::{Case, Diagnostic, Inputs, Label, Overrides, Program, Reader, Source};
use puz_engine::{Explanation, Job, Wants};
use puz_model::{Halt, Instance, Question, Rules};
use search_core::Budget;

use crate::answers::Collector;
use crate::files::{self, Files};
use crate::{Answer, Error, Observer, Options, Visit, run};

/// Rules and questions that have been checked, and can be put to any number of cases.
#[derive(Clone, Debug)]
pub struct Puzzle {
    program: Arc<Program>,
}

impl Puzzle {
    /// A `use` of a file is relative to the source's name.
    pub fn compile(source: Source, overrides: &Overrides) -> Result<Self, Error> {
        let program = puz_compiler::compile(source, &Files, overrides).map_err(Error::Invalid)?;
        Ok(Self { program: Arc::new(program) })
    }

    pub fn from_text(text: &str) -> Result<Self, Error> {
        Self::compile(Source::new("puzzle.puz", text), &Overrides::default())
    }

    /// A `.puz` file, or a bundled puzzle by its name.
    ///
    /// ```
    /// let error = puzc::Puzzle::open("sokobon").unwrap_err();
    /// assert!(error.to_string().contains("did you mean the bundled puzzle `sokoban`?"));
    /// ```
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::compile(files::read_puzzle(path.as_ref())?, &Overrides::default())
    }

    /// Those of its own source, and of each that it uses.
    pub fn source_names(&self) -> impl Iterator<Item = &str> {
        self.program.sources.names()
    }

    pub fn rules(&self) -> &Rules {
        &self.program.rules
    }

    /// What in the rules is probably a slip.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.program.warnings
    }

    /// An answer for each case and question, in order. A bad case is an answer too.
    pub fn solve(&self, inputs: Inputs, options: &Options) -> Result<Vec<Answer>, Error> {
        let collector = Collector::default();
        self.run(&self.reader(inputs, options)?, options, &collector)?;
        Ok(collector.into_answers())
    }

    /// Solves the cases of a reader, and tells the observer of each result as it comes.
    pub fn run(
        &self,
        reader: &Reader,
        options: &Options,
        observer: &dyn Observer,
    ) -> Result<(), Error> {
        run::solve(self, reader, options, observer)
    }

    /// Finds the errors and warnings in each case, without searching. Gives how many
    /// cases there were.
    pub fn check(
        &self,
        reader: &Reader,
        options: &Options,
        found: &mut dyn FnMut(Diagnostic),
    ) -> Result<usize, Error> {
        let mut count = 0;
        if reader.lacks_board() {
            return Ok(count);
        }
        self.for_each_case(reader, options, &mut |case, instance, budget| {
            count += 1;
            let mut found = |diagnostic| found(pointing_at(case, diagnostic));
            let mut note = |error: Error| match error {
                Error::Invalid(errors) => {
                    errors.into_iter().for_each(&mut found);
                    Ok(())
                }
                limit => Err(limit),
            };
            let instance = match instance {
                Ok(instance) => instance,
                Err(error) => return note(error).map(ControlFlow::Continue),
            };
            let asked =
                |question| reader.check_question(&instance, question, question.using, budget);
            let checks = self.rules().questions.iter().map(asked);
            for check in checks.chain([reader.rehearse(&instance, budget)]) {
                check.or_else(|failure| note(failure.into()))?;
            }
            reader.warnings(case, &instance, budget).into_iter().for_each(found);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(count)
    }

    /// Builds each case that the options ask for, in turn, on this thread.
    pub fn for_each_case(
        &self,
        reader: &Reader,
        options: &Options,
        visit: &mut Visit,
    ) -> Result<(), Error> {
        run::for_each_case(reader, options, visit)
    }

    /// How many of the cases that the options ask for there are.
    pub fn count_cases(&self, reader: &Reader, options: &Options) -> Result<usize, Error> {
        run::count_cases(reader, options)
    }

    /// Says how a question would be answered on one case, without searching.
    pub fn explain(
        &self,
        reader: &Reader,
        instance: &Instance,
        question: &Question,
        options: &Options,
        budget: &Budget,
    ) -> Result<Explanation, Error> {
        let algorithm = options.using.first().copied().or(question.using);
        algorithm.map_or(Ok(()), |algorithm| run::check_algorithm(question, algorithm))?;
        reader.check_question(instance, question, algorithm, budget)?;
        let (ask, shortcuts) = (&question.ask, &options.shortcuts);
        let wants = Wants { evidence: true, ..Wants::default() };
        let job = Job { instance, ask, algorithm, wants, shortcuts, budget, list: &|_| false };
        puz_engine::explain(job).map_err(|halt| self.explain_halt(halt))
    }

    /// Makes the inputs ready to be cut into cases.
    pub fn reader(&self, inputs: Inputs, _: &Options) -> Result<Reader, Error> {
        Ok(Reader::new(Arc::clone(&self.program), inputs)?)
    }

    /// Points a fault at its place in the rules.
    pub fn explain_halt(&self, halt: Halt) -> Error {
        match halt {
            Halt::Limit(limit) => limit.into(),
            Halt::Fault(fault) => self.program.explain(&fault).into(),
        }
    }

    /// Underlines a part of the rules.
    pub fn label(&self, span: puz_model::Span) -> Label {
        self.program.sources.label(span)
    }
}

/// A diagnostic that points only at the rules does not say which of many cases earned it.
fn pointing_at(case: &Case, mut diagnostic: Diagnostic) -> Diagnostic {
    let is_elsewhere = |own: &Label| {
        let labels = &diagnostic.labels;
        !labels.is_empty() && labels.iter().all(|label| !Arc::ptr_eq(&label.source, &own.source))
    };
    let label = case.label().filter(is_elsewhere);
    diagnostic.labels.extend(label.map(|label| label.saying(format!("in case {}", case.number))));
    diagnostic
}
