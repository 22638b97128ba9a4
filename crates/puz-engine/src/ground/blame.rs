//! Turns a term's `fails` into the fault that the user sees.

use puz_model::{ExprId, Halt, Instance, Interpreter, State};
use search_core::Budget;

use crate::method::Refusal;

/// Asks the interpreter what goes wrong in a state: in its moves, or with `goal` in its goal and the filter.
pub fn blame(
    instance: &Instance,
    state: &State,
    goal: bool,
    filter: Option<ExprId>,
    budget: &Budget,
) -> Refusal {
    let mut interpreter = Interpreter::new(instance, budget);
    let result: Result<_, Halt> = match (filter, goal) {
        (Some(filter), _) => interpreter.evaluator.truth(filter, state).map(drop),
        (None, true) => interpreter.is_goal(state).map(drop),
        (None, false) => interpreter.successors(state).map(drop),
    };
    result.map_or_else(Refusal::Halt, |()| {
        Refusal::unfit("a state was met that only the interpreter can follow")
    })
}
