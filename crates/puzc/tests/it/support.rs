//! What the tests share.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use puzc::model::{Answer as Found, Ask, Evidence, Item, Verdict};
use puzc::render::plain;
use puzc::{Answer, Inputs, Options, Puzzle, Shortcuts, Source, Status};

/// A path under this crate's `tests` folder.
pub fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(path)
}

/// The files in a folder with that extension, in order. There must be some.
pub fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    let paths = entries.map(|entry| entry.unwrap().into_path());
    let files =
        Vec::from_iter(paths.filter(|path| path.extension().is_some_and(|end| end == extension)));
    assert!(!files.is_empty(), "no .{extension} file in {}", folder.display());
    files
}

/// With a time limit, so that a fault fails a test and does not hang it.
pub fn options(shortcuts: Shortcuts, threads: usize) -> Options {
    let (threads, time_limit) = (NonZeroUsize::new(threads), Some(Duration::from_secs(60)));
    Options { shortcuts, threads, time_limit, ..Options::default() }
}

/// Solves a source that must compile, on the cases in `input`, or on its own board if that is empty.
pub fn solve(source: &str, input: &str, options: &Options) -> Vec<Answer> {
    let cases = Vec::from_iter((!input.is_empty()).then(|| Source::new("input", input)));
    let inputs = Inputs { cases, ..Inputs::default() };
    let answers = Puzzle::from_text(source).and_then(|puzzle| puzzle.solve(inputs, options));
    answers.unwrap_or_else(|error| panic!("{source}\n{input}\n{error}"))
}

/// Holds the default engine on one thread, and the eager engine on two, against the plain
/// interpreter, on every question in the source. Gives the eager engine's answers, whose
/// `search` holds the stats.
pub fn assert_engines_agree(source: &str) -> Vec<Answer> {
    assert_engines_agree_on(source, "")
}

/// The same, on each case in `input`.
pub fn assert_engines_agree_on(source: &str, input: &str) -> Vec<Answer> {
    let essences = |answers: &[Answer]| answers.iter().map(essence).collect::<Vec<_>>();
    let expected = essences(&solve(source, input, &options(Shortcuts::plain(), 1)));
    let held = |name: &str, shortcuts, threads| {
        let answers = solve(source, input, &options(shortcuts, threads));
        assert_eq!(essences(&answers), expected, "the {name} engine (left) on\n{source}\n{input}");
        answers
    };
    held("default", Shortcuts::default(), 1);
    held("eager", Shortcuts::eager(), 2)
}

/// All in an answer that every engine must agree on. The engine itself replays what it shows.
pub fn essence(answer: &Answer) -> String {
    assert_ne!(answer.status, Status::Limit, "`{}` met a limit", answer.question.text);
    let is_any =
        matches!(answer.question.ask, Ask::AnyPath | Ask::AnyTour { .. } | Ask::AnySolution);
    let text = if is_any { answer.status.name() } else { &answer.text };
    let mut essence = format!("case {}, {}: {text}", answer.case, answer.question.text);
    let Some((instance, outcome)) = &answer.search else { return essence };
    match (&outcome.evidence, &outcome.verdict) {
        (Evidence::Depths(depths), _) => essence += &format!(", depths {depths:?}"),
        (Evidence::Regions(regions), _) => essence += &format!(", sizes {:?}", regions.sizes),
        (Evidence::Path(path), Verdict::Solved(Found::Cost(cost))) => {
            assert_eq!(path.steps.iter().map(|step| step.cost).sum::<u64>(), *cost, "{essence}");
        }
        _ => {}
    }
    let listed = |item: &Item| plain::item_text(instance, item);
    let mut items: Vec<_> = answer.items.iter().map(listed).collect();
    items.sort();
    items.iter().fold(essence, |essence, item| essence + "; " + item)
}

/// Every `expect` must hold.
pub fn assert_expects_hold(name: &str, puzzle: Result<Puzzle, puzc::Error>) {
    let options = Options { only_expected: true, ..options(Shortcuts::default(), 2) };
    let answers = puzzle.and_then(|puzzle| puzzle.solve(Inputs::default(), &options));
    for answer in answers.unwrap_or_else(|error| panic!("{name}: {error}")) {
        let Answer { question, text, diagnostics, .. } = &answer;
        let messages: Vec<_> = diagnostics.iter().map(|each| &each.message).collect();
        assert_eq!(
            answer.is_as_expected(),
            Some(true),
            "{name}: `{}` gave {text} {messages:?}",
            question.text
        );
    }
}

/// How a run of the command ended.
#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

/// The command, to run in `folder` as if its output were going to a file.
pub fn command(folder: &Path, arguments: &[&str]) -> std::process::Command {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_puzc"));
    command.current_dir(folder).args(arguments).env("NO_COLOR", "1").env_remove("COLUMNS");
    command
}

pub fn run(folder: &Path, arguments: &[&str]) -> Ran {
    command(folder, arguments).output().unwrap().into()
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let status = output.status.code().unwrap_or_else(|| panic!("puzc was killed: {output:?}"));
        Self { status, out: text(output.stdout), err: text(output.stderr) }
    }
}

/// Output without what changes from run to run, or as the engine is tuned: times, sizes in
/// memory, the text format's line of figures, and JSON's `stats`.
pub fn without_figures(output: &str) -> String {
    let is_unit =
        |word: &str| ["ms", "s", "KiB", "MiB", "GiB"].contains(&word.trim_end_matches(':'));
    let line = |line: &str| {
        let line = line.split_once(r#", "stats": "#).map_or(line, |(before, _)| before);
        let words: Vec<_> = line.split_whitespace().filter(|&word| word != "<").collect();
        if !words.iter().any(|word| is_unit(word)) {
            return format!("{line}\n");
        } else if words.contains(&"·") {
            return "[figures]\n".into();
        }
        // In a table, the count of states stands before the first figure that has a unit.
        let reach = if line.contains("   ") { 3 } else { 2 };
        let is_figure = |&at: &usize| words[at..].iter().take(reach).any(|word| is_unit(word));
        let kept = (0..words.len()).filter(|at| !is_figure(at)).map(|at| words[at]);
        kept.collect::<Vec<_>>().join(" ") + "\n"
    };
    output.lines().map(line).collect()
}

/// A folder that lasts as long as the value, with these files in it.
pub fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}

/// Runs the command beside these files.
pub fn run_with(files: &[(&str, &str)], arguments: &[&str]) -> Ran {
    run(folder_with(files).path(), arguments)
}

impl Ran {
    /// The objects of JSON output.
    pub fn objects(&self) -> Vec<serde_json::Value> {
        self.out.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
    }
}
