//! The members that Lombok's annotations stand for, written as the Java that Lombok would generate.

mod accessors;
mod builders;
mod config;

pub use self::config::{LombokConfig, LombokConfigs};

use super::flags::Flags;

use super::lower::Lowerer;
use super::outline::*;
use super::type_refs::{angled, join};
use crate::symbol::{Symbol, sym};

const EXPERIMENTAL: [&str; 10] = [
    "Accessors",
    "Delegate",
    "FieldDefaults",
    "FieldNameConstants",
    "NonFinal",
    "PackagePrivate",
    "StandardException",
    "SuperBuilder",
    "UtilityClass",
    "Wither",
];

/// The annotation, its package below `lombok.extern`, and the class of the field `log`.
const LOGGERS: [(&str, &str, &str); 8] = [
    ("Slf4j", "slf4j", "org.slf4j.Logger"),
    ("XSlf4j", "slf4j", "org.slf4j.ext.XLogger"),
    ("Log", "java", "java.util.logging.Logger"),
    ("Log4j", "log4j", "org.apache.log4j.Logger"),
    ("Log4j2", "log4j", "org.apache.logging.log4j.Logger"),
    ("CommonsLog", "apachecommons", "org.apache.commons.logging.Log"),
    ("JBossLog", "jbosslog", "org.jboss.logging.Logger"),
    ("Flogger", "flogger", "com.google.common.flogger.FluentLogger"),
];

/// The Lombok annotations on one declaration.
#[derive(Default)]
struct Marks(Vec<Annotation>);

impl Marks {
    fn get(&self, name: &str) -> Option<&Annotation> {
        self.0.iter().find(|annotation| annotation.ty.name.as_str() == name)
    }

    fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }
}

impl Annotation {
    /// A literal's text, or the last part of a name.
    fn setting(&self, element: &str) -> Option<String> {
        self.settings(element).into_iter().next()
    }

    fn settings(&self, element: &str) -> Vec<String> {
        let text = |value: &ElementValue| match value {
            ElementValue::Constant(ConstantExpr::Value(Constant::Text(text))) => Some(text.to_string()),
            ElementValue::Constant(ConstantExpr::Value(Constant::Boolean(value))) => Some(value.to_string()),
            ElementValue::Constant(ConstantExpr::Name(name)) => Some(name.name.to_string()),
            _ => None,
        };
        self.values(element).iter().filter_map(text).collect()
    }

    fn is_set(&self, element: &str) -> bool {
        self.setting(element).is_some_and(|value| value == "true")
    }

    /// The modifier for an `AccessLevel`, or `None` for `NONE`.
    fn access(&self, element: &str) -> Option<&'static str> {
        match self.setting(element).as_deref() {
            Some("NONE") => None,
            Some("PRIVATE") => Some("private"),
            Some("PROTECTED") => Some("protected"),
            Some("PACKAGE" | "MODULE") => Some(""),
            _ => Some("public"),
        }
    }
}

/// A field, or a parameter of a method with `@Builder`.
struct Property {
    name: Symbol,
    ty: TypeRef,
    flags: Flags,
    line: u32,
    is_initialised: bool,
    marks: Marks,
}

impl Property {
    /// Lombok passes over names that start with `$`.
    fn is_internal(&self) -> bool {
        self.name.as_str().starts_with('$')
    }

    /// Whether a constructor for all fields takes it.
    fn is_settable_once(&self) -> bool {
        !self.flags.has(Flags::STATIC)
            && !self.is_internal()
            && (!self.flags.has(Flags::FINAL) || !self.is_initialised || self.marks.has("Default"))
    }

    fn is_required(&self) -> bool {
        self.is_settable_once() && !self.is_initialised && (self.flags.has(Flags::FINAL) || self.marks.has("NonNull"))
    }
}

/// The class as a type within itself.
fn own_type(class: &ClassDecl) -> String {
    format!("{}{}", class.name, angled(class.type_parameters.iter().map(|parameter| parameter.name)))
}

fn parameter_list(properties: &[&Property]) -> String {
    join(properties.iter().map(|property| format!("{} {}", property.ty, property.name)), ", ")
}

