//! Picks the cheaper of the two dynamic programs that work on any network that they fit.

use num_bigint::BigUint;

use super::frontier::Frontier;
use super::network::Network;
use super::subsets::Subsets;
use super::{Found, Objective};
use crate::space::{Halt, Path};
use crate::{Budget, Limit};

pub(super) enum Tables<'a> {
    Frontier(Frontier<'a>),
    Subsets(Subsets),
}

impl<'a> Tables<'a> {
    pub(super) fn plan(
        network: &'a Network,
        objective: Objective,
        visit_all: bool,
        budget: &Budget,
    ) -> Result<Option<Self>, Limit> {
        let subsets = Subsets::plan(network, objective, visit_all).map(Self::Subsets);
        let dense = 2 * network.steps.items().len() > network.len().pow(2);
        if subsets.is_some() && dense {
            return Ok(subsets);
        }
        let frontier = Frontier::plan(network, objective, visit_all, budget)?.map(Self::Frontier);
        Ok(subsets.into_iter().chain(frontier).min_by_key(Self::work))
    }

    fn work(&self) -> u64 {
        match self {
            Self::Frontier(frontier) => frontier.work as u64,
            Self::Subsets(subsets) => subsets.work as u64,
        }
    }

    /// How many steps a search may try first, in case the network is easier than its size suggests.
    pub(super) fn allowance(tables: Option<&Self>) -> u64 {
        tables.map_or(u64::MAX, |tables| tables.work() / 256)
    }

    pub(super) fn count(&self, budget: &Budget) -> Result<Found<BigUint>, Limit> {
        Ok(self.found(match self {
            Self::Frontier(frontier) => frontier.count(budget)?,
            Self::Subsets(subsets) => subsets.count(budget)?,
        }))
    }

    pub(super) fn best(&self, budget: &Budget) -> Result<Found<Option<Path>>, Halt> {
        Ok(self.found(match self {
            Self::Frontier(frontier) => frontier.best(budget)?,
            Self::Subsets(subsets) => subsets.best(budget)?,
        }))
    }

    fn found<T>(&self, answer: T) -> Found<T> {
        let method = match self {
            Self::Frontier(_) => "frontier dp",
            Self::Subsets(_) => "held-karp",
        };
        Found { answer, method }
    }
}
