//! Decides which search answers a question, and when a dearer one is worth starting.

mod best;
mod count;
mod some;

use std::cell::RefCell;

use super::cover;
use super::ordered::Ordered;
use super::propagator::Propagator;
use super::search::{Order, Pause, Sweep, Walk};
use super::symmetry::{Symmetry, symmetries};
use super::{Event, Harvest, Lattice, Network, Quest, Solution, Variable};
use crate::{Budget, Limit};

/// What a solver may use besides depth-first search with propagation.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tactics {
    /// Else the variables are set in order.
    pub fewest_options: bool,
    pub vectors: bool,
    pub houses: bool,
    pub learning: bool,
    pub remembering: bool,
    pub symmetry: bool,
    pub packing: bool,
    pub covering: bool,
    pub totals: bool,
    pub lookups: bool,
    /// Whether a search that does not learn goes on beside the one that does.
    pub turns: bool,
    /// How much work a simple search may do before a dearer one starts.
    pub patience: u64,
}

pub struct Solver<'a> {
    network: &'a Network,
    lattices: &'a [Lattice],
    givens: Vec<Event>,
    /// What each sum of the bottleneck must reach.
    floor: i64,
    tactics: Tactics,
    budget: &'a Budget<'a>,
}

thread_local! {
    static COVER_SCRATCH: RefCell<cover::Scratch> = RefCell::default();
}

impl<'a> Solver<'a> {
    /// For the solutions in which the `givens` happen.
    pub fn new(
        network: &'a Network,
        lattices: &'a [Lattice],
        givens: Vec<Event>,
        tactics: Tactics,
        budget: &'a Budget<'a>,
    ) -> Self {
        Self { network, lattices, givens, floor: i64::MIN, tactics, budget }
    }

    /// `None` if propagation alone shows that there is no solution.
    fn root(&self) -> Option<Propagator<'a>> {
        let mut root = Propagator::new(self.network, self.budget)?;
        for (at, sum) in self.network.sums.iter().enumerate().filter(|(_, sum)| sum.is_bottleneck) {
            root.demand_at_least(at, sum.least_for(self.floor)).then_some(())?;
        }
        root.impose(self.givens.iter().copied()).ok().map(|()| root)
    }

    /// A propagator for one more search, if there is room.
    fn copy(&self, root: &Propagator<'a>) -> Result<Propagator<'a>, Limit> {
        self.budget.admit::<u8>(self.network.problem.search_bytes())?;
        Ok(root.clone())
    }

    /// How many of the symmetries that are looked for keep the constraints and the givens.
    pub fn symmetry_count(&self) -> Result<usize, Limit> {
        let Some(root) = &self.root() else { return Ok(0) };
        Ok(self.symmetries()?.iter().filter(|symmetry| symmetry.stirs(root)).count())
    }

    /// Visits each solution once, for as long as `visit` returns `true`.
    pub fn each<E: From<Limit>>(
        self,
        visit: &mut dyn FnMut(Solution) -> Result<bool, E>,
    ) -> Result<(), E> {
        let (order, mut meter) = (self.order(), self.budget.meter());
        let Some(root) = &mut self.root() else { return Ok(()) };
        // A solution that was visited cannot be taken back, so a count tells whether it is hard.
        if self.tactics.lookups
            && self.network.census().derived_variables > 0
            && self.count_within(root, self.tactics.patience)?.is_none()
            && let Some(mut ordered) = self.ordered_if_faster(root)?
        {
            while let Some(solution) = ordered.next(self.budget)?
                && visit(solution)?
            {}
            return Ok(());
        }
        let mut walk = Walk::new(root, order);
        while walk.advance(u64::MAX, &mut meter)? == Pause::Found
            && visit(walk.propagator.solution())?
        {}
        Ok(())
    }

    /// A lattice is swept along its longer side, so that the frontier is short.
    fn sweep(&self, root: &Propagator<'a>, is_optimising: bool) -> Result<Sweep<'a>, Limit> {
        let network = root.network;
        let is_wide =
            |lattice: &&Lattice| lattice.sizes.len() > 2 && lattice.sizes[1] > lattice.sizes[0];
        let wide = self.lattices.iter().filter(is_wide);
        let by_columns = wide.flat_map(|lattice| lattice.by_columns(&network.problem.owners));
        let mut is_placed = vec![false; network.problem.variable_count()];
        let mut order: Vec<Variable> = by_columns.chain(0..is_placed.len()).collect();
        order.retain(|&of| !network.is_derived(of) && !std::mem::replace(&mut is_placed[of], true));
        Ok(Sweep::new(self.copy(root)?, order, is_optimising))
    }

    /// Whether some derived variables can be looked up from the others.
    pub fn has_lookups(&self) -> bool {
        self.root().is_some_and(|root| matches!(self.ordered(&root), Ok(Some(_))))
    }

    fn ordered(&self, root: &Propagator<'a>) -> Result<Option<Ordered<'a>>, Limit> {
        if self.tactics.lookups { Ordered::new(root, self.budget) } else { Ok(None) }
    }

    fn ordered_if_faster(&self, root: &Propagator<'a>) -> Result<Option<Ordered<'a>>, Limit> {
        let Some(mut ordered) = self.ordered(root)? else { return Ok(None) };
        let is_faster = self.tactics.patience == 0 || ordered.advantage(self.budget)? > 1.0;
        Ok(is_faster.then_some(ordered))
    }

    fn symmetries(&self) -> Result<Vec<Symmetry>, Limit> {
        let lattices = if self.tactics.symmetry { self.lattices } else { &[] };
        symmetries(self.network, lattices, &mut self.budget.meter())
    }

    /// A first try, which needs no propagator.
    fn in_houses(&self, wanted: usize) -> Result<Option<Harvest>, Limit> {
        const LEAST_STEPS: u64 = 1000;
        let (true, Some(houses)) = (self.tactics.houses, &self.network.houses) else {
            return Ok(None);
        };
        let quest = Quest { wanted, most_steps: self.tactics.patience.max(LEAST_STEPS) };
        houses.search(self.network, &self.givens, quest, &mut self.budget.meter())
    }

    fn cover(&self, root: &Propagator, quest: Quest) -> Result<Option<Harvest>, Limit> {
        if !self.is_vectorised() {
            return Ok(None);
        }
        COVER_SCRATCH.with_borrow_mut(|scratch| {
            cover::search(root, quest, scratch, &mut self.budget.meter())
        })
    }

    fn is_vectorised(&self) -> bool {
        self.tactics.vectors && self.network.is_exact_cover()
    }

    fn order(&self) -> Order {
        if self.tactics.fewest_options { Order::FewestOptions } else { Order::Fixed }
    }
}
