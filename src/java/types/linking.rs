//! From the references in bytecode to the names in facts. `from` is the input that makes the reference.

use super::class::Method;
use super::hierarchy::Consulted;
use super::table::Table;
use super::ty::Type;
use crate::java::source::Flags;
use crate::symbol::Symbol;

impl Table<'_> {
    /// `name` is a binary name, a primitive type or an array of either.
    pub fn class_name(&self, from: usize, name: &str) -> Symbol {
        self.declared_name(&self.type_named(Some(from), name))
    }

    /// The method that the compiler chose, which `owner` may have inherited. `parameters` are erased.
    pub fn method_name(&self, from: usize, owner: &str, name: Symbol, parameters: &[Symbol]) -> Option<Symbol> {
        let class = self.type_named(Some(from), owner).class().unwrap_or(self.known.object);
        let parameters: Vec<Type> = parameters.iter().map(|name| self.type_named(Some(from), name.as_str())).collect();
        let declared =
            self.ancestry(class).types.iter().flat_map(|ancestor| self.members(ancestor.0).methods_named(name));
        let candidates = declared.filter(|method| method.owner == class || !method.is_constructor());
        let mut best: Option<&Method> = None;
        for method in
            candidates.filter(|it| self.same_erasures(&it.parameters, &parameters) || self.takes_any_arguments(it))
        {
            if best.is_none_or(|best| self.shape(best.owner).kind.is_interface() && self.is_below(method, best)) {
                best = Some(method);
            }
        }
        best.map(|method| self.method_fact_name(method))
    }

    fn is_below(&self, method: &Method, other: &Method) -> bool {
        method.owner != other.owner && self.inherits(method.owner, other.owner)
    }

    /// A signature polymorphic method (JLS 15.12.3).
    fn takes_any_arguments(&self, method: &Method) -> bool {
        method.flags.has(Flags::NATIVE)
            && method.flags.has(Flags::VARARGS)
            && self.shape(method.owner).package.as_str() == "java.lang.invoke"
    }

    pub fn field_name(&self, from: usize, owner: &str, name: Symbol) -> Option<Symbol> {
        let field = self.field(self.class_named(Some(from), owner), name, &Consulted::default())?;
        Some(self.field_fact_name(field))
    }
}
