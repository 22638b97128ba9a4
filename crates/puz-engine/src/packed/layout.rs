//! Where each field lies in the words of a state.

use search_core::packed::Window;

use crate::ground::{FieldId, ValueSet};

/// The values that a field can have. What is stored is a value's place among them: its code.
#[derive(Clone, Debug)]
pub struct Alphabet {
    lowest: i64,
    count: u64,
    /// Empty unless there are gaps between the values.
    values: Vec<i64>,
    /// The code of each number from the lowest value to the highest, likewise.
    codes: Vec<u64>,
}

impl Alphabet {
    fn new(set: &ValueSet) -> Self {
        let hull = set.hull();
        let values: Vec<_> = if set.has_gaps() { set.values().collect() } else { vec![] };
        let numbers = hull.values().take_while(|_| !values.is_empty());
        let codes =
            numbers.map(|number| values.partition_point(|&it| it < number) as u64).collect();
        let count = if values.is_empty() { hull.size() } else { values.len() as u64 };
        Self { lowest: hull.low, count, values, codes }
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
}

/// A field that has more than one value.
#[derive(Clone, Debug)]
pub struct Place {
    pub field: FieldId,
    pub alphabet: Alphabet,
    pub window: Window,
}

#[derive(Debug)]
pub struct Layout {
    pub places: Vec<Place>,
    /// For each field, its index among the places.
    place_of: Vec<Option<usize>>,
    /// A value for each field, which is right for those with no place.
    pub constants: Vec<i64>,
    pub words: usize,
}

impl Layout {
    pub fn new(values: &[ValueSet]) -> Self {
        let alphabets: Vec<_> = values.iter().map(Alphabet::new).collect();
        let constants = alphabets.iter().map(|alphabet| alphabet.lowest).collect();
        let varying: Vec<_> =
            alphabets.into_iter().enumerate().filter(|(_, alphabet)| alphabet.count > 1).collect();
        let (windows, words) = Window::side_by_side(varying.iter().map(|entry| entry.1.count));
        let place = |((field, alphabet), window)| Place { field, alphabet, window };
        let places: Vec<_> = varying.into_iter().zip(windows).map(place).collect();
        let mut place_of = vec![None; values.len()];
        places.iter().enumerate().for_each(|(index, place)| place_of[place.field] = Some(index));
        Self { places, place_of, constants, words }
    }

    pub fn bits(&self) -> u32 {
        self.places.iter().map(|place| place.window.bits()).sum()
    }

    /// Appends a state to a list.
    #[inline]
    pub fn pack(&self, fields: &[i64], states: &mut Vec<u64>) {
        let first = states.len();
        states.resize(first + self.words, 0);
        for Place { field, alphabet, window } in &self.places {
            states[first + window.word as usize] |= alphabet.code(fields[*field]) << window.shift;
        }
    }

    #[inline]
    pub fn set(&self, state: &mut [u64], field: FieldId, value: i64) {
        if let Some(place) = self.place_of[field].map(|index| &self.places[index]) {
            place.window.write(state, place.alphabet.code(value));
        }
    }

    /// Sets the fields that vary. The others must hold the [`constants`](Self::constants) already.
    #[inline]
    pub fn unpack(&self, state: &[u64], fields: &mut [i64]) {
        for Place { field, alphabet, window } in &self.places {
            fields[*field] = alphabet.value(window.read(state));
        }
    }
}
