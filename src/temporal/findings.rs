//! From instances that do not hold to findings: which count, which are the same, and how each is described.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::Verdict;
use super::ast::Property;
use super::monitor::Conclusion;
use super::step::{Site, Step};
use crate::jvm::covers;
use crate::named::named;
use crate::order::{Order, Ordered};
use crate::symbol::Symbol;
use crate::trace::{
    Call, Catalog, ClassId, Contexts, Event, EventKind, FieldId, MethodId, Object, Origin, ThreadId, What, made_by_test,
};

/// The names that a report takes from a property.
pub struct Outline {
    pub name: String,
    /// With a `{hole}` for any parameter.
    pub sentence: Option<String>,
    /// Each with whether it is a thread.
    pub parameters: Vec<(String, bool)>,
    pub events: Vec<String>,
}

impl Outline {
    pub(super) fn of(property: &Property) -> Self {
        Self {
            name: property.name.clone(),
            sentence: property.sentence.clone(),
            parameters: property.parameters.iter().map(|it| (it.name.clone(), it.is_thread)).collect(),
            events: property.events.iter().map(|event| event.name.clone()).collect(),
        }
    }
}

named! {
    /// Why an instance that does not hold is only counted.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Excuse {
        Ignored = "ignored",
        InTests = "in test code",
        Provoked = "provoked by tests",
        InLibraries = "inside libraries",
        Permanent = "kept by static fields",
    }
}

pub struct Tally {
    pub property: Outline,
    pub matched: u64,
    /// How many instances have each [`Verdict`], and each [`Excuse`].
    pub(super) counts: [u64; 3],
    excused: [u64; 5],
    /// Violations first, and of each kind those in main code first, in the order of their last events.
    pub findings: Vec<Finding>,
}

impl Tally {
    pub(super) fn new(property: Outline) -> Self {
        Self { property, matched: 0, counts: [0; 3], excused: [0; 5], findings: Vec::new() }
    }

    pub fn count(&self, verdict: Verdict) -> u64 {
        self.counts[verdict as usize]
    }

    pub fn excused(&self, excuse: Excuse) -> u64 {
        self.excused[excuse as usize]
    }

