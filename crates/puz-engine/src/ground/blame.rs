//! Turns a term's `fails` into the fault that the user sees.

use puz_model::{ExprId, Interpreter, State};
use search_core::packed::Trouble;

use crate::Job;
use crate::method::Refusal;

/// The part of the rules that met trouble.
#[derive(Clone, Copy)]
pub enum Suspect {
    Moves,
    Goal,
    Filter(ExprId),
}

/// If the rules failed, asks the interpreter what goes wrong in the state.
pub fn blame(job: Job, trouble: impl Into<Trouble>, state: &State, suspect: Suspect) -> Refusal {
    if let Trouble::Limit(limit) = trouble.into() {
        return limit.into();
    }
    let mut interpreter = Interpreter::new(job.instance, job.budget);
    let result = match suspect {
        Suspect::Moves => interpreter.successors(state).map(drop),
        Suspect::Goal => interpreter.is_goal(state).map(drop),
        Suspect::Filter(filter) => interpreter.evaluator.truth(filter, state).map(drop),
    };
    result.map_or_else(Refusal::Halt, |()| {
        Refusal::unfit("a state was met that only the interpreter can follow")
    })
}
