//! Collects variables and constraints, and keeps each constraint in its simplest form.

use std::ops::{Range, RangeInclusive};

use num_integer::Integer;

use super::{Event, Literal, Solution, Variable};
use crate::lists::Lists;
use crate::{Budget, Limit};

/// A variable, with a number for each of its values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Weighted {
    pub variable: Variable,
    pub weights: Vec<i64>,
}

/// The weights of the values that are taken add up to between `least` and `most`.
#[derive(Clone, Debug)]
pub(super) struct Sum {
    /// The least weight of each is 0.
    pub terms: Vec<Weighted>,
    /// The greatest weight of each term. They never rise.
    pub spans: Vec<i64>,
    /// For each term, whether it has many weights, which only rise or only fall.
    pub is_ramp: Vec<bool>,
    pub least: i64,
    pub most: i64,
    /// The sum as it was given is `base + unit *` this one.
    pub base: i64,
    pub unit: i64,
    /// Whether it is part of the bottleneck, so that each search gives it a bound of its own.
    pub is_bottleneck: bool,
}

/// The variables take the values of one of its rows.
pub(super) struct Table {
    pub scope: Vec<Variable>,
    /// For each literal of the scope in turn, `words` words with a bit for each row that has it.
    pub supports: Vec<u64>,
    pub words: usize,
}

pub(super) struct Check {
    pub scope: Vec<Variable>,
    pub holds: Box<Test>,
}

/// Judges one value of each variable in a scope.
type Test = dyn Fn(&[usize]) -> bool + Send + Sync;

#[derive(Default)]
pub struct Problem {
    pub(super) ranges: Vec<Range<Literal>>,
    pub(super) owners: Vec<Variable>,
    /// For each derived variable, those that decide it.
    pub(super) inputs: Lists<Variable>,
    pub(super) forbidden: Vec<Literal>,
    /// At most one literal of each is taken.
    pub(super) cliques: Lists<Literal>,
    /// Exactly one literal of each is taken.
    pub(super) covers: Lists<Literal>,
    /// Covers that follow from the rest.
    pub(super) implied_covers: Lists<Literal>,
    pub(super) conflicts: Vec<[Literal; 2]>,
    /// The events of one never all happen.
    pub(super) nogoods: Lists<Event>,
    /// Nogoods that follow from the conflicts.
    pub(super) implied_nogoods: Lists<Event>,
    pub(super) sums: Vec<Sum>,
    pub(super) tables: Vec<Table>,
    pub(super) checks: Vec<Check>,
    pub(super) objective: Option<Sum>,
    /// In place of an objective: the least of these is to be as great as it can.
    pub(super) bottleneck: Vec<Sum>,
}

impl Problem {
    /// The magnitudes of a sum's greatest weights must add up to less than this.
    pub const WEIGHT_LIMIT: i64 = 1 << 60;

    /// A variable with at least one value. If it has `inputs`, the constraints must leave it
    /// exactly one value once those are set.
    pub fn add_variable(&mut self, size: usize, inputs: &[Variable]) -> Variable {
        let (variable, first) = (self.ranges.len(), self.owners.len());
        self.ranges.push(first..first + size);
        self.owners.resize(first + size, variable);
        self.inputs.push(inputs.iter().copied())
    }

    #[inline]
    pub fn literals(&self, variable: Variable) -> Range<Literal> {
        self.ranges[variable].clone()
    }

    /// Which of its variable's values a literal stands for.
    #[inline]
    pub(super) fn position(&self, literal: Literal) -> usize {
        literal - self.ranges[self.owners[literal]].start
    }

    pub fn variable_count(&self) -> usize {
        self.ranges.len()
    }

    pub fn literal_count(&self) -> usize {
        self.owners.len()
    }

    /// To be called between constraints, so that the budget hears of the growth.
    pub fn keep_ahead(&mut self, budget: &Budget) -> Result<(), Limit> {
        budget.keep_ahead(&mut self.owners)?;
        budget.keep_ahead(&mut self.conflicts)?;
        self.cliques.keep_ahead(budget)?;
        self.nogoods.keep_ahead(budget)?;
        self.implied_nogoods.keep_ahead(budget)
    }

    /// About how many bytes a search of it holds.
    pub(super) fn search_bytes(&self) -> usize {
        let of = |nogoods: &Lists<Event>| 64 * nogoods.len() + 8 * nogoods.items().len();
        96 * self.literal_count() + of(&self.nogoods) + of(&self.implied_nogoods)
    }

    pub fn forbid(&mut self, literal: Literal) {
        self.forbidden.push(literal);
    }

