//! From `graph` statements, edge lists and matrices to graphs.

mod edges;
mod line;
mod lines;
mod list;
mod lookalikes;
mod matrix;
mod nodes;
mod plain;
mod weights;

pub use edges::Edges;
pub use line::is_edge;
pub use lines::next_edges;
pub use list::from_file;
pub use lookalikes::lookalikes;
pub use matrix::{matrix, matrix_size};
use puz_model::{At, ExprId, Span, Value, limits};

use self::edges::Collector;
use super::params::Constants;
use super::text::quoted;
use super::{Read, Sketch};
use crate::{BoardSetup, Diagnostic, GraphSetup, Label, Program};

/// The graph that a `graph` statement spells out.
pub fn own(setup: &GraphSetup, constants: &Constants) -> Read<Sketch<'static>> {
    let program = constants.program;
    let mut collector = Collector::new(constants);
    for edge in &setup.edges {
        let ends = [&edge.from, &edge.to].map(|end| collector.node(&end.name.to_string()));
        let weight = edge.weight.map_or(Ok(Value::Int(1)), |weight| constants.value(weight))?;
        let span = edge.weight.map_or(edge.to.span, |weight| program.rules.exprs.span(weight));
        let weight = collector.measure(&weight).at(span)?;
        collector.push(ends, edge.both_ways, weight)?;
    }
    let locate = |name: &Value| own_label(setup, name, program);
    collector.finish(None).join(nodes::declared(setup, constants)?, &locate, constants)
}

/// Where a `graph` statement first names a node in an edge.
fn own_label(setup: &GraphSetup, name: &Value, program: &Program) -> Label {
    let mut ends = setup.edges.iter().flat_map(|edge| [&edge.from, &edge.to]);
    let end = ends.find(|end| end.name.as_node() == *name);
    program.sources.label(end.map_or(setup.span, |end| end.span))
}

/// Edges from an input file, on the nodes that the `graph` statement declares.
pub fn with_own_nodes(edges: Edges, constants: &Constants) -> Read<Sketch<'static>> {
    let declared = match &constants.program.setup.board {
        Some(BoardSetup::Graph(setup)) => nodes::declared(setup, constants)?,
        _ => None,
    };
    let text = edges.text.expect("these edges were read from a file");
    edges.join(declared, &|name| lines::locate(text, name), constants)
}

/// Evaluates the `M` of `edges M`.
pub fn edge_count(count: ExprId, item: Span, constants: &Constants) -> Read<usize> {
    let count = constants.count(count, "edges")?;
    admit(count, "edges", || constants.program.sources.label(item))?;
    Ok(count as usize)
}

fn admit(count: u64, of: &str, place: impl FnOnce() -> Label) -> Read<()> {
    if count > limits::NODES_OR_EDGES {
        let message = format!("{count} {of} are over the limit of 100 million");
        return Err(Diagnostic::error(message).at(place()).into());
    }
    Ok(())
}

/// The error for a name that is not among a graph's nodes.
pub fn no_such_node(name: &Value, nodes: &puz_model::Nodes, place: Label) -> Diagnostic {
    let (shown, names) = (name.show(&[]), nodes.names());
    let words = match names {
        puz_model::List::Items(items) => &items[..],
        puz_model::List::Range { .. } => &[],
    };
    let words = words.iter().filter_map(|word| match word {
        Value::Name(word) => Some(&**word),
        _ => None,
    });
    let help = match puz_syntax::closest(&shown, words) {
        Some(meant) => format!("did you mean {}?", quoted(meant)),
        None => format!("its nodes are {}", Value::List(names.clone()).show(&[]).escape_debug()),
    };
    Diagnostic::error(format!("the graph has no node {}", quoted(&shown))).at(place).help(help)
}
