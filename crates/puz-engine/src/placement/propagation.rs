//! Answers a question by search with constraint propagation.

use std::sync::Arc;

use puz_model::{Algorithm, Answer, Ask, Outcome, Tally, Verdict};
use search_core::propagate::{Network, Solution, Solver, Tactics};

use super::constraints::{Constraints, Fit};
use super::findings::Findings;
use super::{
    COVERING, FEWEST_OPTIONS, LEARNING, LOOKUPS, PACKING, REMEMBERING, SYMMETRY, TOTALS, TURNS,
    VECTOR_COVER, VECTOR_HOUSES, explanation,
};
use crate::method::{Method, Plan, Refusal};
use crate::replay::insist;
use crate::{Explanation, Job};

pub struct Propagation;

impl Method for Propagation {
    fn name(&self) -> &'static str {
        "propagation"
    }

    fn plan<'a>(&self, job: Job<'a>) -> Result<Box<dyn Plan + 'a>, Refusal> {
        const PATIENCE: u64 = 50_000;
        super::has_unknowns(job)?;
        let findings = Findings::new(job)?;
        let constraints = Constraints::of(job, &findings.judge)?;
        let allow = |name| job.algorithm != Some(Algorithm::Dfs) && job.shortcuts.allow(name);
        let tactics = Tactics {
            fewest_options: allow(FEWEST_OPTIONS),
            vectors: allow(VECTOR_COVER),
            houses: allow(VECTOR_HOUSES),
            packing: allow(PACKING),
            covering: allow(COVERING),
            totals: allow(TOTALS),
            lookups: allow(LOOKUPS),
            learning: allow(LEARNING),
            remembering: allow(REMEMBERING),
            symmetry: allow(SYMMETRY),
            turns: allow(TURNS),
            patience: job.shortcuts.threshold(PATIENCE),
        };
        Ok(Box::new(Search { job, findings, constraints, tactics }))
    }
}

struct Search<'a> {
    job: Job<'a>,
    findings: Findings<'a>,
    constraints: Arc<Constraints>,
    tactics: Tactics,
}

impl Plan for Search<'_> {
    fn explain(&self) -> Explanation {
        let solver = self.solver(&self.constraints, &self.constraints.network);
        explanation::explain(self.job, &self.constraints, self.tactics, &solver)
    }

    fn run(mut self: Box<Self>) -> Result<Outcome, Refusal> {
        let (job, constraints) = (self.job, Arc::clone(&self.constraints));
        let solver = self.solver(&constraints, &constraints.network);
        let wants_any = matches!(job.ask, Ask::AnySolution);
        if !wants_any {
            self.report_fault(&constraints)?;
        }
        let solutions = match (job.ask, &constraints.fit) {
            (Ask::Solutions(Tally::List), _) | (_, Fit::Loose(_)) => {
                let state = |solution| constraints.unknowns.state(job.model(), &solution);
                solver.each(&mut |solution| self.findings.offer(state(solution)))?;
                vec![]
            }
            (Ask::Solutions(Tally::Count), _) => {
                let verdict = Verdict::Solved(Answer::Count(solver.count()?));
                return Ok(Outcome { verdict, ..self.findings.outcome() });
            }
            (Ask::BestSolution, _) => solver.best()?.into_iter().collect(),
            _ => solver.some(if wants_any { 1 } else { 2 })?,
        };
        if wants_any && solutions.is_empty() {
            self.report_fault(&constraints)?;
        }
        solutions.iter().try_for_each(|solution| self.confirm(solution))?;
        Ok(self.findings.outcome())
    }
}

impl<'a> Search<'a> {
    fn solver<'s>(&self, constraints: &'s Constraints, network: &'s Network) -> Solver<'s>
    where
        'a: 's,
    {
        let givens = constraints.unknowns.givens(&self.findings.judge.setting, network.problem());
        Solver::new(network, &constraints.lattices, givens, self.tactics, self.job.budget)
    }

    fn confirm(&mut self, solution: &Solution) -> Result<(), Refusal> {
        let before = self.findings.count;
        self.findings.offer(self.constraints.unknowns.state(self.job.model(), solution))?;
        insist(self.findings.count > before, "this is a solution")
    }

    /// If a rule fails in some assignment that nothing rules out, has the interpreter say how.
    fn report_fault(&mut self, constraints: &Constraints) -> Result<(), Refusal> {
        let Fit::UnlessFaulty(faulty) = &constraints.fit else { return Ok(()) };
        let Some(solution) = self.solver(constraints, faulty).some(1)?.pop() else { return Ok(()) };
        let (judge, state) =
            (&mut self.findings.judge, constraints.unknowns.state(self.job.model(), &solution));
        if judge.is_solution(&state)? && matches!(self.job.ask, Ask::BestSolution) {
            judge.objective(&state)?;
        }
        Err(Refusal::unfit("it cannot tell where a rule fails"))
    }
}
