//! Testing an engine: generate programs, have it refactor them, check each change, and sort the failures.

mod ledger;

use std::path::Path;
use std::sync::mpsc;
use std::time::Instant;

use itertools::Itertools;
pub use ledger::{Bug, Case, Finding, Ledger, Settings};
use rustc_hash::FxHashSet;

use super::check::{Checker, Verdict};
use super::engine::{Applied, Engine, Files, Response, write_files};
use super::generate::{Constraints, Program, Selection, Target};
use crate::diagnostic::{Diagnostic, Result};
use crate::progress::{Progress, Quiet};

/// The engine works this many cases ahead of the checker.
const CASES_AHEAD: usize = 8;

struct Change {
    program: String,
    target: Target,
    before: Files,
    applied: Applied,
    engine_ms: u64,
}

pub struct Campaign<'c> {
    pub engine: &'c mut dyn Engine,
    pub checker: &'c mut Checker,
    pub ledger: &'c mut Ledger,
    pub selection: Selection,
    pub scratch: &'c Path,
}

impl Campaign<'_> {
    /// Runs the cases of one refactoring that the ledger does not have yet.
    pub fn run(&mut self, refactoring: &str, constraints: &mut Constraints, progress: &dyn Progress) -> Result<()> {
        let known = self.ledger.cases.iter().filter(|case| case.refactoring == refactoring);
        let known: FxHashSet<String> = known.map(|case| case.program.clone()).collect();
        progress.stage(
            refactoring,
            self.selection.sample.map_or(0, |size| size.div_ceil(self.selection.shard.of as usize)),
        );
        let Self { engine, checker, ledger, selection, scratch } = self;
        let (programs, to_refactor) = mpsc::sync_channel::<(Program, Target)>(CASES_AHEAD);
        let (changes, to_check) = mpsc::sync_channel(CASES_AHEAD);
        std::thread::scope(|scope| {
            // Only waiting for the engine is done off the pool, which may have no thread but this one.
            scope.spawn(move || {
                for (program, target) in to_refactor {
                    let (before, start) = (Files::from_iter(program.files()), Instant::now());
                    let applied = engine.apply(refactoring, &target, &before);
                    let engine_ms = start.elapsed().as_millis() as u64;
                    let change =
                        applied.map(|applied| Change { program: program.id(), target, before, applied, engine_ms });
                    if changes.send(change).is_err() {
                        break;
                    }
                }
            });
            let mut check_next = || {
                let change = to_check.recv().expect("the engine answers each program")?;
                let (case, example) = judge(refactoring, change, checker, scratch)?;
                progress.step();
                ledger.add(case, &example)
            };
            let mut in_flight = 0;
            let outcome = selection.each(constraints, progress, &mut |program, targets| {
                if known.contains(&program.id()) {
                    progress.step();
                    return Ok(());
                }
                // One of its targets, the same in every run.
                let Some(target) = targets.get(program.fingerprint() as usize % targets.len().max(1)).cloned() else {
                    let error = Diagnostic::error(
                        "bad-constraint",
                        format!("nothing says what to refactor for `{refactoring}`"),
                    );
                    return Err(error.help("give a `--constraint` that defines `target(program, element, argument)`"));
                };
                programs.send((program, target)).expect("the engine outlives the programs");
                if in_flight == CASES_AHEAD - 1 {
                    return check_next();
                }
                in_flight += 1;
                Ok(())
            });
            let outcome = outcome.and_then(|()| (0..in_flight).try_for_each(|_| check_next()));
            drop((programs, to_check));
            outcome
        })
    }
}

/// The case, and the files that would show its bug.
fn judge(refactoring: &str, change: Change, checker: &mut Checker, scratch: &Path) -> Result<(Case, Files)> {
    let Change { program, target, before, applied: Applied { mut stance, mut messages, files: after }, engine_ms } =
        change;
    if matches!(stance, Response::Passed | Response::Warned) && before == after {
        stance = Response::Refused;
        messages.push("it changed nothing".into());
    }
    let (mut finding, mut cause, mut example) = (None, String::new(), Files::new());
    let start = Instant::now();
    if matches!(stance, Response::Passed | Response::Warned) {
        for (name, files) in [("before", &before), ("after", &after)] {
            write_files(&scratch.join(name), files)?;
            example.extend(files.iter().map(|(path, text)| (format!("{name}/{path}"), text.clone())));
        }
        let asked = format!("{refactoring} {} {}", target.element, target.argument);
        example.insert("case.txt".into(), [&[asked.trim_end().to_owned()], &messages[..]].concat().join("\n") + "\n");
        (finding, cause) = match checker.check(&scratch.join("before"), &scratch.join("after"), &Quiet::default()) {
            Err(error) if matches!(error.code(), "no-test" | "no-java") => {
                (Some(Finding::Untested), error.message().into())
            }
            Err(error) => return Err(error),
            Ok(Verdict::DoesNotCompile(groups)) => (Some(Finding::CompileError), groups[0].template.clone()),
            Ok(Verdict::Compared(comparison)) => {
                let files = comparison.failure.iter().flat_map(|failure| failure.files());
                example.extend(files.map(|(path, text)| (format!("test/{path}"), text)));
                let names = |failure: &super::check::Failure| failure.categories.iter().map(|it| &*it.name).join("; ");
                match &comparison.failure {
                    Some(failure) => (Some(Finding::ChangedBehavior), names(failure)),
                    None if comparison.reach.tests == 0 => {
                        (Some(Finding::Untested), "no test could run on both versions".into())
                    }
                    None => (Some(Finding::NoDifference), cause),
                }
            }
        };
    }
    let (size, check_ms) = (before.values().map(String::len).sum(), start.elapsed().as_millis() as u64);
    Ok((
        Case {
            refactoring: refactoring.into(),
            program,
            target,
            stance,
            messages,
            finding,
            cause,
            size,
            engine_ms,
            check_ms,
        },
        example,
    ))
}
