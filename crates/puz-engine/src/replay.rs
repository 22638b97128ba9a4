//! Takes what a method found through the interpreter before anyone sees it.

use hashbrown::HashSet;
use puz_model::{Answer, Ask, Cost, Evidence, Interpreter, Outcome, Path, State, Verdict};
use search_core::Budget;

use crate::Job;
use crate::method::Refusal;

/// A method that disagrees with the interpreter has a bug. Tests stop there; users get the next
/// method's answer.
pub fn insist(holds: bool, claim: &str) -> Result<(), Refusal> {
    debug_assert!(holds, "the interpreter denies that {claim}");
    if holds { Ok(()) } else { Err(Refusal::unfit(format!("the interpreter denies that {claim}"))) }
}

/// The one way to make a [`Path`].
pub struct Replay<'a> {
    interpreter: Interpreter<'a>,
    starts: HashSet<State>,
    ends_at_goal: bool,
    budget: &'a Budget<'a>,
}

impl<'a> Replay<'a> {
    pub fn new(job: Job<'a>) -> Result<Self, Refusal> {
        let mut interpreter = Interpreter::new(job.instance, job.budget);
        let ends_at_goal = match *job.ask {
            Ask::FarthestState => false,
            Ask::ShortestTour { open } | Ask::AnyTour { open } | Ask::Tours { open, .. } => {
                open && job.instance.has_goal()
            }
            _ => true,
        };
        Ok(Self {
            starts: interpreter.starts()?.into_iter().collect(),
            interpreter,
            ends_at_goal,
            budget: job.budget,
        })
    }

    /// The cheapest moves through `states`, which must add up to `cost`.
    pub fn trace(
        &mut self,
        states: &mut dyn Iterator<Item = State>,
        cost: Cost,
    ) -> Result<Path, Refusal> {
        let start = states.next().unwrap_or_default();
        insist(self.starts.contains(&start), "the path begins at a start")?;
        let (mut current, mut steps) = (start.clone(), Vec::new());
        for next in states {
            let moves = self.interpreter.successors(&current)?.into_iter();
            let step = moves.filter(|(_, state)| *state == next).min_by_key(|(step, _)| step.cost);
            insist(step.is_some(), "each step is legal")?;
            self.budget.reserve(&mut steps, 1)?;
            steps.extend(step.map(|(step, _)| step));
            current = next;
        }
        let total: u128 = steps.iter().map(|step| u128::from(step.cost)).sum();
        insist(total == cost.into(), "the path has that cost")?;
        insist(
            !self.ends_at_goal || self.interpreter.is_goal(&current)?,
            "the path ends at a goal",
        )?;
        Ok(Path { start, steps })
    }
}

/// The outcome of a search for one path, which is replayed if it will be shown.
pub fn path_outcome(
    job: Job,
    path: Option<(impl Iterator<Item = State>, Cost)>,
    algorithm: &'static str,
) -> Result<Outcome, Refusal> {
    let Some((mut states, cost)) = path else {
        return Ok(Outcome::new(Verdict::None { reason: None }, Evidence::Nothing, algorithm));
    };
    let evidence = match job.wants.evidence {
        true => Evidence::Path(Replay::new(job)?.trace(&mut states, cost)?),
        false => Evidence::Nothing,
    };
    Ok(Outcome::new(Verdict::Solved(Answer::Cost(cost)), evidence, algorithm))
}
