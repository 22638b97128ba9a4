//! The rounds of IDA* on pieces that only change places, under pattern databases.
//!
//! States are taken from the top of a stack in batches, and tested in a loop without branches, so
//! that the lookups' cache misses overlap. The stack stays in the order of the paths. A round
//! therefore finds the first path within its bound, whatever the tables and the number of threads.

use std::array::from_fn;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::{CostTable, Spot};
use crate::{Budget, Cost, Limit, Meter};

const BATCH: usize = 64;
/// A thread makes so many states between reports. After the first, a round is shared out.
const WORK_ALONE: u64 = 1 << 14;
/// A shared round is cut into at least so many parts.
const PARTS: usize = 1 << 9;
/// A node remembers so many of its first moves. The rest of a path is searched for again.
const REMEMBERED: u8 = 8;

/// A way to permute the pieces. Sets of pieces have a bit for each.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shuffle {
    /// From where and to where.
    pub carries: Vec<(Spot, Spot)>,
    /// A piece that no table follows, and the spot where it ends.
    pub marker: Option<(u8, Spot)>,
    /// The pieces that may stand on some spots.
    pub tests: Vec<(Spot, u64)>,
    /// The piece on this spot sets the cost.
    pub payer: Spot,
    /// For each piece. Never 0, and [`Shuffle::BARRED`] where the piece does not allow the move.
    pub costs: [u32; Shuffles::MOST_SPOTS],
}

impl Shuffle {
    pub const BARRED: u32 = 1 << 30;
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub shuffle: u32,
    pub next: u16,
}

#[derive(Debug)]
pub struct Shuffles {
    pub shuffles: Vec<Shuffle>,
    /// For each of its states, the moves that are worth trying after those so far: at most 256.
    pub automaton: Vec<Vec<Edge>>,
    /// The pieces that each spot may hold at a goal.
    pub wanted: Vec<u64>,
}

impl Shuffles {
    pub const MOST_SPOTS: usize = 64;
    pub const MOST_LOOKUPS: usize = 32;
}

/// One use of a table.
pub struct Lookup<'a> {
    pub table: &'a CostTable,
    /// The piece that stands for each of its tokens.
    pub pieces: Vec<u8>,
    /// The spot that it sees in place of each one.
    pub view: &'a [Spot],
    /// The estimate is the greatest of several sums. This is the last term of one.
    pub ends_sum: bool,
}

impl Lookup<'_> {
    /// Whether it shows that no goal can be reached from this board.
    pub fn rules_out(&self, board: &[u8]) -> bool {
        let seen = |piece| board.iter().zip(self.view).find(|it| it.0 == piece).map(|it| *it.1);
        self.table.cost(self.pieces.iter().filter_map(seen)).is_none()
    }
}

#[derive(Debug)]
pub enum Round {
    /// The first path within the bound, as shuffles, and its cost.
    Found(Vec<u32>, Cost),
    /// No path costs less than this. `None` if there is no path at all.
    Exceeded(Option<Cost>),
    OutOfWork,
}

/// One round.
pub struct Deepening<'a> {
    pub shuffles: &'a Shuffles,
    /// The piece on each spot, and the automaton's state.
    pub start: (&'a [u8], u16),
    pub lookups: &'a [Lookup<'a>],
    /// Below [`Shuffle::BARRED`].
    pub bound: u32,
    pub most_work: u64,
    pub budget: &'a Budget<'a>,
}

impl Deepening<'_> {
    /// How it ended, and how many states it made.
    pub fn run(&self) -> Result<(Round, u64), Limit> {
        match (self.shuffles.wanted.len(), self.lookups.len()) {
            (..=16, ..=8) => Kernel::<16, 8>::new(self).run(),
            (..=32, ..=16) => Kernel::<32, 16>::new(self).run(),
            _ => Kernel::<{ Shuffles::MOST_SPOTS }, { Shuffles::MOST_LOOKUPS }>::new(self).run(),
        }
    }
}

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Node<const SPOTS: usize, const LOOKUPS: usize> {
    numbers: [u32; LOOKUPS],
    board: [u8; SPOTS],
    /// The places of its first moves among their state's edges, the latest in the lowest byte.
    trail: u64,
    cost: u32,
    state: u16,
    trail_length: u8,
}

