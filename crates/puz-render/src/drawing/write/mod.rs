//! A film in each format.

pub mod gif;
pub mod page;
mod palette;
mod raster;
pub mod svg;

use std::collections::HashMap;

use super::mark::Sprite;

/// Numbers sprites as they are met, so that equal ones are written once.
#[derive(Default)]
struct Catalogue<'a> {
    numbers: HashMap<&'a Sprite, usize>,
    sprites: Vec<&'a Sprite>,
}

impl<'a> Catalogue<'a> {
    fn number(&mut self, sprite: &'a Sprite) -> usize {
        *self.numbers.entry(sprite).or_insert_with(|| {
            self.sprites.push(sprite);
            self.sprites.len() - 1
        })
    }
}
