//! Puts a graph's nodes in order.

use hashbrown::HashSet;
use puz_model::{At, List, Nodes, Value};
use search_core::Budget;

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
    if names.is_empty()
        && let (Some(first), Some(last)) = (numbers.iter().next(), numbers.greatest)
        && last - first + 1 == numbers.count
    {
        ends.iter_mut().for_each(|end| *end -= first);
        return Ok(Nodes::new(List::Range { first: first.into(), last: last.into() }));
    }
    budget.admit::<[Value; 3]>(numbers.count as usize + names.len())?;
    let all = numbers.iter().map(|number| Value::Int(number.into())).chain(names);
    let mut all: Vec<(Value, usize)> = all.zip(0..).collect();
    if all.iter().all(|(name, _)| matches!(name, Value::Int(_))) {
        all.sort_by_key(|(name, _)| name.as_int().ok());
    } else {
        all.sort_by_cached_key(|(name, _)| name.show(&[]));
    }
    let mut places = vec![0; all.len()];
    all.iter().zip(0..).for_each(|((_, found), place)| places[*found] = place);
    for batch in ends.chunks_mut(BATCH) {
        budget.poll()?;
        for end in batch {
            let named = end.checked_sub(NAMED).map(|at| numbers.count + at);
            *end = places[named.unwrap_or_else(|| numbers.rank(*end)) as usize];
        }
    }
    Ok(Nodes::new(List::Items(all.into_iter().map(|(name, _)| name).collect())))
}

/// A set of numbers, a bit each, that knows how many lie below any one.
struct Numbers {
    words: Vec<u64>,
    before: Vec<u32>,
    count: u32,
    greatest: Option<u32>,
}

impl Numbers {
    fn among(ends: &[u32], budget: &Budget) -> Read<Self> {
        let numbers = || ends.iter().copied().filter(|&end| end < NAMED);
        let greatest = numbers().max();
        let mut words = budget.filled(0u64, greatest.map_or(0, |last| last as usize / 64 + 1))?;
        numbers().for_each(|number| words[number as usize / 64] |= 1 << (number % 64));
        let mut count = 0;
        let running = |word: &u64| {
            count += word.count_ones();
            count - word.count_ones()
        };
        let before = words.iter().map(running).collect();
        Ok(Self { words, before, count, greatest })
    }

    fn rank(&self, number: u32) -> u32 {
        let at = number as usize / 64;
        self.before[at] + (self.words[at] & !(u64::MAX << (number % 64))).count_ones()
    }

    fn iter(&self) -> impl Iterator<Item = u32> {
        let filled = self.words.iter().zip((0..).step_by(64)).filter(|(word, _)| **word != 0);
        filled.flat_map(|(word, base): (_, u32)| {
            (0..64).filter(move |bit| word >> bit & 1 != 0).map(move |bit| base + bit)
        })
    }
}
