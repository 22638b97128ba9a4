//! Rules on places, as operators on the digits of a layout.

use search_core::packed::{Edit, Operators, OperatorsBuilder};

use super::layout::Layout;
use crate::ground::{Place, Rule, Symbol, Symbols, Write};

/// Where the layout has holders, the rules must be [pinned](super::pieces::Board::pinned).
pub fn tabulate<'r>(
    rules: impl Iterator<Item = &'r Rule>,
    layout: &Layout,
    bases: &[Symbol],
    held: &[Symbols],
) -> Operators {
    let builder = OperatorsBuilder::new(&layout.windows, layout.words);
    let mut tabulator = Tabulator { builder, layout, bases, held };
    rules.for_each(|rule| tabulator.add(rule));
    tabulator.builder.finish()
}

struct Tabulator<'a> {
    builder: OperatorsBuilder<'a>,
    layout: &'a Layout,
    bases: &'a [Symbol],
    held: &'a [Symbols],
}

impl Tabulator<'_> {
    fn symbol(&self, place: Place, value: i64) -> Symbol {
        self.bases[place] + value as Symbol
    }

    fn add(&mut self, rule: &Rule) {
        self.builder.begin_rule();
        rule.tests.iter().for_each(|&(place, test)| self.test(place, test));
        // A lone piece leaves and arrives in one digit, so it must leave first.
        for &(place, _) in &rule.writes {
            if let Some((digit, _)) = self.stand(place, rule.allowed(place, self.held)) {
                self.builder.edit(digit, Edit::Set(0));
            }
        }
        for (place, write) in &rule.writes {
            if let Some((digit, code)) = self.stand(*place, rule.written(write, self.held)) {
                self.builder.edit(digit, Edit::Set(code as u64));
            } else if let Some((digit, edit)) = self.edit(rule, *place, write) {
                self.builder.edit(digit, edit);
            }
        }
    }

    fn test(&mut self, place: Place, test: Symbols) {
        let layout = self.layout;
        if let Some((digit, alphabet)) = layout.digit(place) {
            for (code, value) in alphabet.values().enumerate() {
                self.builder.allow(digit, code, test.contains(self.symbol(place, value)));
            }
        }
        let needs_piece = !test.contains(self.symbol(place, 0));
        for cover in &layout.covers[place] {
            let passes = test.contains(self.symbol(place, cover.value));
            self.builder.allow(cover.digit, cover.code, passes);
            if needs_piece && passes {
                self.builder.allow_only(cover.digit, cover.code);
            }
        }
    }

    /// The digit and the code of the piece whose first cell shows the one symbol.
    fn stand(&self, place: Place, symbols: Symbols) -> Option<(usize, usize)> {
        let mut firsts = self.layout.covers[place].iter().filter(|cover| cover.is_first);
        let cover = firsts.find(|cover| symbols == Symbols::of(self.symbol(place, cover.value)))?;
        Some((cover.digit, cover.code))
    }

    fn edit(&self, rule: &Rule, place: Place, write: &Write) -> Option<(usize, Edit)> {
        let (digit, alphabet) = self.layout.digit(place)?;
        let code = |symbol: Symbol| alphabet.code((symbol - self.bases[place]).into());
        if let Some(symbol) = rule.written(write, self.held).only() {
            return Some((digit, Edit::Set(code(symbol))));
        }
        let from = write.source()?;
        let (source, source_alphabet) = self.layout.digit(from)?;
        if *write == Write::Copy(from) && source_alphabet == alphabet {
            return Some((digit, Edit::Copy(source)));
        }
        let reads = source_alphabet.values().map(|value| self.symbol(from, value));
        let entry =
            |read| if rule.test(from).contains(read) { code(write.result(read)) } else { 0 };
        Some((digit, Edit::Map(source, reads.map(entry).collect())))
    }
}
