//! The calls on the objects of one class, as they bear on what its fields do.

use rustc_hash::FxHashMap;

use super::builder::{Call, INITIAL, ModelBuilder};
use super::naming;
use super::relevance::RARE;
use crate::order::Ordered;

/// A method with its overloads, and the related type that it is called on, if any.
pub type Name = (Option<&'static str>, &'static str);

pub fn name_of(builder: &ModelBuilder, call: Call) -> Name {
    ((call.receiver != builder.class).then(|| call.receiver.as_str()), naming::name(call.signature.as_str()))
}

/// A call that leads from one of the builder's states to another, so many times.
pub struct Use {
    pub from: usize,
    pub to: usize,
    pub call: Call,
    pub name: Name,
    pub count: u64,
    /// How many of them changed nothing.
    pub pure: u64,
    pub is_reading: bool,
    pub is_setting: bool,
    pub is_closing: bool,
}

impl Use {
    pub fn is_work(&self) -> bool {
        !self.is_reading && !self.is_setting && !self.is_closing
    }
}

/// Not so if objects go on with their work after `close`, and never refuse it, as a circuit breaker does.
fn is_ended_by_close(builder: &ModelBuilder, uses: &[Use], closed: &[bool]) -> bool {
    let closings: u64 = uses.iter().filter(|it| it.is_closing && !closed[it.from]).map(|it| it.count).sum();
    let work = uses.iter().filter(|it| closed[it.from] && closed[it.to] && it.is_work());
    work.clone().map(|it| it.name).distinct().len() < 2
        || work.map(|it| it.count).sum::<u64>() * RARE <= closings
        || builder.refusals.keys().any(|&(state, _)| closed[state as usize])
}

pub struct Evidence<'b> {
    pub builder: &'b ModelBuilder,
    /// With the calls that are not public, and the constructors.
    pub uses: Vec<Use>,
    pub objects: u64,
    /// By state.
    pub closed: Vec<bool>,
}

impl<'b> Evidence<'b> {
    pub fn of(builder: &'b ModelBuilder, fields: &[String]) -> Self {
        let mut kinds = FxHashMap::default();
        let steps = builder.transitions.iter().chain(&builder.inner_calls).filter(|(step, _)| step.1 != INITIAL);
        let uses = steps.map(|(&(from, to, call), counts)| {
            let (is_own, signature) = (call.receiver == builder.class, call.signature.as_str());
            let kind = || (is_own && naming::reads(signature, fields), is_own && naming::sets(signature, fields));
            let (is_reading, is_setting) = *kinds.entry(call).or_insert_with(kind);
            Use {
                from: from as usize,
                to: to as usize,
                call,
                name: name_of(builder, call),
                count: counts.all,
                pure: counts.pure,
                is_reading,
                is_setting,
                is_closing: naming::closes(signature),
            }
        });
        let uses: Vec<Use> = uses.collect();
        let objects = uses.iter().filter(|it| it.from == 0).map(|it| it.count).sum();
        let mut closed = builder.closed_states();
        if !is_ended_by_close(builder, &uses, &closed) {
            closed.fill(false);
        }
        Self { builder, objects, uses, closed }
    }

    pub fn calls(&self) -> impl Iterator<Item = &Use> + Clone {
        self.uses.iter().filter(|it| it.from != 0)
    }
}
