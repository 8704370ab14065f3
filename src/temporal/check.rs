//! Running properties over a trace, and what is reported of it.

use std::path::Path;

use super::Verdict;
use super::ast::{Property, Specification};
use super::findings::{Failure, Findings, Leniency, Listing, Outline, Tally};
use super::instances::ObjectId;
use super::matcher::Matcher;
use super::monitor::{Conclusion, Hit, Monitor};
use super::names::{Name, NameKind, Roles};
use super::parse::{built_in_names, load};
use super::step::EventSummary;
use super::trackers::{BuiltIn, Log, Results, TRACKERS, WRAPPERS};
use crate::diagnostic::{Diagnostic, Result};
use crate::order::Ordered;
use crate::trace::{Catalog, Contexts, Event, Reader, What, grown};

/// Several properties over one pass of a trace. `listener` is given the index of a conclusion's property.
pub struct Checker<'p> {
    matcher: Matcher<'p>,
    monitors: Vec<Option<Monitor<'p>>>,
    matched: Vec<u64>,
    hits: Vec<Hit>,
    /// By class, once one of its objects is collected: the properties whose parameters it can stand for.
    concerned: Vec<Option<Vec<usize>>>,
}

impl<'p> Checker<'p> {
    pub fn new(subjects: Vec<(&'p Property, &'p Roles)>) -> Self {
        let monitors: Vec<_> = subjects.iter().map(|(property, _)| Some(Monitor::new(property))).collect();
        let (matched, matcher) = (vec![0; monitors.len()], Matcher::new(subjects));
        Self { matched, monitors, matcher, hits: Vec::new(), concerned: Vec::new() }
    }

