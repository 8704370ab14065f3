//! The flags that several commands share.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Global {
    /// Threads to use [default: one for each core]
    #[arg(short, long, global = true, value_name = "N", value_parser = threads)]
    pub jobs: Option<NonZero<usize>>,
    /// The JDK [default: JAVA_HOME, else java on PATH]
    #[arg(long, global = true, value_name = "DIR")]
    pub jdk: Option<PathBuf>,
    /// Neither read nor write the cache
    #[arg(long, global = true)]
    pub no_cache: bool,
    /// Stop rules that run longer than this: seconds, or 500ms, 2m, 1h
    #[arg(long, global = true, value_name = "TIME", value_parser = duration)]
    pub timeout: Option<Duration>,
    /// Stop rules that need more memory than this: MiB, or 512M, 4G
    #[arg(long, global = true, value_name = "SIZE", value_parser = size)]
    pub max_memory: Option<usize>,
}

const THREAD_LIMIT: usize = 1024;

fn threads(text: &str) -> Result<NonZero<usize>, String> {
    if matches!(text, "auto" | "0") {
        return Ok(std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN));
    }
    let number = text.parse().ok().filter(|number: &NonZero<usize>| number.get() <= THREAD_LIMIT);
    number.ok_or(format!("expected a number from 1 to {THREAD_LIMIT}, or `auto`"))
}

/// A positive number, times the factor of the unit that follows it.
fn quantity(text: &str, factor: fn(&str) -> Option<f64>) -> Option<f64> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let number: f64 = number.trim().parse().ok().filter(|number| *number > 0.0)?;
    Some(number * factor(&unit.to_lowercase())?)
}

/// Reads the value of any flag that takes a time.
pub fn duration(text: &str) -> Result<Duration, String> {
    let seconds = quantity(text, |unit| match unit {
        "ms" => Some(0.001),
        "" | "s" => Some(1.0),
        "m" | "min" => Some(60.0),
        "h" => Some(3600.0),
        _ => None,
    });
    // The bound keeps a deadline within what the clock can hold.
    let duration = seconds.map(|seconds| Duration::from_secs_f64(seconds.min(u32::MAX.into())));
    duration.ok_or("expected a time such as 30, 500ms, 2m or 1h".into())
}

/// Reads the value of any flag that takes an amount of memory, as bytes.
pub fn size(text: &str) -> Result<usize, String> {
    let bytes = quantity(text, |unit| match unit {
        "k" | "kb" | "kib" => Some(1024.0),
        "" | "m" | "mb" | "mib" => Some(1024f64.powi(2)),
        "g" | "gb" | "gib" => Some(1024f64.powi(3)),
        _ => None,
    });
    bytes.map(|bytes| bytes as usize).ok_or("expected a size such as 512M or 4G".into())
}
