//! The whole screen and the raw keyboard, for as long as a game lasts.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::event::{self, KeyCode, KeyEvent, KeyModifiers};
use crossterm::style::Print;
use crossterm::terminal::{
    self, Clear, ClearType, DisableLineWrap, EnableLineWrap, EnterAlternateScreen,
    LeaveAlternateScreen,
};
use crossterm::{execute, queue};
use puzc::model::Pair;
use puzc::play::Key;
use puzc::{Diagnostic, files};

pub enum Input {
    Game(Key),
    /// That many levels on.
    Level(isize),
    Quit,
}

/// Puts the terminal back when it is dropped, on a panic, and on a signal to end.
pub struct Terminal {
    shown: Vec<String>,
}

impl Terminal {
    pub fn take_over() -> Result<Self, Diagnostic> {
        if !io::stdout().is_terminal() {
            let error = Diagnostic::error("`puzc play` needs a terminal");
            return Err(error.help("`puzc verify` replays moves without one"));
        }
        #[cfg(unix)]
        restore_on_signals().map_err(failure)?;
        let terminal = Self { shown: vec![] };
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report_panic(panic);
        }));
        terminal::enable_raw_mode().map_err(failure)?;
        execute!(io::stdout(), EnterAlternateScreen, DisableLineWrap, Hide).map_err(failure)?;
        Ok(terminal)
    }

    /// Columns and rows. The last column is left free, since erasing after it would erase it too.
    pub fn size(&self) -> (usize, usize) {
        let known = terminal::size().ok().filter(|&(columns, rows)| columns > 0 && rows > 0);
        known.map_or((79, 24), |(columns, rows)| (usize::from(columns - 1), rows.into()))
    }

    pub fn show(&mut self, lines: Vec<String>) -> Result<(), Diagnostic> {
        if lines == self.shown {
            return Ok(());
        }
        let mut frame = vec![];
        for (row, line) in (0..).zip(&lines) {
            queue!(frame, MoveTo(0, row), Print(line), Clear(ClearType::UntilNewLine))
                .map_err(failure)?;
        }
        queue!(frame, Clear(ClearType::FromCursorDown)).map_err(failure)?;
        self.shown = lines;
        io::stdout().write_all(&frame).and_then(|()| io::stdout().flush()).map_err(failure)
    }

    /// Waits only for a moment while something else `is_awaited`.
    pub fn input(&mut self, is_awaited: bool) -> Result<Option<Input>, Diagnostic> {
        let patience = Duration::from_millis(if is_awaited { 20 } else { 60_000 });
        if !event::poll(patience).map_err(failure)? {
            return Ok(None);
        }
        let event = event::read().map_err(failure)?;
        if matches!(event, event::Event::Resize(..)) {
            self.shown.clear();
        }
        Ok(event.as_key_press_event().and_then(meaning))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

/// On a thread of its own, since the wait for a key never ends once the terminal has gone.
#[cfg(unix)]
fn restore_on_signals() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    std::thread::Builder::new().spawn(move || {
        for signal in &mut signals {
            // Held, so that no frame can follow.
            let _screen = io::stdout().lock();
            restore();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
}

/// There is nowhere to report a failure of this.
fn restore() {
    if terminal::is_raw_mode_enabled().unwrap_or(true) {
        let _ = execute!(io::stdout(), Show, EnableLineWrap, LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}

fn failure(error: io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot use the terminal: {}", files::cause(&error)))
}

fn meaning(key: KeyEvent) -> Option<Input> {
    use KeyCode::*;
    let arrow = [Up, Left, Right, Down].iter().position(|&arrow| arrow == key.code);
    let code =
        if let Char(letter) = key.code { Char(letter.to_ascii_lowercase()) } else { key.code };
    Some(Input::Game(match (code, arrow.map(|at| Pair::ORTHOGONAL[at])) {
        (Char('c' | 'd'), _) if key.modifiers.contains(KeyModifiers::CONTROL) => {
            return Some(Input::Quit);
        }
        (Char('q') | Esc, _) => return Some(Input::Quit),
        (Char('n'), _) => return Some(Input::Level(1)),
        (Char('p'), _) => return Some(Input::Level(-1)),
        (_, Some(way)) if key.modifiers.contains(KeyModifiers::SHIFT) => Key::PieceToward(way),
        (_, Some(way)) => Key::Arrow(way),
        (Tab, _) => Key::Tab(1),
        (BackTab, _) => Key::Tab(-1),
        (Char(' '), _) => Key::NextMove,
        (Enter, _) => Key::Enter,
        (Char('h' | '?'), _) => Key::Hint,
        (Char('u' | 'z') | Backspace, _) => Key::Undo,
        (Char('r'), _) => Key::Restart,
        (Char(digit), _) => Key::Number(digit.to_digit(10)? as usize),
        _ => return None,
    }))
}
