//! From the references in bytecode to the names in facts. `from` is the input that makes the reference.

use super::class::Method;
use super::compiled::type_named;
use super::hierarchy::Consulted;
use super::table::Table;
use super::ty::{ClassId, Type};
use crate::classfile::{self, Reference, method_descriptor, name_of};
use crate::java::source::Flags;
use crate::symbol::{Symbol, sym};

impl Table<'_> {
    /// `name` is a binary name, a primitive type or an array of either.
    pub fn linked_type(&self, from: usize, name: Symbol) -> Type {
        type_named(name.as_str(), |name| self.class_named(Some(from), name))
    }

    /// The input that declares the class, if one does.
    pub fn input_of(&self, class: ClassId) -> Option<usize> {
        self.class(class).input
    }

    /// The method that the compiler chose, and how many hidden parameters stand before its own.
    pub fn linked_method(&self, from: usize, reference: Reference) -> Option<(&Method, usize)> {
        let class = self.linked_type(from, reference.owner).class().unwrap_or(self.known.object);
        if reference.name == sym!("<init>")
            && let Some(file) = self.class_file(class)
        {
            // A private constructor is reached through one that the compiler adds, with more parameters.
            let fits = |(_, it): &(&Method, &classfile::Method)| {
                let start = it.descriptor.as_str().trim_end_matches(")V");
                it.name == reference.name && reference.descriptor.as_str().starts_with(start)
            };
            let constructors = self.members(class).methods.iter().zip(&file.methods).filter(fits);
            let (method, compiled) = constructors.max_by_key(|(_, it)| it.descriptor.as_str().len())?;
            let may_be_added = method.flags.has(Flags::PRIVATE) || compiled.descriptor == reference.descriptor;
            return may_be_added.then_some((method, compiled.hidden_before.into()));
        }
        let described = method_descriptor(reference.descriptor.as_str()).ok()?.parameters;
        let parameters: Vec<Type> = described.iter().map(|ty| self.linked_type(from, name_of(ty))).collect();
        let takes_outer = reference.name == sym!("<init>") && self.shape(class).outer.is_some();
        let hidden = usize::from(takes_outer && !self.shape(class).flags.has(Flags::STATIC));
        Some((self.declarer(class, reference.name, parameters.get(hidden..)?)?, hidden))
    }

    fn declarer(&self, class: ClassId, name: Symbol, parameters: &[Type]) -> Option<&Method> {
        let declared = self.ancestry(class).types.iter().flat_map(|it| self.members(it.0).methods_named(name));
        let candidates = declared.filter(|method| method.owner == class || !method.is_constructor());
        let mut fitting =
            candidates.filter(|it| self.same_erasures(&it.parameters, parameters) || self.takes_anything(it));
        let first = fitting.next()?;
        if !first.flags.has(Flags::ABSTRACT | Flags::DEFAULT) {
            return Some(first);
        }
        let inherited = fitting.filter(|it| !it.flags.has(Flags::STATIC | Flags::PRIVATE));
        Some(self.preferred(&Vec::from_iter([first].into_iter().chain(inherited))))
    }

    /// A signature polymorphic method (JLS 15.12.3).
    pub fn takes_anything(&self, method: &Method) -> bool {
        method.flags.has(Flags::NATIVE)
            && method.flags.has(Flags::VARARGS)
            && self.shape(method.owner).package.as_str() == "java.lang.invoke"
    }

    pub fn linked_field(&self, from: usize, reference: Reference) -> Option<Symbol> {
        let owner = self.class_named(Some(from), reference.owner.as_str());
        Some(self.field_fact_name(self.field(owner, reference.name, &Consulted::default())?))
    }
}
