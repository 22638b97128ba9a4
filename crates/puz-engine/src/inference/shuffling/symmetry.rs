//! A turn or reflection of the board that, with the pieces renamed, keeps the moves and the goal.
//! A state's image is then as far from the goal as it is, so the tables can be asked twice.

use hashbrown::HashSet;
use puz_model::Pair;
use search_core::informed::{Shuffle, Shuffles, Spot};
use search_core::ones;

use super::tree::pieces_of;
use crate::inference::{Stage, Task};
use crate::packed;

pub struct Symmetry {
    /// The image of each spot.
    pub spots: Vec<Spot>,
    /// The image of each piece.
    pieces: Vec<u8>,
}

impl Symmetry {
    pub(super) fn find(task: &Task, stage: &Stage, shuffles: &Shuffles) -> Option<Self> {
        let known: HashSet<_> = shuffles.shuffles.iter().collect();
        let held = |spot: usize| pieces_of(stage, task.held[stage.places[spot]]);
        (1..8).rev().filter_map(|turn| Self::candidate(task, stage, shuffles, turn)).find(|it| {
            let mut spots = it.spots.iter().enumerate();
            spots.all(|(spot, &image)| it.renamed(held(spot)) == held(image.into()))
                && shuffles.shuffles.iter().all(|shuffle| known.contains(&it.image(shuffle)))
        })
    }

    /// The piece whose image this is.
    pub(super) fn original(&self, image: u8) -> u8 {
        self.pieces.iter().position(|&piece| piece == image).map_or(image, |piece| piece as u8)
    }

    fn candidate(task: &Task, stage: &Stage, shuffles: &Shuffles, turn: u8) -> Option<Self> {
        let view = &task.compiled.system.view;
        let last = Pair::new(view.frame.height.into(), view.frame.width.into());
        let images = packed::image(view, [Pair::new(1, 1), last], turn)?;
        let image = |&place: &usize| stage.spot(images[place]);
        let spots: Vec<_> = stage.places.iter().map(image).collect::<Option<_>>()?;
        let mut pieces = vec![None; spots.len()];
        for (&wanted, &image) in shuffles.wanted.iter().zip(&spots) {
            let images = shuffles.wanted[usize::from(image)];
            if images.count_ones() != wanted.count_ones() {
                return None;
            }
            for (piece, image) in ones(wanted).zip(ones(images)) {
                if pieces[piece].replace(image as u8).is_some_and(|other| other != image as u8) {
                    return None;
                }
            }
        }
        let pieces: Vec<_> = pieces.into_iter().collect::<Option<_>>()?;
        let is_one_to_one =
            |images: &[u8]| images.iter().collect::<HashSet<_>>().len() == images.len();
        (is_one_to_one(&spots) && is_one_to_one(&pieces) && !spots.is_sorted())
            .then_some(Self { spots, pieces })
    }

    fn renamed(&self, pieces: u64) -> u64 {
        ones(pieces).map(|piece| 1 << self.pieces[piece]).sum()
    }

    fn image(&self, shuffle: &Shuffle) -> Shuffle {
        let spot = |spot: Spot| self.spots[usize::from(spot)];
        let mut image = Shuffle {
            carries: shuffle.carries.iter().map(|&(from, to)| (spot(from), spot(to))).collect(),
            marker: shuffle.marker.map(|(piece, to)| (self.pieces[usize::from(piece)], spot(to))),
            tests: shuffle
                .tests
                .iter()
                .map(|&(at, pieces)| (spot(at), self.renamed(pieces)))
                .collect(),
            payer: spot(shuffle.payer),
            costs: shuffle.costs,
        };
        self.pieces
            .iter()
            .zip(shuffle.costs)
            .for_each(|(&it, cost)| image.costs[usize::from(it)] = cost);
        image.carries.sort_unstable();
        image.tests.sort_unstable();
        image
    }
}
