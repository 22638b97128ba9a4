//! Puts a graph's nodes in order.

use std::sync::Arc;

use hashbrown::HashSet;
use puz_model::{At, List, Nodes, Value};
use search_core::{Budget, members};

use super::admit;
use super::edges::NAMED;
use crate::read::Read;
use crate::read::params::Constants;
use crate::read::text::quoted;
use crate::{Diagnostic, GraphSetup, NodesItem};

/// How many ends are renumbered between two looks at the budget.
const BATCH: usize = 1 << 16;

/// The nodes of the `nodes` lines, if there are any.
pub fn declared(setup: &GraphSetup, constants: &Constants) -> Read<Option<Nodes>> {
    let program = constants.program;
    let (mut lists, mut count) = (vec![], 0u64);
    for item in &setup.nodes {
        let (list, span) = match item {
            NodesItem::One(node) => (List::Items([node.name.as_node()].into()), node.span),
            NodesItem::Many(id) => {
                let span = program.rules.exprs.span(*id);
                (constants.value(*id)?.as_list().cloned().at(span)?, span)
            }
        };
        count = count.saturating_add(list.len());
        admit(count, "nodes", || program.sources.label(span))?;
        lists.push((list, span));
    }
    match &lists[..] {
        [] => return Ok(None),
        [(range @ List::Range { .. }, _)] => return Ok(Some(Nodes::new(range.clone()))),
        _ => constants.budget.admit::<[Value; 4]>(count as usize)?,
    }
    let (mut names, mut seen, mut meter) = (vec![], HashSet::new(), constants.budget.meter());
    for (list, span) in lists {
        for name in (0..list.len()).filter_map(|position| list.get(position)) {
            meter.work(1)?;
            if !seen.insert(name.clone()) {
                let message = format!("the node {} is declared twice", quoted(&name.show(&[])));
                return Err(Diagnostic::error(message).at(program.sources.label(span)).into());
            }
            names.push(name);
        }
    }
    Ok(Some(Nodes::new(List::Items(names.into()))))
}

/// Turns each end into its node's place, or gives the first name that is no node.
pub fn look_up(
    ends: &mut [u32],
    names: &[Value],
    nodes: &Nodes,
    budget: &Budget,
) -> Read<Option<Value>> {
    let numbered = match *nodes.names() {
        List::Range { first: first @ 0.., last } if last < NAMED.into() => Some(first as u32),
        _ => None,
    };
    let places: Vec<_> = names.iter().map(|name| nodes.cell(name)).collect();
    for batch in ends.chunks_mut(BATCH) {
        budget.poll()?;
        if let Some(first) = numbered
            && batch.iter().fold(true, |all, end| all & (end.wrapping_sub(first) < nodes.count()))
        {
            batch.iter_mut().for_each(|end| *end -= first);
            continue;
        }
        for end in batch {
            let (named, number) = (end.checked_sub(NAMED), Value::Int((*end).into()));
            match named.map_or_else(|| nodes.cell(&number), |at| places[at as usize]) {
                Some(place) => *end = place,
                None => return Ok(Some(named.map_or(number, |at| names[at as usize].clone()))),
            }
        }
    }
    Ok(None)
}

/// The nodes that the ends name, in order. Each end becomes its node's place.
pub fn gather(ends: &mut [u32], names: Vec<Value>, budget: &Budget) -> Read<Nodes> {
    let numbers = Numbers::among(ends, budget)?;
    let greatest = numbers.iter().last();
    let count = greatest.map_or(0, |last| numbers.rank(last) + 1);
    if names.is_empty()
        && let (Some(first), Some(last)) = (numbers.iter().next(), greatest)
        && last - first + 1 == count
    {
        ends.iter_mut().for_each(|end| *end -= first);
        return Ok(Nodes::new(List::Range { first: first.into(), last: last.into() }));
    }
    budget.admit::<[Value; 3]>(count as usize + names.len())?;
    let all = numbers.iter().map(|number| Value::Int(number.into())).chain(names);
    let mut all: Vec<(Value, usize)> = all.zip(0..).collect();
    if all.iter().all(|(name, _)| matches!(name, Value::Int(_))) {
        all.sort_by_key(|(name, _)| name.as_int().ok());
    } else {
        all.sort_by_cached_key(|(name, _)| match name {
            Value::Name(word) => (first_bytes(word), Arc::clone(word)),
            _ => (first_bytes(&name.show(&[])), name.show(&[]).into()),
        });
    }
    let mut places = vec![0; all.len()];
    all.iter().zip(0..).for_each(|((_, found), place)| places[*found] = place);
    for batch in ends.chunks_mut(BATCH) {
        budget.poll()?;
        for end in batch {
            let named = end.checked_sub(NAMED).map(|at| count + at);
            *end = places[named.unwrap_or_else(|| numbers.rank(*end)) as usize];
        }
    }
    Ok(Nodes::new(List::Items(all.into_iter().map(|(name, _)| name).collect())))
}

/// It orders most names without a look at their text.
fn first_bytes(word: &str) -> u128 {
    let mut bytes = [0; 16];
    bytes.iter_mut().zip(word.bytes()).for_each(|(own, byte)| *own = byte);
    u128::from_be_bytes(bytes)
}

/// A set of numbers that knows how many lie below any one.
enum Numbers {
    /// A bit for each, and how many come before each word.
    Dense { words: Vec<u64>, before: Vec<u32> },
    /// In order.
    Sparse(Vec<u32>),
}

impl Numbers {
    fn among(ends: &[u32], budget: &Budget) -> Read<Self> {
        let numbers = || ends.iter().copied().filter(|&end| end < NAMED);
        let length = numbers().max().map_or(0, |last| last as usize / 64 + 1);
        if length > 16 * ends.len() {
            let mut sorted: Vec<_> = numbers().collect();
            sorted.sort_unstable();
            sorted.dedup();
            return Ok(Self::Sparse(sorted));
        }
        let mut words = budget.filled(0u64, length)?;
        numbers().for_each(|number| words[number as usize / 64] |= 1 << (number % 64));
        let running = |count: &mut u32, word: &u64| {
            Some(std::mem::replace(count, *count + word.count_ones()))
        };
        Ok(Self::Dense { before: words.iter().scan(0, running).collect(), words })
    }

    fn rank(&self, number: u32) -> u32 {
        match self {
            Self::Dense { words, before } => {
                let at = number as usize / 64;
                before[at] + (words[at] & !(u64::MAX << (number % 64))).count_ones()
            }
            Self::Sparse(sorted) => sorted.partition_point(|&other| other < number) as u32,
        }
    }

    fn iter(&self) -> impl Iterator<Item = u32> {
        let (words, sorted): (&[u64], &[u32]) = match self {
            Self::Dense { words, .. } => (words, &[]),
            Self::Sparse(sorted) => (&[], sorted),
        };
        members(words).map(|number| number as u32).chain(sorted.iter().copied())
    }
}
