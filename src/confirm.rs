//! The dynamic stage: compile the program, search for tests of each candidate, and validate their traces.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use crate::behavior::{self, Behaviors};
use crate::diagnostic::{Diagnostic, Result};
use crate::facts::Facts;
use crate::java::{Inputs, Provenance};
use crate::jvm;
use crate::patterns::{Dynamic, Instance};
use crate::progress::Progress;
use crate::symbol::Symbol;
use crate::testgen::{
    Budget, Build, Classes, Effort, Hints, Jvm, Mode, Outcome, Search, Subject, Target, Test, Trial, left_out,
};
use crate::trace::Reader;

/// Of the tests that reach as many targets as any has, but not all, one in this many is recorded.
const PARTIAL_SAMPLE: usize = 4;
/// One recorded test in this many starts from fresh classes, for behaviour that shows only the first time.
const FRESH_SAMPLE: usize = 100;

pub struct Settings {
    pub seed: u64,
    /// For each candidate.
    pub budget: Budget,
    pub is_random: bool,
    pub heap_mib: usize,
    /// Whether to minimise the tests that confirm, and return them.
    pub wants_tests: bool,
}

/// How the search for one candidate went.
#[derive(Default)]
pub struct Attempt {
    pub effort: Effort,
    pub time: Duration,
    /// The test that confirms it, with the outcomes of its statements.
    pub witness: Option<(Test, Vec<Outcome>)>,
    verdict: Dynamic,
    trace: Vec<u8>,
}

struct Stage<'s> {
    subject: Subject,
    behaviors: Behaviors,
    settings: &'s Settings,
    idle: Mutex<Vec<Jvm>>,
    /// What further JVMs are copies of.
    first: Jvm,
}

/// The code that is run, and how it was read.
pub struct Program<'a> {
    pub facts: &'a Facts,
    pub provenance: &'a Provenance,
    pub inputs: &'a Inputs,
}

impl Program<'_> {
    /// Gives each instance its verdict, and returns an attempt for each.
    pub fn confirm(
        &self,
        instances: &mut [Instance],
        behaviors: Behaviors,
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Result<Vec<Attempt>> {
        if self.provenance.sources.is_empty() && self.provenance.binaries.is_empty() {
            let error = Diagnostic::error("no-code", "there is no code to run");
            return Err(
                error.help("give source folders or compiled classes, not exported facts or an archive of sources")
            );
        } else if (0..instances.len()).all(|candidate| behaviors.behavior(candidate).is_none()) {
            return Ok(instances.iter().map(|_| Attempt::default()).collect());
        }
        let (jdk, scratch) = (jvm::require_jdk(self.inputs.jdk.as_deref())?, jvm::scratch_folder()?);
        let cache = jvm::cache_or(scratch.path(), !self.inputs.use_cache);
        let compiled = scratch.path().join("classes");
        let runtime_path = self.compile(Jvm::for_compiling(&jdk, &cache, progress)?, &compiled, progress)?;
        let classes: Vec<PathBuf> = [compiled].into_iter().chain(self.provenance.binaries.iter().cloned()).collect();
        let subject = Subject::new(&classes, &runtime_path, &jdk, true)?;
        let first = Jvm::new(&jdk, &cache, settings.heap_mib, progress)?;
        let stage = Stage { subject, behaviors, settings, idle: Mutex::default(), first };

        progress.stage("generating tests", instances.len());
        let search = |(candidate, instance)| {
            stage.with_jvm(|jvm| stage.search(jvm, candidate, instance)).inspect(|_| progress.step())
        };
        let mut attempts = instances.par_iter().enumerate().with_max_len(1).map(search).collect::<Result<Vec<_>>>()?;
        stage.share_witnesses(&mut attempts)?;
        if settings.wants_tests {
            progress.stage("minimising tests", 0);
            let minimise = |(candidate, attempt)| stage.with_jvm(|jvm| stage.minimise(jvm, candidate, attempt));
            attempts.par_iter_mut().enumerate().try_for_each(minimise)?;
        }
        instances.iter_mut().zip(&attempts).for_each(|(instance, attempt)| behavior::record(instance, attempt.verdict));
        Ok(attempts)
    }

    fn compile(&self, mut compiler: Jvm, out: &Path, progress: &dyn Progress) -> Result<Vec<PathBuf>> {
        progress.stage("compiling", 0);
        let build = Build::of(self.facts, self.provenance)?;
        let all = Vec::from_iter(0..build.modules.len());
        let files = [build.files(&all), build.tests.concat()].concat();
        let errors = build.with_javac(&all, &Classes::default(), out, |javac| compiler.compile_leniently(files, javac))?;
        left_out(&errors, "code").into_iter().for_each(|warning| progress.warn(warning));
        Ok(build.runtime_path(&all))
    }
}

