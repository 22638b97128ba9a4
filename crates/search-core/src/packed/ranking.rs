//! Numbers the one-word states that have given totals of certain codes, without gaps.
//!
//! Permutations, subsets, multisets and mixed radix are all of this form. What is still to be used up
//! after some fields is a node of a layered graph, a state is a path in it, and its rank is the number
//! of paths before it.

use super::{BATCH, Window};

/// A field of a state.
pub struct Digit {
    pub window: Window,
    /// For each code, the total that it counts towards.
    pub tallies: Vec<Option<usize>>,
}

/// Neighbouring fields that are looked up together.
struct Run {
    window: Window,
    /// For each node, its edges in order: the run's bits, and the next node.
    edges: Vec<Vec<(u64, usize)>>,
}

pub struct Ranking {
    runs: Vec<Run>,
    /// For each boundary between runs, the paths from each node to the end.
    ways: Vec<Vec<u64>>,
}

/// The low bits of an entry say where the next node's entries begin, and the rest adds to the rank.
const NODE_BITS: u32 = 24;
const NODE_MASK: u64 = (1 << NODE_BITS) - 1;

impl Ranking {
    const MOST_NODES: usize = 1 << 14;
    const WIDEST_RUN: u32 = 8;

    /// `None` if there would be more than `most` states, or very many nodes. Fields come in order.
    pub fn new(digits: &[Digit], totals: &[usize], most: u64) -> Option<Self> {
        let mut strides = vec![1usize];
        for total in totals {
            let stride = strides[strides.len() - 1].saturating_mul(total + 1);
            strides.push(Some(stride).filter(|&nodes| nodes <= Self::MOST_NODES)?);
        }
        let whole = strides[totals.len()] - 1;
        let after = |left: usize, tally: Option<usize>| match tally {
            Some(tally) => {
                (left % strides[tally + 1] >= strides[tally]).then(|| left - strides[tally])
            }
            None => Some(left),
        };
        let (mut runs, mut nodes, mut rest) = (vec![], vec![whole], digits);
        while let [first, others @ ..] = rest {
            let width = |last: &Digit| last.window.shift + last.window.bits() - first.window.shift;
            let length = 1 + others.iter().take_while(|it| width(it) <= Self::WIDEST_RUN).count();
            let (run, mut numbers, mut next_nodes) =
                (&rest[..length], vec![None; whole + 1], vec![]);
            let mut edges_from = |left: usize| {
                let mut edges = vec![(0, left)];
                for Digit { window, tallies } in run {
                    let shift = window.shift - first.window.shift;
                    let longer = |&(bits, left): &(u64, usize)| {
                        let codes = (0u64..).zip(tallies);
                        codes.filter_map(move |(code, &it)| {
                            Some((bits | code << shift, after(left, it)?))
                        })
                    };
                    edges = edges.iter().flat_map(longer).collect();
                }
                for (_, left) in &mut edges {
                    *left = *numbers[*left].get_or_insert_with(|| {
                        next_nodes.push(*left);
                        next_nodes.len() - 1
                    });
                }
                edges
            };
            let window = Window { mask: (1 << width(&run[length - 1])) - 1, ..first.window };
            runs.push(Run { window, edges: nodes.iter().map(|&left| edges_from(left)).collect() });
            if nodes.len() << window.bits() > NODE_MASK as usize {
                return None;
            }
            (nodes, rest) = (next_nodes, &rest[length..]);
        }
        let mut ways = vec![nodes.iter().map(|&left| u64::from(left == 0)).collect::<Vec<_>>()];
        for run in runs.iter_mut().rev() {
            let later = &ways[ways.len() - 1];
            run.edges.iter_mut().for_each(|edges| edges.retain(|edge| later[edge.1] > 0));
            let sum = |edges: &Vec<(u64, usize)>| {
                edges.iter().fold(0u64, |sum, edge| sum.saturating_add(later[edge.1]))
            };
            ways.push(run.edges.iter().map(sum).collect());
        }
        ways.reverse();
        (ways[0][0] <= most.min(u64::MAX >> NODE_BITS)).then_some(Self { runs, ways })
    }

    pub fn size(&self) -> u64 {
        self.ways[0][0]
    }

