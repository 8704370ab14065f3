//! A source file, with what its names stand for.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value as Json, json};

use crate::facts::{Facts, rows};
use crate::symbol::Symbol;

/// A place where `user` names `target`.
#[derive(Clone, Copy)]
pub struct Reference {
    pub user: Symbol,
    pub target: Symbol,
    pub file: Symbol,
    pub line: i32,
}

/// All calls, and all reads and writes of fields.
pub fn references(facts: &Facts) -> impl Iterator<Item = Reference> {
    let at = |user, target, file, line| Reference { user, target, file, line };
    (facts.rows().map(move |it: rows::CallSite| at(it.caller, it.callee, it.file, it.line)))
        .chain(facts.rows().map(move |it: rows::FieldRead| at(it.method, it.field, it.file, it.line)))
        .chain(facts.rows().map(move |it: rows::FieldWrite| at(it.method, it.field, it.file, it.line)))
}

/// A text that has no names to link.
pub fn plain(text: &str) -> Json {
    json!({"lines": text.lines().collect_vec(), "declarations": [], "mentions": [], "targets": {}, "isNewer": false})
}

/// The lines of the facts mean nothing in a text that `is_newer` than they are.
pub fn java(facts: &Facts, file: Symbol, text: &str, is_newer: bool) -> Json {
    let uses = references(facts).filter(|it| it.file == file).map(|it| (it.line, it.target));
    let types = facts.rows::<rows::TypeUse>().filter(|row| row.file == file).map(|row| (row.line, row.class));
    let mentions = uses.chain(types).unique().collect_vec();
    let mentioned: FxHashSet<Symbol> = mentions.iter().map(|(_, target)| *target).collect();
    let classes = mentioned.iter().filter_map(|it| Symbol::existing(it.as_str().split_once('#')?.0));
    let wanted: FxHashSet<Symbol> = classes.chain(mentioned.iter().copied()).collect();
    let (mut targets, mut declarations) = (FxHashMap::default(), Vec::new());
    for row in facts.rows::<rows::Location>().filter(|row| row.file == file || wanted.contains(&row.entity)) {
        targets.insert(row.entity, (row.file, row.line));
        declarations.extend((row.file == file && !is_newer).then_some((row.line, row.entity)));
    }
    let mentions = mentions.iter().filter(|(_, target)| !is_newer && targets.contains_key(target)).collect_vec();
    let lines = text.lines().collect_vec();
    json!({"lines": lines, "declarations": declarations, "mentions": mentions, "targets": targets, "isNewer": is_newer})
}
