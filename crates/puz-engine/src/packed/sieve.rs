//! A condition on packed states: sums of table entries where it can be, and bytecode for what passes them.

use search_core::packed::{Failed, Fold, Stage, Worker};

use super::Packing;
use super::layout::Layout;
use crate::ground::{Bounds, Checked, Knowledge, Op, Term, Terms, Tester};

/// A field with more values than this gets no table.
const MOST_CODES: u64 = 1 << 12;

/// A sum with a part for each digit.
struct Weights {
    constant: i64,
    /// For each digit, an entry for each code, or none.
    by_digit: Vec<Vec<i64>>,
}

impl Weights {
    /// `None` unless each part is a function of one field that has few values.
    fn new(parts: &[(Term, i64)], terms: &Terms, layout: &Layout) -> Option<Self> {
        let mut weights = Self { constant: 0, by_digit: vec![vec![]; layout.windows.len()] };
        for &(part, factor) in parts {
            let field = terms.only_field(part)?;
            let weigh = |value| terms.value_at(part, value).wrapping_mul(factor);
            let mut add = |digit: usize, code: usize, weight: i64| {
                let entries = &mut weights.by_digit[digit];
                entries.resize(layout.windows[digit].mask as usize + 1, 0);
                entries[code] = entries[code].wrapping_add(weight);
            };
            let covers = &layout.covers[field];
            let plain = weigh(if covers.is_empty() { layout.constants[field] } else { 0 });
            match layout.digit(field) {
                Some((_, alphabet)) if alphabet.count > MOST_CODES => return None,
                Some((digit, alphabet)) => (0..)
                    .zip(alphabet.values())
                    .for_each(|(code, value)| add(digit, code, weigh(value).wrapping_sub(plain))),
                None => covers
                    .iter()
                    .for_each(|it| add(it.digit, it.code, weigh(it.value).wrapping_sub(plain))),
            }
            weights.constant = weights.constant.wrapping_add(plain);
        }
        Some(weights)
    }
}

struct Sum {
    weights: Weights,
    fold: Fold<i64>,
    bounds: Bounds,
    is_inside: bool,
}

impl Sum {
    fn new(weights: Weights, bounds: Bounds, is_inside: bool, layout: &Layout) -> Self {
        let digits = layout.windows.iter().zip(&weights.by_digit);
        let digits = digits.filter(|(_, entries)| entries.iter().any(|&entry| entry != 0));
        let fold =
            Fold::new(digits.map(|(&window, entries)| (window, &entries[..])), i64::wrapping_add);
        Self { weights, fold, bounds, is_inside }
    }

    fn of(test: Term, terms: &Terms, layout: &Layout) -> Option<Self> {
        let (inner, is_inside) =
            if let Op::Not(inner) = terms[test] { (inner, false) } else { (test, true) };
        let (parts, bounds) = match &terms[inner] {
            Op::Any(options) => {
                (options.iter().map(|&it| (it, 1)).collect(), Bounds::new(1, i64::MAX))
            }
            &Op::Within(sum, bounds) if let Op::Sum(parts) = &terms[sum] => {
                (parts.to_vec(), bounds)
            }
            _ => return None,
        };
        Some(Self::new(Weights::new(&parts, terms, layout)?, bounds, is_inside, layout))
    }

    #[inline]
    fn accepts(&self, total: i64) -> bool {
        self.bounds.contains(total) == self.is_inside
    }
}

pub struct Sieve<'a> {
    layout: &'a Layout,
    /// Counts the tests of single fields that hold. All must.
    singles: Sum,
    sums: Vec<Sum>,
    /// The whole condition, unless the sums settle it.
    rest: Option<Tester<'a>>,
    pub may_fail: bool,
}

/// One thread's copy of the bytecode and its fields, made when first needed.
#[derive(Default)]
pub struct Scratch<'a>(Option<(Tester<'a>, Vec<i64>)>);

impl<'a> Sieve<'a> {
    pub fn new(terms: &Terms, truth: Checked, packing: &'a Packing) -> Self {
        let layout = &packing.format.layout;
        let may_fail = truth.fails != Term::FALSE
            && packing.format.tables.as_ref().is_none_or(|tables| {
                let knowledge =
                    Knowledge::new(terms, &tables.rewrites.bases, tables.held().to_vec());
                knowledge.constant(truth.fails) != Some(0)
            });
        let tests = if may_fail { vec![] } else { terms.conjuncts(truth.value) };
        let is_small =
            |field| layout.digit(field).is_none_or(|(_, alphabet)| alphabet.count <= MOST_CODES);
        let (singles, others): (Vec<_>, Vec<_>) =
            tests.into_iter().partition(|&test| terms.only_field(test).is_some_and(is_small));
        let parts: Vec<_> = singles.iter().map(|&test| (test, 1)).collect();
        let weights = Weights::new(&parts, terms, layout).expect("each test reads one small field");
        let singles = Sum::new(weights, Bounds::new(parts.len() as i64, i64::MAX), true, layout);
        let sums: Vec<_> = others.iter().filter_map(|&test| Sum::of(test, terms, layout)).collect();
        let rest = (may_fail || sums.len() < others.len())
            .then(|| Tester::new(terms, truth, packing.view(), packing.job.instance));
        Self { layout, singles, sums, rest, may_fail }
    }

    #[inline]
    pub fn passes(&self, state: &[u64], scratch: &mut Scratch<'a>) -> Result<bool, Failed> {
        let holds =
            |sum: &Sum| sum.accepts(sum.fold.of(state, sum.weights.constant, i64::wrapping_add));
        if !holds(&self.singles) || !self.sums.iter().all(holds) {
            return Ok(false);
        }
        let Some(rest) = &self.rest else { return Ok(true) };
        let (tester, fields) =
            scratch.0.get_or_insert_with(|| (rest.clone(), self.layout.constants.clone()));
        self.layout.unpack(state, fields);
        tester.holds(fields)
    }

    /// For each digit, the codes that it may have in a state that passes.
    pub fn choices(&self) -> Vec<Vec<u64>> {
        let Sum { weights, bounds, .. } = &self.singles;
        let digits = || self.layout.sizes().zip(&weights.by_digit);
        let weight = |entries: &[i64], code: u64| entries.get(code as usize).copied().unwrap_or(0);
        let best = |(size, entries): (u64, &Vec<i64>)| {
            (0..size).map(|it| weight(entries, it)).max().unwrap_or(0)
        };
        let slack = weights.constant + digits().map(best).sum::<i64>() - bounds.low;
        let codes = |digit: (u64, &Vec<i64>)| {
            let least = best(digit) - slack;
            (0..digit.0).filter(|&code| weight(digit.1, code) >= least).collect()
        };
        digits().map(codes).collect()
    }
}

impl Stage for Sieve<'_> {
    fn worker(&self) -> Worker<'_> {
        let (words, mut totals, mut scratch) = (self.layout.words, vec![], Scratch::default());
        let first =
            self.sums.first().filter(|_| self.singles.fold.is_empty()).unwrap_or(&self.singles);
        Box::new(move |states, out| {
            totals.clear();
            totals.resize(states.len() / words, first.weights.constant);
            match words {
                1 => first.fold.gather(states, 1, &mut totals, i64::wrapping_add),
                _ => first.fold.gather(states, words, &mut totals, i64::wrapping_add),
            }
            for (state, &total) in states.chunks_exact(words).zip(&totals) {
                if first.accepts(total) && self.passes(state, &mut scratch)? {
                    out.extend(state.iter().copied());
                }
            }
            Ok(())
        })
    }
}
