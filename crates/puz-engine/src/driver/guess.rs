//! A graph steered by the user's own `estimate`.

use puz_model::{Halt, Interpreter, Mistake, Unit};
use search_core::Cost;
use search_core::space::{Node, Path, StateGraph, Step};

use super::PuzzleGraph;
use crate::Job;
use crate::method::Refusal;

pub(super) struct Guessing<'a> {
    graph: &'a mut dyn PuzzleGraph,
    interpreter: Interpreter<'a>,
    /// Whole costs are scaled up, so that they compare exactly with a decimal guess.
    scale: Cost,
    one: f64,
}

impl<'a> Guessing<'a> {
    pub(super) fn search(
        job: Job<'a>,
        graph: &'a mut dyn PuzzleGraph,
        mut search: impl FnMut(&mut Self) -> Result<Option<Path>, Refusal>,
    ) -> Result<Option<Path>, Refusal> {
        let one = job.model().unit.one();
        let interpreter = Interpreter::new(job.instance, job.budget);
        let scale = Unit::Billionth.one() / one;
        let mut guessing = Self { graph, interpreter, scale, one: one as f64 };
        let mut found = search(&mut guessing);
        if matches!(&found, Err(Refusal::Halt(Halt::Fault(it))) if it.mistake == Mistake::CostTooLarge)
        {
            guessing.scale = 1;
            found = search(&mut guessing);
        }
        Ok(found?.map(|path| Path { cost: path.cost / guessing.scale, ..path }))
    }
}

impl StateGraph for Guessing<'_> {
    type Error = Refusal;

    fn node_bound(&self) -> usize {
        self.graph.node_bound()
    }

    fn starts(&mut self) -> Result<Vec<Node>, Refusal> {
        self.graph.starts()
    }

    fn expand(&mut self, node: Node, steps: &mut Vec<Step>) -> Result<(), Refusal> {
        let first = steps.len();
        self.graph.expand(node, steps)?;
        steps[first..].iter_mut().for_each(|step| step.cost = step.cost.saturating_mul(self.scale));
        Ok(())
    }

    fn is_goal(&mut self, node: Node) -> Result<bool, Refusal> {
        self.graph.is_goal(node)
    }

    fn estimate(&mut self, node: Node) -> Result<Option<Cost>, Refusal> {
        let guess = self.interpreter.estimate(&self.graph.state(node))?.unwrap_or(0.0);
        Ok(Some((guess * self.one * self.scale as f64).round() as Cost))
    }

    fn forget_from(&mut self, bound: usize) {
        self.graph.forget_from(bound);
    }
}
