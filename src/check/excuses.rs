//! What a project has excused: by `[[ignore]]` in its configuration, and by `@SuppressWarnings` in its code.

use std::cell::Cell;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;
use toml::Spanned;

use super::config::span_of;
use super::config::tables::{Ignore, Severity};
use super::report::{RuleKind, place_in};
use super::selector::Selector;
use super::spelling::{did_you_mean, misspelt_pattern};
use super::{Config, Matcher, Program, Rule, Standing, Violation};
use crate::datalog::Place;
use crate::diagnostic::{Diagnostic, Result, Span, nearest};
use crate::facts::hierarchy::reachable;
use crate::facts::names::{class_of, member_name, short_name};
use crate::facts::{Facts, rows};
use crate::symbol::{Symbol, grouped, sym};

pub(super) const UNUSED_EXCUSES: &str = "unused-excuses";
const PREFIX: &str = "rolecall:";

/// A file and a line.
type Spot = (Symbol, i32);

pub struct Excuses<'a> {
    config: &'a Config,
    matcher: &'a Matcher<'a>,
    /// Each with whether it has excused something.
    ignored: Vec<(&'a Ignore, Cell<bool>)>,
    /// By file.
    suppressed: FxHashMap<Symbol, Vec<Suppression>>,
    /// The method or class that each nested class is written in.
    around: FxHashMap<Symbol, Symbol>,
}

struct Suppression {
    entity: Symbol,
    /// The name of a check, and perhaps a reason after it.
    text: &'static str,
    line: i32,
    lines: RangeInclusive<i32>,
    is_used: Cell<bool>,
}

impl Suppression {
    fn is_for(&self, check: &str) -> bool {
        self.text
            .strip_prefix(check)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(' ') || rest.starts_with(": "))
    }
}

fn suppressions(facts: &Facts) -> FxHashMap<Symbol, Vec<Suppression>> {
    let values =
        facts.rows::<rows::AnnotationValue>().filter(|row| row.annotation == sym!("java.lang.SuppressWarnings"));
    let texts = grouped(values.filter_map(|row| Some((row.entity, row.value.as_str().strip_prefix(PREFIX)?.trim()))));
    let spans = facts.rows::<rows::Span>().filter(|row| texts.contains_key(&row.entity));
    let spans: FxHashMap<_, _> = spans.map(|row| (row.entity, row.first_line..=row.last_line)).collect();
    grouped(facts.rows::<rows::Location>().flat_map(|rows::Location { entity, file, line }| {
        let lines = spans.get(&entity).cloned().unwrap_or(line..=line);
        let all = texts.get(&entity).into_iter().flatten();
        all.map(move |&text| {
            (file, Suppression { entity, text, line, lines: lines.clone(), is_used: Cell::new(false) })
        })
    }))
}

impl<'a> Excuses<'a> {
    pub fn new(config: &'a Config, facts: &Facts, matcher: &'a Matcher<'a>) -> Self {
        let around = (facts.rows::<rows::Nested>().map(|row| (row.class, row.outer)))
            .chain(facts.rows::<rows::EnclosingMethod>().map(|row| (row.class, row.method)));
        let ignored = config.tables.ignore.iter().map(|ignore| (ignore, Cell::new(false))).collect();
        Self { config, matcher, ignored, suppressed: suppressions(facts), around: around.collect() }
    }

    pub(super) fn has_any_for(&self, check: &str) -> bool {
        self.ignored.iter().any(|(ignore, _)| ignore.check.get_ref() == check)
            || self.suppressed.values().flatten().any(|it| it.is_for(check))
    }

    /// Whether the use of a class by a member is excused. Each excuse that covers it is marked as used.
    pub(super) fn cover_use(&self, check: &str, member: Symbol, target: Symbol, spot: Spot) -> bool {
        self.is_ignored(check, member, &[target]) | self.is_suppressed(check, Some(member), spot, false)
    }

    fn is_ignored(&self, check: &str, subject: Symbol, others: &[Symbol]) -> bool {
        let is_among = |patterns: &[Spanned<Selector>], entities: &[Symbol]| {
            let mut classes = entities.iter().map(|entity| Symbol::intern(class_of(entity.as_str())));
            patterns.is_empty() || classes.any(|class| self.matcher.any(patterns, class))
        };
        let own = self.ignored.iter().filter(|(ignore, _)| ignore.check.get_ref() == check);
        let covering = own.filter(|(ignore, _)| is_among(&ignore.from, &[subject]) && is_among(&ignore.to, others));
        covering.inspect(|(_, is_used)| is_used.set(true)).count() > 0
    }

