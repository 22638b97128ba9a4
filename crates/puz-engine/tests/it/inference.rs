//! Invariants, estimates and collapsed walks, on random variants of some families of puzzles.

use fastrand::Rng;
use puz_engine::Shortcuts;
use puz_model::{Evidence, Verdict};

use crate::harness::{Puzzle, pick, picture, rounds};

const QUESTIONS: &str = "find shortest path\nfind any path\n";

/// Shuffles all but the walls.
fn shuffled(random: &mut Rng, cells: &[char]) -> Vec<char> {
    let mut loose: Vec<_> = cells.iter().copied().filter(|&cell| cell != '#').collect();
    random.shuffle(&mut loose);
    cells.iter().map(|&cell| if cell == '#' { cell } else { loose.pop().unwrap() }).collect()
}

fn tiles(random: &mut Rng) -> String {
    let sets = [
        ("123450", 3),
        ("012345", 2),
        ("112340", 3),
        ("123400", 3),
        ("1234#5670", 3),
        ("1230", 2),
        ("112102120", 3),
        ("#1#203#45", 3),
        ("1203", 4),
    ];
    let (cells, width) = sets[random.usize(..sets.len())];
    let mut goal: Vec<_> = cells.chars().collect();
    let start = shuffled(random, &goal);
    if random.u8(..4) == 0 {
        goal.iter_mut().filter(|_| random.u8(..3) == 0).for_each(|cell| *cell = '?');
    }
    let shifts = [
        "slide tile along orthogonal",
        "[tile, _] -> [_, tile] along orthogonal",
        "slide tile along orthogonal; cost tile[from]",
        "slide tile along orthogonal; cost 40 * tile[from] + from.row",
        "slide tile along orthogonal; cost tile[from] / 3",
        "slide tile along orthogonal; cost tile[from] - 1",
        "slide tile along [up, left, right]",
        "slide tile along orthogonal; when tile[from] != 2 or dir != up",
        "[tile+, _] -> [_, tile+] along orthogonal",
        "slide tile along orthogonal until blocked",
    ];
    let extras = [
        "",
        "",
        "",
        "wrap",
        "move hop { [tile, tile, _] -> [_, tile, tile] along right }",
        "move swap { [tile(1), tile(2)] -> [tile(2), tile(1)] along down }",
    ];
    format!(
        "legend {{ '#' = wall; 0 = floor; 1..7 = piece tile }}\ngrid {}\nmove shift {{ {} }}\n{}\ngoal {}\n",
        picture(&start, width),
        pick(random, &shifts),
        pick(random, &extras),
        picture(&goal, width)
    )
}

fn warehouse(random: &mut Rng) -> String {
    let sets = [
        "@$.#--------",
        "@$$..-------",
        "@$*.--------",
        "@$k.,-------",
        "@$$.--------",
        "@$..#o------",
        "@$$$...-----",
    ];
    let mut cells: Vec<_> = pick(random, &sets).chars().collect();
    random.shuffle(&mut cells);
    let walks = [
        "",
        "",
        "; cost 0",
        "; cost 0",
        "; cost to.col - 1",
        "; cost 0; when dir != up or from.col == 1",
        "; when to + up is not box",
    ];
    let push = "[player, box|keg, _] -> [_, player, box|keg] along orthogonal";
    let pushes = [
        push,
        push,
        "[player, box+, _] -> [_, player, box+] along orthogonal",
        "[player, box|keg, _] -> [_, player, box|keg] along orthogonal; cost from.row - 1",
    ];
    let pull = "move pull { [_, player, box|keg] -> [player, box|keg, _] along orthogonal }";
    let extras = [
        "",
        pull,
        pull,
        "wrap",
        "move kick { [player, box, _] -> [player, _, box] along orthogonal; cost 2 }",
        "move fill { [player, box, hole] -> [_, player, _] along orthogonal }",
        "move swap { [player, box] -> [box, player] along horizontal; cost 3 }",
        "move drag for d in vertical { when player + d is _; cycle player - d, player, player + d }",
        "move hop for d in diagonal { when player + d is _; put _ at player; put player at player + d }",
        "move wish { when player is target and (2, 2) is _; put box at (2, 2) }",
    ];
    let goals = [
        "box on target",
        "box on target",
        "all(c is box for c in target)",
        "box on target and player at (1, 1)",
        "player on target",
        "box on target and all(c is spot for c in keg)",
        "count(c is target for c in box) == 1",
    ];
    format!(
        "legend {{ '#' = wall; 'o' = wall hole; '-' = floor; '.' = floor target; ',' = floor spot\n\
         '$' = piece box; '*' = piece box on target; 'k' = piece keg; '@' = piece player }}\n\
         grid {}\nmove walk {{ slide player along orthogonal{} }}\nmove push {{ {} }}\n{}\ngoal {}\n",
        picture(&cells, 4),
        pick(random, &walks),
        pick(random, &pushes),
        pick(random, &extras),
        pick(random, &goals)
    )
}

