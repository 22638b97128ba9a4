//! The pieces that `start` adds, and the cells that starts and goals name.

use hashbrown::HashSet;
use puz_model::{At, Board, Cell, Evaluator, Expr, ExprId, Instance, SeveralStarts, State, Value};
use search_core::Budget;

use super::state_for;
use crate::read::Read;
use crate::read::graph::no_such_node;
use crate::{Diagnostic, Program, Start};

pub fn add(program: &Program, instance: &mut Instance, budget: &Budget) -> Read<()> {
    let starts = || program.setup.starts.iter();
    // The pieces with one place come first, so that `at any` can keep clear of them.
    for start in starts().filter(|start| !start.any).chain(starts().filter(|start| start.any)) {
        let state = state_for(start.place, instance);
        let mut evaluator = Evaluator::new(instance, budget);
        let for_label = start.piece.label.map(|label| state_for(label, instance));
        let piece = evaluator.thing(start.piece, &for_label.unwrap_or_default())?;
        let place = evaluator.value(start.place, &state)?;
        drop(evaluator);
        let open_cell = |name: &Value| open_cell(name, start, program, instance);
        if !start.any {
            let cell = open_cell(&place)?;
            instance.added.push((cell, piece));
            continue;
        }
        let span = program.rules.exprs.span(start.place);
        let names = place.as_list().and_then(|list| list.items()).at(span)?;
        let mut cells = names.map(|name| open_cell(&name)).collect::<Read<Vec<_>>>()?;
        if !cells.is_sorted_by(|a, b| a < b) {
            let mut seen = HashSet::new();
            cells.retain(|&cell| seen.insert(cell));
        }
        if cells.is_empty() {
            let error = Diagnostic::error("there is nowhere to start: this list is empty");
            return Err(error.at(program.sources.label(span)).into());
        }
        instance.several = Some(SeveralStarts { piece, cells });
    }
    Ok(())
}

fn open_cell(name: &Value, start: &Start, program: &Program, instance: &Instance) -> Read<Cell> {
    let model = &*instance.model;
    let cell = on_board(name, start.place, program, &model.board)?;
    let content = model.legend[instance.picture.code(cell)].content;
    let added = instance.added.iter().find(|(other, _)| *other == cell).map(|(_, piece)| *piece);
    let kinds = &program.rules.kinds;
    let obstacle = match content.piece.or(added) {
        Some(piece) => format!("already holds a `{}`", kinds[piece.kind].name),
        None if model.is_wall(content.ground) => "is a wall".into(),
        None => return Ok(cell),
    };
    let (piece, cell) = (&kinds[start.piece.kind].name, program.rules.show(name));
    let help = match start.any {
        true => "keep the open cells only, as in `[c for c in … if c is _]`",
        false if model.board.graph().is_some() => "start it on a node with no piece",
        false => "start it on a floor with no piece; a cell is (row, column), counted from 1",
    };
    let place = program.sources.label(program.rules.exprs.span(start.place));
    let message = format!("`{piece}` cannot start at {cell}, which {obstacle}");
    Err(Diagnostic::error(message).at(place).help(help).into())
}

pub fn check_goal_cells(program: &Program, instance: &Instance, budget: &Budget) -> Read<()> {
    let mut evaluator = Evaluator::new(instance, budget);
    for &id in &program.setup.goal_cells {
        if evaluator.is_constant(id) {
            on_board(&evaluator.value(id, &State::default())?, id, program, &instance.model.board)?;
        }
    }
    Ok(())
}

fn on_board(name: &Value, id: ExprId, program: &Program, board: &Board) -> Read<Cell> {
    // A cell that is spelt out gains nothing by wrapping, so it is more likely counted from 0.
    let is_spelt_out = matches!(program.rules.exprs[id], Expr::Pair(..));
    board.cell(name).filter(|&cell| !is_spelt_out || board.name(cell) == *name).ok_or_else(|| {
        let place = program.sources.label(program.rules.exprs.span(id));
        let error = Diagnostic::error(format!("{} is off the board", program.rules.show(name)));
        match board {
            Board::Graph(graph) => no_such_node(name, &graph.nodes, place),
            Board::Grid(grid) => error.at(place).help(format!(
                "cells count from 1, as (row, column): this grid runs from (1, 1) to ({}, {})",
                grid.height, grid.width
            )),
            Board::None => error.at(place).help("this puzzle has no `grid` or `graph`"),
        }
        .into()
    })
}
