//! Puzzles with unknowns.

use fastrand::Rng;
use puz_engine::Shortcuts;
use puz_model::{Algorithm, Answer, Halt, Item, Mistake, Thing, Verdict};

use crate::harness::{Puzzle, pick, rounds};
use crate::templates::expand;

const SEEDS: u64 = 100;

const QUESTIONS: &str = "count solutions; find all solutions; find best solution";

const SHORTCUTS: [&str; 17] = [
    "taking-turns",
    "counted-groups",
    "fewest-options",
    "learning",
    "remembering",
    "shared-constraints",
    "placement-symmetry",
    "constraint-tables",
    "ordered-lookups",
    "covering-bound",
    "table-of-totals",
    "prices",
    "sum-combinations",
    "packing-bound",
    "bottleneck",
    "vector-cover",
    "vector-houses",
];

fn random_variables(random: &mut Rng) -> String {
    let mut text = format!(
        "let table = [5, 90, 0, 17]\nchoose x[1..4] in {}\n",
        pick(random, &["0..1", "1..4", "-1..1", "[7, 0, 2]"])
    );
    for _ in 0..random.usize(..4) {
        let may_fail = ["6 div N C N", "x[N] C N", "all(x[i] C N for i in 1..N)"];
        let template = if random.usize(..8) == 0 { pick(random, &may_fail) } else { "T" };
        let depth = random.u32(1..4);
        text += &format!("require {}\n", expand(random, template, depth));
    }
    let objective = pick(
        random,
        &[
            "N",
            "N",
            "max(x)",
            "min(x[1], 2 * x[2], 3 - x[I])",
            "max(x[1] + x[2], x[3] + x[4] + K)",
            "abs(N + N - N)",
        ],
    );
    text + pick(random, &["maximize ", "minimize "]) + &expand(random, objective, 2)
}

fn random_board(random: &mut Rng) -> String {
    const UNKNOWNS: &[&str] = &[
        "fill a|_",
        "fill a|b",
        "place K a",
        "place 3 a",
        "place 1 a; place 2 b",
        "fill digit",
        "fill b|_; place 2 a",
        "fill wall|_",
        "place 2 a; fill ice|_",
    ];
    const RULES: &[&str] = &[
        "never_in_line(a, compass)",
        "never_in_line(a, orthogonal)",
        "never_adjacent(a|b, orthogonal)",
        "never_adjacent(wall, diagonal)",
        "never_adjacent(a, leaps(1, 2))",
        "count(a) C K",
        "all(count(c is a for c in line) C 1 for line in rows + columns)",
        "all(c is a or any(d is a for d in neighbours(c, orthogonal)) for c in cells)",
        "all(p == q or p.row != q.row and p.col != q.col for p in a, q in a)",
        "all(count(ray(c, right)) C 1 for c in a)",
        "all(distinct(digit[line]) for line in rows)",
        "all(digit[c] != digit[d] for c in digit, d in neighbours(c, down) if d is digit)",
        "a on ice",
        "a.row C 2",
        "not ((1, 1) is b)",
    ];
    let (height, width) = [(2, 2), (2, 3), (3, 2), (1, 5), (3, 3)][random.usize(..5)];
    let unknowns = pick(random, UNKNOWNS);
    let symbols =
        if random.bool() && (height * width < 9 || unknowns.len() < 10) { "." } else { "....#a1~" };
    let mut symbol = || symbols.as_bytes()[random.usize(..symbols.len())] as char;
    let picture: String = (0..height)
        .map(|_| (0..width).map(|_| symbol()).chain(['\n']).collect::<String>())
        .collect();
    let mut text = format!(
        "legend {{ '.' = floor; '#' = wall; '~' = floor ice; 'a' = piece a; 'b' = piece b; 1..3 = piece digit }}
         grid \"\"\"\n{picture}\"\"\"\n{}\n{unknowns}\n",
        pick(random, &["", "", "wrap"]),
    );
    for _ in 0..random.usize(..4) {
        text += &format!("require {}\n", pick(random, RULES));
    }
    text += pick(
        random,
        &[
            "maximize count(a)",
            "maximize sum(c.row + c.col - K for c in a|b)",
            "minimize sum(c.row * c.col for c in a|wall)",
        ],
    );
    expand(random, &text, 1)
}

