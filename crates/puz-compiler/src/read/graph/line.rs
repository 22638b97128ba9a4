//! One line of an edge list.

use crate::Diagnostic;
use crate::read::text::{BLANKS, Separators, counted, is_invisible, offset, quoted, unquoted};
use crate::read::{Read, Text};

/// Split, but not yet checked.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a str,
    /// From, to and the weight, as far as it has them.
    pub fields: [&'a str; 3],
    pub count: usize,
    /// Whether it goes both ways, if it is written as in `graph`.
    pub arrow: Option<bool>,
    pub separator: u8,
}

/// Whether it is neither blank nor a comment.
pub fn is_edge(line: &str) -> bool {
    let line = Separators::ALL.trim_end(line).trim_start();
    !(line.is_empty()
        || line.starts_with('#') && !starts_with_sheet_error(line)
        || line.starts_with("//"))
}

/// What programs write for a value that is missing.
pub fn is_gap(word: &str) -> bool {
    starts_with_sheet_error(word)
        || ["n/a", "na", "null", "none"].iter().any(|gap| gap.eq_ignore_ascii_case(word))
}

/// What a spreadsheet shows for a formula that has failed.
fn starts_with_sheet_error(text: &str) -> bool {
    ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!"]
        .iter()
        .any(|error| text.starts_with(error))
}

impl<'a> Line<'a> {
    pub fn split(line: &'a str) -> Self {
        let text = Separators::ALL.trim_end(line).trim_start_matches(BLANKS);
        Self::with_arrow(text).unwrap_or_else(|| {
            let separator = Separators::ALL.of(text).unwrap_or(b' ');
            let mut line = Self { text, fields: [&text[..0]; 3], count: 0, arrow: None, separator };
            for field in Separators::ALL.split(text, separator) {
                if let Some(place) = line.fields.get_mut(line.count) {
                    *place = bare(field);
                }
                line.count += 1;
            }
            line
        })
    }

    /// `a -> b : 3`, or `a -- b`
    fn with_arrow(text: &'a str) -> Option<Self> {
        let (from, rest) = name_before(text, |rest| {
            memchr::memchr(b'-', rest.as_bytes())?;
            rest.find("->").or_else(|| rest.find("--"))
        })?;
        let arrow = rest.get(..2).filter(|arrow| matches!(*arrow, "->" | "--"))?;
        let rest = rest[2..].split(" //").next()?.trim();
        let (to, rest) = name_before(rest, |rest| rest.find(':').or(Some(rest.len())))?;
        let weight = if rest.is_empty() { None } else { Some(rest.strip_prefix(':')?.trim()) };
        let (fields, count) =
            ([from, to, weight.unwrap_or(rest)], 2 + usize::from(weight.is_some()));
        Some(Self { text, fields, count, arrow: Some(arrow == "--"), separator: b' ' })
    }

    /// `model` is the first line without an arrow.
    pub fn check_fields(&self, model: &Self, file: Text) -> Read<()> {
        let has = || counted(self.count, "field");
        let is_blank = |line: &Self| BLANKS.contains(&line.separator.into());
        let (message, help) = if !(2..=3).contains(&self.count) {
            let message =
                format!("an edge is `from to` or `from to weight`, but this has {}", has());
            let help = "start a title or a comment with `#`; read any other layout with `input`";
            return Err(Diagnostic::error(message).at(file.label(self.text)).help(help).into());
        } else if self.separator != model.separator && !(is_blank(self) && is_blank(model)) {
            (
                "this edge is not separated as the first is".into(),
                "use one separator in all lines, and start a title with `#`",
            )
        } else if self.count != model.count {
            (
                format!("this edge has {}, but the first has {}", has(), model.count),
                "give a weight to all or to none; start a title with `#`, \
                 and read sizes with `input`",
            )
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(message)
            .at(file.label(self.text))
            .at(file.label(model.text).saying("the first edge"))
            .help(help)
            .into())
    }

