//! Annotations and their values. One on a parameter is only a use of its type.

use super::super::class::ClassId;
use super::super::scope::Scope;
use super::{Place, Writer};
use crate::classfile;
use crate::facts::rows;
use crate::java::source::{Annotation, ConstantExpr, ElementValue, Flags};
use crate::symbol::{Symbol, sym};

impl Writer<'_> {
    fn annotate(&mut self, entity: Symbol, class: ClassId, values: &[(Symbol, Symbol)]) {
        let annotation = self.table.name(class);
        self.facts.add(rows::Annotation { entity, annotation });
        for &(element, value) in values {
            self.facts.add(rows::AnnotationValue { entity, annotation, element, value });
        }
    }

    pub(super) fn compiled_annotations(
        &mut self,
        place: Place,
        annotations: &[classfile::Annotation],
        are_its_own: bool,
    ) {
        for annotation in annotations {
            let class = self.table.class_named(Some(self.input), annotation.class.as_str());
            self.class_use(place, class, sym!("annotation"));
            if are_its_own {
                self.annotate(place.entity, class, &annotation.values);
            }
        }
    }

    pub(super) fn source_annotations(
        &mut self,
        place: Place,
        scope: Scope,
        annotations: &[Annotation],
        are_its_own: bool,
    ) {
        for annotation in annotations {
            if let Some((class, values)) = self.read_annotation(place, scope, annotation).filter(|_| are_its_own) {
                self.annotate(place.entity, class, &values);
            }
        }
    }

    fn read_annotation(
        &mut self,
        place: Place,
        scope: Scope,
        annotation: &Annotation,
    ) -> Option<(ClassId, Vec<(Symbol, Symbol)>)> {
        let place = Place { line: annotation.ty.line, ..place };
        let class = scope.named(&annotation.ty).class()?;
        self.class_use(place, class, sym!("annotation"));
        let mut values = Vec::new();
        for (element, value) in &annotation.elements {
            let items = if let ElementValue::Array(items) = value { &items[..] } else { std::slice::from_ref(value) };
            values.extend(
                items
                    .iter()
                    .filter_map(|item| Some((*element, self.read_value(place, scope, (class, *element), item)?))),
            );
        }
        Some((class, values))
    }

    fn read_value(
        &mut self,
        place: Place,
        scope: Scope,
        element: (ClassId, Symbol),
        value: &ElementValue,
    ) -> Option<Symbol> {
        let table = self.table;
        let expression = match value {
            ElementValue::Constant(expression) => expression,
            ElementValue::Annotation(nested) => return Some(table.name(self.read_annotation(place, scope, nested)?.0)),
            ElementValue::Array(_) => return None,
            ElementValue::Class(written) => {
                let ty = scope.resolve(written);
                self.type_use(place, &ty, sym!("class-literal"));
                return table.type_name(&ty);
            }
        };
        self.constant_uses(place, scope, expression);
        let declared = table.methods(element.0, element.1, self.consulted).next().map(|method| &method.result);
        let primitive = declared.and_then(|ty| ty.parts().first().unwrap_or(ty).primitive());
        if let Some(constant) = scope.evaluate(expression, primitive, self.consulted) {
            return Some(Symbol::intern(&constant.to_string()));
        }
        let ConstantExpr::Name(named) = expression else { return None };
        match scope.field_named(named, self.consulted) {
            Some(field) => field.flags.has(Flags::ENUM_CONSTANT).then(|| table.field_fact_name(field)),
            // The constant of a missing class still has a name.
            None => {
                let owner = match &named.qualifier {
                    Some(qualifier) => scope.named(qualifier).class(),
                    None => table.static_imports(self.input, named.name, false).next(),
                };
                Some(Symbol::intern(&format!("{}#{}", table.name(owner?), named.name)))
            }
        }
    }
}
