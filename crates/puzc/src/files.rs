//! Puzzles and inputs, from the disk and from the bundled set.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Deref;
use std::path::Path;

use puz_compiler::{Diagnostic, Loader, Source, Use};
use search_core::Limit;

use crate::{Error, limits};

const LARGE: u64 = 256 << 10;

/// A file's text. `-` is standard input.
pub fn read(path: &Path) -> Result<Source, Error> {
    if path == Path::new("-") {
        return read_stream("standard input", io::stdin().lock());
    }
    let name = path.display().to_string();
    let file = File::open(path).map_err(|error| unreadable(&name, &error))?;
    match map_if_large(&file) {
        Some(bytes) => decode(&name, bytes),
        None => read_stream(&name, file),
    }
}

/// Whether reading it could take much time or memory.
pub fn may_be_large(path: &Path) -> bool {
    path == Path::new("-")
        || path.metadata().is_ok_and(|about| !about.is_file() || about.len() >= LARGE)
}

/// A `.puz` file; or if there is no file at that path, the bundled puzzle of that name.
pub fn read_puzzle(path: &Path) -> Result<Source, Error> {
    let name = path.to_string_lossy();
    if let Some(source) = bundled(&name).filter(|_| !path.is_file()) {
        return Ok(source);
    }
    match path.try_exists() {
        Ok(false) if name != "-" => {
            Err(suggest_bundled(unreadable(&name, &io::ErrorKind::NotFound.into()), &name).into())
        }
        _ => read(path),
    }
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

fn read_stream(name: &str, mut stream: impl Read) -> Result<Source, Error> {
    let mut bytes = vec![];
    match stream.read_to_end(&mut bytes) {
        Ok(_) => decode(name, bytes),
        Err(error) if error.kind() == io::ErrorKind::OutOfMemory => Err(Limit::Memory.into()),
        Err(error) => Err(unreadable(name, &error).into()),
    }
}

/// Text that is not clean ASCII is copied as it is mended, and a failure to allocate would abort.
fn decode(
    name: &str,
    bytes: impl Deref<Target = [u8]> + Send + Sync + 'static,
) -> Result<Source, Error> {
    let size = bytes.len() as u64;
    if size >= LARGE && limits::admit(2 * size, None).is_err() {
        let is_clean = bytes.is_ascii() && memchr::memchr(b'\r', &bytes).is_none();
        is_clean.then_some(()).ok_or(Limit::Memory)?;
    }
    Ok(Source::decode(name, bytes)?)
}

/// Mapping 16 MB takes a millisecond, and copying it takes eight.
fn map_if_large(file: &File) -> Option<memmap2::Mmap> {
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
