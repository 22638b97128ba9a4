//! Answers each question on one case, within the limits.

use std::sync::{Mutex, PoisonError, RwLock, RwLockReadGuard};
use std::time::Duration;

use puz_compiler::{Case, Diagnostic, Reader};
use puz_engine::Job;
use puz_model::{Algorithm, Instance, Outcome, Stop, Verdict};
use puz_render::{Finding, Heading, Report, Status};
use search_core::{Budget, Limit};

use crate::limits::{self, Watch};
use crate::{Error, Observer, Options, Puzzle, Recorder};

/// What all the cases of a run share.
pub struct Run<'a> {
    pub puzzle: &'a Puzzle,
    pub reader: &'a Reader,
    pub options: &'a Options,
    pub observer: &'a dyn Observer,
    pub lone: bool,
    pub threads: usize,
    /// Shared by the batches that are running, and taken whole by a case that needs all the memory.
    /// `None` where no case may wait for others.
    pub memory: Option<&'a RwLock<()>>,
}

/// Works through one batch of cases.
pub struct Worker<'a> {
    run: &'a Run<'a>,
    recorder: Box<dyn Recorder + 'a>,
    threads: usize,
    share_of_memory: Option<RwLockReadGuard<'a, ()>>,
}

/// One go at a question.
struct Attempt {
    result: Result<Outcome, Error>,
    listed: u64,
    time: Duration,
    memory: u64,
}

impl<'a> Worker<'a> {
    pub fn new(run: &'a Run<'a>, recorder: Box<dyn Recorder + 'a>, has_all_threads: bool) -> Self {
        let threads = if has_all_threads { run.threads } else { 1 };
        Self {
            run,
            recorder,
            threads,
            share_of_memory: run.memory.and_then(|memory| memory.read().ok()),
        }
    }

    pub fn end(mut self, position: usize) {
        self.share_of_memory = None;
        self.recorder.end(position);
    }

    pub fn solve(&mut self, case: &Case, is_first: bool) {
        let Run { puzzle, reader, options, lone, .. } = *self.run;
        let before = if is_first { options.spent() } else { Duration::ZERO };
        let (built, reading) = self.with_all_memory_if_needed(
            |worker| {
                let watch = Watch::after(before, options);
                let built = reader.build(case, &Budget::new(&watch, worker.threads));
                let spent = options.time_limit.map_or(Duration::ZERO, |_| before + watch.elapsed());
                (built.map_err(Error::from), spent)
            },
            |(built, _)| matches!(built, Err(Error::Limit(Limit::Memory))),
        );
        if let Err(error) = &built {
            self.diagnose(case.number, error);
        }

        let mut spent = [reading; Algorithm::ALL.len()];
        let questions = puzzle.rules().questions.iter();
        for question in questions.filter(|each| !options.only_expected || each.expect.is_some()) {
            let own = options.using.is_empty().then_some(question.using);
            let algorithms = own.into_iter().chain(options.using.iter().copied().map(Some));
            for (using, spent) in algorithms.zip(&mut spent) {
                let heading =
                    Heading { case: case.number, name: case.caption, lone, question, using };
                match &built {
                    Ok(instance) => {
                        *spent += self.answer(case, heading, instance, *spent, is_first)
                    }
                    Err(error) => {
                        self.recorder.report(&Report::unsearched(heading, unsearched(error)))
                    }
                }
            }
        }
    }

