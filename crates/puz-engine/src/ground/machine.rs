//! Runs a whole system as bytecode: moves, autos and `require`.

use std::ops::Range;

use puz_model::{Cost, Instance};
use search_core::packed::{Failed, Trouble};
use search_core::{Budget, Meter};

use super::agenda::{ActionCode, Agenda};
use super::{Bytecode, FieldId, Routine, System, Term, Terrain, View};

/// Past this it may be a loop, which the interpreter can name.
pub const MOST_AUTOS: usize = 1 << 20;

/// A system, compiled. Threads and cases may share it.
#[derive(Debug)]
pub struct MachineCode {
    move_code: Bytecode,
    moves: Agenda,
    settle_code: Bytecode,
    autos: Agenda,
    require_fails: Routine,
    require: Routine,
    must_settle: bool,
}

impl MachineCode {
    pub fn new(system: &System) -> Self {
        Self::of_moves(system, &|_| true)
    }

    /// Only the moves with those indices are tried.
    pub fn of_moves(system: &System, is_wanted: &dyn Fn(usize) -> bool) -> Self {
        let (mut move_code, mut settle_code) =
            (Bytecode::new(&system.view), Bytecode::new(&system.view));
        Self {
            moves: Agenda::new(&system.moves, is_wanted, system, &mut move_code),
            require_fails: settle_code.routine(&system.terms, system.require.fails, &[]),
            require: settle_code.routine(&system.terms, system.require.value, &[]),
            autos: Agenda::new(&system.autos, &|_| true, system, &mut settle_code),
            must_settle: !system.autos.is_empty()
                || system.require.value != Term::TRUE
                || system.require.fails != Term::FALSE,
            move_code,
            settle_code,
        }
    }
}

/// One thread's means of finding successors.
pub struct Machine<'a> {
    code: &'a MachineCode,
    instance: &'a Instance,
    view: &'a View,
    terrain: Terrain<'a>,
    current: Vec<i64>,
    next: Vec<i64>,
    candidates: Vec<u32>,
    auto_candidates: Vec<u32>,
    /// What the next auto sets.
    changes: Vec<(FieldId, i64)>,
    meter: Meter<'a>,
}

impl<'a> Machine<'a> {
    pub fn new(
        code: &'a MachineCode,
        view: &'a View,
        instance: &'a Instance,
        budget: &'a Budget<'a>,
    ) -> Self {
        let (current, next) = (code.move_code.registers(), code.settle_code.registers());
        Self {
            code,
            instance,
            view,
            terrain: Terrain::new(instance, view),
            current,
            next,
            candidates: vec![],
            auto_candidates: vec![],
            changes: vec![],
            meter: budget.meter(),
        }
    }

    /// The fields of the state to be expanded, for the caller to set.
    #[inline]
    pub fn fields(&mut self) -> &mut [i64] {
        &mut self.current[..self.view.fields.len()]
    }

    /// Visits each legal move's index in the system, the fields that it leads to, and its cost.
    #[inline]
    pub fn successors(
        &mut self,
        mut visit: impl FnMut(usize, &[i64], Cost),
    ) -> Result<(), Trouble> {
        let (code, view, count) = (self.code, self.view, self.view.fields.len());
        code.move_code.run(&code.moves.prelude, &mut self.current, &self.terrain);
        code.moves.candidates(&self.current, &mut self.candidates);
        for at in 0..self.candidates.len() {
            let index = self.candidates[at] as usize;
            let action = &code.moves.actions[index];
            for edge in edges(self.instance, view, action, &self.current) {
                if !attempt(
                    &code.move_code,
                    action,
                    edge,
                    self.instance,
                    view,
                    &mut self.current,
                    &self.terrain,
                )? {
                    continue;
                }
                self.next[..count].copy_from_slice(&self.current[..count]);
                action
                    .effects
                    .iter()
                    .for_each(|&(field, register)| self.next[field] = self.current[register]);
                view.sort_tokens(&mut self.next);
                if !code.must_settle || self.settle()? {
                    visit(index, &self.next[..count], self.current[action.cost] as Cost);
                }
            }
        }
        Ok(())
    }

