//! Running the project's own tests, those of each version, against both versions.

use std::path::Path;
use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use super::change::Change;
use super::compile::Compiled;
use super::edits::edited_lines;
use super::tester::{REPEATS, Tester};
use crate::diagnostic::{Diagnostic, Result};
use crate::order::Ordered;
use crate::progress::Progress;
use crate::symbol::Symbol;
use crate::testgen::{JavaFile, Jvm, Renames, Seeds, Status, Subject, Suite, TestClass, TestResult, TestRun};
use crate::versions::{Difference, Version, is_numbered, owner, simple_name};

/// The most test files of a module that are compiled, besides those that they name.
const FILES: usize = 150;
/// If more methods of a class are edited, it is only run as a whole.
const EDITED_METHODS: usize = 20;
const FUEL: i32 = 30_000_000;
/// A test that runs out of fuel on one version never ends there, if it needs less than this on the other.
const LITTLE_FUEL: i32 = FUEL / 200;
/// So many repeats of a difference start from fresh classes, and are made whatever the time.
const FRESH_REPEATS: usize = 2;
const REPEAT_TIME: Duration = Duration::from_secs(10);
/// Of one class's tests that differ, so many are repeated.
const SUSPECTS: usize = 3;

/// Of a test file to the change.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Nearness {
    /// Only its edited methods are run, as a long class may not be run to its end.
    EditedMethods,
    Edited,
    /// Calls lead from it to the change, or it is named after a changed class.
    Near,
    Far,
}

/// The tests of one version.
pub struct ProjectTests {
    /// The version that they belong to.
    home: usize,
    /// Each version, with these tests on its class path.
    pub subjects: [Subject; 2],
    /// The likeliest to show the change first, each with its file.
    classes: Vec<(TestClass, JavaFile, Nearness)>,
    /// For a class, its edited methods as [`TestRun::only`] takes them.
    edited_methods: FxHashMap<Symbol, String>,
    /// The classes and names of the test methods that reached the change.
    reached: FxHashSet<(Symbol, Symbol)>,
    has_results: bool,
}

/// One of the project's tests that ends differently on the two versions.
pub struct ProjectFailure {
    pub home: usize,
    pub name: String,
    pub file: JavaFile,
    pub results: [TestResult; 2],
}

/// How near each test file is to the change, by the calls between. An edited file is nearest.
fn distances(version: &Version, change: &Change, side: usize) -> FxHashMap<&'static str, usize> {
    let mut distances = FxHashMap::default();
    for (layer, distance) in
        change.callers[side].layers(&[&change.changed[side][..], &change.moved[side]].concat()).zip(1..)
    {
        for (file, _) in layer.iter().filter_map(|method| version.places.get(method)) {
            distances.entry(file.as_str()).or_insert(distance);
        }
    }
    distances
}

/// The places of the module's test files to run, the likeliest first, each with whether it is edited. Those of the
/// earlier version are run only where the later one has others.
fn chosen_files(
    [here, there]: [&Compiled; 2],
    module: usize,
    home: usize,
    rank: impl Fn(&JavaFile) -> (bool, usize),
) -> Vec<(usize, bool)> {
    let theirs = there.counterpart(here, module).map_or(&[][..], |module| &there.build.tests[module]);
    let theirs: FxHashMap<&str, &str> = theirs.iter().map(|file| (&*file.name, &*file.text)).collect();
    let files = &here.build.tests[module];
    let is_edited = |file: &JavaFile| theirs.get(&*file.name) != Some(&&*file.text);
    let edited: Vec<&str> = files.iter().filter(|file| is_edited(file)).map(JavaFile::stem).collect();
    let differs =
        |file: &JavaFile| is_edited(file) || !edited.is_empty() && file.words().iter().any(|it| edited.contains(it));
    let chosen = (0..files.len()).filter(|&at| home == 1 || differs(&files[at]));
    let ranked = chosen.map(|at| ((!is_edited(&files[at]), rank(&files[at])), at)).ordered_by_key(|&(rank, _)| rank);
    ranked.into_iter().take(FILES).map(|((is_same, _), at)| (at, !is_same)).collect()
}

