//! `puzc test`

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use puzc::model::Expected;
use puzc::render::printable;
use puzc::render::text::look::{BAD, DOUBTFUL, FAINT, GOOD, counted};
use puzc::{Answer, Diagnostic, Error, Inputs, Options, Puzzle, Status};
use walkdir::WalkDir;

use super::arguments::Test;
use super::console::Console;
use super::{Exit, Outcome};

#[derive(Default)]
struct Tally {
    passed: u64,
    failed: u64,
    unfinished: u64,
    broken_files: u64,
}

pub fn run(arguments: &Test, console: &mut Console) -> Outcome {
    let options = Options { only_expected: true, ..arguments.limits.options() };
    let mut files = vec![];
    for path in &arguments.paths {
        files.extend(puzzles_in(path)?);
    }
    super::process::catch_interrupt(&options.interrupt);
    let mut tally = Tally::default();
    let mut worst = Exit::Answered;
    for file in files.iter().take_while(|_| !options.interrupt.load(Relaxed)) {
        let before = tally.passed;
        let path = file.clone();
        let puzzle = puzc::files::load(&options, [&file.into()], move || Puzzle::open(path));
        // A compile that met a limit is still running, and later files would be charged for it.
        let is_last = matches!(puzzle, Err(Error::Limit(_)));
        let exit = puzzle
            .and_then(|puzzle| test_puzzle(&puzzle, &options, &mut tally, console))
            .unwrap_or_else(|error| console.fail(&error));
        let (style, word) = match exit {
            Exit::Answered if tally.passed == before => (FAINT, "no expect"),
            Exit::Answered => (GOOD, "ok"),
            Exit::Negative => (BAD, "FAILED"),
            Exit::Limit => (DOUBTFUL, "limit"),
            Exit::Error => (BAD, "error"),
        };
        let name = file.to_string_lossy();
        console.print(&format!(
            "{} {}\n",
            console.look.paint(style, format!("{word:9}")),
            printable(&name)
        ));
        console.flush();
        tally.broken_files += u64::from(exit == Exit::Error);
        worst = worst.max(exit);
        if is_last {
            break;
        }
    }

    let mut summary = format!(
        "\n{}: {} passed, {} failed",
        counted(files.len() as u64, "file"),
        tally.passed,
        tally.failed
    );
    if tally.unfinished > 0 {
        summary += &format!(", {} stopped by a limit", tally.unfinished);
    }
    if tally.broken_files > 0 {
        summary += &format!(", {} with errors", counted(tally.broken_files, "file"));
    }
    console.print(&(summary + "\n"));
    Ok(if options.interrupt.load(Relaxed) { worst.max(Exit::Limit) } else { worst })
}

/// The path itself, or the `.puz` files under it, in order of name.
fn puzzles_in(path: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut files = vec![];
    for entry in WalkDir::new(path).sort_by_file_name() {
        let file = entry.map_err(|error| Diagnostic::error(error.to_string()))?.into_path();
        files.extend(
            (file.extension().is_some_and(|extension| extension == "puz") && file.is_file())
                .then_some(file),
        );
    }
    if files.is_empty() {
        return Err(Diagnostic::error(format!("there is no .puz file in `{}`", path.display())));
    }
    Ok(files)
}

fn test_puzzle(
    puzzle: &Puzzle,
    options: &Options,
    tally: &mut Tally,
    console: &mut Console,
) -> Result<Exit, Error> {
    if puzzle.rules().questions.iter().all(|question| question.expect.is_none()) {
        return Ok(Exit::Answered);
    }
    let mut worst = Exit::Answered;
    for answer in puzzle.solve(Inputs::default(), options)? {
        let exit = match answer.status {
            Status::Error | Status::Limit => answer.status.into(),
            _ if answer.is_as_expected() == Some(true) => Exit::Answered,
            _ => Exit::Negative,
        };
        match exit {
            Exit::Answered => tally.passed += 1,
            Exit::Negative => {
                tally.failed += 1;
                console.diagnose(&mismatch(puzzle, &answer));
            }
            Exit::Limit => tally.unfinished += 1,
            Exit::Error => answer.diagnostics.iter().for_each(|each| console.diagnose(each)),
        }
        worst = worst.max(exit);
    }
    Ok(worst)
}

fn mismatch(puzzle: &Puzzle, answer: &Answer) -> Diagnostic {
    let expected = match &answer.question.expect {
        Some(Expected::Answer(text)) => text,
        Some(Expected::Some) => "some",
        Some(Expected::None) | None => "none",
    };
    let found = if answer.status == Status::None { "none" } else { &answer.text };
    Diagnostic::error(format!("expected {expected}, but the answer is {found}"))
        .at(puzzle.label(answer.question.span))
}