impl Lowerer {
    pub fn is_lombok(&self, ty: &NamedType) -> bool {
        if let Some(qualifier) = &ty.qualifier {
            return qualifier.name == sym!("lombok")
                || self.is_lombok(qualifier)
                || qualifier.dotted().starts_with("lombok.");
        }
        let imports = &self.outline.imports;
        if let Some(import) =
            imports.iter().find(|it| it.kind == ImportKind::Single && it.path.last() == Some(&ty.name))
        {
            return import.path[0] == sym!("lombok");
        }
        let package = match LOGGERS.iter().find(|logger| logger.0 == ty.name.as_str()) {
            Some(logger) => logger.1,
            None if EXPERIMENTAL.contains(&ty.name.as_str()) => "experimental",
            None => "lombok",
        };
        let covers = |path: &[Symbol]| path[0] == sym!("lombok") && path[path.len() - 1].as_str() == package;
        imports.iter().any(|import| import.kind == ImportKind::OnDemand && covers(&import.path))
    }

    fn marks(&self, annotations: &[Annotation]) -> Marks {
        Marks(annotations.iter().filter(|annotation| self.is_lombok(&annotation.ty)).cloned().collect())
    }

    pub fn add_lombok_members(&mut self, class: &mut ClassDecl) {
        let on_members =
            class.fields.iter().map(|it| &it.annotations).chain(class.methods.iter().map(|it| &it.annotations));
        if !on_members.flatten().chain(&class.annotations).any(|annotation| self.is_lombok(&annotation.ty)) {
            return;
        }
        let marks = self.marks(&class.annotations);
        let properties = self.properties(class, &marks);
        if marks.has("UtilityClass") {
            class.flags |= Flags::FINAL;
            class.methods.iter_mut().for_each(|method| method.flags |= Flags::STATIC);
            class.member_classes.iter().for_each(|&member| self.classes()[member as usize].flags |= Flags::STATIC);
        }
        class.flags |= Flags::FINAL.when(marks.has("Value") && !marks.has("NonFinal"));
        for property in &properties {
            let text = accessors::accessors(class, &marks, property, &properties, &self.lombok);
            self.supply(class, Flags::LOMBOK, property.line, &text);
        }
        let members = class.member_classes.iter().map(|&member| self.classes()[member as usize].name);
        let written = &Vec::from_iter(members);
        let text = constructors(class, &marks, &properties)
            + &class_members(class, &marks, &self.lombok)
            + &field_names(&marks, &properties, written);
        self.supply(class, Flags::LOMBOK, class.line, &text);
        self.add_builders(class, &marks, &properties);
    }

    /// Also gives the fields the modifiers that Lombok adds.
    fn properties(&self, class: &mut ClassDecl, of_class: &Marks) -> Vec<Property> {
        let defaults = of_class.get("FieldDefaults");
        let level = defaults.filter(|it| it.setting("level").is_some()).and_then(|it| it.access("level"));
        let access = level.map_or(Flags::PRIVATE.when(of_class.has("Value")), Flags::of_modifier);
        let is_final = of_class.has("Value") || defaults.is_some_and(|defaults| defaults.is_set("makeFinal"));
        let mut properties = Vec::new();
        for (at, field) in class.fields.iter_mut().enumerate().filter(|(_, it)| !it.flags.has(Flags::ENUM_CONSTANT)) {
            let marks = self.marks(&field.annotations);
            field.flags |=
                Flags::STATIC.when(of_class.has("UtilityClass")) | Flags::DELEGATE.when(marks.has("Delegate"));
            if !field.flags.has(Flags::STATIC) {
                field.flags |= access.when(!field.flags.has(Flags::ACCESS) && !marks.has("PackagePrivate"));
                field.flags |= Flags::FINAL.when(is_final && !marks.has("NonFinal"));
            }
            let sets_it = |it: &Initialiser| matches!(it, Initialiser::Field { index, .. } if *index as usize == at);
            let is_initialised = class.initialisers.iter().any(sets_it);
            let FieldDecl { name, flags, line, .. } = *field;
            properties.push(Property { name, ty: field.ty.clone(), flags, line, is_initialised, marks });
        }
        properties
    }
}

