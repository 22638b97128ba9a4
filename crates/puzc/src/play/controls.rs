//! Which key makes which move.

use std::collections::HashMap;

use puz_model::{Board, Cell, Pair, State, Step};

use super::Key;

/// A legal move, or one of several starts.
#[derive(Clone, Debug)]
pub struct Choice {
    /// `None` for a start.
    pub step: Option<Step>,
    pub next: State,
    /// Where the piece that it moves stands.
    pub mover: Option<Cell>,
    /// The cell that it goes to, or acts on.
    pub target: Option<Cell>,
    direction: Option<Pair>,
}

impl Choice {
    pub fn start(next: State, cell: Cell) -> Self {
        Self { step: None, next, mover: None, target: Some(cell), direction: None }
    }

    pub fn new(board: &Board, step: Step, next: State) -> Self {
        let pairs = || step.arguments.iter().filter_map(|argument| argument.as_pair().ok());
        let site = step.site.as_ref();
        let own_direction = site.and_then(|site| site.direction);
        let direction = own_direction.or(pairs().find(|pair| Pair::ORTHOGONAL.contains(pair)));
        let named_cell = || {
            let cells = pairs().filter(|pair| pair.row.min(pair.col) >= 1);
            cells.filter_map(|pair| board.grid().ok()?.cell(pair)).next()
        };
        let mover =
            site.filter(|site| site.from != site.to).and_then(|site| board.cell(&site.from));
        let target = site.and_then(|site| board.cell(&site.to)).or_else(named_cell);
        Self { step: Some(step), next, mover, target, direction }
    }

    fn arrow(&self) -> Option<Pair> {
        self.direction.filter(|direction| Pair::ORTHOGONAL.contains(direction))
    }
}

/// A mode that one position needs stays on, so that no key changes its meaning back and forth.
pub struct Controls {
    board: Board,
    choices: Vec<Choice>,
    /// Whether the arrow keys make moves.
    pub is_steered: bool,
    /// Whether a direction alone cannot say which piece is to move.
    pub picks_pieces: bool,
    pub piece: Option<Cell>,
    /// The choices that no arrow key makes, by their indices.
    list: Vec<usize>,
    /// A place in the list.
    pub cursor: usize,
}

impl Controls {
    pub fn new(board: &Board) -> Self {
        Self {
            board: board.clone(),
            choices: vec![],
            is_steered: false,
            picks_pieces: false,
            piece: None,
            list: vec![],
            cursor: 0,
        }
    }

    pub fn choices(&self) -> &[Choice] {
        &self.choices
    }

    pub fn listed(&self) -> impl ExactSizeIterator<Item = &Choice> {
        self.list.iter().map(|&at| &self.choices[at])
    }

    pub fn picked(&self) -> Option<&Choice> {
        self.listed().nth(self.cursor)
    }

    /// The picker goes to the piece or move nearest to `focus`.
    pub fn offer(&mut self, choices: Vec<Choice>, focus: Option<Cell>, has_many_blocks: bool) {
        let mut movers = HashMap::new();
        let shares_direction = |choice: &Choice| match (choice.direction, choice.mover) {
            (Some(direction), Some(mover)) => *movers.entry(direction).or_insert(mover) != mover,
            _ => false,
        };
        self.picks_pieces |= has_many_blocks || choices.iter().any(shares_direction);
        self.is_steered |= choices.iter().any(|choice| choice.arrow().is_some());
        self.choices = choices;
        let pieces = self.pieces();
        let nearest = self.nearest(pieces.iter().copied().map(Some), focus, None);
        self.pick_piece(pieces.get(nearest.unwrap_or(0)).copied());
        if !self.is_steered {
            let targets = self.listed().map(|choice| choice.target);
            self.cursor = self.nearest(targets, focus, None).unwrap_or(0);
        }
    }

    pub fn point_at(&mut self, choice: &Choice) {
        self.pick_piece(choice.mover.filter(|_| self.picks_pieces).or(self.piece));
        let at = self.listed().position(|listed| listed.next == choice.next);
        self.cursor = at.unwrap_or(0);
    }