impl Stage<'_> {
    fn with_jvm<T>(&self, job: impl FnOnce(&mut Jvm) -> T) -> T {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let waiting = idle().pop();
        let mut jvm = waiting.unwrap_or_else(|| self.first.another());
        let result = job(&mut jvm);
        idle().push(jvm);
        result
    }

    fn validate(&self, candidates: &[usize], trace: &[u8]) -> Vec<Dynamic> {
        let verdicts = Reader::new("test", Cursor::new(trace.to_vec()))
            .and_then(|mut it| self.behaviors.validate(candidates, &mut it));
        // A test that is too much for the checker shows nothing.
        verdicts.unwrap_or_else(|_| vec![Dynamic::NotExercised; candidates.len()])
    }

    /// Records one test. One with a stub, or in which something threw, was no fair trial, and refutes nothing.
    fn judge(&self, jvm: &mut Jvm, candidate: usize, test: &Test, is_fresh: bool) -> Result<Attempt> {
        let Some(run) = jvm.run(&self.subject, test, Mode { records: true, is_fresh, ..Mode::SEARCH })? else {
            return Ok(Attempt::default());
        };
        let went_well = run.outcomes.iter().all(|outcome| matches!(outcome, Outcome::Returned(_)));
        let is_repeatable =
            run.outcomes.iter().all(|outcome| matches!(outcome, Outcome::Returned(_) | Outcome::Threw(_)));
        let verdict = match self.validate(&[candidate], &run.trace)[0] {
            Dynamic::Refuted if went_well && !test.has_stub() => Dynamic::Refuted,
            Dynamic::Confirmed => Dynamic::Confirmed,
            _ => Dynamic::NotExercised,
        };
        let witness =
            (verdict == Dynamic::Confirmed && (is_fresh || is_repeatable)).then(|| (test.clone(), run.outcomes));
        Ok(Attempt { verdict, witness, trace: run.trace, ..Attempt::default() })
    }

    fn search(&self, jvm: &mut Jvm, candidate: usize, instance: &Instance) -> Result<Attempt> {
        if self.behaviors.behavior(candidate).is_none() {
            return Ok(Attempt::default());
        }
        let start = Instant::now();
        let target = |&behavior::Statement { method, line }| {
            line.map_or(Target::Method(method), |line| Target::Line(method, line))
        };
        let targets: Vec<Vec<Target>> =
            self.behaviors.targets(candidate)?.iter().map(|list| list.iter().map(target).collect()).collect();
        let search = Search {
            subject: &self.subject,
            players: instance.cast().map(|(_, player)| Symbol::intern(player.class())).collect(),
            hints: &Hints::default(),
            seed: xxhash_rust::xxh3::xxh3_64_with_seed(instance.id.as_bytes(), self.settings.seed),
            budget: self.settings.budget,
            is_random: self.settings.is_random,
        };
        let mut best = Attempt { verdict: Dynamic::NotExercised, ..Attempt::default() };
        let (mut most, mut partial, mut recorded) = (1, 0, 0);
        let effort =
            search.reach_together(jvm, &targets, &mut |jvm, &Trial { test, reached, is_complete, is_first }| {
                most = most.max(reached);
                partial += usize::from(reached == most);
                if !(is_complete || is_first || reached == most && partial % PARTIAL_SAMPLE == 0) {
                    return Ok(false);
                }
                recorded += 1;
                let is_fresh = is_first || recorded % FRESH_SAMPLE == 0;
                let mut judged = self.judge(jvm, candidate, test, is_fresh)?;
                let is_news = |judged: &Attempt| {
                    matches!(judged.verdict, Dynamic::Confirmed | Dynamic::Refuted) && judged.verdict != best.verdict
                };
                // A verdict must not rest on what earlier tests left behind.
                if is_news(&judged) && !is_fresh {
                    judged = self.judge(jvm, candidate, test, true)?;
                }
                if is_news(&judged) {
                    best = judged;
                }
                Ok(best.verdict == Dynamic::Confirmed)
            })?;
        Ok(Attempt { effort, time: start.elapsed(), ..best })
    }

    /// A test that was made for one candidate may confirm another.
    fn share_witnesses(&self, attempts: &mut [Attempt]) -> Result<()> {
        let is_open = |at: &usize| matches!(attempts[*at].verdict, Dynamic::NotExercised | Dynamic::Refuted);
        let open: Vec<usize> = (0..attempts.len()).filter(is_open).collect();
        let winners = attempts.par_iter().filter(|attempt| attempt.witness.is_some() && !open.is_empty());
        let shown: Vec<_> =
            winners.map(|winner| (winner.witness.clone(), self.validate(&open, &winner.trace))).collect();
        for (witness, verdicts) in shown.into_iter().rev() {
            for (&at, _) in open.iter().zip(verdicts).filter(|(_, verdict)| *verdict == Dynamic::Confirmed) {
                (attempts[at].verdict, attempts[at].witness) = (Dynamic::Confirmed, witness.clone());
            }
        }
        Ok(())
    }

    fn minimise(&self, jvm: &mut Jvm, candidate: usize, attempt: &mut Attempt) -> Result<()> {
        let Some((mut test, mut outcomes)) = attempt.witness.take() else { return Ok(()) };
        let failures = |outcomes: &[Outcome]| outcomes.iter().filter(|it| !matches!(it, Outcome::Returned(_))).count();
        test = test.minimised(|shorter| {
            let witness = self.judge(jvm, candidate, shorter, true)?.witness;
            let found = witness.map(|witness| witness.1).filter(|found| failures(found) <= failures(&outcomes));
            Ok::<_, Diagnostic>(found.map(|found| outcomes = found).is_some())
        })?;
        attempt.witness = Some((test, outcomes));
        Ok(())
    }
}
