//! The format for people: the answer first, then what shows it, then a line of figures.
//! Many cases, or several algorithms, make a [`Table`].

mod canvas;
pub mod look;
mod model;
mod overlay;
mod states;
mod table;

use std::fmt::{self, Write};

use anstyle::Style;
pub use canvas::{Canvas, Panel, Shelf, Tile};
pub use look::Look;
use look::{BAD, DOUBTFUL, FAINT, FOUND, GOOD, STRONG, clip, counted, duration, grouped};
pub use model::describe_model;
use puz_model::{Answer, Evidence, Instance, Item, Outcome, Regions, Stop, Verdict};
pub use states::{describe_state, panel};
pub use table::{Table, summary};
use unicode_width::UnicodeWidthStr;

use self::states::MOST_LISTED;
use crate::{Finding, Report, Scene, Status, limit_in_words, plain, printable};

/// One question on one case, in full. With `steps`, every state of a path is shown.
pub fn report(out: &mut dyn Write, report: &Report, steps: bool, look: Look) -> fmt::Result {
    let heading = &report.heading;
    if !heading.lone || heading.name.is_some() {
        write!(out, "Case {}", heading.case)?;
        heading
            .caption()
            .map_or(Ok(()), |name| write!(out, " ({})", clip(name, look.width / 2)))?;
        out.write_str(", ")?;
    }
    let answer = look.paint(style_of(report.status()), verdict(report, 4 * look.width));
    writeln!(out, "{}: {answer}", printable(&heading.question.text))?;
    let Finding::Searched(instance, outcome) = report.finding else { return Ok(()) };
    if let Some(known) = what_is_known(report, instance, outcome) {
        look.wrap(&known).iter().try_for_each(|line| writeln!(out, "{line}"))?;
    }
    let mut shown = Opening { out, is_open: false };
    evidence(&mut shown, report, instance, outcome, steps, look)?;

    let stats = &outcome.stats;
    let expanded = (stats.expanded > 0).then(|| counted(stats.expanded, "state") + " expanded");
    let algorithm = Some(stats.algorithm.to_owned()).filter(|name| !name.is_empty());
    let mut figures = duration(report.time);
    for figure in [expanded, algorithm, instance.model.rules.title.clone()].into_iter().flatten() {
        let room = look.width.saturating_sub(figures.width() + 3);
        if room >= 4 {
            figures = format!("{} · {figures}", clip(&figure, room));
        }
    }
    writeln!(out, "{}", look.paint(FAINT, figures))
}

/// One item of a `find all`, after `before` others.
pub fn item(
    out: &mut dyn Write,
    instance: &Instance,
    (before, item): (u64, &Item),
    steps: bool,
    look: Look,
) -> fmt::Result {
    let number = look.paint(FAINT, format!("{}.", before + 1));
    match item {
        Item::Solution(state) if Canvas::fits(&instance.model, look) => {
            writeln!(out, "{number}")?;
            states::solutions(out, instance, std::slice::from_ref(state), look)
        }
        Item::Path(path) if steps => {
            writeln!(out, "{number}")?;
            states::path(out, instance, path, steps, look)
        }
        _ => writeln!(out, "{number} {}", plain::item_text(instance, item)),
    }
}

fn style_of(status: Status) -> Style {
    match status {
        Status::Solved => GOOD,
        Status::None | Status::Ambiguous | Status::Limit => DOUBTFUL,
        Status::Error => BAD,
    }
}

/// The answer, or why there is none. Only a list is cut to `width`: a number stays exact.
pub(crate) fn verdict(report: &Report, width: usize) -> String {
    match (report.stop(), report.outcome().map(|outcome| &outcome.verdict)) {
        (Some(Stop::Limit(limit)), _) => limit_in_words(limit).into(),
        (Some(Stop::Enough), _) => format!("more than {}", report.listed),
        (_, Some(Verdict::None { .. })) => "no solution".into(),
        (_, Some(Verdict::Solved(Answer::Solution(_) | Answer::Order(_)))) => {
            clip(&report.answer(), width)
        }
        _ => report.answer(),
    }
}

/// What can be said of a question that has no answer.
fn what_is_known(report: &Report, instance: &Instance, outcome: &Outcome) -> Option<String> {
    let bound = outcome.stats.lower_bound;
    match &outcome.verdict {
        Verdict::None { reason } => reason.as_ref().map(|reason| format!("Why: {reason}")),
        Verdict::Ambiguous(_) => Some("There is more than one solution.".into()),
        Verdict::Stopped(Stop::Limit(_)) if report.listed > 0 => {
            Some(format!("There are at least {}.", grouped(report.listed)))
        }
        Verdict::Stopped(Stop::Limit(_)) if bound > 0 => Some(format!(
            "The search had ruled out every cost below {}.",
            instance.model.unit.show(bound)
        )),
        _ => None,
    }
}

