//! The rules of a model as networks of constraints, built once for all the cases that can share them.

use std::sync::Arc;

use puz_model::{Ask, ExprId, Filling, Judge, Quota};
use search_core::propagate::{Inferences, Lattice, Network, Weighted};

use super::encode::Encoder;
use super::unknowns::{self, Unknowns};
use super::{BOTTLENECK, COMBINATIONS, COUNTED_GROUPS, PRICES, SHARED_CONSTRAINTS, TABLES};
use crate::Job;
use crate::ground::{Checked, Lowering, Style, Term, Terms, View};
use crate::kept::Recent;
use crate::method::Refusal;

pub struct Constraints {
    pub unknowns: Unknowns,
    pub lattices: Vec<Lattice>,
    pub network: Network,
    pub fit: Fit,
    recipe: Recipe,
}

/// How the network's solutions stand to the puzzle's.
pub enum Fit {
    /// They are the same, and no rule can fail.
    Exact,
    /// They are the same unless this one has a solution, in which a rule fails.
    UnlessFaulty(Box<Network>),
    /// A rule was left out, for this reason, so each must be judged by the interpreter.
    Loose(String),
}

/// What the constraints rest on, besides the model and the fixtures.
#[derive(PartialEq)]
struct Recipe {
    fillings: Vec<Filling>,
    quotas: Vec<(Option<i64>, i64)>,
    is_optimising: bool,
    inferences: Inferences,
    with_tables: bool,
    with_bottleneck: bool,
}

/// The rules as terms.
struct Grounded {
    terms: Terms,
    parts: Vec<Checked>,
    /// To be maximised.
    objective: Option<Term>,
    left_out: Option<String>,
}

impl Constraints {
    pub fn of(job: Job, judge: &Judge) -> Result<Arc<Self>, Refusal> {
        let fixtures = unknowns::fixtures(judge, job.shortcuts.allow(SHARED_CONSTRAINTS));
        let recipe = Recipe {
            fillings: judge.fillings.clone(),
            quotas: judge.quotas.iter().map(|quota| (quota.label, quota.wanted)).collect(),
            is_optimising: matches!(job.ask, Ask::BestSolution),
            inferences: Inferences {
                by_counting: job.shortcuts.allow(COUNTED_GROUPS),
                combinations: job.shortcuts.allow(COMBINATIONS),
                prices: job.shortcuts.allow(PRICES),
            },
            with_tables: job.shortcuts.allow(TABLES),
            with_bottleneck: job.shortcuts.allow(BOTTLENECK),
        };
        let recent = job.model().attached::<Recent<Self>>();
        if let Some(known) =
            recent.find(|of| of.recipe == recipe && of.unknowns.fixtures == fixtures)
        {
            return Ok(known);
        }
        let unknowns = Unknowns::new(judge, fixtures, job.budget)?;
        Ok(recent.keep(Self::new(job, judge, unknowns, recipe)?, 1, |_, _| false))
    }

