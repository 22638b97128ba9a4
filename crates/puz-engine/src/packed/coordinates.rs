//! Moves that are always legal and only shuffle places, as tables on a few small coordinates.
//!
//! Places form a piece if no sequence of moves leaves one of them where it is and moves another. Which
//! piece is where is then one coordinate, and how the pieces are turned is another.

use hashbrown::HashMap;
use search_core::packed::{Product, Store};
use search_core::{Budget, DisjointSets, Limit};

use super::Packing;
use crate::ground::{Symbol, Write};

const MOST_DIGITS: usize = 128;
const MOST_MOVES: usize = 256;
/// In the table of one coordinate.
const MOST_ENTRIES: usize = 1 << 22;

/// For each digit: where its symbol goes, and the write that takes it there.
type Shuffle = Vec<(usize, Write)>;
/// Some digits, in order, with what they hold.
type Stickers = Vec<(usize, Symbol)>;

/// A view of some digits that the moves shuffle as they do the symbols.
struct Coordinate {
    digits: Vec<usize>,
    /// Each value, as a byte for each of the digits.
    values: Store,
}

pub struct Coordinates {
    pub product: Product,
    /// In pairs: which piece each digit is part of, and whether it holds that piece's mark.
    coordinates: Vec<Coordinate>,
    /// The digits of each place for a piece.
    seats: Vec<Vec<usize>>,
    /// For a piece, and the marks on the digits of its seat.
    stickers: HashMap<(u8, Stickers), Stickers>,
}

impl Coordinates {
    /// The start is 0.
    pub fn new(packing: &Packing) -> Result<Option<Self>, Limit> {
        let Some((shuffles, start)) = shuffles(packing) else { return Ok(None) };
        let (orbit, seats) = seats(&shuffles, start.len());
        let (mut names, mut marks) = (start.clone(), vec![0; start.len()]);
        let (mut stickers, mut known) = (HashMap::new(), HashMap::new());
        for (name, seat) in (0..).zip(&seats) {
            let piece: Stickers = seat.iter().map(|&digit| (digit, start[digit])).collect();
            // A digit whose symbol changes on its way is a piece by itself, named by that symbol.
            if is_mapped(&shuffles, &orbit, seat[0]) {
                continue;
            }
            marked(&piece, &orbit).into_iter().for_each(|(digit, mark)| marks[digit] = mark);
            let mut waiting = vec![piece.clone()];
            while let Some(piece) = waiting.pop() {
                if known.try_insert(piece.clone(), name).is_ok() {
                    waiting.extend(shuffles.iter().map(|shuffle| shuffled(&piece, shuffle)));
                    if stickers.insert((name, marked(&piece, &orbit)), piece).is_some() {
                        return Ok(None);
                    }
                }
            }
            seat.iter().for_each(|&digit| names[digit] = known[&piece]);
        }
        let track = |seat: &Vec<usize>| seat.iter().map(|&digit| orbit[digit]).min();
        let mut sorted: Vec<_> = seats.iter().collect();
        sorted.sort_by_key(|seat| track(seat));
        // One coordinate would be the whole search over again.
        if track(sorted[0]) == track(sorted[sorted.len() - 1]) && seats.len() == start.len() {
            return Ok(None);
        }
        let (mut coordinates, mut tables) = (vec![], vec![]);
        for seats in sorted.chunk_by(|a, b| track(a) == track(b)) {
            let digits: Vec<_> = seats.iter().flat_map(|seat| seat.iter().copied()).collect();
            for (start, is_named) in [(&names, true), (&marks, false)] {
                let mut coordinate = Coordinate {
                    values: Store::new(digits.len().div_ceil(8)),
                    digits: digits.clone(),
                };
                let Some(table) =
                    coordinate.tabulate(start, is_named, &shuffles, packing.job.budget)?
                else {
                    return Ok(None);
                };
                coordinates.push(coordinate);
                tables.push(table);
            }
        }
        Ok(Product::new(shuffles.len(), tables).map(|product| Self {
            product,
            coordinates,
            seats,
            stickers,
        }))
    }

    /// Appends the packed state that has these coordinates.
    pub fn pack(&self, state: u64, packing: &Packing, out: &mut Vec<u64>) {
        let layout = &packing.format.layout;
        let mut views = [vec![0; layout.plain.len()], vec![0; layout.plain.len()]];
        for (at, (coordinate, value)) in
            self.coordinates.iter().zip(self.product.coordinates(state)).enumerate()
        {
            let bytes = coordinate.values.state(value).iter().flat_map(|word| word.to_le_bytes());
            coordinate
                .digits
                .iter()
                .zip(bytes)
                .for_each(|(&digit, byte)| views[at % 2][digit] = byte);
        }
        let ([names, marks], mut fields) = (views, layout.constants.clone());
        let bases = packing.format.tables.iter().flat_map(|tables| &tables.rewrites.bases);
        let bases: Vec<_> = bases.copied().collect();
        for seat in &self.seats {
            let key = (names[seat[0]], seat.iter().map(|&digit| (digit, marks[digit])).collect());
            for &(digit, symbol) in self.stickers.get(&key).unwrap_or(&vec![(seat[0], key.0)]) {
                let field = layout.plain[digit].0;
                fields[field] = (symbol - bases[field]).into();
            }
        }
        layout.pack(&fields, out);
    }
}

