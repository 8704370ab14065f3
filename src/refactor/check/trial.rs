//! Running tests on both versions until one tells them apart.

use rustc_hash::FxHashSet;

use super::common::{Crossing, member};
use super::observe::{Disagreement, Spelling};
use crate::diagnostic::Result;
use crate::symbol::Symbol;
use crate::testgen::{Jvm, Mode, Outcome, Run, Subject, Test};

/// A test that tosses a coin agrees with itself this often, on both versions, once in eight million.
const REPEATS: usize = 12;
/// A quick look shares its classes with earlier tests, so it only says which tests deserve a careful one.
const QUICK: Mode = Mode { observes: true, ..Mode::SEARCH };
const CAREFUL: Mode = Mode { fuel: 20_000_000, ..Mode::OBSERVE };

/// A test in the names of each version, and how it ran there.
pub struct Tried {
    pub tests: [Test; 2],
    pub runs: [Run; 2],
}

pub struct Trials<'t> {
    pub subjects: [&'t Subject; 2],
    /// From the earlier version, and from the later.
    pub crossings: [Crossing<'t>; 2],
    pub spelling: Spelling,
    pub compared: usize,
    /// Tests that disagreed with themselves.
    pub dropped: usize,
    /// The members in which they did. No test ends with a look at those, or one clock would spoil all.
    pub unsteady: FxHashSet<Symbol>,
    /// The spots of each version that compared tests came to.
    pub covered: [FxHashSet<u32>; 2],
    /// The tests that came to a spot first.
    pub suite: Vec<Tried>,
    pub failure: Option<(Tried, Disagreement)>,
}

impl Trials<'_> {
    fn run(&self, jvm: &mut Jvm, tests: &[Test; 2], mode: Mode) -> Result<Option<Tried>> {
        let Some(before) = jvm.run(self.subjects[0], &tests[0], mode)? else { return Ok(None) };
        Ok(jvm
            .run(self.subjects[1], &tests[1], mode)?
            .map(|after| Tried { tests: tests.clone(), runs: [before, after] }))
    }

    fn disagreement(&self, tried: &Tried) -> Option<Disagreement> {
        self.spelling.disagreement(&tried.runs[0], &tried.runs[1])
    }

    /// Compares a test that is in the names of the version `side`, and says whether the versions are now told apart.
    pub fn compare(&mut self, jvm: &mut Jvm, side: usize, test: &Test, is_careful: bool) -> Result<bool> {
        let crossing = &self.crossings[side];
        let mut tests = crossing.carry(&crossing.with_observers(test, &self.unsteady));
        tests.rotate_left(side);
        if tests[0].statements.is_empty() {
            return Ok(false);
        }
        let Some(mut tried) = self.run(jvm, &tests, if is_careful { CAREFUL } else { QUICK })? else {
            return Ok(false);
        };
        if !is_careful && self.disagreement(&tried).is_some() {
            let Some(again) = self.run(jvm, &tests, CAREFUL)? else { return Ok(false) };
            tried = again;
        }
        if let Some(Disagreement { statement, .. }) = self.disagreement(&tried) {
            self.failure = self.confirm(jvm, tried)?;
            if self.failure.is_some() {
                self.compared += 1;
                return Ok(true);
            }
            self.dropped += 1;
            let blamed =
                |side: usize| member(self.crossings[side].from, &tests[side].statements[statement? - 1].callable);
            let known = self.unsteady.len();
            self.unsteady.extend([0, 1].map(blamed).into_iter().flatten());
            return if self.unsteady.len() > known { self.compare(jvm, side, test, is_careful) } else { Ok(false) };
        }
        if tried.runs.iter().all(|run| !run.outcomes.contains(&Outcome::Missing)) {
            self.compared += 1;
            let known: usize = self.covered.iter().map(FxHashSet::len).sum();
            self.covered.iter_mut().zip(&tried.runs).for_each(|(covered, run)| covered.extend(run.spots()));
            self.suite.extend((self.covered.iter().map(FxHashSet::len).sum::<usize>() > known).then_some(tried));
        }
        Ok(false)
    }

    /// The minimised test, if its disagreement comes from the change and from nothing else.
    fn confirm(&self, jvm: &mut Jvm, tried: Tried) -> Result<Option<(Tried, Disagreement)>> {
        if !self.repeats(jvm, &tried, 1)? {
            return Ok(None);
        }
        let try_out = |jvm: &mut Jvm, test: &Test| self.run(jvm, &self.crossings[0].carry(test), CAREFUL);
        let [test, _] = tried.tests.clone();
        let least = test.minimised(|test| {
            try_out(jvm, test).map(|tried| tried.is_some_and(|it| self.disagreement(&it).is_some()))
        })?;
        // Minimising may have drifted to a difference by chance; then the test stays as it was.
        for tried in try_out(jvm, &least)?.into_iter().chain([tried]) {
            if let Some(disagreement) = self.disagreement(&tried)
                && self.repeats(jvm, &tried, REPEATS)?
                && !self.is_close_race(jvm, &tried)?
            {
                return Ok(Some((tried, disagreement)));
            }
        }
        Ok(None)
    }

    /// The versions take turns, so that a clock which has moved on shows in both.
    fn repeats(&self, jvm: &mut Jvm, tried: &Tried, times: usize) -> Result<bool> {
        let disagreement = self.disagreement(tried);
        for _ in 0..times {
            if self.run(jvm, &tried.tests, CAREFUL)?.and_then(|again| self.disagreement(&again)) != disagreement {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// One version ran out of fuel or stack where the other nearly did, which shows no endless loop.
    fn is_close_race(&self, jvm: &mut Jvm, tried: &Tried) -> Result<bool> {
        let gave_out = |run: &Run| {
            run.outcomes.iter().any(|it| *it == Outcome::Spent || matches!(it, Outcome::Threw(class) if class.ends_with(".StackOverflowError") || class.ends_with(".OutOfMemoryError")))
        };
        let Some(finisher) = tried.runs.iter().position(|run| !gave_out(run)) else { return Ok(true) };
        let short = Mode { fuel: 2_000, ..CAREFUL };
        Ok(gave_out(&tried.runs[1 - finisher])
            && jvm.run(self.subjects[finisher], &tried.tests[finisher], short)?.is_none_or(|run| gave_out(&run)))
    }

    /// The fewest tests that a greedy choice finds to reach all of `wanted` that any did.
    pub fn reduced_suite(&mut self, mut wanted: [FxHashSet<u32>; 2]) -> Vec<Tried> {
        let mut chosen = Vec::new();
        loop {
            let gain = |tried: &Tried| {
                tried
                    .runs
                    .iter()
                    .zip(&wanted)
                    .map(|(run, wanted)| run.spots().filter(|it| wanted.contains(it)).count())
                    .sum::<usize>()
            };
            let Some(best) = (0..self.suite.len())
                .rev()
                .max_by_key(|&at| gain(&self.suite[at]))
                .filter(|&at| gain(&self.suite[at]) > 0)
            else {
                return chosen;
            };
            let tried = self.suite.remove(best);
            wanted
                .iter_mut()
                .zip(&tried.runs)
                .for_each(|(wanted, run)| run.spots().for_each(|spot| _ = wanted.remove(&spot)));
            chosen.push(tried);
        }
    }
}
