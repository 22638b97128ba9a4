//! A set of nodes that finds its next member in a few word operations.

use crate::space::Node;

/// A bit for each node, under levels that have a bit for each word that is not zero.
pub(super) struct NodeSet {
    levels: Vec<Vec<u64>>,
}

impl NodeSet {
    pub(super) fn new(node_count: usize) -> Self {
        let above = |&words: &usize| (words > 1).then_some(words / 64 + 1);
        let sizes = std::iter::successors(Some(node_count / 64 + 1), above);
        Self { levels: sizes.map(|words| vec![0; words]).collect() }
    }

    #[inline]
    pub(super) fn insert(&mut self, node: Node) {
        let mut place = node as usize;
        for level in &mut self.levels {
            level[place / 64] |= 1 << (place % 64);
            place /= 64;
        }
    }

    #[inline]
    pub(super) fn remove(&mut self, node: Node) {
        let (mut place, mut emptied) = (node as usize, true);
        for level in &mut self.levels {
            level[place / 64] &= !(u64::from(emptied) << (place % 64));
            emptied = level[place / 64] == 0;
            place /= 64;
        }
    }

    #[inline]
    pub(super) fn first(&self) -> Option<Node> {
        self.descend(self.levels.len(), 0)
    }

    /// The least member greater than `node`.
    pub(super) fn after(&self, node: Node) -> Option<Node> {
        let mut place = node as usize;
        for (height, level) in self.levels.iter().enumerate() {
            let later = level[place / 64] & !1 << (place % 64);
            if later != 0 {
                return self.descend(height, place / 64 * 64 + later.trailing_zeros() as usize);
            }
            place /= 64;
        }
        None
    }

    /// The least member under a word of the level below `height`.
    #[inline]
    fn descend(&self, height: usize, word: usize) -> Option<Node> {
        let step = |place: usize, level: &Vec<u64>| {
            level[place].lowest_one().map(|bit| place * 64 + bit as usize)
        };
        self.levels[..height].iter().rev().try_fold(word, step).map(|node| node as Node)
    }
}
