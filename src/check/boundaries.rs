//! The built-in checks of dependencies: layers, forbidden dependencies, slices, modules and diagrams.
//!
//! Each sorts classes into groups and names the boundaries between them; `rules/checks/` finds what crosses one.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use super::cycles::untangle;
use super::groups::{Breach, Judge, Plan};
use super::uses::Uses;
use super::{Baseline, Config, Excuses, Matcher, Program, Rule, Violation};
use crate::datalog::{Engine, Place};
use crate::diagnostic::Result;
use crate::facts::names::{class_of, short_name};
use crate::facts::supply;
use crate::symbol::Symbol;

/// One use of a class in the group `other` by a member of one in `group`.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    file: Symbol,
    line: i32,
    pub member: Symbol,
    pub target: Symbol,
    usage: &'static str,
    pub group: &'static str,
    pub other: &'static str,
}

pub fn boundaries(
    engine: &mut Engine,
    config: &Config,
    baseline: &Baseline,
    program: Program<'_>,
    matcher: &Matcher<'_>,
    excuses: &Excuses<'_>,
) -> Result<Vec<Rule>> {
    let Plan { groups, boundaries, checks, .. } = Plan::new(engine, config, program, matcher)?;
    supply(engine, groups)?;
    supply(engine, boundaries)?;
    if checks.is_empty() {
        return Ok(Vec::new());
    }
    let mut crossings = FxHashMap::<&str, Vec<Crossing>>::default();
    for row in engine.relation("checks.boundaries", "crossing")?.rows() {
        let [check, group, other, member, target, usage, file] = std::array::from_fn(|at| Symbol::from_id(row[at]));
        let [group, other, usage] = [group, other, usage].map(Symbol::as_str);
        let target = target.as_str().strip_suffix("[]").map_or(target, |it| Symbol::intern(it.trim_end_matches("[]")));
        let crossing = Crossing { file, line: row[7] as i32, member, target, usage, group, other };
        crossings.entry(check.as_str()).or_default().push(crossing);
    }
    let uses = LazyCell::new(|| Uses::of(program.facts));
    let finished = checks.into_iter().map(|(mut rule, judge)| {
        let mut crossings = crossings.remove(&*rule.id).unwrap_or_default();
        match judge {
            Judge::Cycles(severity) => {
                untangle(&mut rule, in_order(crossings), baseline, program, excuses);
                rule.violations.iter_mut().for_each(|violation| violation.severity = severity);
            }
            Judge::Each(judge) => {
                let (mut of_classes, mut excused) = (FxHashMap::<&str, Crossing>::default(), Vec::new());
                crossings.retain(|crossing| match judge(crossing) {
                    None => false,
                    Some(_) if crossing.is_excused(&rule, excuses) => {
                        excused.push(*crossing);
                        false
                    }
                    Some(Breach { is_of_class: true, .. }) => {
                        let first = of_classes.entry(class_of(crossing.member.as_str())).or_insert(*crossing);
                        *first = std::cmp::min_by_key(*first, *crossing, Crossing::order);
                        false
                    }
                    Some(_) => true,
                });
                rule.excused = in_order(excused).len();
                let breaches = in_order(crossings).into_iter().chain(of_classes.into_values());
                rule.violations.extend(breaches.filter_map(|it| Some(it.violation(judge(&it)?, &uses))));
            }
        }
        rule
    });
    Ok(finished.collect())
}

/// Of several uses of a class on one line, only the first.
fn in_order(mut crossings: Vec<Crossing>) -> Vec<Crossing> {
    crossings.sort_unstable_by_key(Crossing::order);
    crossings.dedup_by_key(|it| (it.file, it.line, it.member, it.target));
    crossings
}

impl Crossing {
    /// That a class is missing says least.
    fn order(&self) -> impl Ord + use<> {
        let [file, member, target] = [self.file, self.member, self.target].map(Symbol::as_str);
        (file, self.line, member, target, self.usage == "missing", self.usage)
    }

    pub fn place(&self) -> Place {
        Place::new(self.file, self.line)
    }

    pub fn is_access(&self) -> bool {
        matches!(self.usage, "call" | "read" | "write")
    }

    pub fn is_excused(&self, rule: &Rule, excuses: &Excuses<'_>) -> bool {
        excuses.cover_use(&rule.id, self.member, self.target, (self.file, self.line))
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
        format!("{} {verb} {}", short_name(self.member.as_str()), self.target)
    }

    fn violation(&self, Breach { cause, severity, is_of_class }: Breach, uses: &Uses) -> Violation {
        let message = if cause.is_empty() { self.sentence() } else { format!("{}: {cause}", self.sentence()) };
        let (symbols, (count, sites)) = match is_of_class {
            true => (vec![class_of(self.member.as_str()).into()], (1, Vec::new())),
            false => (
                vec![self.member.to_string(), self.target.to_string()],
                uses.on_line(self.member, self.target, self.line),
            ),
        };
        Violation { count, sites, severity, ..Violation::new(Some(self.place()), message, symbols) }
    }
}
