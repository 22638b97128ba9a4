//! Hands a sequence of tasks to threads, in batches that are long for quick tasks and short for slow.
//!
//! These are not rayon's threads: one of those, while it waits inside a search, could steal a
//! whole other case and keep the first waiting past its time limit.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

/// The evaluator recurses on the depth of expressions, which the compiler bounds.
pub const STACK_SIZE: usize = 16 << 20;

const LONGEST_BATCH: usize = 512;
/// Long enough to hide the cost of taking turns, short enough to keep the threads level.
const BATCH_TIME: Duration = Duration::from_micros(250);

/// Consecutive tasks for one thread. Those that it has no time for go back to the others.
pub struct Batch<T> {
    /// The place of the next task in the whole sequence, from 0.
    pub position: usize,
    /// Whether so few tasks follow that some threads will soon be idle.
    pub is_near_the_end: bool,
    tasks: VecDeque<T>,
    begun: Option<Instant>,
}

impl<T> Iterator for Batch<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        match self.begun {
            None => self.begun = Some(Instant::now()),
            Some(begun) if self.tasks.is_empty() || begun.elapsed() > 4 * BATCH_TIME => {
                return None;
            }
            Some(_) => {}
        }
        self.position += 1;
        self.tasks.pop_front()
    }
}

struct Queue<'a, T> {
    source: &'a mut (dyn Iterator<Item = T> + Send),
    /// Drawn from the source, and not yet given out.
    ahead: VecDeque<T>,
    /// The position of the first of those.
    position: usize,
    /// The ends of batches that turned out slow, by position.
    returned: BTreeMap<usize, T>,
    workers: usize,
}

struct Crew<'a, T> {
    queue: Mutex<Queue<'a, T>>,
    threads: usize,
    work: &'a (dyn Fn(&mut Batch<T>) + Sync),
}

/// Works through the tasks on this thread, and on others only while more tasks are waiting.
pub fn spread<T: Send>(
    tasks: impl Iterator<Item = T> + Send,
    threads: usize,
    work: &(dyn Fn(&mut Batch<T>) + Sync),
) {
    let source = &mut tasks.fuse();
    let queue = Queue {
        source,
        ahead: VecDeque::new(),
        position: 0,
        returned: BTreeMap::new(),
        workers: 1,
    };
    let crew = Crew { queue: Mutex::new(queue), threads, work };
    thread::scope(|scope| crew.serve(scope));
}

impl<'a, T: Send> Crew<'a, T> {
    fn serve<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>) {
        let mut length = 1;
        while let Some(mut batch) = self.take(length, scope) {
            (self.work)(&mut batch);
            let was_quick = batch.begun.is_some_and(|begun| begun.elapsed() < BATCH_TIME);
            length = if was_quick { length * 2 } else { length / 2 }.clamp(1, LONGEST_BATCH);
            if !batch.tasks.is_empty() {
                self.queue().returned.extend((batch.position..).zip(batch.tasks));
                length = 1;
            }
        }
    }

    fn take<'scope>(
        &'scope self,
        length: usize,
        scope: &'scope Scope<'scope, '_>,
    ) -> Option<Batch<T>> {
        let mut guard = self.queue();
        let queue = &mut *guard;
        let (position, tasks) = match queue.returned.pop_first() {
            Some((position, task)) => (position, VecDeque::from([task])),
            None => {
                let missing = (length + self.threads).saturating_sub(queue.ahead.len());
                queue.ahead.extend((&mut *queue.source).take(missing));
                let count = queue.ahead.len().saturating_sub(self.threads).max(1).min(length);
                let tasks: VecDeque<_> =
                    queue.ahead.drain(..count.min(queue.ahead.len())).collect();
                queue.position += tasks.len();
                (queue.position - tasks.len(), tasks)
            }
        };
        if tasks.is_empty() {
            queue.workers -= 1;
            return None;
        }
        let waiting = queue.ahead.len() + queue.returned.len();
        if waiting > 0 && queue.workers < self.threads {
            let helper = thread::Builder::new().stack_size(STACK_SIZE);
            queue.workers += usize::from(helper.spawn_scoped(scope, || self.serve(scope)).is_ok());
        }
        Some(Batch { position, is_near_the_end: waiting < self.threads, tasks, begun: None })
    }

    fn queue(&self) -> MutexGuard<'_, Queue<'a, T>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_task_is_done_once_and_knows_its_position() {
        for (count, threads) in [(0, 2), (1, 4), (3, 1), (5000, 1), (5000, 3)] {
            let done = Mutex::new(vec![]);
            spread(0..count, threads, &|batch| {
                while let Some(task) = batch.next() {
                    assert_eq!(batch.position, task + 1);
                    if task % 1000 == 700 {
                        thread::sleep(8 * BATCH_TIME);
                    }
                    done.lock().unwrap().push(task);
                }
            });
            let mut done = done.into_inner().unwrap();
            done.sort_unstable();
            assert_eq!(done, Vec::from_iter(0..count));
        }
    }
}
