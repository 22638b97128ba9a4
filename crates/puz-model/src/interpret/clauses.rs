//! Running a move's clauses. Each function says whether the move is still legal.

use std::collections::BTreeMap;

use super::Draft;
use crate::{
    At, Cell, Clause, Evaluator, ExprId, Halt, PieceWrite, Places, Slot, Span, State, Target, Value,
};

/// What variables are to become. Ranges are checked only once every clause has passed.
type Assignments = BTreeMap<Slot, (Value, Span)>;

impl Evaluator<'_> {
    pub(super) fn run_phase(
        &mut self,
        clauses: &[Clause],
        state: &State,
        draft: &mut Draft,
    ) -> Result<bool, Halt> {
        let mut assignments = Assignments::new();
        if !self.run_clauses(clauses, state, draft, &mut assignments)? {
            return Ok(false);
        }
        for (slot, (value, span)) in assignments {
            draft.next.values[slot] = self.model.position_in_range(slot, &value).at(span)?;
        }
        Ok(true)
    }

    fn run_clauses(
        &mut self,
        clauses: &[Clause],
        state: &State,
        draft: &mut Draft,
        assignments: &mut Assignments,
    ) -> Result<bool, Halt> {
        for clause in clauses {
            if !self.run_clause(clause, state, draft, assignments)? {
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
        assignments: &mut Assignments,
    ) -> Result<bool, Halt> {
        let model = self.model;
        match clause {
            Clause::When(condition) => return self.truth(*condition, state),
            Clause::Let(local, value) => {
                let value = self.value(*value, state)?;
                self.bind(*local, value);
            }
            Clause::Set { target, value } => self.set(target, *value, state, assignments)?,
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
                self.cycle_variables(targets, *by, state, assignments)?
            }
            Clause::Cycle { places: Places::Cells(places), by } => {
                return self.cycle_cells(places, *by, state, &mut draft.next);
            }
            Clause::For { binders, body } => {
                return self.for_each_binding(binders, state, &mut |this, ()| {
                    this.run_clauses(body, state, draft, assignments)
                });
            }
            Clause::If { branches, otherwise } => {
                let body = self.choose(branches, state)?.unwrap_or(otherwise);
                return self.run_clauses(body, state, draft, assignments);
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
        assignments: &mut Assignments,
    ) -> Result<(), Halt> {
        let indices = self.values(&target.indices, state)?;
        let value = self.value(value, state)?;
        for (slot, value) in self.model.assign(target.var, &indices, value).at(target.span)? {
            assignments.insert(slot, (value, target.span));
        }
        Ok(())
    }

    fn cycle_variables(
        &mut self,
        targets: &[Target],
        by: Option<ExprId>,
        state: &State,
        assignments: &mut Assignments,
    ) -> Result<(), Halt> {
        let mut places = vec![];
        for target in targets {
            let slots = self
                .model
                .slots(target.var, &self.values(&target.indices, state)?)
                .at(target.span)?;
            places.extend(slots.into_iter().map(|slot| (slot, target.span)));
        }
        for (&(source, _), &(slot, span)) in self.cycled(&places, by, state)? {
            assignments.insert(slot, (self.model.value(state, source), span));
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
