//! The names of classes, methods and fields: their parts, their short forms, and what a typed name means.

use std::borrow::Cow;
use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::{Facts, rows};
use crate::diagnostic::{Diagnostic, Result, nearest};
use crate::symbol::{Symbol, sym};

const CHOICES_SHOWN: usize = 12;

/// The primitive types, narrowest first: the letter in a descriptor, the name, and the box.
pub const PRIMITIVES: [(u8, &str, &str); 8] = [
    (b'Z', "boolean", "java.lang.Boolean"),
    (b'B', "byte", "java.lang.Byte"),
    (b'S', "short", "java.lang.Short"),
    (b'C', "char", "java.lang.Character"),
    (b'I', "int", "java.lang.Integer"),
    (b'J', "long", "java.lang.Long"),
    (b'F', "float", "java.lang.Float"),
    (b'D', "double", "java.lang.Double"),
];

/// For a place in [`PRIMITIVES`]; `void` comes after them.
pub fn primitive_name(place: usize) -> Symbol {
    static NAMES: LazyLock<[Symbol; 8]> = LazyLock::new(|| PRIMITIVES.map(|it| Symbol::intern(it.1)));
    NAMES.get(place).copied().unwrap_or(sym!("void"))
}

pub fn is_primitive(type_name: &str) -> bool {
    PRIMITIVES.iter().any(|primitive| primitive.1 == type_name)
}

/// By its name alone.
pub fn is_jdk(class: &str) -> bool {
    class.starts_with("java.") || class.starts_with("javax.")
}

/// The class of a method or field; a class is its own.
pub fn class_of(entity: &str) -> &str {
    entity.split_once('#').map_or(entity, |(class, _)| class)
}

/// The outermost class around a class, method or field.
pub fn top_level(entity: &str) -> &str {
    let class = class_of(entity);
    class.split_once('$').map_or(class, |(outer, _)| outer)
}

/// A method's signature or a field's name; a signature is its own.
pub fn member_of(entity: &str) -> &str {
    entity.split_once('#').map_or(entity, |(_, member)| member)
}

/// The name of a method, signature or field, with neither class nor parameters.
pub fn member_name(entity: &str) -> &str {
    let member = member_of(entity);
    member.split_once('(').map_or(member, |(name, _)| name)
}

/// Whether a method's name or signature starts with one of the verbs, alone or before another word.
pub fn has_verb(name: &str, verbs: &[&str]) -> bool {
    verbs.iter().filter_map(|verb| name.strip_prefix(verb)).any(|rest| !rest.starts_with(char::is_lowercase))
}

/// The parameter types of a method or signature.
pub fn parameters(method: &str) -> impl Iterator<Item = &str> {
    let list = method.split_once('(').map_or("", |(_, list)| list.trim_end_matches(')'));
    list.split(',').filter(|class| !class.is_empty())
}

/// A name with no packages: `List#add(int,Object)`.
pub fn short_name(name: &str) -> String {
    let without_package = |part: &'_ str| {
        let class = part.split_once('@').map_or(part, |(class, _)| class);
        part[class.rfind('.').map_or(0, |dot| dot + 1)..].to_owned()
    };
    name.split_inclusive(['#', '(', ',']).map(without_package).collect()
}

/// A name without the `@module` that tells apart two classes of one name.
pub fn without_module(name: &str) -> Cow<'_, str> {
    let Some(sign) = memchr::memchr(b'@', name.as_bytes()) else { return name.into() };
    let (first, rest) = (&name[..sign], &name[sign + 1..]);
    let after_modules = rest.split('@').map(|part| &part[part.find(['#', '[', ',', ')']).unwrap_or(part.len())..]);
    std::iter::once(first).chain(after_modules).collect()
}

/// What a typed name may stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Class,
    Method,
    Field,
    Signature,
    /// A class if one fits, else a method or field.
    Entity,
}

impl Sort {
    /// The sort of a type that the schema declares.
    pub fn of_type(name: &str) -> Option<Self> {
        Some(match name {
            "ClassName" => Self::Class,
            "MethodName" => Self::Method,
            "FieldName" => Self::Field,
            "SignatureName" => Self::Signature,
            "Entity" => Self::Entity,
            _ => return None,
        })
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Class => "class",
            Self::Method => "method",
            Self::Field => "field",
            Self::Signature => "signature",
            Self::Entity => "class, method or field",
        }
    }
}

/// Every name that a user may mean. The analysed code's names come before those that it only mentions.
#[derive(Default)]
pub struct Names {
    classes: [FxHashSet<Symbol>; 2],
    methods: [FxHashSet<Symbol>; 2],
    fields: [FxHashSet<Symbol>; 2],
    signatures: [FxHashSet<Symbol>; 2],
}

