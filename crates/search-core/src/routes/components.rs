//! Dynamic programming over the strongly connected components of a network.
//!
//! A route never comes back to a component that it has left, so only the ways within each one
//! need listing. An acyclic network takes linear time.

use num_bigint::BigUint;

use super::network::{Network, SINK, SOURCE};
use crate::lists::Lists;
use crate::space::{Halt, Node, Path, add_costs};
use crate::{Budget, Cost, Limit};

pub(super) struct Components<'a> {
    network: &'a Network,
    budget: &'a Budget<'a>,
    /// Each component comes before those that lead to it.
    members: Lists<Node>,
    component_of: Vec<u32>,
}

/// Lists the ways within components, until its allowance of steps runs out.
struct Walker {
    allowance: u64,
    on_path: Vec<bool>,
    /// Each node of the current way, with its cost and its next step to try.
    stack: Vec<(Node, Cost, usize)>,
}

impl<'a> Components<'a> {
    /// Tarjan's algorithm.
    pub(super) fn new(network: &'a Network, budget: &'a Budget) -> Result<Self, Limit> {
        const UNPLACED: u32 = u32::MAX;
        let mut meter = budget.meter();
        let mut members = Lists::default();
        let mut component_of = budget.filled(UNPLACED, network.len())?;
        // The lowest height on `open` that each node is known to reach, from 1.
        let mut lowest = budget.filled(0, network.len())?;
        let (mut open, mut stack) = (vec![SOURCE], vec![(SOURCE, 1, 0)]);
        lowest[SOURCE as usize] = 1;
        while let Some(&mut (node, height, ref mut tried)) = stack.last_mut() {
            meter.work(1)?;
            if let Some(step) = network.steps[node].get(*tried as usize) {
                let next = step.to as usize;
                if lowest[next] == 0 {
                    budget.push(&mut open, step.to)?;
                    lowest[next] = open.len() as u32;
                    budget.push(&mut stack, (step.to, lowest[next], 0u32))?;
                    continue;
                }
                *tried += 1;
                if component_of[next] == UNPLACED {
                    lowest[node as usize] = lowest[node as usize].min(lowest[next]);
                }
                continue;
            }
            stack.pop();
            if lowest[node as usize] == height {
                let first = height as usize - 1;
                open[first..]
                    .iter()
                    .for_each(|&it| component_of[it as usize] = members.len() as u32);
                members.try_push(open.drain(first..), budget)?;
            }
        }
        Ok(Self { network, budget, members, component_of })
    }

    /// How many routes there are, or `None` if that takes more than `allowance` steps.
    pub(super) fn count(&self, allowance: u64) -> Result<Option<BigUint>, Halt> {
        let mut meter = self.budget.meter();
        let mut walker = self.walker(allowance)?;
        let mut ways = self.budget.filled(BigUint::ZERO, self.network.len())?;
        let mut hits = self.budget.filled(0u64, self.network.len())?;
        ways[SOURCE as usize] = 1u8.into();
        for members in self.members.iter().rev().filter(|&members| members != [SINK]) {
            for &entry in members {
                let entering = std::mem::take(&mut ways[entry as usize]);
                if entering == BigUint::ZERO {
                    continue;
                }
                if !self.walk(&mut walker, entry, |way| hits[end(way).0 as usize] += 1)? {
                    return Ok(None);
                }
                for &exit in members {
                    meter.work(1 + entering.bits() / 256)?;
                    let hits = std::mem::take(&mut hits[exit as usize]);
                    for step in self.steps_out(exit) {
                        match hits {
                            1 => ways[step.to as usize] += &entering,
                            _ => ways[step.to as usize] += &entering * hits,
                        }
                    }
                }
            }
        }
        Ok(Some(std::mem::take(&mut ways[SINK as usize])))
    }

    /// The dearest route, or `None` if finding it takes more than `allowance` steps.
    pub(super) fn longest(&self, allowance: u64) -> Result<Option<Option<Path>>, Halt> {
        let mut walker = self.walker(allowance)?;
        // The dearest way to enter a component at each node, and the last step of it.
        let mut entering = self.budget.filled(None::<(Cost, Node)>, self.network.len())?;
        // The dearest way to each node, and where it entered the component.
        let mut reaching = entering.clone();
        entering[SOURCE as usize] = Some((0, SOURCE));
        for members in self.members.iter().rev() {
            for &entry in members {
                let Some((before, _)) = entering[entry as usize] else { continue };
                let note = |way: &[_]| {
                    let (node, cost) = end(way);
                    let best = &mut reaching[node as usize];
                    *best = (*best).max(Some((before.saturating_add(cost), entry)));
                };
                if !self.walk(&mut walker, entry, note)? {
                    return Ok(None);
                }
            }
            for &exit in members {
                let Some((cost, _)) = reaching[exit as usize] else { continue };
                for step in self.steps_out(exit) {
                    let best = &mut entering[step.to as usize];
                    *best = (*best).max(Some((add_costs(cost, step.cost)?, exit)));
                }
            }
        }

        let Some((cost, _)) = reaching[SINK as usize] else { return Ok(Some(None)) };
        let (mut nodes, mut exit) = (Vec::new(), SINK);
        walker.allowance = u64::MAX;
        while nodes.last() != Some(&SOURCE)
            && let Some((total, entry)) = reaching[exit as usize]
            && let Some((before, previous)) = entering[entry as usize]
        {
            let known = nodes.len();
            self.walk(&mut walker, entry, |way| {
                if nodes.len() == known && end(way) == (exit, total - before) {
                    nodes.extend(way.iter().rev().map(|&(node, ..)| node));
                }
            })?;
            exit = previous;
        }
        nodes.reverse();
        Ok(Some(Some(Path { nodes, cost })))
    }

    fn walker(&self, allowance: u64) -> Result<Walker, Limit> {
        let on_path = self.budget.filled(false, self.network.len())?;
        Ok(Walker { allowance, on_path, stack: Vec::new() })
    }

    /// The steps from `node` that leave its component.
    fn steps_out(&self, node: Node) -> impl Iterator<Item = &crate::space::Step> {
        self.network.steps[node].iter().filter(move |step| !self.together(node, step.to))
    }

    fn together(&self, first: Node, second: Node) -> bool {
        self.component_of[first as usize] == self.component_of[second as usize]
    }

    /// Visits every way from `entry` within its component. False if the allowance ran out.
    fn walk(
        &self,
        Walker { allowance, on_path, stack }: &mut Walker,
        entry: Node,
        mut visit: impl FnMut(&[(Node, Cost, usize)]),
    ) -> Result<bool, Halt> {
        stack.push((entry, 0, 0));
        on_path[entry as usize] = true;
        visit(stack);
        while let Some(&mut (node, cost, ref mut tried)) = stack.last_mut() {
            let Some(step) = self.network.steps[node].get(*tried) else {
                on_path[node as usize] = false;
                stack.pop();
                continue;
            };
            *tried += 1;
            if self.together(node, step.to) && !on_path[step.to as usize] {
                let Some(left) = allowance.checked_sub(1) else { return Ok(false) };
                *allowance = left;
                if left % 1024 == 0 {
                    self.budget.poll()?;
                }
                on_path[step.to as usize] = true;
                self.budget.push(stack, (step.to, add_costs(cost, step.cost)?, 0))?;
                visit(stack);
            }
        }
        Ok(true)
    }
}

/// The last node of a way, and the way's cost.
fn end(way: &[(Node, Cost, usize)]) -> (Node, Cost) {
    let (node, cost, _) = way[way.len() - 1];
    (node, cost)
}
