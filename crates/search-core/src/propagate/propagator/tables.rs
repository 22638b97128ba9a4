//! Removes the values that a table has no live row for, and those that fail a check.

use super::{Clash, Propagator, Reason};
use crate::ones::members;
use crate::propagate::bits::Mask;
use crate::propagate::problem::Table;
use crate::propagate::{Literal, Problem};

#[derive(Clone, Default)]
pub struct Scratch {
    live_rows: Vec<u64>,
    column_rows: Vec<u64>,
    values: Vec<usize>,
}

impl Table {
    /// Each variable of the scope, with a function from its literals to the rows that have them.
    #[inline]
    pub(in crate::propagate) fn columns<'t>(
        &'t self,
        problem: &'t Problem,
    ) -> impl Iterator<Item = (usize, impl Fn(Literal) -> &'t [u64] + Copy)> {
        self.scope.iter().scan(0, move |before, &variable| {
            let (literals, offset) = (problem.literals(variable), *before);
            *before += literals.len();
            let first = literals.start;
            let rows = move |of: Literal| {
                &self.supports[(offset + of - first) * self.words..][..self.words]
            };
            Some((variable, rows))
        })
    }

    /// The literals of each row, in the order of the scope.
    pub(in crate::propagate) fn rows(&self, problem: &Problem) -> Vec<Vec<Literal>> {
        let mut rows = vec![vec![]; 64 * self.words];
        for (variable, rows_with) in self.columns(problem) {
            for literal in problem.literals(variable) {
                members(rows_with(literal)).for_each(|row| rows[row].push(literal));
            }
        }
        rows.retain(|row| !row.is_empty());
        rows
    }
}

#[inline]
pub fn intersect(first: &[u64], second: &[u64]) -> bool {
    first.iter().zip(second).any(|(a, b)| a & b != 0)
}

impl Propagator<'_> {
    pub(super) fn filter_table(&mut self, at: usize) -> Result<(), Clash> {
        let problem = &self.network.problem;
        let table = &problem.tables[at];
        let Scratch { live_rows, column_rows, .. } = &mut self.scratch;
        live_rows.clear();
        live_rows.resize(table.words, u64::MAX);
        column_rows.resize(table.words, 0);
        for (variable, rows_with) in table.columns(problem) {
            column_rows.fill(0);
            for literal in self.alive.within(problem.literals(variable)) {
                column_rows.iter_mut().zip(rows_with(literal)).for_each(|(all, rows)| *all |= rows);
                self.work += 1 + table.words as u64 / 16;
            }
            live_rows.iter_mut().zip(&*column_rows).for_each(|(live, rows)| *live &= rows);
        }
        for (variable, rows_with) in table.columns(problem) {
            for mask in Mask::spanning(problem.literals(variable)) {
                for literal in self.alive.among(mask) {
                    if !intersect(&self.scratch.live_rows, rows_with(literal)) {
                        self.remove(literal, Reason::Table(at as u32))?;
                    }
                }
            }
        }
        Ok(())
    }

    pub(super) fn filter_check(&mut self, at: usize) -> Result<(), Clash> {
        const WORK_OF_A_TEST: u64 = 4;
        let problem = &self.network.problem;
        let check = &problem.checks[at];
        let mut unset = (0..check.scope.len()).filter(|&column| self.size(check.scope[column]) > 1);
        let (column, None) = (unset.next().unwrap_or(0), unset.next()) else { return Ok(()) };
        self.scratch.values.clear();
        for &variable in &check.scope {
            let value = self.only(variable).wrapping_sub(problem.literals(variable).start);
            self.scratch.values.push(value);
        }
        let literals = problem.literals(check.scope[column]);
        for mask in Mask::spanning(literals.clone()) {
            for literal in self.alive.among(mask) {
                self.scratch.values[column] = literal - literals.start;
                self.work += WORK_OF_A_TEST;
                if !(check.holds)(&self.scratch.values) {
                    self.remove(literal, Reason::Check(at as u32))?;
                }
            }
        }
        Ok(())
    }
}
