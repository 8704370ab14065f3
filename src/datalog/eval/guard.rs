//! What stops an evaluation: its limits, the user, or a fault.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::datalog::rule::Rule;
use crate::diagnostic::{Diagnostic, Span};
use crate::symbol::Symbol;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(300);
const DEFAULT_MEMORY: usize = 4 << 30;
const WARNING_LIMIT: usize = 20;

/// For one evaluation. None means the default, five minutes or half of the memory; zero means no limit.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    pub timeout: Option<Duration>,
    /// In bytes, of relations and indexes.
    pub max_memory: Option<usize>,
}

#[derive(Clone, Debug)]
pub enum Halt {
    Cancelled,
    Timeout,
    Memory,
    /// The evaluation was only a try.
    Allowance,
    Fault(Span, String),
}

pub struct Guard {
    started: Instant,
    timeout: Duration,
    max_memory: usize,
    cancelled: Arc<AtomicBool>,
    /// Bytes of finished relations, their indexes, and new texts.
    pub kept: AtomicUsize,
    /// Bytes of the relations that are growing.
    pub working: AtomicUsize,
    /// What `working` may reach.
    pub allowance: usize,
    warnings: Mutex<Vec<Diagnostic>>,
    patterns: Mutex<FxHashMap<Symbol, Result<Regex, String>>>,
}

/// Half of what the machine or the container has, where the system says so.
fn default_memory() -> usize {
    static BYTES: OnceLock<usize> = OnceLock::new();
    let number =
        |path, word: usize| std::fs::read_to_string(path).ok()?.split_whitespace().nth(word)?.parse::<usize>().ok();
    *BYTES.get_or_init(|| {
        let sizes =
            [number("/proc/meminfo", 1).map(|kibibytes| kibibytes << 10), number("/sys/fs/cgroup/memory.max", 0)];
        sizes.into_iter().flatten().min().map_or(DEFAULT_MEMORY, |bytes| bytes / 2)
    })
}

impl Guard {
    pub fn new(limits: Limits, cancelled: Arc<AtomicBool>, kept: usize) -> Self {
        Self {
            started: Instant::now(),
            timeout: limits
                .timeout
                .map_or(DEFAULT_TIMEOUT, |timeout| if timeout.is_zero() { Duration::MAX } else { timeout }),
            max_memory: limits
                .max_memory
                .map_or_else(default_memory, |bytes| if bytes == 0 { usize::MAX } else { bytes }),
            cancelled,
            kept: kept.into(),
            working: 0.into(),
            allowance: usize::MAX,
            warnings: Mutex::default(),
            patterns: Mutex::default(),
        }
    }

    /// Whether to go on, if that takes `more` bytes.
    pub fn check(&self, more: usize) -> Result<(), Halt> {
        let working = self.working.load(Relaxed);
        if self.cancelled.load(Relaxed) {
            Err(Halt::Cancelled)
        } else if working > self.allowance {
            Err(Halt::Allowance)
        } else if self.kept.load(Relaxed) + working + more > self.max_memory {
            Err(Halt::Memory)
        } else if self.started.elapsed() > self.timeout {
            Err(Halt::Timeout)
        } else {
            Ok(())
        }
    }

    /// The error for a halt while `rule` ran, whose relation had `rows` by then.
    pub fn complain(&self, halt: Halt, rule: &Rule, rows: usize) -> Diagnostic {
        let (code, limit, flag) = match halt {
            Halt::Fault(span, message) => return Diagnostic::error("evaluation", message).at(&rule.source, span, ""),
            Halt::Allowance => return Diagnostic::error("allowance", ""),
            Halt::Cancelled => {
                self.cancelled.store(false, Relaxed);
                return Diagnostic::error("cancelled", format!("cancelled while evaluating `{}`", rule.label));
            }
            Halt::Timeout => ("timeout", format!("time limit of {:?}", self.timeout), "--timeout"),
            Halt::Memory => (
                "memory",
                format!("memory limit of {:.0} MiB", self.max_memory as f64 / f64::from(1 << 20)),
                "--max-memory",
            ),
        };
        Diagnostic::error(code, format!("evaluating `{}` went over the {limit}", rule.label))
            .at(&rule.source, rule.span, format!("stopped here, at {rows} rows"))
            .help("look for atoms that share no variable, or for recursion that computes ever new values")
            .help(format!("`{flag}` sets the limit; 0 lifts it"))
    }

    pub fn warn(&self, warning: Diagnostic) {
        let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        if warnings.len() < WARNING_LIMIT && !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        let mut warnings = std::mem::take(self.warnings.get_mut().unwrap_or_else(PoisonError::into_inner));
        warnings.sort_by(|left, right| left.message().cmp(right.message()));
        warnings
    }

    /// An expression that matches whole texts only, or what is wrong with the pattern.
    pub fn pattern(&self, pattern: Symbol) -> Result<Regex, String> {
        let compile = || {
            // The pattern is tried alone first, lest it close our bracket.
            let whole = Regex::new(pattern.as_str()).and_then(|_| Regex::new(&format!("^(?:{pattern})$")));
            whole.map_err(|error| {
                error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ").to_owned()
            })
        };
        self.patterns.lock().unwrap_or_else(PoisonError::into_inner).entry(pattern).or_insert_with(compile).clone()
    }
}
