//! The command line: a module for each subcommand, over the library.

mod arguments;
mod bundled;
mod check;
mod console;
mod explain;
mod gallery;
mod ordered;
mod play;
mod progress;
mod solve;
mod terminal;
mod test;
mod verify;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use clap::{CommandFactory, Parser};
use puzc::{Error, Options, Status};

use self::arguments::{Arguments, Command};
use self::console::Console;

/// The exit statuses, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Answered,
    /// No solution, more than one, or a mismatch.
    Negative,
    Limit,
    Error,
}

impl From<Status> for Exit {
    fn from(status: Status) -> Self {
        match status {
            Status::Solved => Self::Answered,
            Status::None | Status::Ambiguous => Self::Negative,
            Status::Limit => Self::Limit,
            Status::Error => Self::Error,
        }
    }
}

impl Exit {
    fn code(self) -> i32 {
        match self {
            Self::Answered => 0,
            Self::Negative => 1,
            Self::Error => 2,
            Self::Limit => 3,
        }
    }

    /// Ends the process here, which is quicker than freeing what it holds.
    fn now(self) -> ! {
        std::process::exit(self.code())
    }
}

pub fn main() -> ! {
    let started = Instant::now();
    let arguments = Arguments::parse();
    #[cfg(unix)]
    report_aborts_as_limits();
    let mut console = Console::new(arguments.color);
    let result = match &arguments.command {
        Command::Solve(arguments) => solve::run(arguments, started, &mut console),
        Command::Check(arguments) => check::run(arguments, &mut console),
        Command::Test(arguments) => test::run(arguments, &mut console),
        Command::Explain(arguments) => explain::run(arguments, &mut console),
        Command::Verify(arguments) => verify::run(arguments, &mut console),
        Command::Play(arguments) => play::run(arguments, &mut console),
        Command::List => Ok(bundled::list(&mut console)),
        Command::New(arguments) => bundled::copy_out(arguments, &mut console),
        Command::Completions { shell } => {
            let mut script = vec![];
            clap_complete::generate(*shell, &mut Arguments::command(), "puzc", &mut script);
            console.print(&String::from_utf8_lossy(&script));
            Ok(Exit::Answered)
        }
    };
    let exit = result.unwrap_or_else(|error| console.fail(&error));
    console.finish();
    exit.now()
}

/// Sizes rayon's pool through the environment, since building it would start its threads even
/// for a puzzle that never needs them. No other thread may be running yet.
fn configure_threads(options: &mut Options) {
    let threads = options.thread_count();
    options.threads = std::num::NonZeroUsize::new(threads);
    // SAFETY: no other thread is running, so none can be reading the environment.
    unsafe {
        std::env::set_var("RAYON_NUM_THREADS", threads.to_string());
        std::env::set_var("RUST_MIN_STACK", puzc::STACK_SIZE.to_string());
    }
}

/// Under `ulimit -v`, an allocation that no budget was asked about may fail, and that aborts.
/// It is still a limit.
#[cfg(unix)]
fn report_aborts_as_limits() {
    if puzc::address_space().is_some() {
        let (abort, always) = (signal_hook::consts::SIGABRT, Arc::new(AtomicBool::new(true)));
        let _ = signal_hook::flag::register_conditional_shutdown(abort, Exit::Limit.code(), always);
    }
}

/// The first Ctrl-C sets the flag. A later one gives up on stopping cleanly.
fn catch_interrupt(flag: &Arc<AtomicBool>) {
    /// Some programs send the signal twice at once.
    const PATIENCE: Duration = Duration::from_millis(500);
    let flag = Arc::clone(flag);
    let mut first = None;
    // Where no handler can be set, Ctrl-C simply ends the process.
    let _ = ctrlc::set_handler(move || {
        flag.store(true, Relaxed);
        if first.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
            Exit::Limit.now();
        }
    });
}

type Outcome = Result<Exit, Error>;
