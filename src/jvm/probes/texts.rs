//! How much of a member's texts a trace gets. A text may be a secret, whole or one character at a time.

use super::Rewriter;
use super::values::Values;
use crate::jvm::rewrite::Slot;
use crate::symbol::{Symbol, sym};

#[derive(Clone, Copy, Default)]
pub struct Texts {
    /// What to keep of its strings, if they are recorded; empty for all.
    pub keep: Option<Symbol>,
    has_characters_as_ints: bool,
}

impl Texts {
    /// How a value is recorded. Characters are numbers like any other only where whole texts were asked for.
    pub fn slot(self, slot: Slot) -> Slot {
        match slot {
            Slot::Int | Slot::Character if self.keep.is_some_and(|keep| keep.as_str().is_empty()) => Slot::Int,
            Slot::Int if self.has_characters_as_ints => Slot::Character,
            other => other,
        }
    }

    pub fn values(self, values: &Values) -> Vec<(Slot, u16)> {
        values.iter().map(|&(slot, local)| (self.slot(slot), local)).collect()
    }
}

/// The JDK's types in which a method of this name and descriptor takes or gives a character or byte as an `int`.
fn character_types(name: &str, descriptor: &str) -> &'static [&'static str] {
    match (name, descriptor) {
        ("read" | "readUnsignedByte", "()I") | ("unread", "(I)V") => {
            &["java.io.InputStream", "java.io.Reader", "java.io.DataInput"]
        }
        ("write" | "writeByte" | "writeChar", "(I)V") => {
            &["java.io.OutputStream", "java.io.Writer", "java.io.DataOutput"]
        }
        ("codePointAt" | "codePointBefore" | "appendCodePoint", _) => &["java.lang.CharSequence"],
        ("indexOf" | "lastIndexOf", _) if descriptor.starts_with("(I") => &["java.lang.String"],
        _ => &[],
    }
}

impl Rewriter {
    pub(super) fn texts(&mut self, class: Symbol, member: Symbol, descriptor: Symbol) -> Texts {
        let types = character_types(member.as_str(), descriptor.as_str());
        let is_box = class == sym!("java.lang.Character") || class == sym!("java.lang.Byte");
        if self.strings.is_empty() && types.is_empty() {
            return Texts { keep: None, has_characters_as_ints: is_box };
        }
        let inherits = member != sym!("<init>");
        let parents = self.hierarchy.ancestry(class).into_iter().filter(|_| inherits).map(|parent| parent.name);
        let classes: Vec<Symbol> = parents.chain([class]).collect();
        Texts {
            keep: self.strings.keep(classes.iter().map(|class| format!("{class}#{member}"))),
            has_characters_as_ints: is_box || classes.iter().any(|class| types.contains(&class.as_str())),
        }
    }
}
