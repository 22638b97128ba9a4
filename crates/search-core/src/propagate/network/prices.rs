//! Bounds the objective by putting a price on each linear constraint (a Lagrangian relaxation).
//!
//! No solution's objective exceeds its objective plus the price of the slack that it leaves. That is
//! again a sum over the variables, and with good prices a far tighter one to propagate. Prices are
//! sought in floating point, but any prices are sound, and the sum is made in whole numbers.

use crate::propagate::bits::Bits;
use crate::propagate::problem::Sum;
use crate::propagate::{Event, Literal, Problem, Weighted};
use crate::{Limit, Meter};

/// A sum that is at least `scale * objective - offset` in every solution.
pub struct Priced {
    pub sum: Sum,
    scale: i128,
    offset: i128,
}

/// A constraint on the weights of the literals that are taken.
struct Row {
    /// In order.
    weights: Vec<(Literal, i64)>,
    least: i64,
    most: i64,
    /// Positive where `most` binds, and negative where `least` does.
    price: f64,
}

impl Priced {
    /// `None` if prices do not lower the bound, or would take too long to find.
    pub fn new(
        problem: &Problem,
        possible: &Bits,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Limit> {
        const MOST_WORK: usize = 10_000_000;
        const PASSES: std::ops::Range<usize> = 30..200;
        let is_priced = |sum: &&Sum| sum.total() > 0 && problem.conflicts.len() < MOST_WORK / 100;
        let Some(objective) = problem.objective.as_ref().filter(is_priced) else { return Ok(None) };
        let mut rows = rows(problem);
        let literals = rows.iter().flat_map(|row| row.by_variable(problem));
        let work: usize =
            literals.map(|run| problem.literals(problem.owners[run[0].0]).len()).sum();
        let passes = (MOST_WORK / work.max(1)).min(PASSES.end);
        if passes < PASSES.start {
            return Ok(None);
        }
        let score = |literal| if possible.contains(literal) { 0.0 } else { f64::NEG_INFINITY };
        let mut scores: Vec<_> = (0..problem.literal_count()).map(score).collect();
        problem.weights(objective).for_each(|(literal, weight)| scores[literal] += weight as f64);
        let hottest = objective.spans[0] as f64;
        let coldest = 0.1 * hottest.sqrt() / problem.variable_count() as f64;
        for pass in 0..passes {
            meter.work(work as u64)?;
            let temperature = hottest * (coldest / hottest).powf(pass as f64 / passes as f64);
            rows.iter_mut().for_each(|row| row.adjust(problem, &mut scores, temperature));
        }
        let is_tighter = |priced: &Self| priced.floor(objective.total()) > priced.sum.total();
        Ok(Self::in_whole_numbers(problem, objective, &rows).filter(is_tighter))
    }

    /// The least that the sum comes to where the objective is at least this.
    pub fn floor(&self, objective: i64) -> i64 {
        let gap = self.scale * i128::from(objective) - self.offset - i128::from(self.sum.base);
        (gap.max(0) / i128::from(self.sum.unit)).min(Problem::WEIGHT_LIMIT.into()) as i64
    }

    fn in_whole_numbers(problem: &Problem, objective: &Sum, rows: &[Row]) -> Option<Self> {
        let scale = i128::from(((1 << 50) / objective.total()).clamp(1, 1 << 30));
        let (mut weights, mut offset) = (vec![0i128; problem.literal_count()], 0i128);
        problem
            .weights(objective)
            .for_each(|(of, weight)| weights[of] = scale * i128::from(weight));
        for row in rows {
            let price = i128::from((row.price * scale as f64) as i64);
            let bound = if price > 0 { row.most } else { row.least };
            offset = offset.checked_add(price * i128::from(bound))?;
            for &(literal, weight) in &row.weights {
                weights[literal] = weights[literal].checked_sub(price * i128::from(weight))?;
            }
        }
        let magnitudes = weights.iter().chain([&offset]).map(|weight| weight.unsigned_abs());
        if magnitudes.fold(0, u128::saturating_add) >= Problem::WEIGHT_LIMIT as u128 {
            return None;
        }
        let term = |variable| Weighted {
            variable,
            weights: weights[problem.literals(variable)].iter().map(|&of| of as i64).collect(),
        };
        let terms = (0..problem.variable_count()).map(term).collect();
        Some(Self { sum: Sum::new(terms, i64::MIN..=i64::MAX), scale, offset })
    }
}

fn rows(problem: &Problem) -> Vec<Row> {
    let count = |literals: &[Literal], least| {
        Row::new(literals.iter().map(|&literal| (literal, 1)).collect(), least, 1)
    };
    let sum = |sum: &Sum| Row::new(problem.weights(sum).collect(), sum.least, sum.most);
    let nogood = |events: &[Event]| {
        let removals = events.iter().filter(|event| event.is_removal()).count() as i64;
        let weight = |event: &Event| (event.literal(), if event.is_removal() { -1 } else { 1 });
        Row::new(events.iter().map(weight).collect(), -removals, events.len() as i64 - 1 - removals)
    };
    let covers = problem.covers.iter().chain(problem.implied_covers.iter());
    (problem.sums.iter().map(sum))
        .chain(covers.map(|cover| count(cover, 1)))
        .chain(problem.cliques.iter().map(|clique| count(clique, 0)))
        .chain(problem.conflicts.iter().map(|pair| count(pair, 0)))
        .chain(problem.nogoods.iter().map(nogood))
        .collect()
}

impl Row {
    fn new(mut weights: Vec<(Literal, i64)>, least: i64, most: i64) -> Self {
        weights.sort_unstable();
        Self { weights, least, most, price: 0.0 }
    }

    fn by_variable(&self, problem: &Problem) -> impl Iterator<Item = &[(Literal, i64)]> {
        self.weights.chunk_by(|a, b| problem.owners[a.0] == problem.owners[b.0])
    }

    /// Each variable takes its values with chances that grow with their scores. This is one Newton
    /// step towards the price at which the row then holds on average.
    fn adjust(&mut self, problem: &Problem, scores: &mut [f64], temperature: f64) {
        let (mut mean, mut variance, mut heaviest) = (0.0, f64::EPSILON, 1f64);
        for run in self.by_variable(problem) {
            let own = &scores[problem.literals(problem.owners[run[0].0])];
            let best = own.iter().copied().fold(f64::MIN, f64::max);
            let odds = |score: f64| ((score - best) / temperature).max(-40.0).exp();
            let all: f64 = own.iter().copied().map(odds).sum();
            let (mut first, mut second) = (0.0, 0.0);
            for &(literal, weight) in run {
                let (chance, weight) = (odds(scores[literal]) / all, weight as f64);
                (first, second) = (first + chance * weight, second + chance * weight * weight);
                heaviest = heaviest.max(weight.abs());
            }
            (mean, variance) = (mean + first, variance + (second - first * first).max(0.0));
        }
        let longest = 2.0 * temperature / heaviest;
        let towards = |bound: i64| {
            self.price + (temperature * (mean - bound as f64) / variance).clamp(-longest, longest)
        };
        let price = towards(self.most).max(0.0) + towards(self.least).min(0.0);
        for &(literal, weight) in &self.weights {
            scores[literal] -= (price - self.price) * weight as f64;
        }
        self.price = price;
    }
}
