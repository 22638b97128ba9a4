//! Holds every search against trying all assignments, on small random problems.

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::*;
use crate::Budget;

type Condition = Box<dyn Fn(&[usize]) -> bool>;

/// A problem, and what its constraints mean.
struct Sample {
    problem: Problem,
    conditions: Vec<Condition>,
    variables: usize,
    size: usize,
    random: Rng,
}

impl Sample {
    fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let shapes = [(10, 2), (7, 3), (4, 4), (5, 5), (3, 9), (3, 17)];
        // A few have more values than a word holds.
        let (variables, size) = if seed % 70 == 6 { (2, 70) } else { shapes[random.usize(..6)] };
        let mut problem = Problem::default();
        for _ in 0..variables {
            problem.add_variable(size, &[]);
        }
        let mut sample = Self { problem, conditions: vec![], variables, size, random };
        let sorts = [0..1, 0..3, 0..3, 0..8, 0..8, 0..10, 7..10][seed as usize % 7].clone();
        for _ in 0..sample.random.usize(..7) {
            let sort = sample.random.usize(sorts.clone());
            sample.constrain(sort);
        }
        sample
    }

    fn scope(&mut self, sizes: RangeInclusive<usize>) -> Vec<Variable> {
        let mut scope: Vec<_> = (0..self.variables).collect();
        self.random.shuffle(&mut scope);
        scope.truncate(self.random.usize(sizes));
        scope
    }

    fn terms(&mut self, weight: fn(&mut Rng, usize) -> i64) -> Vec<Weighted> {
        let scope = self.scope(2..=self.variables);
        let mut weights = || (0..self.size).map(|value| weight(&mut self.random, value)).collect();
        scope.into_iter().map(|variable| Weighted { variable, weights: weights() }).collect()
    }

    fn add_sum(&mut self, terms: Vec<Weighted>, bounds: RangeInclusive<i64>) {
        self.problem.add_sum(terms.clone(), bounds.clone());
        self.conditions.push(Box::new(move |values| bounds.contains(&total(&terms, values))));
    }

    /// Derives a variable for each of a few totals, and has them differ, or their magnitudes.
    fn add_distinct_totals(&mut self, by_table: bool) {
        let (size, is_folded) = (self.size, self.random.bool());
        let weight = move |total: i64| if is_folded { total.abs() } else { total };
        let (mut totals, mut derived) = (vec![], vec![]);
        for _ in 0..self.random.usize(2..5) {
            let (scope, values) = (self.scope(2..=if size > 5 { 2 } else { 3 }), 0..size as i64);
            let terms = scope.iter().map(|&variable| {
                let term = Weighted { variable, weights: values.clone().collect() };
                scaled(&term, [1, 1, -1, -1, 2][self.random.usize(..5)])
            });
            let terms: Vec<_> = terms.collect();
            let reach = 2 * (terms.len() * size) as i64;
            let variable = self.problem.add_variable(2 * reach as usize, &scope);
            if by_table {
                let rows = assignments(scope.len(), size).flat_map(|mut row| {
                    let total: i64 = terms.iter().zip(&row).map(|(of, &at)| of.weights[at]).sum();
                    row.push((total + reach) as usize);
                    row
                });
                self.problem
                    .add_table([&scope[..], &[variable]].concat(), &rows.collect::<Vec<_>>());
            } else {
                let own = Weighted { variable, weights: (-reach..reach).map(|of| -of).collect() };
                self.problem.add_sum([&terms[..], &[own]].concat(), 0..=0);
            }
            derived.push(Weighted { variable, weights: (-reach..reach).map(weight).collect() });
            totals.push(terms);
        }
        self.problem.add_distinct(&derived);
        self.conditions.push(Box::new(move |values| {
            let value = |at: usize| weight(total(&totals[at], values));
            (0..totals.len()).all(|a| (0..a).all(|b| value(a) != value(b)))
        }));
    }

    fn constrain(&mut self, sort: usize) {
        let size = self.size;
        match sort {
            0 => {
                let mut terms = self.terms(|_, value| value as i64);
                terms.truncate(size);
                self.problem.add_distinct(&terms);
                self.conditions.push(Box::new(move |values| {
                    let value = |at: usize| values[terms[at].variable];
                    (0..terms.len()).all(|a| (0..a).all(|b| value(a) != value(b)))
                }));
            }
            1 => {
                let (scope, share) = (self.scope(2..=2), self.random.f32().sqrt());
                let allowed: Vec<_> = (0..size * size).map(|_| self.random.f32() < share).collect();
                self.problem.relate(scope[0], scope[1], &allowed);
                let allows =
                    move |values: &[usize]| allowed[values[scope[0]] * size + values[scope[1]]];
                self.conditions.push(Box::new(allows));
            }
            2 => {
                let (terms, least) =
                    (self.terms(|_, value| i64::from(value == 0)), self.random.i64(0..3));
                let most = least + self.random.i64(0..2);
                self.add_sum(terms, least..=most);
            }
            3 => {
                let (terms, least) =
                    (self.terms(|random, _| random.i64(-4..5)), self.random.i64(-6..3));
                let most = least + self.random.i64(0..9);
                self.add_sum(terms, least..=most);
            }
            4 => {
                let scope = self.scope(1..=4).into_iter();
                let parts: Vec<_> =
                    scope.map(|of| (of, self.random.usize(..size), self.random.bool())).collect();
                self.problem.forbid_together(parts.iter().map(|&(of, value, is_taken)| {
                    if is_taken {
                        Event::taken(of * size + value)
                    } else {
                        Event::removed(of * size + value)
                    }
                }));
                self.conditions.push(Box::new(move |values| {
                    parts.iter().any(|&(of, value, is_taken)| (values[of] == value) != is_taken)
                }));
            }
            7 => {
                let terms = self.terms(|_, value| value as i64);
                let (slope, least) = (self.random.i64(-2..3), self.random.i64(-9..9));
                let terms = [&[scaled(&terms[0], slope)], &terms[1..]].concat();
                let most = least + self.random.i64(0..2 * size as i64);
                self.add_sum(terms, least..=most);
            }
            8 | 9 if size == 17 || self.problem.variable_count() > self.variables => {}
            8 | 9 => self.add_distinct_totals(sort == 8 && size < 17),
            _ if self.variables < 3 => {}
            _ => {
                let (scope, salt) = (self.scope(3..=3), self.random.u64(..));
                let holds = move |values: &[usize]| {
                    Rng::with_seed(
                        values.iter().fold(salt, |all, &of| all.wrapping_mul(31) ^ of as u64),
                    )
                    .bool()
                };
                if sort == 5 {
                    let rows = assignments(3, size).filter(|row| holds(row));
                    self.problem.add_table(scope.clone(), &rows.flatten().collect::<Vec<_>>());
                } else {
                    self.problem.add_check(scope.clone(), Box::new(holds));
                }
                self.conditions
                    .push(Box::new(move |values| holds(&[0, 1, 2].map(|at| values[scope[at]]))));
            }
        }
    }
}

