//! Pattern databases in levels of growing size, each built once the searches have earned it.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use search_core::Limit;
use search_core::informed::{Abstraction, CostTable, Shuffles};

use super::grouping::Grouping;
use super::shuffling::Tree;
use super::{Stage, Task};
use crate::Note;
use crate::ground::Symbols;
use crate::kept::Recent;

pub const PATTERNS: &str = "pattern databases";

/// In entries of one table.
const LARGEST_TABLE: f64 = (1u64 << 28) as f64;
/// Building a table takes about as long, for each entry that is used and each piece that a move
/// carries, as making so many states in a depth-first search.
const WORK_AN_ENTRY: f64 = 14.0;
/// Where shortcuts are eager, a level is built at every chance, up to this much work.
const MOST_EAGER_WORK: u64 = 1 << 18;
const STAGES_KEPT: usize = 4;

/// Shared by the cases that have one goal and the same pieces.
pub struct Patterns {
    pub stage: Stage,
    pub tree: OnceLock<Option<Tree>>,
    levels: Vec<Level>,
    /// How many states those cases' depth-first searches have made.
    pub work: AtomicU64,
}

/// The tracked pieces, in groups of one size.
struct Level {
    patterns: Vec<Pattern>,
    /// What it takes to build. It is raised after a try that met a limit.
    price: AtomicU64,
}

struct Pattern {
    pieces: Vec<u8>,
    is_claimed: AtomicBool,
    table: OnceLock<CostTable>,
}

impl Patterns {
    pub fn of(task: &Task, stage: Stage) -> Arc<Self> {
        let recent = task.compiled.attached::<Recent<Self>>();
        recent.find(|known| known.stage == stage).unwrap_or_else(|| {
            recent.keep(Self::new(task, stage), STAGES_KEPT, |one, other| one.stage == other.stage)
        })
    }

    fn new(task: &Task, stage: Stage) -> Self {
        let grouping = Grouping::new(task, &stage);
        let carried = task.rules().map(|rule| rule.carries.len()).sum::<usize>() as f64;
        let spread = (carried / (2 * stage.places.len().max(1)) as f64).max(1.0);
        let mut levels = vec![];
        for size in 1..=Abstraction::MOST_TOKENS.min(grouping.tracked.len()) {
            let groups = grouping.groups(size);
            let spots = |&piece: &u8| {
                stage.token(Symbols::of(stage.pieces[usize::from(piece)])).spots.len()
            };
            let entries = |group: &Vec<u8>, crowding: usize| -> f64 {
                let choices = group.iter().map(spots).enumerate();
                choices
                    .map(|(earlier, spots)| spots.saturating_sub(earlier * crowding).max(1) as f64)
                    .product()
            };
            if groups.iter().any(|group| entries(group, 0) > LARGEST_TABLE) {
                break;
            }
            let used: f64 = groups.iter().map(|group| entries(group, 1)).sum();
            let pattern =
                |pieces| Pattern { pieces, is_claimed: false.into(), table: OnceLock::new() };
            levels.push(Level {
                patterns: groups.into_iter().take(Shuffles::MOST_LOOKUPS).map(pattern).collect(),
                price: ((used * spread * WORK_AN_ENTRY) as u64).into(),
            });
        }
        Self { stage, tree: OnceLock::new(), levels, work: 0.into() }
    }

    pub fn note(&self) -> Note {
        let tracked =
            self.stage.pieces.iter().filter(|&&it| self.stage.tracked.contains(it)).count();
        let joined =
            if self.stage.is_additive() { "added up" } else { "of which the greatest counts" };
        let reason = format!(
            "least costs for groups of the {tracked} pieces that matter, {joined}; the groups grow \
             to {} as the search proves hard, and cases with one goal share the tables",
            self.levels.len()
        );
        Note { name: PATTERNS, taken: true, reason }
    }

    /// The highest level that so much work pays for. `present` is the one in use.
    pub fn earned(&self, task: &Task, present: Option<usize>, work: u64) -> usize {
        let is_paid = |(level, it): (usize, &Level)| match task.job.shortcuts.eager {
            true => {
                level <= present.map_or(0, |it| it + 1) && it.price.load(Relaxed) <= MOST_EAGER_WORK
            }
            false => it.price.load(Relaxed) <= work,
        };
        self.levels.iter().enumerate().rposition(is_paid).max(present).unwrap_or(0)
    }

    /// Builds those of a level's tables that no other case is at, or with `insist` all that are
    /// missing. A level for which there is no room is left unfinished.
    pub fn build(&self, task: &Task, level: usize, insist: bool) -> Result<(), Limit> {
        let Some(Level { patterns, price }) = self.levels.get(level) else { return Ok(()) };
        let (budget, stage) = (task.job.budget, &self.stage);
        let build = |pattern: &Pattern| {
            if pattern.table.get().is_some() || pattern.is_claimed.swap(true, Relaxed) && !insist {
                return Ok(());
            }
            let kept =
                pattern.pieces.iter().map(|&piece| Symbols::of(stage.pieces[usize::from(piece)]));
            let table = stage.abstraction(task, &kept.collect::<Vec<_>>()).costs(budget);
            let result = table.map(|table| _ = pattern.table.set(table));
            pattern.is_claimed.store(false, Relaxed);
            result
        };
        let result = match budget.threads() > 1 && price.load(Relaxed) > MOST_EAGER_WORK {
            true => patterns.par_iter().try_for_each(build),
            false => patterns.iter().try_for_each(build),
        };
        if result.is_err() {
            price.store(price.load(Relaxed).saturating_mul(4), Relaxed);
        }
        if result == Err(Limit::Memory) && level > 0 { Ok(()) } else { result }
    }

    /// The highest finished level up to this one: each group's pieces, and its table.
    pub fn tables(&self, highest: usize) -> Vec<(&[u8], &CostTable)> {
        let mut levels = self.levels.iter().take(highest.saturating_add(1)).rev();
        let finished = levels.find_map(|level| {
            level.patterns.iter().map(|it| Some((&it.pieces[..], it.table.get()?))).collect()
        });
        finished.unwrap_or_default()
    }
}
