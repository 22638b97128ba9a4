//! Meets the mistakes that every search would meet in its first step.

use puz_model::{At, Clause, Expr, Instance, Interpreter, Reads, State};
use search_core::Budget;

use crate::read::Read;

pub fn rehearse(instance: &Instance, budget: &Budget) -> Read<()> {
    let rules = &*instance.model.rules;
    let mut interpreter = Interpreter::new(instance, budget);
    let (evaluator, empty) = (&mut interpreter.evaluator, State::default());
    let exprs = &rules.exprs;
    let guarded = exprs.within(exprs.ids().flat_map(|id| match &exprs[id] {
        guard @ (Expr::If { .. } | Expr::And(_) | Expr::Or(_)) => guard.children().split_off(1),
        _ => vec![],
    }));
    for id in exprs.within(rules.roots()) {
        if matches!(exprs[id], Expr::Boxes(..) | Expr::Symbol(_))
            && guarded.binary_search(&id).is_err()
            && evaluator.is_constant(id)
        {
            evaluator.value(id, &empty)?;
        }
    }
    for operator in rules.operators() {
        let mut is_guarded = false;
        for clause in &operator.clauses {
            is_guarded |= matches!(clause, Clause::When(_));
            // A guard may rule the move out for just the params that make its cost fail.
            if let Clause::Cost(cost) = *clause
                && evaluator.is_constant(cost)
                && !(is_guarded && exprs.reads(cost).any_of(Reads::PARAMS))
            {
                let value = evaluator.value(cost, &empty)?;
                instance.model.unit.measure(&value).at(evaluator.span(cost))?;
            }
        }
    }
    if rules.placement().is_some() {
        return Ok(());
    }
    let mut start = instance.setting();
    if let Some(several) = &instance.several {
        start.set_piece(several.cells[0], Some(several.piece));
    }
    let start = interpreter.begin(start)?;
    if !interpreter.is_goal(&start)? {
        interpreter.successors(&start)?;
    }
    Ok(())
}
