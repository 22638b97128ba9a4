//! What is set once for the whole process: its threads and its signals.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use puzc::Options;

use super::Exit;

/// Sizes rayon's pool through the environment, since building it would start its threads even
/// for a puzzle that never needs them: 32 take 0.7 ms, and an easy puzzle about 1 ms.
/// No other thread may be running yet.
pub fn configure_threads(options: &mut Options) {
    let threads = options.thread_count();
    options.threads = std::num::NonZeroUsize::new(threads);
    // SAFETY: no other thread is running, so none can be reading the environment.
    unsafe {
        std::env::set_var("RAYON_NUM_THREADS", threads.to_string());
        std::env::set_var("RUST_MIN_STACK", puzc::STACK_SIZE.to_string());
    }
}

/// Under `ulimit -v`, an allocation that no budget was asked about may fail, and that aborts.
/// It is still a limit.
#[cfg(unix)]
pub fn report_aborts_as_limits() {
    if puzc::address_space().is_some() {
        let (abort, always) = (signal_hook::consts::SIGABRT, Arc::new(AtomicBool::new(true)));
        let _ = signal_hook::flag::register_conditional_shutdown(abort, Exit::Limit.code(), always);
    }
}

/// The first Ctrl-C sets the flag. A later one gives up on stopping cleanly.
pub fn catch_interrupt(flag: &Arc<AtomicBool>) {
    /// Some programs send the signal twice at once.
    const PATIENCE: Duration = Duration::from_millis(500);
    let flag = Arc::clone(flag);
    let mut first = None;
    // Where no handler can be set, Ctrl-C simply ends the process.
    let _ = ctrlc::set_handler(move || {
        flag.store(true, Relaxed);
        if first.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
            Exit::Limit.now();
        }
    });
}
