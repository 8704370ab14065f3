//! Which methods a class has: inheritance, overriding, and the method of a functional interface.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::class::Method;
use super::hierarchy::Consulted;
use super::table::Table;
use super::ty::{ClassId, Type, VariableId};
use crate::java::source::{Flags, deeper};
use crate::symbol::Symbol;

impl Table<'_> {
    /// The methods of this name in the class and its supertypes, overridden ones too, nearest first.
    pub fn methods(&self, class: ClassId, name: Symbol, consulted: &Consulted) -> impl Iterator<Item = &Method> {
        consulted.note(class);
        let declared = self.ancestry(class).types.iter().flat_map(move |it| self.members(it.0).methods_named(name));
        declared.filter(move |method| {
            let is_of_interface_alone = method.is_static() && self.shape(method.owner).kind.is_interface();
            method.owner == class || (self.is_inherited(class, method.owner, method.flags) && !is_of_interface_alone)
        })
    }

    /// The same without those that are overridden, and with one for each signature that is inherited twice.
    pub fn overloads(&self, class: ClassId, name: Symbol, consulted: &Consulted) -> Vec<&Method> {
        let mut groups: Vec<SmallVec<[&Method; 4]>> = Vec::new();
        for method in self.methods(class, name, consulted) {
            let is_same =
                |other: &Method| other.owner != method.owner && self.have_same_signature(class, other, method);
            match groups.iter_mut().find(|group| is_same(group[0])) {
                Some(group) => group.push(method),
                None => groups.push(smallvec![method]),
            }
        }
        groups.iter().map(|group| self.preferred(group)).collect()
    }

    /// The method that a call means, of several with one signature, which stand in the order of an ancestry.
    ///
    /// Among abstract methods the language takes any that has the narrowest result. This takes the one that javac does.
    pub fn preferred<'m>(&self, same: &[&'m Method]) -> &'m Method {
        let is_of_class = |method: &Method| !self.shape(method.owner).kind.is_interface();
        let is_implemented = |method: &&Method| is_of_class(method) && !method.flags.has(Flags::ABSTRACT);
        let mut below_object = same.iter().filter(|method| method.owner != self.known.object);
        if same.len() == 1 || is_implemented(&same[0]) || below_object.any(is_implemented) {
            return same[0];
        }
        let hides =
            |lower: &Method, method: &Method| lower.owner != method.owner && self.inherits(lower.owner, method.owner);
        let mut left: Vec<&Method> =
            same.iter().copied().filter(|it| !same.iter().any(|lower| hides(lower, it))).collect();
        if left.len() > 1 {
            let mut ranks = FxHashMap::default();
            left.sort_by_cached_key(|it| {
                (!is_of_class(it), -self.rank(it.owner, &mut ranks), self.name(it.owner).as_str())
            });
            left.swap(0, 1);
        }
        let result = |method: &Method| self.erasure(&method.result).class();
        let is_narrowest = |method: &&&Method| {
            left.iter()
                .filter_map(|other| result(method).zip(result(other)))
                .all(|(own, other)| self.inherits(own, other))
        };
        let concrete = left.iter().find(|method| !method.flags.has(Flags::ABSTRACT));
        concrete.or_else(|| left.iter().find(is_narrowest)).or(left.first()).unwrap_or(&same[0])
    }

    /// The length of the longest path up the hierarchy.
    fn rank(&self, class: ClassId, known: &mut FxHashMap<ClassId, i32>) -> i32 {
        if let Some(&rank) = known.get(&class) {
            return rank;
        }
        known.insert(class, 0);
        let above =
            self.header(class).supertypes().filter_map(Type::class).map(|it| deeper(|| self.rank(it, known)) + 1);
        let rank = above.max().unwrap_or(0);
        known.insert(class, rank);
        rank
    }

    /// The erased parameters of `method` as a member of `view`, a type of its class.
    fn erased_parameters(&self, view: &Type, method: &Method) -> Vec<Type> {
        let bound = |&variable: &VariableId| self.erasure(&self.seen_from(view, &self.bound(variable)));
        let bounds: Vec<Type> = method.variables.iter().map(bound).collect();
        method.parameters.iter().map(|ty| self.seen_from(view, &ty.substitute(&method.variables, &bounds))).collect()
    }

    /// Whether the two have one signature as members of `class` (JLS 8.4.2).
    pub fn have_same_signature(&self, class: ClassId, method: &Method, other: &Method) -> bool {
        let as_member = |method: &Method| {
            let view = self.ancestry(class).types.iter().find(|ancestor| ancestor.0 == method.owner);
            view.map_or_else(|| method.parameters.to_vec(), |view| self.erased_parameters(&view.1, method))
        };
        method.parameters.len() == other.parameters.len()
            && (self.same_erasures(&method.parameters, &other.parameters)
                || self.same_erasures(&as_member(method), &as_member(other)))
    }

    /// The one abstract method of a functional interface (JLS 9.8).
    pub fn functional_method(&self, interface: ClassId, consulted: &Consulted) -> Option<&Method> {
        consulted.note(interface);
        if !self.shape(interface).kind.is_interface() {
            return None;
        }
        let methods = self.ancestry(interface).types.iter().flat_map(|ancestor| &self.members(ancestor.0).methods);
        let overrides = |lower: &Method, method: &Method| {
            let is_below = match lower.owner == self.known.object {
                true => lower.flags.has(Flags::PUBLIC),
                false => lower.owner != method.owner && self.inherits(lower.owner, method.owner),
            };
            is_below && self.have_same_signature(interface, lower, method)
        };
        let mut open = methods.filter(|method| {
            method.flags.has(Flags::ABSTRACT)
                && !self.methods(interface, method.name, consulted).any(|it| overrides(it, method))
        });
        let first = open.next()?;
        open.all(|other| other.name == first.name && self.have_same_signature(interface, first, other)).then_some(first)
    }
}