    fn new(job: Job, judge: &Judge, unknowns: Unknowns, recipe: Recipe) -> Result<Self, Refusal> {
        let options: usize = unknowns.sizes.iter().map(|size| 1 + size).sum();
        job.budget.admit::<[usize; 32]>(options + job.model().board.cell_count() as usize / 2)?;
        let view = View::new(job.instance, Style::Cells, job.budget)?;
        let Grounded { mut terms, parts, objective, mut left_out } =
            ground(job, &view, &unknowns, recipe.is_optimising)?;
        let faults: Vec<_> =
            parts.iter().map(|part| part.fails).filter(|&of| of != Term::FALSE).collect();
        let some_fault = terms.any(faults.iter().copied());
        let mut strict: Vec<_> = parts.iter().map(|part| part.value).collect();
        strict.extend(faults.iter().map(|&fault| terms.not(fault)));
        let lax = |part: &Checked| {
            if part.fails == Term::FALSE { part.value } else { terms.any([part.value, part.fails]) }
        };
        let lax: Vec<_> = parts.iter().map(lax).collect();

        let encode = |truths: &[Term], objective: Option<Term>| -> Result<_, Refusal> {
            let mut encoder = Encoder::new(&terms, &unknowns.sizes, recipe.with_tables, job.budget);
            for quota in &judge.quotas {
                add_quota(job, quota, &unknowns, &mut encoder);
            }
            encoder.require(truths)?;
            let is_maximized = match objective {
                Some(gain) if recipe.with_bottleneck && encoder.maximize_least(gain)? => true,
                Some(gain) => encoder.maximize(gain)?,
                None => true,
            };
            Ok((Network::new(encoder.problem, recipe.inferences, job.budget)?, is_maximized))
        };
        let mut exact = None;
        if left_out.is_none() {
            let (network, is_maximized) = encode(&strict, objective)?;
            exact = is_maximized.then_some(network);
            left_out = Some("the objective has too many values".into());
        }
        let (network, fit) = match exact {
            None => (encode(&lax, None)?.0, Fit::Loose(left_out.unwrap_or_default())),
            Some(network) if some_fault == Term::FALSE => (network, Fit::Exact),
            Some(network) => {
                let faulty = encode(&[&lax[..], &[some_fault]].concat(), None)?.0;
                (network, Fit::UnlessFaulty(Box::new(faulty)))
            }
        };
        let lattices = unknowns.lattices(job.model(), &view, network.problem());
        Ok(Self { unknowns, lattices, network, fit, recipe })
    }
}

/// A refusal may spoil the terms, so it starts again without the rule that was refused.
fn ground(
    job: Job,
    view: &View,
    unknowns: &Unknowns,
    is_optimising: bool,
) -> Result<Grounded, Refusal> {
    let rules = &job.model().rules;
    let objective =
        rules.placement().and_then(|placement| placement.objective).filter(|_| is_optimising);
    let mut wanted: Vec<ExprId> =
        rules.require.iter().copied().chain(objective.map(|of| of.value)).collect();
    let mut left_out = None;
    'attempt: loop {
        let mut lowering = Lowering::new(job.instance, view, job.budget);
        let scene = unknowns.scene(job, view, &mut lowering)?;
        let (mut parts, mut gain) = (vec![], is_optimising.then_some(Term::ZERO));
        for (at, &rule) in wanted.iter().enumerate() {
            let lowered = match objective.filter(|objective| objective.value == rule) {
                None => lowering.requirement(rule, &scene),
                Some(objective) => lowering.number(rule, &scene).map(|Checked { value, fails }| {
                    gain = Some(
                        lowering.terms.sum([(value, if objective.maximize { 1 } else { -1 })], 0),
                    );
                    vec![Checked { value: Term::TRUE, fails }]
                }),
            };
            match lowered {
                Ok(more) => parts.extend(more),
                Err(Refusal::Unfit(reason)) => {
                    left_out = Some(reason.into_owned());
                    wanted.remove(at);
                    continue 'attempt;
                }
                Err(halt) => return Err(halt),
            }
        }
        return Ok(Grounded { terms: lowering.terms, parts, objective: gain, left_out });
    }
}

fn add_quota(job: Job, quota: &Quota, unknowns: &Unknowns, encoder: &mut Encoder) {
    let (model, fixtures) = (job.model(), &unknowns.fixtures);
    let fixed = (0..model.board.cell_count()).map(|cell| fixtures.content(model, cell));
    let standing = fixed.filter(|&content| !model.is_open(content) && quota.counts(model, content));
    let wanted = quota.wanted.saturating_sub(standing.count() as i64);
    let terms = unknowns.cells().map(|(variable, _, options)| Weighted {
        variable,
        weights: options.iter().map(|&option| quota.counts(model, option).into()).collect(),
    });
    encoder.problem.add_sum(terms.collect(), wanted..=wanted);
}
