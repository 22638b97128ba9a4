//! The legend's lines.

use puz_model::{Expr, ExprId, NewThing, Sort, Symbol, Value};
use puz_syntax::Span;
use puz_syntax::ast::{self, ExprKind, LegendEntry, Word};

use super::kinds::{own_name, sort_of, sort_word};
use crate::check::expression::builtins::is_built_in;
use crate::check::{Checker, Shape};
use crate::problem::{Checked, all, both, place, problem};
use crate::{LegendLine, Symbols};

impl<'a> Checker<'a> {
    pub(super) fn legend(
        &mut self,
        entries: &'a [LegendEntry],
        file: usize,
        head: Span,
    ) -> Checked<()> {
        self.need_shape(Shape::Grid, head, "a legend")
            .map_err(|error| error.help("on a graph, `start NAME at NODE` declares a piece"))?;
        let lines = all(entries.iter().map(|entry| self.legend_line(entry, file)))?;
        self.setup.legend.extend(lines);
        Ok(())
    }

    fn legend_line(&mut self, entry: &'a LegendEntry, file: usize) -> Checked<LegendLine> {
        let sort = sort_of(entry);
        let is_ground = matches!(sort, Sort::Wall | Sort::Floor);
        match (&entry.floor, &entry.label) {
            (Some((floor, _)), _) if is_ground => {
                return Err(problem(
                    floor.span,
                    format!("a {} cannot be on a floor", sort_word(sort)),
                )
                .help("only a `piece` or a `block` takes `on`"));
            }
            (_, Some(label)) if sort == Sort::Block => {
                return Err(problem(label.span, "blocks have no labels")
                    .help("to tell blocks apart, give them different names"));
            }
            _ => {}
        }
        let symbols = all(entry
            .symbols
            .iter()
            .map(|symbols| Ok((self.symbols(symbols)?, place(symbols.span)))));
        let (symbols, thing) =
            both(symbols, self.legend_thing(entry.name.as_ref(), sort, entry.label.as_ref()))?;
        let (floor, label) = entry
            .floor
            .as_ref()
            .map_or((None, None), |(floor, label)| (Some(floor), label.as_ref()));
        let (ground, piece) = if is_ground {
            (thing, None)
        } else {
            (self.legend_thing(floor, Sort::Floor, label)?, Some(thing))
        };
        Ok(LegendLine { symbols, ground, piece, file })
    }

    fn legend_thing(
        &mut self,
        name: Option<&Word>,
        sort: Sort,
        label: Option<&'a ast::Expr>,
    ) -> Checked<NewThing> {
        let kind = own_name(name, sort)
            .and_then(|name| self.kind_named(&name.text))
            .unwrap_or_else(|| self.nameless(sort));
        Ok(NewThing {
            kind,
            label: label.map(|label| self.constant(label, "a label in the legend")).transpose()?,
        })
    }

    fn symbols(&mut self, symbols: &'a ast::Expr) -> Checked<Symbols> {
        let character = |end: &ast::Expr| {
            if let ExprKind::Quoted(text) = &end.kind { text.parse::<char>().ok() } else { None }
        };
        Ok(match &symbols.kind {
            ExprKind::Quoted(text) => Symbols::One(Symbol::new(text)),
            ExprKind::Whole(number) => Symbols::One(Symbol::Number(*number)),
            ExprKind::Range(first, last) => match character(first).zip(character(last)) {
                Some((first, last)) if first > last => {
                    return Err(problem(symbols.span, "this range is empty")
                        .help(format!("write `'{last}'..'{first}'`")));
                }
                Some((first, last)) if !(first.is_ascii_digit() && last.is_ascii_digit()) => {
                    Symbols::Characters { first, last }
                }
                _ => Symbols::Numbers {
                    first: self.symbol_number(first)?,
                    last: Some(self.symbol_number(last)?),
                },
            },
            _ => Symbols::Numbers { first: self.symbol_number(symbols)?, last: None },
        })
    }

    fn symbol_number(&mut self, number: &'a ast::Expr) -> Checked<ExprId> {
        match &number.kind {
            ExprKind::Quoted(text) => match Symbol::new(text) {
                Symbol::Number(value) => {
                    Ok(self.arena.push(Expr::Const(Value::Int(value)), number.span))
                }
                Symbol::Text(_) => Err(problem(
                    number.span,
                    "a range runs between two numbers, or two single characters",
                )),
            },
            ExprKind::Name(name) if !self.is_own(name) && !is_built_in(name) => {
                Err(problem(number.span, "a symbol in the legend needs quotes")
                    .help(format!("write `'{name}'`")))
            }
            _ => self.constant(number, "a symbol in the legend"),
        }
    }
}