impl Checker {
    /// Those of the later version first. A version that has none to run is left out.
    pub(super) fn compile_tests(
        &mut self,
        compiled: [&Compiled; 2],
        tester: &Tester,
        difference: &Difference,
        scratch: &Path,
        progress: &dyn Progress,
    ) -> Result<Vec<ProjectTests>> {
        let mut all = Vec::new();
        for home in [1, 0] {
            let (here, there, change) = (compiled[home], compiled[1 - home], &tester.change);
            let distances = distances(tester.translations[home].from, change, home);
            let names = change.changed[home]
                .iter()
                .map(|&it| simple_name(crate::facts::names::top_level(it.as_str())))
                .distinct();
            let rank = |file: &JavaFile| {
                let is_named_after = names.iter().any(|name| file.stem().contains(name));
                (!is_named_after, distances.get(&*file.name).copied().unwrap_or(usize::MAX))
            };
            let (mut suites, mut files) = (Vec::new(), Vec::new());
            for &module in here.affected.iter().filter(|module| here.classes.folders.contains_key(module)) {
                let chosen = chosen_files([here, there], module, home, rank);
                let wanted: Vec<usize> = chosen.iter().map(|it| it.0).collect();
                if wanted.is_empty() {
                    continue;
                }
                progress.stage("compiling tests", 0);
                let out = scratch.join(format!("tests-{home}-{module}"));
                let (suite, errors) =
                    here.build.compile_tests(&mut self.compiler, (module, &wanted), &here.classes, &out)?;
                if let Some(warning) = crate::testgen::left_out(&errors, "test code").filter(|_| home == 1) {
                    progress.warn(warning);
                }
                files.extend(chosen.into_iter().map(|(at, is_edited)| (&here.build.tests[module][at], is_edited)));
                suites.push(suite);
            }
            if suites.is_empty() {
                continue;
            }
            let own = tester.subjects[home].with_tests(&suites, &self.jdk)?;
            let pairs =
                difference.renamed().into_iter().map(|(old, new)| if home == 0 { (old, new) } else { (new, old) });
            let renames: Renames = pairs.filter(|&(name, _)| !is_numbered(owner(name))).collect();
            let carry = |suite: &Suite| suite.renamed(&own, &renames, &suite.classes.with_extension("renamed"));
            let other = tester.subjects[1 - home]
                .with_tests(&suites.iter().map(carry).collect::<Result<Vec<_>>>()?, &self.jdk)?;
            let with_file = |class: TestClass| {
                let top = crate::facts::names::top_level(class.name.as_str());
                let &(file, is_edited) = files.iter().find(|(file, _)| file.class().as_str() == top)?;
                let near = if rank(file) == (true, usize::MAX) { Nearness::Far } else { Nearness::Near };
                Some((class, file.clone(), if is_edited { Nearness::Edited } else { near }))
            };
            let mut classes: Vec<_> =
                suites.iter().flat_map(|it| it.test_classes(&own)).filter_map(with_file).collect();
            let (lines, mut edited_methods) =
                (edited_lines(&here.build.tests, &there.build.tests), FxHashMap::default());
            for (class, file, _) in classes.clone() {
                let names = lines.get(&Symbol::intern(&file.name)).map(|lines| class.methods_at(&own, lines));
                if let Some(names) = names.filter(|names| (1..=EDITED_METHODS).contains(&names.len())) {
                    edited_methods.insert(class.name, names.iter().flat_map(|name| ["#", name.as_str()]).collect());
                    classes.push((class, file, Nearness::EditedMethods));
                }
            }
            let subjects = if home == 0 { [own, other] } else { [other, own] };
            all.push(ProjectTests {
                home,
                subjects,
                classes,
                edited_methods,
                reached: FxHashSet::default(),
                has_results: false,
            });
        }
        Ok(all)
    }
}

/// Runs the edited test classes of both versions first, and then the rest, until `deadline`. Once tests have reached the
/// change, those from which no calls lead there get only the first half of the time.
pub fn run(
    suites: &mut [ProjectTests],
    jvm: &mut Jvm,
    tester: &mut Tester,
    deadline: Instant,
    progress: &dyn Progress,
) -> Result<Option<ProjectFailure>> {
    let classes = suites.iter().enumerate().flat_map(|(suite, it)| (0..it.classes.len()).map(move |at| (suite, at)));
    let (mut problem, half) = (None, deadline.saturating_duration_since(Instant::now()) / 2);
    for (suite, at) in classes.ordered_by_key(|&(suite, at)| suites[suite].classes[at].2 as u8) {
        let left = deadline.saturating_duration_since(Instant::now());
        let is_far = suites[suite].classes[at].2 == Nearness::Far && !tester.is_diffuse() && tester.has_run_all();
        if left.is_zero() || is_far && left < half {
            tester.project_classes_left += usize::from(suites[suite].classes[at].2 != Nearness::EditedMethods);
        } else if let Some(failure) = suites[suite].compare(jvm, tester, at, left, &mut problem)? {
            return Ok(Some(failure));
        }
    }
    let is_silent = suites.iter().any(|it| !it.classes.is_empty()) && suites.iter().all(|it| !it.has_results);
    let silence = || {
        Diagnostic::warning("tests-not-run", "none of the project's tests came to an end")
            .help("raise `--budget`, and see that the jars of its test framework are of one version")
    };
    problem.or(is_silent.then(silence)).into_iter().for_each(|warning| progress.warn(warning));
    Ok(None)
}

impl ProjectTests {
    fn results(
        &self,
        jvm: &mut Jvm,
        side: usize,
        run: TestRun,
        problem: &mut Option<Diagnostic>,
    ) -> Result<Vec<TestResult>> {
        let mut results = Vec::new();
        let cause = jvm.run_tests(&self.subjects[side], run, &mut |result| results.push(result))?;
        *problem = problem.take().or(cause.filter(|_| side == self.home));
        Ok(results)
    }

