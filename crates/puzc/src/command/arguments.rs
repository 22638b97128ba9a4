//! What can be typed after `puzc`.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum};
use puzc::files::{self, load};
use puzc::model::Algorithm;
use puzc::{Error, Inputs, Options, Overrides, Puzzle};

const EXAMPLES: &str = "\
Examples:
  puzc solve maze                    Solve a bundled puzzle
  puzc solve sokoban levels.txt      Solve each level in a file
  puzc play rush-hour                Play one yourself
  puzc new maze                      Copy one out, to make your own
  puzc solve --help                  See the options for solving

Exit status: 0 answered, 1 no solution or a mismatch, 2 error, 3 limit reached.";

const SOLVE_EXAMPLES: &str = "\
Examples:
  puzc solve queens --set n=12
  puzc solve maze --using bfs,dfs,astar
  puzc solve rush-hour --out solution.gif
  puzc solve eight --ask \"count states\"
  puzc solve sokoban levels.txt --case 7 --steps
  puzc solve sudoku grids.txt --format plain --time-limit 1s";

const VERIFY_EXAMPLES: &str = "\
Examples:
  puzc solve sokoban levels.txt --format json > saved.json
  puzc verify sokoban levels.txt --solution saved.json
  puzc verify sokoban levels.txt --case 3 --solution \"walk up x2, push left\"
  puzc verify sokoban --solution ruulldRddlU";

const CHECK_EXAMPLES: &str = "\
Examples:
  puzc check mine.puz
  puzc check sokoban levels.txt --format json";

const TEST_EXAMPLES: &str = "\
Examples:
  puzc test mine.puz
  puzc test levels/ --time-limit 10s";

const EXPLAIN_EXAMPLES: &str = "\
Examples:
  puzc explain fifteen
  puzc explain sokoban levels.txt --case 7 --using bfs";

const PLAY_EXAMPLES: &str = "\
Examples:
  puzc play rush-hour
  puzc play sokoban levels.txt --case 7

The keys are shown under the board. --time-limit is for each hint [default: 15s]";

const NEW_EXAMPLES: &str = "\
Examples:
  puzc new maze                 Writes maze.puz
  puzc new sokoban mine.puz";

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  source <(puzc completions bash)
  puzc completions fish > ~/.config/fish/completions/puzc.fish";

/// Describe a puzzle in a small .puz file, and get it solved.
#[derive(Debug, Parser)]
#[command(name = "puzc", version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// When to use colour: auto, always or never
    #[arg(long, hide_possible_values = true, hide_default_value = true)]
    #[arg(global = true, value_name = "WHEN", default_value = "auto", display_order = 100)]
    pub color: ColorChoice,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Answer the puzzle's questions
    #[command(after_help = SOLVE_EXAMPLES)]
    Solve(Solve),
    /// Report errors and warnings, without searching
    #[command(after_help = CHECK_EXAMPLES)]
    Check(Check),
    /// Check every `expect` in those files and folders
    #[command(after_help = TEST_EXAMPLES)]
    Test(Test),
    /// Show the model, its shortcuts and the algorithm
    #[command(after_help = EXPLAIN_EXAMPLES)]
    Explain(Explain),
    /// Replay a solution, and point at the first illegal move
    #[command(after_help = VERIFY_EXAMPLES)]
    Verify(Verify),
    /// Play the puzzle in the terminal, with undo and hints
    #[command(after_help = PLAY_EXAMPLES)]
    Play(Play),
    /// List the bundled puzzles
    List,
    /// Copy out a bundled puzzle to start from
    #[command(after_help = NEW_EXAMPLES)]
    New(New),
    /// Print a completion script for a shell
    #[command(after_help = COMPLETIONS_EXAMPLES)]
    Completions {
        /// bash, elvish, fish, powershell or zsh
        #[arg(hide_possible_values = true)]
        shell: clap_complete::Shell,
    },
}

/// A puzzle and its cases.
#[derive(Debug, Args)]
pub struct Subject {
    /// A .puz file, or the name of a bundled puzzle
    pub file: PathBuf,
    /// Cases in place of the puzzle's own board; - is standard input
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// Set a param
    #[arg(long = "set", value_name = "NAME=NUMBER", value_parser = setting)]
    pub settings: Vec<(String, i64)>,
    /// Replace the `input` statement; `pictures` removes it
    #[arg(long, value_name = "ITEMS")]
    pub input: Option<String>,
    /// Take the board from FILE, and queries from INPUT
    #[arg(long, value_name = "FILE")]
    pub board: Option<PathBuf>,
    /// Ask this in place of the puzzle's questions
    #[arg(long, value_name = "QUESTION")]
    pub ask: Option<String>,
    /// Only these cases, counted from 1: 7 or 1..20
    #[arg(long = "case", value_name = "CASES", value_parser = case_range)]
    pub cases: Option<RangeInclusive<usize>>,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// How many threads to use [default: all cores]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// Time for each case: 500ms, 30s, 5m [default: none]
    #[arg(long, value_name = "TIME", value_parser = time)]
    pub time_limit: Option<Duration>,
    /// Such as 512M or 4G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub memory_limit: Option<u64>,
}

