//! The queues that make one loop into BFS, DFS, Dijkstra's search, A* and greedy search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::radix_heap::RadixHeap;
use crate::space::Node;
use crate::{Budget, Cost, Limit};

/// The nodes that wait to be expanded, each with the cost at which it was reached.
pub(super) trait Frontier {
    /// Whether `push` reads the estimate.
    const INFORMED: bool = false;
    /// Whether a node is queued again when a cheaper way to it turns up.
    const REOPENS: bool = true;

    fn push(&mut self, node: Node, cost: Cost, rest: Cost, budget: &Budget) -> Result<(), Limit>;

    fn pop(&mut self, budget: &Budget) -> Result<Option<(Cost, Node)>, Limit>;

    /// No path through the last node popped, or through a waiting one, costs less.
    fn floor(&self) -> Cost;

    /// Hears that the last node popped is being expanded.
    fn expanding(&mut self, _node: Node, _budget: &Budget) -> Result<(), Limit> {
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct BreadthFirst {
    /// In reverse, so that the oldest is on top.
    layer: Vec<(Cost, Node)>,
    next_layer: Vec<(Cost, Node)>,
    last: Cost,
}

impl Frontier for BreadthFirst {
    const REOPENS: bool = false;

    #[inline]
    fn push(&mut self, node: Node, cost: Cost, _: Cost, budget: &Budget) -> Result<(), Limit> {
        budget.push(&mut self.next_layer, (cost, node))
    }

    #[inline]
    fn pop(&mut self, _: &Budget) -> Result<Option<(Cost, Node)>, Limit> {
        if self.layer.is_empty() {
            std::mem::swap(&mut self.layer, &mut self.next_layer);
            self.layer.reverse();
        }
        Ok(self.layer.pop().inspect(|&(cost, _)| self.last = cost))
    }

    fn floor(&self) -> Cost {
        self.last
    }
}

#[derive(Default)]
pub(super) struct CheapestFirst(RadixHeap);

impl Frontier for CheapestFirst {
    #[inline]
    fn push(&mut self, node: Node, cost: Cost, _: Cost, budget: &Budget) -> Result<(), Limit> {
        self.0.push(cost, node, budget)
    }

    #[inline]
    fn pop(&mut self, budget: &Budget) -> Result<Option<(Cost, Node)>, Limit> {
        self.0.pop(budget)
    }

    fn floor(&self) -> Cost {
        self.0.floor()
    }
}

/// Priority, tie-break, cost and node.
type Waiting = (Cost, u64, Cost, Node);

/// A* or, if `GREEDY`, the search that looks at the estimate alone.
///
/// A heap of all that waits would take most of the time, so one level of priority at a time is put
/// in order.
pub(super) struct BestFirst<const GREEDY: bool> {
    /// What is left of the present level, with the best on top.
    level: Vec<Reverse<Waiting>>,
    /// What has come since, at that priority or below.
    newcomers: BinaryHeap<Reverse<Waiting>>,
    later: RadixHeap<(u64, Cost, Node)>,
    /// Ties go to the oldest as in a textbook, or else to the nearest, which expands fewer.
    oldest_first: bool,
    pushed: u64,
    last: Cost,
}

impl<const GREEDY: bool> BestFirst<GREEDY> {
    pub(super) fn new(oldest_first: bool) -> Self {
        let (level, newcomers, later) = Default::default();
        Self { level, newcomers, later, oldest_first, pushed: 0, last: 0 }
    }
}

impl<const GREEDY: bool> Frontier for BestFirst<GREEDY> {
    const INFORMED: bool = true;
    const REOPENS: bool = !GREEDY;

    #[inline]
    fn push(&mut self, node: Node, cost: Cost, rest: Cost, budget: &Budget) -> Result<(), Limit> {
        self.pushed += 1;
        let priority = if GREEDY { rest } else { cost.saturating_add(rest) };
        let tie = if self.oldest_first { self.pushed } else { rest };
        if priority > self.later.floor() {
            return self.later.push(priority, (tie, cost, node), budget);
        } else if self.newcomers.len() == self.newcomers.capacity() {
            budget.admit::<Waiting>(self.newcomers.len())?;
        }
        self.newcomers.push(Reverse((priority, tie, cost, node)));
        Ok(())
    }

    #[inline]
    fn pop(&mut self, budget: &Budget) -> Result<Option<(Cost, Node)>, Limit> {
        if self.level.is_empty() && self.newcomers.is_empty() {
            for (priority, (tie, cost, node)) in self.later.pop_level(budget)? {
                budget.push(&mut self.level, Reverse((priority, tie, cost, node)))?;
            }
            self.level.sort_unstable();
        }
        let is_new = self.newcomers.peek() > self.level.last();
        let best = if is_new { self.newcomers.pop() } else { self.level.pop() };
        let Some(Reverse((priority, _, cost, node))) = best else { return Ok(None) };
        self.last = priority;
        Ok(Some((cost, node)))
    }

    fn floor(&self) -> Cost {
        self.last
    }
}

/// Depth first within a bound on the cost. Nodes past the bound wait until it is raised.
///
/// Depth-first search reaches nodes by detours and must expand them again, and the more so the
/// wider the band of costs that it roams. So the band widens while repeats are rare, and narrows
/// as soon as they outnumber first visits. That keeps the work near to linear.
#[derive(Default)]
pub(super) struct Deepening {
    stack: Vec<(Cost, Node)>,
    cut_off: RadixHeap,
    bound: Cost,
    band: Cost,
    expanded: super::Table<bool>,
    first_visits: u64,
    repeats: u64,
}

impl Deepening {
    const TOLERATED_REPEATS: u64 = 16;

    fn set_band(&mut self, band: Cost) {
        self.band = band;
        self.bound = self.cut_off.floor().saturating_add(band);
        (self.first_visits, self.repeats) = (0, 0);
    }
}

impl Frontier for Deepening {
    #[inline]
    fn push(&mut self, node: Node, cost: Cost, _: Cost, budget: &Budget) -> Result<(), Limit> {
        budget.push(&mut self.stack, (cost, node))
    }

    #[inline]
    fn pop(&mut self, budget: &Budget) -> Result<Option<(Cost, Node)>, Limit> {
        while let Some((cost, node)) = self.stack.pop() {
            if cost <= self.bound {
                return Ok(Some((cost, node)));
            }
            self.cut_off.push(cost, node, budget)?;
        }
        let resumed = self.cut_off.pop(budget)?;
        if self.cut_off.floor() > self.bound {
            let widen = self.first_visits > 4 * self.repeats;
            self.set_band(if widen { self.band.saturating_mul(2) | 1 } else { self.band });
        }
        Ok(resumed)
    }

    fn floor(&self) -> Cost {
        self.cut_off.floor()
    }

    #[inline]
    fn expanding(&mut self, node: Node, budget: &Budget) -> Result<(), Limit> {
        self.expanded.fit(node as usize + 1, budget)?;
        if std::mem::replace(&mut self.expanded[node], true) {
            self.repeats += 1;
            if self.repeats > self.first_visits + Self::TOLERATED_REPEATS {
                self.set_band(self.band / 2);
            }
        } else {
            self.first_visits += 1;
        }
        Ok(())
    }
}
