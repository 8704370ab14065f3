//! Supertypes, erasure, access, and inherited members.

use std::cell::RefCell;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::class::{Ancestry, Field, Origin};
use super::table::Table;
use super::ty::{ClassId, Type, VariableId};
use crate::java::source::Flags;
use crate::symbol::Symbol;

/// More supertypes than this are not followed.
pub(super) const ANCESTOR_LIMIT: usize = 500;
/// A supertype that substitution has made larger than this is erased.
const SUPERTYPE_SIZE_LIMIT: usize = 500;

/// The classes whose members, inherited ones included, one file's facts depend on.
#[derive(Default)]
pub struct Consulted(RefCell<FxHashSet<ClassId>>);

impl Consulted {
    pub fn note(&self, class: ClassId) {
        self.0.borrow_mut().insert(class);
    }

    /// The inputs that declare those members, sorted.
    pub fn inputs(&self, table: &Table) -> Vec<usize> {
        let classes = self.0.borrow();
        let ancestors = classes.iter().flat_map(|&class| &table.ancestry(class).types);
        ancestors.filter_map(|ancestor| table.class(ancestor.0).input).sorted_unstable().dedup().collect()
    }
}

impl Table<'_> {
    /// The type of `this`.
    pub fn own_type(&self, class: ClassId) -> Type {
        let parameters = &self.shape(class).parameters;
        Type::Class(class, (!parameters.is_empty()).then(|| parameters.iter().copied().map(Type::Variable).collect()))
    }

    pub fn bound(&self, id: VariableId) -> Type {
        let variable = self.variable(id);
        if variable.bound.get().is_none() {
            self.header(variable.owner);
        }
        variable.bound.get().cloned().unwrap_or_else(|| self.object())
    }

    pub fn erasure(&self, ty: &Type) -> Type {
        match ty {
            Type::Class(class, _) => Type::plain(*class),
            Type::Array(element) => self.erasure(element).array(),
            Type::Variable(variable) => self.erasure(&self.bound(*variable)),
            Type::Capture(capture) => self.erasure(&capture.upper),
            Type::Extends(bound) => self.erasure(bound),
            Type::Intersection(parts) => self.erasure(&parts[0]),
            Type::Wildcard | Type::Super(_) | Type::Inferred(_) => self.object(),
            Type::Primitive(_) | Type::Null | Type::Unknown => ty.clone(),
        }
    }

    /// Two files may spell one missing class differently, as only one of them imports it by name.
    pub fn may_be_same(&self, a: ClassId, b: ClassId) -> bool {
        a == b || (self.is_missing(a) && self.is_missing(b) && self.shape(a).simple_name == self.shape(b).simple_name)
    }

    pub fn same_erasures(&self, these: &[Type], those: &[Type]) -> bool {
        let same = |(a, b): (&Type, &Type)| match (self.erasure(a), self.erasure(b)) {
            (Type::Class(a, _), Type::Class(b, _)) => self.may_be_same(a, b),
            (a, b) => a == b,
        };
        these.len() == those.len() && these.iter().zip(those).all(same)
    }

    pub fn is_raw(&self, ty: &Type) -> bool {
        matches!(ty, Type::Class(class, _) if ty.arguments().len() < self.shape(*class).parameters.len())
    }

    /// `declared`, a type in a declaration of the class of `view`, as it is for that type.
    pub fn seen_from(&self, view: &Type, declared: &Type) -> Type {
        match view {
            _ if self.is_raw(view) => self.erasure(declared),
            Type::Class(class, Some(arguments)) => declared.substitute(&self.shape(*class).parameters, arguments),
            _ => declared.clone(),
        }
    }

    pub fn ancestry(&self, class: ClassId) -> &Ancestry {
        self.class(class).ancestry.get_or_init(|| self.trace_ancestry(class))
    }

    /// Not remembered, and so safe to call while some header is still being resolved.
    pub(super) fn trace_ancestry(&self, class: ClassId) -> Ancestry {
        let mut types = vec![(class, self.own_type(class))];
        let add = |types: &mut Vec<(ClassId, Type)>, from: usize, declared: &Type| {
            let new =
                declared.class().filter(|&new| types.len() < ANCESTOR_LIMIT && types.iter().all(|it| it.0 != new));
            let ty = self.seen_from(&types[from].1, declared);
            types.extend(
                new.map(|new| (new, if ty.is_larger_than(SUPERTYPE_SIZE_LIMIT) { Type::plain(new) } else { ty })),
            );
        };
        for follows_interfaces in [false, true] {
            let mut next = 0;
            while let Some(&(ancestor, _)) = types.get(next) {
                let header = self.header(ancestor);
                let supertypes = if follows_interfaces { &header.interfaces } else { header.superclass.as_slice() };
                supertypes.iter().for_each(|declared| add(&mut types, next, declared));
                next += 1;
            }
        }
        let is_incomplete = types.len() == ANCESTOR_LIMIT
            || types.iter().any(|&(ancestor, _)| self.is_missing(ancestor) && ancestor != self.known.object);
        add(&mut types, 0, &self.object());
        Ancestry { types, is_incomplete }
    }

    pub fn inherits(&self, class: ClassId, ancestor: ClassId) -> bool {
        class == ancestor || self.ancestry(class).types.iter().any(|other| other.0 == ancestor)
    }

    /// The supertype of `ty` whose class is `ancestor`.
    pub fn as_super(&self, ty: &Type, ancestor: ClassId) -> Option<Type> {
        match ty {
            Type::Class(class, _) if *class == ancestor => Some(ty.clone()),
            Type::Class(class, _) => {
                let found = self.ancestry(*class).types.iter().find(|other| other.0 == ancestor)?;
                Some(self.seen_from(ty, &found.1))
            }
            Type::Variable(variable) => self.as_super(&self.bound(*variable), ancestor),
            Type::Capture(capture) => self.as_super(&capture.upper, ancestor),
            Type::Extends(bound) => self.as_super(bound, ancestor),
            Type::Intersection(parts) => parts.iter().find_map(|part| self.as_super(part, ancestor)),
            Type::Array(_) if [self.known.cloneable, self.known.serializable].contains(&ancestor) => {
                Some(Type::plain(ancestor))
            }
            _ => (ancestor == self.known.object && ty.primitive().is_none()).then(|| self.object()),
        }
    }

    /// The class and those around it, from the inside out.
    pub fn enclosing(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        std::iter::successors(Some(class), |&class| self.shape(class).outer)
    }

    /// Whether `class` has the member of `owner` that has these flags.
    pub fn is_inherited(&self, class: ClassId, owner: ClassId, flags: Flags) -> bool {
        class == owner
            || flags.has(Flags::PUBLIC | Flags::PROTECTED)
            || (!flags.has(Flags::PRIVATE) && self.shape(class).package == self.shape(owner).package)
    }

    /// JLS 6.6, for code in `from` and a member of `owner` that is reached through a `through`.
    pub fn is_accessible(&self, from: ClassId, through: ClassId, owner: ClassId, flags: Flags) -> bool {
        if flags.has(Flags::PUBLIC) {
            true
        } else if flags.has(Flags::PRIVATE) {
            self.enclosing(from).last() == self.enclosing(owner).last()
        } else {
            let may_use =
                |class| self.inherits(class, owner) && (flags.has(Flags::STATIC) || self.inherits(through, class));
            self.shape(from).package == self.shape(owner).package
                || (flags.has(Flags::PROTECTED) && self.enclosing(from).any(may_use))
        }
    }

    /// Searches the class and its supertypes, depth first. A member that is not inherited hides those above it.
    fn inherited<T>(&self, class: ClassId, declared: impl Fn(ClassId) -> Option<(T, Flags)>) -> Option<T> {
        let mut pending: SmallVec<[ClassId; 16]> = smallvec![class];
        let mut seen: SmallVec<[ClassId; 32]> = SmallVec::new();
        while let Some(owner) = pending.pop().filter(|_| seen.len() < ANCESTOR_LIMIT) {
            if seen.contains(&owner) {
                continue;
            }
            seen.push(owner);
            match declared(owner) {
                Some((member, flags)) if self.is_inherited(class, owner, flags) => return Some(member),
                Some(_) => {}
                None => pending.extend(self.header(owner).supertypes().rev().filter_map(Type::class)),
            }
        }
        None
    }

    pub fn member_class(&self, class: ClassId, name: Symbol) -> Option<ClassId> {
        self.inherited(class, |owner| {
            let member = self.shape(owner).member_classes.iter().find(|member| member.0 == name)?.1;
            Some((member, self.shape(member).flags))
        })
    }

    pub fn field(&self, class: ClassId, name: Symbol, consulted: &Consulted) -> Option<&Field> {
        consulted.note(class);
        self.inherited(class, |owner| self.members(owner).field(name).map(|field| (field, field.flags)))
    }

    /// The local classes and type variables that were in scope where a class was declared.
    pub(super) fn surroundings(&self, class: ClassId) -> &[(Symbol, Type)] {
        if let Origin::Local(locals) = &self.class(class).origin { locals } else { &[] }
    }
}
