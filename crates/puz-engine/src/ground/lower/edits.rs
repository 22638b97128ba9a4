//! Building the state after a move.

use std::collections::BTreeMap;

use puz_model::{NewThing, PieceWrite, Slot, Thing, Write};

use super::scene::Spot;
use super::{Lowered, Lowering, Scene, unfit};
use crate::ground::{Field, Style, Term};

/// Where the piece that is written to a cell comes from.
#[derive(Clone, Copy)]
pub(super) enum Source {
    /// A palette code, or 0 for none.
    Code(Term),
    /// Whatever was there before the move.
    Spot(Spot),
}

/// A move, part way through.
#[derive(Clone)]
pub(super) struct Draft {
    /// What expressions read.
    pub before: Scene,
    pub next: Scene,
    pub cost: Term,
    /// For each slot that was set, whether its latest value is out of range.
    pub strays: BTreeMap<Slot, Term>,
    /// Tokens move only at the end of a phase, once it is known which writes stand.
    token_writes: Vec<(Term, Spot, Source)>,
}

impl Draft {
    pub fn new(scene: &Scene, cost: Term) -> Self {
        Self {
            before: scene.clone(),
            next: scene.clone(),
            cost,
            strays: BTreeMap::new(),
            token_writes: vec![],
        }
    }
}

