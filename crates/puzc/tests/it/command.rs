//! The options, formats and exit statuses of the command.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::json;

use crate::support::{Ran, command, folder_with, run, run_with};

const LEVELS: &str = "// Easy\nS..\n#.E\n\n// Walled in\nS#.\n#.E\n\nS.E\n...\n";

fn solve_levels(levels: &str, options: &[&str]) -> Ran {
    run_with(&[("levels", levels)], &[&["solve", "maze", "levels"], options].concat())
}

#[test]
fn the_worst_case_sets_the_exit_status_and_a_bad_one_stops_no_other() {
    let plain = |levels: &str, options: &[&str]| {
        let ran = solve_levels(levels, &[options, &["--format", "plain"]].concat());
        (ran.status, ran.out)
    };
    assert_eq!(plain(LEVELS, &["--case", "1"]), (0, "3\n".into()));
    assert_eq!(plain(LEVELS, &["--case", "2..3"]), (1, "-1\n2\n".into()));
    assert_eq!(plain(&format!("S.E\n.x.\n\n{LEVELS}"), &[]), (2, "error\n3\n-1\n2\n".into()));
    assert_eq!(plain(LEVELS, &["--case", "3..4"]), (2, String::new()));
    let (status, out) = plain(LEVELS, &["--case", "3", "--ask", "find all paths", "--limit", "2"]);
    assert_eq!((status, out.lines().count(), out.lines().last()), (3, 3, Some("?")));
    let (status, out) = plain(LEVELS, &["--case", "3", "--ask", "find all paths", "--limit", "4"]);
    assert_eq!((status, out.lines().count(), out.lines().last()), (0, 5, Some("4")));
}

#[test]
fn mistakes_in_the_command_name_their_cause() {
    for (arguments, words) in [
        (&["solve", "sokobon"][..], "`sokoban`"),
        (&["solve", "maze", "absent.txt"], "no such file"),
        (&["solve", "maze", "."], "folder"),
        (&["solve", "queens", "--set", "m=3"], "`m`"),
        (&["solve", "queens", "--set", "n"], "NAME=NUMBER"),
        (&["solve", "maze", "--case", "0"], "from 1"),
        (&["solve", "maze", "--using", "greedy"], "dijkstra"),
        (&["solve", "maze", "--time-limit", "soon"], "30s"),
        (&["solve", "maze", "--memory-limit", "4"], "4G"),
        (&["test", "."], "no .puz file"),
    ] {
        let ran = run_with(&[], arguments);
        assert!(
            ran.status == 2 && ran.out.is_empty() && ran.err.contains(words),
            "{arguments:?}: {ran:?}"
        );
    }
}

#[test]
fn cases_count_on_across_files_and_standard_input() {
    let folder = folder_with(&[("levels", LEVELS)]);
    let mut solve = command(folder.path(), &["solve", "maze", "levels", "-", "--format", "json"]);
    let mut child = solve.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"SE\n..\n").unwrap();
    let objects = Ran::from(child.wait_with_output().unwrap()).objects();
    let summary = objects
        .iter()
        .map(|each| json!([each["case"], each["name"], each["status"], each["answer"]]));
    let expected = json!([
        [1, "Easy", "solved", "3"],
        [2, "Walled in", "none", null],
        [3, null, "solved", "2"],
        [4, null, "solved", "1"]
    ]);
    assert_eq!(summary.collect::<serde_json::Value>(), expected);
}

#[test]
fn steps_show_every_state() {
    let rules = "use maze\ngrid \"\"\"\n SE\n ##\n\"\"\"\nvar fuel in 0..5 = 5\n\
                 move step { slide player along right; set fuel = fuel - 1; cost 1.5 }";
    let steps =
        |format| run_with(&[("p.puz", rules)], &["solve", "p.puz", "--steps", "--format", format]);
    assert_eq!(steps("plain").out, "1.5\nS E # # 5\n. S # # 4\n");
    let object = steps("json").objects().remove(0);
    assert_eq!(
        object["steps"],
        json!([{"move": "step", "args": [], "from": [1, 1], "to": [1, 2], "cost": 1.5}])
    );
    let end = json!({"pieces": [{"kind": "player", "label": null, "cells": [[1, 2]]}], "vars": {"fuel": 4}});
    assert_eq!((&object["states"][1], &object["states"][2]), (&end, &json!(null)));
}

#[test]
fn blocks_that_move_together_keep_their_symbols() {
    let rules = "legend { '.' = floor; 'A'..'B' = block brick }\n\
                 grid \"\"\"\nAAB\n..B\n...\n\"\"\"\nvar let_go in bool = false\n\
                 move drop { set let_go = true }\n\
                 auto fall { slide brick along down; when let_go }\ngoal let_go";
    let ran = run_with(&[("p.puz", rules)], &["solve", "p.puz", "--steps", "--format", "plain"]);
    assert_eq!(ran.out.lines().last(), Some(". . . . . B A A B true"), "{ran:?}");
}

#[test]
fn a_big_input_may_be_written_again_once_it_is_read() {
    let level = format!("S{}E\n", ".".repeat(5 << 20));
    let folder = folder_with(&[("level", &level)]);
    let source = puzc::files::read(&folder.path().join("level")).unwrap();
    fs::write(folder.path().join("level"), "SE").unwrap();
    assert!(source.text() == level);
}

