//! One piece on a grid, and regions.

use fastrand::Rng;
use puz_engine::{Job, Shortcuts, Wants};
use puz_model::{Algorithm, Evidence, Outcome, Question};
use search_core::Budget;

use crate::harness::Puzzle;

const LEGEND: &str = "legend {
    '#' = wall; 0..3 = floor risk; 'E' = floor exit; 'R' = piece rock on risk(1)
    'a'..'b' = floor key; 'A'..'B' = floor door; 'P' = piece player on risk(2)
}";

const PLAIN_MOVES: &[&str] = &[
    "slide player along orthogonal",
    "slide player along compass",
    "slide player along leaps(1, 2)",
    "slide player along [right, down, (-2, -1)]; cost 3",
    "[_, player] -> [player, _] along horizontal",
    "[player, wall|rock, _] -> [_, ?, player] along orthogonal",
    "slide player along diagonal; when (from.row, to.col) is _ and (to.row, from.col) is _; cost sqrt(2)",
    "slide player along diagonal; when (from.row, to.col) is _ or (to.row, from.col) is _; cost 1.5",
    "slide player along orthogonal; cost if to is risk then risk[to] else 1",
    "slide player along orthogonal; cost if from is risk then 2 * risk[from] else 1",
    "slide player along vertical; when to is not risk or from is not risk or risk[to] <= risk[from] + 1",
    "slide player along orthogonal; when from + clockwise(dir) is not wall",
    "slide player along orthogonal; when to != (2, 2); cost to.row",
    "slide player along orthogonal until blocked",
    "slide player along compass any distance; cost steps",
    "slide player along orthogonal any distance; when steps >= 2 and to is not exit",
    "slide player along orthogonal until blocked; cost count(c is risk(3) for c in passed)",
    "when player is key; when (1, 1) is _; cycle player, (1, 1)",
    "slide player along compass any distance",
    "slide player along orthogonal any distance; when from is not risk(0); cost 2",
    "slide player along orthogonal any distance; when steps <= 2",
    "slide player along horizontal until blocked; when steps < 3",
    "slide player along right any distance; then { if player is key { cycle player, player + down } }",
    "when player is key; when (1, 2) is _; put _ at player; put player at (1, 2)",
    "slide player along orthogonal; cost 1 + size(exit)",
    "slide player along orthogonal any distance; when from is risk; when steps == risk[from]",
    "slide player along compass any distance; when to is risk; when 2 * steps <= risk[to] + 2",
    "slide player along orthogonal any distance; when to is risk; when steps > risk[to]",
];

const MOVES_WITH_VARIABLES: &[&str] = &[
    "slide player along orthogonal; if to is door { when has[door[to]] }; if to is key { set has[key[to]] = true }",
    "slide player along orthogonal any distance; let way = abs(dir.row) + 1
     when steps <= 2 and way != last; set last = way
     cost sum(if c is risk then risk[c] else 1 for c in passed)",
    "slide player along compass; set last = (last + 1) % 3; when last != 2 or to is not risk(0)",
    "when player is risk(3); set last = 0; cost 0",
    "slide player along orthogonal any distance; when last != abs(dir.row); set last = abs(dir.row)",
];

const EXTRAS: &[&str] = &[
    "wrap",
    "require not player on door",
    "require player.row + player.col != 7",
    "require player + down is not risk(3) or player.row == 1",
    "auto fall { slide player along down; when from is risk(0) }",
];

const GOALS: &[&str] = &[
    "player on exit",
    "player at (height, width)",
    "player.row == height",
    "player at (1, width) or player on exit",
    "player.row + player.col == 6",
    "player is risk(3) and player.col > 2",
    "any(c is player for c in exit)",
    "player.col > 1 and (player.row == 2 or player on exit)",
];

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

/// The first cell holds `first`, and the second is open.
fn picture(
    random: &mut Rng,
    (height, width): (usize, usize),
    symbols: &str,
    first: char,
) -> String {
    let mut cells: Vec<char> = (0..height * width)
        .filter_map(|_| random.choice(symbols.as_bytes()))
        .map(|&symbol| symbol.into())
        .collect();
    (cells[0], cells[1]) = (first, '1');
    cells.chunks(width).map(|row| String::from_iter(row) + "\n").collect()
}

