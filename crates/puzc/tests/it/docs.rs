//! Runs the examples in the README and the docs. Each page has a folder of its own to run in.
//!
//! - A block fenced `puz` is a whole file, whose `expect`s must hold.
//! - A block with a file's name after its language, as in `text levels.txt`, is saved as that file.
//! - In a `console` block, each line that starts with `$ ` is run by the shell, and the lines below
//!   it must be its output. The figures of a search may differ.
//!
//! With `UPDATE_DOCS=1`, the `console` blocks are rewritten to what the commands print.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use puzc::Puzzle;

use crate::support::{assert_expects_hold, files_in, fixture, without_figures};

#[test]
fn every_example_does_what_it_says() {
    let root = fixture("../../..");
    for page in files_in(&root.join("docs"), "md").into_iter().chain([root.join("README.md")]) {
        let text = fs::read_to_string(&page).unwrap();
        let rerun = rerun(&page.file_name().unwrap().to_string_lossy(), &text);
        if env::var_os("UPDATE_DOCS").is_some() {
            fs::write(&page, rerun).unwrap();
            continue;
        }
        let (written, printed) = (without_figures(&text), without_figures(&rerun));
        for (number, (written, printed)) in (1..).zip(written.lines().zip(printed.lines())) {
            assert_eq!(written, printed, "{}:{number}; UPDATE_DOCS=1 rewrites it", page.display());
        }
        assert_eq!(written.lines().count(), printed.lines().count(), "{}", page.display());
    }
}

/// The page, with fresh output in its `console` blocks.
fn rerun(page: &str, text: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let (mut lines, mut result) = (text.split_inclusive('\n'), String::new());
    while let Some(line) = lines.next() {
        result += line;
        let Some(fence) = line.strip_prefix("```") else { continue };
        let mut block: String =
            lines.by_ref().take_while(|line| line.trim_end() != "```").collect();
        let mut words = fence.split_whitespace();
        let (language, name) = (words.next(), words.next());
        let file = folder.path().join(name.unwrap_or("example"));
        fs::write(&file, &block).unwrap();
        match language {
            Some("puz") => assert_puzzle_holds(&format!("{page}:\n{block}"), &file),
            Some("console") => {
                let commands = block.lines().filter_map(|line| line.strip_prefix("$ "));
                block = commands
                    .map(|line| format!("$ {line}\n{}", shell(folder.path(), line)))
                    .collect();
            }
            _ => {}
        }
        result += &(block + "```\n");
    }
    result
}

fn assert_puzzle_holds(name: &str, file: &Path) {
    let puzzle = Puzzle::open(file).unwrap_or_else(|error| panic!("{name}{error}"));
    if puzzle.rules().questions.iter().any(|question| question.expect.is_some()) {
        assert_expects_hold(name, Ok(puzzle));
    }
}

fn shell(folder: &Path, line: &str) -> String {
    let own = Path::new(env!("CARGO_BIN_EXE_puzc")).parent().unwrap().to_owned();
    let others = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths([own].into_iter().chain(env::split_paths(&others))).unwrap();
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(format!("exec 2>&1\n{line}")).current_dir(folder);
    let output =
        shell.env("PATH", path).env("NO_COLOR", "1").env("COLUMNS", "88").output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    printed.trim_end().lines().map(|line| format!("{}\n", line.trim_end())).collect()
}
