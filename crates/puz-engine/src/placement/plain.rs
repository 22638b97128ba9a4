//! Tries every assignment in order, and asks the interpreter about each.

use puz_model::{Cell, Halt, Model, Outcome, State};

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
    // For each cell that has been reached: its next option, and what earlier cells count towards
    // each `place`.
    let mut reached = vec![(0, vec![0; findings.judge.quotas.len()])];
    while let Some((option, placed)) = reached.pop() {
        meter.tick()?;
        let Some(&cell) = cells.get(reached.len()) else {
            if choose_values(model, &mut state, findings)? {
                continue;
            }
            break;
        };
        let Some(content) = findings.judge.options(model.ground(cell)).nth(option) else {
            continue;
        };
        state.set_piece(cell, content.piece);
        state.set_ground(model, cell, content.ground);
        let quotas = || findings.judge.quotas.iter();
        let now: Vec<i64> = (quotas().zip(&placed))
            .map(|(quota, before)| before + i64::from(quota.counts(model, content)))
            .collect();
        reached.push((option + 1, placed));
        if quotas().zip(&now).all(|(quota, &count)| count <= quota.wanted) {
            reached.push((0, now));
        }
    }
    Ok(())
}

/// Offers each combination of values, and says whether more are wanted.
fn choose_values(model: &Model, state: &mut State, findings: &mut Findings) -> Result<bool, Halt> {
    let size = |slot| model.variables[model.var_of(slot)].range.size();
    state.values = vec![0; model.slot_count()];
    while findings.offer(state.clone())? {
        let last_to_turn =
            (0..model.slot_count()).rfind(|&slot| state.values[slot] + 1 < size(slot));
        let Some(slot) = last_to_turn else { return Ok(true) };
        state.values[slot] += 1;
        state.values[slot + 1..].fill(0);
    }
    Ok(false)
}
