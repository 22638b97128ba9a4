//! Decides which search answers a question, and when a dearer one is worth starting.

mod best;
mod some;

use std::cell::RefCell;

use num_bigint::BigUint;
use rayon::prelude::*;

use super::cover;
use super::propagator::Propagator;
use super::search::{Order, Pause, Sweep, Task, Walk, estimate_work, split};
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
        let mut root = Propagator::new(self.network)?;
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
        Ok(self.symmetries(root)?.iter().filter(|symmetry| symmetry.stirs(root)).count())
    }

    /// Visits each solution once, for as long as `visit` returns `true`.
    pub fn each<E: From<Limit>>(
        self,
        visit: &mut dyn FnMut(Solution) -> Result<bool, E>,
    ) -> Result<(), E> {
        let (order, mut meter) = (self.order(), self.budget.meter());
        let Some(root) = &mut self.root() else { return Ok(()) };
        let mut walk = Walk::new(root, order);
        while walk.advance(u64::MAX, &mut meter)? == Pause::Found
            && visit(walk.propagator.solution())?
        {}
        Ok(())
    }

    pub fn count(self) -> Result<BigUint, Limit> {
        const TASKS: usize = 512;
        if let Some(harvest) = self.in_houses(0)? {
            return Ok(harvest.count.into());
        }
        let Some(mut root) = self.root() else { return Ok(0u8.into()) };
        if let Some(count) = self.count_within(&mut root, self.tactics.patience)? {
            return Ok(count.into());
        }
        if let Some(count) = self.count_by_sweep(&mut root)? {
            return Ok(count);
        }
        let symmetries = self.symmetries(&root)?;
        let tasks = split(&mut root, &symmetries, TASKS, &mut self.budget.meter())?;
        let count = |root: &mut Propagator, task: &Task| {
            root.open_level();
            let count = match root.impose(task.events.iter().copied()) {
                Ok(()) => self.count_within(root, u64::MAX)?.unwrap_or(0),
                Err(_) => 0,
            };
            root.backtrack(0);
            Ok(&task.weight * count)
        };
        if self.budget.threads() > 1 {
            self.budget.admit::<u8>(self.budget.threads() * self.network.problem.search_bytes())?;
            tasks.par_iter().with_max_len(1).map_init(|| root.clone(), count).sum()
        } else {
            tasks.iter().map(|task| count(&mut root, task)).sum()
        }
    }

    fn count_within(&self, root: &mut Propagator, effort: u64) -> Result<Option<u64>, Limit> {
        if let Some(covers) = self.cover(root, Quest { wanted: 0, most_steps: effort })? {
            return Ok(Some(covers.count));
        }
        let until = root.work.saturating_add(effort);
        Walk::new(root, self.order()).count(until, &mut self.budget.meter())
    }

    /// Goes on while it has cost little beside meeting every solution, or is sparing far more work
    /// than it does.
    fn count_by_sweep(&self, root: &mut Propagator) -> Result<Option<BigUint>, Limit> {
        const MOST_WORK_ON_TRUST: f64 = 3e8;
        if !self.tactics.remembering {
            return Ok(None);
        }
        let handicap = if self.is_vectorised(root.network) { 100.0 } else { 1.0 };
        let rival = estimate_work(root, &mut self.budget.meter())? / handicap;
        let on_trust = if self.tactics.patience == 0 {
            f64::MAX
        } else {
            MOST_WORK_ON_TRUST.min(rival / 50.0)
        };
        let (mut sweep, mut effort) = (self.sweep(root, false)?, self.tactics.patience / 4 + 1);
        loop {
            match sweep.advance(root.work + effort, self.budget) {
                Ok(true) => return Ok(Some(sweep.count())),
                Err(Limit::Memory) => return Ok(None),
                unfinished => unfinished?,
            };
            if effort as f64 > on_trust && sweep.spared < 8.0 * handicap * effort as f64 {
                return Ok(None);
            }
            effort += effort.div_ceil(2);
        }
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

    fn symmetries(&self, root: &Propagator) -> Result<Vec<Symmetry>, Limit> {
        let lattices = if self.tactics.symmetry { self.lattices } else { &[] };
        symmetries(root.network, lattices, &mut self.budget.meter())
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
        if !self.is_vectorised(root.network) {
            return Ok(None);
        }
        COVER_SCRATCH.with_borrow_mut(|scratch| {
            cover::search(root, quest, scratch, &mut self.budget.meter())
        })
    }

    fn is_vectorised(&self, network: &Network) -> bool {
        self.tactics.vectors && network.is_exact_cover()
    }

    fn order(&self) -> Order {
        if self.tactics.fewest_options { Order::FewestOptions } else { Order::Fixed }
    }
}
