//! The lowered rules, run as bytecode, must give each state the interpreter's successors.

use std::collections::BTreeSet;

use puz_engine::ground::{Condition, Machine, MachineCode, Style, System, Tester, View};
use puzc::model::{Instance, Interpreter, State};

use super::puzzles::sample;
use super::writer::Spelling;
use super::{UNLIMITED, explore, for_seeds, instance_of};

#[test]
fn every_style_of_lowering_agrees_with_the_interpreter() {
    assert!(for_seeds(0..400, check) > 0.5);
}

fn check(seed: u64) -> bool {
    let sample = sample(seed, Spelling::default());
    let source = format!("// seed {seed}\n{}count states", sample.rules);
    let Some(instance) = sample.filter.and_then(|_| instance_of(&source)) else { return false };
    let Some(explored) = explore(&instance, 40) else { return false };
    let styles = [Style::Cells, Style::CellsOfAnyTerrain, Style::Tokens];
    styles
        .map(|style| check_style(&source, &instance, style, &explored.states).is_some())
        .contains(&true)
}

fn check_style(source: &str, instance: &Instance, style: Style, states: &[State]) -> Option<()> {
    let view = View::new(instance, style, &UNLIMITED).ok()?;
    let system = System::new(instance, view, &UNLIMITED).ok()?;
    let (view, code) = (&system.view, MachineCode::new(&system));
    let mut machine = Machine::new(&code, view, instance, &UNLIMITED);
    let goal = Condition::goal(instance, view, &UNLIMITED).ok()?;
    let mut goal = Tester::new(&goal.terms, goal.truth, view, instance);
    let mut interpreter = Interpreter::new(instance, &UNLIMITED);
    let mut was_left_to_interpreter = false;
    for (at, state) in states.iter().enumerate().take(40) {
        let context = || format!("{style:?}, state {at}: {state:?}\n{source}");
        let Some(fields) = view.encode(instance, state) else {
            assert!(was_left_to_interpreter, "it does not fit the view: {}", context());
            continue;
        };
        assert_eq!(view.decode(instance, &fields), *state, "{}", context());
        if let Ok(holds) = goal.holds(&fields) {
            assert_eq!(Ok(holds), interpreter.is_goal(state), "goal, {}", context());
        }
        machine.fields().copy_from_slice(&fields);
        let mut found = BTreeSet::new();
        let ran = machine.successors(|_, next, cost| found.extend([(Some(next.to_vec()), cost)]));
        was_left_to_interpreter |= ran.is_err();
        if ran.is_ok() {
            let expected = interpreter
                .successors(state)
                .unwrap_or_else(|halt| panic!("missed {halt:?}, {}", context()));
            let expected =
                expected.iter().map(|(step, next)| (view.encode(instance, next), step.cost));
            assert_eq!(found, expected.collect(), "{}", context());
        }
    }
    Some(())
}
