//! `Annotation` and `AnnotationValue`. What annotations name is written with the other uses.

use rustc_hash::FxHashMap;

use super::super::annotations::{Annotation, Value};
use super::super::scope::Scope;
use super::super::ty::ClassId;
use super::{Place, Writer};
use crate::classfile;
use crate::facts::rows;
use crate::java::source;
use crate::symbol::{Symbol, sym};

impl Writer<'_> {
    /// A container stands for its repeated annotations too, as it does in reflection.
    fn annotate(&mut self, entity: Symbol, written: &Annotation) {
        let (table, annotation) = (self.table, self.table.name(written.class));
        self.facts.add(rows::Annotation { entity, annotation });
        for &(element, ref value) in &written.elements {
            let value = match value {
                Value::Text(text) => *text,
                Value::Class(ty) => table.declared_name(ty),
                Value::Annotation(nested) => {
                    if element == sym!("value") && self.container(nested.class) == Some(written.class) {
                        self.annotate(entity, nested);
                    }
                    table.name(nested.class)
                }
            };
            self.facts.add(rows::AnnotationValue { entity, annotation, element, value });
        }
    }

    fn container(&self, class: ClassId) -> Option<ClassId> {
        self.consulted.note(class);
        self.table.container(class)
    }

    pub(super) fn compiled_annotations(&mut self, place: Place, user: ClassId, annotations: &classfile::Annotations) {
        self.compiled_annotation_uses(place, annotations.own.iter().chain(&annotations.other));
        for annotation in &annotations.own {
            self.annotate(place.entity, &self.table.compiled_annotation(user, annotation));
        }
    }

    /// `component` is the `ElementType` of a member that has its annotations from a record's component.
    pub(super) fn source_annotations(
        &mut self,
        place: Place,
        scope: Scope,
        annotations: &[source::Annotation],
        component: Option<Symbol>,
    ) {
        let (table, consulted, entity) = (self.table, self.consulted, place.entity);
        let applies = |annotation: &Annotation| {
            component
                .inspect(|_| consulted.note(annotation.class))
                .is_none_or(|it| table.passes_to(annotation.class, it))
        };
        let mut counts = FxHashMap::<ClassId, usize>::default();
        for written in annotations {
            let Some(annotation) = scope.annotation(written, consulted).filter(applies) else { continue };
            self.annotate(entity, &annotation);
            let is_second = annotations.len() > 1
                && *counts.entry(annotation.class).and_modify(|count| *count += 1).or_insert(1) == 2;
            // The language wraps repetitions in their container (JLS 9.7.5).
            if let Some(container) = is_second.then(|| self.container(annotation.class)).flatten() {
                let elements = vec![(sym!("value"), Value::Text(table.name(annotation.class)))];
                self.annotate(entity, &Annotation { class: container, elements });
                self.class_use(Place { line: written.ty.line, ..place }, container, sym!("annotation"));
            }
        }
    }
}
