//! A file that is nothing but edges. Its first line may be a header, and is refused where it could
//! be either.

use puz_model::{Value, limits};

use super::edges::{Edges, NAMED};
use super::line::{Line, is_edge, is_gap};
use super::weights::number;
use super::{admit, lines, plain};
use crate::Diagnostic;
use crate::read::params::Constants;
use crate::read::text::{Cursor, Separators, counted};
use crate::read::{Read, Sketch, Text};

const FROM: &[&str] = &["from", "source", "src"];
const TO: &[&str] = &["to", "target", "destination", "dest", "dst"];

/// Other names for the two columns, which make no header but hardly an edge.
const COLUMNS: &[[&str; 2]] = &[
    ["before", "after"],
    ["first", "second"],
    ["node1", "node2"],
    ["origin", "destination"],
    ["parent", "child"],
    ["prerequisite", "course"],
    ["prerequisite", "task"],
    ["start", "end"],
    ["tail", "head"],
    ["task", "depends_on"],
];

pub fn from_file(file: Text, constants: &Constants) -> Read<Sketch<'static>> {
    let lines = file.lines().filter(|line| is_edge(line)).map(Line::split);
    let mut lines = lines.clone().skip(title_lines(lines)).peekable();
    let top = lines.peek().copied();
    let header = lines.next_if(is_header);
    let (Some(top), Some(first)) = (top, lines.next()) else {
        let error = Diagnostic::error("this file holds no edge").at(file.end());
        return Err(error.help("write one to a line, as `from to` or `from to weight`").into());
    };
    let second = if header.is_some() { Some(first) } else { lines.next() };
    check_top(&top, second, file)?;

    let text = file.spanning(first.text, file.trim_end_matches([' ', '\t', '\n']));
    let edges = read_edges(text, &first, constants)?;
    match header {
        Some(header) => check_header(&header, &edges, file)?,
        None => check_first_edge(&first, &edges, text, constants)?,
    }
    edges.join(None, &|_| file.first_line(), constants)
}

/// How many lines stand above a spreadsheet's header, each a single cell.
fn title_lines<'a>(lines: impl Iterator<Item = Line<'a>> + Clone) -> usize {
    const MOST: usize = 4;
    let is_one_cell = |line: &Line| line.separator == b' ' && line.arrow.is_none();
    let count = lines.clone().take(MOST).take_while(is_one_cell).count();
    let mut below = lines.skip(count);
    match (below.next(), below.next()) {
        (Some(header), Some(edge))
            if !is_one_cell(&header)
                && is_header(&header)
                && header.separator == edge.separator =>
        {
            count
        }
        _ => 0,
    }
}

fn read_edges<'a>(text: Text<'a>, first: &Line, constants: &Constants) -> Read<Edges<'a>> {
    let line_count = memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1;
    if line_count as u64 > limits::NODES_OR_EDGES {
        admit(least_edge_count(&text), "edges", || text.first_line())?;
    }
    let plain = plain::next_edges(text, &mut Cursor::new(text.content), line_count, constants)?;
    let count = match plain {
        Some(_) => line_count,
        None => text.lines().filter(|line| is_edge(line)).count(),
    };
    if announced_edges(first) == Some(count - 1) {
        return Err(Diagnostic::error("the first line looks like the numbers of nodes and edges")
            .at(text.label(first.text).saying(format!("{} below", counted(count - 1, "edge"))))
            .help("read it with `input n, m, edges m`; if it is an edge, put `from to` above it")
            .into());
    }
    plain.map_or_else(
        || lines::any_edges(text, &mut Cursor::new(text.content), count, constants),
        Ok,
    )
}

/// The lines that start with a letter or digit, counted a vector at a time.
fn least_edge_count(text: &str) -> u64 {
    let bytes = text.as_bytes();
    let in_chunk = |(before, after): (&[u8], &[u8])| {
        let starts =
            before.iter().zip(after).map(|(&a, b)| (a == b'\n') & b.is_ascii_alphanumeric());
        u64::from(starts.map(u8::from).fold(0, u8::wrapping_add))
    };
    1 + bytes.chunks(128).zip(bytes[1..].chunks(128)).map(in_chunk).sum::<u64>()
}

/// The `m` of a line `n m`.
fn announced_edges(line: &Line) -> Option<usize> {
    let [nodes, edges, _] = line.fields.map(|field| field.parse().ok());
    nodes.and(edges).filter(|_| line.count == 2 && line.arrow.is_none())
}

/// Whether it begins with one of the words, in any case, with no letter next.
fn is_one_of(words: &[&str], field: &str) -> bool {
    words.iter().any(|word| {
        let (start, rest) = field.split_at_checked(word.len()).unwrap_or_default();
        start.eq_ignore_ascii_case(word) && !rest.starts_with(char::is_alphabetic)
    })
}

