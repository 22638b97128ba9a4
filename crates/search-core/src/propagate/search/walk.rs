//! Depth-first search that meets each solution once. The objective's bound may rise on the way.

use fastrand::Rng;

use super::{Chooser, Order, Pause, tick};
use crate::propagate::propagator::Propagator;
use crate::propagate::{Event, Literal};
use crate::{Limit, Meter};

pub struct Walk<'w, 'a> {
    pub propagator: &'w mut Propagator<'a>,
    chooser: Chooser,
    /// The level at which it began, to which it returns the propagator.
    base: usize,
    /// The literals that were tried, each with the chooser's mark at the time.
    path: Vec<(Literal, usize)>,
    settled: usize,
    must_retreat: bool,
}

impl<'w, 'a> Walk<'w, 'a> {
    pub fn new(propagator: &'w mut Propagator<'a>, order: Order) -> Self {
        let (chooser, base) = (Chooser::new(propagator.network, order), propagator.level());
        propagator.open_level();
        Self { propagator, chooser, base, path: vec![], settled: 0, must_retreat: false }
    }

    /// Goes on to the next solution, unless the propagator's work passes `until`.
    pub fn advance(&mut self, until: u64, meter: &mut Meter) -> Result<Pause, Limit> {
        let mut polled = self.propagator.work;
        while self.propagator.work <= until {
            let result = if self.must_retreat {
                let Some((literal, settled)) = self.path.pop() else { return Ok(Pause::Finished) };
                self.settled = settled;
                self.propagator.backtrack(self.propagator.level() - 1);
                self.propagator.review_objective();
                self.propagator.impose([Event::removed(literal)])
            } else if let Some(group) = self.chooser.choose(self.propagator, &mut self.settled) {
                tick(meter, self.propagator, &mut polled)?;
                let literal = self.propagator.members(group).next().expect("an open group");
                self.path.push((literal, self.settled));
                self.propagator.decide(Event::taken(literal))
            } else {
                self.must_retreat = true;
                return self.propagator.check().map(|()| Pause::Found);
            };
            self.must_retreat = result.is_err();
            if let Err(clash) = result {
                self.chooser.blame(self.propagator, clash);
            }
        }
        Ok(Pause::Tired)
    }

    /// How many solutions there are, unless the propagator's work passes `until`.
    pub fn count(mut self, until: u64, meter: &mut Meter) -> Result<Option<u64>, Limit> {
        let mut count = 0;
        loop {
            match self.advance(until, meter)? {
                Pause::Found => count += 1,
                Pause::Finished => return Ok(Some(count)),
                Pause::Tired => return Ok(None),
            }
        }
    }
}

impl Drop for Walk<'_, '_> {
    fn drop(&mut self) {
        self.propagator.backtrack(self.base);
    }
}

/// Knuth's estimate of the work of a whole walk, from a few random descents.
pub fn estimate_work(propagator: &mut Propagator, meter: &mut Meter) -> Result<f64, Limit> {
    const DESCENTS: u32 = 24;
    let mut chooser = Chooser::new(propagator.network, Order::FewestOptions);
    let (base, mut random, mut total) = (propagator.level(), Rng::with_seed(1), 0.0);
    for _ in 0..DESCENTS {
        let (mut width, mut settled, mut is_alive) = (1.0, 0, true);
        while is_alive && let Some(group) = chooser.choose(propagator, &mut settled) {
            let (size, before) = (propagator.size(group), propagator.work);
            let literal = propagator.members(group).nth(random.usize(..size));
            is_alive = propagator.decide(Event::taken(literal.expect("a live literal"))).is_ok();
            meter.work(propagator.work - before)?;
            width *= size as f64;
            total += width * (propagator.work - before) as f64;
        }
        propagator.backtrack(base);
    }
    Ok(total / f64::from(DESCENTS))
}
