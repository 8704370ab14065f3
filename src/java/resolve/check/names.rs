//! Simple and qualified names: variables before types, and types before packages (JLS 6.5).

use super::super::attribution::Target;
use super::Checker;
use super::model::Entry;
use crate::java::source::{Expr, ExprId, Flags, deeper};
use crate::java::types::{ClassId, Field, Qualifier, Type};
use crate::symbol::{Symbol, sym};

/// A longer chain of unknown names is taken for fields, so that its text is not copied at each dot.
const PACKAGE_LENGTH_LIMIT: usize = 1000;

pub enum Meaning {
    Value(Type),
    Type(Type),
    /// Or a name that could not be resolved.
    Package(String),
}

/// By convention: `Name`, but not `name` or `NAME`.
fn looks_like_class(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && (name.contains(char::is_lowercase) || name.len() == 1)
}

impl<'t> Checker<'t> {
    /// What stands before a dot or `::`.
    pub(super) fn qualifier(&mut self, id: ExprId) -> Meaning {
        match self.meaning(id, true) {
            Meaning::Package(_) => Meaning::Value(self.unresolved_field(id)),
            meaning => meaning,
        }
    }

    /// The type of a name that must be a variable.
    pub(super) fn variable(&mut self, id: ExprId) -> Type {
        match self.meaning(id, false) {
            Meaning::Value(ty) => ty,
            Meaning::Type(_) | Meaning::Package(_) => self.unresolved_field(id),
        }
    }

    fn unresolved_field(&mut self, id: ExprId) -> Type {
        self.found[id] = Target::UnresolvedField;
        Type::Unknown
    }

    fn meaning(&mut self, id: ExprId, may_be_type: bool) -> Meaning {
        match self.bodies[id] {
            Expr::Name { name, .. } => {
                if let Some(ty) = self.simple_variable(id, name) {
                    return Meaning::Value(ty);
                }
                let meaning = self.type_or_package(id, None, name, may_be_type);
                if !matches!(meaning, Meaning::Type(_)) {
                    self.note_import(id, name, None);
                }
                meaning
            }
            Expr::Select { target, name, .. } => match deeper(|| self.meaning(target, true)) {
                Meaning::Value(ty) => {
                    let field = self.select(id, &ty, name).unwrap_or_else(|| self.unresolved_field(id));
                    self.note_qualifier(id, self.table.erasure(&ty).class());
                    Meaning::Value(field)
                }
                Meaning::Type(owner) => {
                    // A missing class is reported where it is named.
                    let class = owner.class().filter(|&class| !self.table.is_missing(class));
                    let meaning = match self.select(id, &owner, name) {
                        Some(ty) => Meaning::Value(ty),
                        None => self.type_or_package(id, Some(Qualifier::Type(owner)), name, may_be_type),
                    };
                    self.note_qualifier(id, class);
                    meaning
                }
                Meaning::Package(path) => self.type_or_package(id, Some(Qualifier::Package(path)), name, may_be_type),
            },
            Expr::Type(ref written) => self.as_type(id, self.resolve(written)),
            _ => Meaning::Value(self.expression(id)),
        }
    }

    /// `id` has been looked up in `class`.
    fn note_qualifier(&mut self, id: ExprId, class: Option<ClassId>) {
        let declarer = match self.found[id] {
            Target::Field { field, .. } => Some(field.owner),
            Target::Type(Type::Class(member, _)) => self.table.shape(member).outer,
            _ => None,
        };
        if let Some(class) = class.filter(|&class| Some(class) != declarer && class != self.environment.class) {
            self.found.qualifiers.insert(id, class);
        }
    }

    fn note_import(&mut self, id: ExprId, name: Symbol, field: Option<&Field>) {
        self.note_qualifier(id, self.scope().importer(name, field, self.consulted));
    }

    /// Whether the last part of `path`, which means nothing that can be seen, is a missing class. One in capitals is a
    /// class if the first part cannot be a field.
    fn is_missing_class(&self, path: &str, name: Symbol) -> bool {
        let first = || Symbol::intern(path.split('.').next().unwrap_or(path));
        looks_like_class(name.as_str())
            || (name.as_str().starts_with(char::is_uppercase) && !self.scope().may_hide_field(first()))
    }

