//! The dynamic stage: compile the program, run its own tests, search for more, and validate their traces.

mod project;
mod saved;
mod search;

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use itertools::Itertools;
use rayon::prelude::*;
pub use saved::SavedTest;

use crate::behavior::{self, Behaviors, Evidence};
use crate::diagnostic::{Diagnostic, Result};
use crate::facts::Facts;
use crate::java::{Inputs, Provenance};
use crate::jvm;
use crate::patterns::{Dynamic, Instance};
use crate::progress::Progress;
use crate::symbol::Symbol;
use crate::testgen::{Budget, Build, Classes, Effort, Javac, Jvm, Subject, Test, TestClass, left_out};
use crate::trace::Reader;

/// A search with fewer tests than this says little by finding nothing.
const FAIR_SEARCH: usize = 100;

pub struct Settings {
    pub seed: u64,
    /// For each candidate.
    pub budget: Budget,
    /// For the project's own tests and `main` methods together.
    pub project_time: Duration,
    pub is_random: bool,
    pub heap_mib: usize,
    /// Whether to find a small test for each candidate that is confirmed, and return it.
    pub wants_tests: bool,
}

/// What the runs came to for one candidate.
#[derive(Default)]
pub struct Attempt {
    pub effort: Effort,
    pub time: Duration,
    /// Why it has its verdict, if runs have shown anything.
    pub reason: String,
    pub saved: Option<SavedTest>,
    evidence: Evidence,
    /// The test or the `main` of the project that last changed the verdict; none for a generated test.
    source: Option<String>,
    /// A generated test that shows the behaviour.
    witness: Option<Test>,
    /// The project's test classes that ran its code, and the methods of these that did.
    near: Vec<(TestClass, Vec<Symbol>)>,
}

impl Attempt {
    /// Says whether that has changed the verdict.
    fn add(&mut self, evidence: &Evidence, source: Option<&str>) -> bool {
        let before = (self.evidence.verdict(), self.evidence.rival);
        self.evidence.add(evidence);
        let is_news = before != (self.evidence.verdict(), self.evidence.rival);
        if is_news {
            self.source = source.map(String::from);
        }
        is_news
    }
}

struct Stage<'s> {
    /// The program with its tests beside it; then, if there are candidates in test code, with them as part of it.
    subjects: Vec<Subject>,
    instances: &'s [Instance],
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
        let mut attempts: Vec<Attempt> = instances.iter().map(|_| Attempt::default()).collect();
        let open: Vec<usize> = (0..instances.len()).filter(|&at| behaviors.behavior(at).is_some()).collect();
        if self.provenance.sources.is_empty() && self.provenance.binaries.is_empty() {
            let error = Diagnostic::error("no-code", "there is no code to run");
            return Err(
                error.help("give source folders or compiled classes, not exported facts or an archive of sources")
            );
        } else if open.is_empty() {
            return Ok(attempts);
        }
        let (jdk, scratch) = (jvm::require_jdk(self.inputs.jdk.as_deref())?, jvm::scratch_folder()?);
        let cache = jvm::cache_or(scratch.path(), !self.inputs.use_cache);
        let (mut compiler, mut build) =
            (Jvm::for_compiling(&jdk, &cache, progress)?, Build::of(self.facts, self.provenance)?);
        let candidates: Vec<&Instance> = open.iter().map(|&at| &instances[at]).collect();
        let places = candidates.iter().flat_map(|it| it.cast()).filter_map(|(_, player)| player.place.as_ref());
        let homes = places.filter_map(|place| Some(self.provenance.source(place.file.as_str())?.module));
        let mut modules: Vec<usize> = homes.unique().collect();
        if !self.provenance.binaries.is_empty() {
            modules = (0..build.modules.len()).collect();
        }
        let classes = compile(&build, &modules, &mut compiler, scratch.path(), progress)?;
        if !settings.project_time.is_zero() {
            build.add_unread_tests(&modules)?;
        }
        let mut suites = Vec::new();
        for (module, wanted) in project::chosen_files(&build, &modules, &candidates, settings) {
            progress.stage("compiling tests", 0);
            let out = scratch.path().join(format!("tests-{module}"));
            let (suite, errors) = build.compile_tests(&mut compiler, (module, &wanted), &classes, &out)?;
            left_out(&errors, "test code").into_iter().for_each(|warning| progress.warn(warning));
            suites.push(suite);
        }
        drop(compiler);

        let own = [classes.of(&build.needed_by(&modules)), self.provenance.binaries.clone()].concat();
        let subject =
            |own: &[PathBuf]| Subject::new(own, &build.runtime_path(&modules), &jdk, true)?.with_tests(&suites, &jdk);
        let mut subjects = vec![subject(&own)?];
        if candidates.iter().any(|it| it.is_test_code()) {
            subjects.push(subject(&Vec::from_iter(own.iter().chain(suites.iter().map(|it| &it.classes)).cloned()))?);
        }
        let first = Jvm::new(&jdk, &cache, settings.heap_mib, progress)?;
        let stage = Stage { subjects, instances, behaviors, settings, idle: Mutex::default(), first };
        stage.run_project(&suites, &mut attempts, progress)?;

        progress.stage("generating tests", open.len());
        let search = |(candidate, attempt): (usize, &mut Attempt)| {
            stage.with_jvm(|jvm| stage.search(jvm, candidate, attempt)).inspect(|_| progress.step())
        };
        attempts.par_iter_mut().enumerate().with_max_len(1).filter(|it| open.contains(&it.0)).try_for_each(search)?;
        let verdicts: Vec<_> = open.iter().map(|&at| stage.conclude(at, &mut attempts[at])).collect();
        for (&at, verdict) in open.iter().zip(verdicts) {
            behavior::record(&mut instances[at], verdict);
        }
        Ok(attempts)
    }
}

