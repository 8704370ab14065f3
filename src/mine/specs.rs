//! The specifications of subcomponents, as one table of deterministic states.

use std::path::{Path, PathBuf};

use super::code::{Code, FIRST_MONITORED, FIRST_OF_PARTS};
use crate::diagnostic::{Diagnostic, Result};
use crate::temporal::ast::{Action, Phase, Term};
use crate::temporal::{self, Dfa, Property, Roles, Verdict};
use crate::trace::{Catalog, ClassId};

/// Table II of the paper.
const BUILT_IN: [&str; 3] = ["close", "collection-iterator", "map-iterator"];

/// A set of events. Where there are more than its bits, several share one, which costs only time.
pub type Events = u128;

pub struct Spec {
    /// As the matcher needs it: the miner knows by itself which calls come from outside.
    pub property: Property,
    pub from_outside: bool,
    /// It begins at a constructor, so an object whose construction was not seen cannot be followed.
    pub needs_constructor: bool,
    pub is_built_in: bool,
    pub start: Code,
    first_event: usize,
}

pub struct SpecState {
    pub spec: usize,
    pub name: String,
    pub is_violation: bool,
    pub next: Vec<Code>,
    /// The events that leave the state or bring in a related object. All others can go unmatched.
    pub moving: Events,
}

#[derive(Default)]
pub struct Specs {
    pub all: Vec<Spec>,
    pub roles: Roles,
    states: Vec<SpecState>,
}

impl Spec {
    fn bit(&self, event: usize) -> Events {
        1 << ((self.first_event + event) % Events::BITS as usize)
    }
}

impl Specs {
    /// Where several apply to a class, the first does: `files` come before the built-in ones.
    pub fn load(files: &[PathBuf], with_built_in: bool) -> Result<Self> {
        let mut specs = Self::default();
        let built_in = BUILT_IN.iter().filter(|_| with_built_in).map(Path::new);
        for name in files.iter().map(PathBuf::as_path).chain(built_in) {
            let specification = temporal::load(name)?;
            for property in specification.properties {
                let span = property.span;
                specs
                    .add(property, BUILT_IN.iter().any(|known| name == Path::new(known)))
                    .map_err(|error| error.at(&specification.source, span, ""))?;
            }
        }
        Ok(specs)
    }

    fn add(&mut self, mut property: Property, is_built_in: bool) -> Result<()> {
        let refuse = |cause: &str| {
            Err(Diagnostic::error("unsupported", format!("`{}` cannot monitor a subcomponent: {cause}", property.name)))
        };
        if property.parameters.first().is_none_or(|first| first.types.is_empty()) {
            return refuse("its first parameter must have the subcomponent's type");
        }
        let mut needs_constructor = false;
        for (_, pattern) in property.patterns() {
            match &pattern.action {
                _ if pattern.context.iter().any(|context| context.call().is_some()) => {
                    return refuse("it uses `within`");
                }
                Action::Call(call, _) if matches!(call.receiver, Term::Parameter(_)) => {
                    needs_constructor |= call.method.text == "<init>"
                }
                // Monitors do not see a static helper, and do without it.
                _ if is_built_in => {}
                _ => return refuse("each of its events must be a call on one of its parameters"),
            }
        }
        let (dfa, start) = (Dfa::of(&property)?, FIRST_MONITORED as usize + self.states.len());
        if start + dfa.states.len() >= FIRST_OF_PARTS as usize {
            return refuse(&format!(
                "made deterministic, the specifications have over {} states",
                FIRST_OF_PARTS - FIRST_MONITORED - 1
            ));
        }
        let first_event = self.all.last().map_or(0, |last| last.first_event + last.property.events.len());
        let from_outside = std::mem::take(&mut property.from_outside);
        let spec = Spec { property, from_outside, needs_constructor, is_built_in, start: start as Code, first_event };
        let relating = spec.property.patterns().filter(|(_, pattern)| pattern.mask.count_ones() > 1);
        let relating = relating.fold(0, |events, (event, _)| events | spec.bit(event));
        for (index, state) in dfa.states.into_iter().enumerate() {
            let leaving = state.next.iter().enumerate().filter(|(_, next)| **next != index);
            self.states.push(SpecState {
                spec: self.all.len(),
                is_violation: state.verdict == Verdict::Violated,
                moving: leaving.fold(relating, |events, (event, _)| events | spec.bit(event)),
                next: state.next.iter().map(|next| (start + next) as Code).collect(),
                name: state.name,
            });
        }
        self.all.push(spec);
        Ok(())
    }

    #[inline]
    pub fn state(&self, code: Code) -> &SpecState {
        &self.states[(code - FIRST_MONITORED) as usize]
    }

    /// The events that a method's entry, and its end, may be.
    pub fn events_of(&self, method: &str) -> [Events; 2] {
        let mut events = [0; 2];
        for spec in &self.all {
            for (event, pattern) in spec.property.patterns() {
                if let Action::Call(call, phase) = &pattern.action
                    && call.method.is_member(method, &self.roles, |_| false)
                    && call.takes_arguments_of(method, &self.roles)
                {
                    events[usize::from(!matches!(phase, Phase::Entry))] |= spec.bit(event);
                }
            }
        }
        events
    }

    /// The first specification for objects of the class.
    pub fn of_class(&self, catalog: &Catalog, class: ClassId) -> Option<&Spec> {
        self.all.iter().find(|spec| spec.property.parameters[0].admits(class, catalog, &self.roles))
    }

    /// Whether objects of the class can stand for a later parameter, as an iterator does.
    pub fn relates(&self, catalog: &Catalog, class: ClassId) -> bool {
        let mut later = self.all.iter().flat_map(|spec| &spec.property.parameters[1..]);
        later.any(|parameter| parameter.admits(class, catalog, &self.roles))
    }
}
