//! The fewest moves to a goal, from one end or from both.

use super::{Layers, Pure, Stage, Trouble, Wave, Worker};
use crate::Cost;

pub struct Route {
    pub moves: u64,
    /// From a start to a goal, if the search was traced.
    pub states: Vec<Vec<u64>>,
    pub is_from_both_ends: bool,
}

/// A wave that runs backwards from every goal. It is made only once the search has met `patience` states.
pub struct OtherEnd<'a, 'b> {
    pub patience: u64,
    pub make: &'b mut dyn FnMut() -> Result<Option<Wave<'a>>, Trouble>,
}

/// Each move has that cost, which is only for reporting progress.
pub fn shortest_route<'a>(
    mut forward: Wave<'a>,
    goal: &dyn Stage,
    other_end: OtherEnd<'a, '_>,
    cost: Cost,
    is_traced: bool,
) -> Result<Option<Route>, Trouble> {
    forward.is_traced = is_traced;
    let (mut met, mut other_end) = (0, Some(other_end));
    loop {
        if let Some(end) = forward.select(goal)?.least {
            let mut states = trace(&forward, end, None)?;
            states.reverse();
            return Ok(Some(Route { moves: forward.depth, states, is_from_both_ends: false }));
        }
        forward.budget.raise_bound(cost.saturating_mul(forward.depth + 1));
        met += forward.count();
        if let Some(end) = other_end.take_if(|end| met >= end.patience)
            && let Some(mut backward) = (end.make)()?
        {
            backward.is_traced = is_traced;
            return meet(forward, backward, cost);
        }
        if !forward.advance()? {
            return Ok(None);
        }
    }
}

/// The waves have not met yet, so they can only meet in their latest layers.
fn meet<'a>(
    mut forward: Wave<'a>,
    mut backward: Wave<'a>,
    cost: Cost,
) -> Result<Option<Route>, Trouble> {
    let middle = loop {
        forward.budget.raise_bound(cost.saturating_mul(forward.depth + backward.depth + 1));
        let (moving, waiting) = match forward.count() <= backward.count() {
            true => (&mut forward, &mut backward),
            false => (&mut backward, &mut forward),
        };
        if !moving.advance()? {
            return Ok(None);
        } else if let Some(middle) = moving.select(&Pure(waiting.seen.selector()))?.least {
            break middle;
        }
    };
    let mut states = trace(&forward, middle.clone(), Some(backward.moves))?;
    states.reverse();
    states.extend(trace(&backward, middle, Some(forward.moves))?.into_iter().skip(1));
    Ok(Some(Route { moves: forward.depth + backward.depth, states, is_from_both_ends: true }))
}

/// The way from a state of the latest layer back to the first layer.
fn trace(wave: &Wave, end: Vec<u64>, undo: Option<&dyn Stage>) -> Result<Vec<Vec<u64>>, Trouble> {
    if !wave.is_traced {
        return Ok(vec![]);
    }
    let (words, mut states) = (wave.words(), vec![end]);
    for layer in wave.layers.iter().rev().skip(1) {
        let child = &states[states.len() - 1];
        let parents = match undo {
            Some(undo) => {
                let mut parents = vec![];
                undo.worker()(child, &mut parents)?;
                let select = |states: &[u64], out: &mut Vec<u64>| {
                    out.extend(
                        states.chunks_exact(words).filter(|it| holds(&parents, it)).flatten(),
                    )
                };
                layer.select(&Pure(select), wave.budget)?
            }
            None => layer.select(&Parents { moves: wave.moves, child }, wave.budget)?,
        };
        states.push(parents.least.ok_or(Trouble::Failed)?);
    }
    Ok(states)
}

#[inline]
fn holds(states: &[u64], state: &[u64]) -> bool {
    states.contains(&state[0]) && states.chunks_exact(state.len()).any(|other| other == state)
}

/// Selects the states that have a move to one state.
struct Parents<'a> {
    moves: &'a dyn Stage,
    child: &'a [u64],
}

impl Stage for Parents<'_> {
    fn worker(&self) -> Worker<'_> {
        let (mut moves, mut found) = (self.moves.worker(), vec![]);
        let mut leads_there = move |states: &[u64]| {
            found.clear();
            moves(states, &mut found).map(|()| holds(&found, self.child))
        };
        Box::new(move |states, out| {
            if leads_there(states)? {
                for state in states.chunks_exact(self.child.len()) {
                    if leads_there(state)? {
                        out.extend_from_slice(state);
                    }
                }
            }
            Ok(())
        })
    }
}
