//! Types as they are written, from syntax and back to text.

use std::fmt;

use itertools::Itertools;

use super::outline::{NamedType, Primitive, TypeParameter, TypeRef};
use super::tree::{DECLARATION_DEPTH_LIMIT, Field, Kind, Node, children, intern, name};

pub fn type_ref(node: Option<Node>) -> TypeRef {
    let Some(node) = node else { return TypeRef::Inferred };
    match node.kind() {
        Kind::VoidType | Kind::IntegralType | Kind::FloatingPointType | Kind::BooleanType => {
            Primitive::named(node.text()).map_or(TypeRef::Inferred, TypeRef::Primitive)
        }
        Kind::ArrayType => type_ref(node.field(Field::Element)).array(dimensions(node)),
        Kind::AnnotatedType => type_ref(type_child(node)),
        Kind::Wildcard => match type_child(node) {
            None => TypeRef::Wildcard,
            bound if node.find(Kind::Super).is_some() => TypeRef::Super(Box::new(type_ref(bound))),
            bound => TypeRef::Extends(Box::new(type_ref(bound))),
        },
        _ => named_type(node).map_or(TypeRef::Inferred, |named| TypeRef::Named(Box::new(named))),
    }
}

/// Also reads a dotted name that was parsed as an expression.
pub fn named_type(node: Node) -> Option<NamedType> {
    match node.kind() {
        Kind::TypeIdentifier | Kind::Identifier if !node.text().is_empty() => {
            Some(NamedType::simple(name(Some(node)), node.line()))
        }
        Kind::ScopedTypeIdentifier | Kind::ScopedIdentifier => {
            Some(named_type(node.first()?)?.member(name(node.children().last())))
        }
        Kind::GenericType => Some(NamedType {
            arguments: type_list(node.find(Kind::TypeArguments)).into(),
            ..named_type(node.first()?)?
        }),
        _ => dotted_name(node),
    }
}

fn dotted_name(node: Node) -> Option<NamedType> {
    let mut parts = node.text().splitn(DECLARATION_DEPTH_LIMIT, '.').map(|part| {
        let part = part.trim_ascii();
        let is_name = part.starts_with(|first: char| !first.is_ascii_digit())
            && part.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '$' | '\u{80}'..));
        is_name.then(|| intern(part))
    });
    let first = NamedType::simple(parts.next()??, node.line());
    parts.try_fold(first, |qualifier, part| Some(qualifier.member(part?)))
}

pub fn type_child(node: Node) -> Option<Node> {
    node.children().find(|child| child.kind().is_type())
}

pub fn type_list(node: Option<Node>) -> Vec<TypeRef> {
    children(node).filter(|child| child.kind().is_type()).map(|child| type_ref(Some(child))).collect()
}

/// One type, or the parts of an intersection or a multi-catch.
pub fn several(mut types: Vec<TypeRef>) -> TypeRef {
    if types.len() > 1 { TypeRef::Several(types.into()) } else { types.pop().unwrap_or(TypeRef::Inferred) }
}

/// The pairs of empty brackets among the children of `node`.
pub fn dimensions(node: Node) -> usize {
    node.all(Kind::Dimensions).map(|brackets| brackets.text().matches('[').count()).sum()
}

pub fn type_parameters(declaration: Node) -> Vec<TypeParameter> {
    let parameter = |node: Node| TypeParameter {
        name: name(node.find(Kind::TypeIdentifier)),
        bounds: type_list(node.find(Kind::TypeBound)),
    };
    children(declaration.field(Field::TypeParameters)).map(parameter).collect()
}

pub fn join<T: fmt::Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().join(separator)
}

/// `<A, B>`, or nothing for no items.
pub fn angled<T: fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    let list = join(items, ", ");
    if list.is_empty() { list } else { format!("<{list}>") }
}

impl fmt::Display for NamedType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(qualifier) = &self.qualifier {
            write!(f, "{qualifier}.")?;
        }
        write!(f, "{}{}", self.name, angled(&self.arguments))
    }
}

impl fmt::Display for TypeRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Primitive(primitive) => f.write_str(primitive.name()),
            Self::Named(named) => named.fmt(f),
            Self::Array(element) => write!(f, "{element}[]"),
            Self::Wildcard => f.write_str("?"),
            Self::Extends(bound) => write!(f, "? extends {bound}"),
            Self::Super(bound) => write!(f, "? super {bound}"),
            Self::Several(parts) => f.write_str(&join(parts, " & ")),
            Self::Inferred => f.write_str("java.lang.Object"),
        }
    }
}

impl fmt::Display for TypeParameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let keyword = if self.bounds.is_empty() { "" } else { " extends " };
        write!(f, "{}{keyword}{}", self.name, join(&self.bounds, " & "))
    }
}
