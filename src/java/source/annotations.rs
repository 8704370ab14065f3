//! Modifiers and annotations.

use super::flags::Flags;
use super::literals::constant;
use super::outline::{Annotation, ElementValue, Mention};
use super::tree::{Field, Kind, Node, children, name};
use super::type_refs::{named_type, type_ref};
use crate::symbol::sym;

pub fn written_flags(declaration: Node) -> Flags {
    let words = children(declaration.find(Kind::Modifiers));
    words.fold(Flags::NONE, |flags, word| flags | Flags::of_modifier(word.text()))
}

/// Those on a declaration and on its type, outside type arguments. Class files cannot tell the two apart.
pub fn annotations(declaration: Node) -> Vec<Annotation> {
    let is_part = |part: &Node| {
        let is_leading = matches!(part.kind(), Kind::Modifiers | Kind::Annotation | Kind::MarkerAnnotation);
        (is_leading && !part.is_field(Field::Value)) || part.is_field(Field::Type) || part.kind() == Kind::Dimensions
    };
    let mut found = Vec::new();
    declaration.children().filter(is_part).for_each(|part| gather(part, &mut found));
    found
}

fn gather(node: Node, found: &mut Vec<Annotation>) {
    match node.kind() {
        Kind::Annotation | Kind::MarkerAnnotation => found.extend(annotation(node)),
        Kind::TypeArguments | Kind::Error => {}
        _ => node.children().for_each(|child| gather(child, found)),
    }
}

/// Call it once the parts of `node` are lowered. What they have left is found here, so no position in the grammar
/// needs code of its own.
pub fn mentions(node: Node) -> impl Iterator<Item = Mention> {
    node.take_mentions().into_iter().filter_map(|node| match node.kind() {
        Kind::ScopedTypeIdentifier => named_type(node).map(Mention::Qualified),
        _ => annotation(node).map(Mention::Annotation),
    })
}

fn annotation(node: Node) -> Option<Annotation> {
    let element = |argument: Node| match argument.kind() {
        Kind::ElementValuePair => Some((name(argument.field(Field::Key)), value(argument.field(Field::Value)?)?)),
        _ => Some((sym!("value"), value(argument)?)),
    };
    let elements = children(node.field(Field::Arguments)).filter_map(element).collect();
    Some(Annotation { ty: named_type(node.field(Field::Name)?)?, elements })
}

pub fn value(node: Node) -> Option<ElementValue> {
    Some(match node.kind() {
        Kind::ElementValueArrayInitializer => ElementValue::Array(node.children().filter_map(value).collect()),
        Kind::Annotation | Kind::MarkerAnnotation => ElementValue::Annotation(annotation(node)?),
        Kind::ClassLiteral => ElementValue::Class(type_ref(node.first())),
        Kind::Error => return None,
        _ => ElementValue::Constant(constant(node).or_else(|| {
            node.report_omission("this value of an annotation is not a constant".into());
            None
        })?),
    })
}