    /// Refuses names that are more likely the debris of another notation.
    pub fn check_names(&self, file: Text) -> Read<()> {
        for (end, name) in self.fields[..2].iter().enumerate() {
            let is_bare = !self.text[..offset(self.text, name)].ends_with(['"', '\'']);
            let (message, help) = if name.is_empty() {
                ("a node's name is missing here".into(), "an edge needs both of its ends")
            } else if starts_with_sheet_error(name) {
                (
                    format!("{} is a spreadsheet's error, not a node", quoted(name)),
                    "mend the formula",
                )
            } else if name.contains(is_invisible) {
                let message = format!("the name {} holds an invisible character", quoted(name));
                (message, "type the name again")
            } else if is_bare && end == 0 && self.ends_in_decimal_comma() {
                let message = format!("{} would be one node", quoted(name));
                (message, "write decimals with a point; if this is a name, put it in quotes")
            } else if is_bare && name.contains(' ') && name.split_whitespace().all(is_number) {
                let message = format!("{} would be one node", quoted(name));
                (message, "use one separator between all fields")
            } else if is_bare && self.is_debris(name, end == 1) {
                let help =
                    "write an edge as `a b 7` or `a -> b : 7`; if this is a name, put it in quotes";
                (format!("{} would be a node's name", quoted(name)), help)
            } else {
                continue;
            };
            return Err(Diagnostic::error(message).at(file.label(name)).help(help).into());
        }
        Ok(())
    }

    /// As in `Ash Birch 4,5`.
    fn ends_in_decimal_comma(&self) -> bool {
        let has_ends = |(ends, whole): (&str, &str)| ends.trim().contains(' ') && is_number(whole);
        (self.separator, self.count) == (b',', 2)
            && is_number(self.fields[1])
            && self.fields[0].rsplit_once(' ').is_some_and(has_ends)
            && !self.fields[0].split_whitespace().all(is_number)
    }

    /// As in `1: 2 3`, `(1, 2)`, `1 - 2`, `a <-> b`, `a -> b, c`, `a -> b 7` and `a,b # note`.
    fn is_debris(&self, name: &str, is_second: bool) -> bool {
        let is_unclosed = |(open, close)| name.starts_with(open) && !name.contains(close);
        let ends_in_weight = || name.rsplit_once(' ').is_some_and(|(_, last)| is_number(last));
        [('(', ')'), ('[', ']'), ('{', '}')].into_iter().any(is_unclosed)
            || name.ends_with(':')
            || name.starts_with('"')
            || ["->", " -- ", " //", " # "].iter().any(|marks| name.contains(marks))
            || match self.arrow {
                Some(_) => {
                    name.ends_with('-')
                        || name.contains(['<', '>', '[', '|'])
                        || name.contains("--")
                        || is_second && self.count == 2 && ends_in_weight()
                }
                None => {
                    is_second
                        && self.count == 3
                        && self.separator == b' '
                        && name.chars().all(|c| "-=<>|~/–—→↔⇒".contains(c))
                }
            }
    }
}

fn is_number(word: &str) -> bool {
    word.parse::<f64>().is_ok_and(f64::is_finite)
}

/// Splits off a name that is quoted, or is one word up to where `end` says.
fn name_before(text: &str, end: impl Fn(&str) -> Option<usize>) -> Option<(&str, &str)> {
    if let Some(quote) = text.chars().next().filter(|c| matches!(c, '\'' | '"')) {
        let (name, rest) = text[1..].split_once(quote)?;
        return Some((name, rest.trim_start_matches(BLANKS)));
    }
    let (name, rest) = text.split_at(end(text)?);
    let name = name.trim();
    (!name.contains(['\t', ';', ','])).then_some((name, rest))
}

fn bare(field: &str) -> &str {
    let field = field.trim();
    let in_apostrophes = field.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
    in_apostrophes.unwrap_or_else(|| unquoted(field).trim())
}