#[derive(Debug, Args)]
pub struct Solve {
    #[command(flatten)]
    pub subject: Subject,
    /// Pick one, or compare several: bfs, dfs, dijkstra,
    /// astar, idastar, greedy, backtracking
    #[arg(verbatim_doc_comment, hide_possible_values = true)]
    #[arg(long, value_name = "ALGORITHMS", value_delimiter = ',', value_parser = algorithm())]
    pub using: Vec<Algorithm>,
    /// Show every state on the way
    #[arg(long)]
    pub steps: bool,
    /// Stop a `find all` after N items
    #[arg(long, value_name = "N")]
    pub limit: Option<u64>,
    /// Also draw the result, as .svg, .gif or .html
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// text for people (the default), plain for the
    /// answers alone, or json for programs
    #[arg(verbatim_doc_comment, hide_possible_values = true, hide_default_value = true)]
    #[arg(long, value_enum, default_value = "text")]
    pub format: Format,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Debug, Args)]
pub struct Check {
    #[command(flatten)]
    pub subject: Subject,
    /// text (the default), or a line for each diagnostic
    /// in plain or json
    #[arg(verbatim_doc_comment, hide_possible_values = true, hide_default_value = true)]
    #[arg(long, value_enum, default_value = "text")]
    pub format: Format,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Debug, Args)]
pub struct Test {
    /// .puz files, folders of them, or names of bundled puzzles
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Debug, Args)]
pub struct Explain {
    #[command(flatten)]
    pub subject: Subject,
    /// Explain this algorithm's plan
    #[arg(hide_possible_values = true)]
    #[arg(long, value_name = "ALGORITHM", value_parser = algorithm())]
    pub using: Option<Algorithm>,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Debug, Args)]
pub struct Verify {
    #[command(flatten)]
    pub subject: Subject,
    /// The moves, a file of them, or the output of
    /// `solve --format json`; - is standard input
    #[arg(verbatim_doc_comment)]
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    pub solution: String,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Debug, Args)]
pub struct Play {
    #[command(flatten)]
    pub subject: Subject,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Debug, Args)]
pub struct New {
    /// A bundled puzzle
    pub name: String,
    /// The file to write, which must not exist yet [default: NAME.puz]
    pub file: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Plain,
    Json,
}

impl Subject {
    pub fn puzzle(&self, options: &Options) -> Result<Puzzle, Error> {
        let overrides = Overrides { ask: self.ask.clone(), input: self.input.clone() };
        let file = self.file.clone();
        load(options, [&self.file], move || Puzzle::compile(files::read_puzzle(&file)?, &overrides))
    }

    pub fn inputs(&self, options: &Options) -> Result<Inputs, Error> {
        let (settings, board, cases) =
            (self.settings.clone(), self.board.clone(), self.inputs.clone());
        load(options, self.inputs.iter().chain(&self.board), move || {
            let board = board.as_deref().map(files::read).transpose()?;
            let cases = cases.iter().map(|path| files::read(path)).collect::<Result<_, _>>()?;
            Ok(Inputs { settings, board, cases })
        })
    }
}

impl Limits {
    /// Also sizes the pool of threads, so it must come before any thread starts.
    pub fn options(&self) -> Options {
        let Self { threads, time_limit, memory_limit } = *self;
        let mut options = Options { threads, time_limit, memory_limit, ..Options::default() };
        super::process::configure_threads(&mut options);
        options
    }
}

fn algorithm() -> impl TypedValueParser<Value = Algorithm> {
    let names = PossibleValuesParser::new(Algorithm::ALL.map(Algorithm::name));
    names.try_map(|name| Algorithm::named(&name).ok_or("there is no such algorithm"))
}

fn setting(text: &str) -> Result<(String, i64), String> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=NUMBER, such as n=12")?;
    let value =
        value.trim().parse().map_err(|_| "a param is a whole number that fits in 64 bits")?;
    Ok((name.trim().into(), value))
}

fn case_range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(0), _) => Err("cases count from 1"),
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        (Ok(_), Ok(_)) => Err("the range ends before it starts"),
        _ => Err("write a number such as 7, or a range such as 1..20"),
    }
}

/// A bare number is in seconds.
fn time(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let time = seconds.or_else(|| humantime::parse_duration(text).ok());
    time.filter(|time| !time.is_zero()).ok_or("write a time above zero, such as 500ms, 30s or 5m")
}

/// `4G` is 4 GiB, as `ulimit` and containers take it.
fn size(text: &str) -> Result<u64, &'static str> {
    let binary = if text.ends_with(['K', 'M', 'G', 'T', 'k', 'm', 'g', 't']) { "iB" } else { "" };
    let size = format!("{text}{binary}").parse::<bytesize::ByteSize>().ok();
    let has_unit = text.ends_with(char::is_alphabetic);
    size.map(|size| size.as_u64())
        .filter(|&bytes| bytes >= 1 << 20 || (has_unit && bytes > 0))
        .ok_or("write a size with its unit, such as 512M or 4G")
}
