//! Merges the moves that lead to one state.

use super::Table;
use crate::Budget;
use crate::space::{Node, StateGraph, Step};

/// Expands nodes so that of several moves to one state only the cheapest stands, in the place of
/// the first. Moves that change nothing are dropped.
#[derive(Default)]
pub(crate) struct Merger {
    found: Vec<Step>,
    /// Where each target was last put. An entry counts only if that place still holds the target.
    places: Table<u32>,
}

impl Merger {
    /// Appends the merged moves out of `node` to `steps`.
    pub(crate) fn expand<G: StateGraph + ?Sized>(
        &mut self,
        graph: &mut G,
        node: Node,
        steps: &mut Vec<Step>,
        budget: &Budget,
    ) -> Result<(), G::Error> {
        self.found.clear();
        graph.expand(node, &mut self.found)?;
        self.places.fit(graph.node_bound(), budget)?;
        budget.reserve(steps, self.found.len())?;
        let first = steps.len();
        for &step in self.found.iter().filter(|step| step.to != node) {
            match steps.get_mut(first + self.places[step.to] as usize) {
                Some(twin) if twin.to == step.to => twin.cost = twin.cost.min(step.cost),
                _ => {
                    self.places[step.to] = (steps.len() - first) as u32;
                    steps.push(step);
                }
            }
        }
        Ok(())
    }
}
