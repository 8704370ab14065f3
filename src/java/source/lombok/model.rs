//! What Lombok's generators take and give.

use super::super::LombokConfig;
use super::super::flags::Flags;
use super::super::outline::{Annotation, ClassDecl, TypeRef};
use super::super::type_refs::angled;
use super::marks::Marks;
use crate::symbol::Symbol;

/// What `@Accessors` and the configuration say of one field.
#[derive(Default)]
pub struct Style {
    /// Without its prefix. None if there are prefixes and it has none of them.
    pub bare_name: Option<String>,
    pub is_fluent: bool,
    pub is_chained: bool,
    pub is_final: bool,
}

impl Style {
    /// Each setting comes from the first of `marks` that has it.
    pub fn of(field: &str, marks: &[&Annotation], config: &LombokConfig) -> Self {
        let switch = |key: &str| {
            marks.iter().find_map(|mark| mark.switch(key)).or_else(|| config.switch(&format!("lombok.accessors.{key}")))
        };
        let prefixes = marks.iter().find_map(|mark| mark.settings("prefix"));
        let without = |prefix: &String| match prefix.as_str() {
            "" => Some(field.to_owned()),
            prefix => after_prefix(field, prefix).map(decapitalised),
        };
        let bare_name = match prefixes.as_deref().unwrap_or(config.values("lombok.accessors.prefix")) {
            [] => Some(field.to_owned()),
            prefixes => prefixes.iter().find_map(without),
        };
        let is_fluent = switch("fluent").unwrap_or(false);
        let (is_chained, is_final) = (switch("chain").unwrap_or(is_fluent), switch("makeFinal").unwrap_or(false));
        Self { bare_name, is_fluent, is_chained, is_final }
    }
}

/// What follows `prefix`, if it is a word of its own.
pub fn after_prefix<'n>(name: &'n str, prefix: &str) -> Option<&'n str> {
    let continues_word = |rest: &str| prefix.ends_with(char::is_alphabetic) && rest.starts_with(char::is_lowercase);
    name.strip_prefix(prefix).filter(|rest| !rest.is_empty() && !continues_word(rest))
}

pub fn decapitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

/// A field, or a parameter of a method with `@Builder`.
pub struct Property {
    pub name: Symbol,
    pub ty: TypeRef,
    pub flags: Flags,
    pub line: u32,
    /// It has an initialiser, which no builder has taken for its default.
    pub is_initialised: bool,
    pub marks: Marks,
    pub style: Style,
}

impl Property {
    /// Lombok passes over names that start with `$`.
    pub fn is_of_instances(&self) -> bool {
        !self.flags.has(Flags::STATIC) && !self.name.as_str().starts_with('$')
    }

    /// Whether a constructor for all fields takes it.
    pub fn is_settable_once(&self) -> bool {
        self.is_of_instances() && !(self.flags.has(Flags::FINAL) && self.is_initialised)
    }

    pub fn is_required(&self) -> bool {
        self.is_of_instances() && !self.is_initialised && (self.flags.has(Flags::FINAL) || self.marks.has("NonNull"))
    }

    /// What constructors and builders call it.
    pub fn bare_name(&self) -> &str {
        self.style.bare_name.as_deref().unwrap_or(self.name.as_str())
    }
}

/// What keeps Lombok from adding a member to a class that is written out in part.
pub enum Unless {
    Field(String),
    /// With this name, and with this number of parameters if one is given.
    Method(String, Option<usize>),
    /// Any. Lombok's has this access.
    Constructor(Flags),
}

/// A member class that Lombok makes or completes.
pub struct MemberClass {
    pub name: String,
    pub header: String,
    pub members: Vec<(Unless, String)>,
}

/// The class as a type within itself.
pub fn own_type(class: &ClassDecl) -> String {
    format!("{}{}", class.name, angled(class.type_parameters.iter().map(|parameter| parameter.name)))
}
