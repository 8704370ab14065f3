//! What Java's conventions say of a method or an exception.

use crate::facts::names::has_verb;
use crate::trace::{Catalog, ClassId};

pub fn name(signature: &str) -> &str {
    signature.split('(').next().unwrap_or_default()
}

pub fn reads(signature: &str, fields: &[String]) -> bool {
    has_verb(signature, &["get", "is", "has", "to", "size", "length", "contains", "hashCode", "equals", "compareTo"])
        || signature.strip_suffix("()").is_some_and(|name| fields.iter().any(|field| field == name))
}

pub fn sets(signature: &str, fields: &[String]) -> bool {
    let has_arguments = !signature.ends_with("()");
    has_verb(signature, &["with", "enable", "disable"])
        || has_arguments && (has_verb(signature, &["set"]) || fields.iter().any(|field| field == name(signature)))
}

/// Whether it takes something out, and so needs it to be there.
pub fn takes(signature: &str) -> bool {
    has_verb(signature, &["pop", "take", "dequeue", "remove", "next", "peek", "top", "withdraw", "release", "undo"])
}

pub fn closes(signature: &str) -> bool {
    matches!(signature, "close()" | "close(boolean)")
}

pub fn reopens(signature: &str) -> bool {
    has_verb(signature, &["open", "reopen", "connect", "reconnect", "init", "initialize", "start", "restart"])
}

/// For a method whose code is not seen: whether it changes its receiver.
pub fn modifies(signature: &str) -> bool {
    let input = ["read", "skip", "next", "take", "poll", "pop", "remove", "clear", "execute", "receive", "accept"];
    let output = [
        "write", "print", "println", "printf", "append", "add", "put", "push", "offer", "set", "flush", "close", "send",
    ];
    has_verb(signature, &input) || has_verb(signature, &output) || name(signature).contains("crement")
}

/// Whether the exception says "not now", rather than "not with these arguments".
pub fn is_refusal(catalog: &Catalog, exception: ClassId) -> bool {
    let about_arguments = [
        "java.lang.IllegalArgumentException",
        "java.lang.NullPointerException",
        "java.lang.IndexOutOfBoundsException",
        "java.lang.ClassCastException",
        "java.lang.UnsupportedOperationException",
        "java.lang.Error",
    ];
    !catalog.is_among(exception, &about_arguments)
}

/// Whether the exception speaks of the object, whatever the arguments were.
pub fn is_about_state(catalog: &Catalog, exception: ClassId) -> bool {
    catalog[exception].name.as_str() == "java.io.IOException"
        || catalog.is_among(exception, &["java.lang.IllegalStateException", "java.util.NoSuchElementException"])
}

/// Whether an object of the class goes on using whoever handed it out.
pub fn is_lazy(catalog: &Catalog, class: ClassId) -> bool {
    let lazy = ["java.util.Iterator", "java.util.Enumeration", "java.util.Spliterator", "java.util.stream.BaseStream"];
    catalog.is_among(class, &lazy)
}
