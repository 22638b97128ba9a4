//! Packed states as the nodes of a graph, on which the driver answers any question.

use puz_model::{Cost, State};
use search_core::packed::Store;
use search_core::space::{Node, StateGraph, Step};

use super::Packing;
use crate::driver::PuzzleGraph;
use crate::ground::{Condition, Failed, Machine, Tester, blame};
use crate::method::Refusal;

/// From a state's fields to a cost that is never too high, or `None` where no goal can be reached.
pub type Estimate<'a> = Box<dyn FnMut(&[i64]) -> Result<Option<Cost>, Refusal> + 'a>;

pub struct PackedGraph<'a> {
    pub estimate: Option<Estimate<'a>>,
    packing: &'a Packing<'a>,
    store: Store,
    machine: Machine<'a>,
    goal: Option<Tester<'a>>,
    fields: Vec<i64>,
    found: Vec<u64>,
    costs: Vec<Cost>,
}

impl<'a> PackedGraph<'a> {
    pub(super) fn new(packing: &'a Packing<'a>) -> Self {
        let layout = &packing.format.layout;
        let mut machine =
            Machine::new(packing.compiled.code(), packing.view(), packing.job.instance);
        machine.fields().copy_from_slice(&layout.constants);
        Self {
            estimate: None,
            packing,
            store: Store::new(layout.words),
            machine,
            goal: None,
            fields: layout.constants.clone(),
            found: vec![],
            costs: vec![],
        }
    }

    fn unpack(&mut self, node: Node) {
        self.packing.format.layout.unpack(self.store.state(node), &mut self.fields);
    }

    fn blame(&mut self, node: Node, goal: bool) -> Refusal {
        let job = self.packing.job;
        blame(job.instance, &self.state(node), goal, None, job.budget)
    }
}

impl StateGraph for PackedGraph<'_> {
    type Error = Refusal;

    fn node_bound(&self) -> usize {
        self.store.count()
    }

    fn starts(&mut self) -> Result<Vec<Node>, Refusal> {
        let mut nodes = vec![];
        self.store
            .number(&self.packing.starts, self.packing.job.budget, |node| nodes.push(node))?;
        nodes.sort_unstable();
        nodes.dedup();
        Ok(nodes)
    }

    fn expand(&mut self, node: Node, steps: &mut Vec<Step>) -> Result<(), Refusal> {
        let (system, layout) = (&self.packing.compiled.system, &self.packing.format.layout);
        let only_effects = system.autos.is_empty() && system.view.tokens.len() < 2;
        let (state, found, costs) = (self.store.state(node), &mut self.found, &mut self.costs);
        found.clear();
        costs.clear();
        layout.unpack(state, self.machine.fields());
        let result = self.machine.successors(|action, fields, cost| {
            costs.push(cost);
            if !only_effects {
                return layout.pack(fields, found);
            }
            let first = found.len();
            found.extend_from_slice(state);
            for &(field, _) in &system.moves[action].effects {
                layout.set(&mut found[first..], field, fields[field]);
            }
        });
        result.map_err(|Failed| self.blame(node, false))?;
        let mut costs = self.costs.iter();
        let step = |to| steps.extend(costs.next().map(|&cost| Step { to, cost }));
        Ok(self.store.number(&self.found, self.packing.job.budget, step)?)
    }

    fn is_goal(&mut self, node: Node) -> Result<bool, Refusal> {
        self.unpack(node);
        let (job, view) = (self.packing.job, self.packing.view());
        let goal = match &mut self.goal {
            Some(goal) => goal,
            None => {
                let goal = Condition::goal(job.instance, view, job.budget)?;
                self.goal.insert(Tester::new(&goal, view, job.instance))
            }
        };
        goal.holds(&self.fields).map_err(|Failed| self.blame(node, true))
    }

    fn estimate(&mut self, node: Node) -> Result<Option<Cost>, Refusal> {
        let Some(estimate) = &mut self.estimate else { return Ok(Some(0)) };
        self.packing.format.layout.unpack(self.store.state(node), &mut self.fields);
        estimate(&self.fields)
    }

    fn forget_from(&mut self, bound: usize) {
        self.store.truncate(bound);
    }
}

impl PuzzleGraph for PackedGraph<'_> {
    fn state(&mut self, node: Node) -> State {
        self.unpack(node);
        self.packing.view().decode(self.packing.job.instance, &self.fields)
    }
}
