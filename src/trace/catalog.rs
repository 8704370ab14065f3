//! The classes, methods, fields and threads that a trace has named so far.

use std::ops::Index;

use rustc_hash::FxHashMap;

use super::format::Marks;
use super::origin::{OwnPackages, is_harness};
use super::{Object, Origin};
use crate::facts::hierarchy::reachable;
use crate::symbol::{Symbol, sym};

macro_rules! ids {
    ($($id:ident => $table:ident: $entry:ty),*) => {$(
        /// Dense from 0, one for each name; `catalog[id]` says what it stands for.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(pub u32);

        impl Index<$id> for Catalog {
            type Output = $entry;
            #[inline]
            fn index(&self, id: $id) -> &$entry {
                &self.$table[id.0 as usize]
            }
        }
    )*};
}

ids!(ClassId => classes: Class, MethodId => methods: Method, FieldId => fields: Field, ThreadId => threads: Thread);

#[derive(Clone, Debug)]
pub struct Class {
    pub name: Symbol,
    /// The superclass and the interfaces. They are known before the first object of the class appears.
    pub supers: Vec<ClassId>,
    /// The instance fields that it declares; known for traced classes.
    pub fields: Vec<FieldId>,
    /// The source file with its package's folders, as in `a/b/C.java`; known for traced classes.
    pub file: Option<Symbol>,
    /// As far as the trace has shown. A class whose code is not traced is a library's, or the JDK's.
    pub origin: Origin,
    pub(super) recorded_origin: Option<Origin>,
    /// Whether the events inside its methods are seen.
    pub is_traced: bool,
}

#[derive(Clone, Debug)]
pub struct Method {
    /// As in the static facts: `a.B#add(int)`.
    pub name: Symbol,
    pub class: ClassId,
    /// `add(int)`
    pub signature: Symbol,
    /// `add`
    pub simple_name: Symbol,
    pub is_constructor: bool,
    /// True where the trace does not say.
    pub is_public: bool,
    /// Known for traced methods.
    pub is_static: bool,
    /// Whether a test framework runs it as a test.
    pub is_test: bool,
    /// As a test, it passes only if it throws.
    pub expects_exception: bool,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// As in the static facts: `a.B#count`.
    pub name: Symbol,
    pub class: ClassId,
    pub simple_name: Symbol,
    /// Such as `int` or `java.io.OutputStream`.
    pub type_name: Symbol,
    /// Whether a `hashCode` is known to read it.
    pub is_hashed: bool,
}

#[derive(Clone, Debug)]
pub struct Thread {
    /// Its name at its first event. A second thread of the same name is `name#2`.
    pub name: Symbol,
}

#[derive(Clone, Debug, Default)]
pub struct Catalog {
    pub classes: Vec<Class>,
    pub methods: Vec<Method>,
    pub fields: Vec<Field>,
    pub threads: Vec<Thread>,
    /// What the recorder could not do, such as a class that ran untraced.
    pub notes: Vec<String>,
    own_packages: OwnPackages,
    class_ids: FxHashMap<Symbol, ClassId>,
    method_ids: FxHashMap<Symbol, MethodId>,
    field_ids: FxHashMap<Symbol, FieldId>,
    thread_name_counts: FxHashMap<Symbol, u32>,
    pub(super) texts: FxHashMap<u32, Box<str>>,
}

impl Catalog {
    /// The class itself, then all its supertypes, nearest first.
    pub fn ancestry(&self, class: ClassId) -> Vec<ClassId> {
        reachable([class], |class| self[class].supers.iter().copied()).collect()
    }

    pub fn ancestor_names(&self, class: ClassId) -> impl Iterator<Item = Symbol> {
        self.ancestry(class).into_iter().map(|class| self[class].name)
    }

    /// The instance fields of an object of the class, inherited private ones included and first.
    pub fn all_fields(&self, class: ClassId) -> Vec<FieldId> {
        self.ancestry(class).iter().rev().flat_map(|&class| self[class].fields.iter().copied()).collect()
    }

