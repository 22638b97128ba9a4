//! What the solver says of positions in a game.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use puz_engine::{Job, Shortcuts, Wants};
use puz_model::{
    Ask, Cell, Code, Content, Cost, Evidence, Expr, Halt, Instance, Legend, Outcome, Path, Picture,
    State, Stop, Verdict,
};
use puz_render::{Replay, Scene};
use search_core::{Budget, Limit};

use crate::Options;
use crate::limits::{self, Watch};

#[derive(Clone, Debug)]
pub enum Outlook {
    Solvable {
        next: State,
        /// Of the whole way to the goal.
        cost: Cost,
        is_least: bool,
    },
    /// Proved.
    Lost,
    /// What stopped the solver.
    Unknown(Halt),
}

#[derive(Default)]
pub struct Outlooks(HashMap<State, Outlook>);

impl Outlooks {
    pub fn of(&self, state: &State) -> Option<&Outlook> {
        self.0.get(state)
    }

    /// A newer way replaces the older ones that it crosses, so hints never go round in a circle.
    pub fn learn(&mut self, advice: Advice) {
        self.0.extend(advice.0);
    }

    pub fn give_up(&mut self, state: State) {
        self.0.insert(state, Outlook::Lost);
    }
}

/// The outlook of a position, and of each one on its way to the goal.
#[derive(Debug)]
pub struct Advice(Vec<(State, Outlook)>);

/// A position for the solver, which can be sent to another thread.
pub struct Query {
    state: State,
    /// Starts in that position.
    instance: Instance,
}

impl Query {
    pub(super) fn new(instance: &Instance, scene: &Scene, needs_start: bool) -> Self {
        let state = State::clone(&scene.state);
        let resumed =
            || Instance { several: None, resumed: Some(state.clone()), ..instance.clone() };
        let instance = match needs_start {
            true => instance.clone(),
            false => redrawn(instance, scene).unwrap_or_else(resumed),
        };
        Self { state, instance }
    }

    /// Spends a third of the time on a shortest way, and the rest on any way.
    /// An interrupted search gives no advice.
    pub fn answer(self, options: &Options) -> Advice {
        const USUAL_TIME: Duration = Duration::from_secs(15);
        let third = options.time_limit.unwrap_or(USUAL_TIME) / 3;
        let mut outcome = self.search(&Ask::ShortestPath, third, options);
        let is_least = !matches!(outcome, Ok(Outcome { verdict: Verdict::Stopped(_), .. }));
        if !is_least {
            outcome = self.search(&Ask::AnyPath, 2 * third, options);
        }
        let outlook = match outcome.map(|outcome| (outcome.verdict, outcome.evidence)) {
            Ok((_, Evidence::Path(path))) => return self.along(&path, is_least),
            Ok((Verdict::None { .. }, _)) => Outlook::Lost,
            Ok((Verdict::Stopped(Stop::Limit(limit @ (Limit::Time | Limit::Memory))), _)) => {
                Outlook::Unknown(limit.into())
            }
            Ok(_) => return Advice(vec![]),
            Err(halt) => Outlook::Unknown(halt),
        };
        Advice(vec![(self.state, outlook)])
    }

    fn search(&self, ask: &Ask, time: Duration, options: &Options) -> Result<Outcome, Halt> {
        let options = Options { time_limit: Some(time), ..options.clone() };
        let watch = Watch::new(&options);
        let plain = self.instance.resumed.is_some().then(Shortcuts::plain);
        let outcome = puz_engine::solve(Job {
            instance: &self.instance,
            ask,
            algorithm: None,
            wants: Wants { evidence: true, ..Wants::default() },
            shortcuts: plain.as_ref().unwrap_or(&options.shortcuts),
            budget: &Budget::new(&watch, options.thread_count()),
            list: &|_| false,
        });
        limits::release();
        outcome
    }

    fn along(self, path: &Path, is_least: bool) -> Advice {
        let mut cost = path.cost();
        let mut outlooks = vec![];
        if self.instance.several.is_some() {
            let next = path.start.clone();
            outlooks.push((self.state, Outlook::Solvable { next, cost, is_least }));
        }
        let (mut replay, mut state) = (Replay::new(&self.instance, path), path.start.clone());
        while let Some(step) = replay.advance() {
            let next = State::clone(&replay.scene().state);
            let before = std::mem::replace(&mut state, next.clone());
            outlooks.push((before, Outlook::Solvable { next, cost, is_least }));
            cost -= step.cost;
        }
        Advice(outlooks)
    }
}

/// The position as an ordinary case, to which every shortcut applies. `None` if no picture shows
/// it, or if the rules would read that picture differently.
fn redrawn(instance: &Instance, scene: &Scene) -> Option<Instance> {
    let (model, state) = (scene.model, &*scene.state);
    let legend = &model.legend;
    let code_of = |content| legend.code(legend.symbol(content)?);
    let mut codes: Vec<_> =
        (0..model.board.cell_count()).map(|cell| instance.picture.code(cell)).collect();
    for cell in instance.picture.find(legend.first_piece()..=Code::MAX) {
        let bare = Content { ground: model.ground(cell), piece: None };
        codes[cell as usize] =
            code_of(bare).or((bare == Content::FLOOR).then_some(Legend::BLANK))?;
    }
    for &cell in state.blocks.iter().flat_map(|block| &block.cells) {
        let fits = |&code: &Code| legend[code].content == scene.content(cell);
        codes[cell as usize] = scene.block_code(cell).filter(fits)?;
    }
    let mut added: Vec<(Cell, _)> = vec![];
    for &(cell, piece) in &state.pieces {
        match code_of(scene.content(cell)).filter(|_| model.board.grid().is_ok()) {
            Some(code) => codes[cell as usize] = code,
            None => added.push((cell, piece)),
        }
    }
    let picture = Arc::new(match *instance.picture {
        Picture::Bytes(_) => {
            Picture::Bytes(Vec::from_iter(codes.into_iter().map(|code| code as u8)).into())
        }
        Picture::Wide(_) => Picture::Wide(codes),
    });
    let exprs = &model.rules.exprs;
    let reads_alike = exprs.ids().all(|id| match &exprs[id] {
        Expr::Symbol(symbol) => legend
            .code(symbol)
            .is_none_or(|code| picture.find(code..=code) == instance.picture.find(code..=code)),
        _ => true,
    });
    let values = state.values.clone();
    let redrawn = Instance { picture, added, values, several: None, ..instance.clone() };
    (reads_alike && redrawn.setting() == *state).then_some(redrawn)
}