    /// Makes the autos, and says whether every `require` then holds.
    fn settle(&mut self) -> Result<bool, Trouble> {
        let code = self.code;
        for _ in 0..MOST_AUTOS {
            if !self.find_auto()? {
                let mut holds =
                    |routine| code.settle_code.run(routine, &mut self.next, &self.terrain);
                return if holds(&code.require_fails) {
                    Err(Trouble::Failed)
                } else {
                    Ok(holds(&code.require))
                };
            }
            self.changes.iter().for_each(|&(field, value)| self.next[field] = value);
            self.view.sort_tokens(&mut self.next);
            self.meter.work(1)?;
        }
        Err(Trouble::Failed)
    }

    /// Notes the changes of the first auto that makes any, and says whether there is one.
    fn find_auto(&mut self) -> Result<bool, Failed> {
        let (code, view) = (self.code, self.view);
        code.settle_code.run(&code.autos.prelude, &mut self.next, &self.terrain);
        code.autos.candidates(&self.next, &mut self.auto_candidates);
        let mut first: Option<(usize, [i64; 2])> = None;
        for action in self.auto_candidates.iter().map(|&index| &code.autos.actions[index as usize])
        {
            // Only tokens can put a later action of one binding first.
            if first.is_some_and(|place| place.0 != action.binding || view.tokens.len() < 2) {
                break;
            }
            for edge in edges(self.instance, view, action, &self.next) {
                if attempt(
                    &code.settle_code,
                    action,
                    edge,
                    self.instance,
                    view,
                    &mut self.next,
                    &self.terrain,
                )? {
                    let place = (action.binding, action.from.map(|register| self.next[register]));
                    let changes = action
                        .effects
                        .iter()
                        .map(|&(field, register)| (field, self.next[register]));
                    if first.is_none_or(|earliest| place < earliest)
                        && changes_state(view, changes.clone(), &self.next)
                    {
                        first = Some(place);
                        self.changes.clear();
                        self.changes.extend(changes);
                    }
                }
            }
        }
        Ok(first.is_some())
    }
}

/// Equal tokens that only trade places change nothing.
fn changes_state(
    view: &View,
    mut changes: impl Iterator<Item = (FieldId, i64)>,
    registers: &[i64],
) -> bool {
    if view.tokens.len() < 2 {
        return changes.any(|(field, value)| registers[field] != value);
    }
    let mut next = registers[..view.fields.len()].to_vec();
    changes.for_each(|(field, value)| next[field] = value);
    view.sort_tokens(&mut next);
    next != registers[..view.fields.len()]
}

/// The edges for which an action is tried. One that follows none is tried once.
#[inline]
fn edges(instance: &Instance, view: &View, action: &ActionCode, registers: &[i64]) -> Range<usize> {
    let Some((token, graph)) = action.along_edges.zip(instance.model.board.graph()) else {
        return 0..1;
    };
    let (starts, node) = (&graph.adjacency().starts, view.token_cell(registers, token) as usize);
    starts[node] as usize..starts[node + 1] as usize
}

#[inline]
fn attempt(
    code: &Bytecode,
    action: &ActionCode,
    edge: usize,
    instance: &Instance,
    view: &View,
    registers: &mut [i64],
    terrain: &Terrain,
) -> Result<bool, Failed> {
    if let Some((_, graph)) = action.along_edges.zip(instance.model.board.graph()) {
        let adjacency = graph.adjacency();
        registers[view.edge_target()] = i64::from(adjacency.targets[edge]) + 1;
        registers[view.edge_weight()] =
            adjacency.weights.as_ref().map_or(0, |weights| weights[edge] as i64);
    }
    if action.fails.as_ref().is_some_and(|fails| code.run(fails, registers, terrain)) {
        return Err(Failed);
    }
    Ok(code.run(&action.apply, registers, terrain))
}
