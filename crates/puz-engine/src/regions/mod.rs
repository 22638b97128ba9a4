//! `count regions` and `find largest region`.

mod fill;
mod unions;

pub use fill::RegionFill;
pub use unions::RegionUnions;

use puz_model::{
    Algorithm, Ask, Content, Evaluator, Evidence, Halt, Joins, Model, Outcome, Pair, Regions, State,
};
use search_core::grid::regions::{self, Detail};
use search_core::{Budget, Limit};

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
    Outcome::count(answer, evidence, algorithm)
}

fn explain_fill(algorithm: Algorithm) -> String {
    format!("{} from each cell that is in no region yet", algorithm.name())
}

/// `by_cell` counts the regions from 1, in the order of `sizes`.
fn filled(
    job: Job,
    algorithm: Algorithm,
    sizes: &[u32],
    by_cell: Vec<u32>,
) -> Result<Outcome, Limit> {
    let by_cell =
        job.wants.regions.then(|| renumbered_by_size(sizes, by_cell, job.budget)).transpose()?;
    job.budget.admit::<u32>(if detail(job) == Detail::Sizes { sizes.len() } else { 0 })?;
    Ok(outcome(job, algorithm.name(), regions::Regions::of_sizes(sizes, detail(job)), by_cell))
}

fn renumbered_by_size(
    sizes: &[u32],
    mut by_cell: Vec<u32>,
    budget: &Budget,
) -> Result<Vec<u32>, Limit> {
    // The order, and the sort's own copy of it.
    budget.admit::<[u32; 2]>(sizes.len())?;
    let mut largest_first = Vec::from_iter(0..sizes.len() as u32);
    largest_first.sort_by_key(|&region| std::cmp::Reverse(sizes[region as usize]));
    let mut numbers = budget.filled(0, sizes.len() + 1)?;
    for (number, region) in (1..).zip(largest_first) {
        numbers[region as usize + 1] = number;
    }
    by_cell.iter_mut().for_each(|region| *region = numbers[*region as usize]);
    Ok(by_cell)
}