fn board(random: &mut Rng, size: (usize, usize), symbols: &str, first: char) -> String {
    format!("{LEGEND}\ngrid \"\"\"\n{}\"\"\"\n", picture(random, size, symbols, first))
}

/// Mostly small, and now and then as wide as the edge of a word.
fn size(random: &mut Rng, most: usize) -> (usize, usize) {
    match random.usize(..12) {
        0 => (random.usize(1..4), [63, 64, 65, 129][random.usize(..4)]),
        _ => (random.usize(1..=most), random.usize(2..=most)),
    }
}

fn rules(random: &mut Rng, moves: &[&str], questions: &str) -> String {
    let mut text = String::new();
    for index in 0..random.usize(1..3) {
        text += &format!("\nmove m{index} {{ {} }}", pick(random, moves));
    }
    if text.contains("has[") || text.contains("last") {
        text += "\nvar has[1..2] in bool = false; var last in 0..2 = 0";
        text += pick(random, &["", "", "\nrequire last != 2 or player.row != 2"]);
    }
    for extra in EXTRAS.iter().filter(|_| random.usize(..8) == 0) {
        text += &format!("\n{extra}");
    }
    format!("{text}\ngoal {}\n{questions}", pick(random, GOALS))
}

fn walk(random: &mut Rng, moves: &[&str], questions: &str) -> Puzzle {
    let starts =
        [('P', ""), ('2', "start player at (1, 1)"), ('0', "start player at any [(1, 1), (1, 2)]")];
    let (first, start) = starts[random.usize(..3)];
    let symbols = pick(random, &["1111#E", "0123#E", "0112233##ERabAB"]);
    let (size, rules) = (size(random, 7), rules(random, moves, questions));
    // The interpreter takes long over slides of a hundred steps.
    let size = if rules.contains("any distance") { (size.0, size.1.min(14)) } else { size };
    Puzzle::new(board(random, size, symbols, first) + start + &rules)
}

/// The first question's outcome.
fn solve(
    puzzle: &Puzzle,
    algorithm: Option<Algorithm>,
    wants: Wants,
    shortcuts: &Shortcuts,
    threads: usize,
) -> Outcome {
    let (instance, ask, budget) =
        (&puzzle.instance, &puzzle.questions()[0].ask, &Budget::unlimited(threads));
    puz_engine::solve(Job { instance, ask, algorithm, wants, shortcuts, budget, list: &|_| true })
        .unwrap()
}

fn shown(outcome: &Outcome) -> String {
    format!("{:?}", outcome.evidence)
}

/// What is shown beside a count.
fn tallies(puzzle: &Puzzle, question: &Question, shortcuts: &Shortcuts) -> String {
    match puzzle.solve(question, None, shortcuts).0.map(|outcome| outcome.evidence) {
        Ok(Evidence::Path(_)) => String::new(),
        other => format!("{other:?}"),
    }
}

fn assert_agrees(puzzle: &Puzzle, shortcuts: &Shortcuts) {
    puzzle.assert_agrees_with_plain(shortcuts);
    for question in puzzle.questions() {
        let expected = tallies(puzzle, question, &Shortcuts::plain());
        assert_eq!(tallies(puzzle, question, shortcuts), expected, "{}", puzzle.text);
    }
}

const SEEDS: u64 = 240;
const QUESTIONS: &str = "find shortest path; find any path; find farthest state; count states
    count states where player.row > 1 and player is not risk(1)";

#[test]
fn walks_agree_with_the_interpreter() {
    let all_moves = [PLAIN_MOVES, MOVES_WITH_VARIABLES].concat();
    let mut walked = 0;
    for seed in 0..SEEDS * 8 {
        let random = &mut Rng::with_seed(seed);
        let moves = [&PLAIN_MOVES[..1], &PLAIN_MOVES[..12], &all_moves, MOVES_WITH_VARIABLES]
            [seed as usize % 4];
        let puzzle = walk(random, moves, QUESTIONS);
        let shortcuts = Shortcuts { eager: random.bool(), ..Shortcuts::default() };
        assert_agrees(&puzzle, &shortcuts);
        let question = &puzzle.questions()[0];
        let starts = puzzle.solve(question, None, &shortcuts).0.is_ok();
        walked += u64::from(starts && puzzle.method(question, &shortcuts) == "walker");
    }
    assert!(walked > SEEDS * 9 / 10, "{walked}");
}

