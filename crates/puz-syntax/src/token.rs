//! A rough division of text into tokens, for the layout pass and for wording errors. It accepts any text.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Space,
    LineEnd,
    Comment,
    /// A comment as other languages write it: `# …` or `/* … */`.
    ForeignComment,
    /// A name, a keyword or a number.
    Word,
    /// Text in single, double or curly quotes.
    Quoted,
    Picture,
    /// A quote or picture that never ends.
    Unclosed,
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

pub(crate) const PICTURE_QUOTES: &str = "\"\"\"";
pub(crate) const CURLY_SINGLE_QUOTES: [char; 5] = ['‘', '’', '‚', '`', '´'];
pub(crate) const CURLY_DOUBLE_QUOTES: [char; 5] = ['“', '”', '„', '«', '»'];
pub const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// The tokens of `text` from the offset `start` on.
pub(crate) fn tokens(text: &str, mut start: usize) -> impl Iterator<Item = Token<'_>> + Clone {
    std::iter::from_fn(move || {
        let (class, length) = classify(&text[start..])?;
        let token = Token { class, text: &text[start..start + length], start };
        start += length;
        Some(token)
    })
}

fn classify(rest: &str) -> Option<(Class, usize)> {
    let first = rest.chars().next()?;
    let while_holds = |test: fn(char) -> bool| rest.find(|next| !test(next)).unwrap_or(rest.len());
    let line = || rest.find(LINE_ENDS).unwrap_or(rest.len());
    Some(match first {
        '\n' | '\r' => (Class::LineEnd, 1),
        _ if is_space(first) => (Class::Space, while_holds(is_space)),
        _ if is_letter(first) => (Class::Word, while_holds(is_letter)),
        '/' if rest.starts_with("//") => (Class::Comment, line()),
        '/' if rest.starts_with("/*") => {
            (Class::ForeignComment, rest.find("*/").map_or(rest.len(), |end| end + 2))
        }
        // `# = wall` is a symbol that lacks its quotes.
        '#' if !rest[1..].trim_start_matches(' ').starts_with(['=', ',']) => {
            (Class::ForeignComment, line())
        }
        '"' if rest.starts_with(PICTURE_QUOTES) => picture(rest),
        '\'' if rest.starts_with("'''") => (Class::Quoted, 3),
        '\'' | '"' => quoted(rest, first, |next| next == first),
        _ if CURLY_SINGLE_QUOTES.contains(&first) => {
            quoted(rest, first, |next| next == '\'' || CURLY_SINGLE_QUOTES.contains(&next))
        }
        _ if CURLY_DOUBLE_QUOTES.contains(&first) => {
            quoted(rest, first, |next| next == '"' || CURLY_DOUBLE_QUOTES.contains(&next))
        }
        _ => (Class::Mark, mark_length(rest).unwrap_or(first.len_utf8())),
    })
}

fn is_space(character: char) -> bool {
    (character.is_whitespace() && !LINE_ENDS.contains(&character)) || character == '\u{feff}'
}

fn is_letter(character: char) -> bool {
    if character.is_ascii() {
        character.is_ascii_alphanumeric() || character == '_'
    } else {
        pest::unicode::XID_CONTINUE(character)
    }
}

fn picture(rest: &str) -> (Class, usize) {
    let quotes = PICTURE_QUOTES.len();
    match rest[quotes..].find(PICTURE_QUOTES) {
        Some(body) => {
            (Class::Picture, rest.len() - rest[quotes + body..].trim_start_matches('"').len())
        }
        None => (Class::Unclosed, rest.len()),
    }
}

fn quoted(rest: &str, opener: char, closes: impl Fn(char) -> bool) -> (Class, usize) {
    let mut inside = rest.char_indices().skip_while(|&(offset, _)| offset < opener.len_utf8());
    match inside.find(|&(_, next)| closes(next) || LINE_ENDS.contains(&next)) {
        Some((offset, closer)) if closes(closer) => (Class::Quoted, offset + closer.len_utf8()),
        Some((offset, _)) => (Class::Unclosed, offset),
        None => (Class::Unclosed, rest.len()),
    }
}

/// Operators of two characters, ours and those of other languages.
fn mark_length(rest: &str) -> Option<usize> {
    let pair = rest.get(..2)?;
    matches!(
        pair,
        "==" | "!="
            | "<="
            | ">="
            | ".."
            | "->"
            | "--"
            | "&&"
            | "||"
            | "=>"
            | "=<"
            | "<>"
            | "**"
            | "++"
            | "+="
            | "-="
            | "*="
            | ":="
    )
    .then_some(2)
}
