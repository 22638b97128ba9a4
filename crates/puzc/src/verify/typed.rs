//! Moves as people type them: `push right x3, walk up`, `right right down`, `rrDD`, `Ash → Elm`.

use std::ops::Range;
use std::sync::Arc;

use puz_compiler::{Diagnostic, Label, Source};
use puz_model::{Cell, Instance, Model, Pair, Step, Symbol};
use puz_render::{Scene, moves};

use super::Written;

#[derive(Clone, Debug, Default)]
struct TypedMove {
    /// Without spaces inside, so that `(2,3)` is `(2, 3)`.
    words: Vec<String>,
    range: Range<usize>,
    times: usize,
}

pub fn moves<'a>(
    source: &Arc<Source>,
    instance: &'a Instance,
) -> Result<impl Iterator<Item = Box<dyn Written + 'a>>, Diagnostic> {
    /// Past this, a repeated move that goes nowhere would take hours.
    const MOST_TIMES: usize = 20_000_000;
    let (model, text) = (&*instance.model, source.text());
    let mut typed: Vec<_> =
        phrases(text).iter().flat_map(|phrase| part(text, phrase, model)).collect();
    // A route names the node that it starts from. Of several starts, that goes with the first move.
    let names = |node: &Cell, typed: &TypedMove| {
        typed.times == 1 && typed.words == [squeezed(&model.cell_name(*node))]
    };
    match (&mut typed[..], &instance.several) {
        _ if model.board.graph().is_none() => {}
        ([first, ..], _) if instance.added.first().is_some_and(|(node, _)| names(node, first)) => {
            typed.remove(0);
        }
        ([first, rest @ ..], Some(several))
            if several.cells.iter().any(|node| names(node, first)) =>
        {
            if let Some(second) = rest.first_mut().filter(|second| second.words.len() == 1) {
                second.words.insert(0, first.words.remove(0));
                typed.remove(0);
            }
        }
        _ => {}
    }
    if let Some(endless) = typed.iter().find(|typed| typed.times > MOST_TIMES) {
        let error = Diagnostic::error("a move can be repeated at most 20 million times");
        return Err(error.at(Label::new(source, endless.range.clone())));
    }
    let repeated = |typed: TypedMove| std::iter::repeat_n(typed.clone(), typed.times);
    Ok(typed.into_iter().flat_map(repeated).map(|typed| Box::new(typed) as Box<dyn Written>))
}

/// The words between commas, arrows and line ends. What stands in brackets is one word.
fn phrases(text: &str) -> Vec<Vec<Range<usize>>> {
    let (mut phrases, mut phrase) = (vec![], vec![]);
    let (mut depth, mut start) = (0usize, 0);
    for (at, character) in text.char_indices().chain([(text.len(), '\n')]) {
        match character {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            '\n' => depth = 0,
            _ => {}
        }
        let mut ends_phrase =
            matches!(character, ';' | '→' | '\n') || character == ',' && !counts_moves(&text[at..]);
        if depth > 0 || !(ends_phrase || character.is_whitespace()) {
            continue;
        }
        match &text[start..at] {
            "" => {}
            "->" => ends_phrase = true,
            // The text format's `11 moves:`, and its numbering.
            "move:" | "moves:" => phrase.clear(),
            word if word.strip_suffix('.').is_some_and(|number| number.parse::<u64>().is_ok()) => {
                ends_phrase = true
            }
            _ => phrase.push(start..at),
        }
        start = at + character.len_utf8();
        phrases.extend((ends_phrase && !phrase.is_empty()).then(|| std::mem::take(&mut phrase)));
    }
    phrases
}

/// Whether the text begins inside the number of `1,200 moves:`.
fn counts_moves(text: &str) -> bool {
    let near = &text[..text.floor_char_boundary(32)];
    let rest = near.trim_start_matches(|next: char| next == ',' || next.is_ascii_digit());
    near.len() - rest.len() > 1 && rest.starts_with(" moves:")
}