fn permutations(random: &mut Rng) -> String {
    let mut start = [[1, 2, 3, 4, 5], [1, 2, 3, 4, 5], [1, 1, 2, 3, 4]][random.usize(..3)];
    let goal = start;
    random.shuffle(&mut start);
    let moves = [
        "move flip for k in 2..5 { for i in 1..k { set s[i] = s[k + 1 - i] } }",
        "move flip for k in 2..5 { for i in 1..k { set s[i] = s[k + 1 - i] }; cost k }",
        "move turn for i in 1..3, k in 1..2 { cycle s[i], s[i + 1], s[i + 2] by k }",
        "move swap for i in 1..4 { cycle s[i], s[i + 1] }",
        "move spin { cycle s[1], s[2], s[3], s[4], s[5] }\nmove turn { cycle s[1], s[2], s[3] }",
        "move left { cycle s[1], s[2], s[3] }\nmove right { cycle s[4], s[5] }",
        "move trade for i in 1..5, j in 1..5 { when s[i] == 4 and abs(i - j) % 2 == 1; cycle s[i], s[j] }",
    ];
    format!("var s[1..5] in 1..5 = {start:?}\n{}\ngoal s == {goal:?}\n", pick(random, &moves))
}

fn dials(random: &mut Rng) -> String {
    let size = random.u8(2..=4);
    let start: Vec<_> = (0..4).map(|_| random.u8(..size)).collect();
    let moves = [
        format!("set v[i] = (v[i] + 1) % {size}; set v[i + 1] = (v[i + 1] + 1) % {size}"),
        format!("set v[i] = (v[i + 1] + 1) % {size}; set v[i + 1] = (v[i] - 1) % {size}"),
        "when v[i] > 0 and v[i + 1] == 0; set v[i] = v[i] - 1; set v[i + 1] = 1".into(),
    ];
    let goal = pick(random, &["sum(v) == 0", "v == [0, 0, 0, 1]", "v[1] == 1 and v[4] == 0"]);
    let clauses = &moves[random.usize(..3)];
    format!(
        "var v[1..4] in 0..{} = {start:?}\nmove turn for i in 1..3 {{ {clauses} }}\ngoal {goal}\ncount shortest paths\n",
        size - 1
    )
}

fn pegs(random: &mut Rng) -> String {
    let mut cells: Vec<_> =
        pick(random, &["oooooooo....", "oooooo#.....", "ooooooooooo."]).chars().collect();
    random.shuffle(&mut cells);
    let goals = [
        "count(peg) == 1",
        "count(peg) <= 3",
        "count(peg) == 2 and peg at (1, 1)",
        "count(peg) == 4",
    ];
    format!(
        "legend {{ '#' = wall; '.' = floor; 'o' = piece peg }}\ngrid {}\n\
         move jump {{ [peg, peg, _] -> [_, _, peg] along {} }}\ngoal {}\n",
        picture(&cells, 4),
        pick(random, &["orthogonal", "compass", "orthogonal; cost from.row"]),
        pick(random, &goals)
    )
}

fn agree(family: fn(&mut Rng) -> String, seeds: u64) {
    let seeds = rounds() * seeds;
    let (mut inferred, mut solved) = (0, 0);
    for seed in 0..seeds {
        let puzzle = Puzzle::new(family(&mut Rng::with_seed(seed)) + QUESTIONS);
        let shortcuts = match seed % 4 {
            0 => Shortcuts::default(),
            1 => Shortcuts { off: vec!["invariants".into()], ..Shortcuts::eager() },
            _ => Shortcuts::eager(),
        };
        puzzle.assert_agrees_with_plain(&shortcuts);
        let question = &puzzle.questions()[0];
        inferred += u64::from(puzzle.method(question, &shortcuts) == "inference");
        let outcome = puzzle.solve(question, None, &shortcuts).0.unwrap();
        solved += u64::from(matches!(outcome.verdict, Verdict::Solved(_)));
    }
    assert!(inferred > seeds / 8 && solved > seeds / 8, "{inferred} and {solved} of {seeds}");
}

#[test]
fn sliding_tiles_agree_with_the_interpreter() {
    agree(tiles, 60);
}

#[test]
fn warehouses_agree_with_the_interpreter() {
    agree(warehouse, 100);
}

#[test]
fn permutations_agree_with_the_interpreter() {
    agree(permutations, 60);
}

