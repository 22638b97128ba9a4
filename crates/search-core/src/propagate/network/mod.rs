//! A problem with the indexes that propagation needs. It does not change during a search.

mod combinations;
mod counting;
mod exclusions;
mod prices;

pub(super) use exclusions::Exclusions;
use prices::Priced;

use super::bits::Bits;
use super::houses::Houses;
use super::problem::Sum;
use super::{Literal, Problem, Variable};
use crate::lists::Lists;
use crate::{Budget, Limit};

pub struct Network {
    pub(super) problem: Problem,
    /// The literals that no constraint forbids by itself.
    pub(super) possible: Bits,
    pub(super) exclusions: Exclusions,
    /// Exactly one literal of each is taken: first the variables, then the covers, then those that
    /// follow from the rest.
    pub(super) groups: Lists<Literal>,
    pub(super) groups_of: Lists<usize>,
    /// The groups before this one are needed to say what a solution is.
    pub(super) first_implied_group: usize,
    /// For each variable, the value that it is left with when no cover takes one of its others.
    pub(super) spares: Vec<Option<Literal>>,
    /// The groups to choose from. Once they are settled, so is everything.
    pub(super) branches: Vec<usize>,
    /// The problem's sums, then its objective, then that with prices.
    pub(super) sums: Vec<Sum>,
    pub(super) priced: Option<Priced>,
    /// Where each sum's terms start, among those of all sums.
    pub(super) first_terms: Vec<usize>,
    pub(super) watchers: Lists<Watcher>,
    pub(super) houses: Option<Houses>,
    census: Census,
}

/// What must be looked at again when a variable loses a value.
#[derive(Clone, Copy, Debug)]
pub(super) enum Watcher {
    Term { sum: usize, term: usize },
    Table(usize),
    Check(usize),
}

/// What to look for, beyond what a problem states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inferences {
    /// Exactly-one groups.
    pub by_counting: bool,
    /// The sets of different values that make a sum.
    pub combinations: bool,
    /// A tighter bound on the objective.
    pub prices: bool,
}

/// How many there are of each thing, for explanations.
#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    pub derived_variables: usize,
    pub at_most_one: usize,
    pub exactly_one: usize,
    /// The exactly-one groups that were derived by counting.
    pub counted: usize,
    /// The sums that became a choice among sets of values.
    pub combinations: usize,
    pub conflicts: usize,
    pub clauses: usize,
    pub sums: usize,
    pub tables: usize,
    pub checks: usize,
}

impl Network {
    pub fn new(
        mut problem: Problem,
        inferences: Inferences,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let members = [&problem.cliques, &problem.covers, &problem.implied_covers];
        let members: usize = members.iter().map(|lists| lists.items().len()).sum();
        let entries = problem.literal_count() + members + problem.conflicts.len();
        budget.admit::<u8>(64 * entries + problem.search_bytes())?;
        let (mut possible, mut exclusions) = ruled_out(&problem);
        let mut combinations = 0;
        if inferences.combinations {
            combinations =
                combinations::list_combinations(&mut problem, &exclusions, &mut budget.meter())?;
        }
        if combinations > 0 {
            (possible, exclusions) = ruled_out(&problem);
        }
        let (literals, variables) = (problem.literal_count(), problem.variable_count());

        let stated = problem.covers.len();
        if inferences.by_counting {
            counting::derive_covers(&mut problem, &exclusions, &possible, &mut budget.meter())?;
        } else {
            let implied = std::mem::take(&mut problem.implied_covers);
            for cover in implied.iter() {
                problem.cliques.push(cover.iter().copied());
            }
        }
        let mut groups = Lists::default();
        for variable in 0..variables {
            groups.push(possible.within(problem.literals(variable)));
        }
        for cover in problem.covers.iter().chain(problem.implied_covers.iter()) {
            groups.push(cover.iter().copied().filter(|&literal| possible.contains(literal)));
        }

        let census = Census {
            derived_variables: problem.inputs.iter().filter(|inputs| !inputs.is_empty()).count(),
            at_most_one: problem.cliques.len(),
            exactly_one: groups.len() - variables,
            counted: groups.len() - variables - stated,
            combinations,
            conflicts: problem.conflicts.len(),
            clauses: problem.nogoods.len(),
            sums: problem.sums.len(),
            tables: problem.tables.len(),
            checks: problem.checks.len(),
        };
        let priced = match inferences.prices {
            true => Priced::new(&problem, &possible, &mut budget.meter())?,
            false => None,
        };
        let mut sums = std::mem::take(&mut problem.sums);
        sums.extend(problem.objective.clone());
        sums.extend(priced.as_ref().map(|priced| priced.sum.clone()));
        let mut first_terms = vec![0];
        sums.iter()
            .for_each(|sum| first_terms.push(first_terms[first_terms.len() - 1] + sum.terms.len()));
        let mut network = Self {
            groups_of: groups.inverted(literals),
            first_implied_group: variables + problem.covers.len(),
            watchers: watchers(&problem, &sums),
            spares: vec![],
            branches: vec![],
            houses: None,
            problem,
            possible,
            exclusions,
            groups,
            sums,
            priced,
            first_terms,
            census,
        };
        network.spares = (0..variables).map(|variable| network.spare(variable)).collect();
        network.branches =
            (0..network.groups.len()).filter(|&group| network.is_branch(group)).collect();
        network.houses = Houses::of(&network);
        Ok(network)
    }

    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    pub fn census(&self) -> Census {
        self.census
    }

