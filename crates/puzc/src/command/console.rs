//! Standard output and standard error, kept in step with each other.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use anstream::AutoStream;
use clap::ColorChoice;
use puzc::diagnostics::Printer;
use puzc::render::text::Look;
use puzc::{Diagnostic, Error, Severity, files};

use super::Exit;

const BUFFER_SIZE: usize = 64 << 10;

pub struct Console {
    /// What standard output can show.
    pub look: Look,
    pub printer: Printer,
    /// Whether there is still work to do once nobody reads the output.
    pub outlives_reader: bool,
    buffer: String,
    flushed: Instant,
    /// How many diagnostics have been shown.
    diagnosed: usize,
    warned: HashSet<(String, Option<usize>)>,
    shows_status: bool,
}

impl Console {
    pub fn new(colour: ColorChoice) -> Self {
        const WIDTH_OF_A_PIPE: usize = 100;
        let wants_colour = |automatic| match colour {
            ColorChoice::Auto => automatic != anstream::ColorChoice::Never,
            chosen => chosen == ColorChoice::Always,
        };
        let columns = || std::env::var("COLUMNS").ok()?.parse().ok();
        let width = width_of(io::stdout()).or_else(columns).unwrap_or(WIDTH_OF_A_PIPE);
        Self {
            look: Look {
                colour: wants_colour(AutoStream::choice(&io::stdout())),
                width: width.clamp(20, 1000),
            },
            printer: Printer::new(wants_colour(AutoStream::choice(&io::stderr()))),
            outlives_reader: false,
            buffer: String::new(),
            flushed: Instant::now(),
            diagnosed: 0,
            warned: HashSet::new(),
            shows_status: false,
        }
    }

    /// To standard output, soon.
    pub fn print(&mut self, text: &str) {
        self.buffer.push_str(text);
        if self.buffer.len() >= BUFFER_SIZE {
            self.flush();
        }
    }

    /// Lets a reader see results as they come, without a system call for each.
    pub fn flush_if_due(&mut self) {
        if self.flushed.elapsed() > Duration::from_millis(20) {
            self.flush();
        }
    }

    /// If nobody is reading any more, the process ends quietly.
    pub fn flush(&mut self) {
        if self.buffer.is_empty() {
            return;
        }
        self.clear_status();
        let mut out = io::stdout().lock();
        match out.write_all(self.buffer.as_bytes()).and_then(|()| out.flush()) {
            Ok(()) => self.buffer.clear(),
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => match self.outlives_reader {
                true => self.buffer.clear(),
                false => Exit::Answered.now(),
            },
            Err(error) => {
                complain(&format!("error: cannot write the output: {}\n", files::cause(&error)));
                Exit::Error.now()
            }
        }
        self.flushed = Instant::now();
    }

    /// Whether it is worth showing: a warning is given once, however many cases earn it.
    pub fn is_news(&mut self, diagnostic: &Diagnostic) -> bool {
        let place = diagnostic.labels.first().map(|label| label.range.start);
        diagnostic.severity == Severity::Error
            || self.warned.insert((diagnostic.message.clone(), place))
    }

    /// Shows it if it is news.
    pub fn diagnose(&mut self, diagnostic: &Diagnostic) {
        if self.is_news(diagnostic) {
            self.show(diagnostic);
        }
    }

    /// To standard error: the first few in full, and the rest on a line each.
    pub fn show(&mut self, diagnostic: &Diagnostic) {
        const MOST_IN_FULL: usize = 20;
        self.diagnosed += 1;
        let text = match self.diagnosed {
            ..=MOST_IN_FULL => self.printer.full(diagnostic) + "\n",
            _ => self.printer.short(diagnostic),
        };
        self.remark(&text);
    }

    /// To standard error, after all that has been printed.
    pub fn remark(&mut self, text: &str) {
        self.finish();
        complain(text);
    }

    /// Reports what ended a command, or a part of one.
    pub fn fail(&mut self, error: &Error) -> Exit {
        match error {
            Error::Invalid(diagnostics) => {
                diagnostics.iter().for_each(|diagnostic| self.diagnose(diagnostic));
                Exit::Error
            }
            Error::Limit(_) => {
                self.remark(&format!("stopped: {error}\n"));
                Exit::Limit
            }
        }
    }

    /// The width that a status line may have, if standard error can show one.
    pub fn status_width() -> Option<usize> {
        let is_dumb = std::env::var_os("TERM").is_some_and(|terminal| terminal == "dumb");
        (io::stderr().is_terminal() && !is_dumb).then(|| width_of(io::stderr()).unwrap_or(80) - 1)
    }

    /// Shows a line until anything else is written.
    pub fn show_status(&mut self, line: &str) {
        complain(&format!("\r{line}\x1b[K"));
        self.shows_status = true;
    }

    pub fn finish(&mut self) {
        self.flush();
        self.clear_status();
    }

    fn clear_status(&mut self) {
        if std::mem::take(&mut self.shows_status) {
            complain("\r\x1b[K");
        }
    }
}

impl std::fmt::Write for Console {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.print(text);
        Ok(())
    }
}

/// There is nowhere to report a failure of this.
fn complain(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

#[cfg(unix)]
use std::os::fd::AsFd as Stream;
#[cfg(windows)]
use std::os::windows::io::AsHandle as Stream;

fn width_of(stream: impl Stream) -> Option<usize> {
    terminal_size::terminal_size_of(stream).map(|(width, _)| width.0.into())
}
