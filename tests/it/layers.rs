//! Holds the source to the table of modules in `ARCHITECTURE.md`.

use std::fs;
use std::path::{Path, PathBuf};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use regex::Regex;

use crate::support::project;

/// Inside these modules, and inside each of their folders, no files or folders import each other in a circle.
const ONE_WAY: &[&str] = &["datalog", "java"];

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![a_module_imports_only_earlier_ones, imports_go_one_way_inside_a_module]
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

fn paths_under(root: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    ignore::Walk::new(root).map(|entry| entry.unwrap().into_path())
}

/// Without comments, and without unit tests, which may use a later module to make their input.
fn code_of(file: &Path) -> String {
    let is_test = file.file_stem().is_some_and(|stem| stem == "tests") || file.parent().unwrap().ends_with("tests");
    let text = if is_test { String::new() } else { fs::read_to_string(file).unwrap() };
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    code.lines().filter(|line| !line.trim_start().starts_with("//")).flat_map(|line| [line, "\n"]).collect()
}

fn a_module_imports_only_earlier_ones() {
    let order = order();
    let place = |module: &str| order.iter().position(|(name, _)| name == module);
    let import = Regex::new(r"crate::(\w+|\{[^;]*\})").unwrap();
    let first_word = Regex::new(r"(?:^\{?|,)\s*(\w+)").unwrap();
    let mut wrong = Vec::new();
    for file in paths_under(&project("src")).filter(|path| path.is_file()) {
        let top = file.strip_prefix(project("src")).unwrap().iter().next().unwrap().to_str().unwrap();
        let module = top.trim_end_matches(".rs");
        if matches!(module, "lib" | "main") {
            continue;
        }
        let own = place(module).unwrap_or_else(|| panic!("ARCHITECTURE.md does not list `{module}`"));
        for found in import.captures_iter(&code_of(&file)) {
            for used in first_word.captures_iter(&found[1]).filter_map(|word| place(&word[1])) {
                if used > own || used != own && order[own].1.is_some() && order[own].1 == order[used].1 {
                    wrong.push(format!("{} imports `{}`", file.display(), order[used].0));
                }
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
}

/// The groups of a folder's entries that import each other. A name that `mod.rs` passes on counts where it is defined.
fn cycles_in(folder: &Path) -> Vec<Vec<String>> {
    let entries: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    let mut graph = DiGraph::<String, ()>::new();
    entries.iter().for_each(|entry| _ = graph.add_node(entry.file_stem().unwrap().to_str().unwrap().to_owned()));
    let names: Vec<String> = graph.node_weights().cloned().collect();
    let place = |name: &str| names.iter().position(|entry| entry == name).map(|place| place as u32);
    let (export, word) =
        (Regex::new(r"pub(?:\(.*\))? use (?:self::)?(\w+)::([^;]*);").unwrap(), Regex::new(r"\w+").unwrap());
    let first_word = Regex::new(r"(?:^\{?|,)\s*(\w+)").unwrap();
    let root = if folder.join("mod.rs").exists() { code_of(&folder.join("mod.rs")) } else { String::new() };
    let exports: Vec<_> = export.captures_iter(&root).collect();
    let home = |name: &str| {
        let exporter = || exports.iter().find(|found| word.find_iter(&found[2]).any(|it| it.as_str() == name));
        place(name).or_else(|| exporter().map_or(place("mod"), |found| place(&found[1])))
    };
    let path = folder.strip_prefix(project("src")).unwrap().to_str().unwrap().replace(['/', '\\'], "::");
    for (entry, name) in entries.iter().zip(&names) {
        for file in paths_under(entry).filter(|file| file.extension().is_some_and(|it| it == "rs")) {
            let depth = file.strip_prefix(folder).unwrap().iter().count() - usize::from(file.ends_with("mod.rs"));
            let near = if depth == 0 {
                format!(r"(?:self::)?(?<child>{})::", names.join("|"))
            } else {
                "super::".repeat(depth)
            };
            let import = Regex::new(&format!(r"[^:\w](?:crate::{path}::|{near})(?<rest>\w+|\{{[^;]*\}})")).unwrap();
            for found in import.captures_iter(&export.replace_all(&code_of(&file), if depth == 0 { "" } else { "$0" }))
            {
                let used = first_word.captures_iter(found.name("child").or(found.name("rest")).unwrap().as_str());
                graph.extend_with_edges(
                    used.filter(|it| &it[1] != "super").filter_map(|it| place(name).zip(home(&it[1]))),
                );
            }
        }
    }
    let cycles = kosaraju_scc(&graph).into_iter().filter(|members| members.len() > 1);
    cycles.map(|members| members.iter().map(|&member| format!("{path}::{}", graph[member])).collect()).collect()
}

fn imports_go_one_way_inside_a_module() {
    let folders = ONE_WAY.iter().flat_map(|module| paths_under(&project("src").join(module)));
    let cycles: Vec<_> = folders.filter(|path| path.is_dir()).flat_map(|folder| cycles_in(&folder)).collect();
    assert!(cycles.is_empty(), "{cycles:#?}");
}
