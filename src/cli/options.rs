//! The flags that several commands share.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use super::Console;
use super::console::Lent;
use crate::diagnostic::{Diagnostic, Result};
use crate::java;
use crate::limits::Limits;
use crate::workspace::Setup;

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
    /// Stop after this long: seconds, or 500ms, 2m, 1h; 0 for never [default: 5m for rules]
    #[arg(long, global = true, value_name = "TIME", value_parser = |text: &str| or_zero(text, duration))]
    pub timeout: Option<Duration>,
    /// Stop at this much memory: MiB, or 512M, 4G; 0 for never [default: half of all for rules]
    #[arg(long, global = true, value_name = "SIZE", value_parser = |text: &str| or_zero(text, size))]
    pub max_memory: Option<usize>,
}

impl Global {
    pub fn limits(&self) -> Limits {
        Limits { timeout: self.timeout, max_memory: self.max_memory }
    }
}

// A doc comment here would become the help of each command that has these flags.
#[derive(Clone, Default, clap::Args)]
pub struct Sources {
    /// Source folders, .java, .class, .jar, .war and .zip files, and folders written by `export`
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Your own rules and patterns
    #[arg(long, value_name = "FILE_OR_DIR", help_heading = READING)]
    pub rules: Vec<PathBuf>,
    /// Libraries to resolve names in, and not to report on; a list as for `java -cp`
    #[arg(long, value_name = "PATHS", help_heading = READING)]
    pub classpath: Vec<PathBuf>,
    /// Read only the files that match
    #[arg(long, value_name = "GLOB", help_heading = READING)]
    pub include: Vec<String>,
    /// Leave out the files that match
    #[arg(long, value_name = "GLOB", help_heading = READING)]
    pub exclude: Vec<String>,
    /// Count the files that match as main, test or generated code
    #[arg(long = "source-set", value_name = "SET=GLOB", help_heading = READING)]
    pub source_sets: Vec<String>,
    /// The encoding of the sources [default: found out for each file]
    #[arg(long, value_name = "NAME", help_heading = READING)]
    pub encoding: Option<String>,
}

const READING: &str = "What is read";

impl Sources {
    pub fn setup(&self, console: &Console) -> Setup {
        let Self { paths, rules, classpath, include, exclude, source_sets, encoding } = self.clone();
        let (jdk, use_cache) = (console.global.jdk.clone(), !console.global.no_cache);
        let java = java::Inputs { paths, classpath, jdk, encoding, include, exclude, source_sets, use_cache };
        Setup { java, rules, limits: console.global.limits() }
    }

    /// The workspace of the paths; at the prompt, where there are none, the session's.
    pub fn load<'c>(&self, console: &'c Console) -> Result<Lent<'c>> {
        let workspace = self.load_if_any(console)?;
        if !workspace.has_program() {
            let error = Diagnostic::error("usage", "no PATH was given");
            return Err(error.help("name a source folder, an archive, or a folder written by `export`"));
        }
        Ok(workspace)
    }

    /// As [`Self::load`], for a command that can do without Java.
    pub fn load_if_any<'c>(&self, console: &'c Console) -> Result<Lent<'c>> {
        let filters = [&self.include, &self.exclude, &self.source_sets];
        let says_how = filters.iter().any(|filter| !filter.is_empty()) || self.encoding.is_some();
        if self.paths.is_empty() && (says_how || !self.classpath.is_empty()) {
            return Err(Diagnostic::error("usage", "the options say how to read Java, but no PATH was given"));
        }
        console.workspace(&self.setup(console))
    }
}

// What a goal is asked of.
#[derive(clap::Args)]
pub struct Subject {
    #[command(flatten)]
    sources: Sources,
    /// A recorded run, whose events become facts too; PATH may then be left out
    #[arg(long, value_name = "FILE", help_heading = READING)]
    trace: Option<PathBuf>,
}

impl Subject {
    pub fn load<'c>(&self, console: &'c Console) -> Result<Lent<'c>> {
        if self.trace.is_some() || console.in_session() {
            self.load_if_any(console)
        } else {
            self.sources.load(console)
        }
    }

    pub fn load_if_any<'c>(&self, console: &'c Console) -> Result<Lent<'c>> {
        let mut workspace = self.sources.load_if_any(console)?;
        if let Some(trace) = &self.trace {
            workspace.load_trace(trace, console)?;
        }
        Ok(workspace)
    }
}

const THREAD_LIMIT: usize = 1024;

fn threads(text: &str) -> Result<NonZero<usize>, String> {
    if matches!(text, "auto" | "0") {
        return Ok(std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN));
    }
    let number = text.parse().ok().filter(|number: &NonZero<usize>| number.get() <= THREAD_LIMIT);
    number.ok_or(format!("expected a number from 1 to {THREAD_LIMIT}, or `auto`"))
}

fn or_zero<T: Default>(text: &str, read: fn(&str) -> Result<T, String>) -> Result<T, String> {
    if text == "0" { Ok(T::default()) } else { read(text) }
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
