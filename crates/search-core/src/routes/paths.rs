//! Counts and lists a network's paths, and finds the longest.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::components::Components;
use super::covers::{BY_COVERS, Covers};
use super::longest::longest_route;
use super::network::Network;
use super::reduce::Reduced;
use super::tables::Tables;
use super::{Found, Objective, Visit};
use crate::Budget;
use crate::search::each_path;
use crate::space::{Halt, Path};

const BY_COMPONENTS: &str = "component dp";

impl Network {
    pub fn count_paths(&self, budget: &Budget) -> Result<Found<BigUint>, Halt> {
        if let Some(answer) = Components::new(self, budget)?.count(self.linear_allowance())? {
            return Ok(Found { answer, method: BY_COMPONENTS });
        }
        let network = &Reduced::new(self, budget)?.network;
        let tables = Tables::plan(network, Objective::Count, false, budget)?;
        let listed = Components::new(network, budget)?.count(Tables::allowance(tables.as_ref()))?;
        match (listed, tables) {
            (None, Some(tables)) => Ok(tables.count(budget)?),
            (answer, _) => Ok(Found { answer: answer.unwrap_or_default(), method: BY_COMPONENTS }),
        }
    }

    pub fn longest_path(&self, budget: &Budget) -> Result<Found<Option<Path>>, Halt> {
        if let Some(route) = Components::new(self, budget)?.longest(self.linear_allowance())? {
            let answer = route.map(|route| self.path_of_states(&route));
            return Ok(Found { answer, method: BY_COMPONENTS });
        }
        let reduced = Reduced::new(self, budget)?;
        let tables = Tables::plan(&reduced.network, Objective::Longest, false, budget)?;
        let components = Components::new(&reduced.network, budget)?;
        // Shortening corridors upsets the colours that covers use, so it must gain a lot.
        let is_open = 2 * reduced.network.len() >= self.len();
        let trimmed = is_open.then(|| Reduced::trimmed(self, budget)).transpose()?;
        let bounded = trimmed.as_ref().unwrap_or(&reduced);
        let mut covers = Covers::new(&bounded.network, Objective::Longest, false, budget)?;

        // Any of the searches can be far quicker than the others, so they take turns.
        let (mut allowance, most) = (self.linear_allowance(), Tables::allowance(tables.as_ref()));
        let (found, within) = loop {
            allowance = allowance.saturating_mul(4).min(most);
            if let Some(covers) = &mut covers
                && let Some(answer) = covers.search(allowance)?
            {
                break (Found { answer, method: BY_COVERS }, bounded);
            }
            if let Some(answer) = longest_route(&reduced.network, allowance, budget)? {
                break (Found { answer, method: "branch and bound" }, &reduced);
            }
            if let Some(answer) = components.longest(allowance / 4)? {
                break (Found { answer, method: BY_COMPONENTS }, &reduced);
            }
            if let Some(tables) = tables.as_ref().filter(|_| allowance == most) {
                break (tables.best(budget)?, &reduced);
            }
        };
        let restore = |route: Path| Path { nodes: within.expand(&route.nodes), ..route };
        Ok(found.map(|route| Some(self.path_of_states(&restore(route?)))))
    }

    /// Visits every path, as states of the graph that the network was written from.
    pub fn each_path(&self, budget: &Budget, visit: &mut Visit) -> Result<(), Halt> {
        let mut states = Vec::new();
        each_path(&mut &*self, budget, &mut |_, nodes, cost| -> Result<ControlFlow<()>, Halt> {
            states.clear();
            states.extend(self.states(nodes));
            Ok(visit(&states, cost))
        })
    }

    /// Enough steps for a network that is acyclic, or nearly so.
    fn linear_allowance(&self) -> u64 {
        4 * self.steps.items().len() as u64
    }
}
