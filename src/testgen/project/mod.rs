//! The project's own tests: which classes they are, running them, and carrying them through renames.

pub(super) mod mockito;
mod rename;
mod run;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use rename::Renames;
pub use run::{Status, TestResult, TestRun};

use super::subject::Subject;
use crate::classfile::{Access, Annotations, ClassFile, Method, Nesting};
use crate::jvm::rewrite::Member;
use crate::order::Ordered;
use crate::symbol::{Symbol, sym};

/// Numbered as `jvm/runtime/rolecall/ProjectTests.java` has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framework {
    Junit3 = 0,
    Junit4 = 1,
    Jupiter = 2,
    TestNg = 3,
}

/// The lines of a method before its first statement.
const HEADING: u32 = 3;

const MARKS: [(&str, Framework); 8] = [
    ("org.junit.Test", Framework::Junit4),
    ("org.junit.experimental.theories.Theory", Framework::Junit4),
    ("org.junit.jupiter.api.Test", Framework::Jupiter),
    ("org.junit.jupiter.api.TestFactory", Framework::Jupiter),
    ("org.junit.jupiter.api.TestTemplate", Framework::Jupiter),
    ("org.junit.jupiter.api.RepeatedTest", Framework::Jupiter),
    ("org.junit.jupiter.params.ParameterizedTest", Framework::Jupiter),
    ("org.testng.annotations.Test", Framework::TestNg),
];

/// The compiled tests of one module.
#[derive(Clone)]
pub struct Suite {
    /// The module's, from which they expect to be run.
    pub folder: PathBuf,
    pub classes: PathBuf,
    /// Their resources and libraries.
    pub path: Vec<PathBuf>,
    /// The top-level classes that were asked for, in that order.
    pub wanted: Vec<Symbol>,
}

#[derive(Clone)]
pub struct TestClass {
    pub name: Symbol,
    pub framework: Framework,
    pub folder: PathBuf,
    pub(super) methods: Vec<Member>,
    /// Its constructor, and the methods that run before a test, in that order.
    pub(super) set_up: Vec<Member>,
}

impl Suite {
    /// Its test classes, in the order of `wanted`. `subject` has it on its class path.
    pub fn test_classes(&self, subject: &Subject) -> Vec<TestClass> {
        self.wanted.iter().flat_map(|&name| test_classes_in(subject, name, &self.folder)).collect()
    }
}

impl TestClass {
    /// The names of its own test methods that have one of the `lines`, or start just below one, as after an annotation.
    pub fn methods_at(&self, subject: &Subject, lines: &[u32]) -> Vec<Symbol> {
        let Some(class) = subject.class(self.name) else { return Vec::new() };
        let written = class.methods.iter().filter(|it| it.line > 0 && !it.access.has(Access::SYNTHETIC));
        let starts = written.map(|it| (it.line, it.name)).ordered_by_key(|it| it.0);
        let ends = starts.iter().skip(1).map(|it| it.0).chain([u32::MAX]);
        let is_test = |name: Symbol| self.methods.iter().any(|it| it.name == name);
        let has_line =
            |start: u32, end: u32| lines.iter().any(|line| (start.saturating_sub(HEADING)..end).contains(line));
        starts.iter().zip(ends).filter(|(it, end)| is_test(it.1) && has_line(it.0, *end)).map(|(it, _)| it.1).collect()
    }

    /// The name of the method that a test's id speaks of.
    pub fn method_of(&self, id: &str) -> String {
        let start = ["[method:", "[test-template:", "[test-factory:"].iter().find_map(|mark| id.split_once(mark));
        start.map_or(id, |(_, rest)| rest).split(['(', '[']).next().unwrap_or_default().to_owned()
    }
}

/// An annotation of the project's own may stand for a framework's.
fn framework_of(subject: &Subject, annotations: &Annotations) -> Option<Framework> {
    let marked = |annotations: &Annotations| {
        annotations.own.iter().find_map(|it| MARKS.iter().find(|mark| mark.0 == it.class.as_str())).map(|mark| mark.1)
    };
    marked(annotations).or_else(|| annotations.own.iter().find_map(|it| marked(&subject.class(it.class)?.annotations)))
}

/// The class if it has tests, and else those that are nested in it.
fn test_classes_in(subject: &Subject, name: Symbol, folder: &Path) -> Vec<TestClass> {
    let Some(class) = subject.class(name) else { return Vec::new() };
    let ancestry = subject.ancestry(name);
    let is_junit3 = ancestry.iter().any(|it| it.name == sym!("junit.framework.TestCase"));
    let framework = |owner: &ClassFile, method: &Method| {
        let is_public = method.access.has(Access::PUBLIC) && !method.name.as_str().starts_with('<');
        let by_name = (is_junit3 && method.name.as_str().starts_with("test")).then_some(Framework::Junit3);
        let by_class = framework_of(subject, &owner.annotations).or(by_name).filter(|_| is_public);
        framework_of(subject, &method.annotations).or(by_class)
    };
    let member = |owner: &Arc<ClassFile>, method: &Method| Member {
        owner: owner.name,
        owner_index: 0,
        name: method.name,
        descriptor: method.descriptor,
    };
    let all = || ancestry.iter().flat_map(|owner| owner.methods.iter().map(move |method| (owner, method)));
    let tests: Vec<_> = all().filter_map(|(owner, it)| Some((member(owner, it), framework(owner, it)?))).collect();
    let nested = class.member_classes.iter().filter_map(|&(_, name)| subject.class(name));
    let nested: Vec<_> = nested
        .filter(|it| it.nesting.as_ref().is_some_and(|it| it.kind == Nesting::Member && it.outer == name))
        .collect();
    let has_nested_tests =
        nested.iter().flat_map(|it| &it.annotations.own).any(|it| it.class == sym!("org.junit.jupiter.api.Nested"));
    let framework = tests.first().map(|test| test.1).or(has_nested_tests.then_some(Framework::Jupiter));
    let Some(framework) = framework.filter(|_| !class.access.has(Access::ABSTRACT | Access::INTERFACE)) else {
        return nested.iter().flat_map(|inner| test_classes_in(subject, inner.name, folder)).collect();
    };
    let prepares = |method: &Method| {
        let is_marked = |mark: Symbol| mark.as_str().rsplit('.').next().is_some_and(|it| it.starts_with("Before"));
        method.name == sym!("setUp") || method.annotations.own.iter().any(|it| is_marked(it.class))
    };
    let constructor = class.methods.iter().find(|it| it.name == sym!("<init>")).map(|it| member(&class, it));
    let set_up = all().rev().filter(|(_, method)| prepares(method)).map(|(owner, method)| member(owner, method));
    let (methods, set_up) =
        (tests.iter().map(|test| test.0).collect(), constructor.into_iter().chain(set_up).collect());
    vec![TestClass { name, framework, folder: folder.to_owned(), methods, set_up }]
}
