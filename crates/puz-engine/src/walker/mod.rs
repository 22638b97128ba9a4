//! One piece that walks on a grid, with a few variables.
//!
//! A [`rulebook`] holds the moves as [`strides`], most of whose work is looking up tables by legend
//! code, and a [`Chart`] what is learnt about one board. A [`Crossing`] makes of them a byte for each
//! cell, which the flood runs on. What no kernel fits goes to the driver, on [`Dense`] nodes.

mod chart;
mod crossing;
mod dense;
mod flooding;
mod gait;
mod goals;
mod nodes;
mod rulebook;
mod rules;
mod slides;
mod stepper;
mod strides;

use std::sync::Arc;

use puz_model::{Ask, Cell, Outcome};
use search_core::grid::corners::Corners;
use search_core::space::Path;

use self::chart::{Chart, Start};
use self::crossing::Crossing;
use self::dense::Dense;
use self::goals::Test;
use crate::driver::Driver;
use crate::ground::Condition;
use crate::method::{Method, Plan, Refusal};
use crate::replay::path_outcome;
use crate::{Explanation, Job, Note};

const STRIDES: &str = "stride tables";
const FLOOD: &str = "flood";
const SHARED_SLIDES: &str = "shared slides";
const CORNERS: &str = "corner graph";

pub struct Walker;

/// The fastest kernel that fits.
enum Way {
    Flood {
        crossing: Arc<Crossing>,
        goals: Vec<Cell>,
    },
    Corners {
        corners: Arc<Corners>,
        goal: Cell,
    },
    Search,
    /// A search in order of cost, in which a slide ends where an earlier one has gone on.
    SharedSlides,
}

struct Walk<'a> {
    job: Job<'a>,
    driver: Driver<'a>,
    chart: Arc<Chart>,
    starts: Vec<Start>,
    goal: Condition,
    way: Way,
    notes: Vec<Note>,
}

impl Method for Walker {
    fn name(&self) -> &'static str {
        "walker"
    }

    fn plan<'a>(&self, job: Job<'a>) -> Result<Box<dyn Plan + 'a>, Refusal> {
        let driver = Driver::new(job)?;
        let chart = Chart::of(job)?;
        let starts = chart.starts(job)?;
        let goal = Condition::goal(job.instance, &chart.book.system.view, job.budget)?;
        let mut walk =
            Walk { job, driver, chart, starts, goal, way: Way::Search, notes: Vec::new() };
        walk.choose()?;
        Ok(Box::new(walk))
    }
}