    /// A function that appends the rank of each state.
    pub fn ranker(&self) -> impl Fn(&[u64], &mut Vec<u64>) + Sync + use<> {
        let table = |(index, run): (usize, &Run)| {
            let next_bits = self.runs.get(index + 1).map_or(0, |next| next.window.bits());
            let mut entries = vec![0; run.edges.len() << run.window.bits()];
            for (entries, edges) in entries.chunks_mut(1 << run.window.bits()).zip(&run.edges) {
                let mut before = 0;
                for &(bits, next) in edges {
                    entries[bits as usize] = before << NODE_BITS | (next as u64) << next_bits;
                    before += self.ways[index + 1][next];
                }
            }
            (run.window, entries)
        };
        let tables: Vec<_> = self.runs.iter().enumerate().map(table).collect();
        move |states, out| {
            for states in states.chunks(BATCH) {
                let mut sums = [0; BATCH];
                for &(Window { shift, mask, .. }, ref entries) in &tables {
                    for (sum, state) in sums.iter_mut().zip(states) {
                        let node = *sum & NODE_MASK;
                        *sum = *sum - node + entries[(node + (state >> shift & mask)) as usize];
                    }
                }
                out.extend(sums[..states.len()].iter().map(|sum| sum >> NODE_BITS));
            }
        }
    }

    /// A function that appends the state of each rank, and is fastest when they ascend.
    ///
    /// It lists the first halves of all paths, and for each node in the middle the second halves.
    pub fn unranker(&self) -> impl Fn(&[u64], &mut Vec<u64>) + Sync + use<> {
        let (mut fronts, mut middle) = (vec![(0, 0)], 0);
        while middle < self.runs.len() && (fronts.len() as u64) < self.ways[middle].iter().sum() {
            fronts = self.runs[middle].extend(&fronts);
            middle += 1;
        }
        let (mut backs, mut first_backs) = (vec![], vec![]);
        for node in 0..self.ways[middle].len() {
            first_backs.push(backs.len() as u64);
            let paths =
                self.runs[middle..].iter().fold(vec![(0, node)], |paths, run| run.extend(&paths));
            backs.extend(paths.iter().map(|path| path.0));
        }
        let (mut ends, mut halves) = (vec![0], vec![]);
        for (bits, node) in fronts {
            let first = ends[ends.len() - 1];
            halves.push((bits, first_backs[node].wrapping_sub(first)));
            ends.push(first + self.ways[middle][node]);
        }
        move |ranks, out| {
            /// How far on the next rank's first half is looked for before a binary search.
            const NEAR: usize = 8;
            let mut at = 0;
            out.extend(ranks.iter().map(|&rank| {
                match ends[at + 1..].first_chunk::<NEAR>() {
                    Some(near) if ends[at] <= rank && rank < near[NEAR - 1] => {
                        at += near.iter().filter(|&&end| end <= rank).count()
                    }
                    _ => at = ends.partition_point(|&end| end <= rank) - 1,
                }
                halves[at].0 | backs[halves[at].1.wrapping_add(rank) as usize]
            }));
        }
    }
}

impl Run {
    /// Each path with each of the edges that follow it, in order.
    fn extend(&self, paths: &[(u64, usize)]) -> Vec<(u64, usize)> {
        let longer = |&(state, node): &(u64, usize)| {
            self.edges[node]
                .iter()
                .map(move |&(bits, next)| (state | bits << self.window.shift, next))
        };
        paths.iter().flat_map(longer).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_exactly_the_states_with_those_totals() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let sizes: Vec<_> = (0..random.usize(1..8)).map(|_| random.u64(2..5)).collect();
            let windows = Window::side_by_side(sizes.iter().copied()).0;
            let mut tallies = |size| (0..size).map(|_| random.usize(..5).checked_sub(2)).collect();
            let digit = |(&window, &size)| Digit { window, tallies: tallies(size) };
            let digits: Vec<_> = windows.iter().zip(&sizes).map(digit).collect();
            let totals = |state: u64| {
                let mut totals = [0; 3];
                for digit in &digits {
                    let tally = digit.tallies.get(digit.window.read(&[state]) as usize)?;
                    tally.iter().for_each(|&tally| totals[tally] += 1);
                }
                Some(totals)
            };
            let states = 0..1 << windows.iter().map(|window| window.bits()).sum::<u32>();
            let wanted = std::iter::repeat_with(|| random.u64(states.clone())).find_map(totals);
            let states: Vec<_> = states.filter(|&state| totals(state) == wanted).collect();

            let ranking = Ranking::new(&digits, &wanted.unwrap(), u64::MAX).unwrap();
            let (mut ranks, mut again) = (vec![], vec![]);
            ranking.ranker()(&states, &mut ranks);
            ranking.unranker()(&ranks, &mut again);
            assert_eq!(again, states);
            ranks.sort_unstable();
            assert_eq!(ranks, Vec::from_iter(0..ranking.size()));
        }
    }
}
