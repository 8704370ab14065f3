//! Modifiers and annotations.

use super::flags::Flags;
use super::literals::constant;
use super::lower::name;
use super::outline::{Annotation, ElementValue};
use super::tree::{Field, Kind, Node, children};
use super::type_refs::{named_type, type_ref};
use crate::symbol::sym;

pub fn written_flags(declaration: Node) -> Flags {
    let words = children(declaration.find(Kind::Modifiers));
    words.fold(Flags::NONE, |flags, word| flags | Flags::of_modifier(word.text()))
}

pub fn annotations(declaration: Node) -> Vec<Annotation> {
    children(declaration.find(Kind::Modifiers)).filter_map(annotation).collect()
}

fn annotation(node: Node) -> Option<Annotation> {
    if !matches!(node.kind(), Kind::Annotation | Kind::MarkerAnnotation) {
        return None;
    }
    let element = |argument: Node| match argument.kind() {
        Kind::ElementValuePair => Some((name(argument.field(Field::Key)), value(argument.field(Field::Value)?)?)),
        _ => Some((sym!("value"), value(argument)?)),
    };
    let elements = children(node.field(Field::Arguments)).filter_map(element).collect();
    Some(Annotation { ty: named_type(node.field(Field::Name)?)?, elements })
}

fn value(node: Node) -> Option<ElementValue> {
    Some(match node.kind() {
        Kind::ElementValueArrayInitializer => ElementValue::Array(node.children().filter_map(value).collect()),
        Kind::Annotation | Kind::MarkerAnnotation => ElementValue::Annotation(annotation(node)?),
        Kind::ClassLiteral => ElementValue::Class(type_ref(node.first())),
        _ => ElementValue::Constant(constant(node)?),
    })
}
