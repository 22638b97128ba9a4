//! One piece that walks about and changes things: A* on its deeds, with the walks between collapsed.

mod course;
mod graph;
mod prospects;

pub use course::Course;
use graph::Strides;
use hashbrown::HashMap;
use prospects::{DEAD_STATES, Prospects};
use puz_model::{Algorithm, Ask, Outcome};
use search_core::Cost;
use search_core::search::{self, Strategy};

use super::{Assignments, Stage, Task};
use crate::ground::{Rule, Symbol};
use crate::method::{Plan, Refusal};
use crate::{Explanation, Note};

pub const WALKS: &str = "collapsed walks";

pub struct Walking<'a> {
    pub task: Task<'a>,
    pub stage: Stage,
    pub course: Course,
}

impl Walking<'_> {
    fn algorithm(&self) -> Algorithm {
        if matches!(self.task.job.ask, Ask::AnyPath) { Algorithm::Greedy } else { Algorithm::Astar }
    }

    /// The cost of the cheapest move between two states.
    fn price(&self, before: &[Symbol], after: &[Symbol]) -> Cost {
        let applies = |rule: &&Rule| rule.tests.iter().all(|&(it, test)| test.contains(before[it]));
        let rules = self
            .task
            .rules()
            .filter(|rule| applies(rule) && self.task.after(rule, before) == after);
        rules.map(|rule| rule.cost).min().unwrap_or(0)
    }
}

impl Plan for Walking<'_> {
    fn explain(&self) -> Explanation {
        let (task, stage) = (&self.task, &self.stage);
        let walker = task.symbol_name(self.course.walker);
        let reason =
            format!("one step of the search is a walk of {walker} and a move that changes more");
        let mut notes = vec![Note { name: WALKS, taken: true, reason }];
        notes.extend(Assignments::fit(task, stage).then(Assignments::note));
        let reason = "a state is dropped if some few pieces could not get home even alone; the groups grow as the search proves hard";
        notes.extend(Prospects::fit(task, stage).then(|| Note {
            name: DEAD_STATES,
            taken: true,
            reason: reason.into(),
        }));
        Explanation {
            layout: format!("the place of {walker}, and what else can change"),
            bits_per_state: Some(self.course.bits()),
            algorithm: format!(
                "{}, on an estimate derived from the moves",
                self.algorithm().name()
            ),
            notes,
            ..Explanation::default()
        }
    }

    fn run(mut self: Box<Self>) -> Result<Outcome, Refusal> {
        let (algorithm, budget) = (self.algorithm(), self.task.job.budget);
        if algorithm == Algorithm::Greedy {
            self.course.make_walks_free();
        }
        let mut strides = Strides::new(&self.task, &self.stage, &self.course)?;
        let graph: &mut dyn search_core::space::StateGraph<Error = Refusal> = &mut strides;
        let path = match algorithm {
            Algorithm::Greedy => search::any_path(graph, Strategy::Greedy, budget)?,
            _ => search::shortest_path(graph, Strategy::Astar, budget)?,
        };
        let path = path.map(|path| {
            // Free walks may cross their own track, or a goal.
            let mut states = strides.spell_out(&path.nodes);
            let goal = states.iter().position(|state| strides.is_solved(state));
            states.truncate(goal.map_or(usize::MAX, |goal| goal + 1));
            let states = without_loops(&states);
            let cost = match algorithm {
                Algorithm::Greedy => {
                    states.windows(2).map(|pair| self.price(&pair[0], &pair[1])).sum()
                }
                _ => path.cost,
            };
            (states, cost)
        });
        self.task.outcome(path, algorithm.name())
    }
}

fn without_loops(states: &[Vec<Symbol>]) -> Vec<Vec<Symbol>> {
    let last_visits: HashMap<_, _> = states.iter().zip(0..).collect();
    let next = |state: &&Vec<Symbol>| states.get(last_visits[*state] + 1);
    std::iter::successors(states.first(), next).cloned().collect()
}
