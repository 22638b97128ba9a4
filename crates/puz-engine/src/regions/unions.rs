//! The tuned way: union-find, over a grid's runs or a graph's edges; or a fill on bytes.

use hashbrown::HashMap;
use puz_model::{Algorithm, Board, Content, Graph, Grid, Joins, Outcome, Picture};
use search_core::grid::regions::{self, Order, Regions};
use search_core::grid::{Offset, Plane};
use search_core::{DisjointSets, Limit, Zeroed};

use super::{Membership, detail, explain_fill, filled, joins_of, outcome};
use crate::method::{Method, Plan, Refusal};
use crate::{Explanation, Job};

const UNION_FIND: &str = "union-find";
/// Cells that are classed between two polls.
const CHUNK: usize = 1 << 16;

pub struct RegionUnions;

struct Uniting<'a> {
    job: Job<'a>,
    joins: Option<&'a Joins>,
    /// The search that fills each region, if one is named or each cell's region is wanted.
    fill: Option<Algorithm>,
}

impl Method for RegionUnions {
    fn name(&self) -> &'static str {
        "region unions"
    }

    fn plan<'a>(&self, job: Job<'a>) -> Result<Box<dyn Plan + 'a>, Refusal> {
        let joins = joins_of(job)?;
        let fill = job.algorithm.or(job.wants.regions.then_some(Algorithm::Bfs));
        if fill.is_some() && joins.is_none() {
            return Err(Refusal::unfit("an algorithm is named, or each node's region is drawn"));
        }
        Ok(Box::new(Uniting { job, joins, fill }))
    }
}

impl Plan for Uniting<'_> {
    fn explain(&self) -> Explanation {
        let (layout, algorithm) = match (self.fill, self.joins) {
            (Some(algorithm), _) => ("a byte for each cell", explain_fill(algorithm)),
            (_, Some(_)) => {
                ("runs of like cells, a strip of rows at a time", "union-find over the runs".into())
            }
            _ => ("a parent for each node", "union-find over the edges".into()),
        };
        Explanation { layout: layout.into(), algorithm, ..Explanation::default() }
    }

    fn run(self: Box<Self>) -> Result<Outcome, Refusal> {
        let found = match (&self.job.model().board, self.joins) {
            (Board::Grid(grid), Some(joins)) => return on_grid(self.job, *grid, joins, self.fill),
            (Board::Graph(graph), _) => on_graph(self.job, graph)?,
            _ => Regions::default(),
        };
        Ok(outcome(self.job, UNION_FIND, found, None))
    }
}

fn on_graph(job: Job, graph: &Graph) -> Result<Regions, Limit> {
    let count = graph.nodes.count() as usize;
    job.budget.admit::<u32>(count)?;
    let (mut sets, mut meter) = (DisjointSets::new(count), job.budget.meter());
    for &[from, to] in &graph.edges {
        meter.work(1)?;
        sets.join(from, to);
    }
    meter.expand(count as u64)?;
    let mut sizes = job.budget.filled(1, count)?;
    sets.pool(&mut sizes);
    Ok(Regions::of_sizes(&sizes, detail(job)))
}

fn on_grid(
    job: Job,
    grid: Grid,
    joins: &Joins,
    fill: Option<Algorithm>,
) -> Result<Outcome, Refusal> {
    let (instance, legend) = (job.instance, &job.model().legend);
    let membership = Membership::new(job, joins)?;
    let mut numbers = HashMap::new();
    let mut number = |content| {
        let Some(class) = membership.class(content) else { return Ok(0) };
        let next = numbers.len() + 1;
        u8::try_from(*numbers.entry(class).or_insert(next))
            .map_err(|_| Refusal::unfit("there are more than 255 labels"))
    };
    let by_code = legend.entries().iter().map(|entry| number(entry.content));
    let by_code = by_code.collect::<Result<Vec<u8>, _>>()?;
    let table = &std::array::from_fn(|code| by_code.get(code).copied().unwrap_or(0));
    let mut by_cell;
    let classes = match &*instance.picture {
        Picture::Bytes(codes) if instance.added.is_empty() => Plane { codes, table },
        picture => {
            by_cell = Zeroed::new(grid.cell_count() as usize, job.budget)?;
            for (first, classes) in (0..).step_by(CHUNK).zip(by_cell.chunks_mut(CHUNK)) {
                job.budget.poll()?;
                for (cell, class) in (first..).zip(classes) {
                    *class = by_code[picture.code(cell) as usize];
                }
            }
            for &(cell, piece) in &instance.added {
                let content = Content { ground: job.model().ground(cell), piece: Some(piece) };
                by_cell[cell as usize] = number(content)?;
            }
            Plane::of(&by_cell)
        }
    };
    let steps: Vec<Offset> = membership.directions.iter().map(|way| (way.row, way.col)).collect();
    let Some(algorithm) = fill else {
        let found = regions::find(grid.into(), &steps, classes, detail(job), job.budget)?;
        return Ok(outcome(job, UNION_FIND, found, None));
    };
    let order = if algorithm == Algorithm::Dfs { Order::NewestFirst } else { Order::OldestFirst };
    let drawn = if job.wants.regions { grid.cell_count() as usize } else { 0 };
    let mut numbers = job.budget.filled(0, drawn)?;
    let sizes = regions::fill(grid.into(), &steps, classes, order, job.budget, |cell, region| {
        if let Some(number) = numbers.get_mut(cell as usize) {
            *number = region;
        }
    })?;
    Ok(filled(job, algorithm, &sizes, numbers)?)
}