fn scaled(term: &Weighted, factor: i64) -> Weighted {
    Weighted { weights: term.weights.iter().map(|weight| weight * factor).collect(), ..*term }
}

fn total(terms: &[Weighted], values: &[usize]) -> i64 {
    terms.iter().map(|term| term.weights[values[term.variable]]).sum()
}

fn assignments(variables: usize, size: usize) -> impl Iterator<Item = Solution> {
    let digits = move |code: usize| {
        (0..variables as u32).rev().map(|at| code / size.pow(at) % size).collect()
    };
    (0..size.pow(variables as u32)).map(digits)
}

/// Each tactic by itself and at once, and then all of them with some patience.
fn tactics() -> [Tactics; 11] {
    let none = Tactics { fewest_options: true, ..Tactics::default() };
    let all = Tactics {
        vectors: true,
        learning: true,
        remembering: true,
        symmetry: true,
        packing: true,
        covering: true,
        totals: true,
        lookups: true,
        turns: true,
        patience: 30,
        ..none
    };
    [
        Tactics { patience: u64::MAX, ..Tactics::default() },
        Tactics { vectors: true, patience: 1 << 30, ..none },
        Tactics { houses: true, patience: 1 << 30, ..none },
        Tactics { learning: true, ..none },
        Tactics { learning: true, remembering: true, ..none },
        Tactics { symmetry: true, learning: true, ..none },
        Tactics { symmetry: true, vectors: true, ..none },
        Tactics { learning: true, turns: true, ..none },
        Tactics { lookups: true, learning: true, ..none },
        Tactics { patience: 0, remembering: false, packing: false, ..all },
        all,
    ]
}

#[test]
fn every_search_agrees_with_trying_everything() {
    for seed in 0..400 {
        let budget = Budget::unlimited(1 + seed as usize % 2);
        let mut sample = Sample::new(seed);
        let objective = sample.terms(|random, _| random.i64(-9..10));
        let Sample { mut problem, conditions, variables, size, mut random } = sample;
        let givens: Vec<_> =
            (0..random.usize(..2)).map(|_| random.usize(..variables * size)).collect();
        let is_solution = |values: &Solution| {
            givens.iter().all(|given| values[given / size] == given % size)
                && conditions.iter().all(|holds| holds(values))
        };
        let expected: Vec<_> = assignments(variables, size).filter(is_solution).collect();
        problem.maximize(objective.clone());
        let network = Network::new(
            problem,
            Inferences { by_counting: seed % 5 > 0, combinations: true, prices: true },
            &budget,
        )
        .unwrap();
        let literals = (0..variables * size).map(Some).collect();
        let lattices = [Lattice { sizes: vec![variables, size], literals }];
        let events: Vec<_> = givens.iter().map(|&given| Event::taken(given)).collect();
        for tactics in tactics() {
            let solver = || Solver::new(&network, &lattices, events.clone(), tactics, &budget);
            let context = format!("seed {seed}, {tactics:?}");
            assert_eq!(solver().count().unwrap(), expected.len().into(), "{context}");

            let mut some = solver().some(12).unwrap();
            some.sort();
            some.dedup();
            assert_eq!(some.len(), expected.len().min(12), "{context}");
            assert!(some.iter().all(is_solution), "{context}");

            assert_eq!(solver().some(1).unwrap().len(), expected.len().min(1), "{context}");

            let best = solver().best().unwrap();
            assert!(best.iter().all(is_solution), "{context}");
            let value = |values: &Solution| total(&objective, values);
            assert_eq!(best.as_ref().map(value), expected.iter().map(value).max(), "{context}");
        }
        let mut listed = vec![];
        let solver = Solver::new(&network, &lattices, events.clone(), Tactics::default(), &budget);
        let mut list = |mut solution: Solution| -> Result<bool, crate::Limit> {
            // The network may add variables of its own.
            solution.truncate(variables);
            listed.push(solution);
            Ok(true)
        };
        solver.each(&mut list).unwrap();
        assert_eq!(listed, expected, "seed {seed}");
    }
}

