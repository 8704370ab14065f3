//! Which values may stand where in one method, and the rows that say so.
//!
//! In a loop a value can be used before the instruction that makes it, so rows about values wait
//! until the whole method has been seen. A value gets a node only if some row needs it.

use smallvec::SmallVec;

use crate::facts::{Facts, Node, rows};
use crate::java::budget::ValueBudget;
use crate::symbol::{Symbol, sym};

const NO_EDGE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vertex(pub u32);

#[derive(Clone, Copy)]
pub enum Meaning {
    /// Any of the vertices that it has edges to.
    OneOf,
    /// Made of them by operators.
    Computed,
    Node(Node),
    This(Symbol),
    Parameter(Symbol, i32),
    Literal(Symbol),
    /// 0 or 1, which is how `false` and `true` are compiled too.
    Bit,
    Unknown,
}

/// A row that lacks its value.
#[derive(Clone, Copy)]
pub enum Link {
    Receiver(Node),
    Argument(Node, i32),
    Stored(Node),
    Operand(Node),
    ContainerOf(Node),
    /// Into each value of the vertex.
    Added(Vertex),
    AddedTo(Node),
    Cast(Symbol),
    TypeTest(Symbol),
    NullTest,
    Returned,
    Thrown,
    LambdaResult(Node),
    Condition(Node),
}

#[derive(Default)]
pub struct Values {
    meanings: Vec<Meaning>,
    /// The newest of each vertex's edges.
    first_edges: Vec<u32>,
    /// A target, and the next edge of the same vertex.
    edges: Vec<(Vertex, u32)>,
    /// With whether a `boolean` is expected.
    links: Vec<(Link, Vertex, bool)>,
}

impl Values {
    pub fn add(&mut self, meaning: Meaning) -> Vertex {
        self.add_many(meaning, 1)
    }

    /// Gives the first of them.
    pub fn add_many(&mut self, meaning: Meaning, count: usize) -> Vertex {
        let first = self.meanings.len();
        self.meanings.resize(first + count, meaning);
        self.first_edges.resize(first + count, NO_EDGE);
        Vertex(first as u32)
    }

    pub fn size(&self) -> usize {
        self.meanings.len() + self.edges.len()
    }

    pub fn define(&mut self, vertex: Vertex, meaning: Meaning, parts: &[Vertex]) {
        self.meanings[vertex.0 as usize] = meaning;
        parts.iter().for_each(|&part| self.connect(vertex, part));
    }

    pub fn connect(&mut self, from: Vertex, to: Vertex) {
        let first = &mut self.first_edges[from.0 as usize];
        if from != to && self.edges.get(*first as usize).is_none_or(|newest| newest.0 != to) {
            self.edges.push((to, *first));
            *first = self.edges.len() as u32 - 1;
        }
    }

    fn targets(&self, vertex: Vertex) -> impl Iterator<Item = Vertex> {
        let first = self.edges.get(self.first_edges[vertex.0 as usize] as usize);
        std::iter::successors(first, |edge| self.edges.get(edge.1 as usize)).map(|edge| edge.0)
    }

    pub fn link(&mut self, link: Link, vertex: Vertex) {
        self.links.push((link, vertex, false));
    }

    /// `letter` starts the descriptor of the type that is expected.
    pub fn link_as(&mut self, link: Link, vertex: Vertex, letter: u8) {
        self.links.push((link, vertex, letter == b'Z'));
    }

    /// Says whether all rows were within the budget.
    pub fn write(mut self, method: Symbol, facts: &mut Facts) -> bool {
        let mut visits = vec![usize::MAX; self.meanings.len()];
        let (mut next, mut budget) = (0, ValueBudget::default());
        while let Some(&(link, vertex, is_boolean)) = self.links.get(next) {
            let (leaves, steps) = self.leaves(vertex, &mut visits, next);
            if !budget.spend(leaves.len(), steps) {
                return false;
            }
            for leaf in leaves {
                let value = self.node(leaf, is_boolean, facts);
                match link {
                    Link::Receiver(site) => facts.add(rows::Receiver { site, value }),
                    Link::Argument(site, index) => facts.add(rows::Argument { site, index, value }),
                    Link::Stored(site) => facts.add(rows::Stored { site, value }),
                    Link::Operand(whole) => facts.add(rows::Computed { value: whole, operand: value }),
                    Link::ContainerOf(element) => facts.add(rows::ElementOf { value: element, container: value }),
                    Link::Added(element) => self.link(Link::AddedTo(value), element),
                    Link::AddedTo(container) => facts.add(rows::AddsElement { method, container, value }),
                    Link::Cast(class) => facts.add(rows::Cast { value, class }),
                    Link::TypeTest(class) => facts.add(rows::TypeTest { method, value, class }),
                    Link::NullTest => facts.add(rows::NullTest { method, value }),
                    Link::Returned => facts.add(rows::Returned { method, value }),
                    Link::Thrown => facts.add(rows::Thrown { method, value }),
                    Link::LambdaResult(lambda) => facts.add(rows::LambdaResult { lambda, value }),
                    Link::Condition(block) => facts.add(rows::Condition { block, value }),
                }
            }
            next += 1;
        }
        true
    }

    /// With the steps that it took to find them.
    fn leaves(&self, start: Vertex, visits: &mut [usize], visit: usize) -> (SmallVec<[Vertex; 8]>, usize) {
        let mut steps = 0;
        let (mut leaves, mut pending) = (SmallVec::new(), SmallVec::<[Vertex; 8]>::from_slice(&[start]));
        while let Some(vertex) = pending.pop() {
            steps += 1;
            if std::mem::replace(&mut visits[vertex.0 as usize], visit) != visit {
                match self.meanings[vertex.0 as usize] {
                    Meaning::OneOf => pending.extend(self.targets(vertex)),
                    _ => leaves.push(vertex),
                }
            }
        }
        (leaves, steps)
    }

    fn node(&mut self, vertex: Vertex, is_boolean: bool, facts: &mut Facts) -> Node {
        let meaning = self.meanings[vertex.0 as usize];
        if let Meaning::Node(node) = meaning {
            return node;
        }
        let value = facts.new_node();
        match meaning {
            Meaning::This(class) => facts.add(rows::ThisValue { value, class }),
            Meaning::Parameter(method, index) => facts.add(rows::ParameterValue { value, method, index }),
            Meaning::Literal(kind) => facts.add(rows::Literal { value, kind }),
            Meaning::Bit => {
                facts.add(rows::Literal { value, kind: if is_boolean { sym!("boolean") } else { sym!("number") } })
            }
            Meaning::Computed => {
                let operands: SmallVec<[Vertex; 4]> = self.targets(vertex).collect();
                operands.into_iter().for_each(|operand| self.link(Link::Operand(value), operand));
            }
            Meaning::OneOf | Meaning::Node(_) | Meaning::Unknown => {}
        }
        self.meanings[vertex.0 as usize] = Meaning::Node(value);
        value
    }
}
