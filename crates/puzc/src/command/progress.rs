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
    /// The case that is being followed, with its count of states at a recent time.
    sample: Option<(usize, u64, Duration)>,
}

/// A search as it stands.
pub struct Search {
    pub case: usize,
    pub progress: Progress,
    pub unit: Unit,
}

impl StatusLine {
    pub fn new(width: usize, started: Instant) -> Self {
        Self { width, started, next_refresh: QUIET_TIME, sample: None }
    }

    /// The text to show, if it is time for that. `done` counts cases, where there are several.
    pub fn refresh(&mut self, search: Option<Search>, done: Option<usize>) -> Option<String> {
        let now = self.started.elapsed();
        let rate = search.as_ref().and_then(|search| self.rate(search, now));
        if now < self.next_refresh {
            return None;
        }
        self.next_refresh = now + REFRESH_TIME;
        let mut parts = vec![format!("{:.1} s", now.as_secs_f64())];
        parts.extend(done.map(|done| counted(done as u64, "case") + " done"));
        if let Some(Search { progress, unit, .. }) = search {
            parts.push(counted(progress.expanded, "state"));
            parts.extend(rate.map(|rate| format!("{}/s", grouped(rate))));
            let bound = progress.lower_bound;
            parts.extend((bound > 0).then(|| format!("cost ≥ {}", unit.show(bound))));
        }
        parts.push(bytes(memory_in_use()));
        Some(clip(&parts.join(" · "), self.width))
    }

    /// States a second, since this search was first seen.
    fn rate(&mut self, search: &Search, now: Duration) -> Option<u64> {
        let expanded = search.progress.expanded;
        match self.sample {
            Some((case, before, then)) if case == search.case && before <= expanded => {
                let rate = (expanded - before) as f64 / (now - then).as_secs_f64();
                (now - then > REFRESH_TIME).then_some(rate as u64)
            }
            _ => {
                self.sample = Some((search.case, expanded, now));
                None
            }
        }
    }
}
