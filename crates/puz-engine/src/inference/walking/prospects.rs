//! Dead states: those in which a few of the pieces could not all get home, even with the rest gone.

use search_core::informed::{Abstraction, Numbering, Spot};
use search_core::{Limit, Zeroed};

use crate::inference::{Stage, Task};

pub const DEAD_STATES: &str = "dead states";

const LARGEST_TABLE: f64 = (1 << 23) as f64;
/// For one state.
const MOST_LOOKUPS: f64 = 2000.0;
/// About so many entries are built in the time that one state is expanded.
const ENTRIES_A_STATE: f64 = 8.0;
/// Where shortcuts are eager, tables up to this size are built at once.
const LARGEST_EAGER_TABLE: f64 = 1000.0;

/// All tracked pieces count as alike here, on the spots from which one of them alone gets home.
pub struct Prospects {
    pieces: usize,
    /// For each way to place some pieces, the marker's places from which they can get home.
    table: Option<(Numbering, Zeroed<u128>)>,
    live_spots: Vec<Spot>,
    /// How many states must be expanded before the next table is worth building.
    due: Option<u64>,
}

impl Prospects {
    pub fn fit(task: &Task, stage: &Stage) -> bool {
        task.job.shortcuts.allow(DEAD_STATES) && !stage.tracked.is_empty()
    }

    pub fn new(task: &Task, stage: &Stage) -> Self {
        Self {
            pieces: stage.pieces.iter().filter(|&&symbol| stage.tracked.contains(symbol)).count(),
            table: None,
            live_spots: stage.token(stage.tracked).spots,
            due: Self::fit(task, stage).then_some(0),
        }
    }

    /// Moves on to groups of one more piece, if that is due. Says whether it did.
    pub fn grow(&mut self, task: &Task, stage: &Stage, expanded: u64) -> Result<bool, Limit> {
        if self.due.take_if(|due| *due <= expanded).is_none() {
            return Ok(false);
        }
        let size = self.table.as_ref().map_or(0, |table| table.0.weights.len()) + 1;
        let mut abstraction = stage.abstraction(task, &vec![stage.tracked; size]);
        abstraction.are_alike = true;
        abstraction.keep_to(&self.live_spots);
        let (numbering, places) = match abstraction.prospects(task.job.budget) {
            Err(Limit::Memory) => return Ok(false),
            table => table?,
        };
        if size == 1 {
            self.live_spots.retain(|&spot| places[numbering.number(&[spot])] != 0);
        }
        self.table = Some((numbering, places));
        let entries = choose(self.live_spots.len(), size + 1);
        let fits = size < self.pieces.min(Abstraction::MOST_TOKENS)
            && entries <= LARGEST_TABLE
            && choose(self.pieces, size + 1) <= MOST_LOOKUPS;
        let is_eager = task.job.shortcuts.eager && entries <= LARGEST_EAGER_TABLE;
        self.due =
            fits.then_some(if is_eager { 0 } else { (entries / ENTRIES_A_STATE) as u64 + 16 });
        Ok(true)
    }

    /// The marker's places that may still lead to a goal, given the tracked pieces' spots in order.
    pub fn open_to(&self, spots: &[Spot]) -> u128 {
        match &self.table {
            None => u128::MAX,
            Some(_) if spots.iter().any(|spot| self.live_spots.binary_search(spot).is_err()) => 0,
            Some((numbering, places)) => common(places, &numbering.weights, spots, 0),
        }
    }
}

/// The places common to every way of choosing a spot for each of these rows of weights.
fn common(places: &[u128], weights: &[[u32; 256]], spots: &[Spot], number: usize) -> u128 {
    let Some((row, earlier)) = weights.split_last() else { return places[number] };
    let mut open = u128::MAX;
    for (at, &spot) in spots.iter().enumerate().skip(earlier.len()) {
        let number = number + row[usize::from(spot)] as usize;
        open &= if earlier.is_empty() {
            places[number]
        } else {
            common(places, earlier, &spots[..at], number)
        };
        if open == 0 {
            break;
        }
    }
    open
}

fn choose(count: usize, size: usize) -> f64 {
    (0..size).map(|taken| count.saturating_sub(taken) as f64 / (taken + 1) as f64).product()
}
