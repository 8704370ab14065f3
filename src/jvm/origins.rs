//! Telling the project's code from its tests and its libraries, by where a class was loaded from and what it declares.

use std::path::{Path, PathBuf};

use super::hierarchy::Hierarchy;
use super::selection::{Selection, covers};
use crate::classfile::{Access, Annotations, ClassFile, Method};
use crate::facts::hierarchy::reachable;
use crate::java::is_test_output;
use crate::symbol::{Symbol, sym};
use crate::trace::{Origin, is_harness};

/// What JUnit 4, JUnit 5 and TestNG mark a test with. JUnit 5's other annotations carry the third in their turn.
const TEST_ANNOTATIONS: [&str; 4] = [
    "org.junit.Test",
    "org.junit.experimental.theories.Theory",
    "org.junit.platform.commons.annotation.Testable",
    "org.testng.annotations.Test",
];

fn marks_test(hierarchy: &mut Hierarchy, annotations: &Annotations) -> bool {
    let on = |annotation: Symbol| {
        let class = Some(annotation).filter(|&it| !hierarchy.is_jdk(it)).and_then(|it| hierarchy.class(it));
        Vec::from_iter(class.iter().flat_map(|class| &class.annotations.own).map(|it| it.class))
    };
    reachable(annotations.own.iter().map(|it| it.class), on).any(|it| TEST_ANNOTATIONS.contains(&it.as_str()))
}

pub fn is_test(hierarchy: &mut Hierarchy, class: &ClassFile, method: &Method) -> bool {
    let name = method.name.as_str();
    let is_plain = method.access.has(Access::PUBLIC) && !method.access.has(Access::STATIC) && !name.starts_with('<');
    let is_junit_3 = |hierarchy: &mut Hierarchy| {
        name.starts_with("test")
            && method.parameters.is_empty()
            && hierarchy.ancestry(class.name).iter().any(|it| it.name == sym!("junit.framework.TestCase"))
    };
    let is_all_tests = || class.annotations.own.iter().any(|it| it.class == sym!("org.testng.annotations.Test"));
    marks_test(hierarchy, &method.annotations)
        || is_plain && (is_junit_3(hierarchy) || method.annotations.own.is_empty() && is_all_tests())
}

pub fn expects_exception(test: &Method) -> bool {
    let marks = test.annotations.own.iter().filter(|it| TEST_ANNOTATIONS.contains(&it.class.as_str()));
    marks.flat_map(|it| &it.written).any(|element| matches!(element.as_str(), "expected" | "expectedExceptions"))
}

/// Whether the class, or one that it is nested in, has tests.
fn has_tests(hierarchy: &mut Hierarchy, class: &ClassFile) -> bool {
    let outer = |name| hierarchy.class(name).and_then(|class| class.nesting.as_ref().map(|nesting| nesting.outer));
    let around: Vec<Symbol> = reachable(class.nesting.as_ref().map(|nesting| nesting.outer), outer).collect();
    let around: Vec<_> = around.into_iter().filter_map(|name| hierarchy.class(name)).collect();
    let mut classes = [class].into_iter().chain(around.iter().map(|class| &**class));
    classes.any(|class| class.methods.iter().any(|method| is_test(hierarchy, class, method)))
}

/// What the place of a folder or a jar says.
pub fn of_root(root: &Path) -> Origin {
    let names: Vec<_> = root.iter().collect();
    let last = |count: usize| PathBuf::from_iter(&names[names.len().saturating_sub(count)..]);
    let stem = root.file_stem().unwrap_or_default().to_string_lossy();
    if root.is_dir() {
        let is_for_tests = (2..=4).any(|count| is_test_output(&last(count))) || stem == "test-classes";
        if is_for_tests { Origin::Test } else { Origin::Main }
    } else if ["-tests", "-test-fixtures"].iter().any(|ending| stem.ends_with(ending)) {
        Origin::Test
    } else if root.parent().is_some_and(|folder| folder.ends_with("target") || folder.ends_with("build/libs")) {
        Origin::Main
    } else {
        Origin::Library
    }
}

/// `root` is what [`of_root`] says of where the class came from. What `--include` names is the project's.
pub fn of_class(hierarchy: &mut Hierarchy, selection: &Selection, class: &ClassFile, root: Origin) -> Origin {
    let name = class.name.as_str();
    match root {
        _ if hierarchy.is_jdk(class.name) => Origin::Jdk,
        Origin::Library if is_harness(name) && selection.include.is_empty() => root,
        _ if root == Origin::Test || has_tests(hierarchy, class) => Origin::Test,
        _ if selection.include.iter().any(|prefix| covers(prefix, name)) => Origin::Main,
        _ => root,
    }
}