impl Names {
    pub fn of(facts: &Facts) -> Self {
        let mentioned_classes = (facts.rows::<rows::LibraryClass>().map(|row| row.class))
            .chain(facts.rows::<rows::Inherit>().map(|row| row.super_))
            .chain(facts.rows::<rows::Annotation>().map(|row| row.annotation))
            .chain(facts.rows::<rows::AnnotationUse>().map(|row| row.annotation))
            .chain(facts.rows::<rows::NestedAnnotation>().map(|row| row.annotation))
            .chain(facts.rows::<rows::LibraryAnnotation>().map(|row| row.annotation))
            .chain(facts.rows::<rows::Caught>().map(|row| row.class))
            .chain(facts.rows::<rows::ServiceProvider>().flat_map(|row| [row.service, row.provider]))
            .chain(facts.rows::<rows::FieldType>().map(|row| row.class))
            .chain(facts.rows::<rows::Parameter>().map(|row| row.class))
            .chain(facts.rows::<rows::ReturnType>().map(|row| row.class))
            .chain((0..=PRIMITIVES.len()).map(primitive_name));
        let library_methods = || facts.rows::<rows::LibraryMethod>();
        let used_fields = (facts.rows::<rows::FieldRead>().map(|row| row.field))
            .chain(facts.rows::<rows::FieldWrite>().map(|row| row.field));
        Self {
            classes: [facts.rows::<rows::Class>().map(|row| row.class).collect(), mentioned_classes.collect()],
            methods: [
                facts.rows::<rows::Method>().map(|row| row.method).collect(),
                library_methods().map(|row| row.method).collect(),
            ],
            fields: [facts.rows::<rows::Field>().map(|row| row.field).collect(), used_fields.collect()],
            signatures: [
                facts.rows::<rows::Signature>().map(|row| row.signature).collect(),
                library_methods().map(|row| row.signature).collect(),
            ],
        }
    }

    /// Makes known a class, method or field that only a trace mentions.
    pub fn mention(&mut self, name: Symbol) {
        let sets = match name.as_str().contains('#') {
            true if name.as_str().ends_with(')') => &mut self.methods,
            true => &mut self.fields,
            false => &mut self.classes,
        };
        sets[1].insert(name);
    }

    /// The names of a sort, in no order; one may come twice.
    pub fn all(&self, sort: Sort) -> impl Iterator<Item = Symbol> {
        self.ranks(sort).into_iter().flatten().flatten().copied()
    }

    /// The sets to search; a match in one rank hides those in the later ones.
    fn ranks(&self, sort: Sort) -> Vec<Vec<&FxHashSet<Symbol>>> {
        let sets = match sort {
            Sort::Class => &self.classes,
            Sort::Method => &self.methods,
            Sort::Field => &self.fields,
            Sort::Signature => &self.signatures,
            Sort::Entity => {
                let members = self.methods.iter().zip(&self.fields).map(|(methods, fields)| vec![methods, fields]);
                return self.ranks(Sort::Class).into_iter().chain(members).collect();
            }
        };
        sets.iter().map(|set| vec![set]).collect()
    }

    /// All that `typed` may mean, sorted.
    pub fn matches(&self, typed: &str, sort: Sort) -> Vec<Symbol> {
        let ranks = self.ranks(sort);
        if let Some(exact) = Symbol::existing(typed).filter(|name| ranks.iter().flatten().any(|set| set.contains(name)))
        {
            return vec![exact];
        }
        let typed = Typed::new(typed);
        let in_rank = |rank: &Vec<&FxHashSet<Symbol>>| -> Vec<Symbol> {
            rank.iter().copied().flatten().copied().filter(|name| typed.fits(name.as_str())).collect()
        };
        let mut found = ranks.iter().map(in_rank).find(|found| !found.is_empty()).unwrap_or_default();
        if found.iter().any(|name| typed.is_whole(name.as_str())) {
            found.retain(|name| typed.is_whole(name.as_str()));
        }
        found.sort_unstable_by_key(|name| name.as_str());
        found
    }

    /// The one name that `typed` means. The error is `unknown-name` with near names, or `ambiguous-name` with the choices.
    pub fn resolve(&self, typed: &str, sort: Sort) -> Result<Symbol> {
        match self.matches(typed, sort)[..] {
            [only] => Ok(only),
            [] => {
                let error = Diagnostic::error("unknown-name", format!("no {} is named `{typed}`", sort.noun()));
                let near = self.near(typed, sort);
                Err(error.suggest_these(&near))
            }
            ref choices => {
                let mut list: String = choices.iter().take(CHOICES_SHOWN).map(|name| format!("\n{name}")).collect();
                if choices.len() > CHOICES_SHOWN {
                    list += &format!("\nand {} more", choices.len() - CHOICES_SHOWN);
                }
                let error =
                    Diagnostic::error("ambiguous-name", format!("`{typed}` may mean more than one {}", sort.noun()));
                Err(error.help(format!("write one of:{list}")))
            }
        }
    }

    /// Names whose last word is spelt like that of `typed`; among those, the nearest as a whole.
    pub fn near(&self, typed: &str, sort: Sort) -> Vec<&'static str> {
        let names = || self.all(sort).map(Symbol::as_str);
        let words = nearest(last_word(typed), names().map(last_word).collect::<FxHashSet<_>>());
        let typed = short_name(typed);
        let mut near: Vec<_> = names()
            .filter_map(|name| Some((words.iter().position(|word| *word == last_word(name))?, name)))
            .map(|(rank, name)| (strsim::osa_distance(&typed, &short_name(name)), rank, name))
            .collect();
        near.sort_unstable();
        near.dedup();
        near.into_iter().take(3).map(|(.., name)| name).collect()
    }
}

