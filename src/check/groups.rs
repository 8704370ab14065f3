//! Sorts classes into the groups that the built-in checks speak of, and names the boundaries between those.

mod diagram;
mod layers;
mod modules;
mod slices;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use toml::Spanned;

use super::boundaries::Crossing;
use super::config::span_of;
use super::config::tables::{Forbid, Selectors, Severity};
use super::report::{RuleKind, place_in};
use super::selector::Selector;
use super::spelling::{did_you_mean, misspelt_pattern};
use super::{Config, Matcher, Program, Rule, Violation};
use crate::datalog::{Engine, Place};
use crate::diagnostic::{Result, Span};
use crate::facts::rows;
use crate::symbol::Symbol;

pub const ONLY_TESTS: &str = "there is only test code, so nothing was checked; `include-tests = true` checks it";
const ALLOW_EMPTY: &str = "`allow-empty = true` allows that";

type Verdict<'a> = dyn Fn(&Crossing) -> Option<Breach> + 'a;

/// What a check makes of the uses that cross its boundaries.
pub enum Judge<'a> {
    Cycles(Severity),
    Each(Box<Verdict<'a>>),
}

pub struct Breach {
    pub cause: String,
    pub severity: Severity,
    /// The class is at fault, and its other uses would say no more.
    pub is_of_class: bool,
}

impl<'a> Judge<'a> {
    fn each(judge: impl Fn(&Crossing) -> Option<Breach> + 'a) -> Self {
        Self::Each(Box::new(judge))
    }
}

impl Breach {
    fn new(cause: String, severity: Severity) -> Self {
        Self { cause, severity, is_of_class: false }
    }
}

/// The rows of `InGroup` and `Boundary`, and the rules that wait for their crossings.
pub struct Plan<'a> {
    config: &'a Config,
    program: Program<'a>,
    matcher: &'a Matcher<'a>,
    /// The analysed classes that are checked. A `package-info` counts as a class of its package.
    own: Vec<Symbol>,
    packages: FxHashMap<Symbol, &'static str>,
    /// Those, and all that they use.
    known: Vec<Symbol>,
    pub groups: Vec<rows::InGroup>,
    pub boundaries: Vec<rows::Boundary>,
    pub checks: Vec<(Rule, Judge<'a>)>,
}

fn listed(selectors: &Selectors) -> String {
    selectors.iter().map(|selector| &*selector.get_ref().text).join(", ")
}

impl<'a> Plan<'a> {
    pub fn new(
        engine: &mut Engine,
        config: &'a Config,
        program: Program<'a>,
        matcher: &'a Matcher<'a>,
    ) -> Result<Self> {
        let (tables, facts, mut known) = (&config.tables, program.facts, FxHashSet::default());
        if !(tables.layer.is_empty()
            && tables.onion.is_empty()
            && tables.forbid.is_empty()
            && tables.diagram.is_empty())
        {
            let used = engine.relation("checks.dependencies", "used_class")?;
            known.extend(used.rows().map(|row| Symbol::from_id(row[0])).chain(program.dictionary.possible_classes()));
        }
        let left_out = config.left_out(facts);
        let packaged = (facts.rows::<rows::InPackage>().map(|row| (row.class, row.package.as_str())))
            .chain(facts.rows::<rows::PackageInfo>().map(|row| (row.info, row.package.as_str())));
        let packages: FxHashMap<_, _> = packaged.filter(|(class, _)| !left_out.contains(class)).collect();
        let own = packages.keys().copied().collect_vec();
        known.extend(&own);
        let known = known.difference(&left_out).copied().collect();
        let (groups, boundaries, checks) = Default::default();
        let mut plan = Self { config, program, matcher, own, packages, known, groups, boundaries, checks };
        for check in tables.layer.iter().map(|layer| &layer.check).unique() {
            plan.layers(&tables.layer.iter().filter(|layer| layer.check == *check).collect_vec());
        }
        tables.onion.iter().for_each(|table| plan.onion(table));
        tables.forbid.iter().for_each(|table| plan.forbid(table));
        tables.cycles.iter().for_each(|table| plan.cycles(table));
        tables.independent.iter().for_each(|table| plan.independent(table));
        tables.modules.iter().for_each(|table| plan.modules(table));
        tables.diagram.iter().zip(&config.diagrams).for_each(|(table, diagram)| plan.diagram(table, diagram));
        Ok(plan)
    }

