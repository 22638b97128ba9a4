//! Two waves, which meet in the middle.

use hashbrown::HashMap;

use super::Course;
use super::field::Field;
use super::wave::Wave;
use crate::space::Path;
use crate::{Budget, Cost, Limit};

/// Boards with fewer cells are not worth waking a second thread for.
const CELLS_FOR_TWO_THREADS: usize = 1 << 18;
/// Enough work between two meetings of the threads to hide what a meeting costs.
const LONGEST_ROUND: usize = 1 << 16;

/// A cheapest way from a start to a goal. Its cells are listed only if `traced`.
///
/// A wave spreads from each end over its own copy of the board, in rounds of counted work, so the
/// result is the same whether they share a thread or not.
pub fn shortest(
    course: &Course,
    starts: &[u32],
    goals: &[u32],
    traced: bool,
    budget: &Budget,
) -> Result<Option<Path>, Limit> {
    let field = Field::new(course, budget)?;
    if budget.threads() > 1 && course.shape.cells() >= CELLS_FOR_TWO_THREADS {
        // Inside the pool, a thread that waits for the other spins instead of sleeping.
        rayon::scope(|_| meet(&field, starts, goals, traced, true, budget))
    } else {
        meet(&field, starts, goals, traced, false, budget)
    }
}

fn both<T: Send>(
    at_once: bool,
    first: impl FnOnce() -> Result<T, Limit> + Send,
    second: impl FnOnce() -> Result<T, Limit> + Send,
) -> Result<(T, T), Limit> {
    let (first, second) = if at_once { rayon::join(first, second) } else { (first(), second()) };
    Ok((first?, second?))
}

pub(super) fn meet(
    field: &Field,
    starts: &[u32],
    goals: &[u32],
    traced: bool,
    at_once: bool,
    budget: &Budget,
) -> Result<Option<Path>, Limit> {
    let (mut forward, mut backward) = both(
        at_once,
        || Wave::forward(field, starts, budget),
        || Wave::backward(field, goals, budget),
    )?;
    if let Some(&goal) = goals.iter().find(|&&goal| forward.has_touched(field.slot(goal))) {
        return Ok(Some(Path { nodes: vec![goal], cost: 0 }));
    }
    let mut best: Option<(Cost, u32)> = None;
    let mut round = 1;
    loop {
        round = LONGEST_ROUND.min(2 * round);
        let work = round.max(4 * (forward.frontier().count() + backward.frontier().count()));
        both(at_once, || forward.spread(work, budget), || backward.spread(work, budget))?;
        let covered = forward.radius().saturating_add(backward.radius());
        let have_met = forward.frontier().any(|touch| backward.has_touched(touch.slot()))
            || backward.last_frontier().iter().any(|touch| forward.has_touched(touch.slot()));
        if have_met {
            best = best.into_iter().chain(best_meeting(field, &forward, &backward)).min();
        }
        // Any way that costs less than `covered` has been seen.
        if best.map_or(Cost::MAX, |(cost, _)| cost) <= covered {
            break;
        }
        budget.raise_bound(covered);
    }
    let Some((cost, slot)) = best else { return Ok(None) };
    if !traced {
        return Ok(Some(Path { nodes: Vec::new(), cost }));
    }
    let (mut nodes, rest) =
        both(at_once, || forward.trail(slot, budget), || backward.trail(slot, budget))?;
    nodes.reverse();
    budget.reserve(&mut nodes, rest.len())?;
    nodes.extend(&rest[1..]);
    if field.course.has_free_cells() {
        nodes = without_detours(&nodes, |cell| backward.began_at(field.slot(cell)));
    }
    Ok(Some(Path { nodes, cost }))
}

/// The cheapest way through a cell that both waves held in this round. In the round in which
/// their radii first add up to more than the least cost, a cheapest way has such a cell.
fn best_meeting(field: &Field, forward: &Wave, backward: &Wave) -> Option<(Cost, u32)> {
    let shared = forward.recent().iter().filter(|touch| backward.has_touched(touch.slot()));
    let shared: HashMap<u32, Cost> =
        shared.map(|&touch| (touch.slot(), forward.cost(touch))).collect();
    let ways = backward.recent().iter().filter(|touch| forward.has_touched(touch.slot()));
    let ways = ways.filter_map(|&touch| {
        let onward = backward.cost(touch) - field.course.cost(field.cell(touch.slot()));
        Some((shared.get(&touch.slot())? + onward, touch.slot()))
    });
    ways.min()
}

/// Over free cells the two halves of a way can cross, or pass a goal.
fn without_detours(cells: &[u32], is_goal: impl Fn(u32) -> bool) -> Vec<u32> {
    let end = cells.iter().position(|&cell| is_goal(cell)).map_or(cells.len(), |goal| goal + 1);
    let last_visit: HashMap<u32, usize> = cells[..end].iter().copied().zip(0..).collect();
    let after = |&index: &usize| Some(last_visit[&cells[index]] + 1).filter(|&next| next < end);
    std::iter::successors(Some(0), after).map(|index| cells[index]).collect()
}
