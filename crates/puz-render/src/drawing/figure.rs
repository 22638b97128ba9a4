//! What is drawn for one question on one case.

use puz_model::{Answer, Evidence, Item, Outcome, Verdict};

use super::Medium;
use super::colour::{GREEN, INK, RED, VISITED};
use super::film::Film;
use super::mark::{ORIGIN, Text, lozenge, point};
use super::panel::{Panel, Studio};
use super::stage::{Overlay, Wardrobe};
use super::write::page::Entry;
use crate::text::look::{clip, counted, grouped};
use crate::trail::lone_piece;
use crate::{Finding, Report, Status};

/// Panels go side by side up to this width.
pub const WIDTH: i32 = 1400;

#[derive(Clone, Debug)]
pub struct Figure {
    /// `Case 2: The cellar`, or nothing for a lone case without a name.
    case: Option<String>,
    pub(super) question: String,
    answer: String,
    status: Status,
    panels: Vec<Panel>,
    key: Vec<Film>,
}

impl Figure {
    /// How many items of a `find all` are worth keeping for [`Figure::new`].
    pub const MOST_ITEMS: usize = 12;

    /// `is_compared` says whether other algorithms' figures will be joined to this one.
    pub fn new(report: &Report, items: &[Item], medium: Medium, is_compared: bool) -> Self {
        let heading = &report.heading;
        let case = match heading.caption() {
            Some(name) => Some(format!("Case {}: {}", heading.case, clip(name, 50))),
            None => (!heading.lone).then(|| format!("Case {}", heading.case)),
        };
        let mut figure = Self {
            case,
            question: clip(&heading.question.text, 60),
            answer: answer(report),
            status: report.status(),
            panels: vec![],
            key: vec![],
        };
        let Finding::Searched(instance, outcome) = report.finding else { return figure };

        let wardrobe = Wardrobe::new(instance);
        let has_company = is_compared || items.len() > 1 || !heading.lone && medium == Medium::Svg;
        let most_frames = medium.most_frames(heading.lone && !has_company);
        let room = medium.room(has_company, is_filmstrip(report));
        let studio = Studio { instance, wardrobe: &wardrobe, room, most_frames };
        figure.panels = match items {
            [] => panels(&studio, report, outcome),
            _ => Vec::from_iter(items.iter().zip(1..).map(|(item, number)| Panel {
                heading: Some(format!("{number} of {}", grouped(report.listed))),
                ..item_panel(&studio, item)
            })),
        };
        if let (Some(algorithm), Some(panel)) = (heading.using, figure.panels.first_mut()) {
            let expanded = counted(outcome.stats.expanded, "state");
            let answer =
                if is_compared { format!("{} · ", clip(&figure.answer, 20)) } else { "".into() };
            panel.heading = Some(format!("{}: {answer}{expanded} expanded", algorithm.name()));
        }
        if !matches!(outcome.evidence, Evidence::Regions(_)) {
            figure.key = wardrobe.key();
        }
        if outcome.stats.visited.as_ref().is_some_and(|visited| visited.contains(&true)) {
            let sample = lozenge(ORIGIN, point(20, 20), 3).fill(VISITED);
            figure.key.push(Wardrobe::key_entry(vec![sample], "visited"));
        }
        figure
    }

    /// Takes in what another algorithm made of the same question.
    pub fn join(&mut self, other: Self) {
        if other.status < self.status {
            (self.status, self.answer) = (other.status, other.answer);
        }
        if other.key.len() > self.key.len() {
            self.key = other.key;
        }
        self.panels.extend(other.panels);
    }

    pub(super) fn moves(&self) -> bool {
        self.panels.iter().any(|panel| panel.film.frames.len() > 1)
    }

    fn summary(&self) -> String {
        format!("{}: {}", self.question, self.answer)
    }

    /// The panels, as `draw` makes them, above the key.
    fn body(&self, draw: impl Fn(&Panel) -> Film) -> Film {
        let panels = Film::flow(self.panels.iter().map(draw), point(28, 24), WIDTH);
        let key = Film::flow(self.key.clone(), point(14, 6), panels.size.x.max(300));
        Film::stack([panels, key], 12)
    }

