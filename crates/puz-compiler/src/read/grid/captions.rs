//! Tells a file's pictures from the captions between them.

use search_core::{Budget, Meter};

use super::{Alphabet, Role};
use crate::Diagnostic;
use crate::read::text::{BLANKS, Cursor, offset, quoted, unquoted};
use crate::read::{Read, Text};

/// The pictures of a file, one after another.
pub struct Pictures<'a> {
    file: Text<'a>,
    cursor: Cursor<'a>,
    meter: Meter<'a>,
}

pub struct Found<'a> {
    pub caption: Option<&'a str>,
    pub text: Text<'a>,
}

impl<'a> Pictures<'a> {
    pub fn new(file: Text<'a>, budget: &'a Budget<'a>) -> Self {
        Self { file, cursor: Cursor::new(file.content), meter: budget.meter() }
    }

    pub fn next_picture(&mut self, alphabet: &Alphabet) -> Read<Option<Found<'a>>> {
        let unread = self.cursor.rest();
        let mut first = loop {
            self.meter.work(1)?;
            match self.cursor.take_line() {
                Some(line) if is_row(line, alphabet) => break line,
                Some(_) => {}
                None => return Ok(None),
            }
        };
        let mut last = first;
        loop {
            self.meter.work(1)?;
            let line = self.cursor.line();
            if !is_row(line, alphabet) && !belongs_with(line, last, alphabet) {
                break;
            }
            self.cursor.pass_line(line);
            last = line;
        }
        let mut above = unread[..offset(unread, first)].lines().rev().peekable();
        while let Some(line) = above.next_if(|line| belongs_with(line, first, alphabet)) {
            first = line;
        }
        let caption = above.find_map(caption_text);
        Ok(Some(Found { caption, text: self.file.spanning(first, last) }))
    }
}

/// A caption as it is shown, unless nothing is left of it.
pub fn caption_text(line: &str) -> Option<&str> {
    let text =
        line.trim_start_matches(['/', ';', ' ', '\t']).trim_end_matches([',', ';', ' ', '\t']);
    Some(unquoted(text)).filter(|text| !text.is_empty())
}

/// Whether it starts with `//` or `;`, and is not a row that starts with an empty cell.
pub fn is_comment(line: &str, alphabet: &Alphabet) -> bool {
    let line = line.trim_start_matches(BLANKS);
    let is_row = || {
        let cells = || alphabet.cells(line, Some(b';'));
        alphabet.has_empty
            && !line.contains(' ')
            && cells().count() > 2
            && cells().all(|cell| alphabet.has(cell))
            && cells().any(|cell| !cell.is_empty())
    };
    line.starts_with("//") && !alphabet.has("/")
        || line.starts_with(';') && !alphabet.has(";") && !is_row()
}

/// Whether fewer than half of the cells that are not blank are missing from the legend.
pub fn are_mostly_known<'t>(cells: impl Iterator<Item = &'t str>, alphabet: &Alphabet) -> bool {
    let (mut known, mut unknown) = (0, 0);
    for cell in cells.filter(|cell| !matches!(*cell, "" | " ")) {
        *if alphabet.has(cell) { &mut known } else { &mut unknown } += 1;
    }
    unknown < known || unknown == 0
}

/// Whether it is a row whatever it touches.
pub fn is_row(line: &str, alphabet: &Alphabet) -> bool {
    let line = alphabet.unpadded(line);
    if line.is_empty() || alphabet.spells(line) {
        return !line.is_empty();
    }
    // A remark after a row must be refused, not take the row away with it.
    let line = line
        .split_once(" //")
        .map(|(row, _)| row)
        .filter(|row| !row.trim().is_empty())
        .unwrap_or(line);
    let line = if alphabet.has_empty { line } else { line.trim_start_matches(BLANKS) };
    let reads_as_row = |separator| are_mostly_known(alphabet.cells(line, separator), alphabet);
    !is_comment(line, alphabet)
        && match alphabet.separators.of(line.trim_start_matches(' ')) {
            Some(b' ') => reads_as_row(Some(b' ')),
            // A stray comma must not turn a row into a caption, and so cut its picture in two.
            separator @ Some(_) => reads_as_row(separator) || reads_as_row(None),
            None => are_mostly_known(alphabet.cells(line.trim_start(), None), alphabet),
        }
}

