//! Running properties over a trace, and what is reported of it.

use std::collections::BTreeMap;

use super::Verdict;
use super::ast::{Property, Specification};
use super::instances::{ObjectId, Tuple};
use super::matcher::Matcher;
use super::monitor::{Classes, Conclusion, Hit, Monitor, Step};
use super::names::{Name, NameKind, Roles};
use crate::diagnostic::{Diagnostic, Result};
use crate::jvm::covers;
use crate::order::Ordered;
use crate::symbol::Symbol;
use crate::trace::{Catalog, Event, EventKind, FieldId, MethodId, Reader, ThreadId, What, grown};

/// What is kept of an event that may come to matter.
#[derive(Clone, Copy)]
pub struct EventSummary {
    pub index: u64,
    thread: ThreadId,
    /// A method's or a field's id, by `kind`.
    member: u32,
    /// `u32::MAX` for none.
    caller: u32,
    line: u16,
    kind: EventKind,
}

impl EventSummary {
    fn of(event: &Event<'_>) -> Self {
        let member = match event.what {
            What::Write(write) => write.field.0,
            _ => event.call().map_or(0, |call| call.method.0),
        };
        let caller = event.caller();
        // Class files count lines in 16 bits.
        let line = caller.line.try_into().unwrap_or(0);
        let caller = caller.method.map_or(u32::MAX, |id| id.0);
        Self { index: event.index, thread: event.thread, member, caller, line, kind: event.kind() }
    }
}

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

    #[inline]
    pub fn step(&mut self, event: &Event<'_>, listener: &mut dyn FnMut(usize, Conclusion<'_>)) -> Result<()> {
        self.step_where(event, |_, _| true, listener)
    }

    /// The event is one of a property's only if that `counts`, which is given the index of both.
    #[inline]
    pub fn step_where(
        &mut self,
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
                monitor.step(hits, EventSummary::of(event), &mut |found| listener(subject, found))?;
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

pub struct Report<'p> {
    pub events: u64,
    pub tallies: Vec<Tally<'p>>,
    pub warnings: Vec<Diagnostic>,
}

pub struct Tally<'p> {
    pub property: &'p Property,
    pub matched: u64,
    /// How many instances have each [`Verdict`].
    counts: [u64; 3],
    /// How many more do not hold, and end in code that is ignored.
    pub ignored: u64,
    /// Violations first, each kind in the order of its last event.
    pub findings: Vec<Finding>,
}

impl Tally<'_> {
    pub fn count(&self, verdict: Verdict) -> u64 {
        self.counts[verdict as usize]
    }

    pub fn instances(&self) -> u64 {
        self.counts.iter().sum::<u64>() + self.ignored
    }

    /// The worst of any instance; `None` if no event matched.
    pub fn verdict(&self) -> Option<Verdict> {
        let worst = [Verdict::Violated, Verdict::Pending].into_iter().find(|&verdict| self.count(verdict) > 0);
        (self.matched > 0).then(|| worst.unwrap_or(Verdict::Holds))
    }
}

/// An instance that does not hold.
pub struct Finding {
    pub verdict: Verdict,
    /// For each parameter that is not `any`: a class and an id, as in `java.io.FileWriter@7`, or a thread's name.
    pub objects: Vec<String>,
    pub events: Vec<Occurrence>,
    /// How many other instances came to the same verdict at the same place in the code.
    pub alike: u64,
}

pub struct Occurrence {
    pub index: u64,
    pub thread: Symbol,
    /// The index of the property's event.
    pub event: usize,
    pub kind: EventKind,
    pub member: Option<Symbol>,
    pub caller: Option<Symbol>,
    pub file: Option<Symbol>,
    /// 0 if it is not known.
    pub line: u32,
}

/// A conclusion whose names are still to be looked up, and how many it stands for.
struct RawFinding {
    verdict: Verdict,
    objects: Tuple,
    classes: Classes,
    steps: Vec<Step>,
    count: u64,
}

impl RawFinding {
    fn new(found: &Conclusion<'_>, count: u64) -> Self {
        let &Conclusion { verdict, objects, classes, steps } = found;
        Self { verdict, objects, classes, steps: steps.to_vec(), count }
    }

    fn end(&self) -> u64 {
        self.steps.last().map_or(0, |step| step.summary.index)
    }
}

/// Which instances that do not hold are reported.
#[derive(Default)]
pub struct Listing {
    /// Otherwise one finding stands for all that end at its place in the code.
    pub all: bool,
    /// Packages and classes. An instance whose last event their code makes does not count against its property.
    pub ignored: Vec<String>,
}

impl Listing {
    fn ignores(&self, found: &RawFinding, catalog: &Catalog) -> bool {
        let caller = found.steps.last().and_then(|step| catalog.methods.get(step.summary.caller as usize));
        caller
            .is_some_and(|caller| self.ignored.iter().any(|prefix| covers(prefix, catalog[caller.class].name.as_str())))
    }
}

