//! What the checks found.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::baseline::{Baseline, Comparison, Key, is_narrowed};
use super::config::span_of;
use super::config::tables::Severity;
use super::excuses::UNUSED_EXCUSES;
use super::tangles::Tangle;
use super::uses::Site;
use super::{Config, Excuses, Program, Question, shown_path};
use crate::codechart::{self, Verdict};
use crate::datalog::Place;
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::facts::{Facts, rows};
use crate::java::SourceSet;
use crate::named::named;
use crate::order::Order;

pub struct Report {
    pub rules: Vec<Rule>,
    pub baseline: Comparison,
    /// How many files of each other language of the JVM there are, which no check can read.
    pub other_languages: BTreeMap<&'static str, usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RuleKind {
    /// Its symbols are a member and the class that it uses.
    Dependencies,
    /// Its symbols are two packages.
    Cycles,
    Other,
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
    /// How many violations an `[[ignore]]` or an annotation took away.
    pub excused: usize,
    pub(super) kind: RuleKind,
}

#[derive(Clone, Debug)]
pub struct Violation {
    pub place: Option<Place>,
    pub message: String,
    pub symbols: Vec<String>,
    pub standing: Standing,
    /// Its name in a baseline; none for what was not checked.
    pub key: Option<Key>,
    /// For a rule's row: the rule's module, and the row as a goal.
    pub goal: Option<(String, String)>,
    pub(super) severity: Severity,
    /// How many uses or rows it stands for.
    pub(super) count: usize,
    /// The calls and field accesses among those uses.
    pub(super) sites: Vec<Site>,
    /// What its row counts or measures.
    pub(super) numbers: Vec<f64>,
}

named! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub enum Standing {
        New = "new",
        /// New, and of a check that only warns.
        Warning = "warning",
        /// The baseline lets it pass.
        Frozen = "frozen",
        /// Something was not checked, which no baseline excuses.
        Unchecked = "unchecked",
    }
}

pub(super) fn place_in(source: &Arc<Source>, span: Span) -> Place {
    let (file, line) = source.place_of(span.start as usize);
    Place { file: shown_path(file.as_ref()), line: line as u32 }
}

impl Violation {
    pub(super) fn new(place: Option<Place>, message: String, symbols: Vec<String>) -> Self {
        let (key, goal, severity, sites, numbers) = Default::default();
        Self { place, message, symbols, standing: Standing::New, key, goal, severity, count: 1, sites, numbers }
    }

    pub(super) fn unchecked(place: Place, message: String) -> Self {
        Self { standing: Standing::Unchecked, ..Self::new(Some(place), message, Vec::new()) }
    }

    fn order(&self) -> (&Option<Place>, &str, &[String], Vec<u64>) {
        let numbers: Vec<u64> = self.numbers.iter().map(|number| number.to_bits()).collect();
        (&self.place, &self.message, &self.symbols, numbers)
    }
}