#[test]
fn boards_of_one_file_keep_apart_what_differs() {
    let all_moves = [PLAIN_MOVES, MOVES_WITH_VARIABLES].concat();
    for seed in 0..SEEDS / 6 {
        let random = &mut Rng::with_seed(seed);
        let text = LEGEND.to_owned() + &rules(random, &all_moves, "find shortest path");
        let symbols = pick(random, &["11#E", "13#a"]);
        let boards: Vec<_> =
            (0..6).map(|case| picture(random, (3, 4 + case / 5), symbols, 'P')).collect();
        Puzzle::for_each_case(&text, &boards.join("\n"), |case| {
            assert_agrees(case, &Shortcuts::default())
        });
    }
}

#[test]
fn queries_on_one_board_agree_before_and_after_it_is_learnt() {
    for seed in 0..12 {
        let random = &mut Rng::with_seed(seed);
        let text = format!(
            "{}param r = 1; param c = 1; input r, c
             start player at (1, 1); goal player at (r, c)
             move straight {{ {} }}\nmove slant {{ {} }}",
            board(random, (12, 65), "11111#", '1'),
            PLAIN_MOVES[0],
            PLAIN_MOVES[[0, 1, 6, 7][seed as usize % 4]],
        );
        let input: String = (0..16)
            .map(|_| format!("{} {}\n", random.usize(1..=12), random.usize(1..=65)))
            .collect();
        let mut last = "";
        Puzzle::for_each_case(&text, &input, |case| {
            let [fast, plain] = [Shortcuts::default(), Shortcuts::plain()]
                .map(|shortcuts| solve(case, None, Wants::default(), &shortcuts, 1));
            assert_eq!(fast.verdict, plain.verdict, "{}", case.text);
            last = fast.stats.algorithm;
        });
        assert_eq!(last, "corner graph", "{text}");
    }
}

#[test]
fn a_large_board_gives_one_path_on_any_number_of_threads() {
    for (symbols, moves) in
        [("11111#", PLAIN_MOVES[0]), ("01233", PLAIN_MOVES[8]), ("11#", PLAIN_MOVES[2])]
    {
        let board = board(&mut Rng::with_seed(1), (520, 513), symbols, 'P');
        let puzzle = Puzzle::new(format!(
            "{board}move step {{ {moves} }}\ngoal player.row == height and player.col > 510"
        ));
        let (wants, shortcuts) =
            (Wants { evidence: true, ..Wants::default() }, &Shortcuts::default());
        let [one, two] = [1, 2].map(|threads| solve(&puzzle, None, wants, shortcuts, threads));
        assert!(matches!(one.evidence, Evidence::Path(_)) && shown(&one) == shown(&two), "{moves}");
        assert_eq!(
            one.verdict,
            solve(&puzzle, Some(Algorithm::Dijkstra), wants, shortcuts, 1).verdict
        );
    }
}

#[test]
fn a_search_shows_the_cells_that_it_visits() {
    let puzzle = Puzzle::new(
        "grid 9 by 9; start p at (5, 5); move step { slide p along orthogonal }; goal p at (5, 9)",
    );
    let visited = |algorithm, shortcuts| {
        let wants = Wants { visited: true, ..Wants::default() };
        solve(&puzzle, Some(algorithm), wants, &shortcuts, 1).stats.visited.unwrap()
    };
    assert_eq!(
        visited(Algorithm::Bfs, Shortcuts::default()),
        visited(Algorithm::Bfs, Shortcuts::plain())
    );
    let straight = visited(Algorithm::Astar, Shortcuts::default());
    assert!(straight[41] && (0..81).all(|cell| !straight[cell] || (40..45).contains(&cell)));
}

