//! The tours that hold some edges and avoid others.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Edge {
    Free,
    Required,
    Banned,
}

/// An edge. The first of its ends is the lesser.
#[derive(Clone, Copy)]
pub(super) struct Road {
    pub(super) ends: [u32; 2],
    pub(super) weight: i64,
    pub(super) state: Edge,
}

#[derive(Clone)]
pub(super) struct Subproblem {
    /// Once it is tight, none of these is banned.
    pub(super) roads: Vec<Road>,
    /// What is added to the weight of each city's roads. Children start from their parent's.
    pub(super) penalties: Vec<i64>,
}

impl Road {
    #[inline]
    pub(super) fn cities(&self) -> [usize; 2] {
        [self.ends[0] as usize, self.ends[1] as usize]
    }

    #[inline]
    pub(super) fn key(&self, penalties: &[i64]) -> i64 {
        self.weight + penalties[self.ends[0] as usize] + penalties[self.ends[1] as usize]
    }
}

impl Subproblem {
    /// Draws the plain conclusions from the roads fixed so far. False if no tour is left.
    pub(super) fn tighten(&mut self) -> bool {
        let size = self.penalties.len();
        loop {
            self.roads.retain(|road| road.state != Edge::Banned);
            let (mut left, mut required) = (vec![0; size], vec![0; size]);
            // For a city at the end of a chain: the other end, and how many cities the chain has.
            let mut chains: Vec<_> = (0..size).map(|city| (city, 1)).collect();
            for road in &self.roads {
                let [from, to] = road.cities();
                (left[from], left[to]) = (left[from] + 1, left[to] + 1);
                if road.state == Edge::Required {
                    (required[from], required[to]) = (required[from] + 1, required[to] + 1);
                    let ((first, before), (last, after)) = (chains[from], chains[to]);
                    if required[from].max(required[to]) > 2 || first == to && before < size {
                        return false;
                    }
                    (chains[first], chains[last]) =
                        ((last, before + after), (first, before + after));
                }
            }
            if left.iter().any(|&roads| roads < 2) {
                return false;
            }
            let mut is_tight = true;
            for road in self.roads.iter_mut().filter(|road| road.state == Edge::Free) {
                let [from, to] = road.cities();
                let closes_too_soon = chains[from].0 == to && chains[from].1 < size;
                if required[from] == 2 || required[to] == 2 || closes_too_soon {
                    road.state = Edge::Banned;
                } else if left[from] == 2 || left[to] == 2 {
                    road.state = Edge::Required;
                }
                is_tight &= road.state == Edge::Free;
            }
            if is_tight {
                return true;
            }
        }
    }
}
