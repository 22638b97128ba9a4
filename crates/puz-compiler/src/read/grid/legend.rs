//! Evaluates the legend: ranges, labels, and which entry wins.

use hashbrown::hash_map::{Entry, HashMap};
use puz_model::{Content, Legend, NewThing, Reads, Sort, Span, Symbol, Thing, limits};

use crate::read::Read;
use crate::read::params::Constants;
use crate::{Diagnostic, LegendLine, Symbols};

/// The symbols of one item of a legend line.
enum Run<'a> {
    One(Symbol),
    Numbers(std::ops::RangeInclusive<i64>),
    Characters(&'a char, &'a char),
}

impl Run<'_> {
    fn len(&self) -> u64 {
        match self {
            Self::One(_) => 1,
            Self::Numbers(range) if range.is_empty() => 0,
            Self::Numbers(range) => range.end().abs_diff(*range.start()).saturating_add(1),
            Self::Characters(first, last) => (**first..=**last).count() as u64,
        }
    }

    /// Each symbol, with the label that a range gives it.
    fn symbols(&self) -> Box<dyn Iterator<Item = (Symbol, Option<i64>)>> {
        match self {
            Self::One(symbol) => Box::new(std::iter::once((symbol.clone(), None))),
            Self::Numbers(range) => {
                Box::new(range.clone().map(|number| (Symbol::Number(number), Some(number))))
            }
            Self::Characters(first, last) => {
                Box::new((**first..=**last).zip(1..).map(|(character, place)| {
                    let label = character.to_digit(10).map_or(place, i64::from);
                    (Symbol::new(character.encode_utf8(&mut [0; 4])), Some(label))
                }))
            }
        }
    }
}

struct Item<'a> {
    line: &'a LegendLine,
    run: Run<'a>,
    span: Span,
}

impl Item<'_> {
    /// A later file overrides an earlier one, and a single symbol a range.
    fn rank(&self) -> (usize, bool) {
        (self.line.file, matches!(self.run, Run::One(_)))
    }
}

pub fn evaluate(constants: &Constants) -> Read<Legend> {
    let items = items(constants)?;
    let (mut entries, mut errors) = (vec![], vec![]);
    let mut owners: HashMap<Symbol, (usize, &Item)> = HashMap::new();
    let mut meter = constants.budget.meter();
    // Ranges may overlap where a single symbol overrides both.
    let singles = items.iter().filter_map(|item| match &item.run {
        Run::One(symbol) => Some((symbol, item.rank())),
        _ => None,
    });
    let singles: HashMap<_, _> = singles.collect();
    for item in &items {
        let content = content(item.line, constants)?;
        let mut clash = None;
        for (symbol, label) in item.run.symbols() {
            meter.work(1)?;
            let content = labelled(content, label, constants);
            match owners.entry(symbol.clone()) {
                Entry::Vacant(free) => {
                    free.insert((entries.len(), item));
                    entries.push((symbol, content));
                }
                Entry::Occupied(mut taken) => {
                    let (place, owner) = *taken.get();
                    if owner.rank() < item.rank() {
                        taken.insert((place, item));
                        entries[place].1 = content;
                    } else if owner.rank() == item.rank()
                        && !std::ptr::eq(owner.line, item.line)
                        && singles.get(&symbol).is_none_or(|&rank| rank <= item.rank())
                    {
                        clash.get_or_insert_with(|| twice(&symbol, owner, item, constants));
                    }
                }
            }
        }
        errors.extend(clash);
    }
    if errors.is_empty() { Ok(Legend::new(entries)) } else { Err(errors.into()) }
}

fn items<'a>(constants: &Constants<'a>) -> Read<Vec<Item<'a>>> {
    let program = constants.program;
    let (mut items, mut total) = (vec![], 0u64);
    for line in &program.setup.legend {
        for (symbols, span) in &line.symbols {
            let reads_params = |id| program.rules.exprs.reads(id).any_of(Reads::PARAMS);
            let (run, may_be_empty) = match symbols {
                Symbols::One(symbol) => (Run::One(symbol.clone()), false),
                Symbols::Characters { first, last } => (Run::Characters(first, last), false),
                Symbols::Numbers { first, last: None } => {
                    (Run::One(Symbol::Number(constants.int(*first)?)), false)
                }
                &Symbols::Numbers { first, last: Some(last) } => (
                    Run::Numbers(constants.int(first)?..=constants.int(last)?),
                    reads_params(first) || reads_params(last),
                ),
            };
            total = total.saturating_add(run.len());
            let error = |message| Diagnostic::error(message).at(program.sources.label(*span));
            if total > limits::ITEMS {
                return Err(error("this legend is over the limit of 20 million symbols").into());
            } else if run.len() == 0 && !may_be_empty {
                return Err(error("this range holds no symbol")
                    .help("put its lower end first")
                    .into());
            }
            items.push(Item { line, run, span: *span });
        }
    }
    // An entry, and its places in two hash tables.
    constants.budget.admit::<[(Symbol, Content); 3]>(total as usize)?;
    Ok(items)
}

fn content(line: &LegendLine, constants: &Constants) -> Read<Content> {
    let thing = |NewThing { kind, label }| -> Read<Thing> {
        Ok(Thing { kind, label: label.map(|label| constants.int(label)).transpose()? })
    };
    Ok(Content { ground: thing(line.ground)?, piece: line.piece.map(thing).transpose()? })
}

fn labelled(mut content: Content, label: Option<i64>, constants: &Constants) -> Content {
    let thing = content.piece.as_mut().unwrap_or(&mut content.ground);
    if constants.program.rules.kinds[thing.kind].sort != Sort::Block {
        thing.label = thing.label.or(label);
    }
    content
}

fn twice(symbol: &Symbol, first: &Item, second: &Item, constants: &Constants) -> Diagnostic {
    let sources = &constants.program.sources;
    let symbol = crate::read::text::quoted(&symbol.to_string());
    Diagnostic::error(format!("the symbol {symbol} is in the legend twice"))
        .at(sources.label(second.span).saying("again here"))
        .at(sources.label(first.span).saying("first here"))
        .help("a symbol has one meaning: remove one entry, or give it another symbol")
}
