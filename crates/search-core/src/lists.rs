//! Many short lists in two flat arrays, each known by its place or by a node.

use std::ops::{Index, IndexMut};

use crate::space::Node;
use crate::{Budget, Limit};

#[derive(Clone, Debug)]
pub struct Lists<T> {
    /// A zero, and then where each list ends.
    ends: Vec<usize>,
    items: Vec<T>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { ends: vec![0], items: Vec::new() }
    }
}

impl<T: Copy> Lists<T> {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.ends.len() - 1
    }

    /// Every list, end to end.
    #[inline]
    pub(crate) fn items(&self) -> &[T] {
        &self.items
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[T]> + Clone {
        self.ends.windows(2).map(|ends| &self.items[ends[0]..ends[1]])
    }

    /// Adds a list, and returns its place.
    pub(crate) fn push(&mut self, list: impl IntoIterator<Item = T>) -> usize {
        self.items.extend(list);
        self.ends.push(self.items.len());
        self.len() - 1
    }

    /// Adds a list, if there is room.
    pub(crate) fn try_push(
        &mut self,
        list: impl IntoIterator<Item = T>,
        budget: &Budget,
    ) -> Result<(), Limit> {
        list.into_iter().try_for_each(|item| budget.push(&mut self.items, item))?;
        budget.push(&mut self.ends, self.items.len())
    }

    /// The same lists with only some of their items, if there is room.
    pub(crate) fn filtered(
        &self,
        keeps: impl Fn(T) -> bool,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let mut kept = Self::default();
        for list in self.iter() {
            kept.try_push(list.iter().copied().filter(|&item| keeps(item)), budget)?;
        }
        Ok(kept)
    }

    /// See [`Budget::keep_ahead`].
    pub(crate) fn keep_ahead(&mut self, budget: &Budget) -> Result<(), Limit> {
        budget.keep_ahead(&mut self.ends)?;
        budget.keep_ahead(&mut self.items)
    }

    /// Sorts entries into `count` lists, keeping their order.
    pub fn grouped(count: usize, entries: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut ends = vec![0; count + 2];
        entries.clone().for_each(|(list, _)| ends[list + 2] += 1);
        (2..ends.len()).for_each(|list| ends[list] += ends[list - 1]);
        let total = ends[count + 1];
        let mut items = entries.clone().next().map_or(vec![], |(_, filler)| vec![filler; total]);
        entries.for_each(|(list, item)| {
            items[ends[list + 1]] = item;
            ends[list + 1] += 1;
        });
        ends.pop();
        Self { ends, items }
    }

    /// Sorts entries into a list for each node, if there is room.
    pub(crate) fn try_grouped(
        count: usize,
        entries: impl Iterator<Item = (Node, T)> + Clone,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        budget.poll()?;
        budget
            .admit::<u8>(count * size_of::<usize>() + entries.clone().count() * size_of::<T>())?;
        Ok(Self::grouped(count, entries.map(|(node, item)| (node as usize, item))))
    }
}

impl Lists<usize> {
    /// For each number below `count`, the lists that hold it.
    pub(crate) fn inverted(&self, count: usize) -> Self {
        let lists = self.iter().enumerate();
        Self::grouped(count, lists.flat_map(|(at, list)| list.iter().map(move |&item| (item, at))))
    }
}

impl Lists<Node> {
    /// The fewest steps from any of `roots` to each node; `u32::MAX` where there is no way.
    pub fn distances(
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
        &self[node as usize]
    }
}

impl<T> Index<usize> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: usize) -> &[T] {
        &self.items[self.ends[list]..self.ends[list + 1]]
    }
}

impl<T> IndexMut<usize> for Lists<T> {
    #[inline]
    fn index_mut(&mut self, list: usize) -> &mut [T] {
        &mut self.items[self.ends[list]..self.ends[list + 1]]
    }
}