#[derive(Clone, Copy, Default)]
struct Candidate {
    child: u32,
    /// The latest sum.
    estimate: u32,
}

struct Kernel<'a, const SPOTS: usize, const LOOKUPS: usize> {
    round: &'a Deepening<'a>,
    /// What each piece on each spot adds to each lookup's number.
    weights: Box<[[[u32; LOOKUPS]; SPOTS]; SPOTS]>,
    /// For each spot, a board with ones there.
    spot_masks: [[u8; SPOTS]; SPOTS],
    widest: usize,
    work: AtomicU64,
    least_excess: AtomicU64,
}

/// One thread's stack. The first path is on top.
struct Worker<'a, const SPOTS: usize, const LOOKUPS: usize> {
    kernel: &'a Kernel<'a, SPOTS, LOOKUPS>,
    stack: Vec<Node<SPOTS, LOOKUPS>>,
    children: Vec<Node<SPOTS, LOOKUPS>>,
    candidates: Vec<Candidate>,
    /// The first goal so far. All that is on the stack comes before it.
    goal: Option<Node<SPOTS, LOOKUPS>>,
    /// Since the last report.
    work: u64,
    /// Of any child's total over the bound, less one.
    least_excess: u32,
    meter: Meter<'a>,
}

impl<'a, const SPOTS: usize, const LOOKUPS: usize> Kernel<'a, SPOTS, LOOKUPS> {
    fn new(round: &'a Deepening<'a>) -> Self {
        let mut weights = Box::new([[[0; LOOKUPS]; SPOTS]; SPOTS]);
        for (lane, Lookup { table, pieces, view, .. }) in round.lookups.iter().enumerate() {
            for (&piece, row) in pieces.iter().zip(&table.numbering.weights) {
                for (weights, &seen) in weights[usize::from(piece)].iter_mut().zip(*view) {
                    weights[lane] = row[usize::from(seen)];
                }
            }
        }
        let widest = round.shuffles.automaton.iter().map(Vec::len).max().unwrap_or(0);
        let spot_masks = from_fn(|own| from_fn(|spot| if spot == own { !0 } else { 0 }));
        Self { round, weights, spot_masks, widest, work: 0.into(), least_excess: u64::MAX.into() }
    }

    fn run(&self) -> Result<(Round, u64), Limit> {
        let (mut node, mut path) = (self.root(), vec![]);
        while !self.is_goal(&node) {
            let Some(goal) = self.first_goal(node)? else {
                let excess =
                    Some(self.least_excess.load(Relaxed)).filter(|&it| it < Shuffle::BARRED.into());
                let round =
                    if self.is_spent() { Round::OutOfWork } else { Round::Exceeded(excess) };
                return Ok((round, self.work.load(Relaxed)));
            };
            for &choice in &goal.trail.to_be_bytes()[usize::from(8 - goal.trail_length)..] {
                let edge =
                    self.round.shuffles.automaton[usize::from(node.state)][usize::from(choice)];
                node = self.follow(&node, edge);
                path.push(edge.shuffle);
            }
        }
        Ok((Round::Found(path, node.cost.into()), self.work.load(Relaxed)))
    }

    fn root(&self) -> Node<SPOTS, LOOKUPS> {
        let (mut board, mut numbers) = ([0; SPOTS], [0; LOOKUPS]);
        let (pieces, state) = self.round.start;
        for (spot, &piece) in pieces.iter().enumerate() {
            board[spot] = piece;
            let weights = self.weights[usize::from(piece)][spot];
            numbers.iter_mut().zip(weights).for_each(|(number, weight)| *number += weight);
        }
        Node { numbers, board, trail: 0, cost: 0, state, trail_length: 0 }
    }

    fn is_goal(&self, node: &Node<SPOTS, LOOKUPS>) -> bool {
        self.round
            .shuffles
            .wanted
            .iter()
            .zip(node.board)
            .all(|(wanted, piece)| wanted >> piece & 1 == 1)
    }

    fn is_spent(&self) -> bool {
        self.work.load(Relaxed) > self.round.most_work
    }

