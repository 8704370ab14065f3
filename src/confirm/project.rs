//! Watching the project's own tests and `main` methods, which use the classes as they are meant to be used.

use std::cmp::Reverse;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::search::went_well;
use super::{Attempt, Settings, Stage};
use crate::behavior::Evidence;
use crate::classfile::package_of;
use crate::diagnostic::{Diagnostic, Result};
use crate::facts::names::{short_name, top_level};
use crate::order::{Ordered, groups};
use crate::patterns::{Dynamic, Instance};
use crate::progress::Progress;
use crate::symbol::Symbol;
use crate::testgen::{Build, Jvm, Mode, Status, Suite, TestClass, TestResult, TestRun};
use crate::versions::simple_name;

/// For each candidate, so many of the test files that name the most of its players are compiled.
const FILES_EACH: usize = 5;
const FUEL: i32 = 400_000;
const MAIN: Mode =
    Mode { is_fresh: true, records: true, fuel: 2_000_000, patience: Duration::from_millis(300), ..Mode::SEARCH };
const CLASS_TIME: Duration = Duration::from_secs(3);
/// Of one class's tests that run a candidate's code, so many are validated for it.
const TESTS_EACH: usize = 40;

/// For each module, the places of the test files to run. Every candidate's likeliest file comes before any one's second.
pub fn chosen_files(
    build: &Build,
    modules: &[usize],
    candidates: &[&Instance],
    settings: &Settings,
) -> Vec<(usize, Vec<usize>)> {
    let places = modules.iter().flat_map(|&module| (0..build.tests[module].len()).map(move |at| (module, at)));
    let files: Vec<_> = places.map(|(module, at)| ((module, at), &build.tests[module][at])).collect();
    let files: Vec<_> = files.into_iter().map(|(place, file)| (place, file, file.class(), file.words())).collect();
    let mut ranked = Vec::new();
    for instance in candidates.iter().filter(|it| it.is_test_code() || !settings.project_time.is_zero()) {
        let players = instance.cast().filter(|(_, player)| player.place.is_some()).map(|(_, it)| top_level(it.class()));
        let players = players.distinct();
        let anchor = instance.anchors().next().map_or("", |anchor| top_level(anchor.class()));
        let scored = files.iter().map(|(place, file, class, words)| {
            let is_home = instance.is_test_code() && players.contains(&class.as_str());
            let is_named_after = |class: &&str| file.stem().contains(simple_name(class));
            let named = players.iter().filter(|class| words.contains(simple_name(class))).count();
            let is_beside = package_of(class.as_str()) == package_of(anchor);
            let is_own = file.stem().replace("Tests", "").replace("Test", "") == simple_name(anchor);
            ((is_home, is_own, players.iter().any(is_named_after), named, is_beside, file.text.len()), *place)
        });
        let best = scored.ordered_by_key(|&(score, _)| Reverse(score)).into_iter().enumerate();
        ranked.extend(
            best.take_while(|&(rank, (score, _))| rank < FILES_EACH || score.0).map(|(rank, (_, place))| (rank, place)),
        );
    }
    groups(ranked.ordered_by_key(|&(rank, _)| rank).into_iter().map(|(_, place)| place).unique())
}

/// What one test showed of one candidate.
struct Sighting {
    candidate: usize,
    method: Symbol,
    evidence: Evidence,
}

