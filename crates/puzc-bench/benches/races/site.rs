//! What puzc is asked to do, and where the files for it lie.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use fastrand::Rng;

use crate::Options;
use crate::measure::succeed;

/// In an argument, this stands for the folder of public data.
const DATA: &str = "DATA/";
/// Where a rules file is looked for, from this crate's folder.
const RULES: [&str; 3] = ["rules", "../puzc/tests/conformance/rules", "../../puzzles/placements"];

pub enum Input {
    None,
    Seeded(fn(&mut Rng) -> String),
    /// Made from the text of these files of public data.
    Drawn(&'static [&'static str], fn(&mut Rng, &str) -> String),
}

/// One run of `puzc solve`.
pub struct Task {
    pub name: &'static str,
    pub about: &'static str,
    pub rules: &'static str,
    pub input: Input,
    pub arguments: &'static [&'static str],
}

impl Task {
    pub fn new(name: &'static str, rules: &'static str, about: &'static str) -> Self {
        Self { name, about, rules, input: Input::None, arguments: &[] }
    }

    pub fn on(self, make: fn(&mut Rng) -> String) -> Self {
        Self { input: Input::Seeded(make), ..self }
    }

    pub fn drawn_from(
        self,
        files: &'static [&'static str],
        make: fn(&mut Rng, &str) -> String,
    ) -> Self {
        Self { input: Input::Drawn(files, make), ..self }
    }

    pub fn with(self, arguments: &'static [&'static str]) -> Self {
        Self { arguments, ..self }
    }

    pub fn needs_data(&self) -> bool {
        matches!(self.input, Input::Drawn(..))
            || self.arguments.iter().any(|word| word.starts_with(DATA))
    }
}

pub struct Site<'a> {
    pub options: &'a Options,
    pub sources: &'static Path,
    /// Holds inputs and built rivals from run to run.
    pub cache: PathBuf,
    puzc: PathBuf,
}

impl<'a> Site<'a> {
    pub fn new(options: &'a Options) -> Result<Self> {
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("races");
        fs::create_dir_all(&cache)?;
        let puzc = options.puzc.clone().unwrap_or_default();
        Ok(Self { options, sources: Path::new(env!("CARGO_MANIFEST_DIR")), cache, puzc })
    }

    /// Builds puzc and writes the inputs.
    pub fn prepare(&mut self) -> Result<()> {
        if self.options.puzc.is_none() {
            succeed(Command::new(env!("CARGO")).args([
                "build",
                "--release",
                "--locked",
                "-p",
                "puzc",
            ]))?;
            self.puzc =
                Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("release").join("puzc");
        }
        // A child's peak memory counts its parent's, so another process makes the big inputs.
        succeed(Command::new(env::current_exe()?).args(env::args_os().skip(1)).arg("--make-inputs"))
    }

    pub fn input(&self, task: &Task) -> Option<PathBuf> {
        let name = format!("{}-{}.txt", task.name, self.options.seed);
        (!matches!(task.input, Input::None)).then(|| self.cache.join(name))
    }

    pub fn make_input(&self, task: &Task) -> Result<()> {
        let random = &mut Rng::with_seed(self.options.seed);
        let text = match task.input {
            Input::None => String::new(),
            Input::Seeded(make) => make(random),
            Input::Drawn(files, make) => {
                let texts: Result<Vec<_>> = files.iter().map(|file| self.read_data(file)).collect();
                make(random, &texts?.join("\n"))
            }
        };
        Ok(self.input(task).map_or(Ok(()), |path| fs::write(path, text))?)
    }

    pub fn read_data(&self, file: &str) -> Result<String> {
        let path = self.options.data.as_ref().context("this needs --data")?.join(file);
        fs::read_to_string(&path).with_context(|| format!("reading {}", path.display()))
    }

    pub fn argument(&self, word: &str) -> OsString {
        let in_data = self.options.data.as_ref().zip(word.strip_prefix(DATA));
        in_data.map_or(word.into(), |(data, file)| data.join(file).into())
    }

    pub fn solve(&self, task: &Task) -> Result<Command> {
        let rules =
            RULES.map(|folder| self.sources.join(folder).join(task.rules).with_extension("puz"));
        let mut command = Command::new(&self.puzc);
        command.arg("solve").arg(rules.iter().find(|path| path.exists()).context("no rules file")?);
        command.args(self.input(task)).args(task.arguments.iter().map(|word| self.argument(word)));
        command.args(["--format", "plain"]);
        Ok(command)
    }
}
