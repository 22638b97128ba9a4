//! Dijkstra's search from the starts and from the goals at once.

use super::Edges;
use crate::search::RadixHeap;
use crate::space::{Halt, Node, Path, add_costs};
use crate::{Budget, Cost, Limit};

/// Scratch memory. A search takes time only for the nodes that it reaches, however many there are.
#[derive(Default)]
pub struct BothEnds {
    /// For each node, its cost from either end, inverted so that zero means unreached.
    costs: Vec<[Cost; 2]>,
    /// A root is its own parent.
    parents: Vec<[Node; 2]>,
    reached: Vec<Node>,
    queues: [RadixHeap; 2],
    /// The cheapest way found, by a node that both sides have reached.
    meeting: Option<(Cost, Node)>,
}

impl BothEnds {
    /// `sides` are a graph and its reverse; `roots` are the starts and the goals.
    pub fn shortest_path(
        &mut self,
        sides: [Edges; 2],
        roots: [&[Node]; 2],
        budget: &Budget,
    ) -> Result<Option<Path>, Halt> {
        self.reset(sides[0].node_count(), budget)?;
        for (side, roots) in roots.into_iter().enumerate() {
            roots.iter().try_for_each(|&root| self.reach(side, root, root, 0, budget))?;
        }
        let mut meter = budget.meter();
        let mut edges_scanned = [0; 2];
        loop {
            let side = usize::from(edges_scanned[1] < edges_scanned[0]);
            let Some((cost, node)) = self.queues[side].pop(budget)? else { break };
            let bound = cost.saturating_add(self.queues[1 - side].floor());
            if self.meeting.is_some_and(|(best, _)| bound >= best) {
                break;
            }
            if cost > !self.costs[node as usize][side] {
                continue;
            }
            meter.tick()?;
            budget.raise_bound(bound);
            edges_scanned[side] += 1;
            for (next, weight) in sides[side].leaving(node) {
                edges_scanned[side] += 1;
                let offered = add_costs(cost, weight)?;
                if offered < !self.costs[next as usize][side] {
                    self.reach(side, next, node, offered, budget)?;
                }
            }
        }
        let Some((cost, middle)) = self.meeting else { return Ok(None) };
        let mut nodes: Vec<_> = self.way_back(0, middle).collect();
        nodes.reverse();
        nodes.extend(self.way_back(1, middle).skip(1));
        Ok(Some(Path { nodes, cost: add_costs(cost, 0)? }))
    }

    fn reset(&mut self, node_count: usize, budget: &Budget) -> Result<(), Limit> {
        self.reached.drain(..).for_each(|node| self.costs[node as usize] = [0; 2]);
        if self.costs.len() < node_count {
            self.parents = budget.filled([0; 2], node_count)?;
            self.costs = budget.filled([0; 2], node_count)?;
        }
        self.queues.iter_mut().for_each(RadixHeap::clear);
        self.meeting = None;
        Ok(())
    }

    #[inline]
    fn reach(
        &mut self,
        side: usize,
        node: Node,
        parent: Node,
        cost: Cost,
        budget: &Budget,
    ) -> Result<(), Halt> {
        let costs = &mut self.costs[node as usize];
        if *costs == [0; 2] {
            budget.push(&mut self.reached, node)?;
        }
        costs[side] = !cost;
        self.parents[node as usize][side] = parent;
        // Only a strictly cheaper meeting counts, so the halves share no node even where edges are free.
        let total = cost.saturating_add(!costs[1 - side]);
        if costs[1 - side] != 0 && self.meeting.is_none_or(|(best, _)| total < best) {
            self.meeting = Some((total, node));
        }
        Ok(self.queues[side].push(cost, node, budget)?)
    }

    fn way_back(&self, side: usize, node: Node) -> impl Iterator<Item = Node> {
        let parent =
            move |&node: &Node| Some(self.parents[node as usize][side]).filter(|&it| it != node);
        std::iter::successors(Some(node), parent)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::Reversed;
    use crate::space::sample::Sample;

    #[test]
    fn agrees_with_brute_force() {
        let budget = &Budget::unlimited(1);
        let mut search = BothEnds::default();
        for seed in 0..2000 {
            let sample = Sample::random(seed, 9);
            let mut starts = vec![0];
            sample
                .steps
                .iter()
                .for_each(|it| starts.push(starts[starts.len() - 1] + it.len() as u32));
            let (targets, weights): (Vec<_>, Vec<_>) =
                sample.steps.iter().flatten().map(|step| (step.to, step.cost)).unzip();
            let edges = Edges { starts: &starts, targets: &targets, weights: Some(&weights) };
            let reversed = Reversed::new(edges, budget).unwrap();
            let goals: Vec<_> =
                (0..).zip(&sample.goals).filter(|it| *it.1).map(|it| it.0).collect();

            let sides = [edges, reversed.edges()];
            let found = search.shortest_path(sides, [&sample.starts, &goals], budget).unwrap();
            let paths = sample.paths();
            assert_eq!(found.as_ref().map(|it| it.cost), paths.iter().map(|it| it.cost).min());
            assert!(found.is_none_or(|path| paths.contains(&path)), "seed {seed}");
        }
    }
}
