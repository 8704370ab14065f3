//! `@Getter`, `@Setter` and `@With`, shaped by `@Accessors`.

use super::super::flags::Flags;
use super::super::outline::{Annotation, ClassDecl, Primitive, TypeRef};
use super::super::type_refs::join;
use super::{LombokConfig, Marks, Property, own_type};

/// No method can have more.
const PARAMETER_LIMIT: usize = 255;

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

impl LombokConfig {
    /// None if there are prefixes and the field has none of them. `style` is its `@Accessors`.
    pub(super) fn without_prefix(&self, field: &str, style: Option<&Annotation>) -> Option<String> {
        let prefixes = style.map(|style| style.settings("prefix")).filter(|prefixes| !prefixes.is_empty());
        match prefixes.as_deref().unwrap_or(self.values("lombok.accessors.prefix")) {
            [] => Some(field.to_owned()),
            prefixes => prefixes.iter().find_map(|prefix| after_prefix(field, prefix)),
        }
    }
}

/// Whether a written method keeps Lombok from supplying one: its name in any case, unless it is `@Tolerate`d.
fn is_written(class: &ClassDecl, name: &str, parameters: usize) -> bool {
    class.methods.iter().any(|method| {
        let (count, is_varargs) = (method.parameters.len(), method.flags.has(Flags::VARARGS));
        method.name.as_str().eq_ignore_ascii_case(name)
            && (count == parameters || is_varargs && count <= parameters + 1)
            && !method.flags.has(Flags::LOMBOK)
            && method.annotations.iter().all(|mark| mark.ty.name.as_str() != "Tolerate")
    })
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
        None if is_static || property.is_internal() => None,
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
    let Some(bare) = config.without_prefix(name.as_str(), style) else { return String::new() };
    let is_boolean = matches!(ty, TypeRef::Primitive(Primitive::Boolean))
        && config.value("lombok.getter.noIsPrefix").is_none_or(|value| value != "true");
    let stem = capitalised(&after_prefix(&bare, "is").filter(|_| is_boolean).unwrap_or_else(|| bare.clone()));
    let named = |verb: &str| if is_fluent { bare.clone() } else { format!("{verb}{stem}") };
    let of_instance = if is_on("makeFinal").unwrap_or(false) { "final" } else { "" };
    let (modifier, owner) = if is_static { ("static", class.name.as_str()) } else { (of_instance, "this") };
    let itself = own_type(class);

    let mut text = String::new();
    let getter = named(if is_boolean { "is" } else { "get" });
    if let Some(access) = access("Getter", &["Data", "Value"]).filter(|_| !is_written(class, &getter, 0)) {
        text += &format!("{access} {modifier} {ty} {getter}() {{ return {owner}.{name}; }}");
    }
    let setter = named("set");
    if let Some(access) =
        access("Setter", &["Data"]).filter(|_| !flags.has(Flags::FINAL) && !is_written(class, &setter, 1))
    {
        let (result, end) = if is_chained && !is_static { (&itself[..], "return this;") } else { ("void", "") };
        text += &format!("{access} {modifier} {result} {setter}({ty} {name}) {{ {owner}.{name} = {name}; {end} }}");
    }
    let wither = format!("with{stem}");
    let is_wanted = all.len() <= PARAMETER_LIMIT && property.is_settable_once() && !is_written(class, &wither, 1);
    if let Some(access) = access("With", &[]).or_else(|| access("Wither", &[])).filter(|_| is_wanted) {
        let arguments = join(all.iter().filter(|other| other.is_settable_once()).map(|other| other.name), ", ");
        text += &format!("{access} {itself} {wither}({ty} {name}) {{ return new {itself}({arguments}); }}");
    }
    text
}
