//! A place in a text that moves forward.

use super::{Separators, first_line};

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn is_at_end(&self) -> bool {
        self.at == self.text.len()
    }

    pub fn is_at_line_start(&self) -> bool {
        self.at == 0 || self.text.as_bytes()[self.at - 1] == b'\n'
    }

    /// What is left of this line.
    pub fn line(&self) -> &'a str {
        first_line(self.rest())
    }

    /// Moves to the end of a slice of the text.
    pub fn pass(&mut self, part: &str) {
        self.at = super::offset(self.text, part) + part.len();
    }

    /// Moves past a slice of the text that ends a line, and past the line end.
    pub fn pass_line(&mut self, line: &str) {
        self.pass(line);
        self.at = self.text.len().min(self.at + 1);
    }

    /// What is left of this line. The cursor moves to the start of the next.
    pub fn take_line(&mut self) -> Option<&'a str> {
        let line = (!self.is_at_end()).then(|| self.line())?;
        self.pass_line(line);
        Some(line)
    }

    /// The next word on any line, without its quotes. The separator after it goes with it.
    pub fn take_word(&mut self, separators: Separators) -> Option<&'a str> {
        let ends_word = |byte: u8| byte == b'\n' || byte == b' ' || separators.has(byte);
        let rest = &self.rest()[self.rest().bytes().position(|byte| !ends_word(byte))?..];
        let opened = rest.strip_prefix('"').filter(|_| separators.heeds_quotes);
        let in_quotes = opened.and_then(|rest| first_line(rest).split_once('"'));
        let bare = || &rest[..rest.bytes().position(ends_word).unwrap_or(rest.len())];
        let word = in_quotes.map_or_else(bare, |(word, _)| word);
        self.pass(word);
        self.end_field(separators);
        Some(word)
    }

    /// Moves past the closing quote and the one separator that may follow a word.
    pub fn end_field(&mut self, separators: Separators) {
        self.at += usize::from(separators.heeds_quotes && self.rest().starts_with('"'));
        let next = self.rest().bytes().next();
        self.at += usize::from(next.is_some_and(|byte| byte == b' ' || separators.has(byte)));
    }
}
