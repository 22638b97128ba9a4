//! Errors and warnings as users read them.

mod excerpt;

use std::fmt::{self, Display};
use std::sync::Arc;

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan};
use puz_compiler::{Diagnostic, Label, Severity, Source};
use puz_render::json::{OrNull, Quoted};
use puz_render::printable;

use self::excerpt::Excerpts;

/// A line and a column of characters, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Place {
    pub line: usize,
    pub column: usize,
}

/// Renders diagnostics. Each result ends with a line end.
pub struct Printer {
    colour: bool,
    /// For the sources last met, an offset whose line is known, so that many errors in one big file
    /// take one pass over it.
    bookmarks: Vec<(Arc<Source>, usize, usize)>,
}

impl Printer {
    pub fn new(colour: bool) -> Self {
        Self { colour, bookmarks: vec![] }
    }

    /// With the source lines, underlined.
    pub fn full(&mut self, diagnostic: &Diagnostic) -> String {
        let mut theme = GraphicalTheme::unicode_nocolor();
        if self.colour {
            theme.styles = miette::ThemeStyles::ansi();
        }
        (theme.characters.error, theme.characters.warning) = ("error:".into(), "warning:".into());
        let places = diagnostic.labels.iter().map(|label| (label, self.place(label)));
        let shown = Shown { diagnostic, excerpts: Excerpts::new(places.collect()) };
        let mut text = String::new();
        let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false);
        if handler.render_report(&mut text, &shown).is_err() {
            return self.short(diagnostic);
        }
        text.trim_start_matches([' ', '\n']).into()
    }

    /// On one line: `file:line:column: error: message`.
    pub fn short(&mut self, diagnostic: &Diagnostic) -> String {
        let place = diagnostic.labels.first().map_or_else(String::new, |label| {
            let Place { line, column } = self.place(label);
            format!("{}:{line}:{column}: ", printable(label.source.name()))
        });
        format!("{place}{}: {}\n", severity_name(diagnostic), sentence(&diagnostic.message))
    }

    pub fn json(&mut self, diagnostic: &Diagnostic) -> String {
        let label = diagnostic.labels.first();
        let place = label.map(|label| self.place(label));
        format!(
            "{{\"severity\": \"{}\", \"file\": {}, \"line\": {}, \"column\": {}, \"message\": {}, \"help\": {}}}\n",
            severity_name(diagnostic),
            OrNull(label.map(|label| Quoted(label.source.name()))),
            OrNull(place.map(|place| place.line)),
            OrNull(place.map(|place| place.column)),
            Quoted(&diagnostic.message),
            OrNull(diagnostic.help.as_deref().map(Quoted)),
        )
    }

    fn place(&mut self, label: &Label) -> Place {
        const MOST_BOOKMARKS: usize = 8;
        let text = label.source.text();
        let offset = text.floor_char_boundary(label.range.start);
        let is_own = |(source, ..): &mut (_, _, _)| Arc::ptr_eq(source, &label.source);
        let known = self.bookmarks.extract_if(.., is_own).next().filter(|known| known.1 <= offset);
        let (from, line) = known.map_or((0, 1), |(_, from, line)| (from, line));
        let line = line + memchr::memchr_iter(b'\n', &text.as_bytes()[from..offset]).count();
        self.bookmarks.insert(0, (Arc::clone(&label.source), offset, line));
        self.bookmarks.truncate(MOST_BOOKMARKS);
        let line_start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
        Place { line, column: text[line_start..offset].chars().count() + 1 }
    }
}

fn severity_name(diagnostic: &Diagnostic) -> &'static str {
    match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    }
}

/// A message may quote any amount of a user's text.
fn sentence(text: &str) -> String {
    const KEPT_AT_EACH_END: usize = 240;
    let head = text.floor_char_boundary(KEPT_AT_EACH_END);
    let tail = text.ceil_char_boundary(text.len().saturating_sub(KEPT_AT_EACH_END));
    if head >= tail {
        return printable(text).into();
    }
    format!("{}…{}", printable(&text[..head]), printable(&text[tail..]))
}

/// A diagnostic as miette takes it.
#[derive(Debug)]
struct Shown<'a> {
    diagnostic: &'a Diagnostic,
    excerpts: Excerpts,
}

impl Display for Shown<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&sentence(&self.diagnostic.message))
    }
}

impl std::error::Error for Shown<'_> {}

impl miette::Diagnostic for Shown<'_> {
    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.diagnostic.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
        })
    }

    fn help<'a>(&'a self) -> Option<Box<dyn Display + 'a>> {
        let lines: Vec<_> = self.diagnostic.help.as_ref()?.lines().map(sentence).collect();
        Some(Box::new(lines.join("\n")))
    }

    fn source_code(&self) -> Option<&dyn miette::SourceCode> {
        Some(&self.excerpts)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.excerpts.underlines.iter().cloned()))
    }
}