    /// The child's cost shows whether the move is legal.
    #[inline(always)]
    fn follow(&self, node: &Node<SPOTS, LOOKUPS>, edge: Edge) -> Node<SPOTS, LOOKUPS> {
        let shuffle = &self.round.shuffles.shuffles[edge.shuffle as usize];
        let piece_on = |spot: Spot| usize::from(node.board[usize::from(spot) % SPOTS]) % SPOTS;
        let (mut numbers, mut board) = (node.numbers, node.board);
        // A blend keeps the board in a register, where a store to one spot would not.
        let mut put = |piece: u8, to: Spot| {
            let mask = &self.spot_masks[usize::from(to) % SPOTS];
            board = from_fn(|spot| board[spot] & !mask[spot] | piece & mask[spot]);
        };
        for &(from, to) in &shuffle.carries {
            let piece = piece_on(from);
            put(piece as u8, to);
            let weights = &self.weights[piece];
            let (old, new) =
                (&weights[usize::from(from) % SPOTS], &weights[usize::from(to) % SPOTS]);
            for lane in 0..LOOKUPS {
                numbers[lane] = numbers[lane].wrapping_add(new[lane]).wrapping_sub(old[lane]);
            }
        }
        if let Some((piece, spot)) = shuffle.marker {
            put(piece, spot);
        }
        let mut cost = node.cost + shuffle.costs[piece_on(shuffle.payer)];
        for &(spot, pieces) in &shuffle.tests {
            cost |= Shuffle::BARRED * u32::from(pieces >> piece_on(spot) & 1 == 0);
        }
        Node { numbers, board, cost, state: edge.next, ..*node }
    }

    fn first_goal(
        &self,
        root: Node<SPOTS, LOOKUPS>,
    ) -> Result<Option<Node<SPOTS, LOOKUPS>>, Limit> {
        let (threads, mut first) = (self.round.budget.threads(), Worker::new(self));
        first.stack.push(root);
        let work_before = self.work.load(Relaxed);
        first.search(|| threads > 1 && self.work.load(Relaxed) > work_before)?;
        // The nodes near the root hold most of the work, and have to be cut up.
        let is_coarse = |stack: &[Node<SPOTS, LOOKUPS>]| {
            stack.len() < PARTS || stack.len() < 16 * PARTS && stack[0].trail_length < REMEMBERED
        };
        while !first.stack.is_empty() && is_coarse(&first.stack) && !self.is_spent() {
            first.expand(first.stack.len())?;
            first.report();
        }
        let (parts, next, best) = (&first.stack, AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
        let goals = Mutex::new(vec![]);
        let work = |_| {
            let mut worker = Worker::new(self);
            loop {
                let part = next.fetch_add(1, Relaxed);
                let Some(&node) = parts.iter().nth_back(part) else { return Ok(()) };
                worker.stack = vec![node];
                worker.search(|| best.load(Relaxed) < part)?;
                if let Some(goal) = worker.goal.take() {
                    best.fetch_min(part, Relaxed);
                    goals.lock().into_iter().for_each(|mut goals| goals.push((part, goal)));
                }
            }
        };
        if !parts.is_empty() {
            (0..threads).into_par_iter().try_for_each(work)?;
        }
        let goal = goals.into_inner().into_iter().flatten().min_by_key(|goal| goal.0);
        Ok(goal.map(|goal| goal.1).or(first.goal).filter(|_| !self.is_spent()))
    }
}

impl<'a, const SPOTS: usize, const LOOKUPS: usize> Worker<'a, SPOTS, LOOKUPS> {
    fn new(kernel: &'a Kernel<'a, SPOTS, LOOKUPS>) -> Self {
        Self {
            kernel,
            stack: vec![],
            children: vec![],
            candidates: vec![],
            goal: None,
            work: 0,
            least_excess: u32::MAX,
            meter: kernel.round.budget.meter(),
        }
    }

    fn search(&mut self, should_stop: impl Fn() -> bool) -> Result<(), Limit> {
        while !self.stack.is_empty() && !should_stop() && !self.kernel.is_spent() {
            self.expand(self.stack.len().min(BATCH))?;
            if self.work > WORK_ALONE {
                self.report();
            }
        }
        self.report();
        Ok(())
    }

