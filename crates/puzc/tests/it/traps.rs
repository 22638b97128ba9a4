//! Places where searches are known to go wrong. Each is tried under every algorithm.

use puzc::model::Algorithm;
use puzc::{Inputs, Options, Puzzle, Shortcuts};

use crate::support::{options, run_with, solve};

#[track_caller]
fn assert_holds(rules: &str, questions: &[&str], left_out: &[Algorithm]) {
    for shortcuts in [Shortcuts::default(), Shortcuts::eager()] {
        assert_holds_with(&shortcuts, rules, questions, left_out);
    }
}

/// Every `expect` must hold with each algorithm that takes its question, and with none named.
#[track_caller]
fn assert_holds_with(
    shortcuts: &Shortcuts,
    rules: &str,
    questions: &[&str],
    left_out: &[Algorithm],
) {
    for question in questions {
        let puzzle = Puzzle::from_text(&format!("{rules}\n{question}")).unwrap();
        let named = puzzle.rules().questions[0].ask.algorithms().iter();
        for algorithm in named.filter(|it| !left_out.contains(it)).map(Some).chain([None]) {
            let using = Vec::from_iter(algorithm.copied());
            let options = Options { using, ..options(shortcuts.clone(), 1) };
            let answer = &puzzle.solve(Inputs::default(), &options).unwrap()[0];
            let text = &answer.text;
            assert_eq!(answer.is_as_expected(), Some(true), "{question}, {algorithm:?}: {text}");
        }
    }
}

/// For costs that differ.
const NOT_BFS: &[Algorithm] = &[Algorithm::Bfs];

fn maze(picture: &str, along: &str) -> String {
    format!(
        "legend {{ '#' = wall; '.' = floor; 'S' = piece walker; 'E' = floor exit
                  '*' = piece walker on exit }}
         grid \"\"\"\n{picture}\n\"\"\"
         move step {{ slide walker along {along} }}; goal walker on exit"
    )
}

fn graph(edges: &str) -> String {
    format!(
        "graph {{ {edges} }}
         start walker at 'S'; move go {{ slide walker along edges }}; goal walker at 'G'"
    )
}

fn tiles(start: &str, goal: &str) -> String {
    format!(
        "legend {{ 0 = floor; 1..5 = piece tile }}; move shift {{ slide tile along orthogonal }}
         grid \"\"\"\n{start}\n\"\"\"\ngoal \"\"\"\n{goal}\n\"\"\""
    )
}

#[test]
fn the_start_is_the_goal() {
    let questions = [
        "find shortest path expect 0",
        "find any path expect 0",
        "find longest path expect 0",
        "count paths expect 1",
        "count shortest paths expect 1",
    ];
    assert_holds(&maze("*.E\n...", "orthogonal"), &questions, &[]);
}

#[test]
fn a_path_ends_at_the_first_of_two_exits() {
    let questions =
        ["find shortest path expect 2", "find longest path expect 4", "count paths expect 2"];
    assert_holds(&maze("E...S.E..E", "orthogonal"), &questions, &[]);
}

#[test]
fn an_estimate_allows_for_diagonal_moves() {
    let questions = ["find shortest path expect 5", "count shortest paths expect 2"];
    assert_holds(&maze("S....\n.###.\n....E", "compass"), &questions, &[]);
}

#[test]
fn the_goal_is_first_seen_by_a_dear_edge() {
    let questions = [
        "find shortest path expect 2",
        "count shortest paths expect 1",
        "find farthest state expect 2",
        "find longest path expect 9",
    ];
    assert_holds(&graph("S -> G : 9; S -> A : 1; A -> G : 1"), &questions, NOT_BFS);
}

#[test]
fn free_moves_form_a_cycle() {
    let rules = graph("S -- A : 0; A -- B : 0; B -- S : 0; A -> G : 2; B -> G : 2");
    let questions =
        ["find shortest path expect 2", "count shortest paths expect 4", "count paths expect 4"];
    assert_holds(&rules, &questions, NOT_BFS);
    let cut_off = graph("S -- A : 0; A -- B : 0; B -- S : 0; G -> S : 2");
    assert_holds(&cut_off, &["find shortest path expect none", "count paths expect 0"], NOT_BFS);
}

#[test]
fn counts_go_past_128_bits() {
    let square = |side: u32, along: &str| {
        format!(
            "grid {side} by {side}; start walker at (1, 1); goal walker at (height, width)
             move step {{ slide walker along {along} }}"
        )
    };
    let ways = "paths expect 23623985175715118288974865541854103729000";
    assert_holds(&square(70, "orthogonal"), &[&format!("count shortest {ways}")], &[]);
    // These would visit each path or order in turn.
    let listing = [Algorithm::Dfs, Algorithm::Backtracking];
    assert_holds(&square(70, "[right, down]"), &[&format!("count {ways}")], &listing);
    let orders = "count orders expect 10333147966386144929666651337523200000000";
    assert_holds("graph { nodes 1..35 }", &[orders], &listing);
    // A path along a ladder takes any of its rungs but the last, which is then settled.
    let ladder = "grid 2 by 130; start walker at (1, 1); goal walker at (2, width)
                  move step { slide walker along orthogonal }";
    assert_holds(ladder, &["count paths expect 680564733841876926926749214863536422912"], &listing);
}

