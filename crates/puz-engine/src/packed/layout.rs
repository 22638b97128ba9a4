//! Where each field lies in the words of a state.
//!
//! A state is a row of digits. First come those that are one field each, and then any that say where
//! whole pieces stand, in place of the fields of the cells.

use search_core::Lists;
use search_core::packed::Window;
use smallvec::SmallVec;

use crate::ground::{FieldId, ValueSet};

/// The values that a field can have. What is stored is a value's place among them: its code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alphabet {
    lowest: i64,
    pub count: u64,
    /// Empty unless there are gaps between the values.
    values: Vec<i64>,
    /// The code of each number from the lowest value to the highest, likewise.
    codes: Vec<u64>,
}

impl Alphabet {
    pub fn new(set: &ValueSet) -> Self {
        let hull = set.hull();
        match set.has_gaps() {
            true => Self::listed(set.values()),
            false => Self { lowest: hull.low, count: hull.size(), values: vec![], codes: vec![] },
        }
    }

    /// They come in order.
    pub fn listed(values: impl Iterator<Item = i64>) -> Self {
        let (mut values, mut codes) = (values.collect::<Vec<_>>(), vec![]);
        let (lowest, highest, count) = (values[0], values[values.len() - 1], values.len() as u64);
        if highest.abs_diff(lowest) < count {
            values.clear();
        } else {
            codes.extend(
                (lowest..=highest).map(|number| values.partition_point(|&it| it < number) as u64),
            );
        }
        Self { lowest, count, values, codes }
    }

    #[inline]
    pub fn code(&self, value: i64) -> u64 {
        let offset = value.wrapping_sub(self.lowest) as u64;
        self.codes.get(offset as usize).copied().unwrap_or(offset)
    }

    #[inline]
    pub fn value(&self, code: u64) -> i64 {
        self.values.get(code as usize).copied().unwrap_or(self.lowest + code as i64)
    }

    pub fn values(&self) -> impl Iterator<Item = i64> {
        (0..self.count).map(|code| self.value(code))
    }
}

/// The cells of one piece and their values, with its first cell first.
pub type Cells = SmallVec<(FieldId, i64), 4>;

/// A digit that says where a lone piece stands, or else whether one of several stands at one place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Holder {
    /// For each code, the cells that are then covered.
    pub covered: Vec<Cells>,
    /// For one of several, the pieces that it is among, if their number never changes.
    pub flock: Option<usize>,
}

/// A code of a digit that gives a cell a value.
#[derive(Clone, Copy, Debug)]
pub struct Cover {
    pub value: i64,
    pub digit: usize,
    pub code: usize,
    pub is_first: bool,
}

#[derive(Debug)]
pub struct Layout {
    /// One for each digit.
    pub windows: Vec<Window>,
    /// The fields that are digits.
    pub plain: Vec<(FieldId, Alphabet)>,
    pub holders: Vec<Holder>,
    digit_of: Vec<Option<usize>>,
    /// For each field. A cell that has covers is empty unless one of them holds.
    pub covers: Lists<Cover>,
    /// A value for each field, which is right for those that never change.
    pub constants: Vec<i64>,
    pub words: usize,
}

impl Layout {
    pub fn new(
        constants: Vec<i64>,
        mut plain: Vec<(FieldId, Alphabet)>,
        holders: Vec<Holder>,
    ) -> Self {
        plain.retain(|(_, alphabet)| alphabet.count > 1);
        let (mut digit_of, mut covers) = (vec![None; constants.len()], vec![]);
        plain.iter().enumerate().for_each(|(digit, &(field, _))| digit_of[field] = Some(digit));
        for (digit, holder) in (plain.len()..).zip(&holders) {
            for (code, cells) in holder.covered.iter().enumerate() {
                for (at, &(field, value)) in cells.iter().enumerate() {
                    covers.push((field, Cover { value, digit, code, is_first: at == 0 }));
                }
            }
        }
        let covers = Lists::grouped(constants.len(), covers.iter().copied());
        let mut layout =
            Self { windows: vec![], plain, holders, digit_of, covers, constants, words: 0 };
        (layout.windows, layout.words) = Window::side_by_side(layout.sizes());
        layout
    }

    /// How many codes each digit has.
    pub fn sizes(&self) -> impl Iterator<Item = u64> {
        let holders = self.holders.iter().map(|holder| holder.covered.len() as u64);
        self.plain.iter().map(|(_, alphabet)| alphabet.count).chain(holders)
    }

    pub fn bits(&self) -> u32 {
        self.windows.iter().map(|window| window.bits()).sum()
    }

    /// The digit that is this field.
    #[inline]
    pub fn digit(&self, field: FieldId) -> Option<(usize, &Alphabet)> {
        self.digit_of[field].map(|digit| (digit, &self.plain[digit].1))
    }

    /// Appends a state to a list.
    #[inline]
    pub fn pack(&self, fields: &[i64], states: &mut Vec<u64>) {
        let first = states.len();
        states.resize(first + self.words, 0);
        let plain = self.plain.iter().map(|(field, alphabet)| alphabet.code(fields[*field]));
        let stands = |cells: &Cells| cells.first().is_some_and(|it| fields[it.0] == it.1);
        let holders =
            self.holders.iter().map(|it| it.covered.iter().position(stands).unwrap_or(0) as u64);
        for (window, code) in self.windows.iter().zip(plain.chain(holders)) {
            states[first + window.word as usize] |= code << window.shift;
        }
    }

    /// Sets a field that no holder covers.
    #[inline]
    pub fn set(&self, state: &mut [u64], field: FieldId, value: i64) {
        if let Some((digit, alphabet)) = self.digit(field) {
            self.windows[digit].write(state, alphabet.code(value));
        }
    }

    /// Sets the fields that vary. The others must hold the [`constants`](Self::constants) already.
    #[inline]
    pub fn unpack(&self, state: &[u64], fields: &mut [i64]) {
        for ((field, alphabet), window) in self.plain.iter().zip(&self.windows) {
            fields[*field] = alphabet.value(window.read(state));
        }
        if self.holders.is_empty() {
            return;
        }
        fields
            .iter_mut()
            .zip(self.covers.iter())
            .filter(|it| !it.1.is_empty())
            .for_each(|it| *it.0 = 0);
        for (holder, window) in self.holders.iter().zip(&self.windows[self.plain.len()..]) {
            holder.covered[window.read(state) as usize].iter().for_each(|it| fields[it.0] = it.1);
        }
    }
}
