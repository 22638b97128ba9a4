//! A puzzle played by hand. This knows no terminal: [`Key`]s go in, and lines of text come out.
//!
//! The solver runs apart, so that it never holds up a key: [`Game::query`] gives it a position,
//! and [`Game::learn`] takes its advice.

mod advice;
mod controls;
mod screen;

use std::borrow::Cow;
use std::time::Duration;

pub use advice::{Advice, Query};
use puz_model::{Cost, Halt, Instance, Interpreter, Pair, State, Step};
use puz_render::{Scene, moves};
use search_core::Budget;

use self::advice::{Outlook, Outlooks};
use self::controls::{Choice, Controls};
use crate::Options;
use crate::aim::Aim;
use crate::limits::Watch;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// Moves that way; or where moves have no directions, moves the picker.
    Arrow(Pair),
    /// Picks the nearest piece that way.
    PieceToward(Pair),
    /// Picks the piece that many on; or where there is no piece to pick, the move.
    Tab(isize),
    NextMove,
    /// Makes the move with that number in the list.
    Number(usize),
    /// Makes the hinted move, or else the picked one.
    Enter,
    /// A second one makes the move.
    Hint,
    Undo,
    Restart,
}

pub struct Game<'a> {
    instance: &'a Instance,
    limits: Options,
    /// The start, and then the position after each choice. Of several starts, one must be chosen.
    history: Vec<Position<'a>>,
    aim: Aim,
    controls: Controls,
    is_solved: bool,
    wants_hint: bool,
    outlooks: Outlooks,
}

struct Position<'a> {
    scene: Scene<'a>,
    /// What led here.
    step: Option<Step>,
}

impl<'a> Game<'a> {
    /// Of the options, only the memory limit bears on a game.
    pub fn new(instance: &'a Instance, options: &Options) -> Result<Self, Halt> {
        // No key may keep the player waiting for long, since nothing else is read meanwhile.
        let (time_limit, memory_limit) = (Some(Duration::from_secs(10)), options.memory_limit);
        let limits = Options { time_limit, memory_limit, ..Options::default() };
        let mut start = instance.setting();
        if instance.several.is_none() {
            start = interpret(instance, &limits, |interpreter| interpreter.begin(start))?;
        }
        let mut game = Self {
            instance,
            limits,
            history: vec![Position { scene: Scene::new(instance, Cow::Owned(start)), step: None }],
            aim: Aim::first(&instance.model.rules),
            controls: Controls::new(&instance.model.board),
            is_solved: false,
            wants_hint: false,
            outlooks: Outlooks::default(),
        };
        game.arrive(None)?;
        Ok(game)
    }

