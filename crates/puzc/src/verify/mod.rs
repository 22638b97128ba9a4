//! Replays a solution through the plain interpreter, and finds where it goes wrong.

mod placement;
mod saved;
mod typed;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use puz_compiler::{Diagnostic, Label, Source};
use puz_model::{Cost, Halt, Instance, Interpreter, Span, State, Step};
use puz_render::text::look::counted;
use puz_render::{Scene, moves};
use search_core::Budget;

use crate::aim::Aim;

/// What a solution's text says of one case.
pub struct Claim<'a> {
    /// `None` where it is typed, and so fits any case.
    pub case: Option<usize>,
    /// `None` stands for that of the puzzle's first question.
    aim: Option<Aim>,
    answer: Option<String>,
    source: &'a Arc<Source>,
    body: Body<'a>,
}

enum Body<'a> {
    /// Moves in words, or a solution as `plain` prints it.
    Typed(Cow<'a, str>),
    /// A JSON array.
    Steps(&'a str),
}

pub enum Judgement<'a> {
    /// In words: `11 moves, cost 11`.
    Right(String),
    /// With the position in which it goes wrong, if there is one.
    Wrong(Diagnostic, Option<Scene<'a>>),
    /// A placement for which the `require` at that place is false.
    Breaks(Span, Scene<'a>),
}

/// A move as it is written, which may fit several legal ones.
trait Written {
    /// Where it stands in the source.
    fn range(&self) -> Range<usize>;

    /// How loosely it fits a step from that scene: 0 is exactly, and `None` is not at all.
    fn fit(&self, scene: &Scene, step: &Step) -> Option<u8>;
}

/// The claims in the output of `solve --format json`, or the one in a typed text.
pub fn claims(source: &Arc<Source>) -> Result<Vec<Claim<'_>>, Diagnostic> {
    if source.text().trim_start().starts_with('{') {
        return saved::claims(source);
    }
    let body = Body::Typed(source.text().into());
    Ok(vec![Claim { case: None, aim: None, answer: None, source, body }])
}

impl Claim<'_> {
    /// Whether the solution is legal and complete, and costs what it says. It need not be the best.
    pub fn judge<'a>(
        &self,
        instance: &'a Instance,
        budget: &'a Budget<'a>,
    ) -> Result<Judgement<'a>, Halt> {
        match &self.body {
            Body::Typed(solution) if instance.model.rules.placement().is_some() => {
                placement::judge(solution, self.answer.as_deref(), instance, budget)
            }
            Body::Typed(_) => match typed::moves(self.source, instance) {
                Ok(mut moves) => self.replay(&mut moves, instance, budget),
                Err(error) => Ok(Judgement::Wrong(error, None)),
            },
            Body::Steps(_) if instance.model.rules.placement().is_some() => {
                let error = Diagnostic::error("this is a path, but the puzzle has no moves");
                Ok(Judgement::Wrong(error, None))
            }
            Body::Steps(steps) => {
                self.replay(&mut saved::steps(self.source.text(), steps), instance, budget)
            }
        }
    }

    fn replay<'a>(
        &self,
        written: &mut dyn Iterator<Item = Box<dyn Written + '_>>,
        instance: &'a Instance,
        budget: &'a Budget<'a>,
    ) -> Result<Judgement<'a>, Halt> {
        let model = &*instance.model;
        let aim = self.aim.unwrap_or_else(|| Aim::first(&model.rules));
        let mut interpreter = Interpreter::new(instance, budget);
        // Of several starts, the first move picks one.
        let starts = interpreter.starts()?.into_iter();
        let mut scenes: Vec<_> =
            starts.map(|start| Scene::new(instance, Cow::Owned(start))).collect();
        let (mut cost, mut count, mut stops): (Cost, u64, Vec<State>) = (0, 0, vec![]);
        for written in written {
            count += 1;
            let mut legal = vec![];
            for (from, scene) in scenes.iter().enumerate() {
                let successors = interpreter.successors(&scene.state)?.into_iter();
                legal.extend(
                    successors.map(|(step, next)| (written.fit(scene, &step), from, step, next)),
                );
            }
            let closest = legal.iter().filter_map(|(fit, ..)| *fit).min();
            legal.retain(|(fit, ..)| *fit == closest);
            let is_clear = legal.iter().all(|(.., next)| *next == legal[0].3);
            if closest.is_none() || !is_clear {
                let options = legal.iter().map(|(_, _, step, _)| match &scenes[..] {
                    [scene] => moves::words(scene, step).join(" "),
                    _ => moves::spell(model, step, true).join(" "),
                });
                let error = misfit(count, closest.is_some(), options)
                    .at(Label::new(self.source, written.range()));
                return Ok(Judgement::Wrong(error, scenes.into_iter().next()));
            }
            let Some((_, from, step, next)) =
                legal.into_iter().min_by_key(|(_, _, step, _)| step.cost)
            else {
                unreachable!("some move fits")
            };
            scenes.swap(0, from);
            scenes.truncate(1);
            stops.extend(
                matches!(aim, Aim::Tour { .. }).then(|| scenes[0].state.clone().into_owned()),
            );
            scenes[0].turn_to(Cow::Owned(next));
            cost = cost.saturating_add(step.cost);
        }

        let cost = model.unit.show(cost);
        let mut shortfall = None;
        for scene in &scenes {
            shortfall = aim.shortfall(&mut interpreter, &stops, &scene.state)?;
            if shortfall.is_none() {
                break;
            }
        }
        let moves = counted(count, "move");
        let complaint = match (shortfall, &self.answer) {
            (Some(shortfall), _) => format!("after {moves}, {shortfall}"),
            (_, Some(answer)) if *answer != cost => {
                format!("the answer says {answer}, but the moves cost {cost}")
            }
            _ => return Ok(Judgement::Right(format!("{moves}, cost {cost}"))),
        };
        Ok(Judgement::Wrong(Diagnostic::error(complaint), scenes.into_iter().next()))
    }
}

/// The error for a move that fits several of the options, or none.
fn misfit(number: u64, fits_several: bool, options: impl Iterator<Item = String>) -> Diagnostic {
    const MOST_LISTED: usize = 12;
    let mut options: Vec<_> = options.take(MOST_LISTED + 1).collect();
    if let Some(more) = options.get_mut(MOST_LISTED) {
        *more = "…".into();
    }
    let (fault, help) = match options.join(", ") {
        options if fits_several => {
            ("could mean several moves", format!("write one of these: {options}"))
        }
        options if options.is_empty() => ("is illegal", "no move is legal here".into()),
        options => ("is illegal", format!("the legal moves are: {options}")),
    };
    Diagnostic::error(format!("move {number} {fault}")).help(help)
}