    /// With no events, nothing is a solution.
    pub fn forbid_together(&mut self, events: impl IntoIterator<Item = Event>) {
        let mut events: Vec<_> = events.into_iter().map(|event| self.as_taking(event)).collect();
        events.sort_unstable();
        events.dedup();
        match events[..] {
            [one] if !one.is_removal() => self.forbid(one.literal()),
            [a, b] if !a.is_removal() && !b.is_removal() => {
                self.conflicts.push([a.literal(), b.literal()]);
            }
            _ => _ = self.nogoods.push(events),
        }
    }

    /// Of two values, to remove one is to take the other.
    fn as_taking(&self, event: Event) -> Event {
        let Range { start, end } = self.literals(self.owners[event.literal()]);
        let is_flipped = event.is_removal() && end - start == 2;
        if is_flipped { Event::taken(2 * start + 1 - event.literal()) } else { event }
    }

    /// No two of the terms have one weight. A variable may stand in several.
    pub fn add_distinct(&mut self, terms: &[Weighted]) {
        let mut by_weight: Vec<_> = terms.iter().flat_map(|term| self.weighed(term)).collect();
        by_weight.sort_unstable_by_key(|&(literal, weight)| (weight, literal));
        let classes = || by_weight.chunk_by(|a, b| a.1 == b.1);
        let class_count = classes().count();
        if class_count < terms.len() {
            return self.forbid_together([]);
        }
        for class in classes() {
            let twice = class.windows(2).filter(|pair| pair[0] == pair[1]);
            self.forbidden.extend(twice.map(|pair| pair[0].0));
            let literals = class.chunk_by(|a, b| a == b).map(|repeats| repeats[0].0);
            if class_count == terms.len() {
                self.implied_covers.push(literals);
            } else if class.len() > 1 {
                self.cliques.push(literals);
            }
        }
    }

    /// Two different variables take only the pairs of values that `allowed` has, row by row.
    pub fn relate(&mut self, first: Variable, second: Variable, allowed: &[bool]) {
        let (rows, columns) = (self.literals(first), self.literals(second));
        let allows = |row: Literal, column: Literal| {
            allowed[(row - rows.start) * columns.len() + column - columns.start]
        };
        for row in rows.clone() {
            let barred = columns.clone().filter(|&column| !allows(row, column));
            self.conflicts.extend(barred.map(|column| [row, column]));
        }
        self.demand_support(rows.clone(), columns.clone(), &allows);
        self.demand_support(columns.clone(), rows.clone(), &|column, row| allows(row, column));
    }

    /// A conflict acts only once a literal is taken. Where one literal bars many of another
    /// variable, it pays to remove it as soon as the rest of that variable is gone.
    fn demand_support(
        &mut self,
        literals: Range<Literal>,
        others: Range<Literal>,
        allows: &dyn Fn(Literal, Literal) -> bool,
    ) {
        const FEW_BARRED: usize = 3;
        for literal in literals {
            let supports = others.clone().filter(|&other| allows(literal, other));
            let count = supports.clone().count();
            let barred = others.len() - count;
            if count == 0 {
                self.forbid(literal);
            } else if barred > FEW_BARRED || barred > count {
                let events = supports.map(Event::removed).chain([Event::taken(literal)]);
                self.implied_nogoods.push(events);
            }
        }
    }

    /// No variable stands twice.
    pub fn add_sum(&mut self, terms: Vec<Weighted>, bounds: RangeInclusive<i64>) {
        let sum = Sum::new(terms, bounds);
        if sum.least > sum.most {
            return self.forbid_together([]);
        }
        if sum.least == 0 && sum.most == sum.total() {
            return;
        }
        if let [term] = &sum.terms[..] {
            let barred =
                self.weighed(term).filter(|entry| !(sum.least..=sum.most).contains(&entry.1));
            self.forbidden.extend(barred.map(|(literal, _)| literal));
        } else if !self.add_count(&sum) && !self.add_count(&sum.complement()) {
            self.sums.push(sum);
        }
    }

    /// Takes a sum that counts literals and wants none, at most one, one or at least one.
    fn add_count(&mut self, sum: &Sum) -> bool {
        let Some(literals) = self.counted(sum) else { return false };
        match (sum.least, sum.most) {
            (_, 0) => self.forbidden.extend(literals),
            (0, 1) => _ = self.cliques.push(literals),
            (1, 1) => _ = self.covers.push(literals),
            (1, most) if most == sum.total() => {
                self.forbid_together(literals.into_iter().map(Event::removed));
            }
            _ => return false,
        }
        true
    }

    /// The literals that a sum counts, in order, if each weighs 1.
    pub(super) fn counted(&self, sum: &Sum) -> Option<Vec<Literal>> {
        (sum.spans.first() == Some(&1)).then(|| {
            let mut literals: Vec<_> = self.weights(sum).map(|(literal, _)| literal).collect();
            literals.sort_unstable();
            literals
        })
    }

