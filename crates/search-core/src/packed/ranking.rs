//! Numbers the one-word states that have given totals of certain codes, without gaps.
//!
//! Permutations, subsets, multisets and mixed radix are all of this form. What is still to be used up
//! after some fields is a node of a layered graph, a state is a path in it, and its rank is the number
//! of paths before it.

use std::ops::Range;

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

    /// The paths through some runs from a node before them, in order: their bits, and where they end.
    fn paths(&self, runs: Range<usize>, node: usize) -> Vec<(u64, usize)> {
        self.runs[runs].iter().fold(vec![(0, node)], |paths, run| run.extend(&paths))
    }

    fn window(&self, runs: Range<usize>) -> Window {
        let (first, last) = (self.runs[runs.start].window, self.runs[runs.end - 1].window);
        Window { mask: !0 >> (u64::BITS - (last.shift + last.bits() - first.shift)), ..first }
    }

    /// A function that appends the rank of each state.
    ///
    /// The first look-up has but one node, and the bits of the last tell their own, so both can be wide.
    pub fn ranker(&self) -> impl Fn(&[u64], &mut Vec<u64>) + Sync + use<> {
        let count = self.runs.len();
        let fits = |runs| self.window(runs).bits() <= 2 * Self::WIDEST_RUN;
        let front = (2..=count).take_while(|&end| fits(0..end)).last().unwrap_or(count.min(1));
        let back = (front..count).find(|&first| fits(first..count)).unwrap_or(count);
        let steps = std::iter::once(0..front)
            .chain((front..back).map(|run| run..run + 1))
            .chain(std::iter::once(back..count));
        let table = |runs: Range<usize>| {
            let (window, nodes) = (self.window(runs.clone()), self.ways[runs.start].len());
            let first_entry = |boundary: usize, node: usize| match boundary < back {
                true => node << self.runs[boundary].window.bits(),
                false => 0,
            };
            let mut entries = vec![0; first_entry(runs.start, nodes - 1) + (1 << window.bits())];
            for node in 0..nodes {
                let mut before = 0;
                for (bits, next) in self.paths(runs.clone(), node) {
                    entries[first_entry(runs.start, node) + (bits >> window.shift) as usize] =
                        before << NODE_BITS | first_entry(runs.end, next) as u64;
                    before += self.ways[runs.end][next];
                }
            }
            (window, entries)
        };
        let tables: Vec<_> = steps.filter(|runs| !runs.is_empty()).map(table).collect();
        move |states, out| {
            for states in states.chunks(BATCH) {
                let first = out.len();
                out.resize(first + states.len(), 0);
                for (index, &(Window { shift, mask, .. }, ref entries)) in tables.iter().enumerate()
                {
                    let dropped = if index + 1 == tables.len() { NODE_BITS } else { 0 };
                    for (sum, state) in out[first..].iter_mut().zip(states) {
                        let node = *sum & NODE_MASK;
                        *sum = (*sum - node + entries[(node + (state >> shift & mask)) as usize])
                            >> dropped;
                    }
                }
            }
        }
    }

    /// A function that appends the state of each rank.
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
            backs.extend(self.paths(middle..self.runs.len(), node).iter().map(|path| path.0));
        }
        let (mut ends, mut halves) = (vec![0], vec![]);
        for (bits, node) in fronts {
            let first = ends[ends.len() - 1];
            halves.push((bits, first_backs[node].wrapping_sub(first)));
            ends.push(first + self.ways[middle][node]);
        }
        // The first half of every so many ranks, about as many as share one.
        let step = (self.size() / halves.len() as u64).ilog2();
        let mut at = 0;
        let landmark = |rank: u64| {
            at += ends[at + 1..].iter().take_while(|&&end| end <= rank).count();
            at as u32
        };
        let landmarks: Vec<_> = (0..self.size()).step_by(1 << step).map(landmark).collect();
        move |ranks, out| {
            out.extend(ranks.iter().map(|&rank| {
                let mut at = landmarks[(rank >> step) as usize] as usize;
                at += usize::from(ends[at + 1] <= rank);
                while ends[at + 1] <= rank {
                    at += 1;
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
