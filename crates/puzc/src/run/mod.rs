//! Puts a puzzle's questions to its cases.

mod case;
mod spread;

use std::sync::RwLock;
use std::sync::atomic::Ordering::Relaxed;

use puz_compiler::{Case, Diagnostic, Failure, Reader};
use puz_engine::Wants;
use puz_model::{Instance, Item};
use puz_render::{Heading, Report};
use search_core::{Budget, Limit, Progress};
pub use spread::STACK_SIZE;

use self::case::{Run, Worker};
use crate::{Error, Options, Puzzle, Watch};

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
    let watch = Watch::untimed(options);
    let budget = Budget::new(&watch, 1);
    let mut cases = chosen_cases(reader, options, &budget)?;
    let first_two = [cases.next(), cases.next()];
    let lone = first_two[1].is_none();
    let rest = cases.take_while(|_| !options.interrupt.load(Relaxed));

    let threads = options.thread_count();
    let run = Run { puzzle, reader, options, observer, lone, threads, memory: RwLock::new(()) };
    spread::spread(first_two.into_iter().flatten().chain(rest), threads, &|batch| {
        let mut worker = Worker::new(&run, observer.begin(batch.position), batch.is_near_the_end);
        while let Some(case) = batch.next() {
            worker.solve(&case, batch.position == 1);
        }
        worker.end(batch.position);
    });
    Ok(())
}

/// Gives how many cases there were.
pub fn check(
    puzzle: &Puzzle,
    reader: &Reader,
    options: &Options,
    found: &mut dyn FnMut(Diagnostic),
) -> Result<usize, Error> {
    if reader.lacks_board() {
        return Ok(0);
    }
    let watch = Watch::untimed(options);
    let budget = Budget::new(&watch, 1);
    let mut count = 0;
    for case in chosen_cases(reader, options, &budget)? {
        let watch = Watch::new(options);
        let budget = Budget::new(&watch, 1);
        let mut note = |result| match result {
            Ok(()) => Ok(()),
            Err(Failure::Errors(errors)) => Ok(errors.into_iter().for_each(&mut *found)),
            Err(Failure::Limit(limit)) => Err::<(), Limit>(limit),
        };
        count += 1;
        match reader.build(&case, &budget) {
            Err(failure) => note(Err(failure))?,
            Ok(instance) => {
                for question in &puzzle.rules().questions {
                    note(reader.check_question(&instance, question, question.using, &budget))?;
                }
                note(reader.rehearse(&instance, &budget))?;
                reader.warnings(&instance, &budget).into_iter().for_each(&mut *found);
            }
        }
    }
    Ok(count)
}

/// There must be a question, and each algorithm that was asked for must be able to answer it.
fn check_questions(puzzle: &Puzzle, options: &Options) -> Result<(), Diagnostic> {
    let questions = &puzzle.rules().questions;
    if questions.is_empty() {
        return Err(Diagnostic::error("the puzzle has no question and no goal")
            .help("add a `goal`, or a question such as `count states`"));
    }
    for question in questions {
        let able = question.ask.algorithms();
        if let Some(unable) = options.using.iter().find(|named| !able.contains(named)) {
            let names: Vec<_> = able.iter().map(|algorithm| algorithm.name()).collect();
            let message = format!("`{}` cannot answer `{}`", unable.name(), question.text);
            return Err(Diagnostic::error(message).help(format!("these can: {}", names.join(", "))));
        }
    }
    Ok(())
}

/// The cases that the options ask for, all of which must be there.
fn chosen_cases<'a>(
    reader: &'a Reader,
    options: &Options,
    budget: &'a Budget<'a>,
) -> Result<impl Iterator<Item = Case<'a>> + Send + use<'a>, Error> {
    let (first, last) = options.cases.clone().map_or((1, usize::MAX), |range| range.into_inner());
    let reached = options.cases.as_ref().and_then(|_| reader.cases(budget).take(last).last());
    if let Some(case) = reached.filter(|case| case.number < last) {
        // A mistake may be what ended the file.
        let mut errors = match reader.build(&case, budget) {
            Err(Failure::Limit(limit)) => return Err(limit.into()),
            Err(Failure::Errors(errors)) => errors,
            Ok(_) => vec![],
        };
        let message = format!("there is no case {last}: the last is case {}", case.number);
        errors.push(Diagnostic::error(message));
        return Err(Error::Invalid(errors));
    }
    Ok(reader.cases(budget).take(last).skip(first.saturating_sub(1)))
}