fn last_word(name: &str) -> &str {
    let path = name.split('(').next().unwrap_or(name);
    let path = if path.contains('#') { path } else { path.split('@').next().unwrap_or(path) };
    path.rsplit(['.', '$', '#']).next().unwrap_or(path)
}

/// Tells the stored names that `typed` may stand for.
pub fn may_mean(typed: &str) -> impl Fn(&str) -> bool + use<> {
    let typed = Typed::new(typed);
    move |stored| typed.fits(stored)
}

/// A name as people type it: with dots for `$` and `#`, and with packages, parameters or the module left out.
struct Typed {
    text: String,
    word: String,
}

impl Typed {
    fn new(typed: &str) -> Self {
        let text = typed.replace(' ', "").replace("...", "[]");
        Self { word: last_word(&without_module(&text)).to_owned(), text }
    }

    fn fits(&self, stored: &str) -> bool {
        if !stored.contains(&self.word) {
            return false;
        }
        // A module is compared only where both names have one.
        let (typed, stored) = match self.text.contains('@') && stored.contains('@') {
            true => (self.text.as_str().into(), stored.into()),
            false => (without_module(&self.text), without_module(stored)),
        };
        let same_parameters = || {
            stored.contains('(')
                && parameters(&typed).count() == parameters(&stored).count()
                && parameters(&typed).zip(parameters(&stored)).all(|(typed, stored)| ends_in(stored, typed))
        };
        ends_in(path_of(&stored), path_of(&typed)) && (!typed.contains('(') || same_parameters())
    }

    fn is_whole(&self, stored: &str) -> bool {
        path_of(&without_module(stored)).len() == path_of(&without_module(&self.text)).len()
    }
}

fn path_of(name: &str) -> &str {
    name.split_once('(').map_or(name, |(path, _)| path)
}

/// Whether `typed` is the last whole words of `stored`.
fn ends_in(stored: &str, typed: &str) -> bool {
    let Some(start) = stored.len().checked_sub(typed.len()) else { return false };
    let (before, end) = stored.as_bytes().split_at(start);
    let is_joint = |byte: u8| matches!(byte, b'.' | b'$' | b'#');
    end.iter().zip(typed.bytes()).all(|(&ours, theirs)| ours == theirs || theirs == b'.' && is_joint(ours))
        && (before.last().is_none_or(|&byte| is_joint(byte)) || typed.starts_with('#'))
        && !typed.is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn resolve(typed: &str, sort: Sort) -> String {
        let mut names = Names::default();
        names.classes[0]
            .extend(["a.Outer$Inner", "a.Twin", "b.a.Twin", "a.List", "a.Dup@x.y", "a.Dup@z"].map(Symbol::intern));
        for name in
            ["java.util.List", "a.List#add(int,java.lang.String[])", "a.List#add()", "a.List#size", "a.Dup@z#m()"]
        {
            names.mention(Symbol::intern(name));
        }
        names.resolve(typed, sort).map_or_else(|error| error.to_string(), |name| name.to_string())
    }

    #[test]
    fn an_unambiguous_short_name_will_do() {
        for (typed, sort, meant) in [
            ("Inner", Sort::Class, "a.Outer$Inner"),
            ("a.Outer.Inner", Sort::Entity, "a.Outer$Inner"),
            ("a.Twin", Sort::Class, "a.Twin"),
            ("List", Sort::Class, "a.List"),
            ("util.List", Sort::Class, "java.util.List"),
            ("Dup@x.y", Sort::Class, "a.Dup@x.y"),
            ("a.Twin@gone", Sort::Class, "a.Twin"),
            ("Dup.m", Sort::Method, "a.Dup@z#m()"),
            ("List.add(int, String...)", Sort::Method, "a.List#add(int,java.lang.String[])"),
            ("add()", Sort::Entity, "a.List#add()"),
            ("List#size", Sort::Entity, "a.List#size"),
        ] {
            assert_eq!(resolve(typed, sort), meant, "{typed}");
        }
    }

    #[test]
    fn other_names_get_choices_or_near_names() {
        assert!(resolve("Twin", Sort::Class).contains("b.a.Twin"));
        assert!(resolve("a.Dup", Sort::Class).contains("ambiguous-name"));
        assert!(resolve("List#add", Sort::Method).contains("ambiguous-name"));
        assert!(resolve("nner", Sort::Class).contains("did you mean `a.Outer$Inner`?"));
        assert!(resolve("", Sort::Class).contains("unknown-name"));
    }

    #[test]
    fn short_names_drop_only_packages() {
        assert_eq!(short_name("a.b.C$D@m.n#f(int,java.util.List[])"), "C$D@m.n#f(int,List[])");
    }
}
