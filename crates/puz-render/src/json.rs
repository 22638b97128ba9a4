//! The format for programs: one object a line, written as it is made.

use core::fmt::NumBuffer;
use std::borrow::Cow;
use std::fmt::{self, Display, Write};

use puz_model::{
    Cell, Evidence, Instance, Item, Model, Outcome, Path, Slot, Step, Stop, Value, Variable,
    Verdict,
};
use search_core::Limit;

use crate::escape::is_control;
use crate::{Finding, Heading, Replay, Report, Scene, Status, plain};

/// One item of a `find all`, after `before` others. The first opens the object.
pub fn item(
    out: &mut dyn Write,
    heading: &Heading,
    instance: &Instance,
    (before, item): (u64, &Item),
    steps: bool,
) -> fmt::Result {
    if before == 0 { open(out, heading) } else { out.write_str(", ") }?;
    let Item::Path(path) = item else {
        return write!(out, "{}", Quoted(&plain::item_text(instance, item)));
    };
    write!(out, r#"{{"cost": {}"#, instance.model.unit.show(path.cost()))?;
    write_path(out, instance, path, steps)?;
    out.write_char('}')
}

/// The object, or the rest of one that items have opened.
pub fn report(out: &mut dyn Write, report: &Report, steps: bool) -> fmt::Result {
    if report.listed == 0 {
        open(out, &report.heading)?;
    }
    if report.heading.question.ask.lists() {
        out.write_char(']')?;
    }
    let status = report.status();
    let answer = (status == Status::Solved).then(|| report.answer());
    write!(
        out,
        r#", "status": "{}", "answer": {}"#,
        status.name(),
        OrNull(answer.as_deref().map(Quoted))
    )?;
    if let Some(stop) = report.stop() {
        write!(
            out,
            r#", "limit": "{}""#,
            match stop {
                Stop::Limit(Limit::Time) => "time",
                Stop::Limit(Limit::Memory) => "memory",
                Stop::Limit(Limit::Interrupt) => "interrupt",
                Stop::Enough => "items",
            }
        )?;
    }
    match report.finding {
        Finding::Searched(instance, outcome) => {
            write_evidence(out, report, instance, outcome, steps)?;
            write_stats(out, report, &instance.model, outcome)?;
        }
        Finding::Unread(_) => {}
        Finding::Error(message) => write!(out, r#", "message": {}"#, Quoted(message))?,
    }
    out.write_str("}\n")
}

fn open(out: &mut dyn Write, heading: &Heading) -> fmt::Result {
    let (name, question) = (OrNull(heading.name.map(Quoted)), Quoted(&heading.question.text));
    write!(out, r#"{{"case": {}, "name": {name}, "question": {question}"#, heading.case)?;
    if heading.question.ask.lists() { out.write_str(r#", "all": ["#) } else { Ok(()) }
}

fn write_evidence(
    out: &mut dyn Write,
    report: &Report,
    instance: &Instance,
    outcome: &Outcome,
    steps: bool,
) -> fmt::Result {
    let model = &*instance.model;
    if let Verdict::None { reason: Some(reason) } = &outcome.verdict {
        write!(out, r#", "reason": {}"#, Quoted(reason))?;
    }
    let solutions = report.solutions();
    if !solutions.is_empty() {
        write_key(out, "solutions", solutions, |out, state| {
            write!(out, "{}", Quoted(&plain::solution(instance, state)))
        })?;
        if steps {
            write_key(out, "states", solutions, |out, state| {
                write_state(out, &Scene::new(instance, Cow::Borrowed(state)))
            })?;
        }
    }
    match &outcome.evidence {
        Evidence::Nothing | Evidence::Solution(_) => Ok(()),
        Evidence::Path(path) => write_path(out, instance, path, steps),
        Evidence::Depths(depths) => write_key(out, "depths", depths, write_number),
        Evidence::Regions(regions) => write_key(out, "sizes", &regions.sizes, write_number),
        Evidence::Cycle(nodes) => {
            write_key(out, "cycle", nodes, |out, &node| write_cell(out, model, node))
        }
    }
}

fn write_stats(
    out: &mut dyn Write,
    report: &Report,
    model: &Model,
    outcome: &Outcome,
) -> fmt::Result {
    let stats = &outcome.stats;
    write!(
        out,
        r#", "stats": {{"algorithm": "{}", "expanded": {}"#,
        stats.algorithm, stats.expanded
    )?;
    if report.status() == Status::Limit {
        write!(out, r#", "lower_bound": {}"#, model.unit.show(stats.lower_bound))?;
    }
    write!(out, r#", "seconds": {}.{:06}}}"#, report.time.as_secs(), report.time.subsec_micros())
}

fn write_path(out: &mut dyn Write, instance: &Instance, path: &Path, states: bool) -> fmt::Result {
    write_key(out, "steps", &path.steps, |out, step| write_step(out, &instance.model, step))?;
    if !states {
        return Ok(());
    }
    Replay::new(instance, path).for_each(|step, scene| {
        out.write_str(if step.is_none() { r#", "states": ["# } else { ", " })?;
        write_state(out, scene)
    })?;
    out.write_char(']')
}

fn write_step(out: &mut dyn Write, model: &Model, step: &Step) -> fmt::Result {
    write!(out, r#"{{"move": {}"#, Quoted(&model.rules.moves().moves[step.operator].name))?;
    write_key(out, "args", &step.arguments, |out, argument| write_value(out, model, argument))?;
    match &step.site {
        Some(site) => {
            out.write_str(r#", "from": "#)?;
            write_place(out, model, &site.from)?;
            out.write_str(r#", "to": "#)?;
            write_place(out, model, &site.to)?;
            // Without these, two matches of a run or two ways round a wrapped board would read alike.
            if site.length > 1 {
                write!(out, r#", "length": {}"#, site.length)?;
            }
            if let Some(direction) =
                site.direction.filter(|_| model.board.grid().is_ok_and(|grid| grid.wrap))
            {
                write!(out, r#", "dir": [{}, {}]"#, direction.row, direction.col)?;
            }
        }
        None => out.write_str(r#", "from": null, "to": null"#)?,
    }
    write!(out, r#", "cost": {}}}"#, model.unit.show(step.cost))
}

/// A state, as `{"pieces": […], "vars": {…}}`, and `ground` where floors or walls have changed.
fn write_state(out: &mut dyn Write, scene: &Scene) -> fmt::Result {
    let model = scene.model;
    let mut write_thing = |out: &mut dyn Write, (thing, cells): (puz_model::Thing, &[Cell])| {
        let kind = Quoted(&model.rules.kinds[thing.kind].name);
        write!(out, r#"{{"kind": {kind}, "label": {}"#, OrNull(thing.label))?;
        write_key(out, "cells", cells, |out, &cell| write_cell(out, model, cell))?;
        out.write_char('}')
    };
    out.write_str(r#"{"pieces": "#)?;
    write_array(out, scene.pieces(), &mut write_thing)?;
    if !scene.state.ground.is_empty() {
        let changed = scene.state.ground.iter();
        let changed = changed.map(|(cell, ground)| (*ground, std::slice::from_ref(cell)));
        write_key(out, "ground", changed, write_thing)?;
    }
    out.write_str(r#", "vars": {"#)?;
    for (at, (declared, variable)) in model.rules.vars.iter().zip(&model.variables).enumerate() {
        write!(out, "{}{}: ", if at > 0 { ", " } else { "" }, Quoted(&declared.name))?;
        write_variable(out, scene, variable, 0, &mut variable.first_slot.clone())?;
    }
    out.write_str("}}")
}

/// As arrays within arrays, one level for each index from `index` on.
fn write_variable(
    out: &mut dyn Write,
    scene: &Scene,
    variable: &Variable,
    index: usize,
    slot: &mut Slot,
) -> fmt::Result {
    let Some(domain) = variable.indices.get(index) else {
        *slot += 1;
        return write_value(out, scene.model, &variable.range.value(scene.state.values[*slot - 1]));
    };
    write_array(out, 0..domain.size(), |out, _| {
        write_variable(out, scene, variable, index + 1, slot)
    })
}

fn write_cell(out: &mut dyn Write, model: &Model, cell: Cell) -> fmt::Result {
    write_place(out, model, &model.board.name(cell))
}

/// A node is a string even where its name is a number.
fn write_place(out: &mut dyn Write, model: &Model, place: &Value) -> fmt::Result {
    match place {
        Value::Int(number) => write!(out, r#""{number}""#),
        other => write_value(out, model, other),
    }
}

fn write_value(out: &mut dyn Write, model: &Model, value: &Value) -> fmt::Result {
    match value {
        Value::Int(number) => write_number(out, number),
        Value::Bool(truth) => write!(out, "{truth}"),
        Value::Decimal(number) => write!(out, "{number}"),
        Value::Pair(pair) => write_array(out, &[pair.row, pair.col], write_number),
        Value::List(list) => write_array(out, list.items().into_iter().flatten(), |out, item| {
            write_value(out, model, &item)
        }),
        named => write!(out, "{}", Quoted(&model.rules.show(named))),
    }
}

fn write_number(out: &mut dyn Write, number: &(impl Copy + Into<i128>)) -> fmt::Result {
    out.write_str((*number).into().format_into(&mut NumBuffer::new()))
}

/// A key that is not its object's first, with an array.
fn write_key<T>(
    out: &mut dyn Write,
    key: &str,
    items: impl IntoIterator<Item = T>,
    write_item: impl FnMut(&mut dyn Write, T) -> fmt::Result,
) -> fmt::Result {
    [", \"", key, "\": "].into_iter().try_for_each(|part| out.write_str(part))?;
    write_array(out, items, write_item)
}

fn write_array<T>(
    out: &mut dyn Write,
    items: impl IntoIterator<Item = T>,
    mut write_item: impl FnMut(&mut dyn Write, T) -> fmt::Result,
) -> fmt::Result {
    out.write_char('[')?;
    for (at, item) in items.into_iter().enumerate() {
        if at > 0 {
            out.write_str(", ")?;
        }
        write_item(out, item)?;
    }
    out.write_char(']')
}

/// A JSON string in which no control character stands bare.
pub struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.0.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\') {
            return ["\"", self.0, "\""].into_iter().try_for_each(|part| out.write_str(part));
        }
        serde_json::to_string(self.0).map_err(|_| fmt::Error)?.chars().try_for_each(|character| {
            if is_control(character) {
                write!(out, "\\u{:04x}", u32::from(character))
            } else {
                out.write_char(character)
            }
        })
    }
}

pub struct OrNull<T>(pub Option<T>);

impl<T: Display> Display for OrNull<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Some(value) => value.fmt(out),
            None => out.write_str("null"),
        }
    }
}
