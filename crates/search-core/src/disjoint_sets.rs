//! Union-find.

/// A partition of `0..len`. Each set is known by its least member.
#[derive(Default)]
pub struct DisjointSets {
    /// No member is less than its parent.
    pub(crate) parents: Vec<u32>,
}

impl DisjointSets {
    /// Each of `count` members in a set of its own.
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect() }
    }

    #[inline]
    pub fn find(&mut self, mut member: u32) -> u32 {
        loop {
            let parent = self.parents[member as usize];
            let grandparent = self.parents[parent as usize];
            if parent == grandparent {
                return parent;
            }
            self.parents[member as usize] = grandparent;
            member = grandparent;
        }
    }

    /// Joins two sets, by Rem's algorithm. Returns whether they were apart.
    #[inline]
    pub fn join(&mut self, mut first: u32, mut second: u32) -> bool {
        let parents = &mut self.parents[..];
        loop {
            let (above_first, above_second) = (parents[first as usize], parents[second as usize]);
            if above_first == above_second {
                return false;
            }
            let (later, earlier) =
                if above_first > above_second { (first, second) } else { (second, first) };
            let next = above_first.max(above_second);
            parents[later as usize] = above_first.min(above_second);
            if next == later {
                return true;
            }
            (first, second) = (next, earlier);
        }
    }

    /// For each member, the least of its set.
    pub fn roots(mut self) -> Vec<u32> {
        (0..self.parents.len() as u32).map(|member| self.find(member)).collect()
    }

    /// Moves the weight of every member to the least member of its set.
    pub fn pool(&mut self, weights: &mut [u32]) {
        let parents = &mut self.parents[..];
        for member in 0..parents.len() {
            let root = parents[parents[member] as usize];
            parents[member] = root;
            weights[root as usize] += std::mem::take(&mut weights[member]);
        }
    }
}
