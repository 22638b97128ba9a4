//! Routes that stand on every state once.

pub(super) mod backtracking;
pub(super) mod shape;

use std::ops::ControlFlow::{Break, Continue};

use num_bigint::BigUint;

use self::backtracking::each_tour;
use self::shape::Shape;
use super::covers::{BY_COVERS, Covers};
use super::network::{Ending, Network, Place, SINK, SOURCE};
use super::tables::Tables;
use super::{Found, Objective, Visit, salesman};
use crate::space::{Halt, Node, Path, StateGraph, Step};
use crate::{Budget, Cost};

const BACKTRACKING: &str = "backtracking";

/// The tours of a state graph. A closed tour's path has its start at both ends.
pub struct Tours {
    /// `None` if the states reached are not as many as a tour must stand on.
    network: Option<Network>,
    /// The starts of closed tours, in order; nothing for open ones.
    closed_starts: Vec<Node>,
    only_backtracking: bool,
}

impl Tours {
    /// The tours that stand on `length` states, which the graph has no more than.
    pub fn new<G: StateGraph + ?Sized>(
        graph: &mut G,
        length: usize,
        ending: Ending,
        budget: &Budget,
    ) -> Result<Self, G::Error> {
        let mut starts = graph.starts()?;
        starts.sort_unstable();
        let mut network = Network::of_tours(graph, &starts, ending, budget)?;
        let states = network.origins.iter().flatten().count();
        if ending != Ending::Closed || states == 1 {
            starts.clear();
        }
        if ending == Ending::Closed && states == 1 {
            network.steps = Default::default();
            network.steps.try_push([Step { to: SINK, cost: 0 }], budget)?;
            network.steps.try_push([], budget)?;
        }
        let network = (states == length).then_some(network);
        Ok(Self { network, closed_starts: starts, only_backtracking: false })
    }

    /// Answers by backtracking, even where a better method fits.
    pub fn only_backtracking(self) -> Self {
        Self { only_backtracking: true, ..self }
    }

    /// See [`Network::locate`].
    pub fn locate(&mut self, place_of: impl FnMut(Node) -> Option<Place>) {
        if let Some(network) = &mut self.network {
            network.locate(place_of);
        }
    }

    pub fn count(&self, budget: &Budget) -> Result<Found<BigUint>, Halt> {
        let mut listed = 0u64;
        let mut found = None;
        if let Some(shape) = self.shape(budget)? {
            let tables = self.tables(&shape, Objective::Count, budget)?;
            let finished =
                each_tour(&shape, Tables::allowance(tables.as_ref()), budget, &mut |_, _| {
                    listed += 1;
                    Continue(Cost::MAX)
                })?;
            found = tables.filter(|_| !finished).map(|tables| tables.count(budget)).transpose()?;
        }
        let found = found.unwrap_or(Found { answer: listed.into(), method: BACKTRACKING });
        Ok(found.map(|count| count * self.closed_starts.len().max(1)))
    }

    pub fn any(&self, budget: &Budget) -> Result<Found<Option<Path>>, Halt> {
        self.find(budget, |shape| self.any_route(shape, budget))
    }

    pub fn shortest(&self, budget: &Budget) -> Result<Found<Option<Path>>, Halt> {
        self.find(budget, |shape| {
            let any = self.any_route(shape, budget)?;
            let Some(known) = any.answer.as_ref().filter(|_| !all_cost_the_same(shape.network))
            else {
                return Ok(any);
            };
            let tables = self.tables(shape, Objective::Shortest, budget)?;
            if !self.only_backtracking
                && let Some(found) =
                    by_bounds(shape.network, known, Tables::allowance(tables.as_ref()), budget)?
            {
                return Ok(found.map(Some));
            }
            if let Some(tables) = tables {
                return tables.best(budget);
            }
            let mut answer = None;
            each_tour(shape, u64::MAX, budget, &mut |nodes, cost| {
                answer = Some(Path { nodes: nodes.to_vec(), cost });
                Continue(cost)
            })?;
            Ok(Found { answer, method: BACKTRACKING })
        })
    }

