//! Enums whose variants have names that users read and write.

/// Declares an enum with a name behind each variant, and gives it `ALL`, `name` and `named`.
macro_rules! named {
    ($(#[$meta:meta])* $visibility:vis enum $type:ident { $($(#[$own:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$meta])*
        $visibility enum $type { $($(#[$own])* $variant),* }

        #[allow(dead_code)]
        impl $type {
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            pub fn named(name: &str) -> Option<Self> {
                Self::ALL.into_iter().find(|known| known.name() == name)
            }
        }
    };
}
pub(crate) use named;