/// What a question must agree on: the answer and the items, or that a rule fails.
fn gists(puzzle: &Puzzle, algorithm: Option<Algorithm>, shortcuts: &Shortcuts) -> Vec<String> {
    let gist = |question| {
        let (outcome, items) = puzzle.solve(question, algorithm, shortcuts);
        let mut items: Vec<_> = items.iter().map(|item| format!("{item:?}")).collect();
        items.sort();
        match outcome.map(|outcome| outcome.verdict) {
            Err(_) => "fault".into(),
            Ok(Verdict::Ambiguous(_)) => "ambiguous".into(),
            Ok(Verdict::Solved(Answer::Solution(_))) if question.text.contains("any") => {
                "some".into()
            }
            Ok(verdict) => format!("{verdict:?} {items:?}"),
        }
    };
    puzzle.questions().iter().map(gist).collect()
}

fn assert_agrees(rules: &str, random: &mut Rng) {
    let mut puzzle = Puzzle::new(format!("{rules}\n{QUESTIONS}"));
    let mut plain = gists(&puzzle, None, &Shortcuts::plain());
    // A search that may stop early need not meet a fault.
    if plain[0] != "fault" {
        puzzle =
            Puzzle::new(format!("{rules}\n{QUESTIONS}; find any solution; find unique solution"));
        plain = gists(&puzzle, None, &Shortcuts::plain());
    }
    let off =
        SHORTCUTS.iter().filter(|_| random.usize(..3) == 0).map(|&name| name.into()).collect();
    let without_tables = Shortcuts { off: vec!["constraint-tables".into()], ..Shortcuts::eager() };
    for (algorithm, shortcuts) in [
        (None, Shortcuts::default()),
        (Some(Algorithm::Dfs), Shortcuts::default()),
        (Some(Algorithm::Backtracking), Shortcuts::eager()),
        (None, without_tables),
        (None, Shortcuts { off, ..Shortcuts::eager() }),
    ] {
        assert_eq!(
            gists(&puzzle, algorithm, &shortcuts),
            plain,
            "{rules}\n{algorithm:?} {shortcuts:?}"
        );
    }
}

#[test]
fn random_conditions_on_variables_agree_with_the_plain_method() {
    for mut random in (0..SEEDS * rounds()).map(Rng::with_seed) {
        assert_agrees(&random_variables(&mut random), &mut random);
    }
}

#[test]
fn random_boards_agree_with_the_plain_method() {
    for mut random in (0..SEEDS * rounds()).map(Rng::with_seed) {
        assert_agrees(&random_board(&mut random), &mut random);
    }
}

fn answer(text: &str, shortcuts: &Shortcuts) -> Result<String, Halt> {
    let puzzle = Puzzle::new(text);
    Ok(match puzzle.solve(&puzzle.questions()[0], None, shortcuts).0?.verdict {
        Verdict::Solved(Answer::Count(count)) => count.to_string(),
        Verdict::Solved(Answer::Best(best)) => best.to_string(),
        other => format!("{other:?}"),
    })
}

/// Too large for the plain method, so they are held against the plain search.
#[test]
fn random_givens_in_houses_agree_with_the_plain_search() {
    const HOUSES: [(usize, &str); 5] = [
        (9, "rows + columns + boxes(3, 3)"),
        (9, "rows + columns + boxes(3, 3) + long_diagonals"),
        (6, "rows + columns + boxes(2, 3)"),
        (7, "rows + columns + long_diagonals"),
        (5, "rows + columns + [[(1, 1), (2, 3), (4, 4)]]"),
    ];
    for (size, houses) in HOUSES {
        let text = |cells: &[u8], questions| {
            let rows: Vec<_> = cells.chunks(size).map(String::from_utf8_lossy).collect();
            format!(
                "legend {{ '.' = floor; 1..{size} = piece n }}; fill n; {questions}
                 require all(distinct(n[house]) for house in {houses})
                 grid \"\"\"\n{}\n\"\"\"",
                rows.join("\n")
            )
        };
        let blank = Puzzle::new(text(&vec![b'.'; size * size], "find any solution"));
        let found = blank.solve(&blank.questions()[0], None, &Shortcuts::default()).0.unwrap();
        let Verdict::Solved(Answer::Solution(full)) = found.verdict else { panic!("{houses}") };
        for mut random in (0..12).map(Rng::with_seed) {
            let cell = |(_, piece): &(_, Thing)| match random.u8(..100) {
                0 => b'1',
                1..40 => b'0' + piece.label.unwrap() as u8,
                _ => b'.',
            };
            let cells: Vec<_> = full.pieces.iter().map(cell).collect();
            let puzzle = Puzzle::new(text(&cells, "count solutions; find unique solution"));
            let plain = gists(&puzzle, Some(Algorithm::Dfs), &Shortcuts::default());
            assert_eq!(gists(&puzzle, None, &Shortcuts::default()), plain, "{}", puzzle.text);
        }
    }
}

