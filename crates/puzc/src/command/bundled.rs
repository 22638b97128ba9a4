//! `puzc list` and `puzc new`

use std::fs::File;
use std::io::{ErrorKind, Write};

use puzc::render::printable;
use puzc::render::text::look::{FAINT, FOUND, Look, STRONG, pad};
use puzc::{Diagnostic, files};

use super::arguments::New;
use super::console::Console;
use super::{Exit, Outcome};

pub fn list(console: &mut Console) -> Exit {
    let look = console.look;
    let width = puz_puzzles::ALL.iter().map(|puzzle| puzzle.name.len()).max().unwrap_or(0);
    let beside = Look { width: look.width.saturating_sub(width + 4).max(20), ..look };
    for family in puz_puzzles::ALL.chunk_by(|one, other| one.family == other.family) {
        console.print(&format!("{}\n", look.paint(STRONG, family[0].family)));
        for puzzle in family {
            let mut name = puzzle.name;
            for line in beside.wrap(puzzle.summary()) {
                let name = look.paint(FOUND, pad(std::mem::take(&mut name), width));
                console.print(&format!("  {name}  {line}\n"));
            }
        }
        console.print("\n");
    }
    let hint = "`puzc solve NAME` solves one, `puzc play NAME` plays it, and `puzc new NAME` copies it out.";
    console.print(&format!("{}\n", look.paint(FAINT, look.wrap(hint).join("\n"))));
    Exit::Answered
}

pub fn copy_out(arguments: &New, console: &mut Console) -> Outcome {
    let name = &arguments.name;
    let unknown = || Diagnostic::error(format!("there is no bundled puzzle `{name}`"));
    let puzzle = puz_puzzles::find(name).ok_or_else(|| files::suggest_bundled(unknown(), name))?;
    let path = arguments.file.clone().unwrap_or_else(|| format!("{name}.puz").into());
    let shown = path.display();
    let written =
        File::create_new(&path).and_then(|mut file| file.write_all(puzzle.text.as_bytes()));
    written.map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => Diagnostic::error(format!("`{shown}` already exists"))
            .help(format!("name another file: `puzc new {name} my-{name}.puz`")),
        _ => Diagnostic::error(format!("cannot write `{shown}`: {}", files::cause(&error))),
    })?;
    console.print(&format!("Wrote {0}. Try `puzc solve {0}`.\n", printable(&shown.to_string())));
    Ok(Exit::Answered)
}
