//! Stores where the pieces stand, where that is much shorter than what each cell holds.
//!
//! A stand is one piece at one place. Stands between which pieces move form a flock. A flock of one
//! piece is a digit, and any other is a bit for each stand, so interchangeable pieces have no order.

use std::borrow::Cow;

use search_core::DisjointSets;

use super::layout::{Cells, Holder};
use crate::ground::{Field, FieldId, Place, Rewrites, Rule, Symbols, View};

/// Tables have an entry for each code of a digit.
const MOST_CELLS: u32 = 1 << 10;

/// The cells whose pieces may change.
pub struct Board<'a> {
    view: &'a View,
    held: &'a [Symbols],
    empty: u8,
}

impl<'a> Board<'a> {
    pub fn new(view: &'a View, rewrites: &Rewrites, held: &'a [Symbols]) -> Option<Self> {
        (view.frame.cell_count() <= MOST_CELLS).then_some(Self {
            view,
            held,
            empty: rewrites.empty?,
        })
    }

    pub fn has(&self, place: Place) -> bool {
        matches!(self.view.fields[place].0, Field::Piece(_)) && self.held[place].count() > 1
    }

    /// The value of a piece or of a block's first cell, if that is the only symbol.
    fn head(&self, symbols: Symbols) -> Option<i64> {
        let value = (symbols.only()? - self.empty).into();
        self.view.palette.part(value).filter(|part| part.place == 0).map(|_| value)
    }

    /// In order.
    fn stands(&self) -> Vec<(FieldId, i64)> {
        let at = |place: Place| {
            self.held[place].iter().filter_map(move |it| Some((place, self.head(Symbols::of(it))?)))
        };
        (0..self.held.len()).filter(|&place| self.has(place)).flat_map(at).collect()
    }

    /// Whether a state would take more than a word by cells, and far less by pieces.
    pub fn is_sparse(&self, start: &[i64]) -> bool {
        let bits = |count: usize| count.next_power_of_two().ilog2() as usize;
        let cells = (0..self.held.len()).filter(|&place| self.has(place));
        let by_cells: usize = cells.map(|place| bits(self.held[place].count())).sum();
        let mut counts = vec![[0; 2]; self.view.palette.last_code() as usize + 1];
        for (place, value) in self.stands() {
            let [stands, pieces] = &mut counts[value as usize];
            (*stands, *pieces) = (*stands + 1, *pieces + usize::from(start[place] == value));
        }
        let by_pieces =
            |&[stands, pieces]: &[usize; 2]| if pieces == 1 { bits(stands) } else { stands };
        let is_shorter = 3 * counts.iter().map(by_pieces).sum::<usize>() <= 2 * by_cells;
        by_cells > 64 && (is_shorter || self.view.palette.has_blocks())
    }

    /// The same rules, each of which names every piece that it needs, moves or reads.
    pub fn pinned<'r>(&self, rules: impl Iterator<Item = &'r Rule>) -> Option<Vec<Cow<'r, Rule>>> {
        let is_loose = |rule: &Rule, place| match self.has(place) {
            true => {
                !rule.test(place).contains(self.empty)
                    || rule.writes_to(place)
                    || rule.readers(place).next().is_some()
            }
            false => rule.readers(place).any(|write| self.has(write.0)),
        };
        let mut pinned = vec![];
        for rule in rules {
            match rule.loose_place(self.held, is_loose) {
                Some(_) => {
                    pinned.extend(rule.cases(self.held, is_loose)?.into_iter().map(Cow::Owned))
                }
                None => pinned.push(Cow::Borrowed(rule)),
            }
        }
        Some(pinned)
    }

    pub fn holders(&self, pinned: &[Cow<Rule>], starts: &[Vec<i64>]) -> Option<Vec<Holder>> {
        let stands = self.stands();
        // Each rule's changes: the stand, and whether a piece comes or goes.
        let changes = |rule: &Rule, changes: &mut Vec<(u32, i32)>| {
            changes.clear();
            for (place, write) in rule.writes.iter().filter(|write| self.has(write.0)) {
                let before = rule.allowed(*place, self.held);
                for (symbols, sign) in [(before, -1), (rule.written(write, self.held), 1)] {
                    let stand =
                        self.head(symbols).and_then(|it| stands.binary_search(&(*place, it)).ok());
                    changes.extend(stand.map(|stand| (stand as u32, sign)));
                }
            }
        };
        let (mut flocks, mut unbalanced, mut own) =
            (DisjointSets::new(stands.len()), vec![], vec![]);
        for rule in pinned {
            changes(rule, &mut own);
            let value = |change: &(u32, i32)| stands[change.0 as usize].1;
            own.sort_unstable_by_key(value);
            for alike in own.chunk_by(|a, b| value(a) == value(b)) {
                alike.iter().for_each(|change| _ = flocks.join(alike[0].0, change.0));
                unbalanced
                    .extend((alike.iter().map(|it| it.1).sum::<i32>() != 0).then_some(alike[0].0));
            }
        }
        let mut is_conserved = vec![true; stands.len()];
        unbalanced.into_iter().for_each(|stand| is_conserved[flocks.find(stand) as usize] = false);
        let mut members: Vec<_> =
            (0..).zip(&stands).map(|(at, &it)| (flocks.find(at) as usize, it)).collect();
        members.sort_unstable();
        let mut holders = vec![];
        for flock in members.chunk_by(|a, b| a.0 == b.0) {
            let covered: Vec<_> =
                flock.iter().map(|it| self.covered(it.1)).collect::<Option<_>>()?;
            let id = is_conserved[flock[0].0].then_some(flock[0].0);
            let count =
                |start: &Vec<i64>| flock.iter().filter(|(_, it)| start[it.0] == it.1).count();
            if id.is_some() && starts.iter().all(|start| count(start) == 1) {
                holders.push(Holder { covered, flock: None });
            } else {
                let bit = |cells| Holder { covered: vec![Cells::new(), cells], flock: id };
                holders.extend(covered.into_iter().map(bit));
            }
        }
        // Neighbours on the board are tested together, so they should share a table.
        holders.sort_by_key(|holder| {
            (holder.covered.len() == 2, holder.covered.last().map(|it| it[0].0))
        });
        Some(holders)
    }

    fn covered(&self, (place, value): (FieldId, i64)) -> Option<Cells> {
        let (view, shape) = (self.view, &self.view.palette.part(value)?.shape);
        let Field::Piece(cell) = view.fields[place].0 else { return None };
        let part =
            |(&offset, value)| Some((view.id(Field::Piece(view.frame.step(cell, offset)?)), value));
        if shape.is_empty() {
            Some(Cells::from_iter([(place, value)]))
        } else {
            shape.iter().zip(value..).map(part).collect()
        }
    }
}
