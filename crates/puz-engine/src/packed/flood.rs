//! The questions that whole layers of a breadth-first search answer: how many states, the farthest,
//! and the fewest moves.

use std::sync::OnceLock;

use puz_model::{Algorithm, Ask, Evidence, Outcome};
use search_core::packed::{
    Chain, Images, Operators, OtherEnd, Pure, Recall, Route, Stage, Survey, Trouble, Wave,
    shortest_route, survey,
};
use search_core::{Budget, Limit};

use super::format::Reversal;
use super::mirrors::symmetries;
use super::moves::{Moves, Tabled};
use super::numbering::Numbering;
use super::sieve::Sieve;
use super::totals::is_graded;
use super::{BOTH_ENDS, FORGETTING, LAYERS, Packing, SYMMETRY};
use crate::ground::Condition;
use crate::method::Refusal;
use crate::replay::path_outcome;

/// A search of no more states than this is over before any analysis would be.
const EASY: u64 = 1 << 11;
/// Bitmaps for no more numbers than this are small enough to be wasted.
const FEW_NUMBERS: u64 = 1 << 26;
/// For one state. A batch is made in one go, without asking the budget.
const MOST_WORDS_MADE: usize = 1 << 16;
const MOST_GOALS: u64 = 1 << 20;

/// What a flood must find, or count. `None` if the question is not one for a flood.
pub fn target(packing: &Packing) -> Result<Option<Option<Condition>>, Refusal> {
    let (job, view) = (packing.job, packing.view());
    // Sums of costs are left to searches that check them.
    let has_one_cost = packing.format.cost.is_some_and(|cost| cost < 1 << 32) && !job.wants.visited;
    let words_made = packing.compiled.system.moves.len() * packing.format.layout.words;
    let is_bfs = matches!(job.algorithm, None | Some(Algorithm::Bfs));
    let condition = match *job.ask {
        _ if !job.shortcuts.allow(LAYERS) || words_made > MOST_WORDS_MADE => return Ok(None),
        Ask::CountStates { filter: None } if is_bfs => return Ok(Some(None)),
        Ask::FarthestState if is_bfs && has_one_cost => return Ok(Some(None)),
        Ask::CountStates { filter: Some(filter) } if is_bfs => {
            Condition::all(&[filter], job.instance, view, job.budget)
        }
        Ask::ShortestPath | Ask::AnyPath if job.algorithm.is_none() && has_one_cost => {
            Condition::goal(job.instance, view, job.budget)
        }
        _ => return Ok(None),
    };
    match condition {
        Err(Refusal::Unfit(_)) => Ok(None),
        condition => Ok(Some(Some(condition?))),
    }
}

pub struct Flood<'a> {
    pub packing: &'a Packing<'a>,
    pub target: Option<Sieve<'a>>,
    require: Option<Sieve<'a>>,
    recall: OnceLock<Recall>,
}

impl<'a> Flood<'a> {
    pub fn new(packing: &'a Packing<'a>, target: Option<&Condition>) -> Self {
        let target = target.map(|target| Sieve::new(&target.terms, target.truth, packing));
        Self { packing, target, require: packing.require(), recall: OnceLock::new() }
    }

    /// `None` if the rules fail in some state.
    pub fn run(&self) -> Result<Option<Outcome>, Refusal> {
        let (packing, job) = (self.packing, self.packing.job);
        let moves = Moves::new(packing, self.require.as_ref());
        let found = match (job.ask, &self.target) {
            (Ask::CountStates { .. }, _) => self.survey(&moves).map(Found::Depths),
            (_, Some(goal)) => self.nearest(&moves, goal).map(Found::Route),
            (_, None) => self.farthest(&moves).map(Found::Route),
        };
        match found {
            Err(Trouble::Failed) => Ok(None),
            Err(Trouble::Limit(limit)) => Err(limit.into()),
            Ok(Found::Depths(Survey { depths, .. })) => Ok(Some(Outcome::count(
                depths.iter().sum::<u64>(),
                Evidence::Depths(depths),
                "bfs",
            ))),
            Ok(Found::Route(route)) => {
                let is_from_both_ends = route.as_ref().is_some_and(|route| route.is_from_both_ends);
                let algorithm = if is_from_both_ends { "bfs from both ends" } else { "bfs" };
                let path = route.as_ref().map(|Route { moves, states, .. }| {
                    let states = states.iter().map(|state| packing.state(state));
                    (states, moves * packing.format.cost.unwrap_or(0))
                });
                path_outcome(job, path, algorithm).map(Some)
            }
        }
    }

