//! The relations that a chart may use, and the facts that stand behind each.

use crate::facts::names::Sort::{self, Class, Method, Signature};

#[derive(Debug, PartialEq, Eq)]
pub struct Relation {
    pub name: &'static str,
    pub from: &'static [Sort],
    /// Empty for a unary relation.
    pub to: &'static [Sort],
    /// Rule bodies over `x` and `y`, any of which makes it hold.
    pub bodies: &'static [&'static str],
    pub accepts_subtype: bool,
    /// Abstract methods are exempt from it.
    pub needs_body: bool,
    /// As in "A forwards to B" and "A does not forward to B".
    pub verb: [&'static str; 2],
}

type Sorts = &'static [Sort];

impl Relation {
    const fn new(name: &'static str, from: Sorts, to: Sorts, verb: [&'static str; 2]) -> Self {
        Self { name, from, to, bodies: &[], accepts_subtype: false, needs_body: false, verb }
    }

    const fn by(self, bodies: &'static [&'static str]) -> Self {
        Self { bodies, ..self }
    }

    const fn or_subtype(self) -> Self {
        Self { accepts_subtype: true, ..self }
    }

    const fn in_body(self) -> Self {
        Self { needs_body: true, ..self }
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        RELATIONS.iter().find(|relation| relation.name == name)
    }
}

/// The first three hold of any term of their sort that is defined.
pub static RELATIONS: [Relation; 14] = [
    Relation::new("Class", &[Class], &[], ["is a class", "is not a class"]),
    Relation::new("Signature", &[Signature], &[], ["is a signature", "is not a signature"]),
    Relation::new("Method", &[Method], &[], ["is a method", "is not a method"]),
    Relation::new("Abstract", &[Class, Method], &[], ["is abstract", "is not abstract"]).by(&["is_abstract(x)"]),
    Relation::new("Inheritable", &[Method], &[], ["is inheritable", "is not inheritable"]).by(&["is_inheritable(x)"]),
    Relation::new("SignatureOf", &[Signature], &[Method], ["is the signature of", "is not the signature of"])
        .by(&["SignatureOf(x, y)", "LibraryMethod(_, y, _, x)"]),
    Relation::new("Inherit", &[Class], &[Class], ["inherits from", "does not inherit from"]).by(&["Inherit+(x, y)"]),
    Relation::new("Member", &[Class], &[Class, Method], ["has as a member", "does not have as a member"])
        .by(&["Member(x, y)", "LibraryMethod(x, y, _, _)"])
        .or_subtype(),
    Relation::new("Aggregate", &[Class], &[Class], ["aggregates", "does not aggregate"])
        .by(&["Aggregate(x, y)"])
        .or_subtype(),
    Relation::new("Call", &[Method], &[Method], ["calls", "does not call"]).by(&["Call(x, y)"]).in_body(),
    // The override of a generic method has the same signature in Java, and another once erased.
    Relation::new("Forward", &[Method], &[Method], ["forwards to", "does not forward to"])
        .by(&["Forward(x, y)", "Override(x, y), Call(x, y)"])
        .in_body(),
    Relation::new("Create", &[Method], &[Class], ["creates", "does not create"])
        .by(&["Create(x, y)"])
        .or_subtype()
        .in_body(),
    Relation::new("Return", &[Method], &[Class], ["returns", "does not return"]).by(&["Return(x, y)"]).or_subtype(),
    Relation::new("Produce", &[Method], &[Class], ["produces", "does not produce"])
        .by(&["Produce(x, y)"])
        .or_subtype()
        .in_body(),
];
