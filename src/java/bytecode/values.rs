//! Which values may stand where in one method, and the rows that say so.
//!
//! In a loop a value can be used before the instruction that makes it, so rows about values wait
//! until the whole method has been seen. A value gets a node only if some row needs it.

use std::cell::Cell;

use smallvec::SmallVec;

use crate::facts::hierarchy::reachable;
use crate::facts::{Facts, Node, rows};
use crate::java::values::ValueBudget;
use crate::symbol::{Symbol, sym};

pub type Link = crate::java::values::Link<Vertex>;

const NO_EDGE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
        let (mut next, mut budget) = (0, ValueBudget::default());
        while let Some(&(link, vertex, is_boolean)) = self.links.get(next) {
            let (leaves, steps) = self.leaves(vertex);
            if !budget.spend(leaves.len(), steps) {
                return false;
            }
            for leaf in leaves {
                let value = self.node(leaf, is_boolean, facts);
                self.links.extend(link.write(method, value, facts).map(|(other, link)| (link, other, false)));
            }
            next += 1;
        }
        true
    }

    /// With the steps that it took to find them.
    fn leaves(&self, start: Vertex) -> (SmallVec<[Vertex; 8]>, usize) {
        let is_leaf = |vertex: &Vertex| !matches!(self.meanings[vertex.0 as usize], Meaning::OneOf);
        let steps = Cell::new(0);
        let parts =
            |vertex| self.targets(vertex).take_while(move |_| !is_leaf(&vertex)).inspect(|_| steps.update(|it| it + 1));
        (reachable([start], parts).filter(is_leaf).collect(), steps.get())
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
