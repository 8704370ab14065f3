//! The architecture while it changes.

use std::mem::take;
use std::rc::Rc;

use smallvec::SmallVec;

use crate::discover::architecture::{Architecture, Attachment, Element, Origin, by_name};
use crate::discover::table::{Key, Table};
use crate::discover::value::Value;
use crate::lookup;

/// Owns every component, as a component owns its ports.
pub const COMPONENTS: u32 = 0;
pub const CONNECTORS: u32 = 1;

#[derive(Default)]
pub struct Node {
    pub name: Value,
    pub type_name: Value,
    pub properties: Vec<(Value, Value)>,
    origins: Option<Rc<[Origin]>>,
    created: u64,
    owner: u32,
    /// Its place among its owner's parts.
    position: u32,
    parts: SmallVec<[u32; 4]>,
    /// A port's roles, or a role's ports, each with this node's place in the other's list.
    attached: SmallVec<[(u32, u32); 2]>,
}

impl Node {
    pub fn add_origins(&mut self, origins: Rc<[Origin]>) {
        if self.origins.is_none() {
            self.created = origins.last().map_or(0, |origin| origin.event);
        }
        self.origins = Some(match &self.origins {
            Some(earlier) if !Rc::ptr_eq(earlier, &origins) => {
                Origin::merge(&mut earlier.iter().chain(&*origins).copied().collect())
            }
            _ => origins,
        });
    }

    /// Whether that changed anything. A missing value removes the property.
    pub fn set(&mut self, property: &Value, value: &Value) -> bool {
        match (self.properties.iter().position(|(known, _)| known == property), value) {
            (None, Value::Absent) => return false,
            (None, _) => {
                // Most elements have one or two, and a vector would start with room for four.
                self.properties.reserve_exact(if self.properties.is_empty() { 2 } else { 0 });
                self.properties.push((property.clone(), value.clone()));
            }
            (Some(index), Value::Absent) => drop(self.properties.swap_remove(index)),
            (Some(index), _) if self.properties[index].1 == *value => return false,
            (Some(index), _) => self.properties[index].1 = value.clone(),
        }
        true
    }
}

/// A removed node's room is used again, so memory follows the architecture and not its history.
pub struct Model {
    nodes: Vec<Node>,
    free: Vec<u32>,
    /// The parts of owners that have, or once had, more than [`FEW`].
    by_name: Table,
}

/// So many parts are searched faster than hashed.
const FEW: usize = 4;

/// Most components are named by an object's id.
#[inline]
fn key(owner: u32, name: &Value) -> Key {
    Key::of_id(name).filter(|_| owner == COMPONENTS).unwrap_or_else(|| Key::of_hash(lookup::hash((owner, name))))
}

impl Model {
    pub fn new() -> Self {
        Self { nodes: vec![Node::default(), Node::default()], free: Vec::new(), by_name: Table::default() }
    }

    pub fn node(&mut self, id: u32) -> &mut Node {
        &mut self.nodes[id as usize]
    }

    pub fn find(&self, owner: u32, name: &Value) -> Option<u32> {
        let is_it = |id: u32| self.nodes[id as usize].name == *name && self.nodes[id as usize].owner == owner;
        match &self.nodes[owner as usize].parts {
            parts if parts.len() <= FEW => parts.iter().copied().find(|&part| is_it(part)),
            _ => self.by_name.find(key(owner, name), is_it),
        }
    }

    /// The part of that name, and whether it is new.
    pub fn find_or_add(&mut self, owner: u32, name: &Value) -> (u32, bool) {
        if let Some(id) = self.find(owner, name) {
            return (id, false);
        }
        let id = self.free.pop().unwrap_or_else(|| {
            self.nodes.push(Node::default());
            self.nodes.len() as u32 - 1
        });
        let position = self.node(owner).parts.len();
        *self.node(id) = Node { name: name.clone(), owner, position: position as u32, ..Node::default() };
        self.node(owner).parts.push(id);
        if position >= FEW {
            for &part in &self.nodes[owner as usize].parts[if position == FEW { 0 } else { position }..] {
                let key = key(owner, &self.nodes[part as usize].name);
                if part == id || self.by_name.find(key, |listed| listed == part).is_none() {
                    self.by_name.insert(key, part);
                }
            }
        }
        (id, true)
    }

