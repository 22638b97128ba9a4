//! The tightest known way to give each state a small number, so that a bit can stand for it.

use search_core::Limit;
use search_core::packed::{Chain, Dense, Flips, Pure, Ranking, Stage, Survey, Trouble, survey};

use super::coordinates::Coordinates;
use super::totals::ranking;
use super::{BITMAP_MOVES, MOVE_TABLES, Packing, RANKING};

/// The bitmaps for this many numbers take some gigabytes.
const MOST_NUMBERS: u64 = 1 << 33;

pub enum Numbering {
    /// A packed state is its own number, of so many bits.
    Bits(u32),
    /// The same, where moves only flip bits.
    Flips(u32, Flips),
    Ranks(Ranking),
    Coordinates(Coordinates),
}

impl Numbering {
    /// Each kind is dearer than the one before, and must at least halve the numbers.
    pub fn new(packing: &Packing) -> Result<Option<Self>, Limit> {
        let (shortcuts, bits) = (packing.job.shortcuts, packing.format.layout.bits());
        if !shortcuts.allow(RANKING) {
            return Ok(None);
        }
        let mut best = (bits <= MOST_NUMBERS.ilog2()).then_some(Self::Bits(bits));
        let most =
            |best: &Option<Self>| best.as_ref().map_or(MOST_NUMBERS, |it| (it.bound() - 1) / 2);
        best = ranking(packing, most(&best)).map(Self::Ranks).or(best);
        if shortcuts.allow(MOVE_TABLES) {
            let coordinates =
                Coordinates::new(packing)?.filter(|it| it.product.bound() <= most(&best));
            best = coordinates.map(Self::Coordinates).or(best);
        }
        // Moves on whole words are worth some wasted bits.
        let is_tight = best
            .as_ref()
            .is_some_and(|it| bits <= MOST_NUMBERS.ilog2() && it.bound() >= 1 << bits >> 2);
        let tables = packing.bare_tables().filter(|_| is_tight && shortcuts.allow(BITMAP_MOVES));
        Ok(tables.and_then(|it| Flips::new(&it.operators)).map(|it| Self::Flips(bits, it)).or(best))
    }

    pub fn bound(&self) -> u64 {
        match self {
            Self::Bits(bits) | Self::Flips(bits, _) => 1 << bits,
            Self::Ranks(ranking) => ranking.size(),
            Self::Coordinates(coordinates) => coordinates.product.bound(),
        }
    }

    /// The stages are on packed states, and so is the farthest state of the result.
    pub fn survey(
        &self,
        packing: &Packing,
        moves: &dyn Stage,
        counted: Option<&dyn Stage>,
    ) -> Result<Survey, Trouble> {
        let budget = packing.job.budget;
        let run = |starts: &[u64], moves: &dyn Stage, unrank: &dyn Stage| {
            let words = packing.format.layout.words;
            // The search takes each result for one word.
            let first_words =
                Pure(|states: &[u64], out: &mut Vec<u64>| out.extend(states.iter().step_by(words)));
            let counted = counted.map(|counted| Chain(Chain(unrank, counted), &first_words));
            let mut layers = Dense::new(starts, self.bound(), moves, budget)?;
            if let Self::Flips(_, flips) = self {
                layers.flips = Some(flips);
            }
            let found = survey(&mut layers, counted.as_ref().map(|it| it as _), u64::MAX, budget)?;
            let (Survey { depths, farthest: rank }, mut farthest) =
                (found.ok_or(Limit::Memory)?, vec![]);
            unrank.worker()(&rank, &mut farthest)?;
            Ok(Survey { depths, farthest })
        };
        match self {
            Self::Bits(_) | Self::Flips(..) => run(&packing.starts, moves, &None::<&dyn Stage>),
            Self::Ranks(ranking) => {
                let (rank, unrank, mut starts) =
                    (Pure(ranking.ranker()), Pure(ranking.unranker()), vec![]);
                rank.0(&packing.starts, &mut starts);
                run(&starts, &Chain(Chain(&unrank, moves), &rank), &unrank)
            }
            Self::Coordinates(coordinates) => {
                let moves = Pure(|states: &[u64], out: &mut Vec<u64>| {
                    coordinates.product.expand(states, out)
                });
                let unrank = Pure(|states: &[u64], out: &mut Vec<u64>| {
                    states.iter().for_each(|&state| coordinates.pack(state, packing, out))
                });
                run(&[0], &moves, &unrank)
            }
        }
    }
}
