//! What stops an evaluation: its limits, the user, or a fault.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use regex::Regex;
use rustc_hash::FxHashMap;

use super::{Limits, pattern};
use crate::datalog::rule::Rule;
use crate::diagnostic::{Diagnostic, Span};
use crate::symbol::Symbol;

const WARNING_LIMIT: usize = 20;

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

impl Guard {
    pub fn new(limits: Limits, cancelled: Arc<AtomicBool>, kept: usize) -> Self {
        Self {
            started: Instant::now(),
            timeout: limits.time(),
            max_memory: limits.bytes(),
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
        let error = self.error(&halt, &format!("evaluating `{}`", rule.label));
        match halt {
            Halt::Fault(span, _) => error.at(&rule.source, span, ""),
            Halt::Allowance | Halt::Cancelled => error,
            Halt::Timeout | Halt::Memory => error
                .at(&rule.source, rule.span, format!("stopped here, at {rows} rows"))
                .help("look for atoms that share no variable, or for recursion that computes ever new values"),
        }
    }

    /// Whether work that is no rule's may go on. `activity` is such as "searching for assignments".
    pub fn permit(&self, activity: &str) -> Result<(), Diagnostic> {
        self.check(0).map_err(|halt| self.error(&halt, activity))
    }

    fn error(&self, halt: &Halt, activity: &str) -> Diagnostic {
        let over = |code, limit: String, flag: &str| {
            let error = Diagnostic::error(code, format!("{activity} went over the {limit}"));
            error.help(format!("`{flag}` sets the limit; 0 lifts it"))
        };
        match halt {
            Halt::Fault(_, message) => Diagnostic::error("evaluation", message),
            Halt::Allowance => Diagnostic::error("allowance", ""),
            Halt::Cancelled => {
                self.cancelled.store(false, Relaxed);
                Diagnostic::error("cancelled", format!("cancelled while {activity}"))
            }
            Halt::Timeout => over("timeout", format!("time limit of {:?}", self.timeout), "--timeout"),
            Halt::Memory => {
                let mebibytes = (self.max_memory as f64 / f64::from(1 << 20) * 10.0).round() / 10.0;
                over("memory", format!("memory limit of {mebibytes} MiB"), "--max-memory")
            }
        }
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
