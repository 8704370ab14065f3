//! Which annotations stand where, and their values. What annotations name is written with the other uses.

use rustc_hash::FxHashMap;

use super::super::annotations::{Annotation, Value};
use super::super::scope::Scope;
use super::super::ty::ClassId;
use super::{Place, Target, Writer};
use crate::classfile;
use crate::facts::rows;
use crate::java::source;
use crate::symbol::{Symbol, sym};

/// Defaults are filled in this many annotations deep. They may be annotations with defaults, and so multiply.
const DEFAULT_DEPTH_LIMIT: u32 = 2;

impl Writer<'_> {
    /// A container stands for its repeated annotations too, as it does in reflection.
    pub(super) fn annotate(&mut self, entity: Symbol, target: Target, annotations: &[Annotation]) {
        let mut counts = FxHashMap::<ClassId, usize>::default();
        let mut pending: Vec<&Annotation> = annotations.iter().rev().collect();
        while let Some(written) = pending.pop() {
            let earlier = *counts.entry(written.class).and_modify(|count| *count += 1).or_default();
            self.annotation(entity, target, written, earlier);
            pending.extend(written.elements.iter().rev().filter_map(|(element, value)| match value {
                Value::Annotation(it)
                    if *element == sym!("value") && self.container(it.class) == Some(written.class) =>
                {
                    Some(it)
                }
                _ => None,
            }));
        }
    }

    /// `earlier` is how many of its class stand before it.
    fn annotation(&mut self, entity: Symbol, target: Target, written: &Annotation, earlier: usize) {
        let (annotation, mut parameter, mut name) = (self.table.name(written.class), -1, entity.to_string());
        match target {
            Target::Declaration => self.declaration_annotation(entity, written),
            Target::Parameter(index) => {
                (parameter, name) = (index, format!("{entity}[{index}]"));
                self.facts.add(rows::ParameterAnnotation { method: entity, index, annotation });
            }
            Target::Package(package) => self.facts.add(rows::PackageAnnotation { package, annotation }),
            Target::Library => self.facts.add(rows::LibraryAnnotation { entity, annotation }),
        }
        name.extend(["@", annotation.as_str()]);
        name.extend((earlier > 0).then(|| format!("[{earlier}]")));
        let use_ = Symbol::intern(&name);
        self.facts.add(rows::AnnotationUse { use_, entity, parameter, annotation });
        self.elements(use_, written, 0);
    }

    fn declaration_annotation(&mut self, entity: Symbol, written: &Annotation) {
        let (table, annotation) = (self.table, self.table.name(written.class));
        self.facts.add(rows::Annotation { entity, annotation });
        for &(element, ref value) in &written.elements {
            let value = match value {
                Value::Text(text) => *text,
                Value::Unresolved(_) => continue,
                Value::Class(ty) => table.declared_name(ty),
                Value::Annotation(nested) => table.name(nested.class),
            };
            self.facts.add(rows::AnnotationValue { entity, annotation, element, value });
        }
    }

    /// `depth` is how many defaults it stands in.
    fn elements(&mut self, use_: Symbol, annotation: &Annotation, depth: u32) {
        self.consulted.note(annotation.class);
        self.values(use_, &annotation.elements, depth, if depth == 0 { sym!("written") } else { sym!("default") });
        if depth < DEFAULT_DEPTH_LIMIT {
            let mut defaults = self.table.defaults(annotation.class);
            defaults.retain(|(element, _)| !annotation.written.contains(element));
            self.values(use_, &defaults, depth + 1, sym!("default"));
        }
    }

    fn values(&mut self, use_: Symbol, values: &[(Symbol, Value)], depth: u32, origin: Symbol) {
        for (&(element, ref value), index) in values.chunk_by(|a, b| a.0 == b.0).flat_map(|items| items.iter().zip(0..))
        {
            let (value, origin) = match value {
                Value::Text(text) => (*text, origin),
                Value::Unresolved(text) => (*text, sym!("unresolved")),
                Value::Class(ty) => (self.table.declared_name(ty), origin),
                Value::Annotation(nested) => {
                    let inner = Symbol::intern(&format!("{use_}.{element}[{index}]"));
                    self.facts.add(rows::NestedAnnotation { use_: inner, annotation: self.table.name(nested.class) });
                    self.elements(inner, nested, depth);
                    (inner, origin)
                }
            };
            self.facts.add(rows::AnnotationElement { use_, element, index, value, origin });
        }
    }

    fn container(&self, class: ClassId) -> Option<ClassId> {
        self.consulted.note(class);
        self.table.container(class)
    }

    /// `user` is the class in whose file they stand.
    pub(super) fn compiled_annotations(
        &mut self,
        place: Place,
        user: ClassId,
        target: Target,
        own: &[classfile::Annotation],
    ) {
        self.compiled_annotation_uses(place, own);
        let annotations: Vec<Annotation> = own.iter().map(|it| self.table.compiled_annotation(user, it)).collect();
        self.annotate(place.entity, target, &annotations);
    }

    /// `component` is the `ElementType` of what has its annotations from a record's component.
    pub(super) fn source_annotations(
        &mut self,
        place: Place,
        scope: Scope,
        target: Target,
        written: &[source::Annotation],
        component: Option<Symbol>,
    ) {
        let (mut annotations, mut first_places) = (Vec::<Annotation>::new(), FxHashMap::default());
        for (annotation, line) in
            written.iter().filter_map(|it| Some((scope.annotation(it, self.consulted)?, it.ty.line)))
        {
            self.consulted.note(annotation.class);
            if component.is_some_and(|it| !self.table.passes_to(annotation.class, it)) {
                continue;
            }
            // The language wraps repetitions in their container (JLS 9.7.5).
            let first = *first_places.entry(annotation.class).or_insert(annotations.len());
            let Some((wrapper, class)) =
                annotations.get_mut(first).and_then(|it| Some((it, self.container(annotation.class)?)))
            else {
                annotations.push(annotation);
                continue;
            };
            if wrapper.class != class {
                let elements = vec![(sym!("value"), Value::Annotation(wrapper.clone()))];
                *wrapper = Annotation { class, elements, written: vec![sym!("value")] };
                self.class_use(Place { line, ..place }, class, sym!("annotation"));
            }
            wrapper.elements.push((sym!("value"), Value::Annotation(annotation)));
        }
        self.annotate(place.entity, target, &annotations);
    }
}
