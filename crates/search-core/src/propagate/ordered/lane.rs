//! Depth-first search along a course, over one share of the tree.

use fastrand::Rng;

use super::course::{Course, Run, Stage};
use crate::propagate::search::Pause;
use crate::{Limit, Meter};

/// The nodes at one depth are dealt to the lanes by a hash of their values.
#[derive(Clone, Copy)]
pub struct Share {
    pub depth: usize,
    pub lane: u64,
}

pub struct Lane {
    share: Share,
    /// For each variable, the position of its value; and then a 0.
    pub values: Vec<usize>,
    frames: Vec<Frame>,
    depth: usize,
    /// For each depth, the slots in use before its variable is set.
    used: Vec<u64>,
    /// For each probe, the place of the first entry of its present row.
    rows: Vec<usize>,
    totals: Vec<i64>,
    /// In probes read.
    pub work: u64,
    /// The assignments that it went past.
    pub count: u64,
}

#[derive(Clone, Copy, Default)]
struct Frame {
    /// The untried values of the page before the next.
    candidates: u64,
    next_page: usize,
}

impl Lane {
    pub const COUNT: u64 = 16;

    pub fn new(course: &Course, share: Share) -> Self {
        Self {
            share,
            values: vec![0; course.lookups.depths.len() + 1],
            frames: vec![Frame::default(); course.stages.len()],
            depth: 0,
            used: vec![0; (course.stages.len() + 1) * course.words],
            rows: vec![0; course.probe_count],
            totals: vec![0; course.total_count],
            work: 0,
            count: 0,
        }
    }

    /// Goes on to the next whole assignment, or past them all if it `only_counts`.
    pub fn advance(
        &mut self,
        course: &Course,
        effort: u64,
        only_counts: bool,
        meter: &mut Meter,
    ) -> Result<Pause, Limit> {
        let until = self.work + effort;
        loop {
            let (depth, stage) = (self.depth, &course.stages[self.depth]);
            let Some(value) = self.next_value(course, depth) else {
                let Some(shallower) = depth.checked_sub(1) else { return Ok(Pause::Finished) };
                self.depth = shallower;
                continue;
            };
            self.values[stage.variable] = value;
            if depth == self.share.depth && !self.is_own(course) || !self.set(course, depth, value)
            {
            } else if let Some(next) = course.stages.get(depth + 1) {
                self.depth += 1;
                self.frames[depth + 1] = Frame { candidates: 0, next_page: next.pages.start };
                meter.tick()?;
                if self.work > until {
                    return Ok(Pause::Tired);
                }
            } else if only_counts {
                self.count += 1;
            } else {
                return Ok(Pause::Found);
            }
        }
    }

    /// Knuth's estimate of the work and the assignments of the whole tree, from one random descent.
    pub fn descend(&mut self, course: &Course, random: &mut Rng) -> (f64, f64) {
        let (mut work, mut width) = (0.0, 1.0);
        for (depth, stage) in course.stages.iter().enumerate() {
            let (before, mut children, mut chosen) = (self.work, 0, 0);
            self.frames[depth] = Frame { candidates: 0, next_page: stage.pages.start };
            while let Some(value) = self.next_value(course, depth) {
                if self.set(course, depth, value) {
                    children += 1;
                    chosen = if random.u32(..children) == 0 { value } else { chosen };
                }
            }
            work += width * (self.work - before) as f64;
            width *= f64::from(children);
            if children == 0 {
                break;
            }
            self.values[stage.variable] = chosen;
            self.set(course, depth, chosen);
        }
        (work, width)
    }

    #[cold]
    fn is_own(&self, course: &Course) -> bool {
        let values = course.stages[..=self.share.depth].iter().map(|of| self.values[of.variable]);
        let seed =
            values.fold(0u64, |seed, value| seed.wrapping_mul(8191).wrapping_add(value as u64));
        Rng::with_seed(seed).u64(..Self::COUNT) == self.share.lane
    }

    #[inline(always)]
    fn next_value(&mut self, course: &Course, depth: usize) -> Option<usize> {
        let (stage, mut frame) = (&course.stages[depth], self.frames[depth]);
        while frame.candidates == 0 {
            if frame.next_page >= stage.pages.end {
                return None;
            }
            frame.candidates = self.filter(course, stage, depth, frame.next_page);
            frame.next_page += 1;
        }
        let value = 64 * (frame.next_page - 1) + frame.candidates.trailing_zeros() as usize;
        self.frames[depth] =
            Frame { candidates: frame.candidates & (frame.candidates - 1), ..frame };
        Some(value)
    }

    /// The values of a page that no lookup bars, and no run shows to clash.
    #[inline(always)]
    fn filter(&mut self, course: &Course, stage: &Stage, depth: usize, page: usize) -> u64 {
        let used = &self.used[depth * course.words..][..course.words];
        let window = |run: Run| {
            let pair = &used[run.first_slot / 64..][..2];
            ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (run.first_slot % 64)) as u64
        };
        let (mut candidates, pages_in_row) = (u64::MAX, stage.size.div_ceil(64));
        for (probe, start) in stage.probes.iter().zip(&mut self.rows[stage.first_probe..]) {
            let weights = probe.key.iter().map(|term| term.weights[self.values[term.variable]]);
            let row = self.values[probe.lead] + weights.sum::<i64>() as usize;
            *start = row * stage.size;
            let page = &probe.pages[row * pages_in_row + page];
            candidates &= page.allowed & !(window(page.rising) & page.rising.values);
            if page.falling.values != 0 {
                candidates &= !(window(page.falling).reverse_bits() & page.falling.values);
            }
        }
        self.work += 1 + stage.probes.len() as u64;
        candidates
    }

    /// Adds up and marks what a value decides. Says whether that breaks no constraint.
    #[inline(always)]
    fn set(&mut self, course: &Course, depth: usize, value: usize) -> bool {
        let stage = &course.stages[depth];
        let rows = &self.rows[stage.first_probe..];
        self.work += (1 + stage.addends.len() + stage.marking + course.words / 16) as u64;
        for addend in &stage.addends {
            let total = self.totals[addend.before] + addend.weights[rows[addend.probe] + value];
            if !addend.wanted.contains(&total) {
                return false;
            }
            self.totals[addend.total] = total;
        }
        let (before, after) = self.used[depth * course.words..].split_at_mut(course.words);
        let (used, mut clashes) = (&mut after[..course.words], 0);
        used.copy_from_slice(before);
        for (probe, start) in stage.probes[..stage.marking].iter().zip(rows) {
            let slot = probe.slots[start + value] as usize;
            let bit = u64::from(slot != 0) << (slot % 64);
            clashes |= used[slot / 64] & bit;
            used[slot / 64] |= bit;
        }
        clashes == 0
    }
}
