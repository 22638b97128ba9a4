//! `puzc solve`

use std::fmt::Write;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use puzc::model::{Instance, Item, Rules};
use puzc::render::drawing::Figure;
use puzc::render::text::{self, Canvas, Look, Table};
use puzc::render::{Finding, Heading, Report, json, plain};
use puzc::{Diagnostic, Error, Observer, Options, Progress, Recorder, Status, Wants};

use super::arguments::{Format, Solve};
use super::console::Console;
use super::gallery::Gallery;
use super::ordered::{Desk, Ordered, Page};
use super::progress::{Search, StatusLine};
use super::{Exit, Outcome};

pub fn run(arguments: &Solve, started: Instant, console: &mut Console) -> Outcome {
    let mut using = vec![];
    for algorithm in &arguments.using {
        if !using.contains(algorithm) {
            using.push(*algorithm);
        }
    }
    let options = Options {
        using,
        cases: arguments.subject.cases.clone(),
        item_limit: arguments.limit,
        started: Some(started),
        ..arguments.limits.options()
    };
    let puzzle = arguments.subject.puzzle(&options)?;
    puzzle.warnings().iter().for_each(|warning| console.diagnose(warning));
    let gallery = |out| Gallery::new(out, &puzzle, &arguments.subject, &options);
    let gallery = arguments.out.as_deref().map(gallery).transpose()?;
    console.outlives_reader = gallery.is_some();
    let inputs = arguments.subject.inputs(&options);
    super::process::catch_interrupt(&options.interrupt);

    let output = Output {
        format: arguments.format,
        steps: arguments.steps,
        compares: options.using.len() > 1,
        rules: puzzle.rules(),
        gallery: gallery.as_ref(),
        look: console.look,
        table: OnceLock::new(),
        first_case: *options.chosen_cases().start(),
        by_status: Default::default(),
        cases_done: 0.into(),
        status_line: Console::status_width()
            .map(|width| Mutex::new(StatusLine::new(width, started))),
        ordered: Ordered::new(console),
    };
    match inputs.and_then(|inputs| puzzle.reader(inputs, &options)) {
        Ok(reader) => {
            puzzle.run(&reader, &options, &output)?;
            // The process is about to end, which frees it all at once.
            std::mem::forget(reader);
        }
        Err(Error::Limit(limit)) => output.report_unread(limit),
        Err(error) => return Err(error),
    }
    let exit = output.conclude(started.elapsed());
    let cases = output.ordered.desk().position;
    gallery.map_or(Ok(()), |gallery| gallery.save(puzzle.rules(), cases, console))?;
    Ok(if options.interrupt.load(Relaxed) { exit.max(Exit::Limit) } else { exit })
}

/// Shows results in the chosen format.
struct Output<'a> {
    format: Format,
    steps: bool,
    compares: bool,
    rules: &'a Rules,
    gallery: Option<&'a Gallery<'a>>,
    look: Look,
    /// Known once it is known whether there are several cases.
    table: OnceLock<Option<Table>>,
    first_case: usize,
    by_status: [AtomicU64; Status::ALL.len()],
    /// Written out or not.
    cases_done: AtomicUsize,
    status_line: Option<Mutex<StatusLine>>,
    ordered: Ordered<'a>,
}

impl Output<'_> {
    /// Text is a table where there is much to compare and nothing long to show.
    fn table(&self, heading: &Heading) -> Option<&Table> {
        let make = || {
            let lists = self.rules.lists();
            let is_brief = self.format == Format::Text && !self.steps && !lists;
            (is_brief && (self.compares || !heading.lone))
                .then(|| Table::new(self.rules, !heading.lone, self.compares, self.look))
        };
        self.table.get_or_init(make).as_ref()
    }

    /// A limit came while the board was read, so no question was reached.
    fn report_unread(&self, limit: puzc::Limit) {
        let mut recorder = self.begin(0);
        for question in &self.rules.questions {
            let heading =
                Heading { case: self.first_case, name: None, lone: true, question, using: None };
            recorder.report(&Report::unsearched(heading, Finding::Unread(limit)));
        }
        recorder.end(1);
    }

    fn conclude(&self, time: Duration) -> Exit {
        let by_status = self.by_status.each_ref().map(|count| count.load(Relaxed));
        let mut desk = self.ordered.desk();
        let cases = desk.position as u64;
        if self.format == Format::Text && cases > 1 {
            let _ = text::summary(desk.console, cases, &by_status, time, self.look);
        }
        let worst = Status::ALL.into_iter().zip(by_status).rfind(|&(_, count)| count > 0);
        worst.map_or(Exit::Answered, |(status, _)| status.into())
    }

    fn show_progress(&self, desk: &mut Desk, search: Option<Search>, lone: bool) {
        let Some(mut line) = self.status_line.as_ref().and_then(|line| line.try_lock().ok()) else {
            return;
        };
        if let Some(search) = search {
            line.hear(search, desk.position);
        }
        let done = (!lone).then(|| self.cases_done.load(Relaxed));
        if let Some(text) = line.refresh(desk.position, done) {
            desk.console.flush();
            desk.console.show_status(&text);
        }
    }
}

