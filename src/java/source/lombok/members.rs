//! The logger, the methods of `Object`, and the names of the fields.

use super::super::LombokConfig;
use super::super::flags::Flags;
use super::super::outline::ClassDecl;
use super::super::type_refs::join;
use super::marks::{LOGGERS, Marks};
use super::model::{MemberClass, Property, Unless};

pub fn logger(class: &ClassDecl, marks: &Marks, config: &LombokConfig) -> String {
    let name = config.value("lombok.log.fieldName").unwrap_or("log");
    let custom = config.value("lombok.log.custom.declaration").and_then(custom_logger).map(|ty| ("CustomLog", ty));
    let mut loggers = LOGGERS.iter().map(|&(annotation, _, ty)| (annotation, ty)).chain(custom);
    match loggers.find_map(|(annotation, ty)| Some((marks.get(annotation)?.access("access", "private")?, ty))) {
        Some((access, ty)) if !class.has_field(name) => {
            let modifier = if config.switch("lombok.log.fieldIsStatic") == Some(false) { "" } else { "static" };
            format!("{access} {modifier} final {ty} {name};")
        }
        _ => String::new(),
    }
}

/// The logger's class in `Logger Factory.create(NAME)`, or in `Logger.create(NAME)`.
fn custom_logger(declaration: &str) -> Option<&str> {
    let head = declaration.split('(').next()?.trim();
    head.split_once(' ').or(head.rsplit_once('.')).map(|(ty, _)| ty)
}

pub fn object_methods(class: &ClassDecl, marks: &Marks) -> String {
    let is_wanted = |annotation| marks.has(annotation) || marks.has("Data") || marks.has("Value");
    let lacks = |name, parameters| !class.has_method(name, Some(parameters));
    let mut text = String::new();
    if is_wanted("ToString") && lacks("toString", 0) {
        text += "public java.lang.String toString();";
    }
    if is_wanted("EqualsAndHashCode") && lacks("equals", 1) && lacks("hashCode", 0) {
        text += "public boolean equals(java.lang.Object o); public int hashCode();";
        if lacks("canEqual", 1) && !(class.flags.has(Flags::FINAL) && class.extends_object()) {
            text += "protected boolean canEqual(java.lang.Object other);";
        }
    }
    text
}

/// The class that `@FieldNameConstants` stands for.
pub fn field_names(
    marks: &Marks,
    properties: &[Property],
    config: &LombokConfig,
    is_written: impl Fn(&str) -> bool,
) -> Option<MemberClass> {
    let mark = marks.get("FieldNameConstants")?;
    let access = mark.access("level", "public")?;
    let is_listed = |property: &&Property| {
        !property.marks.has("FieldNameConstants.Exclude")
            && (property.marks.has("FieldNameConstants.Include")
                || property.is_of_instances() && !mark.is_set("onlyExplicitlyIncluded"))
    };
    let constant = |field: &Property| match config.is_set("lombok.fieldNameConstants.uppercase") {
        true => (upper_snake_case(field.name.as_str()), field.name),
        false => (field.name.to_string(), field.name),
    };
    let constants: Vec<_> = properties.iter().filter(is_listed).map(constant).collect();
    if constants.is_empty() {
        return None;
    }
    let configured = config.value("lombok.fieldNameConstants.innerTypeName").unwrap_or("Fields");
    let (name, is_enum) = (mark.name("innerTypeName").unwrap_or(configured.to_owned()), mark.is_set("asEnum"));
    let declaration = |(constant, field): &(String, _)| match is_enum {
        true => format!("public static final {name} {constant};"),
        false => format!("public static final java.lang.String {constant} = \"{field}\";"),
    };
    let members = if is_enum && !is_written(&name) {
        vec![(Unless::Field(constants[0].0.clone()), join(constants.iter().map(|constant| &constant.0), ", "))]
    } else {
        constants.iter().map(|it| (Unless::Field(it.0.clone()), declaration(it))).collect()
    };
    let header = format!("{access} {} {name}", if is_enum { "enum" } else { "static final class" });
    Some(MemberClass { name, header, members })
}

fn upper_snake_case(name: &str) -> String {
    let parted = name.char_indices().flat_map(|(at, it)| [(at > 0 && it.is_uppercase()).then_some('_'), Some(it)]);
    parted.flatten().collect::<String>().to_uppercase()
}
