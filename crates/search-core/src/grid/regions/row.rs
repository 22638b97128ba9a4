//! One row as runs of like cells, and the contacts between two rows, found a word at a time.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use crate::grid::{Offset, Plane, Shape};

const WORD: usize = 64;
/// Empty cells on each side of a row, so that a shifted word can always be read.
const MARGIN: usize = 2 * WORD;

/// Joins a cell to the one so many rows up and columns right. It never crosses a side edge.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Link {
    pub up: usize,
    right: isize,
    /// The link one column nearer exists too, so this one matters only at the corners of runs.
    corners_only: bool,
}

/// A set of steps, with each pair of cells named once, from the later cell.
pub(super) struct Links {
    links: Vec<Link>,
    /// Whether cells side by side join. If not, every cell is a run.
    side_by_side: bool,
    /// The most rows that a link spans.
    pub reach: usize,
}

impl Links {
    pub fn new(shape: Shape, steps: &[Offset]) -> Self {
        let mut pairs = Vec::new();
        for (down, right) in steps.iter().filter_map(|&step| shape.shortest(step)) {
            let round_the_back = right - right.signum() * shape.width as i64;
            for right in [right].into_iter().chain(shape.wrap.then_some(round_the_back)) {
                let (down, right) = (down, right).min((-down, -right));
                pairs.push((-down as usize, right as isize));
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
        pairs.retain(|&pair| pair != (0, 0));
        let has = |pair| pairs.binary_search(&pair).is_ok();
        let side_by_side = has((0, -1));
        let links = pairs.iter().filter(|&&pair| pair != (0, -1)).map(|&(up, right)| {
            let corners_only = side_by_side && right != 0 && has((up, right - right.signum()));
            Link { up, right, corners_only }
        });
        Self { links: links.collect(), side_by_side, reach: pairs.last().map_or(0, |pair| pair.0) }
    }

    /// Each link, beside `item`.
    pub fn with<T: Copy>(&self, item: T) -> impl Iterator<Item = (T, Link)> {
        self.links.iter().map(move |&link| (item, link))
    }
}

/// The runs that start and end among 64 cells.
#[derive(Clone, Copy, Default)]
struct Word {
    starts: u64,
    ends: u64,
    /// The number of the first run that starts here or later.
    next_run: u32,
}

impl Word {
    #[inline(always)]
    fn run_at(&self, bit: usize) -> u32 {
        self.next_run + (self.starts << (WORD - 1 - bit)).count_ones() - 1
    }
}

#[derive(Clone)]
pub(super) struct Row {
    width: usize,
    classes: Vec<u8>,
    words: Vec<Word>,
    pub runs: std::ops::Range<u32>,
}

impl Row {
    pub fn new(width: usize) -> Self {
        let words = vec![Word::default(); width.div_ceil(WORD)];
        Self { width, classes: vec![0; width + 2 * MARGIN], words, runs: 0..0 }
    }

    #[inline(always)]
    fn load<S: Simd>(classes: &[u8], simd: S, word: usize, right: isize) -> u8x64<S> {
        u8x64::from_slice(
            simd,
            &classes[(MARGIN + word * WORD).wrapping_add_signed(right)..][..WORD],
        )
    }

    /// Becomes the row with that number, and numbers its runs from `first_run`.
    #[inline(always)]
    pub fn read<S: Simd>(
        &mut self,
        simd: S,
        classes: Plane,
        number: usize,
        links: &Links,
        first_run: u32,
    ) {
        classes.read_row(number, &mut self.classes[MARGIN..][..self.width]);
        let joins = if links.side_by_side { u64::MAX } else { 0 };
        let mut next_run = first_run;
        for (index, word) in self.words.iter_mut().enumerate() {
            let here = Self::load(&self.classes, simd, index, 0);
            let members = !here.simd_eq(0).to_bitmask();
            let like_left = here.simd_eq(Self::load(&self.classes, simd, index, -1)).to_bitmask();
            let like_right = here.simd_eq(Self::load(&self.classes, simd, index, 1)).to_bitmask();
            let starts = members & !(like_left & joins);
            *word = Word { starts, ends: members & !(like_right & joins), next_run };
            next_run += starts.count_ones();
        }
        self.runs = first_run..next_run;
    }

    /// Writes the length of each run.
    #[inline(always)]
    pub fn measure(&self, lengths: &mut [u32]) {
        let (mut started, mut ended) = (0, 0);
        for (column, word) in (0..).step_by(WORD).zip(&self.words) {
            let (mut starts, mut ends) = (word.starts, word.ends);
            // A run that began in an earlier word ends first. Then they come in pairs.
            if started > ended && ends != 0 {
                lengths[ended] = column + pop(&mut ends) as u32 + 1 - lengths[ended];
                ended += 1;
            }
            while ends != 0 {
                lengths[ended] = (pop(&mut ends) + 1 - pop(&mut starts)) as u32;
                (started, ended) = (started + 1, ended + 1);
            }
            if starts != 0 {
                lengths[started] = column + starts.trailing_zeros();
                started += 1;
            }
        }
    }

    /// Reports the pairs of a run here and a run in `upper` that `link` joins, leaving out most
    /// repeats.
    #[inline(always)]
    pub fn contacts<S: Simd>(
        &self,
        simd: S,
        upper: &Row,
        link: Link,
        mut report: impl FnMut(u32, u32),
    ) {
        let right = link.right;
        let first = (-right).max(0) as usize / WORD;
        let end = (self.width - right.max(0) as usize).div_ceil(WORD);
        for index in first..end {
            let word = self.words[index];
            let here = Self::load(&self.classes, simd, index, 0);
            let alike = here.simd_eq(Self::load(&upper.classes, simd, index, right)).to_bitmask();
            let mut contacts = if link.corners_only {
                let nearer = Self::load(&upper.classes, simd, index, right - right.signum());
                let corners = if right < 0 { word.starts } else { word.ends };
                alike & corners & !here.simd_eq(nearer).to_bitmask()
            } else {
                alike & (word.starts | !(alike << 1)) & !here.simd_eq(0).to_bitmask()
            };
            while contacts != 0 {
                let bit = pop(&mut contacts);
                let column = (index * WORD + bit).wrapping_add_signed(right);
                report(word.run_at(bit), upper.words[column / WORD].run_at(column % WORD));
            }
        }
    }
}

/// Clears the lowest set bit, and returns its place.
#[inline(always)]
fn pop(bits: &mut u64) -> usize {
    let place = bits.trailing_zeros();
    *bits &= bits.wrapping_sub(1);
    place as usize
}