    fn type_or_package(
        &mut self,
        id: ExprId,
        qualifier: Option<Qualifier>,
        name: Symbol,
        may_be_type: bool,
    ) -> Meaning {
        if !may_be_type {
            return Meaning::Package(String::new());
        }
        let scope = self.scope();
        match (scope.select(qualifier.as_ref(), name), qualifier) {
            (Some(Qualifier::Type(ty)), _) => self.as_type(id, scope.with_arguments(ty, &[])),
            (Some(Qualifier::Package(path)), _) if self.is_missing_class(&path, name) => {
                self.as_type(id, Type::plain(scope.missing(&path)))
            }
            (Some(Qualifier::Package(path)), _) if path.len() < PACKAGE_LENGTH_LIMIT => Meaning::Package(path),
            (None, Some(Qualifier::Type(Type::Class(outer, _)))) if looks_like_class(name.as_str()) => {
                self.as_type(id, Type::plain(scope.missing_member(outer, name.as_str())))
            }
            _ => Meaning::Value(self.unresolved_field(id)),
        }
    }

    fn as_type(&mut self, id: ExprId, ty: Type) -> Meaning {
        self.found[id] = Target::Type(ty.clone());
        Meaning::Type(ty)
    }

    fn simple_variable(&mut self, id: ExprId, name: Symbol) -> Option<Type> {
        let table = self.table;
        let lexical = self.in_scope().find_map(|entry| match entry {
            Entry::Local(declared, local) => {
                (declared == name).then(|| (Target::Local(local), self.found[local].ty.clone()))
            }
            Entry::Class(class) => {
                let field = table.field(class, name, self.consulted)?;
                let this = Some(class).filter(|_| !field.flags.has(Flags::STATIC));
                let ty = if field.owner == class {
                    field.ty.clone()
                } else {
                    self.field_type(&table.own_type(class), field)
                };
                Some((Target::Field { field, this }, ty))
            }
        });
        if let Some((target, ty)) = lexical {
            self.found[id] = target;
            return Some(ty);
        }
        let field = table.scope_of(self.environment.class).imported_field(name, self.consulted)?;
        self.found[id] = Target::Field { field, this: None };
        self.note_import(id, name, Some(field));
        Some(field.ty.clone())
    }

    /// The type of the field `name` of an `owner`.
    pub(super) fn select(&mut self, id: ExprId, owner: &Type, name: Symbol) -> Option<Type> {
        let (target, ty) = self.solver.views(owner).iter().find_map(|view| match view {
            Type::Class(class, _) => {
                let field = self.table.field(*class, name, self.consulted)?;
                Some((Target::Field { field, this: None }, self.field_type(view, field)))
            }
            _ => (name == sym!("length")).then_some((Target::ArrayLength, Type::INT)),
        })?;
        self.found[id] = target;
        Some(ty)
    }

    pub(super) fn field_type(&self, site: &Type, field: &Field) -> Type {
        let is_generic = !field.flags.has(Flags::STATIC) && !self.table.shape(field.owner).parameters.is_empty();
        let view = is_generic.then(|| self.table.as_super(site, field.owner)).flatten();
        view.map_or_else(|| field.ty.clone(), |view| self.solver.bounded(self.table.seen_from(&view, &field.ty)))
    }

    /// The class that `Outer` means in `Outer.this` or `Outer.super`.
    fn qualifying_class(&mut self, qualifier: Option<ExprId>) -> Option<ClassId> {
        let Some(qualifier) = qualifier else { return Some(self.environment.class) };
        let outer = |&id: &ExprId| if let Expr::Select { target, .. } = self.bodies[id] { Some(target) } else { None };
        let name = |id: ExprId| match self.bodies[id] {
            Expr::Select { name, .. } | Expr::Name { name, .. } => Some(name),
            _ => None,
        };
        let path: Vec<Symbol> = std::iter::successors(Some(qualifier), outer).map(name).collect::<Option<_>>()?;
        let scope = self.scope();
        match path.iter().rev().try_fold(None, |outer, &name| scope.select(outer.as_ref(), name).map(Some))?? {
            Qualifier::Type(ty) => ty.class(),
            Qualifier::Package(_) => None,
        }
    }

    pub(super) fn this(&mut self, id: ExprId, qualifier: Option<ExprId>) -> Option<Type> {
        let class = self.qualifying_class(qualifier)?;
        self.found[id] = Target::This(class);
        Some(self.table.own_type(class))
    }

    pub(super) fn superclass(&mut self, id: ExprId, qualifier: Option<ExprId>) -> Option<Type> {
        let (table, current) = (self.table, self.environment.class);
        self.found[id] = Target::This(current);
        let class = self.qualifying_class(qualifier)?;
        if table.enclosing(current).all(|outer| outer != class) || table.shape(class).kind.is_interface() {
            return table.as_super(&table.own_type(current), class);
        }
        self.found[id] = Target::This(class);
        table.header(class).superclass.clone()
    }
}
