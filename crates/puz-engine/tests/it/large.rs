//! Boards and ranges on either side of the sizes at which shortcuts change their form or step aside.
//! The searches are short, so that a plainer one still finishes.

use fastrand::Rng;
use puz_engine::Shortcuts;
use puz_model::{Algorithm, Interpreter, State, Verdict};
use search_core::Budget;

use crate::harness::{Puzzle, pick, picture, rounds};
use crate::templates::expand;

const LEGEND: &str = "legend { '#' = wall; '.' = floor; '@' = piece player; '$' = piece box
                               1..3 = piece tile }";

/// Around 64, 128, 256 and 1,024 cells.
const SHAPES: [(usize, usize); 12] = [
    (7, 9),
    (8, 8),
    (5, 13),
    (9, 14),
    (8, 16),
    (3, 43),
    (12, 12),
    (15, 17),
    (16, 16),
    (16, 17),
    (32, 32),
    (25, 41),
];

struct Family {
    /// What most cells hold.
    filling: &'static str,
    /// These stand close together.
    pieces: &'static [&'static str],
    moves: &'static [&'static str],
    longest_walk: usize,
}

impl Family {
    fn rules(&self, random: &mut Rng) -> String {
        let (height, width) = SHAPES[random.usize(..SHAPES.len())];
        let walls = [0, 0, 4, 12][random.usize(..4)];
        let mut fill = |_| match random.u8(..100) < walls {
            true => '#',
            false => self.filling.as_bytes()[random.usize(..self.filling.len())] as char,
        };
        let mut cells: Vec<_> = (0..height * width).map(&mut fill).collect();
        // The last cells are where a numbering that is too narrow would go wrong.
        let mut corner =
            |size: usize| if random.bool() { size - 3 } else { random.usize(..size - 2) };
        let (top, left) = (corner(height), corner(width));
        let mut near: Vec<_> = (0..9).map(|at| (top + at / 3) * width + left + at % 3).collect();
        random.shuffle(&mut near);
        pick(random, self.pieces).chars().zip(near).for_each(|(piece, at)| cells[at] = piece);
        format!("{LEGEND}\ngrid {}\n{}\n", picture(&cells, width), pick(random, self.moves))
    }

    fn agrees(&self, seeds: u64) {
        for mut random in (0..seeds * rounds()).map(Rng::with_seed) {
            let (rules, steps) = (self.rules(&mut random), random.usize(1..=self.longest_walk));
            let goal = goal_after(&Puzzle::new(format!("{rules}count states")), steps, &mut random);
            let puzzle = Puzzle::new(format!("{rules}goal {goal}\nfind shortest path"));
            let verdict = |algorithm, shortcuts: &Shortcuts| {
                puzzle.solve(&puzzle.questions()[0], algorithm, shortcuts).0.unwrap().verdict
            };
            let plainer = match steps {
                ..=3 => Shortcuts::plain(),
                _ => Shortcuts { off: vec!["inference".into()], ..Shortcuts::default() },
            };
            let expected = verdict(None, &plainer);
            assert!(matches!(expected, Verdict::Solved(_)), "{}", puzzle.text);
            for algorithm in [None, Some(Algorithm::Astar)] {
                for shortcuts in [Shortcuts::default(), Shortcuts::eager()] {
                    let context = format!("{}\n{algorithm:?} {shortcuts:?}", puzzle.text);
                    assert_eq!(verdict(algorithm, &shortcuts), expected, "{context}");
                }
            }
        }
    }
}