#[test]
fn a_flood_that_is_named_bfs_gives_the_path_and_figures_of_the_textbook() {
    let wants = Wants { evidence: true, ..Wants::default() };
    let boards = (0..60)
        .map(|seed| walk(&mut Rng::with_seed(seed), &PLAIN_MOVES[..3], "find shortest path"));
    let large = board(&mut Rng::with_seed(1), (200, 200), "11111#", 'P');
    let large = format!("{large}move step {{ {} }}\ngoal player.row == height", PLAIN_MOVES[0]);
    let unflooded = Shortcuts { off: vec!["flood".into()], ..Shortcuts::default() };
    for puzzle in boards.chain([Puzzle::new(large)]) {
        if puzzle.solve(&puzzle.questions()[0], None, &unflooded).0.is_ok() {
            let [flooded, generic] = [&Shortcuts::default(), &unflooded].map(|shortcuts| {
                let outcome = solve(&puzzle, Some(Algorithm::Bfs), wants, shortcuts, 1);
                (shown(&outcome), outcome.stats.algorithm, outcome.stats.expanded)
            });
            assert_eq!(flooded, generic, "{}", puzzle.text);
        }
    }
}

#[test]
fn starts_that_differ_only_in_a_still_piece_stay_apart() {
    let puzzle = Puzzle::new(
        "grid 2 by 3; start p at (1, 1); start rock at any [(2, 1), (2, 2)]
         move leap { slide p along (5, 0) }; goal rock at (2, 2)
         count states; find shortest path",
    );
    assert_agrees(&puzzle, &Shortcuts::default());
}

#[test]
fn a_move_may_read_a_fixed_cell() {
    let moves = [
        "for rock in boulder { slide p along orthogonal }",
        "{ slide p along orthogonal; when (1, 3) is boulder }",
        "{ slide p along orthogonal; when not ((1, 3) is boulder) }",
        "{ slide p along orthogonal; when (3, 3) is pad or to is pad }",
        "{ slide p along orthogonal; cost if (3, 3) is pad then 2 else 3 }",
    ];
    for rest in moves {
        let puzzle = Puzzle::new(format!(
            "legend {{ '.' = floor; '*' = floor pad; '@' = piece p; '$' = piece boulder }}
             grid \"\"\"\n@.$\n*..\n..*\n\"\"\"
             move step {rest}
             goal p on pad; count states; find shortest path"
        ));
        assert_agrees(&puzzle, &Shortcuts::default());
    }
}

#[test]
fn a_jump_as_long_as_its_label_is_flooded() {
    let board = board(&mut Rng::with_seed(1), (9, 9), "123", 'P');
    let puzzle = Puzzle::new(format!(
        "{board}move jump {{ slide player along orthogonal any distance; when steps == risk[from] }}
         count states"
    ));
    let outcome = solve(&puzzle, None, Wants::default(), &Shortcuts::default(), 1);
    assert_eq!(outcome.stats.algorithm, "flood");
}

#[test]
fn slides_of_any_distance_take_linear_time() {
    let puzzle = Puzzle::new(
        "grid 2 by 50000; start rook at (1, 1); move slide { slide rook along orthogonal any distance }; count states",
    );
    let outcome = solve(&puzzle, None, Wants::default(), &Shortcuts::default(), 1);
    assert_eq!(shown(&outcome), "Depths([1, 50000, 49999])");
}

#[test]
fn the_usual_steps_go_by_corners() {
    for seed in 0..100 {
        let random = &mut Rng::with_seed(seed);
        let slant = pick(
            random,
            &["slide player along diagonal; cost 1.25", PLAIN_MOVES[6], PLAIN_MOVES[7]],
        );
        let size = size(random, 9);
        let puzzle = Puzzle::new(format!(
            "{}move straight {{ slide player along orthogonal }}\nmove slant {{ {slant} }}
             goal player at (height, width)\nfind shortest path",
            board(random, size, "11123#R", 'P')
        ));
        let (question, eager) = (&puzzle.questions()[0], &Shortcuts::eager());
        let outcome = puzzle.solve(question, None, eager).0.unwrap();
        assert_eq!(
            outcome.verdict,
            puzzle.solve(question, None, &Shortcuts::plain()).0.unwrap().verdict,
            "{}",
            puzzle.text
        );
        let is_one_row = puzzle.instance.model.board.grid().unwrap().height == 1;
        assert!(outcome.stats.algorithm == "corner graph" || is_one_row, "{}", puzzle.text);
    }
}

