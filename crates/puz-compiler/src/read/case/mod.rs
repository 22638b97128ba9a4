//! From what was read to an instance, and the checks that need one.

mod blocks;
mod models;
mod questions;
mod rehearsal;
mod starts;
mod variables;
mod warnings;

use std::sync::Arc;

pub use models::Models;
use puz_model::{Board, ExprId, GoalPicture, Grid, Instance, Reads, State};
pub use questions::check_question;
pub use rehearsal::rehearse;
use search_core::Budget;
pub use warnings::Watched;

use super::grid::Drawing;
use super::{Parts, Read, Sketch};
use crate::{Diagnostic, Program};

pub fn build(program: &Program, models: &Models, parts: &Parts, budget: &Budget) -> Read<Instance> {
    let drawing = if let Sketch::Drawn(drawing) = &parts.board { Some(drawing) } else { None };
    if parts.alphabet.has_blocks {
        for drawing in drawing.into_iter().chain(&parts.goals) {
            blocks::check(drawing, &parts.alphabet, &program.rules.kinds)?;
        }
    }
    let model = models.get(program, parts, budget)?;
    let picture = Arc::clone(drawing.map_or(&model.terrain, |drawing| &drawing.picture));
    let mut instance = Instance::new(model, parts.params.clone(), picture);
    for goal in &parts.goals {
        check_size(goal, &instance.model.board)?;
        instance.goal_pictures.push(GoalPicture { picture: Arc::clone(&goal.picture) });
    }
    starts::add(program, &mut instance, budget)?;
    variables::initialise(program, &mut instance, budget)?;
    starts::check_goal_cells(program, &instance, budget)?;
    Ok(instance)
}

fn check_size(goal: &Drawing, board: &Board) -> Read<()> {
    let size = |grid: Grid| format!("{} by {}", grid.height, grid.width);
    let message = match board.grid() {
        Ok(grid) if grid == goal.grid => return Ok(()),
        Ok(grid) => format!("this goal is {}, but the grid is {}", size(goal.grid), size(grid)),
        Err(_) => "a goal picture needs a grid".into(),
    };
    let help = "a goal picture is the size of the grid; write `?` where anything may stand";
    Err(Diagnostic::error(message).at(goal.heading()).help(help).into())
}

/// The state to evaluate an expression of the set-up in. Pieces are listed only if it reads them.
fn state_for(id: ExprId, instance: &Instance) -> State {
    let reads_pieces = instance.model.rules.exprs.reads(id).any_of(Reads::PIECES | Reads::VARS);
    if reads_pieces { instance.setting() } else { State::default() }
}
