//! `puzc check`

use puzc::render::printable;
use puzc::render::text::look::{GOOD, counted};
use puzc::{Diagnostic, Error, Options, Severity};

use super::arguments::{Check, Format};
use super::console::Console;
use super::{Exit, Outcome};

pub fn run(arguments: &Check, console: &mut Console) -> Outcome {
    let options = Options { cases: arguments.subject.cases.clone(), ..arguments.limits.options() };
    let (mut errors, mut warnings) = (0, 0);
    let mut found = |diagnostic: Diagnostic| {
        *(if diagnostic.severity == Severity::Error { &mut errors } else { &mut warnings }) +=
            u64::from(show(&diagnostic, arguments.format, console));
    };
    let cases = arguments.subject.puzzle().and_then(|puzzle| {
        puzzle.warnings().iter().cloned().for_each(&mut found);
        puzzle.check(&puzzle.reader(arguments.subject.inputs()?, &options)?, &options, &mut found)
    });
    let cases = match cases {
        Ok(cases) => cases,
        Err(Error::Invalid(diagnostics)) => {
            diagnostics.into_iter().for_each(found);
            return Ok(Exit::Error);
        }
        Err(limit) => return if errors > 0 { Ok(Exit::Error) } else { Err(limit) },
    };
    if errors > 0 {
        return Ok(Exit::Error);
    }
    if arguments.format == Format::Text {
        let name = arguments.subject.file.to_string_lossy();
        let (cases, warnings) = (counted(cases as u64, "case"), counted(warnings, "warning"));
        console.print(&format!(
            "{} {}: {cases}, {warnings}\n",
            console.look.paint(GOOD, "ok"),
            printable(&name)
        ));
    }
    Ok(Exit::Answered)
}

/// Says whether it was new.
fn show(diagnostic: &Diagnostic, format: Format, console: &mut Console) -> bool {
    let line = match format {
        Format::Text => return console.diagnose(diagnostic),
        Format::Plain => console.printer.short(diagnostic),
        Format::Json => console.printer.json(diagnostic),
    };
    console.is_news(diagnostic).then(|| console.print(&line)).is_some()
}
