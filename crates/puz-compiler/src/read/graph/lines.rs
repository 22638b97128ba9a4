//! Edges, one to a line.

use puz_model::{Cost, Symbol, Value};

use super::edges::{Collector, Edges, NAMED};
use super::{admit, name_of, plain};
use crate::read::params::Constants;
use crate::read::text::{BLANKS, Cursor, Separators, counted, quoted, unquoted};
use crate::read::{Read, Sketch, Text};
use crate::{Diagnostic, Label};

/// One line, split but not yet checked.
#[derive(Clone, Copy)]
struct Line<'a> {
    text: &'a str,
    /// From, to and the weight, as far as it has them.
    fields: [&'a str; 3],
    count: usize,
    /// Whether it goes both ways, if it is written as in `graph`.
    arrow: Option<bool>,
    separator: u8,
}

/// Whether it is neither blank nor a comment.
pub fn is_edge(line: &str) -> bool {
    let line = Separators::ALL.trim_end(line).trim_start_matches(BLANKS);
    !(line.is_empty() || line.starts_with('#') || line.starts_with("//"))
}

impl<'a> Line<'a> {
    fn split(line: &'a str) -> Self {
        let text = Separators::ALL.trim_end(line).trim_start_matches(BLANKS);
        Self::with_arrow(text).unwrap_or_else(|| {
            let separator = Separators::ALL.of(text).unwrap_or(b' ');
            let mut line = Self { text, fields: [""; 3], count: 0, arrow: None, separator };
            for field in Separators::ALL.split(text, separator) {
                if let Some(place) = line.fields.get_mut(line.count) {
                    *place = bare(field);
                }
                line.count += 1;
            }
            line
        })
    }

    /// `a -> b : 3`, or `a -- b`
    fn with_arrow(text: &'a str) -> Option<Self> {
        let (from, rest) = name_before(text, |rest| {
            memchr::memchr(b'-', rest.as_bytes())?;
            rest.find("->").or_else(|| rest.find("--"))
        })?;
        let arrow = rest.get(..2).filter(|arrow| matches!(*arrow, "->" | "--"))?;
        let rest = rest[2..].split(" //").next()?.trim_matches(BLANKS);
        let (to, rest) = name_before(rest, |rest| rest.find(':').or(Some(rest.len())))?;
        let weight = if rest.is_empty() { None } else { Some(rest.strip_prefix(':')?.trim()) };
        let (fields, count) =
            ([from, to, weight.unwrap_or(rest)], 2 + usize::from(weight.is_some()));
        Some(Self { text, fields, count, arrow: Some(arrow == "--"), separator: b' ' })
    }

    fn is_header(&self) -> bool {
        let starts_with = |word: &str| {
            let (start, rest) = self.fields[0].split_at_checked(word.len()).unwrap_or_default();
            start.eq_ignore_ascii_case(word) && !rest.starts_with(char::is_alphabetic)
        };
        self.arrow.is_none()
            && (self.count == 3 && number(self.fields[2], self.separator).is_none()
                || ["from", "source", "src"].into_iter().any(starts_with))
    }

    /// The `m` of a line `n m`.
    fn edge_count(&self) -> Option<usize> {
        let [nodes, edges, _] = self.fields.map(|field| field.parse().ok());
        nodes.and(edges).filter(|_| self.count == 2 && self.arrow.is_none())
    }
}

/// Splits off a name that is quoted, or is one word up to where `end` says.
fn name_before(text: &str, end: impl Fn(&str) -> Option<usize>) -> Option<(&str, &str)> {
    if let Some(quote) = text.chars().next().filter(|c| matches!(c, '\'' | '"')) {
        let (name, rest) = text[1..].split_once(quote)?;
        return Some((name, rest.trim_start_matches(BLANKS)));
    }
    let (name, rest) = text.split_at(end(text)?);
    let name = name.trim_end_matches(BLANKS);
    (!name.contains(['\t', ';', ','])).then_some((name, rest))
}

fn bare(field: &str) -> &str {
    let in_apostrophes = field.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
    in_apostrophes.unwrap_or_else(|| unquoted(field))
}

/// With `;` or tab between fields, `1,5` is 1.5.
fn number(word: &str, separator: u8) -> Option<Value> {
    if let Ok(whole) = word.parse() {
        return Some(Value::Int(whole));
    }
    let decimal: f64 = match word.contains(',') && matches!(separator, b';' | b'\t') {
        true => word.replacen(',', ".", 1).parse().ok()?,
        false => word.parse().ok()?,
    };
    decimal.is_finite().then_some(Value::Decimal(decimal))
}

pub fn weight(word: &str, separator: u8, file: Text, collector: &mut Collector) -> Read<Cost> {
    let error = |message| Diagnostic::error(message).at(file.label(word));
    let Some(number) = number(word, separator) else {
        let error = error(format!("the weight {} is not a number", quoted(word)));
        return Err(error
            .help("write it like `12` or `1.5`, with no unit or thousands mark")
            .into());
    };
    Ok(collector.measure(&number).map_err(|mistake| Diagnostic {
        help: mistake.help().map(Into::into),
        ..error(mistake.to_string())
    })?)
}

