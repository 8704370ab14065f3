//! Class files, and the folders, archives and JDKs that hold them.
//!
//! A class is decoded only when someone asks for it, and damaged bytes give an error, never a panic.

mod annotation;
mod archive;
mod bodies;
mod classpath;
mod code;
mod image;
mod jdk;
mod manifest;
mod mentions;
mod model;
mod module;
mod parse;
mod pool;
mod signature;
mod views;

pub use archive::{Archive, jars_in};
pub use bodies::{Bodies, Body, Constant, Reference};
pub use classpath::{ClassPath, Library, ModulePath, read_file};
pub use code::{Code, Handler, Invoke, Op};
pub use jdk::{Jdk, JdkClasses, identity_of};
pub use manifest::path_of_url;
pub use mentions::Mention;
pub use model::*;
pub use pool::{Attributes, CodeAttribute, Cursor, Malformed, Parsed, Pool, malformed};
pub use signature::{erased, method as method_descriptor, name_of};
