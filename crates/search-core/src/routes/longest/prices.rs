//! A price for leaving each node and one for entering it, which together cover the cost of any step.
//! So no route costs more than the prices of the nodes that it could pass.

use crate::routes::network::Network;
use crate::space::Step;
use crate::{Budget, Cost, Limit};

pub(super) struct Prices {
    pub(super) leaving: Vec<Cost>,
    pub(super) entering: Vec<Cost>,
}

impl Prices {
    /// Entering a node is priced at the dearest step into it.
    pub(super) fn by_entry(network: &Network, budget: &Budget) -> Result<Self, Limit> {
        let mut entering = budget.filled(0, network.len())?;
        for (_, Step { to, cost }) in network.arcs() {
            entering[to as usize] = entering[to as usize].max(cost);
        }
        Ok(Self { leaving: budget.filled(0, network.len())?, entering })
    }

    /// The prices with the least total: the dual of the dearest way to give each node a different
    /// successor, by the Hungarian method. `None` if they would not repay the work.
    pub(super) fn by_assignment(network: &Network, budget: &Budget) -> Result<Option<Self>, Limit> {
        const MOST_NODES: usize = 300;
        let size = network.len();
        let mut costs = network.arcs().map(|(_, step)| step.cost).filter(|&cost| cost > 0);
        let first = costs.next();
        if size > MOST_NODES || costs.all(|cost| Some(cost) == first) {
            return Ok(None);
        }
        // A missing step stands for having no successor, and gains nothing.
        let mut gains = vec![vec![0; size]; size];
        network
            .arcs()
            .for_each(|(from, step)| gains[from as usize][step.to as usize] = step.cost.into());

        let mut meter = budget.meter();
        let (mut leaving, mut entering) = (vec![0i128; size], vec![0; size + 1]);
        // The extra place holds the node that is being given a successor.
        let mut predecessor = vec![None; size + 1];
        for node in 0..size {
            predecessor[size] = Some(node);
            let mut slack = vec![(i128::MAX, size); size + 1];
            let mut reached = vec![false; size + 1];
            let mut last = size;
            while let Some(from) = predecessor[last] {
                meter.work(size as u64 / 8)?;
                reached[last] = true;
                let mut nearest = (i128::MAX, size);
                for to in (0..size).filter(|&to| !reached[to]) {
                    slack[to] =
                        slack[to].min((leaving[from] + entering[to] - gains[from][to], last));
                    nearest = nearest.min((slack[to].0, to));
                }
                for to in 0..=size {
                    match predecessor[to].filter(|_| reached[to]) {
                        Some(from) => {
                            leaving[from] -= nearest.0;
                            entering[to] += nearest.0;
                        }
                        None => slack[to].0 -= nearest.0,
                    }
                }
                last = nearest.1;
            }
            while last != size {
                predecessor[last] = predecessor[slack[last].1];
                last = slack[last].1;
            }
        }

        // Every gain is at least zero, so the least price on one side makes up for the other's.
        entering.pop();
        let shift = entering.iter().copied().min().unwrap_or(0);
        let shifted = |prices: Vec<i128>, by: i128| {
            prices.into_iter().map(|price| Cost::try_from(price + by).ok()).collect::<Option<_>>()
        };
        let prices = shifted(leaving, shift).zip(shifted(entering, -shift));
        Ok(prices.map(|(leaving, entering)| Self { leaving, entering }))
    }

    /// By how much a step falls short of its prices.
    pub(super) fn shortfall(&self, from: usize, step: Step) -> Cost {
        self.leaving[from].saturating_add(self.entering[step.to as usize]) - step.cost
    }
}
