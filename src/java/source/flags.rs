//! Modifiers, and marks of where a declaration came from.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Flags(u32);

bitflags::bitflags! {
    impl Flags: u32 {
        const NONE = 0;
        const PUBLIC = 1;
        const PROTECTED = 1 << 1;
        const PRIVATE = 1 << 2;
        const STATIC = 1 << 3;
        const FINAL = 1 << 4;
        const ABSTRACT = 1 << 5;
        const DEFAULT = 1 << 6;
        const SEALED = 1 << 7;
        const SYNCHRONIZED = 1 << 8;
        const NATIVE = 1 << 9;
        const VOLATILE = 1 << 10;
        const TRANSIENT = 1 << 11;
        const VARARGS = 1 << 12;
        const ENUM_CONSTANT = 1 << 13;
        /// Supplied by the language.
        const IMPLICIT = 1 << 14;
        const LOMBOK = 1 << 15;
        /// A field, or a method, whose type's methods Lombok adds to its class.
        const DELEGATE = 1 << 16;

        const ACCESS = Self::PUBLIC.0 | Self::PROTECTED.0 | Self::PRIVATE.0;
        const SYNTHESISED = Self::IMPLICIT.0 | Self::LOMBOK.0;
    }
}

impl Flags {
    /// In the order of their bits.
    pub const MODIFIERS: [&str; 12] = [
        "public",
        "protected",
        "private",
        "static",
        "final",
        "abstract",
        "default",
        "sealed",
        "synchronized",
        "native",
        "volatile",
        "transient",
    ];

    pub fn of_modifier(word: &str) -> Self {
        Self::MODIFIERS.iter().position(|&modifier| modifier == word).map_or(Self::NONE, |bit| Self(1 << bit))
    }

    /// Places in [`Self::MODIFIERS`].
    pub fn modifiers(self) -> impl Iterator<Item = usize> {
        (0..Self::MODIFIERS.len()).filter(move |bit| self.0 & (1 << bit) != 0)
    }

    /// Whether any of `flags` is set.
    pub fn has(self, flags: Self) -> bool {
        self.0 & flags.0 != 0
    }

    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }
}
