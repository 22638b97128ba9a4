//! The tours that hold some edges and avoid others.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Edge {
    Free,
    Required,
    Banned,
}

#[derive(Clone)]
pub(super) struct Subproblem {
    size: usize,
    edges: Vec<Edge>,
    /// What is added to the weight of each city's edges. Children start from their parent's.
    pub(super) penalties: Vec<i64>,
}

impl Subproblem {
    pub(super) fn all_banned(size: usize) -> Self {
        Self { size, edges: vec![Edge::Banned; size * size], penalties: vec![0; size] }
    }

    pub(super) fn edges_at(&self, city: usize) -> &[Edge] {
        &self.edges[city * self.size..][..self.size]
    }

    pub(super) fn set(&mut self, from: usize, to: usize, edge: Edge) {
        self.edges[from * self.size + to] = edge;
        self.edges[to * self.size + from] = edge;
    }

    /// Draws the plain conclusions from the edges fixed so far. False if no tour is left.
    pub(super) fn tighten(&mut self) -> bool {
        loop {
            let mut changed = false;
            for city in 0..self.size {
                let count = |sort| self.edges_at(city).iter().filter(|&&edge| edge == sort).count();
                let fate = match (count(Edge::Required), count(Edge::Free)) {
                    (required, free) if required > 2 || required + free < 2 => return false,
                    (2, 1..) => Edge::Banned,
                    (required, free @ 1..) if required + free == 2 => Edge::Required,
                    _ => continue,
                };
                for other in 0..self.size {
                    if self.edges_at(city)[other] == Edge::Free {
                        self.set(city, other, fate);
                    }
                }
                changed = true;
            }
            if !changed {
                match self.ban_short_loops() {
                    Some(true) => {}
                    settled => return settled.is_some(),
                }
            }
        }
    }

    /// Bans each edge that would close a chain of required ones too soon, and says whether there
    /// was any. `None` if such a loop is closed already.
    fn ban_short_loops(&mut self) -> Option<bool> {
        // For a city at the end of a chain: the other end, and how many cities the chain has.
        let mut chains: Vec<_> = (0..self.size).map(|city| (city, 1)).collect();
        let mut degrees = vec![0; self.size];
        for from in 0..self.size {
            for to in (0..from).filter(|&to| self.edges_at(from)[to] == Edge::Required) {
                let ((first, before), (last, after)) = (chains[from], chains[to]);
                if first == to {
                    return (before == self.size).then_some(false);
                }
                (chains[first], chains[last]) = ((last, before + after), (first, before + after));
                degrees[from] += 1;
                degrees[to] += 1;
            }
        }
        let mut banned = false;
        for (first, &(last, length)) in chains.iter().enumerate() {
            if degrees[first] == 1 && length < self.size && self.edges_at(first)[last] == Edge::Free
            {
                self.set(first, last, Edge::Banned);
                banned = true;
            }
        }
        Some(banned)
    }
}
