//! Runs a process, and says how long it took and how much memory it held.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

pub struct Run {
    pub seconds: f64,
    pub peak_bytes: u64,
}

/// Standard output goes to the file `output`, and standard error to one beside it.
pub fn run(command: &mut Command, output: &Path) -> Result<Run> {
    let errors = output.with_extension("err");
    command.stdout(File::create(output)?).stderr(File::create(&errors)?);
    let began = Instant::now();
    let ended = command.spawn().with_context(|| format!("starting {command:?}"))?.wait4()?;
    let seconds = began.elapsed().as_secs_f64();
    // puzc gives 1 for no solution and 3 for a limit, and the answers show both.
    ensure!(
        matches!(ended.status.code(), Some(0 | 1 | 3)),
        "{}: {:?}",
        ended.status,
        fs::read_to_string(errors)?.lines().next()
    );
    Ok(Run { seconds, peak_bytes: ended.rusage.maxrss })
}

pub fn succeed(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("starting {command:?}"))?;
    ensure!(status.success(), "{command:?} failed");
    Ok(())
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Whether two answers are the same, but for decimals past the sixth figure.
pub fn agree(ours: &str, theirs: &str) -> bool {
    let decimals = ours.parse::<f64>().ok().zip(theirs.parse::<f64>().ok());
    let is_close = |(ours, theirs): (f64, f64)| (ours - theirs).abs() <= 1e-5 * theirs.max(1.0);
    ours == theirs || [ours, theirs].concat().contains('.') && decimals.is_some_and(is_close)
}

pub fn show_time(seconds: f64) -> String {
    match seconds {
        ..0.1 => format!("{:.1} ms", seconds * 1e3),
        ..1.0 => format!("{:.0} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    }
}

pub fn show_memory(bytes: u64) -> String {
    format!("{:.0} MB", bytes as f64 / 1e6)
}