/// As much of the `modules`, and of those that they need, as compiles.
fn compile(
    build: &Build,
    modules: &[usize],
    compiler: &mut Jvm,
    scratch: &Path,
    progress: &dyn Progress,
) -> Result<Classes> {
    progress.stage("compiling", 0);
    let (mut classes, mut errors) = (Classes::default(), Vec::new());
    for group in build.groups(modules) {
        let out = scratch.join(format!("classes-{}", group[0]));
        let compile = |javac: Javac| compiler.compile_leniently(build.files(&group), javac);
        errors.extend(build.with_javac(&group, &classes, &out, compile)?);
        classes.folders.extend(group.into_iter().map(|module| (module, out.clone())));
    }
    left_out(&errors, "code").into_iter().for_each(|warning| progress.warn(warning));
    Ok(classes)
}

fn reader(trace: &[u8]) -> Result<Reader> {
    Reader::new("test", Cursor::new(trace.to_vec()))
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

    fn subject_of(&self, candidate: usize) -> &Subject {
        &self.subjects[usize::from(self.instances[candidate].is_test_code())]
    }

    /// A test that is too much for the checker shows nothing. One that went wrong was no fair trial, and refutes nothing.
    fn observe(&self, candidates: &[usize], trace: &[u8], is_fair: bool) -> Vec<Evidence> {
        let all = reader(trace).and_then(|mut reader| self.behaviors.observe(candidates, &mut reader));
        let mut all = all.unwrap_or_else(|_| vec![Evidence::default(); candidates.len()]);
        for evidence in all.iter_mut().filter(|_| !is_fair) {
            (evidence.is_called_for, evidence.rival) = (false, None);
        }
        all
    }

    /// After a search for it, the lack of a sign speaks against a candidate.
    fn conclude(&self, candidate: usize, attempt: &mut Attempt) -> Dynamic {
        let evidence = &attempt.evidence;
        let claim = |place: usize| self.behaviors.claim(candidate, place);
        let source = attempt.source.as_deref().unwrap_or("a generated test");
        let (verdict, reason) = match (evidence.verdict(), evidence.rival) {
            (_, Some(rival)) => (Dynamic::Refuted, format!("in {source}, {}", claim(rival))),
            (Dynamic::Confirmed, _) => (Dynamic::Confirmed, format!("shown by {source}")),
            // The search has not come to the calls that would show it.
            (Dynamic::Refuted, _) if attempt.effort.reached < attempt.effort.goals => {
                (Dynamic::NotExercised, String::new())
            }
            (Dynamic::Refuted, _) => (Dynamic::Refuted, format!("no run shows that {}", claim(0))),
            _ if evidence.has_behavior && attempt.effort.tests >= FAIR_SEARCH.min(self.settings.budget.tests) => {
                let signs = self.behaviors.signs(candidate).into_iter().map(claim).join(", or that ");
                (Dynamic::Refuted, format!("no run shows that {signs}"))
            }
            (verdict, _) => (verdict, String::new()),
        };
        attempt.saved = attempt.saved.take().filter(|_| verdict == Dynamic::Confirmed);
        attempt.reason = reason;
        verdict
    }
}
