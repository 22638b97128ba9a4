//! What can be told of a slide that is one action for many lengths.

use puz_model::{Clause, LocalId, Model, Operator, Places};

use crate::ground::{Action, FieldId, Op, System, Term, Terms};

/// A long slide need be tried with no more steps than this.
pub fn longest_legal(system: &System, action: &Action) -> Option<i64> {
    let (terms, field) = (&system.terms, system.view.long_steps());
    let (shortest, longest) = (i64::from(action.length), i64::from(action.longest?));
    let longest_with = |truth| {
        let mut tests = terms.conjuncts(truth);
        let ceilings = tests.iter().filter_map(|&test| ceiling(terms, test, field));
        let longest = ceilings.fold(longest, i64::min);
        tests.retain(|&test| terms.only_field(test) == Some(field));
        let passes = |&steps: &i64| tests.iter().all(|&test| terms.value_at(test, steps) == 1);
        (shortest..=longest).rfind(passes)
    };
    // A failure that cares only that the way is open is met at the first length.
    let (matched, failing) = (terms.conjuncts(action.matched), terms.conjuncts(action.fails));
    let reads_length =
        |test: &Term| !matched.contains(test) && terms.fields([*test]).contains(&field);
    let fails = if failing.iter().any(reads_length) { action.fails } else { Term::FALSE };
    let truths = [action.guard, fails].into_iter().filter(|&truth| truth != Term::FALSE);
    Some(truths.filter_map(longest_with).max().unwrap_or(shortest))
}

/// The most that a field can be where a comparison of it with other terms holds.
fn ceiling(terms: &Terms, test: Term, field: FieldId) -> Option<i64> {
    let Op::Within(sum, wanted) = terms[test] else { return None };
    let Op::Sum(parts) = &terms[sum] else { return None };
    let &(own, factor) = parts.iter().find(|part| terms.as_field(part.0) == Some(field))?;
    // With the field's factor made positive, the sum is at most `room`.
    let sign = i128::from(factor.signum());
    let room = sign * i128::from(if factor > 0 { wanted.high } else { wanted.low });
    let least = parts.iter().filter(|part| part.0 != own).map(|&(other, factor)| {
        let (bounds, factor) = (terms.bounds(other), sign * i128::from(factor));
        (factor * i128::from(bounds.low)).min(factor * i128::from(bounds.high))
    });
    least.fold(room, i128::saturating_sub).div_euclid(factor.abs().into()).try_into().ok()
}

pub fn moves_pieces(operator: &Operator) -> bool {
    let moves = |clause: &&Clause| {
        matches!(clause, Clause::Put { .. } | Clause::Cycle { places: Places::Cells(_), .. })
    };
    operator.all_clauses().iter().any(moves)
}

pub fn ignores_length(operator: &Operator, model: &Model) -> bool {
    let mut ignores = operator.then.is_empty();
    let far = [LocalId::TO, LocalId::STEPS, LocalId::PASSED];
    operator.visit_exprs(&mut |id| {
        ignores &= !model.rules.exprs.free_locals(id).iter().any(|local| far.contains(local));
    });
    ignores
}
