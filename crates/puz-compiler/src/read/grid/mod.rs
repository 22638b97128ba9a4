//! From text to pictures.

mod alphabet;
mod canvas;
mod captions;
mod flow;
mod legend;
mod picture;

use std::sync::Arc;

pub use alphabet::{Alphabet, Role};
pub use captions::{Pictures, caption_text, no_case, refuse_lone_rows};
pub use flow::{Flow, is_caption_before};
pub use picture::{from_file, own_picture};
use puz_model::{Cell, Grid, Picture};

use super::Text;
use crate::Label;

/// A picture, with the text that it was read from.
#[derive(Clone)]
pub struct Drawing<'a> {
    pub grid: Grid,
    pub picture: Arc<Picture>,
    text: Text<'a>,
}

impl Drawing<'_> {
    /// The statement, or the first row in an input file.
    pub fn heading(&self) -> Label {
        self.text.first_line()
    }

    /// Finds a cell in the text, by counting the uses of its symbol.
    pub fn label(&self, cell: Cell, alphabet: &Alphabet) -> Label {
        let code = self.picture.code(cell);
        let earlier = self.picture.find(code..=code).partition_point(|&other| other < cell);
        let words = self.text.lines().flat_map(|line| alphabet.flowing_cells(line));
        let word = words.filter(|word| alphabet.code(word, Role::Board) == Some(code)).nth(earlier);
        word.map_or_else(|| self.heading(), |word| self.text.label(word))
    }
}
