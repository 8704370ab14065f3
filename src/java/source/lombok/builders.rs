//! `@Builder` and `@SuperBuilder`.

use rustc_hash::FxHashMap;

use super::super::flags::Flags;
use super::super::lower::Lowerer;
use super::super::outline::{Annotation, ClassDecl, MethodDecl, NamedType, Primitive, TypeParameter, TypeRef};
use super::super::type_refs::{angled, join};
use super::accessors::capitalised;
use super::{Marks, Property, own_type};
use crate::symbol::sym;

/// The members of one builder class, each with the name and the number of parameters that a written one would have.
type Members = Vec<(String, usize, String)>;

struct Builder {
    name: String,
    header: String,
    members: Members,
    /// What the class with the annotation gains.
    entry_points: String,
}

impl Lowerer {
    pub(super) fn add_builders(&mut self, class: &mut ClassDecl, marks: &Marks, properties: &[Property]) {
        let fields: Vec<&Property> = properties.iter().filter(|property| property.is_settable_once()).collect();
        let mut builders = Vec::new();
        let naming = &self.lombok.value("lombok.builder.className").unwrap_or("*Builder".into());
        builders.extend(marks.get("Builder").map(|mark| builder(class, mark, None, &fields, naming)));
        builders.extend(marks.get("SuperBuilder").map(|mark| super_builder(class, mark, &fields, naming)));
        for method in &class.methods {
            let (marks, Some(code)) = (self.marks(&method.annotations), method.code) else { continue };
            let Some(mark) = marks.get("Builder") else { continue };
            let locals = &self.bodies.locals[code.first_parameter.0 as usize..];
            let parameters = method.parameters.iter().zip(locals).map(|(parameter, local)| Property {
                name: local.name,
                ty: parameter.ty.clone(),
                flags: Flags::NONE,
                line: method.line,
                is_initialised: false,
                marks: self.marks(&parameter.annotations),
            });
            let parameters: Vec<Property> = parameters.collect();
            builders.push(builder(class, mark, Some(method), &Vec::from_iter(&parameters), naming));
        }
        builders.into_iter().for_each(|builder| self.add_builder(class, builder));
    }

    /// A builder class that is written out in part gains only what it lacks.
    fn add_builder(&mut self, class: &mut ClassDecl, Builder { name, header, members, entry_points }: Builder) {
        self.supply(class, Flags::LOMBOK, class.line, &entry_points);
        let classes = self.classes();
        let Some(&index) = class.member_classes.iter().find(|&&at| classes[at as usize].name.as_str() == name) else {
            let members = join(members.iter().map(|member| &member.2), " ");
            return self.supply(class, Flags::LOMBOK, class.line, &format!("{header} {{ {members} }}"));
        };
        let placeholder = classes[index as usize].without_members();
        let mut written = std::mem::replace(&mut classes[index as usize], placeholder);
        let is_lacking = |(name, parameters, _): &&(String, usize, String)| match *parameters {
            FIELD => written.fields.iter().all(|field| field.name.as_str() != name),
            _ if name == "<init>" => false,
            parameters => !written.declares(name, parameters),
        };
        let text = join(members.iter().filter(is_lacking).map(|member| &member.2), " ");
        self.enclosing.push((written.binary_name, FxHashMap::default()));
        self.supply(&mut written, Flags::LOMBOK, class.line, &text);
        self.enclosing.pop();
        self.classes()[index as usize] = written;
    }
}

/// In place of a number of parameters.
const FIELD: usize = usize::MAX;

fn names(parameters: &[TypeParameter]) -> impl Iterator<Item = String> + Clone {
    parameters.iter().map(|parameter| parameter.name.to_string())
}

/// `naming` is the builder class's name, with `*` for that of what it builds.
fn builder(
    class: &ClassDecl,
    mark: &Annotation,
    method: Option<&MethodDecl>,
    properties: &[&Property],
    naming: &str,
) -> Builder {
    let factory = method.filter(|method| method.name != sym!("<init>"));
    let arguments = join(properties.iter().map(|property| format!("this.{}", property.name)), ", ");
    let (product, stem, generics, creation) = match factory {
        Some(MethodDecl { result, name, type_parameters, .. }) => {
            let stem = if let TypeRef::Named(named) = result { named.name.to_string() } else { result.to_string() };
            let keyword = if matches!(result, TypeRef::Primitive(Primitive::Void)) { "" } else { "return" };
            (result.to_string(), capitalised(&stem), type_parameters, format!("{keyword} {name}"))
        }
        None => {
            (own_type(class), class.name.to_string(), &class.type_parameters, format!("return new {}", own_type(class)))
        }
    };
    let name = mark.setting("builderClassName").filter(|name| !name.is_empty()).unwrap_or(naming.replace('*', &stem));
    let (declared, ty) = (angled(generics), format!("{name}{}", angled(names(generics))));
    let modifier = if factory.is_some_and(|method| !method.flags.has(Flags::STATIC)) { "" } else { "static" };
    let access = mark.access("access").unwrap_or("public");
    let mut members = setters(mark, properties, &ty, "this");
    members.push(("<init>".into(), 0, "C() {}".into()));
    let build = mark.setting("buildMethodName").unwrap_or("build".into());
    members.push((build.clone(), 0, format!("{access} {product} {build}() {{ {creation}({arguments}); }}")));
    let body = format!("{{ return new {ty}(); }}");
    let entry_points = entry_points(class, mark, &format!("{access} {modifier} {declared}"), &ty, &body);
    Builder { header: format!("{access} {modifier} class {name}{declared}"), name, members, entry_points }
}

