//! Says in words what was made of the rules, and how they will be searched.

use puz_model::{Algorithm, Ask, Tally};
use search_core::propagate::{Census, Solver, Tactics};

use super::constraints::{Constraints, Fit};
use super::{
    BOTTLENECK, COMBINATIONS, COUNTED_GROUPS, COVERING, FEWEST_OPTIONS, LEARNING, LOOKUPS, PACKING,
    PRICES, REMEMBERING, SHARED_CONSTRAINTS, SYMMETRY, TABLES, TOTALS, TURNS, VECTOR_COVER,
    VECTOR_HOUSES,
};
use crate::{Explanation, Job, Note};

pub fn explain(
    job: Job,
    constraints: &Constraints,
    tactics: Tactics,
    solver: &Solver,
) -> Explanation {
    let census = constraints.network.census();
    let is_listing =
        matches!(job.ask, Ask::Solutions(Tally::List)) || matches!(constraints.fit, Fit::Loose(_));
    let is_counting = !is_listing && matches!(job.ask, Ask::Solutions(_));
    let is_optimising = !is_listing && matches!(job.ask, Ask::BestSolution);
    let has_bottleneck = constraints.network.problem().has_bottleneck();
    let wants_one = has_bottleneck || !is_listing && matches!(job.ask, Ask::AnySolution);
    let is_optimising = is_optimising && !has_bottleneck;
    let symmetries =
        if is_counting || wants_one { solver.symmetry_count().unwrap_or(0) } else { 0 };

    let mut notes = vec![];
    let mut note = |name, is_allowed: bool, fits: bool, does: &str, needs: &str| {
        let reason = match (is_allowed, fits) {
            (false, _) if job.algorithm == Some(Algorithm::Dfs) => "`dfs` is a plain search",
            (false, _) => "it is switched off",
            (true, false) => needs,
            (true, true) => does,
        };
        notes.push(Note { name, taken: is_allowed && fits, reason: reason.into() });
    };
    note(
        SHARED_CONSTRAINTS,
        job.shortcuts.allow(SHARED_CONSTRAINTS),
        job.instance.setting().pieces.len() > constraints.unknowns.fixtures.pieces.len(),
        "the constraints are built without the givens, once for all cases",
        "there are no givens, or the board is large",
    );
    note(
        TABLES,
        job.shortcuts.allow(TABLES),
        census.tables + census.conflicts > 0,
        "conditions on a few unknowns are worked out beforehand, as conflicts and tables",
        "no condition needs a table",
    );
    note(
        COUNTED_GROUPS,
        job.shortcuts.allow(COUNTED_GROUPS),
        census.counted > 0,
        &format!("counting shows that {} groups each hold exactly one", census.counted),
        "no count forces a group to be filled",
    );
    note(
        COMBINATIONS,
        job.shortcuts.allow(COMBINATIONS),
        census.combinations > 0,
        &format!("{} sums of distinct unknowns each become a choice of a set", census.combinations),
        "no sum is of a few distinct unknowns",
    );
    note(
        FEWEST_OPTIONS,
        tactics.fewest_options,
        true,
        "it branches where the fewest options are left",
        "",
    );
    note(
        VECTOR_HOUSES,
        tactics.houses,
        constraints.network.has_houses() && !is_listing && !is_optimising,
        "the rules only say which unknowns differ, so a whole case fits in three vector registers",
        "it counts or finds solutions, where the rules only say that a few small sets are distinct",
    );
    note(
        VECTOR_COVER,
        tactics.vectors,
        constraints.network.is_exact_cover() && !is_listing && !is_optimising,
        "groups and conflicts say everything, so small groups are searched with vector instructions",
        "it counts or finds solutions, where groups and conflicts say everything",
    );
    note(
        LOOKUPS,
        tactics.lookups,
        solver.has_lookups(),
        "a hard search tries setting the unknowns in order, and looking up what they decide",
        "no derived unknown follows from a few of the others",
    );
    note(
        BOTTLENECK,
        job.shortcuts.allow(BOTTLENECK),
        has_bottleneck,
        "only the worst part counts, so it asks for any solution under ever tighter bounds",
        "it serves to minimize a `max` or an `abs`, or maximize a `min`",
    );
    note(
        PACKING,
        tactics.packing,
        is_optimising && solver.is_packing(),
        "options only exclude each other, so each class of rivals adds at most its best",
        "it serves best solutions, where options only exclude each other",
    );
    note(
        COVERING,
        tactics.covering,
        is_optimising && solver.is_covering(),
        "each clause needs one of its options, so none is met more cheaply than by the thriftiest",
        "it serves best solutions, where options are taken only to meet clauses",
    );
    note(
        TOTALS,
        tactics.totals,
        is_optimising && solver.is_knapsack(),
        "one sum is the only constraint, so a table may hold the best value for each total",
        "it serves best solutions, where one sum is the only constraint",
    );
    note(
        PRICES,
        job.shortcuts.allow(PRICES),
        constraints.network.has_prices(),
        "a price on each constraint gives a tighter bound on the best value",
        if is_optimising {
            "no prices were found that tighten the bound"
        } else {
            "it serves to maximize or minimize a sum"
        },
    );
    note(
        LEARNING,
        tactics.learning,
        !is_listing && !is_counting,
        "a hard search learns from its dead ends, and restarts",
        "it does not serve to meet every solution",
    );
    note(
        TURNS,
        tactics.turns,
        tactics.learning && !is_listing && !is_counting,
        "a plainer search goes on beside the one that learns, and may finish first",
        "it serves beside learning",
    );
    note(
        REMEMBERING,
        tactics.remembering,
        is_counting || is_optimising,
        "a hard search tries solving each distinct remainder of the puzzle once",
        "it serves counts and best solutions",
    );
    note(
        SYMMETRY,
        tactics.symmetry,
        symmetries > 0,
        &format!(
            "{symmetries} swaps, mirrorings and turns keep the rules, so a hard search looks at one of each class"
        ),
        if is_counting || wants_one {
            "none was found that keeps the rules and the givens"
        } else {
            "it serves counts, and finding any solution"
        },
    );

    let name = job.algorithm.unwrap_or(Algorithm::Backtracking).name();
    let bounding = if is_optimising { ", by branch and bound" } else { "" };
    let judging = match &constraints.fit {
        Fit::Exact => String::new(),
        Fit::UnlessFaulty(_) => "; a search of its own looks for a rule that fails".into(),
        Fit::Loose(reason) => format!("; the interpreter judges each assignment, since {reason}"),
    };
    let (unknowns, options) =
        (constraints.unknowns.sizes.len(), constraints.unknowns.sizes.iter().sum::<usize>());
    Explanation {
        layout: format!(
            "a bit for each of the {options} options of {unknowns} unknowns{}",
            listed(census)
        ),
        bits_per_state: Some(options as u32),
        algorithm: format!("{name} with propagation{bounding}{judging}"),
        notes,
        ..Explanation::default()
    }
}

fn listed(census: Census) -> String {
    let counts = [
        (census.exactly_one, "exactly-one groups"),
        (census.at_most_one, "at-most-one groups"),
        (census.conflicts, "conflicts"),
        (census.clauses, "clauses"),
        (census.sums, "sums"),
        (census.tables, "tables"),
        (census.checks, "checks"),
        (census.derived_variables, "derived unknowns"),
    ];
    let present = counts.into_iter().filter(|&(count, _)| count > 0);
    present.map(|(count, what)| format!("; {what}: {count}")).collect()
}
