//! Clauses. Each runs where `active` holds, so that both sides of an `if` become one action.

use puz_model::{Clause, ExprId, PieceWrite, Places, Target, Value, VarId};

use super::edits::{Draft, Source};
use super::symbolic::{Scalar, Symbolic};
use super::{Lowered, Lowering, Scene, unfit};
use crate::ground::{Arithmetic, Term};

impl Lowering<'_> {
    pub(super) fn clauses(
        &mut self,
        clauses: &[Clause],
        active: Term,
        draft: &mut Draft,
    ) -> Lowered<()> {
        for clause in clauses.iter().take_while(|_| active != Term::FALSE) {
            // What fails for certain ends only its own branch.
            if !self.clause(clause, active, draft)? {
                return if active == Term::TRUE { Err(super::Stop::Dead) } else { Ok(()) };
            }
        }
        Ok(())
    }

    /// Says whether what follows can run.
    fn clause(&mut self, clause: &Clause, active: Term, draft: &mut Draft) -> Lowered<bool> {
        macro_rules! read {
            ($lower:expr) => {
                match self.under(active, $lower)? {
                    Some(value) => value,
                    None => return Ok(false),
                }
            };
        }
        let scene = &draft.before.clone();
        match clause {
            Clause::When(condition) => {
                let condition = read!(|this| this.truth(*condition, scene));
                self.guard(active, condition)?;
            }
            Clause::Let(local, value) => {
                let value = read!(|this| this.value(*value, scene));
                self.bind(*local, value);
            }
            Clause::Set { target, value } => {
                for (present, slot, value) in read!(|this| this.assignments(target, *value, scene))
                {
                    let active = self.terms.all([active, present]);
                    self.assign(active, target.var, slot, &value, draft)?;
                }
            }
            Clause::Put { write, cell } => {
                let spot = read!(|this| this.value(*cell, scene).and_then(|cell| this.spot(&cell)));
                if matches!(write.piece, PieceWrite::New(_)) && write.ground.is_none() {
                    let wall = self.is_wall(spot, &draft.next)?;
                    self.forbid(active, wall)?;
                }
                self.write(active, *write, spot, spot, draft)?;
            }
            Clause::Cycle { places: Places::Variables(targets), by } => {
                let places = read!(|this| this.variable_places(targets, scene));
                for (turned, shift) in read!(|this| this.turns(*by, places.len(), scene)) {
                    let active = self.terms.all([active, turned]);
                    for (source, target) in places.iter().zip(places.iter().cycle().skip(shift)) {
                        let value = self.read_slot(source.0, source.1, scene)?;
                        self.assign(active, target.0, target.1, &value, draft)?;
                    }
                }
            }
            Clause::Cycle { places: Places::Cells(places), by } => {
                let spots = read!(|this| this.cell_places(places, scene));
                for &spot in &spots {
                    for state in [scene, &draft.next.clone()] {
                        let fixed = [self.is_wall(spot, state)?, self.under_block(spot, state)?];
                        fixed.into_iter().try_for_each(|fixed| self.forbid(active, fixed))?;
                    }
                }
                for (turned, shift) in read!(|this| this.turns(*by, spots.len(), scene)) {
                    let active = self.terms.all([active, turned]);
                    for (source, target) in spots.iter().zip(spots.iter().cycle().skip(shift)) {
                        self.place(active, *target, Source::Spot(*source), draft)?;
                    }
                }
            }
            Clause::For { binders, body } => {
                let ordered = self.bind_from(binders, active, scene, &mut |this, present| {
                    this.clauses(body, present, draft)
                })?;
                if !ordered
                    && !body
                        .iter()
                        .all(|clause| matches!(clause, Clause::When(_) | Clause::Let(..)))
                {
                    return unfit("a `for` writes in the order of the moving pieces");
                }
            }
            Clause::If { branches, otherwise } => {
                let mut untaken = active;
                for (condition, body) in branches {
                    let Some(condition) =
                        self.under(untaken, |this| this.truth(*condition, scene))?
                    else {
                        return Ok(true);
                    };
                    let (taken, passed) =
                        (self.terms.all([untaken, condition]), self.terms.not(condition));
                    self.clauses(body, taken, draft)?;
                    untaken = self.terms.all([untaken, passed]);
                }
                self.clauses(otherwise, untaken, draft)?;
            }
            Clause::Cost(cost) => {
                let cost = read!(|this| this.cost(*cost, scene));
                draft.cost = self.terms.if_else(active, cost, draft.cost);
            }
        }
        Ok(true)
    }

    /// In the model's unit.
    fn cost(&mut self, cost: ExprId, scene: &Scene) -> Lowered<Term> {
        let (cost, unit) = (self.value(cost, scene)?, self.model.unit);
        if let Symbolic::Scalar(Scalar::Int, cost) = cost {
            let is_fine = self.terms.at_least(cost, 0);
            self.fail_unless(is_fine)?;
            let cost = self.terms.binary(Arithmetic::Max, cost, Term::ZERO);
            return Ok(self.terms.sum([(cost, unit.one() as i64)], 0));
        }
        let cost = self.tabulate(&[&cost], |values| {
            unit.measure(&values[0]).map(|cost| Value::Int(cost as i64))
        })?;
        self.as_int(&cost)
    }

    /// Whether each slot is set, the slot, and its value.
    fn assignments(
        &mut self,
        target: &Target,
        value: ExprId,
        scene: &Scene,
    ) -> Lowered<Vec<(Term, Term, Symbolic)>> {
        let indices = self.values(&target.indices, scene)?;
        let value = self.value(value, scene)?;
        let picked = self.pick_slots(target.var, &indices)?;
        if !picked.is_list || !value.is_list() {
            return Ok(picked
                .slots
                .into_iter()
                .map(|(present, slot)| (present, slot, value.clone()))
                .collect());
        }
        let is_fixed = picked.ordered && picked.slots.iter().all(|slot| slot.0 == Term::TRUE);
        let holds_lists =
            matches!(self.model.variables[target.var].range.list().get(0), Some(Value::List(_)));
        let Some(values) = self.flat_items(&value)?.filter(|_| is_fixed && !holds_lists) else {
            return unfit("a list of varying length is set");
        };
        self.or_fail(if values.len() == picked.slots.len() { Ok(()) } else { Err(()) })?;
        Ok(picked
            .slots
            .into_iter()
            .zip(values)
            .map(|((present, slot), value)| (present, slot, value))
            .collect())
    }

    /// The items of a list and of the lists in it, if it is known which are there.
    fn flat_items(&mut self, value: &Symbolic) -> Lowered<Option<Vec<Symbolic>>> {
        if !value.is_list() {
            return Ok(Some(vec![value.clone()]));
        }
        let Some(items) = self.as_items(value)?.fixed() else { return Ok(None) };
        let parts =
            items.iter().map(|item| self.flat_items(item)).collect::<Lowered<Option<Vec<_>>>>()?;
        Ok(parts.map(|parts| parts.concat()))
    }

    fn assign(
        &mut self,
        active: Term,
        var: VarId,
        slot: Term,
        value: &Symbolic,
        draft: &mut Draft,
    ) -> Lowered<()> {
        let (position, inside) = self.position(&self.model.variables[var].range, value)?;
        let strays = self.terms.not(inside);
        for candidate in self.terms.bounds(slot).values() {
            let earlier = draft.strays.get(&(candidate as usize)).copied().unwrap_or(Term::FALSE);
            if earlier != strays {
                let picked = self.terms.is(slot, candidate);
                let written = self.terms.all([active, picked]);
                draft
                    .strays
                    .insert(candidate as usize, self.terms.if_else(written, strays, earlier));
            }
        }
        self.write_field(active, slot, position, &mut draft.next)
    }

    fn variable_places(
        &mut self,
        targets: &[Target],
        scene: &Scene,
    ) -> Lowered<Vec<(VarId, Term)>> {
        let mut places = vec![];
        for target in targets {
            let indices = self.values(&target.indices, scene)?;
            let picked = self.pick_slots(target.var, &indices)?;
            if !picked.ordered || picked.slots.iter().any(|slot| slot.0 != Term::TRUE) {
                return unfit("a `cycle` varies in length");
            }
            places.extend(picked.slots.into_iter().map(|slot| (target.var, slot.1)));
        }
        Ok(places)
    }

    /// A longer cycle that names a cell twice may copy a piece, and is left to the interpreter.
    fn cell_places(
        &mut self,
        places: &[ExprId],
        scene: &Scene,
    ) -> Lowered<Vec<super::scene::Spot>> {
        let mut spots = vec![];
        for place in self.values(places, scene)? {
            let Some(cells) = self.flat_items(&place)? else {
                return unfit("a `cycle` varies in length");
            };
            spots.extend(cells.iter().map(|cell| self.spot(cell)).collect::<Lowered<Vec<_>>>()?);
        }
        for later in (0..spots.len()).filter(|_| spots.len() > 2) {
            for earlier in 0..later {
                let same = self.same_spot(spots[earlier], spots[later]);
                self.tick()?;
                self.fail_if(same)?;
            }
        }
        Ok(spots)
    }

    /// Each number of places that a cycle may turn by, with whether it does.
    fn turns(
        &mut self,
        by: Option<ExprId>,
        length: usize,
        scene: &Scene,
    ) -> Lowered<Vec<(Term, usize)>> {
        let (by, length) = (
            by.map_or(Ok(Term::ONE), |by| self.int(by, scene))?,
            self.terms.constant(length as i64),
        );
        let shift = self.terms.binary(Arithmetic::Remainder, by, length);
        Ok(self
            .terms
            .bounds(shift)
            .values()
            .map(|places| (self.terms.is(shift, places), places as usize))
            .collect())
    }
}