impl Stage<'_> {
    /// For the entry of each method that plays a role, the candidates that it plays it in.
    fn watchers(&self) -> FxHashMap<u32, Vec<usize>> {
        let mut watchers = FxHashMap::<_, Vec<_>>::default();
        for candidate in 0..self.instances.len() {
            for method in self.behaviors.methods(candidate) {
                let entries = self.subjects[0].branches_of(method).into_iter().take(1);
                entries.for_each(|entry| watchers.entry(entry).or_default().push(candidate));
            }
        }
        watchers
    }

    pub(super) fn run_project(
        &self,
        suites: &[Suite],
        attempts: &mut [Attempt],
        progress: &dyn Progress,
    ) -> Result<()> {
        let (time, start) = (self.settings.project_time, Instant::now());
        let open: Vec<usize> = (0..attempts.len()).filter(|&at| self.behaviors.behavior(at).is_some()).collect();
        let mains = self.subjects[0].mains();
        progress.stage("running main methods", 0);
        for (class, test) in mains.iter().take_while(|_| start.elapsed() < time / 3) {
            let Some(run) = self.with_jvm(|jvm| jvm.run(&self.subjects[0], test, MAIN))? else { continue };
            let is_fair = went_well(&run);
            for (&at, evidence) in open.iter().zip(self.observe(&open, &run.trace, is_fair)) {
                attempts[at].add(&evidence, Some(&format!("{}#main", short_name(class.as_str()))));
                attempts[at].witness =
                    attempts[at].witness.take().or((is_fair && evidence.is_whole()).then(|| test.clone()));
            }
        }

        let classes = suites.iter().flat_map(|suite| suite.test_classes(&self.subjects[0]).into_iter().enumerate());
        let classes: Vec<_> = classes.ordered_by_key(|&(rank, _)| rank).into_iter().map(|(_, class)| class).collect();
        let (watchers, problem) = (self.watchers(), Mutex::new(None));
        progress.stage("running the project's tests", classes.len());
        for batch in classes.chunks(rayon::current_num_threads()).take_while(|_| start.elapsed() < time) {
            // What is confirmed is watched only for what a rival would do.
            let is_wanted = |&at: &usize| {
                let evidence = &attempts[at].evidence;
                evidence.rival.is_none()
                    && (evidence.verdict() != Dynamic::Confirmed || !self.behaviors.rivals(at).is_empty())
            };
            let wanted: FxHashSet<usize> = open.iter().copied().filter(is_wanted).collect();
            if wanted.is_empty() {
                break;
            }
            let time = CLASS_TIME.min(time.saturating_sub(start.elapsed()));
            let watch = |class| self.with_jvm(|jvm| self.watch(jvm, class, (&watchers, &wanted), time, &problem));
            for (class, sightings) in batch.iter().zip(batch.par_iter().map(watch).collect::<Result<Vec<_>>>()?) {
                for (candidate, seen) in groups(sightings.into_iter().map(|it| (it.candidate, it))) {
                    for Sighting { method, evidence, .. } in &seen {
                        attempts[candidate]
                            .add(evidence, Some(&format!("{}#{method}", short_name(class.name.as_str()))));
                    }
                    attempts[candidate].near.push((class.clone(), seen.iter().map(|it| it.method).collect()));
                }
                progress.step();
            }
        }
        if let Some(problem) = problem.into_inner().unwrap_or_else(PoisonError::into_inner) {
            progress.warn(problem);
        }
        Ok(())
    }

    fn watch(
        &self,
        jvm: &mut Jvm,
        class: &TestClass,
        (watchers, wanted): (&FxHashMap<u32, Vec<usize>>, &FxHashSet<usize>),
        time: Duration,
        problem: &Mutex<Option<Diagnostic>>,
    ) -> Result<Vec<Sighting>> {
        let watched: Vec<u32> = watchers.keys().copied().collect();
        let run = TestRun { class, only: "", watched: &watched, fuel: FUEL, time, is_fresh: false, records: true };
        let (mut sightings, mut counts) = (Vec::new(), FxHashMap::<usize, usize>::default());
        let mut each = |TestResult { id, status, reached, trace, .. }| {
            let in_tests = wanted.iter().filter(|&&at| self.instances[at].is_test_code());
            let mut near = reached.iter().flat_map(|entry| &watchers[entry]).chain(in_tests).copied().distinct();
            near.retain(|at| {
                wanted.contains(at) && *counts.entry(*at).and_modify(|count| *count += 1).or_default() < TESTS_EACH
            });
            if !near.is_empty() {
                let (method, all) =
                    (Symbol::intern(&class.method_of(&id)), self.observe(&near, &trace, status == Status::Passed));
                sightings.extend(near.into_iter().zip(all).map(|(candidate, evidence)| Sighting {
                    candidate,
                    method,
                    evidence,
                }));
            }
        };
        if let Some(warning) = jvm.run_tests(&self.subjects[0], run, &mut each)? {
            problem.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(warning);
        }
        Ok(sightings)
    }
}
