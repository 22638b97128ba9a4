//! Reads cases through the public interface, and compares what was read, written out as text.

mod graphs;
mod layouts;
mod pictures;
mod saved_files;
mod sharing;

use std::sync::Arc;

use puz_compiler::{Failure, Inputs, Loader, Overrides, Reader, Source, Use, compile};
use puz_model::{Board, Instance, Picture};
use search_core::Budget;

const MAZE: &str = "legend { '#' = wall; '.' = floor; '@' = piece player; 'E' = floor exit }\n";
const DIGITS: &str = "legend { '.', 0, '' = floor; 1..9 = piece digit }\n";
const TILES: &str = "legend { 0 = floor; 1..15 = piece tile }\n";
const SPACED: &str = "legend { '#' = wall; ' ' = floor; '@' = piece player }\n";

struct NoFiles;

impl Loader for NoFiles {
    fn load(&self, _: Use) -> Result<Source, String> {
        Err("there are no files".into())
    }

    fn bundled(&self) -> Vec<&str> {
        vec![]
    }
}

fn reader(rules: &str, inputs: Inputs) -> Reader {
    let program = compile(Source::new("rules", rules), &NoFiles, &Overrides::default()).unwrap();
    Reader::new(Arc::new(program), inputs).unwrap()
}

fn input(bytes: impl AsRef<[u8]>) -> Inputs {
    let file = Source::decode("input", bytes.as_ref().to_vec()).unwrap();
    Inputs { cases: vec![file], ..Inputs::default() }
}

fn instances(reader: &Reader) -> Vec<Instance> {
    let budget = Budget::unlimited(2);
    reader.cases(&budget).map(|case| reader.build(&case, &budget).unwrap()).collect()
}

/// Each case as `caption: board`, or as `line N: message`.
fn describe(reader: &Reader) -> Vec<String> {
    let budget = Budget::unlimited(2);
    let described = reader.cases(&budget).map(|case| match reader.build(&case, &budget) {
        Ok(instance) => {
            let caption = case.caption.map(|caption| format!("{caption}: "));
            caption.unwrap_or_default() + &board(&instance)
        }
        Err(Failure::Errors(errors)) => {
            let label = &errors[0].labels[0];
            let line = label.source.text()[..label.range.start].matches('\n').count() + 1;
            format!("line {line}: {}", errors[0].message)
        }
        Err(Failure::Limit(limit)) => format!("{limit:?}"),
    });
    described.collect()
}

fn read(rules: &str, bytes: impl AsRef<[u8]>) -> Vec<String> {
    describe(&reader(rules, input(bytes)))
}

fn read_own(rules: &str) -> Vec<String> {
    describe(&reader(rules, Inputs::default()))
}

/// Rows end in `/`, cells of a legend with numbers over 9 in a space, and goals follow a `>`.
fn board(instance: &Instance) -> String {
    let model = &instance.model;
    match &model.board {
        Board::None => format!("{:?}", instance.params),
        Board::Grid(grid) => {
            let gap = if model.legend.entries().len() > 15 { " " } else { "" };
            let rows = |picture: &Picture| {
                let symbol = |cell| model.legend[picture.code(cell)].symbol.as_ref();
                let symbol = |cell| symbol(cell).map_or("?".into(), ToString::to_string);
                let symbol =
                    |cell| Some(symbol(cell)).filter(|s| !s.is_empty()).unwrap_or("_".into());
                let cells: Vec<String> = (0..grid.cell_count()).map(symbol).collect();
                let rows = cells.chunks(grid.width as usize).map(|row| row.join(gap));
                rows.collect::<Vec<_>>().join("/")
            };
            let goals = instance.goal_pictures.iter().map(|goal| &goal.picture);
            let pictures = [&instance.picture].into_iter().chain(goals);
            pictures.map(|picture| rows(picture)).collect::<Vec<_>>().join(" > ")
        }
        Board::Graph(graph) => {
            let name = |node| graph.nodes.name(node).show(&[]);
            let edges = graph.edges.iter().enumerate().map(|(at, &[from, to])| {
                let weight = graph.weights.as_ref().map(|weights| model.unit.show(weights[at]));
                let weight = weight.map(|weight| format!(":{weight}")).unwrap_or_default();
                format!("{}>{}{weight}", name(from), name(to))
            });
            let nodes: Vec<_> = (0..graph.nodes.count()).map(name).collect();
            format!("{} | {}", nodes.join(" "), edges.collect::<Vec<_>>().join(" "))
        }
    }
}