    /// Whether groups and exclusions say everything.
    pub fn is_exact_cover(&self) -> bool {
        let Census { clauses, sums, tables, checks, .. } = self.census;
        clauses + sums + tables + checks == 0
    }

    /// Whether it only says that the variables of a few small sets differ.
    pub fn has_houses(&self) -> bool {
        self.houses.is_some()
    }

    pub fn has_prices(&self) -> bool {
        self.priced.is_some()
    }

    /// The sums that are constraints.
    pub(super) fn bounded_sums(&self) -> &[Sum] {
        &self.sums[..self.census.sums]
    }

    /// The objective's place among the sums.
    pub(super) fn objective(&self) -> usize {
        self.census.sums
    }

    pub(super) fn is_derived(&self, variable: Variable) -> bool {
        !self.problem.inputs[variable].is_empty()
    }

    fn spare(&self, variable: Variable) -> Option<Literal> {
        let is_cover = |&group: &usize| group != variable && group < self.first_implied_group;
        let is_uncovered = |&&literal: &&Literal| !self.groups_of[literal].iter().any(is_cover);
        let mut uncovered = self.groups[variable].iter().filter(is_uncovered);
        let spare = *uncovered.next()?;
        (uncovered.next().is_none() && self.exclusions.sets_of[spare].len() == 1).then_some(spare)
    }

    fn is_branch(&self, group: usize) -> bool {
        self.spares.get(group).is_none_or(|spare| spare.is_none() && !self.is_derived(group))
    }
}

/// The literals that are possible, and what each of them excludes.
fn ruled_out(problem: &Problem) -> (Bits, Exclusions) {
    let mut possible = Bits::of(problem.literal_count(), 0..problem.literal_count());
    problem.forbidden.iter().for_each(|&literal| possible.remove(literal));
    let exclusions = Exclusions::new(problem, &possible);
    (possible, exclusions)
}

fn watchers(problem: &Problem, sums: &[Sum]) -> Lists<Watcher> {
    let mut watchers = vec![];
    for (sum, Sum { terms, .. }) in sums.iter().enumerate() {
        let terms = terms.iter().enumerate();
        watchers.extend(terms.map(|(term, of)| (of.variable, Watcher::Term { sum, term })));
    }
    for (at, table) in problem.tables.iter().enumerate() {
        watchers.extend(table.scope.iter().map(|&variable| (variable, Watcher::Table(at))));
    }
    for (at, check) in problem.checks.iter().enumerate() {
        watchers.extend(check.scope.iter().map(|&variable| (variable, Watcher::Check(at))));
    }
    Lists::grouped(problem.variable_count(), watchers.into_iter())
}
