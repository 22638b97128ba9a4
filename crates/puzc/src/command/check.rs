//! `puzc check`

use puzc::render::printable;
use puzc::render::text::look::{GOOD, counted};
use puzc::{Diagnostic, Error, Options, Severity};

use super::arguments::{Check, Format};
use super::console::Console;
use super::{Exit, Outcome};

pub fn run(arguments: &Check, console: &mut Console) -> Outcome {
    let Check { subject, format, limits } = arguments;
    let options = Options { cases: subject.cases.clone(), ..limits.options() };
    // Warnings wait, since an error may explain them.
    let (mut has_errors, mut warnings) = (false, vec![]);
    let mut found = |diagnostic: Diagnostic| match diagnostic.severity {
        Severity::Warning => warnings.extend(console.is_news(&diagnostic).then_some(diagnostic)),
        Severity::Error => {
            has_errors = true;
            show(&diagnostic, *format, console);
        }
    };
    let checked = subject.puzzle(&options).and_then(|puzzle| {
        puzzle.warnings().iter().cloned().for_each(&mut found);
        puzzle.check(&puzzle.reader(subject.inputs(&options)?, &options)?, &options, &mut found)
    });
    if let Err(Error::Invalid(diagnostics)) = &checked {
        diagnostics.iter().cloned().for_each(found);
    }
    warnings.iter().for_each(|warning| show(warning, *format, console));
    if has_errors {
        return Ok(Exit::Error);
    }
    let cases = checked?;
    if arguments.format == Format::Text {
        let name = arguments.subject.file.to_string_lossy();
        let (cases, warnings) =
            (counted(cases as u64, "case"), counted(warnings.len() as u64, "warning"));
        console.print(&format!(
            "{} {}: {cases}, {warnings}\n",
            console.look.paint(GOOD, "ok"),
            printable(&name)
        ));
    }
    Ok(Exit::Answered)
}

fn show(diagnostic: &Diagnostic, format: Format, console: &mut Console) {
    let line = match format {
        Format::Text => return console.show(diagnostic),
        Format::Plain => console.printer.short(diagnostic),
        Format::Json => console.printer.json(diagnostic),
    };
    console.print(&line);
}
