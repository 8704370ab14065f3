//! `@Getter`, `@Setter` and `@With`, shaped by `@Accessors`.

use super::super::flags::Flags;
use super::super::outline::{ClassDecl, Primitive, TypeRef};
use super::super::type_refs::join;
use super::{LombokConfig, Marks, Property, own_type};

pub fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// What follows `prefix`, if it is a word of its own.
fn after_prefix(name: &str, prefix: &str) -> Option<String> {
    let mut rest = name.strip_prefix(prefix)?.chars();
    let first = rest.next().filter(|first| !prefix.ends_with(char::is_alphabetic) || !first.is_lowercase())?;
    Some(first.to_lowercase().chain(rest).collect())
}

pub fn accessors(
    class: &ClassDecl,
    of_class: &Marks,
    property: &Property,
    all: &[Property],
    config: &LombokConfig,
) -> String {
    let Property { name, ty, flags, marks, .. } = property;
    let is_static = flags.has(Flags::STATIC);
    // The field's annotation, else the class's, else one that implies it.
    let access = |annotation: &str, implied_by: &[&str]| match marks.get(annotation) {
        Some(mark) => mark.access("value"),
        None if is_static => None,
        None => match of_class.get(annotation) {
            Some(mark) => mark.access("value"),
            None => implied_by.iter().any(|other| of_class.has(other)).then_some("public"),
        },
    };
    let style = marks.get("Accessors").or_else(|| of_class.get("Accessors"));
    let is_on = |key: &str| {
        let setting =
            style.and_then(|style| style.setting(key)).or_else(|| config.value(&format!("lombok.accessors.{key}")));
        setting.map(|value| value == "true")
    };
    let is_fluent = is_on("fluent").unwrap_or(false);
    let is_chained = is_on("chain").unwrap_or(is_fluent);
    let prefixes = style.map(|style| style.settings("prefix")).filter(|prefixes| !prefixes.is_empty());
    let prefixes = prefixes.as_deref().unwrap_or(config.values("lombok.accessors.prefix"));
    let bare =
        prefixes.iter().find_map(|prefix| after_prefix(name.as_str(), prefix)).unwrap_or_else(|| name.to_string());
    let is_boolean = matches!(ty, TypeRef::Primitive(Primitive::Boolean))
        && config.value("lombok.getter.noIsPrefix").is_none_or(|value| value != "true");
    let stem = capitalised(&after_prefix(&bare, "is").filter(|_| is_boolean).unwrap_or_else(|| bare.clone()));
    let named = |verb: &str| if is_fluent { bare.clone() } else { format!("{verb}{stem}") };
    let (modifier, owner) = if is_static { ("static", class.name.as_str()) } else { ("", "this") };
    let itself = own_type(class);

    let mut text = String::new();
    let getter = named(if is_boolean { "is" } else { "get" });
    if let Some(access) = access("Getter", &["Data", "Value"]).filter(|_| !class.declares(&getter, 0)) {
        text += &format!("{access} {modifier} {ty} {getter}() {{ return {owner}.{name}; }}");
    }
    let setter = named("set");
    if let Some(access) =
        access("Setter", &["Data"]).filter(|_| !flags.has(Flags::FINAL) && !class.declares(&setter, 1))
    {
        let (result, end) = if is_chained && !is_static { (&itself[..], "return this;") } else { ("void", "") };
        text += &format!("{access} {modifier} {result} {setter}({ty} {name}) {{ {owner}.{name} = {name}; {end} }}");
    }
    let wither = format!("with{stem}");
    let is_wanted = property.is_settable_once() && !class.declares(&wither, 1);
    if let Some(access) = access("With", &[]).or_else(|| access("Wither", &[])).filter(|_| is_wanted) {
        let arguments = join(all.iter().filter(|other| other.is_settable_once()).map(|other| other.name), ", ");
        text += &format!("{access} {itself} {wither}({ty} {name}) {{ return new {itself}({arguments}); }}");
    }
    text
}