    pub fn instances(&self) -> u64 {
        self.counts.iter().chain(&self.excused).sum()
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
    /// The user's own code on the stack of the event that is to blame, the innermost first.
    pub frames: Vec<Frame>,
    /// Whether the first of those is test code.
    pub is_in_tests: bool,
    /// The tests in which it or its like happened, its own first.
    pub tests: Vec<String>,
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
    pub from: Option<Frame>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Frame {
    pub method: Symbol,
    pub file: Option<Symbol>,
    /// 0 if it is not known.
    pub line: u32,
}

/// Which instances that do not hold are reported.
#[derive(Default)]
pub struct Listing {
    /// Otherwise one finding stands for all at its place in the code.
    pub all: bool,
    /// Packages and classes. An instance whose last event their code makes does not count against its property.
    pub ignored: Vec<String>,
    pub without_tests: bool,
    /// A built-in property excuses nothing, as one from a file.
    pub strict: bool,
}

/// An instance that does not hold, with names that are still to be looked up.
pub struct Failure {
    pub verdict: Verdict,
    /// A thread's id is counted down from the top.
    pub objects: Vec<(u32, ClassId)>,
    /// Never none.
    pub steps: Vec<Step>,
    /// The step whose code is at fault.
    pub blamed: usize,
    /// A static field keeps the object, so it may be meant to live as long as the program.
    pub is_permanent: bool,
}

impl Failure {
    pub(super) fn new(verdict: Verdict, objects: &[Object], steps: Vec<Step>, blamed: usize) -> Self {
        let objects = objects.iter().map(|object| (object.id, object.class)).collect();
        Self { verdict, objects, steps, blamed, is_permanent: false }
    }

    pub(super) fn of(found: &Conclusion<'_>) -> Option<Self> {
        let objects = found.objects.0.into_iter().flatten().map(u32::from).zip(found.classes).collect();
        let blamed =
            found.steps.iter().rposition(|step| step.summary.site.is_some()).or(found.steps.len().checked_sub(1))?;
        Some(Self { verdict: found.verdict, objects, steps: found.steps.to_vec(), blamed, is_permanent: false })
    }

    fn end(&self) -> u64 {
        self.steps.last().map_or(0, |step| step.summary.index)
    }

    /// Whether a library or the JDK did all of it, with no code of the user's in between.
    fn is_inside_library(&self, catalog: &Catalog) -> bool {
        let is_foreign = |step: &Step| step.summary.origin(catalog).is_some_and(|origin| !origin.is_own());
        let is_own = |call: &&Call| call.caller.method.is_some_and(|caller| catalog.origin(caller).is_own());
        let mut entries = self.steps.iter().map(|step| step.summary.calls().find(is_own).map(|call| call.index));
        let first = entries.next().flatten();
        self.steps.iter().all(is_foreign) && entries.all(|entry| entry == first)
    }

    /// The call that a test made to bring about the last event, after it had made the step before by another. With it,
    /// whether the test is trying out the project's own class: it took that step by calling the method of that name.
    fn provocation(&self, catalog: &Catalog) -> Option<(u64, bool)> {
        let (last, earlier) = self.steps.split_last()?;
        let entry = made_by_test(last.summary.calls(), catalog)?;
        let Some(before) = earlier.last().map(|step| &step.summary) else { return Some((entry.index, false)) };
        let is_on_main_code = |call: &Call| {
            call.receiver
                .is_some_and(|it| catalog.ancestry(it.class).into_iter().any(|it| catalog[it].origin == Origin::Main))
        };
        let is_trial = made_by_test(before.calls(), catalog).is_some_and(|asked| {
            let name = |call: &Call| catalog[call.method].simple_name.as_str();
            before.calls().next().is_some_and(|done| name(done).starts_with(name(asked)))
                && (is_on_main_code(asked) || is_on_main_code(entry))
        });
        (before.index < entry.index).then_some((entry.index, is_trial))
    }
}

/// The property, the verdict, the place in the code, and with `--all` the objects.
type Key = (usize, Verdict, Option<Site>, Option<u32>, Vec<u32>);

struct Group {
    first: Failure,
    count: u64,
    tests: BTreeSet<(ClassId, MethodId)>,
}

impl Group {
    fn add_to<K: Ord>(mut self, groups: &mut BTreeMap<K, Self>, key: K) {
        if let Some(mut known) = groups.remove(&key) {
            known.count += self.count;
            known.tests.append(&mut self.tests);
            if self.first.end() < known.first.end() {
                known.first = self.first;
            }
            self = known;
        }
        groups.insert(key, self);
    }
}

pub struct Findings<'l> {
    listing: &'l Listing,
    pub tallies: Vec<Tally>,
    groups: BTreeMap<Key, Group>,
    /// By a call that a test made, and that test. They are provoked if the call throws.
    watched: BTreeMap<u64, BTreeMap<(u32, Key), Group>>,
    /// By a test. They are excused if it passes.
    provoked: BTreeMap<(u32, Key), Group>,
    /// They are excused if the trace has any code of the user's.
    in_libraries: BTreeMap<Key, Group>,
}

/// What a property lets pass.
#[derive(Clone, Copy, Default)]
pub struct Leniency {
    pub to_libraries: bool,
    pub to_provocation: bool,
}

impl<'l> Findings<'l> {
    pub fn new(listing: &'l Listing, tallies: Vec<Tally>) -> Self {
        let (groups, watched, provoked, in_libraries) = Default::default();
        Self { listing, tallies, groups, watched, provoked, in_libraries }
    }

    pub fn add(
        &mut self,
        subject: usize,
        failure: Failure,
        leniency: Leniency,
        contexts: &Contexts,
        catalog: &Catalog,
    ) {
        let blamed = &failure.steps[failure.blamed].summary;
        let class = blamed.site.map(|site| catalog[catalog[site.method].class].name.as_str());
        if class.is_some_and(|class| self.listing.ignored.iter().any(|prefix| covers(prefix, class))) {
            return self.tallies[subject].excused[Excuse::Ignored as usize] += 1;
        }
        let place = blamed.own_frames(catalog).next().or(blamed.site);
        let member = place.is_none_or(|place| place.line == 0).then_some(blamed.member);
        let objects = failure.objects.iter().filter(|_| self.listing.all).map(|object| object.0).collect();
        let key = (subject, failure.verdict, place, member, objects);
        let run = blamed.test.map(|test| contexts.tests[test as usize]).map(|run| (run.class, run.method));
        // Outside any test, it may be a method that sets one up.
        let outermost = || blamed.own_frames(catalog).last().filter(|site| catalog.origin(site.method) == Origin::Test);
        let tests =
            run.or_else(|| outermost().map(|site| (catalog[site.method].class, site.method))).into_iter().collect();
        let provocation = blamed.test.zip(failure.provocation(catalog)).filter(|_| leniency.to_provocation);
        let is_inside_library = leniency.to_libraries && failure.is_inside_library(catalog);
        if failure.is_permanent && !self.listing.strict {
            let excuse = if is_inside_library { Excuse::InLibraries } else { Excuse::Permanent };
            return self.tallies[subject].excused[excuse as usize] += 1;
        }
        let group = Group { first: failure, count: 1, tests };
        match provocation {
            _ if is_inside_library => group.add_to(&mut self.in_libraries, key),
            Some((test, (_, true))) => group.add_to(&mut self.provoked, (test, key)),
            Some((test, (call, false))) => group.add_to(self.watched.entry(call).or_default(), (test, key)),
            None => group.add_to(&mut self.groups, key),
        }
    }

