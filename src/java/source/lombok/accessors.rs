//! `@Getter`, `@Setter`, `@With` and `@WithBy`, shaped by `@Accessors`.

use rustc_hash::FxHashSet;

use super::super::LombokConfig;
use super::super::flags::Flags;
use super::super::outline::{ClassDecl, Primitive, TypeRef};
use super::super::type_refs::join;
use super::marks::Marks;
use super::model::{Property, after_prefix, own_type};

/// No method can have more.
const PARAMETER_LIMIT: usize = 255;

pub fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

impl LombokConfig {
    /// Such as `getSize`; with no verb, the name itself.
    pub(super) fn accessor_name(&self, verb: &str, name: &str) -> String {
        let follows_beans =
            self.value("lombok.accessors.capitalization").is_some_and(|it| it.eq_ignore_ascii_case("beanspec"));
        let stays = verb.is_empty() || follows_beans && name.chars().nth(1).is_some_and(char::is_uppercase);
        format!("{verb}{}", if stays { name.to_owned() } else { capitalised(name) })
    }
}

/// The names in lower case, with the numbers of parameters, for which Lombok makes no further accessor.
pub struct Taken(FxHashSet<(String, usize)>);

impl Taken {
    pub fn of(class: &ClassDecl) -> Self {
        let pairs = class.methods.iter().flat_map(|method| [(method, 0), (method, 1)]);
        let pairs = pairs.filter(|&(method, parameters)| method.stands_for(Some(parameters)));
        Self(pairs.map(|(method, parameters)| (method.name.as_str().to_lowercase(), parameters)).collect())
    }

    /// The first of `spellings`, if none is taken yet.
    fn claim(&mut self, spellings: Vec<String>, parameters: usize) -> Option<String> {
        let is_free = spellings.iter().all(|name| !self.0.contains(&(name.to_lowercase(), parameters)));
        spellings.into_iter().next().filter(|name| is_free && self.0.insert((name.to_lowercase(), parameters)))
    }
}

/// The name of an accessor, and then the other ways to write it. `verbs` are those for a `boolean` and for the rest.
fn spellings(property: &Property, verbs: [&str; 2], config: &LombokConfig) -> Vec<String> {
    let Some(bare) = &property.style.bare_name else { return Vec::new() };
    if !matches!(property.ty, TypeRef::Primitive(Primitive::Boolean)) || config.is_set("lombok.getter.noIsPrefix") {
        return vec![config.accessor_name(verbs[1], bare)];
    }
    let mut stems: Vec<&str> = after_prefix(bare, "is").into_iter().chain([&**bare]).collect();
    if verbs[0].is_empty() {
        stems.reverse();
    }
    stems.into_iter().flat_map(|stem| verbs.map(|verb| config.accessor_name(verb, stem))).collect()
}

pub fn accessors(
    class: &ClassDecl,
    of_class: &Marks,
    property: &Property,
    all: &[Property],
    config: &LombokConfig,
    taken: &mut Taken,
) -> String {
    let Property { name, ty, flags, marks, style, .. } = property;
    // The field's annotation, else the class's, else one that implies it.
    let access = |annotation: &str, implied_by: &[&str]| match marks.get(annotation) {
        Some(mark) => mark.access("value", "public"),
        None if !property.is_of_instances() => None,
        None => match of_class.get(annotation) {
            Some(mark) => mark.access("value", "public"),
            None => implied_by.iter().any(|other| of_class.has(other)).then_some("public"),
        },
    };
    let is_static = flags.has(Flags::STATIC);
    let modifiers = match (is_static, style.is_final) {
        (true, _) => "static",
        (false, true) => "final",
        (false, false) => "",
    };
    let (owner, itself) = (if is_static { class.name.as_str() } else { "this" }, own_type(class));
    let named = |verbs| spellings(property, if style.is_fluent { ["", ""] } else { verbs }, config);

    let mut text = String::new();
    if let Some(access) = access("Getter", &["Data", "Value"])
        && let Some(getter) = taken.claim(named(["is", "get"]), 0)
    {
        text += &format!("{access} {modifiers} {ty} {getter}() {{ return {owner}.{name}; }}");
    }
    if let Some(access) = access("Setter", &["Data"]).filter(|_| !flags.has(Flags::FINAL))
        && let Some(setter) = taken.claim(named(["set"; 2]), 1)
    {
        let (result, end) = if style.is_chained && !is_static { (&itself[..], "return this;") } else { ("void", "") };
        text += &format!("{access} {modifiers} {result} {setter}({ty} {name}) {{ {owner}.{name} = {name}; {end} }}");
    }

    let withers = [
        (access("With", &[]).or_else(|| access("Wither", &[])), "", (format!("{ty} {name}"), name.to_string())),
        (access("WithBy", &[]), "By", transformation(property)),
    ];
    for (access, ending, (parameter, value)) in withers {
        let Some(access) = access.filter(|_| property.is_settable_once()) else { continue };
        let spellings = spellings(property, ["with"; 2], config).into_iter().map(|name| name + ending).collect();
        let Some(wither) = taken.claim(spellings, 1) else { continue };
        let fields = || all.iter().filter(|other| other.is_settable_once());
        let head = format!("{itself} {wither}({parameter})");
        if class.flags.has(Flags::ABSTRACT) {
            text += &format!("{access} abstract {head};");
        } else if fields().nth(PARAMETER_LIMIT).is_none() {
            let argument = |it: &Property| if it.name == *name { value.clone() } else { format!("this.{}", it.name) };
            let arguments = join(fields().map(argument), ", ");
            text += &format!("{access} {modifiers} {head} {{ return new {itself}({arguments}); }}");
        }
    }
    text
}

/// The parameter of `@WithBy`'s method, and the field's new value.
fn transformation(Property { name, ty, .. }: &Property) -> (String, String) {
    let of_numbers = |kind| (format!("{kind}UnaryOperator"), format!("({ty}) transformer.applyAs{kind}"));
    let (interface, function) = match ty {
        TypeRef::Primitive(Primitive::Boolean) => {
            ("UnaryOperator<java.lang.Boolean>".into(), "transformer.apply".into())
        }
        TypeRef::Primitive(Primitive::Long) => of_numbers("Long"),
        TypeRef::Primitive(Primitive::Float | Primitive::Double) => of_numbers("Double"),
        TypeRef::Primitive(_) => of_numbers("Int"),
        _ => (format!("Function<? super {ty}, ? extends {ty}>"), "transformer.apply".into()),
    };
    (format!("java.util.function.{interface} transformer"), format!("{function}(this.{name})"))
}
