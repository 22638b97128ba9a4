//! The half of the compiler that runs for each case: from a [`Program`] and input text to an
//! [`Instance`].
//!
//! `cases` walks the text in order, with `grid` and `graph` to read boards. `case` turns what was
//! read into an instance, on any thread.

mod case;
mod cases;
mod graph;
mod grid;
mod layout;
mod params;
mod problem;
mod stock;
mod text;

use std::sync::Arc;

use puz_model::{Algorithm, Board, Grid, Instance, Question};
use search_core::Budget;

use self::case::{Models, Watched};
use self::cases::Cases;
use self::grid::{Alphabet, Drawing};
use self::params::Params;
pub use self::problem::Failure;
use self::problem::Read;
use self::text::Text;
use crate::{Diagnostic, InputItem, InputKind, Label, Program, Source};

/// What a user gives besides the puzzle.
#[derive(Debug, Default)]
pub struct Inputs {
    /// Values for params, by name.
    pub settings: Vec<(String, i64)>,
    /// One picture or edge list, in place of the puzzle's own board.
    pub board: Option<Source>,
    /// Files of cases. With none, the puzzle's own board is the one case.
    pub cases: Vec<Source>,
}

/// Reads the cases of one puzzle.
pub struct Reader {
    program: Arc<Program>,
    params: Params,
    board: Option<Arc<Source>>,
    files: Vec<Arc<Source>>,
    models: Models,
    watched: Watched,
}

/// One case as it was read, for [`Reader::build`].
pub struct Case<'a> {
    /// Counted from 1.
    pub number: usize,
    pub caption: Option<&'a str>,
    /// Where it stands in the input file.
    text: Option<Text<'a>>,
    parts: Read<Parts<'a>>,
}

impl Case<'_> {
    /// Its first line in the input file.
    pub fn label(&self) -> Option<Label> {
        self.text.map(Text::first_line)
    }

    /// How many bytes of the input file it takes.
    pub fn size(&self) -> usize {
        self.text.map_or(0, |text| text.len())
    }
}

struct Parts<'a> {
    params: Vec<i64>,
    alphabet: Arc<Alphabet>,
    board: Sketch<'a>,
    goals: Vec<Drawing<'a>>,
}

/// A board, before it has a model.
#[derive(Clone)]
enum Sketch<'a> {
    Drawn(Drawing<'a>),
    /// All plain floor.
    Plain(Board, puz_model::Unit),
}

impl Sketch<'_> {
    fn board(&self) -> Board {
        match self {
            Self::Drawn(drawing) => Board::Grid(drawing.grid),
            Self::Plain(board, _) => board.clone(),
        }
    }

    fn is_empty(&self) -> bool {
        match self {
            Self::Drawn(_) | Self::Plain(Board::None, _) => false,
            Self::Plain(board, _) => board.cell_count() == 0,
        }
    }
}

impl Reader {
    /// Fails where the inputs do not suit the puzzle.
    pub fn new(program: Arc<Program>, inputs: Inputs) -> Result<Self, Failure> {
        let params = Params::new(&program, &inputs.settings, !inputs.cases.is_empty())?;
        let reader = Self {
            params,
            board: inputs.board.map(Arc::new),
            files: inputs.cases.into_iter().map(Arc::new).collect(),
            models: Models::new(&program),
            watched: Watched::new(&program),
            program,
        };
        reader.misfit().map_or(Ok(reader), |error| Err(Failure::Errors(vec![error])))
    }

    /// Whether the puzzle has rules for a board, but no board was given.
    pub fn lacks_board(&self) -> bool {
        self.is_board_left_to_files() && self.files.is_empty()
    }

