//! The states just after a deed, joined by steps that are a walk and the next deed.

use search_core::Cost;
use search_core::packed::Store;
use search_core::space::{Node, StateGraph, Step};

use super::course::{Course, Flood};
use super::prospects::Prospects;
use crate::ground::{Place, Symbol, Tester};
use crate::inference::{Assignments, Stage, Task};
use crate::method::Refusal;

pub struct Strides<'a> {
    task: &'a Task<'a>,
    stage: &'a Stage,
    course: &'a Course,
    /// Whether the places that the walker reaches are as good as each other. The least stands for all.
    merges: bool,
    store: Store,
    /// The state that `board` shows.
    loaded: Vec<u64>,
    board: Vec<Symbol>,
    flood: Flood,
    goal: Tester<'a>,
    found: Vec<u64>,
    costs: Vec<Cost>,
    expanded: u64,
    assignments: Assignments,
    prospects: Prospects,
    marker_places: Vec<Option<u8>>,
    /// States without their walker, and for each the estimate and the marker's places that are alive.
    layouts: Store,
    outlooks: Vec<(Cost, u128)>,
}

impl<'a> Strides<'a> {
    pub fn new(task: &'a Task, stage: &'a Stage, course: &'a Course) -> Result<Self, Refusal> {
        Ok(Self {
            task,
            stage,
            course,
            merges: course.are_walks_free() && course.is_reversible(),
            store: Store::new(course.words),
            loaded: course.start(task),
            board: course.first_board(task),
            flood: Flood::default(),
            goal: Tester::new(
                &task.goal.terms,
                task.goal.truth,
                &task.compiled.system.view,
                task.job.instance,
            ),
            found: vec![],
            costs: vec![],
            expanded: 0,
            assignments: Assignments::new(task, stage)?,
            prospects: Prospects::new(task, stage),
            marker_places: stage.marker_places(),
            layouts: Store::new(course.words),
            outlooks: vec![],
        })
    }

    /// Shows the node on the board, and gives the walker's place.
    fn load(&mut self, node: Node) -> Place {
        let state = self.store.state(node);
        self.course.update(&mut self.board, &self.loaded, state);
        self.loaded.copy_from_slice(state);
        self.course.position.read(state) as Place
    }

    fn symbols(&self, walker: Place) -> Vec<Symbol> {
        let mut symbols = self.board.clone();
        symbols[walker] = self.course.walker;
        symbols
    }

    pub fn is_solved(&mut self, symbols: &[Symbol]) -> bool {
        self.goal.holds(&self.task.rewrites.fields(symbols)).is_ok_and(|holds| holds)
    }

    fn is_goal_at(&mut self, walker: Place) -> bool {
        self.task.wanted[walker].contains(self.course.walker)
            && self.is_solved(&self.symbols(walker))
    }

    /// Adds a step that only walks.
    fn walk_to(&mut self, place: Place) {
        let first = self.found.len();
        self.found.extend_from_slice(&self.loaded);
        self.course.position.write(&mut self.found[first..], place as u64);
        self.costs.push(self.flood.costs[place]);
    }

    /// Every state along a path of nodes.
    pub fn spell_out(&mut self, nodes: &[Node]) -> Vec<Vec<Symbol>> {
        let (course, mut states) = (self.course, vec![self.task.start.clone()]);
        let mut walker = self.load(nodes[0]);
        for (index, pair) in nodes.windows(2).enumerate() {
            self.load(pair[0]);
            course.flood(&self.board, walker, &mut self.flood);
            let (mut results, mut ways) = (vec![], vec![]);
            course.each_deed(&self.loaded, &self.board, &self.flood, &mut results, |deed, cost| {
                ways.push((cost, deed.way[0]))
            });
            let next = self.store.state(pair[1]);
            let fitting =
                ways.into_iter().zip(results.chunks(course.words)).filter(|it| it.1 == next);
            let mut way = fitting.map(|it| it.0).min();
            let end = course.position.read(next) as Place;
            course.position.write(&mut self.loaded, end as u64);
            if self.loaded == next && way.is_none_or(|way| self.flood.costs[end] <= way.0) {
                // A walk to the place that stands for the others need not be made.
                if self.merges && index + 2 < nodes.len() {
                    continue;
                }
                way = None;
            }
            let back = |&place: &Place| Some(self.flood.previous[place]).filter(|&it| it != place);
            let walk: Vec<_> =
                std::iter::successors(Some(way.map_or(end, |way| way.1)), back).collect();
            states.extend(walk.iter().rev().skip(1).map(|&place| self.symbols(place)));
            walker = self.load(pair[1]);
            states.extend(way.map(|_| self.symbols(walker)));
        }
        states
    }

