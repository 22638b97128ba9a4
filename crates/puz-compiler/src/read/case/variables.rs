//! The ranges of variables, and their first values.

use hashbrown::HashSet;
use puz_model::{At, Domain, Evaluator, ExprId, Instance, List, State, Value, Variable, limits};
use search_core::Budget;

use super::state_for;
use crate::read::Read;
use crate::read::text::counted;
use crate::{Diagnostic, Program};

pub fn declare(program: &Program, instance: &Instance, budget: &Budget) -> Read<Vec<Variable>> {
    let mut evaluator = Evaluator::new(instance, budget);
    let (mut variables, mut slots) = (vec![], 0u64);
    for declaration in &program.rules.vars {
        let mut domain = |&id: &ExprId| -> Read<Domain> {
            Ok(Domain::new(without_repeats(evaluator.list(id, &State::default())?)))
        };
        let indices = declaration.indices.iter().map(&mut domain).collect::<Read<Vec<_>>>()?;
        let range = domain(&declaration.range)?;
        let count = indices.iter().map(Domain::size).fold(1, u64::saturating_mul);
        // An empty index must not hide a huge one beside it.
        let span = indices.iter().map(|index| index.size().max(1)).fold(1, u64::saturating_mul);
        if slots.saturating_add(span) > limits::ITEMS {
            let error = Diagnostic::error("this is over the limit of 20 million variables");
            return Err(error.at(program.sources.label(declaration.span)).into());
        } else if count > 0 && range.size() == 0 {
            let range = range.show(&program.rules);
            let message = format!("`{}` has no value to take: {range} is empty", declaration.name);
            let place = program.sources.label(program.rules.exprs.span(declaration.range));
            return Err(Diagnostic::error(message).at(place).into());
        }
        variables.push(Variable { indices, range, first_slot: slots as usize });
        slots += count;
    }
    Ok(variables)
}

fn without_repeats(list: List) -> List {
    let List::Items(items) = &list else { return list };
    let mut seen = HashSet::new();
    List::Items(items.iter().filter(|&item| seen.insert(item)).cloned().collect())
}

pub fn initialise(program: &Program, instance: &mut Instance, budget: &Budget) -> Read<()> {
    instance.values = budget.filled(0, instance.model.slot_count())?;
    for (var, declaration) in program.rules.vars.iter().enumerate() {
        let Some(initial) = declaration.initial else { continue };
        let state = state_for(initial, instance);
        let value = Evaluator::new(instance, budget).value(initial, &state)?;
        let (model, span) = (&*instance.model, program.rules.exprs.span(initial));
        let (range, slots) = (&model.variables[var].range, model.variables[var].slots());
        let outside = |slot, value: &Value| {
            let (name, value) = (model.slot_name(slot), program.rules.show(value));
            let range = range.show(&program.rules);
            Diagnostic::error(format!("`{name}` starts at {value}, outside its range {range}"))
                .at(program.sources.label(span))
                .help("start it within the range, or widen the range")
        };
        if let Some(position) = range.position(&value) {
            instance.values[slots].fill(position);
            continue;
        } else if (declaration.indices.is_empty() || !matches!(value, Value::List(_)))
            && !slots.is_empty()
        {
            return Err(outside(slots.start, &value).into());
        }
        let assigned = model.assign(var, &[], value);
        if let Err(puz_model::Mistake::WrongCount { places, values }) = assigned {
            let (name, values) = (&declaration.name, counted(values, "value"));
            let message =
                format!("`{name}` has {}, but this gives {values}", counted(places, "place"));
            let error = Diagnostic::error(message).at(program.sources.label(span));
            return Err(error.help("give one value for each, or a single value for all").into());
        }
        for (slot, value) in assigned.at(span)? {
            instance.values[slot] = range.position(&value).ok_or_else(|| outside(slot, &value))?;
        }
    }
    Ok(())
}