/// These are large enough for each symmetry, both lane widths and the dearer searches to matter.
#[test]
fn published_values_hold_without_any_one_shortcut() {
    let board = "legend { '.' = floor; 'Q' = piece queen }; grid 9 by 9";
    let by_row = "choose q[1..9] in 1..9";
    let cases = [
        ("legend { 1..9 = piece n }; grid 3 by 3; fill n; require distinct(n[cells]) and all(sum(n[line]) == 15 for line in rows + columns + long_diagonals); count solutions".into(), "8"),
        (format!("{board}; place 9 queen; require never_in_line(queen, compass); count solutions"), "352"),
        (format!("{by_row}; require all(q[i] != q[j] and abs(q[i] - q[j]) != i - j for i in 1..9, j in 1..i - 1); count solutions"), "352"),
        ("legend { 1..4 = piece n }; grid 4 by 4; fill n; require all(distinct(n[line]) for line in rows + columns); count solutions".into(), "576"),
        ("choose at_[1..7] in 1..14; require all(at_[k] + k < 14 for k in 1..7); require distinct(at_ + [at_[k] + k + 1 for k in 1..7]); count solutions".into(), "52"),
        ("choose mark[1..6] in 0..20; require all(mark[i] < mark[i + 1] for i in 1..5); require distinct(mark[j] - mark[i] for j in 1..6, i in 1..j - 1); minimize mark[6]; find best solution".into(), "17"),
        ("choose p[1..7] in 1..7; require distinct(p) and all(distinct(p[i + d] - p[i] for i in 1..7 - d) for d in 1..6); count solutions".into(), "200"),
        ("let w = [4000, 5000, 6000, 7000, 8001]; choose on_[1..5] in 1..2; minimize max(sum(w[i] for i in 1..5 if on_[i] == k) for k in 1..2); find best solution".into(), "15001"),
        ("choose p[1..4] in 1..711; require sum(p) == 711 and p[1] * p[2] * p[3] * p[4] == 711000000; require all(p[i] <= p[i + 1] for i in 1..3); count solutions".into(), "1"),
    ];
    for (text, expected) in cases {
        for off in SHORTCUTS {
            let shortcuts = Shortcuts { off: vec![off.into()], ..Shortcuts::eager() };
            assert_eq!(answer(&text, &shortcuts).unwrap(), expected, "{text} without {off}");
        }
    }
}

#[test]
fn a_count_is_exact_past_128_bits() {
    let text =
        "choose x[1..100] in 1..4; require all(x[i] != x[i + 1] for i in 1..99); count solutions";
    let expected = num_bigint::BigUint::from(3u8).pow(99) * 4u8;
    assert_eq!(answer(text, &Shortcuts::default()).unwrap(), expected.to_string());
}

#[test]
fn an_error_counts_only_where_nothing_else_rules_the_assignment_out() {
    for shortcuts in [Shortcuts::plain(), Shortcuts::default()] {
        let count =
            |rules| answer(&format!("choose x in 0..3; {rules}; count solutions"), &shortcuts);
        assert_eq!(count("require 6 div x > 2; require x > 0").unwrap(), "2");
        assert_eq!(count("require 6 div x > 2 and x > 0").unwrap(), "2");
        let Err(Halt::Fault(fault)) = count("require 6 div x > 2") else { panic!("no fault") };
        assert_eq!(fault.mistake, Mistake::DivisionByZero);
    }
}

#[test]
fn a_rule_that_cannot_be_lowered_is_left_to_the_interpreter() {
    let text = "choose x[1..3] in [1, 2, 4000000000]; require distinct(x)
                require x[1] > 2 or x[2] > 2 or x[1] * x[2] * x[3] > 0; count solutions";
    assert_eq!(answer(text, &Shortcuts::default()).unwrap(), "6");
}

#[test]
fn dfs_lists_solutions_in_order() {
    let puzzle =
        Puzzle::new("choose x[1..4] in 1..4; require distinct(x) and x[4] < 3; find all solutions");
    let (_, items) =
        puzzle.solve(&puzzle.questions()[0], Some(Algorithm::Dfs), &Shortcuts::default());
    let values =
        |item: &Item| if let Item::Solution(state) = item { state.values.clone() } else { vec![] };
    assert_eq!(items.len(), 12);
    assert!(items.iter().map(values).is_sorted());
}
