//! What the moves do to the number of each symbol: keep it, which lets states be ranked, or change it
//! in step, which tells a state's depth.

use crate::ground::Rule;
use search_core::packed::{Digit, Ranking};

use super::Packing;
use super::format::Tables;
use crate::ground::{Symbol, Symbols};

/// A ranking lists each code of a digit.
const MOST_CODES: u64 = 1 << 16;

/// For states of one word. `None` if there would be more than `most` ranks.
pub fn ranking(packing: &Packing, most: u64) -> Option<Ranking> {
    let layout = &packing.format.layout;
    if layout.words > 1 || layout.sizes().any(|size| size > MOST_CODES) {
        return None;
    }
    let blank = |(&window, size)| Digit { window, tallies: vec![None; size as usize] };
    let mut digits: Vec<_> = layout.windows.iter().zip(layout.sizes()).map(blank).collect();
    let mut tallies = 0;
    if let Some(tables) = packing.format.whole_tables() {
        for (places, symbol) in conserved(packing, tables) {
            for (digit, &(place, ref alphabet)) in places.iter().map(|&it| (it, &layout.plain[it]))
            {
                if tables.held()[place].contains(symbol) {
                    let code = alphabet.code((symbol - tables.rewrites.bases[place]).into());
                    digits[digit].tallies[code as usize] = Some(tallies);
                }
            }
            tallies += 1;
        }
    }
    let mut flocks = vec![];
    for (digit, holder) in digits[layout.plain.len()..].iter_mut().zip(&layout.holders) {
        let Some(flock) = holder.flock else { continue };
        flocks.extend((!flocks.contains(&flock)).then_some(flock));
        digit.tallies[1] = flocks.iter().position(|&it| it == flock).map(|at| tallies + at);
    }
    let totals = |&start: &u64| {
        let mut totals = vec![0; tallies + flocks.len()];
        let counted = digits.iter().filter_map(|it| it.tallies[it.window.read(&[start]) as usize]);
        counted.for_each(|tally| totals[tally] += 1);
        totals
    };
    let first = totals(&packing.starts[0]);
    packing
        .starts
        .iter()
        .all(|start| totals(start) == first)
        .then(|| Ranking::new(&digits, &first, most))?
}

/// Digits among which symbols pass, each time with a symbol of which they always hold as many.
fn conserved(packing: &Packing, tables: &Tables) -> Vec<(Vec<usize>, Symbol)> {
    let (plain, held) = (&packing.format.layout.plain, tables.held());
    let circuit = Rule::orbits(tables.rules(), held.len());
    let is_covered = |place: usize| !packing.format.layout.covers[place].is_empty();
    let mut digits: Vec<_> = (0..plain.len()).collect();
    digits.sort_by_key(|&digit| circuit[plain[digit].0]);
    let mut conserved = vec![];
    for digits in digits.chunk_by(|&a, &b| circuit[plain[a].0] == circuit[plain[b].0]) {
        let is_in = |place: usize| circuit[place] == circuit[plain[digits[0]].0];
        if (0..held.len()).any(|place| is_in(place) && is_covered(place)) {
            continue;
        }
        let symbols: Symbols = digits.iter().map(|&digit| held[plain[digit].0]).collect();
        let stays =
            |&symbol: &Symbol| tables.rules().all(|rule| rule.gain(symbol, held, is_in) == Some(0));
        let kept: Symbols = symbols.iter().filter(stays).collect();
        // If all are kept, the number of one follows from those of the others.
        conserved
            .extend(kept.iter().skip((kept == symbols).into()).map(|it| (digits.to_vec(), it)));
    }
    conserved
}

/// Whether every move adds as many of some symbol, or takes as many away.
pub fn is_graded(tables: &Tables) -> bool {
    let held = tables.held();
    held.iter().copied().collect::<Symbols>().iter().any(|symbol| {
        let mut gains = tables.rules().map(|rule| rule.gain(symbol, held, |_| true));
        gains
            .next()
            .flatten()
            .is_some_and(|first| first != 0 && gains.all(|gain| gain == Some(first)))
    })
}
