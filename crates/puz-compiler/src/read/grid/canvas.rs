//! A picture that is filled in reading order.

use std::sync::Arc;

use puz_model::{Code, Grid, Picture};
use search_core::{Budget, Meter, Zeroed, translate};

use super::alphabet::UNKNOWN;
use super::{Alphabet, Drawing, Role};
use crate::read::{Read, Text};

pub struct Canvas<'a> {
    alphabet: &'a Alphabet,
    role: Role,
    grid: Grid,
    picture: Picture,
    filled: usize,
    meter: Meter<'a>,
    /// A row's characters, without the separators between them.
    gathered: Vec<u8>,
}

impl<'a> Canvas<'a> {
    pub fn new(grid: Grid, alphabet: &'a Alphabet, role: Role, budget: &'a Budget) -> Read<Self> {
        let cells = grid.cell_count() as usize;
        let picture = match alphabet.legend.entries().len() {
            ..=256 => Picture::Bytes(Zeroed::new(cells, budget)?),
            _ => Picture::Wide(budget.filled(0, cells)?),
        };
        let meter = budget.meter();
        Ok(Self { alphabet, role, grid, picture, filled: 0, meter, gathered: vec![] })
    }

    pub fn filled(&self) -> usize {
        self.filled
    }

    pub fn room(&self) -> usize {
        self.grid.cell_count() as usize - self.filled
    }

    /// Takes a line of one-byte symbols, with that separator between each two, a vector at a time.
    /// Takes nothing if the line is anything else, or has more than `most` cells.
    pub fn take_plain(&mut self, line: &str, separator: Option<u8>, most: usize) -> Read<bool> {
        let count = if separator.is_some() { line.len().div_ceil(2) } else { line.len() };
        let Picture::Bytes(codes) = &mut self.picture else { return Ok(false) };
        if count > most {
            return Ok(false);
        }
        let mut characters = line.as_bytes();
        if let Some(separator) = separator {
            let (pairs, &[last]) = characters.as_chunks::<2>() else { return Ok(false) };
            if pairs.iter().fold(0, |odd, pair| odd | pair[1] ^ separator) != 0 {
                return Ok(false);
            }
            self.gathered.clear();
            self.gathered.extend(pairs.iter().map(|&pair| u16::from_le_bytes(pair) as u8));
            self.gathered.push(last);
            characters = &self.gathered;
        }
        let target = &mut codes[self.filled..][..count];
        if translate(self.alphabet.table(self.role), characters, target) == UNKNOWN {
            return Ok(false);
        }
        self.filled += count;
        self.meter.work(count as u64 / 64 + 1)?;
        Ok(true)
    }

    #[inline]
    pub fn take(&mut self, word: &str, text: Text) -> Read<()> {
        let code = self.alphabet.code(word, self.role);
        self.push(code.ok_or_else(|| self.alphabet.not_in_legend(word, text))?)
    }

    #[inline]
    pub fn push(&mut self, code: Code) -> Read<()> {
        match &mut self.picture {
            Picture::Bytes(codes) => codes[self.filled] = code as u8,
            Picture::Wide(codes) => codes[self.filled] = code,
        }
        self.filled += 1;
        Ok(self.meter.work(1)?)
    }

    /// Takes a whole row, padded if the legend has `' '`. Gives its number of cells if that is wrong.
    pub fn take_row(&mut self, row: Text, separator: Option<u8>) -> Read<Option<usize>> {
        let (start, width) = (self.filled, self.grid.width as usize);
        if !self.take_plain(&row, separator, width)? {
            let mut cells = self.alphabet.cells(&row, separator);
            cells.by_ref().take(width).try_for_each(|cell| self.take(cell, row))?;
            if let extra @ 1.. = cells.count() {
                return Ok(Some(width + extra));
            }
        }
        let count = self.filled - start;
        match self.alphabet.space {
            Some(space) => (count..width).try_for_each(|_| self.push(space)).map(|()| None),
            None => Ok(Some(count).filter(|&count| count != width)),
        }
    }

    pub fn finish(self, text: Text) -> Drawing {
        Drawing { grid: self.grid, picture: Arc::new(self.picture), text }
    }
}
