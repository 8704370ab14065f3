//! `@Builder` and `@SuperBuilder`.

use super::super::LombokConfig;
use super::super::flags::Flags;
use super::super::lower::Lowerer;
use super::super::outline::{Annotation, ClassDecl, MethodDecl, NamedType, Primitive, TypeParameter, TypeRef};
use super::super::type_refs::{angled, join};
use super::accessors::capitalised;
use super::marks::Marks;
use super::model::{MemberClass, Property, Unless, own_type};
use super::singular::{adders, singular_of};
use crate::symbol::sym;

/// What one annotation makes.
struct Builder {
    classes: Vec<MemberClass>,
    /// What the class around them gains.
    entry_points: String,
}

/// One annotation, and the values that its builder collects.
struct Request<'r> {
    class: &'r ClassDecl,
    mark: &'r Annotation,
    properties: &'r [&'r Property],
    config: &'r LombokConfig,
}

impl Lowerer {
    pub(super) fn add_builders(&mut self, class: &mut ClassDecl, marks: &Marks, properties: &[Property]) {
        let (config, written_methods) = (&self.lombok.clone(), class.methods.len());
        let properties = &Vec::from_iter(properties.iter().filter(|property| property.is_settable_once()));
        if let Some(mark) = marks.get("Builder") {
            let builder = Request { class, mark, properties, config }.builder(None);
            self.add_builder(class, builder);
        }
        if let Some(mark) = marks.get("SuperBuilder") {
            let request = Request { class, mark, properties, config };
            let written = self.written_member(class, &request.class_name(class.name.as_str()));
            let builder = request.super_builder(written.map_or(&[], |(_, written)| &written.type_parameters));
            self.add_builder(class, builder);
        }
        for at in 0..written_methods {
            let method = &class.methods[at];
            let marks = self.marks(&method.annotations);
            let (Some(mark), Some(code)) = (marks.get("Builder"), method.code) else { continue };
            let locals = &self.bodies.locals[code.first_parameter.0 as usize..];
            let parameters = method.parameters.iter().zip(locals).map(|(parameter, local)| Property {
                name: local.name,
                ty: parameter.ty.clone(),
                flags: Flags::NONE,
                line: method.line,
                is_initialised: false,
                marks: self.marks(&parameter.annotations),
                style: Default::default(),
            });
            let parameters: Vec<Property> = parameters.collect();
            let builder =
                Request { class, mark, properties: &Vec::from_iter(&parameters), config }.builder(Some(method));
            self.add_builder(class, builder);
        }
    }

    fn add_builder(&mut self, class: &mut ClassDecl, Builder { classes, entry_points }: Builder) {
        self.add_to(class, &entry_points);
        classes.into_iter().for_each(|builder| self.add_member_class(class, builder));
    }
}

fn names(parameters: &[TypeParameter]) -> impl Iterator<Item = String> + Clone {
    parameters.iter().map(|parameter| parameter.name.to_string())
}

fn simple_name(ty: &TypeRef) -> String {
    if let TypeRef::Named(named) = ty { named.name.to_string() } else { capitalised(&ty.to_string()) }
}

fn unless_written(name: &str, parameters: Option<usize>, text: String) -> (Unless, String) {
    (Unless::Method(name.to_owned(), parameters), text)
}

