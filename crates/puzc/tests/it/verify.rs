//! `puzc verify` takes what `solve` writes, and finds the first fault in anything else.

use crate::support::{fixture, run, run_with};

fn rules(name: &str) -> String {
    fixture(&format!("conformance/rules/{name}.puz")).to_str().unwrap().into()
}

#[test]
fn what_solve_writes_is_valid_in_either_format() {
    let names = "boulders emoji ice jugs keys lights-out loopover most-knights octile \
                 river roads rush-hour salesman sokoban sokoban-strong sudoku torus";
    for file in names.split(' ').map(rules) {
        let solve = |format| run(&fixture(""), &["solve", &file, "--format", format]).out;
        let text = solve("text");
        let moves = text
            .split("\n\n")
            .find(|paragraph| paragraph.lines().next().unwrap().contains(" moves:"));
        for solution in [&*solve("json")].into_iter().chain(moves) {
            let ran = run_with(&[("saved", solution)], &["verify", &file, "--solution", "saved"]);
            assert_eq!(ran.status, 0, "{file}\n{solution}\n{}{}", ran.out, ran.err);
        }
    }
}

#[test]
fn names_that_look_like_notation_are_read_back() {
    let drive = "move drive { slide van along edges }";
    let all_paths = "find all paths";
    for rules in [
        format!("graph {{ a -- x2; x2 -- b }}; start van at 'a'; {drive}; goal van at 'b'; {all_paths}"),
        format!(
            "graph {{ 'St Ives' -- Hayle; Hayle -- 'Port Isaac' }}; start van at 'St Ives'
             {drive}; goal van at 'Port Isaac'; {all_paths}"
        ),
        format!(
            "graph {{ a -- b; b -- c; d -- c }}; start van at any ['a', 'd']
             {drive}; goal van at 'b'; {all_paths}"
        ),
        format!(
            "enum crate {{ x1, x2 }}; var got[crate] in bool = false
             move take for c in crate {{ when not got[c]; set got[c] = true }}; goal all(got); {all_paths}"
        ),
        format!(
            "enum side {{ north, cross }}; var s in side = north
             move cross for t in side {{ when s != t; set s = t }}; goal s == cross; {all_paths}"
        ),
        "choose a in [[1, 2], [3, 4]]; find all solutions".into(),
        "graph { 'St Ives' -- St }; choose home[1..2] in ['St Ives', 'St']; find all solutions".into(),
    ] {
        let files = [("a.puz", rules.as_str())];
        let listed = run_with(&files, &["solve", "a.puz", "--format", "plain"]).out;
        let items = listed.trim_end().rsplit_once('\n').expect("items, and then their number").0;
        for line in items.lines() {
            let ran = run_with(&files, &["verify", "a.puz", "--solution", line]);
            assert_eq!(ran.status, 0, "{rules}\n{line}\n{ran:?}");
        }
    }
}

#[test]
fn a_long_count_of_moves_and_a_variable_called_tour_mislead_nothing() {
    let rules = "var tour in 0..1200 = 0; move add { when tour < 1200; set tour = tour + 1 }
                 goal tour == 1200; count states where tour > 0";
    let arguments = ["verify", "a.puz", "--solution", "1,200 moves: add x1200"];
    assert_eq!(
        run_with(&[("a.puz", rules)], &arguments).out,
        "case 1: valid (1,200 moves, cost 1200)\n"
    );
}

#[test]
fn typed_solutions_are_judged() {
    let saved = |answer, to| {
        format!(
            r#"{{"answer": "{answer}", "steps": [{{"move": "drive", "to": "Fir"}}, {{"move": "drive", "to": "{to}"}}]}}"#
        )
    };
    for (name, solution, status, words) in [
        ("sokoban", "ruulldRddlU", 0, "11 moves"),
        ("sokoban", "right up x2 left x2 down right down x2 left up", 0, "11 moves"),
        ("sokoban", "walk right walk up", 1, "after 2 moves, the goal is not reached"),
        ("sokoban", "walk right, push up, walk left", 1, "move 2 is illegal"),
        ("sokoban", "walk", 1, "move 1 could mean several"),
        ("sokoban", "walk up x20000001", 1, "at most 20 million"),
        ("oil", "", 2, "no moves or unknowns"),
        ("roads", r#"{"steps": 3}"#, 2, "not the output"),
        ("sokoban", "", 1, "the goal is not reached"),
        (
            "rush-hour",
            "B right, D up, F up, G left 3, C down 3, H left 2, E down 2, A right 3",
            0,
            "8 moves",
        ),
        ("jugs", "pour 2 1", 1, "the goal is not reached"),
        ("roads", "Ash Fir Elm", 0, "cost 23"),
        ("roads", &saved(23, "Elm"), 0, "cost 23"),
        ("roads", &saved(20, "Elm"), 1, "the answer says 20"),
        ("roads", &saved(23, "Dale"), 1, "move 2 is illegal"),
        ("roads", r#"{"steps": ["#, 2, "not the output"),
        ("salesman", "1 2 3 4", 1, "only 3 of the 4"),
        ("salesman", "1 2 1 3 1", 1, "twice"),
        ("queens-by-row", "1 5 8 6 3 7 2 4", 0, "a solution"),
        ("queens-by-row", "1 2 3 4 5 6 7 8", 1, "breaks"),
        ("queens-by-row", "1 5 8", 1, "column[4]"),
        ("queens-by-row", r#"{"steps": []}"#, 1, "has no moves"),
        (
            "queens-by-row",
            r#"{"answer": "1", "solutions": ["1 5 8 6 3 7 2 4"]}"#,
            1,
            "the answer says 1",
        ),
        ("sudoku", "634678912", 1, "cell (1, 1)"),
    ] {
        let ran = run_with(&[], &["verify", &rules(name), "--solution", solution]);
        assert!(
            ran.status == status && (ran.out.contains(words) || ran.err.contains(words)),
            "{solution}: {ran:?}"
        );
    }
}

#[test]
fn saved_objects_may_come_in_any_order() {
    let levels = ("levels", "SE\n##\n\nS.E\n###\n");
    let saved = run_with(&[levels], &["solve", "maze", "levels", "--format", "json"]).out;
    let saved = Vec::from_iter(saved.lines().rev()).join("\n");
    let ran = run_with(
        &[levels, ("saved", &saved)],
        &["verify", "maze", "levels", "--solution", "saved"],
    );
    assert_eq!(ran.out, "case 1: valid (1 move, cost 1)\ncase 2: valid (2 moves, cost 2)\n");
}