fn constructor(class: &ClassDecl, access: &str, factory: Option<String>, properties: &[&Property]) -> String {
    let parameters = parameter_list(properties);
    let body = join(properties.iter().map(|property| format!("this.{0} = {0};", property.name)), " ");
    let Some(factory) = factory.filter(|name| !name.is_empty()) else {
        let access = if class.kind == ClassKind::Enum { "private" } else { access };
        return format!("{access} C({parameters}) {{ {body} }}");
    };
    let (generics, ty) = (angled(&class.type_parameters), own_type(class));
    let arguments = join(properties.iter().map(|property| property.name), ", ");
    format!(
        "private C({parameters}) {{ {body} }}
         {access} static {generics} {ty} {factory}({parameters}) {{ return new {ty}({arguments}); }}"
    )
}

fn constructors(class: &ClassDecl, marks: &Marks, properties: &[Property]) -> String {
    let all: Vec<&Property> = properties.iter().filter(|property| property.is_settable_once()).collect();
    let required: Vec<&Property> = properties.iter().filter(|property| property.is_required()).collect();
    let mut text = String::new();
    for (name, taken) in
        [("NoArgsConstructor", &[][..]), ("RequiredArgsConstructor", &required), ("AllArgsConstructor", &all)]
    {
        if let Some((mark, access)) = marks.get(name).and_then(|mark| Some((mark, mark.access("access")?))) {
            text += &constructor(class, access, mark.setting("staticName"), taken);
        }
    }
    if !text.is_empty() || class.constructors().next().is_some() || marks.has("SuperBuilder") {
        return text;
    }
    match (marks.get("Value"), marks.get("Data")) {
        _ if marks.has("Builder") => constructor(class, "", None, &all),
        (Some(value), _) => constructor(class, "public", value.setting("staticConstructor"), &all),
        (_, Some(data)) => constructor(class, "public", data.setting("staticConstructor"), &required),
        _ if marks.has("UtilityClass") => constructor(class, "private", None, &[]),
        _ => text,
    }
}

/// The class that `@FieldNameConstants` stands for.
fn field_names(marks: &Marks, properties: &[Property], written_classes: &[Symbol]) -> String {
    let Some((mark, access)) = marks.get("FieldNameConstants").and_then(|mark| Some((mark, mark.access("level")?)))
    else {
        return String::new();
    };
    let is_listed = |property: &&Property| {
        let is_plain = !property.flags.has(Flags::STATIC | Flags::TRANSIENT) && !property.is_internal();
        property.marks.has("Include")
            || is_plain && !property.marks.has("Exclude") && !mark.is_set("onlyExplicitlyIncluded")
    };
    let names = properties.iter().filter(is_listed).map(|property| property.name);
    let class = mark.setting("innerTypeName").filter(|name| !name.is_empty()).unwrap_or("Fields".into());
    if written_classes.iter().any(|written| written.as_str() == class) {
        return String::new();
    }
    if mark.is_set("asEnum") {
        return format!("{access} enum {class} {{ {} }}", join(names, ", "));
    }
    let constants = join(names.map(|name| format!("public static final java.lang.String {name} = \"{name}\";")), " ");
    format!("{access} static final class {class} {{ {constants} }}")
}

/// The logger, the methods of `Object`, and an exception's constructors.
fn class_members(class: &ClassDecl, marks: &Marks, config: &LombokConfig) -> String {
    let mut text = String::new();
    for (_, _, logger) in LOGGERS.iter().filter(|logger| marks.has(logger.0)) {
        let name = config.value("lombok.log.fieldName").unwrap_or("log".into());
        text += &format!("private static final {logger} {name};");
    }
    let is_data = marks.has("Data") || marks.has("Value");
    if (is_data || marks.has("ToString")) && !class.declares("toString", 0) {
        text += "public java.lang.String toString();";
    }
    if (is_data || marks.has("EqualsAndHashCode")) && !class.declares("equals", 1) && !class.declares("hashCode", 0) {
        text += "public boolean equals(java.lang.Object o); public int hashCode();";
        if !class.flags.has(Flags::FINAL) || class.superclass.is_some() {
            text += "protected boolean canEqual(java.lang.Object other);";
        }
    }
    if marks.has("StandardException") {
        let (message, cause) = ("java.lang.String message", "java.lang.Throwable cause");
        text += &format!(
            "public C() {{}} public C({message}) {{}} public C({cause}) {{}} public C({message}, {cause}) {{}}"
        );
    }
    text
}
