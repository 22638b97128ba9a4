//! The loop that every search with a queue shares.

use super::frontier::{BestFirst, BreadthFirst, CheapestFirst, Deepening, Frontier};
use super::{Strategy, Table};
use crate::space::{Node, Path, StateGraph, add_costs};
use crate::{Budget, Cost, Limit};

/// When a search has done enough.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Until {
    FirstGoal,
    BestGoal,
    /// Every node on a shortest path has its least cost.
    EveryBestGoal,
    /// Every node has its least cost. Goals play no part.
    Exhausted,
}

/// The cheapest known way to each node.
#[derive(Default)]
pub(crate) struct Tree {
    /// Inverted, so that zero means unreached.
    costs: Table<Cost>,
    /// A start is its own parent.
    parents: Table<Node>,
    pub(crate) goal: Option<Node>,
}

impl Tree {
    /// `Cost::MAX` for a node that was not reached.
    #[inline]
    pub(crate) fn cost(&self, node: Node) -> Cost {
        if (node as usize) < self.costs.len() { !self.costs[node] } else { Cost::MAX }
    }

    pub(crate) fn reached(&self) -> impl Iterator<Item = Node> {
        (0..self.costs.len() as Node).filter(|&node| self.cost(node) < Cost::MAX)
    }

    pub(crate) fn path_to(&self, end: Node) -> Path {
        let parent = |&node: &Node| Some(self.parents[node]).filter(|&parent| parent != node);
        let mut nodes: Vec<_> = std::iter::successors(Some(end), parent).collect();
        nodes.reverse();
        Path { nodes, cost: self.cost(end) }
    }

    #[inline]
    fn fit(&mut self, bound: usize, budget: &Budget) -> Result<(), Limit> {
        self.costs.fit(bound, budget)?;
        self.parents.fit(bound, budget)
    }
}

/// IDA* keeps no tree, so A* stands in for it.
pub(crate) fn sweep<G: StateGraph + ?Sized>(
    graph: &mut G,
    strategy: Strategy,
    until: Until,
    budget: &Budget,
) -> Result<Tree, G::Error> {
    let oldest_first = until == Until::FirstGoal;
    match strategy {
        Strategy::Bfs => run(graph, BreadthFirst::default(), until, budget),
        Strategy::Dfs => run(graph, Deepening::default(), until, budget),
        Strategy::Dijkstra => run(graph, CheapestFirst::default(), until, budget),
        Strategy::Astar | Strategy::Idastar => {
            run(graph, BestFirst::<false>::new(oldest_first), until, budget)
        }
        Strategy::Greedy => run(graph, BestFirst::<true>::new(true), until, budget),
    }
}

fn run<G: StateGraph + ?Sized, F: Frontier>(
    graph: &mut G,
    mut frontier: F,
    until: Until,
    budget: &Budget,
) -> Result<Tree, G::Error> {
    let informed = F::INFORMED && until != Until::Exhausted;
    let reach = |graph: &mut G, tree: &mut Tree, frontier: &mut F, node, parent, cost: Cost| {
        tree.costs[node] = !cost;
        tree.parents[node] = parent;
        if let Some(rest) = if informed { graph.estimate(node)? } else { Some(0) } {
            frontier.push(node, cost, rest, budget)?;
        }
        Ok::<_, G::Error>(())
    };

    let mut tree = Tree::default();
    let starts = graph.starts()?;
    tree.fit(graph.node_bound(), budget)?;
    for start in starts {
        reach(graph, &mut tree, &mut frontier, start, start, 0)?;
    }

    let mut meter = budget.meter();
    let mut steps = Vec::new();
    // Paths that cost this much are of no more use.
    let mut ceiling = Cost::MAX;
    while let Some((cost, node)) = frontier.pop(budget)? {
        if matches!(until, Until::BestGoal | Until::EveryBestGoal) {
            if tree.goal.is_some() && frontier.floor() >= ceiling {
                break;
            }
            budget.raise_bound(frontier.floor());
        }
        if cost >= ceiling || cost > !tree.costs[node] {
            meter.work(1)?;
            continue;
        }
        if until != Until::Exhausted && graph.is_goal(node)? {
            tree.goal = Some(node);
            if until == Until::FirstGoal {
                break;
            }
            ceiling = cost + Cost::from(until == Until::EveryBestGoal);
            continue;
        }
        meter.tick()?;
        frontier.expanding(node, budget)?;
        steps.clear();
        graph.expand(node, &mut steps)?;
        tree.fit(graph.node_bound(), budget)?;
        for step in &steps {
            let (known, offered) = (!tree.costs[step.to], add_costs(cost, step.cost)?);
            if if F::REOPENS { offered < known } else { known == Cost::MAX } {
                reach(graph, &mut tree, &mut frontier, step.to, node, offered)?;
            }
        }
    }
    Ok(tree)
}
