//! Solutions of puzzles with unknowns, as `plain` prints them.

use std::borrow::Cow;
use std::collections::HashMap;

use puz_compiler::Diagnostic;
use puz_model::{Domain, Halt, Instance, Judge, List, Rules, State, Value};
use puz_render::Scene;
use search_core::Budget;
use unicode_segmentation::UnicodeSegmentation;

use super::Judgement;

/// `answer` is what the solution is said to be worth, where the puzzle has an objective.
pub fn judge<'a>(
    text: &str,
    answer: Option<&str>,
    instance: &'a Instance,
    budget: &'a Budget<'a>,
) -> Result<Judgement<'a>, Halt> {
    let mut judge = Judge::new(instance, budget)?;
    let state = match read(text, instance, &judge) {
        Ok(state) => state,
        Err(complaint) => return Ok(Judgement::Wrong(Diagnostic::error(complaint), None)),
    };
    let complaint = match judge.is_solution(&state)? {
        false => {
            let rules = &instance.model.rules;
            let is_false =
                |&&require: &&_| matches!(judge.evaluator.truth(require, &state), Ok(false));
            if let Some(&require) = rules.require.iter().find(is_false) {
                let scene = Scene::new(instance, Cow::Owned(state));
                return Ok(Judgement::Breaks(rules.exprs.span(require), scene));
            }
            "this breaks a `place` or a `require`".into()
        }
        true => {
            let value = judge.objective(&state)?.map(|value| value.to_string());
            match (answer.filter(|&said| said != text && Some(said) != value.as_deref()), value) {
                (None, None) => return Ok(Judgement::Right("a solution".into())),
                (None, Some(value)) => {
                    return Ok(Judgement::Right(format!("a solution worth {value}")));
                }
                (Some(said), None) => {
                    format!("the answer says {said}, but the solution is another")
                }
                (Some(said), Some(value)) => {
                    format!("the answer says {said}, but the solution is worth {value}")
                }
            }
        }
    };
    Ok(Judgement::Wrong(
        Diagnostic::error(complaint),
        Some(Scene::new(instance, Cow::Owned(state))),
    ))
}

/// Takes the symbols and values in turn. Spaces between them do not matter.
fn read(text: &str, instance: &Instance, judge: &Judge) -> Result<State, String> {
    let model = &*instance.model;
    let mut state = judge.setting.clone();
    let given = Scene::new(instance, Cow::Borrowed(&judge.setting));
    let is_spaced = puz_render::plain::has_long_symbols(model);
    let mut rest = text;
    let has_cells = puz_render::plain::shows_cells(model);
    for cell in (0..model.board.cell_count()).filter(|_| has_cells) {
        let fits = |symbol: &puz_model::Symbol| {
            let symbol = symbol.to_string();
            let from = rest
                .trim_start_matches(|next: char| next.is_whitespace() && !symbol.starts_with(next));
            let next = if is_spaced {
                from.split_whitespace().next()
            } else {
                from.graphemes(true).next()
            };
            from.strip_prefix(&symbol).filter(|_| next == Some(&symbol))
        };
        let found = if judge.is_unknown(cell) {
            let mut options = judge.options(model.ground(cell));
            options.find_map(|option| Some((option, fits(&given.symbol_of(option))?)))
        } else {
            fits(&given.symbol(cell)).map(|after| (given.content(cell), after))
        };
        let place = || model.cell_name(cell);
        let (content, after) = found
            .ok_or_else(|| format!("cell {} is missing, or cannot hold that symbol", place()))?;
        if judge.is_unknown(cell) {
            state.set_piece(cell, content.piece);
            state.set_ground(model, cell, content.ground);
        }
        rest = after;
    }
    for variable in &model.variables {
        let spellings = Spellings::new(&variable.range, &model.rules);
        for slot in variable.slots() {
            (state.values[slot], rest) = spellings.take(rest.trim_start()).ok_or_else(|| {
                format!("`{}` is missing, or outside its range", model.slot_name(slot))
            })?;
        }
    }
    if rest.trim().is_empty() {
        Ok(state)
    } else {
        Err("there is more text after the solution".into())
    }
}

/// How the values of a range are written. They may hold spaces.
struct Spellings<'a> {
    range: &'a Domain,
    /// Empty for a range of numbers.
    positions: HashMap<String, u64>,
    longest: usize,
}

impl<'a> Spellings<'a> {
    fn new(range: &'a Domain, rules: &Rules) -> Self {
        const LONGEST_NUMBER: usize = 20;
        let listed = if matches!(range.list(), List::Range { .. }) { 0 } else { range.size() };
        let positions: HashMap<_, _> =
            (0..listed).map(|at| (rules.show(&range.value(at)), at)).collect();
        let longest = positions.keys().map(String::len).fold(LONGEST_NUMBER, usize::max);
        Self { range, positions, longest }
    }

    /// The position of the longest value that the text begins with, and the text after it.
    fn take<'t>(&self, text: &'t str) -> Option<(u64, &'t str)> {
        let number = |word: &str| self.range.position(&Value::Int(word.parse().ok()?));
        let position = |word| self.positions.get(word).copied().or_else(|| number(word));
        let ends = text.char_indices().chain([(text.len(), ' ')]);
        let ends = ends.take_while(|&(end, _)| end <= self.longest);
        let ends = ends.filter(|&(end, next)| next.is_whitespace() || text[..end].ends_with(')'));
        ends.filter_map(|(end, _)| Some((position(&text[..end])?, &text[end..]))).last()
    }
}
