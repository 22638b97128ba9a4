//! The legend as a reader needs it: from words to codes, and from rows to words.

use std::sync::Arc;

use hashbrown::HashMap;
use puz_model::{Code, Legend, Sort, Symbol};
use puz_syntax::closest;
use unicode_segmentation::UnicodeSegmentation;

use crate::Diagnostic;
use crate::read::params::Constants;
use crate::read::text::{Separators, quoted, unquoted};
use crate::read::{Read, Text};

/// The entry of a byte table for a character that needs a closer look.
pub const UNKNOWN: u8 = u8::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Board,
    /// `?` matches anything, unless it is in the legend.
    Goal,
}

pub struct Alphabet {
    pub legend: Arc<Legend>,
    pub separators: Separators,
    /// The code of `' '`, which pads short rows.
    pub space: Option<Code>,
    /// Whether `''` is a symbol, so that empty cells count.
    pub has_empty: bool,
    pub has_blocks: bool,
    /// Whether some symbol is longer than one character.
    has_words: bool,
    /// For each role, the code of each ASCII character.
    tables: [[u8; 256]; 2],
    texts: HashMap<Box<str>, Code>,
    /// The numbers from 0 up that most pictures of numbers use.
    small_numbers: Vec<Option<Code>>,
}

impl Alphabet {
    pub fn new(constants: &Constants) -> Read<Self> {
        const SMALL_NUMBERS: i64 = 1 << 20;
        let legend = Arc::new(super::legend::evaluate(constants)?);
        let (mut texts, mut small_numbers, mut has_words) = (HashMap::new(), vec![], false);
        for (code, symbol) in legend.symbols() {
            match *symbol {
                Symbol::Text(ref text) => {
                    has_words |= text.graphemes(true).nth(1).is_some();
                    texts.insert(text.clone(), code);
                }
                Symbol::Number(number) => {
                    has_words |= !(0..=9).contains(&number);
                    if (0..SMALL_NUMBERS).contains(&number) {
                        small_numbers.resize(small_numbers.len().max(number as usize + 1), None);
                        small_numbers[number as usize] = Some(code);
                    }
                }
            }
        }
        let kinds = &constants.program.rules.kinds;
        let mut alphabet = Self {
            separators: Separators::without(|byte| texts.contains_key(ascii(&byte))),
            space: texts.get(" ").copied(),
            has_empty: texts.contains_key(""),
            has_blocks: kinds.ids().any(|kind| kinds[kind].sort == Sort::Block),
            tables: [[UNKNOWN; 256]; 2],
            legend,
            has_words,
            texts,
            small_numbers,
        };
        for role in [Role::Board, Role::Goal] {
            for byte in 0..128 {
                let code = alphabet.code(ascii(&byte), role).and_then(|code| code.try_into().ok());
                alphabet.tables[role as usize][usize::from(byte)] = code.unwrap_or(UNKNOWN);
            }
        }
        Ok(alphabet)
    }

    pub fn table(&self, role: Role) -> &[u8; 256] {
        &self.tables[role as usize]
    }

    pub fn has_words(&self) -> bool {
        self.has_words
    }

    pub fn has(&self, word: &str) -> bool {
        self.code(word, Role::Board).is_some()
    }

    #[inline]
    pub fn code(&self, word: &str, role: Role) -> Option<Code> {
        if let [byte] = word.as_bytes()
            && let code = self.table(role)[usize::from(*byte)]
            && code != UNKNOWN
        {
            return Some(code.into());
        }
        match Symbol::number(word) {
            Some(number) => {
                let small = usize::try_from(number).ok().and_then(|at| self.small_numbers.get(at));
                small.copied().unwrap_or_else(|| self.legend.code(&Symbol::Number(number)))
            }
            None => {
                let is_wild = role == Role::Goal && word == "?";
                self.texts.get(word).copied().or(is_wild.then_some(Legend::BLANK))
            }
        }
    }

    /// Whether each byte is a symbol. It answers quickly for nearly every row that is one.
    pub fn spells(&self, line: &str) -> bool {
        let mut codes = [0; 1024];
        line.as_bytes().chunks(codes.len()).all(|chunk| {
            let codes = &mut codes[..chunk.len()];
            search_core::translate(self.table(Role::Board), chunk, codes) != UNKNOWN
        })
    }