#[test]
fn parity_proves_nothing_with_twin_tiles_or_wildcards() {
    let holds = |start, goal, cost: &str| {
        let shortest = format!("find shortest path expect {cost}");
        let any = format!("find any path expect {}", if cost == "none" { cost } else { "some" });
        assert_holds(&tiles(start, goal), &[&shortest, &any], &[]);
    };
    holds("2 1 3\n4 5 0", "1 2 3\n4 5 0", "none");
    holds("1 1 3\n2 4 0", "1 1 3\n4 2 0", "14");
    holds("2 1 3\n4 5 0", "1 2 3\n? ? 0", "14");
}

#[test]
fn a_cycle_is_shown_without_the_nodes_that_hang_from_it() {
    let rules = "graph { lead -> bb; bb -> cc; cc -> aa; aa -> bb; cc -> tail; tail -> end }";
    assert_holds(rules, &["find first order expect none", "count orders expect 0"], &[]);
    for using in [&[][..], &["--using", "dfs"], &["--using", "backtracking"]] {
        let files = [("jobs.puz", &*format!("{rules}\nfind first order"))];
        let shown = run_with(&files, &[&["solve", "jobs.puz"], using].concat()).out;
        let is_shown =
            |node: &&str| shown.split(|c: char| !c.is_alphabetic()).any(|it| it == *node);
        assert!(["aa", "bb", "cc"].iter().all(is_shown), "{shown}");
        assert!(!["lead", "tail", "end"].iter().any(is_shown), "{shown}");
    }
}

#[test]
fn a_corridor_is_200_000_cells_long() {
    let corridor = format!("S{}E", ".".repeat(199_998));
    let questions = [
        "find shortest path expect 199999",
        "count open tours expect 1",
        "count paths expect 1",
        "count states expect 200000",
    ];
    assert_holds_with(&Shortcuts::default(), &maze(&corridor, "horizontal"), &questions, &[]);
}

#[test]
fn every_method_for_routes_stops_at_a_limit() {
    let board = "grid 18 by 18; start walker at (1, 1); goal walker at (height, width)";
    let asked = [
        ("orthogonal", "count paths"),
        ("orthogonal", "count tours"),
        ("compass", "count paths"),
        ("compass", "count tours"),
        ("compass; cost (from.row * to.col + to.row * from.col) % 17", "find longest path"),
    ];
    for (along, question) in asked {
        let rules = format!("{board}\nmove step {{ slide walker along {along} }}\n{question}");
        let ran =
            run_with(&[("wide.puz", &rules)], &["solve", "wide.puz", "--time-limit", "100ms"]);
        assert_eq!(ran.status, 3, "{rules}\n{ran:?}");
    }
}

#[test]
fn a_method_that_gives_up_midway_repeats_no_item() {
    // Clearing the wall takes the walker to a state that only the interpreter can follow.
    let source = "legend { '#' = wall; '.' = floor; 'h' = floor hill; '@' = piece hero }
        grid \"\"\"\n#.h\n.h.\n\"\"\"
        start hero at any [(1, 2), (1, 3), (2, 1)]
        move step { slide hero along orthogonal }
        move clear { put _ at (hero + (-1, 0)) }
        goal hero on hill; find all paths";
    let answer = &solve(source, "", &options(Shortcuts::default(), 1))[0];
    assert_eq!((answer.text.as_str(), answer.items.len()), ("7", 7));
}

#[test]
fn a_refutation_names_the_value_that_is_short() {
    let rules =
        "var a in 1..3 = 1; var b[1..3] in 7..9 = [7, 8, 9]; move m { cycle b[1], b[2], b[3] }
                 goal b[1] == 7 and b[2] == 7 and a == 1";
    let ran = crate::support::run_with(&[("a.puz", rules)], &["solve", "a.puz"]);
    assert!(ran.out.contains("the value 7"), "{ran:?}");
}

/// The tables of dead states then leave the pusher out.
#[test]
fn a_room_with_over_128_floors() {
    let rules = r#"use sokoban
        grid """
          ------------
          -#--#----$--
          ---#--.-----
          -------#----
          ---$--------
          ---------##-
          ------#-.---
          -#-#.-------
          ---@----#---
          ----#-------
          ----#---$---
          ------------
        """
        find shortest path"#;
    assert_eq!(solve(rules, "", &options(Shortcuts::default(), 1))[0].text, "42");
}
