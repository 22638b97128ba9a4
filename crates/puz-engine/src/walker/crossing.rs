//! The board as a flood needs it: a toll for each code, and a bit for each step and cell.

use puz_model::{Code, Cost};
use rayon::prelude::*;
use search_core::grid::flood::Course;
use search_core::grid::{Offset, Plane};
use search_core::{Budget, Zeroed};

use super::chart::Chart;
use super::rulebook::Rulebook;
use super::rules::Rule;
use crate::method::Refusal;

type Table = [u8; 256];

pub struct Tolls {
    pub table: Table,
    /// What a toll of 1 costs.
    pub unit: Cost,
}

impl Tolls {
    /// Whether every step costs the same, and is not free.
    pub fn are_equal(&self) -> bool {
        self.table.iter().all(|toll| matches!(toll, 0 | 2))
    }
}

pub struct Crossing {
    pub steps: Vec<Offset>,
    /// For each step.
    filters: Vec<Vec<Filter>>,
    /// The tolls by which every step costs 1.
    pub open: Table,
    tolls: Result<Tolls, Refusal>,
}

impl Crossing {
    pub fn new(book: &Rulebook, rules: &[Rule]) -> Result<Self, Refusal> {
        let is_open = |code: usize| rules.iter().any(|rule| rule.enters(code));
        let open = std::array::from_fn(|code| if is_open(code) { 2 } else { 0 });
        let steps: Vec<Offset> = rules.iter().map(|rule| rule.step).collect();
        let any_board = Plane { codes: &[], table: &open };
        if !(Course { shape: book.shape, steps: &steps, tolls: any_board, gates: &[] }).fits() {
            return Err(Refusal::unfit("the steps are long"));
        }
        let filters = rules.iter().map(|rule| filters(book, rule, &open)).collect();
        Ok(Self { steps, filters, open, tolls: tolls(book, rules) })
    }

    pub fn tolls(&self) -> Result<&Tolls, Refusal> {
        self.tolls.as_ref().map_err(Refusal::clone)
    }

    /// The planes of [`Course::gates`].
    pub fn gates(&self, chart: &Chart, budget: &Budget) -> Result<Vec<Zeroed<u8>>, Refusal> {
        if self.filters.iter().all(Vec::is_empty) {
            return Ok(Vec::new());
        }
        self.filters.chunks(8).map(|steps| gate_plane(chart, steps, budget)).collect()
    }

    pub fn course<'a>(
        &'a self,
        chart: &'a Chart,
        table: &'a Table,
        gates: &'a [Plane<'a>],
    ) -> Course<'a> {
        let tolls = Plane { codes: chart.bytes(), table };
        Course { shape: chart.shape, steps: &self.steps, tolls, gates }
    }
}

fn tolls(book: &Rulebook, rules: &[Rule]) -> Result<Tolls, Refusal> {
    let mut costs = [None; 256];
    for (code, cost) in rules.iter().flat_map(|rule| rule.entry.iter().enumerate()) {
        let Some(cost) = *cost else { continue };
        if *costs[code].get_or_insert(cost) != cost || !rules.iter().all(|rule| rule.is_priced) {
            return Err(Refusal::unfit("a cost depends on more than the cell entered"));
        }
    }
    let unit = costs.iter().flatten().copied().fold(0, num_integer::gcd).max(1);
    let highest = costs.iter().flatten().copied().max().unwrap_or(0);
    if highest / unit > Course::HIGHEST_COST.into()
        || highest.checked_mul(2 * book.shape.cells() as Cost).is_none()
    {
        return Err(Refusal::unfit("costs are large or differ widely"));
    }
    Ok(Tolls { table: costs.map(|cost| cost.map_or(0, |cost| (cost / unit) as u8 + 1)), unit })
}

/// A byte for the code of the cell at an offset.
struct Look {
    offset: Offset,
    table: Table,
    off_board: u8,
}

/// Passes where, in some pair, the two bytes share a bit.
type Filter = Vec<[Look; 2]>;

/// What a step needs besides a toll that is not 0.
fn filters(book: &Rulebook, rule: &Rule, open: &Table) -> Vec<Filter> {
    let look = |offset, byte: &dyn Fn(usize) -> u8| {
        let off_board = book.off_board as usize;
        Look {
            offset,
            table: std::array::from_fn(|code| byte(code.min(off_board))),
            off_board: byte(off_board),
        }
    };
    let single = |offset, passes: &dyn Fn(usize) -> bool| {
        vec![[0, 1].map(|_| look(offset, &|code| passes(code).into()))]
    };
    let mut filters: Vec<Filter> =
        rule.sides.iter().map(|(offset, passes)| single(*offset, &|code| passes[code])).collect();
    let enters = |code: usize| rule.enters(code);
    if (0..open.len()).any(|code| open[code] > 0 && !enters(code)) {
        filters.push(single(rule.step, &enters));
    }
    if let Some(gate) = &rule.gate {
        // Eight codes of the second cell at a time: the first cell says which of them pass.
        let codes: Vec<Code> = book.shown().iter().copied().chain([book.off_board]).collect();
        let pair = |eight: &[Code]| {
            let bits = |has: &dyn Fn(usize) -> bool| {
                eight.iter().rev().fold(0, |bits, &code| bits << 1 | u8::from(has(code as usize)))
            };
            [
                look(gate.cells[0], &|first| bits(&|second| gate.passes[first][second])),
                look(gate.cells[1], &|own| bits(&|second| second == own)),
            ]
        };
        filters.push(codes.chunks(8).map(pair).collect());
    }
    filters
}

/// For each cell, a bit for each of eight steps.
fn gate_plane(
    chart: &Chart,
    steps: &[Vec<Filter>],
    budget: &Budget,
) -> Result<Zeroed<u8>, Refusal> {
    const CELLS_IN_A_BAND: usize = 1 << 18;
    let (shape, codes) = (chart.shape, chart.bytes());
    let mut plane = Zeroed::new(shape.cells(), budget)?;
    let rows_in_a_band = CELLS_IN_A_BAND.div_ceil(shape.width);
    let paint = |(band, cells): (usize, &mut [u8])| {
        let [mut first, mut second, mut passed] = [0; 3].map(|_| vec![0; shape.width]);
        cells.fill(u8::MAX);
        for (number, gates) in (band * rows_in_a_band..).zip(cells.chunks_mut(shape.width)) {
            for (step, filter) in steps
                .iter()
                .enumerate()
                .flat_map(|(step, filters)| filters.iter().map(move |filter| (step, filter)))
            {
                passed.fill(0);
                for pair in filter {
                    for (look, bytes) in pair.iter().zip([&mut first, &mut second]) {
                        Plane { codes, table: &look.table }.read_beside(
                            shape,
                            number,
                            look.offset,
                            look.off_board,
                            bytes,
                        );
                    }
                    passed
                        .iter_mut()
                        .zip(first.iter().zip(&second))
                        .for_each(|(passed, (first, second))| *passed |= first & second);
                }
                gates.iter_mut().zip(&passed).for_each(|(gate, &passed)| {
                    *gate &= if passed == 0 { !(1 << step) } else { u8::MAX }
                });
            }
        }
        budget.poll()
    };
    let band = rows_in_a_band * shape.width;
    if budget.threads() > 1 && shape.cells() > 2 * band {
        plane.par_chunks_mut(band).enumerate().try_for_each(paint)?;
    } else {
        plane.chunks_mut(band).enumerate().try_for_each(paint)?;
    }
    Ok(plane)
}
