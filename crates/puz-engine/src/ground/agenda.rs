//! Actions as bytecode, filed so that a state tries only those that may match it.

use std::collections::BTreeMap;

use hashbrown::HashMap;
use search_core::Lists;

use super::{Action, Bytecode, FieldId, Routine, System, Term, Terms};

#[derive(Debug)]
pub struct ActionCode {
    /// Passes if it fails.
    pub fails: Option<Routine>,
    pub apply: Routine,
    pub effects: Vec<(FieldId, usize)>,
    pub cost: usize,
    pub from: [usize; 2],
    pub binding: usize,
    pub along_edges: Option<usize>,
}

/// Actions, filed under a value that some field must have for them to match.
#[derive(Debug, Default)]
pub struct Agenda {
    pub prelude: Routine,
    pub actions: Vec<ActionCode>,
    unfiled: Vec<u32>,
    /// Each field, and where the lists for its values begin in `filed`, less its lowest value.
    keys: Vec<(FieldId, i64)>,
    filed: Lists<u32>,
}

impl Agenda {
    pub fn new(
        actions: &[Action],
        is_wanted: &dyn Fn(usize) -> bool,
        system: &System,
        code: &mut Bytecode,
    ) -> Self {
        let (terms, view) = (&system.terms, &system.view);
        let mut agenda = Self {
            prelude: code.prelude(terms, &dear_and_common(actions, system)),
            ..Self::default()
        };
        let (mut shifts, mut filed, mut lists) = (BTreeMap::new(), vec![], 0);
        for (index, action) in (0..).zip(actions) {
            let results: Vec<_> = action
                .effects
                .iter()
                .map(|effect| effect.1)
                .chain([action.cost])
                .chain(action.from)
                .collect();
            agenda.actions.push(ActionCode {
                fails: (action.fails != Term::FALSE)
                    .then(|| code.routine(terms, action.fails, &[])),
                apply: code.routine(terms, action.guard, &results),
                effects: action
                    .effects
                    .iter()
                    .map(|&(field, term)| (field, code.register(terms, term)))
                    .collect(),
                cost: code.register(terms, action.cost),
                from: action.from.map(|term| code.register(terms, term)),
                binding: action.binding,
                along_edges: action.along_edges,
            });
            match key(action, system) {
                _ if !is_wanted(index as usize) => {}
                Some((field, values)) => {
                    let bounds = view.fields[field].1;
                    let shift = *shifts.entry(field).or_insert_with(|| {
                        lists += bounds.size() as i64;
                        lists - 1 - bounds.high
                    });
                    filed.extend(values.into_iter().map(|value| ((value + shift) as usize, index)));
                }
                None => agenda.unfiled.push(index),
            }
        }
        agenda.keys = shifts.into_iter().collect();
        agenda.filed = Lists::grouped(lists as usize, filed.iter().copied());
        agenda
    }

    /// The actions that may match, in order.
    #[inline]
    pub fn candidates(&self, registers: &[i64], candidates: &mut Vec<u32>) {
        candidates.clone_from(&self.unfiled);
        for &(field, shift) in &self.keys {
            let list = &self.filed[(registers[field] + shift) as usize];
            list.iter().for_each(|&action| candidates.push(action));
        }
        candidates.sort_unstable();
    }
}

/// The field test of an action that is likely to pass least often, with the values that pass it.
fn key(action: &Action, system: &System) -> Option<(FieldId, Vec<i64>)> {
    let (terms, view) = (&system.terms, &system.view);
    let tests =
        terms.conjuncts(if action.fails == Term::FALSE { action.guard } else { action.matched });
    let keys = tests.into_iter().filter_map(|test| {
        let field = terms.only_field(test)?;
        let bounds = view.fields.get(field).filter(|field| field.1.size() <= Terms::SMALL)?.1;
        Some((
            field,
            bounds.values().filter(|&value| terms.value_at(test, value) == 1).collect::<Vec<_>>(),
        ))
    });
    // Most cells are empty more often than not.
    keys.min_by_key(|(_, values)| (values.contains(&0), values.len()))
}

/// The long terms that several actions use, and that are best computed once for a state.
fn dear_and_common(actions: &[Action], system: &System) -> Vec<Term> {
    const LONG: usize = 12;
    let (terms, mut uses) = (&system.terms, HashMap::<Term, usize>::new());
    for action in actions.iter().filter(|action| action.along_edges.is_none()) {
        let tests =
            [action.guard, action.fails].into_iter().flat_map(|truth| terms.conjuncts(truth));
        let inner = terms.within_terms(tests.chain(action.effects.iter().map(|effect| effect.1)));
        inner
            .into_iter()
            .filter(|&term| terms[term].operands().len() >= LONG)
            .for_each(|term| *uses.entry(term).or_default() += 1);
    }
    let mut common: Vec<_> = uses
        .into_iter()
        .filter(|&(_, uses)| uses > 1 && 2 * uses > actions.len())
        .map(|entry| entry.0)
        .collect();
    common.sort_unstable();
    common
}
