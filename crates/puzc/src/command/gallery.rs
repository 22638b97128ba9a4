//! `puzc solve --out`: gathers figures as cases are solved, and saves them in one file.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use puzc::model::{Instance, Item, Rules};
use puzc::render::drawing::{Figure, Medium};
use puzc::render::{Finding, Heading, Report};
use puzc::{Diagnostic, Options, Puzzle, Wants, files};
use same_file::Handle;
use tempfile::NamedTempFile;

use super::arguments::Subject;
use super::console::Console;

pub struct Gallery<'a> {
    path: &'a Path,
    medium: Medium,
    options: &'a Options,
    /// By the case's place in the run. Each has a figure for each question and algorithm.
    cases: Mutex<BTreeMap<usize, Vec<Figure>>>,
}

impl<'a> Gallery<'a> {
    /// Finds out before the search whether the file may be written.
    pub fn new(
        path: &'a Path,
        puzzle: &Puzzle,
        subject: &Subject,
        options: &'a Options,
    ) -> Result<Self, Diagnostic> {
        let medium = path.extension().and_then(|end| Medium::of_extension(end.to_str()?));
        let medium = medium.ok_or_else(|| {
            unwritable(path, "its extension names no format")
                .help("end it in .svg for a picture, .gif for an animation, or .html for a page")
        })?;
        if path.exists() && !path.is_file() {
            return Err(unwritable(path, "it is not an ordinary file"));
        } else if is_read(path, puzzle, subject) {
            return Err(unwritable(path, "this run reads it").help("give --out another name"));
        }
        draft(&resolved(path)).map_err(|error| failed(path, &error))?;
        Ok(Self { path, medium, options, cases: Mutex::default() })
    }

    /// The case's place in the run, if there is room to draw it.
    fn place(&self, heading: &Heading, instance: Option<&Instance>) -> Option<usize> {
        let place = heading.case - self.options.chosen_cases().start();
        let cells = instance.map_or(0, |instance| instance.model.board.cell_count());
        (place < self.medium.most_cases(cells)).then_some(place)
    }

    /// What is wanted already, and what the drawing needs.
    pub fn wants(&self, heading: &Heading, instance: &Instance, wants: Wants) -> Wants {
        let visited = heading.using.is_some() && instance.model.board.cell_count() > 0;
        let all = Wants { evidence: true, regions: true, visited };
        self.place(heading, Some(instance)).map_or(wants, |_| all)
    }

    /// `items` are the first that a `find all` listed.
    pub fn add(&self, report: &Report, items: &[Item]) {
        let instance = if let Finding::Searched(it, _) = report.finding { Some(it) } else { None };
        let Some(place) = self.place(&report.heading, instance) else { return };
        let using = &self.options.using;
        let figure = Figure::new(report, items, self.medium, using.len() > 1);
        let is_rival = using.len() > 1 && report.heading.using != using.first().copied();
        let mut cases = self.cases.lock().unwrap_or_else(PoisonError::into_inner);
        let figures = cases.entry(place).or_default();
        match figures.last_mut().filter(|_| is_rival) {
            Some(first) => first.join(figure),
            None => figures.push(figure),
        }
    }

    /// Writes the file whole or not at all, and says which of the cases it leaves out.
    pub fn save(
        self,
        rules: &Rules,
        cases: usize,
        console: &mut Console,
    ) -> Result<(), Diagnostic> {
        let drawn = self.cases.into_inner().unwrap_or_else(PoisonError::into_inner);
        let unbroken = drawn.into_iter().zip(0..).take_while(|((place, _), at)| place == at);
        let drawn = Vec::from_iter(unbroken.map(|((_, figures), _)| figures));
        let (count, path) = (drawn.len(), self.path);
        if count == 0 {
            console.remark("note: no case was reached, so nothing is drawn\n");
            return Ok(());
        }
        let figures = Vec::from_iter(drawn.into_iter().flatten());
        let bytes = self.medium.write(rules.title.as_deref(), &figures);
        replace(&resolved(path), &bytes).map_err(|error| failed(path, &error))?;
        if count < cases {
            let first = if count == 1 { "the first".into() } else { format!("the first {count}") };
            console.remark(&format!(
                "note: the drawing shows {first} of {cases} cases; --case picks others\n"
            ));
        }
        Ok(())
    }
}

/// By any name: through a link, or as standard input.
fn is_read(path: &Path, puzzle: &Puzzle, subject: &Subject) -> bool {
    let Ok(target) = Handle::from_path(path) else { return false };
    let named = [&subject.file].into_iter().chain(&subject.inputs).chain(&subject.board);
    let mut read = named.map(PathBuf::as_path).chain(puzzle.source_names().map(Path::new));
    read.any(|path| match path.to_str() {
        Some("-") => Handle::stdin().is_ok_and(|handle| handle == target),
        // Opening a pipe could wait for ever.
        _ => path.is_file() && Handle::from_path(path).is_ok_and(|handle| handle == target),
    })
}

/// A link is written through, not replaced.
fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| Path::new(".").join(path))
}

/// A file beside `path`, which is deleted unless it is given that name.
fn draft(path: &Path) -> io::Result<NamedTempFile> {
    let create = |path: &Path| std::fs::File::create_new(path);
    tempfile::Builder::new().prefix(".puzc").make_in(path.parent().unwrap_or(path), create)
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = draft(path)?;
    if let Ok(old) = path.metadata() {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(path).map(drop).map_err(io::Error::from)
}

fn failed(path: &Path, error: &io::Error) -> Diagnostic {
    match error.kind() {
        io::ErrorKind::NotFound => unwritable(path, "there is no such folder"),
        _ => unwritable(path, &files::cause(error)),
    }
}

fn unwritable(path: &Path, cause: &str) -> Diagnostic {
    Diagnostic::error(format!("cannot draw to `{}`: {cause}", path.display()))
}