/// The graph of a file that is nothing but edges.
pub fn from_file(file: Text, constants: &Constants) -> Read<Sketch<'static>> {
    let mut lines = file.lines().filter(|line| is_edge(line)).map(Line::split);
    let first =
        lines.next().and_then(|line| if line.is_header() { lines.next() } else { Some(line) });
    let Some(first) = first else {
        let error = Diagnostic::error("this file holds no edge").at(file.end());
        return Err(error.help("write one to a line, as `from to` or `from to weight`").into());
    };
    let text = file.spanning(first.text, file.trim_end());
    let count_all = || text.lines().filter(|line| is_edge(line)).count();
    let lines_in_all = memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1;
    let plain = plain::next_edges(file, &mut Cursor::new(text.content), lines_in_all, constants)?;
    if let Some(announced) = first.edge_count().filter(|&count| count < lines_in_all)
        && announced + 1 == if plain.is_some() { lines_in_all } else { count_all() }
    {
        return Err(Diagnostic::error("the first line looks like the numbers of nodes and edges")
            .at(file.label(first.text).saying(format!("{} below", counted(announced, "edge"))))
            .help("read it with `input n, m, edges m`; if it is an edge, put `from to` above it")
            .into());
    }
    let edges = match plain {
        Some(edges) => edges,
        None => any_edges(file, &mut Cursor::new(text.content), count_all(), constants)?,
    };
    if edges.names.len() == 2 && is_only_use_of_names(&edges, constants) {
        return Err(Diagnostic::error("the first line looks like a header, but would be an edge")
            .at(file.label(first.text).saying("all other nodes are numbers"))
            .help("start a header with `#`, or call its first column `from`")
            .into());
    }
    edges.join(None, &|_| file.first_line(), constants)
}

/// Whether the first edge joins two words, and the several others join numbers.
fn is_only_use_of_names(edges: &Edges, constants: &Constants) -> bool {
    let others = &edges.ends[1 + usize::from(constants.program.setup.undirected)..];
    edges.names.iter().all(|name| matches!(name, Value::Name(_)))
        && others.len() > 1
        && others.as_flattened().iter().all(|&end| end < NAMED)
}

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

fn any_edges<'a>(
    file: Text<'a>,
    cursor: &mut Cursor<'a>,
    count: usize,
    constants: &Constants,
) -> Read<Edges<'a>> {
    admit(count as u64, "edges", || file.first_line())?;
    let (mut collector, mut meter) = (Collector::new(constants), constants.budget.meter());
    let (start, mut model) = (cursor.rest(), None);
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
            check_fields(&line, model.get_or_insert(line), file)?;
        }
        let known = collector.names.len();
        let ends = [0, 1].map(|end| collector.node(line.fields[end]));
        if collector.names.len() > known {
            line.fields[..2].iter().try_for_each(|name| check_name(name, file))?;
        }
        let weight = match line.count {
            3 => weight(line.fields[2], line.separator, file, &mut collector)?,
            _ => collector.one(),
        };
        collector.push(ends, line.arrow == Some(true), weight)?;
    }
    Ok(collector.finish(Some(file.with(&start[..start.len() - cursor.rest().len()]))))
}

/// `model` is the first line without an arrow.
fn check_fields(line: &Line, model: &Line, file: Text) -> Read<()> {
    let has = || counted(line.count, "field");
    let error = if !(2..=3).contains(&line.count) {
        Diagnostic::error(format!(
            "an edge is `from to` or `from to weight`, but this has {}",
            has()
        ))
        .at(file.label(line.text))
        .help("start a title or a comment with `#`; read any other layout with `input`")
    } else if line.count != model.count {
        Diagnostic::error(format!("this edge has {}, but the first has {}", has(), model.count))
            .at(file.label(line.text))
            .at(file.label(model.text).saying("the first edge"))
            .help("give a weight to all or to none; read sizes above the edges with `input`")
    } else {
        return Ok(());
    };
    Err(error.into())
}

fn check_name(name: &str, file: Text) -> Read<()> {
    let (message, help) = if name.is_empty() {
        ("a node's name is missing here".into(), "an edge needs both of its ends")
    } else if name.contains(' ') && name.split_whitespace().all(|word| word.parse::<f64>().is_ok())
    {
        (format!("{} would be one node", quoted(name)), "use one separator between all fields")
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(message).at(file.label(name)).help(help).into())
}

/// Where a node is first named.
pub fn locate(text: Text, name: &Value) -> Label {
    let lines = text.lines().filter(|line| is_edge(line)).map(Line::split);
    let mut ends = lines.flat_map(|line| [line.fields[0], line.fields[1]]);
    let end = ends.find(|end| name_of(&Symbol::new(end)) == *name);
    end.map_or_else(|| text.first_line(), |end| text.label(end))
}