#[test]
fn each_question_adds_its_own_keys() {
    let answer = |question| {
        solve_levels(LEVELS, &["--case", "3", "--format", "json", "--ask", question])
            .objects()
            .remove(0)
    };
    assert_eq!(answer("count states")["depths"], json!([1, 2, 2, 1]));
    assert_eq!(answer("count regions of floor along vertical")["sizes"], json!([2, 2, 2]));
    assert_eq!(answer("find all shortest paths")["all"][0]["cost"], json!(2));
    let none = run_with(
        &[],
        &["solve", "queens", "--set", "n=2", "--format", "json", "--ask", "find all solutions"],
    );
    assert_eq!((none.status, &none.objects()[0]["all"]), (0, &json!([])));
}

#[test]
fn many_cases_come_in_order_on_any_number_of_threads() {
    let lengths = || (0..3000).map(|case| if case % 500 == 250 { 3000 } else { case % 7 });
    let levels: String =
        lengths().map(|length| format!("S{0}E\n#{0}#\n\n", ".".repeat(length))).collect();
    let expected: String = lengths().map(|length| format!("{}\n", length + 1)).collect();
    for threads in ["1", "2", "7"] {
        assert!(
            solve_levels(&levels, &["--format", "plain", "--threads", threads]).out == expected,
            "{threads}"
        );
    }
}

#[test]
fn a_closed_pipe_ends_an_endless_listing_quietly() {
    let folder =
        folder_with(&[("field", &format!("S.......\n{}.......E\n", "........\n".repeat(6)))]);
    let arguments = ["solve", "maze", "field", "--ask", "find all paths", "--time-limit", "60s"];
    let mut child = command(folder.path(), &arguments)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert_eq!((ran.status, ran.err.as_str()), (0, ""));
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let levels = "// A\x1b[2J\u{9b}\u{202e}\nS..\n#.E\n\nS.\x07\n#.E\n";
    for options in [&[][..], &["--steps"], &["--format", "json"]] {
        let Ran { out, err, .. } = solve_levels(levels, options);
        let is_control = |character: char| {
            character.is_control() && character != '\n' || character == '\u{202e}'
        };
        assert!(
            out.contains("[2J") && err.contains("error") && !(out + &err).contains(is_control),
            "{options:?}"
        );
    }
}

#[test]
fn an_error_far_into_a_big_picture_shows_only_its_surroundings() {
    let row = ".".repeat(4000) + "\n";
    let levels = format!("S{}{}{}x{}", &row[1..], row.repeat(98), &row[..2999], &row[3000..]);
    let err = solve_levels(&levels, &[]).err;
    assert!(err.contains("levels:100:3000") && err.len() < 1500, "{err}");
    let lines: Vec<Vec<char>> = err.lines().map(|line| line.chars().collect()).collect();
    let at = lines.iter().position(|line| line.starts_with(&[' ', '1', '0', '0'])).unwrap();
    assert_ne!(
        lines[at + 1][lines[at].iter().position(|&symbol| symbol == 'x').unwrap()],
        ' ',
        "{err}"
    );
}

#[test]
fn test_tells_a_mismatch_from_an_error() {
    let (right, wrong) = ("use maze\nfind any path expect some", "use maze\ncount paths expect 7");
    assert_eq!(run_with(&[("a.puz", right)], &["test", "."]).status, 0);
    let ran = run_with(&[("a.puz", right), ("b.puz", wrong)], &["test", "."]);
    assert!(ran.status == 1 && ran.out.contains("1 passed, 1 failed"), "{ran:?}");
    assert!(ran.err.contains("expected 7, but the answer is 1"), "{ran:?}");
    assert_eq!(run_with(&[("b.puz", wrong), ("c.puz", "gaol")], &["test", "."]).status, 2);
}

#[test]
fn check_names_the_case_that_earns_a_warning() {
    let ran = run_with(&[("levels", "S.E\n...\n\nS..\n...\n")], &["check", "maze", "levels"]);
    assert!(ran.status == 0 && ran.out.contains("2 cases, 1 warning"), "{ran:?}");
    assert!(ran.err.contains("in case 2"), "{ran:?}");
}

#[test]
fn each_help_has_examples_and_fits_80_columns() {
    for name in ["solve", "check", "test", "explain", "verify", "play", "new", "completions"] {
        let help = run_with(&[], &[name, "--help"]).out + &run_with(&[], &["--help"]).out;
        assert_eq!(help.matches("Examples:").count(), 2, "{help}");
        assert_eq!(help.lines().find(|line| line.len() > 80), None);
    }
}

#[test]
fn new_copies_a_listed_puzzle_and_never_overwrites() {
    let folder = folder_with(&[("eight.puz", "mine")]);
    assert!(run(folder.path(), &["list"]).out.contains("rush-hour"));
    assert_eq!(run(folder.path(), &["new", "maze"]).status, 0);
    assert_eq!(run(folder.path(), &["solve", "maze.puz", "--format", "plain"]).out, "28\n");
    assert_eq!(run(folder.path(), &["new", "eight"]).status, 2);
    assert_eq!(fs::read_to_string(folder.path().join("eight.puz")).unwrap(), "mine");
}

#[test]
fn explain_and_completions_describe_what_there_is() {
    let explained = run_with(&[], &["explain", "sokoban"]).out;
    for words in
        ["2 × box", "push: rewrites 3 cells along orthogonal", "box on target", "Algorithm"]
    {
        assert!(explained.contains(words), "{explained}");
    }
    assert!(run_with(&[], &["completions", "bash"]).out.contains("--time-limit"));
}
