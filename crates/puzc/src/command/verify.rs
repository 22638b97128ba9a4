//! `puzc verify`

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use puzc::render::text::look::{BAD, GOOD};
use puzc::render::text::{self, Shelf};
use puzc::verify::{self, Claim, Judgement};
use puzc::{Diagnostic, Error, Options, Puzzle, Source, files};

use super::arguments::Verify;
use super::console::Console;
use super::{Exit, Outcome};

pub fn run(arguments: &Verify, console: &mut Console) -> Outcome {
    let Verify { subject, solution, limits } = arguments;
    let options = Options { cases: subject.cases.clone(), ..limits.options() };
    let puzzle = subject.puzzle(&options)?;
    if puzzle.rules().moves().moves.is_empty() && puzzle.rules().placement().is_none() {
        let error = Diagnostic::error("this puzzle has no moves or unknowns to verify");
        return Err(error.help("`puzc solve` answers its questions").into());
    }
    let reader = puzzle.reader(subject.inputs(&options)?, &options)?;
    let typed = solution.clone();
    let source =
        Arc::new(files::load(&options, [&solution.into()], move || read_solution(&typed))?);
    let chosen = options.chosen_cases();
    let case_of = |claim: &Claim| claim.case.unwrap_or(*chosen.start());
    let mut claims = verify::claims(&source)?;
    claims.retain(|claim| chosen.contains(&case_of(claim)));
    if !claims.is_sorted_by_key(case_of) {
        claims.sort_by_key(case_of);
    }
    let mut claims = claims.iter().peekable();
    if claims.peek().is_none() {
        return Err(Diagnostic::error(
            "the solution has nothing for the cases that `--case` names",
        )
        .into());
    }

    let mut worst = Exit::Answered;
    puzzle.for_each_case(&reader, &options, &mut |case, instance, budget| {
        while let Some(claim) = claims.next_if(|claim| case_of(claim) == case.number) {
            let judgement = instance.as_ref().map_err(Clone::clone).and_then(|instance| {
                claim.judge(instance, budget).map_err(|halt| puzzle.explain_halt(halt))
            });
            worst = worst.max(match judgement {
                Ok(judgement) => announce(case.number, judgement, &puzzle, console),
                Err(error) => console.fail(&error),
            });
        }
        Ok(if claims.peek().is_none() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    match claims.next().map(case_of) {
        Some(case) => Err(Diagnostic::error(format!(
            "the solution speaks of case {case}, but there is no such case"
        ))
        .help("give the same input files as were given to `solve`")
        .into()),
        None => Ok(worst),
    }
}

/// A file, standard input, or else the moves themselves.
fn read_solution(solution: &str) -> Result<Source, Error> {
    let path = Path::new(solution);
    let has_extension = path.extension().and_then(|end| end.to_str()).is_some_and(|end| {
        !end.is_empty() && end.chars().all(|letter| letter.is_ascii_lowercase()) && end.len() > 2
    });
    let is_path = solution == "-" || path.exists() || (has_extension && !solution.contains(' '));
    if is_path { files::read(path) } else { Ok(Source::new("--solution", solution)) }
}

fn announce(case: usize, judgement: Judgement, puzzle: &Puzzle, console: &mut Console) -> Exit {
    let look = console.look;
    let (error, scene) = match judgement {
        Judgement::Right(summary) => {
            console.print(&format!("case {case}: {} ({summary})\n", look.paint(GOOD, "valid")));
            return Exit::Answered;
        }
        Judgement::Wrong(error, scene) => (error, scene),
        Judgement::Breaks(span, scene) => {
            (Diagnostic::error("this breaks a `require`").at(puzzle.label(span)), Some(scene))
        }
    };
    let why = puzc::render::printable(&error.message);
    console.print(&format!("case {case}: {} ({why})\n", look.paint(BAD, "wrong")));
    if let Some(scene) = scene {
        console.print("\n");
        let mut shelf = Shelf::new(console, look);
        let _ = shelf.add(text::panel(&scene, "The position", look)).and_then(|()| shelf.finish());
    }
    if !error.labels.is_empty() {
        console.diagnose(&error);
    }
    Exit::Negative
}
