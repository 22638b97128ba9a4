//! The expressions that look at the board.

use search_core::Limit;

use super::Evaluator;
use crate::{
    At, Board, Cell, Content, Expr, ExprId, Grid, Halt, KindSet, LabelTest, Layout, List, Mistake,
    Model, NewThing, Pair, Selector, Span, State, Symbol, Thing, Value, limits,
};

impl Selector {
    /// The thing in a cell that passes, given the value of the label that is wanted.
    #[inline]
    pub fn pick(&self, model: &Model, content: Content, label: Option<i64>) -> Option<Thing> {
        let passes = |thing: &Thing| {
            self.kinds.contains(thing.kind) && (label.is_none() || thing.label == label)
        };
        let ground = Some(content.ground)
            .filter(|ground| passes(ground) || self.open && model.is_open(content));
        content.piece.filter(passes).or(ground)
    }
}

impl Evaluator<'_> {
    /// The label that a selector asks for.
    pub fn wanted_label(&mut self, what: &Selector, state: &State) -> Result<Option<i64>, Halt> {
        what.label_expr().map(|label| self.int(label, state)).transpose()
    }

    pub fn thing(&mut self, thing: NewThing, state: &State) -> Result<Thing, Halt> {
        Ok(Thing {
            kind: thing.kind,
            label: thing.label.map(|label| self.int(label, state)).transpose()?,
        })
    }

    /// Tests a cell, and binds its label if the selector names it.
    pub fn passes(
        &mut self,
        what: &Selector,
        content: Content,
        state: &State,
    ) -> Result<bool, Halt> {
        let Some(thing) = what.pick(self.model, content, None) else { return Ok(false) };
        Ok(match (what.label, thing.label) {
            (None, _) => true,
            (Some(LabelTest::Bind(_)), None) => false,
            (Some(LabelTest::Bind(local)), Some(label)) => {
                self.bind(local, Value::Int(label));
                true
            }
            (Some(LabelTest::Equal(label)), _) => {
                what.pick(self.model, content, Some(self.int(label, state)?)).is_some()
            }
        })
    }

    /// In order.
    fn cells_of(&mut self, what: &Selector, state: &State, span: Span) -> Result<Vec<Cell>, Halt> {
        let (model, label) = (self.model, self.wanted_label(what, state)?);
        let passes = |content| what.pick(model, content, label).is_some();
        if !what.needs_piece() {
            self.meter.work(model.board.cell_count().into())?;
            let cells = 0..model.board.cell_count();
            return listed(cells.filter(|&cell| passes(state.content(model, cell)))).at(span);
        }
        let is_wanted = |piece| passes(Content { piece: Some(piece), ..Content::FLOOR });
        let mut cells: Vec<_> =
            state.pieces.iter().filter(|entry| is_wanted(entry.1)).map(|entry| entry.0).collect();
        cells.extend(
            state
                .blocks
                .iter()
                .filter(|block| is_wanted(Thing::plain(block.kind)))
                .flat_map(|block| &block.cells),
        );
        cells.sort_unstable();
        Ok(cells)
    }

    /// What a pair or a node's name holds, on the board or off it.
    #[inline]
    pub(crate) fn content(&self, name: &Value, state: &State) -> Content {
        self.model
            .board
            .cell(name)
            .map_or(Content::OFF_BOARD, |cell| state.content(self.model, cell))
    }

    pub(super) fn look(&mut self, expr: &Expr, span: Span, state: &State) -> Result<Value, Halt> {
        let model = self.model;
        Ok(match expr {
            Expr::Is(cell, what) => {
                let (cell, label) = (self.value(*cell, state)?, self.wanted_label(what, state)?);
                Value::Bool(what.pick(model, self.content(&cell, state), label).is_some())
            }
            Expr::Label(kinds, cell) => {
                let cell = self.value(*cell, state)?;
                self.label(kinds, &cell, state).at(span)?
            }
            Expr::CellsOf(what) => {
                let cells = self.cells_of(what, state, span)?;
                self.named(&cells, span)?
            }
            Expr::OnlyCell(what) => match self.cells_of(what, state, span)?[..] {
                [cell] => model.board.name(cell),
                ref cells => {
                    return Err(Mistake::NotOneCell {
                        kind: model.rules.kinds.show(&what.kinds),
                        count: cells.len(),
                    })
                    .at(span);
                }
            },
            Expr::On(what, ground) => {
                let (cells, label) =
                    (self.cells_of(what, state, span)?, self.wanted_label(ground, state)?);
                let is_on =
                    |&cell: &Cell| ground.pick(model, state.content(model, cell), label).is_some();
                Value::Bool(!cells.is_empty() && cells.iter().all(is_on))
            }
            Expr::Symbol(symbol) => self.symbol_cell(symbol).at(span)?,
            Expr::Node(name) if model.board.cell(name).is_some() => name.clone(),
            Expr::Node(name) => return Err(Mistake::NoSuchNode(model.rules.show(name))).at(span),
            Expr::Layout(Layout::Cells) => self.named(&listed(model.floors()).at(span)?, span)?,
            Expr::Layout(layout) => {
                if matches!(layout, Layout::Rows | Layout::Columns) {
                    self.admit_lines()?;
                }
                model.board.grid().and_then(|grid| layout.of(grid)).at(span)?
            }
            Expr::Boxes(rows, columns) => {
                self.admit_lines()?;
                let (rows, columns) = (self.int(*rows, state)?, self.int(*columns, state)?);
                model.board.grid().and_then(|grid| boxes(grid, rows, columns)).at(span)?
            }
            Expr::Neighbours { cell, directions } => {
                let (cell, directions) =
                    (self.value(*cell, state)?, self.some_directions(*directions, state)?);
                self.named(&model.neighbours(&cell, &directions, state), span)?
            }
            Expr::Ray { cell, direction } => {
                let (cell, directions) =
                    (self.value(*cell, state)?, self.directions(*direction, state)?);
                self.named(&model.rays(&cell, &directions, state), span)?
            }
            Expr::Never { in_line, what, directions } => {
                let (cells, directions) =
                    (self.cells_of(what, state, span)?, self.some_directions(*directions, state)?);
                let reach = if *in_line { Model::rays } else { Model::neighbours };
                let sees_another = |&cell: &Cell| {
                    let own = state.block_at(cell).map_or(&[][..], |block| &block.cells);
                    let seen = reach(model, &model.board.name(cell), &directions, state);
                    seen.iter()
                        .any(|other| cells.binary_search(other).is_ok() && !own.contains(other))
                };
                Value::Bool(!cells.iter().any(sees_another))
            }
            _ => unreachable!("every other expression is computed without the board"),
        })
    }

    fn some_directions(
        &mut self,
        directions: Option<ExprId>,
        state: &State,
    ) -> Result<Vec<Pair>, Halt> {
        directions.map_or(Ok(vec![]), |directions| self.directions(directions, state))
    }

    pub(crate) fn named(&self, cells: &[Cell], span: Span) -> Result<Value, Halt> {
        List::admit(cells.len() as u64).at(span)?;
        self.budget.admit::<Value>(cells.len())?;
        Ok(cells.iter().map(|&cell| self.model.board.name(cell)).collect())
    }

    fn label(&self, kinds: &KindSet, cell: &Value, state: &State) -> Result<Value, Mistake> {
        if let Value::List(cells) = cell {
            let items = cells.items()?;
            let mut labels = Vec::with_capacity(cells.len() as usize);
            for cell in items {
                labels.push(match self.content(&cell, state).label(kinds) {
                    Some(label) => Value::Int(label),
                    None => self.label(kinds, &cell, state)?,
                });
            }
            return Ok(Value::List(List::Items(labels.into())));
        }
        let rules = &self.model.rules;
        let label = self.content(cell, state).label(kinds).map(Value::Int);
        label.ok_or_else(|| Mistake::MissingLabel {
            kind: rules.kinds.show(kinds),
            cell: rules.show(cell),
        })
    }

    /// Asks for room to list every cell once.
    fn admit_lines(&self) -> Result<(), Limit> {
        let cells = u64::from(self.model.board.cell_count());
        self.budget.admit::<Value>(if cells > limits::ITEMS { 0 } else { cells as usize })
    }

    fn symbol_cell(&self, symbol: &Symbol) -> Result<Value, Mistake> {
        let cells = self
            .model
            .legend
            .code(symbol)
            .map_or(vec![], |code| self.instance.picture.find(code..=code));
        match cells[..] {
            [cell] => Ok(self.model.board.name(cell)),
            _ => Err(Mistake::NotOneSymbol { symbol: symbol.to_string(), count: cells.len() }),
        }
    }
}