    /// Removes a node with its parts and their attachments.
    pub fn remove(&mut self, id: u32) {
        while let Some(&part) = self.node(id).parts.last() {
            self.remove(part);
        }
        while let Some(last) = self.node(id).attached.len().checked_sub(1) {
            self.unlink(id, last);
        }
        let Node { name, owner, position, .. } = take(self.node(id));
        self.by_name.remove(key(owner, &name), id);
        self.node(owner).parts.swap_remove(position as usize);
        if let Some(&moved) = self.node(owner).parts.get(position as usize) {
            self.node(moved).position = position;
        }
        self.free.push(id);
    }

    /// Where the attachment is listed, in the shorter of the two lists.
    fn link(&self, port: u32, role: u32) -> Option<(u32, usize)> {
        let attached = |id: u32| &self.nodes[id as usize].attached;
        let (id, other) = if attached(port).len() < attached(role).len() { (port, role) } else { (role, port) };
        Some((id, attached(id).iter().position(|link| link.0 == other)?))
    }

    fn unlink(&mut self, id: u32, position: usize) {
        let (other, back) = self.node(id).attached[position];
        for (id, position) in [(id, position), (other, back as usize)] {
            self.node(id).attached.swap_remove(position);
            if let Some(&(partner, back)) = self.node(id).attached.get(position) {
                self.node(partner).attached[back as usize].1 = position as u32;
            }
        }
    }

    pub fn attach(&mut self, port: u32, role: u32) -> bool {
        let is_new = self.link(port, role).is_none();
        if is_new {
            let [in_port, in_role] = [port, role].map(|id| self.node(id).attached.len() as u32);
            self.node(port).attached.push((role, in_role));
            self.node(role).attached.push((port, in_port));
        }
        is_new
    }

    pub fn detach(&mut self, port: u32, role: u32) -> bool {
        self.link(port, role).map(|(id, position)| self.unlink(id, position)).is_some()
    }

    pub fn finish(mut self) -> Architecture {
        let mut places = vec![0; self.nodes.len()];
        let (mut attachments, empty) = (Vec::new(), Element::default());
        let components = self.elements(COMPONENTS, &mut places, &empty);
        let connectors = self.elements(CONNECTORS, &mut places, &empty);
        for &connector in &self.nodes[CONNECTORS as usize].parts {
            for &role in &self.nodes[connector as usize].parts {
                for &(port, _) in &self.nodes[role as usize].attached {
                    let ids = [connector, role, self.nodes[port as usize].owner, port];
                    let [connector, role, component, port] = ids.map(|id| places[id as usize] as usize);
                    attachments.push(Attachment { connector, role, component, port });
                }
            }
        }
        attachments.sort_unstable();
        Architecture { components, connectors, attachments }
    }

    /// Takes the parts of `owner` out, sorted; `places` gets where each has ended up.
    fn elements(&mut self, owner: u32, places: &mut [u32], empty: &Element) -> Vec<Element> {
        let text = |value: Value| match value {
            Value::Text(text) => text,
            Value::Absent => empty.name.clone(),
            other => other.to_string().into(),
        };
        let ids = self.node(owner).parts.clone();
        let mut parts: SmallVec<[_; 4]> = ids.iter().map(|&id| (text(take(&mut self.node(id).name)), id)).collect();
        parts.sort_by(|left, right| by_name(&left.0, &right.0));
        let mut elements = Vec::with_capacity(parts.len());
        for (name, id) in parts {
            places[id as usize] = elements.len() as u32;
            let parts = if self.node(id).parts.is_empty() { Vec::new() } else { self.elements(id, places, empty) };
            let Node { type_name, properties, origins, created, .. } = self.node(id);
            let mut properties: Vec<_> =
                take(properties).into_iter().map(|(name, it)| (text(name), text(it))).collect();
            properties.sort_unstable();
            let (type_name, origins) = (text(take(type_name)), origins.take().unwrap_or_else(|| empty.origins.clone()));
            elements.push(Element { name, type_name, properties, origins, created: *created, parts });
        }
        elements
    }
}