    pub fn skips_commuting_moves(&self) -> bool {
        let moves = Moves::new(self.packing, self.require.as_ref());
        moves.operators().is_some_and(Operators::has_commuting_rules)
    }

    pub fn recall(&self) -> Recall {
        let (packing, format) = (self.packing, &self.packing.format);
        *self.recall.get_or_init(|| match format.simple_tables() {
            _ if !packing.job.shortcuts.allow(FORGETTING) => Recall::AnyLayer,
            Some(tables) if packing.starts.len() == format.layout.words && is_graded(tables) => {
                Recall::NoLayer
            }
            _ if matches!(format.reversal(&packing.compiled.system), Some(Reversal::Same)) => {
                Recall::LastTwoLayers
            }
            _ => Recall::AnyLayer,
        })
    }

    /// Symmetries serve a hash table, so they are not looked for where bitmaps soon take over.
    pub fn symmetries(&self, numbering: Option<&Numbering>) -> Option<Images> {
        let few = self.packing.job.shortcuts.threshold(FEW_NUMBERS);
        let is_hashed = numbering.is_none_or(|numbering| numbering.bound() > few);
        (is_hashed && self.packing.job.shortcuts.allow(SYMMETRY))
            .then(|| symmetries(self.packing))?
    }

    /// Hashes the states, and starts again on bitmaps once they prove many enough to fill them.
    fn survey(&self, moves: &dyn Stage) -> Result<Survey, Trouble> {
        let (packing, job) = (self.packing, self.packing.job);
        let counted = self.target.as_ref().map(|sieve| sieve as &dyn Stage);
        let hashed =
            |moves: &dyn Stage, counted: Option<&dyn Stage>, most: u64, budget: &Budget| {
                let (words, recall) = (packing.format.layout.words, || self.recall());
                survey(
                    &mut Wave::new(&packing.starts, words, moves, &recall, budget)?,
                    counted,
                    most,
                    budget,
                )
            };
        let trial = job.budget.aside();
        if let Some(found) = hashed(moves, counted, job.shortcuts.threshold(EASY), &trial)? {
            job.budget.meter().expand(trial.progress().expanded)?;
            return Ok(found);
        }
        let numbering = Numbering::new(packing)?;
        let has_room = |&bound: &u64| job.budget.admit::<u8>(bound as usize / 2).is_ok();
        let most = match numbering.as_ref().map(Numbering::bound).filter(has_room) {
            Some(bound) if bound <= FEW_NUMBERS => job.shortcuts.threshold(bound / 1024),
            Some(bound) => bound / 32,
            None => u64::MAX,
        };
        let found = match self.symmetries(numbering.as_ref()) {
            Some(images) => {
                let least = Pure(|states: &[u64], out: &mut Vec<u64>| images.least(states, out));
                let all = Pure(|states: &[u64], out: &mut Vec<u64>| images.all(states, out));
                hashed(&Chain(moves, least), Some(&Chain(all, counted)), most, job.budget)?
            }
            None if most <= EASY => None,
            None => hashed(moves, counted, most, job.budget)?,
        };
        match found {
            Some(found) => Ok(found),
            None => numbering.ok_or(Limit::Memory)?.survey(packing, moves, counted),
        }
    }

