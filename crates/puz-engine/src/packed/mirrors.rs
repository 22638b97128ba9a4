//! The turns and reflections of the board that keep the start and the moves.

use puz_model::Pair;
use search_core::packed::Images;

use super::Packing;
use super::format::are_alike;
use crate::ground::{Field, Place, View};

/// `None` if there is none but the identity, or a state is not one word of cells.
pub fn symmetries(packing: &Packing) -> Option<Images> {
    let (layout, tables) = (&packing.format.layout, packing.bare_tables()?);
    let [start] = packing.starts[..] else { return None };
    if !layout.holders.is_empty() || !tables.rewrites.is_exact {
        return None;
    }
    let held = tables.held();
    let rules: Vec<_> = tables.rules().map(|rule| rule.within(held)).collect();
    let fields = packing.fields(&[start]);
    let keeps_all = |image: &Vec<Place>| {
        let keeps = |&(place, _): &(Place, _)| {
            held[image[place]] == held[place] && fields[image[place]] == fields[place]
        };
        layout.plain.iter().all(keeps)
            && are_alike(&rules, &rules.iter().map(|rule| rule.moved(image)).collect::<Vec<_>>())
    };
    // Only the cells that can change need to match, wherever they lie on the board.
    let cells =
        layout.plain.iter().filter_map(|&(place, _)| match packing.view().fields[place].0 {
            Field::Piece(cell) | Field::Ground(cell) => Some(packing.view().frame.pair(cell)),
            _ => None,
        });
    let corner = |pick: fn(i64, i64) -> i64| {
        cells.clone().reduce(|a, b| Pair::new(pick(a.row, b.row), pick(a.col, b.col)))
    };
    let corners = [corner(i64::min)?, corner(i64::max)?];
    let images: Vec<_> =
        (0..8).filter_map(|way| image(packing.view(), corners, way)).filter(keeps_all).collect();
    let digits: Vec<_> =
        layout.windows.iter().zip(layout.sizes()).map(|(&it, size)| (it, size as usize)).collect();
    let bits = |symmetry: usize, digit: usize, code: usize| {
        let target = layout.digit(images[symmetry][layout.plain[digit].0]).map_or(digit, |it| it.0);
        (code as u64) << layout.windows[target].shift
    };
    (images.len() > 1).then(|| Images::new(images.len(), &digits, bits))
}

/// Where each place goes as a rectangle is mirrored in up to three ways, one for each bit.
pub fn image(view: &View, [first, last]: [Pair; 2], way: u8) -> Option<Vec<Place>> {
    let (height, width) = (last.row - first.row, last.col - first.col);
    let mirrored = |cell| {
        let pair = view.frame.pair(cell);
        let (row, col) = (pair.row - first.row, pair.col - first.col);
        if !(0..=height).contains(&row) || !(0..=width).contains(&col) {
            return Some(cell);
        }
        let row = if way & 1 == 0 { row } else { height - row };
        let col = if way & 2 == 0 { col } else { width - col };
        let (row, col) = if way & 4 == 0 { (row, col) } else { (col, row) };
        view.frame.cell(Pair::new(first.row + row, first.col + col))
    };
    let place = |&(field, _): &(Field, _)| match field {
        Field::Piece(cell) => Some(view.id(Field::Piece(mirrored(cell)?))),
        Field::Ground(cell) => Some(view.id(Field::Ground(mirrored(cell)?))),
        field => Some(view.id(field)),
    };
    (way & 4 == 0 || height == width).then(|| view.fields.iter().map(place).collect())?
}
