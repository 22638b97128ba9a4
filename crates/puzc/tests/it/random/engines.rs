//! No shortcut, algorithm, thread count or spelling may change an answer.

use fastrand::Rng;
use puzc::model::{Algorithm, Instance, Interpreter};
use puzc::{Answer, Shortcuts, Status};

use super::puzzles::{Sample, sample};
use super::writer::Spelling;
use super::{Exploration, UNLIMITED, explore, for_seeds, instance_of};
use crate::support::{assert_engines_agree, options, solve};

#[test]
fn every_engine_agrees_with_the_interpreter() {
    assert!(for_seeds(0..300, check) > 0.5);
}

fn check(seed: u64) -> bool {
    let mut rng = Rng::with_seed(seed);
    let puzzle = sample(seed, Spelling::default());
    let Some(instance) = instance_of(&format!("{}{}", puzzle.rules, puzzle.questions.join("\n")))
    else {
        return false;
    };
    let explored = puzzle
        .filter
        .as_ref()
        .map(|_| explore(&instance, 800).filter(|explored| explored.is_whole));
    let searches = match explored {
        Some(None) => return false,
        Some(Some(explored)) if explored.fails => {
            return check_failure(&puzzle, &instance, &explored);
        }
        Some(Some(explored)) => searches(&explored, &mut rng),
        None => vec![],
    };
    let source = |puzzle: &Sample| {
        let filtered = puzzle.filter.iter().map(|filter| format!("count states where {filter}"));
        let questions: Vec<_> =
            searches.iter().chain(&puzzle.questions).cloned().chain(filtered).collect();
        format!("// seed {seed}\n{}{}\n", puzzle.rules, questions.join("\n"))
    };
    let text = source(&puzzle);
    let text = if puzc::Puzzle::from_text(&text).is_ok() { text } else { return false };
    let answers = assert_engines_agree(&text);
    for answer in &answers {
        let twin = answers.iter().find(|twin| {
            twin.question.text == answer.question.text && twin.status != Status::Error
        });
        if let Some(twin) = twin.filter(|_| answer.status != Status::Error) {
            assert_eq!(gist(answer), gist(twin), "using {:?} on\n{text}", answer.question.using);
        }
    }

    let failed = answers
        .iter()
        .any(|answer| answer.status == Status::Error && answer.question.text.contains("solution"));
    let spelling =
        Spelling { mirrored: !puzzle.order_matters && !failed && rng.bool(), renamed: true };
    let respelt = source(&sample(seed, spelling));
    let others = solve(&respelt, "", &options(Shortcuts::default(), 2));
    assert_eq!(
        Vec::from_iter(others.iter().map(gist)),
        Vec::from_iter(answers.iter().map(gist)),
        "{respelt}\nis\n{text}"
    );
    true
}

/// What any algorithm and spelling must agree on.
fn gist(answer: &Answer) -> String {
    let is_one_of_many =
        ["find any", "find unique"].iter().any(|ask| answer.question.text.starts_with(ask));
    if is_one_of_many { answer.status.name().into() } else { answer.text.clone() }
}

/// The questions that the plain searches can answer quickly, some with an algorithm.
fn searches(explored: &Exploration, rng: &mut Rng) -> Vec<String> {
    let mut asked = vec![
        "find shortest path",
        "find any path",
        "count shortest paths",
        "count states",
        "find farthest state",
    ];
    let is_tiny = explored.states.len() <= 20 && explored.moves <= explored.states.len() + 30;
    if is_tiny {
        asked.extend([
            "count paths",
            "find longest path",
            "find all paths",
            "find all shortest paths",
        ]);
        asked.extend([
            "count tours",
            "count open tours",
            "find shortest tour",
            "find shortest open tour",
            "find any tour",
            "find any open tour",
        ]);
    } else {
        asked.retain(|&ask| {
            ask != "count shortest paths" || explored.moves < 2 * explored.states.len()
        });
    }
    let mut questions: Vec<_> = asked.iter().map(ToString::to_string).collect();
    let thorough = if explored.states.len() <= 100 {
        &["astar", "dijkstra", "dfs", "idastar"][..]
    } else {
        &["astar", "dijkstra"]
    };
    questions.push(format!("find shortest path using {}", rng.choice(thorough).unwrap()));
    questions
        .push(format!("count states using {}", rng.choice(["bfs", "dfs", "dijkstra"]).unwrap()));
    let any = rng.choice(Algorithm::ALL).filter(|_| is_tiny).unwrap_or(Algorithm::Greedy);
    questions.push(format!("find any path using {}", any.name()));
    questions.extend(is_tiny.then(|| "find shortest path using backtracking".into()));
    questions
}

/// A search may end before it meets a fault, but one that sees every state must report it.
fn check_failure(puzzle: &Sample, instance: &Instance, explored: &Exploration) -> bool {
    let mut interpreter = Interpreter::new(instance, &UNLIMITED);
    let in_a_move = explored.states.iter().any(|state| interpreter.successors(state).is_err());
    let source = format!("{}count states\nfind shortest path\n", puzzle.rules);
    for shortcuts in [Shortcuts::default(), Shortcuts::eager()] {
        let answers = solve(&source, "", &options(shortcuts, 1));
        assert_eq!(answers[0].status == Status::Error, in_a_move, "{source}");
    }
    true
}
