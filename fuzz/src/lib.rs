//! What the fuzz targets share. A panic, a stack overflow or a hang is a finding; an error is not.

use std::num::NonZeroUsize;
use std::time::Duration;

use puzc::diagnostics::Printer;
use puzc::{Diagnostic, Error, Inputs, Options, Puzzle, Source};

/// Tight limits, since a legal puzzle may ask for any amount of work.
pub fn options() -> Options {
    Options {
        threads: NonZeroUsize::new(1),
        time_limit: Some(Duration::from_millis(100)),
        memory_limit: Some(1 << 30),
        ..Options::default()
    }
}

/// Wording and underlining an error can go wrong too.
pub fn show(diagnostic: &Diagnostic) {
    let mut printer = Printer::new(false);
    assert!(!printer.full(diagnostic).is_empty() && !printer.json(diagnostic).is_empty());
}

pub fn show_error(error: Error) {
    if let Error::Invalid(diagnostics) = error {
        assert!(!diagnostics.is_empty(), "an error with no message");
        diagnostics.iter().take(3).for_each(show);
    }
}

pub fn decode(bytes: &[u8]) -> Option<Source> {
    Source::decode("input", bytes.to_vec()).inspect_err(show).ok()
}

/// Does what `puzc check` does.
pub fn check(puzzle: &Puzzle, inputs: Inputs) {
    let (options, mut found) = (options(), vec![]);
    let checked = puzzle
        .reader(inputs, &options)
        .and_then(|reader| puzzle.check(&reader, &options, &mut |each| found.push(each)));
    checked.err().into_iter().for_each(show_error);
    found.iter().take(3).for_each(show);
}

/// The last byte picks a puzzle, and the others are the text.
pub fn pick<'a>(puzzles: &'a [Puzzle], bytes: &[u8]) -> Option<(&'a Puzzle, Source)> {
    let (&last, text) = bytes.split_last()?;
    Some((&puzzles[usize::from(last) % puzzles.len()], decode(text)?))
}
