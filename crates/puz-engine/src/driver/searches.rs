//! The questions that one search from the start answers.

use puz_model::{Algorithm, Answer, Ask, Evaluator, Evidence, ExprId, Outcome, State, Verdict};
use search_core::search::{self, Strategy};
use search_core::space::{Node, Recorded, StateGraph};

use super::guess::Guessing;
use super::{Driver, PuzzleGraph, outcome};
use crate::method::Refusal;

/// A drawing of more states than this would show no more.
const MOST_VISITS_DRAWN: usize = 1 << 22;

impl Driver<'_> {
    /// A shortest path, any path, or the way to the farthest state.
    pub(super) fn find_path(&self, graph: &mut dyn PuzzleGraph) -> Result<Outcome, Refusal> {
        let job = self.job;
        let mut visited = None;
        let mut search = |graph: &mut dyn StateGraph<Error = Refusal>| {
            let search = |graph: &mut dyn StateGraph<Error = Refusal>| match job.ask {
                Ask::AnyPath => search::any_path(graph, self.strategy(), job.budget),
                Ask::FarthestState => search::farthest_state(graph, self.strategy(), job.budget),
                _ => search::shortest_path(graph, self.strategy(), job.budget),
            };
            if !job.wants.visited {
                return search(graph);
            }
            let mut recorded = Recorded::new(graph, MOST_VISITS_DRAWN);
            let found = search(&mut recorded);
            visited = Some(recorded.into_visited());
            found
        };
        let found = match self.follows_guess() {
            true => Guessing::search(job, graph, |guessing| search(guessing))?,
            false => search(graph)?,
        };
        let mut outcome = self.path_outcome(graph, found, self.algorithm().name())?;
        outcome.stats.visited = visited.map(|nodes| self.cells_moved_over(graph, &nodes));
        Ok(outcome)
    }

    pub(super) fn count_states(
        &self,
        graph: &mut dyn PuzzleGraph,
        filter: Option<ExprId>,
    ) -> Result<Outcome, Refusal> {
        let job = self.job;
        let mut evaluator = Evaluator::new(job.instance, job.budget);
        let census = search::count_states(graph, self.strategy(), job.budget, |graph, node| {
            Ok(filter.map_or(Ok(true), |filter| evaluator.truth(filter, &graph.state(node)))?)
        })?;
        let verdict = Verdict::Solved(Answer::Count(census.states.into()));
        let mut outcome = outcome(verdict, self.algorithm().name());
        if !census.depths.is_empty() {
            outcome.evidence = Evidence::Depths(census.depths);
        }
        Ok(outcome)
    }

    pub(super) fn strategy(&self) -> Strategy {
        match self.algorithm() {
            Algorithm::Bfs => Strategy::Bfs,
            Algorithm::Dfs | Algorithm::Backtracking => Strategy::Dfs,
            Algorithm::Dijkstra => Strategy::Dijkstra,
            Algorithm::Astar => Strategy::Astar,
            Algorithm::Idastar => Strategy::Idastar,
            Algorithm::Greedy => Strategy::Greedy,
        }
    }

    /// The cells where a piece stands in some of these states, but not in all of them.
    fn cells_moved_over(&self, graph: &mut dyn PuzzleGraph, nodes: &[Node]) -> Vec<bool> {
        let mut moved_over = vec![false; self.job.model().board.cell_count() as usize];
        let first = nodes.first().map(|&node| graph.state(node)).unwrap_or_default();
        let mut mark_news = |new: &State, old: &State| {
            let pieces = new.pieces.iter().filter(|piece| old.pieces.binary_search(piece).is_err());
            let blocks = new.blocks.iter().filter(|block| old.blocks.binary_search(block).is_err());
            let cells = pieces.map(|(cell, _)| cell).chain(blocks.flat_map(|block| &block.cells));
            cells.for_each(|&cell| moved_over[cell as usize] = true);
        };
        for &node in nodes {
            let state = graph.state(node);
            mark_news(&state, &first);
            mark_news(&first, &state);
        }
        moved_over
    }
}
