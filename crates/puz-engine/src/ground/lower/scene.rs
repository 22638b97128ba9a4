//! A state whose fields are terms, and looking at its cells.

use std::collections::BTreeMap;
use std::rc::Rc;

use puz_model::{Board, Cell, Content, List, Pair, Thing, Value};
use search_core::Limit;

use super::symbolic::{Scalar, Symbolic};
use super::{Lowered, Lowering};
use crate::ground::{Bounds, Field, FieldId, Part, Style, Term};

#[derive(Clone)]
pub struct Scene {
    before: Rc<[Term]>,
    pub(super) changed: BTreeMap<FieldId, Term>,
}

impl Scene {
    /// With that term for each of the view's fields.
    pub fn of(fields: Vec<Term>) -> Self {
        Self { before: fields.into(), changed: BTreeMap::new() }
    }

    pub fn get(&self, field: FieldId) -> Term {
        self.changed.get(&field).copied().unwrap_or(self.before[field])
    }

    pub(super) fn set(&mut self, field: FieldId, term: Term) {
        self.changed.insert(field, term);
    }
}

/// A place on the view's frame or off it. It is not yet wrapped, so that its offsets show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Spot {
    pub row: Term,
    pub col: Term,
}

impl Lowering<'_> {
    /// Any state at all: each field is itself.
    pub fn scene(&mut self) -> Result<Scene, Limit> {
        let fields = self.view.fields.iter().enumerate().map(|(id, field)| {
            self.meter.work(1)?;
            Ok(self.terms.field(id, field.1))
        });
        fields.collect::<Result<_, _>>().map(Scene::of)
    }

    /// The field that a term picks.
    pub(super) fn read_field(&mut self, field: Term, scene: &Scene) -> Lowered<Term> {
        self.tick()?;
        let bounds = self.terms.bounds(field);
        if bounds.size() == 1 {
            return Ok(scene.get(bounds.low as FieldId));
        }
        let options: Vec<_> = bounds.values().map(|field| scene.get(field as FieldId)).collect();
        let index = self.terms.offset(field, -bounds.low);
        Ok(self.terms.select(index, &options))
    }

    /// Sets the field that a term picks, if the condition holds.
    pub(super) fn write_field(
        &mut self,
        condition: Term,
        field: Term,
        value: Term,
        scene: &mut Scene,
    ) -> Lowered<()> {
        for candidate in self.terms.bounds(field).values() {
            self.tick()?;
            let picked = self.terms.is(field, candidate);
            let written = self.terms.all([condition, picked]);
            if written != Term::FALSE {
                let id = candidate as FieldId;
                scene.set(id, self.terms.if_else(written, value, scene.get(id)));
            }
        }
        Ok(())
    }

    pub(super) fn spot_at(&mut self, pair: Pair) -> Spot {
        Spot { row: self.terms.constant(pair.row), col: self.terms.constant(pair.col) }
    }

    pub(super) fn cell_spot(&mut self, cell: Cell) -> Spot {
        self.spot_at(self.view.frame.pair(cell))
    }

    pub(super) fn token_spot(&self, token: usize, scene: &Scene) -> Spot {
        Spot {
            row: scene.get(self.view.id(Field::Row(token))),
            col: scene.get(self.view.id(Field::Col(token))),
        }
    }

    pub(super) fn shifted(&mut self, spot: Spot, direction: Pair, times: i64) -> Spot {
        let mut along = |place, step: i64| match self.terms.as_constant(place) {
            Some(place) => self.terms.constant(place.saturating_add(step.saturating_mul(times))),
            None => self.terms.offset(place, step.saturating_mul(times)),
        };
        Spot { row: along(spot.row, direction.row), col: along(spot.col, direction.col) }
    }

    /// The place that a pair or a node's name stands for.
    pub(super) fn spot(&mut self, name: &Symbolic) -> Lowered<Spot> {
        let board = &self.model.board;
        if let (Board::Grid(_), Some((row, col))) = (board, self.as_pair(name)) {
            return Ok(Spot { row, col });
        }
        let col = match (board.graph().map(|graph| graph.nodes.names()), name) {
            (Some(List::Range { first, .. }), Symbolic::Scalar(Scalar::Int, number)) => {
                self.terms.offset(*number, 1i64.saturating_sub(*first))
            }
            (_, Symbolic::Scalar(Scalar::Node, node)) => self.terms.offset(*node, 1),
            _ => {
                let col = self.tabulate(&[name], |values| {
                    Ok(Value::Int(board.cell(&values[0]).map_or(0, |node| i64::from(node) + 1)))
                })?;
                self.as_int(&col)?
            }
        };
        Ok(Spot { row: Term::ONE, col })
    }

    pub(super) fn wrapped(&mut self, spot: Spot) -> Spot {
        let frame = self.view.frame;
        if frame.wrap {
            Spot {
                row: self.terms.wrap(spot.row, frame.height.into()),
                col: self.terms.wrap(spot.col, frame.width.into()),
            }
        } else {
            spot
        }
    }

    pub(super) fn name(&mut self, spot: Spot) -> Symbolic {
        let Spot { row, col } = self.wrapped(spot);
        match self.model.board.graph().map(|graph| graph.nodes.names()) {
            None => self.pair(row, col),
            Some(List::Range { first, .. }) => {
                let number = self.terms.offset(col, first.saturating_sub(1));
                self.scalar(Scalar::Int, number)
            }
            Some(names) => {
                let node = self.terms.offset(col, -1);
                let node = self.terms.clamp(node, Bounds::new(0, names.len() as i64 - 1));
                self.scalar(Scalar::Node, node)
            }
        }
    }

    pub(super) fn on_board(&mut self, spot: Spot) -> Term {
        let frame = self.view.frame;
        if frame.wrap {
            return Term::TRUE;
        }
        let inside = [(spot.row, frame.height), (spot.col, frame.width)]
            .map(|(place, size)| self.terms.within(place, Bounds::new(1, size.into())));
        self.terms.all(inside)
    }

    pub(super) fn same_spot(&mut self, a: Spot, b: Spot) -> Term {
        let frame = self.view.frame;
        let alike =
            [(a.row, b.row, frame.height), (a.col, b.col, frame.width)].map(|(a, b, size)| {
                let gap = self.terms.sum([(a, 1), (b, -1)], 1);
                let gap = if frame.wrap { self.terms.wrap(gap, size.into()) } else { gap };
                self.terms.is(gap, 1)
            });
        self.terms.all(alike)
    }

    /// No two tokens of one scene are at one place.
    pub(super) fn token_is_at(&mut self, token: usize, spot: Spot, scene: &Scene) -> Term {
        if (0..self.view.tokens.len())
            .any(|other| other != token && self.token_spot(other, scene) == spot)
            && self.token_spot(token, scene) != spot
        {
            return Term::FALSE;
        }
        self.same_spot(self.token_spot(token, scene), spot)
    }

    /// Whether a spot is on the board, and if so its field in a run of one for each cell.
    pub(super) fn cell_field(&mut self, spot: Spot, first: Field) -> (Term, Term) {
        let (frame, first) = (self.view.frame, self.view.id(first) as i64);
        if let (Some(row), Some(col)) =
            (self.terms.as_constant(spot.row), self.terms.as_constant(spot.col))
        {
            return frame.cell(Pair::new(row, col)).map_or((Term::FALSE, Term::ZERO), |cell| {
                (Term::TRUE, self.terms.constant(first + i64::from(cell)))
            });
        }
        let (Spot { row, col }, width) = (self.wrapped(spot), i64::from(frame.width));
        let field = self.terms.sum([(row, width), (col, 1)], first - width - 1);
        (
            self.on_board(spot),
            self.terms.clamp(field, Bounds::new(first, first + i64::from(frame.cell_count()) - 1)),
        )
    }

    /// A cell's code, which is 0 off the board.
    pub(super) fn code_at(&mut self, spot: Spot, first: Field, scene: &Scene) -> Lowered<Term> {
        let (on_board, field) = self.cell_field(spot, first);
        if on_board == Term::FALSE {
            return Ok(Term::ZERO);
        }
        let code = self.read_field(field, scene)?;
        Ok(self.terms.if_else(on_board, code, Term::ZERO))
    }

    /// A function of what the case's picture shows at a spot.
    fn of_terrain(&mut self, spot: Spot, function: impl Fn(Content) -> i64) -> Term {
        let (frame, entries) = (self.view.frame, self.model.legend.entries());
        let mut plain = |place, size: u32| {
            if frame.wrap { self.terms.unwrapped(place, size.into()) } else { place }
        };
        let (row, col) = (plain(spot.row, frame.height), plain(spot.col, frame.width));
        let last = entries.len() as i64 - i64::from(self.on_board(spot) == Term::TRUE);
        let code = self.terms.terrain(row, col, Bounds::new(0, last));
        let (view, model) = (self.view, self.model);
        let is_field = |term, field| {
            let id = view.id(field);
            self.terms.as_field(term) == Some(id)
                || (term == Term::ONE && view.fields[id].1.size() == 1)
        };
        let is_stood_on = (0..view.tokens.len())
            .any(|token| is_field(row, Field::Row(token)) && is_field(col, Field::Col(token)));
        let met = |code: usize| {
            let is_shown =
                view.shown.as_ref().is_none_or(|shown| shown.binary_search(&(code as u32)).is_ok());
            let content = entries.get(code).filter(|_| is_shown)?.content;
            (!is_stood_on || !model.is_wall(content.ground)).then_some(content)
        };
        // What is never met reads as something that is, so that it cannot seem to fail.
        let spare = if is_stood_on { (0..entries.len()).find_map(met) } else { None };
        self.terms
            .map(code, |code| function(met(code as usize).or(spare).unwrap_or(Content::OFF_BOARD)))
    }

    /// A function of the floor or wall at a spot.
    pub(super) fn of_ground(
        &mut self,
        spot: Spot,
        scene: &Scene,
        function: impl Fn(Thing) -> i64,
    ) -> Lowered<Term> {
        if self.view.style == Style::Tokens {
            return Ok(self.of_terrain(spot, |content| function(content.ground)));
        }
        let (code, grounds) =
            (self.code_at(spot, Field::Ground(0), scene)?, self.view.palette.grounds());
        Ok(self.terms.map(code, |code| function(grounds[code as usize])))
    }

    /// A function of the piece at a spot, or 0 where there is none.
    pub(super) fn of_piece(
        &mut self,
        spot: Spot,
        scene: &Scene,
        function: impl Fn(&Part) -> i64,
    ) -> Lowered<Term> {
        let view = self.view;
        let of_code = |code| view.palette.part(code).map_or(0, &function);
        if view.style != Style::Tokens {
            let code = self.code_at(spot, Field::Piece(0), scene)?;
            return Ok(self.terms.map(code, of_code));
        }
        let still = |content: Content| {
            content
                .piece
                .filter(|piece| view.census.is_still(piece.kind))
                .and_then(|piece| view.palette.piece_code(piece))
        };
        let mut parts =
            vec![(self.of_terrain(spot, |content| still(content).map_or(0, of_code)), 1)];
        for (token, &code) in
            view.tokens.iter().enumerate().filter(|(_, code)| of_code(**code) != 0)
        {
            parts.push((self.token_is_at(token, spot, scene), of_code(code)));
        }
        let is_truth = view.palette.parts().all(|(code, _)| Bounds::TRUTH.contains(of_code(code)));
        Ok(if is_truth {
            self.terms.any(parts.into_iter().map(|part| part.0))
        } else {
            self.terms.sum(parts, 0)
        })
    }

    pub(super) fn is_wall(&mut self, spot: Spot, scene: &Scene) -> Lowered<Term> {
        let model = self.model;
        self.of_ground(spot, scene, |ground| model.is_wall(ground).into())
    }

    pub(super) fn is_open(&mut self, spot: Spot, scene: &Scene) -> Lowered<Term> {
        let obstacles = [self.is_wall(spot, scene)?, self.of_piece(spot, scene, |_| 1)?];
        let clear = obstacles.map(|obstacle| self.terms.not(obstacle));
        Ok(self.terms.all(clear))
    }

    pub(super) fn under_block(&mut self, spot: Spot, scene: &Scene) -> Lowered<Term> {
        if !self.view.palette.has_blocks() {
            return Ok(Term::FALSE);
        }
        self.of_piece(spot, scene, |part| (!part.shape.is_empty()).into())
    }
}
