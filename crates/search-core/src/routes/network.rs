//! A state graph written out in full, as routes from one source to one sink.

use crate::lists::Lists;
use crate::search::{Merger, Strategy, Table, Until, sweep};
use crate::space::{Halt, Node, Path, StateGraph, Step};
use crate::{Budget, Cost, Limit};

/// The start or, if there are several, a node with a free step to each. No step enters it.
pub(super) const SOURCE: Node = 0;
/// Where every route ends. No step leaves it.
pub(super) const SINK: Node = 1;

/// How a tour ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Back at the start.
    Closed,
    Anywhere,
    AtGoal,
}

/// A row and a column.
pub type Place = [u32; 2];

/// A directed graph with no loops or parallel steps. Paths, closed tours and open tours, from one
/// start or many, are all routes from its source to its sink; a tour's route takes in every node.
#[derive(Clone, Debug, Default)]
pub struct Network {
    pub(super) steps: Lists<Step>,
    /// The state that each node stands for.
    pub(super) origins: Vec<Option<Node>>,
    /// Where each node lies, or nothing. It only helps to find a narrow way across the network.
    pub(super) places: Vec<Place>,
}

/// What happens at a state while a network is written out.
enum Visit {
    Pass,
    /// Routes may end here or go on.
    MayEnd,
    End,
    DeadEnd,
}

impl Network {
    /// The paths of `graph`.
    pub fn of_paths<G: StateGraph + ?Sized>(
        graph: &mut G,
        budget: &Budget,
    ) -> Result<Self, G::Error> {
        let starts = graph.starts()?;
        let visit =
            |graph: &mut G, node| Ok(if graph.is_goal(node)? { Visit::End } else { Visit::Pass });
        Self::explore(graph, &starts, false, visit, |_, _| true, budget)
    }

    /// The shortest paths of `graph`, whose least costs `strategy` finds.
    pub fn of_shortest_paths<G: StateGraph + ?Sized>(
        graph: &mut G,
        strategy: Strategy,
        budget: &Budget,
    ) -> Result<Self, G::Error> {
        let tree = sweep(graph, strategy, Until::EveryBestGoal, budget)?;
        let best = tree.goal.map_or(0, |goal| tree.cost(goal));
        let starts = if tree.goal.is_some() { graph.starts()? } else { Vec::new() };
        let informed = matches!(strategy, Strategy::Astar | Strategy::Idastar);
        let visit = |graph: &mut G, node| {
            let rest = if informed { graph.estimate(node)? } else { Some(0) };
            Ok(match rest {
                Some(rest) if rest <= best - tree.cost(node) => {
                    if graph.is_goal(node)? {
                        Visit::End
                    } else {
                        Visit::Pass
                    }
                }
                _ => Visit::DeadEnd,
            })
        };
        let tight = |from, step: Step| {
            let cost = tree.cost(from).saturating_add(step.cost);
            cost <= best && cost == tree.cost(step.to)
        };
        Self::explore(graph, &starts, false, visit, tight, budget)
    }

    /// The tours of `graph` through all that it reaches. Closed tours are taken from its first
    /// start alone, since those from the others are the same ones turned round.
    pub(super) fn of_tours<G: StateGraph + ?Sized>(
        graph: &mut G,
        starts: &[Node],
        ending: Ending,
        budget: &Budget,
    ) -> Result<Self, G::Error> {
        let closed = ending == Ending::Closed;
        let starts = if closed { &starts[..starts.len().min(1)] } else { starts };
        let visit = |graph: &mut G, node| {
            let may_end = !closed && (ending == Ending::Anywhere || graph.is_goal(node)?);
            Ok(if may_end { Visit::MayEnd } else { Visit::Pass })
        };
        Self::explore(graph, starts, closed, visit, |_, _| true, budget)
    }

