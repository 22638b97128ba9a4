//! Names of nodes that were probably meant to be one.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashMap};
use puz_model::{List, Nodes, Value};
use search_core::Budget;
use unicode_normalization::UnicodeNormalization;

use super::{lines, own_label};
use crate::read::Text;
use crate::read::text::quoted;
use crate::{BoardSetup, Diagnostic, Program};

/// A warning of the first two that differ only in case, in width or by a final full stop. `text`
/// holds the edges, unless the puzzle does.
pub fn lookalikes(
    nodes: &Nodes,
    text: Option<Text>,
    program: &Program,
    budget: &Budget,
) -> Option<Diagnostic> {
    let List::Items(names) = nodes.names() else { return None };
    budget.admit::<[usize; 8]>(names.len()).ok()?;
    let (mut seen, mut meter) = (HashMap::with_capacity(names.len()), budget.meter());
    let hasher = DefaultHashBuilder::default();
    // Lone letters, such as `a` and `A`, are often meant to differ.
    let words = names.iter().filter_map(|name| match name {
        Value::Name(word) if word.chars().nth(1).is_some() => Some((name, &**word)),
        _ => None,
    });
    let mut words = words.take_while(|_| meter.work(1).is_ok());
    let pair = words.find_map(|own| {
        let key = folded(own.1);
        let other = seen.insert(hasher.hash_one(&key), own)?;
        (folded(other.1) == key).then_some([other, own])
    })?;

    let [first, second] = pair.map(|(_, word)| quoted(word));
    let mut warning = Diagnostic::warning(format!("{first} and {second} are two different nodes"));
    warning.labels.extend(pair.into_iter().filter_map(|(name, _)| match &program.setup.board {
        _ if let Some(text) = text => Some(lines::locate(text, name)),
        Some(BoardSetup::Graph(setup)) => Some(own_label(setup, name, program)),
        _ => None,
    }));
    Some(warning.help("if they are one, spell it the same way each time"))
}

fn folded(word: &str) -> String {
    let word = word.trim_end_matches('.');
    if word.is_ascii() {
        word.to_ascii_lowercase()
    } else {
        word.nfkc().collect::<String>().to_lowercase()
    }
}
