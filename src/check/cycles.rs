//! The violations of a `[[cycles]]`: the edges to cut from each tangle of packages.

use rustc_hash::{FxHashMap, FxHashSet};

use super::boundaries::Crossing;
use super::tangles::{self, Edge};
use super::{Baseline, Excuses, Program, Rule, Violation};
use crate::facts::hierarchy::reachable;
use crate::facts::names::class_of;
use crate::facts::rows;
use crate::order::{Ordered, groups};

/// The package that uses, and the one that is used.
type Ends = (&'static str, &'static str);

/// The words that all packages of a tangle start with, if they are several.
pub fn shared_prefix(packages: &[&'static str]) -> Option<&'static str> {
    let first = packages.first()?;
    let ends = first.match_indices('.').map(|(end, _)| end).chain([first.len()]).skip(1);
    let starts_all = |prefix: &&str| {
        packages.iter().all(|one| one.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with('.')))
    };
    ends.map(|end| &first[..end]).take_while(starts_all).last()
}

/// `..web` for `com.example.web`, as a class pattern would have it. The prefix itself keeps its last word.
pub fn shortened(package: &str, prefix: Option<&str>) -> String {
    match prefix.and_then(|prefix| package.strip_prefix(prefix)) {
        None => package.into(),
        Some("") => format!("..{}", package.rsplit('.').next().unwrap_or_default()),
        Some(rest) => format!(".{rest}"),
    }
}

/// Each set of modules that share a class path: a module, and those that it depends on or uses.
fn class_paths<'a>(used: impl Iterator<Item = (&'a str, &'a str)>, program: Program<'_>) -> Vec<Vec<&'a str>> {
    let mut next = FxHashMap::<&str, FxHashSet<&str>>::default();
    used.for_each(|(from, to)| _ = next.entry(from).or_default().insert(to));
    let modules = &program.survey.modules;
    for module in modules {
        // Without a build file, nothing says that it does not see another.
        let is_seen = |other: &&_| matches!(module.build, "folder" | "archive") || module.dependencies.contains(other);
        let seen = modules.iter().map(|other| &other.name).filter(is_seen);
        next.entry(module.name.as_str()).or_default().extend(seen.map(|name| name.as_str()));
    }
    if modules.is_empty() {
        return vec![next.into_keys().distinct()];
    }
    let used = |module| next.get(module).into_iter().flatten().copied();
    next.keys().map(|&start| reachable([start], used).distinct()).distinct()
}

/// For each use, given as the member, the class that it uses and their groups: whether it lies on a cycle within one
/// class path.
fn on_cycles(uses: &[(&'static str, &'static str, Ends)], program: Program<'_>) -> Vec<bool> {
    let in_module = program.facts.rows::<rows::InModule>();
    let infos = program.facts.rows::<rows::PackageInfo>().map(|row| (row.info.as_str(), row.module.as_str()));
    let modules: FxHashMap<&str, &str> =
        in_module.map(|row| (row.class.as_str(), row.module.as_str())).chain(infos).collect();
    let module = |entity: &str| modules.get(class_of(entity)).copied().unwrap_or_default();
    let edges: FxHashSet<_> = uses.iter().map(|&(member, _, ends)| (module(member), ends)).collect();
    let mut tangled = FxHashSet::<(&str, Ends)>::default();
    for class_path in class_paths(uses.iter().map(|it| (module(it.0), module(it.1))), program) {
        let seen = edges.iter().filter(|(module, _)| class_path.binary_search(module).is_ok());
        let inner: FxHashSet<_> = components(seen.clone().map(|it| it.1)).into_iter().flatten().collect();
        tangled.extend(seen.filter(|(_, ends)| inner.contains(ends)));
    }
    uses.iter().map(|&(member, _, ends)| tangled.contains(&(module(member), ends))).collect()
}

fn components(edges: impl Iterator<Item = Ends>) -> Vec<Vec<Ends>> {
    let plain = Vec::from_iter(edges.map(|(from, to)| Edge { from, to, weight: 1, is_frozen: false }));
    tangles::components(&plain).iter().map(|edges| edges.iter().map(|edge| (edge.from, edge.to)).collect()).collect()
}

/// The edges of each tangle that such uses make.
pub fn tangles_among(uses: &[(&'static str, &'static str, Ends)], program: Program<'_>) -> Vec<Vec<Ends>> {
    let tangled = uses.iter().zip(on_cycles(uses, program)).filter_map(|(one, is_on)| is_on.then_some(one.2));
    components(tangled.collect::<FxHashSet<_>>().distinct().into_iter())
}

/// The uses behind each edge that lies on a cycle within one class path.
fn tangled_uses<'a>(crossings: &'a [Crossing], program: Program<'_>) -> Vec<(Ends, Vec<&'a Crossing>)> {
    let uses: Vec<_> =
        crossings.iter().map(|it| (it.member.as_str(), it.target.as_str(), (it.group, it.other))).collect();
    let tangled = crossings.iter().zip(on_cycles(&uses, program)).filter(|(_, is_on)| *is_on);
    groups(tangled.map(|(crossing, _)| ((crossing.group, crossing.other), crossing)))
}

/// The edges to cut are the violations. Frozen edges count as violations that pass.
pub(super) fn untangle(
    rule: &mut Rule,
    mut crossings: Vec<Crossing>,
    baseline: &Baseline,
    program: Program<'_>,
    excuses: &Excuses<'_>,
) {
    // An excuse of a use that lies on no cycle excuses nothing.
    if excuses.has_any_for(&rule.id) {
        crossings = tangled_uses(&crossings, program).into_iter().flat_map(|(_, uses)| uses).copied().collect();
        let excused = crossings.extract_if(.., |crossing| crossing.is_excused(rule, excuses)).count();
        rule.excused = excused;
    }
    let uses = tangled_uses(&crossings, program);
    let edges = uses.iter().map(|&((from, to), ref uses)| Edge {
        from,
        to,
        weight: uses.len(),
        is_frozen: baseline.has_edge(&rule.id, from, to),
    });
    rule.tangles = tangles::find(&edges.collect::<Vec<_>>());
    for tangle in &rule.tangles {
        let prefix = shared_prefix(&tangle.packages);
        let news = if tangle.is_frozen() { "new edge in a frozen tangle: " } else { "" };
        let cut = tangle.cut.iter().map(|(edge, cycle)| {
            let cycle: Vec<String> = cycle.iter().map(|package| shortened(package, prefix)).collect();
            (edge, format!("{news}cut {} → {}, which closes {}", cycle[0], cycle[1], cycle.join(" → ")))
        });
        let frozen = tangle.edges.iter().filter(|edge| edge.is_frozen);
        for (edge, what) in cut.chain(frozen.map(|edge| (edge, format!("{} → {} is in a tangle", edge.from, edge.to))))
        {
            let first = uses[uses.partition_point(|(ends, _)| *ends < (edge.from, edge.to))].1[0];
            let others = if edge.weight > 1 { format!(", and {} more", edge.weight - 1) } else { String::new() };
            let message = format!("{what}: {}{others}", first.sentence());
            let symbols = vec![edge.from.into(), edge.to.into()];
            rule.violations.push(Violation::new(Some(first.place()), message, symbols));
        }
    }
}
