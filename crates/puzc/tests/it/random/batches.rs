//! What the engine learns on one case must not mislead it on the next.

use fastrand::Rng;
use puzc::Puzzle;

use super::puzzles::sample;
use super::writer::Spelling;
use super::{explore, for_seeds, instance_of};
use crate::support::assert_engines_agree_on;

#[test]
fn cases_that_share_a_model_agree_with_the_interpreter() {
    assert!(for_seeds(0..150, check) > 0.3);
}

fn check(seed: u64) -> bool {
    let mut rng = Rng::with_seed(seed);
    let puzzle = sample(seed, Spelling::default());
    let Some((before, rest)) = puzzle.rules.split_once("grid \"\"\"\n") else { return false };
    let (picture, after) = rest.split_once("\"\"\"").unwrap();
    let has_moves = puzzle.filter.is_some();
    let questions = match has_moves {
        true => {
            "find shortest path\nfind shortest path using astar\nfind any path\ncount states".into()
        }
        false => puzzle.questions.join("\n"),
    };
    let source = |picture: &str| {
        format!("// seed {seed}\n{before}grid \"\"\"\n{picture}\"\"\"{after}{questions}\n")
    };
    let is_small_and_sound = |picture: &String| {
        instance_of(&source(picture)).is_some_and(|instance| {
            !has_moves
                || explore(&instance, 300)
                    .is_some_and(|explored| explored.is_whole && !explored.fails)
        })
    };
    let cases =
        Vec::from_iter((0..5).map(|_| disturbed(picture, &mut rng)).filter(is_small_and_sound));
    let is_usable = cases.len() > 1 && Puzzle::from_text(&source(picture)).is_ok();
    if is_usable {
        assert_engines_agree_on(&source(picture), &cases.join("\n"));
    }
    is_usable
}

/// The picture with its pieces moved, and now and then one taken away, or its terrain changed.
fn disturbed(picture: &str, rng: &mut Rng) -> String {
    let mut cells = Vec::from_iter(picture.chars());
    let kinds = if rng.u8(..5) == 0 { ".@$123456#*%" } else { ".@$123456" };
    let loose = Vec::from_iter((0..cells.len()).filter(|&at| kinds.contains(cells[at])));
    for _ in 0..loose.len() {
        cells.swap(*rng.choice(&loose).unwrap(), *rng.choice(&loose).unwrap());
    }
    if let Some(&at) = rng.choice(&loose).filter(|&&at| cells[at] != '@' && rng.u8(..3) == 0) {
        cells[at] = '.';
    }
    cells.into_iter().collect()
}
