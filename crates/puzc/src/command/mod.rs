//! The command line: a module for each subcommand, over the library.

mod arguments;
mod bundled;
mod check;
mod console;
mod explain;
mod gallery;
mod ordered;
mod play;
mod process;
mod progress;
mod solve;
mod terminal;
mod test;
mod verify;

use std::time::Instant;

use clap::{CommandFactory, Parser};
use puzc::{Error, Status};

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
    process::report_aborts_as_limits();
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

type Outcome = Result<Exit, Error>;
