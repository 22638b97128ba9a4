//! Splitting a line as a spreadsheet or a person would have joined it.

use super::BLANKS;

/// Which of tab, `;`, `,` and space may separate words.
#[derive(Clone, Copy)]
pub struct Separators {
    bytes: u64,
    /// Whether double quotes enclose words.
    pub heeds_quotes: bool,
}

impl Separators {
    const IN_ORDER: [u8; 4] = *b"\t;, ";
    pub const ALL: Self =
        Self { bytes: 1 << b'\t' | 1 << b';' | 1 << b',' | 1 << b' ', heeds_quotes: true };

    pub fn without(is_symbol: impl Fn(u8) -> bool) -> Self {
        let free = Self::IN_ORDER.into_iter().filter(|&byte| !is_symbol(byte));
        Self { bytes: free.fold(0, |set, byte| set | 1 << byte), heeds_quotes: !is_symbol(b'"') }
    }

    #[inline]
    pub fn has(self, byte: u8) -> bool {
        byte < 64 && self.bytes >> byte & 1 != 0
    }

    /// The first of them, by rank, that stands in some line outside double quotes.
    pub fn first_in<'a>(self, lines: impl Iterator<Item = &'a str> + Clone) -> Option<u8> {
        let stands = |separator: u8, line: &str| {
            memchr::memchr(separator, line.as_bytes()).is_some()
                && (!self.heeds_quotes
                    || line.matches('"').count() % 2 == 1
                    || line.split('"').step_by(2).any(|bare| bare.as_bytes().contains(&separator)))
        };
        Self::IN_ORDER
            .into_iter()
            .filter(|&separator| self.has(separator))
            .find(|&separator| lines.clone().any(|line| stands(separator, line)))
    }

    pub fn of(self, line: &str) -> Option<u8> {
        self.first_in([line].into_iter())
    }

    /// The words between separators, trimmed, with their quotes still on. Spaces may come in runs.
    pub fn split(self, line: &str, separator: u8) -> Fields<'_> {
        let rest = Some(line).filter(|line| !line.is_empty());
        Fields { rest, separator, heeds_quotes: self.heeds_quotes }
    }

    /// Without the blanks and empty fields at its end.
    pub fn trim_end(self, line: &str) -> &str {
        let kept = line.bytes().rposition(|byte| !(self.has(byte) || byte == b' '));
        &line[..kept.map_or(0, |last| last + 1)]
    }
}

pub struct Fields<'a> {
    rest: Option<&'a str>,
    separator: u8,
    heeds_quotes: bool,
}

impl<'a> Iterator for Fields<'a> {
    type Item = &'a str;

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        let rest = self.rest.take()?;
        let rest = &rest[rest.bytes().take_while(|&byte| byte == b' ').count()..];
        if rest.is_empty() && self.separator == b' ' {
            return None;
        }
        let mut is_quoted = false;
        let starts_quoted = self.heeds_quotes && rest.starts_with('"');
        let end = rest.bytes().position(|byte| {
            is_quoted ^= starts_quoted && byte == b'"';
            byte == self.separator && !is_quoted
        });
        self.rest = end.map(|end| &rest[end + 1..]);
        Some(rest[..end.unwrap_or(rest.len())].trim_end_matches(BLANKS))
    }
}

#[inline]
pub fn unquoted(field: &str) -> &str {
    field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(field)
}
