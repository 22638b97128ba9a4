//! A model in words.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use puz_model::{Along, Board, Distance, ExprId, GroundChange, Instance, Matcher, Operator, Span};

use super::look::{Look, STRONG, clip, counted, grouped};
use crate::Scene;

/// Its board, pieces, variables and rules. `written` gives the source text of a span.
pub fn describe_model(
    out: &mut dyn Write,
    instance: &Instance,
    written: &dyn Fn(Span) -> String,
    look: Look,
) -> fmt::Result {
    let model = &*instance.model;
    let rules = &*model.rules;
    let source = |id: &ExprId| clip(&written(rules.exprs.span(*id)), 2 * look.width);
    let describe = |operator| describe_operator(operator, instance, &source);
    writeln!(
        out,
        "{}",
        look.paint(STRONG, clip(rules.title.as_deref().unwrap_or("The model"), look.width))
    )?;
    let params = rules.params.iter().zip(&instance.params);
    look.field(out, "Params", params.map(|(param, value)| format!("{} = {value}", param.name)))?;
    look.field(out, "Board", board(instance))?;
    look.field(out, "Pieces", pieces(instance))?;
    look.field(
        out,
        "Variables",
        rules.vars.iter().zip(&model.variables).map(|(declared, variable)| {
            let range = variable.range.show(rules);
            let bits = counted(variable.range.size().saturating_sub(1).bit_width().into(), "bit");
            match variable.indices.len() {
                0 => format!("{} in {range}, {bits}", declared.name),
                _ => format!(
                    "{}: {} in {range}, {bits} each",
                    declared.name,
                    counted(variable.slots().len() as u64, "value")
                ),
            }
        }),
    )?;
    look.field(out, "Moves", rules.moves().moves.iter().map(describe))?;
    look.field(out, "Autos", rules.moves().autos.iter().map(describe))?;
    if let Some(placement) = rules.placement() {
        let fills = placement.fills.iter().map(|what| {
            format!("fill {}{}", rules.kinds.show(&what.kinds), if what.open { "|_" } else { "" })
        });
        let places = placement.places.iter();
        let places = places.map(|place| {
            format!("place {} {}", source(&place.count), rules.kinds.show(&place.what.kinds))
        });
        look.field(out, "Unknowns", fills.chain(places))?;
        if let Some(objective) = placement.objective {
            look.field(
                out,
                if objective.maximize { "Maximize" } else { "Minimize" },
                [source(&objective.value)],
            )?;
        }
    }
    look.field(out, "Require", rules.require.iter().map(source))?;
    let pictures = instance.goal_pictures.iter().map(|_| "a picture".into());
    look.field(out, "Goal", rules.moves().goals.iter().map(source).chain(pictures))
}

fn board(instance: &Instance) -> Option<String> {
    let model = &*instance.model;
    match &model.board {
        Board::None => None,
        Board::Graph(graph) => {
            let (nodes, edges) = (graph.nodes.count().into(), graph.edges.len() as u64);
            Some(format!(
                "a graph of {} and {}",
                counted(nodes, "node"),
                counted(edges, "one-way edge")
            ))
        }
        Board::Grid(grid) => {
            const MOST_COUNTED: u32 = 1 << 24;
            let floors = match grid.cell_count() {
                ..=MOST_COUNTED => {
                    format!(", with {}", counted(model.floors().count() as u64, "floor"))
                }
                _ => String::new(),
            };
            let wrap = if grid.wrap { ", whose edges join" } else { "" };
            let terrain = if model.ground_change == GroundChange::Never {
                "never change"
            } else {
                "may change"
            };
            Some(format!(
                "a grid of {} by {}{wrap}{floors}; floors and walls {terrain}",
                grid.height, grid.width
            ))
        }
    }
}

fn pieces(instance: &Instance) -> Vec<String> {
    let name = |kind| &instance.model.rules.kinds[kind].name;
    let mut by_kind = BTreeMap::new();
    for (piece, _) in Scene::setting(instance).pieces() {
        *by_kind.entry(piece.kind).or_insert(0) += 1;
    }
    let several = instance.several.iter().map(|several| {
        format!(
            "1 × {}, with {}",
            name(several.piece.kind),
            counted(several.cells.len() as u64, "start")
        )
    });
    by_kind
        .into_iter()
        .map(|(kind, count)| format!("{} × {}", grouped(count), name(kind)))
        .chain(several)
        .collect()
}

fn describe_operator(
    operator: &Operator,
    instance: &Instance,
    source: &dyn Fn(&ExprId) -> String,
) -> String {
    let mut parts = vec![];
    if !operator.binders.is_empty() {
        let lists: Vec<_> = operator.binders.iter().map(|binder| source(&binder.list)).collect();
        parts.push(format!("one for each of {}", lists.join(" × ")));
    }
    parts.extend(operator.matcher.as_ref().map(|matcher| match matcher {
        Matcher::Slide(slide) => {
            let along = match &slide.along {
                Along::Directions(directions) => source(directions),
                Along::Lengthwise => "its length".into(),
                Along::Edges => "an edge".into(),
            };
            let distance = match slide.distance {
                Distance::One => "one step",
                Distance::Any => "any distance",
                Distance::UntilBlocked => "until blocked",
            };
            format!(
                "slides {} {distance} along {along}",
                instance.model.rules.kinds.show(&slide.what.kinds)
            )
        }
        Matcher::Pattern(pattern) => {
            let cells = counted(pattern.left.len() as u64, "cell");
            let along = pattern
                .directions
                .iter()
                .map(|directions| format!(" along {}", source(directions)));
            format!(
                "rewrites {cells}{}{}",
                if pattern.run.is_some() { " or more" } else { "" },
                along.collect::<String>()
            )
        }
    }));
    let clauses = (operator.clauses.len() + operator.then.len()) as u64;
    parts.extend((clauses > 0).then(|| counted(clauses, "clause")));
    format!("{}: {}", operator.name, parts.join(", "))
}
