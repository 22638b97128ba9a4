//! What a search notes about each node.

use std::ops::{Index, IndexMut};

use crate::space::Node;
use crate::{Budget, Limit};

/// A value for each node, at first the default. Defaults are all zero bits, so the untouched parts
/// of a dense graph's table take no memory.
#[derive(Default)]
pub(crate) struct Table<T>(Vec<T>);

impl<T: Clone + Default> Table<T> {
    /// Makes room for the nodes below `bound`.
    #[inline]
    pub(crate) fn fit(&mut self, bound: usize, budget: &Budget) -> Result<(), Limit> {
        if bound <= self.0.len() { Ok(()) } else { self.grow(bound, budget) }
    }

    #[cold]
    fn grow(&mut self, bound: usize, budget: &Budget) -> Result<(), Limit> {
        if self.0.is_empty() {
            self.0 = budget.filled(T::default(), bound)?;
        } else {
            let more = bound - self.0.len() + bound.min(1024);
            budget.reserve(&mut self.0, more)?;
            self.0.resize(self.0.len() + more, T::default());
        }
        Ok(())
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }
}

impl<T> Index<Node> for Table<T> {
    type Output = T;

    #[inline]
    fn index(&self, node: Node) -> &T {
        &self.0[node as usize]
    }
}

impl<T> IndexMut<Node> for Table<T> {
    #[inline]
    fn index_mut(&mut self, node: Node) -> &mut T {
        &mut self.0[node as usize]
    }
}
