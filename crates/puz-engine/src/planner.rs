//! Tries each method in turn, the most specialised first.

use std::cell::Cell;

use puz_model::{Evidence, Halt, Outcome, Stop, Verdict};

use crate::graph_walk::GraphWalk;
use crate::inference::Inference;
use crate::listing::Listing;
use crate::method::{Method, Plan, Refusal};
use crate::orders::Orders;
use crate::packed::PackedStates;
use crate::placement::{EveryAssignment, Propagation};
use crate::plain::Plain;
use crate::regions::{RegionFill, RegionUnions};
use crate::walker::Walker;
use crate::{Explanation, Job, Note};

/// The most specialised first.
const SHORTCUTS: &[&dyn Method] =
    &[&RegionUnions, &Propagation, &GraphWalk, &Walker, &Inference, &PackedStates];

/// Between them these take every question, and they cannot be switched off.
const PLAIN_METHODS: &[&dyn Method] = &[&RegionFill, &Orders, &EveryAssignment, &Plain];

/// Answers a question. A limit is an outcome, so the error is always a fault in the rules.
pub fn solve(job: Job) -> Result<Outcome, Halt> {
    let (running, listing) = (Cell::new(""), Listing::new(job));
    let job = Job { list: &|item| listing.offer(item), ..job };
    let run = |method: &dyn Method, plan: Box<dyn Plan + '_>| {
        running.set(method.name());
        let outcome = plan.run();
        if let Err(Refusal::Unfit(_)) = outcome {
            listing.recall(method)?;
        }
        outcome
    };
    let mut outcome = match first_fit(job, &mut |_, _| {}, run) {
        Err(Halt::Limit(limit)) => {
            let algorithm = job.algorithm.map_or(running.get(), |named| named.name());
            Outcome::new(Verdict::Stopped(Stop::Limit(limit)), Evidence::Nothing, algorithm)
        }
        other => other?,
    };
    let progress = job.budget.progress();
    (outcome.stats.expanded, outcome.stats.lower_bound) = (progress.expanded, progress.lower_bound);
    Ok(outcome)
}

/// Says how a question would be answered, without searching.
pub fn explain(job: Job) -> Result<Explanation, Halt> {
    let mut notes = vec![];
    let mut note =
        |name, reason: &str| notes.push(Note { name, taken: false, reason: reason.into() });
    let mut explanation = first_fit(job, &mut note, |method, plan| {
        Ok(Explanation { method: method.name(), ..plan.explain() })
    })?;
    explanation.notes.extend(notes);
    Ok(explanation)
}

fn first_fit<T>(
    job: Job,
    stepped_aside: &mut dyn FnMut(&'static str, &str),
    using: impl Fn(&dyn Method, Box<dyn Plan + '_>) -> Result<T, Refusal>,
) -> Result<T, Halt> {
    let allowed = SHORTCUTS.iter().filter(|method| job.shortcuts.allow(method.name()));
    for method in allowed.chain(PLAIN_METHODS) {
        match method.plan(job).and_then(|plan| using(*method, plan)) {
            Ok(result) => return Ok(result),
            Err(Refusal::Halt(halt)) => return Err(halt),
            Err(Refusal::Unfit(reason)) => stepped_aside(method.name(), &reason),
        }
    }
    unreachable!("the plain methods take every question")
}
