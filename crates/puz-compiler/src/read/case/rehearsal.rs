//! Meets the mistakes that every search would meet in its first step.

use puz_model::{Ask, At, Clause, Expr, ExprId, Instance, Interpreter, Rules, State};
use search_core::Budget;

use crate::read::Read;

pub fn rehearse(instance: &Instance, budget: &Budget) -> Read<()> {
    let rules = &*instance.model.rules;
    let mut interpreter = Interpreter::new(instance, budget);
    let (evaluator, empty) = (&mut interpreter.evaluator, State::default());
    for id in rules.exprs.within(roots(rules)) {
        if matches!(rules.exprs[id], Expr::Boxes(..) | Expr::Symbol(_)) && evaluator.is_constant(id)
        {
            evaluator.value(id, &empty)?;
        }
    }
    for clause in rules.operators().flat_map(|operator| &operator.clauses) {
        if let Clause::Cost(cost) = *clause
            && evaluator.is_constant(cost)
        {
            instance.model.unit.measure(&evaluator.value(cost, &empty)?).at(evaluator.span(cost))?;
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

/// Every outermost expression of the rules.
pub fn roots(rules: &Rules) -> Vec<ExprId> {
    let mut roots = rules.structure();
    roots.extend(rules.moves().goals.iter().chain(&rules.moves().estimate));
    roots.extend(rules.vars.iter().filter_map(|var| var.initial));
    roots.extend(rules.questions.iter().filter_map(|question| match question.ask {
        Ask::CountStates { filter } => filter,
        _ => None,
    }));
    roots
}
