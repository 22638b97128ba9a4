//! No shortcut, algorithm, thread count or spelling may change an answer.

use std::collections::BTreeSet;

use fastrand::Rng;
use puzc::model::{Ask, Instance, Interpreter};
use puzc::{Answer, Inputs, Options, Puzzle, Shortcuts, Status};

use super::puzzles::{Sample, sample};
use super::questions::searches;
use super::writer::Spelling;
use super::{Exploration, UNLIMITED, explore, for_seeds, instance_of};
use crate::support::{essence, options, solve};

#[test]
fn every_question_in_every_variation_agrees_with_the_interpreter() {
    assert!(for_seeds(0..150, |seed| check(seed, Depth::Thorough)) > 0.5);
}

#[test]
fn a_few_questions_on_many_puzzles_agree_with_the_interpreter() {
    assert!(for_seeds(150..1000, |seed| check(seed, Depth::Sampled)) > 0.5);
}

#[derive(Clone, Copy, PartialEq)]
enum Depth {
    Thorough,
    /// Two questions, in one variation.
    Sampled,
}

#[derive(Clone, Copy)]
enum Variation {
    Usual,
    Eager,
    /// Without each shortcut in turn, so that those behind it are tried too.
    Sparing,
    Respelt,
}

fn check(seed: u64, depth: Depth) -> bool {
    let mut rng = Rng::with_seed(seed);
    let puzzle = sample(seed, Spelling::default());
    let Some(instance) = instance_of(&format!("{}{}", puzzle.rules, puzzle.questions.join("\n")))
    else {
        return false;
    };
    let most_states = if depth == Depth::Thorough { 800 } else { 200 };
    let searches = match puzzle.filter.as_ref().map(|_| explore(&instance, most_states)) {
        None => vec![],
        Some(Some(explored)) if explored.is_whole && !explored.fails => {
            searches(&explored, &mut rng)
        }
        Some(Some(explored)) if explored.is_whole => {
            return check_failure(&puzzle, &instance, &explored);
        }
        Some(_) => return false,
    };
    let questions_of = |puzzle: &Sample| {
        let filtered = puzzle.filter.iter().map(|filter| format!("count states where {filter}"));
        Vec::from_iter(searches.iter().chain(&puzzle.questions).cloned().chain(filtered))
    };
    let mut asked = Vec::from_iter(0..questions_of(&puzzle).len());
    let mut variations =
        vec![Variation::Usual, Variation::Eager, Variation::Sparing, Variation::Respelt];
    if depth == Depth::Sampled {
        // Most shortcuts serve the first question, so it is always asked.
        asked = vec![0, rng.usize(1..asked.len())];
        variations.extend([Variation::Eager; 2]);
        variations = Vec::from_iter(rng.choice(variations));
    }
    let source = |puzzle: &Sample| {
        let questions = questions_of(puzzle);
        let lines = Vec::from_iter(asked.iter().map(|&at| questions[at].as_str()));
        format!("// seed {seed}\n{}{}\n", puzzle.rules, lines.join("\n"))
    };
    let Some(trial) = Trial::new(source(&puzzle)) else { return false };
    for variation in variations {
        match variation {
            Variation::Usual => trial.hold(Shortcuts::default(), 1),
            Variation::Eager => trial.hold(Shortcuts::eager(), 2),
            Variation::Sparing => {
                let mut names = Vec::from_iter(trial.shortcuts_taken());
                rng.shuffle(&mut names);
                names.truncate(if depth == Depth::Thorough { usize::MAX } else { 1 });
                for name in names {
                    trial.hold(Shortcuts { off: vec![name.into()], ..Shortcuts::eager() }, 1);
                }
            }
            Variation::Respelt => {
                // Which fault an enumeration meets first depends on the reading order.
                let fails = trial.expected.iter().any(|answer| {
                    answer.status == Status::Error && answer.question.text.contains("solution")
                });
                let mirrored = !puzzle.order_matters && !fails && rng.bool();
                trial.hold_respelt(&source(&sample(seed, Spelling { mirrored, renamed: true })));
            }
        }
    }
    true
}

/// A puzzle, with the plain interpreter's answers.
struct Trial {
    source: String,
    puzzle: Puzzle,
    expected: Vec<Answer>,
}

impl Trial {
    fn new(source: String) -> Option<Self> {
        let puzzle = Puzzle::from_text(&source).ok()?;
        let expected =
            puzzle.solve(Inputs::default(), &options(Shortcuts::plain(), 1)).expect(&source);
        let answered =
            Vec::from_iter(expected.iter().filter(|answer| answer.status != Status::Error));
        for answer in &answered {
            let twin = answered.iter().find(|twin| twin.question.text == answer.question.text);
            assert_eq!(
                gist(answer),
                gist(twin.unwrap()),
                "using {:?} on\n{source}",
                answer.question.using
            );
        }
        Some(Self { source, puzzle, expected })
    }

    fn hold(&self, shortcuts: Shortcuts, threads: usize) {
        let options = options(shortcuts, threads);
        let answers = self.puzzle.solve(Inputs::default(), &options).expect(&self.source);
        for (answer, expected) in self.comparable(&answers) {
            let (using, shortcuts) = (answer.question.using, &options.shortcuts);
            assert_eq!(
                essence(answer),
                essence(expected),
                "using {using:?}, {shortcuts:?} on\n{}",
                self.source
            );
        }
    }

    fn hold_respelt(&self, respelt: &str) {
        let answers = solve(respelt, "", &options(Shortcuts::default(), 2));
        for (answer, expected) in self.comparable(&answers) {
            assert_eq!(gist(answer), gist(expected), "{respelt}\nis\n{}", self.source);
        }
    }

    /// Where some assignments are solutions and others fail, a search for one or two may meet either first.
    fn comparable<'a>(
        &'a self,
        answers: &'a [Answer],
    ) -> impl Iterator<Item = (&'a Answer, &'a Answer)> {
        assert_eq!(answers.len(), self.expected.len());
        let fails = self.expected.iter().any(|answer| answer.status == Status::Error);
        answers.iter().zip(&self.expected).filter(move |(answer, expected)| {
            let asks_any = matches!(answer.question.ask, Ask::AnySolution | Ask::UniqueSolution);
            let stops_early = |it: &Answer| {
                it.status == Status::Ambiguous
                    || it.status == Status::Solved && matches!(it.question.ask, Ask::AnySolution)
            };
            let is_open = |it: &Answer| it.status == Status::Error || stops_early(it);
            !(fails && asks_any && is_open(answer) && is_open(expected))
        })
    }

    fn shortcuts_taken(&self) -> BTreeSet<&'static str> {
        let options = Options { shortcuts: Shortcuts::eager(), ..Options::default() };
        let reader = self.puzzle.reader(Inputs::default(), &options).unwrap();
        let case = reader.cases(&UNLIMITED).next().unwrap();
        let instance = reader.build(&case, &UNLIMITED).unwrap();
        let explain =
            |question| self.puzzle.explain(&reader, &instance, question, &options, &UNLIMITED).ok();
        let explanations = self.puzzle.rules().questions.iter().filter_map(explain);
        explanations
            .flat_map(|explanation| {
                let taken = explanation.notes.into_iter().filter(|note| note.taken);
                taken.map(|note| note.name).chain([explanation.method])
            })
            .collect()
    }
}

/// What any algorithm and spelling must agree on.
fn gist(answer: &Answer) -> String {
    let is_one_of_many =
        ["find any", "find unique"].iter().any(|ask| answer.question.text.starts_with(ask));
    if is_one_of_many { answer.status.name().into() } else { answer.text.clone() }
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
