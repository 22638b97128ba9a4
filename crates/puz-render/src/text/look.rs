//! Colours, widths and figures.

use std::fmt::{self, Display, Write};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const FOUND: Style = AnsiColor::Cyan.on_default().bold();

/// What the place that takes the text can show.
#[derive(Clone, Copy, Debug)]
pub struct Look {
    pub colour: bool,
    /// In columns.
    pub width: usize,
}

impl Look {
    pub fn paint(self, style: Style, text: impl Display) -> impl Display {
        let style = if self.colour { style } else { Style::new() };
        fmt::from_fn(move |out| write!(out, "{style}{text}{style:#}"))
    }

    /// The text, on as many lines as it needs.
    pub fn wrap(self, text: &str) -> Vec<String> {
        let text = crate::printable(text);
        textwrap::wrap(&text, self.width.max(1)).into_iter().map(String::from).collect()
    }

    /// Writes a name, and beside it each of the entries on lines of its own; nothing if there are none.
    pub fn field(
        self,
        out: &mut dyn Write,
        name: &str,
        entries: impl IntoIterator<Item = String>,
    ) -> fmt::Result {
        self.styled_field(out, name, Style::new(), entries)
    }

    pub fn styled_field(
        self,
        out: &mut dyn Write,
        mut name: &str,
        style: Style,
        entries: impl IntoIterator<Item = String>,
    ) -> fmt::Result {
        const MARGIN: usize = 13;
        for entry in entries {
            let entry = crate::printable(&entry);
            let wrapping =
                textwrap::Options::new(self.width.saturating_sub(MARGIN)).subsequent_indent("  ");
            for line in textwrap::wrap(&entry, wrapping) {
                let name = pad(std::mem::take(&mut name), MARGIN - 2);
                writeln!(out, "  {}{}", self.paint(FAINT, name), self.paint(style, line))?;
            }
        }
        Ok(())
    }

    /// Writes `label`, then the items with `between` them, on as many lines as they need.
    pub fn flow(
        self,
        out: &mut dyn Write,
        label: &str,
        items: &[String],
        between: &str,
    ) -> fmt::Result {
        write!(out, "{}", self.paint(STRONG, label))?;
        let mut column = label.width();
        for (at, item) in items.iter().enumerate() {
            let after = if at + 1 < items.len() { between } else { "" };
            let width = 1 + item.width() + after.width();
            if at > 0 && column + width > self.width {
                out.write_str("\n ")?;
                column = 1;
            }
            write!(out, " {}{after}", crate::printable(item))?;
            column += width;
        }
        out.write_char('\n')
    }
}

/// The text, cut with an ellipsis if it is wider than `width`.
pub fn clip(text: &str, width: usize) -> String {
    let text = crate::printable(text);
    if text.width() <= width {
        return text.into();
    }
    let mut used = 1;
    let kept = text.graphemes(true).take_while(|grapheme| {
        used += grapheme.width();
        used <= width
    });
    kept.chain(["…"]).collect()
}

/// The text, with spaces after it to fill `width` columns.
pub fn pad(text: &str, width: usize) -> String {
    format!("{text}{:1$}", "", width.saturating_sub(text.width()))
}

/// `1,234,567`
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 state`, `1,200 states`
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

pub fn duration(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ ..0.01 => format!("{:.2} ms", seconds * 1e3),
        seconds @ ..0.9995 => format!("{:.0} ms", seconds * 1e3),
        seconds @ ..100.0 => format!("{seconds:.2} s"),
        seconds => format!("{seconds:.0} s"),
    }
}

pub fn bytes(count: u64) -> String {
    bytesize::ByteSize(count).display().iec().to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_characters_count_as_two_columns() {
        assert_eq!(clip("迷宫迷宫", 6), "迷宫…");
        assert_eq!(clip("迷宫迷宫", 8), "迷宫迷宫");
        assert_eq!(pad("🐭", 3), "🐭 ");
    }

    #[test]
    fn items_wrap_at_the_width() {
        let mut text = String::new();
        let items = ["step up", "push left x3", "step down"].map(String::from);
        Look { colour: false, width: 30 }.flow(&mut text, "Moves:", &items, ",").unwrap();
        assert_eq!(text, "Moves: step up, push left x3,\n  step down\n");
    }
}
