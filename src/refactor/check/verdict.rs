//! What a check found.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::errors::ErrorGroup;
use super::observe::Disagreement;
use super::project::ProjectFailure;
use super::tester::{TestRuns, Tester};
use super::witness::Witness;
use crate::refactor::categorise::Category;
use crate::refactor::engine::Files;
use crate::symbol::{Symbol, sorted};
use crate::testgen::{Status, TestResult};
use crate::versions::{Difference, Rebinding};

pub enum Verdict {
    DoesNotCompile(Vec<ErrorGroup>),
    Compared(Box<Comparison>),
}

pub struct Comparison {
    pub difference: Difference,
    /// The common methods that reach a change, by their earlier names.
    pub reaching: Vec<Symbol>,
    pub failure: Option<Failure>,
    /// A difference that only members which no client can use have shown.
    pub doubt: Option<Failure>,
    pub reach: Reach,
    /// The rebindings on lines that no test ran.
    pub unreached: Vec<Rebinding>,
    /// Tests in which the versions agree, as Java.
    pub suite: Files,
}

/// How much of the change the tests came to. Each pair is the part reached, and the whole, over both versions.
#[derive(Debug, Default, Serialize)]
pub struct Reach {
    /// The generated ones.
    pub tests: usize,
    pub project_tests: usize,
    /// The project's tests that fail on both versions, or before they come to the change.
    pub project_tests_failed: usize,
    /// The project's test classes for which there was no time.
    pub project_classes_left: usize,
    /// Those that told nothing but what differs from run to run.
    pub dropped_tests: usize,
    /// Those that ran too long, or ended the JVM.
    pub unfinished_tests: usize,
    pub methods: [usize; 2],
    /// The entry of a method counts as one.
    pub branches: [usize; 2],
    pub unreached_methods: Vec<Symbol>,
    /// Those of them that a test of both versions could come to.
    pub missed_methods: Vec<Symbol>,
    /// The methods and fields whose values differed from run to run in some test, by their earlier names.
    pub unsteady_members: Vec<Symbol>,
}

#[derive(Serialize)]
pub struct Failure {
    #[serde(flatten)]
    pub disagreement: Disagreement,
    pub categories: Vec<Category>,
    /// The calls that lead from the statement's value to what differs.
    pub through: String,
    /// The minimised test as Java, in the names of each version; empty for one of the project's.
    pub test_before: String,
    pub test_after: String,
    pub project_test: Option<ProjectTest>,
}

#[derive(Serialize)]
pub struct ProjectTest {
    pub name: String,
    /// `before` or `after`.
    pub version: &'static str,
    pub file: String,
    #[serde(skip)]
    text: String,
}

const FAILING_TEST: &str = "RefactoringTest";

fn java(tried: &TestRuns, class: &str, purpose: &str) -> [String; 2] {
    [0, 1].map(|side| tried.tests[side].to_java(class, purpose, &tried.runs[side].outcomes))
}

fn files(class: &str, [before, after]: [String; 2]) -> [(String, String); 2] {
    [(format!("before/{class}.java"), before), (format!("after/{class}.java"), after)]
}

impl Failure {
    pub(super) fn new(tester: &Tester, (tried, disagreement): Witness, categories: Vec<Category>) -> Self {
        let [test_before, test_after] = java(&tried, FAILING_TEST, "Behaves differently before and after the change.");
        let through = tester.calls_in(&disagreement.path);
        Self { disagreement, categories, through, test_before, test_after, project_test: None }
    }

    pub(super) fn of_project(
        ProjectFailure { home, name, file, results }: ProjectFailure,
        categories: Vec<Category>,
    ) -> Self {
        let [before, after] = results.map(|TestResult { status, failure, .. }| match status {
            Status::Passed => "passes".to_owned(),
            Status::Failed => format!("fails with {}", failure.trim()),
            _ => "does not finish".to_owned(),
        });
        let disagreement = Disagreement { statement: None, aspect: "test", path: String::new(), before, after };
        let project_test =
            Some(ProjectTest { name, version: ["before", "after"][home], file: file.name, text: file.text });
        let (through, test_before, test_after) = Default::default();
        Self { disagreement, categories, through, test_before, test_after, project_test }
    }

    /// The test for each version, and the rule of a group that no category explains.
    pub fn files(&self) -> Files {
        let rules =
            self.categories.iter().filter_map(|category| Some(("category.dl".to_owned(), category.rule.clone()?)));
        let tests = match &self.project_test {
            Some(ProjectTest { version, file, text, .. }) => {
                vec![(format!("{version}/{}", file.rsplit('/').next().unwrap_or(file)), text.clone())]
            }
            None => files(FAILING_TEST, [self.test_before.clone(), self.test_after.clone()]).into(),
        };
        tests.into_iter().chain(rules).collect()
    }
}

impl Comparison {
    /// Whether no difference was found, and yet the tests do not show that there is none.
    pub fn is_inconclusive(&self) -> bool {
        self.failure.is_none() && (self.doubt.is_some() || !self.reach.missed_methods.is_empty())
    }

    pub(super) fn new(
        difference: Difference,
        reaching: Vec<Symbol>,
        mut tester: Tester,
        failure: Option<Failure>,
    ) -> Self {
        let (change, changed) = (tester.change, &tester.change.changed);
        let doubt = tester.doubt.take().filter(|_| failure.is_none()).map(|it| Failure::new(&tester, it, Vec::new()));
        let unsteady_members = sorted(tester.flaky.iter().copied().filter(|it| it.as_str().contains('#')));
        let mut reach = Reach {
            tests: tester.compared,
            project_tests: tester.project_tests,
            project_tests_failed: tester.project_tests_failed,
            project_classes_left: tester.project_classes_left,
            dropped_tests: tester.dropped,
            unfinished_tests: tester.unfinished,
            unsteady_members,
            ..Reach::default()
        };
        let mut wanted: [FxHashSet<u32>; 2] = Default::default();
        for (side, &method) in
            [0, 1].into_iter().flat_map(|side| changed[side].iter().map(move |method| (side, method)))
        {
            let branches = tester.subjects[side].branches_of(method);
            let reached = branches.iter().filter(|probe| tester.covered[side].contains(probe)).count();
            reach.methods = [reach.methods[0] + usize::from(reached > 0), reach.methods[1] + 1];
            reach.branches = [reach.branches[0] + reached, reach.branches[1] + branches.len()];
            reach
                .unreached_methods
                .extend((reached == 0 && !reach.unreached_methods.contains(&method)).then_some(method));
            let is_missed = reached == 0 && change.reachable[side].contains(&method);
            reach.missed_methods.extend((is_missed && !reach.missed_methods.contains(&method)).then_some(method));
            wanted[side].extend(branches);
        }
        let has_run = |it: &&Rebinding| {
            tester.subjects[1]
                .starts_of(it.method_after, it.line as u32)
                .iter()
                .any(|probe| tester.covered[1].contains(probe))
        };
        let unreached = difference.rebindings.iter().filter(|it| !has_run(it)).cloned().collect();
        if wanted.iter().all(FxHashSet::is_empty) {
            wanted = tester.covered.clone();
        }
        let save = |(tried, number): (TestRuns, usize)| {
            let class = format!("RefactoringSuite{number}");
            files(&class, java(&tried, &class, "Prints the same before and after the change."))
        };
        let suite = tester.reduced_suite(wanted).into_iter().zip(1..).flat_map(save).collect();
        Self { difference, reaching, failure, doubt, reach, unreached, suite }
    }
}
