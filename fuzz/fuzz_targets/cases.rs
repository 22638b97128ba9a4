//! Any bytes as an input file, for each sort of legend and each layout.

#![no_main]

use std::sync::LazyLock;

use puzc::{Inputs, Puzzle};
use puzc_fuzz::{check, pick};

const LEGENDS: [&str; 5] = [
    "'#' = wall; '.' = floor; 'E', '山' = floor exit; 'S', '@' = piece player",
    "'#' = wall; ' ' = floor; '.' = floor target; '$' = piece box; '@' = piece player",
    "'.', '' = floor; 0..9 = piece digit",
    "0, 'x' = floor; 1..n * n + 300 = piece tile",
    "'.', ',', '\"' = floor; 'A'..'Z' = block car",
];
const GRID_LAYOUTS: [&str; 4] = [
    "",
    "input n, m, grid n by m",
    "input grid 3 by 3, goal 3 by 3",
    "input skip, grid 2 by 2, rest",
];
const GRAPH_LAYOUTS: [&str; 6] = [
    "",
    "undirected",
    "input n, m, edges m",
    "input edges 2, rest",
    "input n, matrix n",
    "input n, distances n, skip",
];

static PUZZLES: LazyLock<Vec<Puzzle>> = LazyLock::new(|| {
    let grids = LEGENDS
        .iter()
        .flat_map(|legend| GRID_LAYOUTS.map(|layout| format!("legend {{ {legend} }}\n{layout}")));
    let graphs = GRAPH_LAYOUTS.map(|layout| format!("graph {{ nodes 1..n }}\n{layout}"));
    let compile = |rules| Puzzle::from_text(&format!("param n = 2\nparam m = 2\n{rules}")).unwrap();
    grids.chain(graphs).map(compile).collect()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some((puzzle, cases)) = pick(&PUZZLES, bytes) {
        check(puzzle, Inputs { cases: vec![cases], ..Inputs::default() });
    }
});
