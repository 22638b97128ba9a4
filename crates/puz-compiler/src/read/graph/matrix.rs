//! `matrix N` and `distances N`.

use puz_model::{ExprId, List, Nodes, Span};

use super::admit;
use super::edges::Collector;
use super::weights::Weights;
use crate::Diagnostic;
use crate::read::params::Constants;
use crate::read::text::{Cursor, Separators, counted, unquoted};
use crate::read::{Read, Sketch, Text};

pub fn matrix_size(size: ExprId, item: Span, constants: &Constants) -> Read<u32> {
    let size = constants.count(size, "nodes")?;
    let edges = size.saturating_mul(size.saturating_sub(1));
    admit(edges, "edges", || constants.program.sources.label(item))?;
    Ok(size as u32)
}

pub fn matrix<'a>(
    file: Text<'a>,
    cursor: &mut Cursor<'a>,
    size: u32,
    zero_is_edge: bool,
    constants: &Constants,
) -> Read<Sketch<'static>> {
    let (mut collector, mut meter) = (Collector::new(constants), constants.budget.meter());
    let (mut from, mut to, mut weights) = (1, 1, Weights::new(file));
    while from <= size {
        let is_whole_line = cursor.is_at_line_start();
        let Some(line) = cursor.take_line() else {
            let read = counted((from - 1) * size + to - 1, "weight");
            let message =
                format!("the file ends after {read}, but {size} nodes need {}", size * size);
            return Err(Diagnostic::error(message).at(file.end().saying("it ends here")).into());
        };
        let filled = Separators::ALL.trim_end(line);
        let separator =
            Separators::ALL.of(filled.trim_start()).or_else(|| Separators::ALL.of(line));
        let separator = separator.unwrap_or(b' ');
        // A spreadsheet may leave the diagonal empty, and so the first and last fields.
        let keeps_start = separator == b'\t' && is_whole_line && from == to;
        let fields = if keeps_start { filled } else { filled.trim_start() };
        let last_diagonal = (line.len() > filled.len()).then_some(&line[line.len()..]);
        let words = Separators::ALL.split(fields, separator).map(|field| (field, false));
        for (field, is_padding) in words.chain(last_diagonal.map(|field| (field, true))) {
            meter.work(1)?;
            if is_padding && (separator == b' ' || (from, to) != (size, size)) {
                break;
            }
            // Anything may stand on the diagonal, but two words there are a sign of mixed separators.
            if from != to || field.contains(' ') {
                let weight = weights.read(unquoted(field), separator, &mut collector)?;
                if weight > 0 || zero_is_edge {
                    collector.push([from, to], false, weight)?;
                }
            }
            (from, to) = if to < size { (from, to + 1) } else { (from + 1, 1) };
            if from > size {
                cursor.pass(field);
                break;
            }
        }
    }
    weights.finish()?;
    let nodes = Nodes::new(List::Range { first: 1, last: size.into() });
    collector.finish(None).join(Some(nodes), &|_| file.first_line(), constants)
}
