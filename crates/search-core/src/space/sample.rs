//! Small random graphs for tests, and their paths and tours by brute force.

use super::{Halt, Node, Path, StateGraph, Step};
use crate::Cost;

#[derive(Clone, Debug)]
pub(crate) struct Sample {
    pub(crate) steps: Vec<Vec<Step>>,
    pub(crate) starts: Vec<Node>,
    pub(crate) goals: Vec<bool>,
    pub(crate) estimates: Vec<Cost>,
}

impl Sample {
    fn empty(size: usize) -> Self {
        let (goals, estimates) = (vec![false; size], vec![0; size]);
        Self { steps: vec![Vec::new(); size], starts: vec![0], goals, estimates }
    }

    /// With loops, parallel and free moves, and at times several starts and goals.
    pub(crate) fn random(seed: u64, most_nodes: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let size = random.usize(1..=most_nodes);
        let mut sample = Self::empty(size);
        let two_way = random.bool();
        let costs = [0..=0, 1..=1, 0..=2, 1..=30, 1..=1 << 50][random.usize(..5)].clone();
        for _ in 0..random.usize(size..=size * if two_way { 3 } else { 5 }) {
            let (from, to) = (random.usize(..size), random.usize(..size));
            let cost = random.u64(costs.clone());
            sample.steps[from].push(Step { to: to as Node, cost });
            if two_way {
                sample.steps[to].push(Step { to: from as Node, cost });
            }
        }
        if random.u8(..3) == 0 {
            let tolls: Vec<_> = (0..size).map(|_| random.u64(..9)).collect();
            sample.steps.iter_mut().flatten().for_each(|step| step.cost += tolls[step.to as usize]);
        }
        let several = random.u8(..3) == 0;
        sample.starts.extend((1..size as Node).filter(|_| several && random.u8(..4) == 0));
        (0..random.usize(1..3)).for_each(|_| sample.goals[random.usize(..size)] = true);
        sample
    }

    /// An open square, from the first corner to the last.
    pub(crate) fn square(side: usize, moves: &[(isize, isize)]) -> Self {
        let mut sample = Self::empty(side * side);
        sample.goals[side * side - 1] = true;
        for (cell, steps) in sample.steps.iter_mut().enumerate() {
            let shift = |at: usize, by| at.checked_add_signed(by).filter(|&to| to < side);
            steps.extend(moves.iter().filter_map(|&(down, right)| {
                let to = shift(cell / side, down)? * side + shift(cell % side, right)?;
                Some(Step { to: to as Node, cost: 1 })
            }));
        }
        sample
    }

    pub(crate) fn cheapest(&self, from: Node, to: Node) -> Option<Cost> {
        self.steps[from as usize].iter().filter(|step| step.to == to).map(|step| step.cost).min()
    }

    /// Every way from a start that holds no node twice, and goes on only from nodes that `pass`.
    pub(crate) fn ways(&self, pass: impl Fn(Node) -> bool) -> Vec<Path> {
        let mut ways: Vec<_> =
            self.starts.iter().map(|&it| Path { nodes: vec![it], cost: 0 }).collect();
        let mut done = 0;
        while let Some(way) = ways.get(done).cloned() {
            done += 1;
            let end = way.nodes[way.nodes.len() - 1];
            for to in
                (0..self.steps.len() as Node).filter(|to| pass(end) && !way.nodes.contains(to))
            {
                ways.extend(self.cheapest(end, to).map(|cost| Path {
                    nodes: [&way.nodes[..], &[to]].concat(),
                    cost: way.cost + cost,
                }));
            }
        }
        ways
    }

    pub(crate) fn paths(&self) -> Vec<Path> {
        let mut ways = self.ways(|node| !self.goals[node as usize]);
        ways.retain(|way| self.goals[way.nodes[way.nodes.len() - 1] as usize]);
        ways
    }
}

pub(crate) const ORTHOGONAL: [(isize, isize); 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];

/// The same paths whatever their order.
pub(crate) fn sorted(mut paths: Vec<Path>) -> Vec<Path> {
    paths.sort_by(|first, second| first.nodes.cmp(&second.nodes));
    paths
}

impl StateGraph for Sample {
    type Error = Halt;

    fn node_bound(&self) -> usize {
        self.steps.len()
    }

    fn starts(&mut self) -> Result<Vec<Node>, Halt> {
        Ok(self.starts.clone())
    }

    fn expand(&mut self, node: Node, steps: &mut Vec<Step>) -> Result<(), Halt> {
        steps.extend(&self.steps[node as usize]);
        Ok(())
    }

    fn is_goal(&mut self, node: Node) -> Result<bool, Halt> {
        Ok(self.goals[node as usize])
    }

    fn estimate(&mut self, node: Node) -> Result<Option<Cost>, Halt> {
        Ok(Some(self.estimates[node as usize]))
    }
}
