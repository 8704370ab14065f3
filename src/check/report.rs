//! What the checks found.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::baseline::{Baseline, Key};
use super::tangles::Tangle;
use super::{Config, shown_path};
use crate::codechart::{self, Verdict};
use crate::datalog::Place;
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::facts::{Facts, rows};

pub struct Report {
    pub rules: Vec<Rule>,
    /// The entries of the baseline that no violation answers to any more.
    pub fixed: Vec<Key>,
}

pub struct Rule {
    pub id: String,
    pub description: String,
    pub defined_at: Place,
    /// How many things it looked at, and what one of them is called.
    pub checked: (usize, &'static str),
    pub violations: Vec<Violation>,
    pub tangles: Vec<Tangle>,
    pub exempt_methods: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Violation {
    pub place: Option<Place>,
    pub message: String,
    /// With the rule's id, its key in a baseline.
    pub symbols: Vec<String>,
    pub standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    New,
    /// The baseline lets it pass.
    Frozen,
    /// Something was not checked, which no baseline excuses.
    Unchecked,
}

pub(super) fn place_in(source: &Arc<Source>, span: Span) -> Place {
    Place { file: shown_path(source.name.as_ref()), line: source.line_of(span.start as usize) as u32 }
}

impl Violation {
    pub(super) fn unchecked(place: Place, message: String) -> Self {
        Self { place: Some(place), message, symbols: Vec::new(), standing: Standing::Unchecked }
    }
}

impl Rule {
    pub(super) fn new(id: String, description: String, defined_at: Place, checked: (usize, &'static str)) -> Self {
        Self { id, description, defined_at, checked, violations: Vec::new(), tangles: Vec::new(), exempt_methods: 0 }
    }

    pub fn failures(&self) -> impl Iterator<Item = &Violation> {
        self.violations.iter().filter(|violation| violation.standing != Standing::Frozen)
    }

    /// What a baseline must hold to let this rule pass. Of a tangle that is every edge, so that it may shrink.
    fn keys(&self) -> impl Iterator<Item = Key> {
        let violations = self.violations.iter().filter(|violation| violation.standing != Standing::Unchecked);
        let edges = self.tangles.iter().flat_map(|tangle| &tangle.edges);
        let violations = violations.map(|violation| Key::new(&self.id, &violation.symbols));
        violations.chain(edges.map(|edge| Key::new(&self.id, &[edge.from, edge.to])))
    }
}

impl Report {
    pub fn new(mut rules: Vec<Rule>, readable_files: Rule, baseline: &Baseline) -> Result<Self> {
        if rules.is_empty() {
            let error =
                Diagnostic::error("nothing-to-check", "there is no chart, built-in check or `.violation` to check");
            return Err(error.help("name some in rolecall.toml"));
        }
        rules.push(readable_files);
        rules.sort_by(|left, right| left.id.cmp(&right.id));
        if let Some([first, second]) = rules.array_windows().find(|[first, second]| first.id == second.id) {
            let places = [first, second].map(|rule| rule.defined_at.to_string());
            let error = Diagnostic::error("named-twice", format!("two checks are named `{}`", first.id));
            return Err(error.help(format!("they are at {}", places.join(" and "))));
        }
        for Rule { id, violations, .. } in &mut rules {
            violations.sort_unstable();
            violations.dedup();
            for violation in violations.iter_mut().filter(|violation| violation.standing == Standing::New) {
                if baseline.keys.contains(&Key::new(id, &violation.symbols)) {
                    violation.standing = Standing::Frozen;
                }
            }
        }
        let mut report = Self { rules, fixed: Vec::new() };
        report.fixed = baseline.keys.difference(&report.keys()).cloned().collect();
        Ok(report)
    }

    pub fn keys(&self) -> BTreeSet<Key> {
        self.rules.iter().flat_map(Rule::keys).collect()
    }

    pub fn count(&self, standing: Standing) -> usize {
        self.rules.iter().flat_map(|rule| &rule.violations).filter(|violation| violation.standing == standing).count()
    }

    pub fn passes(&self) -> bool {
        self.rules.iter().all(|rule| rule.failures().next().is_none())
    }

    pub fn places_mut(&mut self) -> impl Iterator<Item = &mut Place> {
        self.rules.iter_mut().flat_map(|rule| &mut rule.violations).filter_map(|violation| violation.place.as_mut())
    }
}

pub fn of_chart(verdict: &Verdict) -> Rule {
    let chart = &verdict.chart;
    let defined_at = place_in(&chart.source, Span::default());
    let description = Some(chart.summary()).filter(|summary| !summary.is_empty());
    let description = description.unwrap_or_else(|| format!("The chart {} holds", chart.name));
    let mut rule =
        Rule::new(format!("chart:{}", chart.name), description, defined_at, (chart.formulas.len(), "formula"));
    rule.exempt_methods = verdict.exempt_methods();
    for judgement in &verdict.judgements {
        let formula = &chart.formulas[judgement.formula];
        let text = chart.text(formula.claim);
        rule.violations.extend(judgement.with(codechart::Standing::Breach).map(|breach| Violation {
            place: breach.place.clone().or_else(|| Some(place_in(&chart.source, formula.span))),
            message: format!("{}, against {text}", breach.sentence),
            symbols: [text.clone()].into_iter().chain(breach.elements.iter().map(ToString::to_string)).collect(),
            standing: Standing::New,
        }));
    }
    rule
}

/// Rules hold more easily over code that is missing, so a file that was not read in full fails the gate.
pub fn readable_files(facts: &Facts, config: &Config) -> Rule {
    let problems = || facts.rows::<rows::FileProblem>();
    let files = facts.rows::<rows::Location>().map(|row| row.file).chain(problems().map(|row| row.file));
    let checked = (files.collect::<rustc_hash::FxHashSet<_>>().len(), "file");
    let defined_at = place_in(&config.source, Span::default());
    let mut rule = Rule::new("readable-files".into(), "Every file can be read".into(), defined_at, checked);
    for problem in problems().filter(|problem| !config.allow_unreadable.is_match(problem.file.as_str())) {
        let place = Place::new(problem.file, problem.line);
        let message = format!("not read in full: {}; mend it, or add it to `allow-unreadable`", problem.message);
        rule.violations.push(Violation::unchecked(place, message));
    }
    if facts.rows::<rows::Class>().len() == 0 {
        rule.violations.push(Violation::unchecked(rule.defined_at.clone(), "the sources hold no class".into()));
    }
    rule
}
