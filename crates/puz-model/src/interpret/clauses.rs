//! Running a move's clauses. Each function says whether the move is still legal.

use std::collections::BTreeMap;

use super::Draft;
use crate::{
    At, Cell, Clause, Evaluator, ExprId, Halt, PieceWrite, Places, Slot, Span, State, Target, Value,
};

/// The values set outside their ranges. One is an error only if every clause passes, and none replaces it.
type Strays = BTreeMap<Slot, (Value, Span)>;

impl Evaluator<'_> {
    pub(super) fn run_phase(
        &mut self,
        clauses: &[Clause],
        state: &State,
        draft: &mut Draft,
    ) -> Result<bool, Halt> {
        let mut strays = Strays::new();
        let passed = self.run_clauses(clauses, state, draft, &mut strays)?;
        match strays.first_key_value().filter(|_| passed) {
            Some((&slot, (value, span))) => Err(self.model.out_of_range(slot, value)).at(*span),
            None => Ok(passed),
        }
    }

    fn run_clauses(
        &mut self,
        clauses: &[Clause],
        state: &State,
        draft: &mut Draft,
        strays: &mut Strays,
    ) -> Result<bool, Halt> {
        for clause in clauses {
            if !self.run_clause(clause, state, draft, strays)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn run_clause(
        &mut self,
        clause: &Clause,
        state: &State,
        draft: &mut Draft,
        strays: &mut Strays,
    ) -> Result<bool, Halt> {
        let model = self.model;
        match clause {
            Clause::When(condition) => return self.truth(*condition, state),
            Clause::Let(local, value) => {
                let value = self.value(*value, state)?;
                self.bind(*local, value);
            }
            Clause::Set { target, value } => {
                self.set(target, *value, state, &mut draft.next, strays)?
            }
            Clause::Put { write, cell } => {
                let cell = model.board.cell(&self.value(*cell, state)?);
                let needs_floor =
                    matches!(write.piece, PieceWrite::New(_)) && write.ground.is_none();
                if needs_floor && cell.is_some_and(|cell| draft.next.is_wall(model, cell)) {
                    return Ok(false);
                }
                return self.write(*write, None, cell, state, &mut draft.next);
            }
            Clause::Cycle { places: Places::Variables(targets), by } => {
                self.cycle_variables(targets, *by, state, &mut draft.next, strays)?
            }
            Clause::Cycle { places: Places::Cells(places), by } => {
                return self.cycle_cells(places, *by, state, &mut draft.next);
            }
            Clause::For { binders, body } => {
                return self.for_each_binding(binders, state, &mut |this, ()| {
                    this.run_clauses(body, state, draft, strays)
                });
            }
            Clause::If { branches, otherwise } => {
                let body = self.choose(branches, state)?.unwrap_or(otherwise);
                return self.run_clauses(body, state, draft, strays);
            }
            Clause::Cost(cost) => {
                draft.cost = model.unit.measure(&self.value(*cost, state)?).at(self.span(*cost))?
            }
        }
        Ok(true)
    }

    fn set(
        &mut self,
        target: &Target,
        value: ExprId,
        state: &State,
        next: &mut State,
        strays: &mut Strays,
    ) -> Result<(), Halt> {
        let indices = self.values(&target.indices, state)?;
        let value = self.value(value, state);
        // Most `set`s write one variable, which needs no list.
        if let (Ok(value), Some(slot)) = (&value, self.model.slot(target.var, &indices)) {
            self.store(target, slot, value, next, strays);
            return Ok(());
        }
        for (slot, value) in self.model.assign(target.var, &indices, value?).at(target.span)? {
            self.store(target, slot, &value, next, strays);
        }
        Ok(())
    }

    #[inline]
    fn store(
        &self,
        target: &Target,
        slot: Slot,
        value: &Value,
        next: &mut State,
        strays: &mut Strays,
    ) {
        match self.model.variables[target.var].range.position(value) {
            Some(position) => {
                next.values[slot] = position;
                strays.remove(&slot);
            }
            None => drop(strays.insert(slot, (value.clone(), target.span))),
        }
    }

    fn cycle_variables(
        &mut self,
        targets: &[Target],
        by: Option<ExprId>,
        state: &State,
        next: &mut State,
        strays: &mut Strays,
    ) -> Result<(), Halt> {
        let mut places = vec![];
        for target in targets {
            let slots = self
                .model
                .slots(target.var, &self.values(&target.indices, state)?)
                .at(target.span)?;
            places.extend(slots.into_iter().map(|slot| (slot, target)));
        }
        for (&(source, _), &(slot, target)) in self.cycled(&places, by, state)? {
            self.store(target, slot, &self.model.value(state, source), next, strays);
        }
        Ok(())
    }

    fn cycle_cells(
        &mut self,
        places: &[ExprId],
        by: Option<ExprId>,
        state: &State,
        next: &mut State,
    ) -> Result<bool, Halt> {
        let model = self.model;
        let mut cells = vec![];
        for &place in places {
            match self.value(place, state)? {
                Value::List(list) => cells
                    .extend(list.items().at(self.span(place))?.map(|name| model.board.cell(&name))),
                name => cells.push(model.board.cell(&name)),
            }
        }
        let is_loose = |state: &State, cell: Cell| {
            !state.is_wall(model, cell) && state.block_at(cell).is_none()
        };
        let usable =
            |cell: Option<Cell>| cell.filter(|&cell| is_loose(state, cell) && is_loose(next, cell));
        let Some(cells) = cells.into_iter().map(usable).collect::<Option<Vec<_>>>() else {
            return Ok(false);
        };
        for (&source, &cell) in self.cycled(&cells, by, state)? {
            next.set_piece(cell, state.content(model, source).piece);
        }
        Ok(true)
    }

    /// Each place, with the one that its content goes to.
    fn cycled<'p, T>(
        &mut self,
        places: &'p [T],
        by: Option<ExprId>,
        state: &State,
    ) -> Result<impl Iterator<Item = (&'p T, &'p T)> + use<'p, T>, Halt> {
        let by = by.map_or(Ok(1), |by| self.int(by, state))?;
        let shift = by.checked_rem_euclid(places.len() as i64).unwrap_or(0) as usize;
        Ok(places.iter().zip(places.iter().cycle().skip(shift)))
    }
}
