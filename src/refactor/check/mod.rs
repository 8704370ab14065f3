//! Whether two versions behave alike: compile both, compare their facts, and test what the change reaches.

mod aims;
mod change;
mod compile;
mod edits;
mod errors;
mod hints;
mod observe;
mod project;
mod shapes;
mod tester;
mod translation;
mod variants;
mod verdict;
mod witness;

use std::path::Path;
use std::time::Instant;

use aims::{Aim, aims};
use change::{Callers, Change, MAIN};
use compile::Compiled;
use edits::edited_lines;
pub use errors::ErrorGroup;
use observe::RenamedWords;
use project::{ProjectFailure, ProjectTests};
use rustc_hash::FxHashSet;
use tester::Tester;
use translation::Translation;
use variants::Variants;
pub use verdict::{Comparison, Failure, Reach, Verdict};

use super::categorise::Categoriser;
use crate::classfile::Jdk;
use crate::datalog::Engine;
use crate::diagnostic::{Diagnostic, Result};
use crate::facts::names::member_of;
use crate::java;
use crate::limits::Limits;
use crate::order::Order;
use crate::progress::Progress;
use crate::symbol::{Symbol, sorted};
use crate::testgen::{Budget, Hints, Jvm, Search, Subject, Trial};
use crate::versions::{Difference, Version, is_method, owner};

const PLAIN_TESTS: usize = 400;
/// Both versions are loaded anew for a search if so many tests have changed their static state.
const STALE_TESTS: usize = 1000;

pub struct Checker {
    pub jdk: Jdk,
    /// It only compiles, so that no test can spoil it.
    pub compiler: Jvm,
    pub compiler_options: &'static [&'static str],
    pub runner: Jvm,
    pub categoriser: Categoriser,
    /// It has the built-in rules, and is given a version's facts to find its call graph.
    pub engine: Engine,
    /// Whether a difference in what only a package can use counts, as it does where there are no clients.
    pub trusts_internals: bool,
    /// How each version is read; its paths are not used.
    pub inputs: java::Inputs,
    pub seed: u64,
    pub budget: Budget,
}

impl Checker {
    pub fn check(&mut self, before: &Path, after: &Path, progress: &dyn Progress) -> Result<Verdict> {
        let mut variants = Variants::default();
        let verdict = self.check_variant([before, after], &mut variants, progress)?;
        let holds = |verdict: &Verdict| matches!(verdict, Verdict::Compared(it) if it.failure.is_none() && !it.is_inconclusive());
        for root in variants.changed().into_iter().filter(|_| holds(&verdict)) {
            let other = self.check_variant([before, after], &mut Variants::choosing(root), progress)?;
            if !holds(&other) {
                return Ok(other);
            }
        }
        Ok(verdict)
    }

    fn check_variant(
        &mut self,
        folders: [&Path; 2],
        variants: &mut Variants,
        progress: &dyn Progress,
    ) -> Result<Verdict> {
        let scratch = crate::jvm::scratch_folder()?;
        let [mut old, mut new] = match self.compile(folders, variants, scratch.path(), progress)? {
            Ok(compiled) => compiled,
            Err(groups) => return Ok(Verdict::DoesNotCompile(groups)),
        };
        progress.stage("comparing facts", 0);
        let ((before, mut old_subject), (after, mut new_subject)) = (self.load(&mut old)?, self.load(&mut new)?);
        let difference = Difference::between(&before, &after);
        let translations = [
            Translation::new(&before, &after, difference.matches.clone()),
            Translation::new(&after, &before, difference.matches.reversed()),
        ];
        (old_subject.getters, new_subject.getters) = translations[0].getters().into_iter().unzip();
        let subjects = [&old_subject, &new_subject];
        let edited =
            [(&old, &new), (&new, &old)].map(|(here, there)| edited_lines(&here.build.main, &there.build.main));
        let change = Change::of(&translations, subjects, &difference, edited);
        let places =
            [folders[0].into(), folders[1].into(), scratch.path().join("before"), scratch.path().join("after")];
        let mut tester =
            Tester::new(&translations, subjects, &change, RenamedWords::new(&difference.renamed(), &places));
        let mut suites = self.compile_tests([&old, &new], &tester, &difference, scratch.path(), progress)?;

        let start = Instant::now();
        (tester.deadline, tester.trusts_internals) = (start + self.budget.time, self.trusts_internals);
        self.runner.deadline = Some(tester.deadline);
        progress.stage("running the project's tests", 0);
        let failed = project::run(&mut suites, &mut self.runner, &mut tester, start + self.budget.time / 2, progress)?;
        // Generated tests may use the helpers of the project's.
        tester.subjects = suites.first().map_or(subjects, |tests| tests.subjects.each_ref());
        let comparison = self.compare(tester, difference, suites.first(), failed, progress)?;
        Ok(Verdict::Compared(Box::new(comparison)))
    }

