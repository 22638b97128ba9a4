//! A compiled puzzle.

use std::path::Path;
use std::sync::Arc;

use puz_compiler::{Diagnostic, Inputs, Overrides, Program, Reader, Source};
use puz_model::{Halt, Rules};
use search_core::Budget;

use crate::answers::Collector;
use crate::files::{self, Files};
use crate::{Answer, Error, Observer, Options, Watch, run};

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

    /// Finds the errors and warnings in each case, without searching.
    pub fn check(
        &self,
        reader: &Reader,
        options: &Options,
        found: &mut dyn FnMut(Diagnostic),
    ) -> Result<usize, Error> {
        run::check(self, reader, options, found)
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
            Halt::Fault(fault) => self.program.sources.explain(&fault).into(),
        }
    }

    /// Underlines a part of the rules.
    pub fn label(&self, span: puz_model::Span) -> puz_compiler::Label {
        self.program.sources.label(span)
    }
}
