//! Whether two versions behave alike: compile both, compare their facts, and test what the change reaches.

mod errors;
mod observe;
mod shapes;
mod tester;
mod translation;
mod variants;
mod verdict;

use std::path::{Path, PathBuf};
use std::time::Instant;

pub use errors::ErrorGroup;
use rustc_hash::FxHashSet;
use tester::Tester;
use variants::Variants;
pub use verdict::{Comparison, Failure, Reach, Verdict};

use super::categorise::Categoriser;
use crate::classfile::Jdk;
use crate::diagnostic::{Diagnostic, Result};
use crate::facts::Facts;
use crate::facts::names::member_of;
use crate::java::{self, SourceSet};
use crate::order::Order;
use crate::progress::Progress;
use crate::symbol::{Symbol, sorted};
use crate::testgen::{Budget, CompileError, JavaFile, Jvm, Search, Subject, Trial, runtime_path};
use crate::versions::{Difference, Version, is_method, owner};

const PLAIN_TESTS: usize = 400;
/// One search has the branches of at most this many methods as its goals.
const METHODS_AT_ONCE: usize = 8;
const MAIN: &str = "main(java.lang.String[])";

pub struct Checker {
    pub jdk: Jdk,
    /// It only compiles, so that no test can spoil it.
    pub compiler: Jvm,
    pub compiler_options: &'static [&'static str],
    pub runner: Jvm,
    pub categoriser: Categoriser,
    /// How each version is read; its paths are not used.
    pub inputs: java::Inputs,
    pub seed: u64,
    pub budget: Budget,
}

struct Compiled {
    facts: Facts,
    classes: PathBuf,
    libraries: Vec<PathBuf>,
    errors: Vec<CompileError>,
}

impl Checker {
    pub fn check(&mut self, before: &Path, after: &Path, progress: &dyn Progress) -> Result<Verdict> {
        let mut variants = Variants::default();
        let verdict = self.check_variant([before, after], &mut variants, progress)?;
        let holds = |verdict: &Verdict| matches!(verdict, Verdict::Compared(it) if it.failure.is_none());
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
        [before, after]: [&Path; 2],
        variants: &mut Variants,
        progress: &dyn Progress,
    ) -> Result<Verdict> {
        let scratch = crate::jvm::scratch_folder()?;
        let old = self.compile(before, variants, scratch.path().join("before"), progress)?;
        let new = self.compile(after, variants, scratch.path().join("after"), progress)?;
        let groups = errors::new_errors(&old.errors, &new.errors);
        if !groups.is_empty() {
            return Ok(Verdict::DoesNotCompile(groups));
        }
        if let Some(CompileError { file, line, message, .. }) = old.errors.first() {
            let error = Diagnostic::error("no-test", "no test can run, as the earlier version does not compile");
            return Err(error.help(format!("{file}:{line}: {message}")).help("give its libraries with `--classpath`"));
        }
        progress.stage("comparing facts", 0);
        let prepare = |compiled: Compiled| -> Result<_> {
            let subject = Subject::new(std::slice::from_ref(&compiled.classes), &compiled.libraries, &self.jdk, false)?;
            Ok((Version::new(compiled.facts.into(), Some(shapes::shapes_in(&compiled.classes)?)), subject))
        };
        let ((old, old_subject), (new, new_subject)) = (prepare(old)?, prepare(new)?);
        self.compare([&old, &new], [&old_subject, &new_subject], progress).map(|it| Verdict::Compared(Box::new(it)))
    }

    /// The project's own tests are left out, as the refactoring may have changed them too.
    fn compile(
        &mut self,
        folder: &Path,
        variants: &mut Variants,
        classes: PathBuf,
        progress: &dyn Progress,
    ) -> Result<Compiled> {
        progress.stage("reading", 0);
        // What does not resolve is for javac to say.
        let java::Extraction { facts, provenance, survey, .. } = variants.extract(folder, &self.inputs)?;
        if let Some(problem) = survey.problems.iter().find(|problem| problem.line == 0) {
            return Err(Diagnostic::io("read", &folder.join(&problem.file), &problem.message));
        }
        let sources = provenance.sources.iter().filter(|source| source.source_set != SourceSet::Test);
        let files = JavaFile::read_all(sources)?;
        if files.is_empty() {
            return Err(Diagnostic::error(
                "no-java",
                format!("{} has no Java sources besides tests", folder.display()),
            ));
        }
        progress.stage("compiling", 0);
        let errors = self.compiler.compile(&files, &provenance.classpath, self.compiler_options, &classes)?;
        Ok(Compiled { libraries: runtime_path(&facts, &provenance), facts, classes, errors })
    }

