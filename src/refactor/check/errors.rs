//! The compile errors that a change brought, grouped by their message with the names left out.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::{Captures, Regex};
use serde::Serialize;

use crate::order::{Ordered, groups};
use crate::testgen::CompileError;

#[derive(Debug, Serialize)]
pub struct ErrorGroup {
    pub template: String,
    pub errors: Vec<Error>,
}

#[derive(Debug, Serialize)]
pub struct Error {
    pub file: String,
    pub line: u32,
    pub message: String,
}

/// The words of javac's own messages. Any other is a name.
const WORDING: &str = "a abstract access accessed already ambiguous an and annotation applied are argument assign assigned at \
    be been being but by call called can cannot cast caught class compilation constructor context conversion converted cyclic \
    declared default defined dereferenced different does duplicate enclosing enum erasure exception exist expected expression \
    file final find first for found from given has have here hide illegal implement implements in incompatible inherit \
    inheritance inherits initialized instance instantiated interface involving is it lambda lossy may method might missing must \
    name named never no non-static not of on only operand or outside override overridden package parameter possible private \
    protected public record reference referenced required return same should start statement static suitable supertype symbol \
    the thrown to type types unreachable unreported value variable with";

fn template(message: &str) -> String {
    static TOKEN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[\w$][-\w$.<>?\[\]]*(\([^)]*\))?").expect("it is well formed"));
    let mask = |token: &Captures| {
        if WORDING.split(' ').any(|word| word == &token[0]) { token[0].to_owned() } else { "_".into() }
    };
    TOKEN.replace_all(message.lines().next().unwrap_or_default(), mask).into_owned()
}

/// An error is old if the earlier version has one with its message, or no fewer of its kind. The largest group comes first.
pub fn new_errors(before: &[CompileError], after: &[CompileError]) -> Vec<ErrorGroup> {
    let mut by_template = Vec::new();
    for (code, errors) in groups(after.iter().map(|error| (&*error.code, error))) {
        let old: Vec<_> = before.iter().filter(|error| error.code == code).collect();
        if errors.len() <= old.len() {
            continue;
        }
        let unseen: Vec<_> =
            errors.iter().copied().filter(|error| old.iter().all(|old| old.message != error.message)).collect();
        for error in if unseen.is_empty() { errors } else { unseen } {
            let mut message = error.message.lines().map(|line| line.split_whitespace().join(" "));
            let shown = Error { file: error.file.clone(), line: error.line, message: message.join("; ") };
            by_template.push((template(&error.message), shown));
        }
    }
    let all = groups(by_template).into_iter().map(|(template, errors)| ErrorGroup { template, errors });
    all.ordered_by_key(|group| std::cmp::Reverse(group.errors.len()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_are_left_out() {
        assert_eq!(super::template("m(int,long) has private access in p.A\nmore"), "_ has private access in _");
        assert_eq!(
            super::template("f is not public in A; cannot be accessed"),
            "_ is not public in _; cannot be accessed"
        );
    }
}
