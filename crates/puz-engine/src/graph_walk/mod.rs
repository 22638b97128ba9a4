//! One piece that walks a graph's edges, and no variables.

mod goals;
mod walker;

use std::sync::{Mutex, PoisonError};

use puz_model::{Adjacency, Ask, Cell, Graph, Outcome, State};
use search_core::graph::{BothEnds, Edges, Reversed};
use search_core::space::{Path, StateGraph, add_costs};

use self::walker::{Walker, only_walks};
use crate::driver::Driver;
use crate::kept::Kept;
use crate::method::{Method, Plan, Refusal};
use crate::{Explanation, Job, Note};

const BOTH_ENDS: &str = "both ends";

pub struct GraphWalk;

struct WalkPlan<'a> {
    driver: Driver<'a>,
    graph: &'a Graph,
    /// One of the starts.
    state: State,
    goals: Option<Vec<Cell>>,
}

/// What one query on a graph leaves for the next.
#[derive(Default)]
struct Leftovers {
    reversed: Kept<Reversed>,
    idle_searches: Mutex<Vec<BothEnds>>,
}

impl Method for GraphWalk {
    fn name(&self) -> &'static str {
        "graph walk"
    }

    fn plan<'a>(&self, job: Job<'a>) -> Result<Box<dyn Plan + 'a>, Refusal> {
        let (model, instance) = (job.model(), job.instance);
        let graph = model.board.graph().ok_or(Refusal::unfit("the board is not a graph"))?;
        let driver = Driver::new(job)?;
        graph.try_adjacency(job.budget)?;
        let several = instance.several.iter().map(|several| (several.cells[0], several.piece));
        let pieces = instance.added.iter().copied().chain(several).collect();
        let state = State { pieces, ..State::default() };
        let moves = model.rules.moves();
        if state.pieces.len() != 1 || !model.variables.is_empty() {
            return Err(Refusal::unfit("a state is more than one piece's place"));
        }
        if !moves.autos.is_empty() || !moves.moves.iter().all(|it| only_walks(it, model, &state)) {
            return Err(Refusal::unfit("a rule does more than take the piece along an edge"));
        }
        let goals = goals::named_goals(job, &state);
        Ok(Box::new(WalkPlan { driver, graph, state, goals }))
    }
}

impl WalkPlan<'_> {
    /// The goals to search back from, if every edge is a move at its own weight.
    fn far_end(&self) -> Option<&[Cell]> {
        let job = self.driver.job;
        let rules = &job.model().rules;
        let fits = matches!(job.ask, Ask::ShortestPath | Ask::AnyPath)
            && job.algorithm.is_none()
            && !job.wants.visited
            && job.shortcuts.allow(BOTH_ENDS)
            && rules.require.is_empty()
            && matches!(&rules.moves().moves[..], [only] if only.clauses.is_empty());
        self.goals.as_deref().filter(|_| fits)
    }

    fn search_both_ends(&self, starts: &[Cell], goals: &[Cell]) -> Result<Option<Path>, Refusal> {
        let (model, budget) = (self.driver.job.model(), self.driver.job.budget);
        let Adjacency { starts: firsts, targets, weights } = self.graph.adjacency();
        let edges = Edges { starts: firsts, targets, weights: weights.as_deref() };
        let kept = model.attached::<Leftovers>();
        let reversed = kept.reversed.get(|| Ok(Reversed::new(edges, budget)?))?;
        let idle = || kept.idle_searches.lock().unwrap_or_else(PoisonError::into_inner);
        let mut search = idle().pop().unwrap_or_default();
        let found = search.shortest_path([edges, reversed.edges()], [starts, goals], budget)?;
        idle().push(search);
        let Some(path) = found else { return Ok(None) };
        let scale = if weights.is_some() { 1 } else { model.unit.one() };
        Ok(Some(Path { cost: add_costs(path.cost.saturating_mul(scale), 0)?, ..path }))
    }
}

impl Plan for WalkPlan<'_> {
    fn explain(&self) -> Explanation {
        let mut explanation = Explanation {
            layout: "the piece's node, as an index into arrays".into(),
            bits_per_state: Some(self.graph.nodes.count().next_power_of_two().ilog2()),
            ..self.driver.explain()
        };
        if self.far_end().is_some() {
            let reason = "the goal names its nodes, and every edge can be followed back".into();
            explanation.algorithm = "dijkstra, from both ends".into();
            explanation.notes.push(Note { name: BOTH_ENDS, taken: true, reason });
        }
        explanation
    }

    fn run(self: Box<Self>) -> Result<Outcome, Refusal> {
        let (job, adjacency) = (self.driver.job, self.graph.adjacency());
        let mut walker = Walker::new(job, adjacency, self.state.clone(), self.goals.clone());
        let Some(goals) = self.far_end() else { return self.driver.run(&mut walker) };
        let found = self.search_both_ends(&walker.starts()?, goals)?;
        self.driver.path_outcome(&mut walker, found, "two-way dijkstra")
    }
}