    /// The event is one of a property's only if that `counts`, which is given the index of both.
    #[inline]
    pub fn step(
        &mut self,
        event: &Event<'_>,
        counts: impl Fn(usize, usize) -> bool,
        listener: &mut dyn FnMut(usize, Conclusion<'_>),
    ) -> Result<()> {
        self.step_in(None, event, counts, listener)
    }

    /// With `contexts`, each step keeps its test and its stack.
    #[inline]
    fn step_in(
        &mut self,
        mut contexts: Option<&mut Contexts>,
        event: &Event<'_>,
        counts: impl Fn(usize, usize) -> bool,
        listener: &mut dyn FnMut(usize, Conclusion<'_>),
    ) -> Result<()> {
        for hits in self.matcher.hits_where(event, counts).chunk_by(|a, b| a.0 == b.0) {
            let subject = hits[0].0;
            self.matched[subject] += 1;
            if let Some(monitor) = &mut self.monitors[subject] {
                let hits = if let [(_, only)] = hits {
                    std::slice::from_ref(only)
                } else {
                    self.hits.clear();
                    self.hits.extend(hits.iter().map(|&(_, hit)| hit));
                    &self.hits
                };
                let summary = &mut || EventSummary::of(event, contexts.as_deref_mut());
                monitor.step(hits, summary, &mut |found| listener(subject, found))?;
            }
        }
        if let What::Collect(object) = event.what
            && let Some(id) = ObjectId::new(object.id)
        {
            let concerned = grown(&mut self.concerned, object.class.0 as usize);
            for &subject in &*concerned.get_or_insert_with(|| self.matcher.concerned_with(object.class, event.catalog))
            {
                if let Some(monitor) = self.monitors[subject].as_mut().filter(|_| self.matched[subject] > 0) {
                    monitor.forget(id, &mut |found| listener(subject, found));
                }
            }
        }
        Ok(())
    }

    /// Spends no more time on a property whose answer is known.
    pub fn drop_property(&mut self, subject: usize) {
        self.monitors[subject] = None;
        self.matcher.drop_property(subject);
    }

    /// Says how many events each property matched.
    pub fn finish(self, listener: &mut dyn FnMut(usize, Conclusion<'_>)) -> Vec<u64> {
        for (subject, monitor) in self.monitors.into_iter().enumerate() {
            if let Some(monitor) = monitor {
                monitor.finish(&mut |found| listener(subject, found));
            }
        }
        self.matched
    }
}

pub struct Report {
    pub events: u64,
    pub tallies: Vec<Tally>,
    pub warnings: Vec<Diagnostic>,
}

/// What a trace is checked against.
#[derive(Default)]
pub struct Checks {
    /// Each with whether it is built in.
    specifications: Vec<(Specification, bool)>,
    trackers: Vec<&'static BuiltIn>,
}

impl From<Specification> for Checks {
    fn from(specification: Specification) -> Self {
        Self { specifications: vec![(specification, false)], trackers: Vec::new() }
    }
}

impl Checks {
    /// A file, the name of a built-in property, or `all` for each of those. If it is `strict`, `has-next` is
    /// checked as its text has it.
    pub fn load(name: &Path, strict: bool) -> Result<Self> {
        let mut checks = Self::default();
        let names =
            if name.as_os_str() == "all" { built_in_names().into_iter().map(Path::new).collect() } else { vec![name] };
        for name in names {
            match TRACKERS.iter().find(|tracker| name.as_os_str() == tracker.name) {
                Some(tracker) if !(strict && tracker.name == "has-next") => checks.trackers.push(tracker),
                _ => checks
                    .specifications
                    .push((load(name)?, built_in_names().iter().any(|known| name.as_os_str() == *known))),
            }
        }
        Ok(checks)
    }

    pub fn is_from_file(&self) -> bool {
        self.specifications.iter().any(|(_, is_built_in)| !is_built_in)
    }

    fn properties(&self) -> impl Iterator<Item = (&Specification, &Property, bool)> {
        self.specifications
            .iter()
            .flat_map(|(it, is_built_in)| it.properties.iter().map(move |property| (it, property, *is_built_in)))
    }
}

/// Checks the whole trace.
pub fn check(checks: &Checks, reader: &mut Reader, listing: &Listing) -> Result<Report> {
    let (roles, mut contexts) = (Roles::default(), Contexts::default());
    let mut checker = Checker::new(checks.properties().map(|(_, property, _)| (property, &roles)).collect());
    let first_tracker = checks.properties().count();
    let close = checks.properties().position(|(_, it, is_built_in)| is_built_in && it.name == WRAPPERS.name);
    let trackers = (first_tracker..).zip(checks.trackers.iter().copied()).chain(close.map(|at| (at, &WRAPPERS)));
    let mut trackers: Vec<_> = trackers.map(|(subject, it)| (subject, (it.start)(), Results::default())).collect();
    let outlines = checks.properties().map(|(_, property, _)| Outline::of(property));
    let tallies = outlines.chain(checks.trackers.iter().map(|it| it.outline())).map(Tally::new).collect();
    let leniencies = checks
        .properties()
        .map(|(.., is_built_in)| Leniency { to_libraries: is_built_in, to_provocation: is_built_in });
    let leniencies = leniencies.chain(checks.trackers.iter().map(|it| it.leniency()));
    let leniencies: Vec<Leniency> =
        leniencies.map(|it| if listing.strict { Leniency::default() } else { it }).collect();
    let mut findings = Findings::new(listing, tallies);

    let (mut instances, mut failures) = (vec![0; leniencies.len()], Vec::new());
    let mut note = |failures: &mut Vec<_>, subject: usize, found: Conclusion<'_>| {
        let failure = (found.verdict != Verdict::Holds).then(|| Failure::of(&found));
        instances[subject] += u64::from(!matches!(failure, Some(None)));
        failures.extend(failure.flatten().map(|failure| (subject, failure)));
    };
    let report =
        |failures: &mut Vec<(usize, Failure)>, findings: &mut Findings, contexts: &Contexts, catalog: &Catalog| {
            failures
                .drain(..)
                .for_each(|(subject, failure)| findings.add(subject, failure, leniencies[subject], contexts, catalog));
        };
    while let Some(event) = reader.next_event()? {
        contexts.observe(&event);
        if first_tracker > 0 {
            checker.step_in(Some(&mut contexts), &event, |_, _| true, &mut |subject, found| {
                note(&mut failures, subject, found)
            })?;
        }
        for &mut (subject, ref mut tracker, ref mut results) in &mut trackers {
            tracker.step(&event, &mut Log { contexts: &mut contexts, results });
            if !results.failures.is_empty() {
                failures.extend(results.failures.drain(..).map(|failure| (subject, failure)));
            }
        }
        if !failures.is_empty() {
            report(&mut failures, &mut findings, &contexts, event.catalog);
        }
        findings.observe(&event);
    }
    let catalog = reader.catalog();
    let mut matched = checker.finish(&mut |subject, found| {
        note(&mut failures, subject, found);
        report(&mut failures, &mut findings, &contexts, catalog);
    });
    matched.resize(instances.len(), 0);
    for &mut (subject, ref mut tracker, ref mut results) in &mut trackers {
        tracker.finish(reader.is_cut(), catalog, &mut Log { contexts: &mut contexts, results });
        failures.extend(results.failures.drain(..).map(|failure| (subject, failure)));
        matched[subject] += results.matched;
        instances[subject] += results.instances;
    }
    report(&mut failures, &mut findings, &contexts, catalog);
    Diagnostic::all(
        checks.properties().flat_map(|(specification, property, _)| ambiguities(specification, property, catalog)),
    )?;

    let mut tallies = findings.finish(&contexts, catalog);
    for ((tally, matched), instances) in tallies.iter_mut().zip(matched).zip(instances) {
        let holding = instances.saturating_sub(tally.instances());
        (tally.matched, tally.counts[Verdict::Holds as usize]) = (matched, holding);
    }
    Ok(Report { events: reader.events_read(), warnings: warnings(checks, &tallies, reader)?, tallies })
}

/// Fails if nothing at all was checked. Among several built-in properties, some are bound to have nothing to do.
fn warnings(checks: &Checks, tallies: &[Tally], reader: &Reader) -> Result<Vec<Diagnostic>> {
    let is_idle = tallies.iter().all(|tally| tally.matched == 0);
    let written = checks
        .properties()
        .map(|(specification, property, is_built_in)| (!is_built_in).then_some((specification, property)));
    let unmatched = tallies.iter().zip(written.chain(std::iter::repeat(None))).filter(|(tally, _)| tally.matched == 0);
    let unmatched = unmatched.filter(|(_, written)| is_idle || written.is_some());
    let unmatched = unmatched.map(|(tally, written)| no_match(&tally.property.name, written, reader, is_idle));
    let warnings = unmatched.chain(reader.warnings());
    if is_idle { Diagnostic::all(warnings).map(|()| Vec::new()) } else { Ok(warnings.collect()) }
}

fn classes_named<'c>(name: &Name, catalog: &'c Catalog) -> Vec<&'c str> {
    let classes = catalog.classes.iter().map(|class| class.name.as_str());
    classes.filter(|class| name.is_class(class, &Roles::default())).collect()
}

