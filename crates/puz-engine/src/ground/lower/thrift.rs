//! Gives up spelling out large rules where the interpreter would have seen every state by now.

use std::collections::HashSet;

use puz_model::{Body, Halt, Instance, Interpreter};
use search_core::Budget;

use crate::method::Refusal;

/// About how many steps of lowering cost as much as one state or move of the interpreter's.
const STEPS_PER_MOVE: u64 = 100;

pub struct Thrift<'a> {
    instance: &'a Instance,
    budget: &'a Budget<'a>,
    next_review: u64,
}

impl<'a> Thrift<'a> {
    pub fn new(instance: &'a Instance, budget: &'a Budget<'a>) -> Self {
        let has_moves = matches!(instance.model.rules.body, Body::Moves(_));
        Self { instance, budget, next_review: if has_moves { 300_000 } else { u64::MAX } }
    }

    pub fn review(&mut self, steps: u64) -> Result<(), Refusal> {
        if steps < self.next_review {
            return Ok(());
        }
        self.next_review = steps * 8;
        match self.ends_within(steps / STEPS_PER_MOVE) {
            Ok(true) => Err(Refusal::unfit("there are too few states to pay for such large rules")),
            Err(Halt::Limit(limit)) => Err(limit.into()),
            Ok(false) | Err(Halt::Fault(_)) => Ok(()),
        }
    }

    fn ends_within(&self, mut moves: u64) -> Result<bool, Halt> {
        let mut interpreter = Interpreter::new(self.instance, self.budget);
        let mut unexpanded = interpreter.starts()?;
        let mut seen = HashSet::new();
        while let Some(state) = unexpanded.pop() {
            if seen.insert(state.clone()) {
                let successors = interpreter.successors(&state)?;
                let Some(left) = moves.checked_sub(1 + successors.len() as u64) else {
                    return Ok(false);
                };
                moves = left;
                unexpanded.extend(successors.into_iter().map(|(_, next)| next));
            }
        }
        Ok(true)
    }
}
