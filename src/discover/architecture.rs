//! A discovered architecture, in the terms of Acme.

use std::cmp::Ordering;
use std::rc::Rc;

use smallvec::SmallVec;

use crate::symbol::Symbol;

/// An element names at most this many events: the first and the last of those that shaped it.
const ORIGIN_LIMIT: usize = 16;
/// In hexadecimal digits.
const SHORTEST_HASH: usize = 5;

/// An event that helped to make an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    /// Its number in a trace, or its place among XML events.
    pub event: u64,
    /// The line of the XML, or of the Java call; 0 if that is not known.
    pub line: u32,
    /// The method or field of a trace's event, or the name of an XML element.
    pub what: Symbol,
}

impl Origin {
    pub(super) fn merge(all: &mut SmallVec<[Self; 16]>) -> Rc<[Self]> {
        all.sort_unstable_by_key(|origin| origin.event);
        all.dedup_by_key(|origin| origin.event);
        if all.len() > ORIGIN_LIMIT {
            all.drain(ORIGIN_LIMIT / 2..all.len() - ORIGIN_LIMIT / 2);
        }
        all[..].into()
    }
}

/// A component, a connector, a port or a role.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Element {
    pub name: Rc<str>,
    /// Empty if it has none.
    pub type_name: Rc<str>,
    /// Sorted by name.
    pub properties: Vec<(Rc<str>, Rc<str>)>,
    pub origins: Rc<[Origin]>,
    /// The event at which it appeared.
    pub created: u64,
    /// A component's ports or a connector's roles, sorted by name.
    pub parts: Vec<Element>,
}

impl Element {
    pub fn property(&self, name: &str) -> Option<&str> {
        self.properties.iter().find(|(key, _)| **key == *name).map(|(_, value)| &**value)
    }

    pub fn creation(&self) -> Option<&Origin> {
        self.origins.iter().find(|origin| origin.event == self.created)
    }

    /// Whether the name is only an object's id or its hash, which means nothing in another run. `db2` is a name.
    pub fn is_anonymous(&self) -> bool {
        let radix = if self.name.len() >= SHORTEST_HASH { 16 } else { 10 };
        self.name.chars().all(|c| c.is_digit(radix)) && self.name.contains(|c: char| c.is_ascii_digit())
    }
}

/// A port in a role. Each number is a place in its sorted list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Attachment {
    pub connector: usize,
    pub role: usize,
    pub component: usize,
    pub port: usize,
}

/// Which way things pass a connector's end: what a role's `direction` property says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Direction {
    Source,
    Unstated,
    Sink,
}

impl Direction {
    pub fn named(name: Option<&str>) -> Self {
        match name {
            Some("source") => Self::Source,
            Some("sink") => Self::Sink,
            _ => Self::Unstated,
        }
    }
}

/// Everything is sorted by name, so the order of the events that made it does not show.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Architecture {
    pub components: Vec<Element>,
    pub connectors: Vec<Element>,
    pub attachments: Vec<Attachment>,
}

impl Architecture {
    pub fn attachments_of(&self, connector: usize) -> &[Attachment] {
        range_with(&self.attachments, connector, |attachment| attachment.connector)
    }

    pub fn attachments_at(&self, connector: usize, role: usize) -> &[Attachment] {
        range_with(self.attachments_of(connector), role, |attachment| attachment.role)
    }

    /// The components on a connector, in the order of its roles.
    pub fn ends(&self, connector: usize) -> impl Iterator<Item = (usize, Direction)> {
        let roles = &self.connectors[connector].parts;
        let direction = |role: usize| Direction::named(roles[role].property("direction"));
        self.attachments_of(connector).iter().map(move |attachment| (attachment.component, direction(attachment.role)))
    }
}

fn range_with(sorted: &[Attachment], wanted: usize, key: impl Fn(&Attachment) -> usize) -> &[Attachment] {
    let rest = &sorted[sorted.partition_point(|attachment| key(attachment) < wanted)..];
    let near = rest.len().min(4);
    let bound = if rest[..near].last().is_some_and(|last| key(last) > wanted) { near } else { rest.len() };
    &rest[..rest[..bound].partition_point(|attachment| key(attachment) == wanted)]
}

/// The order of names: object ids by their size and first, the rest as text.
pub fn by_name(left: &str, right: &str) -> Ordering {
    let digits = |name: &str| if name.bytes().all(|byte| byte.is_ascii_digit()) { name.len() } else { usize::MAX };
    digits(left).cmp(&digits(right)).then_with(|| left.cmp(right))
}