    fn compare(
        &mut self,
        jvm: &mut Jvm,
        tester: &mut Tester,
        at: usize,
        left: Duration,
        problem: &mut Option<Diagnostic>,
    ) -> Result<Option<ProjectFailure>> {
        let (class, file, nearness) = &self.classes[at];
        let is_part = *nearness == Nearness::EditedMethods;
        let is_edited = is_part || *nearness == Nearness::Edited;
        let only = if is_part { &*self.edited_methods[&class.name] } else { "" };
        let (home, away, watched) = (self.home, 1 - self.home, tester.watched());
        // One slow class must not take the time of all, unless it is the likeliest.
        let time = if is_part {
            left
        } else if is_edited || at == 0 {
            left / 2
        } else {
            left / 4
        };
        let run = TestRun { class, only, watched: &watched[home], fuel: FUEL, time, is_fresh: false, records: false };
        let at_home = self.results(jvm, home, run, problem)?;
        self.has_results |= !at_home.is_empty();
        let reaches = |result: &TestResult| !result.reached.is_empty();
        if at_home.is_empty() || !tester.is_diffuse() && !is_edited && !at_home.iter().any(reaches) {
            tester.project_tests_failed += at_home.iter().filter(|it| it.status != Status::Passed).count();
            return Ok(None);
        }
        let abroad = self.results(jvm, away, TestRun { watched: &watched[away], ..run }, problem)?;
        let abroad: FxHashMap<&str, &TestResult> = abroad.iter().map(|result| (&*result.id, result)).collect();
        let mut suspects = Vec::new();
        for own in &at_home {
            self.reached.extend(reaches(own).then(|| (class.name, Symbol::intern(&class.method_of(&own.id)))));
            let Some(&other) = abroad.get(&*own.id) else { continue };
            if differ(tester, [own, other]) {
                suspects.push(&own.id);
            } else if own.status == Status::Passed && other.status == Status::Passed {
                tester.project_tests += usize::from(!is_part);
                tester.covered[home].extend(&own.reached);
                tester.covered[away].extend(&other.reached);
            } else if !is_part && own.status != Status::Passed && other.status != Status::Passed {
                tester.project_tests_failed += 1;
            }
        }
        for id in suspects.into_iter().take(SUSPECTS) {
            if let Some(results) = self.repeated(jvm, tester, TestRun { only: id, time: REPEAT_TIME, ..run })? {
                let name = format!("{}#{}", class.name, class.method_of(id));
                return Ok(Some(ProjectFailure { home, name, file: file.clone(), results }));
            }
        }
        Ok(None)
    }

    /// The results of the test by itself, if it ends in the same two ways every time.
    fn repeated(&self, jvm: &mut Jvm, tester: &Tester, run: TestRun) -> Result<Option<[TestResult; 2]>> {
        let (entries, mut first) = ([0, 1].map(|side| self.subjects[side].entries()), None::<[TestResult; 2]>);
        for round in 0..REPEATS {
            if round >= 2 * FRESH_REPEATS && tester.is_overdue() {
                break;
            }
            let mut once = |side: usize| {
                let run = TestRun { watched: &entries[side], is_fresh: round < FRESH_REPEATS, ..run };
                self.results(jvm, side, run, &mut None).map(|all| all.into_iter().find(|it| it.id == run.only))
            };
            let (Some(old), Some(new)) = (once(0)?, once(1)?) else { return Ok(None) };
            if !differ(tester, [&old, &new]) || first.as_ref().is_some_and(|first| first[0].status != old.status) {
                return Ok(None);
            }
            first.get_or_insert([old, new]);
        }
        Ok(first)
    }

    /// From the tests that reached the change first, in the names of the version `side`.
    pub fn seeds(&self, side: usize) -> Seeds {
        let has_reached = |class: &&TestClass| self.reached.iter().any(|it| it.0 == class.name);
        let (near, far): (Vec<_>, Vec<_>) =
            self.classes.iter().filter(|it| it.2 != Nearness::EditedMethods).map(|it| &it.0).partition(has_reached);
        let classes = if near.is_empty() { &far[..far.len().min(SUSPECTS)] } else { &near };
        let seeds = Seeds::of(&self.subjects[side], classes, |class, method| self.reached.contains(&(class, method)));
        seeds.with_named_files(&self.subjects[side])
    }
}

/// A test that expects a name, and finds the one that it was changed to, shows nothing.
fn differ(tester: &Tester, [one, other]: [&TestResult; 2]) -> bool {
    let (passed, failed) = if one.status == Status::Passed { (one, other) } else { (other, one) };
    let words = &tester.renamed_words;
    passed.status == Status::Passed
        && match failed.status {
            Status::Failed => !words.has_both_names(&failed.failure) && !words.is_failed_lookup(&failed.failure),
            Status::Spent => passed.fuel_burnt < LITTLE_FUEL,
            _ => false,
        }
}
