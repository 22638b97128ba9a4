//! The walker's states as a graph, for the driver's questions and algorithms.

use puz_model::{Cell, Cost, State};
use search_core::grid::Gauge;
use search_core::space::{Node, StateGraph, Step};

use super::chart::{Chart, Start};
use super::goals::{Cover, Test};
use super::nodes::Nodes;
use super::rulebook::Moves;
use super::stepper::Stepper;
use crate::Job;
use crate::driver::PuzzleGraph;
use crate::ground::{Condition, Machine, Suspect, Terrain, blame};
use crate::method::Refusal;

enum Mover<'a> {
    Stepper(Stepper<'a>),
    Machine(Machine<'a>),
}

pub struct Dense<'a> {
    job: Job<'a>,
    chart: &'a Chart,
    starts: &'a [Start],
    mover: Mover<'a>,
    nodes: Nodes<'a>,
    goal: Test<'a>,
    goal_cover: Option<Cover>,
    gauge: Option<Gauge>,
    fields: Vec<i64>,
    expanded: usize,
}

impl<'a> Dense<'a> {
    /// If it `shares_slides`, each node must be expanded once, in order of cost.
    pub fn new(
        job: Job<'a>,
        chart: &'a Chart,
        starts: &'a [Start],
        goal: &'a Condition,
        shares_slides: bool,
    ) -> Self {
        let view = &chart.book.system.view;
        let mover = match &chart.book.moves {
            Moves::Strides(strides) => Mover::Stepper(Stepper::new(
                chart,
                strides,
                Terrain::new(job.instance, view),
                shares_slides,
            )),
            Moves::Machine(code, _) => {
                Mover::Machine(Machine::new(code, view, job.instance, job.budget))
            }
        };
        let strides = chart.book.strides().ok();
        let goal = Test::new(goal, chart, job);
        let goal_cover = goal.cover();
        let steps = strides.and_then(|strides| strides.cheapest_steps());
        let gauge = steps
            .zip(goal_cover.as_ref())
            .map(|(steps, cover)| Gauge::new(chart.shape, &steps, &cover.cells));
        let nodes =
            Nodes::new(chart.shape, strides.map_or(0, |strides| strides.memo_length), job.budget);
        Self {
            job,
            chart,
            starts,
            mover,
            nodes,
            goal,
            goal_cover,
            gauge,
            fields: Vec::new(),
            expanded: 0,
        }
    }

    /// Whether the pages are so empty that a hash table of states would be smaller.
    fn is_wasteful(&self) -> bool {
        const TRIAL: usize = 1 << 22;
        const NODES_TO_A_STATE: usize = 24;
        let spent = self.nodes.bound() + self.nodes.overhead();
        spent > TRIAL + self.chart.shape.cells() + NODES_TO_A_STATE * self.expanded
    }
}

impl StateGraph for Dense<'_> {
    type Error = Refusal;

    fn node_bound(&self) -> usize {
        self.nodes.bound()
    }

    fn starts(&mut self) -> Result<Vec<Node>, Refusal> {
        let mut seen = hashbrown::HashSet::new();
        let (mut starts, mut meter) = (Vec::new(), self.job.budget.meter());
        for start in self.starts {
            meter.work(1)?;
            let layer = self.nodes.layer(&start.fields)?;
            let node = self.nodes.node(layer, self.chart.shape.place(start.cell))?;
            starts.extend(seen.insert(node).then_some(node));
        }
        Ok(starts)
    }

    fn expand(&mut self, node: Node, steps: &mut Vec<Step>) -> Result<(), Refusal> {
        self.expanded += 1;
        if self.expanded.is_multiple_of(1024) && self.is_wasteful() {
            return Err(Refusal::unfit("few cells are reached for each value of the variables"));
        }
        let Self { chart, nodes, fields, .. } = self;
        let (layer, place) = nodes.locate(node);
        let result = match &mut self.mover {
            Mover::Stepper(stepper) => stepper.expand(layer, place, nodes, steps),
            Mover::Machine(machine) => {
                machine.fields().copy_from_slice(&nodes.layers[layer as usize].fields);
                chart.put_place(place, machine.fields());
                let mut room = Ok(());
                let result = machine.successors(|_, next, cost| {
                    next.clone_into(fields);
                    let place = chart.take_place(fields);
                    let is_same = **fields == *nodes.layers[layer as usize].fields;
                    let layer = if is_same { Ok(layer) } else { nodes.layer(fields) };
                    let to = layer.and_then(|layer| nodes.node(layer, place));
                    room = room.and(to.map(|to| steps.push(Step { to, cost })));
                });
                room?;
                result
            }
        };
        result.map_err(|trouble| blame(self.job, trouble, &self.state(node), Suspect::Moves))
    }

    fn is_goal(&mut self, node: Node) -> Result<bool, Refusal> {
        let (layer, place) = self.nodes.locate(node);
        let cell = self.chart.shape.cell(place).unwrap_or(0);
        if let Some(cover) = &self.goal_cover {
            let is_covered = cover.cells.binary_search(&cell).is_ok();
            if cover.is_exact || !is_covered {
                return Ok(is_covered);
            }
        }
        let layer = &mut self.nodes.layers[layer as usize];
        if let Some(known) = layer.is_goal {
            return Ok(known);
        }
        layer.fields[..].clone_into(&mut self.fields);
        let holds = self.goal.holds(place, &mut self.fields)?;
        layer.is_goal = (!self.goal.reads_place).then_some(holds);
        Ok(holds)
    }

    fn estimate(&mut self, node: Node) -> Result<Option<Cost>, Refusal> {
        Ok(Some(self.gauge.as_ref().map_or(0, |gauge| gauge.estimate(self.nodes.locate(node).1))))
    }
}

impl PuzzleGraph for Dense<'_> {
    fn state(&mut self, node: Node) -> State {
        let (layer, place) = self.nodes.locate(node);
        self.chart.state(
            self.chart.shape.cell(place).unwrap_or(0),
            &self.nodes.layers[layer as usize].fields,
        )
    }

    fn cell(&mut self, node: Node) -> Option<Cell> {
        self.chart.shape.cell(self.nodes.locate(node).1)
    }
}
