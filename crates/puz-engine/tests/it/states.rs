//! Packed states: each shortcut, on random puzzles that take it.

use std::collections::BTreeSet;

use fastrand::Rng;
use puz_engine::{Job, Shortcuts, Wants};
use puz_model::{Algorithm, Answer, Evidence, Question, Verdict};
use search_core::Budget;

use crate::harness::{Puzzle, pick};

const QUESTIONS: &str = "count states\nfind farthest state\nfind shortest path\n";

fn job<T>(
    puzzle: &Puzzle,
    question: &Question,
    shortcuts: &Shortcuts,
    threads: usize,
    using: fn(Job) -> T,
) -> T {
    using(Job {
        instance: &puzzle.instance,
        ask: &question.ask,
        algorithm: question.using,
        wants: Wants { evidence: true, ..Wants::default() },
        shortcuts,
        budget: &Budget::unlimited(threads),
        list: &|_| true,
    })
}

/// Switches off the methods that come before packed states.
fn only_packed(puzzle: &Puzzle, mut shortcuts: Shortcuts) -> Shortcuts {
    for question in puzzle.questions() {
        loop {
            match puzzle.method(question, &shortcuts) {
                "packed states" => break,
                "interpreter" => panic!("not packed: {}", puzzle.text),
                method => shortcuts.off.push(method.into()),
            }
        }
    }
    shortcuts
}

fn gist(
    puzzle: &Puzzle,
    question: &Question,
    algorithm: Option<Algorithm>,
    shortcuts: &Shortcuts,
) -> String {
    match puzzle.solve(question, algorithm, shortcuts).0.map(|it| (it.verdict, it.evidence)) {
        Ok((verdict, Evidence::Depths(depths))) if algorithm.is_none() => {
            format!("{verdict:?} {depths:?}")
        }
        other => format!("{:?}", other.map(|it| it.0)),
    }
}

/// Compares with the interpreter, with every shortcut and then without each that was taken.
#[track_caller]
fn check(seeds: u64, expected: &[&str], write: impl Fn(&mut Rng) -> String) {
    let mut taken = BTreeSet::new();
    for seed in 0..seeds {
        let puzzle = Puzzle::new(write(&mut Rng::with_seed(seed)));
        let eager = only_packed(&puzzle, Shortcuts::eager());
        for question in puzzle.questions() {
            let notes =
                job(&puzzle, question, &eager, 1, |job| puz_engine::explain(job).unwrap().notes);
            let names: Vec<_> =
                notes.iter().filter(|note| note.taken).map(|note| note.name).collect();
            let plain = gist(&puzzle, question, None, &Shortcuts::plain());
            for off in names.iter().chain(&[""]) {
                let mut shortcuts = eager.clone();
                shortcuts.off.push(off.to_string());
                let (found, text) = (gist(&puzzle, question, None, &shortcuts), &puzzle.text);
                assert_eq!(found, plain, "{text}\n{} without `{off}`", question.text);
            }
            taken.extend(names);
        }
    }
    expected.iter().for_each(|name| assert!(taken.contains(name), "`{name}` was never taken"));
}

fn picture(cells: &[char], width: usize) -> String {
    let rows: Vec<String> = cells.chunks(width).map(String::from_iter).collect();
    format!("\"\"\"\n{}\n\"\"\"\n", rows.join("\n"))
}

fn shuffled(random: &mut Rng, cells: &str, width: usize) -> String {
    let mut cells: Vec<_> = cells.chars().collect();
    random.shuffle(&mut cells);
    picture(&cells, width)
}

#[test]
fn tiles_in_any_spelling() {
    check(30, &["mask tables", "ranking", "reversed moves"], |random| {
        let cells = pick(random, &[".12345", ".11223", "..1234", "..1122"]);
        let rule = pick(
            random,
            &[
                "move m { slide tile along orthogonal }",
                "move m { [tile, _] -> [_, tile] along [up, left, (1, 1), right] }",
                "move m for c in cells, d in orthogonal { when c is _; when c + d is tile; cycle c, c + d }",
                "move m for c in tile, d in compass { when c + d is _; put _ at c; put tile(tile[c]) at c + d }",
                "move m { [tile+, _] -> [_, tile+] along orthogonal }",
                "move m { slide tile along orthogonal; cost tile[from] }",
                "move m for r in 1..2 { cycle rows[r] }\nmove n for c in 1..3 { cycle columns[c] }",
            ],
        );
        let extra = pick(random, &["", "", "wrap", "auto a { slide tile(1) along down }"]);
        let (start, goal) = (shuffled(random, cells, 3), shuffled(random, cells, 3));
        let goal = if random.bool() { goal.replace(['1', '2'], "?") } else { goal };
        format!(
            "legend {{ '.' = floor; 1..5 = piece tile }}\ngrid {start}goal {goal}{rule}\n{extra}\n{QUESTIONS}\
             count states where (1, 1) is _ or (2, 2) is tile(1)"
        )
    });
}

