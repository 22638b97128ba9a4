//! The successors of packed states: by tables where there are some, and else by bytecode.

use puz_model::Cost;
use search_core::Budget;
use search_core::packed::{Operators, Stage, Trouble, Worker};

use super::sieve::Sieve;
use super::{COMMUTING, Packing};
use crate::ground::{MOST_AUTOS, Machine, MachineCode};

/// Runs bytecode on packed states.
pub struct Stepper<'a> {
    packing: &'a Packing<'a>,
    machine: Machine<'a>,
}

impl<'a> Stepper<'a> {
    pub fn new(packing: &'a Packing<'a>, code: &'a MachineCode) -> Self {
        let mut machine =
            Machine::new(code, packing.view(), packing.job.instance, packing.job.budget);
        machine.fields().copy_from_slice(&packing.format.layout.constants);
        Self { packing, machine }
    }

    /// Appends the successors in the order of the moves, and tells each one's cost.
    #[inline]
    pub fn successors(
        &mut self,
        state: &[u64],
        out: &mut Vec<u64>,
        mut visit: impl FnMut(Cost),
    ) -> Result<(), Trouble> {
        let (system, layout) = (&self.packing.compiled.system, &self.packing.format.layout);
        let only_effects = system.autos.is_empty() && system.view.tokens.len() < 2;
        layout.unpack(state, self.machine.fields());
        self.machine.successors(|action, fields, cost| {
            visit(cost);
            if !only_effects {
                return layout.pack(fields, out);
            }
            let first = out.len();
            out.extend(state.iter().copied());
            for &(field, _) in &system.moves[action].effects {
                layout.set(&mut out[first..], field, fields[field]);
            }
        })
    }
}

/// Makes the autos in each of some states.
pub fn settle(
    autos: &Operators,
    states: &mut [u64],
    words: usize,
    scratch: &mut Vec<u64>,
    budget: &Budget,
) -> Result<(), Trouble> {
    const TURNS_BETWEEN_POLLS: usize = 1 << 8;
    for state in states.chunks_exact_mut(words) {
        let mut turns = 0;
        while !autos.settle(state, scratch, TURNS_BETWEEN_POLLS) {
            turns += TURNS_BETWEEN_POLLS;
            (turns < MOST_AUTOS).ok_or(Trouble::Failed)?;
            budget.poll()?;
        }
    }
    Ok(())
}

/// Operators, the autos that follow them, and the `require`s that the results must meet.
pub struct Tabled<'a> {
    pub operators: &'a Operators,
    pub autos: Option<&'a Operators>,
    pub require: Option<&'a Sieve<'a>>,
    pub words: usize,
    pub budget: &'a Budget<'a>,
}

impl Stage for Tabled<'_> {
    fn worker(&self) -> Worker<'_> {
        let (mut require, mut found, mut scratch) =
            (self.require.map(Sieve::worker), vec![], vec![]);
        let mut expand = move |states: &[u64], out: &mut Vec<u64>| {
            let first = out.len();
            self.operators.expand(states, out);
            self.autos.map_or(Ok(()), |autos| {
                settle(autos, &mut out[first..], self.words, &mut scratch, self.budget)
            })
        };
        Box::new(move |states, out| {
            let Some(require) = &mut require else { return expand(states, out) };
            found.clear();
            expand(states, &mut found)?;
            require(&found, out)
        })
    }
}

/// Every move of a case.
pub struct Moves<'a> {
    packing: &'a Packing<'a>,
    tabled: Option<Tabled<'a>>,
    code: Option<&'a MachineCode>,
}

impl<'a> Moves<'a> {
    pub fn new(packing: &'a Packing<'a>, require: Option<&'a Sieve<'a>>) -> Self {
        let (tables, compiled) = (packing.format.tables.as_ref(), &packing.compiled);
        let code =
            tables.map_or_else(|| Some(compiled.code()), |it| it.leftover_code(&compiled.system));
        Self {
            packing,
            tabled: tables.map(|it| Tabled {
                operators: &it.operators,
                autos: it.autos.as_ref(),
                require,
                words: packing.format.layout.words,
                budget: packing.job.budget,
            }),
            code,
        }
    }
}

impl Stage for Moves<'_> {
    fn worker(&self) -> Worker<'_> {
        let mut tabled = self.tabled.as_ref().map(Tabled::worker);
        let mut stepper = self.code.map(|code| Stepper::new(self.packing, code));
        Box::new(move |states, out| {
            tabled.as_mut().map_or(Ok(()), |tabled| tabled(states, out))?;
            let Some(stepper) = &mut stepper else { return Ok(()) };
            let mut states = states.chunks_exact(self.packing.format.layout.words);
            states.try_for_each(|state| stepper.successors(state, out, drop))
        })
    }

    fn operators(&self) -> Option<&Operators> {
        let Tabled { operators, require, .. } = self.tabled.as_ref()?;
        let is_simple = self.packing.format.simple_tables().is_some() && require.is_none();
        (is_simple && self.packing.job.shortcuts.allow(COMMUTING)).then_some(operators)
    }
}
