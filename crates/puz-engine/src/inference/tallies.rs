//! Estimates that count what is wrong with a state, and divide by the most that one move puts right.

use search_core::Cost;

use super::{Stage, Task};
use crate::Note;
use crate::ground::{Place, Rule, Symbol, Symbols};

const MISPLACED: &str = "misplaced count";
const SURPLUS: &str = "surplus count";
const NEIGHBOURS: &str = "neighbour count";

pub struct Tally {
    fault: Fault,
    most_mended: u64,
    least_cost: Cost,
}

enum Fault {
    /// Those of these places that hold what no goal has there.
    Misplaced(Vec<Place>),
    /// How many more of a symbol there are than any goal has.
    Surplus { symbol: Symbol, most: usize, is_steady: bool },
    /// Those of these links whose symbols no link joins in the goal. A link may be one place twice,
    /// which stands for an end of the row.
    Neighbours { links: Vec<[Place; 2]>, partners: Vec<Symbols> },
}

impl Tally {
    pub fn all(task: &Task, stage: &Stage) -> Vec<Self> {
        let least_cost = task.rules().map(|rule| rule.cost).min().unwrap_or(0);
        let faults =
            [Some(misplaced(task)), surplus(task), neighbours(task, stage)].into_iter().flatten();
        let tallies =
            faults.map(|(fault, most)| Self { fault, most_mended: most.max(1) as u64, least_cost });
        tallies
            .filter(|tally| least_cost > 0 && task.job.shortcuts.allow(tally.note().name))
            .collect()
    }

    /// Whether it is so near the truth that A* needs nothing more.
    pub fn is_sharp(&self) -> bool {
        matches!(self.fault, Fault::Neighbours { .. }) && self.most_mended == 1
    }

    /// Whether every move brings it down by its cost, so that any path is a shortest one.
    pub fn is_steady(&self) -> bool {
        matches!(self.fault, Fault::Surplus { is_steady: true, .. })
    }

    pub fn note(&self) -> Note {
        let (name, what) = match self.fault {
            Fault::Misplaced(_) => (MISPLACED, "places that are wrong"),
            Fault::Surplus { .. } => (SURPLUS, "pieces that have to go"),
            Fault::Neighbours { .. } => (NEIGHBOURS, "neighbours that have to part"),
        };
        let reason = format!(
            "the estimate counts the {what}, and a move mends at most {}",
            self.most_mended
        );
        Note { name, taken: true, reason }
    }

    pub fn cost(&self, task: &Task, state: &[Symbol]) -> Cost {
        let faults = match &self.fault {
            Fault::Misplaced(places) => {
                places.iter().filter(|&&it| !task.wanted[it].contains(state[it])).count()
            }
            Fault::Surplus { symbol, most, .. } => {
                task.places.iter().filter(|&&it| state[it] == *symbol).count().saturating_sub(*most)
            }
            Fault::Neighbours { links, partners } => links
                .iter()
                .filter(|&&[one, other]| !partners[usize::from(state[one])].contains(state[other]))
                .count(),
        };
        (faults as u64).div_ceil(self.most_mended) * self.least_cost
    }
}

fn misplaced(task: &Task) -> (Fault, usize) {
    let is_watched = |place: Place| task.wanted[place] != task.held[place];
    let mended = task.rules().map(|rule| rule.writes.iter().filter(|it| is_watched(it.0)).count());
    let places = task.places.iter().copied().filter(|&place| is_watched(place)).collect();
    (Fault::Misplaced(places), mended.fold(0, usize::max))
}

fn surplus(task: &Task) -> Option<(Fault, usize)> {
    let symbol =
        (task.never_made - task.never_lost).iter().max_by_key(|&it| task.starts_of(it).count())?;
    let room =
        |case: &Vec<Symbols>| task.places.iter().filter(|&&it| case[it].contains(symbol)).count();
    let most = task
        .goal_cases()
        .iter()
        .map(room)
        .max()
        .filter(|&most| most < task.starts_of(symbol).count())?;
    let toll =
        |rule: &Rule| (rule.lost().filter(|&it| rule.test(it).contains(symbol)).count(), rule.cost);
    let greatest = task.rules().map(toll).max()?;
    let is_steady = task.rules().all(|rule| toll(rule) == greatest);
    Some((Fault::Surplus { symbol, most, is_steady }, greatest.0))
}

/// The places are taken as a row, a row with one end fixed, or a ring: whichever moves break least.
fn neighbours(task: &Task, stage: &Stage) -> Option<(Fault, usize)> {
    let places = &task.places;
    let goal: Symbols =
        places.iter().map(|&place| task.wanted[place].only()).collect::<Option<_>>()?;
    if stage.marker.is_some()
        || goal.count() < places.len()
        || !task.rules().all(Rule::is_permutation)
    {
        return None;
    }
    let (first, last) = (*places.first()?, *places.last()?);
    let row: Vec<_> = places.windows(2).map(|pair| [pair[0], pair[1]]).collect();
    let most_broken = |links: &Vec<[Place; 2]>| {
        let broken = |rule: &Rule| {
            let mut image: Vec<_> = (0..=last).collect();
            rule.carries.iter().for_each(|&(from, to)| image[from] = to);
            let is_kept = |link: &&[Place; 2]| {
                let [one, other] = link.map(|place| image[place]);
                links.binary_search(&[one.min(other), one.max(other)]).is_ok()
            };
            links.len() - links.iter().filter(is_kept).count()
        };
        task.rules().map(broken).fold(0, usize::max)
    };
    let shapes =
        [Some([first, last]), Some([last, last]), Some([first, first]), None].map(|extra| {
            let mut links: Vec<_> = row.iter().copied().chain(extra).collect();
            links.sort_unstable();
            links.dedup();
            (most_broken(&links), links)
        });
    let (broken, links) = shapes.into_iter().min_by_key(|shape| shape.0)?;
    let mut partners = vec![Symbols::NONE; Symbols::CAPACITY];
    for [one, other] in links.iter().flat_map(|&[one, other]| [[one, other], [other, one]]) {
        partners[usize::from(task.wanted[one].only()?)] |= task.wanted[other];
    }
    Some((Fault::Neighbours { links, partners }, broken))
}