/// A phrase is several moves if it holds several names of moves, or only directions or nodes.
fn part(text: &str, phrase: &[Range<usize>], model: &Model) -> Vec<TypedMove> {
    let is_name =
        |word: &str| model.rules.moves().moves.iter().any(|operator| operator.name == word);
    let is_node = |name: &str| {
        model.board.graph().is_some() && model.board.cell(&Symbol::new(name).as_node()).is_some()
    };
    let is_value =
        |word: &str| is_node(word) || model.rules.enum_values.iter().any(|value| value == word);
    let repeat = |word: &str| {
        word.strip_prefix(['x', '×'])?.parse::<usize>().ok().filter(|_| !is_value(word))
    };
    let lacks_arguments = |typed: &TypedMove| {
        let mut named = model.rules.moves().moves.iter().filter(|it| it.name == typed.words[0]);
        named.any(|operator| typed.words.len() <= operator.binders.len())
    };
    let phrase = &join_names(text, phrase, &is_node);
    let mut words = phrase.iter().map(|range| &text[range.clone()]);
    let has_names = words.clone().any(is_name);
    // In `D up`, the letter is a piece.
    let has_directions = words.clone().any(is_direction);
    let is_lone_word = |word: &str| {
        model.board.graph().is_some()
            || is_direction(word)
            || (initials(word).is_some() && !has_directions)
            || repeat(word).is_some()
    };
    let is_a_move_a_word = !has_names && words.all(is_lone_word);

    let mut typed: Vec<TypedMove> = vec![];
    for range in phrase {
        let word = &text[range.clone()];
        let alone = |word: String, range| TypedMove { words: vec![word], range, times: 1 };
        let letters = initials(word).filter(|_| is_a_move_a_word && model.board.grid().is_ok());
        match (typed.last_mut(), repeat(word), letters) {
            (Some(last), Some(times), _) if last.times == 1 => {
                (last.times, last.range.end) = (times, range.end)
            }
            (.., Some(directions)) => typed.extend(
                directions
                    .into_iter()
                    .zip(range.start..)
                    .map(|(way, at)| alone(moves::direction(way), at..at + 1)),
            ),
            (Some(last), ..)
                if !is_a_move_a_word
                    && (!is_name(word) || is_value(word) && lacks_arguments(last)) =>
            {
                last.words.push(squeezed(word));
                last.range.end = range.end;
            }
            _ => typed.push(alone(squeezed(word), range.clone())),
        }
    }
    typed
}

/// Makes one word of each node's name that holds spaces, the longest first.
fn join_names(
    text: &str,
    mut words: &[Range<usize>],
    is_node: &dyn Fn(&str) -> bool,
) -> Vec<Range<usize>> {
    const MOST_WORDS: usize = 8;
    let mut joined = vec![];
    while let [first, ..] = words {
        let name = |count: usize| first.start..words[count - 1].end;
        let count = (2..=words.len().min(MOST_WORDS)).rfind(|&count| is_node(&text[name(count)]));
        joined.push(name(count.unwrap_or(1)));
        words = &words[count.unwrap_or(1)..];
    }
    joined
}

fn is_direction(word: &str) -> bool {
    word.split('-').all(|part| ["up", "down", "left", "right"].contains(&part))
}

/// The directions of a word such as `rrDlu`.
fn initials(word: &str) -> Option<Vec<Pair>> {
    let direction =
        |letter: char| Some(Pair::ORTHOGONAL["ulrd".find(letter.to_ascii_lowercase())?]);
    word.chars().map(direction).collect()
}

fn squeezed(word: &str) -> String {
    word.split_whitespace().collect()
}

impl Written for TypedMove {
    fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// Words may be left out, and a piece's symbol may stand for its place.
    fn fit(&self, scene: &Scene, step: &Step) -> Option<u8> {
        let model = scene.model;
        let spell = |with_place| {
            Vec::from_iter(moves::spell(model, step, with_place).iter().map(|word| squeezed(word)))
        };
        let (short, mut long) = (spell(false), spell(true));
        if self.words == short || self.words == long {
            return Some(0);
        }
        let site = step.site.as_ref();
        let length = site.map_or(1, |site| site.length);
        if let Some(cell) = site
            .filter(|_| model.board.grid().is_ok())
            .and_then(|site| model.board.cell(&site.from))
        {
            long.insert(1 + step.arguments.len(), scene.symbol(cell).to_string());
            long.extend((length == 1 && self.words.len() > 1).then(|| "1".into()));
        }
        // On a graph, a node alone is where the move goes.
        let words =
            if model.board.graph().is_some() && self.words.len() == 1 { short } else { long };
        let mut rest = words.iter();
        self.words
            .iter()
            .all(|word| rest.any(|other| other == word))
            .then_some(1 + u8::from(length > 1))
    }
}
