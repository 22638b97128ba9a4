//! Keeps the range of each sum, and removes the values that would carry it out of bounds.

use super::{Clash, Propagator, Reason};
use crate::propagate::bits::Mask;
use crate::propagate::{Literal, Network};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
}

#[derive(Clone)]
pub struct SumRanges {
    terms: Vec<Interval>,
    totals: Vec<Interval>,
    /// What each total must stay within.
    bounds: Vec<Interval>,
    /// A sum, one of its terms, and the range that the term had.
    trail: Vec<(usize, usize, Interval)>,
}

impl SumRanges {
    pub fn new(network: &Network) -> Self {
        let (sums, up_to) = (&network.sums, |high| Interval { low: 0, high });
        Self {
            terms: sums.iter().flat_map(|sum| &sum.spans).map(|&span| up_to(span)).collect(),
            totals: sums.iter().map(|sum| up_to(sum.total())).collect(),
            bounds: sums.iter().map(|sum| Interval { low: sum.least, high: sum.most }).collect(),
            trail: vec![],
        }
    }

    pub fn trail_length(&self) -> usize {
        self.trail.len()
    }

    pub fn restore(&mut self, trail_length: usize) {
        while self.trail.len() > trail_length
            && let Some((sum, term, range)) = self.trail.pop()
        {
            self.replace(sum, term, range);
        }
    }

    #[inline]
    fn replace(&mut self, sum: usize, term: usize, range: Interval) -> Interval {
        let old = std::mem::replace(&mut self.terms[term], range);
        self.totals[sum].low += range.low - old.low;
        self.totals[sum].high += range.high - old.high;
        old
    }
}

impl Propagator<'_> {
    /// The least and the most that a sum can still come to.
    #[inline]
    pub fn total(&self, sum: usize) -> Interval {
        self.ranges.totals[sum]
    }

    /// The least and the most that one of its terms can still weigh.
    #[inline]
    pub fn term_range(&self, sum: usize, term: usize) -> Interval {
        self.ranges.terms[self.network.first_terms[sum] + term]
    }

    #[inline]
    pub fn bounds(&self, sum: usize) -> Interval {
        self.ranges.bounds[sum]
    }

    /// From now on the objective must exceed this. Returns `false` if it never can.
    pub fn demand_more_than(&mut self, value: i64) -> bool {
        let objective = self.network.objective();
        let priced = self.network.priced.as_ref().map(|priced| priced.floor(value + 1));
        let mut floors = (objective..).zip([value + 1].into_iter().chain(priced));
        floors.all(|(sum, floor)| self.demand_at_least(sum, floor))
    }

    /// Raises a sum's bound for good, from the next propagation on. Returns `false` if the sum can
    /// never reach it.
    pub fn demand_at_least(&mut self, sum: usize, floor: i64) -> bool {
        self.ranges.bounds[sum].low = floor;
        self.pending.push(sum);
        floor <= self.ranges.bounds[sum].high
    }

    /// Has the objective looked at again, after going back to where its bound was lower.
    #[inline]
    pub fn review_objective(&mut self) {
        (self.network.objective()..self.network.sums.len()).for_each(|sum| self.pending.push(sum));
    }

    #[inline]
    pub(super) fn update_term(&mut self, sum: usize, term: usize) {
        let weighted = &self.network.sums[sum].terms[term];
        let literals = self.network.problem.literals(weighted.variable);
        let weight = |literal| weighted.weights[literal - literals.start];
        let mut range = Interval { low: i64::MAX, high: 0 };
        if self.size(weighted.variable) == 1 {
            let only = weight(self.only(weighted.variable));
            range = Interval { low: only, high: only };
        } else {
            let mut alive = self.alive.within(literals.clone()).map(weight);
            let widen = |weight: i64| {
                range = Interval { low: range.low.min(weight), high: range.high.max(weight) };
            };
            if self.network.sums[sum].is_ramp[term] {
                [alive.next(), alive.next_back()].into_iter().flatten().for_each(widen);
            } else {
                alive.for_each(widen);
            }
            self.work += literals.len() as u64 / 64;
        }
        let term = self.network.first_terms[sum] + term;
        if range != self.ranges.terms[term] {
            let old = self.ranges.replace(sum, term, range);
            self.ranges.trail.push((sum, term, old));
            self.pending.push(sum);
        }
    }

    pub(super) fn filter_sum(&mut self, at: usize) -> Result<(), Clash> {
        let network = self.network;
        let (sum, total, bounds) = (&network.sums[at], self.total(at), self.bounds(at));
        let (may_rise, may_fall) = (bounds.high - total.low, total.high - bounds.low);
        let slack = may_rise.min(may_fall);
        if total.high - total.low <= slack {
            return Ok(());
        }
        for (term, _) in sum.spans.iter().enumerate().take_while(|&(_, &span)| span > slack) {
            self.work += 1;
            let Interval { low, high } = self.term_range(at, term);
            if high - low <= slack {
                continue;
            }
            let weighted = &sum.terms[term];
            let literals = network.problem.literals(weighted.variable);
            self.work += literals.len() as u64 / 64;
            let objection = |literal: Literal| match weighted.weights[literal - literals.start] {
                weight if weight - low > may_rise => Some(Reason::TooHigh(at as u32)),
                weight if high - weight > may_fall => Some(Reason::TooLow(at as u32)),
                _ => None,
            };
            if sum.is_ramp[term] {
                self.trim(Mask::spanning(literals.clone()), |alive| alive, objection)?;
                self.trim(Mask::spanning(literals.clone()).rev(), Mask::rev, objection)?;
                continue;
            }
            for mask in Mask::spanning(literals.clone()) {
                for literal in self.alive.among(mask) {
                    objection(literal).map_or(Ok(()), |reason| self.remove(literal, reason))?;
                }
            }
        }
        Ok(())
    }

    /// Removes live literals from one end of a range, up to the first that meets no objection.
    fn trim<Inwards: Iterator<Item = Literal>>(
        &mut self,
        masks: impl Iterator<Item = Mask>,
        inwards: impl Fn(Mask) -> Inwards,
        objection: impl Fn(Literal) -> Option<Reason>,
    ) -> Result<(), Clash> {
        for mask in masks {
            for literal in inwards(self.alive.among(mask)) {
                let Some(reason) = objection(literal) else { return Ok(()) };
                self.remove(literal, reason)?;
            }
        }
        Ok(())
    }
}
