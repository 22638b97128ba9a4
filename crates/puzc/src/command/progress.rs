//! The line that shows a long search at work.

use std::time::{Duration, Instant};

use puzc::model::Unit;
use puzc::render::text::look::{bytes, clip, counted, grouped};
use puzc::{Progress, memory_in_use};

const QUIET_TIME: Duration = Duration::from_secs(1);
const REFRESH_TIME: Duration = Duration::from_millis(100);

pub struct StatusLine {
    width: usize,
    started: Instant,
    next_refresh: Duration,
    followed: Option<Followed>,
}

/// Of the searches that are running, the one that the output is waiting for.
struct Followed {
    search: Search,
    /// When it was first heard of, and its count of states then.
    since: (Duration, u64),
}

/// A search as it stands.
pub struct Search {
    /// How many of the run's cases come before its own.
    pub position: usize,
    pub progress: Progress,
    pub unit: Unit,
}

impl StatusLine {
    pub fn new(width: usize, started: Instant) -> Self {
        Self { width, started, next_refresh: QUIET_TIME, followed: None }
    }

    /// Takes note of a search, unless an earlier case is still at work. `written` counts cases.
    pub fn hear(&mut self, search: Search, written: usize) {
        let expanded = search.progress.expanded;
        let since = match &self.followed {
            Some(old) if (written..search.position).contains(&old.search.position) => return,
            Some(Followed { search: old, since })
                if old.position == search.position && old.progress.expanded <= expanded =>
            {
                *since
            }
            _ => (self.started.elapsed(), expanded),
        };
        self.followed = Some(Followed { search, since });
    }

    /// The text to show, if it is time for that. `done` counts cases, where there are several.
    pub fn refresh(&mut self, written: usize, done: Option<usize>) -> Option<String> {
        let now = self.started.elapsed();
        if now < self.next_refresh {
            return None;
        }
        self.next_refresh = now + REFRESH_TIME;
        let followed = self.followed.as_ref().filter(|it| it.search.position >= written);
        let mut parts = vec![format!("{:.1} s", now.as_secs_f64())];
        // Cases are counted only as their batch ends.
        let before = followed.map_or(0, |followed| followed.search.position);
        parts.extend(done.map(|done| counted(done.max(before) as u64, "case") + " done"));
        if let Some(Followed { search: Search { progress, unit, .. }, since }) = followed {
            let (time, bound) = (now - since.0, progress.lower_bound);
            let rate = (progress.expanded - since.1) as f64 / time.as_secs_f64();
            parts.push(counted(progress.expanded, "state"));
            parts.extend((time > REFRESH_TIME).then(|| format!("{}/s", grouped(rate as u64))));
            parts.extend((bound > 0).then(|| format!("cost ≥ {}", unit.show(bound))));
        }
        parts.push(bytes(memory_in_use()));
        Some(clip(&parts.join(" · "), self.width))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_earliest_search_is_followed_until_its_case_is_written() {
        let mut line = StatusLine::new(200, Instant::now());
        let mut shown = |position, expanded, written| {
            let progress = Progress { expanded, ..Progress::default() };
            line.hear(Search { position, progress, unit: Unit::Whole }, written);
            line.next_refresh = Duration::ZERO;
            line.refresh(written, Some(written)).unwrap()
        };
        assert!(shown(300, 7, 255).contains("300 cases done · 7 states"));
        assert!(shown(301, 8, 255).contains("300 cases done · 7 states"));
        assert!(shown(301, 9, 301).contains("301 cases done · 9 states"));
    }
}
