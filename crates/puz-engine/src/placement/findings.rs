//! Judges whole assignments, and keeps what the question needs of the solutions among them.

use puz_model::{
    Algorithm, Answer, Ask, Evidence, Halt, Item, Judge, Outcome, State, Stop, Tally, Verdict,
};

use crate::Job;

pub struct Findings<'a> {
    job: Job<'a>,
    pub judge: Judge<'a>,
    /// The first two solutions, or the best one.
    kept: Vec<State>,
    best: Option<i64>,
    pub count: u64,
    refused: bool,
}

impl<'a> Findings<'a> {
    pub fn new(job: Job<'a>) -> Result<Self, Halt> {
        let judge = Judge::new(job.instance, job.budget)?;
        Ok(Self { job, judge, kept: vec![], best: None, count: 0, refused: false })
    }

    /// Takes an assignment that has not been offered before, and says whether more are wanted.
    pub fn offer(&mut self, assignment: State) -> Result<bool, Halt> {
        if !self.judge.is_solution(&assignment)? {
            return Ok(true);
        }
        self.count += 1;
        match self.job.ask {
            Ask::Solutions(Tally::Count) => {}
            Ask::Solutions(Tally::List) => {
                self.refused = !(self.job.list)(Item::Solution(assignment));
            }
            Ask::BestSolution => {
                let value = self.judge.objective(&assignment)?.unwrap_or(0);
                if self.best.is_none_or(|best| self.is_better(value, best)) {
                    (self.best, self.kept) = (Some(value), vec![assignment]);
                }
            }
            _ => self.kept.push(assignment),
        }
        Ok(match self.job.ask {
            Ask::AnySolution => false,
            Ask::UniqueSolution => self.count < 2,
            _ => !self.refused,
        })
    }

    /// What is proved once every assignment that matters has been offered.
    pub fn outcome(mut self) -> Outcome {
        let mut evidence = Evidence::Nothing;
        let verdict = match (self.job.ask, self.kept.pop(), self.kept.pop()) {
            _ if self.refused => Verdict::Stopped(Stop::Enough),
            (Ask::Solutions(_), ..) => Verdict::Solved(Answer::Count(self.count.into())),
            (_, None, _) => Verdict::None { reason: None },
            (_, Some(second), Some(first)) => Verdict::Ambiguous(Box::new([first, second])),
            (_, Some(solution), None) => match self.best {
                None => Verdict::Solved(Answer::Solution(solution)),
                Some(best) => {
                    evidence = Evidence::Solution(solution);
                    Verdict::Solved(Answer::Best(best))
                }
            },
        };
        let algorithm = self.job.algorithm.unwrap_or(Algorithm::Backtracking).name();
        Outcome::new(verdict, evidence, algorithm)
    }

    fn is_better(&self, value: i64, than: i64) -> bool {
        let objective = self.job.model().rules.placement().and_then(|rules| rules.objective);
        if objective.is_some_and(|objective| objective.maximize) {
            value > than
        } else {
            value < than
        }
    }
}
