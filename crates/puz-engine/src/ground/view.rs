//! Which whole-number fields make up a state.

use std::collections::BTreeSet;

use puz_model::{
    Block, Cell, Code, Grid, GroundChange, Instance, KindId, KindSet, Model, Slot, State, Thing,
};
use search_core::Budget;

use super::lower::named_kinds;
use super::{Bounds, Census, Palette};
use crate::method::Refusal;

/// An index into [`View::fields`].
pub type FieldId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// The position of a variable's value in its range. These come first, so a slot is its field.
    Var(Slot),
    /// A [`Palette`] code.
    Piece(Cell),
    Ground(Cell),
    /// Of a token, counted from 1. A graph is one row, in the order of its nodes.
    Row(usize),
    Col(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// A field for each cell says what is there, and there is an action for each place. For small
    /// or crowded boards.
    Cells,
    /// The same, with every floor and wall a field too, so that it serves any terrain of one size.
    CellsOfAnyTerrain,
    /// Each moving piece is a token with a row and a column, and there is an action for each token.
    /// For a few pieces on a board of any size, whose floors and walls never change.
    Tokens,
}

/// Cases with equal views on one model can share a [`super::System`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct View {
    pub style: Style,
    /// The grid, or a graph as one row.
    pub frame: Grid,
    pub palette: Palette,
    pub census: Census,
    pub fields: Vec<(Field, Bounds)>,
    /// The code of each token, in order. Equal tokens are kept in reading order.
    pub tokens: Vec<i64>,
    /// The conserved kinds of which there is exactly one piece.
    pub lone_kinds: Vec<KindId>,
    /// The kinds that a move names as one cell, and of which there is one piece at the start.
    pub anchors: Vec<KindId>,
    /// If known, the legend codes that the picture shows, in order. Tokens never meet the others.
    pub shown: Option<Vec<Code>>,
    /// A token's slides of more steps than this are one action. A [`super::Machine`] cannot run it.
    pub spelt_steps: i64,
    slots: usize,
}

impl View {
    const MOST_TOKENS: usize = 32;
    const MOST_CELLS: u32 = 1 << 18;

    pub fn new(instance: &Instance, style: Style, budget: &Budget) -> Result<Self, Refusal> {
        Self::of_setting(instance, &instance.setting(), style, budget)
    }

    /// For a caller that has the instance's setting at hand.
    pub fn of_setting(
        instance: &Instance,
        setting: &State,
        style: Style,
        budget: &Budget,
    ) -> Result<Self, Refusal> {
        let (model, palette) = (&*instance.model, Palette::new(instance, setting, budget));
        let frame = model.board.grid().unwrap_or(Grid {
            height: 1,
            width: model.board.cell_count(),
            wrap: false,
        });
        if frame.wrap
            && setting.blocks.iter().any(|block| palette.codings(frame, block).count() > 1)
        {
            return Err(Refusal::unfit("a block looks the same from two of its cells"));
        }
        let census = Census::new(&model.rules);
        let pieces: Vec<_> = setting
            .pieces
            .iter()
            .map(|entry| entry.1)
            .chain(instance.several.as_ref().map(|several| several.piece))
            .collect();
        let rules = &model.rules;
        let is_one = |&kind: &KindId| pieces.iter().filter(|piece| piece.kind == kind).count() == 1;
        let conserved = rules.kinds.ids().filter(|&kind| census.is_conserved(kind));
        let lone_kinds = conserved.filter(is_one).collect();
        let operators = rules.operators().filter(|_| style != Style::Tokens);
        let named = operators.flat_map(|operator| named_kinds(operator, rules));
        let anchors = named.filter(is_one).collect::<BTreeSet<_>>().into_iter().collect();
        let mut view = Self {
            style,
            frame,
            palette,
            census,
            fields: vec![],
            tokens: vec![],
            lone_kinds,
            anchors,
            shown: None,
            spelt_steps: i64::MAX,
            slots: model.slot_count(),
        };

        budget.reserve(&mut view.fields, view.slots)?;
        let mut meter = budget.meter();
        for variable in &model.variables {
            let last = i64::try_from(variable.range.size())
                .ok()
                .filter(|size| (1..Bounds::GREATEST).contains(size));
            let last = last.ok_or(Refusal::unfit("a variable's range is empty or vast"))? - 1;
            for slot in variable.slots() {
                meter.work(1)?;
                view.fields.push((Field::Var(slot), Bounds::new(0, last)));
            }
        }
        if style == Style::Tokens {
            view.add_tokens(instance, setting)?
        } else {
            view.add_cells(model)?
        }
        Ok(view)
    }

