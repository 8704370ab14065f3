//! What recorded runs say of candidates.
//!
//! Only what the program does counts. A test may set objects up and call them, but may not play a part for them.

use rustc_hash::FxHashSet;

use super::replay::{Match, replay};
use super::{Behaviors, Candidate, Witness};
use crate::diagnostic::Result;
use crate::facts::names::{is_jdk, top_level};
use crate::patterns::Dynamic;
use crate::symbol::Symbol;
use crate::temporal::ast::{Action, Call, Parameter, Pattern, Purpose, Term};
use crate::temporal::{Checker, Conclusion, Verdict};
use crate::trace::{Catalog, Event, Reader, is_mock};

/// What runs have shown of one candidate. Properties are known by their places among the candidate's.
#[derive(Clone, Default)]
pub struct Evidence {
    /// Where the behaviour holds, and where a sign does; only of one run.
    pub(super) matches: Vec<(usize, Match)>,
    pub has_behavior: bool,
    pub has_sign: bool,
    /// A trigger holds in a run that is whole.
    pub is_called_for: bool,
    /// What only a rival of the pattern does.
    pub rival: Option<usize>,
    /// For each sign, the classes that have stood for a parameter that must be swappable.
    swapped: FxHashSet<(usize, Symbol)>,
}

impl Evidence {
    pub fn add(&mut self, other: &Self) {
        self.has_behavior |= other.has_behavior;
        self.is_called_for |= other.is_called_for;
        self.rival = self.rival.or(other.rival);
        self.has_sign |= other.has_sign;
        self.swapped.extend(&other.swapped);
        self.note_swaps();
    }

    /// A sign holds once two classes have stood for its swappable parameter.
    fn note_swaps(&mut self) {
        let is_swapped = |&(sign, class): &(usize, Symbol)| self.swapped.iter().any(|it| it.0 == sign && it.1 != class);
        self.has_sign |= self.swapped.iter().any(is_swapped);
    }

    pub fn would_learn(&self, other: &Self) -> bool {
        let known = |it: &Self| {
            [it.has_behavior, it.has_sign && it.has_behavior, it.is_called_for && !it.has_behavior, it.rival.is_some()]
        };
        let mut both = self.clone();
        both.add(other);
        known(self) != known(&both) || self.swapped.len() < both.swapped.len()
    }

    /// Whether this one run shows the behaviour and a sign, given that a swap may have been seen in others.
    pub fn is_whole(&self) -> bool {
        self.has_behavior && (self.has_sign || self.matches.len() > 1)
    }

    pub fn verdict(&self) -> Dynamic {
        match self {
            Self { rival: Some(_), .. } => Dynamic::Refuted,
            Self { has_behavior: true, has_sign: true, .. } => Dynamic::Confirmed,
            Self { has_behavior: false, is_called_for: true, .. } => Dynamic::Refuted,
            _ => Dynamic::NotExercised,
        }
    }
}

/// Whether it says what one object does to another, or that some object of a class is made. The rest is what any
/// client may ask for.
fn is_programs_part(pattern: &Pattern) -> bool {
    let is_any_new = |call: &Call| call.method.text == "<init>" && matches!(call.receiver, Term::Type(_));
    let creates = matches!(&pattern.action, Action::Call(call, _) if is_any_new(call));
    creates || matches!(pattern.action, Action::Write { .. }) || pattern.context.iter().any(|context| !context.negated)
}

fn is_stub(class: &str) -> bool {
    class.starts_with("jdk.proxy") || class.contains(".$Proxy") || is_mock(class)
}

impl Behaviors {
    /// For a candidate in test code, the tests are the program.
    fn is_of_program(&self, candidate: &Candidate, class: &str) -> bool {
        let is_test = Symbol::existing(top_level(class)).and_then(|class| self.program.is_test.get(&class));
        is_test.is_some_and(|&is_test| !is_test || candidate.is_test_code)
    }

    /// How many classes of the program can stand for it, up to two. Lambdas count as many.
    fn implementations(&self, candidate: &Candidate, parameter: &Parameter) -> usize {
        let named = || parameter.types.iter().flat_map(|name| name.players(&candidate.roles)).map(Symbol::intern);
        let is_own = |class: &Symbol| self.is_of_program(candidate, class.as_str());
        let classes =
            self.program.with_subtypes(named()).filter(is_own).filter(|it| !self.program.abstracts.contains(it));
        let mut lambdas = named().flat_map(|class| self.program.lambda_hosts.of(class));
        let has_lambda = lambdas.any(is_own);
        if has_lambda || parameter.types.is_empty() { 2 } else { classes.take(2).count() }
    }

