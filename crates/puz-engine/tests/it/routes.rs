//! Paths, tours and orders.

use fastrand::Rng;
use puz_engine::Shortcuts;
use puz_model::{Algorithm, Answer, Evidence, Verdict};

use crate::harness::Puzzle;

const QUESTIONS: &str = "
    find shortest path; find any path; find longest path; find farthest state
    count paths; count shortest paths; find all paths; find all shortest paths; count states
    count tours; count open tours; find all tours; find all open tours
    find shortest tour; find shortest open tour; find any tour; find any open tour";

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

fn random_graph(random: &mut Rng, size: u32) -> String {
    let arrow = pick(random, &["->", "--"]);
    let weights: &[&str] =
        [&[""][..], &[": 0", ": 1"], &[": 1", ": 4", ": 2.5"]][random.usize(..3)];
    let edge = |_| {
        let (from, to) = (random.u32(1..=size), random.u32(1..=size));
        format!("{from} {arrow} {to} {}\n", pick(random, weights))
    };
    format!("graph {{\nnodes 1..{size}\n{}}}\n", (0..2 * size).map(edge).collect::<String>())
}

#[test]
fn a_piece_on_a_graph_agrees_with_the_interpreter() {
    for seed in 0..120 {
        let random = &mut Rng::with_seed(seed);
        let size = random.u32(4..8);
        let graph = random_graph(random, size);
        let start = pick(random, &["at 1", "at 2", "at any [1, 3]"]);
        let clauses = ["", "", "cost 1", "when to != 3", "let gap = abs(to - van); cost gap / 2"];
        let clauses = pick(random, &clauses);
        let more =
            ["", "", "require van != 4", "move up { slide van along edges; when to > from }"];
        let more = pick(random, &more);
        let goals = ["van at 4", "van == 2", "van in [2, 4]", "van at 2 or 3 is van", "van > 3"];
        let goal = pick(random, &goals);
        let puzzle = Puzzle::new(format!(
            "{graph}start van {start}\nmove go {{ slide van along edges; {clauses} }}
             {more}\ngoal {goal}\ncount states where van > 2{QUESTIONS}"
        ));
        assert_eq!(puzzle.method(&puzzle.questions()[1], &Shortcuts::default()), "graph walk");
        puzzle.assert_agrees_with_plain(&Shortcuts::default());
    }
}

#[test]
fn routes_on_a_grid_agree_with_the_interpreter() {
    for seed in 0..40 {
        let random = &mut Rng::with_seed(seed);
        let mut cells: Vec<_> = (0..9).map(|_| pick(random, &["1", "2", "3", "1", "#"])).collect();
        (cells[1], cells[random.usize(2..9)]) = ("1", "E");
        let rows: Vec<_> = cells.chunks(3).map(<[_]>::concat).collect();
        let along = ["orthogonal", "compass", "[down, left, right]", "orthogonal until blocked"];
        let along = pick(random, &along);
        let cost = pick(random, &["1", "hill[to]", "max(0, hill[to] - hill[from])", "dir.col + 1"]);
        let puzzle = Puzzle::new(format!(
            "legend {{ 1..3 = floor hill; 'E' = floor hill(2); '#' = wall }}
             grid \"\"\"\n{}\n\"\"\"\nstart hiker at (1, 2)\ngoal hiker at 'E'
             move go {{ slide hiker along {along}; cost {cost} }}{QUESTIONS}",
            rows.join("\n")
        ));
        puzzle.assert_agrees_with_plain(&Shortcuts::default());
    }
}

#[test]
fn orders_agree_with_listing_them() {
    for seed in 0..60 {
        let random = &mut Rng::with_seed(seed);
        let edge = |_| {
            let from = random.u32(1..7);
            format!("{from} -> {}\n", random.u32(from + u32::from(seed % 8 > 0)..=7))
        };
        let edges: String = (0..7).map(edge).collect();
        Puzzle::new(format!(
            "graph {{\n{edges}}}\nfind first order; count orders; find all orders"
        ))
        .assert_agrees_with_plain(&Shortcuts::default());
    }
}

#[test]
fn a_cycle_is_shown_without_what_hangs_from_it() {
    let puzzle = Puzzle::new("graph { 5 -> 3; 3 -> 4; 4 -> 2; 2 -> 3; 4 -> 1 }\nfind first order");
    let outcome = puzzle.solve(&puzzle.questions()[0], None, &Shortcuts::default()).0.unwrap();
    assert!(matches!(outcome.evidence, Evidence::Cycle(cells) if cells == [1, 2, 3]));
}

#[test]
fn a_guess_steers_as_in_a_textbook() {
    let cost = |guesses: &str, algorithm| {
        let puzzle = Puzzle::new(format!(
            "graph {{ 1 -> 2 : 1; 1 -> 3 : 4; 2 -> 3 : 1; 3 -> 4 : 3 }}
             start van at 1; move go {{ slide van along edges }}; goal van at 4
             let guess = {guesses}; estimate guess[van] / 2; find any path"
        ));
        let solved = puzzle.solve(&puzzle.questions()[0], Some(algorithm), &Shortcuts::default());
        solved.0.unwrap().verdict
    };
    let costs = |cost| Verdict::Solved(Answer::Cost(cost));
    // Node 3 is expanded by the dear edge first, and must be reopened.
    assert_eq!(cost("[0, 8, 0, 0]", Algorithm::Astar), costs(5));
    // Node 2 ties with the goal and is older; half a unit more and it is too late.
    assert_eq!(cost("[0, 12, 0, 0]", Algorithm::Astar), costs(5));
    assert_eq!(cost("[0, 13, 0, 0]", Algorithm::Astar), costs(7));
    assert_eq!(cost("[0, 13, 0, 0]", Algorithm::Idastar), costs(7));
    assert_eq!(cost("[0, 0, 1, 0]", Algorithm::Greedy), costs(7));
}
