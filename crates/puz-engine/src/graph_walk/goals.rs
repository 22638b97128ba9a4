//! Finds the goal nodes from the goal's form, without trying every node.

use puz_model::{Binary, Cell, Expr, ExprId, Interpreter, Selector, State, Value};

use crate::Job;

/// The nodes where the one piece of `state` meets the goal, in order. `None` unless the goal names
/// them outright and cannot fail.
pub(super) fn named_goals(job: Job, state: &State) -> Option<Vec<Cell>> {
    let model = job.model();
    let (exprs, &[goal]) = (&model.rules.exprs, &model.rules.moves().goals[..]) else {
        return None;
    };
    let mut interpreter = Interpreter::new(job.instance, job.budget);
    let is_the_piece = |what: &Selector| {
        what.needs_piece() && what.label.is_none() && what.kinds.contains(state.pieces[0].1.kind)
    };
    let is_its_place =
        |id: ExprId| matches!(&exprs[id], Expr::OnlyCell(what) if is_the_piece(what));

    let mut names = Vec::new();
    let alternatives = if let Expr::Or(all) = &exprs[goal] { &all[..] } else { &[goal] };
    for &alternative in alternatives {
        let named = match &exprs[alternative] {
            Expr::Is(cell, what) if is_the_piece(what) => *cell,
            Expr::Chain { first, rest } => match rest[..] {
                [(Binary::Equal | Binary::In, other)] if is_its_place(*first) => other,
                [(Binary::Equal, other)] if is_its_place(other) => *first,
                _ => return None,
            },
            _ => return None,
        };
        if interpreter.evaluator.reads_state(named) {
            return None;
        }
        match interpreter.evaluator.value(named, state).ok()? {
            Value::List(list) => names.extend(list.items().ok()?),
            name => names.push(name),
        }
    }

    let (mut goals, mut state) = (Vec::new(), state.clone());
    for name in &names {
        state.pieces[0].0 = model.board.cell(name)?;
        goals.extend(interpreter.is_goal(&state).ok()?.then_some(state.pieces[0].0));
    }
    goals.sort_unstable();
    Some(goals)
}
