//! Generating tests for one candidate: for its behaviour and a sign of it, and then for what its rivals do.

use std::time::Instant;

use super::saved::SavedTest;
use super::{Attempt, Stage, reader};
use crate::behavior::{self, Evidence};
use crate::diagnostic::Result;
use crate::patterns::Dynamic;
use crate::symbol::Symbol;
use crate::testgen::{Budget, Hints, Jvm, Mode, Outcome, Run, Search, Seeds, Target, Test, Trial};

/// Of the tests that reach as many targets as any has, but not all, one in this many is recorded.
const PARTIAL_SAMPLE: usize = 4;
/// One recorded test in this many starts from fresh classes, for behaviour that shows only the first time.
const FRESH_SAMPLE: usize = 100;
/// The search for what rivals do gets this part of the budget, and at most so many tests.
const RIVAL_SHARE: u32 = 5;
const RIVAL_TESTS: usize = 300;
/// The project's test classes whose calls a search starts from.
const SEED_CLASSES: usize = 4;

impl Stage<'_> {
    fn record(&self, jvm: &mut Jvm, candidate: usize, test: &Test, is_fresh: bool) -> Result<Option<(Evidence, Run)>> {
        let run = jvm.run(self.subject_of(candidate), test, Mode { records: true, is_fresh, ..Mode::SEARCH })?;
        // Objects that were linked in a ring call each other without end, and such a trace is costly to check.
        let overflows =
            |it: &Outcome| matches!(it, Outcome::Threw(class) if class.starts_with("java.lang.StackOverflowError"));
        let run = run.filter(|run| !run.outcomes.iter().any(overflows));
        let is_fair = |run: &Run| went_well(run) && !test.has_stub() && !test.has_null();
        Ok(run.and_then(|run| Some((self.observe(&[candidate], &run.trace, is_fair(&run)).pop()?, run))))
    }

    /// Adds what a test shows, once the statements that throw are taken out. It must not rest on what earlier tests
    /// left behind.
    fn judge(&self, jvm: &mut Jvm, candidate: usize, attempt: &mut Attempt, test: &Test, is_fresh: bool) -> Result<()> {
        let Some((mut evidence, mut run)) = self.record(jvm, candidate, test, is_fresh)? else { return Ok(()) };
        let needs_witness = self.settings.wants_tests && attempt.witness.is_none();
        if !(attempt.evidence.would_learn(&evidence) || needs_witness && evidence.is_whole()) {
            return Ok(());
        }
        let (mut test, mut is_fresh) = (test.clone(), is_fresh);
        while !is_fresh || !went_well(&run) {
            let failed = run.outcomes.iter().position(|outcome| !matches!(outcome, Outcome::Returned(_)));
            test = failed.map_or_else(|| test.clone(), |failed| test.without(failed));
            is_fresh = failed.is_none();
            let Some(again) = self.record(jvm, candidate, &test, is_fresh)? else { return Ok(()) };
            (evidence, run) = again;
        }
        attempt.add(&evidence, None);
        attempt.witness = attempt.witness.take().or(evidence.is_whole().then_some(test));
        Ok(())
    }

    /// Searches for tests that reach the events of the candidate's property at `place`, until `is_done`.
    fn aim(
        &self,
        jvm: &mut Jvm,
        (candidate, place): (usize, usize),
        search: &Search,
        attempt: &mut Attempt,
        is_done: &dyn Fn(&Attempt) -> bool,
    ) -> Result<()> {
        if is_done(attempt) || attempt.effort.has_given_up() {
            return Ok(());
        }
        let target = |&behavior::Statement { method, line }| {
            line.map_or(Target::Method(method), |line| Target::Line(method, line))
        };
        let targets: Vec<Vec<Target>> =
            self.behaviors.targets(candidate, place)?.iter().map(|list| list.iter().map(target).collect()).collect();
        let (mut most, mut partial, mut recorded) = (1, 0, 0);
        let effort =
            search.reach_together(jvm, &targets, &mut |jvm, &Trial { test, reached, is_complete, is_first }| {
                most = most.max(reached);
                partial += usize::from(reached == most);
                if is_complete || is_first || reached == most && partial % PARTIAL_SAMPLE == 0 {
                    recorded += 1;
                    self.judge(jvm, candidate, attempt, test, is_first || recorded % FRESH_SAMPLE == 0)?;
                }
                Ok(is_done(attempt))
            })?;
        attempt.effort.add(effort);
        Ok(())
    }

    pub(super) fn search(&self, jvm: &mut Jvm, candidate: usize, attempt: &mut Attempt) -> Result<()> {
        let (start, instance, settings) = (Instant::now(), &self.instances[candidate], self.settings);
        let near = std::mem::take(&mut attempt.near);
        let classes: Vec<_> = near.iter().take(SEED_CLASSES).map(|(class, _)| class).collect();
        let is_near =
            |class: Symbol, method: Symbol| near.iter().any(|it| it.0.name == class && it.1.contains(&method));
        // A test that is saved is better small than the project's `main`.
        let main = attempt.witness.take();
        let is_shown = |it: &Attempt| {
            it.evidence.rival.is_some()
                || it.evidence.verdict() == Dynamic::Confirmed && (it.witness.is_some() || !settings.wants_tests)
        };
        let seeds =
            if is_shown(attempt) { Seeds::default() } else { Seeds::of(self.subject_of(candidate), &classes, is_near) };
        let hints = Hints { seeds, ..Hints::default() };
        let search = |time, tests| Search {
            subject: self.subject_of(candidate),
            players: instance.cast().map(|(_, player)| Symbol::intern(player.class())).collect(),
            hints: &hints,
            seed: xxhash_rust::xxh3::xxh3_64_with_seed(instance.id.as_bytes(), settings.seed),
            budget: Budget { time, tests },
            is_random: settings.is_random,
        };
        let Budget { time, tests } = settings.budget;
        let places: Vec<usize> = [0].into_iter().chain(self.behaviors.signs(candidate)).collect();
        for (done, &place) in places.iter().enumerate() {
            let is_done = |it: &Attempt| is_shown(it) || place == 0 && places.len() > 1 && it.evidence.has_behavior;
            // A sign is of no use until the behaviour is seen.
            let shares = if place == 0 { 1 } else { places.len() - done };
            let (time, tests) = (time.saturating_sub(start.elapsed()), tests.saturating_sub(attempt.effort.tests));
            if place == 0 || attempt.evidence.has_behavior {
                self.aim(jvm, (candidate, place), &search(time / shares as u32, tests / shares), attempt, &is_done)?;
            }
        }
        let rivals = self.behaviors.rivals(candidate);
        for &place in &rivals {
            let search = search(time / RIVAL_SHARE / rivals.len() as u32, RIVAL_TESTS.min(tests));
            self.aim(jvm, (candidate, place), &search, attempt, &|it| it.evidence.verdict() != Dynamic::Confirmed)?;
        }
        if let Some(witness) = attempt.witness.take().or(main).filter(|_| settings.wants_tests) {
            attempt.saved = self.saved(jvm, candidate, witness)?;
        }
        attempt.time = start.elapsed();
        Ok(())
    }

    fn saved(&self, jvm: &mut Jvm, candidate: usize, test: Test) -> Result<Option<SavedTest>> {
        let mut shown = |test: &Test| -> Result<_> {
            Ok(self.record(jvm, candidate, test, true)?.filter(|(evidence, run)| evidence.is_whole() && went_well(run)))
        };
        let test = test.minimised(|shorter| shown(shorter).map(|found| found.is_some()))?;
        let Some((evidence, run)) = shown(&test)? else { return Ok(None) };
        let expectations = self.behaviors.expectations(candidate, &evidence, &mut reader(&run.trace)?)?;
        Ok(Some(SavedTest { test, expectations }))
    }
}

pub(super) fn went_well(run: &Run) -> bool {
    run.outcomes.iter().all(|outcome| matches!(outcome, Outcome::Returned(_)))
}