#[test]
fn pegs_and_lights_on_symmetric_boards() {
    check(24, &["forgetting", "board symmetry", "bitmap moves", "reversed moves"], |random| {
        let corner: Vec<_> = (0..4).map(|_| pick(random, &["o", "o", "."])).collect();
        let cell = |at: usize| corner[(at / 4).min(2 - at / 4) * 2 + (at % 4).min(3 - at % 4)];
        let mut cells: Vec<_> = (0..12).flat_map(|at| cell(at).chars()).collect();
        cells[random.usize(..12)] = if random.bool() { 'o' } else { '.' };
        let rule = pick(random, &[
            "move m { [peg, peg, _] -> [_, _, peg] along orthogonal }",
            "move m { [peg, peg, _] -> [_, _, peg] along compass }",
            "move m { [peg, peg, _] -> [_, _, peg] along [up, left, right] }",
            "move m for c in cells { for e in [c] + neighbours(c, diagonal) + neighbours(c, horizontal) {
               if e is peg { put _ at e } else { put peg at e } } }",
        ]);
        let goal = pick(
            random,
            &["count(peg) == 2", "count(peg) == 0", "count(peg) == 1 and peg at (1, 1)"],
        );
        let grid = picture(&cells, 4);
        format!(
            "legend {{ '.' = floor; 'o' = piece peg }}\ngrid {grid}{rule}\ngoal {goal}\n{QUESTIONS}\
             count states where (1, 2) is peg and count(peg) > 2"
        )
    });
}

#[test]
fn blocks_and_sparse_pieces() {
    check(16, &["pieces for cells", "reversed moves", "commuting moves"], |random| {
        let mut cells = vec!['.'; 36];
        let shapes: [&[usize]; 5] = [&[0, 1], &[0, 6], &[0, 1, 2], &[0, 6, 7], &[0, 6, 12]];
        let rule = pick(
            random,
            &["lengthwise any distance", "lengthwise", "orthogonal until blocked", "[down, left]"],
        );
        for symbol in "ABCDE".chars().take(if rule.starts_with("lengthwise") { 5 } else { 2 }) {
            let (shape, first) =
                (shapes[random.usize(..5)], random.usize(..4) * 6 + random.usize(..4));
            if shape.iter().all(|offset| cells[first + offset] == '.') {
                shape.iter().for_each(|offset| cells[first + offset] = symbol);
            }
        }
        (0..3).for_each(|_| {
            cells
                .iter_mut()
                .skip(random.usize(..36))
                .find(|it| **it == '.')
                .into_iter()
                .for_each(|it| *it = '#')
        });
        let goal =
            pick(random, &["red at (3, 6)", "red at (5, 1)", "(1, 1) is _ and (6, 2) is not _"]);
        format!(
            "legend {{ '.' = floor; '#' = wall; 'A' = block red; 'B'..'E' = block car }}\ngrid {}\
             move m {{ slide block along {rule} }}\ngoal {goal}\n{QUESTIONS}",
            picture(&cells, 6)
        )
    });
    check(4, &["pieces for cells", "reversed moves"], |random| {
        let grid = shuffled(random, &format!("@${}{}", "#".repeat(4), ".".repeat(36)), 7);
        let rule =
            pick(random, &["[man, box, _] -> [_, man, box]", "[box, man, _] -> [_, box, man]"]);
        format!(
            "legend {{ '.' = floor; '#' = wall; '@' = piece man; '$' = piece box }}\ngrid {grid}\
             move m {{ slide man along orthogonal }}\nmove n {{ {rule} along orthogonal }}\n\
             goal box at (3, 3) and man at (3, 4)\n{QUESTIONS}"
        )
    });
}

#[test]
fn shuffles_of_pieces_with_several_stickers() {
    check(24, &["move tables"], |random| {
        let (pieces, sides) = (random.usize(3..5), random.usize(2..4));
        let colours = random.usize(2..10);
        let start: Vec<_> = (0..pieces * sides).map(|_| random.usize(1..=colours)).collect();
        let mut text =
            format!("var s[1..{}] in 1..9 = {start:?}\nvar t in 0..2 = 0\n", start.len());
        for name in ["a", "b"] {
            let mut order: Vec<_> = (0..pieces).collect();
            random.shuffle(&mut order);
            text += &format!("move {name} {{\n{}\n", pick(random, &["", "set t = (t + 1) % 3"]));
            for (to, from) in order.into_iter().enumerate() {
                let turn = random.usize(..sides);
                for side in 0..sides {
                    text += &format!(
                        "set s[{}] = s[{}]\n",
                        to * sides + side + 1,
                        from * sides + (side + turn) % sides + 1
                    );
                }
            }
            text += "}\n";
        }
        format!("{text}goal s[1] == s[2] and t == 0\n{QUESTIONS}count states where s[1] < s[4] + t")
    });
}

