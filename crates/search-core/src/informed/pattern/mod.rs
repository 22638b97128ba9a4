//! Pattern databases: the least cost of bringing a few tokens home, from everywhere at once.
//!
//! One piece that takes part in every move may be the marker. Its moves among the tokens are free,
//! so the search handles all the places that it can reach as one set.

mod builder;

use super::Spot;
use crate::{Budget, Cost, Limit, Zeroed};
use builder::Builder;

/// A piece that the abstraction keeps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    /// Where it may ever stand, in order.
    pub spots: Vec<Spot>,
    /// Where it may stand at a goal.
    pub homes: Vec<Spot>,
}

/// What a move does with whatever stands on one spot.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub from: Spot,
    pub to: Spot,
    /// A bit for each token that the move allows there.
    pub tokens: u8,
    /// Whether the move has its cost when this is a token. Otherwise it is free.
    pub pays: bool,
}

/// A move, as far as the abstraction sees it.
#[derive(Clone, Debug)]
pub struct Shift {
    /// Where the marker is before and after it. Both are 0 if there is none.
    pub marker: [u8; 2],
    pub touches: Vec<Touch>,
    pub cost: Cost,
}

#[derive(Clone, Debug)]
pub struct Abstraction {
    /// At most [`Self::MOST_TOKENS`].
    pub tokens: Vec<Token>,
    /// Whether the tokens are all one, so that their order does not matter.
    pub are_alike: bool,
    pub shifts: Vec<Shift>,
    /// For each spot, its number among the marker's places.
    pub marker_places: Vec<Option<u8>>,
    /// Where the marker may be at a goal.
    pub marker_homes: u128,
}

/// Numbers the ways to place some tokens, as the sum of a weight for each token's spot.
/// Tokens that are alike must be in order of spot.
#[derive(Clone, Debug)]
pub struct Numbering {
    pub weights: Vec<[u32; 256]>,
    pub count: usize,
}

/// For each number of a [`Numbering`], a cost that is never too high.
#[derive(Debug)]
pub struct CostTable {
    pub(super) numbering: Numbering,
    /// Inverted, so that zero means that no goal can be reached.
    pub(super) entries: Zeroed<u8>,
    /// An entry counts in units of two to this power.
    pub(super) scale: u32,
}

/// A byte for each token's spot, then one for the marker's place.
type Placing = [u8; 8];

impl CostTable {
    /// From the tokens' spots. `None` if no goal can be reached.
    #[inline]
    pub fn cost(&self, spots: impl IntoIterator<Item = Spot>) -> Option<Cost> {
        let mut placing = Placing::default();
        placing.iter_mut().zip(spots).for_each(|(own, spot)| *own = spot);
        let entry = self.entries[self.numbering.number(&placing)];
        (entry != 0).then(|| Cost::from(!entry) << self.scale)
    }

    /// Makes the unit large enough for this cost, and gives its entry.
    fn entry_for(&mut self, cost: Cost) -> u8 {
        while cost >> self.scale >= u8::MAX.into() {
            self.scale += 1;
            self.entries.iter_mut().filter(|it| **it != 0).for_each(|it| *it = !(!*it >> 1));
        }
        !((cost >> self.scale) as u8)
    }
}

impl Numbering {
    fn new(tokens: &[Token], are_alike: bool) -> Self {
        let (mut weights, mut count) = (vec![], 1);
        for (earlier, token) in tokens.iter().enumerate() {
            let stride = count;
            let weight = |rank: usize| match are_alike {
                true => num_integer::binomial(rank, earlier + 1),
                false => rank * stride,
            };
            let mut row = [0; 256];
            for (rank, &spot) in token.spots.iter().enumerate() {
                row[usize::from(spot)] = weight(rank) as u32;
            }
            weights.push(row);
            count = weight(token.spots.len());
        }
        Self { weights, count }
    }

    #[inline]
    pub fn number(&self, spots: &[Spot]) -> usize {
        let mut number = 0;
        for (weights, &spot) in self.weights.iter().zip(&spots[..self.weights.len()]) {
            number += weights[usize::from(spot)];
        }
        number as usize
    }
}

impl Abstraction {
    pub const MOST_TOKENS: usize = 7;
    pub const MOST_MARKER_PLACES: usize = 128;

    /// The least cost from each placing, wherever the marker is. Their count must fit 32 bits.
    pub fn costs(&self, budget: &Budget) -> Result<CostTable, Limit> {
        Ok(match self.marker_count() {
            0..=16 => Builder::<u16>::new(self, budget)?.run()?.0,
            17..=32 => Builder::<u32>::new(self, budget)?.run()?.0,
            _ => Builder::<u128>::new(self, budget)?.run()?.0,
        })
    }

    /// For each placing, the places of the marker from which a goal can be reached.
    pub fn prospects(&self, budget: &Budget) -> Result<(Numbering, Zeroed<u128>), Limit> {
        let (table, reached) = Builder::new(self, budget)?.run()?;
        Ok((table.numbering, reached))
    }

    /// Keeps every token to these spots, which are in order.
    pub fn keep_to(&mut self, spots: &[Spot]) {
        let is_kept = |spot: &Spot| spots.binary_search(spot).is_ok();
        for token in &mut self.tokens {
            token.spots.retain(is_kept);
            token.homes.retain(is_kept);
        }
        let touches = self.shifts.iter_mut().flat_map(|shift| &mut shift.touches);
        touches.filter(|touch| !is_kept(&touch.from)).for_each(|touch| touch.tokens = 0);
    }

    fn marker_count(&self) -> usize {
        self.marker_places.iter().flatten().count().max(1)
    }
}
