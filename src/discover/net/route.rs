//! Where an event goes, and what is still to be tested on it.
//!
//! Most of a trigger is about the method's name, which few values share among millions of events. An input narrows
//! a route once for each such value, and most routes turn out to be empty.

use super::plan::{Entry, Plan};
use crate::diagnostic::Result;
use crate::discover::expression::Expr;
use crate::discover::language::{Mapping, Type};
use crate::discover::value::Value;

#[derive(Clone)]
pub struct Offer<'p> {
    pub entry: &'p Entry<'p>,
    /// Those of the entry's filters that are not decided yet.
    pub filters: Vec<&'p Expr>,
}

/// The places that take events of one type.
#[derive(Clone)]
pub struct Route<'p> {
    pub event: usize,
    pub(super) places: Vec<(usize, Vec<Offer<'p>>)>,
    /// The attributes that rules can read from here on; the others may be left absent.
    pub slots: Vec<usize>,
}

pub fn offers<'p>(plan: &'p Plan, place: usize) -> Vec<Offer<'p>> {
    plan.entries[place].iter().map(|entry| Offer { entry, filters: entry.filters.clone() }).collect()
}

impl<'p> Route<'p> {
    /// A route for each event type that the stream feeds to a rule.
    pub fn all(mapping: &Mapping, plan: &'p Plan) -> Vec<Self> {
        let route = |event: usize| {
            let is_fed = |&place: &usize| {
                !mapping.places[place].has_producer && mapping.places[place].kind == Type::Event(event)
            };
            let places = (0..mapping.places.len()).filter(is_fed).map(|place| (place, offers(plan, place)));
            Self::new(mapping, plan, event, places.collect())
        };
        (0..mapping.events.len()).map(route).filter(|route| !route.is_empty()).collect()
    }

    fn new(mapping: &Mapping, plan: &Plan, event: usize, mut places: Vec<(usize, Vec<Offer<'p>>)>) -> Self {
        places.retain(|(_, offers)| !offers.is_empty());
        let mut is_read = vec![false; mapping.events[event].attributes.len()];
        let mut note = |entry: &Entry, filters: &[&Expr]| {
            let joins = entry.rule.conditions.iter().filter(|condition| condition.inputs() != 1 << entry.input);
            for expr in joins.chain(filters.iter().copied()).chain(entry.rule.action.iter().map(|(_, value)| value)) {
                expr.reads(|input, slot| match slot {
                    _ if input != entry.input => {}
                    Some(slot) => is_read[slot] = true,
                    None => is_read.fill(true),
                });
            }
        };
        for (place, offers) in &places {
            offers.iter().for_each(|offer| note(offer.entry, &offer.filters));
            // A token that waits is tested again by whichever rule finds it.
            if offers.iter().any(|offer| offer.entry.waits) {
                plan.entries[*place].iter().for_each(|entry| note(entry, &entry.filters));
            }
        }
        Self { event, places, slots: (0..is_read.len()).filter(|&slot| is_read[slot]).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    pub fn filters(&self) -> impl Iterator<Item = &'p Expr> {
        self.places.iter().flat_map(|(_, offers)| offers).flat_map(|offer| offer.filters.iter().copied())
    }

    /// The route of events that agree with `values` at the slots that are `known`.
    pub fn narrow(&self, mapping: &Mapping, plan: &Plan, known: &[usize], values: &[Value]) -> Result<Self> {
        let mut places = Vec::new();
        for (place, offers) in &self.places {
            let mut kept = Vec::new();
            'offers: for Offer { entry, filters } in offers {
                let (inputs, mut locals) =
                    (vec![values; entry.rule.inputs.len()], vec![Value::Absent; entry.rule.locals]);
                let mut open = Vec::new();
                for &filter in filters {
                    let mut is_decided = true;
                    filter.reads(|_, slot| is_decided &= slot.is_some_and(|slot| known.contains(&slot)));
                    if !is_decided {
                        open.push(filter);
                    } else if !filter.holds(&inputs, &mut locals).map_err(|fault| super::explain(entry.rule, &fault))? {
                        continue 'offers;
                    }
                }
                kept.push(Offer { entry, filters: open });
            }
            places.push((*place, kept));
        }
        Ok(Self::new(mapping, plan, self.event, places))
    }
}
