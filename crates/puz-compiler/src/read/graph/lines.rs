//! Edges, one to a line.

use puz_model::{Symbol, Value};

use super::edges::{Collector, Edges, NAMED};
use super::line::{Line, is_edge, is_gap};
use super::weights::Weights;
use super::{admit, plain};
use crate::read::params::Constants;
use crate::read::text::{Cursor, counted, quoted};
use crate::read::{Read, Text};
use crate::{Diagnostic, Label};

/// `edges M`
pub fn next_edges<'a>(
    file: Text<'a>,
    cursor: &mut Cursor<'a>,
    count: usize,
    constants: &Constants,
) -> Read<Edges<'a>> {
    while count > 0 && !cursor.is_at_end() && !is_edge(cursor.line()) {
        cursor.take_line();
    }
    match plain::next_edges(file, cursor, count, constants)? {
        Some(edges) => Ok(edges),
        None => any_edges(file, cursor, count, constants),
    }
}

pub fn any_edges<'a>(
    file: Text<'a>,
    cursor: &mut Cursor<'a>,
    count: usize,
    constants: &Constants,
) -> Read<Edges<'a>> {
    admit(count as u64, "edges", || file.first_line())?;
    let (mut collector, mut meter) = (Collector::new(constants), constants.budget.meter());
    let (start, mut model, mut weights) = (cursor.rest(), None, Weights::new(file));
    let mut lines = file.with(start).lines().filter(|line| is_edge(line));
    for read in 0..count {
        meter.work(1)?;
        let Some(text) = lines.next() else {
            let message = format!("the file ends after {} of {count}", counted(read, "edge"));
            return Err(Diagnostic::error(message).at(file.end().saying("it ends here")).into());
        };
        cursor.pass(text);
        let line = Line::split(text);
        if line.arrow.is_none() {
            line.check_fields(model.get_or_insert(line), file)?;
        }
        let known = collector.names.len();
        let ends = [0, 1].map(|end| collector.node(line.fields[end]));
        if collector.names.len() > known {
            line.check_names(file)?;
        }
        let weight = match line.count {
            3 => weights.read(line.fields[2], line.separator, &mut collector)?,
            _ => collector.one(),
        };
        collector.push(ends, line.arrow == Some(true), weight)?;
    }
    weights.finish()?;
    let text = file.with(&start[..start.len() - cursor.rest().len()]);
    let edges = collector.finish(Some(text));
    check_numbers(&edges, text).map(|()| edges)
}

/// Among numbered nodes, `2.0`, `2E+00` or `NaN` is a number that some program has spoilt.
fn check_numbers(edges: &Edges, text: Text) -> Read<()> {
    let is_spoilt = |word: &str| match word.parse::<f64>() {
        Ok(number) if number.is_finite() => number.fract() == 0.0 && word.contains(['.', '+']),
        Ok(_) => true,
        Err(_) => word.chars().all(|digit| ('０'..='９').contains(&digit)) || is_gap(word),
    };
    let is_spoilt = |name: &Value| matches!(name, Value::Name(word) if is_spoilt(word));
    let Some(name) = edges.names.iter().find(|name| is_spoilt(name)) else { return Ok(()) };
    let ends = edges.ends.as_flattened();
    let place = locate(text, name);
    let is_quoted = place.source.text()[..place.range.start].ends_with('\'');
    let are_numbers = edges.names.iter().all(is_spoilt)
        || ends.iter().filter(|&&end| end < NAMED).count() * 2 >= ends.len();
    if is_quoted || !are_numbers {
        return Ok(());
    }
    let message =
        format!("{} would be a name, among nodes that are numbers", quoted(&name.show(&[])));
    Err(Diagnostic::error(message)
        .at(place)
        .help("write a whole number in plain digits; if this is a name, put it in single quotes")
        .into())
}

/// Where a node is first named.
pub fn locate(text: Text, name: &Value) -> Label {
    let lines = text.lines().filter(|line| is_edge(line)).map(Line::split);
    let mut ends = lines.flat_map(|line| [line.fields[0], line.fields[1]]);
    let end = ends.find(|end| Symbol::new(end).as_node() == *name);
    end.map_or_else(|| text.first_line(), |end| text.label(end))
}