fn ambiguities(specification: &Specification, property: &Property, catalog: &Catalog) -> Vec<Diagnostic> {
    let is_short = |(name, is_class): &(&Name, bool)| *is_class && name.is_short() && !name.text.contains('*');
    let ambiguity = |(name, _): (&Name, bool)| {
        let choices = classes_named(name, catalog).distinct();
        (choices.len() > 1).then(|| {
            specification
                .source
                .error("ambiguous-name", name.span, format!("the trace has several classes named `{}`", name.text))
                .help(format!("write one of `{}`; a class in no package goes in backticks", choices.join("`, `")))
        })
    };
    property.names().into_iter().filter(is_short).filter_map(ambiguity).collect()
}

fn no_match(name: &str, written: Option<(&Specification, &Property)>, reader: &Reader, is_error: bool) -> Diagnostic {
    let catalog = reader.catalog();
    let message = format!("no event of {} matches `{name}`, so nothing was checked", reader.name());
    let report =
        if is_error { Diagnostic::error("no-match", message) } else { Diagnostic::warning("no-match", message) };
    let methods = || catalog.methods.iter().map(|method| method.simple_name.as_str());
    let members = || methods().chain(catalog.fields.iter().map(|field| field.simple_name.as_str()));
    let is_seen = |&(name, is_class): &(&Name, bool)| match is_class {
        true => !classes_named(name, catalog).is_empty(),
        false => members().any(|member| name.is_member(member, &Roles::default(), |_| false)),
    };
    // One unseen name among many that are seen is most likely a slip; many mean another kind of program.
    let unseen: Vec<_> =
        written.iter().flat_map(|(_, property)| property.names()).filter(|name| !is_seen(name)).collect();
    let report = match (&unseen[..], written) {
        (&[(name, is_class)] | &[(name, is_class), _], Some((Specification { source, .. }, _)))
            if name.kind == NameKind::Plain =>
        {
            let classes = catalog.classes.iter().map(|class| class.name.as_str());
            let classes =
                classes.map(|class| if name.is_short() { class.rsplit('.').next().unwrap_or(class) } else { class });
            let known: Vec<&str> = if is_class { classes.collect() } else { members().collect() };
            report.at(source, name.span, "the trace has nothing of this name").suggest(&name.text, known)
        }
        _ => report,
    };
    report.help(format!(
        "the trace has {} events; `trace record --include` chooses the classes whose calls are seen",
        reader.events_read()
    ))
}
