//! Running tests on both versions until one tells them apart.

use std::hash::BuildHasher;
use std::time::{Duration, Instant};

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::change::Change;
use super::observe::{Disagreement, RenamedWords, is_accident};
use super::translation::Translation;
use super::witness::Witness;
use crate::diagnostic::Result;
use crate::facts::names::{is_jdk, member_name, member_of};
use crate::symbol::Symbol;
use crate::testgen::{Action, Jvm, Mode, Outcome, Run, Statement, Subject, Test};

/// A difference must repeat this often. A random result does that on both versions once in eight million tests.
pub const REPEATS: usize = 12;
/// Enough to drop most flaky differences before the slower steps.
pub const FEW_REPEATS: usize = 3;
/// A quick run shares static state with earlier tests, so it only selects the tests to run again in isolation.
pub const QUICK: Mode = Mode { observes: true, ..Mode::SEARCH };
pub const CAREFUL: Mode = Mode { is_fresh: true, fuel: 20_000_000, patience: Duration::from_secs(1), ..QUICK };
/// How long after the budget a difference may still be made smaller and repeated.
const OVERTIME: Duration = Duration::from_secs(2);

/// A test in the names of each version, and how it ran there.
#[derive(Clone)]
pub struct TestRuns {
    pub tests: [Test; 2],
    pub runs: [Run; 2],
}

pub struct Tester<'t> {
    pub subjects: [&'t Subject; 2],
    /// From the earlier version, and from the later.
    pub translations: &'t [Translation<'t>; 2],
    pub change: &'t Change,
    /// Whether what only a package can use counts as much as what is public.
    pub trusts_internals: bool,
    pub deadline: Instant,
    pub renamed_words: RenamedWords,
    pub compared: usize,
    /// The project's own tests that passed on both versions.
    pub project_tests: usize,
    /// Those that fail whatever the change does.
    pub project_tests_failed: usize,
    /// The project's test classes for which there was no time.
    pub project_classes_left: usize,
    /// Tests of which nothing was left to compare, once what differs from run to run was set aside.
    pub dropped: usize,
    /// Tests that ran out of fuel, hung or ended the JVM.
    pub unfinished: usize,
    /// The members, library classes and streams that have differed from run to run.
    pub flaky: FxHashSet<Symbol>,
    /// The probes of each version that the compared tests reached.
    pub covered: [FxHashSet<u32>; 2],
    /// The tests that were the first to reach a probe.
    pub suite: Vec<TestRuns>,
    pub failure: Option<Witness>,
    /// Members that no client can use have differed, so from now on only what is public is compared.
    pub is_public: bool,
    /// That difference, if it may well reach a client.
    pub doubt: Option<Witness>,
    /// The hashes of the tests so far.
    tried: FxHashSet<u64>,
}

impl<'t> Tester<'t> {
    pub fn new(
        translations: &'t [Translation<'t>; 2],
        subjects: [&'t Subject; 2],
        change: &'t Change,
        renamed_words: RenamedWords,
    ) -> Self {
        Self {
            subjects,
            translations,
            change,
            trusts_internals: false,
            deadline: Instant::now(),
            renamed_words,
            compared: 0,
            project_tests: 0,
            project_tests_failed: 0,
            project_classes_left: 0,
            dropped: 0,
            unfinished: 0,
            flaky: FxHashSet::default(),
            covered: Default::default(),
            suite: Vec::new(),
            failure: None,
            is_public: false,
            doubt: None,
            tried: FxHashSet::default(),
        }
    }

    pub fn is_overdue(&self) -> bool {
        Instant::now() > self.deadline + OVERTIME
    }

    /// The probes of each version that are in the change.
    pub fn watched(&self) -> [Vec<u32>; 2] {
        [0, 1].map(|side| {
            let methods = self.change.changed[side].iter().chain(&self.change.moved[side]);
            methods.flat_map(|&method| self.subjects[side].probes_of(method)).collect()
        })
    }

    pub fn has_run(&self, side: usize, method: Symbol) -> bool {
        self.subjects[side].branches_of(method).iter().any(|probe| self.covered[side].contains(probe))
    }

    /// Whether tests have entered each changed method that they can.
    pub fn has_run_all(&self) -> bool {
        [0, 1].into_iter().all(|side| self.change.reachable[side].iter().all(|&method| self.has_run(side, method)))
    }

    /// Whether a test may meet the change without running a changed method: it is in data, or in code that runs once.
    pub fn is_diffuse(&self) -> bool {
        let mut changed = self.change.changed.iter().flatten().peekable();
        changed.peek().is_none() || changed.any(|method| member_name(method.as_str()) == "<clinit>")
    }

    pub(super) fn run(&self, jvm: &mut Jvm, tests: &[Test; 2], mode: Mode) -> Result<Option<TestRuns>> {
        let Some(before) = jvm.run(self.subjects[0], &tests[0], mode)? else { return Ok(None) };
        Ok(jvm
            .run(self.subjects[1], &tests[1], mode)?
            .map(|after| TestRuns { tests: tests.clone(), runs: [before, after] }))
    }

    /// None if the test itself is to blame: a stub gave null, or a container has an item of the wrong class.
    pub(super) fn disagreements(&self, tried: &TestRuns) -> Vec<Disagreement> {
        let ([old, new], test) = (&tried.runs, &tried.tests[0]);
        let fills = |it: &Statement| {
            let takes_any = it.callable.parameters.iter().any(|class| class.as_str().starts_with("java.lang.Object"));
            is_jdk(it.callable.class.as_str()) && takes_any
        };
        let is_blamed = |outcome: &Outcome| {
            let is_cast = matches!(outcome, Outcome::Threw(class) if class == "java.lang.ClassCastException");
            is_accident(outcome) && test.has_stub() || is_cast && test.statements.iter().any(fills)
        };
        if old.outcomes.iter().zip(&new.outcomes).any(|(old, new)| is_blamed(old) != is_blamed(new)) {
            return Vec::new();
        }
        self.renamed_words.disagreements(old, new)
    }

