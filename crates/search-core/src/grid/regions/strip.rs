//! Labels the runs of a few rows.

use fearless_simd::{Level, Simd, dispatch};

use super::row::Row;
use super::{Detail, Job, Regions};
use crate::{DisjointSets, Limit};

/// What is left of a strip once it is labelled.
#[derive(Default)]
pub(super) struct Strip {
    /// The regions that lie wholly inside it.
    pub closed: Regions,
    /// The size so far of each region that touches an edge.
    pub open_sizes: Vec<u32>,
    pub edges: Vec<Edge>,
}

impl Strip {
    pub fn edge(&self, number: usize) -> &Edge {
        &self.edges[self.edges.partition_point(|edge| edge.number < number)]
    }
}

/// A row within a step of another strip.
pub(super) struct Edge {
    pub number: usize,
    pub row: Row,
    regions: Vec<u32>,
}

impl Edge {
    /// The open region that holds a run.
    #[inline]
    pub fn region(&self, run: u32) -> u32 {
        self.regions[(run - self.row.runs.start) as usize]
    }
}

/// One thread's working memory.
#[derive(Default)]
pub(super) struct Scratch {
    /// The last few rows, as a ring.
    rows: Vec<Row>,
    runs: DisjointSets,
    lengths: Vec<u32>,
    merges: Vec<(u32, u32)>,
}

impl Scratch {
    pub fn label(&mut self, job: &Job, top: usize) -> Result<Strip, Limit> {
        let (width, ring) = (job.shape.width, job.links.reach + 1);
        if self.rows.is_empty() {
            job.budget.admit::<u8>(6 * ring * width)?;
            self.rows.resize(ring, Row::new(width, &job.links));
            self.merges = job.budget.filled((0, 0), width)?;
        }
        dispatch!(Level::new(), simd => self.label_with(simd, job, top))
    }

    #[inline(always)]
    fn label_with<S: Simd>(&mut self, simd: S, job: &Job, top: usize) -> Result<Strip, Limit> {
        let Job { shape, links, budget, .. } = job;
        let bottom = shape.height.min(top + job.strip_height);
        let ring = self.rows.len();
        let mut meter = budget.meter();
        let mut edges = Vec::new();
        self.runs.parents.clear();
        self.lengths.clear();
        for number in top..bottom {
            let row = &mut self.rows[number % ring];
            row.read(simd, job.classes, number, links, self.runs.parents.len() as u32);
            budget.reserve(&mut self.runs.parents, row.runs.len())?;
            self.runs.parents.extend(row.runs.clone());
            if job.detail >= Detail::Largest {
                budget.reserve(&mut self.lengths, row.runs.len())?;
                self.lengths.resize(row.runs.end as usize, 0);
                row.measure(&mut self.lengths[row.runs.start as usize..]);
            }
            let near_top = number - top < links.reach && (top > 0 || shape.wrap);
            let near_bottom =
                bottom - number <= links.reach && (bottom < shape.height || shape.wrap);
            if near_top || near_bottom {
                budget.admit::<u32>(row.runs.len())?;
                edges.push(Edge { number, row: row.clone(), regions: Vec::new() });
            }
            for (row, link) in links.with(&self.rows[number % ring]) {
                if number - top < link.up {
                    continue;
                }
                // A run simply adopts the parent of the run above it. Only if it had another is
                // there a union to make, and those wait, which keeps branches out of this loop.
                let (parents, merges) = (&mut self.runs.parents[..], &mut self.merges[..]);
                let mut waiting = 0;
                row.contacts(simd, &self.rows[(number - link.up) % ring], link, |run, above| {
                    let new = parents[above as usize];
                    let old = std::mem::replace(&mut parents[run as usize], new);
                    merges[waiting] = (old, new);
                    waiting += usize::from((old != run) & (old != new));
                });
                for &(old, new) in &merges[..waiting] {
                    self.runs.join(old, new);
                }
                meter.work(shape.width as u64)?;
            }
        }
        let cells = |rows| job.classes.codes.len().min(rows * job.cells_in_a_row) as u64;
        meter.expand(cells(bottom) - cells(top))?;
        Ok(self.finish(edges, job.detail))
    }

    #[inline(always)]
    fn finish(&mut self, mut edges: Vec<Edge>, detail: Detail) -> Strip {
        const OPEN: u32 = 1 << 31;
        let mut strip = Strip::default();
        let measured = detail >= Detail::Largest;
        if measured {
            self.runs.pool(&mut self.lengths);
        }
        for edge in &mut edges {
            edge.regions = edge.row.runs.clone().map(|run| self.runs.find(run)).collect();
        }
        // The sets are done with, so an open root's parent can hold its new number.
        for region in edges.iter_mut().flat_map(|edge| &mut edge.regions) {
            let root = *region as usize;
            if self.runs.parents[root] < OPEN {
                self.runs.parents[root] = OPEN + strip.open_sizes.len() as u32;
                strip.open_sizes.push(self.lengths.get_mut(root).map_or(1, std::mem::take));
            }
            *region = self.runs.parents[root] - OPEN;
        }
        if measured {
            strip.closed.add_sizes(&self.lengths, detail);
        } else {
            let parents = self.runs.parents.iter().enumerate();
            strip.closed.count =
                parents.filter(|&(run, &parent)| run as u32 == parent).count() as u64;
        }
        Strip { edges, ..strip }
    }
}
