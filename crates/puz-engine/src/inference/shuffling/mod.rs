//! IDA* under pattern databases, for rules that only permute pieces.

mod symmetry;
mod tree;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use puz_model::{Algorithm, Outcome};
use search_core::Cost;
use search_core::informed::{Deepening, Lookup, Round, Shuffle, Shuffles, Spot};
use symmetry::Symmetry;
pub use tree::Tree;

use super::{Patterns, Task};
use crate::method::{Plan, Refusal};
use crate::{Explanation, Note};

const PRUNING: &str = "move pruning";
const SYMMETRY: &str = "symmetric lookups";

/// A search that has made this many states for each that there can be is going round in circles.
const MOST_REPEATS: f64 = 64.0;

pub struct Shuffling<'a> {
    task: Task<'a>,
    patterns: Arc<Patterns>,
    symmetry: Option<Symmetry>,
}

impl<'a> Shuffling<'a> {
    /// The moves, if this search can make them and recognise the goal.
    pub fn tree<'p>(task: &Task, patterns: &'p Patterns) -> Option<&'p Tree> {
        let make = || Tree::new(task, &patterns.stage, task.job.shortcuts.allow(PRUNING));
        let fits = task.rewrites.is_exact && task.goal_given_wanted() == Some(true);
        fits.then(|| patterns.tree.get_or_init(make).as_ref()).flatten()
    }

    /// There must be a [tree](Self::tree).
    pub fn new(task: Task<'a>, patterns: Arc<Patterns>) -> Self {
        let tree = Self::tree(&task, &patterns).filter(|_| task.job.shortcuts.allow(SYMMETRY));
        let symmetry = tree.and_then(|tree| Symmetry::find(&task, &patterns.stage, &tree.shuffles));
        Self { task, patterns, symmetry }
    }

    fn moves(&self) -> &Tree {
        self.patterns.tree.get().and_then(Option::as_ref).expect("the plan was made from it")
    }

    /// Into the best tables that any case has finished.
    fn lookups<'s>(&'s self, plain_view: &'s [Spot]) -> Vec<Lookup<'s>> {
        let tables = self.patterns.tables(usize::MAX);
        let symmetry =
            self.symmetry.as_ref().filter(|_| 2 * tables.len() <= Shuffles::MOST_LOOKUPS);
        let mut lookups = vec![];
        for symmetry in [None].into_iter().chain(symmetry.map(Some)) {
            lookups.extend(tables.iter().zip(1..).map(|(&(pieces, table), count)| {
                Lookup {
                    table,
                    pieces: pieces
                        .iter()
                        .map(|&piece| symmetry.map_or(piece, |it| it.original(piece)))
                        .collect(),
                    view: symmetry.map_or(plain_view, |symmetry| &symmetry.spots),
                    ends_sum: count == tables.len() || !self.patterns.stage.is_additive(),
                }
            }));
        }
        lookups
    }

    /// The shuffles of the first shortest path, and its cost in grains.
    fn search(&self, start: (&[u8], u16)) -> Result<Option<(Vec<u32>, Cost)>, Refusal> {
        let (task, patterns, budget) = (&self.task, &self.patterns, self.task.job.budget);
        let plain_view: Vec<_> = (0..start.0.len() as Spot).collect();
        let mut most_work = (patterns.stage.arrangements(task) * MOST_REPEATS) as u64;
        let (mut floor, mut stride, mut last_work, mut growth) = (0, 0, 0u64, 1);
        let (mut best, mut level) = (None::<(Vec<u32>, Cost)>, None);
        patterns.build(task, 0, true)?;
        while best.as_ref().is_none_or(|best| best.1 > floor) {
            let foreseen = patterns.work.load(Relaxed).saturating_add(last_work * growth);
            patterns.build(task, *level.insert(patterns.earned(task, level, foreseen)), false)?;
            let bound = best.as_ref().map_or(floor + stride, |best| best.1 - 1);
            let bound = u32::try_from(bound).ok().filter(|&bound| bound < Shuffle::BARRED / 2);
            let bound = bound.ok_or(Refusal::unfit("the paths are very long"))?;
            let (shuffles, lookups) = (&self.moves().shuffles, &self.lookups(&plain_view));
            if lookups.iter().any(|lookup| lookup.rules_out(start.0)) {
                break;
            }
            let (round, work) =
                Deepening { shuffles, start, lookups, bound, most_work, budget }.run()?;
            patterns.work.fetch_add(work, Relaxed);
            most_work = most_work.saturating_sub(work);
            match round {
                Round::Found(path, cost) => best = Some((path, cost)),
                Round::Exceeded(Some(least)) => floor = least,
                Round::Exceeded(None) => break,
                Round::OutOfWork => {
                    return Err(Refusal::unfit(
                        "depth-first search met the same states again and again",
                    ));
                }
            }
            budget.raise_bound(floor * patterns.stage.grain);
            // With many different costs, a round would otherwise add next to nothing to the last.
            growth = (work / last_work.max(1)).min(8);
            stride = match growth {
                1 if work > 64 => 2 * stride + 1,
                0 | 4.. => stride / 2,
                _ => stride,
            };
            last_work = work;
        }
        Ok(best)
    }
}

impl Plan for Shuffling<'_> {
    fn explain(&self) -> Explanation {
        let pruned = self.moves().pruned;
        let pruning = format!(
            "{pruned} pairs of moves undo each other, commute or equal one move, and are never tried"
        );
        let symmetry = match self.symmetry {
            Some(_) => "the tables are also asked about the board's mirror image",
            None => "no turn or reflection of the board keeps the moves and the goal",
        };
        Explanation {
            layout: "a byte a place, for the states on the way down only".into(),
            algorithm: "idastar, since the moves only permute pieces".into(),
            notes: vec![
                self.patterns.note(),
                Note { name: SYMMETRY, taken: self.symmetry.is_some(), reason: symmetry.into() },
                Note { name: PRUNING, taken: pruned > 0, reason: pruning },
            ],
            ..Explanation::default()
        }
    }

    fn run(self: Box<Self>) -> Result<Outcome, Refusal> {
        let (task, stage, tree) = (&self.task, &self.patterns.stage, self.moves());
        let spots = stage.locate(&task.start);
        let mut board = vec![0; spots.len()];
        spots.iter().zip(0..).for_each(|(&spot, piece)| board[usize::from(spot)] = piece);
        let marker = stage.marker.map(|marker| spots[stage.twins(marker.0).start]);
        let path = self.search((&board, tree.first_state(marker)))?.map(|(shuffles, cost)| {
            let mut states = vec![task.start.clone()];
            for shuffle in shuffles {
                board = tree.after(shuffle as usize, &board);
                let mut state = task.start.clone();
                for (&place, &piece) in stage.places.iter().zip(&board) {
                    state[place] = stage.pieces[usize::from(piece)];
                }
                states.push(state);
            }
            (states, cost * stage.grain)
        });
        task.outcome(path, Algorithm::Idastar.name())
    }
}
