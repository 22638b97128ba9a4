//! Questions that only some cases can be asked.

use puz_model::{
    Adjacency, Algorithm, Along, Ask, At, Clause, Cost, Evaluator, GroundChange, Instance, Matcher,
    Question, Span, State,
};
use search_core::Budget;

use crate::read::Read;
use crate::read::text::counted;
use crate::{Diagnostic, Program};

pub fn check_question(
    program: &Program,
    instance: &Instance,
    question: &Question,
    using: Option<Algorithm>,
    budget: &Budget,
) -> Read<()> {
    let place = || program.sources.label(question.span);
    if matches!(question.ask, Ask::ShortestTour { .. } | Ask::AnyTour { .. } | Ask::Tours { .. })
        && let Some((reason, span)) = why_no_tour(instance)
    {
        let message = format!("a tour needs the state to be one piece's place, but {reason}");
        let mut error = Diagnostic::error(message).at(place());
        error.labels.extend(span.map(|span| program.sources.label(span)));
        return Err(error
            .help("keep one piece and nothing else, or ask for a path to a goal")
            .into());
    }
    if using.or(question.using) == Some(Algorithm::Bfs)
        && question.ask.needs_least_cost()
        && let Some((reason, span)) = why_costs_differ(instance, budget)?
    {
        let mut others = question.ask.algorithms().to_vec();
        others.retain(|&other| other != Algorithm::Bfs);
        return Err(Diagnostic::error(
            "`bfs` finds a least cost only where all moves cost the same",
        )
        .at(place())
        .at(program.sources.label(span).saying(reason))
        .help(crate::advise(&others))
        .into());
    }
    Ok(())
}

fn why_no_tour(instance: &Instance) -> Option<(String, Option<Span>)> {
    let (rules, setting) = (&instance.model.rules, instance.setting());
    let pieces = setting.pieces.len() + usize::from(instance.several.is_some());
    let digger =
        rules.operators().find(|rule| rule.ground_change(&rules.exprs) == GroundChange::Written);
    if let Some(digger) = digger {
        Some((format!("`{}` changes floors or walls", digger.name), Some(digger.span)))
    } else if !setting.blocks.is_empty() {
        Some(("this board has a block".into(), None))
    } else {
        (pieces != 1).then(|| (format!("this board has {}", counted(pieces, "piece")), None))
    }
}

fn why_costs_differ(instance: &Instance, budget: &Budget) -> Read<Option<(String, Span)>> {
    let model = &*instance.model;
    let mut evaluator = Evaluator::new(instance, budget);
    let mut costs: Vec<(Cost, Span)> = vec![];
    for operator in &model.rules.moves().moves {
        let before = costs.len();
        for clause in operator.all_clauses() {
            let Clause::Cost(cost) = *clause else { continue };
            let span = evaluator.span(cost);
            if !evaluator.is_constant(cost) {
                return Ok(Some(("this cost varies".into(), span)));
            }
            let cost = evaluator.value(cost, &State::default())?;
            costs.push((model.unit.measure(&cost).at(span)?, span));
        }
        if costs.len() > before {
            continue;
        }
        let follows_edges =
            matches!(&operator.matcher, Some(Matcher::Slide(slide)) if slide.along == Along::Edges);
        let weighted = model.board.graph().filter(|graph| follows_edges && graph.weights.is_some());
        match weighted.map(|graph| graph.try_adjacency(budget)).transpose()?.and_then(weight_range)
        {
            Some((lightest, heaviest)) if lightest != heaviest => {
                let [lightest, heaviest] = [lightest, heaviest].map(|cost| model.unit.show(cost));
                let reason = format!("its edges weigh from {lightest} to {heaviest}");
                return Ok(Some((reason, operator.span)));
            }
            range => costs.push((range.map_or(model.unit.one(), |range| range.0), operator.span)),
        }
    }
    Ok(costs.iter().find(|(cost, _)| *cost != costs[0].0).map(|&(cost, span)| {
        let [cost, first] = [cost, costs[0].0].map(|cost| model.unit.show(cost));
        (format!("this costs {cost}, and another {first}"), span)
    }))
}

fn weight_range(edges: &Adjacency) -> Option<(Cost, Cost)> {
    let weights = edges.weights.as_ref()?;
    Some((*weights.iter().min()?, *weights.iter().max()?))
}