    /// Without trailing blanks. Tabs stay where they may stand for empty cells.
    pub fn trim_end<'t>(&self, line: &'t str) -> &'t str {
        line.trim_end_matches(|c| c == ' ' || c == '\t' && !self.has_empty)
    }

    /// A row without what a spreadsheet pads it with, unless empty cells mean something.
    pub fn unpadded<'t>(&self, line: &'t str) -> &'t str {
        self.trim_end(if self.has_empty { line } else { self.separators.trim_end(line) })
    }

    /// The cells of one row of a picture.
    pub fn cells<'t>(&self, row: &'t str, separator: Option<u8>) -> impl Iterator<Item = &'t str> {
        let mut words =
            separator.map(|separator| self.separators.split(row, separator).map(unquoted));
        let mut characters = characters(row);
        std::iter::from_fn(move || words.as_mut().map_or_else(|| characters.next(), Iterator::next))
    }

    /// The cells of a line whose breaks do not matter: its words or its characters, as the legend
    /// decides, with separators skipped. An empty field is an empty cell.
    pub fn flowing_cells<'t>(&self, line: &'t str) -> impl Iterator<Item = &'t str> {
        let is_skipped =
            move |byte| self.separators.has(byte) || byte == b'"' && self.separators.heeds_quotes;
        let (mut rest, mut field_is_empty, mut has_fields) = (line, true, false);
        std::iter::from_fn(move || {
            while let Some(byte) = rest.bytes().next().filter(|&byte| is_skipped(byte)) {
                let here = &rest[..0];
                rest = &rest[1..];
                if !matches!(byte, b' ' | b'"') {
                    has_fields = true;
                    if std::mem::replace(&mut field_is_empty, true) {
                        return Some(here);
                    }
                }
            }
            if rest.is_empty() {
                return (std::mem::take(&mut has_fields) && field_is_empty).then_some(rest);
            }
            let length = match self.has_words {
                true => rest.bytes().position(is_skipped).unwrap_or(rest.len()),
                false => character_length(rest),
            };
            let cell;
            (cell, rest) = rest.split_at(length);
            field_is_empty = false;
            Some(cell)
        })
    }

    pub fn not_in_legend(&self, word: &str, text: Text) -> Diagnostic {
        let label = text.label(word);
        if word.is_empty() {
            return Diagnostic::error("this cell is empty, and `''` is not in the legend")
                .at(label)
                .help("fill it in, or say what an empty cell is, as in `'' = floor`");
        }
        let other_case = [word.to_lowercase(), word.to_uppercase()];
        let meant = other_case.iter().map(String::as_str).find(|other| self.has(other));
        let mut texts: Vec<_> = self.texts.keys().map(|text| &**text).collect();
        texts.sort_unstable();
        let is_run = characters(word).nth(1).is_some() && characters(word).all(|c| self.has(c));
        let help = match meant.or_else(|| closest(word, texts)) {
            _ if is_run && self.has_words => {
                "add it to the legend; or if it is several cells, put spaces between them".into()
            }
            _ if is_run => "cells are words here, since a separator stands in some row: put it \
                            between all cells or none, or add it to the legend"
                .into(),
            Some(meant) => format!("did you mean {}?", quoted(meant)),
            None => format!("the legend has {}", self.summary()),
        };
        let message = format!("the symbol {} is not in the legend", quoted(word));
        Diagnostic::error(message).at(label).help(help)
    }

    /// The first few symbols, for a message.
    pub fn summary(&self) -> String {
        const SHOWN: usize = 16;
        let shown = self.legend.symbols().take(SHOWN).map(|(_, symbol)| match symbol.to_string() {
            empty if empty.is_empty() => "`''`".into(),
            symbol => quoted(&symbol),
        });
        let shown = shown.collect::<Vec<_>>().join(", ");
        match self.legend.entries().len() - 1 {
            0 => "no symbols".into(),
            1..=SHOWN => shown,
            all => format!("{shown} and {} more", all - SHOWN),
        }
    }
}

fn ascii(byte: &u8) -> &str {
    std::str::from_utf8(std::slice::from_ref(byte)).unwrap_or_default()
}

/// Grapheme clusters.
fn characters(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let character;
        (character, rest) = rest.split_at(character_length(rest));
        Some(character).filter(|character| !character.is_empty())
    })
}

#[inline]
fn character_length(text: &str) -> usize {
    match text.as_bytes() {
        [..128] | [..128, ..128, ..] => 1,
        _ => text.graphemes(true).next().map_or(0, str::len),
    }
}
