//! Solutions of puzzles with unknowns, as `plain` prints them.

use std::borrow::Cow;

use puz_compiler::Diagnostic;
use puz_model::{Halt, Instance, Judge, State};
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
    let objective = instance.model.rules.placement().and_then(|placement| placement.objective);
    let complaint = match (judge.is_solution(&state)?, objective) {
        (false, _) => {
            let rules = &instance.model.rules;
            let is_false =
                |&&require: &&_| matches!(judge.evaluator.truth(require, &state), Ok(false));
            if let Some(&require) = rules.require.iter().find(is_false) {
                let scene = Scene::new(instance, Cow::Owned(state));
                return Ok(Judgement::Breaks(rules.exprs.span(require), scene));
            }
            "this breaks a `place` or a `require`".into()
        }
        (true, None) => return Ok(Judgement::Right("a solution".into())),
        (true, Some(objective)) => {
            let value = judge.evaluator.int(objective.value, &state)?.to_string();
            match answer.filter(|answer| *answer != value && *answer != text) {
                Some(answer) => {
                    format!("the answer says {answer}, but the solution is worth {value}")
                }
                None => return Ok(Judgement::Right(format!("a solution worth {value}"))),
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
    let has_cells = model.board.graph().is_none() || judge.fills_cells();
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
        let place = || model.rules.show(&model.board.name(cell));
        let (content, after) = found
            .ok_or_else(|| format!("cell {} is missing, or cannot hold that symbol", place()))?;
        if judge.is_unknown(cell) {
            state.set_piece(cell, content.piece);
            state.set_ground(model, cell, content.ground);
        }
        rest = after;
    }
    for slot in 0..model.slot_count() {
        let range = &model.variables[model.var_of(slot)].range;
        rest = rest.trim_start();
        let length = match rest.find(')').filter(|_| rest.starts_with('(')) {
            Some(close) => close + 1,
            None => rest.find(char::is_whitespace).unwrap_or(rest.len()),
        };
        let (word, after) = rest.split_at(length);
        let named = || {
            (0..range.size()).take(1 << 20).find(|&at| model.rules.show(&range.value(at)) == word)
        };
        let position =
            word.parse().ok().and_then(|number| range.position(&puz_model::Value::Int(number)));
        state.values[slot] = position.or_else(named).ok_or_else(|| {
            format!("`{}` is missing, or outside its range", model.slot_name(slot))
        })?;
        rest = after;
    }
    if rest.trim().is_empty() {
        Ok(state)
    } else {
        Err("there is more text after the solution".into())
    }
}