/// Whatever it writes ends with a blank line.
fn evidence(
    out: &mut dyn Write,
    report: &Report,
    instance: &Instance,
    outcome: &Outcome,
    steps: bool,
    look: Look,
) -> fmt::Result {
    if !report.solutions().is_empty() {
        return states::solutions(out, instance, report.solutions(), look);
    }
    let model = &*instance.model;
    match &outcome.evidence {
        Evidence::Nothing if report.status() == Status::None => {
            states::unsolvable(out, instance, look)
        }
        Evidence::Nothing | Evidence::Solution(_) => Ok(()),
        Evidence::Path(path) => states::path(out, instance, path, steps, look),
        Evidence::Depths(depths) => histogram(out, depths, look),
        Evidence::Regions(found) => regions(out, instance, found, look),
        Evidence::Cycle(nodes) => {
            let name = |&node: &_| model.cell_name(node);
            let mut names: Vec<_> = nodes.iter().take(MOST_LISTED).map(name).collect();
            names.extend((nodes.len() > MOST_LISTED).then(|| "…".into()));
            names.extend(nodes.first().map(name));
            look.flow(out, "A cycle:", &names, " →")?;
            out.write_char('\n')
        }
    }
}

fn regions(out: &mut dyn Write, instance: &Instance, regions: &Regions, look: Look) -> fmt::Result {
    const MOST_SIZES: usize = 20;
    if let Some(by_cell) = &regions.by_cell {
        let canvas = Canvas::new(&Scene::setting(instance), look);
        let mut shelf = Shelf::new(out, look);
        if let Some(mut canvas) = canvas {
            canvas.draw_regions(by_cell);
            shelf.add(canvas.panel(look).unwrap_or_default())?;
        }
        shelf.finish()?;
    }
    if regions.sizes.is_empty() {
        return Ok(());
    }
    let mut sizes: Vec<_> = regions.sizes.iter().take(MOST_SIZES).map(u32::to_string).collect();
    let more = regions.sizes.len() - sizes.len();
    sizes.extend((more > 0).then(|| format!("and {} more", grouped(more as u64))));
    look.flow(out, "Sizes:", &sizes, ",")?;
    out.write_char('\n')
}

/// How many states need each number of moves. Many depths share a bar.
fn histogram(out: &mut dyn Write, depths: &[u64], look: Look) -> fmt::Result {
    const MOST_BARS: usize = 40;
    const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let span = depths.len().div_ceil(MOST_BARS).max(1);
    let bars =
        Vec::from_iter(depths.chunks(span).zip((0..).step_by(span)).map(|(counts, first)| {
            let last = first + counts.len() - 1;
            let moves = if last == first { first.to_string() } else { format!("{first}..{last}") };
            (moves, counts.iter().sum::<u64>())
        }));
    let Some(greatest) = bars.iter().map(|&(_, states)| states).max() else { return Ok(()) };
    let moves_width = bars.iter().map(|(moves, _)| moves.len()).max().unwrap_or(0).max(5);
    let states_width = grouped(greatest).len().max(6);
    let longest_bar = look.width.saturating_sub(moves_width + states_width + 6).min(48);
    let head = format!("{:>moves_width$}  {:>states_width$}", "moves", "states");
    writeln!(out, "  {}", look.paint(STRONG, head))?;
    for (moves, states) in bars {
        let eighths =
            (states as f64 / greatest.max(1) as f64 * (8 * longest_bar) as f64).ceil() as usize;
        let bar = look.paint(FOUND, "█".repeat(eighths / 8) + EIGHTHS[eighths % 8]);
        let row = format!("  {moves:>moves_width$}  {:>states_width$}  {bar}", grouped(states));
        writeln!(out, "{}", row.trim_end())?;
    }
    out.write_char('\n')
}

/// Puts a blank line ahead of what is written through it, if anything is.
struct Opening<'a> {
    out: &'a mut dyn Write,
    is_open: bool,
}

impl Write for Opening<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if !std::mem::replace(&mut self.is_open, true) {
            self.out.write_char('\n')?;
        }
        self.out.write_str(text)
    }
}
