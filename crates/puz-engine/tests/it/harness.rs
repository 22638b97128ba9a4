//! Solves a puzzle from its text.

use std::sync::{Arc, Mutex};

use fastrand::Rng;
use puz_compiler::{Inputs, Loader, Overrides, Reader, Source, Use, compile};
use puz_engine::{Job, Shortcuts, Wants};
use puz_model::{Algorithm, Halt, Instance, Item, Outcome, Question, Verdict};
use search_core::Budget;

/// `PUZC_ROUNDS=100` tries that many times the usual seeds.
pub fn rounds() -> u64 {
    std::env::var("PUZC_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}

pub fn pick<'a>(random: &mut Rng, options: &[&'a str]) -> &'a str {
    options[random.usize(..options.len())]
}

pub fn picture(cells: &[char], width: usize) -> String {
    let rows: Vec<String> = cells.chunks(width).map(String::from_iter).collect();
    format!("\"\"\"\n{}\n\"\"\"", rows.join("\n"))
}

struct NoFiles;

impl Loader for NoFiles {
    fn load(&self, _: Use) -> Result<Source, String> {
        Err("tests use no other file".into())
    }

    fn bundled(&self) -> Vec<&str> {
        Vec::new()
    }
}

/// A puzzle on its own board.
pub struct Puzzle {
    pub text: String,
    pub instance: Instance,
    reader: Reader,
    threads: usize,
}

impl Puzzle {
    #[track_caller]
    pub fn new(text: impl Into<String>) -> Self {
        Self::reading(text, Inputs::default())
    }

    /// Visits the puzzle on each case of an input file in turn.
    pub fn for_each_case(text: &str, input: &str, mut visit: impl FnMut(&Self)) {
        let inputs = Inputs { cases: vec![Source::new("input", input)], ..Inputs::default() };
        let (mut puzzle, budget) = (Self::reading(text, inputs), Budget::unlimited(1));
        let build = |case| puzzle.reader.build(&case, &budget).unwrap();
        let instances: Vec<_> = puzzle.reader.cases(&budget).map(build).collect();
        puzzle.text += &format!("\n{input}");
        for instance in instances {
            puzzle.instance = instance;
            visit(&puzzle);
        }
    }

    #[track_caller]
    fn reading(text: impl Into<String>, inputs: Inputs) -> Self {
        let (text, budget) = (text.into(), Budget::unlimited(1));
        let program = compile(Source::new("test", &text), &NoFiles, &Overrides::default());
        let program = program.unwrap_or_else(|errors| panic!("{text}\n{errors:?}"));
        let reader = Reader::new(Arc::new(program), inputs).unwrap();
        let built = reader.build(&reader.cases(&budget).next().unwrap(), &budget);
        let instance = built.unwrap_or_else(|failure| panic!("{text}\n{failure:?}"));
        Self { text, instance, reader, threads: 1 }
    }

    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    pub fn questions(&self) -> &[Question] {
        &self.instance.model.rules.questions
    }

    /// The algorithms that can answer the question here.
    pub fn algorithms(&self, question: &Question) -> Vec<Algorithm> {
        let budget = Budget::unlimited(1);
        let fits = |&it: &_| {
            self.reader.check_question(&self.instance, question, Some(it), &budget).is_ok()
        };
        question.ask.algorithms().iter().copied().filter(fits).collect()
    }

    /// The outcome, and what a `find all` listed. Every path has been replayed.
    pub fn solve(
        &self,
        question: &Question,
        algorithm: Option<Algorithm>,
        shortcuts: &Shortcuts,
    ) -> (Result<Outcome, Halt>, Vec<Item>) {
        let items = Mutex::new(Vec::new());
        let outcome = puz_engine::solve(Job {
            instance: &self.instance,
            ask: &question.ask,
            algorithm,
            wants: Wants { evidence: true, ..Wants::default() },
            shortcuts,
            budget: &Budget::unlimited(self.threads),
            list: &|item| {
                items.lock().unwrap().push(item);
                true
            },
        });
        (outcome, items.into_inner().unwrap())
    }

    /// The method that takes the question.
    pub fn method(&self, question: &Question, shortcuts: &Shortcuts) -> &'static str {
        let job = Job {
            instance: &self.instance,
            ask: &question.ask,
            algorithm: question.using,
            wants: Wants::default(),
            shortcuts,
            budget: &Budget::unlimited(1),
            list: &|_| true,
        };
        puz_engine::explain(job).unwrap().method
    }

    /// Asks each question with each algorithm and with none, and compares with the plain method.
    #[track_caller]
    pub fn assert_agrees_with_plain(&self, shortcuts: &Shortcuts) {
        use puz_model::Ask::{AnyPath, AnySolution, AnyTour};
        for question in self.questions() {
            let is_any = matches!(question.ask, AnyPath | AnyTour { .. } | AnySolution);
            let gist = |algorithm, shortcuts: &Shortcuts| match self
                .solve(question, algorithm, shortcuts)
                .0
                .map(|outcome| outcome.verdict)
            {
                Ok(Verdict::Solved(_)) if is_any => "some".into(),
                Ok(Verdict::None { .. }) => "none".into(),
                Ok(Verdict::Ambiguous(_)) => "ambiguous".into(),
                other => format!("{other:?}"),
            };
            let plain: String = gist(None, &Shortcuts::plain());
            for algorithm in self.algorithms(question).into_iter().map(Some).chain([None]) {
                let (text, asked) = (&self.text, &question.text);
                assert_eq!(gist(algorithm, shortcuts), plain, "{text}\n{asked} {algorithm:?}");
            }
        }
    }
}
