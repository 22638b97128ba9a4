//! A compiled puzzle.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use puz_compiler::{Diagnostic, Inputs, Overrides, Program, Reader, Source};
use puz_engine::{Explanation, Job, Wants};
use puz_model::{Halt, Instance, Question, Rules};
use search_core::Budget;

use crate::answers::Collector;
use crate::files::{self, Files};
use crate::limits::Watch;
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
        self.for_each_case(reader, options, &mut |_, instance, budget| {
            let mut note = |result: Result<(), Error>| match result {
                Err(Error::Invalid(errors)) => {
                    errors.into_iter().for_each(&mut *found);
                    Ok(())
                }
                other => other,
            };
            count += 1;
            match instance {
                Err(error) => note(Err(error))?,
                Ok(instance) => {
                    for question in &self.rules().questions {
                        note(
                            reader
                                .check_question(&instance, question, question.using, budget)
                                .map_err(Error::from),
                        )?;
                    }
                    note(reader.rehearse(&instance, budget).map_err(Error::from))?;
                    reader.warnings(&instance, budget).into_iter().for_each(&mut *found);
                }
            }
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
    pub fn reader(&self, inputs: Inputs, options: &Options) -> Result<Reader, Error> {
        let watch = Watch::new(options);
        Ok(Reader::new(Arc::clone(&self.program), inputs, &Budget::new(&watch, 1))?)
    }

    /// Points a fault at its place in the rules.
    pub fn explain_halt(&self, halt: Halt) -> Error {
        match halt {
            Halt::Limit(limit) => limit.into(),
            Halt::Fault(fault) => self.program.explain(&fault).into(),
        }
    }

    /// Underlines a part of the rules.
    pub fn label(&self, span: puz_model::Span) -> puz_compiler::Label {
        self.program.sources.label(span)
    }
}
