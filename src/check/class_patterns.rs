//! Class patterns inside rules: the rows of `Matches` and `InSlice`, for the patterns that the user's rules have.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Matcher;
use super::selector::Selector;
use crate::datalog::ast::{Atom, TermKind};
use crate::datalog::{Engine, Goal, Origin, PROMPT};
use crate::diagnostic::{Result, Source};
use crate::facts::{self, rows};
use crate::symbol::Symbol;

pub const RELATIONS: [&str; 2] = ["Matches", "InSlice"];

pub fn supply(engine: &mut Engine, goal: Option<&Goal>, matcher: &Matcher<'_>) -> Result<()> {
    let (mut of_classes, mut of_slices) = (FxHashMap::default(), FxHashMap::default());
    for (module, source, atom) in atoms(engine, goal)? {
        // A relation of the user's may have the name.
        let is_fact = engine.describe(&module, &atom.relation.text)?.module.is_none();
        let Some(term) = atom.arguments.get(1).filter(|_| is_fact) else { continue };
        let mistake = |message: String| source.error("bad-pattern", term.span, message);
        let TermKind::Text(text) = &term.kind else { return Err(mistake("a pattern is a text in quotes".into())) };
        match atom.relation.text.ends_with("Matches") {
            true => of_classes.insert(Symbol::intern(text), Selector::try_from(text.clone()).map_err(mistake)?),
            false => of_slices.insert(Symbol::intern(text), Selector::of_slices(text).map_err(mistake)?),
        };
    }
    let used = engine.relation("checks.dependencies", "used_class")?;
    let first_column = |relation| engine.facts().rows(relation).map(|row| row[0]);
    let own = first_column("Class").chain(first_column("PackageInfo")).map(Symbol::from_id).collect_vec();
    let others = first_column("LibraryClass").chain(used.rows().map(|row| row[0])).map(Symbol::from_id);
    let known = own.iter().copied().chain(others).unique().collect_vec();
    let matches = of_classes.iter().flat_map(|(&pattern, selector)| {
        let selected = known.iter().filter(|&&class| matcher.may_match(selector, class));
        selected.map(move |&class| rows::Matches { class, pattern })
    });
    let slices = of_slices.iter().cartesian_product(&own).filter_map(|((&slices, selector), &class)| {
        Some(rows::InSlice { class, slices, slice: Symbol::intern(&selector.slice_of(class.as_str())?) })
    });
    facts::supply(engine, matches)?;
    facts::supply(engine, slices)
}

/// The atoms of those names in the goal and in the user's rules, each with its module and its text.
fn atoms(engine: &Engine, goal: Option<&Goal>) -> Result<Vec<(String, Arc<Source>, Atom)>> {
    let mut found = Vec::new();
    let mut add = |module: &str, source: &Arc<Source>, atom: &Atom| {
        let name = atom.relation.text.trim_start_matches("facts.");
        found.extend(RELATIONS.contains(&name).then(|| (module.to_owned(), source.clone(), atom.clone())));
    };
    for (module, _) in engine.modules().filter(|&(module, origin)| origin == Origin::User || module == PROMPT) {
        let text = engine.module(module)?;
        text.clauses.iter().for_each(|clause| clause.each_atom(&mut |atom| add(module, &text.source, atom)));
    }
    if let Some(goal) = goal {
        goal.body.iter().for_each(|literal| literal.each_atom(&mut |atom| add(&goal.module, &goal.source, atom)));
    }
    Ok(found)
}