    /// Reports on one question, and gives the time that it took.
    fn answer(
        &mut self,
        case: &Case,
        heading: Heading,
        instance: &Instance,
        spent: Duration,
        is_first: bool,
    ) -> Duration {
        let Attempt { result, listed, time, memory } = self.with_all_memory_if_needed(
            |worker| worker.attempt(&heading, instance, spent),
            |attempt| match &attempt.result {
                Ok(outcome) => outcome.verdict == Verdict::Stopped(Stop::Limit(Limit::Memory)),
                Err(error) => matches!(error, Error::Limit(Limit::Memory)),
            },
        );
        let finding = match &result {
            Ok(outcome) => Finding::Searched(instance, outcome),
            Err(error) => {
                self.diagnose(heading.case, error);
                unsearched(error)
            }
        };
        let report = Report { heading, finding, listed, time, memory };
        // A slip in the rules shows in any case, and a slip in one case leaves it unsolved.
        if is_first || matches!(report.status(), Status::None | Status::Error) {
            let watch = Watch::brief(self.run.options);
            let warnings = self.run.reader.warnings(case, instance, &Budget::new(&watch, 1));
            warnings.into_iter().for_each(|warning| self.recorder.diagnose(warning));
        }
        // A path may wait to be shown, for an earlier case that may need all the memory.
        let lent = self.share_of_memory.take_if(|_| report.path().is_some()).is_some();
        self.recorder.report(&report);
        if lent {
            self.share_of_memory = self.run.memory.and_then(|memory| memory.read().ok());
        }
        time
    }

    fn attempt(&mut self, heading: &Heading, instance: &Instance, spent: Duration) -> Attempt {
        let Run { puzzle, reader, options, observer, .. } = *self.run;
        let is_compared = options.using.len() > 1;
        let memory_before = if is_compared {
            limits::release();
            limits::memory_in_use()
        } else {
            0
        };
        let listener = |progress| observer.searching(heading, instance, progress);
        let watch = Watch::after(spent, options).telling(&listener);
        let budget = Budget::new(&watch, self.threads);
        let listing = Mutex::new((&mut self.recorder, 0));
        let list = |item| {
            let (recorder, listed) = &mut *listing.lock().unwrap_or_else(PoisonError::into_inner);
            let is_wanted = options.item_limit.is_none_or(|limit| *listed < limit);
            if is_wanted {
                recorder.item(heading, instance, *listed, item);
                *listed += 1;
            }
            is_wanted
        };
        let job = Job {
            instance,
            ask: &heading.question.ask,
            algorithm: heading.using,
            wants: observer.wants(heading, instance),
            shortcuts: &options.shortcuts,
            budget: &budget,
            list: &list,
        };
        let result = match reader.check_question(instance, heading.question, heading.using, &budget)
        {
            Ok(()) => puz_engine::solve(job).map_err(|halt| puzzle.explain_halt(halt)),
            Err(failure) => Err(failure.into()),
        };
        let listed = listing.lock().unwrap_or_else(PoisonError::into_inner).1;
        let memory = watch.peak_memory().saturating_sub(memory_before);
        Attempt { result, listed, time: watch.elapsed(), memory }
    }

    /// Work that runs out of memory beside other cases is done again alone, so that the outcome
    /// does not depend on the number of threads.
    fn with_all_memory_if_needed<T>(
        &mut self,
        work: impl Fn(&mut Self) -> T,
        ran_out: impl Fn(&T) -> bool,
    ) -> T {
        let mut result = work(self);
        if !ran_out(&result) {
            return result;
        }
        let run = self.run;
        limits::release();
        if let Some(memory) = run.memory.filter(|_| !run.lone) {
            self.share_of_memory = None;
            let whole = memory.write();
            limits::release();
            result = work(self);
            limits::release();
            drop(whole);
            self.share_of_memory = memory.read().ok();
        }
        result
    }

    fn diagnose(&mut self, case: usize, error: &Error) {
        let Error::Invalid(diagnostics) = error else { return };
        for diagnostic in diagnostics {
            let message = match self.run.lone {
                true => diagnostic.message.clone(),
                false => format!("case {case}: {}", diagnostic.message),
            };
            self.recorder.diagnose(Diagnostic { message, ..diagnostic.clone() });
        }
    }
}

fn unsearched(error: &Error) -> Finding<'_> {
    match error {
        Error::Limit(limit) => Finding::Unread(*limit),
        Error::Invalid(errors) => Finding::Error(errors.first().map_or("", |first| &first.message)),
    }
}