    /// Notes that the property at `place` holds for some objects. Says whether there is no more to learn from it.
    fn note(
        &self,
        evidence: &mut Evidence,
        candidate: &Candidate,
        place: usize,
        found: &Conclusion,
        catalog: &Catalog,
    ) -> bool {
        let property = &candidate.specification.properties[candidate.properties[place]];
        let (mut is_own, mut swapped) = (true, None);
        for ((parameter, id), class) in property.parameters.iter().zip(found.objects.0).zip(found.classes) {
            let Some(class) = id.filter(|_| !parameter.is_thread).map(|_| catalog[class].name) else { continue };
            let is_player = || candidate.roles.values().flatten().any(|&it| it == class);
            let is_library =
                || Symbol::existing(top_level(class.as_str())).is_none_or(|it| !self.program.is_test.contains_key(&it));
            let is_fit =
                self.is_of_program(candidate, class.as_str()) || is_jdk(class.as_str()) || is_library() && is_player();
            if is_stub(class.as_str()) {
                return false;
            }
            // What the program leaves wholly to its clients, only a test can show.
            let implementations = self.implementations(candidate, parameter);
            is_own &= is_fit || implementations == 0;
            swapped = swapped.or((parameter.is_swappable && implementations < 2).then_some(class));
        }
        evidence.swapped.extend(swapped.map(|class| (place, class)));
        if is_own
            && matches!(property.purpose, Purpose::Behavior | Purpose::Sign)
            && evidence.matches.iter().all(|it| it.0 != place)
        {
            evidence.matches.push((place, Match::of(found)));
        }
        match property.purpose {
            _ if !is_own || swapped.is_some() => return false,
            Purpose::Sign => evidence.has_sign = true,
            Purpose::Rival => evidence.rival = Some(place),
            Purpose::Trigger => evidence.is_called_for = true,
            Purpose::Behavior | Purpose::Property => evidence.has_behavior = true,
        }
        true
    }

    /// Whether the code that makes the event is a test's or its framework's. The JDK calls back on the program's behalf.
    fn is_by_outsider(&self, candidate: &Candidate, event: &Event<'_>) -> bool {
        let caller = event.caller();
        match caller.method.map(|method| event.catalog[event.catalog[method].class].name.as_str()) {
            Some(class) => !self.is_of_program(candidate, class) && !is_jdk(class),
            None => caller.call == 0,
        }
    }

    /// What one run shows of each of the `candidates`, in one pass.
    pub fn observe(&self, candidates: &[usize], reader: &mut Reader) -> Result<Vec<Evidence>> {
        let mut all = vec![Evidence::default(); candidates.len()];
        let (mut subjects, mut owners) = (Vec::new(), Vec::new());
        for (at, &number) in candidates.iter().enumerate() {
            let Some(candidate) = &self.candidates[number] else { continue };
            all[at].has_sign = self.properties(number, Purpose::Sign).next().is_none();
            for (place, property) in candidate.all().enumerate() {
                subjects.push((property, &candidate.roles));
                let parts: Vec<bool> =
                    property.events.iter().map(|it| it.patterns.iter().all(is_programs_part)).collect();
                owners.push((at, candidate, place, parts));
            }
        }
        let (mut checker, mut settled) = (Checker::new(subjects), Vec::new());
        let mut note = |subject: usize, found: Conclusion<'_>, catalog: &Catalog| {
            let (at, candidate, place, _) = owners[subject];
            (found.verdict == Verdict::Holds && self.note(&mut all[at], candidate, place, &found, catalog))
                .then_some(subject)
        };
        while let Some(event) = reader.next_event()? {
            let counts = |subject: usize, name: usize| {
                !owners[subject].3[name] || !self.is_by_outsider(owners[subject].1, &event)
            };
            checker.step(&event, counts, &mut |subject, found| settled.extend(note(subject, found, event.catalog)))?;
            settled.drain(..).for_each(|subject| checker.drop_property(subject));
        }
        checker.finish(&mut |subject, found| _ = note(subject, found, reader.catalog()));
        for evidence in &mut all {
            // The end of a trace that is cut short may have shown the behaviour.
            evidence.is_called_for &= !reader.is_cut();
            evidence.note_swaps();
        }
        Ok(all)
    }

    /// The verdict of one run on each candidate. One with no behaviour is not run.
    pub fn validate(&self, reader: &mut Reader) -> Result<Vec<Dynamic>> {
        let all = self.observe(&Vec::from_iter(0..self.candidates.len()), reader)?;
        Ok(all
            .iter()
            .zip(&self.candidates)
            .map(|(it, known)| known.as_ref().map_or(Dynamic::NotRun, |_| it.verdict()))
            .collect())
    }

    /// For each candidate that the run confirms, where it first does. `again` reads the same trace as `reader`.
    pub fn replay(&self, reader: &mut Reader, again: &mut Reader) -> Result<Vec<(usize, Witness)>> {
        let all = self.observe(&Vec::from_iter(0..self.candidates.len()), reader)?;
        let confirmed = |(at, evidence): (usize, Evidence)| {
            let is_confirmed = evidence.verdict() == Dynamic::Confirmed;
            let (_, matched) = evidence.matches.into_iter().find(|it| it.0 == 0 && is_confirmed)?;
            Some((at, (self.behavior(at)?, matched)))
        };
        let (places, matches): (Vec<_>, Vec<_>) = all.into_iter().enumerate().filter_map(confirmed).unzip();
        Ok(places.into_iter().zip(replay(&matches, again)?).collect())
    }
}
