//! Whether pattern candidates behave as their patterns say: in a model of the code, and in recorded runs.
//!
//! The model over-approximates the program. A candidate is rejected only if its whole model has no path that shows
//! the behaviour; one whose model is cut short is kept.

mod checker;
mod expectations;
mod interactions;
mod library;
mod messages;
mod model;
mod program;
mod promela;
mod replay;
mod scope;
mod validation;
mod witness;

use std::fmt;
use std::sync::Arc;

use rayon::prelude::*;

pub use self::expectations::Expectation;
use self::interactions::Interactions;
pub use self::library::source_of;
use self::messages::Action;
use self::model::Model;
use self::program::Program;
use self::scope::Scope;
pub use self::validation::Evidence;
pub use self::witness::{Arrow, Lifeline, Witness};
use crate::diagnostic::Result;
use crate::facts::Facts;
use crate::facts::names::short_name;
use crate::files::Unsaved;
use crate::limits;
use crate::order::Order;
use crate::patterns::{Dynamic, Instance, Pattern, Reason, Scale, Stage};
use crate::symbol::Symbol;
use crate::temporal::ast::Purpose;
use crate::temporal::{Automaton, Property, Roles, Specification};

pub const DEFAULT_DEPTH: usize = 6;
/// How many of the entries that are nearest to the events are tried before all of them.
const FIRST_ENTRIES: usize = 12;
/// With more entries than this, a model of all clients would be too large, so the participants' own methods are tried first.
const MANY_ENTRIES: usize = 50;

/// What the static stage found for a candidate.
#[derive(Clone)]
pub enum Outcome {
    Shown(Witness),
    /// No path of the whole model shows this, which is the behaviour or all of its signs.
    Absent(String),
    CutShort(Cut),
    /// The pattern has no behaviour, or none whose roles the candidate fills.
    NoBehavior,
}

impl Outcome {
    pub fn name(&self) -> Option<&'static str> {
        match self {
            Self::Shown(_) => Some("shown"),
            Self::Absent(_) => Some("absent"),
            Self::CutShort(_) => Some("cut-short"),
            Self::NoBehavior => None,
        }
    }

    pub fn witness(&self) -> Option<&Witness> {
        if let Self::Shown(witness) = self { Some(witness) } else { None }
    }
}

/// Why a model lacks paths that the program may have.
#[derive(Clone, Copy, Debug)]
pub enum Cut {
    Depth,
    Size,
    Part,
    Unresolved(Symbol),
    Library(Symbol),
    Lambda(Symbol),
    Collection,
}

impl fmt::Display for Cut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Depth => f.write_str("calls nest deeper than the bound"),
            Self::Size => f.write_str("it outgrows the limit on its size"),
            Self::Part => f.write_str("some of its entries were enough"),
            Self::Unresolved(method) => {
                write!(f, "{} leads to an unresolved or reflective call", short_name(method.as_str()))
            }
            Self::Library(method) => write!(f, "{} belongs to a library", short_name(method.as_str())),
            Self::Lambda(method) => write!(f, "a lambda implements {}", short_name(method.as_str())),
            Self::Collection => f.write_str("the code does not say when objects are collected"),
        }
    }
}

/// A place that a test must reach: a line of a method, or else its beginning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Statement {
    pub method: Symbol,
    pub line: Option<u32>,
}

struct Candidate {
    id: String,
    specification: Arc<Specification>,
    /// The places there of its behaviour, and then of that one's signs, rivals and triggers.
    properties: Vec<usize>,
    is_test_code: bool,
    /// A method's overriders play its role too.
    roles: Roles,
}

impl Candidate {
    fn all(&self) -> impl Iterator<Item = &Property> {
        self.properties.iter().map(|&at| &self.specification.properties[at])
    }
}

/// Some candidates, known by their places in the list that they came in, and what each must show.
pub struct Behaviors {
    program: Program,
    candidates: Vec<Option<Candidate>>,
}

impl Behaviors {
    pub fn new(facts: &Facts, catalog: &[Pattern], instances: &[Instance], unsaved: &Unsaved) -> Result<Self> {
        let program = if instances.is_empty() { Program::new(&Facts::default()) } else { Program::new(facts) };
        let mut specifications = Vec::new();
        // A mistake in a user's file is reported even while its pattern has no instance.
        for pattern in catalog
            .iter()
            .filter(|pattern| !pattern.is_built_in || instances.iter().any(|found| found.pattern == pattern.id))
        {
            specifications
                .extend(library::load(pattern, catalog, unsaved)?.map(|found| (&pattern.id, Arc::new(found))));
        }
        let candidate = |instance: &Instance| {
            let (_, specification) = specifications.iter().find(|(id, _)| **id == instance.pattern)?;
            let players = |role: &crate::patterns::Role| {
                let named = role.players.iter().map(|player| player.element);
                (
                    role.name.clone(),
                    named.clone().chain(named.flat_map(|method| program.overriders.of(method)).copied()).collect(),
                )
            };
            Some(Candidate {
                id: instance.id.clone(),
                properties: library::choose(specification, instance)?,
                is_test_code: instance.is_test_code(),
                specification: specification.clone(),
                roles: instance.roles.iter().map(players).collect(),
            })
        };
        Ok(Self { candidates: instances.iter().map(candidate).collect(), program })
    }

