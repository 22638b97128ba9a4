//! A picture whose rows are its lines.

use super::canvas::Canvas;
use super::{Alphabet, Drawing, Role};
use crate::read::params::Constants;
use crate::read::problem::Problem;
use crate::read::text::{BLANKS, counted};
use crate::read::{Read, Text, grid_of};
use crate::{Diagnostic, Label, PictureText};

/// A picture of an input file.
pub fn from_file<'a>(
    text: Text<'a>,
    alphabet: &Alphabet,
    constants: &Constants,
) -> Read<Drawing<'a>> {
    draw(text, None, alphabet, Role::Board, constants)
}

/// A picture between triple quotes.
pub fn own_picture<'a>(
    picture: PictureText,
    alphabet: &Alphabet,
    role: Role,
    constants: &Constants<'a>,
) -> Read<Drawing<'a>> {
    let sources = &constants.program.sources;
    let (source, range) = sources.locate(picture.body);
    let body = Text::whole(source).with(&source.text()[range]);
    let (content, margin) = match body.content.rsplit_once('\n') {
        Some((rows, last)) if last.trim_matches(BLANKS).is_empty() => (rows, last),
        _ => (body.content, ""),
    };
    let mut rows = body.with(content).lines().filter(|line| !alphabet.unpadded(line).is_empty());
    let Some(first) = rows.next() else {
        let error = Diagnostic::error("this picture has no cells").at(sources.label(picture.span));
        return Err(error.help("draw its rows between the quotes").into());
    };
    let text = body.spanning(first, rows.last().unwrap_or(first));
    let drawing = draw(text, Some(margin), alphabet, role, constants)?;
    // From the opening quotes, which then stand for the picture in messages.
    let opening = &source.text()[sources.locate(picture.span).1];
    Ok(Drawing { text: body.spanning(opening, &text), ..drawing })
}

/// `margin` is the indent of the closing quotes, if there are any.
fn draw<'a>(
    text: Text<'a>,
    margin: Option<&str>,
    alphabet: &Alphabet,
    role: Role,
    constants: &Constants,
) -> Read<Drawing<'a>> {
    let mut rows = vec![];
    for line in text.lines() {
        constants.budget.push(&mut rows, alphabet.unpadded(line))?;
    }
    let indent = common_indent(&rows, margin, alphabet);
    rows.iter_mut().for_each(|row| *row = &row[indent.min(row.len())..]);
    // Most pictures have no separator, and then the search for one would cost more than the rest.
    let is_plain = rows.iter().all(|row| alphabet.spells(row));
    let separator =
        if is_plain { None } else { alphabet.separators.first_in(rows.iter().copied()) };
    let length = |row: &&str| match is_plain {
        true => row.len(),
        false => alphabet.cells(row, separator).count(),
    };
    let width = match alphabet.space {
        Some(_) => rows.iter().map(length).max().unwrap_or(0),
        None => length(&rows[0]),
    };
    if width == 0 {
        return Err(Diagnostic::error("this row has no cells").at(text.label(rows[0])).into());
    }
    let grid = grid_of(rows.len() as u64, width as u64, constants.program.setup.wrap)
        .map_err(|error| error.at(text.first_line()))?;
    let mut canvas = Canvas::new(grid, alphabet, role, constants.budget)?;
    for &row in &rows {
        let stray = || stray_separator(text, &rows, separator?);
        if canvas
            .take_row(text.with(row), separator)
            .map_err(|problem| problem.noting(stray()))?
            .is_some()
        {
            return Err(Problem::from(ragged(text, &rows, length)).noting(stray()));
        }
    }
    Ok(canvas.finish(text))
}

/// The first use of a separator that most rows lack.
fn stray_separator(text: Text, rows: &[&str], separator: u8) -> Option<Label> {
    let uses = || rows.iter().filter_map(|row| row.matches(char::from(separator)).next());
    let first = uses().next().filter(|_| uses().count() * 2 <= rows.len())?;
    Some(text.label(first).saying("this makes the cells of every row words"))
}

fn common_indent(rows: &[&str], margin: Option<&str>, alphabet: &Alphabet) -> usize {
    let indent_of = |row: &str| row.len() - row.trim_start_matches(BLANKS).len();
    let filled = || rows.iter().filter(|row| !row.is_empty());
    let shared = |a: &str, b: &str| a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let first = &rows[0][..indent_of(rows[0])];
    let indent = filled().map(|row| shared(first, row)).min().unwrap_or(0);
    // In a row of tab-separated cells, a leading tab is an empty cell.
    let has_fields = || filled().any(|row| row[indent..].contains('\t') || row.len() == indent);
    match (first[..indent].find('\t').filter(|_| alphabet.has_empty), margin) {
        (Some(tab), None) => tab,
        (Some(tab), Some(margin)) if has_fields() => tab.max(shared(&first[..indent], margin)),
        _ => indent,
    }
}

/// Blames the first row whose length is not the usual one.
fn ragged(text: Text, rows: &[&str], length: impl Fn(&&str) -> usize) -> Diagnostic {
    let lengths: Vec<_> = rows.iter().map(length).collect();
    let mut sorted = lengths.clone();
    sorted.sort_unstable();
    let commonest = sorted.chunk_by(usize::eq).max_by_key(|run| (run.len(), run[0] == lengths[0]));
    let usual = commonest.map_or(0, |run| run[0]);
    let row = |is_usual| lengths.iter().position(|&length| (length == usual) == is_usual);
    let (odd, other) = (row(false).unwrap_or(0), row(true).unwrap_or(0));
    let (has, wanted) = (counted(lengths[odd], "cell"), counted(usual, "cell"));
    Diagnostic::error(format!("this row has {has}, but row {} has {usual}", other + 1))
        .at(text.label(rows[odd]).saying(has))
        .at(text.label(rows[other]).saying(wanted))
        .help("make all rows equally long; short rows are padded only if the legend has `' '`")
}
