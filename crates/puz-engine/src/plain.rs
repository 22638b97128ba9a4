//! The plain method: the interpreter's own states, in a hash table. Every other way of answering a
//! question about paths, states or tours is tested against it.

use puz_model::{Block, Interpreter, Outcome, State};
use search_core::Cost;
use search_core::space::{Hashed, Node, Space};

use crate::driver::{Driver, PuzzleGraph};
use crate::method::{Method, Plan, Refusal};
use crate::{Explanation, Job};

pub struct Plain;

struct PlainPlan<'a>(Driver<'a>);

impl Method for Plain {
    fn name(&self) -> &'static str {
        "interpreter"
    }

    fn plan<'a>(&self, job: Job<'a>) -> Result<Box<dyn Plan + 'a>, Refusal> {
        Ok(Box::new(PlainPlan(Driver::new(job)?)))
    }
}

impl Plan for PlainPlan<'_> {
    fn explain(&self) -> Explanation {
        let layout = "lists of pieces and values, in a hash table".into();
        Explanation { layout, ..self.0.explain() }
    }

    fn run(self: Box<Self>) -> Result<Outcome, Refusal> {
        let Job { instance, budget, .. } = self.0.job;
        self.0.run(&mut Hashed::new(Interpreted(Interpreter::new(instance, budget)), budget))
    }
}

struct Interpreted<'a>(Interpreter<'a>);

impl Space for Interpreted<'_> {
    type State = State;
    type Error = Refusal;

    fn starts(&mut self) -> Result<Vec<State>, Refusal> {
        Ok(self.0.starts()?)
    }

    fn successors(&mut self, state: &State, found: &mut Vec<(State, Cost)>) -> Result<(), Refusal> {
        found.extend(self.0.successors(state)?.into_iter().map(|(step, next)| (next, step.cost)));
        Ok(())
    }

    fn is_goal(&mut self, state: &State) -> Result<bool, Refusal> {
        Ok(self.0.is_goal(state)?)
    }

    fn heap_bytes(&self, state: &State) -> usize {
        let block = |block: &Block| size_of::<Block>() + size_of_val(&block.cells[..]);
        size_of_val(&state.pieces[..])
            + size_of_val(&state.ground[..])
            + size_of_val(&state.values[..])
            + state.blocks.iter().map(block).sum::<usize>()
    }
}

impl PuzzleGraph for Hashed<'_, Interpreted<'_>> {
    fn state(&mut self, node: Node) -> State {
        Hashed::state(self, node).clone()
    }
}