    fn place(&self, span: Span) -> Place {
        place_in(&self.config.source, span)
    }

    fn rule(&self, id: &str, description: String, span: Span) -> Rule {
        Rule { kind: RuleKind::Dependencies, ..Rule::new(id.into(), description, self.place(span), (0, "class")) }
    }

    fn add_group(&mut self, rule: &Rule, group: &str, classes: &[Symbol]) {
        let [check, group] = [&*rule.id, group].map(Symbol::intern);
        self.groups.extend(classes.iter().map(|&class| rows::InGroup { class, check, group }));
    }

    fn add_boundary(&mut self, rule: &Rule, group: &str, other: &str) {
        let [check, group, other] = [&*rule.id, group, other].map(Symbol::intern);
        self.boundaries.push(rows::Boundary { check, group, other });
    }

    /// The classes of each list of patterns. A class goes to one list at most.
    fn sort_into(&self, lists: &[&[Spanned<Selector>]], classes: &[Symbol]) -> Vec<Vec<Symbol>> {
        let mut members = vec![Vec::new(); lists.len()];
        for &class in classes {
            if let Some(index) = self.matcher.best(lists, class) {
                members[index].push(class);
            }
        }
        members
    }

    fn own_besides<'c>(&self, taken: impl Iterator<Item = &'c Symbol>) -> Vec<Symbol> {
        let taken: FxHashSet<&Symbol> = taken.collect();
        self.own.iter().copied().filter(|class| !taken.contains(class)).collect()
    }

    fn is_idle(&self, selector: &Spanned<Selector>, selected: &[Symbol]) -> bool {
        !selected.iter().any(|&class| self.matcher.matches(selector.get_ref(), class))
    }

    /// A failure for each pattern that names what does not exist. One for a class that nothing uses is what a rule asks for.
    fn misspelt<'s>(&self, selectors: impl Iterator<Item = &'s Spanned<Selector>>) -> Vec<Violation> {
        let failure = |selector: &Spanned<Selector>| {
            let near = misspelt_pattern(selector.get_ref(), self.program)?;
            let hint = did_you_mean(&near).unwrap_or_else(|| ALLOW_EMPTY.into());
            let message = format!("`{}` matches no class that exists; {hint}", selector.get_ref().text);
            Some(Violation::unchecked(self.place(span_of(selector)), message))
        };
        selectors.filter(|selector| self.is_idle(selector, &self.known)).filter_map(failure).collect()
    }

    /// A failure for each pattern that has none of `selected` to its name.
    fn idle(&self, selectors: &Selectors, selected: &[Symbol], allow_empty: bool) -> Vec<Violation> {
        let idle = selectors.iter().filter(|selector| !allow_empty && self.is_idle(selector, selected));
        idle.map(|selector| self.selects_nothing(selector.get_ref(), self.place(span_of(selector)))).collect()
    }

    fn selects_nothing(&self, selector: &Selector, place: Place) -> Violation {
        let near = misspelt_pattern(selector, self.program).unwrap_or_default();
        let hint = did_you_mean(&near).unwrap_or_else(|| ALLOW_EMPTY.into());
        Violation::unchecked(place, format!("`{}` selects no class, so it checks nothing; {hint}", selector.text))
    }

    fn forbid(&mut self, forbid: &'a Forbid) {
        let Forbid { name, from, to, except_from, except_to, accesses_only, reason, severity, allow_empty } = forbid;
        let select = |classes: &[Symbol], patterns, exceptions| {
            let is_selected =
                |&class: &Symbol| self.matcher.any(patterns, class) && !self.matcher.any(exceptions, class);
            classes.iter().copied().filter(is_selected).collect_vec()
        };
        let (users, used) = (select(&self.own, from, except_from), select(&self.known, to, except_to));
        let mut rule = self.rule(name.get_ref(), format!("{} may not use {}", listed(from), listed(to)), span_of(name));
        rule.checked.0 = users.len();
        rule.violations = self.idle(from, &users, *allow_empty);
        rule.violations.extend(self.misspelt(to.iter().chain(except_from).chain(except_to).filter(|_| !allow_empty)));
        self.add_group(&rule, "from", &users);
        self.add_group(&rule, "to", &used);
        self.add_boundary(&rule, "from", "to");
        let judge = Judge::each(move |crossing| {
            (!accesses_only || crossing.is_access()).then(|| Breach::new(reason.clone().unwrap_or_default(), *severity))
        });
        self.checks.push((rule, judge));
    }
}
