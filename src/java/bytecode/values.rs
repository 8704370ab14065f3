//! Which values may stand where in one method, and the rows that say so.
//!
//! In a loop a value can be used before the instruction that makes it, so rows about values wait
//! until the whole method has been seen. A value gets a node only if some row needs it.

use std::cell::Cell;

use smallvec::SmallVec;

use crate::facts::hierarchy::reachable;
use crate::facts::{Node, rows};
use crate::java::source::{Constant, Primitive};
use crate::java::types::{Place, Writer};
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
    /// Its kind and its text.
    Literal(Symbol, Option<Symbol>),
    /// A number, or what is compiled as one: a `boolean` or a `char`.
    Int(i32),
    Unknown,
}

#[derive(Default)]
pub struct Values {
    meanings: Vec<Meaning>,
    lines: Vec<u32>,
    /// That of the vertices that are added or defined next.
    pub line: u32,
    /// The newest of each vertex's edges.
    first_edges: Vec<u32>,
    /// A target, and the next edge of the same vertex.
    edges: Vec<(Vertex, u32)>,
    /// With the letter of the type that is expected.
    links: Vec<(Link, Vertex, u8)>,
}

impl Values {
    pub fn add(&mut self, meaning: Meaning) -> Vertex {
        self.add_many(meaning, 1)
    }

    /// Gives the first of them.
    pub fn add_many(&mut self, meaning: Meaning, count: usize) -> Vertex {
        let first = self.meanings.len();
        self.meanings.resize(first + count, meaning);
        self.lines.resize(first + count, self.line);
        self.first_edges.resize(first + count, NO_EDGE);
        Vertex(first as u32)
    }

    pub fn size(&self) -> usize {
        self.meanings.len() + self.edges.len()
    }

    pub fn define(&mut self, vertex: Vertex, meaning: Meaning, parts: &[Vertex]) {
        self.meanings[vertex.0 as usize] = meaning;
        self.lines[vertex.0 as usize] = self.line;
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
        self.links.push((link, vertex, b'L'));
    }

    /// `letter` starts the descriptor of the type that is expected.
    pub fn link_as(&mut self, link: Link, vertex: Vertex, letter: u8) {
        self.links.push((link, vertex, letter));
    }

    /// Says whether all rows were within the budget.
    pub fn write(mut self, method: Symbol, writer: &mut Writer) -> bool {
        let (mut next, mut budget) = (0, ValueBudget::default());
        while let Some(&(link, vertex, letter)) = self.links.get(next) {
            let (leaves, steps) = self.leaves(vertex);
            if !budget.spend(leaves.len(), steps) {
                return false;
            }
            for leaf in leaves {
                let value = self.node(leaf, letter, method, writer);
                self.links.extend(link.write(method, value, writer.facts).map(|(other, link)| (link, other, b'L')));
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

    fn node(&mut self, vertex: Vertex, letter: u8, method: Symbol, writer: &mut Writer) -> Node {
        let meaning = self.meanings[vertex.0 as usize];
        if let Meaning::Node(node) = meaning {
            return node;
        }
        let value = match meaning {
            Meaning::Parameter(..) => writer.facts.new_node(),
            _ => writer.node(Place { entity: method, line: self.lines[vertex.0 as usize] }),
        };
        match meaning {
            Meaning::This(class) => writer.facts.add(rows::ThisValue { value, class }),
            Meaning::Parameter(method, index) => writer.facts.add(rows::ParameterValue { value, method, index }),
            Meaning::Literal(kind, text) => writer.literal(value, kind, text),
            Meaning::Int(number) => {
                let (kind, constant) = match (letter, number) {
                    (b'Z', 0 | 1) => (sym!("boolean"), Constant::Boolean(number == 1)),
                    (b'C', _) => (sym!("number"), Constant::Integral(Primitive::Char, number.into())),
                    _ => (sym!("number"), Constant::Integral(Primitive::Int, number.into())),
                };
                writer.literal(value, kind, Some(Symbol::intern(&constant.to_string())));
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
