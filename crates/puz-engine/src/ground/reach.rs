//! The values that each field can ever have, found as if fields were independent.

use search_core::{Budget, Limit};

use super::{Action, Bounds, System, Term, Terms};

/// Some of a field's values. A field with very many is taken to have them all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueSet {
    bounds: Bounds,
    members: Option<Vec<bool>>,
}

impl ValueSet {
    const MOST_LISTED: u64 = 1 << 12;

    pub fn of(bounds: Bounds, values: impl IntoIterator<Item = i64>) -> Self {
        let mut set = Self {
            bounds,
            members: (bounds.size() <= Self::MOST_LISTED)
                .then(|| vec![false; bounds.size() as usize]),
        };
        set.extend(values);
        set
    }

    pub fn every(bounds: Bounds) -> Self {
        Self::of(bounds, bounds.values().take(Self::MOST_LISTED as usize))
    }

    pub fn contains(&self, value: i64) -> bool {
        self.bounds.contains(value)
            && self
                .members
                .as_ref()
                .is_none_or(|members| members[(value - self.bounds.low) as usize])
    }

    /// In order.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = i64> {
        self.bounds.values().filter(|&value| self.contains(value))
    }

    pub fn hull(&self) -> Bounds {
        Bounds::new(
            self.values().next().unwrap_or(self.bounds.low),
            self.values().next_back().unwrap_or(self.bounds.low),
        )
    }

    /// Whether some value between its lowest and its highest is missing.
    pub fn has_gaps(&self) -> bool {
        self.members.is_some() && self.values().count() as u64 != self.hull().size()
    }

    /// Says whether any was new.
    fn extend(&mut self, values: impl IntoIterator<Item = i64>) -> bool {
        let (bounds, Some(members)) = (self.bounds, &mut self.members) else { return false };
        let values = values.into_iter().filter(|&value| bounds.contains(value));
        values.fold(false, |grew, value| {
            !std::mem::replace(&mut members[(value - bounds.low) as usize], true) | grew
        })
    }
}

/// Grows each field's starting values until no action adds to them.
pub fn reachable(
    system: &System,
    mut sets: Vec<ValueSet>,
    budget: &Budget,
) -> Result<Vec<ValueSet>, Limit> {
    let (terms, mut meter) = (&system.terms, budget.meter());
    let actions: Vec<_> = system.actions().collect();
    let mut readers = vec![vec![]; sets.len() + 2];
    for (index, action) in actions.iter().enumerate() {
        let read = terms
            .conjuncts(action.guard)
            .into_iter()
            .chain(action.effects.iter().map(|effect| effect.1));
        read.filter_map(|term| terms.only_field(term)).for_each(|field| readers[field].push(index));
    }
    let (mut waiting, mut is_waiting): (std::collections::VecDeque<_>, _) =
        ((0..actions.len()).collect(), vec![true; actions.len()]);
    while let Some(index) = waiting.pop_front() {
        meter.work(16 + actions[index].effects.len() as u64)?;
        is_waiting[index] = false;
        for (field, values) in outcomes(terms, actions[index], &sets) {
            if sets[field].extend(values) {
                waiting.extend(
                    readers[field]
                        .iter()
                        .filter(|&&reader| !std::mem::replace(&mut is_waiting[reader], true)),
                );
            }
        }
    }
    Ok(sets)
}

/// What an action may give to each field that it sets.
fn outcomes(terms: &Terms, action: &Action, sets: &[ValueSet]) -> Vec<(usize, Vec<i64>)> {
    let with_field = |test| Some((terms.only_field(test)?, test));
    let mut tests: Vec<_> =
        terms.conjuncts(action.guard).into_iter().filter_map(with_field).collect();
    tests.sort_unstable();
    let allowed = |term: Term| {
        let field = terms
            .only_field(term)
            .filter(|&field| sets.get(field).is_some_and(|set| set.members.is_some()))?;
        let later = &tests[tests.partition_point(|test| test.0 < field)..];
        let own = &later[..later.partition_point(|test| test.0 == field)];
        let passes = move |&value: &i64| own.iter().all(|test| terms.value_at(test.1, value) == 1);
        Some(sets[field].values().filter(passes))
    };
    if tests
        .iter()
        .any(|&(_, test)| allowed(test).is_some_and(|mut values| values.next().is_none()))
    {
        return vec![];
    }
    let listed = action.effects.iter().filter(|effect| sets[effect.0].members.is_some());
    let values = |&(field, term): &(usize, Term)| match allowed(term) {
        Some(values) => (field, values.map(|value| terms.value_at(term, value)).collect()),
        None => (
            field,
            sets[field]
                .bounds
                .values()
                .filter(|&value| terms.bounds(term).contains(value))
                .collect(),
        ),
    };
    listed.map(values).collect()
}
