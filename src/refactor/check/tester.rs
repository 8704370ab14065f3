//! Running tests on both versions until one tells them apart.

use std::time::Duration;

use rustc_hash::FxHashSet;

use super::observe::{Disagreement, RenamedWords};
use super::translation::{Translation, member};
use crate::diagnostic::Result;
use crate::symbol::Symbol;
use crate::testgen::{Action, Jvm, Mode, Outcome, Run, Statement, Subject, Test};
use crate::versions::{Difference, Version};

/// A difference must repeat this often. A random result does that on both versions once in eight million tests.
const REPEATS: usize = 12;
/// Enough to drop most flaky differences before the slower steps.
const FEW_REPEATS: usize = 3;
/// A quick run shares static state with earlier tests, so it only selects the tests to run again in isolation.
const QUICK: Mode = Mode { observes: true, ..Mode::SEARCH };
const CAREFUL: Mode = Mode { is_fresh: true, fuel: 20_000_000, patience: Duration::from_secs(1), ..QUICK };

/// A test in the names of each version, and how it ran there.
#[derive(Clone)]
pub struct TestRuns {
    pub tests: [Test; 2],
    pub runs: [Run; 2],
}

pub struct Tester<'t> {
    pub subjects: [&'t Subject; 2],
    /// From the earlier version, and from the later.
    pub translations: [Translation<'t>; 2],
    pub renamed_words: RenamedWords,
    pub compared: usize,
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
    pub failure: Option<(TestRuns, Disagreement)>,
}

impl<'t> Tester<'t> {
    pub fn new([old, new]: [&'t Version; 2], subjects: [&'t Subject; 2], difference: &Difference) -> Self {
        let translations = [
            Translation { from: old, to: new, matches: difference.matches.clone() },
            Translation { from: new, to: old, matches: difference.matches.reversed() },
        ];
        let renamed_words = RenamedWords::new(&difference.renamed());
        let (compared, dropped, unfinished, flaky, covered, suite, failure) = Default::default();
        Self { subjects, translations, renamed_words, compared, dropped, unfinished, flaky, covered, suite, failure }
    }

    fn run(&self, jvm: &mut Jvm, tests: &[Test; 2], mode: Mode) -> Result<Option<TestRuns>> {
        let Some(before) = jvm.run(self.subjects[0], &tests[0], mode)? else { return Ok(None) };
        Ok(jvm
            .run(self.subjects[1], &tests[1], mode)?
            .map(|after| TestRuns { tests: tests.clone(), runs: [before, after] }))
    }

    fn disagreements(&self, tried: &TestRuns) -> Vec<Disagreement> {
        self.renamed_words.disagreements(&tried.runs[0], &tried.runs[1])
    }

    /// What gave the values of a disagreement, in the names of the earlier version.
    fn source(&self, tried: &TestRuns, disagreement: &Disagreement) -> Symbol {
        let Some(number) = disagreement.statement else { return Symbol::intern(disagreement.aspect) };
        let callable = &tried.tests[0].statements[number - 1].callable;
        member(self.translations[0].from, callable).unwrap_or(callable.class)
    }

    /// Compares a test that is in the names of the version `side`, and says whether the versions are now told apart.
    pub fn compare(&mut self, jvm: &mut Jvm, side: usize, test: &Test, is_careful: bool) -> Result<bool> {
        let translation = &self.translations[side];
        let mut tests = translation.translate(&translation.with_observers(test));
        tests.rotate_left(side);
        if tests[0].statements.is_empty() {
            return Ok(false);
        }
        let Some(mut tried) = self.run(jvm, &tests, if is_careful { CAREFUL } else { QUICK })? else {
            self.unfinished += 1;
            return Ok(false);
        };
        let mut suspects = self.disagreements(&tried);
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
        self.failure = self.confirm(jvm, &tried)?;
        if self.failure.is_some() {
            self.compared += 1;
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

    /// The minimised test, if it has a disagreement that comes from the change and from nothing else.
    fn confirm(&self, jvm: &mut Jvm, tried: &TestRuns) -> Result<Option<(TestRuns, Disagreement)>> {
        if self.repeated(jvm, tried, CAREFUL, FEW_REPEATS)?.is_none() {
            return Ok(None);
        }
        let try_out = |jvm: &mut Jvm, test: &Test| self.run(jvm, &self.translations[0].translate(test), CAREFUL);
        let least = tried.tests[0].clone().minimised(|test| match try_out(jvm, test)? {
            Some(shorter) => self.repeated(jvm, &shorter, CAREFUL, FEW_REPEATS).map(|found| found.is_some()),
            None => Ok(false),
        })?;
        // Minimising may have drifted to a difference by chance; then the test stays as it was.
        for tried in try_out(jvm, &least)?.into_iter().chain([tried.clone()]) {
            if let Some(disagreement) = self.repeated(jvm, &tried, CAREFUL, REPEATS)?
                && !self.is_near_limit(jvm, &tried)?
            {
                return Ok(Some((tried, disagreement)));
            }
        }
        Ok(None)
    }

    /// The first disagreement that comes again each time, with the same values. The versions take turns, so that a
    /// clock which has moved on shows in both.
    fn repeated(&self, jvm: &mut Jvm, tried: &TestRuns, mode: Mode, times: usize) -> Result<Option<Disagreement>> {
        let mut steady = self.disagreements(tried);
        for _ in 0..times {
            if steady.is_empty() {
                break;
            }
            let again = self.run(jvm, &tried.tests, mode)?;
            let again: FxHashSet<_> = again.iter().flat_map(|again| self.disagreements(again)).collect();
            steady.retain(|it| again.contains(it));
        }
        Ok(steady.into_iter().next())
    }

    /// One version ran out of fuel or stack where the other nearly did, which shows no endless loop.
    fn is_near_limit(&self, jvm: &mut Jvm, tried: &TestRuns) -> Result<bool> {
        let is_exhaustion = |outcome: &Outcome| match outcome {
            Outcome::Threw(class) => matches!(&**class, "java.lang.StackOverflowError" | "java.lang.OutOfMemoryError"),
            other => *other == Outcome::OutOfFuel,
        };
        let is_exhausted = |run: &Run| run.outcomes.iter().any(is_exhaustion);
        let Some(finisher) = tried.runs.iter().position(|run| !is_exhausted(run)) else { return Ok(true) };
        let short = Mode { fuel: 2_000, ..CAREFUL };
        Ok(is_exhausted(&tried.runs[1 - finisher])
            && jvm.run(self.subjects[finisher], &tried.tests[finisher], short)?.is_none_or(|run| is_exhausted(&run)))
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
