//! Solutions and paths in full.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::iter;

use puz_model::{Instance, Path, State, Value};
use unicode_width::UnicodeWidthStr;

use super::canvas::{Canvas, Panel, Shelf};
use super::look::{BAD, FAINT, FOUND, Look, STRONG, clip, counted, grouped, pad};
use super::overlay::sketch;
use crate::trail::Trail;
use crate::{Replay, Scene, moves};

/// Longer lists are cut short.
pub const MOST_LISTED: usize = 100;

/// A scene's board, if it can be drawn, above the rest of its state.
pub fn panel(scene: &Scene, heading: &str, look: Look) -> Panel {
    panel_of(Canvas::new(scene, look).as_ref(), scene, heading, look)
}

fn panel_of(canvas: Option<&Canvas>, scene: &Scene, heading: &str, look: Look) -> Panel {
    let board = canvas.and_then(|canvas| canvas.panel(look));
    let below = describe_state(scene, board.is_none());
    board.unwrap_or_default().captioned(heading, &below, look)
}

/// A line for each variable, after one for each piece if their places are wanted.
pub fn describe_state(scene: &Scene, with_places: bool) -> Vec<String> {
    let mut lines = if with_places { places(scene) } else { vec![] };
    lines.extend(variables(scene));
    lines
}

/// Where the pieces are, for a board that is not drawn.
fn places(scene: &Scene) -> Vec<String> {
    const MOST: usize = 20;
    let rules = &scene.model.rules;
    let mut places = Vec::from_iter(scene.pieces().take(MOST + 1).map(|(piece, cells)| {
        let label = piece.label.map_or_else(String::new, |label| format!("({label})"));
        let place = scene.model.cell_name(cells[0]);
        format!("{}{label} at {place}", rules.kinds[piece.kind].name)
    }));
    if let Some(more) = places.get_mut(MOST) {
        *more = "…".into();
    }
    places
}

/// `fuel = 20`, `jug = [8, 0, 0]`, `age = [ann: 3, bo: 5]`; and for named truths, those that hold:
/// `across = {wolf, goat}`.
fn variables(scene: &Scene) -> Vec<String> {
    let model = scene.model;
    let described = model.rules.vars.iter().zip(&model.variables).map(|(declared, variable)| {
        let is_truth = |slot| matches!(model.value(&scene.state, slot), Value::Bool(_));
        let first = variable.slots().next().filter(|_| variable.slots().len() <= MOST_LISTED);
        if first.is_some_and(|slot| {
            is_truth(slot)
                && matches!(variable.indices_of(slot)[..], [ref index] if index.as_int().is_err())
        }) {
            let held = variable
                .slots()
                .filter(|&slot| model.value(&scene.state, slot) == Value::Bool(true));
            let names: Vec<_> =
                held.map(|slot| model.rules.show(&variable.indices_of(slot)[0])).collect();
            return format!("{} = {{{}}}", declared.name, names.join(", "));
        }
        let value = |slot| match variable.indices_of(slot).as_slice() {
            [] | [Value::Int(_)] | [_, _, ..] => scene.value(slot),
            [index] => format!("{}: {}", model.rules.show(index), scene.value(slot)),
        };
        let values = variable.slots().take(MOST_LISTED).map(value).collect::<Vec<_>>().join(", ");
        match variable.indices.len() {
            0 => format!("{} = {values}", declared.name),
            _ if variable.slots().len() > MOST_LISTED => {
                format!("{} = [{values}, …]", declared.name)
            }
            _ => format!("{} = [{values}]", declared.name),
        }
    });
    described.collect()
}

/// One solution with what was filled in marked, or two with their differences marked.
pub fn solutions(
    out: &mut dyn Write,
    instance: &Instance,
    states: &[State],
    look: Look,
) -> fmt::Result {
    let model = &*instance.model;
    let givens = instance.setting();
    let mut shelf = Shelf::new(out, look);
    for (at, state) in states.iter().enumerate() {
        let scene = Scene::new(instance, Cow::Borrowed(state));
        let mut canvas = Canvas::new(&scene, look);
        for (cell, tile) in (0..).zip(canvas.iter_mut().flat_map(|canvas| &mut canvas.tiles)) {
            let content = scene.content(cell);
            if states.iter().any(|other| other.content(model, cell) != content) {
                tile.style = BAD.underline();
            } else if givens.content(model, cell) != content {
                tile.style = FOUND;
            } else if content.piece.is_some() {
                tile.style = STRONG;
            }
        }
        let heading = if states.len() == 1 { "" } else { ["One solution", "Another"][at.min(1)] };
        shelf.add(panel_of(canvas.as_ref(), &scene, heading, look))?;
    }
    shelf.finish()
}

/// The grid that has no solution, so that its maker can see why.
pub fn unsolvable(out: &mut dyn Write, instance: &Instance, look: Look) -> fmt::Result {
    let mut shelf = Shelf::new(out, look);
    if Canvas::fits(&instance.model, look) {
        shelf.add(panel(&Scene::setting(instance), "", look))?;
    }
    shelf.finish()
}

