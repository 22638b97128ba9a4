//! A good tour, quickly: improves one until no small change helps, then shakes it and tries again.

use super::Distances;
use crate::{Budget, Limit};

pub(super) struct LocalSearch {
    size: usize,
    /// Costs rounded to 32 bits, with a very dear one for each missing step.
    costs: Vec<i64>,
    /// The best so far. City 0 is first.
    tour: Vec<usize>,
    random: fastrand::Rng,
}

impl LocalSearch {
    pub(super) fn new(
        distances: &Distances,
        mut tour: Vec<usize>,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        const MISSING: i64 = 1 << 42;
        let size = distances.size;
        let shift = distances.greatest.bit_width().saturating_sub(32);
        budget.admit::<i64>(distances.costs.len())?;
        let costs =
            distances.costs.iter().map(|it| it.map_or(MISSING, |cost| (cost >> shift) as i64));
        let random = fastrand::Rng::with_seed(0);
        let mut search = Self { size, costs: costs.collect(), tour: Vec::new(), random };
        search.descend(&mut tour, budget)?;
        search.tour = tour;
        Ok(search)
    }

    pub(super) fn tour(&self) -> &[usize] {
        &self.tour
    }

    /// Reorders three stretches of the tour, improves the result, and keeps it unless it is worse.
    pub(super) fn kick(&mut self, budget: &Budget) -> Result<(), Limit> {
        let mut cuts = [(); 4].map(|()| self.random.usize(1..=self.size));
        cuts.sort_unstable();
        let [a, b, c, d] = cuts;
        let old = &self.tour;
        let mut tour = [&old[..a], &old[c..d], &old[b..c], &old[a..b], &old[d..]].concat();
        self.descend(&mut tour, budget)?;
        if self.length(&tour) <= self.length(&self.tour) {
            self.tour = tour;
        }
        Ok(())
    }

    #[inline]
    fn cost(&self, from: usize, to: usize) -> i64 {
        self.costs[from * self.size + to]
    }

    fn length(&self, tour: &[usize]) -> i64 {
        tour.iter().zip(tour.iter().cycle().skip(1)).map(|(&from, &to)| self.cost(from, to)).sum()
    }

    /// Turns the tour round a city at a time, always working on its first step.
    fn descend(&self, tour: &mut [usize], budget: &Budget) -> Result<(), Limit> {
        let mut meter = budget.meter();
        let mut settled = 0;
        while settled < self.size {
            meter.work(self.size as u64 / 8)?;
            if self.replace_first_step(tour) {
                settled = 0;
            } else {
                settled += 1;
                tour.rotate_left(1);
            }
        }
        tour.rotate_left(tour.iter().position(|&city| city == 0).unwrap_or(0));
        Ok(())
    }

    /// Tries a step from the first city to each other one, mending the tour by reversing the stretch
    /// that was skipped, or by moving it further on.
    fn replace_first_step(&self, tour: &mut [usize]) -> bool {
        let (first, second) = (tour[0], tour[1]);
        let after = |place: usize| tour.get(place + 1).copied().unwrap_or(first);
        // What the skipped stretch gains by being walked backwards.
        let mut turning_gain = 0;
        for place in 2..self.size {
            let (before, city) = (tour[place - 1], tour[place]);
            turning_gain += self.cost(before, city) - self.cost(city, before);
            let gain = self.cost(first, second) - self.cost(first, city);
            let next = after(place);
            if gain + turning_gain + self.cost(city, next) - self.cost(second, next) > 0 {
                tour[1..=place].reverse();
                return true;
            }
            if gain <= 0 {
                continue;
            }
            let gain = gain + self.cost(before, city);
            for end in place..self.size {
                let (last, next) = (tour[end], after(end));
                if gain + self.cost(last, next) - self.cost(last, second) - self.cost(before, next)
                    > 0
                {
                    tour[1..=end].rotate_left(place - 1);
                    return true;
                }
            }
        }
        false
    }
}
