//! The questions that one search from the start answers.

use puz_model::{Algorithm, Ask, Cell, Evaluator, Evidence, ExprId, Outcome};
use search_core::Limit;
use search_core::search::{self, Strategy};
use search_core::space::{Node, Recorded, StateGraph};

use super::guess::Guessing;
use super::{Driver, PuzzleGraph};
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
        outcome.stats.visited =
            visited.map(|nodes| self.cells_moved_over(graph, &nodes)).transpose()?;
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
        let depths = Some(census.depths).filter(|depths| !depths.is_empty());
        let evidence = depths.map_or(Evidence::Nothing, Evidence::Depths);
        Ok(Outcome::count(census.states, evidence, self.algorithm().name()))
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
    fn cells_moved_over(
        &self,
        graph: &mut dyn PuzzleGraph,
        nodes: &[Node],
    ) -> Result<Vec<bool>, Limit> {
        let mut moved_over = vec![false; self.job.model().board.cell_count() as usize];
        let Some(&start) = nodes.first() else { return Ok(moved_over) };
        let (first, mut meter) = (graph.state(start), self.job.budget.meter());
        let home = graph.cell(start).filter(|_| first.blocks.is_empty());
        let mut mark = |cell: Cell| moved_over[cell as usize] = true;
        for &node in nodes {
            meter.work(1)?;
            if let Some(home) = home
                && let Some(cell) = graph.cell(node)
            {
                [home, cell].into_iter().filter(|_| cell != home).for_each(&mut mark);
                continue;
            }
            let state = graph.state(node);
            meter.work((state.pieces.len() + state.blocks.len()) as u64)?;
            for (new, old) in [(&state, &first), (&first, &state)] {
                let pieces = new.pieces.iter().filter(|it| old.pieces.binary_search(it).is_err());
                let blocks = new.blocks.iter().filter(|it| old.blocks.binary_search(it).is_err());
                let cells = pieces.map(|(cell, _)| cell).chain(blocks.flat_map(|it| &it.cells));
                cells.copied().for_each(&mut mark);
            }
        }
        Ok(moved_over)
    }
}
