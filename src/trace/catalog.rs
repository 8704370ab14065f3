//! The classes, methods, fields and threads that a trace has named so far.

use std::ops::Index;

use rustc_hash::FxHashMap;

use super::Object;
use crate::facts::hierarchy::reachable;
use crate::symbol::Symbol;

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
}

#[derive(Clone, Debug)]
pub struct Field {
    /// As in the static facts: `a.B#count`.
    pub name: Symbol,
    pub class: ClassId,
    pub simple_name: Symbol,
    /// Such as `int` or `java.io.OutputStream`.
    pub type_name: Symbol,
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

    pub(super) fn class(&mut self, name: Symbol) -> ClassId {
        *self.class_ids.entry(name).or_insert_with(|| {
            self.classes.push(Class { name, supers: Vec::new(), fields: Vec::new(), file: None });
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
        self.methods.push(Method { name, class, signature, simple_name, is_constructor, is_public: true });
        self.method_ids.insert(name, id);
        id
    }

    pub(super) fn field(&mut self, name: Symbol, type_name: Symbol) -> FieldId {
        if let Some(&id) = self.field_ids.get(&name) {
            return id;
        }
        let (class, simple_name) = self.split(name);
        let id = FieldId(self.fields.len() as u32);
        self.fields.push(Field { name, class, simple_name, type_name });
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
