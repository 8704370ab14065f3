//! The flags that several commands share.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use super::{Console, Session};
use crate::diagnostic::{Diagnostic, Result};
use crate::java;
use crate::limits::{Limits, duration, size};
use crate::service::{Service, Setup};

#[derive(Clone, Default, clap::Args)]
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
    /// For a command at the prompt, whose own flags win over those that the prompt was started with.
    pub fn over(self, session: &Self) -> Self {
        Self {
            jobs: session.jobs,
            jdk: self.jdk.or_else(|| session.jdk.clone()),
            no_cache: self.no_cache || session.no_cache,
            timeout: self.timeout.or(session.timeout),
            max_memory: self.max_memory.or(session.max_memory),
        }
    }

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
    /// Set by the commands that have `--before`.
    #[arg(skip)]
    pub before: Option<PathBuf>,
}

const READING: &str = "What is read";

impl Sources {
    pub fn setup(&self, console: &Console) -> Setup {
        let Self { paths, rules, classpath, include, exclude, source_sets, encoding, before } = self.clone();
        let (jdk, use_cache) = (console.global.jdk.clone(), !console.global.no_cache);
        let java = java::Inputs {
            paths,
            classpath,
            jdk,
            encoding,
            include,
            exclude,
            source_sets,
            use_cache,
            ..Default::default()
        };
        Setup { java, rules, before, limits: console.global.limits() }
    }

    /// The service of the paths; at the prompt, where there are none, the session's.
    pub fn load<'s>(&self, session: &'s mut Session, console: &Console) -> Result<&'s mut Service> {
        let service = self.load_if_any(session, console)?;
        if !service.has_program() {
            let error = Diagnostic::error("usage", "no PATH was given");
            return Err(error.help("name a source folder, an archive, or a folder written by `export`"));
        }
        Ok(service)
    }

    /// As [`Self::load`], for a command that can do without Java.
    pub fn load_if_any<'s>(&self, session: &'s mut Session, console: &Console) -> Result<&'s mut Service> {
        let filters = [&self.include, &self.exclude, &self.source_sets];
        let says_how = filters.iter().any(|filter| !filter.is_empty()) || self.encoding.is_some();
        if self.paths.is_empty() && (says_how || !self.classpath.is_empty()) {
            return Err(Diagnostic::error("usage", "the options say how to read Java, but no PATH was given"));
        }
        session.service(&self.setup(console), console)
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
    /// An earlier version, for `BeforeCall` and the like: a folder, or a Git revision of the paths
    #[arg(long, value_name = "VERSION", help_heading = READING)]
    before: Option<PathBuf>,
}

impl Subject {
    fn sources(&self) -> Sources {
        Sources { before: self.before.clone(), ..self.sources.clone() }
    }

    pub fn load<'s>(&self, session: &'s mut Session, console: &Console) -> Result<&'s mut Service> {
        if self.trace.is_some() || session.is_at_prompt() {
            self.load_if_any(session, console)
        } else {
            self.sources().load(session, console)
        }
    }

    pub fn load_if_any<'s>(&self, session: &'s mut Session, console: &Console) -> Result<&'s mut Service> {
        let service = self.sources().load_if_any(session, console)?;
        if let Some(trace) = &self.trace {
            service.load_trace(trace, console)?;
        }
        Ok(service)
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
