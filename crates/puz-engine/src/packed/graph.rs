//! Packed states as the nodes of a graph, on which the driver answers any question.

use puz_model::{Cost, State};
use search_core::packed::{Store, Trouble};
use search_core::space::{Node, StateGraph, Step};

use super::Packing;
use super::format::Tables;
use super::moves::{Stepper, settle};
use super::sieve::{Scratch, Sieve};
use crate::driver::PuzzleGraph;
use crate::ground::{Condition, Suspect, blame};
use crate::method::Refusal;

/// From a state's fields to a cost that is never too high, or `None` where no goal can be reached.
pub type Estimate<'a> = Box<dyn FnMut(&[i64]) -> Result<Option<Cost>, Refusal> + 'a>;

pub struct PackedGraph<'a> {
    pub estimate: Option<Estimate<'a>>,
    packing: &'a Packing<'a>,
    store: Store,
    mover: Mover<'a>,
    goal: Option<(Sieve<'a>, Scratch<'a>)>,
    fields: Vec<i64>,
    found: Vec<u64>,
    spare: Vec<u64>,
    costs: Vec<Cost>,
}

/// Moves must come in order, so tables serve only if they hold them all.
enum Mover<'a> {
    Tables(&'a Tables, Option<Box<(Sieve<'a>, Scratch<'a>)>>),
    Bytecode(Stepper<'a>),
}

impl<'a> PackedGraph<'a> {
    pub(super) fn new(packing: &'a Packing<'a>) -> Self {
        let layout = &packing.format.layout;
        let mover = match packing.format.whole_tables() {
            Some(tables) => {
                Mover::Tables(tables, packing.require().map(|it| (it, Scratch::default()).into()))
            }
            None => Mover::Bytecode(Stepper::new(packing, packing.compiled.code())),
        };
        Self {
            estimate: None,
            packing,
            store: Store::new(layout.words),
            mover,
            goal: None,
            fields: layout.constants.clone(),
            found: vec![],
            spare: vec![],
            costs: vec![],
        }
    }

    fn find_successors(&mut self, node: Node) -> Result<(), Trouble> {
        let (state, found, costs) = (self.store.state(node), &mut self.found, &mut self.costs);
        found.clear();
        costs.clear();
        let (tables, require) = match &mut self.mover {
            Mover::Bytecode(stepper) => {
                return stepper.successors(state, found, |cost| costs.push(cost));
            }
            Mover::Tables(tables, require) => (tables, require),
        };
        tables.operators.successors(state, found, |rule| costs.push(tables.costs[rule]));
        if let Some(autos) = &tables.autos {
            settle(autos, found, state.len(), &mut self.spare, self.packing.job.budget)?;
        }
        let Some((require, scratch)) = require.as_deref_mut() else { return Ok(()) };
        for at in (0..costs.len()).rev() {
            let words = at * state.len()..(at + 1) * state.len();
            if !require.passes(&found[words.clone()], scratch)? {
                found.drain(words);
                costs.remove(at);
            }
        }
        Ok(())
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
        let (job, found) = (self.packing.job, self.find_successors(node));
        found.map_err(|trouble| blame(job, trouble, &self.state(node), Suspect::Moves))?;
        Ok(self.store.add_steps(&self.found, &self.costs, steps, self.packing.job.budget)?)
    }

    fn is_goal(&mut self, node: Node) -> Result<bool, Refusal> {
        let (job, view) = (self.packing.job, self.packing.view());
        let (goal, scratch) = match &mut self.goal {
            Some(goal) => goal,
            None => {
                let goal = Condition::goal(job.instance, view, job.budget)?;
                self.goal
                    .insert((Sieve::new(&goal.terms, goal.truth, self.packing), Scratch::default()))
            }
        };
        let passes = goal.passes(self.store.state(node), scratch);
        passes.map_err(|failed| blame(job, failed, &self.state(node), Suspect::Goal))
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
        self.packing.state(self.store.state(node))
    }
}
