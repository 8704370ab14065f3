//! Runs a mapping as a coloured Petri net.
//!
//! Between two events no rule is enabled. So a rule that a new token enables must use that token, and only its
//! partners are searched for: rules in the order of their declaration, partners from the oldest on.

mod plan;
mod route;
mod store;

use std::collections::VecDeque;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

pub use plan::Plan;
use plan::{Entry, Step};
use route::Offer;
pub use route::Route;
use rustc_hash::FxHasher;
use smallvec::{SmallVec, smallvec};
use store::Store;

use super::architecture::Origin;
use super::builder::Builder;
use super::expression::{Evaluated, Expr, Fault, Inputs};
use super::language::{Mapping, Place, Rule, Type};
use super::table::Key;
use super::value::Value;
use crate::diagnostic::{Diagnostic, Result};

/// How often rules may fire for one event, beyond a few times for each token that was waiting.
const FIRING_LIMIT: u64 = 1_000_000;
/// So much text in an action counts as one more firing.
const BYTES_A_FIRING: usize = 256;

fn explain(rule: &Rule, fault: &Fault) -> Diagnostic {
    rule.source.error("evaluation", fault.span, format!("in rule `{}`: {}", rule.name, fault.message))
}

pub struct Net<'p> {
    pub mapping: &'p Mapping,
    pub plan: &'p Plan<'p>,
    /// By place, for the tokens that rules make.
    offers: Rc<[Vec<Offer<'p>>]>,
    stores: Vec<Store>,
    effects: Effects<'p>,
    /// The tokens in all places.
    pub waiting: u64,
}

/// What firing changes, apart from the places that it takes tokens from.
struct Effects<'p> {
    mapping: &'p Mapping,
    locals: Vec<Value>,
    agenda: VecDeque<(usize, Value, Rc<[Origin]>)>,
    builder: Builder<'p>,
    firings_left: u64,
}

/// A choice of tokens for a rule's inputs, as it is being made.
struct Binding<'a> {
    rule: &'a Rule,
    stores: &'a [Store],
    inputs: SmallVec<[&'a [Value]; 4]>,
    /// The place, the token and the input of each partner.
    partners: SmallVec<[(usize, u32, usize); 4]>,
    origins: &'a [Origin],
    consumes_arrival: bool,
}

/// `None` if a part is missing, and so equal to nothing.
#[inline]
fn key(parts: &[&Expr], inputs: &Inputs, locals: &mut [Value]) -> Evaluated<Option<Key>> {
    let mut hasher = FxHasher::default();
    for part in parts {
        let value = part.value(inputs, locals)?;
        if value.is_absent() {
            return Ok(None);
        } else if let (Some(id), [_]) = (Key::of_id(&value), parts) {
            return Ok(Some(id));
        }
        value.hash(&mut hasher);
    }
    Ok(Some(Key::of_hash(hasher.finish() as u32)))
}

/// The token in the place of at least `count` inputs.
#[inline]
fn each_input(token: &[Value], count: usize) -> SmallVec<[&[Value]; 4]> {
    if count <= 4 { SmallVec::from_buf([token; 4]) } else { smallvec![token; count] }
}

#[inline]
fn all_hold(tests: &[&Expr], inputs: &Inputs, locals: &mut [Value]) -> Evaluated<bool> {
    for test in tests {
        if !test.holds(inputs, locals)? {
            return Ok(false);
        }
    }
    Ok(true)
}

impl<'p> Net<'p> {
    pub fn new(mapping: &'p Mapping, plan: &'p Plan<'p>, builder: Builder<'p>) -> Self {
        let locals = vec![Value::Absent; mapping.rules.iter().map(|rule| rule.locals).max().unwrap_or(0)];
        let store = |(place, keys): (&Place, &Vec<_>)| match place.kind {
            Type::Event(event) => Store::new(mapping.events[event].attributes.len(), keys.len()),
            Type::Scalar(_) | Type::Empty => Store::new(1, keys.len()),
        };
        Self {
            mapping,
            plan,
            offers: (0..mapping.places.len()).map(|place| route::offers(plan, place)).collect(),
            stores: mapping.places.iter().zip(&plan.keys).map(store).collect(),
            effects: Effects { mapping, locals, agenda: VecDeque::new(), builder, firings_left: 0 },
            waiting: 0,
        }
    }

