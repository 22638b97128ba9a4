//! States that are a few words each. A list of them is one flat slice of words.

mod store;

pub use store::Store;

/// Where a field, or a run of fields, lies in a state. It never straddles two words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Window {
    pub word: u32,
    pub shift: u32,
    /// Before it is shifted.
    pub mask: u64,
}

impl Window {
    /// Windows for fields with these numbers of values, and how many words they take. Up to 8,
    /// that is a power of two.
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
        let (windows, words) = (sizes.map(window).collect(), word as usize + 1);
        (windows, if words <= 8 { words.next_power_of_two() } else { words })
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

/// Starts to fetch an item that will soon be needed.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing, whatever the address, and every x86-64 has it.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
