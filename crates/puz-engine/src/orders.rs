//! Questions about a graph's topological orders.

use std::ops::ControlFlow;

use num_bigint::BigUint;
use puz_model::{Answer, Ask, Evidence, Graph, Item, Outcome, Tally, Verdict};
use search_core::orders::{Sorter, count_orders};

use crate::driver::Lister;
use crate::method::{Method, Plan, Refusal};
use crate::{Explanation, Job, Note};

/// The shortcut that counts orders without listing them.
const DOWN_SETS: &str = "down-sets";

pub struct Orders;

struct OrdersPlan<'a> {
    job: Job<'a>,
    graph: &'a Graph,
}

impl Method for Orders {
    fn name(&self) -> &'static str {
        "orders"
    }

    fn plan<'a>(&self, job: Job<'a>) -> Result<Box<dyn Plan + 'a>, Refusal> {
        match (job.ask, job.model().board.graph()) {
            (Ask::FirstOrder | Ask::Orders(_), Some(graph)) => {
                Ok(Box::new(OrdersPlan { job, graph }))
            }
            _ => Err(Refusal::unfit("the question is not about a graph's orders")),
        }
    }
}

impl OrdersPlan<'_> {
    fn counts_by_down_sets(&self) -> bool {
        matches!(self.job.ask, Ask::Orders(Tally::Count))
            && self.job.algorithm.is_none()
            && self.job.shortcuts.allow(DOWN_SETS)
    }

    fn algorithm(&self) -> &'static str {
        match (self.job.algorithm, self.job.ask) {
            // The first descent of a depth-first search is Kahn's algorithm.
            (Some(named), _) => named.name(),
            (None, Ask::FirstOrder) => "kahn",
            _ if self.counts_by_down_sets() => "down-set dp",
            _ => "backtracking",
        }
    }
}

impl Plan for OrdersPlan<'_> {
    fn explain(&self) -> Explanation {
        let reason =
            "independent parts are counted apart, and the rest by the sets that can come first";
        let note = Note { name: DOWN_SETS, taken: true, reason: reason.into() };
        Explanation {
            layout: "for each node, how many of its edges in are still to be passed".into(),
            algorithm: self.algorithm().into(),
            notes: Vec::from_iter(self.counts_by_down_sets().then_some(note)),
            ..Explanation::default()
        }
    }

    fn run(self: Box<Self>) -> Result<Outcome, Refusal> {
        let Self { job, graph } = *self;
        let (node_count, budget) = (graph.nodes.count() as usize, job.budget);
        let sorter = || Sorter::new(node_count, &graph.edges, budget);
        let counted = |count| Verdict::Solved(Answer::Count(count));
        let (verdict, evidence) = match (sorter()?.first(budget)?, job.ask) {
            (Err(cycle), Ask::Orders(_)) => (counted(BigUint::ZERO), Evidence::Cycle(cycle)),
            (Err(cycle), _) => {
                let reason = Some("the graph has a cycle".into());
                (Verdict::None { reason }, Evidence::Cycle(cycle))
            }
            _ if self.counts_by_down_sets() => {
                (counted(count_orders(node_count, &graph.edges, budget)?), Evidence::Nothing)
            }
            (Ok(_), &Ask::Orders(tally)) => {
                let mut lister = Lister::new(job, tally);
                sorter()?.each(budget, &mut |order| -> ControlFlow<()> {
                    lister.offer(|| Ok(Item::Order(order.to_vec())))
                })?;
                (lister.verdict()?, Evidence::Nothing)
            }
            (Ok(order), _) => (Verdict::Solved(Answer::Order(order)), Evidence::Nothing),
        };
        Ok(Outcome::new(verdict, evidence, self.algorithm()))
    }
}