impl Rule {
    pub(super) fn new(id: String, description: String, defined_at: Place, checked: (usize, &'static str)) -> Self {
        let (violations, tangles, exempt_methods, excused) = Default::default();
        Self {
            id,
            description,
            defined_at,
            checked,
            violations,
            tangles,
            exempt_methods,
            excused,
            kind: RuleKind::Other,
        }
    }

    /// Its failures and its warnings.
    pub fn reported(&self) -> impl Iterator<Item = &Violation> {
        self.violations.iter().filter(|violation| violation.standing != Standing::Frozen)
    }

    pub fn failures(&self) -> impl Iterator<Item = &Violation> {
        self.reported().filter(|violation| violation.standing != Standing::Warning)
    }

    fn sort(&mut self) {
        self.violations.order_by(|one, other| one.order().cmp(&other.order()));
        self.violations.dedup_by(|repeat, first| {
            let is_same = repeat.order() == first.order();
            first.count += if is_same { repeat.count } else { 0 };
            is_same
        });
    }

    /// Makes warnings of new violations: of all or none if `[checks]` gives a severity, else by their own.
    fn grade(&mut self, config: &Config) {
        let given = config.checks().find(|(name, _)| *name.get_ref() == self.id).and_then(|(_, it)| it.severity);
        for violation in self.violations.iter_mut().filter(|violation| violation.standing == Standing::New) {
            if given.unwrap_or(violation.severity) == Severity::Warning {
                violation.standing = Standing::Warning;
            }
        }
    }
}

impl Report {
    pub fn new(
        mut rules: Vec<Rule>,
        program: Program<'_>,
        config: &Config,
        baseline: &Baseline,
        excuses: &Excuses<'_>,
        library: &[Question],
    ) -> Result<Self> {
        validate_settings(&rules, config, library)?;
        if rules.is_empty() {
            let error =
                Diagnostic::error("nothing-to-check", "there is no chart, built-in check or `.violation` to check");
            return Err(error.help("name some in rolecall.toml"));
        }
        rules.push(readable_files(program.facts, config));
        rules.iter_mut().for_each(|rule| excuses.apply(rule));
        let mut unused = excuses.unused(&rules, program, || is_narrowed(config, program.inputs))?;
        rules.iter_mut().chain(&mut unused).for_each(Rule::sort);
        let baseline = baseline.freeze(&mut rules, program, config);
        rules.extend(unused);
        rules.iter_mut().for_each(|rule| rule.grade(config));
        rules.order_by(|left, right| left.id.cmp(&right.id));
        if let Some([first, second]) = rules.array_windows().find(|[first, second]| first.id == second.id) {
            let places = [first, second].map(|rule| rule.defined_at.to_string());
            let error = Diagnostic::error("named-twice", format!("two checks are named `{}`", first.id));
            return Err(error.help(format!("they are at {}", places.join(" and "))));
        }
        let mut other_languages = BTreeMap::new();
        let unread = program.survey.unread_sources.iter();
        for source in unread.filter(|source| config.tables.include_tests || source.source_set != SourceSet::Test) {
            *other_languages.entry(source.language).or_default() += 1;
        }
        Ok(Self { baseline, rules, other_languages })
    }

    /// Fails it for each excuse that excuses nothing, and for each entry of the baseline that is fixed.
    pub fn tighten(&mut self, config: &Config) {
        let unused = self.rules.iter_mut().filter(|rule| rule.id == UNUSED_EXCUSES);
        unused.flat_map(|rule| &mut rule.violations).for_each(|violation| violation.standing = Standing::New);
        let Comparison { fixed, pruned, .. } = &self.baseline;
        let place = Place { file: shown_path(&config.baseline), line: 0 };
        let checked = (fixed.len() + pruned.entry_count(), "entry");
        let mut rule =
            Rule::new("stale-baseline".into(), "The baseline freezes nothing that is fixed".into(), place, checked);
        rule.violations.extend(fixed.iter().map(|key| {
            let message = format!("{} is fixed for {}; `--prune-baseline` drops it", key.rule, key.symbols.join(" → "));
            Violation::new(None, message, key.symbols.clone())
        }));
        self.rules.insert(self.rules.partition_point(|other| other.id < rule.id), rule);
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

/// A line of `[checks]` names a check of the library, or gives another its severity.
fn validate_settings(rules: &[Rule], config: &Config, library: &[Question]) -> Result<()> {
    let checks = || library.iter().filter(|question| question.is_check).map(|question| &*question.name);
    let own = || rules.iter().map(|rule| &*rule.id).chain([UNUSED_EXCUSES]);
    let others = config.checks().filter(|(name, _)| checks().all(|check| check != name.get_ref()));
    Diagnostic::all(others.filter_map(|(name, settings)| {
        match own().any(|id| id == name.get_ref()) {
            false => {
                Some(config.unknown_check(name, own().chain(checks())).help("`rolecall rules list` shows the library"))
            }
            true => (settings.limit.is_some() || !settings.classes.is_empty())
                .then(|| config.mistake(span_of(name), "only a check of the library takes `limit` and `classes`")),
        }
    }))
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
        rule.violations.extend(judgement.with(codechart::FindingKind::Breach).map(|breach| {
            Violation::new(
                breach.place.clone().or_else(|| Some(place_in(&chart.source, formula.span))),
                format!("{}, against {text}", breach.sentence),
                [text.clone()].into_iter().chain(breach.elements.iter().map(ToString::to_string)).collect(),
            )
        }));
    }
    rule
}

/// Rules hold more easily over code that is missing, so a file that was not read in full fails the gate.
fn readable_files(facts: &Facts, config: &Config) -> Rule {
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