#[test]
fn the_cheapest_cover_agrees_with_trying_everything() {
    let (budget, mut covered) = (Budget::unlimited(1), 0);
    for seed in 0..300 {
        let mut random = Rng::with_seed(seed);
        let (variables, size) = [(9, 2), (5, 3)][random.usize(..2)];
        let (mut problem, mut nogoods) = (Problem::default(), vec![]);
        (0..variables).for_each(|_| _ = problem.add_variable(size, &[]));
        for _ in 0..random.usize(1..14) {
            let (length, is_conflict) = (random.usize(2..5), random.u8(..5) == 0);
            let mut event = |_| {
                let literal = random.usize(..variables) * size + random.usize(1..size);
                if is_conflict { Event::taken(literal) } else { Event::removed(literal) }
            };
            nogoods.push(Vec::from_iter((0..if is_conflict { 2 } else { length }).map(&mut event)));
        }
        nogoods.iter().for_each(|events| problem.forbid_together(events.iter().copied()));
        let most = random.i64(1..9);
        let mut term = |variable| {
            let weights = (0..size).map(|value| if value == 0 { 0 } else { -random.i64(1..=most) });
            Weighted { variable, weights: weights.collect() }
        };
        let objective = Vec::from_iter((0..variables).map(&mut term));
        problem.maximize(objective.clone());
        let is_solution = |values: &Solution| {
            let is_taken = |literal: usize| values[literal / size] == literal % size;
            let happens = |event: &Event| is_taken(event.literal()) != event.is_removal();
            !nogoods.iter().any(|events| events.iter().all(happens))
        };
        let inferences = Inferences { by_counting: true, combinations: true, prices: true };
        let network = Network::new(problem, inferences, &budget).unwrap();
        let tactics =
            Tactics { covering: true, learning: true, patience: 1 << 30, ..Tactics::default() };
        let solver = Solver::new(&network, &[], vec![], tactics, &budget);
        covered += u32::from(solver.is_covering());
        let (best, value) = (solver.best().unwrap(), |values: &Solution| total(&objective, values));
        let expected =
            assignments(variables, size).filter(is_solution).map(|all| value(&all)).max();
        assert!(best.iter().all(is_solution), "seed {seed}");
        assert_eq!(best.as_ref().map(value), expected, "seed {seed}");
    }
    assert!(covered > 150, "{covered}");
}

#[test]
fn the_table_of_totals_agrees_with_trying_everything() {
    let (budget, mut tabled) = (Budget::unlimited(1), 0);
    for seed in 0..200 {
        let mut random = Rng::with_seed(seed);
        let (variables, size) = [(9, 2), (5, 3), (3, 6)][random.usize(..3)];
        let mut problem = Problem::default();
        (0..variables).for_each(|_| _ = problem.add_variable(size, &[]));
        let mut sample = Sample { problem, conditions: vec![], variables, size, random };
        let [load, objective] = [(); 2].map(|()| sample.terms(|random, _| random.i64(-9..30)));
        let least = sample.random.i64(0..60);
        let bounds = [i64::MIN..=least, least..=i64::MAX, least..=least, least..=least + 5];
        sample.add_sum(load, bounds[seed as usize % 4].clone());
        sample.problem.maximize(objective.clone());
        let inferences = Inferences { by_counting: false, combinations: false, prices: true };
        let network = Network::new(sample.problem, inferences, &budget).unwrap();
        let (holds, value) = (&sample.conditions[0], |values: &Solution| total(&objective, values));
        let expected =
            assignments(variables, size).filter(|all| holds(all)).map(|all| value(&all)).max();
        for patience in [1, 1 << 30] {
            let tactics = Tactics { totals: true, learning: true, patience, ..Tactics::default() };
            let solver = Solver::new(&network, &[], vec![], tactics, &budget);
            tabled += u32::from(solver.is_knapsack());
            let best = solver.best().unwrap();
            assert!(best.iter().all(|best| holds(best)), "seed {seed}");
            assert_eq!(best.as_ref().map(value), expected, "seed {seed}");
        }
    }
    assert!(tabled > 200, "{tabled}");
}