    fn outlook(&mut self, state: &[u64]) -> (Cost, u128) {
        let stage = self.stage;
        let (mut in_order, mut count) = ([0; 256], 0);
        let (mut by_piece, mut seen) = ([0; 256], [0u8; 128]);
        self.course.each_piece(state, |place, symbol| {
            if let Some(spot) = stage.spot(place).filter(|_| stage.tracked.contains(symbol)) {
                (in_order[count], count) = (spot, count + 1);
                by_piece[stage.twins(symbol).start + usize::from(seen[usize::from(symbol)])] = spot;
                seen[usize::from(symbol)] += 1;
            }
        });
        let alive = Some(self.prospects.open_to(&in_order[..count])).filter(|&alive| alive != 0);
        alive
            .and_then(|alive| Some((self.assignments.cost(&by_piece)? * stage.grain, alive)))
            .unwrap_or((0, 0))
    }
}

impl StateGraph for Strides<'_> {
    type Error = Refusal;

    fn node_bound(&self) -> usize {
        self.store.count()
    }

    fn starts(&mut self) -> Result<Vec<Node>, Refusal> {
        let mut nodes = vec![];
        self.store
            .number(&self.course.start(self.task), self.task.job.budget, |node| nodes.push(node))?;
        Ok(nodes)
    }

    fn expand(&mut self, node: Node, steps: &mut Vec<Step>) -> Result<(), Refusal> {
        let (course, walker) = (self.course, self.load(node));
        self.expanded += 1;
        if self.prospects.grow(self.task, self.stage, self.expanded)? {
            (self.layouts, self.outlooks) = (Store::new(course.words), vec![]);
        }
        self.found.clear();
        self.costs.clear();
        course.flood(&self.board, walker, &mut self.flood);
        let least =
            self.flood.reached.iter().copied().min().filter(|&it| self.merges && it != walker);
        if let Some(least) = least {
            self.walk_to(least);
        } else {
            course.each_deed(&self.loaded, &self.board, &self.flood, &mut self.found, |_, cost| {
                self.costs.push(cost)
            });
            if course.may_be_goal(&self.board, &self.task.wanted) {
                let mut places = self.flood.reached.clone();
                places.sort_by_key(|&place| self.flood.costs[place]);
                places
                    .into_iter()
                    .find(|&place| self.is_goal_at(place))
                    .inspect(|&place| self.walk_to(place));
            }
        }
        Ok(self.store.add_steps(&self.found, &self.costs, steps, self.task.job.budget)?)
    }

    fn is_goal(&mut self, node: Node) -> Result<bool, Refusal> {
        let walker = self.load(node);
        Ok(self.course.may_be_goal(&self.board, &self.task.wanted) && self.is_goal_at(walker))
    }

    fn estimate(&mut self, node: Node) -> Result<Option<Cost>, Refusal> {
        let (budget, position) = (self.task.job.budget, self.course.position);
        let mut state = std::mem::take(&mut self.found);
        self.store.state(node).clone_into(&mut state);
        let spot = self.stage.spot(position.read(&state) as Place);
        position.write(&mut state, 0);
        let mut layout = 0;
        self.layouts.number(&state, budget, |number| layout = number as usize)?;
        if layout == self.outlooks.len() {
            let outlook = self.outlook(&state);
            budget.push(&mut self.outlooks, outlook)?;
        }
        self.found = state;
        let (cost, alive) = self.outlooks[layout];
        let place = spot.and_then(|spot| self.marker_places[usize::from(spot)]).unwrap_or(0);
        Ok((alive >> place & 1 == 1).then_some(cost))
    }
}