    fn load(&self, compiled: &mut Compiled) -> Result<(Version, Subject)> {
        let classes = compiled.classes.of(&compiled.build.needed_by(&compiled.affected));
        let subject = Subject::new(&classes, &compiled.build.runtime_path(&compiled.affected), &self.jdk, false)?;
        Ok((Version::new(std::mem::take(&mut compiled.facts).into(), Some(shapes::shapes_in(&classes)?)), subject))
    }

    fn compare(
        &mut self,
        mut tester: Tester,
        difference: Difference,
        tests: Option<&ProjectTests>,
        failed: Option<ProjectFailure>,
        progress: &dyn Progress,
    ) -> Result<Comparison> {
        let (change, versions @ [old, new]) = (tester.change, tester.translations.each_ref().map(|it| it.from));
        let touched = [0, 1].map(|side| [&change.changed[side][..], &change.moved[side]].concat());
        let mut reaching =
            old.reaching(touched[0].iter().chain(difference.changed_bodies.iter().map(|(old, _)| old)).copied());
        reaching
            .extend(new.reaching(touched[1].clone()).into_iter().flat_map(|method| difference.matches.earlier(method)));
        reaching.retain(|&method| is_method(method) && !difference.matches.later(method).is_empty());
        if failed.is_none() {
            progress.stage("generating tests", 0);
            self.run_plain_tests(&mut tester, &touched[0], &reaching)?;
            self.search(&mut tester, tests)?;
        }
        if failed.is_none() && tester.compared + tester.project_tests == 0 && change.reachable.iter().all(Vec::is_empty)
        {
            let error = Diagnostic::error("no-test", "no test could run on both versions");
            return Err(error
                .help("they have no method in common that a client can call, and that gives the same result twice"));
        }
        let (subjects, witness) = (tester.subjects, tester.failure.take());
        let mut categorise = |reached: [FxHashSet<u32>; 2]| {
            let ran = [0, 1].map(|side| subjects[side].methods_at(&reached[side]));
            self.categoriser.categorise(versions, &difference, [&ran[0], &ran[1]])
        };
        let failure = match (failed, witness) {
            (Some(failed), _) => {
                let categories = categorise(failed.results.each_ref().map(|it| it.reached.iter().copied().collect()))?;
                Some(Failure::of_project(failed, categories))
            }
            (_, Some(witness)) => {
                let categories = categorise(witness.0.runs.each_ref().map(|run| run.probes().collect()))?;
                Some(Failure::new(&tester, witness, categories))
            }
            _ => None,
        };
        Ok(Comparison::new(difference, sorted(reaching), tester, failure))
    }