    /// What each literal adds to the objective.
    pub(super) fn objective_weights(&self) -> Option<Vec<i64>> {
        let mut weights = vec![0; self.literal_count()];
        self.weights(self.objective.as_ref()?).for_each(|(of, weight)| weights[of] = weight);
        Some(weights)
    }

    /// The literals that add to a sum, with their weights.
    pub(super) fn weights(&self, sum: &Sum) -> impl Iterator<Item = (Literal, i64)> {
        sum.terms.iter().flat_map(|term| self.weighed(term)).filter(|&(_, weight)| weight != 0)
    }

    #[inline]
    pub(super) fn weighed<'t>(
        &self,
        term: &'t Weighted,
    ) -> impl Iterator<Item = (Literal, i64)> + use<'t> {
        self.literals(term.variable).zip(term.weights.iter().copied())
    }

    /// Different variables take the values of one of the rows, which stand one after another.
    pub fn add_table(&mut self, scope: Vec<Variable>, rows: &[usize]) {
        let words = (rows.len() / scope.len()).div_ceil(64);
        let mut supports = vec![];
        for (column, &variable) in scope.iter().enumerate() {
            let first = supports.len();
            supports.resize(first + self.literals(variable).len() * words, 0);
            for (row, values) in rows.chunks(scope.len()).enumerate() {
                supports[first + values[column] * words + row / 64] |= 1 << (row % 64);
            }
        }
        self.tables.push(Table { scope, supports, words });
    }

    /// A condition on different variables, which is tested once all but one of them are set.
    pub fn add_check(&mut self, scope: Vec<Variable>, holds: Box<Test>) {
        self.checks.push(Check { scope, holds });
    }

    /// No variable stands twice.
    pub fn maximize(&mut self, terms: Vec<Weighted>) {
        self.objective = Some(Sum::new(terms, i64::MIN..=i64::MAX));
    }

    /// Adds a sum to those of which the least is to be greatest. No variable stands twice in it.
    pub fn add_to_bottleneck(&mut self, terms: Vec<Weighted>, offset: i64) {
        let sum = Sum::new(terms, i64::MIN..=i64::MAX);
        let sum = Sum { base: sum.base + offset, is_bottleneck: true, ..sum };
        self.sums.extend((sum.terms.len() > 1).then(|| sum.clone()));
        self.bottleneck.push(sum);
    }

    pub fn has_bottleneck(&self) -> bool {
        !self.bottleneck.is_empty()
    }
}

impl Sum {
    pub fn new(mut terms: Vec<Weighted>, bounds: RangeInclusive<i64>) -> Self {
        let span = |term: &Weighted| term.weights.iter().copied().max().unwrap_or(0);
        let mut base = 0;
        for term in &mut terms {
            let least = term.weights.iter().copied().min().unwrap_or(0);
            term.weights.iter_mut().for_each(|weight| *weight -= least);
            base += least;
        }
        terms.retain(|term| span(term) > 0);
        let weights = terms.iter().flat_map(|term| &term.weights);
        let unit = weights.fold(0, |unit: i64, weight| unit.gcd(weight)).max(1);
        terms.iter_mut().flat_map(|term| &mut term.weights).for_each(|weight| *weight /= unit);
        terms.sort_by_cached_key(|term| -span(term));
        let spans: Vec<_> = terms.iter().map(span).collect();
        let is_ramp = |Weighted { weights, .. }: &Weighted| {
            weights.len() > 16 && (weights.is_sorted() || weights.iter().rev().is_sorted())
        };
        let is_ramp = terms.iter().map(is_ramp).collect();

        let most = bounds.end().saturating_sub(base).div_euclid(unit).min(spans.iter().sum());
        let sum = Self { terms, spans, is_ramp, least: 0, most, base, unit, is_bottleneck: false };
        Self { least: sum.least_for(*bounds.start()), ..sum }
    }

    /// What the weights must add up to, for the sum as it was given to reach `floor`.
    pub fn least_for(&self, floor: i64) -> i64 {
        Integer::div_ceil(&floor.saturating_sub(self.base).max(0), &self.unit)
    }

    /// The sum as it was given.
    pub fn value_in(&self, solution: &Solution) -> i64 {
        self.base + self.unit * self.weight_in(solution)
    }

    pub fn weight_in(&self, solution: &Solution) -> i64 {
        self.terms.iter().map(|term| term.weights[solution[term.variable]]).sum()
    }

    pub fn term(&self, variable: Variable) -> Option<&Weighted> {
        self.terms.iter().find(|term| term.variable == variable)
    }

    pub fn total(&self) -> i64 {
        self.spans.iter().sum()
    }

    /// The same constraint, on what each term falls short of its greatest weight.
    fn complement(&self) -> Self {
        let mut terms = self.terms.clone();
        terms.iter_mut().flat_map(|term| &mut term.weights).for_each(|weight| *weight = -*weight);
        Self::new(terms, -self.most..=-self.least)
    }
}
