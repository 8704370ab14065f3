//! Names of classes, methods and fields in a specification, and what they stand for.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::diagnostic::Span;
use crate::facts::names::{is_primitive, member_name, parameters, without_module};
use crate::symbol::Symbol;
use crate::trace::{Catalog, ClassId};

/// The players of each role of one pattern instance.
pub type Roles = FxHashMap<String, Vec<Symbol>>;

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub kind: NameKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    /// `*` stands for any text.
    Plain,
    /// Between backticks: taken letter for letter.
    Quoted,
    /// After `@`.
    Role,
}

impl Name {
    pub fn anything() -> Self {
        Self { text: "*".into(), kind: NameKind::Plain, span: Span::default() }
    }

    pub(super) fn read(written: &str, span: Span) -> Self {
        let (kind, text) = match written.strip_prefix('@') {
            Some(role) => (NameKind::Role, role),
            None if written.contains('`') => (NameKind::Quoted, written),
            None => (NameKind::Plain, written),
        };
        Self { text: text.replace('`', ""), kind, span }
    }

    /// Whether it leaves out the package, and so could mean several classes.
    pub fn is_short(&self) -> bool {
        self.kind == NameKind::Plain && self.text.starts_with(char::is_uppercase)
    }

    pub fn is_class(&self, class: &str, roles: &Roles) -> bool {
        match self.kind {
            NameKind::Quoted => self.text == class,
            NameKind::Role => self.players(roles).any(|player| without_module(player) == class),
            NameKind::Plain => {
                let tails = class.match_indices(['.', '$']).map(|(at, _)| &class[at + 1..]);
                let mut tails = tails.take_while(|_| self.is_short());
                fits(&self.text, class) || tails.any(|tail| fits(&self.text, tail))
            }
        }
    }

    /// Whether it names the class of a trace, or one of its supertypes.
    pub fn is_ancestor_of(&self, class: ClassId, catalog: &Catalog, roles: &Roles) -> bool {
        catalog.ancestor_names(class).any(|name| self.is_class(name.as_str(), roles))
    }

    /// `member` is a method or a field with its class, as in the facts. A role stands for every member that
    /// `is_like` one of its players.
    pub fn is_member(&self, member: &str, roles: &Roles, is_like: impl Fn(&str) -> bool) -> bool {
        let name = member_name(member);
        match self.kind {
            NameKind::Quoted => self.text == name,
            NameKind::Plain => fits(&self.text, name),
            NameKind::Role => self.players(roles).any(is_like),
        }
    }

    pub fn players<'r>(&self, roles: &'r Roles) -> impl Iterator<Item = &'static str> + use<'r> {
        roles.get(&self.text).into_iter().flatten().map(|player| player.as_str())
    }
}

/// `*` stands for any text, and `.` also for the `$` before a nested class.
fn fits(pattern: &str, text: &str) -> bool {
    let (pattern, text) = (pattern.as_bytes(), text.as_bytes());
    let (mut wanted, mut seen, mut last_star) = (0, 0, None);
    while seen < text.len() {
        match (pattern.get(wanted), last_star) {
            (Some(b'*'), _) => {
                wanted += 1;
                last_star = Some((wanted, seen));
            }
            (Some(&byte), _) if byte == text[seen] || (byte, text[seen]) == (b'.', b'$') => {
                (wanted, seen) = (wanted + 1, seen + 1);
            }
            (_, Some((after_star, from))) => {
                (wanted, seen) = (after_star, from + 1);
                last_star = Some((wanted, seen));
            }
            (_, None) => return false,
        }
    }
    pattern[wanted..].iter().all(|&byte| byte == b'*')
}

/// How a specification spells exactly this class, with backticks where it needs them.
pub fn spell_class(class: &str) -> String {
    let element = class.trim_end_matches("[]");
    let is_plain = element.contains('.') && element.split('.').all(is_identifier);
    if is_primitive(element) || (is_plain && !class.starts_with(char::is_uppercase)) {
        class.to_owned()
    } else {
        format!("`{class}`")
    }
}

/// How a specification spells a call of exactly this method, such as `write(byte[], int, int)`.
pub fn spell_method(method: &str) -> String {
    let name = match member_name(method) {
        "<init>" => "new".to_owned(),
        name if is_identifier(name) && name != "new" => name.to_owned(),
        name => format!("`{name}`"),
    };
    format!("{name}({})", parameters(method).map(spell_class).join(", "))
}

pub(super) fn is_identifier_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit()) && text.chars().all(is_identifier_part)
}
