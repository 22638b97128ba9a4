//! Groups the tracked pieces. They get in each other's way most when their homes are near.

use std::collections::BTreeSet;

use search_core::informed::Spot;
use search_core::{Budget, Lists};

use super::{Stage, Task};
use crate::ground::Symbols;

pub struct Grouping {
    /// Each with its home.
    pub tracked: Vec<(u8, Spot)>,
    /// How many carries apart two spots are.
    distances: Vec<Vec<u32>>,
    /// Moves come from here, so it is the far pieces that need company most.
    origin: usize,
}

impl Grouping {
    pub fn new(task: &Task, stage: &Stage) -> Self {
        let count = stage.places.len();
        let spots = |&(from, to): &_| Some([stage.spot(from)?, stage.spot(to)?].map(u32::from));
        let carries = task.rules().flat_map(|rule| &rule.carries).filter_map(spots);
        let pairs: BTreeSet<_> =
            carries.flat_map(|[a, b]| [(a as usize, b), (b as usize, a)]).collect();
        let neighbours = Lists::grouped(count, pairs.iter().copied());
        let distances_from = |start: u32| {
            let distances = neighbours.distances([start], &Budget::unlimited(1));
            distances.into_iter().flatten().map(|distance| distance.min(count as u32)).collect()
        };
        let home = |symbol| stage.token(Symbols::of(symbol)).homes.first().copied().unwrap_or(0);
        let tracked = stage.pieces.iter().zip(0..).filter(|it| stage.tracked.contains(*it.0));
        Self {
            tracked: tracked.map(|(&symbol, piece)| (piece, home(symbol))).collect(),
            distances: (0..count as u32).map(distances_from).collect(),
            origin: stage.marker.map_or(0, |marker| home(marker.0).into()),
        }
    }

    /// Grows each group from the farthest piece that is left, by the nearest ones.
    pub fn groups(&self, size: usize) -> Vec<Vec<u8>> {
        let distance = |from: Spot, to: usize| self.distances[usize::from(from)][to];
        let (mut left, mut groups) = (self.tracked.clone(), vec![]);
        while !left.is_empty() {
            let mut group: Vec<(u8, Spot)> = vec![];
            while group.len() < size && !left.is_empty() {
                let rank = |&at: &usize| {
                    let home = left[at].1;
                    let apart: u32 =
                        group.iter().map(|it| distance(home, it.1.into()).pow(2)).sum();
                    (apart, std::cmp::Reverse((distance(home, self.origin), home)))
                };
                group.extend((0..left.len()).min_by_key(rank).map(|at| left.remove(at)));
            }
            groups.push(group.into_iter().map(|member| member.0).collect());
        }
        groups
    }
}
