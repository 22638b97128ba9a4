//! Random whole puzzles that mix every construct, held against the plain interpreter.
//!
//! `PUZC_SEEDS=0..1000000` tries more of them than the usual slice.

mod batches;
mod engines;
mod expressions;
mod lowering;
mod moves;
mod puzzles;
mod questions;
mod writer;

use std::collections::HashSet;
use std::ops::Range;
use std::panic::catch_unwind;
use std::sync::LazyLock;

use puzc::model::{Instance, Interpreter, State};
use puzc::{Inputs, Options, Puzzle};
use search_core::Budget;

use self::puzzles::sample;
use self::writer::Spelling;

static UNLIMITED: LazyLock<Budget> = LazyLock::new(|| Budget::unlimited(1));

/// Runs a check for each seed, and reports every seed that fails. Gives the share that it could use.
fn for_seeds(usual: Range<u64>, check: fn(u64) -> bool) -> f64 {
    let asked = std::env::var("PUZC_SEEDS").ok().map(|seeds| {
        let (first, end) = seeds.split_once("..").expect("PUZC_SEEDS is a range, such as 0..5000");
        first.parse().unwrap()..end.parse().unwrap()
    });
    let (seeds, mut failed, mut used) = (asked.unwrap_or(usual), vec![], 0);
    for seed in seeds.clone() {
        match catch_unwind(|| check(seed)) {
            Ok(was_used) => used += u64::from(was_used),
            Err(_) => {
                println!("seed {seed} gives\n{}", sample(seed, Spelling::default()).rules);
                failed.push(seed);
            }
        }
        assert!(failed.len() < 10, "these seeds fail, and perhaps more: {failed:?}");
    }
    println!("{used} of the puzzles from seeds {seeds:?} were checked");
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
    used as f64 / (seeds.end - seeds.start) as f64
}

/// The puzzle's own case, unless the dice made a mistake that the compiler finds.
fn instance_of(source: &str) -> Option<Instance> {
    let puzzle = Puzzle::from_text(source).ok()?;
    let reader = puzzle.reader(Inputs::default(), &Options::default()).ok()?;
    let case = reader.cases(&UNLIMITED).next()?;
    reader.build(&case, &UNLIMITED).ok()
}

struct Exploration {
    states: Vec<State>,
    moves: usize,
    is_whole: bool,
    /// Whether the rules fail in one of the states.
    fails: bool,
}

/// Walks the states by the interpreter alone, up to about that many.
fn explore(instance: &Instance, most: usize) -> Option<Exploration> {
    let mut interpreter = Interpreter::new(instance, &UNLIMITED);
    let mut found =
        Exploration { states: interpreter.starts().ok()?, moves: 0, is_whole: true, fails: false };
    let mut seen: HashSet<_> = found.states.iter().cloned().collect();
    for at in 0.. {
        let Some(state) = found.states.get(at) else { break };
        if found.states.len() > most {
            found.is_whole = false;
            break;
        }
        let successors = interpreter.successors(state);
        found.fails |= successors.is_err() || interpreter.is_goal(state).is_err();
        let successors: HashSet<_> = successors
            .into_iter()
            .flatten()
            .map(|(_, next)| next)
            .inspect(|next| {
                if seen.insert(next.clone()) {
                    found.states.push(next.clone());
                }
            })
            .collect();
        found.moves += successors.len();
    }
    Some(found)
}