    pub fn scene(&self) -> &Scene<'a> {
        &self.history[self.history.len() - 1].scene
    }

    pub fn is_solved(&self) -> bool {
        self.is_solved
    }

    pub fn cost(&self) -> Cost {
        self.steps().fold(0, |total, step| total.saturating_add(step.cost))
    }

    /// The moves so far, in the short form that `puzc verify` reads.
    pub fn moves(&self) -> Vec<String> {
        let steps = self.steps().cloned().collect();
        let start = self.history.iter().rfind(|position| position.step.is_none());
        let start = start.map(|start| State::clone(&start.scene.state)).unwrap_or_default();
        moves::of_path(self.instance, &puz_model::Path { start, steps })
    }

    /// A key that means nothing here changes nothing.
    pub fn press(&mut self, key: Key) -> Result<(), Halt> {
        let hinted = self.hinted().cloned();
        let choice = match key {
            Key::Undo => return self.go_back_to(self.history.len() - 1),
            Key::Restart => return self.go_back_to(1),
            Key::Hint | Key::Enter if hinted.is_some() => hinted,
            Key::Hint => {
                self.wants_hint = true;
                self.point_at_hint();
                None
            }
            _ => {
                self.wants_hint = false;
                self.controls.press(key).cloned()
            }
        };
        choice.map_or(Ok(()), |choice| self.play(choice))
    }

    /// What the solver should look at, if the position's outlook is not known yet.
    pub fn query(&self) -> Option<Query> {
        let is_open = self.has_hints() && !self.is_solved && self.outlook().is_none();
        is_open.then(|| Query::new(self.instance, self.scene(), self.needs_start()))
    }

    /// Advice on any earlier position is still of use.
    pub fn learn(&mut self, advice: Advice) {
        self.outlooks.learn(advice);
        self.point_at_hint();
    }

    fn point_at_hint(&mut self) {
        if let Some(choice) = self.hinted().cloned() {
            self.controls.point_at(&choice);
        }
    }

    fn steps(&self) -> impl Iterator<Item = &Step> {
        self.history.iter().filter_map(|position| position.step.as_ref())
    }

    fn is_tour(&self) -> bool {
        matches!(self.aim, Aim::Tour { .. })
    }

    /// The solver takes up a position, but not the floors that a tour has used.
    fn has_hints(&self) -> bool {
        self.instance.has_goal() && !self.is_tour()
    }

    /// Each state of a tour before the latest.
    fn stops(&self) -> impl Iterator<Item = &State> {
        let earlier = &self.history[..if self.is_tour() { self.history.len() - 1 } else { 0 }];
        let unchosen = usize::from(self.instance.several.is_some());
        earlier.iter().skip(unchosen).map(|position| &*position.scene.state)
    }

    fn needs_start(&self) -> bool {
        self.instance.several.is_some() && self.history.len() == 1
    }

    fn outlook(&self) -> Option<&Outlook> {
        self.outlooks.of(&self.scene().state)
    }

    fn hinted(&self) -> Option<&Choice> {
        let Some(Outlook::Solvable { next, .. }) = self.outlook().filter(|_| self.wants_hint)
        else {
            return None;
        };
        let leading_there = self.controls.choices().iter().filter(|choice| choice.next == *next);
        leading_there.min_by_key(|choice| choice.step.as_ref().map(|step| step.cost))
    }

    fn play(&mut self, choice: Choice) -> Result<(), Halt> {
        let Choice { mut step, next, target, .. } = choice;
        if let Some(Outlook::Lost) = self.outlook() {
            self.outlooks.give_up(next.clone());
        }
        if let Some(longer) = self.longer_slide(step.as_ref(), &next)? {
            self.history.pop();
            step = Some(longer);
        }
        let mut scene = self.scene().clone();
        scene.turn_to(Cow::Owned(next));
        self.history.push(Position { scene, step });
        self.arrive(target)
    }

    /// The one move that does the work of the last and this one, if there is one that costs less.
    /// So a piece that slides any distance can be taken there a step at a time.
    fn longer_slide(&self, step: Option<&Step>, next: &State) -> Result<Option<Step>, Halt> {
        let (Some(step), [.., before, Position { step: Some(last), .. }]) =
            (step, &self.history[..])
        else {
            return Ok(None);
        };
        let way = |step: &Step| (step.operator, step.site.as_ref().map(|site| site.direction));
        if way(step) != way(last) || step.site.is_none() || self.is_tour() {
            return Ok(None);
        }
        let successors = interpret(self.instance, &self.limits, |interpreter| {
            interpreter.successors(&before.scene.state)
        })?;
        let is_better = |(whole, state): &(Step, State)| {
            state == next && way(whole) == way(step) && whole.cost < last.cost + step.cost
        };
        Ok(successors.into_iter().find(is_better).map(|(whole, _)| whole))
    }

    fn go_back_to(&mut self, length: usize) -> Result<(), Halt> {
        let first_undone = self.history.drain(length.max(1)..).next();
        let site = first_undone.and_then(|position| position.step?.site);
        self.arrive(site.and_then(|site| self.instance.model.board.cell(&site.from)))
    }

    /// Takes stock of the latest position. The piece nearest to `focus` is picked.
    fn arrive(&mut self, focus: Option<puz_model::Cell>) -> Result<(), Halt> {
        let (instance, state) = (self.instance, &*self.scene().state);
        let (board, stops) = (&instance.model.board, Vec::from_iter(self.stops().cloned()));
        let (is_solved, choices) = interpret(instance, &self.limits, |interpreter| {
            if let Some(several) = instance.several.as_ref().filter(|_| self.needs_start()) {
                let starts = interpreter.starts()?.into_iter().zip(&several.cells);
                return Ok((
                    false,
                    starts.map(|(next, &cell)| Choice::start(next, cell)).collect(),
                ));
            }
            let is_solved = match self.is_tour() {
                true => self.aim.shortfall(interpreter, &stops, state)?.is_none(),
                false => interpreter.is_goal(state)?,
            };
            if is_solved {
                return Ok((true, vec![]));
            }
            let may_close = matches!(self.aim, Aim::Tour { open: false })
                && stops.len() + 1 == instance.model.floors().count();
            let used = &stops[usize::from(may_close).min(stops.len())..];
            let successors = interpreter.successors(state)?.into_iter();
            let changes = successors.filter(|(_, next)| next != state && !used.contains(next));
            Ok((false, changes.map(|(step, next)| Choice::new(board, step, next)).collect()))
        })?;
        let has_many_blocks = state.blocks.len() > 1;
        self.controls.offer(choices, focus, has_many_blocks);
        (self.is_solved, self.wants_hint) = (is_solved, false);
        Ok(())
    }
}

fn interpret<T>(
    instance: &Instance,
    limits: &Options,
    work: impl FnOnce(&mut Interpreter) -> Result<T, Halt>,
) -> Result<T, Halt> {
    let watch = Watch::new(limits);
    work(&mut Interpreter::new(instance, &Budget::new(&watch, 1)))
}
