//! Variables with their ranges evaluated, and their places in a state.

use std::ops::Range;
use std::sync::OnceLock;

use hashbrown::HashMap;

use crate::{List, Rules, Value};

/// An index into [`crate::State::values`].
pub type Slot = usize;

/// A list of distinct values in which any is found quickly.
#[derive(Clone, Debug)]
pub struct Domain {
    list: List,
    positions: OnceLock<HashMap<Value, u64>>,
}

impl Domain {
    pub fn new(list: List) -> Self {
        Self { list, positions: OnceLock::new() }
    }

    pub fn list(&self) -> &List {
        &self.list
    }

    pub fn show(&self, rules: &Rules) -> String {
        rules.show(&Value::List(self.list.clone()))
    }

    pub fn size(&self) -> u64 {
        self.list.len()
    }

    /// The value at a position that is below the size.
    #[inline(always)]
    pub fn value(&self, position: u64) -> Value {
        self.list.get(position).expect("a position within the domain")
    }

    #[inline]
    pub fn position(&self, value: &Value) -> Option<u64> {
        const SCANNED: usize = 8;
        const DEAR_TO_INDEX: usize = 1 << 12;
        // A big graph's numbered nodes are in order, and few are ever looked up.
        if let (List::Items(items), Value::Int(number)) = (&self.list, value)
            && items.len() >= DEAR_TO_INDEX
            && self.positions.get().is_none()
            && let Ok(at) = items.binary_search_by_key(&Some(*number), |item| item.as_int().ok())
        {
            return Some(at as u64);
        }
        match &self.list {
            List::Items(items) if items.len() > SCANNED => self
                .positions
                .get_or_init(|| items.iter().cloned().zip(0..).collect())
                .get(value)
                .copied(),
            list => list.position(value),
        }
    }
}

/// One `var` or `choose`. Its slots are consecutive, and the last index runs fastest.
#[derive(Clone, Debug)]
pub struct Variable {
    pub indices: Vec<Domain>,
    pub range: Domain,
    pub first_slot: Slot,
}

impl Variable {
    pub fn slots(&self) -> Range<Slot> {
        let count: u64 = self.indices.iter().map(Domain::size).product();
        self.first_slot..self.first_slot + count as usize
    }

    /// The indices that pick one of its slots.
    pub fn indices_of(&self, slot: Slot) -> Vec<Value> {
        let mut rest = (slot - self.first_slot) as u64;
        let mut indices = vec![];
        for index in self.indices.iter().rev() {
            indices.insert(0, index.value(rest % index.size()));
            rest /= index.size();
        }
        indices
    }
}
