//! Classes that come from source.

use std::sync::atomic::Ordering;

use super::class::{Field, Header, Members, Method, Origin, Shape};
use super::file_scope::FileScope;
use super::scope::Scope;
use super::table::Table;
use super::ty::{ClassId, Type, VariableId};
use crate::java::source::{ClassDecl, FieldDecl, Flags, MethodDecl, Nesting, TypeParameter, deeper};
use crate::symbol::{Symbol, sym};

impl Table<'_> {
    pub(super) fn declaration(&self, class: ClassId, at: usize) -> &ClassDecl {
        &self.outline(self.scope_of(class).input).classes[at]
    }

    pub(super) fn shape_source_classes(&self, declarations: &[ClassDecl], file: &FileScope, package: Symbol) {
        let ids: Vec<ClassId> = file.classes().collect();
        let mut outers = vec![None; ids.len()];
        for (at, declaration) in declarations.iter().enumerate() {
            let members = declaration.member_classes.iter().map(|&member| {
                outers[member as usize] = Some(ids[at]);
                (declarations[member as usize].name, ids[member as usize])
            });
            let (member_classes, outer) = (members.collect(), outers[at]);
            self.set_shape(ids[at], declaration, Shape { package, outer, member_classes, ..Shape::default() });
        }
    }

    /// `around` has its package, and the classes around it and in it.
    fn set_shape(&self, id: ClassId, from: &ClassDecl, around: Shape) {
        let ClassDecl { name: simple_name, kind, nesting, flags, .. } = *from;
        let mut shape = Shape { simple_name, kind, nesting, flags, ..around };
        self.add_parameters(id, &mut shape, from.type_parameters.iter().map(|parameter| parameter.name));
        self.class(id).shape.get_or_init(|| shape);
    }

    /// Enters `declarations[index]`, a class in a body, and its member classes; `ids` has a place for each.
    /// An anonymous class comes with its supertype and the parameters of its constructor.
    pub fn declare_local(
        &self,
        scope: Scope,
        declarations: &[ClassDecl],
        index: usize,
        anonymous: Option<(Type, Box<[Type]>)>,
        ids: &mut [Option<ClassId>],
    ) -> ClassId {
        let outer = scope.class;
        let suffix = self.name(outer).as_str().find('@').map_or("", |at| &self.name(outer).as_str()[at..]);
        let enter = |index: usize, locals: &[(Symbol, Type)], ids: &mut [Option<ClassId>]| {
            let name = Symbol::intern(&format!("{}{suffix}", declarations[index].binary_name));
            *ids[index].insert(self.add_class(name, Origin::Local(locals.into()), Some(scope.input)))
        };
        let mut entered = vec![(index, enter(index, scope.locals, ids), outer)];
        let mut next = 0;
        while let Some(&(index, id, outer)) = entered.get(next) {
            next += 1;
            let members = declarations[index].member_classes.iter().map(|&member| {
                let class = enter(member as usize, &[], ids);
                entered.push((member as usize, class, id));
                (declarations[member as usize].name, class)
            });
            let (member_classes, package, outer) = (members.collect(), self.shape(outer).package, Some(outer));
            self.set_shape(id, &declarations[index], Shape { package, outer, member_classes, ..Shape::default() });
        }
        let (mut supertype, mut constructor) = anonymous.unzip();
        entered.iter().for_each(|&(index, id, _)| self.resolve_header(id, &declarations[index], supertype.take()));
        for &(index, id, _) in &entered {
            let members = self.source_members(id, &declarations[index], constructor.take());
            self.class(id).members.get_or_init(|| members);
        }
        entered[0].1
    }

    pub(super) fn resolve_header(&self, id: ClassId, declaration: &ClassDecl, of_anonymous: Option<Type>) {
        if self.class(id).is_in_progress.swap(true, Ordering::Relaxed) {
            return;
        }
        let scope = self.header_of(id);
        let resolve = |ty| Some(deeper(|| scope.resolve(ty))).filter(|ty| ty.class().is_some_and(|class| class != id));
        let mut header = Header {
            superclass: declaration.superclass.as_ref().and_then(resolve),
            interfaces: declaration.interfaces.iter().filter_map(resolve).collect(),
        };
        match of_anonymous {
            Some(ty @ Type::Class(class, _)) if self.shape(class).kind.is_interface() => header.interfaces.push(ty),
            Some(ty @ Type::Class(..)) => header.superclass = Some(ty),
            _ => {}
        }
        if !declaration.kind.is_interface() && declaration.binary_name != sym!("java.lang.Object") {
            header.superclass.get_or_insert_with(|| self.object());
        }
        self.class(id).header.get_or_init(|| header);
        self.resolve_bounds(scope, self.shape(id).own_parameters(), &declaration.type_parameters);
    }

    fn resolve_bounds(&self, scope: Scope, variables: &[VariableId], parameters: &[TypeParameter]) {
        let bounds = parameters.iter().map(|parameter| parameter.bounds.iter().map(|it| scope.resolve(it)).collect());
        self.set_bounds(variables, bounds);
    }

    pub(super) fn set_bounds(&self, variables: &[VariableId], bounds: impl Iterator<Item = Vec<Type>>) {
        for (&variable, mut bounds) in variables.iter().zip(bounds) {
            // `T extends T`, directly or not, does not compile, and must not hang us.
            bounds.retain(|bound| !self.leads_to(bound, variable));
            let bound = if bounds.is_empty() { self.object() } else { Type::intersection(bounds) };
            self.variable(variable).bound.get_or_init(|| bound);
        }
    }

    fn leads_to(&self, bound: &Type, variable: VariableId) -> bool {
        match bound {
            Type::Variable(other) => {
                *other == variable
                    || self.variable(*other).bound.get().is_some_and(|next| self.leads_to(next, variable))
            }
            Type::Class(..) => false,
            _ => bound.parts().iter().any(|part| self.leads_to(part, variable)),
        }
    }

    pub(super) fn source_members(
        &self,
        id: ClassId,
        declaration: &ClassDecl,
        constructor: Option<Box<[Type]>>,
    ) -> Members {
        let scope = self.scope_of(id);
        let field = |field: &FieldDecl| Field {
            initialiser: field.constant.clone(),
            ..Field::new(id, field.name, field.flags, scope.resolve(&field.ty))
        };
        let fields: Vec<Field> = declaration.fields.iter().map(field).collect();
        let mut methods: Vec<Method> = declaration.methods.iter().map(|it| self.source_method(id, scope, it)).collect();
        if declaration.nesting == Nesting::Anonymous {
            methods.push(Method::new(id, sym!("<init>"), Flags::IMPLICIT, constructor.unwrap_or_default()));
        }
        self.add_delegates(id, declaration, &fields, &mut methods);
        Members::new(fields, methods)
    }

    fn source_method(&self, owner: ClassId, scope: Scope, method: &MethodDecl) -> Method {
        let variables: Box<[VariableId]> =
            method.type_parameters.iter().map(|it| self.add_variable(it.name, owner)).collect();
        let locals = self.named_variables(&variables);
        let scope = Scope { locals: &locals, ..scope };
        self.resolve_bounds(scope, &variables, &method.type_parameters);
        let parameters = method.parameters.iter().map(|parameter| scope.resolve(&parameter.ty)).collect();
        let (result, throws) =
            (scope.resolve(&method.result), method.throws.iter().map(|ty| scope.resolve(ty)).collect());
        Method { variables, result, throws, ..Method::new(owner, method.name, method.flags, parameters) }
    }

    pub fn named_variables(&self, variables: &[VariableId]) -> Vec<(Symbol, Type)> {
        variables.iter().map(|&variable| (self.variable(variable).name, Type::Variable(variable))).collect()
    }
}
