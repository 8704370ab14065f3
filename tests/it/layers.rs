//! Holds the source to the table of modules in `ARCHITECTURE.md`.

use std::fs;

use crate::support::project;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![a_module_imports_only_earlier_ones]
}

/// The modules in the table's order, each with its row if that row's modules never import each other.
fn order() -> Vec<(String, Option<usize>)> {
    let text = fs::read_to_string(project("ARCHITECTURE.md")).unwrap();
    let rows = text.lines().skip_while(|line| !line.starts_with("| Modules")).take_while(|line| line.starts_with('|'));
    let modules = |(index, row): (usize, &str)| {
        let names = row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2);
        names
            .map(|name| (name.to_owned(), row.contains("never import each other").then_some(index)))
            .collect::<Vec<_>>()
    };
    rows.enumerate().flat_map(modules).collect()
}

fn a_module_imports_only_earlier_ones() {
    let order = order();
    let place = |module: &str| order.iter().position(|(name, _)| name == module);
    let import = regex::Regex::new(r"crate::(\w+|\{[^;]*\})").unwrap();
    let first_word = regex::Regex::new(r"(?:^\{?|,)\s*(\w+)").unwrap();
    let mut wrong = Vec::new();
    for file in ignore::Walk::new(project("src")).map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file())
    {
        let top = file.strip_prefix(project("src")).unwrap().iter().next().unwrap().to_str().unwrap();
        let module = top.trim_end_matches(".rs");
        if matches!(module, "lib" | "main") {
            continue;
        }
        let own = place(module).unwrap_or_else(|| panic!("ARCHITECTURE.md does not list `{module}`"));
        let text = fs::read_to_string(&file).unwrap();
        // A unit test may use a later module to make its input.
        let is_test = file.file_stem().is_some_and(|stem| stem == "tests") || file.parent().unwrap().ends_with("tests");
        let code = if is_test { "" } else { text.split("#[cfg(test)]\nmod tests {").next().unwrap() };
        for found in import.captures_iter(code) {
            for used in first_word.captures_iter(&found[1]).filter_map(|word| place(&word[1])) {
                if used > own || used != own && order[own].1.is_some() && order[own].1 == order[used].1 {
                    wrong.push(format!("{} imports `{}`", file.display(), order[used].0));
                }
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
}
