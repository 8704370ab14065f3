//! The classes that a running program can see, read when asked for, and what its references resolve to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::rewrite::Member;
use super::support::classes_in;
use crate::classfile::{Access, Archive, ClassFile, Jdk, JdkClasses, Method, package_of, read_file};
use crate::diagnostic::Result;
use crate::facts::hierarchy::reachable;
use crate::symbol::{Symbol, sorted, sym};

enum Root {
    Folder(PathBuf),
    Archive(Archive),
}

pub struct Hierarchy {
    pub jdk: JdkClasses,
    release: u32,
    roots: Vec<Root>,
    known_roots: FxHashSet<PathBuf>,
    classes: FxHashMap<Symbol, Option<Arc<ClassFile>>>,
}

/// As in the static facts.
pub fn method_name(class: Symbol, name: Symbol, parameters: &[Symbol]) -> Symbol {
    let parameters: Vec<&str> = parameters.iter().map(|parameter| parameter.as_str()).collect();
    Symbol::intern(&format!("{class}#{name}({})", parameters.join(",")))
}

impl Hierarchy {
    pub fn new(jdk: &Jdk) -> Result<Self> {
        let (roots, known_roots, classes) = Default::default();
        Ok(Self { jdk: jdk.classes()?, release: jdk.release, roots, known_roots, classes })
    }

    /// Adds a folder of classes, or a jar and those that its manifest names. What cannot be read is passed over,
    /// as the JVM does.
    pub fn add_root(&mut self, path: &Path) {
        let real = std::fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        if !self.known_roots.insert(real.clone()) {
            return;
        }
        self.classes.retain(|_, class| class.is_some());
        if path.is_dir() {
            self.roots.push(Root::Folder(path.to_owned()));
        } else if let Ok(archive) = Archive::open(&real, self.release) {
            let linked = archive.class_path();
            let nested = archive.nested(self.release);
            self.roots.extend([archive].into_iter().chain(nested.into_iter().flatten()).map(Root::Archive));
            linked.iter().for_each(|entry| self.add_root(entry));
        }
    }

    /// Adds roots, and returns the names of the classes in them, sorted.
    pub fn add_own_roots(&mut self, paths: &[PathBuf]) -> Vec<Symbol> {
        let mut names = Vec::new();
        for path in paths {
            let first = self.roots.len();
            self.add_root(path);
            match self.roots.get(first) {
                Some(Root::Folder(folder)) => names.extend(classes_in(folder).into_iter().map(|(name, _)| name)),
                Some(Root::Archive(archive)) => names.extend(archive.classes().map(|(name, _)| Symbol::intern(name))),
                None => {}
            }
        }
        sorted(names.into_iter().filter(|&name| !self.is_jdk(name)))
    }

    pub fn is_jdk(&self, class: Symbol) -> bool {
        self.jdk.module_of(package_of(class.as_str())).is_some()
    }

    pub fn bytes(&self, class: Symbol) -> Option<Vec<u8>> {
        if self.is_jdk(class) {
            return self.jdk.bytes(class.as_str()).map(Into::into);
        }
        self.roots.iter().find_map(|root| match root {
            Root::Folder(folder) => read_file(&folder.join(format!("{}.class", class.as_str().replace('.', "/")))).ok(),
            Root::Archive(archive) => archive.read(archive.entry_of(class.as_str())?).ok(),
        })
    }

    pub fn class(&mut self, name: Symbol) -> Option<Arc<ClassFile>> {
        if let Some(known) = self.classes.get(&name) {
            return known.clone();
        }
        let class = self.bytes(name).and_then(|bytes| ClassFile::parse(&bytes).ok());
        self.classes.entry(name).or_insert(class.filter(|class| class.name == name).map(Arc::new)).clone()
    }

    /// The class that was really loaded takes the place of any of its name.
    pub fn remember(&mut self, class: ClassFile) -> Arc<ClassFile> {
        let class = Arc::new(class);
        self.classes.insert(class.name, Some(class.clone()));
        class
    }

    /// The class and its supertypes that can be read, in the order in which a member is looked for.
    pub fn ancestry(&mut self, name: Symbol) -> Vec<Arc<ClassFile>> {
        let object = sym!("java.lang.Object");
        let superclass = |name| {
            let class = self.class(name).filter(|class| !class.access.has(Access::INTERFACE))?;
            class.superclass.as_ref().map(|parent| parent.name)
        };
        let classes = reachable([if name.as_str().ends_with(']') { object } else { name }], superclass).collect_vec();
        let interfaces =
            |name| self.class(name).iter().flat_map(|class| &class.interfaces).map(|it| it.name).collect_vec();
        let mut names = reachable(classes, interfaces).collect_vec();
        names.extend((!names.contains(&object)).then_some(object));
        names.into_iter().filter_map(|name| self.class(name)).collect()
    }

    /// The declaration that a call means. Of those in interfaces, one that another overrides does not count.
    pub fn resolve_method(&mut self, called: Member) -> Option<(Arc<ClassFile>, usize)> {
        let declared = |class: Arc<ClassFile>| {
            let is_handle = class.name.as_str().starts_with("java.lang.invoke.");
            let fits = |method: &Method| {
                let takes_anything =
                    is_handle && method.access.has(Access::NATIVE) && method.access.has(Access::VARARGS);
                method.name == called.name && (method.descriptor == called.descriptor || takes_anything)
            };
            class.methods.iter().position(fits).map(|index| (class, index))
        };
        if let Some(found) = self.class(called.owner).and_then(declared) {
            return Some(found);
        } else if called.name == sym!("<init>") {
            return None;
        }
        let mut candidates = self.ancestry(called.owner).into_iter().filter_map(declared);
        let mut best = candidates.next()?;
        for other in candidates {
            let is_interface = best.0.access.has(Access::INTERFACE);
            if is_interface && self.ancestry(other.0.name).iter().any(|parent| parent.name == best.0.name) {
                best = other;
            }
        }
        Some(best)
    }

    pub fn field_declarer(&mut self, field: Member) -> Option<Symbol> {
        let declares = |class: &Arc<ClassFile>| class.fields.iter().any(|declared| declared.name == field.name);
        self.ancestry(field.owner).into_iter().find(declares).map(|class| class.name)
    }
}