    /// Visits every tour, as states of the graph.
    pub fn each(&self, budget: &Budget, visit: &mut Visit) -> Result<(), Halt> {
        let Some(shape) = self.shape(budget)? else { return Ok(()) };
        let (mut states, mut turned) = (Vec::new(), Vec::new());
        each_tour(&shape, u64::MAX, budget, &mut |nodes, cost| {
            states.clear();
            states.extend(shape.network.states(nodes));
            if self.closed_starts.is_empty() {
                visit(&states, cost)?;
            }
            for (place, state) in states.iter().enumerate() {
                if self.closed_starts.binary_search(state).is_ok() {
                    turned.clear();
                    turned.extend(states[place..].iter().chain(&states[..=place]));
                    visit(&turned, cost)?;
                }
            }
            Continue(Cost::MAX)
        })?;
        Ok(())
    }

    /// `None` if there is plainly no tour.
    fn shape(&self, budget: &Budget) -> Result<Option<Shape<'_>>, Halt> {
        let Some(network) = &self.network else { return Ok(None) };
        let shape = Shape::new(network, budget)?;
        Ok(shape.may_have_tour(budget)?.then_some(shape))
    }

    fn tables<'a>(
        &self,
        shape: &Shape<'a>,
        objective: Objective,
        budget: &Budget,
    ) -> Result<Option<Tables<'a>>, Halt> {
        Ok(if self.only_backtracking {
            None
        } else {
            Tables::plan(shape.network, objective, true, budget)?
        })
    }

    /// Runs a search for one route, and gives that as states.
    fn find(
        &self,
        budget: &Budget,
        search: impl FnOnce(&Shape) -> Result<Found<Option<Path>>, Halt>,
    ) -> Result<Found<Option<Path>>, Halt> {
        let Some(shape) = self.shape(budget)? else {
            return Ok(Found { answer: None, method: BACKTRACKING });
        };
        Ok(search(&shape)?.map(|route| {
            let mut path = shape.network.path_of_states(&route?);
            path.nodes.extend(self.closed_starts.first());
            Some(path)
        }))
    }

    fn any_route(&self, shape: &Shape, budget: &Budget) -> Result<Found<Option<Path>>, Halt> {
        let quick =
            if self.only_backtracking { u64::MAX } else { 2 * shape.network.len() as u64 + 1000 };
        let mut answer = None;
        let finished = each_tour(shape, quick, budget, &mut |nodes, cost| {
            answer = Some(Path { nodes: nodes.to_vec(), cost });
            Break(())
        })?;
        if finished {
            return Ok(Found { answer, method: BACKTRACKING });
        }
        let tables = self.tables(shape, Objective::Shortest, budget)?;
        let allowance = Tables::allowance(tables.as_ref());
        if let Some(mut covers) = Covers::new(shape.network, Objective::Count, true, budget)?
            && let Some(answer) = covers.search(allowance)?
        {
            return Ok(Found { answer, method: BY_COVERS });
        }
        tables.expect("with no tables, the covers search to the end").best(budget)
    }
}

/// The shortest tour, given one to beat; or `None` if that takes more than `allowance` steps.
fn by_bounds(
    network: &Network,
    known: &Path,
    allowance: u64,
    budget: &Budget,
) -> Result<Option<Found<Path>>, Halt> {
    /// Up to here 1-trees are quick on any costs.
    const FEW_NODES: usize = 64;
    let mut covers = match network.len() > FEW_NODES {
        true => Covers::new(network, Objective::Shortest, true, budget)?,
        false => None,
    };
    if let Some(covers) = covers.as_mut().filter(|covers| covers.is_tight()) {
        let share = 200 * network.steps.items().len() as u64;
        if let Some(Some(answer)) = covers.search(allowance.min(share))? {
            return Ok(Some(Found { answer, method: BY_COVERS }));
        }
    }
    let better = covers.map(|covers| covers.best_so_far()).transpose()?.flatten();
    let known = better.as_ref().filter(|better| better.cost < known.cost).unwrap_or(known);
    let found = salesman::shortest_tour(network, known, allowance, budget)?;
    Ok(found.map(|answer| Found { answer, method: "branch and bound" }))
}

/// Whether every tour must cost the same: first steps are alike, last steps are, and the rest are.
fn all_cost_the_same(network: &Network) -> bool {
    let mut costs = [None; 3];
    network.arcs().all(|(from, step)| {
        let sort = if from == SOURCE { 0 } else { 1 + usize::from(step.to == SINK) };
        *costs[sort].get_or_insert(step.cost) == step.cost
    })
}
