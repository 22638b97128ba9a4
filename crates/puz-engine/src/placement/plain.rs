//! Tries every assignment in order, and asks the interpreter about each.

use puz_model::{Cell, Halt, Outcome, State};

use super::findings::Findings;
use crate::method::{Method, Plan, Refusal};
use crate::{Explanation, Job};

pub struct EveryAssignment;

impl Method for EveryAssignment {
    fn name(&self) -> &'static str {
        "every-assignment"
    }

    fn plan<'a>(&self, job: Job<'a>) -> Result<Box<dyn Plan + 'a>, Refusal> {
        super::has_unknowns(job)?;
        Ok(Box::new(Enumeration(job)))
    }
}

struct Enumeration<'a>(Job<'a>);

impl Plan for Enumeration<'_> {
    fn explain(&self) -> Explanation {
        Explanation {
            layout: "one whole assignment".into(),
            algorithm: "backtracking over every assignment, each judged by the interpreter".into(),
            ..Explanation::default()
        }
    }

    fn run(self: Box<Self>) -> Result<Outcome, Refusal> {
        let mut findings = Findings::new(self.0)?;
        fill_cells(self.0, &mut findings)?;
        Ok(findings.outcome())
    }
}

/// Gives up a partial filling only when it has already placed too many.
fn fill_cells(job: Job, findings: &mut Findings) -> Result<(), Halt> {
    let (model, mut meter) = (job.model(), job.budget.meter());
    let mut cells: Vec<Cell> = vec![];
    for cell in (0..model.board.cell_count()).filter(|&cell| findings.judge.is_unknown(cell)) {
        job.budget.push(&mut cells, cell)?;
    }
    let mut state = findings.judge.setting.clone();
    // How many options each cell has had, and what the cells so far count towards each `place`.
    let mut tried = job.budget.filled(0u32, cells.len())?;
    let mut placed = vec![0; findings.judge.quotas.len()];
    let mut reached = Some(0);
    while let Some(depth) = reached {
        meter.tick()?;
        let Some(&cell) = cells.get(depth) else {
            let wants_more = choose_values(job, &mut state, findings)?;
            reached = depth.checked_sub(1).filter(|_| wants_more);
            continue;
        };
        let judge = &findings.judge;
        let mut count = |content, change: i64| {
            let quotas = judge.quotas.iter().zip(&mut placed);
            quotas.for_each(|(quota, placed)| {
                *placed += change * i64::from(quota.counts(model, content))
            });
        };
        if tried[depth] > 0 {
            count(state.content(model, cell), -1);
        }
        let Some(content) = judge.options(model.ground(cell)).nth(tried[depth] as usize) else {
            (tried[depth], reached) = (0, depth.checked_sub(1));
            continue;
        };
        tried[depth] += 1;
        count(content, 1);
        job.budget.reserve(&mut state.pieces, 1)?;
        job.budget.reserve(&mut state.ground, 1)?;
        state.set_piece(cell, content.piece);
        state.set_ground(model, cell, content.ground);
        if judge.quotas.iter().zip(&placed).all(|(quota, &count)| count <= quota.wanted) {
            reached = Some(depth + 1);
        }
    }
    Ok(())
}

/// Offers each combination of values, and says whether more are wanted.
fn choose_values(job: Job, state: &mut State, findings: &mut Findings) -> Result<bool, Halt> {
    let model = job.model();
    let size = |slot| model.variables[model.var_of(slot)].range.size();
    state.values = job.budget.filled(0, model.slot_count())?;
    let things = size_of_val(&state.pieces[..]) + size_of_val(&state.ground[..]);
    job.budget.admit::<u8>(things + size_of_val(&state.values[..]))?;
    while findings.offer(state.clone())? {
        let last_to_turn =
            (0..model.slot_count()).rfind(|&slot| state.values[slot] + 1 < size(slot));
        let Some(slot) = last_to_turn else { return Ok(true) };
        state.values[slot] += 1;
        state.values[slot + 1..].fill(0);
    }
    Ok(false)
}
