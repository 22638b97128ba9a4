//! The few lines that a diagnostic shows. Miette sees only these, cut to a screen's width and
//! free of control characters, however big or odd the source is.

use std::ops::Range;
use std::sync::Arc;

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceSpan, SpanContents};
use puz_compiler::Label;
use puz_render::printable;

use super::{Place, sentence};

/// In characters.
const WIDTH: usize = 100;
/// Labels this many lines apart share an excerpt, and a longer span is cut to its first line.
const NEAR: usize = 5;

/// The excerpts, end to end in one text.
#[derive(Debug, Default)]
pub struct Excerpts {
    text: String,
    parts: Vec<Part>,
    pub underlines: Vec<LabeledSpan>,
}

#[derive(Debug)]
struct Part {
    name: String,
    range: Range<usize>,
    first_line: usize,
    /// Of its first label, for the heading.
    place: Place,
}

impl Excerpts {
    pub fn new(mut labels: Vec<(&Label, Place)>) -> Self {
        let mut excerpts = Self::default();
        while let Some(&(first, place)) = labels.first() {
            let window = columns_around(place);
            let is_near = |(other, at): &(&Label, Place)| {
                Arc::ptr_eq(&other.source, &first.source)
                    && at.line.abs_diff(place.line) <= NEAR
                    && window.contains(&(at.column - 1))
            };
            let near: Vec<_> = labels.extract_if(.., |label| is_near(label)).collect();
            excerpts.add(&near, window);
        }
        excerpts
    }

    fn add(&mut self, labels: &[(&Label, Place)], window: Range<usize>) {
        let (first, place) = labels[0];
        let source = first.source.text();
        let spans: Vec<_> = labels.iter().map(|(label, _)| clipped(source, &label.range)).collect();
        let low = spans.iter().map(|span| span.start).min().unwrap_or(0);
        let high = spans.iter().map(|span| span.end).max().unwrap_or(0);
        let top_line = labels.iter().map(|(_, place)| place.line).min().unwrap_or(1);
        // With one more line above and below.
        let start = source[..low].rmatch_indices('\n').nth(1).map_or(0, |(at, _)| at + 1);
        let end =
            source[high..].match_indices('\n').nth(1).map_or(source.len(), |(at, _)| high + at);
        let lines = &source[start..end];
        let lines = lines.strip_suffix('\n').filter(|_| high < end).unwrap_or(lines);

        let begin = self.text.len();
        // For each offset in the source that is shown, its offset here.
        let mut offsets = vec![];
        let mut line_start = start;
        for line in lines.split('\n') {
            self.add_line(line, line_start, &window, &mut offsets);
            line_start += line.len() + 1;
        }
        let here = |offset: usize| {
            let after = offsets.partition_point(|&(original, _)| original <= offset);
            offsets[after.saturating_sub(1)].1
        };
        for ((label, _), span) in labels.iter().zip(spans) {
            let span = here(span.start)..here(span.end);
            self.underlines
                .push(LabeledSpan::new_with_span(label.text.as_deref().map(sentence), span));
        }
        let name = printable(first.source.name()).into();
        let first_line = top_line.saturating_sub(1).max(1);
        self.parts.push(Part { name, range: begin..self.text.len(), first_line, place });
    }

    fn add_line(
        &mut self,
        line: &str,
        start: usize,
        window: &Range<usize>,
        offsets: &mut Vec<(usize, usize)>,
    ) {
        if window.start > 0 && !line.is_empty() {
            self.text.push('…');
        }
        let mut characters = line.char_indices().skip(window.start);
        for (at, character) in characters.by_ref().take(window.len()) {
            offsets.push((start + at, self.text.len()));
            self.text.push_str(&printable(character.encode_utf8(&mut [0; 4])));
        }
        let cut = characters.next();
        offsets.push((start + cut.map_or(line.len(), |(at, _)| at), self.text.len()));
        self.text.push_str(if cut.is_some() { "…\n" } else { "\n" });
    }
}

/// Counted from 0.
fn columns_around(place: Place) -> Range<usize> {
    let start = if place.column < WIDTH - 10 { 0 } else { place.column - WIDTH / 3 };
    start..start + if start == 0 { WIDTH } else { WIDTH * 2 / 3 }
}

/// The span without a line end at its end; or its first line alone, if it is long.
fn clipped(source: &str, range: &Range<usize>) -> Range<usize> {
    let start = source.floor_char_boundary(range.start);
    let text =
        source[start..source.ceil_char_boundary(range.end.max(start))].trim_end_matches('\n');
    let is_long = text.matches('\n').nth(NEAR).is_some();
    start..start + text.find('\n').filter(|_| is_long).unwrap_or(text.len())
}

impl miette::SourceCode for Excerpts {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        lines_before: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let holds = |part: &&Part| {
            part.range.contains(&span.offset()) && span.offset() + span.len() <= part.range.end
        };
        let part = self.parts.iter().find(holds).ok_or(MietteError::OutOfBounds)?;
        let text = &self.text[part.range.clone()];
        // Miette asks for no context only when it wants the place for a heading.
        let Place { line, column } =
            if lines_before == 0 { part.place } else { Place { line: part.first_line, column: 1 } };
        Ok(Box::new(MietteSpanContents::new_named(
            part.name.clone(),
            text.as_bytes(),
            part.range.clone().into(),
            line - 1,
            column - 1,
            text.lines().count(),
        )))
    }
}
