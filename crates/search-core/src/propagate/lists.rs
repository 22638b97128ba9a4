//! Many short lists in one array.

use std::ops::{Index, IndexMut};

#[derive(Clone, Debug)]
pub struct Lists<T> {
    starts: Vec<usize>,
    items: Vec<T>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { starts: vec![0], items: vec![] }
    }
}

impl<T> Lists<T> {
    /// Adds a list, and returns its index.
    pub fn push(&mut self, list: impl IntoIterator<Item = T>) -> usize {
        self.items.extend(list);
        self.starts.push(self.items.len());
        self.len() - 1
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn item_count(&self) -> usize {
        self.items.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> + Clone {
        self.starts.windows(2).map(|ends| &self.items[ends[0]..ends[1]])
    }
}

impl<T: Copy> Lists<T> {
    /// `count` lists, from pairs of a list's index and an item. The items keep their order.
    pub fn grouped(count: usize, pairs: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut starts = vec![0; count + 2];
        pairs.clone().for_each(|(list, _)| starts[list + 2] += 1);
        (2..starts.len()).for_each(|list| starts[list] += starts[list - 1]);
        let total = starts[count + 1];
        let mut items = pairs.clone().next().map_or(vec![], |(_, filler)| vec![filler; total]);
        pairs.for_each(|(list, item)| {
            items[starts[list + 1]] = item;
            starts[list + 1] += 1;
        });
        starts.pop();
        Self { starts, items }
    }
}

impl Lists<usize> {
    /// For each number below `count`, the lists that hold it.
    pub fn inverted(&self, count: usize) -> Self {
        let lists = self.iter().enumerate();
        Self::grouped(count, lists.flat_map(|(at, list)| list.iter().map(move |&item| (item, at))))
    }
}

impl<T> Index<usize> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: usize) -> &[T] {
        &self.items[self.starts[list]..self.starts[list + 1]]
    }
}

impl<T> IndexMut<usize> for Lists<T> {
    #[inline]
    fn index_mut(&mut self, list: usize) -> &mut [T] {
        &mut self.items[self.starts[list]..self.starts[list + 1]]
    }
}
