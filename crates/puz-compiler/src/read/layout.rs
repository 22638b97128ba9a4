//! Reads a file by the items of an `input` statement.

use puz_model::{ExprId, ParamId, Span};

use super::cases::Cut;
use super::graph::{self, Edges};
use super::grid::{self, Drawing, Flow, Role};
use super::problem::Problem;
use super::stock::{Stock, measure};
use super::text::{Cursor, Separators, first_line, quoted};
use super::{Parts, Read, Sketch, Text};
use crate::{Diagnostic, InputItem, InputKind, Label, Size};

pub struct Layout<'a> {
    file: Text<'a>,
    items: &'a [InputItem],
    cursor: Cursor<'a>,
}

/// What the items of one case have given so far.
#[derive(Default)]
struct Given<'a> {
    board: Option<Sketch<'a>>,
    edges: Option<Edges<'a>>,
    goals: Option<Vec<Drawing<'a>>>,
    /// Whether the case has no cells or nodes, and so ends the file.
    is_empty: bool,
    /// A line of a grid that is not a whole number of rows.
    odd_line: Option<Label>,
}

impl<'a> Layout<'a> {
    pub fn new(file: Text<'a>, items: &'a [InputItem]) -> Self {
        Self { file, items, cursor: Cursor::new(file.content) }
    }

