//! The parity of an arrangement of symbols that all differ.

use search_core::DisjointSets;

use crate::ground::{Place, Rule, Symbol, Symbols};
use crate::inference::Task;

/// Every rule must be a permutation.
pub(super) fn refute(task: &Task) -> Option<String> {
    // Places that never trade symbols may hold equal ones.
    let orbit = Rule::orbits(task.rules(), task.start.len());
    let mut firsts: Vec<_> = task.places.iter().map(|&place| orbit[place]).collect();
    firsts.sort_unstable();
    firsts.dedup();
    firsts.into_iter().find_map(|first| refute_within(task, &|place| orbit[place] == first))
}

fn refute_within(task: &Task, is_inside: &dyn Fn(Place) -> bool) -> Option<String> {
    let places = || task.places.iter().copied().filter(|&place| is_inside(place));
    let mut homes = [None; Symbols::CAPACITY];
    for place in places() {
        if homes[usize::from(task.wanted[place].only()?)].replace(place).is_some() {
            return None;
        }
    }
    let solving =
        places().map(|place| Some((place, homes[usize::from(task.start[place])].take()?)));
    let solving: Vec<_> = solving.collect::<Option<_>>()?;
    let needs_odd = is_odd(&solving);
    let inside = |rule: &Rule| -> Vec<_> {
        rule.carries.iter().copied().filter(|carry| is_inside(carry.0)).collect()
    };
    let rules: Vec<_> = task.rules().map(|rule| (rule, is_odd(&inside(rule)))).collect();
    let Some(&(odd_rule, _)) = rules.iter().find(|rule| rule.1) else {
        return needs_odd.then(|| {
            "every move makes an even number of swaps, and the goal is an odd number away".into()
        });
    };
    let markers = inside(odd_rule).into_iter().filter_map(|it| odd_rule.test(it.0).only());
    markers.into_iter().find_map(|marker| {
        let &(start, home) = solving.iter().find(|step| task.start[step.0] == marker)?;
        let changes_colour = colours_differ(task, &rules, marker, is_inside, [start, home])?;
        (changes_colour != needs_odd).then(|| {
            let parity = |is_odd| if is_odd { "odd" } else { "even" };
            let is_gap = task.rewrites.empty == Some(marker);
            let name = if is_gap { "the gap".into() } else { task.symbol_name(marker) };
            format!(
                "the goal is an {} number of swaps away, but any moves that bring {name} to its \
                 place make an {} number",
                parity(needs_odd),
                parity(changes_colour)
            )
        })
    })
}

/// Colours the places so that a rule is odd just when it takes the marker to the other colour, if
/// that can be done, and compares two of them.
fn colours_differ(
    task: &Task,
    rules: &[(&Rule, bool)],
    marker: Symbol,
    is_inside: &dyn Fn(Place) -> bool,
    [start, home]: [Place; 2],
) -> Option<bool> {
    let coloured = |place: Place, colour: bool| 2 * place as u32 + u32::from(colour);
    let mut together = DisjointSets::new(2 * task.start.len());
    for &(rule, is_odd) in rules {
        let carries = || rule.carries.iter().filter(|carry| is_inside(carry.0));
        if is_odd && !carries().any(|carry| rule.test(carry.0).only() == Some(marker)) {
            return None;
        }
        for &(from, to) in carries().filter(|carry| rule.test(carry.0).contains(marker)) {
            together.join(coloured(from, false), coloured(to, is_odd));
            together.join(coloured(from, true), coloured(to, !is_odd));
        }
    }
    let origin = together.find(coloured(start, false));
    let [same, other] = [false, true].map(|it| together.find(coloured(home, it)) == origin);
    (same != other).then_some(other)
}

/// Whether a permutation, given as pairs of places, takes an odd number of swaps.
fn is_odd(carries: &[(Place, Place)]) -> bool {
    let mut pairs = 0;
    for (at, first) in carries.iter().enumerate() {
        pairs += carries[..at].iter().filter(|it| (it.0 < first.0) != (it.1 < first.1)).count();
    }
    pairs % 2 == 1
}
