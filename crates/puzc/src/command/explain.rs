//! `puzc explain`

use std::fmt::{self, Write};
use std::ops::ControlFlow;

use puzc::model::Span;
use puzc::render::text::look::{FAINT, GOOD, STRONG, counted};
use puzc::render::text::{self, Look};
use puzc::{Explanation, Options};

use super::arguments::Explain;
use super::console::Console;
use super::{Exit, Outcome};

pub fn run(arguments: &Explain, console: &mut Console) -> Outcome {
    let Explain { subject, using, limits } = arguments;
    let options =
        Options { cases: subject.cases.clone(), using: Vec::from_iter(*using), ..limits.options() };
    let puzzle = subject.puzzle(&options)?;
    let reader = puzzle.reader(subject.inputs(&options)?, &options)?;
    let look = console.look;
    puzzle.for_each_case(&reader, &options, &mut |_, instance, budget| {
        let instance = instance?;
        let written = |span: Span| {
            let label = puzzle.label(span);
            label.source.text()[label.range].split_whitespace().collect::<Vec<_>>().join(" ")
        };
        let _ = text::describe_model(console, &instance, &written, look);
        for question in &puzzle.rules().questions {
            let explanation = puzzle.explain(&reader, &instance, question, &options, budget)?;
            let _ = write_plan(console, &question.text, &explanation, look);
        }
        Ok(ControlFlow::Break(()))
    })?;
    Ok(Exit::Answered)
}

fn write_plan(out: &mut dyn Write, question: &str, plan: &Explanation, look: Look) -> fmt::Result {
    writeln!(out, "\n{}", look.paint(STRONG, puzc::render::printable(question)))?;
    let bits = plan.bits_per_state.map(|bits| counted(bits.into(), "bit") + " a state");
    let layout = Some(plan.layout.clone()).filter(|layout| !layout.is_empty());
    look.field(out, "Method", [plan.method.to_owned()])?;
    look.field(out, "State", layout.into_iter().chain(bits))?;
    look.field(out, "Algorithm", [plan.algorithm.clone()])?;
    for (taken, name, style) in [(true, "Taken", GOOD), (false, "Not taken", FAINT)] {
        let mut by_reason: Vec<(&str, Vec<&str>)> = vec![];
        for note in plan.notes.iter().filter(|note| note.taken == taken) {
            match by_reason.iter_mut().find(|(reason, _)| *reason == note.reason) {
                Some((_, names)) => names.push(note.name),
                None => by_reason.push((&note.reason, vec![note.name])),
            }
        }
        let entries =
            by_reason.iter().map(|(reason, names)| format!("{}: {reason}", names.join(", ")));
        look.styled_field(out, name, style, entries)?;
    }
    Ok(())
}