    /// The way there is found by a second search, so that the first need keep no layers.
    fn farthest(&self, moves: &dyn Stage) -> Result<Option<Route>, Trouble> {
        let (job, Survey { depths, farthest }) = (self.packing.job, self.survey(moves)?);
        let mut states = vec![];
        if job.wants.evidence {
            let is_it = Pure(|states: &[u64], out: &mut Vec<u64>| {
                out.extend(
                    states.chunks_exact(farthest.len()).filter(|it| *it == farthest).flatten(),
                )
            });
            let route =
                self.route(moves, &is_it, 1, &|| Ok(farthest.clone()), &job.budget.aside())?;
            states = route.ok_or(Trouble::Failed)?.states;
        }
        Ok(Some(Route { moves: depths.len() as u64 - 1, states, is_from_both_ends: false }))
    }

    /// The codes that each digit may have in a goal, and how many states that makes, if they are few.
    pub fn goal_choices(&self, goal: &Sieve) -> Option<(Vec<Vec<u64>>, u64)> {
        self.packing.format.simple_tables().filter(|_| !goal.may_fail)?;
        let choices = goal.choices();
        let count =
            choices.iter().fold(1u64, |count, codes| count.saturating_mul(codes.len() as u64));
        (count <= MOST_GOALS).then_some((choices, count))
    }

    fn nearest(&self, moves: &dyn Stage, goal: &Sieve) -> Result<Option<Route>, Trouble> {
        let layout = &self.packing.format.layout;
        let (choices, count) = self.goal_choices(goal).unwrap_or((vec![], u64::MAX));
        let goals = || {
            self.packing.job.budget.admit::<u64>(2 * count as usize * layout.words)?;
            let (mut states, mut goals) = (vec![0; count as usize * layout.words], vec![]);
            for (mut rest, state) in states.chunks_exact_mut(layout.words).enumerate() {
                for (window, codes) in layout.windows.iter().zip(&choices) {
                    window.write(state, codes[rest % codes.len()]);
                    rest /= codes.len();
                }
            }
            Chain(goal, self.require.as_ref()).worker()(&states, &mut goals)?;
            Ok(goals)
        };
        self.route(moves, goal, count, &goals, self.packing.job.budget)
    }

    pub fn reversal(&self) -> Option<&'a Reversal> {
        let may_fail = self.require.as_ref().is_some_and(|require| require.may_fail);
        let is_wanted = self.packing.job.shortcuts.allow(BOTH_ENDS) && !may_fail;
        is_wanted.then(|| self.packing.format.reversal(&self.packing.compiled.system))?
    }

    /// `goals` lists every goal state, with about that much effort.
    fn route(
        &self,
        moves: &dyn Stage,
        goal: &dyn Stage,
        effort: u64,
        goals: &dyn Fn() -> Result<Vec<u64>, Trouble>,
        budget: &Budget,
    ) -> Result<Option<Route>, Trouble> {
        let (packing, job) = (self.packing, self.packing.job);
        let (words, recall, reversed) =
            (packing.format.layout.words, || self.recall(), OnceLock::new());
        // The goals may lie at different depths.
        let recall_backwards =
            || Some(recall()).filter(|&it| it != Recall::NoLayer).unwrap_or(Recall::AnyLayer);
        let make = &mut || {
            let backwards: &dyn Stage = match self.reversal() {
                None => return Ok(None),
                Some(Reversal::Same) => moves,
                Some(Reversal::Other(operators)) => reversed.get_or_init(|| Tabled {
                    budget: packing.job.budget,
                    operators,
                    autos: None,
                    words,
                    require: self.require.as_ref(),
                }),
            };
            let goals = goals()?;
            (!goals.is_empty())
                .then(|| Wave::new(&goals, words, backwards, &recall_backwards, budget))
                .transpose()
        };
        let patience = if effort > MOST_GOALS {
            effort
        } else {
            job.shortcuts.threshold(effort.max(EASY / 4))
        };
        let forward = Wave::new(&packing.starts, words, moves, &recall, budget)?;
        let cost =
            packing.format.cost.filter(|_| matches!(job.ask, Ask::ShortestPath)).unwrap_or(0);
        shortest_route(forward, goal, OtherEnd { patience, make }, cost, job.wants.evidence)
    }
}

enum Found {
    Depths(Survey),
    Route(Option<Route>),
}
