//! The constructors and static factories of the annotated class itself.

use super::super::LombokConfig;
use super::super::outline::{ClassDecl, ClassKind, TypeRef};
use super::super::type_refs::{angled, join};
use super::marks::Marks;
use super::model::{Property, own_type};

const EXPLICIT: [&str; 3] = ["NoArgsConstructor", "RequiredArgsConstructor", "AllArgsConstructor"];

fn parameters(properties: &[&Property]) -> String {
    join(properties.iter().map(|property| format!("{} {}", property.ty, property.bare_name())), ", ")
}

fn constructor(class: &ClassDecl, access: &str, properties: &[&Property]) -> String {
    let access = if class.kind == ClassKind::Enum { "private" } else { access };
    let body = join(properties.iter().map(|it| format!("this.{} = {};", it.name, it.bare_name())), " ");
    format!("{access} C({}) {{ {body} }}", parameters(properties))
}

fn factory(class: &ClassDecl, access: &str, name: &str, properties: &[&Property]) -> String {
    let (generics, ty) = (angled(&class.type_parameters), own_type(class));
    let arguments = join(properties.iter().map(|property| property.bare_name()), ", ");
    format!("{access} static {generics} {ty} {name}({}) {{ return new {ty}({arguments}); }}", parameters(properties))
}

pub fn constructors(class: &ClassDecl, marks: &Marks, properties: &[Property], config: &LombokConfig) -> String {
    let all: Vec<&Property> = properties.iter().filter(|property| property.is_settable_once()).collect();
    let required: Vec<&Property> = properties.iter().filter(|property| property.is_required()).collect();
    let (mut text, mut has_empty) = (String::new(), class.constructors().any(|it| it.parameters.is_empty()));
    let mut add = |access: &str, factory_name: Option<String>, taken: &[&Property], needs_constructor: bool| {
        if needs_constructor {
            text += &constructor(class, if factory_name.is_some() { "private" } else { access }, taken);
            has_empty |= taken.is_empty();
        }
        text.extend(factory_name.map(|name| factory(class, access, &name, taken)));
    };
    for (name, taken) in EXPLICIT.into_iter().zip([&[][..], &required, &all]) {
        if let Some((mark, access)) = marks.get(name).and_then(|it| Some((it, it.access("access", "public")?))) {
            add(access, mark.name("staticName"), taken, true);
        }
    }
    let lacks_one = !class.has_constructor() && class.kind != ClassKind::Record;
    let data = marks.get("Value").map(|mark| (mark, &all)).or(marks.get("Data").map(|mark| (mark, &required)));
    match data {
        _ if EXPLICIT.iter().any(|name| marks.has(name)) => {}
        _ if marks.has("UtilityClass") => add("private", None, &[], lacks_one),
        _ if marks.has("Builder") => add("", None, &all, lacks_one),
        Some((mark, taken)) => add("public", mark.name("staticConstructor"), taken, lacks_one),
        None => {}
    }
    if data.is_some() && !has_empty && class.extends_object() && config.is_set("lombok.noArgsConstructor.extraPrivate")
    {
        text += &constructor(class, "private", &[]);
    }
    let of_exception = marks.get("StandardException").and_then(|mark| mark.access("access", "public"));
    text + &of_exception.map(|access| exception_constructors(class, access)).unwrap_or_default()
}

fn exception_constructors(class: &ClassDecl, access: &str) -> String {
    let simple_name = |ty: &TypeRef| if let TypeRef::Named(named) = ty { named.name.as_str() } else { "" };
    let (message, cause) = (("String", "message"), ("Throwable", "cause"));
    let variants: [(&[_], _); 4] = [
        (&[], "this((java.lang.String) null, (java.lang.Throwable) null);"),
        (&[message], "this(message, (java.lang.Throwable) null);"),
        (&[cause], "this(cause != null ? cause.getMessage() : null, cause);"),
        (&[message, cause], "super(message); if (cause != null) super.initCause(cause);"),
    ];
    let lacking = variants.iter().filter(|(wanted, _)| {
        let types = || wanted.iter().map(|parameter| parameter.0);
        !class.constructors().any(|written| written.parameters.iter().map(|it| simple_name(&it.ty)).eq(types()))
    });
    let declaration = |(parameters, body): &(&[(&str, &str)], &str)| {
        let parameters = join(parameters.iter().map(|(ty, name)| format!("java.lang.{ty} {name}")), ", ");
        format!("{access} C({parameters}) {{ {body} }}")
    };
    lacking.map(declaration).collect()
}
