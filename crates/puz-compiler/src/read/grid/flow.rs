//! A picture of a known size, in an input file whose line breaks need not match its rows.

use puz_model::Grid;
use search_core::Budget;

use super::canvas::Canvas;
use super::captions::{are_mostly_known, belongs_with, is_comment, is_row};
use super::{Alphabet, Drawing, Role};
use crate::read::problem::Problem;
use crate::read::text::{BLANKS, Cursor, counted, quoted};
use crate::read::{Read, Text};
use crate::{Diagnostic, Label};

/// `grid R by C` or `goal R by C`, as an item of `input`.
pub struct Flow<'a, 'b> {
    pub file: Text<'a>,
    pub grid: Grid,
    pub role: Role,
    pub alphabet: &'b Alphabet,
    pub budget: &'b Budget<'b>,
}

impl<'a> Flow<'a, '_> {
    /// Also notes the first line that is not a whole number of rows, which may explain a later error.
    pub fn read(&self, cursor: &mut Cursor<'a>, odd: &mut Option<Label>) -> Read<Drawing<'a>> {
        if !cursor.is_at_line_start() && self.alphabet.separators.trim_end(cursor.line()).is_empty()
        {
            cursor.take_line();
        }
        if self.alphabet.space.is_none() {
            return self.by_cells(cursor, odd);
        }
        // An empty line may be a gap, or a row of spaces that an editor has trimmed.
        let start = *cursor;
        self.by_rows(cursor, false).or_else(|problem| {
            *cursor = start;
            self.by_rows(cursor, true).map_err(|_| problem)
        })
    }

    fn by_cells(&self, cursor: &mut Cursor<'a>, odd: &mut Option<Label>) -> Read<Drawing<'a>> {
        let (alphabet, width) = (self.alphabet, self.grid.width as usize);
        let mut canvas = Canvas::new(self.grid, alphabet, self.role, self.budget)?;
        let mut first = None;
        loop {
            let whole = cursor.line();
            let mut line = alphabet.unpadded(whole);
            if !alphabet.has_empty {
                line = line.trim_start_matches(BLANKS);
            }
            let (before, room) = (canvas.filled(), canvas.room());
            let separator = line.as_bytes().get(1).copied().filter(|&b| alphabet.separators.has(b));
            let may_be_plain = separator.is_some() || !alphabet.has_words();
            if !(may_be_plain && canvas.take_plain(line, separator, room)?) {
                self.refuse_decimals(line)?;
                let mut last = &line[..0];
                for cell in alphabet.flowing_cells(line).take(room) {
                    canvas.take(cell, self.file)?;
                    last = cell;
                }
                line = self.file.spanning(line, last).content;
            }
            let taken = canvas.filled() - before;
            first = first.or((taken > 0).then_some(line));
            if odd.is_none() && taken % width != 0 && canvas.room() > 0 {
                let note = format!("this line has {}, not {width}", counted(taken, "cell"));
                *odd = Some(self.file.label(line).saying(note));
            }
            if canvas.room() == 0 {
                cursor.pass(line);
                cursor.end_field(alphabet.separators);
                return Ok(canvas.finish(self.file.spanning(first.unwrap_or(line), line)));
            }
            cursor.pass_line(whole);
            if cursor.is_at_end() {
                return Err(self.cut_short(canvas.filled(), "cell", self.grid.cell_count()));
            }
        }
    }

    /// Read as characters, each cell of `5.0,3.0,0.0` would be three.
    fn refuse_decimals(&self, line: &str) -> Read<()> {
        let alphabet = self.alphabet;
        if alphabet.has_words() || !line.contains(".0") {
            return Ok(());
        }
        let Some(separator) = alphabet.separators.of(line) else { return Ok(()) };
        let fields = || alphabet.cells(line, Some(separator));
        let filled = || fields().filter(|field| !field.is_empty());
        let is_decimal = |field: &str| matches!(field.as_bytes(), [b'0'..=b'9', b'.', b'0', ..]);
        match filled().next() {
            Some(first)
                if filled().all(is_decimal)
                    && fields().count().is_multiple_of(self.grid.width as usize) =>
            {
                let message =
                    format!("{} looks like a decimal, but would be several cells", quoted(first));
                let help = "save the cells as whole numbers; if each character is a cell, \
                            leave out the separators";
                Err(Diagnostic::error(message).at(self.file.label(first)).help(help).into())
            }
            _ => Ok(()),
        }
    }

    fn by_rows(&self, cursor: &mut Cursor<'a>, keeps_empty: bool) -> Read<Drawing<'a>> {
        let (alphabet, width) = (self.alphabet, self.grid.width as usize);
        let mut canvas = Canvas::new(self.grid, alphabet, self.role, self.budget)?;
        let mut first = None;
        loop {
            if cursor.is_at_end() {
                return Err(self.cut_short(canvas.filled() / width, "row", self.grid.height));
            }
            let line = cursor.line();
            let row = alphabet.unpadded(line);
            if keeps_empty || !row.is_empty() || line.len() >= width {
                let separator =
                    if alphabet.spells(row) { None } else { alphabet.separators.of(row) };
                if let Some(count) = canvas.take_row(self.file.with(row), separator)? {
                    let message = format!("this row has {count} cells, but the grid has {width}");
                    return Err(Diagnostic::error(message).at(self.file.label(row)).into());
                }
                let first = *first.get_or_insert(line);
                if canvas.room() == 0 {
                    cursor.pass(line);
                    return Ok(canvas.finish(self.file.spanning(first, line)));
                }
            }
            cursor.pass_line(line);
        }
    }

    fn cut_short(&self, read: usize, noun: &str, wanted: u32) -> Problem {
        let Grid { height, width, .. } = self.grid;
        let read = counted(read, noun);
        let message =
            format!("the file ends after {read}, but a grid of {height} by {width} has {wanted}");
        Diagnostic::error(message).at(self.file.end().saying("it ends here")).into()
    }
}

/// Whether the line at the cursor is skipped before a case. `size` is that of the grid that the
/// case starts with, if it does.
pub fn is_caption_before(
    mut cursor: Cursor,
    size: Option<[usize; 2]>,
    alphabet: &Alphabet,
) -> bool {
    /// A shorter line may hold as many characters as the grid by chance.
    const LONG: usize = 16;
    let line = cursor.take_line().unwrap_or_default();
    let row = alphabet.unpadded(line);
    if row.is_empty() {
        return alphabet.space.is_none() || size.is_none_or(|[_, width]| line.len() < width);
    }
    let start = row.trim_start_matches([' ', '\t', ',', '"']);
    if start.strip_prefix(['-', '+', '−']).unwrap_or(start).starts_with(char::is_numeric) {
        return false;
    }
    let Some([height, width]) = size else {
        return alphabet.separators.trim_end(row).is_empty() || !is_row(row, alphabet);
    };
    let is_whole_rows = || {
        alphabet.flowing_cells(row).count().is_multiple_of(width)
            && are_mostly_known(alphabet.flowing_cells(row), alphabet)
            && (!is_comment(row, alphabet) || row.bytes().all(|byte| byte == b';'))
    };
    let touches_a_row =
        || is_row(cursor.line(), alphabet) && belongs_with(line, cursor.line(), alphabet);
    let is_whole_case = || {
        let (cells, all) = (|| alphabet.flowing_cells(row), height.saturating_mul(width));
        let known = cells().filter(|&cell| !matches!(cell, "" | " ") && alphabet.has(cell)).count();
        let is_in_other_symbols = !row.contains(' ') && cells().count() == all && known > 2;
        let follows_a_name = known >= all.max(LONG) && are_mostly_known(cells(), alphabet);
        row.len() >= LONG && !is_comment(row, alphabet) && (is_in_other_symbols || follows_a_name)
    };
    !(is_row(row, alphabet) || is_whole_rows() || touches_a_row() || is_whole_case())
}
