//! How much time and memory a job may take, and what stops it.

mod units;
mod watch;

use std::sync::OnceLock;
use std::time::Duration;

pub use self::units::{duration, size};
pub use self::watch::{Watch, check, checkpoint, enter_stage, paused, stop};
use crate::diagnostic::Diagnostic;

/// Generated Java nests deeply, and so does the code that walks it.
pub const STACK_BYTES: usize = 64 << 20;
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(300);
/// Where the system does not say how much there is.
const DEFAULT_MEMORY: usize = 4 << 30;

/// Zero means no limit. None leaves a job unlimited, and gives each evaluation of rules five minutes or half of the memory.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    pub timeout: Option<Duration>,
    /// In bytes.
    pub max_memory: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub enum Stop {
    Cancelled,
    /// With the limit that was reached.
    Timeout(Duration),
    Memory(usize),
}

impl Stop {
    /// `activity` is such as "searching for assignments".
    pub fn error(self, activity: &str) -> Diagnostic {
        let (code, limit, flag) = match self {
            Self::Cancelled => return Diagnostic::error("cancelled", format!("cancelled while {activity}")),
            Self::Timeout(limit) => ("timeout", format!("time limit of {limit:?}"), "--timeout"),
            Self::Memory(limit) => {
                let mebibytes = (limit as f64 / f64::from(1 << 20) * 10.0).round() / 10.0;
                ("memory", format!("memory limit of {mebibytes} MiB"), "--max-memory")
            }
        };
        Diagnostic::error(code, format!("{activity} went over the {limit}"))
            .help(format!("`{flag}` sets the limit; 0 lifts it"))
    }
}

impl Limits {
    pub fn time(self) -> Duration {
        self.timeout.map_or(DEFAULT_TIMEOUT, |timeout| if timeout.is_zero() { Duration::MAX } else { timeout })
    }

    pub fn bytes(self) -> usize {
        static DEFAULT: OnceLock<usize> = OnceLock::new();
        match self.max_memory {
            None => *DEFAULT.get_or_init(|| default_memory(|path| std::fs::read_to_string(path).ok())),
            Some(0) => usize::MAX,
            Some(bytes) => bytes,
        }
    }
}

fn number_after(label: &str, text: &str) -> Option<usize> {
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

/// The bytes that the process holds, without the files that it maps. Only Linux tells.
fn memory_in_use() -> Option<usize> {
    number_after("RssAnon:", &std::fs::read_to_string("/proc/self/status").ok()?).map(|kibibytes| kibibytes << 10)
}

/// Gives freed memory back to the system now. The allocator would keep it for a while, though large blocks cannot use it.
pub fn release_freed_memory() {
    // SAFETY: the call has no precondition.
    unsafe { libmimalloc_sys::mi_collect(true) }
}

/// Half of what the machine or the container has, or a third of what `ulimit` allows, as that counts stacks and
/// what is only reserved too.
fn default_memory(read: impl Fn(&str) -> Option<String>) -> usize {
    let number = |path, label| number_after(label, &read(path)?);
    let shares = [
        number("/proc/meminfo", "MemTotal:").map(|kibibytes| (kibibytes << 10) / 2),
        number("/sys/fs/cgroup/memory.max", "").map(|bytes| bytes / 2),
        number("/sys/fs/cgroup/memory/memory.limit_in_bytes", "").map(|bytes| bytes / 2),
        number("/proc/self/limits", "Max address space").map(|bytes| bytes / 3),
        number("/proc/self/limits", "Max data size").map(|bytes| bytes / 3),
    ];
    shares.into_iter().flatten().min().unwrap_or(DEFAULT_MEMORY)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_follows_the_tightest_bound() {
        let system = |container: &str, address_space: &str| {
            default_memory(|path| match path {
                "/proc/meminfo" => Some("MemTotal:  8000 kB\nMemFree:  10 kB".into()),
                "/sys/fs/cgroup/memory.max" => Some(container.into()),
                "/proc/self/limits" => Some(format!("Max data size  unlimited\nMax address space  {address_space}  9")),
                _ => None,
            })
        };
        assert_eq!(
            [system("max", "unlimited"), system("600", "unlimited"), system("600", "300")],
            [4_096_000, 300, 100]
        );
        assert_eq!(default_memory(|_| None), DEFAULT_MEMORY);
    }
}
