//! What a sequence of moves is for, when a person makes it or hands it in.

use std::collections::HashSet;

use puz_model::{Halt, Interpreter, Rules, State};

#[derive(Clone, Copy)]
pub enum Aim {
    Goal,
    Tour { open: bool },
    Anywhere,
}

impl Aim {
    /// That of the puzzle's first question.
    pub fn first(rules: &Rules) -> Self {
        rules.questions.first().map_or(Self::Goal, |first| Self::of(&first.text))
    }

    /// Saved output may answer a question that the puzzle's file does not ask, so this goes by the words.
    pub fn of(question: &str) -> Self {
        let words = || question.split(' ').take_while(|word| !["where", "of"].contains(word));
        let says = |wanted: &str| words().any(|word| word.trim_end_matches('s') == wanted);
        match (says("tour"), says("farthest")) {
            (true, _) => Self::Tour { open: says("open") },
            (_, true) => Self::Anywhere,
            _ => Self::Goal,
        }
    }

    /// What is still missing. For a tour, `stops` holds each state before the last.
    pub fn shortfall(
        self,
        interpreter: &mut Interpreter,
        stops: &[State],
        last: &State,
    ) -> Result<Option<String>, Halt> {
        let instance = interpreter.evaluator.instance;
        if let Self::Tour { open } = self {
            let end = (open || stops.is_empty()).then_some(last);
            let (stood, floors) = (stops.iter().chain(end), instance.model.floors().count());
            let distinct = stood.clone().collect::<HashSet<_>>().len();
            if distinct < stood.count() {
                return Ok(Some("the piece has stood on some floor twice".into()));
            } else if distinct < floors {
                return Ok(Some(format!(
                    "the piece has stood on only {distinct} of the {floors} floors"
                )));
            } else if !open && stops.first().is_some_and(|start| start != last) {
                return Ok(Some("the piece is not back at its start".into()));
            }
        }
        let needs_goal =
            matches!(self, Self::Goal | Self::Tour { open: true }) && instance.has_goal();
        Ok((needs_goal && !interpreter.is_goal(last)?).then(|| "the goal is not reached".into()))
    }
}