    fn add_tokens(&mut self, instance: &Instance, setting: &State) -> Result<(), Refusal> {
        if instance.model.ground_change == GroundChange::Written {
            return Err(Refusal::unfit("floors or walls change"));
        } else if !setting.blocks.is_empty() {
            return Err(Refusal::unfit("there are blocks"));
        }
        let tokens = setting
            .pieces
            .iter()
            .filter(|&&(cell, piece)| self.is_token(instance, cell, piece))
            .map(|entry| entry.1);
        let tokens = tokens.chain(instance.several.as_ref().map(|several| several.piece));
        self.tokens = tokens.filter_map(|piece| self.palette.piece_code(piece)).collect();
        if self.tokens.len() > Self::MOST_TOKENS {
            return Err(Refusal::unfit("many pieces move"));
        }
        self.tokens.sort_unstable();
        for token in 0..self.tokens.len() {
            self.fields.push((Field::Row(token), Bounds::new(1, self.frame.height.into())));
            self.fields.push((Field::Col(token), Bounds::new(1, self.frame.width.into())));
        }
        Ok(())
    }

    pub fn tokens_of(&self, kinds: &KindSet) -> impl Iterator<Item = usize> {
        let part = |token: usize| self.palette.part(self.tokens[token]);
        (0..self.tokens.len())
            .filter(move |&token| part(token).is_some_and(|part| kinds.contains(part.thing.kind)))
    }

    /// A still piece of the picture is part of the terrain.
    fn is_token(&self, instance: &Instance, cell: Cell, piece: Thing) -> bool {
        !self.census.is_still(piece.kind)
            || instance.model.legend[instance.picture.code(cell)].content.piece != Some(piece)
    }

    fn add_cells(&mut self, model: &Model) -> Result<(), Refusal> {
        let cells = 0..self.frame.cell_count();
        if cells.end > Self::MOST_CELLS {
            return Err(Refusal::unfit("the board is too large for a field a cell"));
        }
        let is_fixed = self.style == Style::Cells && model.ground_change == GroundChange::Never;
        let last_piece = |cell| {
            if is_fixed && model.is_wall(model.ground(cell)) { 0 } else { self.palette.last_code() }
        };
        let grounds = |cell| match self.palette.ground_code(model.ground(cell)) {
            Some(code) if is_fixed => Bounds::new(code, code),
            _ => Bounds::new(0, self.palette.grounds().len() as i64 - 1),
        };
        let pieces =
            cells.clone().map(|cell| (Field::Piece(cell), Bounds::new(0, last_piece(cell))));
        let fields: Vec<_> =
            pieces.chain(cells.map(|cell| (Field::Ground(cell), grounds(cell)))).collect();
        self.fields.extend(fields);
        Ok(())
    }

    pub fn id(&self, field: Field) -> FieldId {
        match field {
            Field::Var(slot) => slot,
            Field::Piece(cell) => self.slots + cell as usize,
            Field::Ground(cell) => self.slots + (self.frame.cell_count() + cell) as usize,
            Field::Row(token) => self.slots + 2 * token,
            Field::Col(token) => self.slots + 2 * token + 1,
        }
    }

    /// Not a part of the state: while a token slides along an edge, the column that it leads to.
    pub fn edge_target(&self) -> FieldId {
        self.fields.len()
    }

    /// Likewise, that edge's weight.
    pub fn edge_weight(&self) -> FieldId {
        self.fields.len() + 1
    }

    /// Likewise, the steps of a slide past [`Self::spelt_steps`].
    pub fn long_steps(&self) -> FieldId {
        self.edge_weight()
    }

