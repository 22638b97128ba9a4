//! The textbook informed searches on packed states, under the greatest of the estimates that fit.

use std::sync::Arc;

use puz_model::{Cost, Outcome};
use search_core::informed::CostTable;

use super::{Assignments, Patterns, Tally, Task};
use crate::Explanation;
use crate::driver::Driver;
use crate::ground::Style;
use crate::method::{Plan, Refusal};
use crate::packed::Packing;

/// One estimate here, with the search around it, costs as much as so many depth-first states.
const WORK_AN_ESTIMATE: u64 = 64;
/// An estimate that rules nothing out only dives for a goal. After so much work, a blind search,
/// which stores states more tightly, takes over.
const LONGEST_DIVE: u64 = WORK_AN_ESTIMATE << 23;

pub struct Guided<'a> {
    task: Task<'a>,
    patterns: Option<Arc<Patterns>>,
    tallies: Vec<Tally>,
    driver: Driver<'a>,
    packing: Packing<'a>,
}

struct Estimator<'a> {
    plan: &'a Guided<'a>,
    /// This search's own work alone decides its tables, since they decide the path that it finds.
    work: u64,
    most_work: u64,
    level: Option<usize>,
    tables: Vec<(&'a [u8], &'a CostTable)>,
    assignments: Assignments,
}

impl<'a> Guided<'a> {
    pub fn new(
        task: Task<'a>,
        patterns: Option<Arc<Patterns>>,
        tallies: Vec<Tally>,
    ) -> Result<Self, Refusal> {
        let driver = Driver::new(task.job)?.with_estimate();
        Ok(Self {
            packing: Packing::with_style(task.job, Style::Cells)?,
            task,
            patterns,
            tallies,
            driver,
        })
    }

    /// The patterns, if they are of twins, for which a matching is worth its time.
    fn twin_patterns(&self) -> Option<&Patterns> {
        self.patterns.as_deref().filter(|Patterns { stage, .. }| {
            Assignments::fit(&self.task, stage)
                && stage.tracked.iter().any(|it| stage.twins(it).len() > 1)
        })
    }
}

impl Plan for Guided<'_> {
    fn explain(&self) -> Explanation {
        let mut explanation = self.packing.explain(&self.driver);
        explanation.notes.extend(self.patterns.as_deref().map(Patterns::note));
        explanation.notes.extend(self.twin_patterns().map(|_| Assignments::note()));
        explanation.notes.extend(self.tallies.iter().map(Tally::note));
        explanation
    }

    fn run(self: Box<Self>) -> Result<Outcome, Refusal> {
        let assignments = self.twin_patterns().map(|it| Assignments::new(&self.task, &it.stage));
        let dives = self.task.job.algorithm.is_none() && self.tallies.iter().any(Tally::is_steady);
        let mut estimator = Estimator {
            plan: &self,
            work: 0,
            most_work: if dives { LONGEST_DIVE } else { u64::MAX },
            level: None,
            tables: vec![],
            assignments: assignments.transpose()?.unwrap_or_default(),
        };
        let mut graph = self.packing.graph();
        graph.estimate = Some(Box::new(move |fields| estimator.estimate(fields)));
        self.driver.run(&mut graph)
    }
}

impl Estimator<'_> {
    fn estimate(&mut self, fields: &[i64]) -> Result<Option<Cost>, Refusal> {
        let Guided { task, patterns, tallies, .. } = self.plan;
        self.work += WORK_AN_ESTIMATE;
        if self.work > self.most_work {
            return Err(Refusal::unfit("diving found no goal"));
        }
        let state = task.rewrites.symbols(fields);
        let least = tallies.iter().map(|tally| tally.cost(task, &state)).fold(0, Cost::max);
        let Some(patterns) = patterns else { return Ok(Some(least)) };

        let level = patterns.earned(task, self.level, self.work);
        if self.level.replace(level) != Some(level) {
            patterns.build(task, level, true)?;
            self.tables = patterns.tables(level);
        }
        let (stage, spots) = (&patterns.stage, patterns.stage.locate(&state));
        let mut costs = self
            .tables
            .iter()
            .map(|(pieces, table)| table.cost(pieces.iter().map(|&it| spots[usize::from(it)])));
        let joined = match stage.is_additive() {
            true => costs.sum(),
            false => costs.try_fold(0, |most, cost| Some(cost?.max(most))),
        };
        let best = joined.and_then(|joined| Some(joined.max(self.assignments.cost(&spots)?)));
        Ok(best.map(|best| least.max(best * stage.grain)))
    }
}