#[test]
fn variables_with_guards_requires_and_faults() {
    check(60, &["mask tables", "reversed moves"], |random| {
        let moves = [
            "for d in 1..4, p in 0..3 { when all(v[e] != v[d] and v[e] != p for e in 1..d - 1); set v[d] = p }",
            "for k in 2..4 { for i in 1..k { set v[i] = v[k + 1 - i] } }",
            "for i in 1..3 { set v[i] = (v[i + 1] + 1) % 4; set v[i + 1] = v[i] }",
            "for i in 1..3 { set v[i] = (v[i] + 1) % 4; set v[4] = 3 - v[4] }",
            "for i in 2..4 { let x = min(v[1], 3 - v[i]); set v[1] = v[1] - x; set v[i] = v[i] + x }",
            "for i in 1..4 { when sum(v) < 7; set v[i] = min(3, v[i] + 1) }",
            "{ set v[v[1] + 1] = v[2] }",
            "{ when v[2] > v[3]; set v[3] = v[3] + v[4] }",
            "{ when distinct(v); set v[1] = 0 }",
            "for a in 0..3, b in 0..3 { when top(a) < top(b); set v[top(a)] = b }",
        ];
        let rules: String = (0..random.usize(1..3))
            .map(|at| format!("move m{at} {}\n", pick(random, &moves)))
            .collect();
        let extra = pick(
            random,
            &[
                "",
                "",
                "auto a { when v[3] == 2; set v[3] = v[2] }",
                "auto a for i in 2..3 { when v[i] > v[i + 1]; cycle v[i], v[i + 1] }",
            ],
        );
        let rules =
            format!("let top(p) = min([d for d in 1..4 if v[d] == p] + [5])\n{extra}\n{rules}");
        let require = pick(
            random,
            &[
                "",
                "",
                "require v[4] != 2",
                "require v[1] != v[2] or v[3] < 3",
                "require sum(v) != 8",
            ],
        );
        let wanted: Vec<_> = (0..4).map(|_| random.u8(..4)).collect();
        let goal = if random.bool() {
            format!("v == {wanted:?}")
        } else {
            format!("v[1] + v[4] == {}", wanted[0] + 2)
        };
        format!(
            "var v[1..4] in 0..3 = [{}, 1, 0, 3]\n{rules}{require}\ngoal {goal}\n{QUESTIONS}",
            random.u8(..4)
        )
    });
}

/// Large enough for shards, threads and forgetting.
#[test]
fn large_searches_agree_for_any_number_of_threads() {
    let tiles = "legend { 0 = floor; 1..8 = piece tile }\ngrid \"\"\"\n123\n456\n780\n\"\"\"\n\
                 move m { slide tile along orthogonal }\n";
    let wide = "var v[1..2] in 0..1000000000000 = 0\nvar w[1..16] in bool = false\n\
                move m for i in 1..16 { when not w[i]; set w[i] = true; set v[i % 2 + 1] = i % 2 }\n";
    let pegs = format!(
        "legend {{ '.' = floor; 'o' = piece peg }}\ngrid {}move m {{ [peg, peg, _] -> [_, _, peg] along orthogonal }}\n",
        picture(&Vec::from_iter("ooooooo.oooooooooooo".chars()), 5)
    );
    for (rules, states) in [(tiles, Some(181_440u32)), (wide, None), (&pegs, None)] {
        let puzzle = Puzzle::new(format!("{rules}count states\nfind farthest state"));
        let solve = |question: &Question, off: &[&str], threads| {
            let shortcuts = Shortcuts {
                off: off.iter().map(|&it| it.into()).collect(),
                ..Shortcuts::default()
            };
            let outcome =
                job(&puzzle, question, &only_packed(&puzzle, shortcuts), threads, |job| {
                    puz_engine::solve(job)
                })
                .unwrap();
            (outcome.verdict, format!("{:?}", outcome.evidence))
        };
        for question in puzzle.questions() {
            let (one_by_one, _) = solve(question, &["whole layers"], 1);
            for off in [&[][..], &["ranking"]] {
                let found = solve(question, off, 1);
                assert_eq!(found.0, one_by_one);
                assert_eq!(found, solve(question, off, 3));
            }
        }
        let count = solve(&puzzle.questions()[0], &[], 2).0;
        assert!(states.is_none_or(|states| count == Verdict::Solved(Answer::Count(states.into()))));
    }
}