/// Stops as soon as there are too many for a list.
fn listed(cells: impl Iterator<Item = Cell>) -> Result<Vec<Cell>, Mistake> {
    let cells: Vec<_> = cells.take(limits::ITEMS as usize + 1).collect();
    List::admit(cells.len() as u64).map(|()| cells)
}

impl Content {
    /// The label of the piece, or else of the ground, that is of one of those kinds.
    #[inline]
    pub fn label(self, kinds: &KindSet) -> Option<i64> {
        match self.piece {
            Some(piece) if kinds.contains(piece.kind) => piece.label,
            _ => self.ground.label.filter(|_| kinds.contains(self.ground.kind)),
        }
    }
}

impl Model {
    /// The floor cells a step away, each once. A graph needs no directions.
    pub fn neighbours(&self, of: &Value, directions: &[Pair], state: &State) -> Vec<Cell> {
        let mut cells = vec![];
        match (&self.board, of) {
            (Board::Grid(grid), Value::Pair(pair)) => {
                for cell in
                    directions.iter().filter_map(|&direction| grid.line(*pair, direction).next())
                {
                    if !cells.contains(&cell) {
                        cells.push(cell);
                    }
                }
            }
            (Board::Graph(graph), _) => {
                let leaving = graph
                    .nodes
                    .cell(of)
                    .into_iter()
                    .flat_map(|node| graph.adjacency().leaving(node));
                cells.extend(leaving.map(|(target, _)| target));
            }
            _ => {}
        }
        cells.retain(|&cell| !state.is_wall(self, cell));
        cells
    }

