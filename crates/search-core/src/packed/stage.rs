//! The steps that a search applies to whole batches of states, and how threads share them.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::Operators;
use crate::Limit;

/// The rules failed in some state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Failed;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    Limit(Limit),
    Failed,
}

impl From<Limit> for Trouble {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl From<Failed> for Trouble {
    fn from(_: Failed) -> Self {
        Self::Failed
    }
}

/// Appends to a list what a batch of states gives, in any order.
pub type Worker<'a> = Box<dyn FnMut(&[u64], &mut Vec<u64>) -> Result<(), Trouble> + 'a>;

/// Turns states into their successors, into those that pass a test, or into their ranks.
pub trait Stage: Sync {
    /// For one thread.
    fn worker(&self) -> Worker<'_>;

    /// Its rules, if it applies them and does nothing else. Those that commute may then be skipped.
    fn operators(&self) -> Option<&Operators> {
        None
    }
}

impl<S: Stage + ?Sized> Stage for &S {
    fn worker(&self) -> Worker<'_> {
        (**self).worker()
    }
}

/// `None` passes every state on as it is.
impl<S: Stage> Stage for Option<S> {
    fn worker(&self) -> Worker<'_> {
        match self {
            Some(stage) => stage.worker(),
            None => Box::new(|states, out| {
                out.extend_from_slice(states);
                Ok(())
            }),
        }
    }
}

/// A stage that cannot fail, and keeps nothing between batches.
pub struct Pure<F>(pub F);

impl<F: Fn(&[u64], &mut Vec<u64>) + Sync> Stage for Pure<F> {
    fn worker(&self) -> Worker<'_> {
        Box::new(|states, out| {
            self.0(states, out);
            Ok(())
        })
    }
}

/// One stage on the results of another.
pub struct Chain<A, B>(pub A, pub B);

impl<A: Stage, B: Stage> Stage for Chain<A, B> {
    fn worker(&self) -> Worker<'_> {
        let (mut first, mut second, mut between) = (self.0.worker(), self.1.worker(), vec![]);
        Box::new(move |states, out| {
            between.clear();
            first(states, &mut between)?;
            second(&between, out)
        })
    }
}

/// The numbers of the tasks that fall to one thread.
pub(super) type Tasks<'a> = &'a mut dyn Iterator<Item = usize>;

/// Runs `work` once on each thread, which takes tasks until none is left or another has trouble.
pub(super) fn share<T: Send>(
    tasks: usize,
    threads: usize,
    work: &(dyn Fn(usize, Tasks) -> Result<T, Trouble> + Sync),
) -> Result<Vec<T>, Trouble> {
    if threads == 1 {
        return Ok(vec![work(0, &mut (0..tasks))?]);
    }
    let next = AtomicUsize::new(0);
    let take = || Some(next.fetch_add(1, Relaxed)).filter(|&task| task < tasks);
    let run = |thread| {
        work(thread, &mut std::iter::from_fn(take)).inspect_err(|_| next.store(tasks, Relaxed))
    };
    (0..threads).into_par_iter().map(run).collect()
}