    /// The fields with more than one value. No term reads or sets the others.
    pub fn live_fields(&self) -> impl Iterator<Item = FieldId> {
        (0..self.fields.len()).filter(|&field| self.fields[field].1.size() > 1)
    }

    /// A value for each field, unless the state does not fit them.
    pub fn encode(&self, instance: &Instance, state: &State) -> Option<Vec<i64>> {
        let mut values: Vec<_> = state.values.iter().map(|&position| position as i64).collect();
        if self.style == Style::Tokens {
            let tokens =
                state.pieces.iter().filter(|&&(cell, piece)| self.is_token(instance, cell, piece));
            let mut tokens = tokens
                .map(|&(cell, piece)| Some((self.palette.piece_code(piece)?, cell)))
                .collect::<Option<Vec<_>>>()?;
            tokens.sort_unstable();
            values.extend(
                tokens
                    .iter()
                    .map(|token| self.frame.pair(token.1))
                    .flat_map(|pair| [pair.row, pair.col]),
            );
            return (state.ground.is_empty()
                && tokens.iter().map(|token| &token.0).eq(&self.tokens))
            .then_some(values);
        }
        values.resize(self.fields.len(), 0);
        for &(cell, piece) in &state.pieces {
            values[self.id(Field::Piece(cell))] = self.palette.piece_code(piece)?;
        }
        for block in &state.blocks {
            self.palette
                .block_codes(instance, block)?
                .into_iter()
                .for_each(|(cell, code)| values[self.id(Field::Piece(cell))] = code);
        }
        for cell in 0..self.frame.cell_count() {
            values[self.id(Field::Ground(cell))] =
                self.palette.ground_code(state.ground_at(&instance.model, cell))?;
        }
        values
            .iter()
            .zip(&self.fields)
            .all(|(&value, field)| field.1.contains(value))
            .then_some(values)
    }

    pub fn decode(&self, instance: &Instance, values: &[i64]) -> State {
        let model = &*instance.model;
        let mut state = State::default();
        if self.style == Style::Tokens {
            if self.palette.parts().any(|(_, part)| self.census.is_still(part.thing.kind)) {
                state = State::pictured(model, &instance.picture);
                state.pieces.retain(|(_, piece)| self.census.is_still(piece.kind));
            }
            for (token, &code) in self.tokens.iter().enumerate() {
                state.set_piece(
                    self.token_cell(values, token),
                    self.palette.part(code).map(|part| part.thing),
                );
            }
        } else {
            for cell in 0..self.frame.cell_count() {
                state.set_ground(
                    model,
                    cell,
                    self.palette.grounds()[values[self.id(Field::Ground(cell))] as usize],
                );
                match self.palette.part(values[self.id(Field::Piece(cell))]) {
                    Some(part) if part.shape.is_empty() => state.pieces.push((cell, part.thing)),
                    Some(part) if part.place == 0 => {
                        let mut cells: Vec<_> = part
                            .shape
                            .iter()
                            .filter_map(|&offset| self.frame.step(cell, offset))
                            .collect();
                        cells.sort_unstable();
                        state.blocks.push(Block { cells, kind: part.thing.kind });
                    }
                    _ => {}
                }
            }
            state.blocks.sort();
        }
        state.values = values[..self.slots].iter().map(|&position| position as u64).collect();
        state
    }

    #[inline]
    pub fn token_cell(&self, values: &[i64], token: usize) -> Cell {
        let (row, col) = (values[self.id(Field::Row(token))], values[self.id(Field::Col(token))]);
        (row - 1) as Cell * self.frame.width + (col - 1) as Cell
    }

    /// Puts equal tokens back in reading order.
    #[inline]
    pub fn sort_tokens(&self, values: &mut [i64]) {
        let mut places = values[self.slots..].as_chunks_mut::<2>().0;
        for equal in self.tokens.chunk_by(|a, b| a == b) {
            places.split_off_mut(..equal.len()).into_iter().for_each(<[_]>::sort_unstable);
        }
    }
}
