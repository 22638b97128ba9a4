//! One term as code, to be run for many values of its leaves.

use super::Leaf;
use crate::ground::{Bytecode, Routine, Term, Terms, Terrain};

pub struct Formula {
    bytecode: Bytecode,
    routine: Routine,
    result: usize,
    leaves: Vec<Leaf>,
}

impl Formula {
    /// The term must read no field except through the leaves.
    pub fn new(terms: &Terms, term: Term, leaves: Vec<Leaf>) -> Self {
        let mut bytecode = Bytecode::over(leaves.iter().map(|leaf| leaf.term));
        let routine = bytecode.routine(terms, Term::TRUE, &[term]);
        Self { result: bytecode.register(terms, term), bytecode, routine, leaves }
    }

    pub fn registers(&self) -> Vec<i64> {
        self.bytecode.registers()
    }

    /// Its value when each leaf's variable has the value at that position.
    #[inline]
    pub fn value(&self, positions: &[usize], registers: &mut [i64]) -> i64 {
        for ((register, leaf), &position) in registers.iter_mut().zip(&self.leaves).zip(positions) {
            *register = leaf.value(position);
        }
        self.bytecode.run(&self.routine, registers, &Terrain::none());
        registers[self.result]
    }

    pub fn value_once(&self, positions: &[usize]) -> i64 {
        self.value(positions, &mut self.registers())
    }
}
