//! Hashes of what one file's facts can depend on in other files. No line and no body goes into them.
//!
//! The facts of an unchanged file stay valid while the hierarchy's fingerprint does, and the members' fingerprint of
//! each input that it consulted.

use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::Xxh3Default;

use super::class::{ClassId, Origin, VariableId};
use super::table::Table;
use super::ty::Type;
use crate::symbol::Symbol;

impl Table<'_> {
    /// Which classes there are and in which modules, with their modifiers, type parameters and supertypes.
    pub fn hierarchy_fingerprint(&self, counts: impl Fn(ClassId) -> bool) -> u64 {
        let mut hasher = Xxh3Default::new();
        for module in self.modules {
            (module.name.as_str(), &module.dependencies).hash(&mut hasher);
        }
        for module in self.source_modules() {
            format!("{module:?}").hash(&mut hasher);
        }
        for (index, input) in self.inputs.iter().enumerate() {
            for class in self.classes_of(index).filter(|&class| counts(class)) {
                let shape = self.shape(class);
                (self.name(class).as_str(), input.module, input.is_library).hash(&mut hasher);
                (shape.kind, shape.nesting, shape.flags).hash(&mut hasher);
                self.hash_variables(shape.own_parameters(), &mut hasher);
                self.hash_types(self.header(class).supertypes(), &mut hasher);
            }
        }
        hasher.finish()
    }

    /// The classes that have been looked for in vain so far.
    pub fn missing_classes(&self) -> impl Iterator<Item = Symbol> {
        self.classes.iter().filter(|(_, class)| matches!(class.origin, Origin::Missing)).map(|(_, class)| class.name)
    }

    /// The fields, constants and methods of an input's classes.
    pub fn members_fingerprint(&self, input: usize) -> u64 {
        let mut hasher = Xxh3Default::new();
        for class in self.classes_of(input) {
            let members = self.members(class);
            (members.fields.len(), members.methods.len()).hash(&mut hasher);
            for field in &members.fields {
                (field.name.as_str(), field.flags, self.constant(field).map(ToString::to_string)).hash(&mut hasher);
                self.hash_types([&field.ty], &mut hasher);
            }
            for method in &members.methods {
                (method.name.as_str(), method.flags).hash(&mut hasher);
                self.hash_variables(&method.variables, &mut hasher);
                self.hash_types(method.parameters.iter().chain([&method.result]), &mut hasher);
                self.hash_types(&method.throws, &mut hasher);
            }
        }
        hasher.finish()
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