impl Walk<'_> {
    /// Notes what became of a shortcut.
    fn attempt<T>(
        &mut self,
        name: &'static str,
        gain: &str,
        attempt: impl FnOnce(&Self) -> Result<T, Refusal>,
    ) -> Result<Option<T>, Refusal> {
        if !self.job.shortcuts.allow(name) {
            return Ok(None);
        }
        let (found, reason) = match attempt(self) {
            Ok(found) => (Some(found), gain.into()),
            Err(Refusal::Unfit(reason)) => (None, reason.into()),
            Err(halt) => return Err(halt),
        };
        self.notes.push(Note { name, taken: found.is_some(), reason });
        Ok(found)
    }

    fn choose(&mut self) -> Result<(), Refusal> {
        let (job, chart) = (self.job, Arc::clone(&self.chart));
        self.attempt(STRIDES, "moves are looked up by legend code", |_| {
            chart.book.strides().map(drop)
        })?;
        let seeks_goal = matches!(job.ask, Ask::ShortestPath | Ask::AnyPath);
        let sweeps = matches!(job.ask, Ask::CountStates { .. } | Ask::FarthestState);
        if job.wants.visited || !(seeks_goal || sweeps) {
            return Ok(());
        }
        let gain = "a step costs what the cell entered does, so the first touch of a cell is final";
        self.way =
            self.attempt(FLOOD, gain, |walk| walk.flood_way(seeks_goal))?.unwrap_or(Way::Search);
        if job.algorithm.is_some() {
            return Ok(());
        }
        if seeks_goal {
            let gain = "open cells are all alike, so a shortest path turns only at corners";
            if let Some(way) = self.attempt(CORNERS, gain, Self::corner_way)? {
                self.way = way;
            }
        }
        if chart
            .book
            .strides()
            .is_ok_and(|strides| strides.list.iter().any(|stride| stride.track > 0))
        {
            let gain = "a slide costs the same at any length, so no stretch is slid along twice";
            if let Some(way) = self.attempt(SHARED_SLIDES, gain, |_| Ok(Way::SharedSlides))? {
                self.way = way;
            }
        }
        Ok(())
    }

    fn goal_cells(&self) -> Result<Vec<Cell>, Refusal> {
        Test::new(&self.goal, &self.chart, self.job).cells(&self.starts[0].fields)
    }

    fn corner_way(&self) -> Result<Way, Refusal> {
        /// On a board of this size, linking the corners costs about as much as one search.
        const SMALL_BOARD: usize = 1 << 20;
        /// On any board it costs no more than so many.
        const MANY_QUERIES: u64 = 8;
        let Self { job, chart, .. } = self;
        let gait = chart.book.footing(*job)?;
        // Other cases decide when they are many, which must not change a path that is shown.
        let are_many = chart.count_query() >= job.shortcuts.threshold(MANY_QUERIES)
            && (job.shortcuts.eager || !job.wants.evidence);
        let goals = match &self.way {
            Way::Flood { goals, .. } if are_many => goals.clone(),
            Way::Search if are_many || chart.shape.cells() <= SMALL_BOARD => self.goal_cells()?,
            _ => return Err(Refusal::unfit("it pays only for many queries on this board")),
        };
        match (&self.starts[..], &goals[..]) {
            ([start], &[goal]) if gait.is_open(chart, start.cell) => {
                Ok(Way::Corners { corners: chart.corners(&gait, job.budget)?, goal })
            }
            _ => Err(Refusal::unfit("there is not one start on an open cell and one goal")),
        }
    }

    /// `path` is through cells, and its cost is in `unit`s.
    fn path_outcome(
        &self,
        path: Option<Path>,
        unit: u64,
        algorithm: &'static str,
    ) -> Result<Outcome, Refusal> {
        let state = |cell| self.chart.state(cell, &self.starts[0].fields);
        let path = path.map(|Path { nodes, cost }| (nodes.into_iter().map(state), cost * unit));
        path_outcome(self.job, path, algorithm)
    }

    /// A* pays for its heap only where the estimate is close, as it is when costs are constant.
    fn driver(&self) -> Driver<'_> {
        if let (Way::SharedSlides, Ask::AnyPath) = (&self.way, self.job.ask) {
            // Pricing a path that is not a shortest one would expand its states again.
            let mut driver = self.driver;
            driver.job.ask = &Ask::ShortestPath;
            return driver;
        }
        let is_close = self.chart.book.strides().is_ok_and(|strides| strides.are_regular());
        let has_aim = || Test::new(&self.goal, &self.chart, self.job).cover().is_some();
        if is_close && has_aim() { self.driver.with_estimate() } else { self.driver }
    }
}

impl Plan for Walk<'_> {
    fn explain(&self) -> Explanation {
        let (layout, algorithm) = match (&self.way, self.job.ask) {
            (Way::Flood { .. }, _) if self.job.algorithm.is_some() => ("a byte for each cell", ""),
            (Way::Flood { .. }, Ask::ShortestPath | Ask::AnyPath) => {
                ("a byte for each cell", "a short astar, then a branch-free flood from both ends")
            }
            (Way::Flood { .. }, _) => ("a byte for each cell", "a branch-free flood"),
            (Way::Corners { .. }, _) => {
                ("a node for each corner of a wall", "astar among the corners")
            }
            (Way::Search | Way::SharedSlides, _) => {
                ("an array index: the cell, in a layer for each value of the variables", "")
            }
        };
        let mut explanation = match algorithm {
            "" => self.driver().explain(),
            _ => Explanation { algorithm: algorithm.into(), ..Explanation::default() },
        };
        explanation.notes.extend(self.notes.iter().cloned());
        let fields = self.chart.book.system.view.fields.iter();
        let bits = fields.map(|field| field.1.size().next_power_of_two().ilog2()).sum();
        Explanation { layout: layout.into(), bits_per_state: Some(bits), ..explanation }
    }

    fn run(self: Box<Self>) -> Result<Outcome, Refusal> {
        let Job { wants, budget, .. } = self.job;
        match &self.way {
            Way::Flood { crossing, goals } => self.flood(crossing, goals),
            Way::Corners { corners, goal } => {
                let found = corners.shortest(self.starts[0].cell, *goal, wants.evidence, budget)?;
                self.path_outcome(found, 1, CORNERS)
            }
            Way::Search | Way::SharedSlides => {
                let shares_slides = matches!(self.way, Way::SharedSlides);
                let Self { job, chart, starts, goal, .. } = &*self;
                self.driver().run(&mut Dense::new(*job, chart, starts, goal, shares_slides))
            }
        }
    }
}