#[test]
fn dials_agree_with_the_interpreter() {
    agree(dials, 60);
}

#[test]
fn pegs_agree_with_the_interpreter() {
    agree(pegs, 40);
}

#[test]
fn a_push_is_found_however_it_is_spelt() {
    let ready = "when player + d is box and player + 2 * d is _";
    let pushes = [
        "[player, box, _] -> [_, player, box] along d".into(),
        format!("{ready}; cycle player, player + d, player + 2 * d"),
        format!("{ready}; put _ at player; put player at player + d; put box at player + 2 * d"),
    ];
    for push in pushes {
        let puzzle = Puzzle::new(format!(
            "legend {{ '-' = floor; '.' = floor target; '$' = piece box; '@' = piece player }}\n\
             grid \"\"\"\n@---.\n-$$--\n----.\n\"\"\"\n\
             move walk {{ slide player along orthogonal }}\n\
             move push for d in orthogonal {{ {push} }}\ngoal box on target\n{QUESTIONS}"
        ));
        assert_eq!(puzzle.method(&puzzle.questions()[0], &Shortcuts::default()), "inference");
        puzzle.assert_agrees_with_plain(&Shortcuts::default());
    }
}

#[test]
fn a_walker_is_told_from_twins_that_never_move() {
    for (picture, goal) in
        [("$..\n##.\n$#.", "(3, 1)"), ("$..\n##.\n$#.", "(3, 3)"), ("$#.\n##.\n$..", "(1, 3)")]
    {
        let puzzle = Puzzle::new(format!(
            "legend {{ '#' = wall; '.' = floor; '$' = piece box }}\ngrid \"\"\"\n{picture}\n\"\"\"\n\
             move walk {{ slide box along horizontal }}\n\
             move seal {{ [box, _] -> [wall, box] along vertical }}\ngoal box at {goal}\n{QUESTIONS}"
        ));
        assert_eq!(puzzle.method(&puzzle.questions()[0], &Shortcuts::default()), "inference");
        puzzle.assert_agrees_with_plain(&Shortcuts::default());
    }
}

fn reason(text: &str) -> String {
    let puzzle = Puzzle::new(format!("{text}\nfind shortest path"));
    let outcome = puzzle.solve(&puzzle.questions()[0], None, &Shortcuts::default()).0.unwrap();
    let Verdict::None { reason: Some(reason) } = outcome.verdict else { panic!("{outcome:?}") };
    reason
}

#[test]
fn invariants_say_why() {
    let tiles = "legend { 0 = floor; 1..3 = piece tile }\nmove shift { slide tile along orthogonal }\ngrid \"\"\"\n21\n30\n\"\"\"\n";
    assert!(reason(&format!("{tiles}goal \"\"\"\n12\n30\n\"\"\"")).contains("odd number of swaps"));
    assert!(
        reason(&format!("{tiles}goal \"\"\"\n11\n30\n\"\"\"")).contains("no move adds `tile(1)`")
    );
    let pegs = "legend { '#' = wall; '.' = floor; 'o' = piece peg }\n\
        grid \"\"\"\n##ooo##\n#ooooo#\nooooooo\nooo.ooo\nooooooo\n#ooooo#\n##ooo##\n\"\"\"\n\
        move jump { [peg, peg, _] -> [_, _, peg] along orthogonal }\n";
    assert!(
        reason(&format!("{pegs}goal count(peg) == 1 and peg at (4, 4)")).contains("division by 2")
    );
    assert!(reason(&format!("{pegs}goal count(peg) == 1")).contains("division by 2"));
}

#[test]
fn the_path_does_not_depend_on_the_tables_or_the_threads() {
    let text = "legend { 0 = floor; 1..15 = piece tile }\nmove shift { slide tile along orthogonal }\n\
        grid \"\"\"\n14 1 9 6\n4 8 12 5\n7 2 3 0\n10 11 13 15\n\"\"\"\n\
        goal \"\"\"\n0 1 2 3\n4 5 6 7\n8 9 10 11\n12 13 14 15\n\"\"\"\nfind shortest path";
    let path = |threads, off: &[&str]| {
        let puzzle = Puzzle::new(text).with_threads(threads);
        let shortcuts = Shortcuts {
            off: off.iter().map(|&it| it.into()).collect(),
            eager: threads > 1,
            all_off: false,
        };
        let outcome = puzzle.solve(&puzzle.questions()[0], None, &shortcuts).0.unwrap();
        let Evidence::Path(path) = outcome.evidence else { panic!("no path") };
        assert_eq!(path.steps.len(), 45);
        format!("{path:?}")
    };
    assert_eq!(path(1, &[]), path(3, &["symmetric lookups"]));
}