/// The picture after some random moves, of which those that the file lists last are likeliest.
fn goal_after(puzzle: &Puzzle, steps: usize, random: &mut Rng) -> String {
    let (budget, model) = (Budget::unlimited(1), &*puzzle.instance.model);
    let mut interpreter = Interpreter::new(&puzzle.instance, &budget);
    let mut state: State = interpreter.starts().unwrap().remove(0);
    for _ in 0..steps {
        let mut options = interpreter.successors(&state).unwrap();
        random.shuffle(&mut options);
        let likeliest = options.into_iter().take(3).max_by_key(|(step, _)| step.operator);
        state = likeliest.map_or(state, |(_, next)| next);
    }
    let anywhere = if random.bool() { ".@" } else { "" };
    let symbol = |cell| {
        let symbol = model.legend.symbol(state.content(model, cell)).unwrap().to_string();
        if anywhere.contains(&symbol) { '?' } else { symbol.parse().unwrap() }
    };
    let cells: Vec<_> = (0..model.board.cell_count()).map(symbol).collect();
    picture(&cells, model.board.grid().unwrap().width as usize)
}

#[test]
fn warehouses_agree_with_a_plainer_search() {
    let moves = &[
        "move walk { slide player along orthogonal }
         move push { [player, box, _] -> [_, player, box] along orthogonal }",
        "move walk { slide player along orthogonal }
         move push { [player, box+, _] -> [_, player, box+] along orthogonal; cost 2 }",
        "move walk { slide player along orthogonal }
         move pull { [_, player, box] -> [player, box, _] along orthogonal }",
        "move walk { slide player along orthogonal }
         move push { [player, box|tile, _] -> [_, player, box|tile] along orthogonal }",
    ];
    Family { filling: ".", pieces: &["@$", "@$$", "@$$$", "@$12"], moves, longest_walk: 20 }
        .agrees(24);
}

#[test]
fn a_few_loose_pieces_agree_with_a_plainer_search() {
    let moves = &[
        "move shift { slide tile along orthogonal }",
        "move shift { slide tile along orthogonal until blocked }",
        "move shift { slide tile along orthogonal; cost tile[from] }; wrap",
        "move shift { slide tile along diagonal }
         move hop { [tile, tile, _] -> [_, _, tile] along orthogonal }",
    ];
    Family { filling: ".", pieces: &["12", "112", "123", "1111"], moves, longest_walk: 6 }
        .agrees(12);
}

#[test]
fn full_boards_agree_with_a_plainer_search() {
    let moves = &[
        "move shift { slide tile along orthogonal }",
        "move shift { slide tile along orthogonal; cost tile[from] }",
        "move hop { [tile, tile, _] -> [_, _, tile] along orthogonal }",
    ];
    Family { filling: "1123", pieces: &[".", ".."], moves, longest_walk: 5 }.agrees(8);
}

#[test]
fn arithmetic_on_wide_ranges_agrees_with_the_interpreter() {
    for mut random in (0..60 * rounds()).map(Rng::with_seed) {
        let size = [63, 65, 511, 513, 4097, 300_000, 5_000_000_000][random.usize(..7)];
        let (low, length) =
            ([0, 1, -size / 2][random.usize(..3)], [4, 512, 700][random.usize(..3)]);
        let start = [(); 4].map(|()| low + random.i64(0..size));
        let mut text = format!(
            "let table = [i * i % {} for i in 1..{length}]\nvar turns in 0..4 = 0
             var x[1..4] in {low}..{} = {start:?}\ncount states\n",
            [2, 7, 1000][random.usize(..3)],
            low + size - 1,
        );
        for name in ["a", "b", "c"] {
            let clauses = format!("when turns < 4 and (T or T); set x[I] = N % {size} + {low}");
            let depth = random.u32(1..4);
            let clauses = expand(&mut random, &clauses, depth);
            text += &format!("move {name} {{ {clauses}; set turns = turns + 1 }}\n");
        }
        text += &expand(&mut random, "goal turns > 1 and T\ncount shortest paths", 2);
        let puzzle = Puzzle::new(&text);
        for question in puzzle.questions() {
            let verdict =
                |shortcuts| puzzle.solve(question, None, &shortcuts).0.map(|it| it.verdict).ok();
            let expected = verdict(Shortcuts::plain());
            // A search that stops at its goal need not meet every fault.
            if expected.is_none() && question.text != "count states" {
                continue;
            }
            assert_eq!(verdict(Shortcuts::default()), expected, "{text}");
            assert_eq!(verdict(Shortcuts::eager()), expected, "{text}");
        }
    }
}