    /// By its place among the candidate's, of which the behaviour is the first.
    fn property(&self, candidate: usize, place: usize) -> Option<&Property> {
        Some(self.with_roles(candidate, place)?.0)
    }

    fn with_roles(&self, candidate: usize, place: usize) -> Option<(&Property, &Roles)> {
        let candidate = self.candidates[candidate].as_ref()?;
        Some((candidate.all().nth(place)?, &candidate.roles))
    }

    fn properties(&self, candidate: usize, purpose: Purpose) -> impl Iterator<Item = usize> {
        let all = self.candidates[candidate].iter().flat_map(Candidate::all).enumerate();
        all.filter(move |(_, property)| property.purpose == purpose).map(|(place, _)| place)
    }

    /// The behaviour that a candidate must show.
    pub fn behavior(&self, candidate: usize) -> Option<&Property> {
        self.property(candidate, 0)
    }

    /// The places of the properties of which it must show one too.
    pub fn signs(&self, candidate: usize) -> Vec<usize> {
        self.properties(candidate, Purpose::Sign).collect()
    }

    /// The places of the properties that it must not show.
    pub fn rivals(&self, candidate: usize) -> Vec<usize> {
        self.properties(candidate, Purpose::Rival).collect()
    }

    /// What the property at `place` says.
    pub fn claim(&self, candidate: usize, place: usize) -> &str {
        self.property(candidate, place).map_or("", Property::claim)
    }

    /// The methods that play its roles; if none does, those of its classes.
    pub fn methods(&self, candidate: usize) -> Vec<Symbol> {
        let players = || self.candidates[candidate].iter().flat_map(|it| it.roles.values().flatten()).copied();
        let named: Vec<_> = players().filter(|player| player.as_str().ends_with(')')).collect();
        if named.is_empty() {
            players().flat_map(|class| self.program.members.of(class)).copied().collect()
        } else {
            named
        }
    }

    /// The static stage, for every candidate.
    pub fn check_all(&self, depth: usize) -> Result<Vec<Outcome>> {
        let check = |candidate| Ok(self.decide(candidate, depth)?.map_or(Outcome::NoBehavior, |found| found.1));
        (0..self.candidates.len()).into_par_iter().with_max_len(1).map(check).collect::<Vec<_>>().into_iter().collect()
    }

    /// The outcome, with the place of the property and the model that decide it. The structural rules mostly imply the
    /// behaviour, so it is the signs that reject.
    fn decide(&self, candidate: usize, depth: usize) -> Result<Option<(usize, Outcome, Interactions)>> {
        let Some((outcome, model)) = self.search(candidate, 0, depth, true, |_, _| {})? else { return Ok(None) };
        let (signs, mut lacking) = (self.signs(candidate), None);
        let may_lack = |&sign: &usize| {
            self.with_roles(candidate, sign)
                .is_some_and(|(sign, roles)| Scope::may_be_whole(&self.program, sign, roles))
        };
        if !matches!(outcome, Outcome::Shown(_)) || !signs.iter().all(may_lack) {
            return Ok(Some((0, outcome, model)));
        }
        for &sign in &signs {
            match self.search(candidate, sign, depth, true, |_, _| {})? {
                Some((Outcome::Absent(_), model)) => _ = lacking.get_or_insert((sign, model)),
                _ => return Ok(Some((0, outcome, model))),
            }
        }
        let claims = signs.iter().map(|&sign| self.claim(candidate, sign)).collect::<Vec<_>>().join(", or on which ");
        Ok(Some(lacking.map_or((0, outcome, model), |(sign, model)| (sign, Outcome::Absent(claims), model))))
    }

