//! Decides which search answers a question, and when a dearer one is worth starting.

use std::cell::RefCell;

use num_bigint::BigUint;
use rayon::prelude::*;

use super::cover::{self, Covers, Quest};
use super::propagator::Propagator;
use super::search::{Learner, Order, Pause, Sweep, Task, Walk, estimate_work, split};
use super::symmetry::{Symmetry, symmetries};
use super::{Event, Lattice, Literal, Network, Solution, Variable};
use crate::{Budget, Limit};

/// What a solver may use besides depth-first search with propagation.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tactics {
    /// Else the variables are set in order.
    pub fewest_options: bool,
    pub vectors: bool,
    pub learning: bool,
    pub remembering: bool,
    pub symmetry: bool,
    /// How much work a simple search may do before a dearer one starts.
    pub patience: u64,
}

pub struct Solver<'a> {
    /// `None` if propagation alone shows that there is no solution.
    root: Option<Propagator<'a>>,
    lattices: &'a [Lattice],
    tactics: Tactics,
    budget: &'a Budget<'a>,
}

thread_local! {
    static COVER_SCRATCH: RefCell<cover::Scratch> = RefCell::default();
}

impl<'a> Solver<'a> {
    /// For the solutions that take the `givens`.
    pub fn new(
        network: &'a Network,
        lattices: &'a [Lattice],
        givens: &[Literal],
        tactics: Tactics,
        budget: &'a Budget<'a>,
    ) -> Self {
        let root = Propagator::new(network).and_then(|mut root| {
            root.impose(givens.iter().map(|&given| Event::taken(given))).ok().map(|()| root)
        });
        Self { root, lattices, tactics, budget }
    }

    /// How many of the symmetries that are looked for keep the constraints and the givens.
    pub fn symmetry_count(&self) -> Result<usize, Limit> {
        let Some(root) = &self.root else { return Ok(0) };
        Ok(self.symmetries(root)?.iter().filter(|symmetry| symmetry.stirs(root)).count())
    }

    /// Visits each solution once, for as long as `visit` returns `true`.
    pub fn each<E: From<Limit>>(
        mut self,
        visit: &mut dyn FnMut(Solution) -> Result<bool, E>,
    ) -> Result<(), E> {
        let (order, mut meter) = (self.order(), self.budget.meter());
        let Some(root) = &mut self.root else { return Ok(()) };
        let mut walk = Walk::new(root, order);
        while walk.advance(u64::MAX, &mut meter)? == Pause::Found
            && visit(walk.propagator.solution())?
        {}
        Ok(())
    }

    /// That many solutions, or all that there are.
    pub fn some(mut self, wanted: usize) -> Result<Vec<Solution>, Limit> {
        const STEPS_FOR_A_UNIT_OF_PATIENCE: u64 = 20;
        let Some(mut root) = self.root.take() else { return Ok(vec![]) };
        let patience = if self.tactics.learning { self.tactics.patience } else { u64::MAX };
        let most_steps = patience.saturating_mul(STEPS_FOR_A_UNIT_OF_PATIENCE);
        if let Some(covers) = self.cover(&root, Quest { wanted, most_steps })? {
            return Ok(covers.solutions);
        }
        let (mut meter, mut solutions) = (self.budget.meter(), vec![]);
        let until = root.work.saturating_add(patience);
        let mut walk = Walk::new(&mut root, self.order());
        while solutions.len() < wanted {
            match walk.advance(until, &mut meter)? {
                Pause::Found => solutions.push(walk.propagator.solution()),
                Pause::Finished => return Ok(solutions),
                Pause::Tired => break,
            }
        }
        drop(walk);
        if solutions.len() < wanted {
            solutions.clear();
            let mut learner = Learner::new(root);
            while solutions.len() < wanted && learner.advance(u64::MAX, &mut meter)? == Pause::Found
            {
                solutions.push(learner.propagator.solution());
                learner.exclude_solution();
            }
        }
        Ok(solutions)
    }

    /// A solution with the greatest objective.
    pub fn best(mut self) -> Result<Option<Solution>, Limit> {
        let Some(root) = self.root.take() else { return Ok(None) };
        if !self.tactics.learning {
            return self.branch_and_bound(root);
        }
        let mut sweep = self.tactics.remembering.then(|| self.sweep(&root, true));
        let (mut until, mut effort) = (root.work, self.tactics.patience.max(1));
        let (mut learner, mut best, budget) = (Learner::new(root), None, self.budget);
        loop {
            until += effort;
            let mut improve = || loop {
                match learner.advance(until, &mut budget.meter())? {
                    Pause::Found => best = Some(learner.propagator.solution()),
                    pause => return Ok(pause == Pause::Finished),
                }
                learner.demand_better();
            };
            let mut remember =
                || sweep.as_mut().map_or(Ok(false), |sweep| sweep.advance(until, budget));
            let (is_proved, is_swept) =
                if budget.threads() > 1 && effort > 8 * self.tactics.patience {
                    rayon::join(improve, remember)
                } else {
                    match improve()? {
                        true => return Ok(best),
                        false => (Ok(false), remember()),
                    }
                };
            match (is_proved?, is_swept) {
                (true, _) => return Ok(best),
                (_, Ok(true)) => return sweep.map_or(Ok(None), |sweep| sweep.best(budget)),
                (_, Err(Limit::Memory)) => sweep = None,
                (_, is_swept) => _ = is_swept?,
            }
            effort += effort.div_ceil(4);
        }
    }

    /// Starts again after each better solution.
    fn branch_and_bound(&self, mut root: Propagator) -> Result<Option<Solution>, Limit> {
        let (objective, mut best) = (root.network.objective(), None);
        loop {
            let mut walk = Walk::new(&mut root, self.order());
            if walk.advance(u64::MAX, &mut self.budget.meter())? != Pause::Found {
                return Ok(best);
            }
            best = Some(walk.propagator.solution());
            let value = walk.propagator.total(objective).low;
            drop(walk);
            if !root.raise_floor(objective, value + 1) {
                return Ok(best);
            }
        }
    }

    pub fn count(mut self) -> Result<BigUint, Limit> {
        const TASKS: usize = 512;
        let Some(mut root) = self.root.take() else { return Ok(0u8.into()) };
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
        let (mut sweep, mut effort) = (self.sweep(root, false), self.tactics.patience / 4 + 1);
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
    fn sweep(&self, root: &Propagator<'a>, is_optimising: bool) -> Sweep<'a> {
        let network = root.network;
        let is_wide =
            |lattice: &&Lattice| lattice.sizes.len() > 2 && lattice.sizes[1] > lattice.sizes[0];
        let wide = self.lattices.iter().filter(is_wide);
        let by_columns = wide.flat_map(|lattice| lattice.by_columns(&network.problem.owners));
        let mut is_placed = vec![false; network.problem.variable_count()];
        let mut order: Vec<Variable> = by_columns.chain(0..is_placed.len()).collect();
        order.retain(|&of| !network.is_derived(of) && !std::mem::replace(&mut is_placed[of], true));
        Sweep::new(root.clone(), order, is_optimising)
    }

    fn symmetries(&self, root: &Propagator) -> Result<Vec<Symmetry>, Limit> {
        let lattices = if self.tactics.symmetry { self.lattices } else { &[] };
        symmetries(root.network, lattices, &mut self.budget.meter())
    }

    fn cover(&self, root: &Propagator, quest: Quest) -> Result<Option<Covers>, Limit> {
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
