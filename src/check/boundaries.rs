//! The built-in checks: layers, forbidden dependencies and cycles.
//!
//! Each sorts classes into groups and names the boundaries between them; `rules/checks/` finds what crosses one.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::baseline::Key;
use super::config::Forbid;
use super::declared::place;
use super::groups::{Plan, Wording};
use super::tangles::{self, Edge};
use super::{Baseline, Config, Rule, Standing, Violation};
use crate::datalog::{Engine, Place};
use crate::diagnostic::Result;
use crate::facts::names::short_name;
use crate::progress::Progress;
use crate::symbol::Symbol;

/// One use of a class in the group `other` by a member of one in `group`.
struct Crossing {
    place: Place,
    member: &'static str,
    target: &'static str,
    usage: &'static str,
    group: &'static str,
    other: &'static str,
}

pub fn boundaries(
    engine: &mut Engine,
    config: &Config,
    baseline: &Baseline,
    progress: &dyn Progress,
) -> Result<Vec<Rule>> {
    let Plan { groups, boundaries, rules, .. } = Plan::new(engine, config, progress)?;
    engine.insert("InGroup", groups)?;
    engine.insert("Boundary", boundaries)?;
    if rules.is_empty() {
        return Ok(Vec::new());
    }
    let mut crossings = FxHashMap::<&str, Vec<Crossing>>::default();
    for row in engine.relation("checks.boundaries", "crossing")?.rows() {
        let [check, group, other, member, target, usage] = std::array::from_fn(|at| Symbol::from_id(row[at]).as_str());
        let target = target.trim_end_matches("[]");
        crossings.entry(check).or_default().push(Crossing {
            place: place(row[6], row[7]),
            member,
            target,
            usage,
            group,
            other,
        });
    }
    let finished = rules.into_iter().map(|(mut rule, wording)| {
        let mut crossings = crossings.remove(&*rule.id).unwrap_or_default();
        crossings.sort_unstable_by(|one, other| one.order().cmp(&other.order()));
        crossings
            .dedup_by(|one, other| (&one.place, one.member, one.target) == (&other.place, other.member, other.target));
        match wording {
            Wording::Layers => rule.violations.extend(crossings.iter().map(|crossing| {
                crossing.violation(&format!(": the layer {} may not use {}", crossing.group, crossing.other))
            })),
            Wording::Forbidden(Forbid { reason, .. }) => {
                let reason = reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
                rule.violations.extend(crossings.iter().map(|crossing| crossing.violation(&reason)));
            }
            Wording::Cycles => untangle(&mut rule, &crossings, baseline),
        }
        rule
    });
    Ok(finished.collect())
}

impl Crossing {
    /// Of several uses on one line the first is shown, and that a class is missing says least.
    fn order(&self) -> impl Ord {
        (&self.place, self.member, self.target, self.usage == "missing", self.usage)
    }

    fn sentence(&self) -> String {
        let verb = match self.usage {
            "supertype" => "inherits from",
            "field" => "is of type",
            "parameter" => "takes",
            "result" => "returns",
            "throws" => "throws",
            "annotation" => "is annotated with",
            "cast" => "casts to",
            "instanceof" => "tests for",
            "catch" => "catches",
            "call" => "calls",
            "read" => "reads a field of",
            "write" => "writes a field of",
            "constant" => "uses a constant of",
            _ => "names",
        };
        format!("{} {verb} {}", short_name(self.member), self.target)
    }

    fn violation(&self, cause: &str) -> Violation {
        let symbols = vec![self.member.into(), self.target.into()];
        Violation {
            place: Some(self.place.clone()),
            message: self.sentence() + cause,
            symbols,
            standing: Standing::New,
        }
    }
}

/// The words that all packages of a tangle start with, if they are several.
fn shared_prefix(packages: &[&'static str]) -> Option<&'static str> {
    let first = packages.first()?;
    let ends = first.match_indices('.').map(|(end, _)| end).chain([first.len()]).skip(1);
    let starts_all = |prefix: &&str| {
        packages.iter().all(|one| one.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with('.')))
    };
    ends.map(|end| &first[..end]).take_while(starts_all).last()
}

/// `..web` for `com.example.web`, as a class pattern would have it. The prefix itself keeps its last word.
fn shortened(package: &str, prefix: Option<&str>) -> String {
    match prefix.and_then(|prefix| package.strip_prefix(prefix)) {
        None => package.into(),
        Some("") => format!("..{}", package.rsplit('.').next().unwrap_or_default()),
        Some(rest) => format!(".{rest}"),
    }
}

/// The edges to cut are the violations. Frozen edges count as violations that pass.
fn untangle(rule: &mut Rule, crossings: &[Crossing], baseline: &Baseline) {
    let mut uses = BTreeMap::<_, Vec<&Crossing>>::new();
    crossings.iter().for_each(|crossing| uses.entry((crossing.group, crossing.other)).or_default().push(crossing));
    let edges = uses.iter().map(|(&(from, to), uses)| Edge {
        from,
        to,
        weight: uses.len(),
        is_frozen: baseline.keys.contains(&Key::new(&rule.id, &[from, to])),
    });
    rule.tangles = tangles::find(&edges.collect::<Vec<_>>());
    for tangle in &rule.tangles {
        let prefix = shared_prefix(&tangle.packages);
        let cut = tangle.cut.iter().map(|(edge, cycle)| {
            let cycle: Vec<String> = cycle.iter().map(|package| shortened(package, prefix)).collect();
            (edge, format!("cut {} → {}, which closes {}", cycle[0], cycle[1], cycle.join(" → ")))
        });
        let frozen = tangle.edges.iter().filter(|edge| edge.is_frozen);
        for (edge, what) in cut.chain(frozen.map(|edge| (edge, format!("{} → {} is in a tangle", edge.from, edge.to))))
        {
            let first = uses[&(edge.from, edge.to)][0];
            let others = if edge.weight > 1 { format!(", and {} more", edge.weight - 1) } else { String::new() };
            rule.violations.push(Violation {
                place: Some(first.place.clone()),
                message: format!("{what}: {}{others}", first.sentence()),
                symbols: vec![edge.from.into(), edge.to.into()],
                standing: Standing::New,
            });
        }
    }
}
