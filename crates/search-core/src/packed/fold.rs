//! A function of a state that combines one entry for each field, looked up a byte or so at a time.

use super::Window;

#[derive(Clone, Debug)]
pub struct Fold<T> {
    /// Runs of neighbouring fields, with an entry for each pattern of their bits.
    runs: Vec<(Window, Vec<T>)>,
}

impl<T: Copy> Fold<T> {
    const WIDEST_RUN: u32 = 9;

    /// Takes fields in the order in which they lie, each with an entry for each of its codes.
    pub fn new<'a>(
        fields: impl IntoIterator<Item = (Window, &'a [T])>,
        combine: impl Fn(T, T) -> T,
    ) -> Self
    where
        T: 'a,
    {
        let mut runs: Vec<(Window, Vec<T>)> = vec![];
        for (field, entries) in fields {
            let entries =
                (0..=field.mask as usize).map(|code| entries[code.min(entries.len() - 1)]);
            match runs.last_mut() {
                Some((run, table))
                    if run.word == field.word
                        && field.shift + field.bits() - run.shift <= Self::WIDEST_RUN =>
                {
                    let below = 1 << (field.shift - run.shift);
                    while table.len() < below {
                        table.extend_from_within(..);
                    }
                    let mut wider = Vec::with_capacity(below << field.bits());
                    entries
                        .for_each(|entry| wider.extend(table.iter().map(|&it| combine(it, entry))));
                    (run.mask, *table) = (wider.len() as u64 - 1, wider);
                }
                _ => runs.push((field, entries.collect())),
            }
        }
        Self { runs }
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    #[inline(always)]
    pub fn of(&self, state: &[u64], first: T, combine: impl Fn(T, T) -> T) -> T {
        let entries = self.runs.iter().map(|(run, table)| table[run.read(state) as usize]);
        entries.fold(first, combine)
    }

    /// Combines each state's entries into its result.
    #[inline(always)]
    pub fn gather(
        &self,
        states: &[u64],
        words: usize,
        results: &mut [T],
        combine: impl Fn(T, T) -> T,
    ) {
        for (run, table) in &self.runs {
            let (word, table) = (if words == 1 { 0 } else { run.word as usize }, &table[..]);
            assert!(word < words && !table.is_empty());
            let (shift, mask) = (run.shift, table.len() - 1);
            for (result, state) in results.iter_mut().zip(states.chunks_exact(words)) {
                *result = combine(*result, table[(state[word] >> shift) as usize & mask]);
            }
        }
    }
}
