//! Answers any question about paths, states or tours, by any algorithm, on any layout of states.
//!
//! A method supplies the layout as a [`PuzzleGraph`], and leaves to the [`Driver`] every question
//! for which it has nothing faster.

mod guess;
mod lister;
mod routes;
mod searches;

pub use lister::Lister;
use puz_model::{Algorithm, Ask, Cell, Clause, Model, Outcome, State, Tally};
use search_core::space::{Node, Path, StateGraph};

use crate::method::Refusal;
use crate::replay::path_outcome;
use crate::{Explanation, Job, Note};

/// The shortcut that counts routes, or finds the best, without listing them.
const ROUTE_TABLES: &str = "route tables";

/// A puzzle's states, one to a node. Moves come in the interpreter's order, which decides what a
/// `find any` finds. The estimate is the engine's own, and never too high.
pub trait PuzzleGraph: StateGraph<Error = Refusal> {
    /// The node as the interpreter knows it.
    fn state(&mut self, node: Node) -> State;

    /// Where the piece is, if only one moves. It is a hint for counting routes.
    fn cell(&mut self, node: Node) -> Option<Cell> {
        if let [(cell, _)] = self.state(node).pieces[..] { Some(cell) } else { None }
    }
}

#[derive(Clone, Copy)]
pub struct Driver<'a> {
    pub job: Job<'a>,
    has_estimate: bool,
}

impl<'a> Driver<'a> {
    pub fn new(job: Job<'a>) -> Result<Self, Refusal> {
        use Ask::*;
        match job.ask {
            ShortestPath | LongestPath | AnyPath | Paths { .. } => {}
            CountStates { .. } | FarthestState => {}
            ShortestTour { .. } | AnyTour { .. } | Tours { .. } => {}
            _ => return Err(Refusal::unfit("the question is not about paths, states or tours")),
        }
        Ok(Self { job, has_estimate: false })
    }

    /// Says that the graph's estimate is worth following where no algorithm is named.
    pub fn with_estimate(self) -> Self {
        Self { has_estimate: true, ..self }
    }

    pub fn run(&self, graph: &mut dyn PuzzleGraph) -> Result<Outcome, Refusal> {
        match *self.job.ask {
            Ask::CountStates { filter } => self.count_states(graph, filter),
            Ask::LongestPath => self.longest_path(graph),
            Ask::Paths { shortest, tally } => self.tally_paths(graph, shortest, tally),
            Ask::ShortestTour { open } | Ask::AnyTour { open } | Ask::Tours { open, .. } => {
                self.tours(graph, open)
            }
            _ => self.find_path(graph),
        }
    }

    /// Everything but the layout.
    pub fn explain(&self) -> Explanation {
        let name = self.algorithm().name();
        let by_shape = "chosen from the shape of the state graph, once that is written out";
        let algorithm = match self.algorithm() {
            _ if self.follows_guess() => format!("{name}, as asked, on the file's `estimate`"),
            _ if self.job.algorithm.is_some() => format!("{name}, as asked"),
            Algorithm::Backtracking if self.uses_tables() => by_shape.into(),
            Algorithm::Backtracking => format!("{name}, to visit each route in turn"),
            Algorithm::Bfs if !self.job.ask.needs_least_cost() => {
                format!("{name}, since costs play no part")
            }
            Algorithm::Bfs => format!("{name}, since every move costs the same"),
            Algorithm::Dijkstra => format!("{name}, since costs may differ"),
            _ => format!("{name}, on an estimate derived from the moves"),
        };
        let reason = "a graph that is acyclic, narrow or small is solved by dynamic programming";
        let note = Note { name: ROUTE_TABLES, taken: true, reason: reason.into() };
        let notes = Vec::from_iter(self.uses_tables().then_some(note));
        Explanation { algorithm, notes, ..Explanation::default() }
    }

    /// The one that was named, or else the one that suits.
    fn algorithm(&self) -> Algorithm {
        self.job.algorithm.unwrap_or_else(|| match self.job.ask {
            Ask::AnyPath if self.has_estimate => Algorithm::Greedy,
            Ask::AnyPath | Ask::CountStates { .. } => Algorithm::Bfs,
            Ask::ShortestPath | Ask::Paths { shortest: true, .. } if self.has_estimate => {
                Algorithm::Astar
            }
            ask if !ask.needs_least_cost() => Algorithm::Backtracking,
            _ if costs_may_differ(self.job.model()) => Algorithm::Dijkstra,
            _ => Algorithm::Bfs,
        })
    }

    pub fn follows_guess(&self) -> bool {
        use Algorithm::{Astar, Greedy, Idastar};
        matches!((self.job.ask, self.job.algorithm), (Ask::AnyPath, Some(Astar | Idastar | Greedy)))
            && self.job.model().rules.moves().estimate.is_some()
    }

    fn uses_tables(&self) -> bool {
        let fits = match self.job.ask {
            // The named algorithm finds the least costs, whichever way the paths are then counted.
            Ask::Paths { shortest: true, tally: Tally::Count } => true,
            Ask::Paths { tally: Tally::List, .. } | Ask::Tours { tally: Tally::List, .. } => false,
            _ => self.job.algorithm.is_none() && self.algorithm() == Algorithm::Backtracking,
        };
        fits && self.job.shortcuts.allow(ROUTE_TABLES)
    }

    pub fn path_outcome(
        &self,
        graph: &mut dyn PuzzleGraph,
        path: Option<Path>,
        algorithm: &'static str,
    ) -> Result<Outcome, Refusal> {
        let path =
            path.map(|path| (path.nodes.into_iter().map(|node| graph.state(node)), path.cost));
        path_outcome(self.job, path, algorithm)
    }
}

fn costs_may_differ(model: &Model) -> bool {
    let mut clauses = model.rules.moves().moves.iter().flat_map(|operator| operator.all_clauses());
    model.board.graph().is_some_and(|graph| graph.weights.is_some())
        || clauses.any(|clause| matches!(clause, Clause::Cost(_)))
}
