//! How much memory the process holds, and how much it may.

use std::sync::LazyLock;

use search_core::Limit;
use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

const MEGABYTE: u64 = 1 << 20;

/// The bytes that `ulimit -v` allows. An allocation past them would abort the process.
pub fn address_space() -> Option<u64> {
    static BYTES: LazyLock<Option<u64>> = LazyLock::new(|| {
        cfg_select! {
            unix => rustix::process::getrlimit(rustix::process::Resource::As).current,
            _ => None,
        }
    });
    *BYTES
}

/// Most of what the machine or its container has free.
static DEFAULT_LIMIT: LazyLock<u64> = LazyLock::new(|| {
    let Ok(mut system) = System::new() else { return u64::MAX };
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let own_group = sysinfo::get_current_pid().ok().and_then(|own| {
        let only_own = ProcessesToUpdate::Some(&[own]);
        system.refresh_processes_specifics(
            only_own,
            false,
            ProcessRefreshKind::nothing().without_tasks(),
        );
        system.process(own)?.cgroup_limits()
    });
    // A group's own figure for what is free counts the file cache as taken.
    let groups = own_group.into_iter().chain(system.cgroup_limits());
    let free_in_groups = groups.map(|group| group.total_memory.saturating_sub(group.rss));
    let free = free_in_groups.chain(Some(system.available_memory()).filter(|&free| free > 0)).min();
    free.map_or(u64::MAX, |free| (free + memory_in_use()) / 8 * 7)
});

/// The bytes of real memory that the process holds.
pub fn memory_in_use() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

/// What the process would hold with `bytes` more, if it may.
pub fn admit(bytes: u64, limit: Option<u64>) -> Result<u64, Limit> {
    /// Below this, the default is not worth looking up.
    const ALWAYS_FREE: u64 = 24 * MEGABYTE;
    let Some(stats) = memory_stats::memory_stats() else { return Ok(bytes) };
    let real = bytes.saturating_add(stats.physical_mem as u64);
    let mapped = bytes.saturating_add(stats.virtual_mem as u64);
    // Memory goes on filling between one look at the gauge and the next.
    let is_under = |limit: u64| real <= limit - (limit / 16).min(8 * MEGABYTE);
    let fits = limit.map_or_else(|| real <= ALWAYS_FREE || is_under(*DEFAULT_LIMIT), is_under);
    // The allocator takes address space for small blocks in big pieces, without asking us.
    let spare = |space: u64| (space / 4).min(192 * MEGABYTE);
    let can_be_mapped = address_space().is_none_or(|space| mapped <= space - spare(space));
    if fits && can_be_mapped { Ok(real) } else { Err(Limit::Memory) }
}

/// Each thread maps a stack and a heap of its own, which must leave room under `ulimit -v`.
pub fn most_threads() -> usize {
    const SENSIBLE: u64 = 1024;
    address_space().map_or(SENSIBLE, |space| (space / (640 * MEGABYTE)).clamp(1, SENSIBLE)) as usize
}

/// Hands freed memory back to the system, so that the gauge does not hold it against the next search.
/// Without this, a compared search seems to need up to a third less than it does.
pub fn release() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it touches only the allocator's free lists, under the allocator's own locks.
    unsafe {
        libc::malloc_trim(0);
    }
}
