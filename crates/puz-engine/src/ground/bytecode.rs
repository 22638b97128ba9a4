//! Terms as straight-line code on registers. The first registers are the fields.

use std::ops::Range;

use hashbrown::{HashMap, HashSet};
use puz_model::{Grid, Instance, Pair, Picture};

use super::terms::wrapped;
use super::{Arithmetic, Op, Term, Terms, View};

type Register = u32;

/// What [`Op::Terrain`] reads.
#[derive(Clone, Copy)]
pub struct Terrain<'a> {
    picture: &'a Picture,
    frame: Grid,
    off_board: i64,
}

impl<'a> Terrain<'a> {
    pub fn new(instance: &'a Instance, view: &View) -> Self {
        Self {
            picture: &instance.picture,
            frame: view.frame,
            off_board: instance.model.legend.entries().len() as i64,
        }
    }

    /// For code that reads none.
    pub fn none() -> Self {
        static EMPTY: Picture = Picture::Wide(Vec::new());
        Self { picture: &EMPTY, frame: Grid { height: 0, width: 0, wrap: false }, off_board: 0 }
    }

    /// The same legend on another board.
    pub fn on<'b>(&self, picture: &'b Picture, frame: Grid) -> Terrain<'b> {
        Terrain { picture, frame, off_board: self.off_board }
    }

    #[inline]
    pub fn code(&self, row: i64, col: i64) -> i64 {
        self.frame
            .cell(Pair::new(row, col))
            .map_or(self.off_board, |cell| self.picture.code(cell).into())
    }
}

/// Constants, tables and lists of operands are in registers too.
#[derive(Clone, Copy, Debug)]
enum Instruction {
    /// Ends the routine if the register is 0.
    Guard(Register),
    Terrain(Register, Register),
    /// `a * b + c`
    MultiplyAdd(Register, Register, Register),
    /// The register that is this far from the index's value.
    Entry {
        index: Register,
        shift: i64,
    },
    /// The register that such an entry names.
    Select {
        index: Register,
        shift: i64,
    },
    Within {
        term: Register,
        low: Register,
        high: Register,
    },
    Binary(Arithmetic, Register, Register),
    If(Register, Register, Register),
    Wrap {
        term: Register,
        size: Register,
    },
    Distinct {
        first: Register,
        count: u32,
    },
}

/// A stretch of code.
#[derive(Clone, Debug, Default)]
pub struct Routine(Range<u32>);

#[derive(Clone, Debug, Default)]
pub struct Bytecode {
    code: Vec<(Register, Instruction)>,
    initial: Vec<i64>,
    registers: HashMap<Term, Register>,
    constants: HashMap<i64, Register>,
    tables: HashMap<Term, Register>,
    /// Terms that every routine may take as computed.
    shared: HashSet<Term>,
}

impl Bytecode {
    pub fn new(view: &View) -> Self {
        let initial = view.fields.iter().map(|field| field.1.low).chain([0, 0]).collect();
        Self { initial, ..Self::default() }
    }

    /// Its first registers hold these terms, and it reads no field but through them.
    pub fn over(inputs: impl Iterator<Item = Term>) -> Self {
        let registers: HashMap<_, _> = inputs.zip(0..).collect();
        let (initial, shared) = (vec![0; registers.len()], registers.keys().copied().collect());
        Self { initial, registers, shared, ..Self::default() }
    }

    /// Fresh registers, once every routine is added. The caller sets the fields in them.
    pub fn registers(&self) -> Vec<i64> {
        self.initial.clone()
    }

    /// Where a term's value is found, after a routine that computes it.
    pub fn register(&mut self, terms: &Terms, term: Term) -> usize {
        (match terms[term] {
            Op::Field(field) if !self.registers.contains_key(&term) => field as Register,
            Op::Const(value) => self.constant(value),
            _ => *self.registers.entry(term).or_insert_with(|| {
                self.initial.push(0);
                self.initial.len() as Register - 1
            }),
        }) as usize
    }

    /// Code that stops unless `guard` holds, and then computes the results.
    pub fn routine(&mut self, terms: &Terms, guard: Term, results: &[Term]) -> Routine {
        let (start, mut done) = (self.code.len() as u32, HashSet::new());
        let mut tests = terms.conjuncts(guard);
        tests.sort_by_key(|&test| terms.only_field(test).is_none());
        for test in tests {
            self.compute(terms, &[test], &mut done);
            let register = self.register(terms, test) as Register;
            self.code.push((register, Instruction::Guard(register)));
        }
        self.compute(terms, results, &mut done);
        Routine(start..self.code.len() as u32)
    }

    /// Code for terms that all later routines take as computed.
    pub fn prelude(&mut self, terms: &Terms, shared: &[Term]) -> Routine {
        let routine = self.routine(terms, Term::TRUE, shared);
        self.shared.extend(terms.within_terms(shared.iter().copied()));
        routine
    }

