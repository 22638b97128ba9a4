//! The plain way: fill one region after another.

use std::collections::VecDeque;

use puz_model::{Algorithm, Board, Cell, Graph, Joins, Outcome};
use search_core::{Budget, Limit};

use super::{Class, Membership, explain_fill, filled, joins_of};
use crate::method::{Method, Plan, Refusal};
use crate::{Explanation, Job};

pub struct RegionFill;

struct Filling<'a> {
    job: Job<'a>,
    joins: Option<&'a Joins>,
    algorithm: Algorithm,
}

impl Method for RegionFill {
    fn name(&self) -> &'static str {
        "region fill"
    }

    fn plan<'a>(&self, job: Job<'a>) -> Result<Box<dyn Plan + 'a>, Refusal> {
        let algorithm = job.algorithm.unwrap_or(Algorithm::Bfs);
        Ok(Box::new(Filling { job, joins: joins_of(job)?, algorithm }))
    }
}

impl Plan for Filling<'_> {
    fn explain(&self) -> Explanation {
        Explanation {
            layout: "a region's number for each cell".into(),
            algorithm: explain_fill(self.algorithm),
            ..Explanation::default()
        }
    }

    fn run(self: Box<Self>) -> Result<Outcome, Refusal> {
        let (job, model) = (self.job, self.job.model());
        let (sizes, by_cell) = match (&model.board, self.joins) {
            (Board::Grid(grid), Some(joins)) => {
                let (membership, state) = (Membership::new(job, joins)?, job.instance.setting());
                self.fill(&|cell| membership.class(state.content(model, cell)), &|cell, near| {
                    let place = grid.pair(cell);
                    for &direction in &membership.directions {
                        let ends = [1, -1].map(|times| grid.shifted(place, direction, times));
                        near.extend(ends.into_iter().filter_map(|end| grid.cell(end)));
                    }
                })?
            }
            (Board::Graph(graph), _) => {
                let edges = both_ways(graph, job.budget)?;
                self.fill(&|_| Some(None), &|node, near| {
                    let own = &edges[edges.partition_point(|edge| edge[0] < node)..];
                    near.extend(own.iter().take_while(|edge| edge[0] == node).map(|edge| edge[1]));
                })?
            }
            _ => Default::default(),
        };
        Ok(filled(job, self.algorithm, &sizes, by_cell)?)
    }
}

impl Filling<'_> {
    /// The size of each region, and each cell's region from 1, in the order in which they are met.
    fn fill(
        &self,
        class: &dyn Fn(Cell) -> Option<Class>,
        neighbours: &dyn Fn(Cell, &mut Vec<Cell>),
    ) -> Result<(Vec<u32>, Vec<u32>), Limit> {
        let (budget, cells) = (self.job.budget, self.job.model().board.cell_count());
        let mut meter = budget.meter();
        let mut by_cell = budget.filled(0, cells as usize)?;
        let (mut sizes, mut waiting, mut near) = (Vec::new(), VecDeque::new(), Vec::new());
        let take = match self.algorithm {
            Algorithm::Dfs => VecDeque::pop_back,
            _ => VecDeque::pop_front,
        };
        for seed in 0..cells {
            meter.work(1)?;
            let own = if by_cell[seed as usize] == 0 { class(seed) } else { None };
            if own.is_none() {
                continue;
            }
            let (region, mut size) = (sizes.len() as u32 + 1, 0);
            by_cell[seed as usize] = region;
            waiting.push_back(seed);
            while let Some(cell) = take(&mut waiting) {
                meter.tick()?;
                size += 1;
                neighbours(cell, &mut near);
                for next in near.drain(..) {
                    if by_cell[next as usize] == 0 && class(next) == own {
                        by_cell[next as usize] = region;
                        waiting.push_back(next);
                    }
                }
            }
            budget.push(&mut sizes, size)?;
        }
        Ok((sizes, by_cell))
    }
}

/// In order.
fn both_ways(graph: &Graph, budget: &Budget) -> Result<Vec<[Cell; 2]>, Limit> {
    budget.admit::<[Cell; 4]>(graph.edges.len())?;
    let mut edges: Vec<_> =
        graph.edges.iter().flat_map(|&[from, to]| [[from, to], [to, from]]).collect();
    edges.sort_unstable();
    Ok(edges)
}
