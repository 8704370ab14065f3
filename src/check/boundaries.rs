//! The built-in checks: layers, forbidden dependencies and cycles.
//!
//! Each sorts classes into groups and names the boundaries between them; `rules/checks/` finds what crosses one.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use super::config::Forbid;
use super::cycles::untangle;
use super::declared::place;
use super::groups::{Plan, Wording};
use super::uses::Uses;
use super::{Baseline, Config, Program, Rule, Violation};
use crate::datalog::{Engine, Place};
use crate::diagnostic::Result;
use crate::facts::names::short_name;
use crate::facts::supply;
use crate::order::Order;
use crate::symbol::Symbol;

/// One use of a class in the group `other` by a member of one in `group`.
pub(super) struct Crossing {
    pub place: Place,
    pub member: &'static str,
    pub target: &'static str,
    usage: &'static str,
    pub group: &'static str,
    pub other: &'static str,
}

pub fn boundaries(
    engine: &mut Engine,
    config: &Config,
    baseline: &Baseline,
    program: Program<'_>,
) -> Result<Vec<Rule>> {
    let Plan { groups, boundaries, rules, .. } = Plan::new(engine, config, program)?;
    supply(engine, groups)?;
    supply(engine, boundaries)?;
    if rules.is_empty() {
        return Ok(Vec::new());
    }
    let mut crossings = FxHashMap::<&str, Vec<Crossing>>::default();
    for row in engine.relation("checks.boundaries", "crossing")?.rows() {
        let [check, group, other, member, target, usage] = std::array::from_fn(|at| Symbol::from_id(row[at]).as_str());
        let target = target.trim_end_matches("[]");
        let place = place(row[6], row[7]);
        crossings.entry(check).or_default().push(Crossing { place, member, target, usage, group, other });
    }
    let uses = LazyCell::new(|| Uses::of(program.facts));
    let finished = rules.into_iter().map(|(mut rule, wording)| {
        let mut crossings = crossings.remove(&*rule.id).unwrap_or_default();
        crossings.order_by(|one, other| one.order().cmp(&other.order()));
        crossings
            .dedup_by(|one, other| (&one.place, one.member, one.target) == (&other.place, other.member, other.target));
        match wording {
            Wording::Layers => rule.violations.extend(crossings.iter().map(|crossing| {
                crossing.violation(&format!(": the layer {} may not use {}", crossing.group, crossing.other), &uses)
            })),
            Wording::Forbidden(Forbid { reason, .. }) => {
                let reason = reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
                rule.violations.extend(crossings.iter().map(|crossing| crossing.violation(&reason, &uses)));
            }
            Wording::Cycles => untangle(&mut rule, &crossings, baseline, program),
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

    pub fn sentence(&self) -> String {
        let verb = match self.usage {
            "supertype" => "inherits from",
            "field" => "is of type",
            "parameter" => "takes",
            "result" => "returns",
            "throws" => "throws",
            "annotation" => "is annotated with",
            "permits" => "permits",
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

    fn violation(&self, cause: &str, uses: &Uses) -> Violation {
        let symbols = vec![self.member.into(), self.target.into()];
        let [member, target] = [self.member, self.target].map(Symbol::intern);
        let (count, sites) = uses.on_line(member, target, self.place.line as i32);
        Violation { count, sites, ..Violation::new(Some(self.place.clone()), self.sentence() + cause, symbols) }
    }
}
