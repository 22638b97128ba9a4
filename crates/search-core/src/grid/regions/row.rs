//! One row as runs of like cells, and the contacts between two rows, found a word at a time.
//!
//! Where only touching cells of one class join, a [`Row`] is two rows of the board. Each column of
//! it is then all of a piece, so its runs are fewer and half of the contacts are never looked for.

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
    /// If rows are taken in pairs: whether a cell joins the one up and left, and up and right.
    pub paired: Option<[bool; 2]>,
}

impl Links {
    pub fn new(shape: Shape, steps: &[Offset], has_one_class: bool) -> Self {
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
        let only_touching = pairs.iter().all(|&(up, right)| up <= 1 && right.abs() <= 1);
        let paired = (has_one_class && only_touching && side_by_side && has((1, 0)) && !shape.wrap)
            .then(|| [has((1, -1)), has((1, 1))]);
        let reach = pairs.last().map_or(0, |pair| pair.0);
        Self { links: links.collect(), side_by_side, reach, paired }
    }

    /// Each link, beside `item`.
    pub fn with<T: Copy>(&self, item: T) -> impl Iterator<Item = (T, Link)> {
        self.links.iter().map(move |&link| (item, link))
    }
}

/// The runs that start among 64 columns.
#[derive(Clone, Copy, Default)]
struct Word {
    starts: u64,
    /// The cells that are in a region, in the first row and in the second of a pair.
    members: [u64; 2],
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
    /// Empty unless it is a pair.
    second: Vec<u8>,
    words: Vec<Word>,
    pub runs: std::ops::Range<u32>,
}

impl Row {
    pub fn new(width: usize, links: &Links) -> Self {
        let words = vec![Word::default(); width.div_ceil(WORD)];
        let classes = vec![0; width + 2 * MARGIN];
        let second = if links.paired.is_some() { classes.clone() } else { Vec::new() };
        Self { width, classes, second, words, runs: 0..0 }
    }

    #[inline(always)]
    fn load<S: Simd>(classes: &[u8], simd: S, word: usize, right: isize) -> u8x64<S> {
        u8x64::from_slice(
            simd,
            &classes[(MARGIN + word * WORD).wrapping_add_signed(right)..][..WORD],
        )
    }

    #[inline(always)]
    fn alike<S: Simd>(here: u8x64<S>, classes: &[u8], word: usize, right: isize) -> u64 {
        here.simd_eq(Self::load(classes, here.simd, word, right)).to_bitmask()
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
        let joins = |joins| if joins { u64::MAX } else { 0 };
        let mut next_run = first_run;
        let mut word = |starts: u64, members| {
            next_run += starts.count_ones();
            Word { starts, members, next_run: next_run - starts.count_ones() }
        };
        if let Some([up_left, up_right]) = links.paired {
            classes.read_row(2 * number, &mut self.classes[MARGIN..][..self.width]);
            match &mut self.second[MARGIN..][..self.width] {
                second if (2 * number + 1) * self.width == classes.codes.len() => second.fill(0),
                second => classes.read_row(2 * number + 1, second),
            }
            let mut before = [0; 2];
            for (index, slot) in self.words.iter_mut().enumerate() {
                let top = !Self::load(&self.classes, simd, index, 0).simd_eq(0).to_bitmask();
                let bottom = !Self::load(&self.second, simd, index, 0).simd_eq(0).to_bitmask();
                let top_left = top << 1 | before[0] >> (WORD - 1);
                let bottom_left = bottom << 1 | before[1] >> (WORD - 1);
                let joined = top & (top_left | bottom_left & joins(up_right))
                    | bottom & (bottom_left | top_left & joins(up_left));
                before = [top, bottom];
                *slot = word((top | bottom) & !joined, before);
            }
        } else {
            classes.read_row(number, &mut self.classes[MARGIN..][..self.width]);
            for (index, slot) in self.words.iter_mut().enumerate() {
                let here = Self::load(&self.classes, simd, index, 0);
                let members = !here.simd_eq(0).to_bitmask();
                let alike = Self::alike(here, &self.classes, index, -1);
                *slot = word(members & !(alike & joins(links.side_by_side)), [members, 0]);
            }
        }
        self.runs = first_run..next_run;
    }

    /// Writes how many cells each run has.
    #[inline(always)]
    pub fn measure(&self, sizes: &mut [u32]) {
        let (mut run, mut total) = (0, 0);
        for &Word { mut starts, members: [top, bottom], .. } in &self.words {
            while starts != 0 {
                let earlier = (1 << pop(&mut starts)) - 1;
                sizes[run] = total + (top & earlier).count_ones() + (bottom & earlier).count_ones();
                run += 1;
            }
            total += top.count_ones() + bottom.count_ones();
        }
        // So far each is the number of cells before it.
        for run in 1..sizes.len() {
            sizes[run - 1] = sizes[run] - sizes[run - 1];
        }
        if let Some(last) = sizes.last_mut() {
            *last = total - *last;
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
        let above = if upper.second.is_empty() { &upper.classes } else { &upper.second };
        for index in first..end {
            let word = self.words[index];
            let here = Self::load(&self.classes, simd, index, 0);
            let alike = word.members[0] & Self::alike(here, above, index, right);
            let mut contacts = if link.corners_only {
                alike
                    & !Self::alike(here, &self.classes, index, right.signum())
                    & !Self::alike(here, above, index, right - right.signum())
            } else {
                alike & (word.starts | !(alike << 1))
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
