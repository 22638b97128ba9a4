//! Runs one truth as bytecode.

use puz_model::Instance;

use search_core::packed::Failed;

use super::{Bytecode, Checked, FieldId, Routine, Terms, Terrain, View};

/// A [`Condition`], compiled, with registers of its own.
#[derive(Clone)]
pub struct Tester<'a> {
    code: Bytecode,
    fails: Routine,
    holds: Routine,
    read: Vec<FieldId>,
    registers: Vec<i64>,
    terrain: Terrain<'a>,
}

impl<'a> Tester<'a> {
    pub fn new(terms: &Terms, truth: Checked, view: &View, instance: &'a Instance) -> Self {
        let mut code = Bytecode::new(view);
        let [fails, holds] = [truth.fails, truth.value].map(|term| code.routine(terms, term, &[]));
        let read = terms.fields([truth.value, truth.fails]);
        Self {
            registers: code.registers(),
            code,
            fails,
            holds,
            read,
            terrain: Terrain::new(instance, view),
        }
    }

    #[inline]
    pub fn holds(&mut self, fields: &[i64]) -> Result<bool, Failed> {
        self.read.iter().for_each(|&field| self.registers[field] = fields[field]);
        let mut passes = |routine| self.code.run(routine, &mut self.registers, &self.terrain);
        if passes(&self.fails) { Err(Failed) } else { Ok(passes(&self.holds)) }
    }
}
