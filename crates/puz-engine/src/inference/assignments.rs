//! An estimate for interchangeable pieces: the cheapest way to give each a home of its own.

use std::ops::Range;

use search_core::informed::{Matching, Spot};
use search_core::{Cost, Limit};

use super::{Stage, Task};
use crate::Note;
use crate::ground::{Symbol, Symbols};

pub const MATCHING: &str = "matching";
const MOST_HOMES: usize = 64;

#[derive(Default)]
pub struct Assignments {
    classes: Vec<Class>,
    matching: Matching,
}

/// The pieces of one symbol.
struct Class {
    pieces: Range<usize>,
    homes: usize,
    /// Whether it is each home that needs a piece, and not each piece that needs a home.
    homes_choose: bool,
    /// By spot and then by home: the cost in grains, were the piece alone with the marker.
    costs: Vec<Option<Cost>>,
}

impl Assignments {
    pub fn fit(task: &Task, stage: &Stage) -> bool {
        task.job.shortcuts.allow(MATCHING) && stage.is_additive() && !stage.tracked.is_empty()
    }

    pub fn note() -> Note {
        let reason = "the estimate gives each piece a home of its own, at the least cost in all";
        Note { name: MATCHING, taken: true, reason: reason.into() }
    }

    pub fn new(task: &Task, stage: &Stage) -> Result<Self, Limit> {
        let symbols = stage.tracked.iter().filter(|_| Self::fit(task, stage));
        let classes = symbols.filter_map(|symbol| Class::new(task, stage, symbol).transpose());
        Ok(Self { classes: classes.collect::<Result<_, _>>()?, matching: Matching::default() })
    }

    /// In grains, given the spot of each piece. `None` if no goal can be reached.
    pub fn cost(&mut self, spots: &[Spot]) -> Option<Cost> {
        let class_cost = |class: &Class| {
            let spots = &spots[class.pieces.clone()];
            let cost = |piece: usize, home: usize| {
                class.costs[usize::from(spots[piece]) * class.homes + home]
            };
            match class.homes_choose {
                true => self
                    .matching
                    .least_cost(class.homes, spots.len(), |home, piece| cost(piece, home)),
                false => self.matching.least_cost(spots.len(), class.homes, cost),
            }
        };
        self.classes.iter().map(class_cost).sum()
    }
}

impl Class {
    fn new(task: &Task, stage: &Stage, symbol: Symbol) -> Result<Option<Self>, Limit> {
        let mut abstraction = stage.abstraction(task, &[Symbols::of(symbol)]);
        let token = abstraction.tokens[0].clone();
        let homes_choose = token.homes == token.spots;
        let targets = task.targets_of(symbol).filter_map(|place| stage.spot(place));
        let homes = if homes_choose { targets.collect() } else { token.homes };
        if homes.len() > MOST_HOMES {
            return Ok(None);
        }
        let mut costs = vec![None; stage.places.len() * homes.len()];
        for (index, &home) in homes.iter().enumerate() {
            abstraction.tokens[0].homes = vec![home];
            let table = abstraction.costs(task.job.budget)?;
            for &spot in &token.spots {
                costs[usize::from(spot) * homes.len() + index] = table.cost([spot]);
            }
        }
        Ok(Some(Self { pieces: stage.twins(symbol), homes: homes.len(), homes_choose, costs }))
    }
}
