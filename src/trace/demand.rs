//! The methods and fields whose events a goal can be about.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::datalog::{Argument, Conjunction, FactAtom};
use crate::symbol::Symbol;

/// By relation: only the rows for events of these methods and fields are needed. A relation that is not here is
/// needed whole.
pub type Members = FxHashMap<String, FxHashSet<Symbol>>;

/// How many columns, from the first on, are the row's event, its call or its end; and the column of their member.
fn shape(relation: &str) -> (usize, Option<usize>) {
    match relation {
        "CallEvent" | "NewEvent" | "WriteEvent" => (1, Some(1)),
        "ReturnEvent" | "ThrowEvent" => (2, Some(2)),
        "CallEnd" => (2, None),
        "Event" | "EventParent" | "EventCaller" | "EventObject" | "EventValue" => (1, None),
        "ArgumentObject" | "ArgumentValue" => (1, None),
        _ => (0, None),
    }
}

fn events(atom: &FactAtom) -> &[Argument] {
    &atom.arguments[..shape(&atom.relation).0]
}

fn named_member(atom: &FactAtom) -> Option<Symbol> {
    match atom.arguments[shape(&atom.relation).1?] {
        Argument::Constant(member) => Some(Symbol::from_id(member)),
        Argument::Variable(_) => None,
    }
}

/// An atom is about one member if it names that, or shares its event with an atom that does.
pub fn members(conjunctions: &[Conjunction]) -> Members {
    let (mut members, mut whole) = (Members::default(), FxHashSet::default());
    for Conjunction { reads, given } in conjunctions {
        for atom in reads {
            let beside = given.iter().filter(|other| events(other).iter().any(|event| events(atom).contains(event)));
            match [atom].into_iter().chain(beside).find_map(named_member) {
                Some(member) => members.entry(atom.relation.clone()).or_default().insert(member),
                None => whole.insert(&atom.relation),
            };
        }
    }
    members.retain(|relation, _| !whole.contains(relation));
    members
}
