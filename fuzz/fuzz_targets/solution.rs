//! Any bytes as the solution that `puzc verify` is given.

#![no_main]

use std::ops::ControlFlow;
use std::sync::{Arc, LazyLock};

use puzc::verify::{Judgement, claims};
use puzc::{Inputs, Puzzle};
use puzc_fuzz::{options, pick, show};

const RULES: [&str; 8] = [
    "use maze",
    "use sokoban",
    "use eight",
    "use rush-hour",
    "enum side { near, far }\nvar at_side[1..2] in side = near
     move cross for k in 1..2, s in side { set at_side[k] = s; cost 0.5 }
     goal at_side[2] == far",
    "graph { a -- b : 2; b -- 'c d'; 'c d' -- a }\nstart van at any cells
     move drive { slide van along edges }\nfind shortest tour",
    "legend { '.' = floor; 'Q' = piece queen }\ngrid 4 by 4\nplace 4 queen
     require never_in_line(queen, compass)",
    "legend { 9..10 = piece digit }\ngrid 1 by 2\nfill digit
     choose q[1..2] in 1..3\nchoose lit in bool\nmaximize sum(q)\nfind best solution",
];

static PUZZLES: LazyLock<[Puzzle; RULES.len()]> =
    LazyLock::new(|| RULES.map(|rules| Puzzle::from_text(rules).unwrap()));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((puzzle, solution)) = pick(&*PUZZLES, bytes) else { return };
    let (solution, options) = (Arc::new(solution), options());
    let Ok(claims) = claims(&solution).inspect_err(show) else { return };
    let reader = puzzle.reader(Inputs::default(), &options).unwrap();
    // A limit is the only error left, and it is no finding.
    let _ = puzzle.for_each_case(&reader, &options, &mut |_, instance, budget| {
        let instance = instance?;
        for claim in &claims {
            if let Ok(Judgement::Wrong(error, _)) = claim.judge(&instance, budget) {
                show(&error);
            }
        }
        Ok(ControlFlow::Continue(()))
    });
});