    /// The getter that a step of a view's path stands for.
    pub(super) fn getter(&self, step: &str) -> Option<Symbol> {
        self.subjects[0].getters.get(step.parse::<usize>().ok()?).copied()
    }

    /// A view's path as the calls that it stands for.
    pub(super) fn calls_in(&self, path: &str) -> String {
        let call = |step: &str| match (self.getter(step), step.get(1..).unwrap_or_default()) {
            (Some(getter), _) => format!(".{}", member_of(getter.as_str())),
            (_, "count") => ".size()".into(),
            (_, index) if index.len() <= 2 => format!("[{index}]"),
            _ => "[...]".into(),
        };
        path.split_whitespace().map(call).join("")
    }

    /// What gave the values of a disagreement, in the names of the earlier version.
    fn source(&self, tried: &TestRuns, disagreement: &Disagreement) -> Symbol {
        let Some(number) = disagreement.statement else { return Symbol::intern(disagreement.aspect) };
        let callable = &tried.tests[0].statements[number - 1].callable;
        let getter = disagreement.path.rsplit(' ').find_map(|step| self.getter(step));
        getter.or_else(|| self.translations[0].member(callable)).unwrap_or(callable.class)
    }

    /// Compares a test that is in the names of the version `side`, and says whether the search is to stop.
    pub fn compare(&mut self, jvm: &mut Jvm, side: usize, test: &Test, is_careful: bool) -> Result<bool> {
        let translation = &self.translations[side];
        let mut tests = translation.translate(&translation.with_observers(test, self.is_public));
        tests.rotate_left(side);
        let key = FxBuildHasher.hash_one((&tests[0].statements, is_careful, self.is_public));
        if tests[0].statements.is_empty() || !self.tried.insert(key) {
            return Ok(false);
        }
        let Some(mut tried) = self.run(jvm, &tests, if is_careful { CAREFUL } else { QUICK })? else {
            self.unfinished += 1;
            return Ok(false);
        };
        let mut suspects = self.disagreements(&tried);
        if self.is_public && !suspects.is_empty() && !self.internals(&tests[0]).is_empty() {
            return Ok(false);
        }
        if !is_careful && !suspects.is_empty() {
            let are_known = suspects.iter().all(|it| self.flaky.contains(&self.source(&tried, it)));
            if are_known && self.repeated(jvm, &tried, QUICK, FEW_REPEATS)?.is_none() {
                self.count(tried, &suspects);
                return Ok(false);
            }
            let Some(again) = self.run(jvm, &tests, CAREFUL)? else {
                self.unfinished += 1;
                return Ok(false);
            };
            (suspects, tried) = (self.disagreements(&again), again);
        }
        if let Some(witness) = self.confirm(jvm, &tried)? {
            self.compared += 1;
            let internals = self.internals(&witness.0.tests[0]);
            if internals.is_empty() {
                self.failure = Some(witness);
            } else {
                self.doubt = Some(witness).filter(|(tried, _)| self.is_worth_a_doubt(tried, &internals));
                self.is_public = true;
            }
            return Ok(true);
        }
        let sources: Vec<_> = suspects.iter().map(|it| self.source(&tried, it)).collect();
        self.flaky.extend(sources);
        self.count(tried, &suspects);
        Ok(false)
    }

    /// Notes a test in which the versions differed in nothing but what is `flaky`.
    fn count(&mut self, tried: TestRuns, flaky: &[Disagreement]) {
        let has = |outcome| tried.runs.iter().any(|run| run.outcomes.contains(outcome));
        if has(&Outcome::Missing) || has(&Outcome::OutOfFuel) {
            self.unfinished += usize::from(has(&Outcome::OutOfFuel));
            return;
        }
        let tells_something = |(statement, number): (&Statement, usize)| {
            matches!(statement.callable.action, Action::Call | Action::Read)
                && statement.callable.result.as_str() != "void"
                && flaky.iter().all(|it| it.statement != Some(number))
        };
        if !flaky.is_empty() && !tried.tests[0].statements.iter().zip(1..).any(tells_something) {
            self.dropped += 1;
            return;
        }
        self.compared += 1;
        let known: usize = self.covered.iter().map(FxHashSet::len).sum();
        self.covered.iter_mut().zip(&tried.runs).for_each(|(covered, run)| covered.extend(run.probes()));
        // A saved test must print the same on both versions.
        if flaky.is_empty() && self.covered.iter().map(FxHashSet::len).sum::<usize>() > known {
            self.suite.push(tried);
        }
    }

    /// The fewest tests that a greedy choice finds to reach all of `wanted` that any did.
    pub fn reduced_suite(&mut self, mut wanted: [FxHashSet<u32>; 2]) -> Vec<TestRuns> {
        let mut chosen = Vec::new();
        loop {
            let gain = |tried: &TestRuns| {
                let new = |side: usize| tried.runs[side].probes().filter(|it| wanted[side].contains(it)).count();
                new(0) + new(1)
            };
            let best = self.suite.iter().map(gain).enumerate().rev().max_by_key(|&(_, gain)| gain);
            let Some((best, 1..)) = best else { return chosen };
            let tried = self.suite.remove(best);
            wanted
                .iter_mut()
                .zip(&tried.runs)
                .for_each(|(wanted, run)| run.probes().for_each(|probe| _ = wanted.remove(&probe)));
            chosen.push(tried);
        }
    }
}
