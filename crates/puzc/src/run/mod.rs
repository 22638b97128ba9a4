//! Puts a puzzle's questions to its cases.

mod case;
mod cutting;
mod spread;

use std::ops::ControlFlow;
use std::sync::RwLock;
use std::sync::atomic::Ordering::Relaxed;

use puz_compiler::{Case, Diagnostic, Reader};
use puz_engine::Wants;
use puz_model::{Algorithm, Instance, Item, Question};
use puz_render::{Heading, Report};
use search_core::{Budget, Progress};
pub use spread::STACK_SIZE;

use self::case::{Run, Worker};
use self::cutting::Cutter;
use crate::limits::Watch;
use crate::{Error, Options, Puzzle};

/// Takes the results of a run, on whichever threads make them.
pub trait Observer: Sync {
    /// What will be shown besides the answer.
    fn wants(&self, heading: &Heading, instance: &Instance) -> Wants;

    /// Starts a batch of consecutive cases, after `position` others. Batches may overlap in time.
    fn begin(&self, position: usize) -> Box<dyn Recorder + '_>;

    /// Called every few milliseconds while a search runs.
    fn searching(&self, _heading: &Heading, _instance: &Instance, _progress: Progress) {}
}

/// Takes the results of one batch of cases, in order.
pub trait Recorder: Send {
    /// One item of a `find all`, after `before` others.
    fn item(&mut self, heading: &Heading, instance: &Instance, before: u64, item: Item);

    /// Comes ahead of the report that it bears on.
    fn diagnose(&mut self, diagnostic: Diagnostic);

    /// It may wait for earlier batches only if the report has a path. So may `item` and `end`.
    fn report(&mut self, report: &Report);

    /// The next batch begins at `position`.
    fn end(&mut self, _position: usize) {}
}

pub fn solve(
    puzzle: &Puzzle,
    reader: &Reader,
    options: &Options,
    observer: &dyn Observer,
) -> Result<(), Error> {
    check_questions(puzzle, options)?;
    let threads = options.thread_count();
    // Listed items cannot be taken back, so a `find all` is never run again.
    let lists = puzzle.rules().lists();
    let memory = RwLock::new(());
    let memory = (threads > 1 && !lists).then_some(&memory);
    let cutter = Cutter::new(options, memory);
    let budget = Budget::new(&cutter, threads);
    let mut cases = cutter.cases(reader, &budget)?;
    let first_two = [cases.next(), cases.next()];
    let lone = first_two[1].is_none();
    let rest = cases.take_while(|_| !options.interrupt.load(Relaxed));

    let run = Run { puzzle, reader, options, observer, lone, threads, memory };
    spread::spread(first_two.into_iter().flatten().chain(rest), threads, &|batch| {
        // A listing that waits for its turn must not hold the pool, which an earlier case may need.
        let has_all_threads = batch.is_near_the_end && (lone || !lists);
        let mut worker = Worker::new(&run, observer.begin(batch.position), has_all_threads);
        while let Some(case) = batch.next() {
            worker.solve(&case, batch.position == 1);
        }
        worker.end(batch.position);
    });
    Ok(())
}

/// Takes a case, what was built from it, and a budget for the rest of its time.
pub type Visit<'v> =
    dyn FnMut(&Case, Result<Instance, Error>, &Budget) -> Result<ControlFlow<()>, Error> + 'v;

pub fn for_each_case(reader: &Reader, options: &Options, visit: &mut Visit) -> Result<(), Error> {
    let cutter = Cutter::new(options, None);
    let budget = Budget::new(&cutter, 1);
    for case in cutter.cases(reader, &budget)? {
        let watch = Watch::new(options);
        let budget = Budget::new(&watch, 1);
        if visit(&case, reader.build(&case, &budget).map_err(Error::from), &budget)?.is_break() {
            break;
        }
    }
    Ok(())
}

pub fn count_cases(reader: &Reader, options: &Options) -> Result<usize, Error> {
    let cutter = Cutter::new(options, None);
    let budget = Budget::new(&cutter, 1);
    Ok(cutter.cases(reader, &budget)?.count())
}

/// There must be a question, and each algorithm that was asked for must be able to answer it.
fn check_questions(puzzle: &Puzzle, options: &Options) -> Result<(), Diagnostic> {
    let questions = &puzzle.rules().questions;
    if questions.is_empty() {
        return Err(Diagnostic::error("the puzzle has no question and no goal")
            .help("add a `goal`, or a question such as `count states`"));
    }
    for question in questions {
        options.using.iter().try_for_each(|&algorithm| check_algorithm(question, algorithm))?;
    }
    Ok(())
}

pub fn check_algorithm(question: &Question, algorithm: Algorithm) -> Result<(), Diagnostic> {
    let able = question.ask.algorithms();
    if able.contains(&algorithm) {
        return Ok(());
    }
    let message = format!("`{}` cannot answer `{}`", algorithm.name(), question.text);
    Err(Diagnostic::error(message).help(puz_compiler::advise(able)))
}