    /// The floor cells in line, up to a wall, for one direction after another.
    pub fn rays(&self, from: &Value, directions: &[Pair], state: &State) -> Vec<Cell> {
        let (Board::Grid(grid), Value::Pair(from)) = (&self.board, from) else { return vec![] };
        let ray =
            |&direction| grid.line(*from, direction).take_while(|&cell| !state.is_wall(self, cell));
        directions.iter().flat_map(ray).collect()
    }
}

impl Layout {
    fn of(self, grid: Grid) -> Result<Value, Mistake> {
        let (height, width) = (i64::from(grid.height), i64::from(grid.width));
        match self {
            Self::Height => Ok(Value::Int(height)),
            Self::Width => Ok(Value::Int(width)),
            Self::Rows => boxes(grid, 1, width),
            Self::Columns => boxes(grid, height, 1),
            Self::LongDiagonals if height == width => {
                let diagonal = |col: &dyn Fn(i64) -> i64| {
                    (1..=height).map(|row| Value::Pair(Pair::new(row, col(row)))).collect()
                };
                Ok([diagonal(&|row| row), diagonal(&|row| width + 1 - row)]
                    .into_iter()
                    .collect::<Value>())
            }
            Self::LongDiagonals => {
                Err(Mistake::NotSquare { height: grid.height, width: grid.width })
            }
            Self::Cells => unreachable!("graphs have cells too, so they are listed elsewhere"),
        }
    }
}

fn boxes(grid: Grid, rows: i64, columns: i64) -> Result<Value, Mistake> {
    let (height, width) = (i64::from(grid.height), i64::from(grid.width));
    if rows < 1 || columns < 1 || height % rows != 0 || width % columns != 0 {
        return Err(Mistake::BoxesDoNotTile {
            rows,
            columns,
            height: grid.height,
            width: grid.width,
        });
    }
    List::admit(grid.cell_count().into())?;
    let offsets =
        |height, width| (0..height).flat_map(move |row| (0..width).map(move |col| (row, col)));
    let cells = |(down, across): (i64, i64)| -> Value {
        let pair =
            |(row, col)| Value::Pair(Pair::new(down * rows + row + 1, across * columns + col + 1));
        offsets(rows, columns).map(pair).collect()
    };
    Ok(offsets(height / rows, width / columns).map(cells).collect())
}
