//! One path, solution or board, as a film with its captions.

use std::borrow::Cow;

use puz_model::{Cell, Instance, Path, State, Step};

use super::colour::{BLUE, INK, MUTED, RULE};
use super::film::Film;
use super::mark::{ORIGIN, Outline, Point, Text, point};
use super::stage::{Hop, Overlay, Stage, Wardrobe};
use crate::text::look::grouped;
use crate::trail::{Trail, follow_lone_piece, lone_piece};
use crate::{Replay, Scene, moves};

#[derive(Clone, Debug, Default)]
pub struct Panel {
    pub heading: Option<String>,
    pub film: Film,
    /// One for each frame of a path.
    pub captions: Vec<String>,
    /// Whether the last frame shows the whole path.
    pub has_trail: bool,
}

/// What the panels of one case share.
pub struct Studio<'a> {
    pub instance: &'a Instance,
    pub wardrobe: &'a Wardrobe<'a>,
    pub room: Point,
    pub most_frames: usize,
}

impl<'a> Studio<'a> {
    fn stage(&self, overlay: Overlay<'a>, focus: &[Cell]) -> Stage<'a> {
        Stage::new(self.instance, self.wardrobe, overlay, focus, self.room)
    }

    pub fn state(&self, state: &State, overlay: Overlay<'a>) -> Panel {
        let focus = match overlay {
            Overlay::Order(nodes) | Overlay::Cycle(nodes) => nodes.to_vec(),
            _ => state.pieces.iter().map(|&(cell, _)| cell).collect(),
        };
        let mut stage = self.stage(overlay, &focus);
        stage.shoot(&Scene::new(self.instance, Cow::Borrowed(state)), None);
        Panel { film: stage.finish(), ..Panel::default() }
    }

    /// Where there are too many steps, a frame takes several.
    pub fn path(&self, path: &Path, overlay: Overlay<'a>) -> Panel {
        let board = &self.instance.model.board;
        let route = self.route(path);
        let focus: Vec<_> = match &route {
            Some(route) => route.cells.iter().map(|hop| hop.0).collect(),
            None => {
                let entered =
                    path.steps.iter().filter_map(|step| board.cell(&step.site.as_ref()?.to));
                path.start.pieces.iter().map(|&(cell, _)| cell).chain(entered).collect()
            }
        };
        let mut stage = self.stage(overlay, &focus);
        let steps = path.steps.len();
        let every = steps.div_ceil(self.most_frames.min(stage.most_frames()) - 1).max(1);

        let mut replay = Replay::new(self.instance, path);
        route.iter().for_each(|route| stage.trailhead(route.cells[0].0));
        stage.shoot(replay.scene(), None);
        let (mut captions, mut done) = (vec!["Start".to_owned()], 0);
        for chunk in path.steps.chunks(every) {
            let (last, earlier) = chunk.split_last().expect("no chunk is empty");
            earlier.iter().for_each(|_| _ = replay.advance());
            let words = moves::words(replay.scene(), last).join(" ");
            replay.advance();
            if let Some(Route { cells, ends }) = &route {
                stage.trail(cells[ends[done]].0, &cells[ends[done] + 1..=ends[done + chunk.len()]]);
            }
            done += chunk.len();
            stage.shoot(replay.scene(), last.site.as_ref().and_then(|site| board.cell(&site.from)));
            captions.push(format!("{}/{}: {words}", grouped(done as u64), grouped(steps as u64)));
        }
        Panel { heading: None, film: stage.finish(), captions, has_trail: route.is_some() }
    }

    /// `None` unless there is exactly one piece all along the path, and it moves.
    fn route(&self, path: &Path) -> Option<Route> {
        let grid = self.instance.model.board.grid().ok();
        let mut route = Route { cells: vec![(lone_piece(path)?, None)], ends: vec![0] };
        let hops = |from, to, step: &Step| match grid {
            Some(grid) => {
                let mut trail = Trail { grid, start: from, hops: vec![] };
                trail.extend(to, step);
                trail.hops
            }
            None => Vec::from_iter((from != to).then_some((to, None))),
        };
        follow_lone_piece(self.instance, path, |step, cell| {
            let (from, _) = route.cells[route.cells.len() - 1];
            route.cells.extend(hops(from, cell, step));
            route.ends.push(route.cells.len() - 1);
        })?;
        (route.cells.len() > 1).then_some(route)
    }
}

/// Where a lone piece goes.
struct Route {
    cells: Vec<Hop>,
    /// Its place in `cells` at the start, and after each step.
    ends: Vec<usize>,
}

impl Panel {
    /// A bar chart of how many states need each number of moves. Many depths share a bar.
    pub fn depths(depths: &[u64]) -> Self {
        const MOST_BARS: usize = 80;
        const TOP: i32 = 20;
        const BASE: i32 = 200;
        let span = depths.len().div_ceil(MOST_BARS).max(1);
        let bars = Vec::from_iter(depths.chunks(span).map(|counts| counts.iter().sum::<u64>()));
        let greatest = bars.iter().copied().max().unwrap_or(0).max(1);
        let pitch = (440 / bars.len().max(1) as i32).clamp(5, 32);
        let width = (pitch * bars.len() as i32).max(200);
        let rule = |y| Outline::default().rectangle(point(0, y), point(width, 1)).fill(RULE);
        let top = Text::new(&format!("{} states", grouped(greatest)), point(0, TOP / 2), 12, MUTED);
        let axis = Text::new("fewest moves", point(width / 2, BASE + 28), 12, MUTED).centred();
        let mut marks = vec![rule(TOP), rule(BASE), top.into(), axis.into()];
        let labelled = (8 * depths.len().to_string().len() + 16).div_ceil(pitch as usize);
        for (at, &states) in bars.iter().enumerate() {
            let height = (states as f64 / greatest as f64 * f64::from(BASE - TOP)).ceil() as i32;
            let left = at as i32 * pitch;
            let bar =
                Outline::default().rectangle(point(left, BASE - height), point(pitch - 1, height));
            let label =
                Text::new(&(at * span).to_string(), point(left + pitch / 2, BASE + 11), 11, MUTED);
            marks.push(bar.fill(BLUE));
            marks.extend((at % labelled == 0).then(|| label.centred().into()));
        }
        Self { film: Film::still(point(width, BASE + 38), marks), ..Self::default() }
    }