    pub fn next_case(&mut self, stock: &mut Stock<'a>) -> Read<Option<Cut<'a>>> {
        let caption = self.skip_captions(stock)?;
        if self.cursor.is_at_end() {
            return Ok(None);
        }
        let (start, mut given) = (self.cursor.rest(), Given::default());
        let read = self.read_items(start, stock, &mut given);
        let text = self.file.with(&start[..start.len() - self.cursor.rest().len()]);
        let cut = |parts, is_last| Ok(Some(Cut { caption, text: Some(text), parts, is_last }));
        if let Err(problem) = read {
            return cut(Err(problem.noting(given.odd_line)), true);
        }
        let board = match (given.board, given.edges) {
            _ if given.is_empty => return self.end_file(start),
            (Some(board), _) => Ok(board),
            (None, Some(edges)) => graph::with_own_nodes(edges, &stock.constants),
            (None, None) => stock.board(),
        };
        if board.as_ref().is_ok_and(Sketch::is_empty) {
            return self.end_file(start);
        }
        match self.end_case(text) {
            Ok(()) => cut(board.and_then(|board| Parts::new(stock, board, given.goals)), false),
            Err(problem) => cut(Err(problem.noting(given.odd_line)), true),
        }
    }

    /// Gives the last of them.
    fn skip_captions(&mut self, stock: &mut Stock<'a>) -> Read<Option<&'a str>> {
        let first = self.items.first().map(|item| item.kind);
        let size = match first {
            Some(InputKind::Grid(size) | InputKind::Goal(size)) => {
                let count =
                    |id, of| stock.constants.count(id, of).map(|count| count.max(1) as usize);
                Some([count(size.rows, "rows")?, count(size.columns, "columns")?])
            }
            _ => None,
        };
        let (mut meter, mut caption) = (stock.constants.budget.meter(), None);
        let alphabet = stock.alphabet()?;
        while !self.cursor.is_at_end() {
            let is_blank = || alphabet.separators.trim_end(self.cursor.line()).is_empty();
            let is_skipped = match first {
                Some(InputKind::Skip | InputKind::Rest) | None => is_blank(),
                // Nodes may have any name, so only a comment can be told from an edge.
                Some(InputKind::Edges(_)) => !graph::is_edge(self.cursor.line()),
                Some(_) => grid::is_caption_before(self.cursor, size, alphabet),
            };
            if !is_skipped {
                break;
            }
            caption = self.cursor.take_line().and_then(grid::caption_text).or(caption);
            meter.work(1)?;
        }
        Ok(caption)
    }

    fn read_items(
        &mut self,
        start: &str,
        stock: &mut Stock<'a>,
        given: &mut Given<'a>,
    ) -> Read<()> {
        for item in self.items {
            if !matches!(item.kind, InputKind::Param(_) | InputKind::Skip | InputKind::Rest) {
                stock.constants.derive()?;
            }
            match item.kind {
                // One 0 ends a file whose cases start with two sizes.
                InputKind::Param(_) if self.is_last_zero(start, stock) => given.is_empty = true,
                InputKind::Param(param) => self.param(param, item.span, stock)?,
                InputKind::Skip => drop(self.word(item.span, stock)?),
                InputKind::Rest => self.rest(),
                InputKind::Grid(size) => {
                    given.board =
                        self.grid(size, Role::Board, item.span, stock, given)?.map(Sketch::Drawn);
                }
                InputKind::Goal(size) => {
                    let goal = self.grid(size, Role::Goal, item.span, stock, given)?;
                    given.goals.get_or_insert_default().extend(goal);
                }
                InputKind::Edges(count) => {
                    let (constants, cursor) = (&stock.constants, &mut self.cursor);
                    let count = graph::edge_count(count, item.span, constants)?;
                    given.edges = Some(graph::next_edges(self.file, cursor, count, constants)?);
                }
                InputKind::Matrix(size) => self.matrix(size, false, item.span, stock, given)?,
                InputKind::Distances(size) => self.matrix(size, true, item.span, stock, given)?,
            }
            if given.is_empty {
                return Ok(());
            }
        }
        stock.constants.derive()
    }

    fn is_last_zero(&self, start: &str, stock: &Stock) -> bool {
        let setup = &stock.constants.program.setup;
        start.starts_with('0')
            && self.cursor.rest().trim_start().is_empty()
            && start.trim_start_matches(['0', ' ', '\t', '\n']).is_empty()
            && (setup.is_graph || !setup.legend.is_empty())
    }

    fn word(&mut self, item: Span, stock: &mut Stock<'a>) -> Read<&'a str> {
        let word = self.cursor.take_word(stock.alphabet()?.separators);
        word.ok_or_else(|| self.cut_short(item, stock))
    }

    fn param(&mut self, param: ParamId, item: Span, stock: &mut Stock<'a>) -> Read<()> {
        let word =
            self.cursor.take_word(Separators::ALL).ok_or_else(|| self.cut_short(item, stock))?;
        let program = stock.constants.program;
        let value = word.parse().map_err(|error: std::num::ParseIntError| {
            use std::num::IntErrorKind::{NegOverflow, PosOverflow};
            let is_too_large = matches!(error.kind(), PosOverflow | NegOverflow);
            let fault =
                if is_too_large { "does not fit in 64 bits" } else { "is not a whole number" };
            let name = &program.rules.params[param].name;
            Diagnostic::error(format!("`{name}` is read here, but {} {fault}", quoted(word)))
                .at(self.file.label(word))
                .at(program.sources.label(item).saying("the item that reads it"))
                .help("`--input` gives another layout; `--input pictures` reads bare pictures")
        })?;
        stock.constants.set(param, value);
        Ok(())
    }

    fn rest(&mut self) {
        while self.cursor.is_at_line_start() && self.cursor.line().trim().is_empty() {
            if self.cursor.take_line().is_none() {
                return;
            }
        }
        self.cursor.take_line();
    }

    fn grid(
        &mut self,
        size: Size,
        role: Role,
        item: Span,
        stock: &mut Stock<'a>,
        given: &mut Given<'a>,
    ) -> Read<Option<Drawing<'a>>> {
        let (grid, budget) = (measure(size, item, &stock.constants)?, stock.constants.budget);
        if grid.cell_count() == 0 {
            given.is_empty = true;
            return Ok(None);
        }
        let flow = Flow { file: self.file, grid, role, alphabet: stock.alphabet()?, budget };
        flow.read(&mut self.cursor, &mut given.odd_line).map(Some)
    }

    fn matrix(
        &mut self,
        size: ExprId,
        zero_is_edge: bool,
        item: Span,
        stock: &Stock<'a>,
        given: &mut Given<'a>,
    ) -> Read<()> {
        let size = graph::matrix_size(size, item, &stock.constants)?;
        given.is_empty = size == 0;
        let board =
            graph::matrix(self.file, &mut self.cursor, size, zero_is_edge, &stock.constants);
        given.board = Some(board?);
        Ok(())
    }

    fn cut_short(&self, item: Span, stock: &Stock) -> Problem {
        let item = stock.constants.program.sources.label(item);
        Diagnostic::error("the file ends in the middle of a case")
            .at(self.file.end().saying("it ends here"))
            .at(item.saying("nothing is left for this item"))
            .into()
    }

    fn end_case(&mut self, case: Text) -> Read<()> {
        if self.cursor.is_at_line_start() && !case.is_empty() {
            return Ok(());
        }
        let more = Separators::ALL.trim_end(self.cursor.take_line().unwrap_or_default());
        if more.is_empty() && !case.is_empty() {
            return Ok(());
        }
        Err(Diagnostic::error("the case is complete, but there is more text on its line")
            .at(self.file.label(more.trim_start()).saying("left over"))
            .help("check the sizes above it; to ignore such text, end the `input` with `rest`")
            .into())
    }

    fn end_file(&mut self, start: &'a str) -> Read<Option<Cut<'a>>> {
        let more = self.cursor.rest().trim_start_matches(['0', ' ', '\t', '\n', ',', ';']);
        if more.is_empty() {
            return Ok(None);
        }
        let ending = self.file.with(start).first_line();
        Err(Diagnostic::error("there is more text after the line that ends the file")
            .at(self.file.label(first_line(more)).saying("never read"))
            .at(ending.saying("a case with no cells or nodes ends the file"))
            .help("remove one or the other")
            .into())
    }
}
