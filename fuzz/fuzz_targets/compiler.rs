//! Any bytes as a `.puz` file: compiled, set up on its own board, and taken one step.

#![no_main]

use puzc::{Inputs, Overrides, Puzzle};
use puzc_fuzz::{check, decode, show, show_error};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(source) = decode(bytes) else { return };
    let uses_a_file =
        source.text().split("use").skip(1).any(|rest| rest.trim_start().starts_with('"'));
    if uses_a_file {
        return;
    }
    match Puzzle::compile(source, &Overrides::default()) {
        Ok(puzzle) => {
            puzzle.warnings().iter().take(3).for_each(show);
            check(&puzzle, Inputs::default());
        }
        Err(error) => show_error(error),
    }
});