    #[inline]
    pub fn observe(&mut self, event: &Event) {
        if let (false, What::Return(call, _) | What::Throw(call, _)) = (self.watched.is_empty(), event.what) {
            for (key, group) in self.watched.remove(&call.index).unwrap_or_default() {
                match event.what {
                    What::Throw(..) => group.add_to(&mut self.provoked, key),
                    _ => group.add_to(&mut self.groups, key.1),
                }
            }
        }
    }

    pub fn finish(mut self, contexts: &Contexts, catalog: &Catalog) -> Vec<Tally> {
        let has_own_code = catalog.classes.iter().any(|class| class.origin.is_own());
        let watched = self.watched.into_values().flatten().map(|((_, key), group)| (key, group, None));
        let provoked = self.provoked.into_iter().map(|((test, key), group)| {
            (key, group, contexts.tests[test as usize].has_passed.then_some(Excuse::Provoked))
        });
        let in_libraries =
            self.in_libraries.into_iter().map(|(key, group)| (key, group, has_own_code.then_some(Excuse::InLibraries)));
        for (key, group, excuse) in watched.chain(provoked).chain(in_libraries) {
            match excuse {
                Some(excuse) => self.tallies[key.0].excused[excuse as usize] += group.count,
                None => group.add_to(&mut self.groups, key),
            }
        }
        let groups = self.groups.into_iter().map(|(key, group)| (key.0, group));
        for (subject, group) in
            groups.ordered_by_key(|(_, it)| (it.first.verdict, it.first.end(), it.first.objects.clone()))
        {
            let tally = &mut self.tallies[subject];
            let finding = describe(&tally.property, &group, contexts, catalog);
            if finding.is_in_tests && self.listing.without_tests {
                tally.excused[Excuse::InTests as usize] += group.count;
            } else {
                tally.counts[finding.verdict as usize] += group.count;
                tally.findings.push(finding);
            }
        }
        self.tallies.iter_mut().for_each(|tally| tally.findings.order_by_key(|it| (it.verdict, it.is_in_tests)));
        self.tallies
    }
}

fn describe(property: &Outline, group: &Group, contexts: &Contexts, catalog: &Catalog) -> Finding {
    let (found, blamed) = (&group.first, &group.first.steps[group.first.blamed].summary);
    let object = |(&(id, class), (_, is_thread)): (&(u32, ClassId), &(String, bool))| match is_thread {
        true => catalog[ThreadId(!id)].name.to_string(),
        false => format!("{}@{id}", catalog[class].name),
    };
    let frame =
        |Site { method, line }| Frame { method: catalog[method].name, file: catalog[catalog[method].class].file, line };
    let occurrence = |Step { summary, event, .. }: &Step| Occurrence {
        index: summary.index,
        thread: catalog[summary.thread].name,
        event: *event as usize,
        kind: summary.kind,
        member: match summary.kind {
            EventKind::Write => Some(catalog[FieldId(summary.member)].name),
            EventKind::Collect => None,
            _ => Some(catalog[MethodId(summary.member)].name),
        },
        from: summary.site.map(frame),
    };
    let own_test = blamed.test.map(|test| contexts.tests[test as usize]).map(|run| (run.class, run.method));
    let named = |&test: &(ClassId, MethodId)| {
        (Some(test) != own_test, format!("{}#{}", catalog[test.0].name, catalog[test.1].signature))
    };
    Finding {
        verdict: found.verdict,
        objects: found.objects.iter().zip(&property.parameters).map(object).collect(),
        events: found.steps.iter().map(occurrence).collect(),
        frames: blamed.own_frames(catalog).dedup().map(frame).collect(),
        is_in_tests: blamed.own_frames(catalog).next().is_some_and(|site| catalog.origin(site.method) == Origin::Test),
        tests: group.tests.iter().map(named).distinct().into_iter().map(|(_, name)| name).collect(),
        alike: group.count - 1,
    }
}
