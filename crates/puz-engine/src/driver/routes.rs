//! The questions about all paths or all tours.

use std::ops::ControlFlow;

use num_bigint::BigUint;
use puz_model::{Ask, Evidence, Item, Outcome, Tally};
use search_core::Cost;
use search_core::routes::{Ending, Found, Network, Place, Tours};
use search_core::search::each_path;
use search_core::space::{Node, Path, StateGraph};

use super::{Driver, Lister, PuzzleGraph};
use crate::method::Refusal;
use crate::replay::Replay;

/// Takes a path of a graph and its cost, and says whether to go on.
type Visit<'a> = dyn FnMut(&mut dyn PuzzleGraph, &[Node], Cost) -> ControlFlow<()> + 'a;

impl Driver<'_> {
    pub(super) fn longest_path(&self, graph: &mut dyn PuzzleGraph) -> Result<Outcome, Refusal> {
        if self.uses_tables() {
            let found = self.network(graph, false)?.longest_path(self.job.budget)?;
            return self.path_outcome(graph, found.answer, found.method);
        }
        let mut longest: Option<Path> = None;
        self.backtrack(graph, &mut |_, nodes, cost| {
            if longest.as_ref().is_none_or(|path| cost > path.cost) {
                longest = Some(Path { nodes: nodes.to_vec(), cost });
            }
            ControlFlow::Continue(())
        })?;
        self.path_outcome(graph, longest, self.algorithm().name())
    }

    pub(super) fn tally_paths(
        &self,
        graph: &mut dyn PuzzleGraph,
        shortest: bool,
        tally: Tally,
    ) -> Result<Outcome, Refusal> {
        let budget = self.job.budget;
        if self.uses_tables() {
            let mut found = self.network(graph, shortest)?.count_paths(budget)?;
            if shortest {
                found.method = self.algorithm().name();
            }
            return Ok(counted(found));
        }
        self.list(tally, |visit| match shortest {
            true => Ok(self
                .network(graph, true)?
                .each_path(budget, &mut |nodes, cost| visit(graph, nodes, cost))?),
            false => self.backtrack(graph, visit),
        })
    }

    pub(super) fn tours(
        &self,
        graph: &mut dyn PuzzleGraph,
        open: bool,
    ) -> Result<Outcome, Refusal> {
        let (job, budget) = (self.job, self.job.budget);
        let ending = match (open, job.instance.has_goal()) {
            (false, _) => Ending::Closed,
            (true, false) => Ending::Anywhere,
            (true, true) => Ending::AtGoal,
        };
        let floors = job.model().floors().count();
        let mut tours =
            Tours::new(graph as &mut dyn StateGraph<Error = _>, floors, ending, budget)?;
        if self.uses_tables() {
            tours.locate(|node| self.place(graph, node));
        } else {
            tours = tours.only_backtracking();
        }
        let found = match *job.ask {
            Ask::Tours { tally: Tally::Count, .. } if self.uses_tables() => {
                return Ok(counted(tours.count(budget)?));
            }
            Ask::Tours { tally, .. } => {
                return self.list(tally, |visit| {
                    Ok(tours.each(budget, &mut |nodes, cost| visit(graph, nodes, cost))?)
                });
            }
            Ask::AnyTour { .. } => tours.any(budget)?,
            _ => tours.shortest(budget)?,
        };
        let method = job.algorithm.map_or(found.method, |named| named.name());
        self.path_outcome(graph, found.answer, method)
    }

    fn network(&self, graph: &mut dyn PuzzleGraph, shortest: bool) -> Result<Network, Refusal> {
        let numbered: &mut dyn StateGraph<Error = _> = graph;
        if shortest {
            return Network::of_shortest_paths(numbered, self.strategy(), self.job.budget);
        }
        let mut network = Network::of_paths(numbered, self.job.budget)?;
        network.locate(|node| self.place(graph, node));
        Ok(network)
    }

    fn place(&self, graph: &mut dyn PuzzleGraph, node: Node) -> Option<Place> {
        let width = self.job.model().board.grid().ok()?.width;
        graph.cell(node).map(|cell| [cell / width, cell % width])
    }

    fn backtrack(&self, graph: &mut dyn PuzzleGraph, visit: &mut Visit) -> Result<(), Refusal> {
        each_path(graph, self.job.budget, &mut |graph, nodes, cost| Ok(visit(graph, nodes, cost)))
    }

    /// Counts the paths that `each` visits, and lists them if they are wanted.
    fn list(
        &self,
        tally: Tally,
        each: impl FnOnce(&mut Visit) -> Result<(), Refusal>,
    ) -> Result<Outcome, Refusal> {
        let (mut lister, mut replay) = (Lister::new(self.job, tally), Replay::new(self.job)?);
        each(&mut |graph, nodes, cost| {
            let mut state = |node| graph.state(node);
            lister.offer(|| replay.trace_nodes(nodes, &mut state, cost).map(Item::Path))
        })?;
        Ok(Outcome::new(lister.verdict()?, Evidence::Nothing, self.algorithm().name()))
    }
}

fn counted(found: Found<BigUint>) -> Outcome {
    Outcome::count(found.answer, Evidence::Nothing, found.method)
}
