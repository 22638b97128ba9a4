//! What a specialist would work out before searching, derived from the ground actions.

mod assignments;
mod goal;
mod grouping;
mod guided;
mod invariants;
mod patterns;
mod shuffling;
mod stage;
mod tallies;
mod task;
mod toggles;
mod walking;

use assignments::Assignments;
use guided::Guided;
use patterns::{PATTERNS, Patterns};
use puz_model::{Algorithm, Answer, Ask, Evidence, Outcome, Verdict};
use shuffling::Shuffling;
use stage::Stage;
use tallies::Tally;
use task::Task;
use toggles::{ELIMINATION, Toggles};
use walking::{Course, WALKS, Walking};

use crate::driver::Driver;
use crate::method::{Method, Plan, Refusal};
use crate::{Explanation, Job, Note};

const INVARIANTS: &str = "invariants";

/// With fewer states than this, a blind search is over before tables would pay.
const MANY_STATES: u64 = 1 << 16;
/// The same for A*, which takes far longer over a state.
const VERY_MANY_STATES: u64 = 1 << 22;

/// Takes questions about the way to a goal, where it can prove or estimate something.
pub struct Inference;

impl Method for Inference {
    fn name(&self) -> &'static str {
        "inference"
    }

    fn plan<'a>(&self, job: Job<'a>) -> Result<Box<dyn Plan + 'a>, Refusal> {
        use Algorithm::{Astar, Greedy, Idastar};
        if !matches!(
            job.ask,
            Ask::ShortestPath | Ask::AnyPath | Ask::LongestPath | Ask::Paths { .. }
        ) {
            return Err(Refusal::unfit("the question is not about the way to a goal"));
        } else if !matches!(job.algorithm, None | Some(Astar | Idastar | Greedy)) {
            return Err(Refusal::unfit("the algorithm that is named takes no estimate"));
        } else if Driver::new(job)?.follows_guess() {
            return Err(Refusal::unfit("the search follows the file's `estimate`"));
        }
        let mut task = Task::new(job)?;
        if job.shortcuts.allow(INVARIANTS)
            && let Some(reason) = invariants::refute(&mut task)?
        {
            return Ok(Box::new(Refuted { job, reason }));
        }
        search(task)
    }
}

/// A plan for a task that no invariant settles.
fn search(task: Task<'_>) -> Result<Box<dyn Plan + '_>, Refusal> {
    let Job { ask, algorithm, shortcuts, wants, .. } = task.job;
    // Only the textbook searches answer other questions, and tell which cells they visit.
    let is_one_path = matches!(ask, Ask::ShortestPath | Ask::AnyPath);
    let is_textbook = !is_one_path || wants.visited;
    if !is_one_path && algorithm.is_none() {
        return Err(Refusal::unfit("no invariant rules the goal out"));
    }
    let stage = Stage::new(&task);
    if !is_textbook && algorithm.is_none() && task.rewrites.is_exact {
        if shortcuts.allow(ELIMINATION)
            && let Some(toggles) = Toggles::new(&task)?
        {
            return Ok(Box::new((task, toggles)));
        } else if shortcuts.allow(WALKS)
            && let Some(course) = Course::new(&task, &stage)
        {
            return Ok(Box::new(Walking { task, stage, course }));
        }
    }
    let states = stage.arrangements(&task);
    let has_over = |many: u64| algorithm.is_some() || states >= shortcuts.threshold(many) as f64;
    if !has_over(MANY_STATES) {
        return Err(Refusal::unfit("there are too few states for an estimate to pay"));
    }
    let tallies = Tally::all(&task, &stage);
    let is_sharp = tallies.iter().any(Tally::is_sharp);
    let has_patterns = shortcuts.allow(PATTERNS) && !stage.tracked.is_empty() && !is_sharp;
    let is_strong =
        has_patterns && stage.is_additive() || is_sharp || tallies.iter().any(Tally::is_steady);
    if algorithm.is_none() && !is_strong {
        return Err(Refusal::unfit("no invariant rules the goal out, and no strong estimate fits"));
    }
    let deepens = !is_textbook
        && algorithm.map_or(matches!(ask, Ask::ShortestPath), |it| it == Algorithm::Idastar);
    match has_patterns.then(|| Patterns::of(&task, stage)) {
        Some(patterns)
            if deepens
                && Shuffling::tree(&task, &patterns)
                    .is_some_and(|tree| tree.is_unconditional || algorithm.is_some()) =>
        {
            Ok(Box::new(Shuffling::new(task, patterns)))
        }
        patterns if is_sharp || has_over(VERY_MANY_STATES) => {
            Ok(Box::new(Guided::new(task, patterns, tallies)?))
        }
        _ => Err(Refusal::unfit("there are too few states for A* to pay")),
    }
}

struct Refuted<'a> {
    job: Job<'a>,
    reason: String,
}

impl Plan for Refuted<'_> {
    fn explain(&self) -> Explanation {
        Explanation {
            layout: "no state is stored".into(),
            algorithm: "none, since no goal can be reached".into(),
            notes: vec![Note { name: INVARIANTS, taken: true, reason: self.reason.clone() }],
            ..Explanation::default()
        }
    }

    fn run(self: Box<Self>) -> Result<Outcome, Refusal> {
        let verdict = match self.job.ask {
            Ask::Paths { .. } => Verdict::Solved(Answer::Count(0u8.into())),
            _ => Verdict::None { reason: Some(self.reason) },
        };
        let algorithm = self.job.algorithm.map_or(INVARIANTS, Algorithm::name);
        Ok(Outcome::new(verdict, Evidence::Nothing, algorithm))
    }
}
