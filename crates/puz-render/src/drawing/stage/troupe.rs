//! Which piece went where. A state does not say, since equal pieces are interchangeable.

use std::collections::HashMap;

use puz_model::{Cell, Thing};

use crate::Scene;

#[derive(Clone, Copy, Debug)]
pub struct Member {
    /// The same all along a path.
    pub number: usize,
    pub cell: Cell,
    pub piece: Thing,
}

#[derive(Default)]
pub struct Troupe {
    /// In order of cell.
    pub members: Vec<Member>,
    hired: usize,
}

impl Troupe {
    /// A piece that has appeared is the one from `mover` if that can be, else the nearest like it
    /// that has gone.
    pub fn follow(&mut self, scene: &Scene, mover: Option<Cell>) {
        const MOST_COMPARED: usize = 64;
        let pieces = &scene.state.pieces;
        let mut copies = HashMap::<Thing, usize>::new();
        pieces.iter().for_each(|&(_, piece)| *copies.entry(piece).or_default() += 1);
        let mut numbers = vec![None; pieces.len()];
        let mut gone = HashMap::<Thing, Vec<Member>>::new();
        for member in &self.members {
            // One of many that changes its label, as a light does, has not moved.
            let is_same = |&at: &usize| match pieces[at].1 {
                piece if piece == member.piece => true,
                piece => piece.kind == member.piece.kind && copies[&piece] > 1,
            };
            match pieces.binary_search_by_key(&member.cell, |entry| entry.0).ok().filter(is_same) {
                Some(at) => numbers[at] = Some(member.number),
                None => gone.entry(member.piece).or_default().push(*member),
            }
        }
        let distance = |from: Cell, to: Cell| {
            scene.model.board.grid().map_or(0, |grid| {
                let (from, to) = (grid.pair(from), grid.pair(to));
                (from.row - to.row).abs() + (from.col - to.col).abs()
            })
        };
        let member = |(&(cell, piece), number): (_, Option<usize>)| {
            let number = number.or_else(|| {
                let gone = gone.get_mut(&piece)?;
                let likeliest = (0..gone.len().min(MOST_COMPARED)).min_by_key(|&at| {
                    (Some(gone[at].cell) != mover, distance(gone[at].cell, cell))
                });
                Some(gone.swap_remove(likeliest?).number)
            });
            self.hired += usize::from(number.is_none());
            Member { number: number.unwrap_or(self.hired), cell, piece }
        };
        self.members = pieces.iter().zip(numbers).map(member).collect();
    }
}