    /// The move that the key makes, unless it only moves the picker.
    pub fn press(&mut self, key: Key) -> Option<&Choice> {
        let pieces = self.pieces();
        match key {
            Key::Arrow(way) if self.is_steered => return Some(&self.choices[self.steered(way)?]),
            Key::Arrow(way) => self.cursor = self.listed_toward(way)?,
            Key::PieceToward(way) => {
                let at = self.nearest(pieces.iter().copied().map(Some), self.piece, Some(way))?;
                self.pick_piece(Some(pieces[at]));
            }
            Key::Tab(by) if self.picks_pieces => {
                let at = pieces.binary_search(&self.piece?).ok()?;
                self.pick_piece(Some(pieces[turned(at, by, pieces.len())?]));
            }
            Key::Tab(by) => self.cursor = turned(self.cursor, by, self.list.len())?,
            Key::NextMove => self.cursor = turned(self.cursor, 1, self.list.len())?,
            Key::Number(number) => return self.listed().nth(number.checked_sub(1)?),
            Key::Enter => return self.picked(),
            Key::Hint | Key::Undo | Key::Restart => {}
        }
        None
    }

    /// Those that can move, in reading order; none unless pieces are picked.
    fn pieces(&self) -> Vec<Cell> {
        let movers = self.choices.iter().filter_map(|choice| choice.mover);
        let mut pieces: Vec<_> = movers.filter(|_| self.picks_pieces).collect();
        pieces.sort_unstable();
        pieces.dedup();
        pieces
    }

    fn pick_piece(&mut self, piece: Option<Cell>) {
        self.piece = piece;
        let steered = Pair::ORTHOGONAL.map(|way| self.steered(way));
        self.list = self.at_hand().filter(|&at| !steered.contains(&Some(at))).collect();
        self.cursor = 0;
    }

    /// The picked piece's choices, and those that move no piece.
    fn at_hand(&self) -> impl Iterator<Item = usize> {
        (0..self.choices.len()).filter(|&at| {
            let mover = self.choices[at].mover;
            self.piece.is_none() || mover.is_none() || mover == self.piece
        })
    }

    /// Of several moves that way: the one written first, at its shortest.
    fn steered(&self, way: Pair) -> Option<usize> {
        let rank = |step: &Step| (step.operator, step.site.as_ref().map(|site| site.length));
        let that_way = self.at_hand().filter(|&at| self.choices[at].arrow() == Some(way));
        that_way.min_by_key(|&at| self.choices[at].step.as_ref().map(rank))
    }

    /// Across the board where the moves have places on it, and else along the list.
    fn listed_toward(&self, way: Pair) -> Option<usize> {
        let here = self.picked()?.target.filter(|_| self.board.grid().is_ok());
        match here {
            Some(_) => self.nearest(self.listed().map(|choice| choice.target), here, Some(way)),
            None => turned(self.cursor, (way.row + way.col) as isize, self.list.len()),
        }
    }

    /// Which of the cells is nearest to `from`, among those that lie that way.
    fn nearest(
        &self,
        cells: impl Iterator<Item = Option<Cell>>,
        from: Option<Cell>,
        way: Option<Pair>,
    ) -> Option<usize> {
        let grid = self.board.grid().ok()?;
        let from = grid.pair(from?);
        let distance = |cell: Cell| {
            let to = grid.pair(cell);
            let (rows, columns) = (to.row - from.row, to.col - from.col);
            let Some(way) = way else { return Some(rows.abs() + columns.abs()) };
            let (ahead, aside) =
                (rows * way.row + columns * way.col, rows * way.col + columns * way.row);
            (ahead > 0).then(|| ahead + 2 * aside.abs())
        };
        let measured = cells.enumerate().filter_map(|(at, cell)| Some((distance(cell?)?, at)));
        measured.min().map(|(_, at)| at)
    }
}

/// The place `by` on in a ring of that length.
fn turned(at: usize, by: isize, length: usize) -> Option<usize> {
    Some((at as isize + by).checked_rem_euclid(length as isize)? as usize)
}