impl Observer for Output<'_> {
    fn wants(&self, heading: &Heading, instance: &Instance) -> Wants {
        let evidence = match self.format {
            Format::Plain => self.steps,
            Format::Json => true,
            Format::Text => self.table(heading).is_none(),
        };
        let is_drawn =
            evidence && self.format == Format::Text && Canvas::fits(&instance.model, self.look);
        let wants = Wants { evidence, regions: is_drawn, ..Wants::default() };
        self.gallery.map_or(wants, |gallery| gallery.wants(heading, instance, wants))
    }

    fn begin(&self, position: usize) -> Box<dyn Recorder + '_> {
        let page = self.ordered.page(position);
        Box::new(Writer {
            output: self,
            page,
            is_first: position == 0,
            drawn_items: vec![],
            by_status: Default::default(),
        })
    }

    fn searching(&self, heading: &Heading, instance: &Instance, progress: Progress) {
        let Some(mut desk) = self.ordered.try_desk() else { return };
        desk.console.flush_if_due();
        let (position, unit) = (heading.case - self.first_case, instance.model.unit);
        self.show_progress(&mut desk, Some(Search { position, progress, unit }), heading.lone);
    }
}

/// Writes one batch's results. A page takes any text, so the writers' results say nothing.
struct Writer<'a, 'c> {
    output: &'a Output<'c>,
    page: Page<'a, 'c>,
    /// Whether nothing has been reported before.
    is_first: bool,
    drawn_items: Vec<Item>,
    by_status: [u64; Status::ALL.len()],
}

impl Writer<'_, '_> {
    /// Parts the text of one question from the one before.
    fn open_text(&mut self) -> std::fmt::Result {
        if self.is_first { Ok(()) } else { self.page.write_char('\n') }
    }

    fn write_text(&mut self, report: &Report) -> std::fmt::Result {
        let Output { steps, look, .. } = *self.output;
        let Some(table) = self.output.table(&report.heading) else {
            if report.listed == 0 {
                self.open_text()?;
            }
            return text::report(&mut self.page, report, steps, look);
        };
        if self.is_first {
            table.head(&mut self.page)?;
        }
        table.row(&mut self.page, report)
    }
}

impl Recorder for Writer<'_, '_> {
    fn item(&mut self, heading: &Heading, instance: &Instance, before: u64, item: Item) {
        let Output { format, steps, look, .. } = *self.output;
        self.page.may_wait = true;
        let _ = match format {
            Format::Plain => plain::item(&mut self.page, instance, &item, steps),
            Format::Json => json::item(&mut self.page, heading, instance, (before, &item), steps),
            Format::Text => if before == 0 { self.open_text() } else { Ok(()) }
                .and_then(|()| text::item(&mut self.page, instance, (before, &item), steps, look)),
        };
        if self.output.gallery.is_some() && self.drawn_items.len() < Figure::MOST_ITEMS {
            self.drawn_items.push(item);
        }
        self.page.offer();
    }

    fn diagnose(&mut self, diagnostic: Diagnostic) {
        self.page.diagnose(diagnostic);
    }

    fn report(&mut self, report: &Report) {
        let Output { format, steps, rules, compares, .. } = *self.output;
        self.page.may_wait = report.path().is_some();
        let _ = match format {
            Format::Plain => plain::report(&mut self.page, report, steps),
            Format::Json => json::report(&mut self.page, report, steps),
            Format::Text => self.write_text(report),
        };
        if let Some(gallery) = self.output.gallery {
            gallery.add(report, &std::mem::take(&mut self.drawn_items));
        }
        self.is_first = false;
        self.by_status[report.status() as usize] += 1;
        // The next question may take long, and should not keep this answer waiting.
        let more_may_follow = compares || rules.questions.len() > 1;
        if more_may_follow && (report.heading.lone || report.time > Duration::from_millis(1)) {
            self.page.offer();
        }
    }

    fn end(&mut self, position: usize) {
        for (total, &count) in self.output.by_status.iter().zip(&self.by_status) {
            total.fetch_add(count, Relaxed);
        }
        self.output.cases_done.fetch_add(position - self.page.position, Relaxed);
        self.page.finish(position);
        if self.output.status_line.is_some() && position > 1 {
            self.output.show_progress(&mut self.output.ordered.desk(), None, false);
        }
    }
}
