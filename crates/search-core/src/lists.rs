//! A list for each node, in two flat arrays.

use std::ops::Index;

use crate::space::Node;
use crate::{Budget, Limit};

#[derive(Clone, Debug)]
pub(crate) struct Lists<T> {
    ends: Vec<usize>,
    items: Vec<T>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { ends: vec![0], items: Vec::new() }
    }
}

impl<T: Copy> Lists<T> {
    pub(crate) fn len(&self) -> usize {
        self.ends.len() - 1
    }

    /// Every list, end to end.
    pub(crate) fn items(&self) -> &[T] {
        &self.items
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &[T]> {
        self.ends.windows(2).map(|ends| &self.items[ends[0]..ends[1]])
    }

    /// Adds the next node's list.
    pub(crate) fn push(
        &mut self,
        list: impl IntoIterator<Item = T>,
        budget: &Budget,
    ) -> Result<(), Limit> {
        for item in list {
            budget.push(&mut self.items, item)?;
        }
        budget.push(&mut self.ends, self.items.len())
    }

    /// Sorts entries into `count` lists, keeping their order.
    pub(crate) fn grouped(
        count: usize,
        entries: impl Iterator<Item = (Node, T)> + Clone,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        budget.poll()?;
        let mut ends = budget.filled(0, count + 2)?;
        entries.clone().for_each(|(node, _)| ends[node as usize + 2] += 1);
        for node in 2..ends.len() {
            ends[node] += ends[node - 1];
        }
        let mut items = match entries.clone().next() {
            Some((_, filler)) => budget.filled(filler, ends[count + 1])?,
            None => Vec::new(),
        };
        entries.for_each(|(node, item)| {
            items[ends[node as usize + 1]] = item;
            ends[node as usize + 1] += 1;
        });
        ends.pop();
        Ok(Self { ends, items })
    }
}

impl Lists<Node> {
    /// The fewest steps from any of `roots` to each node; `u32::MAX` where there is no way.
    pub(crate) fn distances(
        &self,
        roots: impl IntoIterator<Item = Node>,
        budget: &Budget,
    ) -> Result<Vec<u32>, Limit> {
        let mut meter = budget.meter();
        let mut distances = budget.filled(u32::MAX, self.len())?;
        let mut queue: std::collections::VecDeque<_> = roots.into_iter().collect();
        queue.iter().for_each(|&root| distances[root as usize] = 0);
        while let Some(node) = queue.pop_front() {
            meter.work(1)?;
            for &next in &self[node] {
                if distances[next as usize] == u32::MAX {
                    distances[next as usize] = distances[node as usize] + 1;
                    queue.push_back(next);
                }
            }
        }
        Ok(distances)
    }
}

impl<T> Index<Node> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, node: Node) -> &[T] {
        &self.items[self.ends[node as usize]..self.ends[node as usize + 1]]
    }
}
