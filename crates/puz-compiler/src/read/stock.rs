//! What the puzzle itself gives each case: its legend, board and goal pictures. Each is made again
//! only when a param that it reads has changed.

use std::sync::Arc;

use puz_model::{Board, ExprId, Span};

use super::grid::{self, Alphabet, Drawing, Pictures, Role};
use super::params::{Constants, ParamSet};
use super::{Read, Reader, Sketch, Text, graph, grid_of};
use crate::{BoardSetup, Diagnostic, Setup, Size};

pub struct Stock<'a> {
    pub constants: Constants<'a>,
    board_file: Option<Text<'a>>,
    alphabet: Memo<Arc<Alphabet>>,
    board: Memo<Sketch<'a>>,
    goals: Memo<Vec<Drawing<'a>>>,
}

struct Memo<T> {
    reads: ParamSet,
    last: Option<(Vec<i64>, T)>,
}

impl<T> Memo<T> {
    fn get(&mut self, params: &[i64], make: impl FnOnce() -> Read<T>) -> Read<&T> {
        self.last.take_if(|(known, _)| !self.reads.agree(known, params));
        Ok(match &mut self.last {
            Some((_, value)) => value,
            empty => &empty.insert((params.to_vec(), make()?)).1,
        })
    }
}

impl<'a> Stock<'a> {
    pub fn new(reader: &'a Reader, constants: Constants<'a>) -> Self {
        let (rules, setup) = (&constants.program.rules, &constants.program.setup);
        let of_legend = || ParamSet::read_by(rules, legend_exprs(setup));
        let own_board = setup.board.iter().filter(|_| reader.board.is_none()).flat_map(board_exprs);
        let of_board = ParamSet::read_by(rules, legend_exprs(setup).chain(own_board));
        Self {
            board_file: reader.board.as_ref().map(Text::whole),
            alphabet: Memo { reads: of_legend(), last: None },
            board: Memo { reads: of_board, last: None },
            goals: Memo { reads: of_legend(), last: None },
            constants,
        }
    }

    pub fn alphabet(&mut self) -> Read<&Arc<Alphabet>> {
        let constants = &self.constants;
        self.alphabet.get(constants.params(), || Ok(Arc::new(Alphabet::new(constants)?)))
    }

    pub fn board(&mut self) -> Read<Sketch<'a>> {
        let (alphabet, file) = (self.alphabet()?.clone(), self.board_file);
        let constants = &self.constants;
        let program = constants.program;
        let make = || match (file, &program.setup.board) {
            (Some(file), _) if program.setup.is_graph => graph::from_file(file, constants),
            (Some(file), _) => only_picture(file, &alphabet, constants).map(Sketch::Drawn),
            (None, Some(BoardSetup::Picture(picture))) => {
                grid::own_picture(*picture, &alphabet, Role::Board, constants).map(Sketch::Drawn)
            }
            (None, Some(BoardSetup::Blank { size, span })) => {
                Ok(Sketch::Plain(Board::Grid(measure(*size, *span, constants)?), constants.unit()))
            }
            (None, Some(BoardSetup::Graph(setup))) => graph::own(setup, constants),
            (None, None) => Ok(Sketch::Plain(Board::None, constants.unit())),
        };
        self.board.get(constants.params(), make).cloned()
    }

    pub fn goals(&mut self) -> Read<Vec<Drawing<'a>>> {
        let pictures = &self.constants.program.setup.goal_pictures;
        if pictures.is_empty() {
            return Ok(vec![]);
        }
        let (alphabet, constants) = (self.alphabet()?.clone(), &self.constants);
        let draw = |&picture| grid::own_picture(picture, &alphabet, Role::Goal, constants);
        self.goals.get(constants.params(), || pictures.iter().map(draw).collect()).cloned()
    }
}

/// Evaluates `R by C`.
pub fn measure(size: Size, span: Span, constants: &Constants) -> Read<puz_model::Grid> {
    let height = constants.count(size.rows, "rows")?;
    let width = constants.count(size.columns, "columns")?;
    let program = constants.program;
    Ok(grid_of(height, width, program.setup.wrap)
        .map_err(|error| error.at(program.sources.label(span)))?)
}

fn only_picture<'a>(
    file: Text<'a>,
    alphabet: &Alphabet,
    constants: &Constants<'a>,
) -> Read<Drawing<'a>> {
    let mut pictures = Pictures::new(file, constants.budget);
    let Some(first) = pictures.next_picture(alphabet)? else {
        return Err(grid::no_case(file, alphabet).into());
    };
    if let Some(second) = pictures.next_picture(alphabet)? {
        let error = Diagnostic::error("`--board` takes a file with one picture, but this has more")
            .at(second.text.first_line().saying("a second picture"))
            .help("to solve each picture, give the file as the input, without `--board`");
        return Err(error.into());
    }
    grid::from_file(first.text, alphabet, constants)
}

pub fn legend_exprs(setup: &Setup) -> impl Iterator<Item = ExprId> {
    setup.legend.iter().flat_map(|line| {
        let ends = line.symbols.iter().flat_map(|(symbols, _)| match *symbols {
            crate::Symbols::Numbers { first, last } => [Some(first), last],
            _ => [None, None],
        });
        ends.chain([line.ground.label, line.piece.and_then(|piece| piece.label)]).flatten()
    })
}

fn board_exprs(board: &BoardSetup) -> Vec<ExprId> {
    match board {
        BoardSetup::Picture(_) => vec![],
        BoardSetup::Blank { size, .. } => vec![size.rows, size.columns],
        BoardSetup::Graph(graph) => {
            let lists = graph.nodes.iter().filter_map(|item| match item {
                crate::NodesItem::Many(list) => Some(*list),
                crate::NodesItem::One(_) => None,
            });
            lists.chain(graph.edges.iter().filter_map(|edge| edge.weight)).collect()
        }
    }
}
