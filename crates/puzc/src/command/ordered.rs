//! Puts the output of batches that run side by side back in the order of their cases.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use puzc::Diagnostic;

use super::console::Console;

/// Batches that are early wait for their turn once this much is held, or output could fill the memory.
const MOST_HELD: usize = 4 << 20;

/// Output that has yet to reach the console.
#[derive(Default)]
struct Draft {
    text: String,
    /// Each with the length of the text that comes before it.
    diagnostics: Vec<(usize, Diagnostic)>,
}

impl Draft {
    fn bytes(&self) -> usize {
        const USUAL_DIAGNOSTIC: usize = 512;
        size_of::<Self>() + self.text.capacity() + self.diagnostics.len() * USUAL_DIAGNOSTIC
    }
}

pub struct Desk<'a> {
    pub console: &'a mut Console,
    /// How many cases have been written out.
    pub position: usize,
    /// Finished batches, by the position of their start, with that of their end.
    waiting: BTreeMap<usize, (usize, Draft)>,
    waiting_bytes: usize,
}

pub struct Ordered<'a> {
    desk: Mutex<Desk<'a>>,
    advanced: Condvar,
}

/// The output of one batch.
pub struct Page<'a, 'c> {
    ordered: &'a Ordered<'c>,
    /// How many cases come before it.
    pub position: usize,
    draft: Draft,
    /// Whether writing may wait for this batch's turn.
    pub may_wait: bool,
}

impl<'c> Ordered<'c> {
    pub fn new(console: &'c mut Console) -> Self {
        let desk = Desk { console, position: 0, waiting: BTreeMap::new(), waiting_bytes: 0 };
        Self { desk: Mutex::new(desk), advanced: Condvar::new() }
    }

    /// For the batch that begins after `position` cases.
    pub fn page(&self, position: usize) -> Page<'_, 'c> {
        Page { ordered: self, position, draft: Draft::default(), may_wait: false }
    }

    pub fn desk(&self) -> MutexGuard<'_, Desk<'c>> {
        self.desk.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The desk, once it is that batch's turn or there is room to hold `bytes` more.
    fn desk_with_room(&self, position: usize, bytes: usize) -> MutexGuard<'_, Desk<'c>> {
        let must_wait =
            |desk: &mut Desk| desk.position != position && desk.waiting_bytes + bytes > MOST_HELD;
        self.advanced.wait_while(self.desk(), must_wait).unwrap_or_else(PoisonError::into_inner)
    }

    /// `None` while another thread is at it, and perhaps stuck on a full pipe.
    pub fn try_desk(&self) -> Option<MutexGuard<'_, Desk<'c>>> {
        self.desk.try_lock().ok()
    }
}

impl Desk<'_> {
    fn write_out(&mut self, draft: &mut Draft) {
        let mut written = 0;
        for (before, diagnostic) in draft.diagnostics.drain(..) {
            self.console.print(&draft.text[written..before]);
            self.console.diagnose(&diagnostic);
            written = before;
        }
        self.console.print(&draft.text[written..]);
        draft.text.clear();
    }
}

impl Page<'_, '_> {
    pub fn diagnose(&mut self, diagnostic: Diagnostic) {
        self.draft.diagnostics.push((self.draft.text.len(), diagnostic));
    }

    /// Passes on what is written so far, if it is this batch's turn.
    pub fn offer(&mut self) {
        let mut desk = match self.may_wait {
            true => self.ordered.desk_with_room(self.position, self.draft.bytes()),
            false => self.ordered.desk(),
        };
        if desk.position == self.position {
            desk.write_out(&mut self.draft);
        }
    }

    /// The next batch begins at `end`.
    pub fn finish(&mut self, end: usize) {
        let desk = &mut *self.ordered.desk_with_room(self.position, self.draft.bytes());
        desk.waiting_bytes += self.draft.bytes();
        desk.waiting.insert(self.position, (end, std::mem::take(&mut self.draft)));
        while let Some((end, mut draft)) = desk.waiting.remove(&desk.position) {
            desk.waiting_bytes -= draft.bytes();
            desk.write_out(&mut draft);
            desk.position = end;
        }
        desk.console.flush_if_due();
        self.ordered.advanced.notify_all();
    }
}

impl fmt::Write for Page<'_, '_> {
    #[inline]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        const OFFERED_EVERY: usize = 64 << 10;
        let before = self.draft.text.len();
        self.draft.text.push_str(text);
        if before / OFFERED_EVERY != self.draft.text.len() / OFFERED_EVERY {
            self.offer();
        }
        Ok(())
    }
}
