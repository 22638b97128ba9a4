//! The texts that a puzzle is made of.

use std::ops::Range;
use std::sync::Arc;

use puz_model::Span;

use crate::{Label, Source};

/// What a `use` asks for.
#[derive(Clone, Copy, Debug)]
pub enum Use<'a> {
    Bundled(&'a str),
    /// A path, relative to the source that says it.
    File {
        path: &'a str,
        from: &'a Source,
    },
}

/// Fetches the files that a puzzle uses, since the compiler touches none itself.
pub trait Loader {
    /// One file has one name, however its path is spelt. An error says why there is no text.
    fn load(&self, wanted: Use) -> Result<Source, String>;

    /// The names of the bundled puzzles, for suggestions.
    fn bundled(&self) -> Vec<&str>;
}

/// The sources that spans point into, laid end to end in one space of offsets.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    by_base: Vec<(u32, Arc<Source>)>,
}

impl Sources {
    /// Gives the offset at which it begins, or `None` if there is no room. No source begins at 0,
    /// so that an empty default span is nowhere.
    pub fn add(&mut self, source: Arc<Source>) -> Option<u32> {
        let base =
            self.by_base.last().map_or(1, |(base, last)| *base as usize + last.text().len() + 1);
        u32::try_from(base + source.text().len() + 1).ok()?;
        self.by_base.push((base as u32, source));
        Some(base as u32)
    }

    /// A span that is nowhere points at the start of the first source.
    pub(crate) fn locate(&self, span: Span) -> (&Arc<Source>, Range<usize>) {
        let (base, source) =
            &self.by_base[self.by_base.partition_point(|(base, _)| *base <= span.start).max(1) - 1];
        let within = |offset: u32| (offset.saturating_sub(*base) as usize).min(source.text().len());
        (source, within(span.start)..within(span.end))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.by_base.iter().map(|(_, source)| source.name())
    }

    pub fn label(&self, span: Span) -> Label {
        let (source, range) = self.locate(span);
        Label::new(source, range)
    }

    pub fn text(&self, span: Span) -> &str {
        let (source, range) = self.locate(span);
        &source.text()[range]
    }
}
