//! States that are a few words each. A list of them is one flat slice of words.

mod census;
mod dense;
mod flips;
mod fold;
mod images;
mod operators;
mod path;
mod product;
mod ranking;
mod seen;
mod stage;
mod store;
mod wave;

pub use census::{Layers, Survey, survey};
pub use dense::Dense;
pub use flips::Flips;
pub use fold::Fold;
pub use images::Images;
pub use operators::{Edit, Operators, OperatorsBuilder};
pub use path::{OtherEnd, Route, shortest_route};
pub use product::Product;
pub use ranking::{Digit, Ranking};
pub use stage::{Chain, Failed, Pure, Stage, Trouble, Worker};
pub use store::Store;
pub use wave::{Recall, Wave};

/// How many states a kernel takes at a time. Its scratch arrays are indexed by a byte.
const BATCH: usize = 256;

/// Compiles an expression once for each of the commonest widths of a state, and once for the rest.
macro_rules! by_width {
    ($width:expr, $words:ident => $body:expr) => {
        match $width {
            1 => {
                let $words = 1;
                $body
            }
            2 => {
                let $words = 2;
                $body
            }
            $words => $body,
        }
    };
}
use by_width;

/// Where a field, or a run of fields, lies in a state. It never straddles two words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Window {
    pub word: u32,
    pub shift: u32,
    /// Before it is shifted.
    pub mask: u64,
}

impl Window {
    /// Windows for fields with these numbers of values, and how many words they take.
    pub fn side_by_side(sizes: impl Iterator<Item = u64>) -> (Vec<Self>, usize) {
        let (mut word, mut used) = (0, 0);
        let window = |size: u64| {
            let bits = size.next_power_of_two().trailing_zeros().max(1);
            if used + bits > u64::BITS {
                (word, used) = (word + 1, 0);
            }
            used += bits;
            Self { word, shift: used - bits, mask: (1 << bits) - 1 }
        };
        (sizes.map(window).collect(), word as usize + 1)
    }

    #[inline(always)]
    pub fn read(self, state: &[u64]) -> u64 {
        state[self.word as usize] >> self.shift & self.mask
    }

    #[inline(always)]
    pub fn write(self, state: &mut [u64], value: u64) {
        let word = &mut state[self.word as usize];
        *word = *word & !(self.mask << self.shift) | value << self.shift;
    }

    pub fn bits(self) -> u32 {
        self.mask.count_ones()
    }
}

/// Its high bits are the best mixed.
#[inline(always)]
fn hash(state: &[u64]) -> u64 {
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
    state.iter().fold(0, |hash: u64, &word| {
        let sum = hash.rotate_left(29) ^ word;
        (sum ^ sum >> 31).wrapping_mul(ODD)
    })
}