    /// With `closed`, the steps back to the start lead to the sink.
    fn explore<G: StateGraph + ?Sized>(
        graph: &mut G,
        starts: &[Node],
        closed: bool,
        mut visit: impl FnMut(&mut G, Node) -> Result<Visit, G::Error>,
        keep: impl Fn(Node, Step) -> bool,
        budget: &Budget,
    ) -> Result<Self, G::Error> {
        let lone_start = if let &[start] = starts { Some(start) } else { None };
        let mut network = Self { origins: vec![lone_start, None], ..Self::default() };
        let mut numbers = Table::<Node>::default();
        let mut meter = budget.meter();
        let (mut merger, mut found, mut steps) = (Merger::default(), Vec::new(), Vec::new());
        while let Some(&origin) = network.origins.get(network.steps.len()) {
            found.clear();
            if let Some(node) = origin {
                meter.tick()?;
                let visit = visit(graph, node)?;
                if matches!(visit, Visit::MayEnd | Visit::End) {
                    steps.push(Step { to: SINK, cost: 0 });
                }
                if matches!(visit, Visit::MayEnd | Visit::Pass) {
                    merger.expand(graph, node, &mut found, budget)?;
                    found.retain(|&step| keep(node, step));
                }
            } else if network.steps.len() == SOURCE as usize {
                found.extend(starts.iter().map(|&to| Step { to, cost: 0 }));
            }
            numbers.fit(graph.node_bound(), budget)?;
            for &Step { to, cost } in &found {
                if Some(to) == lone_start {
                    steps.extend(closed.then_some(Step { to: SINK, cost }));
                    continue;
                }
                if numbers[to] == 0 {
                    numbers[to] = network.origins.len() as Node;
                    budget.push(&mut network.origins, Some(to))?;
                }
                steps.push(Step { to: numbers[to], cost });
            }
            network.steps.try_push(steps.drain(..), budget)?;
        }
        Ok(network)
    }

    /// Notes where the states lie, if they all lie somewhere.
    pub fn locate(&mut self, mut place_of: impl FnMut(Node) -> Option<Place>) {
        let places = self.origins.iter().map(|origin| origin.map_or(Some([0, 0]), &mut place_of));
        self.places = places.collect::<Option<_>>().unwrap_or_default();
    }

    pub(super) fn len(&self) -> usize {
        self.origins.len()
    }

    pub(super) fn nodes(&self) -> std::ops::Range<Node> {
        0..self.len() as Node
    }

    /// Every step, with the node that it leaves.
    pub(super) fn arcs(&self) -> impl Iterator<Item = (Node, Step)> + Clone {
        self.nodes().flat_map(|from| self.steps[from].iter().map(move |&step| (from, step)))
    }

    pub(super) fn cost(&self, from: Node, to: Node) -> Option<Cost> {
        self.steps[from].iter().find(|step| step.to == to).map(|step| step.cost)
    }

    pub(super) fn predecessors(&self, budget: &Budget) -> Result<Lists<Node>, Limit> {
        Lists::try_grouped(self.len(), self.arcs().map(|(from, step)| (step.to, from)), budget)
    }

    /// The nodes a step away from each node, either way.
    pub(super) fn neighbours(&self, budget: &Budget) -> Result<Lists<Node>, Limit> {
        let predecessors = self.predecessors(budget)?;
        let mut listed_for = budget.filled(Node::MAX, self.len())?;
        let mut neighbours = Lists::default();
        for node in self.nodes() {
            let successors = self.steps[node].iter().map(|step| step.to);
            let both = successors.chain(predecessors[node].iter().copied());
            let new =
                |&other: &Node| std::mem::replace(&mut listed_for[other as usize], node) != node;
            neighbours.try_push(both.filter(new), budget)?;
        }
        Ok(neighbours)
    }

    /// The states that these nodes stand for.
    pub(super) fn states(&self, nodes: &[Node]) -> impl Iterator<Item = Node> {
        nodes.iter().filter_map(|&node| self.origins[node as usize])
    }

    pub(super) fn path_of_states(&self, route: &Path) -> Path {
        Path { nodes: self.states(&route.nodes).collect(), cost: route.cost }
    }
}

impl StateGraph for &Network {
    type Error = Halt;

    fn node_bound(&self) -> usize {
        self.len()
    }

    fn starts(&mut self) -> Result<Vec<Node>, Halt> {
        Ok(vec![SOURCE])
    }

    fn expand(&mut self, node: Node, steps: &mut Vec<Step>) -> Result<(), Halt> {
        steps.extend_from_slice(&self.steps[node]);
        Ok(())
    }

    fn is_goal(&mut self, node: Node) -> Result<bool, Halt> {
        Ok(node == SINK)
    }
}
