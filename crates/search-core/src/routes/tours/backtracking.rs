//! Lists tours depth first, going to the most constrained node first.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use super::shape::Shape;
use crate::routes::network::{SINK, SOURCE};
use crate::space::{Halt, Node, Step, add_costs};
use crate::{Budget, Cost};

/// Takes a tour and its cost. It stops the search, or goes on with a cost that tours must be under.
type Visit<'a> = dyn FnMut(&[Node], Cost) -> ControlFlow<(), Cost> + 'a;

/// A step to try, and the node that would then have to come last.
type Choice = (Step, Option<Node>);

struct Search<'a> {
    shape: &'a Shape<'a>,
    visited: Vec<bool>,
    /// How many unvisited nodes are a step from each node, either way.
    open_neighbours: Vec<u32>,
    /// How many unvisited nodes have a step to each node.
    open_entries: Vec<u32>,
    cheapest_entry: Vec<Cost>,
    /// The cheapest entries of the unvisited nodes, added up.
    least_to_come: u128,
    choices: Vec<Choice>,
}

/// Visits the tours until `allowance` steps are taken. False if that cut the search short.
pub(in crate::routes) fn each_tour(
    shape: &Shape,
    mut allowance: u64,
    budget: &Budget,
    visit: &mut Visit,
) -> Result<bool, Halt> {
    let node_count = shape.network.len();
    let mut search = Search::new(shape);
    let mut meter = budget.meter();
    let mut ceiling = Cost::MAX;
    let mut route = Vec::new();
    // For each node of the route, the cost so far and the height of the choices beneath its own.
    let mut frames: Vec<(Cost, usize)> = Vec::new();
    search.choices.push((Step { to: SOURCE, cost: 0 }, None));
    loop {
        while frames.pop_if(|&mut (_, beneath)| beneath == search.choices.len()).is_some() {
            route.pop().into_iter().for_each(|node| search.mark(node, false));
        }
        let Some((step, last)) = search.choices.pop() else { return Ok(true) };
        let Some(left) = allowance.checked_sub(1) else { return Ok(false) };
        allowance = left;
        meter.tick()?;
        let cost = add_costs(frames.last().map_or(0, |&(cost, _)| cost), step.cost)?;
        route.push(step.to);
        frames.push((cost, search.choices.len()));
        search.mark(step.to, true);
        if ceiling < Cost::MAX && u128::from(cost) + search.least_to_come >= ceiling.into() {
            continue;
        }
        if route.len() + 1 < node_count {
            budget.reserve(&mut search.choices, shape.around[step.to].len())?;
            search.add_choices(step.to, last);
        } else if let Some(exit) = shape.exits[step.to as usize] {
            let cost = add_costs(cost, exit)?;
            route.push(SINK);
            match if cost < ceiling { visit(&route, cost) } else { ControlFlow::Continue(ceiling) }
            {
                ControlFlow::Continue(lower) => ceiling = lower,
                ControlFlow::Break(()) => return Ok(true),
            }
            route.pop();
        }
    }
}

impl<'a> Search<'a> {
    fn new(shape: &'a Shape) -> Self {
        let network = shape.network;
        let mut open_entries = vec![0; network.len()];
        let mut cheapest_entry = vec![Cost::MAX; network.len()];
        cheapest_entry[SOURCE as usize] = 0;
        for (_, Step { to, cost }) in network.arcs() {
            open_entries[to as usize] += 1;
            cheapest_entry[to as usize] = cheapest_entry[to as usize].min(cost);
        }
        let mut open_neighbours: Vec<_> = shape.around.iter().map(|it| it.len() as u32).collect();
        shape.around[SOURCE].iter().for_each(|&node| open_neighbours[node as usize] += 1);
        Self {
            shape,
            visited: vec![false; network.len()],
            open_neighbours,
            open_entries,
            least_to_come: cheapest_entry.iter().map(|&cost| u128::from(cost)).sum(),
            cheapest_entry,
            choices: Vec::new(),
        }
    }

    fn mark(&mut self, node: Node, visited: bool) {
        let change = if visited { -1 } else { 1 };
        self.visited[node as usize] = visited;
        let entry = i128::from(self.cheapest_entry[node as usize]);
        self.least_to_come = self.least_to_come.wrapping_add_signed(entry * i128::from(change));
        for &other in &self.shape.around[node] {
            let count = &mut self.open_neighbours[other as usize];
            *count = count.wrapping_add_signed(change);
        }
        for step in &self.shape.network.steps[node] {
            let count = &mut self.open_entries[step.to as usize];
            *count = count.wrapping_add_signed(change);
        }
    }

    /// Stacks the steps from `head` that strand no node. `last` is known to have to come last.
    fn add_choices(&mut self, head: Node, last: Option<Node>) {
        if self.open_entries[SINK as usize] == 0 {
            return;
        }
        // A neighbour that is passed over now needs a way in and a way out among the rest.
        let (mut next, mut next_or_last) = (None, [None; 2]);
        for &node in self.shape.around[head].iter().filter(|&&node| !self.visited[node as usize]) {
            let ways = self.open_neighbours[node as usize];
            let may_end =
                self.shape.exits[node as usize].is_some() && last.is_none_or(|it| it == node);
            if self.open_entries[node as usize] == 0 || ways + u32::from(may_end) < 2 {
                if next.replace(node).is_some() {
                    return;
                }
            } else if ways == 1 {
                let Some(place) = next_or_last.iter_mut().find(|it| it.is_none()) else { return };
                *place = Some(node);
            }
        }

        let first = self.choices.len();
        for &step in self.shape.network.steps[head].iter().rev() {
            if step.to == SINK
                || self.visited[step.to as usize]
                || next.is_some_and(|it| it != step.to)
            {
                continue;
            }
            match next_or_last.map(|node| node.filter(|&node| node != step.to)) {
                [Some(_), Some(_)] => {}
                [one, other] => self.choices.push((step, one.or(other).or(last))),
            }
        }
        self.choices[first..].sort_by_key(|&(Step { to, cost }, _)| {
            let to = to as usize;
            let ways = self.open_neighbours[to] + u32::from(self.shape.exits[to].is_some());
            (Reverse(ways), Reverse(cost), self.shape.remoteness[to])
        });
    }
}
