//! Where on the board a goal, or a filter, holds.

use puz_model::{Cell, Code, ExprId};
use search_core::grid::Offset;

use super::chart::Chart;
use super::strides::Viewpoint;
use crate::Job;
use crate::ground::{Checked, Condition, Op, Suspect, Term, Tester, blame};
use crate::method::Refusal;

/// A search meets one of so many goals sooner than they are all listed.
const MOST_LISTED: usize = 1 << 22;

/// Cells outside which a condition never holds.
pub struct Cover {
    pub cells: Vec<Cell>,
    /// Whether it holds in each of them, whatever the variables are.
    pub is_exact: bool,
}

pub struct Test<'a> {
    job: Job<'a>,
    chart: &'a Chart,
    condition: &'a Condition,
    tester: Tester<'a>,
    /// `None` for the goal.
    filter: Option<ExprId>,
    pub reads_place: bool,
}

impl<'a> Test<'a> {
    pub fn new(condition: &'a Condition, chart: &'a Chart, job: Job<'a>) -> Self {
        let read = condition.terms.fields([condition.truth.value, condition.truth.fails]);
        let reads_place = read.iter().any(|field| chart.book.place.contains(field));
        let tester =
            Tester::new(&condition.terms, condition.truth, &chart.book.system.view, job.instance);
        Self { job, chart, condition, tester, filter: None, reads_place }
    }

    /// Says that the condition is this filter, and not the goal.
    pub fn blaming(self, filter: ExprId) -> Self {
        Self { filter: Some(filter), ..self }
    }

    #[inline]
    pub fn holds(&mut self, place: Offset, fields: &mut [i64]) -> Result<bool, Refusal> {
        self.chart.put_place(place, fields);
        self.tester.holds(fields).map_err(|failed| {
            let state = self.chart.state(self.chart.shape.cell(place).unwrap_or(0), fields);
            blame(self.job, failed, &state, self.filter.map_or(Suspect::Goal, Suspect::Filter))
        })
    }

    /// In order, every cell where it holds, given the variables.
    pub fn cells(mut self, fields: &[i64]) -> Result<Vec<Cell>, Refusal> {
        if self.condition.truth.fails != Term::FALSE {
            return Err(Refusal::unfit("the goal may fail"));
        }
        let (shape, budget) = (self.chart.shape, self.job.budget);
        let (covered, everywhere) = match self.cover() {
            Some(Cover { cells, is_exact: true }) => return Ok(cells),
            Some(cover) => (cover.cells, 0..0),
            None => (Vec::new(), 0..shape.cells() as Cell),
        };
        let (mut fields, mut cells, mut meter) = (fields.to_vec(), Vec::new(), budget.meter());
        for cell in covered.into_iter().chain(everywhere) {
            meter.work(1)?;
            if self.holds(shape.place(cell), &mut fields)? {
                budget.push(&mut cells, cell)?;
            }
            if cells.len() > MOST_LISTED {
                return Err(Refusal::unfit("the goal holds in very many cells"));
            }
        }
        Ok(cells)
    }

    /// `None` if it may fail, or its form rules out too few cells.
    pub fn cover(&self) -> Option<Cover> {
        let Checked { value: holds, fails } = self.condition.truth;
        let mut cover = (fails == Term::FALSE).then(|| self.covering(holds, 0))??;
        cover.cells.sort_unstable();
        cover.cells.dedup();
        Some(cover)
    }

    fn covering(&self, truth: Term, depth: u32) -> Option<Cover> {
        const DEEPEST: u32 = 4;
        /// So few cells are not worth narrowing down.
        const FEW: usize = 1 << 14;
        let (terms, shape) = (&self.condition.terms, self.chart.shape);
        let nowhere = Cover { cells: Vec::new(), is_exact: true };
        if truth == Term::FALSE {
            return Some(nowhere);
        } else if let Op::Any(options) = &terms[truth] {
            return options.iter().try_fold(nowhere, |mut union, &option| {
                let part = (depth < DEEPEST).then(|| self.covering(option, depth + 1))??;
                union.cells.extend(part.cells);
                union.is_exact &= part.is_exact;
                (union.cells.len() <= MOST_LISTED).then_some(union)
            });
        }
        let tests = terms.conjuncts(truth);
        let (rows, columns) =
            (self.lines(&tests, 0, shape.height), self.lines(&tests, 1, shape.width));
        let boxed = rows.len() * columns.len();
        let in_box = || {
            let in_row = |&row| columns.iter().filter_map(move |&column| shape.cell((row, column)));
            let is_line = |&test: &Term| {
                terms.only_field(test).is_some_and(|field| self.chart.book.place.contains(&field))
            };
            (boxed < shape.cells() && boxed <= MOST_LISTED).then(|| Cover {
                cells: rows.iter().flat_map(in_row).collect(),
                is_exact: tests.iter().all(is_line),
            })
        };
        let by_choice = || {
            let mut choices = tests.iter().filter(|&&test| matches!(terms[test], Op::Any(_)));
            let cover = choices.find_map(|&choice| self.covering(choice, depth))?;
            Some(Cover { is_exact: false, ..cover })
        };
        (boxed <= FEW)
            .then(in_box)
            .flatten()
            .or_else(by_choice)
            .or_else(|| self.with_code(&tests))
            .or_else(in_box)
    }

    /// The rows, or the columns, that pass the tests that read nothing else.
    fn lines(&self, tests: &[Term], axis: usize, size: usize) -> Vec<i64> {
        let terms = &self.condition.terms;
        let own = || {
            tests
                .iter()
                .filter(|&&test| terms.only_field(test) == Some(self.chart.book.place[axis]))
        };
        let lines = own()
            .find_map(|&test| terms.pinned(test))
            .map_or(1..=size as i64, |(_, line)| line..=line);
        let own: Vec<_> = own().collect();
        lines
            .filter(|&line| own.iter().all(|&&test| terms.value_at(test, line) == 1))
            .map(|line| line - 1)
            .collect()
    }

    /// The cells whose code passes the tests that read nothing else.
    fn with_code(&self, tests: &[Term]) -> Option<Cover> {
        const MOST_SCANS: usize = 4;
        let (terms, chart) = (&self.condition.terms, self.chart);
        let viewpoint = Viewpoint { shape: chart.shape, place: chart.book.place };
        let own: Vec<_> = tests
            .iter()
            .filter(|&&test| viewpoint.only_cell(terms, test) == Some((0, 0)))
            .collect();
        let passes = |&code: &Code| own.iter().all(|&&test| terms.value_at(test, code.into()) == 1);
        let codes: Vec<Code> = chart.book.shown().iter().copied().filter(passes).collect();
        let cells = if own.is_empty() {
            return None;
        } else if codes.len() <= MOST_SCANS {
            codes.iter().flat_map(|&code| chart.picture.find(code..=code)).collect()
        } else {
            let mut cells = chart.picture.find(codes[0]..=codes[codes.len() - 1]);
            cells.retain(|&cell| codes.binary_search(&chart.picture.code(cell)).is_ok());
            cells
        };
        (cells.len() <= MOST_LISTED).then_some(Cover { cells, is_exact: own.len() == tests.len() })
    }
}