    /// The value of a live string, if a method whose strings were asked for has seen it.
    pub fn text(&self, object: Object) -> Option<&str> {
        self.texts.get(&object.id).map(|text| &**text)
    }

    /// Whose code the method is.
    #[inline]
    pub fn origin(&self, method: MethodId) -> Origin {
        self[self[method].class].origin
    }

    /// Whether the class is one of `names`, or a subtype of one.
    pub fn is_among(&self, class: ClassId, names: &[&str]) -> bool {
        self.ancestor_names(class).any(|name| names.contains(&name.as_str()))
    }

    /// The method's code is traced.
    pub(super) fn note_code(&mut self, method: MethodId, marks: Marks) {
        let method = &mut self.methods[method.0 as usize];
        method.is_test |= marks.is_test;
        method.expects_exception |= marks.expects_exception;
        let class = &mut self.classes[method.class.0 as usize];
        let name = class.name.as_str();
        if !std::mem::replace(&mut class.is_traced, true) || marks.origin.is_some() && class.recorded_origin.is_none() {
            class.recorded_origin = marks.origin;
            class.origin = match marks.origin.unwrap_or_else(|| Origin::by_name(name)) {
                Origin::Library if self.own_packages.cover(name) => Origin::Main,
                origin => origin,
            };
        }
        let is_entry = || {
            self.own_packages.is_empty() && method.signature == sym!("main(java.lang.String[])") && !is_harness(name)
        };
        if (marks.origin == Some(Origin::Test) || marks.origin.is_some() && is_entry()) && self.own_packages.add(name) {
            let in_jars = self.classes.iter_mut().filter(|class| class.is_traced && class.origin == Origin::Library);
            in_jars
                .filter(|class| self.own_packages.cover(class.name.as_str()))
                .for_each(|class| class.origin = Origin::Main);
        }
    }

    pub(super) fn class(&mut self, name: Symbol) -> ClassId {
        *self.class_ids.entry(name).or_insert_with(|| {
            let origin = if Origin::by_name(name.as_str()) == Origin::Jdk { Origin::Jdk } else { Origin::Library };
            let (supers, fields, file, recorded_origin, is_traced) = Default::default();
            self.classes.push(Class { name, supers, fields, file, origin, recorded_origin, is_traced });
            ClassId(self.classes.len() as u32 - 1)
        })
    }

    pub(super) fn method(&mut self, name: Symbol) -> MethodId {
        if let Some(&id) = self.method_ids.get(&name) {
            return id;
        }
        let (class, signature) = self.split(name);
        let simple_name = Symbol::intern(signature.as_str().split('(').next().unwrap_or_default());
        let is_constructor = simple_name.as_str() == "<init>";
        let id = MethodId(self.methods.len() as u32);
        self.methods.push(Method {
            name,
            class,
            signature,
            simple_name,
            is_constructor,
            is_public: true,
            is_static: false,
            is_test: false,
            expects_exception: false,
        });
        self.method_ids.insert(name, id);
        id
    }

    pub(super) fn field(&mut self, name: Symbol, type_name: Symbol) -> FieldId {
        if let Some(&id) = self.field_ids.get(&name) {
            return id;
        }
        let (class, simple_name) = self.split(name);
        let id = FieldId(self.fields.len() as u32);
        self.fields.push(Field { name, class, simple_name, type_name, is_hashed: false });
        self.field_ids.insert(name, id);
        id
    }

    pub(super) fn add_thread(&mut self, name: Symbol) -> ThreadId {
        let mut unique = name;
        while self.thread_name_counts.contains_key(&unique) {
            let count = self.thread_name_counts.entry(name).or_default();
            *count += 1;
            unique = Symbol::intern(&format!("{name}#{count}"));
        }
        self.thread_name_counts.insert(unique, 1);
        self.threads.push(Thread { name: unique });
        ThreadId(self.threads.len() as u32 - 1)
    }

    fn split(&mut self, member: Symbol) -> (ClassId, Symbol) {
        let (class, rest) = member.as_str().split_once('#').unwrap_or(("", member.as_str()));
        (self.class(Symbol::intern(class)), Symbol::intern(rest))
    }
}
