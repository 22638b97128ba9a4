//! A row for each case, question and algorithm. Rows are written as they come, so the columns'
//! widths are fixed, and free text goes last.

use std::fmt::{self, Write};
use std::time::Duration;

use puz_model::{Ask, Rules};
use unicode_width::UnicodeWidthStr;

use super::look::{FAINT, Look, STRONG, bytes, clip, counted, duration, grouped, pad};
use super::{style_of, verdict};
use crate::{Report, Status};

const GAP: &str = "  ";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Column {
    Case,
    Question {
        width: usize,
    },
    Algorithm,
    Answer,
    Expanded,
    Memory,
    Time,
    /// An answer that is a list.
    Solution,
    Name,
}

#[derive(Clone, Debug)]
pub struct Table {
    columns: Vec<Column>,
    title: String,
    look: Look,
}

impl Table {
    /// `compares` says whether several algorithms answer each question.
    pub fn new(rules: &Rules, many_cases: bool, compares: bool, look: Look) -> Self {
        let questions = &rules.questions;
        let width = questions.iter().map(|question| question.text.width()).max().unwrap_or(0);
        let is_wide = questions.iter().any(|question| {
            matches!(question.ask, Ask::AnySolution | Ask::UniqueSolution | Ask::FirstOrder)
        });
        let names_algorithms =
            questions.len() > 1 && questions.iter().any(|each| each.using.is_some());
        let columns = [
            (many_cases, Column::Case),
            (
                questions.len() > 1,
                Column::Question { width: width.clamp(8, 30).min(look.width / 3) },
            ),
            (compares || names_algorithms, Column::Algorithm),
            (!is_wide, Column::Answer),
            (compares || !is_wide, Column::Expanded),
            (compares, Column::Memory),
            (true, Column::Time),
            (is_wide, Column::Solution),
            (many_cases, Column::Name),
        ];
        let mut columns = Vec::from_iter(columns.iter().filter(|each| each.0).map(|each| each.1));
        let least_missed = match compares {
            true => [Column::Memory, Column::Time, Column::Expanded],
            false => [Column::Memory, Column::Expanded, Column::Time],
        };
        for spare in least_missed {
            let needed = columns.iter().map(|column| column.least_width() + GAP.len());
            if needed.sum::<usize>() > look.width + 2 * GAP.len() {
                columns.retain(|&column| column != spare);
            }
        }
        let only_question = questions.first().filter(|_| questions.len() == 1);
        let title = [rules.title.as_deref(), only_question.map(|question| question.text.as_str())];
        let title = clip(&title.into_iter().flatten().collect::<Vec<_>>().join(": "), look.width);
        Self { columns, title, look }
    }

    pub fn head(&self, out: &mut dyn Write) -> fmt::Result {
        if !self.title.is_empty() {
            writeln!(out, "{}\n", self.look.paint(STRONG, &self.title))?;
        }
        let names = self.columns.iter().map(|column| column.fit(column.name()));
        writeln!(out, "{}", self.look.paint(FAINT, names.collect::<Vec<_>>().join(GAP).trim_end()))
    }

    pub fn row(&self, out: &mut dyn Write, report: &Report) -> fmt::Result {
        let stats = report.outcome().map(|outcome| &outcome.stats);
        let heading = &report.heading;
        let (mut line, mut used) = (String::new(), 0);
        for &column in &self.columns {
            let room = self.look.width.saturating_sub(used + GAP.len());
            let text = column.fit(&match column {
                Column::Case => heading.case.to_string(),
                Column::Question { .. } => heading.question.text.clone(),
                Column::Algorithm => heading
                    .using
                    .map(|named| named.name())
                    .or(stats.map(|stats| stats.algorithm))
                    .unwrap_or("")
                    .into(),
                Column::Answer | Column::Solution => {
                    verdict(report, room.max(column.least_width()))
                }
                Column::Expanded => stats.map_or_else(String::new, |stats| grouped(stats.expanded)),
                Column::Memory if report.memory < 1 << 20 => "< 1 MiB".into(),
                Column::Memory => bytes(report.memory),
                Column::Time => stats.map_or_else(String::new, |_| duration(report.time)),
                Column::Name => match heading.caption() {
                    Some(name) if room > 3 => clip(name, room),
                    _ => break,
                },
            });
            let gap = if used > 0 { GAP } else { "" };
            used += gap.len() + text.width();
            let is_answer = matches!(column, Column::Answer | Column::Solution);
            let style = if is_answer { style_of(report.status()) } else { anstyle::Style::new() };
            write!(line, "{gap}{}", self.look.paint(style, text))?;
        }
        writeln!(out, "{}", line.trim_end())
    }
}

impl Column {
    fn name(self) -> &'static str {
        match self {
            Self::Case => "case",
            Self::Question { .. } => "question",
            Self::Algorithm => "algorithm",
            Self::Answer | Self::Solution => "answer",
            Self::Expanded => "expanded",
            Self::Memory => "memory",
            Self::Time => "time",
            Self::Name => "",
        }
    }

    fn least_width(self) -> usize {
        if self == Self::Solution { 20 } else { self.fit("").len() }
    }

    fn fit(self, text: &str) -> String {
        match self {
            Self::Case => format!("{text:>6}"),
            Self::Question { width } => pad(&clip(text, width), width),
            Self::Algorithm => format!("{text:12}"),
            Self::Answer | Self::Expanded => format!("{text:>13}"),
            Self::Memory | Self::Time => format!("{text:>9}"),
            Self::Solution | Self::Name => text.into(),
        }
    }
}

/// The line under a table of cases. `by_status` counts the rows, in the order of [`Status::ALL`].
pub fn summary(
    out: &mut dyn Write,
    cases: u64,
    by_status: &[u64],
    time: Duration,
    look: Look,
) -> fmt::Result {
    let rows: u64 = by_status.iter().sum();
    let rows = if rows == cases { String::new() } else { format!(", {}", counted(rows, "result")) };
    let total = format!("{}{rows} in {}:", counted(cases, "case"), duration(time));
    write!(out, "\n{total}")?;
    let mut used = total.len();
    let found = Status::ALL.into_iter().zip(by_status).filter(|(_, count)| **count > 0);
    for (at, (status, &count)) in found.enumerate() {
        let words = match status {
            Status::Solved => "solved",
            Status::None => "with no solution",
            Status::Ambiguous => "ambiguous",
            Status::Limit => "stopped by a limit",
            Status::Error => "with an error",
        };
        let part = format!("{} {words}", grouped(count));
        out.write_str(if at > 0 { "," } else { "" })?;
        used += part.len() + 2;
        if used > look.width {
            out.write_str("\n ")?;
            used = part.len() + 3;
        }
        write!(out, " {}", look.paint(style_of(status), part))?;
    }
    out.write_char('\n')?;
    let hint = look.wrap("Add --case N to see one of them in full.");
    hint.iter().try_for_each(|line| writeln!(out, "{}", look.paint(FAINT, line)))
}
