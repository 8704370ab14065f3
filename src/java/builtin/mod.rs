//! The signatures of the JDK's most common types, which stand in for it on a machine that has none.

macro_rules! packages {
    ($($package:literal),*) => {
        /// A name and the text of a Java file for each package.
        pub const STUBS: &[(&str, &str)] = &[$((concat!($package, ".stubs"), include_str!(concat!($package, ".stubs")))),*];
    };
}

packages!(
    "java.io",
    "java.lang",
    "java.lang.annotation",
    "java.lang.constant",
    "java.lang.invoke",
    "java.lang.reflect",
    "java.util",
    "java.util.concurrent",
    "java.util.function",
    "java.util.stream"
);
