//! A position of the puzzle. Equal positions are equal values.

use std::collections::BTreeMap;

use crate::{Cell, Code, Content, KindId, Model, Picture, Sort, Thing};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block {
    /// In order.
    pub cells: Vec<Cell>,
    pub kind: KindId,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct State {
    /// In order of cell. Blocks are not among them.
    pub pieces: Vec<(Cell, Thing)>,
    /// In order.
    pub blocks: Vec<Block>,
    /// The floors and walls that differ from the model's terrain, in order of cell.
    pub ground: Vec<(Cell, Thing)>,
    /// For each slot, the position of its value in the variable's range.
    pub values: Vec<u64>,
}

impl State {
    /// The pieces and blocks of a picture.
    pub fn pictured(model: &Model, picture: &Picture) -> Self {
        let cells = picture.find(model.legend.first_piece()..=Code::MAX);
        let mut pieces = Vec::with_capacity(cells.len());
        let mut blocks = BTreeMap::new();
        for cell in cells {
            let code = picture.code(cell);
            match model.legend[code].content.piece {
                Some(Thing { kind, .. }) if model.rules.kinds[kind].sort == Sort::Block => {
                    blocks.entry(code).or_insert(Block { cells: vec![], kind }).cells.push(cell);
                }
                piece => pieces.extend(piece.map(|piece| (cell, piece))),
            }
        }
        let mut blocks: Vec<_> = blocks.into_values().collect();
        blocks.sort();
        Self { pieces, blocks, ..Self::default() }
    }

    #[inline]
    pub fn content(&self, model: &Model, cell: Cell) -> Content {
        let piece =
            look_up(&self.pieces, cell).or_else(|| Some(Thing::plain(self.block_at(cell)?.kind)));
        Content { ground: self.ground_at(model, cell), piece }
    }

    #[inline]
    pub fn ground_at(&self, model: &Model, cell: Cell) -> Thing {
        look_up(&self.ground, cell).unwrap_or_else(|| model.ground(cell))
    }

    pub fn block_at(&self, cell: Cell) -> Option<&Block> {
        self.blocks.iter().find(|block| block.cells.binary_search(&cell).is_ok())
    }

    #[inline]
    pub fn is_wall(&self, model: &Model, cell: Cell) -> bool {
        model.is_wall(self.ground_at(model, cell))
    }

    #[inline]
    pub fn is_open(&self, model: &Model, cell: Cell) -> bool {
        model.is_open(self.content(model, cell))
    }

    pub fn set_piece(&mut self, cell: Cell, piece: Option<Thing>) {
        store(&mut self.pieces, cell, piece);
    }

    pub fn set_ground(&mut self, model: &Model, cell: Cell, ground: Thing) {
        store(&mut self.ground, cell, Some(ground).filter(|&ground| ground != model.ground(cell)));
    }
}

#[inline]
fn look_up(things: &[(Cell, Thing)], cell: Cell) -> Option<Thing> {
    match things.get(cell as usize) {
        // On a full board each thing stands at its cell's own place.
        Some(&(own, thing)) if own == cell => Some(thing),
        _ => things.binary_search_by_key(&cell, |entry| entry.0).ok().map(|at| things[at].1),
    }
}

fn store(things: &mut Vec<(Cell, Thing)>, cell: Cell, thing: Option<Thing>) {
    match (things.binary_search_by_key(&cell, |entry| entry.0), thing) {
        (Ok(at), Some(thing)) => things[at].1 = thing,
        (Ok(at), None) => drop(things.remove(at)),
        (Err(at), Some(thing)) => things.insert(at, (cell, thing)),
        (Err(_), None) => {}
    }
}
