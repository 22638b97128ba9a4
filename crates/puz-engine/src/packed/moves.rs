//! The successors of packed states: by tables where there are some, and else by bytecode.

use puz_model::Cost;
use search_core::packed::{Failed, Operators, Stage, Worker};

use super::Packing;
use super::sieve::Sieve;
use crate::ground::{Machine, MachineCode};

/// Runs bytecode on packed states.
pub struct Stepper<'a> {
    packing: &'a Packing<'a>,
    machine: Machine<'a>,
}

impl<'a> Stepper<'a> {
    pub fn new(packing: &'a Packing<'a>, code: &'a MachineCode) -> Self {
        let mut machine = Machine::new(code, packing.view(), packing.job.instance);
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
    ) -> Result<(), Failed> {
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

/// Operators, and the `require`s that their results must meet.
pub struct Tabled<'a> {
    pub operators: &'a Operators,
    pub require: Option<&'a Sieve<'a>>,
}

impl Stage for Tabled<'_> {
    fn worker(&self) -> Worker<'_> {
        let Some(require) = self.require else {
            return Box::new(|states, out| {
                self.operators.expand(states, out);
                Ok(())
            });
        };
        let (mut require, mut found) = (require.worker(), vec![]);
        Box::new(move |states, out| {
            found.clear();
            self.operators.expand(states, &mut found);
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
            tabled: tables.map(|it| Tabled { operators: &it.operators, require }),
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
}
