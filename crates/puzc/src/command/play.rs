//! `puzc play`

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::JoinHandle;

use puzc::model::Instance;
use puzc::play::{Advice, Game};
use puzc::render::{printable, text::Look};
use puzc::{Diagnostic, Error, Options, Puzzle, Reader};

use super::arguments::Play;
use super::console::Console;
use super::terminal::{Input, Terminal};
use super::{Exit, Outcome};

pub fn run(arguments: &Play, console: &mut Console) -> Outcome {
    let Play { subject, limits } = arguments;
    let options = limits.options();
    // The time limit is for each hint.
    let untimed = Options { time_limit: None, ..options.clone() };
    let puzzle = subject.puzzle(&untimed)?;
    if puzzle.rules().moves().moves.is_empty() {
        let error = Diagnostic::error("this puzzle has no moves to play");
        return Err(error.help("`puzc solve` answers its questions").into());
    }
    let reader = puzzle.reader(subject.inputs(&untimed)?, &untimed)?;
    let count = puzzle.count_cases(&reader, &Options { cases: None, ..untimed.clone() })?;
    let levels = Levels { puzzle: &puzzle, reader: &reader, options: untimed, count };
    let mut level = levels.load(subject.cases.as_ref().map_or(1, |cases| *cases.start()))?;
    level.instance.as_ref().map_err(Error::clone)?;

    let mut terminal = Terminal::take_over()?;
    let mut record = String::new();
    let result = loop {
        match play(&level, &levels, &mut terminal, console.look, &options, &mut record)
            .and_then(|next| next.map(|number| levels.load(number)).transpose())
        {
            Ok(Some(next)) => level = next,
            Ok(None) => break Ok(Exit::Answered),
            Err(error) => break Err(error),
        }
    };
    drop(terminal);
    console.print(&record);
    result
}

struct Levels<'a> {
    puzzle: &'a Puzzle,
    reader: &'a Reader,
    options: Options,
    count: usize,
}

struct Level {
    number: usize,
    heading: String,
    instance: Result<Instance, Error>,
}

impl Levels<'_> {
    fn load(&self, number: usize) -> Result<Level, Error> {
        let options = Options { cases: Some(number..=number), ..self.options.clone() };
        let mut level = None;
        self.puzzle.for_each_case(self.reader, &options, &mut |case, instance, _| {
            let title = self.puzzle.rules().title.as_deref().unwrap_or("Puzzle").to_owned();
            let place = (self.count > 1).then(|| format!("level {number} of {}", self.count));
            let caption = case.caption.filter(|caption| caption.parse() != Ok(number));
            let parts = [Some(title), place, caption.map(String::from)];
            let heading =
                printable(&Vec::from_iter(parts.into_iter().flatten()).join(" · ")).into();
            level = Some(Level { number, heading, instance });
            Ok(ControlFlow::Break(()))
        })?;
        level.ok_or_else(|| Diagnostic::error(format!("there is no case {number}")).into())
    }
}

/// Gives the level to go on to, if any. The moves that were made are added to the record.
fn play(
    level: &Level,
    levels: &Levels,
    terminal: &mut Terminal,
    look: Look,
    options: &Options,
    record: &mut String,
) -> Result<Option<usize>, Error> {
    let explain = |halt| levels.puzzle.explain_halt(halt);
    let instance = level.instance.as_ref().map_err(Error::clone);
    let mut game = instance.and_then(|instance| Game::new(instance, options).map_err(explain));
    let mut solver = Solver { options, search: None };
    let next = loop {
        let (width, height) = terminal.size();
        let look = Look { width, ..look };
        terminal.show(match &mut game {
            Ok(game) => {
                solver.serve(game);
                game.screen(&level.heading, levels.count > 1, look, height)
            }
            Err(error) => {
                let text = format!("{}\n\n{error}\nn/p level  q quit", level.heading);
                text.lines().take(height).map(String::from).collect()
            }
        })?;
        match (terminal.input(solver.search.is_some())?, &mut game) {
            (Some(Input::Quit), _) => break None,
            (Some(Input::Level(by)), _) => {
                let number = level.number.saturating_add_signed(by);
                if (1..=levels.count).contains(&number) {
                    break Some(number);
                }
            }
            (Some(Input::Game(key)), Ok(game)) => {
                let before = game.scene().state.clone();
                game.press(key).map_err(explain)?;
                if game.scene().state != before {
                    solver.interrupt();
                }
            }
            _ => {}
        }
    };
    solver.interrupt();
    if let Ok(game) = &game {
        *record += &summary(level, game, look);
    }
    Ok(next)
}

/// What stays on the screen afterwards, if any move was made.
fn summary(level: &Level, game: &Game, look: Look) -> String {
    let (moves, mut text) = (game.moves(), String::new());
    if !moves.is_empty() {
        let verdict = if game.is_solved() { "solved" } else { "not solved" };
        text = format!("{}: {verdict}, {}\n", level.heading, game.score());
        let _ = look.flow(&mut text, " ", &moves, ",");
    }
    text
}

/// Looks at one position at a time, on a thread of its own.
struct Solver<'a> {
    options: &'a Options,
    search: Option<(Options, JoinHandle<Advice>)>,
}

impl Solver<'_> {
    /// Hands over any advice that is ready, and turns to the game's position if it is idle.
    fn serve(&mut self, game: &mut Game) {
        if let Some((_, thread)) = self.search.take_if(|(_, thread)| thread.is_finished()) {
            game.learn(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        if let Some(query) = self.search.is_none().then(|| game.query()).flatten() {
            let options = Options { interrupt: Arc::default(), ..self.options.clone() };
            self.search =
                Some((options.clone(), std::thread::spawn(move || query.answer(&options))));
        }
    }

    fn interrupt(&self) {
        if let Some((options, _)) = &self.search {
            options.interrupt.store(true, Relaxed);
        }
    }
}