    pub fn into_builder(self) -> Builder<'p> {
        self.effects.builder
    }

    /// Gives each place on the route a token, and fires rules until none is enabled.
    pub fn feed(&mut self, route: &Route<'p>, event: &[Value], origin: Origin) -> Result<()> {
        crate::limits::check()?;
        self.effects.firings_left = FIRING_LIMIT + 4 * self.waiting;
        for (place, offers) in &route.places {
            if self.offer(offers, event, &[origin])? {
                self.keep(*place, event, || Rc::new([origin]));
            }
            while let Some((place, value, origins)) = self.effects.agenda.pop_front() {
                if self.offer(&self.offers.clone()[place], value.slots(), &origins)? {
                    self.keep(place, value.slots(), || origins);
                }
            }
        }
        Ok(())
    }

    /// Whether the token is left over, and a rule may still use it.
    #[inline]
    fn offer(&mut self, offers: &[Offer], token: &[Value], origins: &[Origin]) -> Result<bool> {
        let mut is_wanted = false;
        for Offer { entry, filters } in offers {
            match self.try_rule(entry, filters, token, origins).map_err(|fault| explain(entry.rule, &fault))? {
                Outcome::Consumed => return Ok(false),
                Outcome::Left => is_wanted |= entry.waits,
                Outcome::Refused => {}
            }
        }
        Ok(is_wanted)
    }

    #[inline]
    fn try_rule(
        &mut self,
        entry: &Entry,
        filters: &[&Expr],
        token: &[Value],
        origins: &[Origin],
    ) -> Evaluated<Outcome> {
        let Entry { rule, input, steps, .. } = entry;
        let consumes_arrival = !rule.inputs[*input].keeps;
        loop {
            let (stores, inputs) = (&self.stores[..], each_input(token, rule.inputs.len()));
            let mut binding = Binding { rule, stores, inputs, partners: SmallVec::new(), origins, consumes_arrival };
            if !all_hold(filters, &binding.inputs, &mut self.effects.locals)? {
                return Ok(Outcome::Refused);
            }
            let Some(steps) = steps else { return Ok(Outcome::Left) };
            if !binding.complete(steps, &mut self.effects)? {
                return Ok(Outcome::Left);
            }
            let partners = std::mem::take(&mut binding.partners);
            drop(binding);
            for (place, id, _) in partners.into_iter().filter(|&(.., input)| !rule.inputs[input].keeps) {
                self.stores[place].take_one(id);
                self.waiting -= 1;
            }
            if consumes_arrival {
                return Ok(Outcome::Consumed);
            }
        }
    }

    fn keep(&mut self, place: usize, token: &[Value], origins: impl FnOnce() -> Rc<[Origin]>) {
        let mut keys = SmallVec::<[Key; 4]>::new();
        for index in &self.plan.keys[place] {
            let inputs = each_input(token, index.input + 1);
            // A key that cannot be computed is one that no trigger finds equal to anything.
            keys.push(key(&index.parts, &inputs, &mut self.effects.locals).ok().flatten().unwrap_or(Key::of_hash(0)));
        }
        self.stores[place].insert(token, origins, &keys);
        self.waiting += 1;
    }
}

enum Outcome {
    Refused,
    Left,
    Consumed,
}

impl Binding<'_> {
    /// Fires for each way to take the remaining steps, and stops with `true` once a firing consumes a token.
    fn complete(&mut self, steps: &[Step], effects: &mut Effects) -> Evaluated<bool> {
        let Some((step, rest)) = steps.split_first() else {
            self.fire(effects)?;
            return Ok(self.consumes_arrival || self.partners.iter().any(|&(.., input)| !self.rule.inputs[input].keeps));
        };
        let store = &self.stores[step.place];
        let key = key(&step.probe, &self.inputs, &mut effects.locals)?;
        for id in key.into_iter().flat_map(|key| store.find(step.index, key)) {
            let taken = self.partners.iter().filter(|partner| (partner.0, partner.1) == (step.place, id)).count();
            self.inputs[step.input] = store.values(id);
            let is_used_up = taken > 0 && taken as u64 == store.count(id);
            if is_used_up || !all_hold(&step.tests, &self.inputs, &mut effects.locals)? {
                continue;
            }
            if step.must_be_absent {
                return Ok(false);
            }
            self.partners.push((step.place, id, step.input));
            if self.complete(rest, effects)? {
                return Ok(true);
            }
            self.partners.pop();
        }
        if step.must_be_absent { self.complete(rest, effects) } else { Ok(false) }
    }

    fn fire(&self, effects: &mut Effects) -> Evaluated<()> {
        let rule = self.rule;
        let mut bytes = 0;
        for (local, value) in &rule.action {
            value.assign(*local, &self.inputs, &mut effects.locals)?;
            bytes += effects.locals[*local].text_bytes();
        }
        let cost = 1 + (bytes / BYTES_A_FIRING) as u64;
        effects.firings_left = effects.firings_left.checked_sub(cost).ok_or_else(|| {
            let message = format!(
                "rules fired over {FIRING_LIMIT} times for one event, or made {} MB of text; do they feed each other \
                 without end?",
                FIRING_LIMIT as usize * BYTES_A_FIRING / 1_000_000
            );
            Box::new(Fault { span: rule.span, message })
        })?;
        let merged = std::cell::OnceCell::new();
        let origins = || Rc::clone(merged.get_or_init(|| self.merged_origins()));
        for output in &rule.outputs {
            let (value, place) = (&effects.locals[output.local], &effects.mapping.places[output.place]);
            match place.kind {
                _ if value.is_absent() => {}
                _ if !place.consumers.is_empty() => effects.agenda.push_back((output.place, value.clone(), origins())),
                Type::Event(event) => effects.builder.apply(rule, event, value.slots(), &origins),
                _ => {}
            }
        }
        Ok(())
    }

    fn merged_origins(&self) -> Rc<[Origin]> {
        let mut all = SmallVec::<[Origin; 16]>::new();
        for &(place, id, _) in &self.partners {
            all.extend_from_slice(self.stores[place].origins(id));
        }
        // The arrival is the latest, so they are mostly in order already.
        all.extend_from_slice(self.origins);
        Origin::merge(&mut all)
    }
}
