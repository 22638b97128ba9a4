//! The stream of cases.

use search_core::Budget;

use super::grid::{self, Pictures};
use super::layout::Layout;
use super::params::Constants;
use super::stock::Stock;
use super::{Case, Parts, Read, Reader, Sketch, Text, graph};
use crate::{BoardSetup, Diagnostic};

pub struct Cases<'a> {
    reader: &'a Reader,
    budget: &'a Budget<'a>,
    open: Option<(Stock<'a>, Format<'a>)>,
    /// How many files have ended.
    file: usize,
    count: usize,
    count_before_file: usize,
}

enum Format<'a> {
    /// There is no input file.
    Own,
    Pictures(Pictures<'a>),
    EdgeList(Text<'a>),
    Layout(Layout<'a>),
}

/// A case that has no number yet.
pub struct Cut<'a> {
    pub caption: Option<&'a str>,
    pub text: Option<Text<'a>>,
    pub parts: Read<Parts<'a>>,
    /// Whether the text after it, if any, must be left unread.
    pub is_last: bool,
}

impl<'a> Cases<'a> {
    pub fn new(reader: &'a Reader, budget: &'a Budget<'a>) -> Self {
        Self { reader, budget, open: None, file: 0, count: 0, count_before_file: 0 }
    }

    fn file(&self) -> Option<Text<'a>> {
        self.reader.files.get(self.file).map(Text::whole)
    }

    fn begin(&self) -> Read<(Stock<'a>, Format<'a>)> {
        let program = &*self.reader.program;
        let constants = Constants::new(program, &self.reader.params, self.budget)?;
        let mut stock = Stock::new(self.reader, constants);
        let format = match (self.file(), &program.setup.input) {
            (None, _) => Format::Own,
            (Some(file), Some(items)) => Format::Layout(Layout::new(file, items)),
            (Some(file), None) if program.setup.is_graph => Format::EdgeList(file),
            (Some(file), None) => {
                let alphabet = stock.alphabet()?;
                grid::refuse_lone_rows(file, alphabet, self.budget)?;
                Format::Pictures(Pictures::new(file, self.budget))
            }
        };
        Ok((stock, format))
    }

    fn cut(&mut self) -> Read<Option<Cut<'a>>> {
        self.budget.poll()?;
        let caseless = self.file().filter(|_| self.count == self.count_before_file);
        let (stock, format) = match &mut self.open {
            Some(open) => open,
            None => self.open.insert(self.begin()?),
        };
        let only = |parts| Cut { caption: None, text: None, parts: Ok(parts), is_last: true };
        let cut = match format {
            Format::Own => Some(only(own_parts(self.reader, stock)?)),
            Format::EdgeList(file) => {
                let board = graph::from_file(*file, &stock.constants)?;
                Some(only(Parts::new(stock, board, None)?))
            }
            Format::Pictures(pictures) => {
                let alphabet = stock.alphabet()?.clone();
                pictures.next_picture(&alphabet)?.map(|found| {
                    let parts = grid::from_file(found.text, &alphabet, &stock.constants)
                        .and_then(|drawing| Parts::new(stock, Sketch::Drawn(drawing), None));
                    Cut { caption: found.caption, text: Some(found.text), parts, is_last: false }
                })
            }
            Format::Layout(layout) => layout.next_case(stock)?,
        };
        match (&cut, caseless) {
            (None, Some(file)) => Err(grid::no_case(file, stock.alphabet()?).into()),
            _ => Ok(cut),
        }
    }
}

impl<'a> Iterator for Cases<'a> {
    type Item = Case<'a>;

    fn next(&mut self) -> Option<Case<'a>> {
        let broken =
            |problem| Cut { caption: None, text: None, parts: Err(problem), is_last: true };
        while self.file < self.reader.files.len().max(1) {
            let cut = self.cut().unwrap_or_else(|problem| Some(broken(problem)));
            self.count += usize::from(cut.is_some());
            if cut.as_ref().is_none_or(|cut| cut.is_last) {
                (self.open, self.file, self.count_before_file) = (None, self.file + 1, self.count);
            }
            if let Some(Cut { caption, text, parts, .. }) = cut {
                return Some(Case { number: self.count, caption, text, parts });
            }
        }
        None
    }
}

impl<'a> Parts<'a> {
    /// Without goals of its own, a case has the puzzle's.
    pub fn new(
        stock: &mut Stock<'a>,
        board: Sketch<'a>,
        goals: Option<Vec<grid::Drawing<'a>>>,
    ) -> Read<Self> {
        let goals = goals.map_or_else(|| stock.goals(), Ok)?;
        let alphabet = stock.alphabet()?.clone();
        Ok(Self { params: stock.constants.params().to_vec(), alphabet, board, goals })
    }
}

fn own_parts<'a>(reader: &Reader, stock: &mut Stock<'a>) -> Read<Parts<'a>> {
    let (board, program) = (stock.board()?, &reader.program);
    if reader.lacks_board() {
        let error = Diagnostic::error("this puzzle has no board");
        return Err(error.help("give an input file, or add a `grid` or a `graph`").into());
    }
    let (message, span, help) = match program.setup.board {
        Some(BoardSetup::Blank { span, .. }) if board.is_empty() => {
            ("this grid has no cells", span, "it needs at least one row and one column")
        }
        Some(BoardSetup::Graph(ref graph)) if board.is_empty() => {
            ("this graph has no nodes", graph.span, "add nodes or edges, or give an input file")
        }
        _ => return Parts::new(stock, board, None),
    };
    Err(Diagnostic::error(message).at(program.sources.label(span)).help(help).into())
}
