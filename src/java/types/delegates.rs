//! The methods of Lombok's `@Delegate`. Unlike its other members, they depend on another class.

use super::class::{Delegate, Field, Method, Origin};
use super::table::Table;
use super::ty::{ClassId, Type};
use crate::java::source::{Annotation, ClassDecl, ElementValue, Flags};
use crate::symbol::sym;

fn delegates_of(class: &ClassDecl) -> impl Iterator<Item = (Delegate, &[Annotation])> {
    let fields = class.fields.iter().enumerate().map(|(at, it)| (Delegate::Field(at), it.flags, &it.annotations));
    let methods = class.methods.iter().enumerate().map(|(at, it)| (Delegate::Method(at), it.flags, &it.annotations));
    fields.chain(methods).filter(|member| member.1.has(Flags::DELEGATE)).map(|member| (member.0, &member.2[..]))
}

impl Table<'_> {
    /// For each delegate: the methods of its type, or of the `types` that it names, that the class lacks.
    pub(super) fn add_delegates(&self, owner: ClassId, class: &ClassDecl, fields: &[Field], methods: &mut Vec<Method>) {
        for (delegate, annotations) in delegates_of(class) {
            let (scope, mark) = (self.scope_of(owner), annotations.iter().find(|it| it.ty.name == sym!("Delegate")));
            let listed = |element| {
                let resolved =
                    |it: &ElementValue| if let ElementValue::Class(ty) = it { Some(scope.resolve(ty)) } else { None };
                Vec::from_iter(mark.iter().flat_map(|it| it.values(element)).filter_map(resolved))
            };
            let mut types = listed("types");
            types.extend(types.is_empty().then(|| match delegate {
                Delegate::Field(at) => fields[at].ty.clone(),
                Delegate::Method(at) => methods[at].result.clone(),
            }));
            let forwarders =
                |types: Vec<Type>| Vec::from_iter(types.iter().flat_map(|ty| self.forwarders(owner, delegate, ty)));
            let excluded = forwarders(listed("excludes"));
            for method in forwarders(types) {
                let is_same =
                    |it: &Method| it.name == method.name && self.same_erasures(&it.parameters, &method.parameters);
                let mut present = methods.iter().chain(&excluded).chain(&self.members(self.known.object).methods);
                if method.name != sym!("canEqual") && !present.any(is_same) {
                    methods.push(method);
                }
            }
        }
    }

    /// For each public method of `ty`, one of `owner` that calls it on the delegate.
    fn forwarders(&self, owner: ClassId, delegate: Delegate, ty: &Type) -> Vec<Method> {
        let Some(class) = ty.class().filter(|_| owner != self.known.object) else { return Vec::new() };
        // Lombok refuses a delegate that has delegates, and so its members are never waited for here.
        let has_delegates = |class: ClassId| match self.class(class).origin {
            Origin::Source(at) => delegates_of(self.declaration(class, at)).next().is_some(),
            _ => false,
        };
        let mut methods = Vec::new();
        for &(ancestor, _) in self.ancestry(class).types.iter().filter(|ancestor| !has_delegates(ancestor.0)) {
            let view = self.as_super(ty, ancestor).unwrap_or(Type::plain(ancestor));
            let is_offered = |it: &&Method| it.flags.has(Flags::PUBLIC) && !it.is_static() && !it.is_constructor();
            for target in self.members(ancestor).methods.iter().filter(is_offered) {
                let flags = Flags::PUBLIC | Flags::LOMBOK | (target.flags & Flags::VARARGS);
                let parameters = target.parameters.iter().map(|ty| self.seen_from(&view, ty)).collect();
                methods.push(Method {
                    variables: target.variables.clone(),
                    result: self.seen_from(&view, &target.result),
                    throws: target.throws.clone(),
                    delegate: Some((delegate, self.method_fact_name(target))),
                    ..Method::new(owner, target.name, flags, parameters)
                });
            }
        }
        methods
    }
}