impl Lowering<'_> {
    /// Where `active` holds, the move is legal only if the condition does.
    pub(super) fn guard(&mut self, active: Term, condition: Term) -> Lowered<()> {
        let guard =
            if active == Term::TRUE { condition } else { self.terms.implies(active, condition) };
        self.assume(guard)
    }

    pub(super) fn forbid(&mut self, active: Term, condition: Term) -> Lowered<()> {
        let allowed = self.terms.not(condition);
        self.guard(active, allowed)
    }

    /// The spot must be on the board.
    pub(super) fn place(
        &mut self,
        active: Term,
        spot: Spot,
        source: Source,
        draft: &mut Draft,
    ) -> Lowered<()> {
        if self.view.style == Style::Tokens {
            draft.token_writes.push((active, spot, source));
            return Ok(());
        }
        let code = match source {
            Source::Code(code) => code,
            Source::Spot(source) => self.code_at(source, Field::Piece(0), &draft.before)?,
        };
        self.write_cell(active, spot, Field::Piece(0), code, draft)
    }

    fn write_cell(
        &mut self,
        active: Term,
        spot: Spot,
        first: Field,
        code: Term,
        draft: &mut Draft,
    ) -> Lowered<()> {
        let (on_board, field) = self.cell_field(spot, first);
        if on_board == Term::FALSE {
            Ok(())
        } else {
            self.write_field(active, field, code, &mut draft.next)
        }
    }

    /// The code of a new thing. One that the palette lacks is left to the interpreter.
    fn made(
        &mut self,
        active: Term,
        thing: NewThing,
        scene: &Scene,
        code: impl Fn(Thing) -> Option<i64>,
    ) -> Lowered<Term> {
        let made = self.under(active, |this| {
            let label = thing.label.map_or(Ok(Term::ZERO), |label| this.int(label, scene))?;
            let code = |label| code(Thing { kind: thing.kind, label: thing.label.map(|_| label) });
            let is_missing = this.terms.map(label, |label| code(label).is_none().into());
            this.fail_if(is_missing)?;
            Ok(this.terms.map(label, |label| code(label).unwrap_or(0)))
        })?;
        Ok(made.unwrap_or(Term::ZERO))
    }

    /// Rewrites one cell, as a pattern or a `put` does.
    pub(super) fn write(
        &mut self,
        active: Term,
        write: Write,
        spot: Spot,
        copied: Spot,
        draft: &mut Draft,
    ) -> Lowered<()> {
        let palette = &self.view.palette;
        let (on_board, covered) = (self.on_board(spot), self.under_block(spot, &draft.next)?);
        // Where the terrain says that a cell is no wall, it is on the board too.
        let wall = self.is_wall(spot, &draft.next)?;
        let floor = self.terms.not(wall);
        let is_floor = floor == Term::TRUE || {
            let known = self.terms.all(self.path.iter().copied().chain([active, wall]));
            known == Term::FALSE
        };
        if !is_floor {
            self.guard(active, on_board)?;
        }
        self.forbid(active, covered)?;
        let source = match write.piece {
            PieceWrite::Keep => None,
            PieceWrite::Clear => Some(Source::Code(Term::ZERO)),
            PieceWrite::Copy(_) => Some(Source::Spot(copied)),
            PieceWrite::New(piece) => {
                Some(Source::Code(
                    self.made(active, piece, &draft.before, |piece| palette.piece_code(piece))?,
                ))
            }
        };
        if let Some(source) = source {
            self.place(active, spot, source, draft)?;
        }
        let (written, ground) = match write.ground {
            Some(ground) => (
                active,
                self.made(active, ground, &draft.before, |ground| palette.ground_code(ground))?,
            ),
            None if is_floor
                || source.is_none()
                || self.model.ground_change == puz_model::GroundChange::Never =>
            {
                return Ok(());
            }
            None => (
                self.terms.all([active, wall]),
                self.terms.constant(palette.ground_code(Thing::FLOOR).unwrap_or(0)),
            ),
        };
        if self.view.style == Style::Tokens {
            self.fail_if(written)
        } else {
            self.write_cell(written, spot, Field::Ground(0), ground, draft)
        }
    }

    /// Ends a phase. What it has made is what the next one reads.
    pub(super) fn commit(&mut self, draft: &mut Draft) -> Lowered<()> {
        let strays = self.terms.any(std::mem::take(&mut draft.strays).into_values());
        self.fail_if(strays)?;
        let writes = std::mem::take(&mut draft.token_writes);
        if !writes.is_empty() {
            self.move_tokens(&writes, draft)?;
        }
        self.keep_anchors(draft)?;
        draft.before = draft.next.clone();
        Ok(())
    }

    /// A move that changes how many tokens there are is left to the interpreter.
    fn move_tokens(&mut self, writes: &[(Term, Spot, Source)], draft: &mut Draft) -> Lowered<()> {
        let view = self.view;
        let mut standing = vec![];
        for (at, &(active, spot, source)) in writes.iter().enumerate() {
            let mut stands = vec![active];
            for &(later_active, later, _) in &writes[at + 1..] {
                let same = self.same_spot(spot, later);
                let overwritten = self.terms.all([later_active, same]);
                stands.push(self.terms.not(overwritten));
                self.tick()?;
            }
            let stands = self.terms.all(stands);
            if let Source::Code(code) = source {
                let is_own = |code| {
                    code == 0 || view.tokens.iter().filter(|&&token| token == code).count() == 1
                };
                if !self.terms.as_constant(code).is_some_and(is_own) {
                    return unfit("pieces appear or change");
                }
            }
            standing.push((stands, spot, source));
        }
        for (token, &code) in view.tokens.iter().enumerate() {
            let (mut place, mut arrivals, mut overwritten) =
                (self.token_spot(token, &draft.before), vec![], vec![]);
            for &(stands, spot, source) in &standing {
                let is_it = match source {
                    Source::Code(made) => self.terms.is(made, code),
                    Source::Spot(source) => self.token_is_at(token, source, &draft.before),
                };
                let is_here = self.token_is_at(token, spot, &draft.before);
                let (arrives, spot) = (self.terms.all([stands, is_it]), self.wrapped(spot));
                place = Spot {
                    row: self.terms.if_else(arrives, spot.row, place.row),
                    col: self.terms.if_else(arrives, spot.col, place.col),
                };
                arrivals.push((arrives, 1));
                overwritten.push(self.terms.all([stands, is_here]));
            }
            if view
                .palette
                .part(code)
                .is_some_and(|part| !view.census.is_conserved(part.thing.kind))
            {
                let overwritten = self.terms.any(overwritten);
                let change = self.terms.sum(arrivals.into_iter().chain([(overwritten, -1)]), 0);
                let is_kept = self.terms.is(change, 0);
                if is_kept == Term::FALSE {
                    return unfit("pieces appear or go");
                }
                self.fail_unless(is_kept)?;
            }
            draft.next.set(view.id(Field::Row(token)), place.row);
            draft.next.set(view.id(Field::Col(token)), place.col);
        }
        Ok(())
    }
}
