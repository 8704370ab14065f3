//! Modifiers, and marks of where a declaration came from.

use std::ops::{BitAnd, BitOr, BitOrAssign};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Flags(u32);

impl Flags {
    pub const NONE: Self = Self(0);
    pub const PUBLIC: Self = Self(1);
    pub const PROTECTED: Self = Self(1 << 1);
    pub const PRIVATE: Self = Self(1 << 2);
    pub const STATIC: Self = Self(1 << 3);
    pub const FINAL: Self = Self(1 << 4);
    pub const ABSTRACT: Self = Self(1 << 5);
    pub const DEFAULT: Self = Self(1 << 6);
    pub const SEALED: Self = Self(1 << 7);
    pub const SYNCHRONIZED: Self = Self(1 << 8);
    pub const NATIVE: Self = Self(1 << 9);
    pub const VOLATILE: Self = Self(1 << 10);
    pub const TRANSIENT: Self = Self(1 << 11);
    pub const VARARGS: Self = Self(1 << 12);
    pub const ENUM_CONSTANT: Self = Self(1 << 13);
    /// Supplied by the language.
    pub const IMPLICIT: Self = Self(1 << 14);
    pub const LOMBOK: Self = Self(1 << 15);
    /// A field, or a method, whose type's methods Lombok adds to its class.
    pub const DELEGATE: Self = Self(1 << 16);

    pub const ACCESS: Self = Self(Self::PUBLIC.0 | Self::PROTECTED.0 | Self::PRIVATE.0);
    pub const SYNTHESISED: Self = Self(Self::IMPLICIT.0 | Self::LOMBOK.0);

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

impl BitOr for Flags {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Flags {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOrAssign for Flags {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