    /// Every `main` first, as it shows a difference best; then the changed methods, those that reach them, and the rest.
    fn run_plain_tests(&mut self, tester: &mut Tester, changed: &[Symbol], reaching: &FxHashSet<Symbol>) -> Result<()> {
        let is_main = |method: &Symbol| member_of(method.as_str()) == MAIN;
        let translation = &tester.translations[0];
        let mut methods: Vec<_> = translation.from.all_members().filter(|&member| is_method(member)).collect();
        methods.retain(|&method| tester.subjects[0].owns(owner(method)));
        methods.retain(|method| is_main(method) || reaching.contains(method) || reaching.is_empty());
        methods.order_by_key(|method| (!is_main(method), !changed.contains(method)));
        let (start, mut tried) = (Instant::now(), 0);
        for method in methods {
            for test in translation.plain_tests(method) {
                tried += 1;
                let share = self.budget.time / if is_main(&method) { 4 } else { 10 };
                let is_late = start.elapsed() > share && tester.compared > 0 || tester.is_overdue();
                if is_late || tried > PLAIN_TESTS && !is_main(&method) || tester.failure.is_some() {
                    return Ok(());
                }
                tester.compare(&mut self.runner, 0, &test, is_main(&method))?;
            }
        }
        Ok(())
    }

    /// The call graph takes long on a large program, and is needed only where a test cannot call the change itself.
    fn callers_by_flow(&mut self, tester: &Tester) -> Option<Callers> {
        let (translation, changed) = (&tester.translations[1], &tester.change.reachable[1]);
        let is_hidden = |&method: &Symbol| !tester.has_run(1, method) && !translation.can_call(method);
        changed.iter().any(is_hidden).then_some(())?;
        self.engine.set_limits(Limits { timeout: Some(self.budget.time / 6), max_memory: None });
        Callers::by_flow(translation.from, &mut self.engine).ok()
    }

    /// Each version is searched for its own branches, since a new one is found only from the side that has it.
    fn search(&mut self, tester: &mut Tester, tests: Option<&ProjectTests>) -> Result<()> {
        if tester.failure.is_some() {
            return Ok(());
        }
        let (change, by_flow) = (tester.change, self.callers_by_flow(tester));
        let mut groups = aims(tester);
        let mut hints = [0, 1].map(|side| Hints {
            seeds: tests.map(|tests| tests.seeds(side)).unwrap_or_default(),
            ..hints::of_change(tester, side)
        });
        let whole: usize = groups.iter().map(|aim| aim.weight).sum();
        let mut opened_at = None;
        while let Some(aim) = groups.pop().filter(|_| tester.failure.is_none()) {
            let Aim { side, weight, .. } = aim;
            let left = tester.deadline.saturating_duration_since(Instant::now());
            if left.is_zero() {
                break;
            }
            let time =
                left.mul_f64(weight as f64 / (weight + groups.iter().map(|aim| aim.weight).sum::<usize>()) as f64);
            let budget = Budget { time, tests: (self.budget.tests * weight).div_ceil(whole) };
            let by_flow =
                by_flow.as_ref().map(|callers| callers.ways_into(&aim.methods)).filter(|ways| !ways.is_empty());
            hints[side].callers = by_flow.unwrap_or_else(|| change.callers[side].ways_into(&aim.methods));
            if tester.is_public && !hints[side].is_public {
                let inputs = hints::of_doubt(tester, hints[side].literals.len());
                hints[side].literals.extend(inputs);
            }
            hints[side].is_public = tester.is_public;
            let (subject, hints) = (tester.subjects[side], &hints[side]);
            let search = Search { subject, players: Vec::new(), hints, seed: self.seed, budget, is_random: false };
            if opened_at.is_none_or(|at| tester.compared >= at + STALE_TESTS) {
                opened_at = Some(tester.compared);
                tester.subjects.iter().try_for_each(|subject| self.runner.open(subject))?;
            }
            let mut judge = |jvm: &mut Jvm, trial: &Trial| {
                Ok(trial.reached > 0 && tester.compare(jvm, side, trial.test, trial.is_first && tests.is_none())?)
            };
            search.cover(&mut self.runner, &aim.methods, &mut judge)?;
            groups.extend((tester.is_public && !hints.is_public).then_some(aim));
        }
        Ok(())
    }
}