/// `12km`, `1,000`, `$5`, `inf` and `N/A` are weights gone wrong, and `#note` a comment: none names a column.
fn names_its_weight(line: &Line) -> bool {
    let weight = line.fields[2];
    weight.chars().find(|c| c.is_alphanumeric()).is_some_and(char::is_alphabetic)
        && weight.parse::<f64>().is_err()
        && !is_gap(weight)
        && !(line.separator == b' ' && weight.starts_with(['#', '/']))
}

fn names_its_ends(line: &Line) -> bool {
    line.arrow.is_none() && is_one_of(FROM, line.fields[0]) && is_one_of(TO, line.fields[1])
}

fn is_header(line: &Line) -> bool {
    line.arrow.is_none()
        && (line.count == 3 && names_its_weight(line) || is_one_of(FROM, line.fields[0]))
}

/// Refuses a title above the header, and columns in another order.
fn check_top(top: &Line, second: Option<Line>, file: Text) -> Read<()> {
    let has_no_weight = |line: &Line| number(line.fields[2], line.separator).is_none();
    if let Some(header) = second.filter(|line| names_its_ends(line) && has_no_weight(line))
        && !names_its_ends(top)
    {
        return Err(Diagnostic::error("only the first line may be a header")
            .at(file.label(header.text).saying("this looks like one"))
            .at(file.label(top.text).saying("but this stands above it"))
            .help("start a title with `#`; if both lines are edges, write the second as `a -> b`")
            .into());
    }
    let [first, second, third] = top.fields;
    let is_reordered = !is_one_of(FROM, first)
        && (is_one_of(FROM, second) && (is_one_of(TO, first) || is_one_of(TO, third))
            || first.is_empty() && is_header(top));
    if is_reordered && top.arrow.is_none() && has_no_weight(top) {
        return Err(Diagnostic::error(
            "the columns must be `from`, `to` and the weight, in that order",
        )
        .at(file.label(top.text))
        .help("put them in that order, and remove any others, such as row numbers")
        .into());
    }
    Ok(())
}

/// Refuses to drop an edge from a node that happens to be called `source`, or to read the
/// header of a second file, joined to the first, as an edge.
fn check_header(header: &Line, edges: &Edges, file: Text) -> Read<()> {
    let is_node = |field: &&str| edges.names.contains(&Value::Name((*field).into()));
    let may_be_an_edge = !names_its_weight(header)
        && (number(header.fields[2], header.separator).is_some()
            || !names_its_ends(header) && header.fields[..2].iter().any(is_node));
    if may_be_an_edge {
        return Err(Diagnostic::error("the first line could be a header, or an edge")
            .at(file.label(header.text))
            .help("if it is an edge, put `from to` above it; if not, start it with `#`")
            .into());
    }
    let lines = edges.text.filter(|_| is_node(&header.fields[0])).into_iter().flat_map(Text::lines);
    if let Some(again) = lines.map(Line::split).find(|line| line.text == header.text) {
        return Err(Diagnostic::error("the header stands again here, where it would be an edge")
            .at(file.label(again.text))
            .help("remove it; or if it is an edge, write it as `a -> b`")
            .into());
    }
    Ok(())
}

/// Refuses a first edge that joins two words found nowhere else, and differs from the others.
fn check_first_edge(first: &Line, edges: &Edges, text: Text, constants: &Constants) -> Read<()> {
    let others = &edges.ends[1 + usize::from(constants.program.setup.undirected)..];
    let stands_alone = first.arrow.is_none()
        && first.count == 2
        && matches!(edges.names[..], [Value::Name(_), Value::Name(_), ..])
        && edges.ends[0] == [NAMED, NAMED + 1]
        && others.len() > 1
        && others.as_flattened().iter().all(|end| !edges.ends[0].contains(end));
    let names_columns = |[from, to]: &[&str; 2]| {
        first.fields[0].eq_ignore_ascii_case(from) && first.fields[1].eq_ignore_ascii_case(to)
    };
    let gaps =
        || text.lines().enumerate().filter(|(_, line)| Separators::ALL.trim_end(line).is_empty());
    let reason = match edges.names.len() {
        _ if !stands_alone => return Ok(()),
        2 => "all other nodes are numbers",
        _ if COLUMNS.iter().any(names_columns) => "no other edge has these nodes",
        _ if gaps().map(|(at, _)| at).eq([1]) => {
            "it stands apart, and no other edge has these nodes"
        }
        _ => return Ok(()),
    };
    Err(Diagnostic::error("the first line looks like a header or a title, but would be an edge")
        .at(text.label(first.text).saying(reason))
        .help("start it with `#`; or if it is an edge, put `from to` above it")
        .into())
}
