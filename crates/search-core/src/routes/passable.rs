//! The nodes that a route to the sink could pass: those in no side branch that must be left by the
//! way in. They are one biconnected component, given an imagined link from the sink to the start.

use super::network::{Network, SINK, SOURCE};
use crate::lists::Lists;
use crate::space::Node;
use crate::{Budget, Limit};

/// Finds them again and again, as a route grows.
pub(super) struct Passable {
    pub(super) neighbours: Lists<Node>,
    /// The fewest steps to the sink; `u32::MAX` where there is no way.
    pub(super) to_sink: Vec<u32>,
    /// When a depth-first search from the sink entered each node; 0 for never.
    ranks: Vec<u32>,
    entered: Vec<Node>,
    found: Vec<Node>,
    stack: Vec<Frame>,
}

#[derive(Clone, Copy)]
struct Frame {
    node: Node,
    tried: u32,
    /// The lowest rank that this node's subtree has a link to.
    reach: u32,
    /// How many nodes were found before this one.
    before: u32,
}

impl Passable {
    pub(super) fn new(network: &Network, budget: &Budget) -> Result<Self, Limit> {
        Ok(Self {
            neighbours: network.neighbours(budget)?,
            to_sink: network.predecessors(budget)?.distances([SINK], budget)?,
            ranks: budget.filled(0, network.len())?,
            entered: Vec::new(),
            found: Vec::new(),
            stack: Vec::new(),
        })
    }

    /// For each node, whether a whole route could pass it.
    pub(super) fn on_any_route(&mut self, budget: &Budget) -> Result<Vec<bool>, Limit> {
        let mut passable = vec![false; self.ranks.len()];
        let between = self.between(SOURCE, &passable, budget)?.unwrap_or_default();
        between.iter().chain(&[SOURCE, SINK]).for_each(|&node| passable[node as usize] = true);
        Ok(passable)
    }

    /// The nodes between `head` and the sink that are not `barred`. `None` if the two are cut apart.
    pub(super) fn between(
        &mut self,
        head: Node,
        barred: &[bool],
        budget: &Budget,
    ) -> Result<Option<&[Node]>, Limit> {
        let mut meter = budget.meter();
        self.entered.drain(..).for_each(|node| self.ranks[node as usize] = 0);
        self.entered.extend([head, SINK]);
        (self.ranks[head as usize], self.ranks[SINK as usize]) = (1, 2);
        self.found.clear();
        let mut top = Frame { node: SINK, tried: 0, reach: 2, before: 0 };
        loop {
            meter.work(1)?;
            if let Some(&next) = self.neighbours[top.node].get(top.tried as usize) {
                top.tried += 1;
                let rank = &mut self.ranks[next as usize];
                if *rank != 0 {
                    top.reach = top.reach.min(*rank);
                } else if !barred[next as usize] && self.to_sink[next as usize] != u32::MAX {
                    budget.push(&mut self.entered, next)?;
                    budget.push(&mut self.stack, top)?;
                    *rank = self.entered.len() as u32;
                    top = Frame {
                        node: next,
                        tried: 0,
                        reach: *rank,
                        before: self.found.len() as u32,
                    };
                    budget.push(&mut self.found, next)?;
                }
                continue;
            }
            let Some(parent) = self.stack.pop() else {
                return Ok((top.reach == 1).then_some(&self.found));
            };
            if top.reach >= self.ranks[parent.node as usize] {
                self.found.truncate(top.before as usize);
            }
            top = Frame { reach: parent.reach.min(top.reach), ..parent };
        }
    }
}
