//! A priority queue for searches whose costs never fall.

use crate::space::Node;
use crate::{Budget, Cost, Limit};

/// Buckets entries by the highest bit in which their cost differs from the last one popped.
pub(crate) struct RadixHeap<T = Node> {
    buckets: [Vec<(Cost, T)>; Cost::BITS as usize + 1],
    last: Cost,
}

impl<T> Default for RadixHeap<T> {
    fn default() -> Self {
        Self { buckets: std::array::from_fn(|_| Vec::new()), last: 0 }
    }
}

impl<T> RadixHeap<T> {
    pub(crate) fn clear(&mut self) {
        self.buckets.iter_mut().for_each(Vec::clear);
        self.last = 0;
    }

    /// The cost last popped.
    pub(crate) fn floor(&self) -> Cost {
        self.last
    }

    /// `cost` must not be below the floor.
    #[inline]
    pub(crate) fn push(&mut self, cost: Cost, item: T, budget: &Budget) -> Result<(), Limit> {
        let bucket = (cost ^ self.last).bit_width();
        budget.push(&mut self.buckets[bucket as usize], (cost, item))
    }

    #[inline]
    pub(crate) fn pop(&mut self, budget: &Budget) -> Result<Option<(Cost, T)>, Limit> {
        if self.buckets[0].is_empty() {
            self.refill(budget)?;
        }
        Ok(self.buckets[0].pop())
    }

    /// Takes out all that cost the least.
    pub(crate) fn pop_level(
        &mut self,
        budget: &Budget,
    ) -> Result<impl Iterator<Item = (Cost, T)>, Limit> {
        if self.buckets[0].is_empty() {
            self.refill(budget)?;
        }
        Ok(self.buckets[0].drain(..))
    }

    fn refill(&mut self, budget: &Budget) -> Result<(), Limit> {
        let Some(lowest) = self.buckets.iter().position(|bucket| !bucket.is_empty()) else {
            return Ok(());
        };
        let mut entries = std::mem::take(&mut self.buckets[lowest]);
        self.last = entries.iter().fold(Cost::MAX, |least, &(cost, _)| least.min(cost));
        for (cost, item) in entries.drain(..) {
            self.push(cost, item, budget)?;
        }
        self.buckets[lowest] = entries;
        Ok(())
    }
}
