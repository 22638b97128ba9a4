//! The cells of one block must touch side to side.

use hashbrown::HashSet;
use puz_model::{Cell, Code, Kinds, Pair, Sort};

use crate::Diagnostic;
use crate::read::Read;
use crate::read::grid::{Alphabet, Drawing};
use crate::read::text::quoted;

pub fn check(drawing: &Drawing, alphabet: &Alphabet, kinds: &Kinds) -> Read<()> {
    let (picture, legend, width) = (&drawing.picture, &alphabet.legend, drawing.grid.width);
    // Every part of a block has a cell with none of it above or to the left. Most blocks have one.
    let mut corners: Vec<(Code, Cell)> = vec![];
    for cell in picture.find(legend.first_piece()..=Code::MAX) {
        let code = picture.code(cell);
        let goes_on = cell >= width && picture.code(cell - width) == code
            || cell % width > 0 && picture.code(cell - 1) == code;
        let piece = legend[code].content.piece;
        if !goes_on && piece.is_some_and(|piece| kinds[piece.kind].sort == Sort::Block) {
            corners.push((code, cell));
        }
    }
    corners.sort_unstable();
    for corners in corners.chunk_by(|a, b| a.0 == b.0).filter(|corners| corners.len() > 1) {
        let (code, first) = corners[0];
        let part = part_with(first, drawing);
        if let Some(&(_, apart)) = corners.iter().find(|(_, cell)| !part.contains(cell)) {
            let symbol = legend[code].symbol.as_ref().map(ToString::to_string).unwrap_or_default();
            return Err(Diagnostic::error(format!("the block {} is in parts", quoted(&symbol)))
                .at(drawing.label(apart, alphabet).saying("this cell"))
                .at(drawing.label(first, alphabet).saying("is not joined to this one"))
                .help("a block's cells touch side to side: give each block a symbol of its own")
                .into());
        }
    }
    Ok(())
}

fn part_with(first: Cell, drawing: &Drawing) -> HashSet<Cell> {
    let code = drawing.picture.code(first);
    let (mut part, mut waiting) = (HashSet::from([first]), vec![first]);
    while let Some(cell) = waiting.pop() {
        let beside = Pair::ORTHOGONAL.into_iter().filter_map(|way| drawing.grid.step(cell, way));
        waiting
            .extend(beside.filter(|&next| drawing.picture.code(next) == code && part.insert(next)));
    }
    part
}