    fn headed(&self, film: Film) -> Film {
        let heading = |words: &String| {
            Film::label(Text::new(words, ORIGIN, 14, INK).bold().clipped(film.size.x.max(320)))
        };
        Film::stack(self.heading.as_ref().map(heading).into_iter().chain([film]), 6)
    }

    fn caption(&self, words: &str) -> Text {
        Text::new(words, point(0, 10), 13, MUTED).clipped(self.film.size.x.max(220))
    }

    pub fn animated(&self, with_captions: bool) -> Film {
        let shown = self.captions.iter().filter(|_| with_captions && self.captions.len() > 1);
        let captions = Vec::from_iter(shown.map(|words| self.caption(words)));
        let size = captions.iter().map(|text| point(text.width(), 20)).fold(ORIGIN, Point::max);
        let captions = Film::flip_book(size, captions.into_iter().map(|text| vec![text.into()]));
        self.headed(Film::stack([self.film.clone(), captions], 8))
    }

    /// A trail in one picture, or else up to `most` frames from the first to the last.
    pub fn still(&self, most: usize, width: i32) -> Film {
        let last = self.film.frames.len().saturating_sub(1);
        if self.has_trail || last == 0 {
            return self.headed(self.film.frozen(last));
        }
        let gaps = (most - 1).min(last);
        let frames = (0..=gaps).map(|at| at * last / gaps);
        let captions =
            Vec::from_iter(frames.map(|frame| (frame, self.caption(&self.captions[frame]))));
        let widest = captions.iter().map(|(_, text)| text.width()).max().unwrap_or(0);
        let stills = captions.into_iter().map(|(frame, text)| {
            Film::stack(
                [self.film.frozen(frame), Film::still(point(widest, 20), vec![text.into()])],
                4,
            )
        });
        self.headed(Film::flow(stills, point(24, 18), width))
    }
}
