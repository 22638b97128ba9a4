//! Sets with a bit for each member.

/// The positions of the bits that are set, from the lowest.
#[inline]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = word.lowest_one().map(|bit| bit as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}

#[inline]
pub fn members(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(at, &word)| ones(word).map(move |bit| 64 * at + bit))
}

#[inline]
pub fn has(words: &[u64], member: usize) -> bool {
    words[member / 64] >> (member % 64) & 1 == 1
}