    fn compute(&mut self, terms: &Terms, roots: &[Term], done: &mut HashSet<Term>) {
        let (mut waiting, mut needed) = (roots.to_vec(), vec![]);
        while let Some(term) = waiting.pop() {
            if !self.shared.contains(&term) && done.insert(term) {
                needed.push(term);
                waiting.extend(terms[term].operands());
            }
        }
        needed.sort_unstable();
        needed.into_iter().for_each(|term| self.emit(terms, term));
    }

    fn constant(&mut self, value: i64) -> Register {
        *self.constants.entry(value).or_insert_with(|| {
            self.initial.push(value);
            self.initial.len() as Register - 1
        })
    }

    fn table(&mut self, term: Term, entries: impl Iterator<Item = i64>) -> Register {
        *self.tables.entry(term).or_insert_with(|| {
            let first = self.initial.len() as Register;
            self.initial.extend(entries);
            first
        })
    }

    fn emit(&mut self, terms: &Terms, term: Term) {
        let operands: Vec<_> = terms[term]
            .operands()
            .into_iter()
            .map(|operand| self.register(terms, operand) as Register)
            .collect();
        let out = self.register(terms, term) as Register;
        let listed = |from: usize| operands[from..].iter().map(|&register| i64::from(register));
        let instruction = match &terms[term] {
            Op::Const(_) | Op::Field(_) => return,
            Op::Terrain { .. } => Instruction::Terrain(operands[0], operands[1]),
            Op::Affine { scale, offset, .. } => {
                Instruction::MultiplyAdd(operands[0], self.constant(*scale), self.constant(*offset))
            }
            Op::Not(_) => {
                Instruction::MultiplyAdd(operands[0], self.constant(-1), self.constant(1))
            }
            Op::Table(index, entries) => {
                let first = i64::from(self.table(term, entries.iter().copied()));
                Instruction::Entry { index: operands[0], shift: first - terms.bounds(*index).low }
            }
            Op::Select { index, .. } => Instruction::Select {
                index: operands[0],
                shift: i64::from(self.table(term, listed(1))) - terms.bounds(*index).low,
            },
            Op::Within(_, bounds) => Instruction::Within {
                term: operands[0],
                low: self.constant(bounds.low),
                high: self.constant(bounds.high),
            },
            Op::If { .. } => Instruction::If(operands[0], operands[1], operands[2]),
            Op::Binary(operator, ..) => Instruction::Binary(*operator, operands[0], operands[1]),
            Op::Wrap { size, .. } => {
                Instruction::Wrap { term: operands[0], size: self.constant(*size) }
            }
            Op::Distinct(_) => Instruction::Distinct {
                first: self.table(term, listed(0)),
                count: operands.len() as u32,
            },
            Op::Sum(parts) => {
                let mut total = self.constant(0);
                for (&operand, part) in operands.iter().zip(parts.iter()) {
                    let factor = self.constant(part.1);
                    self.code.push((
                        out,
                        Instruction::MultiplyAdd(
                            operand,
                            factor,
                            std::mem::replace(&mut total, out),
                        ),
                    ));
                }
                return;
            }
            op @ (Op::All(_) | Op::Any(_)) => {
                let (operator, mut so_far) = (
                    if matches!(op, Op::All(_)) { Arithmetic::Min } else { Arithmetic::Max },
                    operands[0],
                );
                self.code.extend(operands[1..].iter().map(|&operand| {
                    (
                        out,
                        Instruction::Binary(operator, std::mem::replace(&mut so_far, out), operand),
                    )
                }));
                return;
            }
        };
        self.code.push((out, instruction));
    }

    /// Says whether its guard held.
    #[inline]
    pub fn run(&self, routine: &Routine, registers: &mut [i64], terrain: &Terrain) -> bool {
        for &(out, instruction) in &self.code[routine.0.start as usize..routine.0.end as usize] {
            let read = |register: Register| registers[register as usize];
            let value = match instruction {
                Instruction::Guard(test) if read(test) == 0 => return false,
                Instruction::Guard(_) => continue,
                Instruction::Terrain(row, col) => terrain.code(read(row), read(col)),
                Instruction::MultiplyAdd(a, b, c) => {
                    read(a).wrapping_mul(read(b)).wrapping_add(read(c))
                }
                Instruction::Entry { index, shift } => registers[(read(index) + shift) as usize],
                Instruction::Select { index, shift } => {
                    registers[registers[(read(index) + shift) as usize] as usize]
                }
                Instruction::Within { term, low, high } => {
                    ((read(low) <= read(term)) & (read(term) <= read(high))).into()
                }
                Instruction::Binary(operator, left, right) => {
                    operator.apply(read(left), read(right))
                }
                Instruction::If(condition, then, otherwise) => {
                    read(if read(condition) != 0 { then } else { otherwise })
                }
                Instruction::Wrap { term, size } => wrapped(read(term), read(size)),
                Instruction::Distinct { first, count } => {
                    let value = |at: u32| registers[read(first + at) as usize];
                    (1..count)
                        .all(|later| (0..later).all(|earlier| value(earlier) != value(later)))
                        .into()
                }
            };
            registers[out as usize] = value;
        }
        true
    }
}