/// Checks the whole trace.
pub fn check<'p>(specification: &'p Specification, reader: &mut Reader, listing: &Listing) -> Result<Report<'p>> {
    let (properties, roles) = (&specification.properties, Roles::default());
    let mut checker = Checker::new(properties.iter().map(|property| (property, &roles)).collect());
    let mut counts = vec![[0; 3]; properties.len()];
    let mut kept: BTreeMap<_, RawFinding> = BTreeMap::new();
    let mut listener = |subject: usize, found: Conclusion<'_>| {
        counts[subject][found.verdict as usize] += 1;
        if let Some(Step { summary: last, .. }) = found.steps.last().filter(|_| found.verdict != Verdict::Holds) {
            let place =
                (subject, found.verdict, last.member, last.caller, last.line, listing.all.then_some(found.objects));
            let known = kept.entry(place).or_insert_with(|| RawFinding::new(&found, 0));
            known.count += 1;
            if last.index < known.end() {
                *known = RawFinding::new(&found, known.count);
            }
        }
    };
    while let Some(event) = reader.next_event()? {
        checker.step(&event, &mut listener)?;
    }
    let matched = checker.finish(&mut listener);
    let catalog = reader.catalog();
    Diagnostic::all(properties.iter().flat_map(|property| ambiguities(specification, property, catalog)))?;

    let tally = |((property, matched), counts)| Tally { property, matched, counts, ignored: 0, findings: Vec::new() };
    let mut tallies: Vec<Tally<'p>> = properties.iter().zip(matched).zip(counts).map(tally).collect();
    let kept = kept.into_iter().map(|(place, kept)| (place.0, kept));
    let kept = kept.ordered_by_key(|(_, found)| (found.verdict, found.end(), found.objects));
    for (subject, kept) in kept {
        let tally = &mut tallies[subject];
        if listing.ignores(&kept, catalog) {
            tally.counts[kept.verdict as usize] -= kept.count;
            tally.ignored += kept.count;
        } else {
            tally.findings.push(describe(tally.property, &kept, catalog));
        }
    }
    let is_any_matched = tallies.iter().any(|tally| tally.matched > 0);
    let unmatched = tallies.iter().filter(|tally| tally.matched == 0);
    let mut warnings: Vec<_> =
        unmatched.map(|tally| no_match(specification, tally.property, reader, !is_any_matched)).collect();
    if !is_any_matched {
        Diagnostic::all(warnings.drain(..).chain(reader.warnings()))?;
    }
    warnings.extend(reader.warnings());
    Ok(Report { events: reader.events_read(), tallies, warnings })
}

fn describe(property: &Property, found: &RawFinding, catalog: &Catalog) -> Finding {
    let object = |(at, id): (usize, ObjectId)| match property.parameters[at].is_thread {
        true => catalog[ThreadId(!id.get())].name.to_string(),
        false => format!("{}@{id}", catalog[found.classes[at]].name),
    };
    let occurrence = |Step { summary, event, .. }: Step| {
        let member = match summary.kind {
            EventKind::Write => Some(catalog[FieldId(summary.member)].name),
            EventKind::Collect => None,
            _ => Some(catalog[MethodId(summary.member)].name),
        };
        let caller = catalog.methods.get(summary.caller as usize);
        Occurrence {
            index: summary.index,
            thread: catalog[summary.thread].name,
            event: event as usize,
            kind: summary.kind,
            member,
            caller: caller.map(|caller| caller.name),
            file: caller.and_then(|caller| catalog[caller.class].file),
            line: summary.line.into(),
        }
    };
    Finding {
        verdict: found.verdict,
        objects: found.objects.0.into_iter().flatten().enumerate().map(object).collect(),
        events: found.steps.iter().copied().map(occurrence).collect(),
        alike: found.count - 1,
    }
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

fn no_match(specification: &Specification, property: &Property, reader: &Reader, is_error: bool) -> Diagnostic {
    let (catalog, source) = (reader.catalog(), &specification.source);
    let message = format!("no event of {} matches `{}`, so nothing was checked", reader.name(), property.name);
    let report =
        if is_error { Diagnostic::error("no-match", message) } else { Diagnostic::warning("no-match", message) };
    let methods = || catalog.methods.iter().map(|method| method.simple_name.as_str());
    let members = || methods().chain(catalog.fields.iter().map(|field| field.simple_name.as_str()));
    let is_seen = |&(name, is_class): &(&Name, bool)| match is_class {
        true => !classes_named(name, catalog).is_empty(),
        false => members().any(|member| name.is_member(member, &Roles::default(), |_| false)),
    };
    // One unseen name among many that are seen is most likely a slip; many mean another kind of program.
    let unseen: Vec<_> = property.names().into_iter().filter(|name| !is_seen(name)).collect();
    let report = match unseen[..] {
        [(name, is_class)] | [(name, is_class), _] if name.kind == NameKind::Plain => {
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