    fn report(&mut self) {
        let Kernel { work, least_excess, round, .. } = self.kernel;
        work.fetch_add(std::mem::take(&mut self.work), Relaxed);
        least_excess.fetch_min(u64::from(self.least_excess) + u64::from(round.bound) + 1, Relaxed);
    }

    /// Replaces so many nodes from the top with those of their children that are within the bound.
    fn expand(&mut self, count: usize) -> Result<(), Limit> {
        let (kernel, rest) = (self.kernel, self.stack.len() - count);
        let more = (count * kernel.widest).saturating_sub(self.children.len());
        kernel.round.budget.admit::<Node<SPOTS, LOOKUPS>>(more)?;
        self.meter.expand(count as u64)?;
        let kept = dispatch!(Level::new(), _ => {
            let made = self.make_children(rest);
            self.work += made as u64;
            self.sift(made)
        });
        self.stack.truncate(rest);
        kernel.round.budget.reserve(&mut self.stack, kept)?;
        for &Candidate { child, estimate } in &self.candidates[..kept] {
            let child = &self.children[child as usize];
            if estimate == 0 && kernel.is_goal(child) {
                self.goal = Some(*child);
                self.stack.clear();
            } else {
                self.stack.push(*child);
            }
        }
        Ok(())
    }

    /// Of the nodes from `first` up. Says how many there are.
    #[inline(always)]
    fn make_children(&mut self, first: usize) -> usize {
        let (kernel, nodes) = (self.kernel, &self.stack[first..]);
        let automaton = &kernel.round.shuffles.automaton[..];
        if self.children.len() < nodes.len() * kernel.widest {
            self.children.resize(nodes.len() * kernel.widest, nodes[0]);
            self.candidates.resize(self.children.len(), Candidate::default());
        }
        let (children, candidates, mut made) =
            (&mut self.children[..], &mut self.candidates[..], 0);
        let mut all_costs = 0;
        for node in nodes {
            let edges = &automaton[usize::from(node.state)][..];
            let mut choice = edges.len();
            while choice > 0 {
                choice -= 1;
                let child = &mut children[made];
                *child = kernel.follow(node, edges[choice]);
                if node.trail_length < REMEMBERED {
                    (child.trail, child.trail_length) =
                        (node.trail << 8 | choice as u64, node.trail_length + 1);
                }
                candidates[made].child = made as u32;
                all_costs |= child.cost;
                made += 1;
            }
        }
        // Illegal children are dropped apart, so that no child's address waits on the one before.
        if all_costs >= Shuffle::BARRED {
            for (index, child) in (0..).zip(&children[..std::mem::take(&mut made)]) {
                candidates[made].child = index;
                made += usize::from(child.cost < Shuffle::BARRED);
            }
        }
        made
    }

    /// Keeps the candidates that every sum leaves within the bound, and says how many those are.
    #[inline(always)]
    fn sift(&mut self, mut count: usize) -> usize {
        let (children, bound) = (&self.children[..], self.kernel.round.bound);
        let (mut least_excess, mut keep) = (self.least_excess, 0);
        for (lane, lookup) in self.kernel.round.lookups.iter().enumerate() {
            let (entries, scale) = (&lookup.table.entries[..], lookup.table.scale);
            let candidates = &mut self.candidates[..count];
            for Candidate { child, estimate } in &mut *candidates {
                let entry = entries[children[*child as usize].numbers[lane % LOOKUPS] as usize];
                *estimate = (*estimate & keep) + (u32::from(!entry) << scale);
            }
            keep = if lookup.ends_sum { 0 } else { u32::MAX };
            if lookup.ends_sum {
                count = 0;
                for index in 0..candidates.len() {
                    let candidate = candidates[index];
                    let total = children[candidate.child as usize].cost + candidate.estimate;
                    // Within the bound, this wraps round to a huge number.
                    least_excess = least_excess.min(total.wrapping_sub(bound + 1));
                    candidates[count] = candidate;
                    count += usize::from(total <= bound);
                }
            }
        }
        self.least_excess = least_excess;
        count
    }
}