fn super_builder(class: &ClassDecl, mark: &Annotation, properties: &[&Property], naming: &str) -> Builder {
    let name = naming.replace('*', class.name.as_str());
    let with = |own: &mut dyn Iterator<Item = String>, last: [&str; 2]| angled(own.chain(last.map(String::from)));
    let applied = |last| format!("{name}{}", with(&mut names(&class.type_parameters), last));
    let bounds = [format!("C$ extends {}", own_type(class)), format!("B$ extends {}", applied(["C$", "B$"]))];
    let declared = with(&mut class.type_parameters.iter().map(TypeParameter::to_string), [&bounds[0], &bounds[1]]);
    let (extends, call) = match &class.superclass {
        Some(TypeRef::Named(parent)) => {
            let NamedType { name, arguments, .. } = &**parent;
            let arguments = with(&mut arguments.iter().map(TypeRef::to_string), ["C$", "B$"]);
            (format!("extends {}.{}{arguments}", parent.dotted(), naming.replace('*', name.as_str())), "super(b);")
        }
        _ => Default::default(),
    };
    let mut members = setters(mark, properties, "B$", "self()");
    let build = mark.setting("buildMethodName").unwrap_or("build".into());
    members.push((build.clone(), 0, format!("public abstract C$ {build}();")));
    members.push(("self".into(), 0, "protected abstract B$ self();".into()));
    let any = applied(["?", "?"]);
    let copies = join(properties.iter().map(|property| format!("this.{0} = b.{0};", property.name)), " ");
    let mut entry_points = format!("protected C({any} b) {{ {call} {copies} }}");
    if !class.flags.has(Flags::ABSTRACT) {
        let (generics, product) = (angled(&class.type_parameters), own_type(class));
        let concrete = format!("{name}Impl{}", angled(names(&class.type_parameters)));
        let body = format!("{{ return new {concrete}(); }}");
        entry_points += &self::entry_points(class, mark, &format!("public static {generics}"), &any, &body);
        entry_points += &format!(
            "private static final class {name}Impl{generics} extends {name}{} {{ private C() {{}}
                protected {concrete} self() {{ return this; }}
                public {product} {build}() {{ return new {product}(this); }} }}",
            with(&mut names(&class.type_parameters), [&product, &concrete])
        );
    }
    members.push(("<init>".into(), 0, "public C() {}".into()));
    Builder { header: format!("public static abstract class {name}{declared} {extends}"), name, members, entry_points }
}

fn entry_points(class: &ClassDecl, mark: &Annotation, modifiers: &str, ty: &str, body: &str) -> String {
    let name = mark.setting("builderMethodName").unwrap_or("builder".into());
    let mut text = String::new();
    if !name.is_empty() && !class.declares(&name, 0) {
        text += &format!("{modifiers} {ty} {name}() {body}");
    }
    if mark.is_set("toBuilder") && !class.declares("toBuilder", 0) {
        text += &format!("public {ty} toBuilder() {body}");
    }
    text
}

fn setters(mark: &Annotation, properties: &[&Property], result: &str, itself: &str) -> Members {
    let prefix = mark.setting("setterPrefix").unwrap_or_default();
    let named = |name: &str| if prefix.is_empty() { name.to_owned() } else { format!("{prefix}{}", capitalised(name)) };
    let mut members = vec![("toString".into(), 0, "public java.lang.String toString();".into())];
    for Property { name, ty, marks, .. } in properties {
        members.push((name.to_string(), FIELD, format!("private {ty} {name};")));
        let mut method = |name: String, parameters: &[String], body: String| {
            let text = format!("public {result} {name}({}) {{ {body} return {itself}; }}", parameters.join(", "));
            members.push((name, parameters.len(), text));
        };
        let (Some(singular), TypeRef::Named(container)) = (marks.get("Singular"), ty) else {
            method(named(name.as_str()), &[format!("{ty} {name}")], format!("this.{name} = {name};"));
            continue;
        };
        let item = |at: usize| match container.arguments.get(at) {
            Some(TypeRef::Extends(bound)) => bound.to_string(),
            Some(ty @ (TypeRef::Named(_) | TypeRef::Array(_))) => ty.to_string(),
            _ => "java.lang.Object".into(),
        };
        let one = named(&singular.setting("value").unwrap_or_else(|| singular_of(name.as_str())));
        let (first, second) = (item(0), item(1));
        if container.name.as_str().ends_with("Map") {
            method(one, &[format!("{first} key"), format!("{second} value")], format!("this.{name}.put(key, value);"));
            let all = format!("java.util.Map<? extends {first}, ? extends {second}> all");
            method(named(name.as_str()), &[all], format!("this.{name}.putAll(all);"));
        } else {
            method(one, &[format!("{first} item")], format!("this.{name}.add(item);"));
            let all = format!("java.util.Collection<? extends {first}> all");
            method(named(name.as_str()), &[all], format!("this.{name}.addAll(all);"));
        }
        method(format!("clear{}", capitalised(name.as_str())), &[], format!("this.{name}.clear();"));
    }
    members
}

fn singular_of(plural: &str) -> String {
    const ENDINGS: [(&str, &str); 13] = [
        ("hildren", "hild"),
        ("ndices", "ndex"),
        ("ertices", "ertex"),
        ("atrices", "atrix"),
        ("eople", "erson"),
        ("ies", "y"),
        ("sses", "ss"),
        ("shes", "sh"),
        ("ches", "ch"),
        ("xes", "x"),
        ("tuses", "tus"),
        ("iases", "ias"),
        ("s", ""),
    ];
    let singular = ENDINGS.iter().find_map(|(ending, one)| Some(format!("{}{one}", plural.strip_suffix(ending)?)));
    singular.unwrap_or_else(|| plural.to_owned())
}
