//! A test that confirms a candidate, as a Java program that fails when the behaviour is gone.

use std::fmt::Write;

use itertools::Itertools;

use crate::behavior::Expectation;
use crate::testgen::Test;

const CALLS: &str = include_str!("../../jvm/saved/Calls.java");

pub struct SavedTest {
    pub test: Test,
    pub(super) expectations: Vec<Expectation>,
}

impl SavedTest {
    /// It needs nothing but the program and a JDK.
    pub fn to_java(&self, class: &str, purpose: &str) -> String {
        let mut members =
            "\n    public static void main(String[] args) throws Throwable {\n        scenario();\n".to_owned();
        for Expectation { claim, steps } in self.expectations.iter().filter(|it| !it.steps.is_empty()) {
            let steps = steps.iter().map(|step| format!(",\n                {step:?}")).join("");
            _ = writeln!(members, "        Calls.expect({claim:?}{steps});");
        }
        members += "    }\n\n";
        for line in CALLS.replace("final class Calls", "static final class Calls").lines() {
            _ = writeln!(members, "{}", format!("    {line}").trim_end());
        }
        self.test.to_java_method(class, purpose, "scenario()", &members)
    }
}