/// Whether a line that looks like a caption is a row after all, given a row that it touches.
pub fn belongs_with(line: &str, row: &str, alphabet: &Alphabet) -> bool {
    let trim = |line| alphabet.trim_end(line).trim_start_matches(' ');
    let (line, row) = (trim(line), trim(row));
    if alphabet.unpadded(line).is_empty()
        || line.starts_with("//")
        || line.starts_with(';') && !row.contains(';')
    {
        return false;
    } else if is_drawn(line, row, alphabet) {
        return true;
    } else if alphabet.space.is_some() || is_padded_title(line, alphabet) {
        return false;
    }
    let separator = alphabet.separators.of(row);
    let cells = |line| alphabet.cells(line, separator);
    // `Level 1` is two words, not a row of seven characters.
    cells(line).count() == cells(row).count()
        && (alphabet.separators.of(line) == separator || are_mostly_known(cells(line), alphabet))
}

/// `#----#` and `#xxxx#` are rows with symbols that the legend lacks. `------` may be a rule between
/// pictures, and `#1` a number.
fn is_drawn(line: &str, row: &str, alphabet: &Alphabet) -> bool {
    let cells = || alphabet.flowing_cells(line).filter(|cell| !matches!(*cell, "" | " "));
    let is_mark = |cell: &str| alphabet.has(cell) && !cell.contains(char::is_alphanumeric);
    match line.contains(char::is_alphanumeric) {
        false => cells().any(is_mark),
        true => {
            line.len() == row.len()
                && cells().next().is_some_and(is_mark)
                && cells().last().is_some_and(is_mark)
        }
    }
}

/// A spreadsheet gives a title as many cells as the rows below it: `Level 1,,,`.
fn is_padded_title(line: &str, alphabet: &Alphabet) -> bool {
    let title = alphabet.separators.trim_end(line);
    title.len() < line.len()
        && matches!(alphabet.separators.of(title), None | Some(b' '))
        && title.chars().filter(|c| c.is_alphabetic()).count() > 1
        && (!alphabet.has_words() || title.contains(' '))
}

/// Lines with blank lines between are more likely whole cases, or the rows of one.
pub fn refuse_lone_rows(file: Text, alphabet: &Alphabet, budget: &Budget) -> Read<()> {
    let (mut pictures, mut lone) = (Pictures::new(file, budget), vec![]);
    // Two rows that touch settle it, so a large first picture is not walked twice.
    if file.lines().take(2).filter(|line| is_row(line, alphabet)).count() == 2 {
        return Ok(());
    }
    while let Some(Found { text, .. }) = pictures.next_picture(alphabet)? {
        if text.contains('\n') {
            return Ok(());
        } else if lone.len() < 2 {
            lone.push(text);
        }
    }
    let [first, second] = lone[..] else { return Ok(()) };
    Err(Diagnostic::error("this file holds several pictures, and each is one row long")
        .at(first.first_line().saying("one picture"))
        .at(second.first_line().saying("another"))
        .help("say how many cells make a case with `input`, as in `--input \"grid 3 by 3\"`")
        .into())
}

pub fn no_case(file: Text, alphabet: &Alphabet) -> Diagnostic {
    let error = Diagnostic::error("this file holds no case");
    let is_text = |line: &&str| !line.trim().is_empty() && !is_comment(line, alphabet);
    let Some(line) = file.lines().filter(is_text).last() else {
        return error.at(file.end()).help("it has nothing but blank lines and comments");
    };
    let unknown = |cell: &&str| alphabet.code(cell, Role::Board).is_none() && !cell.is_empty();
    match alphabet.flowing_cells(line).find(unknown) {
        _ if line.trim().bytes().all(|byte| b"0 \t,;".contains(&byte)) => {
            error.at(file.label(line).saying("a case with no cells or nodes ends the file"))
        }
        Some(cell) if alphabet.legend.entries().len() > 1 => error
            .at(file.label(cell).saying(format!("{} is not in the legend", quoted(cell))))
            .help(format!(
                "a line is a caption if half of its cells are not in the legend, which has {}",
                alphabet.summary()
            )),
        _ => error
            .at(file.label(line).saying("read as a caption"))
            .help("a line that does not start with a number is skipped before a case"),
    }
}
