//! Descriptors and generic signatures (JVMS 4.3 and 4.7.9.1). A descriptor is a signature without generics.

use smallvec::SmallVec;

use super::model::{ClassType, Type, TypeParameter};
use super::pool::{Parsed, malformed};
use crate::facts::names::{PRIMITIVES, primitive_name};
use crate::symbol::{Symbol, sym};

/// The JVM allows 255 array dimensions.
const DEPTH_LIMIT: u32 = 300;

/// `a.b.C` of `a/b/C`.
pub fn dotted(name: &str) -> Symbol {
    let bytes: SmallVec<[u8; 128]> = name.bytes().map(|byte| if byte == b'/' { b'.' } else { byte }).collect();
    Symbol::intern(std::str::from_utf8(&bytes).expect("one ASCII letter was swapped for another"))
}

/// The name of the type that a descriptor stands for.
pub fn erased(descriptor: &str) -> Parsed<Symbol> {
    Ok(name_of(&field(descriptor)?))
}

/// The name of a type that came from a descriptor.
pub fn name_of(plain: &Type) -> Symbol {
    match plain {
        Type::Primitive(name) | Type::Variable(name) | Type::Class(ClassType { name, .. }) => *name,
        Type::Array(element) => Symbol::intern(&[name_of(element).as_str(), "[]"].concat()),
        Type::Wildcard | Type::Extends(_) | Type::Super(_) => sym!("java.lang.Object"),
    }
}

pub fn plain_class(name: Symbol) -> ClassType {
    ClassType { name, arguments: Vec::new(), outer: None }
}

pub fn field(text: &str) -> Parsed<Type> {
    Reader(text).any_type(0)
}

pub struct MethodSignature {
    pub type_parameters: Vec<TypeParameter>,
    pub parameters: Vec<Type>,
    pub result: Type,
    pub throws: Vec<Type>,
}

pub fn method(text: &str) -> Parsed<MethodSignature> {
    let mut reader = Reader(text);
    let type_parameters = reader.type_parameters()?;
    if !reader.eat(b'(') {
        return malformed("a method's signature has no parameter list");
    }
    let mut parameters = Vec::new();
    while !reader.eat(b')') {
        parameters.push(reader.any_type(0)?);
    }
    let result = reader.any_type(0)?;
    let mut throws = Vec::new();
    while reader.eat(b'^') {
        throws.push(reader.any_type(0)?);
    }
    Ok(MethodSignature { type_parameters, parameters, result, throws })
}

/// A class's type parameters, and its superclass followed by its interfaces.
pub fn class(text: &str) -> Parsed<(Vec<TypeParameter>, Vec<ClassType>)> {
    let mut reader = Reader(text);
    let type_parameters = reader.type_parameters()?;
    let mut supertypes = Vec::new();
    while reader.eat(b'L') {
        supertypes.push(reader.class_type(0)?);
    }
    Ok((type_parameters, supertypes))
}

struct Reader<'a>(&'a str);

impl<'a> Reader<'a> {
    fn eat(&mut self, letter: u8) -> bool {
        let found = self.0.as_bytes().first() == Some(&letter);
        if found {
            self.0 = &self.0[1..];
        }
        found
    }

    fn name(&mut self, ends: impl Fn(u8) -> bool) -> Parsed<&'a str> {
        let Some(end) = self.0.bytes().position(ends) else { return malformed("a signature ends early") };
        let (name, rest) = self.0.split_at(end);
        self.0 = rest;
        Ok(name)
    }

    fn type_parameters(&mut self) -> Parsed<Vec<TypeParameter>> {
        let mut parameters = Vec::new();
        if self.eat(b'<') {
            while !self.eat(b'>') {
                let name = Symbol::intern(self.name(|byte| byte == b':')?);
                let mut bounds = Vec::new();
                while self.eat(b':') {
                    if !self.0.starts_with(':') {
                        bounds.push(self.any_type(0)?);
                    }
                }
                parameters.push(TypeParameter { name, bounds });
            }
        }
        Ok(parameters)
    }

    fn any_type(&mut self, depth: u32) -> Parsed<Type> {
        if depth > DEPTH_LIMIT {
            return malformed("a type is nested deeper than the limit of 300");
        }
        let Some((letter, rest)) = self.0.split_at_checked(1) else { return malformed("a signature ends early") };
        self.0 = rest;
        Ok(match letter.as_bytes()[0] {
            b'L' => Type::Class(self.class_type(depth)?),
            b'T' => {
                let name = self.name(|byte| byte == b';')?;
                self.eat(b';');
                Type::Variable(Symbol::intern(name))
            }
            b'[' => Type::Array(Box::new(self.any_type(depth + 1)?)),
            b'*' => Type::Wildcard,
            b'+' => Type::Extends(Box::new(self.any_type(depth + 1)?)),
            b'-' => Type::Super(Box::new(self.any_type(depth + 1)?)),
            b'V' => Type::Primitive(sym!("void")),
            letter => match PRIMITIVES.iter().position(|primitive| primitive.0 == letter) {
                Some(place) => Type::Primitive(primitive_name(place)),
                None => return malformed("a signature has an unknown kind of type"),
            },
        })
    }

    fn class_type(&mut self, mut depth: u32) -> Parsed<ClassType> {
        let ends = |byte| matches!(byte, b';' | b'<' | b'.');
        let mut class = plain_class(dotted(self.name(ends)?));
        loop {
            if self.eat(b'<') {
                while !self.eat(b'>') {
                    class.arguments.push(self.any_type(depth + 1)?);
                }
            }
            if self.eat(b';') {
                return Ok(class);
            }
            depth += 1;
            if !self.eat(b'.') || depth > DEPTH_LIMIT {
                return malformed("a class in a signature does not end");
            }
            let name = Symbol::intern(&format!("{}${}", class.name, self.name(ends)?));
            class = ClassType { name, arguments: Vec::new(), outer: Some(Box::new(class)) };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_bounds_wildcards_and_inner_types() {
        let read = method("<T::Ljava/lang/Comparable<-TT;>;>(La/Outer<TT;>.Inner<*>;[[I)TT;^TX;").unwrap();
        assert_eq!(read.type_parameters[0].bounds.len(), 1);
        let Type::Class(inner) = &read.parameters[0] else { panic!("not a class") };
        assert_eq!((inner.name.as_str(), &inner.arguments[..]), ("a.Outer$Inner", &[Type::Wildcard][..]));
        assert_eq!(inner.outer.as_ref().unwrap().arguments, [Type::Variable(sym!("T"))]);
        assert_eq!(name_of(&read.parameters[1]).as_str(), "int[][]");
        assert_eq!(read.throws, [Type::Variable(sym!("X"))]);
    }

    #[test]
    fn refuses_what_is_cut_short_or_too_deep() {
        for text in ["", "La/B", "La/B<", "é", "La/B<I>x", &"[".repeat(60_000)] {
            assert!(field(text).is_err(), "{text}");
        }
    }
}
