//! `count regions` and `find largest region`.

mod fill;
mod unions;

pub use fill::RegionFill;
pub use unions::RegionUnions;

use puz_model::{
    Algorithm, Answer, Ask, Content, Evaluator, Evidence, Halt, Joins, Model, Outcome, Pair,
    Regions, State, Stats, Verdict,
};
use search_core::grid::regions::{self, Detail};

use crate::Job;
use crate::method::Refusal;

/// The question's rule for joining cells. A graph has none.
fn joins_of<'a>(job: Job<'a>) -> Result<Option<&'a Joins>, Refusal> {
    match job.ask {
        Ask::CountRegions(joins) | Ask::LargestRegion(joins) => Ok(joins.as_ref()),
        _ => Err(Refusal::unfit("the question is not about regions")),
    }
}

/// [`Joins`] with their expressions evaluated.
struct Membership<'a> {
    model: &'a Model,
    joins: &'a Joins,
    label: Option<i64>,
    directions: Vec<Pair>,
}

/// Neighbours join if theirs are equal.
type Class = Option<i64>;

impl<'a> Membership<'a> {
    fn new(job: Job<'a>, joins: &'a Joins) -> Result<Self, Halt> {
        let mut evaluator = Evaluator::new(job.instance, job.budget);
        let mut exprs = joins.what.label_expr().into_iter().chain([joins.directions]);
        let reads_state = exprs.any(|id| evaluator.reads_state(id));
        let state = if reads_state { job.instance.setting() } else { State::default() };
        let label = evaluator.wanted_label(&joins.what, &state)?;
        let directions = evaluator.directions(joins.directions, &state)?;
        Ok(Self { model: job.model(), joins, label, directions })
    }

    /// `None` for a cell that is in no region.
    fn class(&self, content: Content) -> Option<Class> {
        let thing = self.joins.what.pick(self.model, content, self.label)?;
        Some(thing.label.filter(|_| self.joins.by_label))
    }
}

fn detail(job: Job) -> Detail {
    match job.ask {
        _ if job.wants.evidence || job.wants.regions => Detail::Sizes,
        Ask::LargestRegion(_) => Detail::Largest,
        _ => Detail::Count,
    }
}

fn outcome(
    job: Job,
    algorithm: &'static str,
    found: regions::Regions,
    by_cell: Option<Vec<u32>>,
) -> Outcome {
    let is_count = matches!(job.ask, Ask::CountRegions(_));
    let answer = if is_count { found.count } else { found.largest.into() };
    let evidence = match detail(job) {
        Detail::Sizes => Evidence::Regions(Regions { sizes: found.sizes, by_cell }),
        _ => Evidence::Nothing,
    };
    let stats = Stats { algorithm, ..Stats::default() };
    Outcome { verdict: Verdict::Solved(Answer::Count(answer.into())), evidence, stats }
}

fn explain_fill(algorithm: Algorithm) -> String {
    format!("{} from each cell that is in no region yet", algorithm.name())
}

/// `by_cell` counts the regions from 1, in the order of `sizes`.
fn filled(job: Job, algorithm: Algorithm, sizes: &[u32], mut by_cell: Vec<u32>) -> Outcome {
    let by_cell = job.wants.regions.then(|| {
        renumber_by_size(sizes, &mut by_cell);
        by_cell
    });
    outcome(job, algorithm.name(), regions::Regions::of_sizes(sizes, detail(job)), by_cell)
}

fn renumber_by_size(sizes: &[u32], by_cell: &mut [u32]) {
    let mut largest_first: Vec<usize> = (0..sizes.len()).collect();
    largest_first.sort_by_key(|&region| std::cmp::Reverse(sizes[region]));
    let mut numbers = vec![0; sizes.len() + 1];
    for (number, region) in (1..).zip(largest_first) {
        numbers[region + 1] = number;
    }
    by_cell.iter_mut().for_each(|region| *region = numbers[*region as usize]);
}
