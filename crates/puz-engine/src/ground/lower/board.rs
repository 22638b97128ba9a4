//! The expressions that look at the board.

use puz_model::{Expr, GoalPicture, GroundChange, KindSet, LabelTest, Selector, State, Thing};

use super::scene::Spot;
use super::symbolic::{Items, Scalar, Symbolic};
use super::{Lowered, Lowering, Scene, Stop, unfit};
use crate::ground::{Bounds, Field, Style, Term};

impl Lowering<'_> {
    pub(super) fn look(&mut self, expr: &Expr, scene: &Scene) -> Lowered<Symbolic> {
        let truth = match expr {
            Expr::Is(cell, what) => {
                let spot = self.value(*cell, scene).and_then(|cell| self.spot(&cell))?;
                let label = self.wanted_label(what, scene)?;
                self.holds(what, label, spot, scene)?
            }
            Expr::On(what, ground) => {
                let (spots, label) =
                    (self.spots_of(what, scene)?, self.wanted_label(ground, scene)?);
                let mut parts = vec![];
                if self.lone_kind(what).is_none() {
                    parts.push(self.terms.any(spots.iter().map(|spot| spot.0)));
                }
                for (present, spot) in spots {
                    let is_on = self.holds(ground, label, spot, scene)?;
                    parts.push(self.terms.implies(present, is_on));
                }
                self.terms.all(parts)
            }
            Expr::Never { in_line, what, directions } => {
                self.never(*in_line, what, *directions, scene)?
            }
            Expr::Label(kinds, cell) => {
                return self.value(*cell, scene).and_then(|cell| self.labels(kinds, &cell, scene));
            }
            Expr::CellsOf(what) => {
                let spots = self.spots_of(what, scene)?;
                return Ok(
                    self.named(spots, self.view.style != Style::Tokens || !what.needs_piece())
                );
            }
            Expr::OnlyCell(what) => return self.only_cell(what, scene),
            Expr::Neighbours { cell, directions } => {
                let spot = self.value(*cell, scene).and_then(|cell| self.spot(&cell))?;
                let spots = self.around(spot, *directions, false, scene)?;
                return Ok(self.named(spots, true));
            }
            Expr::Ray { cell, direction } => {
                let spot = self.value(*cell, scene).and_then(|cell| self.spot(&cell))?;
                let spots = self.around(spot, Some(*direction), true, scene)?;
                return Ok(self.named(spots, true));
            }
            _ => return unfit("the size of `boxes` reads the state"),
        };
        Ok(self.scalar(Scalar::Bool, truth))
    }

    pub(super) fn named(&mut self, spots: Vec<(Term, Spot)>, ordered: bool) -> Symbolic {
        Symbolic::list(Items {
            items: spots.into_iter().map(|(present, spot)| (present, self.name(spot))).collect(),
            ordered,
        })
    }

    pub(super) fn wanted_label(&mut self, what: &Selector, scene: &Scene) -> Lowered<Option<Term>> {
        what.label_expr().map(|label| self.int(label, scene)).transpose()
    }

    /// Whether the piece or the ground at a spot is such a thing.
    fn has(
        &mut self,
        kinds: &KindSet,
        spot: Spot,
        scene: &Scene,
        passes: &dyn Fn(Thing) -> bool,
    ) -> Lowered<Term> {
        let test = |thing: Thing| i64::from(kinds.contains(thing.kind) && passes(thing));
        let piece = if kinds.has_pieces() {
            self.of_piece(spot, scene, |part| test(part.thing))?
        } else {
            Term::FALSE
        };
        let ground =
            if kinds.has_ground() { self.of_ground(spot, scene, test)? } else { Term::FALSE };
        Ok(self.terms.any([piece, ground]))
    }

    pub(super) fn holds(
        &mut self,
        what: &Selector,
        label: Option<Term>,
        spot: Spot,
        scene: &Scene,
    ) -> Lowered<Term> {
        self.tick()?;
        let open = if what.open { self.is_open(spot, scene)? } else { Term::FALSE };
        let found = match label.map(|label| (label, self.terms.as_constant(label))) {
            None => self.has(&what.kinds, spot, scene, &|_| true)?,
            Some((_, Some(label))) => {
                self.has(&what.kinds, spot, scene, &|thing| thing.label == Some(label))?
            }
            Some((wanted, None)) => {
                let (labelled, label) = self.label(&what.kinds, spot, scene)?;
                let equal = self.terms.equal(label, wanted);
                self.terms.all([labelled, equal])
            }
        };
        Ok(self.terms.any([open, found]))
    }

    /// Goes on only if a cell passes a pattern's test, and binds its label if the test names it.
    pub(super) fn expect(&mut self, what: &Selector, spot: Spot, scene: &Scene) -> Lowered<()> {
        let of_kind = self.holds(what, None, spot, scene)?;
        self.assume(of_kind)?;
        match what.label {
            None => Ok(()),
            Some(LabelTest::Equal(label)) => {
                let label = self.int(label, scene)?;
                self.holds(what, Some(label), spot, scene).and_then(|holds| self.assume(holds))
            }
            Some(LabelTest::Bind(local)) => {
                let (labelled, label) = self.label(&what.kinds, spot, scene)?;
                self.bind(local, self.scalar(Scalar::Int, label));
                self.assume(labelled)
            }
        }
    }

    /// Whether there is a label to read, and the label.
    fn label(&mut self, kinds: &KindSet, spot: Spot, scene: &Scene) -> Lowered<(Term, Term)> {
        if kinds.has_pieces() && kinds.has_ground() {
            return unfit("one label is read from both pieces and floors");
        }
        let labelled = self.has(kinds, spot, scene, &|thing| thing.label.is_some())?;
        let label = |thing: Thing| thing.label.filter(|_| kinds.contains(thing.kind));
        // Where there is none, a real label keeps the bounds tight.
        let spare =
            self.view.palette.grounds().iter().find_map(|&ground| label(ground)).unwrap_or(0);
        let label = match kinds.has_pieces() {
            true => self.of_piece(spot, scene, |part| label(part.thing).unwrap_or(0))?,
            false => self.of_ground(spot, scene, |ground| label(ground).unwrap_or(spare))?,
        };
        Ok((labelled, label))
    }

    fn labels(&mut self, kinds: &KindSet, cell: &Symbolic, scene: &Scene) -> Lowered<Symbolic> {
        if cell.is_list() {
            return self.map_items(cell, &mut |this, cell| this.labels(kinds, cell, scene));
        }
        let spot = self.spot(cell)?;
        let (labelled, label) = self.label(kinds, spot, scene)?;
        self.fail_unless(labelled)?;
        Ok(self.scalar(Scalar::Int, label))
    }

    /// Each place that may pass, with whether it does. Tokens come in no order.
    pub(super) fn spots_of(
        &mut self,
        what: &Selector,
        scene: &Scene,
    ) -> Lowered<Vec<(Term, Spot)>> {
        if let Some(spot) = self.settled_spot(what, scene) {
            return Ok(vec![(Term::TRUE, spot)]);
        }
        let (view, label) = (self.view, self.wanted_label(what, scene)?);
        let candidates: Vec<_> = if view.style == Style::Tokens && what.needs_piece() {
            let mut spots: Vec<_> =
                (0..view.tokens.len()).map(|token| self.token_spot(token, scene)).collect();
            if what.kinds.ids().iter().any(|&kind| view.census.is_still(kind)) {
                self.read_case = true;
                let pictured = State::pictured(self.model, &self.evaluator.instance.picture).pieces;
                let still = pictured.iter().filter(|(_, piece)| {
                    view.census.is_still(piece.kind) && what.kinds.contains(piece.kind)
                });
                spots.extend(still.map(|entry| self.cell_spot(entry.0)));
            }
            spots
        } else if u64::from(view.frame.cell_count()) > self.allowance / 64 {
            return unfit("a list of the cells of a large board reads the state");
        } else {
            (0..view.frame.cell_count()).map(|cell| self.cell_spot(cell)).collect()
        };
        let mut spots = vec![];
        for (candidate, spot) in candidates.into_iter().enumerate() {
            let present = match view
                .tokens
                .get(candidate)
                .filter(|_| what.needs_piece())
                .and_then(|&code| view.palette.part(code))
            {
                Some(token) if !what.kinds.contains(token.thing.kind) => Term::FALSE,
                Some(token) => label.map_or(Term::TRUE, |label| {
                    token.thing.label.map_or(Term::FALSE, |own| self.terms.is(label, own))
                }),
                None => self.holds(what, label, spot, scene)?,
            };
            spots.extend((present != Term::FALSE).then_some((present, spot)));
        }
        Ok(spots)
    }

    fn only_cell(&mut self, what: &Selector, scene: &Scene) -> Lowered<Symbolic> {
        let spots = self.spots_of(what, scene)?;
        if self.lone_kind(what).is_none() {
            let count = self.terms.sum(spots.iter().map(|spot| (spot.0, 1)), 0);
            let is_one = self.terms.is(count, 1);
            self.fail_unless(is_one)?;
        }
        let index = match spots.iter().position(|spot| spot.0 == Term::TRUE) {
            Some(certain) => self.terms.constant(certain as i64),
            None if spots.is_empty() => return Err(Stop::Dead),
            None => {
                let index = self.terms.sum(spots.iter().map(|spot| spot.0).zip(0..), 0);
                self.terms.narrow(index, Bounds::new(0, spots.len() as i64 - 1))
            }
        };
        let names: Vec<_> = spots.into_iter().map(|spot| self.name(spot.1)).collect();
        self.select(index, &names)
    }

    pub(super) fn looks_like(&mut self, goal: &GoalPicture, scene: &Scene) -> Lowered<Term> {
        let (view, model, instance) = (self.view, self.model, self.evaluator.instance);
        let shown = State::pictured(model, &goal.picture);
        let mut codes = std::collections::BTreeMap::new();
        for &(cell, piece) in &shown.pieces {
            codes.insert(cell, view.palette.piece_code(piece).unwrap_or(-1));
        }
        for block in &shown.blocks {
            codes.extend(
                view.palette.block_codes(instance, block).unwrap_or(vec![(block.cells[0], -1)]),
            );
        }
        let mut parts = vec![];
        for cell in 0..view.frame.cell_count() {
            let Some(wanted) = goal.wanted(model, cell) else { continue };
            self.tick()?;
            let (spot, code) = (self.cell_spot(cell), codes.get(&cell).copied().unwrap_or(0));
            parts.push(match view.style {
                Style::Tokens if code == 0 => {
                    self.of_piece(spot, scene, |_| 1).map(|taken| self.terms.not(taken))?
                }
                Style::Tokens => {
                    self.of_piece(spot, scene, |part| (Some(part.thing) == wanted.piece).into())?
                }
                _ => self.terms.is(scene.get(view.id(Field::Piece(cell))), code),
            });
            if model.ground_change == GroundChange::Written {
                parts.push(self.of_ground(spot, scene, |ground| (ground == wanted.ground).into())?);
            }
        }
        Ok(self.terms.all(parts))
    }
}
