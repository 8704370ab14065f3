//! What stops an evaluation: its limits, the user, or a fault.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use regex::Regex;
use rustc_hash::FxHashMap;

use super::pattern;
use crate::datalog::rule::{Rule, Variable};
use crate::diagnostic::Diagnostic;
use crate::limits::{self, Limits, Stop};
use crate::symbol::Symbol;

const WARNING_LIMIT: usize = 20;

#[derive(Clone, Debug)]
pub enum Halt {
    Stop(Stop),
    /// The evaluation was only a try.
    Allowance,
    /// The evaluation was only a try, and has had its time.
    Deadline,
    /// A plan has used up its budget, and would take about so many ticks in all.
    Overrun(f64),
    /// The variable that has no value, and why.
    Fault(Variable, String),
}

impl Halt {
    fn error(&self, activity: &str) -> Diagnostic {
        match self {
            Self::Stop(stop) => stop.error(activity),
            Self::Allowance | Self::Overrun(_) => Diagnostic::error("allowance", ""),
            Self::Deadline => Diagnostic::error("deadline", ""),
            Self::Fault(_, message) => Diagnostic::error("evaluation", message),
        }
    }
}

pub struct Guard {
    started: Instant,
    timeout: Duration,
    max_memory: usize,
    /// Bytes of finished relations, their indexes, and new texts.
    pub kept: AtomicUsize,
    /// Bytes of the relations that are growing.
    pub working: AtomicUsize,
    /// What `working` may reach.
    pub allowance: usize,
    /// When a try has had its time.
    pub deadline: Option<Instant>,
    warnings: Mutex<Vec<Diagnostic>>,
    patterns: Mutex<FxHashMap<Symbol, Result<Regex, String>>>,
}

impl Guard {
    pub fn new(limits: Limits, kept: usize) -> Self {
        Self {
            started: Instant::now(),
            timeout: limits.time(),
            max_memory: limits.bytes(),
            kept: kept.into(),
            working: 0.into(),
            allowance: usize::MAX,
            deadline: None,
            warnings: Mutex::default(),
            patterns: Mutex::default(),
        }
    }

    /// Whether to go on, if that takes `more` bytes.
    pub fn check(&self, more: usize) -> Result<(), Halt> {
        let (working, now) = (self.working.load(Relaxed), Instant::now());
        if let Some(stop) = limits::stop() {
            Err(Halt::Stop(stop))
        } else if working > self.allowance {
            Err(Halt::Allowance)
        } else if self.kept.load(Relaxed) + working + more > self.max_memory {
            Err(Halt::Stop(Stop::Memory(self.max_memory)))
        } else if now - self.started > self.timeout {
            Err(Halt::Stop(Stop::Timeout(self.timeout)))
        } else if self.deadline.is_some_and(|deadline| now > deadline) {
            Err(Halt::Deadline)
        } else {
            Ok(())
        }
    }

    /// The bytes that are left.
    pub fn room(&self) -> usize {
        self.max_memory.saturating_sub(self.kept.load(Relaxed) + self.working.load(Relaxed))
    }

    /// The error for a halt while `rule` ran, whose relation had `rows` by then.
    pub fn error_in(&self, halt: Halt, rule: &Rule, rows: usize) -> Diagnostic {
        let error = halt.error(&format!("evaluating `{}`", rule.label));
        match halt {
            Halt::Fault(variable, _) => error.at(&rule.source, rule.registers[variable].span, ""),
            Halt::Allowance | Halt::Deadline | Halt::Overrun(_) | Halt::Stop(Stop::Cancelled) => error,
            Halt::Stop(_) => error
                .at(&rule.source, rule.span, format!("stopped here, at {rows} rows"))
                .help("look for atoms that share no variable, or for recursion that computes ever new values"),
        }
    }

    /// Whether work that is no rule's may go on. `activity` is such as "searching for assignments".
    pub fn permit(&self, activity: &str) -> Result<(), Diagnostic> {
        self.check(0).map_err(|halt| halt.error(activity))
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

    /// Compiles a pattern once for all threads.
    pub fn pattern(&self, pattern: Symbol) -> Result<Regex, String> {
        let compile = || {
            let (regex, bytes) = pattern::compile(pattern.as_str())?;
            self.kept.fetch_add(bytes, Relaxed);
            Ok(regex)
        };
        self.patterns.lock().unwrap_or_else(PoisonError::into_inner).entry(pattern).or_insert_with(compile).clone()
    }
}
