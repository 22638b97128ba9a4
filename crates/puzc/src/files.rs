//! Puzzles and inputs, from the disk and from the bundled set.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use puz_compiler::{Diagnostic, Loader, Source, Use};

/// A file's text. `-` is standard input.
pub fn read(path: &Path) -> Result<Source, Diagnostic> {
    if path == Path::new("-") {
        return read_stream("standard input", io::stdin().lock());
    }
    let name = path.display().to_string();
    let file = File::open(path).map_err(|error| unreadable(&name, &error))?;
    match map_if_large(&file) {
        Some(bytes) => Source::decode(name, bytes),
        None => read_stream(&name, file),
    }
}

/// A `.puz` file; or if there is no file at that path, the bundled puzzle of that name.
pub fn read_puzzle(path: &Path) -> Result<Source, Diagnostic> {
    let name = path.to_string_lossy();
    if let Some(source) = bundled(&name).filter(|_| !path.is_file()) {
        return Ok(source);
    }
    read(path).map_err(|error| if path.exists() { error } else { suggest_bundled(error, &name) })
}

/// Points from a name that is not found to the bundled puzzles.
pub fn suggest_bundled(error: Diagnostic, name: &str) -> Diagnostic {
    match puz_syntax::closest(name.trim_end_matches(".puz"), Files.bundled()) {
        Some(meant) => error.help(format!("did you mean the bundled puzzle `{meant}`?")),
        None => error.help("`puzc list` shows the bundled puzzles"),
    }
}

const BUNDLED_MARK: &str = "bundled:";

fn bundled(name: &str) -> Option<Source> {
    Some(Source::new(format!("{BUNDLED_MARK}{name}"), puz_puzzles::find(name)?.text))
}

fn read_stream(name: &str, mut stream: impl Read) -> Result<Source, Diagnostic> {
    let mut bytes = vec![];
    stream.read_to_end(&mut bytes).map_err(|error| unreadable(name, &error))?;
    Source::decode(name, bytes)
}

/// Mapping 16 MB takes a millisecond, and copying it takes eight.
fn map_if_large(file: &File) -> Option<memmap2::Mmap> {
    const LARGE: u64 = 256 << 10;
    file.metadata().ok().filter(|about| about.is_file() && about.len() >= LARGE)?;
    // SAFETY: this is sound unless another program rewrites the file while we solve it. Like
    // other tools that map their input, we accept that.
    unsafe { memmap2::Mmap::map(file) }.ok()
}

fn unreadable(name: &str, error: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot read `{name}`: {}", cause(error)))
}

/// An error of the system, in plain words.
pub fn cause(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".into(),
        io::ErrorKind::IsADirectory => "it is a folder".into(),
        kind => kind.to_string(),
    }
}

/// Finds what a `use` names.
pub(crate) struct Files;

impl Loader for Files {
    fn load(&self, wanted: Use) -> Result<Source, String> {
        match wanted {
            Use::Bundled(name) => bundled(name).ok_or_else(|| "there is no such puzzle".into()),
            Use::File { path, from } => {
                let beside = Path::new(from.name()).parent().unwrap_or(Path::new(""));
                let real = beside.join(path).canonicalize().map_err(|error| cause(&error))?;
                if !real.is_file() {
                    return Err("it is not a file".into());
                }
                let bytes = std::fs::read(&real).map_err(|error| cause(&error))?;
                let here = Path::new(".").canonicalize().unwrap_or_default();
                let name = real.strip_prefix(here).unwrap_or(&real).display().to_string();
                Source::decode(name, bytes).map_err(|error| error.message)
            }
        }
    }

    fn bundled(&self) -> Vec<&str> {
        puz_puzzles::ALL.iter().map(|puzzle| puzzle.name).collect()
    }
}