    /// `goes_by_line` is for a violation that names no member, so that only its line tells where it is.
    fn is_suppressed(&self, check: &str, subject: Option<Symbol>, (file, line): Spot, goes_by_line: bool) -> bool {
        let Some(in_file) = self.suppressed.get(&file) else { return false };
        let outer =
            |entity: Symbol| self.around.get(&entity).copied().or_else(|| Symbol::existing(class_of(entity.as_str())));
        let inside: Vec<Symbol> = reachable(subject, outer).collect();
        // The code that initialises a field belongs to a constructor or to `<clinit>`.
        let initialises = inside.iter().any(|entity| member_name(entity.as_str()).starts_with('<'));
        let is_field = |entity: &str| entity.contains('#') && !entity.ends_with(')');
        let covers = |it: &&Suppression| {
            inside.contains(&it.entity)
                || it.lines.contains(&line) && (goes_by_line || initialises && is_field(it.entity.as_str()))
        };
        in_file.iter().filter(|it| it.is_for(check)).filter(covers).inspect(|it| it.is_used.set(true)).count() > 0
    }

    /// Drops the excused violations of a chart or a `.violation`.
    pub(super) fn apply(&self, rule: &mut Rule) {
        if rule.kind != RuleKind::Other || !self.has_any_for(&rule.id) {
            return;
        }
        let is_excused = |violation: &mut Violation| {
            let (subject, others) = self.matcher.subject_of(&violation.symbols).unzip();
            let spot = violation.place.as_ref().map(|place| (Symbol::intern(&place.file), place.line as i32));
            let goes_by_line = subject.is_none_or(|subject| !subject.as_str().contains('#'));
            violation.standing == Standing::New
                && subject.is_some_and(|subject| self.is_ignored(&rule.id, subject, &others.unwrap_or_default()))
                    | spot.is_some_and(|spot| self.is_suppressed(&rule.id, subject, spot, goes_by_line))
        };
        let excused = rule.violations.extract_if(.., is_excused).count();
        rule.excused = excused;
    }

    /// The check of the excuses themselves, once all others have run. None if there is no excuse.
    pub(super) fn unused(
        &self,
        rules: &[Rule],
        program: Program<'_>,
        is_narrowed: impl Fn() -> bool,
    ) -> Result<Option<Rule>> {
        let (source, ids) = (&self.config.source, || rules.iter().map(|rule| &*rule.id));
        let unknown =
            self.ignored.iter().map(|(it, _)| &it.check).filter(|check| ids().all(|id| id != check.get_ref()));
        Diagnostic::all(unknown.map(|check| self.config.unknown_check(check, ids())))?;
        let count = self.ignored.len() + self.suppressed.values().map(Vec::len).sum::<usize>();
        if count == 0 {
            return Ok(None);
        }
        let is_narrowed = is_narrowed();
        let description = "Each excuse excuses something".into();
        let mut rule =
            Rule::new(UNUSED_EXCUSES.into(), description, place_in(source, Span::default()), (count, "excuse"));
        let mut report = |place: Place, what: String, hint: Option<String>| {
            let message = format!("{what} excuses nothing; {}", hint.as_deref().unwrap_or("delete it"));
            let violation = Violation::new(Some(place), message, Vec::new());
            rule.violations.push(Violation { severity: Severity::Warning, ..violation });
        };
        // What it is for may lie in the code that this run left out.
        for (Ignore { check, from, to, .. }, _) in
            self.ignored.iter().filter(|(_, is_used)| !is_used.get() && !is_narrowed)
        {
            let near = from.iter().chain(to).find_map(|pattern| misspelt_pattern(pattern.get_ref(), program));
            let what = format!("this `[[ignore]]` of {}", check.get_ref());
            report(place_in(source, span_of(check)), what, near.and_then(|near| did_you_mean(&near)));
        }
        let left_out = self.config.left_out(program.facts);
        for (&file, it) in self.suppressed.iter().flat_map(|(file, all)| all.iter().map(move |it| (file, it))) {
            let is_unseen = is_narrowed || left_out.contains(&Symbol::intern(class_of(it.entity.as_str())));
            let is_known = ids().any(|id| it.is_for(id));
            if !(it.is_used.get() || is_known && is_unseen) {
                let name = it.text.split(' ').next().unwrap_or_default().trim_end_matches(':');
                let hint = did_you_mean(&nearest(name, ids())).unwrap_or_else(|| "no check has that name".into());
                let what = format!("`{PREFIX}{}` on {}", it.text, short_name(it.entity.as_str()));
                report(Place::new(file, it.line), what, (!is_known).then_some(hint));
            }
        }
        Ok(Some(rule))
    }
}