    fn headed(&self, body: Film) -> Film {
        let colour = if self.status == Status::Solved { GREEN.dark() } else { RED };
        let case = self.case.as_ref().map(|case| Text::new(case, ORIGIN, 15, INK).bold());
        let lines = case.into_iter().chain([Text::new(&self.summary(), ORIGIN, 15, colour)]);
        Film::stack([Film::stack(lines.map(Film::label), 0), body], 10)
    }

    /// `is_brief` leaves a path only its first and last states.
    pub(super) fn still(&self, is_brief: bool) -> Film {
        self.headed(self.body(|panel| {
            let across = (WIDTH / (panel.film.size.x.max(180) + 24)).max(1);
            let rows = (1400 / (panel.film.size.y + 40)).clamp(1, 4);
            let is_brief = is_brief || self.panels.len() > 1;
            panel.still(if is_brief { 2 } else { (across * rows).max(2) as usize }, WIDTH)
        }))
    }

    pub(super) fn animated(&self) -> Film {
        self.headed(self.body(|panel| panel.animated(true)))
    }

    pub(super) fn entry(&self, names_question: bool) -> Entry {
        let captions = self.panels.iter().map(|panel| &panel.captions).max_by_key(|all| all.len());
        let is_alone = self.panels.len() == 1;
        let name = match (&self.case, names_question) {
            (Some(case), true) => format!("{case}, {}", self.summary()),
            (Some(case), false) => format!("{case} ({})", clip(&self.answer, 20)),
            (None, _) => self.summary(),
        };
        Entry {
            name,
            summary: self
                .case
                .iter()
                .fold(self.summary(), |summary, case| format!("{case} · {summary}")),
            status: self.status.name(),
            film: self.body(|panel| panel.animated(!is_alone)).with_margin(12),
            captions: captions.filter(|_| is_alone).cloned().unwrap_or_default(),
        }
    }
}

/// A solution is in the drawing, so it is not spelt out.
fn answer(report: &Report) -> String {
    match (report.finding, report.outcome().map(|outcome| &outcome.verdict)) {
        (Finding::Error(message), _) => format!("error: {}", clip(message, 80)),
        (_, Some(Verdict::Solved(Answer::Solution(_)))) => "solved".into(),
        _ => clip(&crate::text::verdict(report, 60), 60),
    }
}

/// Whether a still picture needs several states to show the path.
fn is_filmstrip(report: &Report) -> bool {
    report.path().is_some_and(|path| lone_piece(path).is_none())
}

fn item_panel(studio: &Studio, item: &Item) -> Panel {
    match item {
        Item::Path(path) => studio.path(path, Overlay::Nothing),
        Item::Order(order) => studio.state(&studio.wardrobe.setting.state, Overlay::Order(order)),
        Item::Solution(state) => studio.state(state, Overlay::Nothing),
    }
}

fn panels(studio: &Studio, report: &Report, outcome: &Outcome) -> Vec<Panel> {
    let visited = outcome.stats.visited.as_deref().map_or(Overlay::Nothing, Overlay::Visited);
    let board = |overlay| studio.state(&studio.wardrobe.setting.state, overlay);
    match (&outcome.verdict, &outcome.evidence, report.solutions()) {
        (_, _, [solution]) => vec![studio.state(solution, Overlay::Nothing)],
        (_, _, both @ [one, other]) => {
            let model = &*studio.instance.model;
            let differs = |&cell: &_| one.content(model, cell) != other.content(model, cell);
            let doubtful = Vec::from_iter((0..model.board.cell_count()).filter(differs));
            Vec::from_iter(both.iter().zip(["One solution", "Another"]).map(|(state, heading)| {
                Panel {
                    heading: Some(heading.into()),
                    ..studio.state(state, Overlay::Doubtful(&doubtful))
                }
            }))
        }
        (Verdict::Solved(Answer::Order(order)), ..) => vec![board(Overlay::Order(order))],
        (_, Evidence::Path(path), _) => vec![studio.path(path, visited)],
        (_, Evidence::Cycle(cycle), _) => vec![board(Overlay::Cycle(cycle))],
        (_, Evidence::Depths(depths), _) => vec![board(visited), Panel::depths(depths)],
        (_, Evidence::Regions(regions), _) => {
            vec![board(regions.by_cell.as_deref().map_or(Overlay::Nothing, Overlay::Regions))]
        }
        _ => vec![board(visited)],
    }
}