    /// Tries small models first, as most behaviours show in them: shallow ones, and if it `tries_parts`, those of some
    /// entries only. `visit` sees the interactions of all entries at each depth. Those that decide are returned.
    fn search(
        &self,
        candidate: usize,
        place: usize,
        bound: usize,
        tries_parts: bool,
        mut visit: impl FnMut(&Scope<'_>, &Interactions),
    ) -> Result<Option<(Outcome, Interactions)>> {
        limits::check()?;
        let Some((property, roles)) = self.with_roles(candidate, place) else { return Ok(None) };
        let mut scope = Scope::new(&self.program, property, roles);
        let (mut automaton, unmodelled_calls) = (Automaton::new(property), scope.unmodelled_calls());
        let mut depth = bound.min(2);
        loop {
            let is_last = depth == bound;
            let is_whole = scope.widen(if is_last { usize::MAX } else { depth });
            let entries = scope.entries();
            let first = (entries.len() > FIRST_ENTRIES).then(|| entries[..FIRST_ENTRIES].to_vec());
            let own = std::iter::once_with(|| (entries.len() > MANY_ENTRIES).then(|| scope.own_entries()));
            for part in first.into_iter().chain(own.flatten()).take_while(|_| tries_parts) {
                let part = Interactions { cut: Some(Cut::Part), ..Interactions::new(&scope, &part, depth) };
                if let shown @ Outcome::Shown(_) = check(&scope, &part, &mut automaton)? {
                    return Ok(Some((shown, part)));
                }
            }
            let mut interactions = Interactions::new(&scope, &entries, depth);
            interactions.cut = unmodelled_calls.or(interactions.cut).or((!is_whole).then_some(Cut::Size));
            visit(&scope, &interactions);
            match check(&scope, &interactions, &mut automaton)? {
                Outcome::CutShort(_) if !is_last => depth = bound.min(depth + depth / 2),
                outcome => return Ok(Some((outcome, interactions))),
            }
        }
    }

    /// The model that decides the static stage, with the formula.
    pub fn promela(&self, candidate: usize, depth: usize) -> Result<Option<String>> {
        let (Some((place, _, interactions)), Some(known)) =
            (self.decide(candidate, depth)?, &self.candidates[candidate])
        else {
            return Ok(None);
        };
        promela::promela(&known.id, &known.specification.properties[known.properties[place]], &interactions).map(Some)
    }

    /// For each event of the candidate's property at `place` that the model has, the places of which a test must reach one.
    pub fn targets(&self, candidate: usize, place: usize) -> Result<Vec<Vec<Statement>>> {
        let mut targets = vec![Vec::new(); self.property(candidate, place).map_or(0, |property| property.events.len())];
        self.search(candidate, place, DEFAULT_DEPTH, false, |scope, interactions| {
            for message in &interactions.messages {
                let frame = &interactions.frames[message.frame];
                let site = frame
                    .parent
                    .map(|parent| Statement { method: interactions.frames[parent].method, line: Some(frame.line) });
                let mut bodies = [&[frame.method], self.program.overriders.of(frame.method)].concat();
                bodies.retain(|&method| !self.program.bodies.of(method).is_empty());
                for event in message.event_matches.iter().map(|matched| matched.event) {
                    let has_context =
                        scope.property.events[event].patterns.iter().any(|pattern| !pattern.context.is_empty());
                    targets[event].extend(match message.action {
                        Action::Write { line, .. } => vec![Statement { method: frame.method, line: Some(line) }],
                        _ if has_context || bodies.is_empty() => Vec::from_iter(site),
                        _ => bodies.iter().map(|&method| Statement { method, line: None }).collect(),
                    });
                }
            }
        })?;
        for statements in &mut targets {
            statements.order_by_key(|statement| (statement.method.as_str(), statement.line));
            statements.dedup();
        }
        targets.retain(|statements| !statements.is_empty());
        Ok(targets)
    }
}

fn check(scope: &Scope<'_>, interactions: &Interactions, automaton: &mut Automaton) -> Result<Outcome> {
    limits::check()?;
    let not_shown =
        |cut: Option<Cut>| cut.map_or_else(|| Outcome::Absent(scope.property.claim().into()), Outcome::CutShort);
    if !checker::may_satisfy(interactions, automaton)? {
        return Ok(not_shown(interactions.cut));
    }
    let mut model = Model::new(interactions);
    let path = checker::find_path(&mut model, automaton)?;
    Ok(path.map_or(not_shown(model.cut), |path| Outcome::Shown(Witness::new(scope, interactions, &model, &path))))
}

/// Puts the static stage's outcome on an instance. One that it rejects loses all confidence.
pub fn record_outcome(instance: &mut Instance, outcome: &Outcome) {
    match outcome {
        Outcome::Shown(_) => instance.evidence = instance.evidence.max(Stage::Model),
        Outcome::Absent(_) => {
            let weight = match instance.scale {
                Scale::Linear => -instance.confidence().hundredths(),
                Scale::LogOdds => -instance.scale.limit() - instance.sum().hundredths().max(0),
            };
            let sentence = "no path through the code shows the pattern's behaviour";
            instance.reasons.push(Reason { name: "behavior_absent".into(), weight, sentence: sentence.into() });
        }
        Outcome::CutShort(_) | Outcome::NoBehavior => {}
    }
}

/// Puts a run's verdict on an instance.
pub fn record(instance: &mut Instance, verdict: Dynamic) {
    instance.dynamic = verdict;
    let unit = if instance.scale == Scale::Linear { 10 } else { 100 };
    let (name, weight, sentence) = match verdict {
        Dynamic::Confirmed => ("behavior_seen", unit, "a run shows the pattern's behaviour"),
        Dynamic::Refuted => {
            ("behavior_refuted", -3 * unit, "a run called for the pattern's behaviour, and does not show it")
        }
        Dynamic::NotExercised | Dynamic::NotRun => return,
    };
    if verdict == Dynamic::Confirmed {
        instance.evidence = Stage::Trace;
        instance.reasons.retain(|reason| reason.name != "behavior_absent");
    }
    instance.reasons.push(Reason { name: name.into(), weight, sentence: sentence.into() });
}
