//! Sets of events that must not all happen. Each is watched at two events that do not hold yet.

use super::{Clash, Propagator, Reason};
use crate::lists::Lists;
use crate::propagate::Event;

#[derive(Clone, Default)]
pub struct Nogoods {
    /// The first two events of each are the watched ones.
    pub events: Lists<Event>,
    /// How many levels each spanned when it was learnt; 0 for one that must be kept.
    glues: Vec<u32>,
    /// For each event. Empty until there is a nogood.
    watches: Vec<Vec<Watch>>,
}

#[derive(Clone, Copy)]
struct Watch {
    nogood: u32,
    /// Another of its events. While that is ruled out, the nogood need not be read.
    blocker: Event,
}

impl Propagator<'_> {
    /// Adds a nogood while no decision stands. Returns `false` at a dead end.
    pub fn add_nogood(&mut self, events: &[Event], glue: u32) -> bool {
        if events.iter().any(|event| self.holds(event.opposite())) {
            return true;
        }
        let open: Vec<_> = events.iter().copied().filter(|&event| !self.holds(event)).collect();
        match open[..] {
            [] => return false,
            [one] => return self.assert(one.opposite(), Reason::Decision).is_ok(),
            _ => self.watch(&open, glue),
        };
        true
    }

    /// Adds a nogood of which all events but the first hold, the second being the latest of those.
    pub fn learn(&mut self, events: &[Event], glue: u32) -> Result<(), Clash> {
        let reason = if events.len() > 1 {
            Reason::Nogood(self.watch(events, glue))
        } else {
            Reason::Decision
        };
        self.assert(events[0].opposite(), reason)?;
        self.propagate()
    }

    /// Drops the less useful half of the learnt nogoods, while no decision stands.
    pub fn forget(&mut self) -> bool {
        const ALWAYS_USEFUL: u32 = 3;
        let Nogoods { events, glues, .. } = std::mem::take(&mut self.nogoods);
        let mut ranked: Vec<_> = (0..glues.len()).rev().collect();
        ranked.sort_by_key(|&nogood| glues[nogood]);
        let kept = ranked.partition_point(|&nogood| glues[nogood] <= ALWAYS_USEFUL);
        ranked.truncate(kept.midpoint(ranked.len()));
        ranked.sort_unstable();
        self.work += events.items().len() as u64 / 4;
        ranked.into_iter().all(|nogood| self.add_nogood(&events[nogood], glues[nogood]))
            && self.propagate().is_ok()
    }

    fn watch(&mut self, events: &[Event], glue: u32) -> u32 {
        let nogoods = &mut self.nogoods;
        nogoods.watches.resize(self.places.len(), vec![]);
        let nogood = nogoods.events.push(events.iter().copied()) as u32;
        nogoods.glues.push(glue);
        nogoods.watches[events[0].index()].push(Watch { nogood, blocker: events[1] });
        nogoods.watches[events[1].index()].push(Watch { nogood, blocker: events[0] });
        nogood
    }

    #[inline]
    pub(super) fn visit_nogoods(&mut self, event: Event) -> Result<(), Clash> {
        if self.nogoods.watches.get(event.index()).is_none_or(Vec::is_empty) {
            return Ok(());
        }
        let mut watches = std::mem::take(&mut self.nogoods.watches[event.index()]);
        self.work += watches.len() as u64 / 2;
        let mut result = Ok(());
        watches.retain_mut(|watch| {
            if result.is_err() || self.holds(watch.blocker.opposite()) {
                return true;
            }
            let stays = !self.move_watch(event, watch);
            if stays {
                result = self.assert(watch.blocker.opposite(), Reason::Nogood(watch.nogood));
            }
            stays
        });
        self.nogoods.watches[event.index()] = watches;
        result
    }

    /// Watches another event in place of one that now holds, if that is needed and there is one.
    /// The blocker becomes the other watched event.
    #[inline]
    fn move_watch(&mut self, event: Event, watch: &mut Watch) -> bool {
        let nogood = watch.nogood as usize;
        let events = &self.nogoods.events[nogood];
        let place = usize::from(events[1] == event);
        watch.blocker = events[1 - place];
        if self.holds(watch.blocker.opposite()) {
            return false;
        }
        let Some(other) = (2..events.len()).find(|&at| !self.holds(events[at])) else {
            return false;
        };
        let replacement = events[other];
        self.nogoods.watches[replacement.index()].push(*watch);
        self.nogoods.events[nogood].swap(place, other);
        true
    }
}