/// The path on its board, and its moves. With `steps`, every state.
pub fn path(
    out: &mut dyn Write,
    instance: &Instance,
    path: &Path,
    steps: bool,
    look: Look,
) -> fmt::Result {
    const SHORT_ENOUGH_TO_TABULATE: usize = 40;
    let is_drawable = Canvas::fits(&instance.model, look);
    let has_no_board = instance.model.board.cell_count() == 0;
    if steps && is_drawable {
        return filmstrip(out, instance, path, look);
    } else if steps || (has_no_board && path.steps.len() <= SHORT_ENOUGH_TO_TABULATE) {
        return tabulate(out, instance, path, look);
    }

    let start = Scene::new(instance, Cow::Borrowed(&path.start));
    let mut shelf = Shelf::new(out, look);
    let drawn = Canvas::new(&start, look).and_then(|mut canvas| {
        canvas.draw_trail(&start, &Trail::of(instance, path)?);
        canvas.panel(look)
    });
    if let Some(trail) = drawn.or_else(|| sketch(instance, path, look)) {
        shelf.add(trail)?;
    } else if path.steps.is_empty() {
        shelf.add(panel(&start, "", look))?;
    } else if is_drawable || has_no_board {
        let mut replay = Replay::new(instance, path);
        while replay.advance().is_some() {}
        shelf.add(panel(&start, "Start", look))?;
        shelf.add(panel(replay.scene(), "End", look))?;
    }
    shelf.finish()?;
    list_moves(out, instance, path, look)?;
    out.write_char('\n')
}

fn list_moves(out: &mut dyn Write, instance: &Instance, path: &Path, look: Look) -> fmt::Result {
    const MOST_ENTRIES: usize = 200;
    let count = path.steps.len();
    if count == 0 {
        return writeln!(out, "No move is needed.");
    }
    // Each entry comes with how many moves it stands for.
    let (mut entries, between): (Vec<_>, _) = match moves::route(&instance.model, path) {
        Some(nodes) => {
            (nodes.zip(iter::once(0).chain(iter::repeat(1))).take(MOST_ENTRIES + 1).collect(), " →")
        }
        None => {
            let runs = moves::runs(instance, path).map(|run| (run.to_string(), run.times));
            (runs.take(MOST_ENTRIES + 1).collect(), ",")
        }
    };
    if entries.len() > MOST_ENTRIES {
        entries.truncate(MOST_ENTRIES / 8);
    }
    let shown: usize = entries.iter().map(|(_, moves)| moves).sum();
    let entries = Vec::from_iter(entries.into_iter().map(|(entry, _)| entry));
    look.flow(out, &format!("{}:", counted(count as u64, "move")), &entries, between)?;
    if shown == count {
        return Ok(());
    }
    let rest = format!("… and {} more, which --format json lists", grouped((count - shown) as u64));
    writeln!(out, "  {}", look.paint(FAINT, rest))
}

/// Visits each scene of a path with its heading: `Start`, `1. push right` and so on.
fn for_each_headed(
    instance: &Instance,
    path: &Path,
    mut visit: impl FnMut(&str, &Scene) -> fmt::Result,
) -> fmt::Result {
    let mut replay = Replay::new(instance, path);
    visit("Start", replay.scene())?;
    for (number, step) in (1..).zip(&path.steps) {
        let words = moves::words(replay.scene(), step).join(" ");
        replay.advance();
        visit(&format!("{number}. {words}"), replay.scene())?;
    }
    Ok(())
}

/// The headings' greatest width, so that what follows them lines up.
fn widest_heading(instance: &Instance, path: &Path) -> Result<usize, fmt::Error> {
    let mut widest = 0;
    for_each_headed(instance, path, |heading, _| {
        widest = heading.width().max(widest);
        Ok(())
    })?;
    Ok(widest)
}

fn filmstrip(out: &mut dyn Write, instance: &Instance, path: &Path, look: Look) -> fmt::Result {
    let width = widest_heading(instance, path)?;
    let mut shelf = Shelf::new(out, look);
    for_each_headed(instance, path, |heading, scene| {
        shelf.add(panel(scene, &pad(heading, width), look))
    })?;
    shelf.finish()
}

fn tabulate(out: &mut dyn Write, instance: &Instance, path: &Path, look: Look) -> fmt::Result {
    let width = widest_heading(instance, path)?.min(look.width / 2);
    for_each_headed(instance, path, |heading, scene| {
        let state = describe_state(scene, true).join(", ");
        let beside = Look { width: look.width.saturating_sub(width + 4), ..look };
        let mut heading = clip(heading, width);
        beside.wrap(&state).iter().try_for_each(|line| {
            let heading = pad(&std::mem::take(&mut heading), width);
            writeln!(out, "  {}  {line}", look.paint(STRONG, heading))
        })
    })?;
    out.write_char('\n')
}
