//! Slips that show once there is a board.

use puz_model::{
    Clause, Code, Content, Evaluator, Expr, Instance, KindId, KindSet, Matcher, Operator, Picture,
    PieceWrite, Rules, Span, State, Write,
};
use search_core::Budget;

use crate::{Diagnostic, Program};

/// The kinds that goals and moves need, and that only the starting board can supply.
pub struct Watched {
    by_goals: Vec<(KindSet, Span)>,
    /// With the index of the move or auto.
    by_operators: Vec<(KindSet, usize)>,
}

impl Watched {
    pub fn new(program: &Program) -> Self {
        let rules = &*program.rules;
        let mut supplied = written_kinds(rules);
        supplied.extend(program.setup.starts.iter().map(|start| start.piece.kind));
        supplied.extend([KindId::WALL, KindId::FLOOR]);
        let is_watched = |kinds: &KindSet| {
            !kinds.ids().is_empty() && !kinds.ids().iter().any(|kind| supplied.contains(kind))
        };
        let mut by_goals: Vec<(KindSet, Span)> = vec![];
        for id in rules.exprs.within(rules.moves().goals.iter().copied()) {
            // A goal that lists or counts a kind may well want none of it.
            if !matches!(rules.exprs[id], Expr::On(..) | Expr::Is(..)) {
                continue;
            }
            for what in rules.exprs[id].selectors().filter(|what| !what.open) {
                if is_watched(&what.kinds) && by_goals.iter().all(|(seen, _)| *seen != what.kinds) {
                    by_goals.push((what.kinds.clone(), rules.exprs.span(id)));
                }
            }
        }
        let mut by_operators = vec![];
        for (index, operator) in rules.operators().enumerate() {
            let selectors: Vec<_> = match &operator.matcher {
                Some(Matcher::Slide(slide)) => vec![&slide.what],
                Some(Matcher::Pattern(pattern)) => {
                    pattern.left.iter().flat_map(|test| test.selectors()).collect()
                }
                None => vec![],
            };
            let needed = selectors.into_iter().filter(|what| !what.open && is_watched(&what.kinds));
            by_operators.extend(needed.map(|what| (what.kinds.clone(), index)));
        }
        Self { by_goals, by_operators }
    }

    /// A level in an input file need not use every move, so moves are judged on the puzzle's own.
    pub fn warnings(
        &self,
        program: &Program,
        instance: &Instance,
        is_own: bool,
        budget: &Budget,
    ) -> Vec<Diagnostic> {
        let (rules, sources) = (&*program.rules, &program.sources);
        let missing = self.by_goals.iter().filter(|(kinds, _)| !is_pictured(kinds, instance));
        let mut warnings: Vec<_> = missing
            .map(|(kinds, span)| {
                let kind = rules.kinds.show(kinds);
                Diagnostic::warning(format!("the goal speaks of `{kind}`, but the board has none"))
                    .at(sources.label(*span))
                    .help("no move makes one either: check the picture against the legend")
            })
            .collect();
        if !is_own {
            return warnings;
        }
        let mut evaluator = Evaluator::new(instance, budget);
        for (index, operator) in rules.operators().enumerate() {
            let never = Diagnostic::warning(format!("`{}` can never apply", operator.name));
            let mut needed = self.by_operators.iter().filter(|(_, other)| *other == index);
            if let Some((kinds, _)) = needed.find(|(kinds, _)| !is_pictured(kinds, instance)) {
                let reason = format!("the board has no `{}`", rules.kinds.show(kinds));
                warnings.push(never.at(sources.label(operator.span).saying(reason)));
            } else if let Some(span) = false_condition(operator, &mut evaluator) {
                warnings.push(never.at(sources.label(span).saying("this is always false")));
            }
        }
        warnings
    }
}

/// A `when` that is false whatever the state and the params.
fn false_condition(operator: &Operator, evaluator: &mut Evaluator) -> Option<Span> {
    operator.clauses.iter().find_map(|clause| {
        let Clause::When(condition) = *clause else { return None };
        let is_false = evaluator.is_constant(condition)
            && !evaluator.model.rules.exprs.reads(condition).any_of(puz_model::Reads::PARAMS)
            && evaluator.truth(condition, &State::default()) == Ok(false);
        is_false.then(|| evaluator.span(condition))
    })
}

/// The kinds that moves and autos can bring about.
fn written_kinds(rules: &Rules) -> Vec<KindId> {
    let mut writes: Vec<Write> = vec![];
    for operator in rules.operators() {
        if let Some(Matcher::Pattern(pattern)) = &operator.matcher {
            writes.extend(&pattern.right);
        }
        writes.extend(operator.all_clauses().into_iter().filter_map(|clause| match clause {
            Clause::Put { write, .. } => Some(*write),
            _ => None,
        }));
    }
    let things = writes.into_iter().flat_map(|write| match write.piece {
        PieceWrite::New(piece) => [Some(piece), write.ground],
        _ => [None, write.ground],
    });
    things.flatten().map(|thing| thing.kind).collect()
}

fn is_pictured(kinds: &KindSet, instance: &Instance) -> bool {
    let legend = &instance.model.legend;
    let shows = |Content { ground, piece }| {
        kinds.contains(ground.kind) || piece.is_some_and(|piece| kinds.contains(piece.kind))
    };
    let mut codes = (0..legend.entries().len() as Code).filter(|&code| shows(legend[code].content));
    match &*instance.picture {
        Picture::Bytes(cells) => codes.any(|code| memchr::memchr(code as u8, cells).is_some()),
        Picture::Wide(cells) => cells.iter().any(|&code| shows(legend[code].content)),
    }
}
