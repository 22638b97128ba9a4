//! The format for people. Each puzzle here has one solution, so that tuning changes no snapshot.

use crate::support::{Ran, command, folder_with, without_figures};

fn shown(source: &str, width: &str, options: &[&str]) -> String {
    let folder = folder_with(&[("p.puz", source)]);
    let mut solve = command(folder.path(), &[&["solve", "p.puz"], options].concat());
    let ran = Ran::from(solve.env("COLUMNS", width).output().unwrap());
    assert!(ran.status < 2, "{}", ran.err);
    without_figures(&ran.out)
}

fn maze(picture: &str, more: &str) -> String {
    format!("use maze\ngrid \"\"\"\n{picture}\n\"\"\"\n{more}")
}

#[test]
fn trails() {
    let along = |directions| format!("move step {{ slide player along {directions} }}");
    let wide = "legend { '🧱' = wall; '⬜' = floor; '🐭' = piece mouse; '🧀' = floor cheese }\n\
        grid \"\"\"\n🐭⬜🧱\n🧱⬜🧀\n\"\"\"\nmove run { slide mouse along orthogonal }\ngoal mouse on cheese";
    let corridor = format!("S{}\n{}E", ".".repeat(299), "#".repeat(299));
    insta::assert_snapshot!(
        [
            shown("use maze", "80", &[]),
            shown("use maze", "20", &[]),
            shown(&maze("S##\n#.#\n#.E", &along("compass")), "80", &[]),
            shown(&maze("S###E\n##.##", &along("leaps(1, 2)")), "80", &[]),
            shown(wide, "80", &[]),
            shown(&maze(&corridor, ""), "60", &[]),
        ]
        .join("────────\n")
    );
}

#[test]
fn states() {
    let push = "use sokoban\ngrid \"\"\"\n#@$ .#\n######\n\"\"\"";
    let count = "var n in 0..9 = 1\nmove double { when n < 5; set n = n * 2 }\ngoal n == 8";
    insta::assert_snapshot!(
        [shown(push, "80", &[]), shown(push, "40", &["--steps"]), shown(count, "80", &[]),]
            .join("────────\n")
    );
}

#[test]
fn other_evidence() {
    let field = maze("S.#.\n..#E", "");
    insta::assert_snapshot!(
        [
            shown(&field, "40", &["--ask", "count states"]),
            shown(&field, "80", &["--ask", "count regions of floor along orthogonal"]),
            shown("graph { a -> b; b -> a; b -> c }\nfind first order", "80", &[]),
            shown("use sudoku", "80", &[]),
        ]
        .join("────────\n")
    );
}

#[test]
fn tables_and_lists_keep_to_a_narrow_terminal() {
    let levels = "// A level with a rather long name, 迷宫\nS..\n#.E\n\nS#.\n#.E\n";
    let folder = folder_with(&[("levels", levels)]);
    for (width, arguments) in [
        (30, &["solve", "maze", "levels"][..]),
        (30, &["solve", "maze"]),
        (44, &["solve", "maze", "levels", "--using", "bfs,dfs"]),
        (50, &["list"]),
    ] {
        let mut command = command(folder.path(), arguments);
        let out = Ran::from(command.env("COLUMNS", width.to_string()).output().unwrap()).out;
        assert!(out.lines().map(|line| line.chars().count()).max().unwrap() <= width, "{out}");
    }
}

#[test]
fn colour_comes_only_when_asked_for() {
    assert!(shown("use maze", "80", &["--color", "always"]).contains('\x1b'));
    assert!(!shown("use maze", "80", &[]).contains('\x1b'));
}
