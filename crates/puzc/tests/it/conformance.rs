//! Puzzles and cases whose answers are known from a separate interpreter and from published tables.

use std::fs;

use puzc::Puzzle;

use crate::support::{assert_engines_agree, assert_expects_hold, files_in, fixture, run};

#[test]
fn every_expect_holds() {
    let folders = ["conformance/rules", "language"];
    for file in folders.into_iter().flat_map(|folder| files_in(&fixture(folder), "puz")) {
        assert_expects_hold(&file.to_string_lossy(), Puzzle::open(&file));
    }
}

#[test]
fn every_case_gives_its_output() {
    for input in files_in(&fixture("conformance/cases"), "in") {
        let rules = format!("rules/{}.puz", input.file_stem().unwrap().display());
        let arguments =
            ["solve", &rules, input.to_str().unwrap(), "--format", "plain", "--time-limit", "60s"];
        let ran = run(&fixture("conformance"), &arguments);
        assert_eq!(
            ran.out,
            fs::read_to_string(input.with_extension("out")).unwrap(),
            "{rules}: {}",
            ran.err
        );
    }
}

#[test]
fn the_engines_agree_on_small_puzzles() {
    for name in ["ice", "jugs", "keys", "oil", "ranking", "river", "roads", "routes"] {
        assert_engines_agree(
            &fs::read_to_string(fixture(&format!("conformance/rules/{name}.puz"))).unwrap(),
        );
    }
}

#[test]
fn every_bundled_puzzle_has_a_summary_and_an_expect_that_holds() {
    for bundled in puz_puzzles::ALL {
        let puzzle = Puzzle::from_text(&format!("use {}", bundled.name));
        let questions = puzzle.iter().flat_map(|puzzle| &puzzle.rules().questions);
        let expects = questions.filter(|question| question.expect.is_some()).count();
        assert_expects_hold(bundled.name, puzzle);
        assert!(expects > 0 && !bundled.summary().is_empty(), "{}", bundled.name);
    }
}
