//! The classes that could not be resolved, and what would mend that.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::{Advice, Missed, Problem, Survey};
use crate::classfile::package_of;
use crate::facts::Facts;
use crate::facts::rows::{CallSite, Class, Unresolved};
use crate::java::source::{ImportKind, Outline, dotted};
use crate::symbol::{Symbol, sym};

const NAMES_KEPT: usize = 20;

impl Survey {
    /// As much as the facts alone tell.
    pub fn of_export(facts: &Facts) -> Self {
        let mut survey = Self { problems: Problem::all_in(facts).collect(), ..Self::default() };
        survey.count(facts, &FxHashMap::default(), true);
        survey
    }

    /// `outlines` are by file.
    pub(in crate::java) fn count(&mut self, facts: &Facts, outlines: &FxHashMap<Symbol, &Outline>, has_jdk: bool) {
        self.classes = facts.rows::<Class>().len();
        self.resolved_calls = facts.rows::<CallSite>().len();
        self.unresolved_calls = facts.rows::<Unresolved>().filter(|row| row.kind == sym!("call")).count();
        self.missed = most_missed(facts, outlines, self, has_jdk);
    }
}

fn most_missed(facts: &Facts, outlines: &FxHashMap<Symbol, &Outline>, survey: &Survey, has_jdk: bool) -> Vec<Missed> {
    let mut uses = FxHashMap::<(Symbol, Symbol), (usize, i32)>::default();
    for row in facts.rows::<Unresolved>().filter(|row| row.kind == sym!("class")) {
        let (count, line) = uses.entry((row.file, row.name)).or_insert((0, row.line));
        (*count, *line) = (*count + 1, row.line.min(*line));
    }
    let mut by_name = FxHashMap::<String, Missed>::default();
    for ((file, name), (count, line)) in uses {
        let name = outlines
            .get(&file)
            .and_then(|outline| imported(outline, name.as_str()))
            .unwrap_or_else(|| name.to_string());
        let missed =
            by_name.entry(name.clone()).or_insert(Missed { name, uses: 0, file, line, advice: Advice::AddSource });
        missed.uses += count;
        if (file.as_str(), line) < (missed.file.as_str(), missed.line) {
            (missed.file, missed.line) = (file, line);
        }
    }
    let mut missed: Vec<Missed> = by_name.into_values().collect();
    missed.sort_by(|left, right| (Reverse(left.uses), &left.name).cmp(&(Reverse(right.uses), &right.name)));
    missed.truncate(NAMES_KEPT);
    for missed in &mut missed {
        missed.advice = advice(&missed.name, outlines.get(&missed.file).copied(), survey, has_jdk);
    }
    missed
}

fn imported(outline: &Outline, name: &str) -> Option<String> {
    let first = name.split('.').next()?;
    let mut single = outline.imports.iter().filter(|import| import.kind == ImportKind::Single);
    let import = single.find(|import| import.path.last().is_some_and(|last| last.as_str() == first))?;
    Some(dotted(&import.path) + &name[first.len()..])
}

fn advice(name: &str, outline: Option<&Outline>, survey: &Survey, has_jdk: bool) -> Advice {
    // The top-level class is the first part with a capital.
    let end =
        name.split_inclusive('.').take_while(|part| !part.starts_with(char::is_uppercase)).map(str::len).sum::<usize>();
    let class = name[end..].split(['.', '$']).next().unwrap_or_default();
    let package = if class.is_empty() { package_of(name) } else { name[..end].trim_end_matches('.') };
    for (&(filter, _), files) in &survey.left_out {
        let is_named = |file: &&String| file.rsplit('/').next().and_then(|name| name.split('.').next()) == Some(class);
        if let Some(file) = files.iter().find(is_named) {
            return Advice::LeftOut(filter, file.clone());
        }
    }
    let on_demand =
        outline.into_iter().flat_map(|outline| &outline.imports).filter(|import| import.kind == ImportKind::OnDemand);
    let mut packages = if package.is_empty() {
        on_demand.map(|import| dotted(&import.path)).collect()
    } else {
        vec![package.to_owned()]
    };
    let is_of_jdk = |package: &String| package.starts_with("java.") || !has_jdk && package.starts_with("javax.");
    if packages.iter().any(is_of_jdk) && (!has_jdk || !package.is_empty()) || packages.is_empty() && !has_jdk {
        return Advice::UseJdk;
    }
    packages.retain(|package| !is_of_jdk(package));
    let pairs =
        survey.missing_dependencies.iter().rev().flat_map(|it| packages.iter().map(move |package| (package, it)));
    let pairs = pairs.filter_map(|(package, dependency)| Some((likeness(package, dependency)?, package, dependency)));
    match pairs.max_by_key(|pair| pair.0) {
        Some((_, package, dependency)) => Advice::Download { package: package.clone(), dependency: dependency.clone() },
        None if packages.is_empty() => Advice::AddSource,
        None => Advice::AddPackage(packages),
    }
}

/// If a package lies in a dependency's group, or is named for its artifact: how well they fit, the greater the better.
fn likeness(package: &str, dependency: &str) -> Option<(usize, usize)> {
    let mut parts = dependency.split(':');
    let (group, artifact) = (parts.next()?, parts.next()?);
    let is_in_package = |word: &&str| package.split('.').any(|part| part == *word);
    let is_in_group = package.strip_prefix(group).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    let words = || artifact.split(['.', '-']);
    let fits = is_in_group || words().all(|word| is_in_package(&word));
    fits.then(|| (if is_in_group { group.len() } else { 0 }, words().filter(is_in_package).count()))
}
