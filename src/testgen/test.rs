//! A generated test: statements that build objects and call them.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use itertools::Itertools;

use crate::symbol::Symbol;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    New = 0,
    Call = 1,
    /// Reads a field.
    Read = 2,
    /// Makes an array of its inputs.
    Array = 3,
    /// Implements an interface. A method answers with the first input that fits its result, else with null or zero.
    Stub = 4,
    /// Gives its one input another type.
    Cast = 5,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Callable {
    pub action: Action,
    pub class: Symbol,
    pub name: Symbol,
    /// The type of the receiver, or of an inner class's outer instance.
    pub receiver: Option<Symbol>,
    /// Erased, as is the result, which may be `void`.
    pub parameters: Vec<Symbol>,
    pub result: Symbol,
    /// Whether Java needs the arguments' exact types to choose it.
    pub is_overloaded: bool,
}

impl Callable {
    /// An array, a stub or a cast, made of values of the types `parameters`.
    pub fn compound(action: Action, class: Symbol, parameters: Vec<Symbol>) -> Arc<Self> {
        let name = Symbol::intern("");
        Arc::new(Self { action, class, name, receiver: None, parameters, result: class, is_overloaded: false })
    }

    /// The receiver's type first.
    pub fn input_types(&self) -> impl Iterator<Item = Symbol> {
        self.receiver.into_iter().chain(self.parameters.iter().copied())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Null,
    /// What an earlier statement gave.
    Variable(usize),
    /// With the descriptor's letter of its type, one of `ZBSCIJ`.
    Integer(u8, i64),
    /// With `F` or `D`.
    Float(u8, f64),
    Text(Arc<str>),
    Class(Symbol),
}

impl Hash for Input {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Self::Null => {}
            Self::Variable(index) => index.hash(state),
            Self::Integer(letter, number) => (letter, number).hash(state),
            Self::Float(letter, number) => (letter, number.to_bits()).hash(state),
            Self::Text(text) => text.hash(state),
            Self::Class(class) => class.hash(state),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Statement {
    pub callable: Arc<Callable>,
    /// One for each of the callable's input types.
    pub inputs: Vec<Input>,
}

impl Statement {
    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.inputs.iter().filter_map(|input| if let Input::Variable(index) = input { Some(*index) } else { None })
    }
}

/// A statement that throws gives null, and the test goes on.
#[derive(Clone, Debug, PartialEq)]
pub struct Test {
    /// Where it must stand to see what it uses.
    pub package: Symbol,
    pub statements: Vec<Statement>,
}

impl Test {
    pub fn has_stub(&self) -> bool {
        self.statements.iter().any(|statement| statement.callable.action == Action::Stub)
    }

    pub fn has_null(&self) -> bool {
        self.statements.iter().any(|statement| statement.inputs.contains(&Input::Null))
    }

    /// Without one statement. Those that use it as a receiver go too; others get null in its place.
    pub fn without(&self, dropped: usize) -> Self {
        let (mut places, mut statements) = (Vec::new(), Vec::new());
        for (index, statement) in self.statements.iter().enumerate() {
            let mut statement = statement.clone();
            for input in &mut statement.inputs {
                if let Input::Variable(used) = *input {
                    *input = Option::map_or(places[used], Input::Null, Input::Variable);
                }
            }
            let stays =
                index != dropped && (statement.callable.receiver.is_none() || statement.inputs[0] != Input::Null);
            places.push(stays.then_some(statements.len()));
            statements.extend(stays.then_some(statement));
        }
        Self { package: self.package, statements }
    }

    /// Drops statements and simplifies literals for as long as `holds` stays true.
    pub fn minimised<E>(mut self, mut holds: impl FnMut(&Self) -> Result<bool, E>) -> Result<Self, E> {
        let mut length = usize::MAX;
        while self.statements.len() < std::mem::replace(&mut length, self.statements.len()) {
            for index in (0..length).rev() {
                let shorter = self.without(index);
                if holds(&shorter)? {
                    self = shorter;
                }
            }
        }
        for index in 0..self.statements.len() {
            for place in 0..self.statements[index].inputs.len() {
                for simpler in self.statements[index].inputs[place].simpler() {
                    let mut changed = self.clone();
                    changed.statements[index].inputs[place] = simpler;
                    if holds(&changed)? {
                        self = changed;
                        break;
                    }
                }
                self.drop_lines(index, place, &mut holds)?;
                self.shorten_text(index, place, &mut holds)?;
            }
        }
        Ok(self)
    }

    /// A text that a parser accepts is likelier to stay so without a whole line than without any other piece.
    fn drop_lines<E>(
        &mut self,
        index: usize,
        place: usize,
        holds: &mut impl FnMut(&Self) -> Result<bool, E>,
    ) -> Result<(), E> {
        let Input::Text(text) = self.statements[index].inputs[place].clone() else { return Ok(()) };
        let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
        for at in (0..lines.len()).rev() {
            let (fewer, mut changed) = ([&lines[..at], &lines[at + 1..]].concat(), self.clone());
            changed.statements[index].inputs[place] = Input::Text(fewer.concat().into());
            if !fewer.is_empty() && holds(&changed)? {
                (lines, *self) = (fewer, changed);
            }
        }
        Ok(())
    }

    /// Cuts ever smaller pieces out of an input that is a text.
    fn shorten_text<E>(
        &mut self,
        index: usize,
        place: usize,
        holds: &mut impl FnMut(&Self) -> Result<bool, E>,
    ) -> Result<(), E> {
        let Input::Text(text) = &self.statements[index].inputs[place] else { return Ok(()) };
        let mut letters: Vec<char> = text.chars().collect();
        for size in [2, 4, 8, 16].map(|parts| letters.len().div_ceil(parts)).into_iter().dedup() {
            let mut start = 0;
            while start + size <= letters.len() && size < letters.len() {
                let (shorter, mut changed) = ([&letters[..start], &letters[start + size..]].concat(), self.clone());
                changed.statements[index].inputs[place] = Input::Text(String::from_iter(&shorter).into());
                if holds(&changed)? { (letters, *self) = (shorter, changed) } else { start += size }
            }
        }
        Ok(())
    }
}

impl Input {
    /// The simplest first.
    fn simpler(&self) -> Vec<Self> {
        let mut simple = match *self {
            Self::Integer(b'C', _) => vec![Self::Integer(b'C', b'a'.into())],
            Self::Integer(letter, _) => vec![Self::Integer(letter, 0), Self::Integer(letter, 1)],
            Self::Float(letter, _) => vec![Self::Float(letter, 0.0), Self::Float(letter, 1.0)],
            Self::Text(_) => vec![Self::Text("".into()), Self::Text("a".into())],
            Self::Null | Self::Variable(_) | Self::Class(_) => Vec::new(),
        };
        simple.truncate(simple.iter().position(|input| input == self).unwrap_or(simple.len()));
        simple
    }
}