    /// Each case in turn; with no input file, the puzzle's own. An error in reading ends its file.
    pub fn cases<'a>(&'a self, budget: &'a Budget<'a>) -> impl Iterator<Item = Case<'a>> + Send {
        Cases::new(self, budget)
    }

    pub fn build(&self, case: &Case, budget: &Budget) -> Result<Instance, Failure> {
        let built = match &case.parts {
            Ok(parts) => case::build(&self.program, &self.models, parts, budget),
            Err(problem) => Err(problem.clone()),
        };
        built.map_err(|problem| problem.explain(&self.program, case.text))
    }

    /// Refuses a question that this case cannot be asked, or not with that algorithm.
    pub fn check_question(
        &self,
        instance: &Instance,
        question: &Question,
        using: Option<Algorithm>,
        budget: &Budget,
    ) -> Result<(), Failure> {
        case::check_question(&self.program, instance, question, using, budget)
            .map_err(|problem| problem.explain(&self.program, None))
    }

    /// What is probably a slip in this case.
    pub fn warnings(&self, case: &Case, instance: &Instance, budget: &Budget) -> Vec<Diagnostic> {
        let is_own = self.files.is_empty() && self.board.is_none();
        let mut warnings = self.watched.warnings(&self.program, instance, is_own, budget);
        let setup = &self.program.setup;
        let is_in_case = setup.input.is_none() || self.item_that_reads_board().is_some();
        // A board that the cases share is looked at once.
        if let Some(graph) = instance.model.board.graph().filter(|_| is_in_case || case.number == 1)
        {
            let file = self.files.get(case.number - 1).map(Text::whole);
            let in_case = case.text.or(file).filter(|_| is_in_case);
            let text = self.board.as_ref().map(Text::whole).or(in_case);
            warnings.extend(graph::lookalikes(&graph.nodes, text, &self.program, budget));
        }
        warnings
    }

    /// Finds the mistakes that every search would meet, without searching.
    pub fn rehearse(&self, instance: &Instance, budget: &Budget) -> Result<(), Failure> {
        case::rehearse(instance, budget).map_err(|problem| problem.explain(&self.program, None))
    }

    fn is_board_left_to_files(&self) -> bool {
        let setup = &self.program.setup;
        setup.needs_board && setup.board.is_none() && self.board.is_none()
    }

    fn item_that_reads_board(&self) -> Option<&InputItem> {
        use InputKind::*;
        let mut items = self.program.setup.input.iter().flatten();
        items.find(|item| matches!(item.kind, Grid(_) | Edges(_) | Matrix(_) | Distances(_)))
    }

    fn misfit(&self) -> Option<Diagnostic> {
        let (setup, sources) = (&self.program.setup, &self.program.sources);
        let reads_board = self.item_that_reads_board();
        let holds_boards = !self.files.is_empty() && setup.input.is_none();
        let needs_legend = (holds_boards || self.board.is_some()) && !setup.is_graph;
        let two_boards =
            || Diagnostic::error("both `--board` and the input file would give the board");
        if let (Some(item), Some(_), Some(_)) = (reads_board, &self.board, self.files.first()) {
            let label = sources.label(item.span).saying("this reads it from the input file");
            Some(
                two_boards()
                    .at(label)
                    .help("leave out `--board`, or give other items with `--input`"),
            )
        } else if holds_boards && self.board.is_some() {
            Some(
                two_boards()
                    .help("name the params that each query sets, as in `--input \"row, col\"`"),
            )
        } else if needs_legend && setup.legend.is_empty() {
            let error = Diagnostic::error("this puzzle has no legend to read pictures with");
            Some(error.help("add a `legend` or a `graph`, or name what to read, as in `input n`"))
        } else if let Some(items) = &setup.input
            && self.is_board_left_to_files()
            && !self.files.is_empty()
            && reads_board.is_none()
        {
            let mut error =
                Diagnostic::error("this puzzle has no board, and its `input` reads none");
            error.labels.extend(items.first().map(|item| sources.label(item.span)));
            Some(error.help("add a `grid` or a `graph`, or give one with `--board`"))
        } else {
            None
        }
    }
}

/// A grid of that size, if the language allows it.
fn grid_of(height: u64, width: u64, wrap: bool) -> Result<Grid, Diagnostic> {
    if height.max(1).saturating_mul(width.max(1)) > puz_model::limits::CELLS {
        let message =
            format!("a grid of {height} by {width} is over the limit of 250 million cells");
        return Err(Diagnostic::error(message));
    }
    Ok(Grid { height: height as u32, width: width as u32, wrap })
}
