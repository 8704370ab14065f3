//! The texts in the files that the project's tests read.

use rustc_hash::FxHashSet;

use super::Seeds;
use crate::files;
use crate::testgen::literals::shortened;
use crate::testgen::subject::Subject;
use crate::testgen::test::Input;

const FILES: usize = 40;
const BYTES: u64 = 1 << 18;
const LINES: usize = 30;

impl Seeds {
    /// Adds the start, and some lines, of each resource whose name is among the strings.
    pub fn with_named_files(mut self, subject: &Subject) -> Self {
        let texts = self.literals.iter().filter_map(|it| if let Input::Text(text) = it { Some(text) } else { None });
        let names: FxHashSet<&str> = texts.filter_map(|text| text.rsplit('/').next()).collect();
        let mut paths: Vec<_> =
            subject.roots.iter().filter(|root| root.ends_with("resources")).flat_map(|it| files::below(it)).collect();
        paths.retain(|path| path.file_name().and_then(|name| name.to_str()).is_some_and(|name| names.contains(name)));
        paths.retain(|path| path.metadata().is_ok_and(|it| it.len() <= BYTES));
        for text in paths.iter().filter_map(|path| std::fs::read_to_string(path).ok()).take(FILES) {
            let lines = text.lines().take(LINES).chain([&*text]);
            self.literals.extend(lines.map(|line| Input::Text(shortened(line))));
        }
        self
    }
}