impl Coordinate {
    /// Numbers the values that the start reaches, and gives a row of results for each.
    fn tabulate(
        &mut self,
        start: &[u8],
        is_named: bool,
        shuffles: &[Shuffle],
        budget: &Budget,
    ) -> Result<Option<Vec<u32>>, Limit> {
        let (words, mut index_of) = (self.digits.len().div_ceil(8), vec![0; start.len()]);
        self.digits.iter().enumerate().for_each(|(index, &digit)| index_of[digit] = index);
        let put = |state: &mut [u64], index: usize, byte: u8| {
            state[index / 8] |= u64::from(byte) << (index % 8 * 8)
        };
        let (mut found, mut table, mut meter) = (vec![0; words], vec![], budget.meter());
        self.digits.iter().for_each(|&digit| put(&mut found, index_of[digit], start[digit]));
        self.values.number(&found, budget, drop)?;
        while table.len() < self.values.count() * shuffles.len() {
            if self.values.count() * shuffles.len() > MOST_ENTRIES {
                return Ok(None);
            }
            meter.work(shuffles.len() as u64)?;
            found.clear();
            found.resize(words * shuffles.len(), 0);
            let value = self.values.state((table.len() / shuffles.len()) as u32);
            for (&digit, byte) in
                self.digits.iter().zip(value.iter().flat_map(|word| word.to_le_bytes()))
            {
                for (next, shuffle) in found.chunks_exact_mut(words).zip(shuffles) {
                    let (to, write) = &shuffle[digit];
                    put(next, index_of[*to], if is_named { write.result(byte) } else { byte });
                }
            }
            self.values.number(&found, budget, |node| table.push(node))?;
        }
        Ok(Some(table))
    }
}

/// The moves and the start, digit by digit, if each move is a shuffle.
fn shuffles(packing: &Packing) -> Option<(Vec<Shuffle>, Vec<Symbol>)> {
    let (layout, tables) = (&packing.format.layout, packing.bare_tables()?);
    let (held, count) = (tables.held(), layout.plain.len());
    if !layout.holders.is_empty()
        || packing.starts.len() > layout.words
        || !tables.rewrites.is_exact
        || !(1..=MOST_DIGITS).contains(&count)
        || !(1..=MOST_MOVES).contains(&tables.costs.len())
    {
        return None;
    }
    let mut shuffles = vec![];
    for rule in tables.rules().map(|rule| rule.within(held)) {
        let mut shuffle: Shuffle = (0..count).map(|digit| (digit, Write::Copy(0))).collect();
        for &(place, test) in &rule.tests {
            let [(to, write)] = rule.readers(place).collect::<Vec<_>>()[..] else { return None };
            if test != held[place] || !rule.writes_to(place) {
                return None;
            }
            shuffle[layout.digit(place)?.0] = (layout.digit(*to)?.0, write.clone());
        }
        shuffles.push(shuffle);
    }
    let fields = packing.fields(&packing.starts);
    let start =
        layout.plain.iter().map(|&(place, _)| tables.rewrites.bases[place] + fields[place] as u8);
    Some((shuffles, start.collect()))
}

fn is_mapped(shuffles: &[Shuffle], orbit: &[u32], digit: usize) -> bool {
    let mut steps = shuffles.iter().flatten();
    steps.any(|(to, write)| orbit[*to] == orbit[digit] && matches!(write, Write::Mapped(..)))
}

/// Each digit's orbit, and the digits of each place for a piece.
fn seats(shuffles: &[Shuffle], count: usize) -> (Vec<u32>, Vec<Vec<usize>>) {
    let pair = |first: usize, second: usize| (first * count + second) as u32;
    let mut pairs = DisjointSets::new(count * count);
    for shuffle in shuffles {
        for (first, second) in (0..count).flat_map(|first| (0..count).map(move |it| (first, it))) {
            pairs.join(pair(first, second), pair(shuffle[first].0, shuffle[second].0));
        }
    }
    let roots = pairs.roots();
    let mut sizes = vec![0; roots.len()];
    roots.iter().for_each(|&root| sizes[root as usize] += 1);
    let size = |first, second| sizes[roots[pair(first, second) as usize] as usize];
    let orbit: Vec<_> = (0..count).map(|digit| roots[pair(digit, digit) as usize]).collect();
    let is_mapped: Vec<_> = (0..count).map(|digit| is_mapped(shuffles, &orbit, digit)).collect();
    let are_joined = |a: usize, b: usize| {
        a == b
            || !is_mapped[a]
                && !is_mapped[b]
                && size(a, b) == size(a, a)
                && size(a, b) == size(b, b)
    };
    let seat = |digit| (0..count).filter(|&other| are_joined(digit, other)).collect::<Vec<_>>();
    let seats =
        (0..count).map(|digit| (digit, seat(digit))).filter(|(digit, seat)| seat[0] == *digit);
    (orbit, seats.map(|(_, seat)| seat).collect())
}

fn shuffled(piece: &Stickers, shuffle: &Shuffle) -> Stickers {
    let mut moved: Stickers =
        piece.iter().map(|&(digit, symbol)| (shuffle[digit].0, symbol)).collect();
    moved.sort_unstable();
    moved
}

/// Marks the least symbol in the first orbit, wherever the piece has it.
fn marked(piece: &Stickers, orbit: &[u32]) -> Stickers {
    let least = piece.iter().map(|&(digit, symbol)| (orbit[digit], symbol)).min();
    piece
        .iter()
        .map(|&(digit, symbol)| (digit, (Some((orbit[digit], symbol)) == least).into()))
        .collect()
}