impl Request<'_> {
    fn class_name(&self, product: &str) -> String {
        let configured = self.config.value("lombok.builder.className").unwrap_or("*Builder");
        self.mark.name("builderClassName").as_deref().unwrap_or(configured).replace('*', product)
    }

    fn build_method(&self) -> String {
        self.mark.setting("buildMethodName").unwrap_or("build".into())
    }

    /// `method` is the method or constructor that has the annotation, if the class has not.
    fn builder(&self, method: Option<&MethodDecl>) -> Builder {
        let (class, factory) = (self.class, method.filter(|method| method.name != sym!("<init>")));
        let (product, name, generics, creation) = match factory {
            Some(MethodDecl { result, name, flags, type_parameters, .. }) => {
                let keyword = if matches!(result, TypeRef::Primitive(Primitive::Void)) { "" } else { "return" };
                // The builder may have a method of the same name.
                let receiver = format!("{}{}", class.name, if flags.has(Flags::STATIC) { "" } else { ".this" });
                let creation = format!("{keyword} {receiver}.{name}");
                (result.to_string(), self.class_name(&simple_name(result)), type_parameters, creation)
            }
            None => {
                let creation = format!("return new {}", own_type(class));
                (own_type(class), self.class_name(class.name.as_str()), &class.type_parameters, creation)
            }
        };
        let (declared, ty) = (angled(generics), format!("{name}{}", angled(names(generics))));
        let modifier = if factory.is_some_and(|method| !method.flags.has(Flags::STATIC)) { "" } else { "static" };
        let access = self.mark.access("access", "public").unwrap_or("public");
        let inner_access = if access == "protected" { "public" } else { access };

        let mut members = self.setters(inner_access, &ty, "this");
        members.push((Unless::Constructor(Flags::NONE), "C() {}".into()));
        let arguments = join(self.properties.iter().map(|property| format!("this.{}", property.bare_name())), ", ");
        let thrown = method.filter(|it| !it.throws.is_empty()).map(|it| format!("throws {}", join(&it.throws, ", ")));
        let (build, thrown) = (self.build_method(), thrown.unwrap_or_default());
        let text = format!("{inner_access} {product} {build}() {thrown} {{ {creation}({arguments}); }}");
        members.push(unless_written(&build, None, text));

        let entry_points = self.builder_method(&format!("{access} {modifier} {declared}"), &ty, &ty)
            + &self.to_builder(access, &ty, &ty);
        let header = format!("{access} {modifier} class {name}{declared}");
        Builder { classes: vec![MemberClass { name, header, members }], entry_points }
    }

    /// `written` are the type parameters of the abstract builder, if it is written out.
    fn super_builder(&self, written: &[TypeParameter]) -> Builder {
        let (class, name, build) = (self.class, self.class_name(self.class.name.as_str()), self.build_method());
        let [c, b] = written.last_chunk().map_or(["C$", "B$"], |last| last.each_ref().map(|it| it.name.as_str()));
        let with = |own: &mut dyn Iterator<Item = String>, last: [&str; 2]| angled(own.chain(last.map(String::from)));
        let applied = |last| format!("{name}{}", with(&mut names(&class.type_parameters), last));
        let (product, any) = (own_type(class), applied(["?", "?"]));
        let bounds = [format!("{c} extends {product}"), format!("{b} extends {}", applied([c, b]))];
        let declared = with(&mut class.type_parameters.iter().map(TypeParameter::to_string), [&bounds[0], &bounds[1]]);
        let (extends, call) = match &class.superclass {
            Some(TypeRef::Named(parent)) => {
                let NamedType { name, arguments, .. } = &**parent;
                let arguments = with(&mut arguments.iter().map(TypeRef::to_string), [c, b]);
                (format!("extends {}.{}{arguments}", parent.dotted(), self.class_name(name.as_str())), "super(b);")
            }
            _ => Default::default(),
        };
        let mut members = self.setters("public", b, "self()");
        members.extend([
            unless_written(&build, Some(0), format!("public abstract {c} {build}();")),
            unless_written("self", Some(0), format!("protected abstract {b} self();")),
        ]);
        let header = format!("public static abstract class {name}{declared} {extends}");
        let mut classes = vec![MemberClass { name: name.clone(), header, members }];

        let mut entry_points = String::new();
        if !class.constructors().any(|it| matches!(&it.parameters[..], [only] if simple_name(&only.ty) == name)) {
            let copies =
                join(self.properties.iter().map(|it| format!("this.{} = b.{};", it.name, it.bare_name())), " ");
            entry_points = format!("protected C({any} b) {{ {call} {copies} }}");
        }
        if !class.flags.has(Flags::ABSTRACT) {
            let (generics, implementation) = (angled(&class.type_parameters), format!("{name}Impl"));
            let concrete = format!("{implementation}{}", angled(names(&class.type_parameters)));
            entry_points += &self.builder_method(&format!("public static {generics}"), &any, &concrete);
            entry_points += &self.to_builder("public", &any, &concrete);
            let members = vec![
                (Unless::Constructor(Flags::PRIVATE), "private C() {}".into()),
                unless_written("self", Some(0), format!("protected {concrete} self() {{ return this; }}")),
                unless_written(&build, None, format!("public {product} {build}() {{ return new {product}(this); }}")),
            ];
            let parent = format!("{name}{}", with(&mut names(&class.type_parameters), [&product, &concrete]));
            let header = format!("private static final class {implementation}{generics} extends {parent}");
            classes.push(MemberClass { name: implementation, header, members });
        }
        Builder { classes, entry_points }
    }

    fn builder_method(&self, modifiers: &str, result: &str, created: &str) -> String {
        let name = self.mark.setting("builderMethodName").unwrap_or("builder".into());
        let is_wanted = !name.is_empty() && !self.class.has_method(&name, None);
        if is_wanted { format!("{modifiers} {result} {name}() {{ return new {created}(); }}") } else { String::new() }
    }

    fn to_builder(&self, access: &str, result: &str, created: &str) -> String {
        let is_wanted = self.mark.is_set("toBuilder") && !self.class.has_method("toBuilder", Some(0));
        if is_wanted { format!("{access} {result} toBuilder() {{ return new {created}(); }}") } else { String::new() }
    }

    /// With the fields, and `toString`.
    fn setters(&self, access: &str, result: &str, itself: &str) -> Vec<(Unless, String)> {
        let prefix = self.mark.setting("setterPrefix").unwrap_or_default();
        let named = |name: &str| self.config.accessor_name(&prefix, name);
        let mut members = vec![unless_written("toString", Some(0), "public java.lang.String toString();".into())];
        for property in self.properties {
            let (name, ty) = (property.bare_name(), &property.ty);
            members.push((Unless::Field(name.to_owned()), format!("private {ty} {name};")));
            let mut method = |name: String, (parameters, statement): (String, String)| {
                let text = format!("{access} {result} {name}({parameters}) {{ {statement} return {itself}; }}");
                members.push(unless_written(&name, None, text));
            };
            let (Some(singular), TypeRef::Named(container)) = (property.marks.get("Singular"), ty) else {
                method(named(name), (format!("{ty} {name}"), format!("this.{name} = {name};")));
                continue;
            };
            let (one, several, clear) = adders(name, container);
            method(named(&singular.name("value").unwrap_or_else(|| singular_of(name))), one);
            method(named(name), several);
            method(self.config.accessor_name("clear", name), (String::new(), clear));
        }
        members
    }
}
