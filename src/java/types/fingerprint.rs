//! Hashes of what one file's facts can depend on in other files, and which classes depend on which.
//! No line and no body goes into them.

use std::hash::{Hash, Hasher};
use std::sync::atomic::Ordering;

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::Xxh3Default;

use super::annotations::Value;
use super::table::{Input, Table};
use super::ty::{ClassId, Type, VariableId};
use crate::facts::hierarchy::reachable;
use crate::java::source::ClassKind;
use crate::symbol::Symbol;

impl Table<'_> {
    /// The modules of the build, and those that `module-info.java` files declare.
    pub fn modules_fingerprint(&self) -> u64 {
        let mut hasher = Xxh3Default::new();
        for module in self.modules {
            (module.name.as_str(), &module.dependencies, module.is_of_build).hash(&mut hasher);
        }
        for module in self.source_modules() {
            format!("{module:?}").hash(&mut hasher);
        }
        hasher.finish()
    }

    fn declared_classes(&self) -> impl Iterator<Item = (usize, ClassId)> {
        (0..self.inputs.len()).flat_map(|input| self.classes_of(input).map(move |class| (input, class)))
    }

    /// For each name that the inputs declare: where, and with which modifiers, type parameters and supertypes.
    pub fn class_fingerprints(&self) -> FxHashMap<Symbol, u64> {
        let mut fingerprints = FxHashMap::default();
        for (input, class) in self.declared_classes() {
            let (shape, mut hasher) = (self.shape(class), Xxh3Default::new());
            let fingerprint: &mut u64 = fingerprints.entry(self.name(class)).or_default();
            let Input { file, module, is_library, .. } = self.inputs[input];
            (*fingerprint, file.as_str(), module, is_library).hash(&mut hasher);
            (shape.kind, shape.nesting, shape.flags, shape.inherited_parameters).hash(&mut hasher);
            self.hash_variables(&shape.parameters, &mut hasher);
            self.hash_types(self.header(class).supertypes(), &mut hasher);
            *fingerprint = hasher.finish();
        }
        fingerprints
    }

    /// Adds the classes that have one of `classes` anywhere in their supertypes or bounds, and so on.
    pub fn with_dependents(&self, classes: FxHashSet<Symbol>) -> FxHashSet<Symbol> {
        let mut dependents = FxHashMap::<Symbol, Vec<Symbol>>::default();
        for (_, class) in self.declared_classes().filter(|_| !classes.is_empty()) {
            let bounds = self.shape(class).parameters.iter().map(|&variable| self.bound(variable));
            for ty in self.header(class).supertypes().cloned().chain(bounds) {
                self.for_each_name(&ty, &mut |name| dependents.entry(name).or_default().push(self.name(class)));
            }
        }
        reachable(classes, |class| dependents.remove(&class).unwrap_or_default()).collect()
    }

    /// Whether the input declares one of `classes`, or has one in the type of a member.
    pub fn mentions(&self, input: usize, classes: &FxHashSet<Symbol>) -> bool {
        let mut is_mentioned = false;
        let mut note = |name| is_mentioned |= classes.contains(&name);
        for class in self.classes_of(input) {
            note(self.name(class));
            let members = self.members(class);
            members.fields.iter().for_each(|field| self.for_each_name(&field.ty, &mut note));
            for method in &members.methods {
                let types = method.parameters.iter().chain(&method.throws).chain([&method.result]);
                types.for_each(|ty| self.for_each_name(ty, &mut note));
                method.variables.iter().for_each(|&variable| self.for_each_name(&self.bound(variable), &mut note));
            }
        }
        is_mentioned
    }

    fn for_each_name(&self, ty: &Type, visit: &mut impl FnMut(Symbol)) {
        ty.class().into_iter().for_each(|class| visit(self.name(class)));
        ty.parts().iter().for_each(|part| self.for_each_name(part, visit));
    }

    /// The classes that libraries or the language have named so far.
    pub fn named_outside(&self) -> impl Iterator<Item = Symbol> {
        let named = self.classes.iter().filter(|(_, class)| class.is_named_outside.load(Ordering::Relaxed));
        named.map(|(_, class)| class.name)
    }

    /// The fields, constants and methods of an input's classes.
    pub fn members_fingerprint(&self, input: usize) -> u64 {
        let mut hasher = Xxh3Default::new();
        for class in self.classes_of(input) {
            let members = self.members(class);
            (members.fields.len(), members.methods.len()).hash(&mut hasher);
            if self.shape(class).kind == ClassKind::Annotation {
                (self.targets(class), self.container(class).map(|it| self.name(it).as_str())).hash(&mut hasher);
                self.hash_elements(&self.defaults(class), &mut hasher);
            }
            for field in &members.fields {
                (field.name.as_str(), field.flags, self.constant(field).map(ToString::to_string)).hash(&mut hasher);
                self.hash_types([&field.ty], &mut hasher);
            }
            for method in &members.methods {
                (method.name.as_str(), method.flags, method.delegate.map(|(_, target)| target.as_str()))
                    .hash(&mut hasher);
                self.hash_variables(&method.variables, &mut hasher);
                self.hash_types(method.parameters.iter().chain([&method.result]), &mut hasher);
                self.hash_types(&method.throws, &mut hasher);
            }
        }
        hasher.finish()
    }

    fn hash_elements(&self, elements: &[(Symbol, Value)], hasher: &mut Xxh3Default) {
        for (element, value) in elements {
            (element.as_str(), std::mem::discriminant(value)).hash(hasher);
            match value {
                Value::Text(text) | Value::Unresolved(text) => text.as_str().hash(hasher),
                Value::Class(ty) => self.hash_types([ty], hasher),
                Value::Annotation(nested) => {
                    self.name(nested.class).as_str().hash(hasher);
                    nested.written.iter().for_each(|element| element.as_str().hash(hasher));
                    self.hash_elements(&nested.elements, hasher);
                }
            }
        }
        hasher.write_u8(u8::MAX);
    }

    fn hash_variables(&self, variables: &[VariableId], hasher: &mut Xxh3Default) {
        for &variable in variables {
            self.hash_types([&Type::Variable(variable), &self.bound(variable)], hasher);
        }
    }

    fn hash_types<'t>(&self, types: impl IntoIterator<Item = &'t Type>, hasher: &mut Xxh3Default) {
        for ty in types {
            std::mem::discriminant(ty).hash(hasher);
            match ty {
                Type::Primitive(primitive) => primitive.hash(hasher),
                Type::Class(class, _) => self.name(*class).as_str().hash(hasher),
                Type::Variable(variable) => self.variable(*variable).name.as_str().hash(hasher),
                _ => {}
            }
            self.hash_types(ty.parts(), hasher);
        }
        hasher.write_u8(u8::MAX);
    }
}