#[test]
fn every_spelling_of_a_step_is_flooded() {
    let spellings = [
        "move step { slide player along orthogonal }",
        "move step { [player, _] -> [_, player] along orthogonal }",
        "move step { [_, player] -> [player, _] along orthogonal }",
        "move a { slide player along horizontal }; move b { slide player along vertical }",
        "move step for d in orthogonal { slide player along d }",
        "move step { slide player along compass; when abs(dir.row) + abs(dir.col) == 1 }",
        "move step for d in orthogonal { when player + d is _; cycle player, player + d }",
        "move step for d in orthogonal { when player + d is _; put _ at player; put player at player + d }",
        "move step { slide player along orthogonal; cost risk[to] }",
        "move step { slide player along orthogonal; when risk[to] <= risk[from] + 1 }",
    ];
    for moves in spellings {
        for goal in
            ["player at (3, 3)", "player.row == 3 and player.col == width", "risk[player] == 3"]
        {
            let puzzle = Puzzle::new(format!(
                "{LEGEND}\ngrid \"\"\"\nP12\n1#2\n113\n\"\"\"\n{moves}\ngoal {goal}"
            ));
            let outcome = puzzle.solve(&puzzle.questions()[0], None, &Shortcuts::default()).0;
            assert_eq!(outcome.unwrap().stats.algorithm, "flood", "{}", puzzle.text);
        }
    }
}

#[test]
fn faults_are_those_of_the_interpreter() {
    let moves = [
        "slide player along orthogonal; cost risk[to]",
        "slide player along right; set last = last + 1",
        "slide player along compass any distance; when risk[to] > 0",
        "slide player along orthogonal any distance; when steps == risk[from]",
    ];
    let mut faults = 0;
    for seed in 0..60 {
        let puzzle = walk(&mut Rng::with_seed(seed), &moves, "count states");
        let fails = |shortcuts| puzzle.solve(&puzzle.questions()[0], None, &shortcuts).0.is_err();
        assert_eq!(fails(Shortcuts::default()), fails(Shortcuts::plain()), "{}", puzzle.text);
        faults += usize::from(fails(Shortcuts::default()));
    }
    assert!((10..55).contains(&faults), "{faults}");
}

#[test]
fn regions_agree_with_a_fill() {
    for seed in 0..100 {
        let random = &mut Rng::with_seed(seed);
        let kind = pick(random, &["risk", "risk(1)", "floor", "wall|rock", "piece"]);
        let along =
            pick(random, &["orthogonal", "compass", "leaps(1, 2)", "right", "[(0, 2), (3, 1)]"]);
        let by = if kind == "risk" && random.bool() { "by label" } else { "" };
        let size = size(random, 9);
        let extra = pick(random, &["", "wrap", "start rock at (1, 2)"]);
        let puzzle = Puzzle::new(format!(
            "{}{extra}\ncount regions of {kind} along {along} {by}\nfind largest region of {kind} along {along} {by}",
            board(random, size, "1122#R", 'P')
        ));
        assert_eq!(puzzle.method(&puzzle.questions()[0], &Shortcuts::default()), "region unions");
        assert_agrees(&puzzle, &Shortcuts::default());
        let wants = Wants { regions: true, ..Wants::default() };
        let drawn = |shortcuts| shown(&solve(&puzzle, None, wants, &shortcuts, 1));
        assert_eq!(drawn(Shortcuts::default()), drawn(Shortcuts::plain()), "{}", puzzle.text);
    }
    let graph = Puzzle::new(
        "graph { nodes 1..6; 1 -> 2; 3 -> 2; 5 -- 6 }\ncount regions; find largest region",
    );
    assert_agrees(&graph, &Shortcuts::default());
}
