//! How much time and memory an evaluation may take.

use std::sync::OnceLock;
use std::time::Duration;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(300);
/// Where the system does not say how much there is.
const DEFAULT_MEMORY: usize = 4 << 30;

/// For one evaluation. None means the default, five minutes or half of the memory; zero means no limit.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    pub timeout: Option<Duration>,
    /// In bytes, of relations, indexes and new texts.
    pub max_memory: Option<usize>,
}

impl Limits {
    pub(in crate::datalog) fn time(self) -> Duration {
        self.timeout.map_or(DEFAULT_TIMEOUT, |timeout| if timeout.is_zero() { Duration::MAX } else { timeout })
    }

    pub(in crate::datalog) fn bytes(self) -> usize {
        static DEFAULT: OnceLock<usize> = OnceLock::new();
        match self.max_memory {
            None => *DEFAULT.get_or_init(|| default_memory(|path| std::fs::read_to_string(path).ok())),
            Some(0) => usize::MAX,
            Some(bytes) => bytes,
        }
    }
}

/// Half of what the machine or the container has, or a third of what `ulimit` allows, as that counts stacks and
/// what is only reserved too.
fn default_memory(read: impl Fn(&str) -> Option<String>) -> usize {
    let number = |path, label| {
        let text = read(path)?;
        text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse::<usize>().ok()
    };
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
