//! Puzzles and inputs, from the disk and from the bundled set.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::ops::Deref;
use std::path::{Path, PathBuf};

use puz_compiler::{Diagnostic, Loader, Source, Use};
use search_core::Limit;

use crate::{Error, Options, limits};

const LARGE: u64 = 256 << 10;
#[cfg(target_os = "linux")]
const HUGE: u64 = 4 << 20;

/// A file's text. `-` is standard input.
pub fn read(path: &Path) -> Result<Source, Error> {
    if path == Path::new("-") {
        return read_stream("standard input", io::stdin().lock());
    }
    let name = path.display().to_string();
    let file = File::open(path).map_err(|error| unreadable(&name, &error))?;
    #[cfg(target_os = "linux")]
    if let Some(size) = size_of_file(file.metadata()).filter(|&size| size >= HUGE) {
        return decode(&name, read_huge(&name, &file, size)?);
    }
    read_stream(&name, file)
}

/// Does work that reads those files, within the limits. Past one, the work is left running on its
/// thread, so the process should end soon.
pub fn load<'a, T: Send + 'static>(
    options: &Options,
    paths: impl IntoIterator<Item = &'a PathBuf>,
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    let (mut bytes, mut has_stream) = (0, false);
    for path in paths {
        let size = size_of_file(path.metadata());
        has_stream |= path == Path::new("-") || (size.is_none() && path.exists());
        bytes += size.unwrap_or(0);
    }
    let is_limited = options.time_limit.is_some() || options.memory_limit.is_some();
    // Small files are spared the cost of being watched.
    if !is_limited && !has_stream && bytes < LARGE {
        return work();
    }
    limits::admit(bytes, options.memory_limit)?;
    limits::within_limits(options, work)?
}

fn size_of_file(about: io::Result<Metadata>) -> Option<u64> {
    about.ok().filter(Metadata::is_file).map(|about| about.len())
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
        is_clean.ok_or(Limit::Memory)?;
    }
    Ok(Source::decode(name, bytes)?)
}

/// On all threads and into huge pages, which is nearly as quick as mapping the file. A mapping
/// would change, or kill the process, if the file were written again during the run.
#[cfg(target_os = "linux")]
fn read_huge(name: &str, file: &File, size: u64) -> Result<memmap2::MmapMut, Error> {
    use std::os::unix::fs::FileExt;

    use rayon::prelude::*;

    const PAGE: usize = 2 << 20;
    let size = usize::try_from(size).map_err(|_| Limit::Memory)?;
    let mut bytes = memmap2::MmapMut::map_anon(size).map_err(|_| Limit::Memory)?;
    // Small pages serve too, more slowly.
    let _ = bytes.advise(memmap2::Advice::HugePage);
    let fill = |(at, page): (usize, &mut [u8])| file.read_exact_at(page, (at * PAGE) as u64);
    let filled = bytes.par_chunks_mut(PAGE).enumerate().try_for_each(fill);
    filled.map_err(|error| unreadable(name, &error))?;
    Ok(bytes)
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