    fn compare(
        &mut self,
        versions: [&Version; 2],
        subjects: [&Subject; 2],
        progress: &dyn Progress,
    ) -> Result<Comparison> {
        let [old, new] = versions;
        let difference = Difference::between(old, new);
        let renamed = difference.renamed();
        let changed = [0, 1].map(|side| {
            let moved = renamed.iter().map(|&pair| <[_; 2]>::from(pair)[side]);
            let all = difference.changed(side == 1).into_iter().chain(moved);
            sorted(all.filter(|&method| subjects[side].has_code(method)))
        });
        let mut tester = Tester::new(versions, subjects, &difference);
        progress.stage("testing", 0);
        let mut reaching =
            old.reaching(changed[0].iter().chain(difference.changed_bodies.iter().map(|(old, _)| old)).copied());
        reaching
            .extend(new.reaching(changed[1].clone()).into_iter().flat_map(|method| difference.matches.earlier(method)));
        reaching.retain(|&method| is_method(method) && !difference.matches.later(method).is_empty());
        self.run_plain_tests(&mut tester, &changed[0], &reaching)?;
        let aims = [0, 1]
            .map(|side| [changed[side].clone(), versions[side].observers_of_initialisers(&changed[side])].concat());
        self.search(&mut tester, &aims)?;
        if tester.compared == 0 {
            // Where the tests reach no change, the rest of the program is still worth comparing.
            self.search(
                &mut tester,
                &versions.map(|it| it.all_members().filter(|&it| is_method(it)).take(4 * METHODS_AT_ONCE).collect()),
            )?;
        }
        if tester.compared == 0 {
            let error = Diagnostic::error("no-test", "no test could run on both versions");
            return Err(error
                .help("they have no method in common that a client can call, and that gives the same result twice"));
        }
        let failure = tester.failure.take().map(|(tried, disagreement)| {
            let ran = [0, 1].map(|side| subjects[side].methods_in(&tried.runs[side]));
            let categories = self.categoriser.categorise(versions, &difference, [&ran[0], &ran[1]])?;
            Ok(Failure::new(&tried, disagreement, categories))
        });
        Ok(Comparison::new(difference, sorted(reaching), &changed, tester, failure.transpose()?))
    }

    /// Every `main` first, as it shows a difference best; then the changed methods, those that reach them, and the rest.
    fn run_plain_tests(&mut self, tester: &mut Tester, changed: &[Symbol], reaching: &FxHashSet<Symbol>) -> Result<()> {
        let is_main = |method: &Symbol| member_of(method.as_str()) == MAIN;
        let mut methods: Vec<_> =
            tester.translations[0].from.all_members().filter(|&member| is_method(member)).collect();
        methods.retain(|method| is_main(method) || reaching.contains(method) || reaching.is_empty());
        methods.order_by_key(|method| (!is_main(method), !changed.contains(method)));
        let (start, mut tried) = (Instant::now(), 0);
        for method in methods {
            for test in tester.translations[0].plain_tests(method) {
                tried += 1;
                let is_over = tried > PLAIN_TESTS || start.elapsed() > self.budget.time / 3 && tester.compared > 0;
                if is_over && !is_main(&method) || tester.compare(&mut self.runner, 0, &test, is_main(&method))? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Each version is searched for its own branches, since a new one is found only from the side that has it.
    fn search(&mut self, tester: &mut Tester, methods: &[Vec<Symbol>; 2]) -> Result<()> {
        let mut groups: Vec<(usize, &[Symbol])> = Vec::new();
        for (side, methods) in methods.iter().enumerate() {
            let by_class = methods.chunk_by(|left, right| owner(*left) == owner(*right));
            groups.extend(by_class.flat_map(|methods| methods.chunks(METHODS_AT_ONCE)).map(|methods| (side, methods)));
        }
        let (start, count) = (Instant::now(), groups.len());
        for (done, (side, methods)) in groups.into_iter().enumerate() {
            if tester.failure.is_some() {
                break;
            }
            let time = self.budget.time.saturating_sub(start.elapsed()) / (count - done) as u32;
            let budget = Budget { time, tests: self.budget.tests.div_ceil(count) };
            let search = Search {
                subject: tester.subjects[side],
                players: Vec::new(),
                seed: self.seed,
                budget,
                is_random: false,
            };
            // Whatever the search does to one version's static state, the other starts from the same.
            self.runner.open(tester.subjects[1 - side])?;
            let mut judge = |jvm: &mut Jvm, trial: &Trial| {
                Ok(trial.reached > 0 && tester.compare(jvm, side, trial.test, trial.is_first)?)
            };
            search.cover(&mut self.runner, methods, &mut judge)?;
        }
        Ok(())
    }
}
