//! The format for judges and pipes: the answer alone, on one line.

use core::fmt::NumBuffer;
use std::borrow::Cow;
use std::fmt::{self, Write};

use puz_model::{Answer, Ask, Cell, Instance, Item, Model, State, Symbol, Value, Verdict};
use unicode_segmentation::UnicodeSegmentation;

use crate::{Finding, Replay, Report, Scene, moves, printable};

/// The answer's line; then with `steps`, a line for each state.
pub fn report(out: &mut dyn Write, report: &Report, steps: bool) -> fmt::Result {
    answer(out, report)?;
    out.write_char('\n')?;
    let (true, Finding::Searched(instance, _)) = (steps, report.finding) else { return Ok(()) };
    for solution in report.solutions() {
        state_line(out, &Scene::new(instance, Cow::Borrowed(solution)))?;
    }
    let Some(path) = report.path() else { return Ok(()) };
    Replay::new(instance, path).for_each(|_, scene| state_line(out, scene))
}

/// The line of one item of a `find all`; then with `steps`, a line for each state of a path.
pub fn item(out: &mut dyn Write, instance: &Instance, item: &Item, steps: bool) -> fmt::Result {
    out.write_str(&item_text(instance, item))?;
    out.write_char('\n')?;
    match item {
        Item::Path(path) if steps => {
            Replay::new(instance, path).for_each(|_, scene| state_line(out, scene))
        }
        _ => Ok(()),
    }
}

pub fn item_text(instance: &Instance, item: &Item) -> String {
    match item {
        Item::Solution(state) => solution(instance, state),
        Item::Order(nodes) => names(&instance.model, nodes, " "),
        Item::Path(path) => {
            let text = match moves::route(&instance.model, path) {
                Some(nodes) => Vec::from_iter(nodes).join(" "),
                None if path.steps.is_empty() => "no moves".into(),
                None => moves::of_path(instance, path).join(", "),
            };
            printable(&text).into()
        }
    }
}

pub(crate) fn answer(out: &mut dyn Write, report: &Report) -> fmt::Result {
    let (instance, outcome) = match report.finding {
        Finding::Searched(instance, outcome) => (instance, outcome),
        Finding::Unread(_) => return out.write_char('?'),
        Finding::Error(_) => return out.write_str("error"),
    };
    let model = &*instance.model;
    match &outcome.verdict {
        Verdict::Solved(Answer::Cost(cost)) => out.write_str(&model.unit.show(*cost)),
        Verdict::Solved(Answer::Count(count)) => match u64::try_from(count) {
            Ok(small) => out.write_str(small.format_into(&mut NumBuffer::new())),
            Err(_) => write!(out, "{count}"),
        },
        Verdict::Solved(Answer::Best(value)) => write!(out, "{value}"),
        Verdict::Solved(Answer::Order(nodes)) => out.write_str(&names(model, nodes, " ")),
        Verdict::Solved(Answer::Solution(state)) => out.write_str(&solution(instance, state)),
        Verdict::None { .. } => {
            let any_number_could_be_best = matches!(report.heading.question.ask, Ask::BestSolution);
            out.write_str(if any_number_could_be_best { "none" } else { "-1" })
        }
        Verdict::Ambiguous(_) => out.write_str("ambiguous"),
        Verdict::Stopped(_) => out.write_char('?'),
    }
}

/// The board's symbols in reading order, then the variables' values.
pub fn solution(instance: &Instance, state: &State) -> String {
    state_text(&Scene::new(instance, Cow::Borrowed(state)), has_long_symbols(&instance.model))
}

/// Whether a state is written with a symbol for each cell.
pub fn shows_cells(model: &Model) -> bool {
    model.board.graph().is_none() || model.rules.fills_cells()
}

/// Whether a solution needs spaces between its symbols.
pub fn has_long_symbols(model: &Model) -> bool {
    model.legend.symbols().any(|(_, symbol)| match symbol {
        Symbol::Number(number) => !(0..10).contains(number),
        Symbol::Text(text) => text.len() > 1 && text.graphemes(true).nth(1).is_some(),
    })
}

fn state_line(out: &mut dyn Write, scene: &Scene) -> fmt::Result {
    out.write_str(&state_text(scene, true))?;
    out.write_char('\n')
}

fn state_text(scene: &Scene, spaced: bool) -> String {
    let model = scene.model;
    let mut text = String::new();
    if shows_cells(model) {
        text.reserve(model.board.cell_count() as usize);
        scene.for_each_symbol(|symbol| {
            if spaced && !text.is_empty() {
                text.push(' ');
            }
            match symbol {
                Symbol::Number(digit @ 0..10) => text.push(char::from(b'0' + *digit as u8)),
                Symbol::Number(number) => text.push_str(number.format_into(&mut NumBuffer::new())),
                Symbol::Text(symbol) => text.push_str(&printable(symbol)),
            }
        });
    } else {
        // A graph's nodes have no symbols, so its state is where the pieces are.
        let places: Vec<_> = scene.state.pieces.iter().map(|&(node, _)| node).collect();
        text = names(model, &places, " ");
    }
    for slot in 0..model.slot_count() {
        if !text.is_empty() {
            text.push(' ');
        }
        text.push_str(&printable(&scene.value(slot)));
    }
    text
}

pub(crate) fn names(model: &Model, cells: &[Cell], between: &str) -> String {
    let mut text = String::new();
    for (at, &cell) in cells.iter().enumerate() {
        if at > 0 {
            text.push_str(between);
        }
        match model.board.name(cell) {
            Value::Int(number) => text.push_str(number.format_into(&mut NumBuffer::new())),
            name => text.push_str(&printable(&model.rules.show(&name))),
        }
    }
    text
}
